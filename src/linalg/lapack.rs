//! LAPACK in doubles, through ndarray-linalg where that has the routine.
//!
//! LAPACK reads a row-major matrix as its transpose, so its upper triangles are our lower ones and
//! its QR is our LQ. Each wrapper returns early on empty input, which LAPACK does not accept.

use std::ffi::c_char;

use ndarray::{Array1, Array2, ArrayRef2, s};
use ndarray_linalg::{Determinant, EigValshInplace, JobSvd, SVDDCInto, Solve, UPLO};

use super::blas::{int, threaded};
use super::{copy, slice, slice_mut};

/// The iterations converge on all finite input, and callers check that it is finite.
const CONVERGES: &str = "finite input";

fn flag(letter: u8) -> c_char {
    letter as c_char
}

/// A negative `info` names a bad argument, which would be a fault in this file.
fn succeeded(info: i32) -> bool {
    assert!(info >= 0, "argument {} is invalid", -info);
    info == 0
}

/// Calls a routine twice: to ask for the size of its workspace, then to do the work.
fn with_workspace(mut call: impl FnMut(*mut f64, &i32, &mut i32)) {
    let (mut size, mut info) = (0.0, 0);
    call(&mut size, &-1, &mut info);
    let mut workspace = vec![0.0; size as usize + 1];
    call(workspace.as_mut_ptr(), &int(workspace.len()), &mut info);
    assert!(succeeded(info), "{CONVERGES}");
}

fn lower_trapezoid(mut matrix: Array2<f64>, columns: usize) -> Array2<f64> {
    matrix.slice_collapse(s![.., ..columns]);
    for (i, mut row) in matrix.rows_mut().into_iter().enumerate().take(columns) {
        row.slice_mut(s![i + 1..]).fill(0.0);
    }
    matrix
}

/// Called directly: ndarray-linalg's version spends as long clearing the other triangle.
pub(super) fn cholesky(mut matrix: Array2<f64>) -> Option<Array2<f64>> {
    let size = matrix.nrows();
    assert!(matrix.is_square() && size > 0);
    let (n, data, mut info) = (int(size), slice_mut(&mut matrix).as_mut_ptr(), 0);
    // SAFETY: `data` holds n × n doubles.
    threaded([size, size, size / 6], || unsafe { lapack_sys::dpotrf_(&flag(b'U'), &n, data, &n, &mut info) });
    succeeded(info).then(|| lower_trapezoid(matrix, size))
}

/// For a symmetric matrix with this 1-norm.
pub(super) fn condition_estimate(matrix: Array2<f64>, norm: f64) -> f64 {
    let Some(lower) = cholesky(matrix) else { return f64::INFINITY };
    let size = lower.nrows();
    let (mut reals, mut integers) = (vec![0.0; 3 * size], vec![0; size]);
    let (n, mut reciprocal, mut info) = (int(size), 0.0, 0);
    // SAFETY: the factor is n × n, and the workspaces have the documented sizes 3n and n.
    unsafe {
        lapack_sys::dpocon_(
            &flag(b'U'),
            &n,
            slice(&lower).as_ptr(),
            &n,
            &norm,
            &mut reciprocal,
            reals.as_mut_ptr(),
            integers.as_mut_ptr(),
            &mut info,
        );
    }
    if succeeded(info) && reciprocal > 0.0 { reciprocal.recip() } else { f64::INFINITY }
}

/// The pivot order and the first `steps` columns of the factor, in that order.
pub(super) fn pivoted_cholesky(mut matrix: Array2<f64>, steps: usize) -> (Vec<usize>, Array2<f64>) {
    let size = matrix.nrows();
    assert!(matrix.is_square() && size > 0);
    let (mut pivots, mut workspace) = (vec![0; size], vec![0.0; 2 * size]);
    let (n, data, mut rank, mut info) = (int(size), slice_mut(&mut matrix).as_mut_ptr(), 0, 0);
    // SAFETY: `data` is n × n, and the other arrays have the documented sizes n and 2n.
    threaded([size, size, steps], || unsafe {
        lapack_sys::dpstrf_(
            &flag(b'U'),
            &n,
            data,
            &n,
            pivots.as_mut_ptr(),
            &mut rank,
            &0.0,
            workspace.as_mut_ptr(),
            &mut info,
        );
    });
    let rank = if succeeded(info) { size } else { rank as usize };
    (from_one_based(pivots), lower_trapezoid(matrix, steps.min(rank)))
}

fn from_one_based(positions: Vec<i32>) -> Vec<usize> {
    positions.into_iter().map(|position| position as usize - 1).collect()
}

