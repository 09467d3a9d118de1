//! Bad cells, and the likely fix for each.

use std::fmt::Display;

use anyhow::{Result, bail};

use super::Selection;

/// Why a cell gives no number, with what it holds.
pub enum Fault {
    Missing(String),
    Text(String),
    /// A comma or point before three digits, in a file that does not show its decimal mark.
    Ambiguous(String),
}

pub fn refuse(selection: &Selection, place: u64, column: usize, reason: impl Display) -> Result<()> {
    bail!("{} {place}, {}: {reason}", selection.columns.unit, selection.columns.describe(column))
}

/// What is known around a bad cell.
pub struct Setting<'a> {
    pub selection: &'a Selection,
    pub column: usize,
    /// Whether its row has any numbers, and whether it starts a block.
    pub has_numbers: bool,
    pub is_first: bool,
}

impl Setting<'_> {
    fn flag(&self, advice: &str) -> String {
        if self.selection.is_matrix { String::new() } else { format!("; {advice}") }
    }

    fn cause_of_text(&self, text: &str) -> String {
        let Self { selection, column, has_numbers, is_first } = *self;
        let is_decorated = text.trim_matches(['%', '$', '€', '£', ' ']).replace(',', "").parse::<f64>().is_ok();
        if selection.columns.name(column) == Some(text) {
            "; this repeats the header, so keep only the first one when you join files".to_owned()
        } else if is_decorated && text.contains(['%', '$', '€', '£']) {
            "; save it without the percent or currency sign".to_owned()
        } else if !has_numbers && selection.chosen.len() > 1 {
            "; if the row holds units or a note, remove it or put a # before it".to_owned()
        } else if selection.takes_all && is_first {
            self.flag(&format!("leave out a column of text with --drop {}", selection.columns.selector(column)))
        } else {
            String::new()
        }
    }

    pub fn explain(&self, fault: Fault) -> String {
        match fault {
            Fault::Missing(text) => {
                let shown = if text.is_empty() { text } else { format!(" ({text})") };
                format!("the value is missing{shown}{}", self.flag("--skip-missing leaves out such rows"))
            }
            Fault::Text(text) => format!("'{text}' is not a number{}", self.cause_of_text(&text)),
            Fault::Ambiguous(text) => format!(
                "'{text}' could have a decimal mark or a thousands separator{}",
                self.flag("say which with --decimal comma or --decimal point")
            ),
        }
    }
}
