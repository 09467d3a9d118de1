//! Row-major matrices: their rows as slices, and copies in another arrangement.

use std::ops::Range;

use ndarray::{Array2, ArrayRef, ArrayRef2, Axis, Dimension, Ix2, StrideShape};

use super::Real;
use crate::parallel;

/// Touching an entry of a large matrix takes as long as this many multiplications in BLAS.
pub const ENTRY_WORK: usize = 64;

pub fn slice<A, D: Dimension>(array: &ArrayRef<A, D>) -> &[A] {
    array.as_slice().expect("row-major order")
}

pub fn slice_mut<A, D: Dimension>(array: &mut ArrayRef<A, D>) -> &mut [A] {
    array.as_slice_mut().expect("row-major order")
}

#[inline(always)]
pub fn row<A>(matrix: &Array2<A>, index: usize) -> &[A] {
    &slice(matrix)[index * matrix.ncols()..][..matrix.ncols()]
}

#[inline(always)]
pub fn row_mut<A>(matrix: &mut Array2<A>, index: usize) -> &mut [A] {
    let width = matrix.ncols();
    &mut slice_mut(matrix)[index * width..][..width]
}

pub fn from_rows<A>(shape: impl Into<StrideShape<Ix2>>, values: Vec<A>) -> Array2<A> {
    Array2::from_shape_vec(shape, values).expect("one value for each entry")
}

pub fn column<A>(values: impl IntoIterator<Item = A>) -> Array2<A> {
    let values = Vec::from_iter(values);
    from_rows((values.len(), 1), values)
}

pub fn identity<T: Real>(size: usize) -> Array2<T> {
    Array2::from_diag_elem(size, T::ONE)
}

/// Calls `task` on runs of whole rows, with the index of the first. Threads share a large matrix.
#[inline]
fn for_each_run<T: Real>(matrix: &mut Array2<T>, task: impl Fn(usize, &mut [T]) + Sync) {
    if !matrix.is_empty() && super::is_small_job(ENTRY_WORK * matrix.len()) {
        return task(0, slice_mut(matrix));
    }
    let (work, run, width) = (ENTRY_WORK * matrix.len(), (matrix.nrows() / 8).max(16), matrix.ncols().max(1));
    let runs = slice_mut(matrix).chunks_mut(run * width).enumerate();
    parallel::for_each(work, runs, |(index, rows)| task(index * run, rows));
}

#[inline]
pub fn for_each_row<T: Real>(matrix: &mut Array2<T>, task: impl Fn(usize, &mut [T]) + Sync) {
    let width = matrix.ncols();
    for_each_run(matrix, |first, rows| (first..).zip(rows.chunks_exact_mut(width)).for_each(|(i, row)| task(i, row)));
}

/// The matrix that is zero but for what `fill` writes into each row.
#[inline]
pub fn by_rows<T: Real>(shape: (usize, usize), fill: impl Fn(usize, &mut [T]) + Sync) -> Array2<T> {
    let mut matrix = Array2::zeros(shape);
    for_each_row(&mut matrix, fill);
    matrix
}

/// The matrix with what `change` makes of each entry, given its row and column.
#[inline]
pub fn mapped<A: Real, B: Real>(matrix: &Array2<A>, change: impl Fn(usize, usize, A) -> B + Sync) -> Array2<B> {
    by_rows(matrix.dim(), |i, target| {
        target.iter_mut().zip(row(matrix, i)).enumerate().for_each(|(j, (to, &from))| *to = change(i, j, from));
    })
}

/// A copy in any precision.
pub fn copied<A: Real, B: Real>(matrix: &Array2<A>) -> Array2<B> {
    mapped(matrix, |_, _, entry| B::from_extended(entry.into()))
}

/// These rows, in that order, cut to a range of columns.
pub fn rows_of<T: Real>(matrix: &Array2<T>, rows: &[usize], columns: Range<usize>) -> Array2<T> {
    by_rows((rows.len(), columns.len()), |k, target| target.copy_from_slice(&row(matrix, rows[k])[columns.clone()]))
}

pub fn select_rows<T: Real>(matrix: &Array2<T>, rows: &[usize]) -> Array2<T> {
    rows_of(matrix, rows, 0..matrix.ncols())
}

pub fn select_columns<T: Real>(matrix: &Array2<T>, columns: &[usize]) -> Array2<T> {
    submatrix(matrix, &Vec::from_iter(0..matrix.nrows()), columns)
}

pub fn block<T: Real>(matrix: &Array2<T>, rows: Range<usize>, columns: Range<usize>) -> Array2<T> {
    rows_of(matrix, &Vec::from_iter(rows), columns)
}

