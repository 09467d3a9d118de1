//! LAPACK in doubles, through ndarray-linalg where that has the routine.
//!
//! LAPACK reads a row-major matrix as its transpose, so its upper triangles are our lower ones.
//! No input may be empty.

use std::ffi::c_char;

use ndarray::{Array1, Array2, ArrayRef2, s};
use ndarray_linalg::{CholeskyInto, DeterminantInto, JobSvd, SVDDCInto, Solve, UPLO};

use super::lq::{PANEL, apply_reflections};
use super::openblas::{guarded, int};
use super::{by_rows, row, slice_mut, transposed};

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
    guarded(|| call(&mut size, &-1, &mut info));
    let mut workspace = vec![0.0; size as usize + 1];
    guarded(|| call(workspace.as_mut_ptr(), &int(workspace.len()), &mut info));
    assert!(succeeded(info), "{CONVERGES}");
}

fn from_one_based(positions: Vec<i32>) -> Vec<usize> {
    positions.into_iter().map(|position| position as usize - 1).collect()
}

pub(super) fn cholesky(matrix: &ArrayRef2<f64>) -> Option<Array2<f64>> {
    // As a column-major upper triangle, it needs no transposing on the way.
    let upper = matrix.as_standard_layout().into_owned().reversed_axes();
    let lower = guarded(|| upper.cholesky_into(UPLO::Upper)).ok()?.reversed_axes();
    lower.diag().iter().all(|pivot| pivot.is_finite()).then_some(lower)
}

/// The pivot order, and the factor's rows in that order, for as long as the pivots are over `least`.
pub(super) fn pivoted_cholesky(mut matrix: Array2<f64>, least: f64) -> (Vec<usize>, Array2<f64>) {
    let size = matrix.nrows();
    assert!(matrix.is_square());
    let (mut pivots, mut workspace) = (vec![0; size], vec![0.0; 2 * size]);
    let (n, data, mut rank, mut info) = (int(size), slice_mut(&mut matrix).as_mut_ptr(), 0, 0);
    let (order, work) = (pivots.as_mut_ptr(), workspace.as_mut_ptr());
    // SAFETY: `data` is n × n, and the other arrays have the documented sizes n and 2n.
    guarded(|| unsafe { lapack_sys::dpstrf_(&flag(b'U'), &n, data, &n, order, &mut rank, &least, work, &mut info) });
    let rank = if succeeded(info) { size } else { rank as usize };
    let lower =
        by_rows((size, rank), |i, own| own[..rank.min(i + 1)].copy_from_slice(&row(&matrix, i)[..rank.min(i + 1)]));
    (from_one_based(pivots), lower)
}

/// The eigenvalues of a symmetric matrix, falling.
pub fn eigenvalues(matrix: Array2<f64>) -> Vec<f64> {
    eigh(matrix, 0).0
}

/// The first `wanted` of them with their eigenvectors, as rows; or with none wanted, all values.
///
/// ndarray-linalg has only the slow driver. These are the stages of the fast ones, so that threads
/// can share the last.
pub fn eigh(mut matrix: Array2<f64>, wanted: usize) -> (Vec<f64>, Array2<f64>) {
    let size = matrix.nrows();
    assert!(matrix.is_square() && wanted <= size);
    let scale = super::unit_scale(super::largest(matrix.diag().iter().map(|entry| entry.abs())));
    matrix *= scale;
    let [mut values, mut beside, mut weights] = [(); 3].map(|()| vec![0.0; size]);
    let (n, data, d, e) = (int(size), slice_mut(&mut matrix).as_mut_ptr(), values.as_mut_ptr(), beside.as_mut_ptr());
    // SAFETY: the matrices are n × n, and the other arrays have at least the documented sizes.
    with_workspace(|work, length, info| unsafe {
        lapack_sys::dsytrd_(&flag(b'L'), &n, data, &n, d, e, weights.as_mut_ptr(), work, length, info);
    });
    let few = (1..size / 8).contains(&wanted).then(|| few_of_tridiagonal(values.clone(), beside.clone(), wanted));
    let (mut values, vectors) = few.flatten().unwrap_or_else(|| all_of_tridiagonal(values, beside, wanted > 0));
    let last = values.len() - 1;
    let mut vectors = by_rows((wanted, size), |i, own| own.copy_from_slice(&vectors[(last - i) * size..][..size]));
    values.reverse();
    values.truncate(if wanted > 0 { wanted } else { size });
    for start in (0..size - 1).step_by(PANEL).rev().filter(|_| wanted > 0) {
        let end = (size - 1).min(start + PANEL);
        let normals = by_rows((end - start, size - start - 1), |k, normal| {
            let step = end - 1 - k;
            normal[step - start] = f64::from(weights[step] != 0.0);
            normal[step - start + 1..].copy_from_slice(&row(&matrix, step)[step + 2..]);
        });
        apply_reflections(&normals, vectors.slice_mut(s![.., start + 1..]));
    }
    (values.into_iter().map(|value| value / scale).collect(), vectors)
}

