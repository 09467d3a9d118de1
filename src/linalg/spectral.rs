//! The singular value decomposition, accurate for each value however the rows are scaled.

use multiversion::multiversion;
use ndarray::{Array1, Array2, Axis, s};

use super::tolerance::{BUILT_UP, CANCELLED, FAST_RANGE, LEVEL, RESIDUE};
use super::vector::rotate;
use super::{
    Real, cast, complete_basis, convert, dot, falling_order, gram, identity, join, lapack, largest, largest_eigenpairs,
    length, multiply, reciprocal, row, row_norms, scale_rows, select_rows, slice_mut, transposed, unit_scale,
};

/// Up to this many variables, Jacobi's method in double-double is affordable.
pub const JACOBI_SIZE: usize = 100;

/// matrix = leftᵀ · diag(values) · right, with falling values. There may be only the first few.
pub struct Svd<T> {
    pub left: Array2<T>,
    pub values: Array1<T>,
    pub right: Array2<T>,
    /// The root of the summed squares of the values that are left out.
    pub omitted: f64,
}

/// Decomposes a matrix that is not wide, with at least the first `wanted` vectors.
pub fn svd<T: Real>(matrix: &Array2<T>, wanted: usize) -> Svd<T> {
    if matrix.is_empty() || (T::IS_EXTENDED && matrix.len() * matrix.ncols() <= JACOBI_SIZE.pow(3)) {
        return jacobi(matrix);
    }
    let mut matrix: Array2<f64> = cast(matrix);
    let scale = unit_scale(largest(row_norms(&matrix)));
    matrix *= scale;
    let products = gram(&matrix.t());
    let (total, is_part) = (products.diag().sum(), wanted < products.nrows());
    let (squares, right) = largest_eigenpairs(products, wanted);
    let omitted = is_part.then(|| total - squares.iter().sum::<f64>());
    let is_accurate = squares.iter().chain(&omitted).all(|square| FAST_RANGE * square > squares[0]);
    let (left, values, right) = if is_accurate {
        let values = Array1::from(squares).sqrt();
        (scale_rows(multiply(&right, &matrix.t()), |i| reciprocal(values[i])), values, right)
    } else {
        let fast = lapack::svd(matrix.clone());
        // Rows of one size know their small values no better than the fast method finds them.
        let sizes = row_norms(&matrix).into_iter().filter(|&size| size > 0.0);
        let is_level =
            sizes.fold(f64::MAX, f64::min) > LEVEL.recip() && FAST_RANGE.powi(2) * fast.1[fast.1.len() - 1] > fast.1[0];
        if is_level || FAST_RANGE * fast.1[fast.1.len() - 1] > fast.1[0] { fast } else { lapack::jacobi_svd(&matrix) }
    };
    let omitted = omitted.filter(|_| is_accurate).map_or(0.0, f64::sqrt) / scale;
    Svd { left: convert(left), values: cast(&(values / scale)), right: cast(&right), omitted }
}

/// The nearest matrix with orthonormal columns, to one that is not wide.
pub fn polar<T: Real>(matrix: &Array2<T>) -> Array2<T> {
    let Svd { mut left, values, right, .. } = svd(matrix, matrix.ncols());
    // Where a value is zero, any direction that is still free will do.
    if let Some(known) = values.iter().position(|&value| value == T::ZERO) {
        let free = complete_basis(&left.slice(s![..known, ..]).to_owned());
        left.slice_mut(s![known.., ..]).assign(&free.slice(s![..values.len() - known, ..]));
    }
    multiply(&left.t(), &right)
}

/// One-sided Jacobi, on the columns of a triangle.
fn jacobi<T: Real>(matrix: &Array2<T>) -> Svd<T> {
    let (count, width) = matrix.dim();
    // Taking the largest rows first grades the columns, which is what the method needs.
    let mut graded = falling_order(&row_norms(matrix));
    let mut all = join(Axis(0), [&select_rows(matrix, &graded), &identity(width)]);
    super::lq(&mut all, &mut Array2::zeros((0, 0)), width);
    graded = super::inverse_order(&graded);
    graded.extend(count..count + width);
    // Each row holds a left vector, then the right one that turns with it.
    let mut pairs = transposed(&select_rows(&all, &graded));
    for _sweep in 0..40 {
        if !sweep(&mut pairs, count) {
            break;
        }
    }
    let values = Array1::from_iter((0..width).map(|i| length(&row(&pairs, i)[..count])));
    let order = falling_order(&values.mapv(Real::to_f64).to_vec());
    let (values, left) = (values.select(Axis(0), &order), super::rows_of(&pairs, &order, 0..count));
    let left = scale_rows(left, |i| if values[i] == T::ZERO { T::ZERO } else { T::ONE / values[i] });
    Svd { left, values, right: super::rows_of(&pairs, &order, count..count + width), omitted: 0.0 }
}

/// Makes the first `count` entries of each pair of rows orthogonal. Says whether any was not.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn sweep<T: Real>(rows: &mut Array2<T>, count: usize) -> bool {
    let ((height, width), mut has_turned) = (rows.dim(), false);
    let mut lengths = Vec::from_iter((0..height).map(|i| length(&row(rows, i)[..count])));
    let mut unit = vec![T::ZERO; count];
    for (i, j) in (0..height).flat_map(|i| (i + 1..height).map(move |j| (i, j))) {
        let (scale_a, scale_b) = (unit_scale(lengths[i].to_f64()), unit_scale(lengths[j].to_f64()));
        unit.iter_mut().zip(row(rows, i)).for_each(|(unit, entry)| *unit = entry.scaled(scale_a));
        let cross = dot(&unit, &row(rows, j)[..count]).scaled(scale_b);
        if cross.abs() <= RESIDUE / BUILT_UP {
            continue;
        }
        let (a, b, ratio) = (lengths[i].scaled(scale_a), lengths[j].scaled(scale_b), scale_a / scale_b);
        let gap = ((b * b).scaled(ratio) - (a * a).scaled(ratio.recip())).scaled(0.5);
        let scale = unit_scale(gap.abs().max(cross.abs()));
        let (run, rise) = (gap.scaled(scale), cross.scaled(scale));
        let tangent = rise / (run + (run * run + rise * rise).sqrt().scaled(run.to_f64().signum()));
        if !tangent.to_f64().is_normal() {
            continue;
        }
        let cosine = T::ONE / (tangent * tangent + T::ONE).sqrt();
        let (sine, (first, second)) = (cosine * tangent, slice_mut(rows).split_at_mut(j * width));
        rotate(&mut first[i * width..][..width], &mut second[..width], cosine, -sine);
        let changes = [
            (i, a * a - (tangent * cross).scaled(ratio), scale_a),
            (j, b * b + (tangent * cross).scaled(ratio.recip()), scale_b),
        ];
        for (index, square, scale) in changes {
            let has_cancelled = square.to_f64() < CANCELLED;
            lengths[index] =
                if has_cancelled { length(&row(rows, index)[..count]) } else { square.sqrt().scaled(scale.recip()) };
        }
        has_turned = true;
    }
    has_turned
}
