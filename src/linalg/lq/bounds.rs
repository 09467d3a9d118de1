//! Whether the rounding of a root is followed for each entry, or only for each row.

use ndarray::Array2;

use super::{Leading, panels};
use crate::linalg::tolerance::{BUILT_UP, CLEAR_OF_ERROR, FAST_RANGE, sum_error};
use crate::linalg::{ENTRY_WORK, Real, by_rows, convert, is_small_job, max_abs, norm, row, row_norms};
use crate::parallel;
use crate::variables::complement;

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

/// As [`lq`](super::lq), if one bound on the error of each row will do. Else it changes nothing.
pub fn in_panels<T: Real>(values: &mut Array2<T>, errors: &mut Array2<f64>, leading: Leading) -> Option<Vec<usize>> {
    let bounds = row_bounds(values, errors, leading.count.min(values.ncols()), leading.count)?;
    let before =
        (leading.is_graded && hides_entries(values, errors, &bounds)).then(|| (values.clone(), errors.clone()));
    let mut doubles = convert(std::mem::take(values));
    let pivots = panels::eliminate(&mut doubles, errors, bounds, leading);
    *values = convert(doubles);
    // What was dropped as the rounding of a wide row may have been the entries that its bound hides.
    let is_fixed = |&i: &usize| max_abs(row(values, i)) > 0.0 && max_abs(&row(values, i)[pivots.len()..]) == 0.0;
    let has_dropped = || pivots.len() < values.ncols() && complement(values.nrows(), &pivots).iter().any(is_fixed);
    let Some(before) = before.filter(|_| has_dropped()) else { return Some(pivots) };
    (*values, *errors) = before;
    None
}

/// Finishes an elimination for the `open` rows from the column `first` on, if they are level. Else it changes nothing.
pub fn rest_in_panels<T: Real>(
    (values, errors, width): (&mut [T], &mut [f64], usize),
    open: &[usize],
    first: usize,
    leading: Leading,
) -> Option<Vec<usize>> {
    let left = |i: usize| i * width + first..(i + 1) * width;
    let tracked = open.partition_point(|&i| i * width < errors.len());
    let mut rest = by_rows((open.len(), width - first), |k, own| {
        own.iter_mut().zip(&values[left(open[k])]).for_each(|(to, from)| *to = from.to_f64())
    });
    let mut rest_errors = by_rows((tracked, width - first), |k, own| own.copy_from_slice(&errors[left(open[k])]));
    let count = leading.count - first;
    let bounds = row_bounds(&rest, &rest_errors, count.min(width - first), count)?;
    let sizes = row_norms(&rest);
    let least = max_abs(&sizes) / FAST_RANGE;
    sizes.iter().all(|&size| size == 0.0 || size > least).then_some(())?;
    let pivots = panels::eliminate(&mut rest, &mut rest_errors, bounds, Leading { count, ..leading });
    // To find that a row depends on others would take the errors of the earlier pivots too.
    let is_clear = |k: usize| {
        let left = &row(&rest, k)[pivots.iter().position(|&pivot| pivot == k).unwrap_or(pivots.len())..];
        left.is_empty()
            || max_abs(left) > CLEAR_OF_ERROR * max_abs(row(&rest_errors, k))
            || max_abs(&values[open[k] * width..][..width]) == 0.0
    };
    (0..tracked).all(is_clear).then_some(())?;
    for (k, &i) in open.iter().enumerate() {
        values[left(i)].iter_mut().zip(row(&rest, k)).for_each(|(to, &from)| *to = from.into());
    }
    (0..tracked).for_each(|k| errors[left(open[k])].copy_from_slice(row(&rest_errors, k)));
    Some(pivots.into_iter().map(|k| open[k]).collect())
}

/// Whether a row has an entry with a far smaller error than the row's bound, which it is above but not clear of.
/// One below the bound may be only what a product in doubles left of a zero.
fn hides_entries<T: Real>(values: &Array2<T>, errors: &Array2<f64>, bounds: &[f64]) -> bool {
    let hides = |i: usize| {
        let (entries, bound) = (row(values, i).iter().map(|value| value.abs()).zip(row(errors, i)), bounds[i]);
        entries.fold(false, |hides, (size, error)| {
            hides | (bound < size) & (size < CLEAR_OF_ERROR * bound) & (CLEAR_OF_ERROR * error < bound)
        })
    };
    parallel::map(ENTRY_WORK * errors.len(), (0..bounds.len()).collect(), hides).contains(&true)
}
