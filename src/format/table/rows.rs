//! Parsed rows, and what happens to one with a bad cell.

use std::fmt::Display;

use anyhow::{Result, bail};
use ndarray::ArrayView2;

use super::Selection;

/// A block of rows, with the selected columns in the selected order.
#[derive(Default)]
pub struct Rows {
    pub(super) values: Vec<f64>,
    pub(super) ids: Vec<Id>,
    pub(super) places: Vec<u64>,
    width: usize,
    skipped: u64,
    bytes: usize,
}

/// The cell that identifies a row.
#[derive(Clone, Debug)]
pub struct Id {
    /// What the cell holds.
    pub text: String,
    /// Whether that is JSON, such as a number, that needs no quotes.
    pub is_json: bool,
}

/// Why a cell gives no number, with what it holds.
pub(super) enum Fault {
    Missing(String),
    Text(String),
    /// A comma or point before three digits, in a file that does not show its decimal mark.
    Ambiguous(String),
}

impl Rows {
    /// The numbers.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.len(), self.width), &self.values).expect("whole rows")
    }

    /// The id of each row, if the selection has a column for that.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// The line or row number of each row, from 1.
    pub fn places(&self) -> &[u64] {
        &self.places
    }

    /// How much of the input these rows took up.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(super) fn skipped(&self) -> u64 {
        self.skipped
    }

    pub(super) fn restart(&mut self, selection: &Selection, bytes: usize) {
        self.values.clear();
        self.ids.clear();
        self.places.clear();
        (self.width, self.skipped, self.bytes) = (selection.chosen.len(), 0, bytes);
    }

    /// Adds a row that needs no id, if `fill` finds all its numbers, and says whether it did.
    #[inline(always)]
    pub(super) fn push_plain(
        &mut self,
        selection: &Selection,
        place: u64,
        fill: impl FnOnce(&mut [f64]) -> Option<()>,
    ) -> bool {
        let start = self.values.len();
        self.values.resize(start + self.width, 0.0);
        let is_plain = selection.id.is_none() && fill(&mut self.values[start..]).is_some();
        if is_plain {
            self.places.push(place)
        } else {
            self.values.truncate(start)
        }
        is_plain
    }

    /// Adds a row, given how to read each of its columns as a number or as the id.
    pub(super) fn push(
        &mut self,
        selection: &Selection,
        place: u64,
        number: impl Fn(usize) -> Result<f64, Fault>,
        id: impl Fn(usize) -> Result<Id>,
    ) -> Result<()> {
        let start = self.values.len();
        for &column in &selection.chosen {
            match number(column) {
                Ok(value) if value.is_finite() || selection.allows_infinity => self.values.push(value),
                Ok(_) => return refuse(selection, place, column, "the value is infinite, or too large for a double"),
                Err(Fault::Missing(_)) if selection.columns.skip_missing => {}
                Err(fault) => return refuse(selection, place, column, explain(fault, selection, column)),
            }
        }
        if self.values.len() < start + self.width {
            self.values.truncate(start);
            self.skipped += 1;
            return Ok(());
        }
        if let Some(column) = selection.id {
            match id(column) {
                Ok(id) => self.ids.push(id),
                Err(error) => return refuse(selection, place, column, error),
            }
        }
        self.places.push(place);
        Ok(())
    }
}

fn refuse(selection: &Selection, place: u64, column: usize, reason: impl Display) -> Result<()> {
    bail!("{} {place}, {}: {reason}", selection.columns.unit, selection.columns.describe(column))
}

fn explain(fault: Fault, selection: &Selection, column: usize) -> String {
    // A vector or matrix has no flags of its own.
    let advice = |text: String| if selection.allows_infinity { String::new() } else { format!("; {text}") };
    match fault {
        Fault::Missing(text) => {
            let shown = if text.is_empty() { text } else { format!(" ({text})") };
            format!("the value is missing{shown}{}", advice("--skip-missing leaves out such rows".to_owned()))
        }
        Fault::Text(text) if selection.takes_all => {
            let drop = format!("leave out a column of text with --drop {}", selection.columns.selector(column));
            format!("'{text}' is not a number{}", advice(drop))
        }
        Fault::Text(text) => format!("'{text}' is not a number"),
        Fault::Ambiguous(text) => format!(
            "'{text}' could have a decimal mark or a thousands separator{}",
            advice("say which with --decimal comma or --decimal point".to_owned())
        ),
    }
}
