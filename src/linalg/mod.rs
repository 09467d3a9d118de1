//! The few matrix operations that everything else is written on.
//!
//! Matrices hold [`Wide`] numbers. Each operation works in that precision while it is cheap, and
//! hands larger problems to OpenBLAS in doubles. Callers do not know which. This is the only
//! module that names ndarray-linalg or LAPACK.

mod blas;
mod lapack;
mod orthogonal;
mod product;
mod spectral;
mod triangular;
mod wide;

use ndarray::{Array, Array1, Array2, ArrayRef, ArrayView1, Axis, Dimension};

pub use blas::{multiply_rows, multiply_rows_by_lower, scatter, set_threads};
pub use lapack::{determinant_is_negative, eigenvalues, quick_polar, singular_values, solve_square};
pub use orthogonal::{Pivots, complete_basis, graded_lq, lq};
pub use product::{dot, gram, multiply, multiply_vector};
pub use spectral::{polar, svd};
pub use triangular::{
    cholesky, condition_estimate, dependent_weights, divide_by_lower, partial_cholesky, pivoted_cholesky, solve_lower,
};
pub use wide::Wide;

pub type Matrix = Array2<Wide>;
pub type Vector = Array1<Wide>;

/// Whether an operation with these three loop lengths runs in double-double.
///
/// Every step on two specs of 100 variables does, and so do long, thin problems.
fn affords_wide(lengths: [usize; 3]) -> bool {
    lengths.iter().any(|&length| length <= 200) && work(lengths) <= 2e8
}

fn work(lengths: [usize; 3]) -> f64 {
    lengths.iter().map(|&length| length as f64).product()
}

/// Copies into row-major order, which the slice kernels and LAPACK rely on.
fn map_in_order<A: Copy, B, D: Dimension>(array: &ArrayRef<A, D>, convert: impl Fn(A) -> B) -> Array<B, D> {
    let mut values = Vec::with_capacity(array.len());
    for row in array.rows() {
        match row.as_slice() {
            Some(row) => values.extend(row.iter().map(|&value| convert(value))),
            None => values.extend(row.iter().map(|&value| convert(value))),
        }
    }
    Array::from_shape_vec(array.raw_dim(), values).expect("one value per element")
}

pub fn widen<D: Dimension>(array: &ArrayRef<f64, D>) -> Array<Wide, D> {
    map_in_order(array, Wide::from)
}

pub fn round<D: Dimension>(array: &ArrayRef<Wide, D>) -> Array<f64, D> {
    map_in_order(array, Wide::round)
}

fn copy<A: Copy, D: Dimension>(array: &ArrayRef<A, D>) -> Array<A, D> {
    map_in_order(array, |value| value)
}

fn slice<A, D: Dimension>(array: &ArrayRef<A, D>) -> &[A] {
    array.as_slice().expect("row-major order")
}

fn slice_mut<A, D: Dimension>(array: &mut ArrayRef<A, D>) -> &mut [A] {
    array.as_slice_mut().expect("row-major order")
}

fn row(matrix: &Matrix, index: usize) -> &[Wide] {
    &slice(matrix)[index * matrix.ncols()..][..matrix.ncols()]
}

fn row_mut(matrix: &mut Matrix, index: usize) -> &mut [Wide] {
    let width = matrix.ncols();
    &mut slice_mut(matrix)[index * width..][..width]
}

/// The entries at these rows and columns, in that order.
pub fn submatrix<A: Copy>(matrix: &Array2<A>, rows: &[usize], columns: &[usize]) -> Array2<A> {
    let mut values = Vec::with_capacity(rows.len() * columns.len());
    for &index in rows {
        let row = matrix.row(index);
        values.extend(columns.iter().map(|&column| row[column]));
    }
    Array2::from_shape_vec((rows.len(), columns.len()), values).expect("one value per element")
}

/// The positions that undo a permutation.
pub fn inverse_order(order: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; order.len()];
    for (place, &position) in order.iter().enumerate() {
        inverse[position] = place;
    }
    inverse
}

pub fn identity(size: usize) -> Matrix {
    Matrix::from_diag_elem(size, Wide::ONE)
}

/// Matrices side by side.
pub fn beside(blocks: &[&Matrix]) -> Matrix {
    join(Axis(1), blocks)
}

/// Matrices one above the other.
pub fn stack(blocks: &[&Matrix]) -> Matrix {
    join(Axis(0), blocks)
}

fn join(axis: Axis, blocks: &[&Matrix]) -> Matrix {
    let mut shape = blocks[0].raw_dim();
    shape[axis.0] = blocks.iter().map(|block| block.len_of(axis)).sum();
    let mut joined = Matrix::zeros(shape);
    let mut start = 0;
    for block in blocks {
        let end = start + block.len_of(axis);
        joined.slice_axis_mut(axis, (start..end).into()).assign(block);
        start = end;
    }
    joined
}

/// Multiplies row `i` by `factor(i)`.
pub fn scale_rows<F: Into<Wide>>(mut matrix: Matrix, factor: impl Fn(usize) -> F) -> Matrix {
    for (index, mut row) in matrix.rows_mut().into_iter().enumerate() {
        let factor = factor(index).into();
        row.mapv_inplace(|value| value * factor);
    }
    matrix
}

/// The power of two that brings `size` near 1, so that squares stay in range.
fn unit_scale(size: f64) -> f64 {
    libm::scalbn(1.0, -libm::frexp(size).1.clamp(-1000, 1000))
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

/// 1/x, but 0 for 0: a constant has no scale to divide by.
pub fn reciprocal(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.recip().min(f64::MAX) }
}

/// 0 if `value` is only what double-double arithmetic leaves of an exact zero on this scale.
pub fn unless_residue(value: f64, scale: f64) -> f64 {
    if value.abs() <= 1e-24 * scale { 0.0 } else { value }
}

/// The Euclidean length, with no overflow or underflow on the way.
pub fn norm(values: ArrayView1<Wide>) -> f64 {
    let squares = values.fold(0.0, |sum, value| sum + value.round() * value.round());
    if (1e-280..1e280).contains(&squares) {
        return squares.sqrt();
    }
    let scale = unit_scale(largest(values.iter().map(|value| value.size())));
    values.fold(0.0, |sum, value| sum + (value.round() * scale).powi(2)).sqrt() / scale
}

pub fn row_norms(matrix: &ArrayRef<Wide, ndarray::Ix2>) -> Vec<f64> {
    matrix.rows().into_iter().map(norm).collect()
}

/// The rows in doubles, each divided by its scale.
pub fn normalised(matrix: &ArrayRef<Wide, ndarray::Ix2>, scales: &[f64]) -> Array2<f64> {
    let mut rows = round(matrix);
    for (mut row, &scale) in rows.rows_mut().into_iter().zip(scales) {
        row *= reciprocal(scale);
    }
    rows
}

/// Every (i, j) with j < i, in tiles, so that visiting (j, i) too stays in the cache.
pub fn pairs_below_diagonal(size: usize) -> impl Iterator<Item = (usize, usize)> {
    const TILE: usize = 64;
    (0..size)
        .step_by(TILE)
        .flat_map(move |left| (left + 1..size).flat_map(move |i| (left..i.min(left + TILE)).map(move |j| (i, j))))
}