/// The eigenvalues, rising, and one vector after another.
fn all_of_tridiagonal(mut values: Vec<f64>, mut beside: Vec<f64>, with_vectors: bool) -> (Vec<f64>, Vec<f64>) {
    let (size, job) = (values.len(), flag(if with_vectors { b'I' } else { b'N' }));
    let (mut vectors, mut integers) = (vec![0.0; if with_vectors { size * size } else { 1 }], vec![0; 3 + 5 * size]);
    let ([d, e, z], n, count) =
        ([&mut values, &mut beside, &mut vectors].map(|own| own.as_mut_ptr()), &int(size), &int(integers.len()));
    // SAFETY: the vectors are n × n if they are wanted, and the other arrays have the documented sizes.
    with_workspace(|work, length, info| unsafe {
        lapack_sys::dstedc_(&job, n, d, e, z, n, work, length, integers.as_mut_ptr(), count, info);
    });
    (values, vectors)
}

/// The same for the largest few, unless their vectors fail to converge.
fn few_of_tridiagonal(mut diagonal: Vec<f64>, mut beside: Vec<f64>, wanted: usize) -> Option<(Vec<f64>, Vec<f64>)> {
    let size = diagonal.len();
    let [mut values, mut vectors, mut reals] = [1, wanted, 5].map(|count| vec![0.0; count * size]);
    let [mut integers, mut failed] = [5, 1].map(|count| vec![0; count * size]);
    let [d, e, w, z, work] =
        [&mut diagonal, &mut beside, &mut values, &mut vectors, &mut reals].map(|own| own.as_mut_ptr());
    let ([job, range], n, first, mut found, mut info) = (&b"VI".map(flag), &int(size), &int(size - wanted + 1), 0, 0);
    let (places, failed) = (integers.as_mut_ptr(), failed.as_mut_ptr());
    // SAFETY: the vectors are n × `wanted`, and the other arrays have the documented sizes n and 5n.
    guarded(|| unsafe {
        lapack_sys::dstevx_(
            job, range, n, d, e, &0.0, &0.0, first, n, &0.0, &mut found, w, z, n, work, places, failed, &mut info,
        );
    });
    values.truncate(wanted);
    (succeeded(info) && found == int(wanted)).then_some((values, vectors))
}

/// The left vectors as rows, the values and the right vectors as rows, of a matrix that is not wide.
/// Errors are relative to the largest value.
pub(super) fn svd(matrix: Array2<f64>) -> (Array2<f64>, Array1<f64>, Array2<f64>) {
    let (left, values, right) = guarded(|| matrix.svddc_into(JobSvd::Some)).expect(CONVERGES);
    (transposed(&left.unwrap_or_default()), values, right.unwrap_or_default())
}

/// The same, with each value accurate however the rows and columns are scaled.
pub(super) fn jacobi_svd(matrix: &Array2<f64>) -> (Array2<f64>, Array1<f64>, Array2<f64>) {
    let (count, width) = matrix.dim();
    assert!(count >= width && width > 0);
    let mut columns = transposed(matrix);
    let mut left = Array2::zeros((width, count));
    let (mut values, mut right) = (Array1::zeros(width), Array2::zeros((width, width)));
    let mut reals = vec![0.0; 2 * count + 6 * width + 2 * width * width + 7];
    let mut integers = vec![0; count + 3 * width + 3];
    let (m, n, size, mut info) = (&int(count), &int(width), &int(reals.len()), 0);
    let [a, d, u, v] = [columns.as_mut_ptr(), values.as_mut_ptr(), left.as_mut_ptr(), right.as_mut_ptr()];
    let ([graded, with_u, with_v, no], work, places) = (&b"FUVN".map(flag), reals.as_mut_ptr(), integers.as_mut_ptr());
    // SAFETY: the input and `left` are m × n to LAPACK and `right` is n × n. The workspaces are at
    // least the documented max(2m + n, 6n + 2n², 7) and m + 3n.
    guarded(|| unsafe {
        lapack_sys::dgejsv_(
            graded, with_u, with_v, no, no, no, m, n, a, m, d, u, m, v, n, work, size, places, &mut info,
        );
    });
    assert!(succeeded(info), "{CONVERGES}");
    // The values come back scaled if they would otherwise overflow.
    (left, values * (reals[0] / reals[1]), right)
}

/// The x with `matrix` x = `right`, unless the matrix is singular.
pub fn solve_square(matrix: &Array2<f64>, right: &Array1<f64>) -> Option<Array1<f64>> {
    assert!(matrix.dim() == (right.len(), right.len()) && !right.is_empty());
    guarded(|| matrix.solve(right)).ok()
}

/// Whether an orthogonal matrix has the determinant −1. Single precision is enough to tell, and twice as fast.
pub fn is_reflection(matrix: &Array2<f64>) -> bool {
    guarded(|| matrix.mapv(|entry| entry as f32).sln_det_into()).is_ok_and(|(sign, _)| sign < 0.0)
}
