//! Whether the rounding of a root is followed for each entry, or only for each row.

use ndarray::Array2;

use crate::linalg::tolerance::{BUILT_UP, CLEAR_OF_ERROR, sum_error};
use crate::linalg::{ENTRY_WORK, Real, is_small_job, max_abs, norm, row};
use crate::parallel;

/// One bound on the error of each row, for so many `passes` over a root. Arithmetic adds to it in proportion to the length.
///
/// There are none if a bound for each entry costs little. Nor are there if a column is real, but so narrow in all
/// rows, or in all the `leading` ones, that the bounds would hide it.
pub fn row_bounds<T: Real>(
    values: &Array2<T>,
    errors: &Array2<f64>,
    passes: usize,
    leading: usize,
) -> Option<Vec<f64>> {
    if T::IS_EXTENDED || is_small_job(passes * values.len()) {
        return None;
    }
    let bound = |i: usize| max_abs(row(errors, i)).max(sum_error(values.ncols()) * norm(row(values, i)));
    let bounds = parallel::map(ENTRY_WORK * errors.len(), (0..errors.nrows()).collect(), bound);
    // The columns that no row has shown so far, and whether each is real.
    let mut unseen = Vec::from_iter((0..values.ncols()).map(|j| (j, false)));
    // The last row of a triangle shows the most.
    for i in (0..leading.min(bounds.len())).rev().chain((leading..bounds.len()).rev()) {
        let (values, errors) = (row(values, i), row(errors, i));
        unseen.retain_mut(|(j, is_real)| {
            let is_clear = values[*j].abs() > CLEAR_OF_ERROR * errors[*j];
            *is_real |= is_clear;
            !is_clear || values[*j].abs() < BUILT_UP * bounds[i]
        });
        if [0, leading].contains(&i) && unseen.iter().any(|&(_, is_real)| is_real) {
            return None;
        }
    }
    Some(bounds)
}

/// Whether a row has an entry that is real by its own error, but not by the row's bound.
pub fn hides_entries<T: Real>(values: &Array2<T>, errors: &Array2<f64>, bounds: &[f64]) -> bool {
    let hides = |i: usize| {
        let sizes =
            row(values, i).iter().zip(row(errors, i)).map(|(value, &error)| (value.abs() / CLEAR_OF_ERROR, error));
        sizes.fold(false, |hides, (size, error)| hides | (error < size) & (size < bounds[i]))
    };
    parallel::map(ENTRY_WORK * errors.len(), (0..bounds.len()).collect(), hides).contains(&true)
}
