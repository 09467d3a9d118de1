//! What the rounding of a matrix that is nearly singular does to a result that is computed from it.

use ndarray::Array2;

use super::{Covariance, Storage, validate};
use crate::linalg;
use crate::linalg::tolerance::{BUILT_UP, ROUNDING, VALIDITY, WELL_CONDITIONED};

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

    /// The covariance, if it is valid and shows no relation that cancellation may have made up. Else some of the doubt
    /// makes it definite, with the same variances, so that no later step has to guess at that rounding again.
    pub fn mend(&self, matrix: Array2<f64>) -> Covariance {
        let has_cancelled = self.own.iter().any(|&variance| variance > 0.0);
        let is_sound = |own: &Covariance, negativity: f64| {
            let Storage::Dense(dense) = &own.0 else { return true };
            validate::is_valid(&dense.matrix, negativity) && !(has_cancelled && dense.decomposition().is_singular)
        };
        let (variances, computed) = (matrix.diag().to_vec(), Covariance::of_matrix(matrix));
        let (Storage::Dense(dense), false) = (&computed.0, is_sound(&computed, VALIDITY / 2.0)) else {
            return computed;
        };
        let mended = |added: Array2<f64>| {
            let scale = |i: usize| (variances[i] * linalg::reciprocal(variances[i] + added[[i, i]])).sqrt();
            let scales = Vec::from_iter((0..variances.len()).map(scale));
            Covariance::of_matrix(linalg::mapped(&dense.matrix, |i, j, entry| {
                if i == j { entry } else { (entry + added[[i, j]]) * (scales[i] * scales[j]) }
            }))
        };
        let (doubt, power) = (self.matrix(&variances), |exponent: i32| 2_f64.powi(exponent));
        let is_enough = |added: Array2<f64>| is_sound(&mended(added), 0.0);
        // What is just enough may leave a direction far too narrow, so each search takes the next.
        if self.share > ROUNDING {
            // Such rounding is left from variances that have since shrunk. In like units it is alike in all
            // variables, and the share that it has of the narrow ones would be far too much for the wide.
            let up_to = |exponent| Array2::from_diag(&doubt.diag().mapv(|own| power(exponent).min(BUILT_UP * own)));
            let exponents = Vec::from_iter(f64::MIN_EXP..f64::MAX_EXP);
            if let Some(&exponent) = exponents.get(1 + exponents.partition_point(|&own| !is_enough(up_to(own)))) {
                return mended(up_to(exponent));
            }
        }
        let exponent = (0..100).step_by(2).find(|&exponent| is_enough(&doubt * power(exponent)));
        exponent.map_or_else(|| Covariance::of_variances(variances.clone()), |own| mended(&doubt * power(own + 1)))
    }

    fn matrix(&self, variances: &[f64]) -> Array2<f64> {
        let mut matrix = Array2::zeros((variances.len(), variances.len()));
        for ((k, l), entry) in linalg::gram(&self.through).indexed_iter() {
            matrix[[self.positions[k], self.positions[l]]] = self.share * entry;
        }
        for ((entry, own), variance) in matrix.diag_mut().into_iter().zip(&self.own).zip(variances) {
            *entry += self.share * own.max(*variance);
        }
        matrix
    }
}
