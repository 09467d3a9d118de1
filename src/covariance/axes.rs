//! The principal axes.

use ndarray::{Array1, Array2, Axis, aview1, s};

use super::{Covariance, Storage, check_entries, check_matrix_size, validate};
use crate::error::require;
use crate::linalg::tolerance::{self, BUILT_UP, CONVERGED, FAST_RANGE, LEVEL, ROUNDING, WELL_CONDITIONED};
use crate::linalg::{self, Eigenpairs, Real, Svd, in_precision};
use crate::wording::plural;
use crate::{Error, Result};

/// With more variables than this, a few axes of a low rank are found faster by iteration.
const LEAST_FOR_ITERATION: usize = 500;

/// A covariance as a rotation of a diagonal one: Σ = Rᵀ diag(variances) R.
#[derive(Clone, Debug)]
pub struct Axes {
    /// The variance along each axis, falling.
    pub variances: Array1<f64>,
    /// One axis per row. Each row's largest entry is positive, except that the sign of the last of
    /// all makes the determinant +1.
    pub rotation: Array2<f64>,
}

impl Covariance {
    /// The first `count` principal axes. Each variance has its own relative accuracy, also in mixed units.
    pub fn axes(&self, count: usize) -> Result<Axes> {
        let dim = self.dim();
        require!((1..=dim).contains(&count), "there is no axis {count} among {}", plural(dim, "variable"));
        if count == dim { check_matrix_size(dim) } else { check_entries(count, dim) }?;
        let Axes { variances, mut rotation } = self.unsigned_axes(count)?;
        validate::finite(variances.view(), "largest axis")?;
        turn_positive(&mut rotation);
        if count == dim && linalg::is_reflection(&rotation) {
            rotation.row_mut(dim - 1).mapv_inplace(|entry| -entry);
        }
        Ok(Axes { variances, rotation })
    }

    fn unsigned_axes(&self, count: usize) -> Result<Axes> {
        let (dim, sd) = (self.dim(), self.sd());
        if let Some((columns, residual)) = self.low_rank() {
            if columns.is_empty() {
                let order = &linalg::falling_order(residual)[..count];
                let rotation = linalg::by_rows((count, dim), |i, axis| axis[order[i]] = 1.0);
                return Ok(Axes { variances: order.iter().map(|&i| residual[i]).collect(), rotation });
            }
            if residual.iter().all(|&own| own == residual[0]) {
                let axes = in_precision!(self.affords_extended(), T => axes_of_root::<T>(&linalg::borrowed(columns), count, &sd));
                return Ok(Axes { variances: self.up_to_rank(axes.variances + residual[0]), ..axes });
            }
            if dim > LEAST_FOR_ITERATION && 8 * count < dim {
                let axes = leading_axes(columns, residual, count, self.rank())?;
                return Ok(Axes { variances: self.up_to_rank(axes.variances), ..axes });
            }
        }
        // With variances of one size, a matrix knows its small axes no better than LAPACK finds them.
        let is_level = linalg::largest(sd.iter().copied()) < LEVEL * sd.iter().copied().fold(f64::MAX, f64::min);
        if dim > linalg::JACOBI_SIZE && is_level && !matches!(&self.0, Storage::Factor(factor) if !factor.is_padded()) {
            let (variances, rotation) = linalg::largest_eigenpairs(self.matrix()?.into_owned(), count);
            return Ok(Axes {
                variances: self.up_to_rank(variances.iter().map(|own| own.max(0.0)).collect()),
                rotation,
            });
        }
        in_precision!(self.affords_extended_root(), T => Ok(axes_of_root(&*self.triangular_root::<T>()?, count, &sd)))
    }

    fn up_to_rank(&self, mut variances: Array1<f64>) -> Array1<f64> {
        variances.iter_mut().skip(self.rank()).for_each(|variance| *variance = 0.0);
        variances
    }
}

/// Makes the largest entry of each row positive. Of those that only rounding parts, the first decides.
pub fn turn_positive(axes: &mut Array2<f64>) {
    linalg::for_each_row(axes, |_, axis| {
        let least = linalg::max_abs(axis) * (1.0 - 2.0 * tolerance::last_digit::<f64>());
        if axis.iter().find(|entry| entry.abs() >= least).is_some_and(|&entry| entry < 0.0) {
            axis.iter_mut().for_each(|entry| *entry = -*entry);
        }
    });
}

