//! What the rounding of a matrix that is nearly singular does to a result that is computed from it.

use ndarray::Array2;

use super::{Covariance, Storage, validate};
use crate::linalg;
use crate::linalg::tolerance::{ROUNDING, VALIDITY, WELL_CONDITIONED};

/// The result may be off by about `share` · (diag(`own`) + `through` · `through`ᵀ).
pub struct Doubt {
    pub share: f64,
    /// The variance that each variable had before, where the result is what is left of that.
    pub own: Vec<f64>,
    /// The weights of some variables on the standardised inputs, and their positions.
    pub through: Array2<f64>,
    pub positions: Vec<usize>,
}

impl Doubt {
    /// The share of a variance that may be rounding, unless all these operands are well conditioned.
    pub fn share(operands: &[&Covariance]) -> Option<f64> {
        let rounding = |operand: &&Covariance| match &operand.0 {
            Storage::Dense(dense) => {
                Some(dense.decomposition()).filter(|own| own.condition > WELL_CONDITIONED).map(|own| own.rounding)
            }
            Storage::Factor(_) => None,
        };
        let evident = operands.iter().filter_map(rounding).reduce(f64::max)?;
        Some(if evident > ROUNDING { evident } else { f64::EPSILON / 2.0 })
    }

    fn terms(&self) -> Vec<f64> {
        let mut terms = self.own.clone();
        self.positions
            .iter()
            .zip(linalg::row_norms(&self.through))
            .for_each(|(&i, length)| terms[i] += length * length);
        terms
    }

    /// A variance that arithmetic cannot tell from 0 becomes as large as it may be.
    pub fn raise_false_zeros(&self, matrix: &mut Array2<f64>) {
        for ((variance, terms), &own) in matrix.diag_mut().into_iter().zip(self.terms()).zip(&self.own) {
            if *variance < f64::EPSILON / 2.0 * terms {
                *variance = (self.share * terms).min(if own > 0.0 { own } else { f64::MAX }).max(*variance);
            }
        }
    }

    /// Adds just enough of the doubt to make the correlations valid, and keeps the variances.
    pub fn mend(&self, matrix: Array2<f64>) -> Array2<f64> {
        if validate::is_valid(&matrix, VALIDITY / 2.0) {
            return matrix;
        }
        let (variances, mut added, shared) =
            (matrix.diag().to_vec(), Array2::zeros(matrix.dim()), linalg::gram(&self.through));
        shared
            .indexed_iter()
            .for_each(|((k, l), entry)| added[[self.positions[k], self.positions[l]]] = self.share * entry);
        added.diag_mut().iter_mut().zip(&self.own).zip(&variances).for_each(|((added, own), variance)| {
            *added += (self.share * own).max(ROUNDING * variance);
        });
        let most = linalg::largest((0..variances.len()).map(|i| added[[i, i]] * linalg::reciprocal(variances[i])));
        let mended = |weight: f64| {
            let scales = Vec::from_iter(
                (0..variances.len())
                    .map(|i| (variances[i] * linalg::reciprocal(variances[i] + weight * added[[i, i]])).sqrt()),
            );
            linalg::mapped(&matrix, |i, j, entry| {
                if i == j { entry } else { (entry + weight * added[[i, j]]) * (scales[i] * scales[j]) }
            })
        };
        let weights = std::iter::successors(Some((VALIDITY / most).max(1.0) / 8.0), |weight| Some(2.0 * weight));
        let valid = weights.take(100).map(mended).find(|matrix| validate::is_valid(matrix, VALIDITY / 2.0));
        valid.unwrap_or_else(|| Array2::from_diag(&matrix.diag()))
    }
}
