//! Parsed rows.

use anyhow::Result;
use ndarray::ArrayView2;

use super::Selection;
use super::fault::{Fault, Setting, refuse};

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
                Ok(value) if value.is_finite() || selection.is_matrix => self.values.push(value),
                Ok(_) => return refuse(selection, place, column, "the value is infinite, or too large for a double"),
                Err(Fault::Missing(_)) if selection.columns.skip_missing => {}
                Err(fault) => {
                    let has_numbers = selection.chosen.iter().any(|&other| number(other).is_ok());
                    let setting = Setting { selection, column, has_numbers, is_first: self.is_empty() };
                    return refuse(selection, place, column, setting.explain(fault));
                }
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
