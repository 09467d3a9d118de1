//! Shortening a tall table to a few rows whose columns have the same products: the R of its QR factorisation.

use ndarray::{Array2, s};

use super::lower_triangle;
use crate::linalg::product::add_product;
use crate::linalg::tolerance::{EVIDENT_MARGIN, LASTING_CONDITION, sum_error};
use crate::linalg::{
    Real, block, column_squares, convert, divide_by_lower, gram, is_finite, is_small_job, multiply, pivoted_cholesky,
    select_columns, select_rows, solve_lower, submatrix, transposed,
};

/// A table that is not tall stays as it is.
pub fn shortened<T: Real>(rows: Array2<T>) -> Array2<T> {
    if rows.nrows() <= rows.ncols() {
        return rows;
    } else if T::IS_EXTENDED {
        return by_reflections(&rows);
    }
    let rows = convert(rows);
    convert(cholesky_qr(&rows, &gram(&rows.t())))
}

fn by_reflections<T: Real>(rows: &Array2<T>) -> Array2<T> {
    transposed(&lower_triangle(transposed(rows)))
}

/// The same, given `sum` = `rows`ᵀ `rows`. Its Cholesky factor serves for as long as the pivots are clear. Only what
/// those leave of the other columns takes reflections, and only if it is more than the rounding of this arithmetic.
pub fn cholesky_qr(rows: &Array2<f64>, sum: &Array2<f64>) -> Array2<f64> {
    if is_small_job(rows.len() * rows.ncols()) || !is_finite(sum) {
        return by_reflections(rows);
    }
    let varying = Vec::from_iter((0..sum.nrows()).filter(|&j| sum[[j, j]] > 0.0));
    let (order, mut factor) = pivoted_cholesky(&submatrix(sum, &varying, &varying), LASTING_CONDITION.recip());
    let (order, rank) = (Vec::from_iter(order.iter().map(|&k| varying[k])), factor.ncols());
    let (lower, (pivots, others)) = (block(&factor, 0..rank, 0..rank), order.split_at(rank));
    let basis = select_columns(rows, pivots);
    let without = |mut columns: Array2<f64>, explained: Array2<f64>| {
        add_product(-1.0, basis.view(), divide_by_lower(explained, &lower).t(), columns.view_mut());
        columns
    };
    let left = without(select_columns(rows, others), block(&factor, rank..order.len(), 0..rank));

    // The sum has rounded the weights, so a little of what is left still lies along the pivots.
    let missed = solve_lower(&lower, multiply(&basis.t(), &left));
    factor.slice_mut(s![rank.., ..]).scaled_add(1.0, &missed.t());
    let (squares, along) = (column_squares(&[&left]), column_squares(&[&missed]));
    let rounding = (sum_error(rank) / EVIDENT_MARGIN).powi(2);
    let real =
        Vec::from_iter((0..others.len()).filter(|&k| squares[k] - along[k] > rounding * sum[[others[k], others[k]]]));
    let rest = without(select_columns(&left, &real), select_rows(&transposed(&missed), &real));
    let rest = transposed(&shortened(rest));

    let mut root = Array2::zeros((sum.nrows(), rank + rest.ncols()));
    order.iter().zip(factor.rows()).for_each(|(&j, own)| root.slice_mut(s![j, ..rank]).assign(&own));
    real.iter().zip(rest.rows()).for_each(|(&k, own)| root.slice_mut(s![others[k], rank..]).assign(&own));
    transposed(&root)
}
