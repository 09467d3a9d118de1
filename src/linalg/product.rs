//! Inner products and matrix products.

use multiversion::multiversion;
use ndarray::{ArrayRef1, ArrayRef2, Axis};

use super::{Matrix, Vector, Wide, affords_wide, blas, copy, largest, round, row, row_mut, unit_scale, widen};

#[multiversion(targets("x86_64+avx2+fma"))]
pub fn dot(left: &[Wide], right: &[Wide]) -> Wide {
    // Separate sums let the processor overlap the long chains of additions.
    const LANES: usize = 4;
    let mut sums = [Wide::ZERO; LANES];
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    for (lane, (&left, &right)) in left_rest.iter().zip(right_rest).enumerate() {
        sums[lane] += left * right;
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}

/// target += factor · source
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn add_multiple(target: &mut [Wide], factor: Wide, source: &[Wide]) {
    if factor != Wide::ZERO {
        for (target, &source) in target.iter_mut().zip(source) {
            *target += factor * source;
        }
    }
}

pub fn multiply(left: &ArrayRef2<Wide>, right: &ArrayRef2<Wide>) -> Matrix {
    assert_eq!(left.ncols(), right.nrows());
    let lengths = [left.nrows(), left.ncols(), right.ncols()];
    if !affords_wide(lengths) {
        return widen(&blas::threaded(lengths, || round(left).dot(&round(right))));
    }
    let right = copy(right);
    let mut product = Matrix::zeros((left.nrows(), right.ncols()));
    for ((i, k), &factor) in left.indexed_iter() {
        add_multiple(row_mut(&mut product, i), factor, row(&right, k));
    }
    product
}

pub fn multiply_vector(matrix: &ArrayRef2<Wide>, vector: &ArrayRef1<Wide>) -> Vector {
    assert_eq!(matrix.ncols(), vector.len());
    let (matrix, vector) = (matrix.as_standard_layout(), vector.to_vec());
    matrix.axis_iter(Axis(0)).map(|row| dot(super::slice(&row), &vector)).collect()
}

/// The inner products of all rows, F Fᵀ. It is exactly symmetric.
pub fn gram(rows: &ArrayRef2<Wide>) -> Matrix {
    let (count, width) = rows.dim();
    let lengths = [count, count, width];
    if !affords_wide(lengths) {
        let columns = round(rows).reversed_axes();
        return widen(&blas::threaded(lengths, || blas::scatter(&columns)));
    }
    let mut rows = copy(rows);
    let mut scales = Vec::with_capacity(count);
    for mut row in rows.rows_mut() {
        let scale = unit_scale(largest(row.iter().map(|value| value.size())));
        row.mapv_inplace(|value| value.shift(scale));
        scales.push(scale.recip());
    }
    let mut gram = Matrix::zeros((count, count));
    for i in 0..count {
        for j in 0..=i {
            let entry = dot(row(&rows, i), row(&rows, j)).shift(scales[i]).shift(scales[j]);
            gram[[i, j]] = entry;
            gram[[j, i]] = entry;
        }
    }
    gram
}
