//! BLAS in doubles, and the threads that it may use.

use cblas_sys::{CBLAS_DIAG, CBLAS_LAYOUT, CBLAS_SIDE, CBLAS_TRANSPOSE, CBLAS_UPLO};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayRef2};

use super::{slice, slice_mut, work};
use crate::parallel::{cap_threads, threads};

unsafe extern "C" {
    safe fn openblas_set_num_threads(count: i32);
}

/// Caps the threads that large jobs use in this process. Small jobs never start any.
pub fn set_threads(cap: usize) {
    cap_threads(cap);
    openblas_set_num_threads(1);
}

/// Lends OpenBLAS the threads for one large call. At all other times it has one, because its
/// threads inside the workers of a streaming job would slow both.
pub(super) fn threaded<T>(lengths: [usize; 3], call: impl FnOnce() -> T) -> T {
    if work(lengths) < 1e8 {
        return call();
    }
    openblas_set_num_threads(int(threads()));
    let result = call();
    openblas_set_num_threads(1);
    result
}

/// OpenBLAS takes 32-bit sizes. The limits on variables keep every size far below that.
pub(super) fn int(size: usize) -> i32 {
    i32::try_from(size).expect("a size within the limits")
}

pub(super) enum Side {
    /// L⁻¹ B
    Left,
    /// B L⁻¹
    Right,
    /// B L⁻ᵀ
    RightTransposed,
}

pub(super) fn solve_lower(lower: &Array2<f64>, mut other: Array2<f64>, side: Side) -> Array2<f64> {
    let (count, width) = other.dim();
    let (side, transpose, size) = match side {
        Side::Left => (CBLAS_SIDE::CblasLeft, CBLAS_TRANSPOSE::CblasNoTrans, count),
        Side::Right => (CBLAS_SIDE::CblasRight, CBLAS_TRANSPOSE::CblasNoTrans, width),
        Side::RightTransposed => (CBLAS_SIDE::CblasRight, CBLAS_TRANSPOSE::CblasTrans, width),
    };
    assert!(lower.dim() == (size, size) && !other.is_empty());
    let target = slice_mut(&mut other).as_mut_ptr();
    // SAFETY: both matrices are row-major with the sizes checked above.
    threaded([count, width, size / 2], || unsafe {
        cblas_sys::cblas_dtrsm(
            CBLAS_LAYOUT::CblasRowMajor,
            side,
            CBLAS_UPLO::CblasLower,
            transpose,
            CBLAS_DIAG::CblasNonUnit,
            int(count),
            int(width),
            1.0,
            slice(lower).as_ptr(),
            int(size),
            target,
            int(width),
        );
    });
    other
}

/// Replaces each row x by L x.
pub fn multiply_rows_by_lower(rows: &mut ArrayRef2<f64>, lower: &Array2<f64>) {
    let (count, width) = rows.dim();
    assert_eq!(lower.dim(), (width, width));
    if rows.is_empty() {
        return;
    }
    // SAFETY: both matrices are row-major with the sizes checked above.
    unsafe {
        cblas_sys::cblas_dtrmm(
            CBLAS_LAYOUT::CblasRowMajor,
            CBLAS_SIDE::CblasRight,
            CBLAS_UPLO::CblasLower,
            CBLAS_TRANSPOSE::CblasTrans,
            CBLAS_DIAG::CblasNonUnit,
            int(count),
            int(width),
            1.0,
            slice(lower).as_ptr(),
            int(width),
            slice_mut(rows).as_mut_ptr(),
            int(width),
        );
    }
}

/// M x for each row x.
pub fn multiply_rows(rows: &ArrayRef2<f64>, matrix: &Array2<f64>) -> Array2<f64> {
    let mut product = Array2::zeros((rows.nrows(), matrix.nrows()));
    general_mat_mul(1.0, rows, &matrix.t(), 0.0, &mut product);
    product
}

/// XᵀX, exactly symmetric. X may be in row-major or column-major order.
pub fn scatter(rows: &ArrayRef2<f64>) -> Array2<f64> {
    let (count, width) = rows.dim();
    let mut product = Array2::zeros((width, width));
    if rows.is_empty() {
        return product;
    }
    let transposed = rows.t();
    let (data, transpose, stride) = match rows.as_slice() {
        Some(data) => (data, CBLAS_TRANSPOSE::CblasTrans, width),
        None => (slice(&transposed), CBLAS_TRANSPOSE::CblasNoTrans, count),
    };
    // SAFETY: `data` holds count × width doubles at that stride, and the product width × width.
    unsafe {
        cblas_sys::cblas_dsyrk(
            CBLAS_LAYOUT::CblasRowMajor,
            CBLAS_UPLO::CblasLower,
            transpose,
            int(width),
            int(count),
            1.0,
            data.as_ptr(),
            int(stride),
            0.0,
            product.as_mut_ptr(),
            int(width),
        );
    }
    for (i, j) in super::pairs_below_diagonal(width) {
        product[[j, i]] = product[[i, j]];
    }
    product
}