fn axes_of_root<T: Real>(root: &Array2<T>, count: usize, sd: &Array1<f64>) -> Axes {
    let svd = linalg::svd(root, count.min(root.ncols()));
    let known = svd.values.iter().take(count).take_while(|&&value| value != T::ZERO).count();
    let variances =
        Array1::from_shape_fn(count, |i| if i < known { (svd.values[i] * svd.values[i]).to_f64() } else { 0.0 });
    let mut rotation = Array2::zeros((count, root.nrows()));
    rotation.slice_mut(s![..known, ..]).assign(&svd.left.slice(s![..known, ..]));
    if known < count {
        // The first variables leave enough directions free.
        let free = linalg::complete_basis(&linalg::block(&rotation, 0..known, 0..count));
        rotation.slice_mut(s![known.., ..count]).assign(&free);
    }
    if known > 0 && root.nrows() > linalg::JACOBI_SIZE {
        refine_tiny_entries(&mut rotation, known, &svd, root, sd);
    }
    if T::IS_EXTENDED {
        for ((i, j), entry) in rotation.indexed_iter_mut() {
            // In mixed units a tiny entry still matters, to the wider of variable and axis.
            let ratio = variances[i].sqrt() / sd[j];
            *entry = tolerance::without_residue(
                *entry,
                if i < known { BUILT_UP * ratio.min(ratio.recip()) } else { BUILT_UP.recip() },
            );
        }
    }
    Axes { variances, rotation: linalg::convert(rotation) }
}

/// LAPACK knows an axis only to the rounding of its length. Where the root is a triangle, the tiny entries on its wide
/// pivots follow from the inverse: each of the `known` axes times the root is a right singular vector times its value.
fn refine_tiny_entries<T: Real>(axes: &mut Array2<T>, known: usize, svd: &Svd<T>, root: &Array2<T>, sd: &Array1<f64>) {
    let is_wide = |j: usize, axis: usize| sd[j] > LEVEL * svd.values[axis].to_f64();
    let pivots = linalg::pivot_rows(root);
    if pivots.len() < root.ncols() || !pivots.iter().any(|&j| is_wide(j, known - 1)) {
        return;
    }
    let others = crate::variables::complement(root.nrows(), &pivots);
    let on_others = linalg::submatrix(axes, &Vec::from_iter(0..known), &others);
    let through = linalg::multiply(&on_others, &linalg::select_rows(root, &others));
    let rest = linalg::mapped(&through, |i, j, own| svd.right[[i, j]] * svd.values[i] - own);
    for ((i, k), &finer) in linalg::divide_by_lower(rest, &linalg::select_rows(root, &pivots)).indexed_iter() {
        if is_wide(pivots[k], i) && (finer - axes[[i, pivots[k]]]).abs() <= ROUNDING {
            axes[[i, pivots[k]]] = finer;
        }
    }
}

/// For F Fᵀ + diag(d), in O(n) memory. The rounding of far wider axes would swamp the rest, so they leave F first.
fn leading_axes(columns: &Array2<f64>, residual: &[f64], count: usize, rank: usize) -> Result<Axes> {
    let (mut variances, mut rotation) = (Vec::new(), Array2::zeros((0, residual.len())));
    while variances.len() < count {
        let Eigenpairs { values, vectors, .. } = next_axes(columns, residual, &rotation, count - variances.len())?;
        let last = values[values.len().min(rank.saturating_sub(variances.len())).saturating_sub(1)];
        let is_far_wider = |&&value: &&f64| FAST_RANGE * value > values[0] && value > FAST_RANGE * last;
        let taken =
            Some(values.iter().take_while(is_far_wider).count()).filter(|&wider| wider > 0).unwrap_or(values.len());
        variances.extend(&values[..taken]);
        rotation = linalg::join(Axis(0), [&rotation, &linalg::block(&vectors, 0..taken, 0..residual.len())]);
    }
    Ok(Axes { variances: variances.into(), rotation })
}

/// The first `count` axes that are orthogonal to the `known` ones.
fn next_axes(columns: &Array2<f64>, residual: &[f64], known: &Array2<f64>, count: usize) -> Result<Eigenpairs> {
    let orthogonal = |rows: Array2<f64>| {
        let once = |rows: Array2<f64>| &rows - linalg::multiply(&linalg::multiply(&rows, &known.t()), known);
        // The second pass takes out the rounding of the first.
        if known.is_empty() { rows } else { once(once(rows)) }
    };
    let (factors, order) = (orthogonal(linalg::transposed(columns)), linalg::falling_order(residual));
    let with_factors = |rows: Array2<f64>| linalg::join(Axis(0), [&orthogonal(rows), &factors]);
    let widest =
        linalg::by_rows((linalg::followed(known.nrows() + count), residual.len()), |i, axis| axis[order[i]] = 1.0);
    let times = |rows: &Array2<f64>| {
        let rows = orthogonal(rows.clone());
        linalg::multiply(&linalg::multiply(&rows, &factors.t()), &factors) + orthogonal(rows * aview1(residual))
    };
    // An axis is (λ − d)⁻¹ F c for some c, so its miss is divided alike.
    let steps = |misses, variances: &[f64]| {
        let gap = |i: usize, j: usize| (variances[i] - residual[j]).abs().max(variances[i] / WELL_CONDITIONED);
        with_factors(linalg::mapped(&misses, |i, j, miss: f64| miss / gap(i, j)))
    };
    let found = linalg::eigenpair_rounds(with_factors(widest), count, times, steps).take(300).find(|pairs| {
        let most = |own: f64| 10.0 * (CONVERGED * own + ROUNDING * pairs.values[0]);
        pairs.misses.iter().zip(&pairs.values).all(|(&miss, &own)| miss <= most(own))
    });
    found.ok_or(Error::NoConvergence("the principal axes"))
}
