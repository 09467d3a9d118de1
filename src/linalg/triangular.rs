//! Multiplying and dividing by a lower triangular matrix L.

use cblas_sys::{CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, CblasRight, CblasRowMajor, CblasTrans};
use multiversion::multiversion;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};

use super::openblas::{guarded, int};
use super::vector::{add_multiple, dot};
use super::{Real, identity, is_for_blas, row, row_major, slice, slice_mut, tile};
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
    row_major(apply(Action::SolveTransposed, lower, rows.reversed_axes()).reversed_axes())
}

pub fn invert_lower<T: Real>(lower: &Array2<T>) -> Array2<T> {
    solve_lower_triangle(lower, identity(lower.nrows()))
}

/// L⁻ᵀ, a root of the inverse of L Lᵀ.
pub fn inverse_root<T: Real>(lower: &Array2<T>) -> Array2<T> {
    super::transposed(&invert_lower(lower))
}

/// L⁻¹ B for a lower triangular B, whose zeros cost nothing.
pub fn solve_lower_triangle<T: Real>(lower: &Array2<T>, mut other: Array2<T>) -> Array2<T> {
    let (size, width) = (lower.nrows(), tile(lower.nrows()));
    let large = T::doubles(lower.view()).zip(T::doubles_mut(other.view_mut())).filter(|_| size > width);
    let Some((lower, mut target)) = large else { return solve_lower(lower, other) };
    parallel::for_each(
        size.pow(3) / 6,
        target.axis_chunks_iter_mut(Axis(1), width).enumerate(),
        |(index, mut tile)| {
            let first = index * width;
            call_blas(Action::Solve, lower.slice(s![first.., first..]), tile.slice_mut(s![first.., ..]));
        },
    );
    other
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
    let mut columns = row_major(columns);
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

pub(super) fn in_tiles(action: Action, lower: ArrayView2<f64>, mut columns: ArrayViewMut2<f64>) {
    let (work, width) = (lower.len() * columns.ncols(), tile(columns.ncols()));
    parallel::for_each(work, columns.axis_chunks_iter_mut(Axis(1), width), |tile| call_blas(action, lower, tile));
}

/// The rows of `lower` are contiguous, and so are either the rows or the columns of `columns`.
fn call_blas(action: Action, lower: ArrayView2<f64>, mut columns: ArrayViewMut2<f64>) {
    let (size, count) = columns.dim();
    assert!(lower.dim() == (size, size) && (size == 1 || lower.strides()[1] == 1));
    // BLAS sees column-major data as its transpose, and then works from the other side.
    let [down, across] = [columns.strides()[0], columns.strides()[1]];
    let is_row_major = (across == 1 || count == 1) && down >= count as isize;
    assert!(is_row_major || size == 1 || down == 1);
    let (side, m, n, stride) = match is_row_major {
        true => (CblasLeft, int(size), int(count), int(down)),
        false => (CblasRight, int(count), int(size), int(across.max(size as isize))),
    };
    let transpose = if is_row_major == (action == Action::SolveTransposed) { CblasTrans } else { CblasNoTrans };
    let routine = if action == Action::Multiply { cblas_sys::cblas_dtrmm } else { cblas_sys::cblas_dtrsm };
    let (a, a_stride, b) = (lower.as_ptr(), int(lower.strides()[0].max(1)), columns.as_mut_ptr());
    // SAFETY: both matrices have the sizes and strides that are checked above.
    guarded(|| unsafe {
        routine(CblasRowMajor, side, CblasLower, transpose, CblasNonUnit, m, n, 1.0, a, a_stride, b, stride)
    });
}
