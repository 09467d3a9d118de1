//! What the values of a fit's columns show of their own rounding.

use crate::linalg::tolerance::{self, ROUNDING};
use crate::wording::to_digits;

/// So many rows show how many digits a column was saved with.
const SHOWN_ROWS: usize = 16;

pub struct Columns {
    /// For each column, whether it varies, and whether a value may have been rounded.
    pub varies: Vec<bool>,
    is_rounded: Vec<bool>,
    /// The columns of which either is not yet known.
    open: Vec<usize>,
    first_rows: Vec<f64>,
}

impl Columns {
    pub fn new(dim: usize) -> Self {
        Self {
            varies: vec![false; dim],
            is_rounded: vec![false; dim],
            open: (0..dim).collect(),
            first_rows: Vec::new(),
        }
    }

    pub fn note(&mut self, rows: &[f64]) {
        let dim = self.varies.len();
        self.first_rows.extend(rows.iter().take(SHOWN_ROWS * dim - self.first_rows.len()));
        for row in rows.chunks_exact(dim) {
            if self.open.is_empty() {
                return;
            }
            self.open.retain(|&j| {
                self.varies[j] |= row[j] != self.first_rows[j];
                self.is_rounded[j] |= !tolerance::is_exact(row[j]);
                !self.varies[j] || !self.is_rounded[j]
            });
        }
    }

    /// The error of a value in a column with this mean and standard deviation. R and spreadsheets save 15 digits.
    pub fn error(&self, column: usize, mean: f64, sd: f64) -> f64 {
        let values = || self.first_rows[column..].iter().step_by(self.varies.len());
        let fit_in = |digits: usize| values().all(|&value| to_digits(value, digits) == value);
        let share = || if fit_in(15) && !fit_in(14) { ROUNDING / 4.0 } else { f64::EPSILON };
        if self.is_rounded[column] { ROUNDING * sd + share() * mean.abs() } else { 0.0 }
    }
}
