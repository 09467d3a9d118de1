//! Inner products and matrix products.

use cblas_sys::{CBLAS_LAYOUT, CBLAS_TRANSPOSE, CBLAS_UPLO};
use multiversion::multiversion;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayRef2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};

use super::openblas::{guarded, int};
use super::{Real, TILE, convert, largest, mirror, row, row_mut, slice, slice_mut, unit_scale};
use crate::parallel;

/// Whether a matrix of doubles with this many entries is worth a call of OpenBLAS.
pub fn is_for_blas(entries: usize) -> bool {
    entries > 256
}

#[inline(always)]
pub fn dot<T: Real>(left: &[T], right: &[T]) -> T {
    // Separate sums let the processor overlap the long chains of additions.
    const LANES: usize = 8;
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let rest = left_rest.iter().zip(right_rest).fold(T::ZERO, |sum, (&a, &b)| sum.plus_product(a, b));
    if left.is_empty() {
        return rest;
    }
    let mut sums = [T::ZERO; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] = sums[lane].plus_product(left[lane], right[lane]);
        }
    }
    (((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))) + rest
}

/// The same, for callers outside a vectorised loop.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn sum_of_products<T: Real>(left: &[T], right: &[T]) -> T {
    dot(left, right)
}

/// target += factor · source
#[inline(always)]
pub(super) fn add_multiple<T: Real>(target: &mut [T], factor: T, source: &[T]) {
    if factor != T::ZERO {
        for (target, &source) in target.iter_mut().zip(source) {
            *target = target.plus_product(factor, source);
        }
    }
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
    add_product(1.0, a, b, product.view_mut());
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

/// target −= a b, for a thin `a`. Only the rows of `a` and columns of `b` that `target` has count.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn subtract_product<T: Real>(target: &mut Array2<T>, a: &Array2<T>, b: &Array2<T>) {
    let width = target.ncols();
    for (target, factors) in slice_mut(target).chunks_exact_mut(width).zip(slice(a).chunks_exact(a.ncols().max(1))) {
        factors
            .iter()
            .zip(slice(b).chunks_exact(b.ncols()))
            .for_each(|(&factor, source)| add_multiple(target, -factor, source));
    }
}

/// target += matrix · vector
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn add_image<T: Real>(target: &mut [T], matrix: &Array2<T>, vector: &[T]) {
    target
        .iter_mut()
        .zip(slice(matrix).chunks_exact(vector.len().max(1)))
        .for_each(|(sum, row)| *sum += dot(row, vector));
}

/// target += factor · a b
pub(super) fn add_product(factor: f64, a: ArrayView2<f64>, b: ArrayView2<f64>, mut target: ArrayViewMut2<f64>) {
    let work = a.len() * b.ncols();
    let tiles = a.axis_chunks_iter(Axis(0), TILE).zip(target.axis_chunks_iter_mut(Axis(0), TILE));
    parallel::for_each(work, tiles, |(a, mut target)| {
        let used = used_columns(a);
        guarded(|| general_mat_mul(factor, &a.slice(s![.., ..used]), &b.slice(s![..used, ..]), 1.0, &mut target));
    });
}

/// The rows of a triangle end in zeros, which need no multiplying.
fn used_columns(tile: ArrayView2<f64>) -> usize {
    let end =
        |used: usize, row: ArrayView1<f64>| (used..row.len()).rfind(|&j| row[j] != 0.0).map_or(used, |last| last + 1);
    if tile.last().is_some_and(|&last| last != 0.0) {
        return tile.ncols();
    }
    if tile.strides()[1] != 1 {
        return (0..tile.ncols())
            .rfind(|&j| tile.column(j).iter().any(|&entry| entry != 0.0))
            .map_or(0, |last| last + 1);
    }
    (0..tile.nrows()).rev().map(|i| tile.row(i)).fold(0, end)
}

/// The inner products of all rows, F Fᵀ. It is exactly symmetric.
pub fn gram<T: Real>(rows: &ArrayRef2<T>) -> Array2<T> {
    let mut gram = match T::doubles(rows.view()).filter(|rows| is_for_blas(rows.len())) {
        Some(rows) if rows.is_standard_layout() || rows.t().is_standard_layout() => convert(lower_gram(rows)),
        _ => lower_gram_in_loops(rows.as_standard_layout().into_owned()),
    };
    mirror(&mut gram);
    gram
}

fn lower_gram(rows: ArrayView2<f64>) -> Array2<f64> {
    let (count, width) = rows.dim();
    let mut gram = Array2::zeros((count, count));
    let (transpose, stride) = match rows.is_standard_layout() {
        true => (CBLAS_TRANSPOSE::CblasNoTrans, width),
        false => (CBLAS_TRANSPOSE::CblasTrans, count),
    };
    // The longest tiles go first, so that the threads end together.
    let tiles = gram.axis_chunks_iter_mut(Axis(0), TILE).enumerate().rev();
    parallel::for_each(count * rows.len() / 2, tiles, |(tile, target)| {
        let end = TILE * tile + target.nrows();
        let width = used_columns(rows.slice(s![TILE * tile..end, ..]));
        let (above, own) = rows.slice(s![..end, ..width]).split_at(Axis(0), TILE * tile);
        let (mut before, mut corner) = target.split_at(Axis(1), above.nrows());
        guarded(|| {
            general_mat_mul(1.0, &own, &above.t(), 0.0, &mut before);
            // SAFETY: `own` has `width` entries in each row at that stride, and `corner` starts a square of its size.
            unsafe {
                cblas_sys::cblas_dsyrk(
                    CBLAS_LAYOUT::CblasRowMajor,
                    CBLAS_UPLO::CblasLower,
                    transpose,
                    int(own.nrows()),
                    int(width),
                    1.0,
                    own.as_ptr(),
                    int(stride),
                    0.0,
                    corner.as_mut_ptr(),
                    int(count),
                );
            }
        });
    });
    gram
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn lower_gram_in_loops<T: Real>(mut rows: Array2<T>) -> Array2<T> {
    let count = rows.nrows();
    let (mut gram, mut scales) = (Array2::zeros((count, count)), Vec::with_capacity(count));
    for i in 0..count {
        // Near the ends of the range, the low half of a product would underflow.
        let scale = unit_scale(largest(row(&rows, i).iter().map(|value| value.abs())));
        row_mut(&mut rows, i).iter_mut().for_each(|value| *value = value.scaled(scale));
        scales.push(scale.recip());
        for j in 0..=i {
            gram[[i, j]] = dot(row(&rows, i), row(&rows, j)).scaled(scales[i]).scaled(scales[j]);
        }
    }
    gram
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
