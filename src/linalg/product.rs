//! Matrix products.

use std::ops::Range;

use cblas_sys::{CblasLower, CblasNoTrans, CblasRowMajor, CblasTrans, cblas_dsyrk};
use multiversion::multiversion;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayRef2, ArrayView2, ArrayViewMut2, Axis, s};

use super::openblas::{guarded, int};
use super::vector::{add_multiple, dot};
use super::{
    Real, cast, convert, mapped, max_abs, mirror, row, row_mut, row_norms, slice, slice_mut, tile, unit_scale,
};
use crate::parallel;

/// Whether a matrix of doubles with this many entries is worth a call of OpenBLAS.
pub fn is_for_blas(entries: usize) -> bool {
    entries > 256
}

/// Only the size of `left` chooses the method, so a column's digits do not depend on its neighbours.
pub fn multiply<T: Real>(left: &ArrayRef2<T>, right: &ArrayRef2<T>) -> Array2<T> {
    assert_eq!(left.ncols(), right.nrows());
    let (Some(a), Some(b), true) = (T::doubles(left.view()), T::doubles(right.view()), is_for_blas(left.len())) else {
        let (left, right) = (left.as_standard_layout(), right.as_standard_layout());
        let mut product = Array2::zeros((left.nrows(), right.ncols()));
        multiply_in_loops(slice(&left), slice(&right), left.ncols(), right.ncols(), slice_mut(&mut product));
        return product;
    };
    let mut product = Array2::zeros((a.nrows(), b.ncols()));
    combine_product(1.0, a, b, 0.0, product.view_mut());
    convert(product)
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn multiply_in_loops<T: Real>(left: &[T], right: &[T], depth: usize, width: usize, product: &mut [T]) {
    for (factors, target) in left.chunks_exact(depth.max(1)).zip(product.chunks_exact_mut(width.max(1))) {
        if let ([sum], true) = (&mut *target, T::IS_EXTENDED) {
            *sum = dot(factors, right);
            continue;
        }
        for (&factor, source) in factors.iter().zip(right.chunks_exact(width)) {
            add_multiple(target, factor, source);
        }
    }
}

/// target += factor · a b. Only the rows of `a` and columns of `b` that `target` has count.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn add_multiplied<T: Real>(target: &mut Array2<T>, factor: T, a: &Array2<T>, b: &Array2<T>) {
    if is_for_blas(target.len() * a.ncols() / 16)
        && let (Some(own), Some(a), Some(b)) =
            (T::doubles_mut(target.view_mut()), T::doubles(a.view()), T::doubles(b.view()))
    {
        return add_product(factor.to_f64(), a.slice(s![..own.nrows(), ..]), b.slice(s![.., ..own.ncols()]), own);
    }
    let width = target.ncols();
    for (target, factors) in
        slice_mut(target).chunks_exact_mut(width.max(1)).zip(slice(a).chunks_exact(a.ncols().max(1)))
    {
        factors
            .iter()
            .zip(slice(b).chunks_exact(b.ncols().max(1)))
            .for_each(|(&own, source)| add_multiple(target, factor * own, source));
    }
}

/// target += matrix · vector
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn add_matvec<T: Real>(target: &mut [T], matrix: &Array2<T>, vector: &[T]) {
    target
        .iter_mut()
        .zip(slice(matrix).chunks_exact(vector.len().max(1)))
        .for_each(|(sum, row)| *sum += dot(row, vector));
}

/// target += factor · a b
pub(super) fn add_product(factor: f64, a: ArrayView2<f64>, b: ArrayView2<f64>, target: ArrayViewMut2<f64>) {
    combine_product(factor, a, b, 1.0, target);
}

/// target = factor · a b + kept · target. Reading new memory before writing it would fault each page in twice.
fn combine_product(factor: f64, a: ArrayView2<f64>, b: ArrayView2<f64>, kept: f64, mut target: ArrayViewMut2<f64>) {
    if target.is_empty() {
        return;
    }
    let (work, height) = (a.len() * b.ncols(), tile(a.nrows()));
    let tiles = a.axis_chunks_iter(Axis(0), height).zip(target.axis_chunks_iter_mut(Axis(0), height)).rev();
    parallel::for_each(work, tiles, |(a, mut target)| {
        let used = used_columns(a);
        guarded(|| general_mat_mul(factor, &a.slice(s![.., used.clone()]), &b.slice(s![used, ..]), kept, &mut target));
    });
}

/// target − A Bᵀ, as if with 25 more bits. So many leading bits of two rows multiply with no rounding at all.
pub fn exact_residual(target: Array2<f64>, a: &Array2<f64>, b: &Array2<f64>) -> Array2<f64> {
    let head = |matrix: &Array2<f64>| {
        let shifts = Vec::from_iter(row_norms(matrix).into_iter().map(|size| f64::from(3 << 27) / unit_scale(size)));
        mapped(matrix, |i, _, entry| entry + shifts[i] - shifts[i])
    };
    let (a_head, b_head) = (head(a), head(b));
    let mut miss = target - multiply(&a_head, &b_head.t());
    add_product(-1.0, a_head.view(), (b - b_head).t(), miss.view_mut());
    add_product(-1.0, (a - a_head).view(), b.t(), miss.view_mut());
    miss
}