/// The entries at these rows and columns, in that order.
pub fn submatrix<T: Real>(matrix: &Array2<T>, rows: &[usize], columns: &[usize]) -> Array2<T> {
    by_rows((rows.len(), columns.len()), |k, target| {
        let source = row(matrix, rows[k]);
        target.iter_mut().zip(columns).for_each(|(entry, &j)| *entry = source[j]);
    })
}

/// The transpose in row-major order. Strips of rows keep both sides in the cache.
pub fn transposed<T: Real>(matrix: &ArrayRef2<T>) -> Array2<T> {
    const STRIP: usize = 16;
    let (count, width) = matrix.dim();
    let (mut result, matrix) = (Array2::zeros((width, count)), matrix.as_standard_layout());
    for_each_run(&mut result, |first, targets| {
        for (strip, rows) in slice(&matrix).chunks(STRIP * width).enumerate() {
            for (j, target) in (first..).zip(targets.chunks_exact_mut(count)) {
                target[STRIP * strip..].iter_mut().zip(rows.chunks_exact(width)).for_each(|(to, row)| *to = row[j]);
            }
        }
    });
    result
}

/// The same matrix in row-major order, which costs nothing if it has that.
pub fn row_major<T: Real>(matrix: Array2<T>) -> Array2<T> {
    if matrix.is_standard_layout() { matrix } else { transposed(&matrix.t()) }
}

/// Matrices one above the other (axis 0), or side by side (axis 1).
pub fn join<T: Real>(axis: Axis, [a, b]: [&Array2<T>; 2]) -> Array2<T> {
    if axis == Axis(0) {
        return from_rows((a.nrows() + b.nrows(), a.ncols()), [slice(a), slice(b)].concat());
    }
    by_rows((a.nrows(), a.ncols() + b.ncols()), |i, target| {
        target[..a.ncols()].copy_from_slice(row(a, i));
        target[a.ncols()..].copy_from_slice(row(b, i));
    })
}

/// Multiplies row `i` by `factor(i)`.
pub fn scale_rows<T: Real>(mut matrix: Array2<T>, factor: impl Fn(usize) -> T + Sync) -> Array2<T> {
    for_each_row(&mut matrix, |i, row| super::vector::scale(row, factor(i)));
    matrix
}

/// Calls `task` on every entry below the diagonal, with its row and column and its mirror image.
/// Strips of columns keep both in the cache.
#[inline]
pub fn for_each_pair<T: Real>(matrix: &mut Array2<T>, task: impl Fn((usize, usize), &mut T, &mut T) + Sync) {
    const STRIP: usize = 48;
    let (size, mut rest) = (matrix.nrows(), Some(matrix.view_mut()));
    let strips = (0..size).step_by(STRIP).filter_map(move |first| {
        let (top, bottom) = rest.take()?.split_at(Axis(0), STRIP.min(size - first));
        let ((corner, beside), (below, next)) =
            (top.split_at(Axis(1), STRIP.min(size - first)), bottom.split_at(Axis(1), STRIP.min(size - first)));
        rest = Some(next);
        Some((first, corner, beside, below))
    });
    parallel::for_each(ENTRY_WORK * size * size, strips, |(first, mut corner, mut beside, mut below)| {
        for (i, j) in (0..corner.nrows()).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let (mut own, mut image) = (corner[[i, j]], corner[[j, i]]);
            task((first + i, first + j), &mut own, &mut image);
            (corner[[i, j]], corner[[j, i]]) = (own, image);
        }
        if below.is_empty() {
            return;
        }
        let mut images = Vec::from_iter(beside.rows_mut().into_iter().filter_map(|row| row.into_slice()));
        for (i, mut row) in below.rows_mut().into_iter().enumerate() {
            for (j, (own, images)) in slice_mut(&mut row).iter_mut().zip(&mut images).enumerate() {
                task((first + STRIP + i, first + j), own, &mut images[i]);
            }
        }
    });
}

/// Copies the lower triangle onto the upper one.
pub fn mirror<T: Real>(matrix: &mut Array2<T>) {
    if super::is_small_job(ENTRY_WORK * matrix.len()) {
        let (size, entries) = (matrix.nrows(), slice_mut(matrix));
        return (0..size).for_each(|i| (0..i).for_each(|j| entries[j * size + i] = entries[i * size + j]));
    }
    for_each_pair(matrix, |_, below, above| *above = *below);
}

/// The positions that undo a permutation.
pub fn inverse_order(order: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &position)| inverse[position] = place);
    inverse
}

/// The positions from the largest value to the smallest.
pub fn falling_order(values: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order
}
