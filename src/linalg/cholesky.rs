//! Cholesky factors, and what they tell about the ends of the spectrum.

use multiversion::multiversion;
use ndarray::{Array2, Axis, s};

use super::product::add_product;
use super::tolerance::is_clearly_larger;
use super::triangular::{Action, in_tiles};
use super::vector::axpy;
use super::{
    ENTRY_WORK, Real, convert, dot, exact_residual, is_for_blas, lapack, mapped, multiply, norm, reciprocal, row,
    rows_of, scale_rows, solve_lower, sum_of_products, transposed, unit_scale,
};
use crate::parallel;

/// The lower triangular L with L Lᵀ = `matrix`, if that is positive definite.
pub fn cholesky<T: Real>(matrix: Array2<T>) -> Option<Array2<T>> {
    if T::IS_EXTENDED || !is_for_blas(matrix.len()) {
        let (order, lower) = in_loops(&matrix, None);
        return (lower.ncols() == order.len()).then_some(lower);
    }
    let mut lower: Array2<f64> = convert(matrix);
    let step = super::tile(lower.nrows()).min(128);
    for start in (0..lower.nrows()).step_by(step) {
        let width = step.min(lower.nrows() - start);
        let (done, rest) = lower.slice_mut(s![start.., ..]).split_at(Axis(1), start);
        let (mut panel, mut after) = rest.split_at(Axis(1), width);
        after.slice_mut(s![..width, ..]).fill(0.0);
        add_product(-1.0, done.view(), done.slice(s![..width, ..]).t(), panel.view_mut());
        let (mut corner, below) = panel.split_at(Axis(0), width);
        let factor = lapack::cholesky(&corner)?;
        corner.assign(&factor);
        if !below.is_empty() {
            in_tiles(Action::Solve, corner.view(), below.reversed_axes());
        }
    }
    Some(convert(lower))
}

/// Corrects a factor of `matrix` + diag(`added`) by its exact residual. Solving with it then loses
/// only the root of the condition number, where a plain factor loses all of that.
pub fn refined_cholesky(lower: Array2<f64>, matrix: Array2<f64>, added: &[f64]) -> Array2<f64> {
    let mut miss = exact_residual(matrix, &lower, &lower);
    miss.diag_mut().iter_mut().zip(added).for_each(|(entry, added)| *entry += added);
    // What the factor misses, in its own whitened terms, is a matrix near the identity.
    let mut whitened = solve_lower(&lower, solve_lower(&lower, miss).reversed_axes()).reversed_axes();
    whitened = (transposed(&whitened) + whitened) / 2.0;
    whitened.diag_mut().mapv_inplace(|share| share + 1.0);
    let Some(mut step) = cholesky(whitened) else { return lower };
    // Adding only the change rounds each entry once.
    step.diag_mut().mapv_inplace(|entry| entry - 1.0);
    multiply(&lower, &step) + lower
}

/// Each step takes the variable with the largest share of its variance left, while that is over
/// `least`. Gives the order of the variables, and the factor's rows in that order. The diagonal
/// must be positive.
pub fn pivoted_cholesky<T: Real>(matrix: &Array2<T>, least: f64) -> (Vec<usize>, Array2<T>) {
    if T::IS_EXTENDED || !is_for_blas(matrix.len()) {
        return in_loops(matrix, Some(least));
    }
    let sd = matrix.diag().mapv(|variance| variance.to_f64().sqrt());
    let scales = sd.mapv(f64::recip).to_vec();
    let (order, lower) =
        lapack::pivoted_cholesky(mapped(matrix, |i, j, entry| entry.to_f64() * scales[i] * scales[j]), least);
    let lower = convert(scale_rows(lower, |i| sd[order[i]]));
    (order, lower)
}

