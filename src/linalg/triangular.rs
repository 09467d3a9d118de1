//! Multiplying and dividing by a lower triangular matrix L.

use cblas_sys::{CBLAS_DIAG, CBLAS_LAYOUT, CBLAS_SIDE, CBLAS_TRANSPOSE, CBLAS_UPLO};
use multiversion::multiversion;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};

use super::openblas::{guarded, int};
use super::product::{add_multiple, dot};
use super::{Real, TILE, identity, is_for_blas, row, slice, slice_mut};
use crate::parallel;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    /// L B
    Multiply,
    /// L⁻¹ B
    Solve,
    /// L⁻ᵀ B
    SolveTransposed,
}

/// L B
pub fn multiply_lower<T: Real>(lower: &Array2<T>, columns: Array2<T>) -> Array2<T> {
    apply(Action::Multiply, lower, columns)
}

/// L⁻¹ B
pub fn solve_lower<T: Real>(lower: &Array2<T>, columns: Array2<T>) -> Array2<T> {
    apply(Action::Solve, lower, columns)
}

/// B L⁻¹
pub fn divide_by_lower<T: Real>(rows: Array2<T>, lower: &Array2<T>) -> Array2<T> {
    let solved = apply(Action::SolveTransposed, lower, rows.reversed_axes()).reversed_axes();
    if solved.is_standard_layout() { solved } else { super::transposed(&solved.t()) }
}

pub fn invert_lower<T: Real>(lower: &Array2<T>) -> Array2<T> {
    divide_lower(lower, &identity(lower.nrows()))
}

/// L⁻¹ B for a lower triangular B, whose zeros cost nothing.
pub fn divide_lower<T: Real>(lower: &Array2<T>, other: &Array2<T>) -> Array2<T> {
    let (size, mut quotient) = (lower.nrows(), other.clone());
    let large = T::doubles(lower.view()).zip(T::doubles_mut(quotient.view_mut())).filter(|_| size > TILE);
    let Some((lower, mut target)) = large else { return solve_lower(lower, quotient) };
    parallel::for_each(
        size.pow(3) / 6,
        target.axis_chunks_iter_mut(Axis(1), TILE).enumerate(),
        |(tile, mut columns)| {
            in_tiles(
                Action::Solve,
                lower.slice(s![TILE * tile.., TILE * tile..]),
                columns.slice_mut(s![TILE * tile.., ..]),
            );
        },
    );
    quotient
}

/// `columns` is in row-major or column-major order.
fn apply<T: Real>(action: Action, lower: &Array2<T>, mut columns: Array2<T>) -> Array2<T> {
    assert!(lower.is_square() && lower.nrows() == columns.nrows());
    if columns.is_empty() {
        return columns;
    }
    let for_blas = T::doubles(lower.view()).filter(|lower| is_for_blas(lower.len()));
    if let Some((lower, target)) = for_blas.zip(T::doubles_mut(columns.view_mut())) {
        in_tiles(action, lower, target);
        return columns;
    }
    let mut columns = if columns.is_standard_layout() { columns } else { super::transposed(&columns.t()) };
    in_loops(action, lower, &mut columns);
    columns
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn in_loops<T: Real>(action: Action, lower: &Array2<T>, columns: &mut Array2<T>) {
    let ((size, width), entries) = (columns.dim(), slice_mut(columns));
    for step in 0..size {
        let i = if action == Action::Solve { step } else { size - 1 - step };
        let (earlier, rest) = entries.split_at_mut(i * width);
        let (current, factors) = (&mut rest[..width], &row(lower, i)[..i]);
        let diagonal = slice(lower)[i * (size + 1)];
        let others = factors.iter().zip(earlier.chunks_exact_mut(width));
        match action {
            Action::Multiply => {
                current.iter_mut().for_each(|value| *value = *value * diagonal);
                others.for_each(|(&factor, other)| add_multiple(current, factor, other));
            }
            Action::Solve if width == 1 && T::IS_EXTENDED => {
                current[0] = (current[0] - dot(factors, earlier)) / diagonal
            }
            Action::Solve => {
                others.for_each(|(&factor, other)| add_multiple(current, -factor, other));
                current.iter_mut().for_each(|value| *value = *value / diagonal);
            }
            Action::SolveTransposed => {
                current.iter_mut().for_each(|value| *value = *value / diagonal);
                others.for_each(|(&factor, other)| add_multiple(other, -factor, current));
            }
        }
    }
}

/// The rows of `lower` are contiguous, and so are either the rows or the columns of `columns`.
pub(super) fn in_tiles(action: Action, lower: ArrayView2<f64>, mut columns: ArrayViewMut2<f64>) {
    let (size, work) = (lower.nrows(), lower.len() * columns.ncols() / 2);
    assert!(lower.is_square() && columns.nrows() == size && (size == 1 || lower.strides()[1] == 1));
    // BLAS sees column-major data as its transpose, and then works from the other side.
    let is_row_major = columns.strides()[1] == 1 && columns.strides()[0] >= columns.ncols() as isize;
    assert!(is_row_major || size == 1 || columns.strides()[0] == 1);
    let stride = if is_row_major { columns.strides()[0] } else { columns.strides()[1].max(size as isize) };
    let side = if is_row_major { CBLAS_SIDE::CblasLeft } else { CBLAS_SIDE::CblasRight };
    let is_plain = is_row_major != (action == Action::SolveTransposed);
    let transpose = if is_plain { CBLAS_TRANSPOSE::CblasNoTrans } else { CBLAS_TRANSPOSE::CblasTrans };
    let routine = if action == Action::Multiply { cblas_sys::cblas_dtrmm } else { cblas_sys::cblas_dtrsm };
    parallel::for_each(work, columns.axis_chunks_iter_mut(Axis(1), TILE), |mut tile| {
        let (m, n) = if is_row_major { (size, tile.ncols()) } else { (tile.ncols(), size) };
        // SAFETY: both matrices have the sizes and strides that are checked above.
        guarded(|| unsafe {
            routine(
                CBLAS_LAYOUT::CblasRowMajor,
                side,
                CBLAS_UPLO::CblasLower,
                transpose,
                CBLAS_DIAG::CblasNonUnit,
                int(m),
                int(n),
                1.0,
                lower.as_ptr(),
                int(lower.strides()[0].max(1)),
                tile.as_mut_ptr(),
                int(stride),
            );
        });
    });
}
