//! What the values of a fit's columns show of their own rounding.

use multiversion::multiversion;

use crate::linalg::tolerance::{self, ROUNDING};
use crate::wording::digits;

/// So many rows show how many digits a column was saved with.
const SHOWN_ROWS: usize = 16;

pub struct Columns {
    /// For each column, whether it varies, and whether a value may have been rounded.
    pub varies: Vec<bool>,
    is_rounded: Vec<bool>,
    first_rows: Vec<f64>,
}

impl Columns {
    pub fn new(dim: usize) -> Self {
        Self { varies: vec![false; dim], is_rounded: vec![false; dim], first_rows: Vec::new() }
    }

    pub fn note(&mut self, rows: &[f64]) {
        let dim = self.varies.len();
        self.first_rows.extend(rows.iter().take(SHOWN_ROWS * dim - self.first_rows.len()));
        // Mostly the first rows settle both.
        for run in rows.chunks(SHOWN_ROWS * dim) {
            if !self.varies.contains(&false) && !self.is_rounded.contains(&false) {
                return;
            }
            note_rows(run, &self.first_rows[..dim], &mut self.varies, &mut self.is_rounded);
        }
    }

    /// The error of a value in a column with this mean and standard deviation. R and spreadsheets save 15 digits,
    /// and a column may be the running sum of so many `terms`.
    pub fn error(&self, column: usize, mean: f64, sd: f64, terms: usize) -> f64 {
        let values = || self.first_rows[column..].iter().step_by(self.varies.len());
        let saved = || if values().copied().map(digits).max() == Some(15) { ROUNDING / 4.0 } else { f64::EPSILON };
        let summed = f64::EPSILON / 4.0 * (terms as f64).sqrt();
        if self.is_rounded[column] { ROUNDING * sd + saved().max(summed) * mean.abs() } else { 0.0 }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn note_rows(rows: &[f64], first: &[f64], varies: &mut [bool], is_rounded: &mut [bool]) {
    for row in rows.chunks_exact(first.len()) {
        varies.iter_mut().zip(row).zip(first).for_each(|((varies, value), first)| *varies |= value != first);
        is_rounded.iter_mut().zip(row).for_each(|(is_rounded, &value)| *is_rounded |= !tolerance::is_exact(value));
    }
}