/// Without `least` it goes in order, and stops at a pivot that is not positive.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn in_loops<T: Real>(matrix: &Array2<T>, least: Option<f64>) -> (Vec<usize>, Array2<T>) {
    let size = matrix.nrows();
    let scales = Vec::from_iter(matrix.diag().iter().map(|variance| unit_scale(variance.to_f64().sqrt())));
    let entry = |i: usize, j: usize| matrix[[i, j]].scaled(scales[i]).scaled(scales[j]);
    let (mut root, mut left) = (Array2::zeros((size, size)), Vec::from_iter((0..size).map(|i| entry(i, i))));
    let (mut order, mut rank) = (Vec::from_iter(0..size), 0);
    while rank < size {
        let share = |place: usize| left[order[place]].to_f64() / entry(order[place], order[place]).to_f64();
        let larger = |best: usize, next: usize| if is_clearly_larger(share(next), share(best)) { next } else { best };
        let place = if least.is_some() { (rank..size).fold(rank, larger) } else { rank };
        if share(place).is_nan() || share(place) <= least.unwrap_or(0.0) {
            break;
        }
        order[rank..=place].rotate_right(1);
        let (pivot, diagonal) = (order[rank], left[order[rank]].sqrt());
        root[[pivot, rank]] = diagonal;
        for &i in &order[rank + 1..] {
            let value = (entry(i, pivot) - dot(&row(&root, i)[..rank], &row(&root, pivot)[..rank])) / diagonal;
            root[[i, rank]] = value;
            left[i] -= value * value;
        }
        rank += 1;
    }
    let lower = scale_rows(rows_of(&root, &order, 0..rank), |i| scales[order[i]].recip().into());
    (order, lower)
}

/// A few steps of the power method: an estimate from below, and rarely by more than a third.
fn power_method(size: usize, apply: impl Fn(&mut [f64])) -> f64 {
    let mut vector = Vec::from_iter((0..size).map(|i| (i as f64 * 0.618_033_988_749_895 + 0.1).fract() - 0.4));
    let mut length = 1.0;
    for _ in 0..4 {
        vector.iter_mut().for_each(|entry| *entry /= length);
        apply(&mut vector);
        length = norm(&vector);
    }
    length
}

/// About the largest eigenvalue of the correlation matrix, from a root with these standard deviations.
/// It is a lower triangle, and only the first `rank` columns count.
pub fn largest_eigenvalue(root: &Array2<f64>, rank: usize, sd: &[f64]) -> f64 {
    let own = |i: usize| &row(root, i)[..rank.min(i + 1)];
    let apply = |vector: &mut [f64]| {
        let mut z = vec![0.0; rank];
        (0..sd.len()).for_each(|i| axpy(&mut z, vector[i] * reciprocal(sd[i]), own(i)));
        (0..sd.len()).for_each(|i| vector[i] = sum_of_products(own(i), &z[..own(i).len()]) * reciprocal(sd[i]));
    };
    power_method(sd.len(), apply).max(1.0)
}

/// About the condition number of the correlation matrix, from a Cholesky factor of the covariance.
pub fn condition_number(lower: &Array2<f64>, sd: &[f64]) -> f64 {
    let [least, largest] = extreme_eigenvalues(lower, sd);
    largest / least
}

/// The two eigenvalues that it is the ratio of.
pub fn extreme_eigenvalues(lower: &Array2<f64>, sd: &[f64]) -> [f64; 2] {
    let solve = |vector: &mut [f64]| {
        for i in 0..sd.len() {
            vector[i] = (vector[i] * sd[i] - sum_of_products(&row(lower, i)[..i], &vector[..i])) / lower[[i, i]];
        }
        for i in (0..sd.len()).rev() {
            let solved = vector[i] / lower[[i, i]];
            axpy(&mut vector[..i], -solved, row(lower, i));
            vector[i] = solved * sd[i];
        }
    };
    let (inverse, largest) = parallel::join(
        ENTRY_WORK * lower.len(),
        || power_method(sd.len(), solve),
        || largest_eigenvalue(lower, sd.len(), sd),
    );
    [if inverse.is_nan() { 0.0 } else { inverse.recip() }, largest]
}
