//! The few matrix operations that everything else is written on, in either [`Real`] precision.
//!
//! Large matrices of doubles go to OpenBLAS, in tiles that our own threads share. The tiles depend
//! only on the sizes, so no result depends on the number of threads. Double-doubles and small
//! matrices stay in plain loops. No other module names ndarray-linalg or LAPACK.

mod cholesky;
mod double_double;
mod lapack;
mod lq;
mod openblas;
mod product;
mod real;
mod spectral;
pub mod tolerance;
mod triangular;

use ndarray::{Array2, ArrayRef, ArrayRef1, ArrayRef2, Axis, Dimension};

pub use cholesky::{cholesky, condition_number, largest_eigenvalue, pivoted_cholesky, refined_cholesky};
pub use double_double::DoubleDouble;
pub use lapack::{determinant_is_negative, eigenvalues, eigh, solve_square};
pub use lq::{complete_basis, lower_triangle, lq, rotate_onto};
pub use openblas::{check_room_to_load, out_of_memory};
use product::dot;
pub use product::{add_image, column_squares, gram, is_for_blas, multiply, subtract_product, sum_of_products};
pub(crate) use real::in_precision;
pub use real::{Real, Stored, affords_extended, cast, convert};
pub use spectral::{polar, svd};
pub use triangular::{divide_by_lower, divide_lower, invert_lower, multiply_lower, solve_lower};

/// The rows in one tile of a large operation.
const TILE: usize = 192;

pub fn slice<A, D: Dimension>(array: &ArrayRef<A, D>) -> &[A] {
    array.as_slice().expect("row-major order")
}

pub fn slice_mut<A, D: Dimension>(array: &mut ArrayRef<A, D>) -> &mut [A] {
    array.as_slice_mut().expect("row-major order")
}

#[inline(always)]
pub fn row<A>(matrix: &Array2<A>, index: usize) -> &[A] {
    &slice(matrix)[index * matrix.ncols()..][..matrix.ncols()]
}

#[inline(always)]
pub fn row_mut<A>(matrix: &mut Array2<A>, index: usize) -> &mut [A] {
    let width = matrix.ncols();
    &mut slice_mut(matrix)[index * width..][..width]
}

pub fn from_rows<A>(shape: (usize, usize), values: Vec<A>) -> Array2<A> {
    Array2::from_shape_vec(shape, values).expect("one value for each entry")
}

/// These rows, in that order, cut to a range of columns.
pub fn rows_of<A: Copy>(matrix: &Array2<A>, rows: &[usize], columns: std::ops::Range<usize>) -> Array2<A> {
    let mut values = Vec::with_capacity(rows.len() * columns.len());
    rows.iter().for_each(|&index| values.extend_from_slice(&row(matrix, index)[columns.clone()]));
    from_rows((rows.len(), columns.len()), values)
}

pub fn select_rows<A: Copy>(matrix: &Array2<A>, rows: &[usize]) -> Array2<A> {
    rows_of(matrix, rows, 0..matrix.ncols())
}

/// The entries at these rows and columns, in that order.
pub fn submatrix<A: Copy>(matrix: &Array2<A>, rows: &[usize], columns: &[usize]) -> Array2<A> {
    if columns.iter().copied().eq(0..columns.len()) {
        return rows_of(matrix, rows, 0..columns.len());
    }
    let mut values = Vec::with_capacity(rows.len() * columns.len());
    for &index in rows {
        let row = row(matrix, index);
        values.extend(columns.iter().map(|&column| row[column]));
    }
    from_rows((rows.len(), columns.len()), values)
}

/// The transpose in row-major order. Strips of rows keep both sides in the cache.
pub fn transposed<A: Copy + num_traits::Zero>(matrix: &ArrayRef2<A>) -> Array2<A> {
    let (count, width) = matrix.dim();
    let (mut result, matrix) = (Array2::zeros((width, count)), matrix.as_standard_layout());
    for (strip, rows) in slice(&matrix).chunks(16 * width.max(1)).enumerate() {
        for j in 0..width {
            let target = &mut row_mut(&mut result, j)[16 * strip..];
            target.iter_mut().zip(rows.chunks_exact(width)).for_each(|(entry, row)| *entry = row[j]);
        }
    }
    result
}

/// The positions that undo a permutation.
pub fn inverse_order(order: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &position)| inverse[position] = place);
    inverse
}

pub fn identity<T: Real>(size: usize) -> Array2<T> {
    Array2::from_diag_elem(size, T::ONE)
}

/// Matrices one above the other (axis 0), or side by side (axis 1).
pub fn join<A: Copy>(axis: Axis, blocks: &[&Array2<A>]) -> Array2<A> {
    let mut shape = blocks[0].raw_dim();
    shape[axis.0] = blocks.iter().map(|block| block.len_of(axis)).sum();
    let mut values = Vec::with_capacity(shape.size());
    if axis == Axis(0) {
        blocks.iter().for_each(|block| values.extend_from_slice(slice(block)));
    } else {
        (0..shape[0]).for_each(|i| blocks.iter().for_each(|block| values.extend_from_slice(row(block, i))));
    }
    from_rows((shape[0], shape[1]), values)
}

/// Multiplies row `i` by `factor(i)`.
pub fn scale_rows<T: Real>(mut matrix: Array2<T>, factor: impl Fn(usize) -> T) -> Array2<T> {
    for (index, mut row) in matrix.rows_mut().into_iter().enumerate() {
        let factor = factor(index);
        row.mapv_inplace(|value| value * factor);
    }
    matrix
}

/// The power of two that brings `size` near 1, so that squares stay in range.
#[inline(always)]
pub fn unit_scale(size: f64) -> f64 {
    let exponent = (size.to_bits() >> 52 & 0x7ff).clamp(23, 2023);
    f64::from_bits((2046 - exponent) << 52)
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

/// 1/x, but 0 for 0: a constant has no scale to divide by.
pub fn reciprocal(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.recip().min(f64::MAX) }
}

/// The Euclidean length, with no overflow or underflow on the way.
pub fn norm<T: Real>(values: &ArrayRef1<T>) -> f64 {
    let length = |scale: f64| values.fold(0.0, |sum, value| sum + (value.to_f64() * scale).powi(2)).sqrt() / scale;
    let plain = length(1.0);
    if (1e-140..1e140).contains(&plain) { plain } else { length(unit_scale(largest(values.iter().map(|x| x.abs())))) }
}

pub fn row_norms<T: Real>(matrix: &ArrayRef2<T>) -> Vec<f64> {
    matrix.rows().into_iter().map(|row| norm(&row)).collect()
}

/// Every (i, j) with j < i, as a row and some columns at a time, so that visiting (j, i) too stays in the cache.
pub fn strips_below_diagonal(size: usize) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
    const STRIP: usize = 32;
    (0..size).step_by(STRIP).flat_map(move |left| (left + 1..size).map(move |i| (i, left..i.min(left + STRIP))))
}

/// Copies the lower triangle onto the upper one.
pub fn mirror<A: Copy>(matrix: &mut Array2<A>) {
    let (size, entries) = (matrix.nrows(), slice_mut(matrix));
    for (i, columns) in strips_below_diagonal(size) {
        let (above, own) = entries.split_at_mut(i * size);
        columns.for_each(|j| above[j * size + i] = own[j]);
    }
}
