//! The few matrix operations that everything else is written on, in either [`Real`] precision.
//!
//! Large matrices of doubles go to OpenBLAS, in tiles that our own threads share. The tiles depend
//! only on the sizes, so no result depends on the number of threads. Double-doubles and small
//! matrices stay in plain loops. No other module names ndarray-linalg or LAPACK.

mod cholesky;
mod double_double;
mod lapack;
mod layout;
mod leading;
mod lq;
mod openblas;
mod product;
mod real;
mod spectral;
pub mod tolerance;
mod triangular;
mod vector;

use ndarray::Array2;

pub use cholesky::{
    cholesky, condition_number, extreme_eigenvalues, largest_eigenvalue, pivoted_cholesky, refined_cholesky,
};
pub use double_double::DoubleDouble;
pub use lapack::{eigenvalues, eigh, is_reflection, solve_square};
pub use layout::*;
pub use leading::{Eigenpairs, eigenpair_rounds, followed, largest_eigenpairs};
pub use lq::{
    Leading, cholesky_qr, complete_basis, is_triangle, lower_triangle, lq, orthonormal_rows, pivot_rows, rotate_onto,
    row_bounds, shortened,
};
pub use openblas::{check_room_to_load, out_of_memory};
pub use product::{
    add_matvec, add_multiplied, column_squares, exact_residual, gram, is_for_blas, multiply, symmetric_product,
};
pub(crate) use real::in_precision;
pub use real::{Real, Stored, affords_extended, borrowed, cast, convert, shared};
pub use spectral::{JACOBI_SIZE, Svd, polar, svd};
pub use triangular::{divide_by_lower, inverse_root, invert_lower, multiply_lower, solve_lower, solve_lower_triangle};
use vector::dot;
pub use vector::{axpy, exact_dot, length, max_abs, norm, sum_of_products};

/// Up to this many multiplications, plain loops can afford to follow the error of each entry.
pub fn is_small_job(multiplications: usize) -> bool {
    multiplications <= 1 << 18
}

/// How many of these rows make one tile. BLAS packs the other operand anew for each.
fn tile(rows: usize) -> usize {
    if rows <= 128 { 128 } else { rows.div_ceil(6).clamp(64, 384).next_multiple_of(16) }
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

pub fn is_finite<T: Real>(matrix: &Array2<T>) -> bool {
    max_abs(slice(matrix)).is_finite()
}

/// 1/x, but 0 for 0: a constant has no scale to divide by.
pub fn reciprocal(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.recip().min(f64::MAX) }
}

pub fn row_norms<T: Real>(matrix: &Array2<T>) -> Vec<f64> {
    (0..matrix.nrows()).map(|i| norm(row(matrix, i))).collect()
}
