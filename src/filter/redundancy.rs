//! Exact readings that the state already implies, such as a total that the step conserves.
//!
//! Each step rounds such a relation a little, in the root and in the mean, and no reading of it would take that out.

use std::borrow::Cow;

use ndarray::Array2;

use crate::covariance::{Root, least_moves};
use crate::linalg::tolerance::{BUILT_UP, DROPPING_MARGIN, ROUNDING};
use crate::linalg::{self, Real};

/// Gives the `readings`, each a row with a least error, those errors if one then depends on the others. Else they stay
/// as they are, and so do the directions that have decayed below them.
pub fn widen_errors<T: Real>(joint: &mut Cow<Root<T>>, readings: &[(usize, f64)]) {
    let widen = |root: &mut Root<T>, row: usize, least: f64| {
        linalg::row_mut(&mut root.errors, row).iter_mut().for_each(|error| *error = error.max(least));
    };
    let mut alone = joint.part(&Vec::from_iter(readings.iter().map(|&(row, _)| row)), 0..joint.width());
    readings.iter().enumerate().for_each(|(row, &(_, least))| widen(&mut alone, row, least));
    if alone.eliminate(readings.len()).0.support.is_some() {
        readings.iter().for_each(|&(row, least)| widen(joint.to_mut(), row, least));
    }
}

/// Moves the means within the rounding of their `sizes` so that the readings, which are `matrix` times them, miss by
/// nothing. Each of the `misses` has the size of its terms beside it.
pub fn meet_readings<T: Real>(means: &mut [T], sizes: &[f64], misses: &[(T, f64)], matrix: impl FnOnce() -> Array2<T>) {
    if misses.iter().any(|(miss, terms)| miss.abs() > ROUNDING / DROPPING_MARGIN * terms) {
        let errors = Vec::from_iter(sizes.iter().map(|size| BUILT_UP * ROUNDING * size));
        let moves = least_moves(&errors, &matrix(), &linalg::column(misses.iter().map(|&(miss, _)| miss)));
        means.iter_mut().zip(moves.unwrap_or_default()).for_each(|(mean, own)| *mean += own);
    }
}
