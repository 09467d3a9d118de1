//! The one elimination: rotating the columns of a root until chosen rows form a triangle (LQ).
//!
//! Rows are variables and columns are independent standard normals, so a rotation changes no
//! covariance. A row depends on the pivots if what they leave of it is within the errors of that relation: its
//! own, and theirs times its weights on them. It then ends with exactly 0, while a direction that is merely narrow,
//! however narrow, keeps its own column.

mod bounds;
mod loops;
mod panels;
mod tall;

use ndarray::{Array2, Axis, s};

use super::tolerance::{CLEAR_OF_ERROR, FAST_RANGE};
use super::vector::rotate;
use super::{Real, block, identity, join, max_abs, norm, row, rows_of, select_rows, solve_lower, transposed};
pub use bounds::row_bounds;
pub(super) use panels::{PANEL, apply_reflections};
pub use tall::{cholesky_qr, shortened};

/// The rows to make a triangle of. The others are taken along.
#[derive(Clone, Copy)]
pub struct Leading {
    pub count: usize,
    /// Whether each has noise that no other row can cancel. They then fix no later row, and their errors only tilt all alike.
    pub is_noisy: bool,
    /// Whether far wider rows should come last. The columns in which those cancel then hold nothing of the narrow ones.
    pub is_graded: bool,
}

impl From<usize> for Leading {
    fn from(count: usize) -> Self {
        Self { count, is_noisy: false, is_graded: false }
    }
}

/// Gives the row that has its positive diagonal entry in each column. Rows stay where they are.
///
/// `errors` may end before `values` does; the rows past it are never set to zero. If it ends before
/// the `leading` rows do, they are taken in order.
pub fn lq<T: Real>(values: &mut Array2<T>, errors: &mut Array2<f64>, leading: impl Into<Leading>) -> Vec<usize> {
    let leading @ Leading { count, .. } = leading.into();
    let steps = count.min(values.ncols());
    let error = |i: usize| match i < errors.nrows() {
        // Errors past the diagonal would reach the later rows.
        true if max_abs(&row(errors, i)[i + 1..]) > 0.0 => f64::INFINITY,
        true => (CLEAR_OF_ERROR * errors[[i, i]]).max(least_pivot(values, i, count)),
        false => 0.0,
    };
    if is_triangle(values, error, steps) {
        return (0..steps).collect();
    }
    bounds::in_panels(values, errors, leading).unwrap_or_else(|| loops::eliminate(values, errors, leading, &mut |_| ()))
}

/// Where `count` rows are more than can be pivots, one that is nearly dependent must leave its place to another.
/// It would magnify the rounding of every point that is whitened.
fn least_pivot<T: Real>(values: &Array2<T>, i: usize, count: usize) -> f64 {
    if count > values.ncols() { max_abs(row(values, i)) / FAST_RANGE.sqrt() } else { 0.0 }
}

/// Whether the first `count` rows end on the diagonal, with an entry that is over its `error`.
pub fn is_triangle<T: Real>(values: &Array2<T>, error: impl Fn(usize) -> f64, count: usize) -> bool {
    (0..count).all(|i| values[[i, i]].to_f64() > error(i) && max_abs(&row(values, i)[i + 1..]) == 0.0)
}

/// For each column in turn, the first row that ends in it, for as long as there is one.
pub fn pivot_rows<T: Real>(values: &Array2<T>) -> Vec<usize> {
    let ends = Vec::from_iter((0..values.nrows()).map(|i| row(values, i).iter().rposition(|&entry| entry != T::ZERO)));
    (0..values.ncols()).map_while(|column| ends.iter().position(|&end| end == Some(column))).collect()
}

/// The square lower triangle with the same inner products as these independent rows.
pub fn lower_triangle<T: Real>(mut rows: Array2<T>) -> Array2<T> {
    let count = rows.nrows();
    let rank = lq(&mut rows, &mut Array2::zeros((0, 0)), count).len();
    if rank == rows.ncols() { rows } else { block(&rows, 0..count, 0..rank) }
}

/// Orthonormal rows that span these. Each pass removes the rounding of the last, until one cancels little.
pub fn orthonormal_rows<T: Real>(values: &Array2<T>, mut errors: Array2<f64>) -> Array2<T> {
    let mut rotated = values.clone();
    let pivots = lq(&mut rotated, &mut errors, values.nrows());
    let mut rows = solve_lower(&rows_of(&rotated, &pivots, 0..pivots.len()), select_rows(values, &pivots));
    for _ in 0..4 {
        let lower = lower_triangle(rows.clone());
        rows = solve_lower(&lower, rows);
        if (0..rows.nrows()).all(|i| 2.0 * lower[[i, i]].abs() > norm(row(&lower, i))) {
            break;
        }
    }
    rows
}

/// Orthonormal rows that are orthogonal to the independent `rows`, and with them span everything.
pub fn complete_basis<T: Real>(rows: &Array2<T>) -> Array2<T> {
    let (count, width) = rows.dim();
    let mut all = join(Axis(0), [rows, &identity(width)]);
    lq(&mut all, &mut Array2::zeros((0, 0)), count);
    transposed(&all.slice(s![count.., count..]))
}

/// Givens' rotation of two columns, so that the first entry of `other` becomes 0.
pub fn rotate_onto(pivot: &mut [f64], other: &mut [f64]) {
    let length = pivot[0].hypot(other[0]);
    if length > 0.0 {
        rotate(pivot, other, pivot[0] / length, other[0] / length);
    }
}