/// The row order and the triangle; rotates `passengers` in place. Pivots if given a tolerance.
pub(super) fn lq(
    mut rows: Array2<f64>,
    passengers: &mut Array2<f64>,
    tolerance: Option<f64>,
    steps: usize,
) -> (Vec<usize>, Array2<f64>) {
    let (count, width) = rows.dim();
    assert!(0 < steps && steps <= count.min(width) && passengers.ncols() == width);
    let (mut pivots, mut weights) = (vec![0; count], vec![0.0; count.min(width)]);
    let (m, n, data, tau) = (int(width), int(count), slice_mut(&mut rows).as_mut_ptr(), weights.as_mut_ptr());
    // SAFETY: `data` is m × n to LAPACK, with n pivots and min(m, n) weights.
    threaded([count, width, steps], || {
        with_workspace(|work, length, info| unsafe {
            match tolerance {
                Some(_) => lapack_sys::dgeqp3_(&m, &n, data, &m, pivots.as_mut_ptr(), tau, work, length, info),
                None => lapack_sys::dgeqrf_(&m, &n, data, &m, tau, work, length, info),
            }
        })
    });
    let (order, rank) = match tolerance {
        Some(tolerance) => {
            let kept = rows.diag().into_iter().take(steps).take_while(|pivot| pivot.abs() > tolerance);
            (from_one_based(pivots), kept.count())
        }
        None => ((0..count).collect(), steps),
    };
    if rank > 0 && !passengers.is_empty() {
        let lengths = [passengers.nrows(), width, rank];
        let (others, target) = (int(passengers.nrows()), slice_mut(passengers).as_mut_ptr());
        let reflections = slice_mut(&mut rows).as_mut_ptr();
        // SAFETY: `target` is m × others to LAPACK, and `rank` reflections were computed above.
        threaded(lengths, || {
            with_workspace(|work, length, info| unsafe {
                lapack_sys::dormqr_(
                    &flag(b'L'),
                    &flag(b'T'),
                    &m,
                    &others,
                    &int(rank),
                    reflections,
                    &m,
                    tau,
                    target,
                    &m,
                    work,
                    length,
                    info,
                );
            })
        });
    }
    (order, lower_trapezoid(rows, rank))
}

/// The eigenvalues of a symmetric matrix, falling.
pub fn eigenvalues(mut matrix: Array2<f64>) -> Vec<f64> {
    assert!(matrix.is_square() && !matrix.is_empty());
    let rising = threaded([matrix.nrows(); 3], || matrix.eigvalsh_inplace(UPLO::Lower));
    rising.expect(CONVERGES).iter().rev().copied().collect()
}

/// The singular values, falling.
pub fn singular_values(matrix: &ArrayRef2<f64>) -> Vec<f64> {
    if matrix.is_empty() {
        return Vec::new();
    }
    threaded(svd_lengths(matrix), || copy(matrix).svddc_into(JobSvd::None)).expect(CONVERGES).1.to_vec()
}

fn svd_lengths(matrix: &ArrayRef2<f64>) -> [usize; 3] {
    [matrix.nrows(), matrix.ncols(), matrix.nrows().min(matrix.ncols())]
}

/// The nearest matrix with orthonormal columns.
pub fn quick_polar(matrix: Array2<f64>) -> Array2<f64> {
    if matrix.is_empty() {
        return matrix;
    }
    let (left, _, right) = threaded(svd_lengths(&matrix), || matrix.svddc_into(JobSvd::Some)).expect(CONVERGES);
    left.zip(right).map(|(left, right)| left.dot(&right)).expect("both were asked for")
}

/// The left vectors as rows, the values and the right vectors as rows, of a matrix that is not wide.
pub(super) fn svd(matrix: Array2<f64>) -> (Array2<f64>, Array1<f64>, Array2<f64>) {
    let quick = threaded(svd_lengths(&matrix), || matrix.clone().svddc_into(JobSvd::Some));
    match quick.expect(CONVERGES) {
        // The quick method's errors are relative to the largest value, which swamps tiny ones.
        (Some(left), values, Some(right)) if values[values.len() - 1] > 1e-7 * values[0] => {
            (left.reversed_axes(), values, right)
        }
        _ => jacobi_svd(&matrix),
    }
}

fn jacobi_svd(matrix: &Array2<f64>) -> (Array2<f64>, Array1<f64>, Array2<f64>) {
    let (count, width) = matrix.dim();
    assert!(count >= width && width > 0);
    let mut columns = copy(&matrix.t());
    let mut left = Array2::zeros((width, count));
    let (mut values, mut right) = (Array1::zeros(width), Array2::zeros((width, width)));
    let mut reals = vec![0.0; 2 * count + 6 * width + 2 * width * width + 7];
    let mut integers = vec![0; count + 3 * width + 3];
    let (m, n, mut info) = (int(count), int(width), 0);
    // SAFETY: the input and `left` are m × n to LAPACK and `right` is n × n. The workspaces are at
    // least the documented max(2m + n, 6n + 2n², 7) and m + 3n.
    threaded(svd_lengths(matrix), || unsafe {
        lapack_sys::dgejsv_(
            &flag(b'F'),
            &flag(b'U'),
            &flag(b'V'),
            &flag(b'N'),
            &flag(b'N'),
            &flag(b'N'),
            &m,
            &n,
            columns.as_mut_ptr(),
            &m,
            values.as_mut_ptr(),
            left.as_mut_ptr(),
            &m,
            right.as_mut_ptr(),
            &n,
            reals.as_mut_ptr(),
            &int(reals.len()),
            integers.as_mut_ptr(),
            &mut info,
        );
    });
    assert!(succeeded(info), "{CONVERGES}");
    // The values come back scaled if they would otherwise overflow.
    (left, values * (reals[0] / reals[1]), right)
}

/// The x with `matrix` x = `right`, unless the matrix is singular.
pub fn solve_square(matrix: &Array2<f64>, right: &Array1<f64>) -> Option<Array1<f64>> {
    assert!(matrix.dim() == (right.len(), right.len()) && !right.is_empty());
    matrix.solve(right).ok()
}

pub fn determinant_is_negative(matrix: &Array2<f64>) -> bool {
    threaded([matrix.nrows(); 3], || matrix.sln_det()).is_ok_and(|(sign, _)| sign < 0.0)
}