/// The rows of a triangle start or end in zeros, which need no multiplying.
pub(super) fn used_columns(tile: ArrayView2<f64>) -> Range<usize> {
    let (mut start, mut end) = (tile.ncols(), 0);
    for row in tile.rows() {
        let may_hold =
            |range: Range<usize>| !range.is_empty() && row.as_slice().is_none_or(|all| max_abs(&all[range]) != 0.0);
        if may_hold(0..start) {
            start = (0..start).find(|&j| row[j] != 0.0).unwrap_or(start);
        }
        if may_hold(end..row.len()) {
            end = (end..row.len()).rfind(|&j| row[j] != 0.0).map_or(end, |last| last + 1);
        }
    }
    start.min(end)..end
}

/// The inner products of all rows, F Fᵀ. It is exactly symmetric.
pub fn gram<T: Real>(rows: &ArrayRef2<T>) -> Array2<T> {
    symmetric_product(rows, rows)
}

/// A Bᵀ, where that is known to be symmetric.
pub fn symmetric_product<T: Real>(a: &ArrayRef2<T>, b: &ArrayRef2<T>) -> Array2<T> {
    let mut product = match T::doubles(a.view()).zip(T::doubles(b.view())).filter(|_| is_for_blas(a.len())) {
        Some((a, b)) => convert(lower_product(a, b)),
        None => lower_product_in_loops(cast(a), cast(b)),
    };
    mirror(&mut product);
    product
}

fn lower_product(a: ArrayView2<f64>, b: ArrayView2<f64>) -> Array2<f64> {
    let (count, width) = a.dim();
    let (mut product, height) = (Array2::zeros((count, count)), tile(count));
    let is_gram = a.as_ptr() == b.as_ptr() && (a.is_standard_layout() || a.t().is_standard_layout());
    let (transpose, stride) = if a.is_standard_layout() { (CblasNoTrans, width) } else { (CblasTrans, count) };
    // The longest tiles go first, so that the threads end together.
    let tiles = product.axis_chunks_iter_mut(Axis(0), height).enumerate().rev();
    parallel::for_each(count * a.len() / 2, tiles, |(index, target)| {
        let (first, end) = (height * index, height * index + target.nrows());
        let used = used_columns(a.slice(s![first..end, ..]));
        let (own, columns) = (a.slice(s![first..end, used.clone()]), if is_gram { first } else { end });
        let (mut before, mut corner) = target.split_at(Axis(1), columns);
        guarded(|| general_mat_mul(1.0, &own, &b.slice(s![..columns, used]).t(), 0.0, &mut before));
        if is_gram {
            let (n, k, a, c) = (int(own.nrows()), int(own.ncols()), own.as_ptr(), corner.as_mut_ptr());
            // SAFETY: `own` is n × k at that stride, and `corner` starts a square of its size.
            guarded(|| unsafe {
                cblas_dsyrk(CblasRowMajor, CblasLower, transpose, n, k, 1.0, a, int(stride), 0.0, c, int(count))
            });
        }
    });
    product
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn lower_product_in_loops<T: Real>(mut a: Array2<T>, mut b: Array2<T>) -> Array2<T> {
    // Near the ends of the range, the low half of a product would underflow.
    let to_unit = |row: &mut [T]| {
        let scale = unit_scale(max_abs(row));
        row.iter_mut().for_each(|value| *value = value.scaled(scale));
        scale.recip()
    };
    let (mut product, mut scales) = (Array2::zeros((a.nrows(), a.nrows())), Vec::with_capacity(a.nrows()));
    for i in 0..a.nrows() {
        let scale = to_unit(row_mut(&mut a, i));
        scales.push(to_unit(row_mut(&mut b, i)));
        for (j, &other) in scales.iter().enumerate() {
            product[[i, j]] = dot(row(&a, i), row(&b, j)).scaled(scale).scaled(other);
        }
    }
    product
}

/// The sum of the squares in each column of these matrices, one above the other.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn column_squares<T: Real>(matrices: &[&Array2<T>]) -> Vec<T> {
    let width = matrices[0].ncols();
    let (mut totals, mut sums) = (vec![T::ZERO; width], vec![T::ZERO; width]);
    // Partial sums keep the digits of millions of terms.
    for rows in matrices.iter().flat_map(|matrix| slice(matrix).chunks(1024 * width.max(1))) {
        for row in rows.chunks_exact(width) {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum = sum.plus_product(value, value));
        }
        totals.iter_mut().zip(&mut sums).for_each(|(total, sum)| *total += std::mem::take(sum));
    }
    totals
}
