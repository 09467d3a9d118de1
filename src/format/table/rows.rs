//! Parsed rows.

use anyhow::{Context, Result, anyhow};
use ndarray::ArrayView2;

use super::delimited::Marks;
use super::record::{BadCell, Record, ambiguous, explain, number};
use super::{Blanks, Selection};

/// A block of rows, with the selected columns in the selected order.
#[derive(Clone, Default)]
pub struct Rows {
    pub(super) values: Vec<f64>,
    pub(super) places: Vec<u64>,
    /// The text cells one after another, with the end of each and whether it is JSON.
    text: String,
    cells: Vec<(usize, bool)>,
    width: usize,
    text_width: usize,
    pub(super) skipped: u64,
    bytes: usize,
    /// Whether the format tells text from numbers, as JSON does.
    pub(in crate::format) has_types: bool,
    /// How delimited text writes its numbers.
    pub(super) marks: Option<Marks>,
}

/// A cell as text.
#[derive(Clone, Copy, Debug)]
pub struct TextCell<'a> {
    /// What the cell holds.
    pub text: &'a str,
    /// Whether that is JSON other than a string, such as a number, which needs no quotes.
    pub is_json: bool,
}

impl Rows {
    /// The numbers. Where blanks are kept, they are NaN.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.len(), self.width), &self.values).expect("whole rows")
    }

    /// The numbers of one row.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    /// A row's cell in one of the columns that are selected as text, by its place among those.
    pub fn cell(&self, row: usize, place: usize) -> TextCell<'_> {
        let index = row * self.text_width + place;
        let (start, (end, is_json)) =
            (index.checked_sub(1).map_or(0, |before| self.cells[before].0), self.cells[index]);
        TextCell { text: &self.text[start..end], is_json }
    }

    /// The value of one of these cells, if it is written as only this table's locale does.
    pub(in crate::format) fn local_number(&self, text: &str, row: usize) -> Option<Result<f64>> {
        let number = self.marks?.local_number(text)?.map_err(|_| ambiguous(text));
        Some(number.with_context(|| format!("line {}", self.places[row])))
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

    pub(super) fn restart(&mut self, selection: &Selection, bytes: usize) {
        self.places.clear();
        (self.width, self.text_width, self.skipped, self.bytes) =
            (selection.chosen.len(), selection.texts.len(), 0, bytes);
        self.drop_unfinished();
    }

    fn drop_unfinished(&mut self) {
        self.values.truncate(self.len() * self.width);
        self.cells.truncate(self.len() * self.text_width);
        self.text.truncate(self.cells.last().map_or(0, |&(end, _)| end));
    }

    /// Adds a row if `fill` can give all its cells in their order, and says whether it did.
    #[inline(always)]
    pub(super) fn push_plain(
        &mut self,
        selection: &Selection,
        place: u64,
        fill: impl FnOnce(&mut Plain) -> Option<()>,
    ) -> bool {
        let start = self.values.len();
        self.values.resize(start + self.width, f64::NAN);
        let (values, text, cells) = (&mut self.values[start..], &mut self.text, &mut self.cells);
        let is_plain = fill(&mut Plain { selection, values, text, cells }).is_some()
            && self.cells.len() == (self.len() + 1) * self.text_width
            && !self.lacks_group(selection)
            && (selection.missing.is_empty()
                || !self.values[start..].iter().any(|&value| selection.is_sentinel(value)));
        if is_plain {
            self.places.push(place)
        } else {
            self.drop_unfinished()
        }
        is_plain
    }

    /// Adds any row, or says what is wrong with it.
    pub(super) fn push(&mut self, selection: &Selection, place: u64, record: &impl Record) -> Result<()> {
        let pushed = self.try_push(selection, record);
        match pushed {
            Ok(true) => self.places.push(place),
            Ok(false) => self.skipped += 1,
            Err(_) => {}
        }
        self.drop_unfinished();
        pushed.map(drop).map_err(|(column, error)| {
            error.context(format!("{} {place}, {}", selection.columns.unit, selection.columns.describe(column)))
        })
    }

    fn try_push(&mut self, selection: &Selection, record: &impl Record) -> Result<bool, (usize, anyhow::Error)> {
        let mut is_whole = true;
        for &column in &selection.chosen {
            match number(selection, record, column) {
                Ok(value) if value.is_finite() || selection.allows_infinity => self.values.push(value),
                Ok(_) => return Err((column, anyhow!("the value is infinite, or too large for a double"))),
                Err(BadCell::Missing) if selection.blanks == Blanks::Keep => self.values.push(f64::NAN),
                Err(BadCell::Missing) if selection.blanks == Blanks::Skip => is_whole = false,
                Err(BadCell::Missing)
                    if let Some(&other) = selection
                        .chosen
                        .iter()
                        .find(|&&other| matches!(number(selection, record, other), Err(BadCell::Text))) =>
                {
                    return Err((other, explain(BadCell::Text, selection, record, other, self.places.is_empty())));
                }
                Err(bad) => return Err((column, explain(bad, selection, record, column, self.places.is_empty()))),
            }
        }
        for &column in selection.texts.iter().filter(|_| is_whole) {
            let (text, is_json) = record.text(column);
            self.text.push_str(str::from_utf8(&text).map_err(|_| (column, anyhow!(super::columns::NOT_UTF8)))?);
            self.cells.push((self.text.len(), is_json));
        }
        Ok(is_whole && !self.lacks_group(selection))
    }

    /// For the row that is being added.
    fn lacks_group(&self, selection: &Selection) -> bool {
        selection
            .group
            .is_some_and(|column| selection.is_missing_group(self.cell(self.len(), selection.text_place(column)).text))
    }
}

/// A usual row, as it is being filled.
pub struct Plain<'a> {
    selection: &'a Selection,
    values: &'a mut [f64],
    text: &'a mut String,
    cells: &'a mut Vec<(usize, bool)>,
}

impl Plain<'_> {
    /// `value` is `None` for a blank, or for a column that is not wanted as a number.
    #[inline(always)]
    pub fn put(&mut self, column: usize, value: Option<f64>, text: &[u8], is_json: bool) -> Option<()> {
        let (slot, is_text) = self.selection.roles[column];
        match (slot, value) {
            (Some(slot), Some(value)) => self.values[slot] = value,
            (Some(_), None) if self.selection.blanks != Blanks::Keep => return None,
            _ => {}
        }
        if is_text {
            self.text.push_str(str::from_utf8(text).ok()?);
            self.cells.push((self.text.len(), is_json));
        }
        Some(())
    }
}
