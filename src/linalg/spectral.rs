//! The singular value decomposition, accurate for each value however the rows are scaled.

use ndarray::{ArrayRef2, ArrayView1, Axis};

use super::product::add_multiple;
use super::{
    Matrix, Vector, Wide, affords_wide, copy, dot, graded_lq, identity, lapack, norm, round, row, row_mut, scale_rows,
    unit_scale, widen,
};

/// matrix = leftᵀ · diag(values) · right, with falling values.
pub struct Svd {
    pub left: Matrix,
    pub values: Vector,
    pub right: Matrix,
}

/// Decomposes a matrix whose columns are independent.
pub fn svd(matrix: &ArrayRef2<Wide>) -> Svd {
    let (count, width) = matrix.dim();
    // A sweep costs several matrix products, and about ten sweeps are needed.
    if !affords_wide([width * 2, width * 10, count * 5]) {
        let (left, values, right) = lapack::svd(round(matrix));
        return Svd { left: widen(&left), values: widen(&values), right: widen(&right) };
    }
    // Taking the largest rows first grades the columns, which is what Jacobi's method needs.
    let graded = graded_lq(matrix, Some(&identity(width)));
    let mut left = copy(&graded.in_given_order().t());
    let mut right = copy(&graded.passengers.t());
    for _sweep in 0..40 {
        let pairs = (0..width).flat_map(|i| (i + 1..width).map(move |j| (i, j)));
        if pairs.filter(|&(i, j)| orthogonalise(&mut left, &mut right, i, j)).count() == 0 {
            break;
        }
    }
    let values: Vector = (0..width).map(|i| length(row(&left, i))).collect();
    let left = scale_rows(left, |i| if values[i] == Wide::ZERO { Wide::ZERO } else { Wide::ONE / values[i] });
    let mut order = Vec::from_iter(0..width);
    order.sort_by(|&a, &b| values[b].round().total_cmp(&values[a].round()));
    Svd {
        left: left.select(Axis(0), &order),
        values: values.select(Axis(0), &order),
        right: right.select(Axis(0), &order),
    }
}

/// The nearest matrix with orthonormal columns, to one that is not wide.
pub fn polar(matrix: &Matrix) -> Matrix {
    let Svd { left, values, right } = svd(matrix);
    // Where a value is zero, any direction that is still free will do.
    let known = left.slice_axis(Axis(0), (..values.iter().filter(|&&value| value != Wide::ZERO).count()).into());
    let left = super::stack(&[&known.to_owned(), &super::complete_basis(&known.to_owned())]);
    super::multiply(&left.slice_axis(Axis(0), (..values.len()).into()).t(), &right)
}

/// The vector scaled near length 1, and the power of two that did it.
fn near_unit(vector: &[Wide]) -> (Vec<Wide>, f64) {
    let scale = unit_scale(norm(ArrayView1::from(vector)));
    (vector.iter().map(|value| value.shift(scale)).collect(), scale)
}

fn length(vector: &[Wide]) -> Wide {
    let (vector, scale) = near_unit(vector);
    dot(&vector, &vector).sqrt().shift(scale.recip())
}

/// One Jacobi rotation. Says whether rows `i` and `j` of `left` needed it.
fn orthogonalise(left: &mut Matrix, right: &mut Matrix, i: usize, j: usize) -> bool {
    let ((a, scale_a), (b, scale_b)) = (near_unit(row(left, i)), near_unit(row(left, j)));
    let cross = dot(&a, &b);
    if cross.size() <= 1e-30 {
        return false;
    }
    let ratio = scale_a / scale_b;
    let gap = (dot(&b, &b).shift(ratio) - dot(&a, &a).shift(ratio.recip())).shift(0.5);
    let tangent = cross / (gap + length(&[gap, cross]) * gap.round().signum());
    if !tangent.round().is_normal() {
        return false;
    }
    let cosine = Wide::ONE / (tangent * tangent + 1.0).sqrt();
    for matrix in [left, right] {
        let (first, second) = (row(matrix, i).to_vec(), row(matrix, j).to_vec());
        for (index, own, other, sign) in [(i, &first, &second, -1.0), (j, &second, &first, 1.0)] {
            let target = row_mut(matrix, index);
            target.fill(Wide::ZERO);
            add_multiple(target, cosine, own);
            add_multiple(target, (cosine * tangent).shift(sign), other);
        }
    }
    true
}
