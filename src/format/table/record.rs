//! A row's cells as numbers, and why one is none.

use anyhow::{Result, anyhow};

use super::Selection;
use super::columns::ColumnKind;
use crate::format::Cause;
use crate::format::number::parse;
use crate::wording::excerpt;

/// Why a cell gives no number.
pub enum BadCell {
    Missing,
    Text,
    /// A comma or point before three digits, in a file that does not show its decimal mark.
    Ambiguous,
}

/// One row of any format.
pub trait Record {
    fn number(&self, column: usize) -> Result<f64, BadCell>;
    /// The text, and whether it is JSON other than a string.
    fn text(&self, column: usize) -> (std::borrow::Cow<'_, [u8]>, bool);
}

pub fn number(selection: &Selection, record: &impl Record, column: usize) -> Result<f64, BadCell> {
    let is_declared =
        || selection.missing.iter().any(|(word, _)| word.as_bytes() == record.text(column).0.trim_ascii());
    match record.number(column) {
        Ok(value) if selection.is_sentinel(value) => Err(BadCell::Missing),
        _ if is_declared() => Err(BadCell::Missing),
        other => other,
    }
}

pub fn ambiguous(text: &str) -> anyhow::Error {
    Cause::DecimalMark.fault(format!("'{text}' could have a decimal mark or a thousands separator"))
}

pub fn explain(
    bad: BadCell,
    selection: &Selection,
    record: &impl Record,
    column: usize,
    is_first: bool,
) -> anyhow::Error {
    const SIGNS: [char; 4] = ['%', '$', '€', '£'];
    let text = excerpt(record.text(column).0.trim_ascii());
    let is_text = |&other: &usize| match number(selection, record, other) {
        Err(BadCell::Missing) => selection.columns.kinds.get(other) == Some(&ColumnKind::Text),
        found => matches!(found, Err(BadCell::Text)),
    };
    let text_columns = || {
        let all = selection.chosen.iter().copied().filter(is_text).map(|other| selection.columns.selector(other));
        Cause::TextColumns(all.collect())
    };
    let names_them = selection.takes_all && !selection.is_row_by_row && is_first;
    let cause = match bad {
        BadCell::Missing if names_them && is_text(&column) => return text_columns().fault("the column holds text"),
        BadCell::Missing if text.is_empty() => return Cause::Missing.fault("the value is missing"),
        BadCell::Missing => return Cause::Missing.fault(format!("the value is missing ({text})")),
        BadCell::Ambiguous => return ambiguous(&text),
        BadCell::Text if selection.columns.name(column) == Some(&text) => {
            "; this repeats the header, so a second table starts here. Keep only the first header when you join files"
        }
        BadCell::Text
            if text.contains(SIGNS) && parse(text.trim_matches(SIGNS).replace(',', "").as_bytes()).is_some() =>
        {
            "; save it without the percent or currency sign"
        }
        BadCell::Text
            if selection.chosen.len() > 1 && !selection.chosen.iter().any(|&other| record.number(other).is_ok()) =>
        {
            "; if the row holds units or a note, remove it or put a # before it"
        }
        BadCell::Text if names_them => return text_columns().fault(format!("'{text}' is not a number")),
        BadCell::Text => "",
    };
    anyhow!("'{text}' is not a number{cause}")
}
