//! Cholesky factors, and solving with them.

use ndarray::{Array2, ArrayRef2, Axis};

use super::product::add_multiple;
use super::{
    Matrix, Wide, affords_wide, blas, copy, dot, identity, inverse_order, lapack, largest, round, row, row_mut,
    scale_rows, slice_mut, submatrix, unit_scale, widen,
};

/// The lower triangular L with L Lᵀ = `matrix`, if that is positive definite.
pub fn cholesky(matrix: Array2<f64>) -> Option<Matrix> {
    let size = matrix.nrows();
    if !affords_wide([size; 3]) {
        return lapack::cholesky(matrix).map(|lower| widen(&lower));
    }
    let lower = wide_cholesky(&matrix, size, |open, _| open[0]);
    (lower.ncols() == size).then_some(lower)
}

/// The Cholesky factor's columns for the `first` variables, as their own rows and those of the
/// `others`, and the Schur complement that is left. `None` if the matrix is small enough for more
/// than doubles.
pub fn partial_cholesky(
    matrix: &Array2<f64>,
    first: &[usize],
    others: &[usize],
) -> Option<(Matrix, Matrix, Array2<f64>)> {
    if affords_wide([matrix.nrows(); 3]) {
        return None;
    }
    let corner = lapack::cholesky(submatrix(matrix, first, first))?;
    let below = blas::solve_lower(&corner, submatrix(matrix, others, first), blas::Side::RightTransposed);
    let explained = blas::threaded([others.len(), others.len(), first.len()], || blas::scatter(&below.t()));
    Some((widen(&corner), widen(&below), submatrix(matrix, others, others) - explained))
}

/// An estimate of a symmetric matrix's condition number, rarely more than 3 times too low.
/// It is infinite unless the matrix is positive definite.
pub fn condition_estimate(matrix: Array2<f64>) -> f64 {
    // Up to this size, the first call of OpenBLAS would cost more than an inverse.
    const TINY: usize = 10;
    let (size, norm) =
        (matrix.nrows(), largest(matrix.rows().into_iter().map(|row| row.fold(0.0, |sum, x| sum + x.abs()))));
    if size > TINY {
        return lapack::condition_estimate(matrix, norm);
    }
    let trace_of_inverse = |lower: Matrix| round(&solve_lower(&lower, &identity(size))).pow2().sum();
    cholesky(matrix).map(trace_of_inverse).filter(|trace| trace.is_finite()).map_or(f64::INFINITY, |trace| norm * trace)
}

/// A root of `matrix` with at most `steps` columns. Each step takes the variable with the largest
/// share of its variance left. The diagonal must be positive.
pub fn pivoted_cholesky(matrix: &Array2<f64>, steps: usize) -> Matrix {
    let size = matrix.nrows();
    if affords_wide([size, steps, steps]) {
        return wide_cholesky(matrix, steps, |open, share| {
            let best = |best, &next| if share(next) > share(best) * (1.0 + 1e-9) { next } else { best };
            open.iter().fold(open[0], best)
        });
    }
    let sd = matrix.diag().mapv(f64::sqrt);
    let correlation = Array2::from_shape_fn((size, size), |(i, j)| matrix[[i, j]] / sd[i] / sd[j]);
    let (order, lower) = lapack::pivoted_cholesky(correlation, steps);
    scale_rows(widen(&lower.select(Axis(0), &inverse_order(&order))), |i| sd[i])
}

/// Stops early at a pivot that is not positive.
fn wide_cholesky(
    matrix: &Array2<f64>,
    steps: usize,
    choose: impl Fn(&[usize], &dyn Fn(usize) -> f64) -> usize,
) -> Matrix {
    let size = matrix.nrows();
    let scales = matrix.diag().mapv(|variance| unit_scale(variance.sqrt()));
    let entry = |i: usize, j: usize| Wide::from(matrix[[i, j]] * scales[i] * scales[j]);
    let mut root = Matrix::zeros((size, steps));
    let mut left: Vec<Wide> = (0..size).map(|i| entry(i, i)).collect();
    let mut open: Vec<usize> = (0..size).collect();
    for step in 0..steps {
        let pivot = choose(&open, &|i| left[i].round() / entry(i, i).round());
        if left[pivot].round() <= 0.0 {
            root.slice_axis_inplace(Axis(1), (..step).into());
            break;
        }
        open.retain(|&i| i != pivot);
        let diagonal = left[pivot].sqrt();
        root[[pivot, step]] = diagonal;
        for &i in &open {
            let known = dot(&row(&root, i)[..step], &row(&root, pivot)[..step]);
            let value = (entry(i, pivot) - known) / diagonal;
            root[[i, step]] = value;
            left[i] -= value * value;
        }
    }
    scale_rows(copy(&root), |i| scales[i].recip())
}

/// L⁻¹ B
pub fn solve_lower(lower: &ArrayRef2<Wide>, right: &ArrayRef2<Wide>) -> Matrix {
    let (size, width) = right.dim();
    assert_eq!(lower.dim(), (size, size));
    if !affords_wide([size, size, width]) {
        return widen(&blas::solve_lower(&round(lower), round(right), blas::Side::Left));
    }
    let mut solution = copy(right);
    for i in 0..size {
        let (known, rest) = slice_mut(&mut solution).split_at_mut(i * width);
        let current = &mut rest[..width];
        if let ([value], Some(coefficients)) = (&mut *current, lower.row(i).as_slice()) {
            *value -= dot(&coefficients[..i], known);
        } else {
            for k in 0..i {
                add_multiple(current, -lower[[i, k]], &known[k * width..][..width]);
            }
        }
        current.iter_mut().for_each(|value| *value = *value / lower[[i, i]]);
    }
    solution
}

/// The weights that give the rows below a lower trapezoid's triangle from the rows in it.
pub fn dependent_weights(lower: &Matrix) -> Matrix {
    let (triangle, below) = lower.view().split_at(Axis(0), lower.ncols());
    divide_by_lower(&below, &triangle)
}

/// B L⁻¹
pub fn divide_by_lower(left: &ArrayRef2<Wide>, lower: &ArrayRef2<Wide>) -> Matrix {
    let (count, size) = left.dim();
    assert_eq!(lower.dim(), (size, size));
    if left.is_empty() {
        return Matrix::zeros(left.dim());
    }
    if !affords_wide([count, size, size]) {
        return widen(&blas::solve_lower(&round(lower), round(left), blas::Side::Right));
    }
    let (mut solution, lower) = (copy(left), copy(lower));
    for i in 0..count {
        let current = row_mut(&mut solution, i);
        for k in (0..size).rev() {
            let value = current[k] / lower[[k, k]];
            current[k] = value;
            add_multiple(&mut current[..k], -value, row(&lower, k));
        }
    }
    solution
}
