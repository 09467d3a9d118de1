//! What the rounding of a matrix that is nearly singular does to a result that is computed from it.

use std::ops::Range;

use ndarray::Array2;

use super::{Covariance, Storage, validate};
use crate::linalg;
use crate::linalg::tolerance::{HARMLESS, ROUNDING, VALIDITY, WELL_CONDITIONED};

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

    /// The covariance, if it is valid and shows no relation that cancellation may have made up. Else just enough of
    /// the doubt makes it definite, so that no later step has to guess at that rounding again.
    pub fn mend(&self, matrix: Array2<f64>) -> Covariance {
        let computed = Covariance::of_matrix(matrix);
        let Storage::Dense(dense) = &computed.0 else { return computed };
        let (matrix, has_cancelled) = (&dense.matrix, self.own.iter().any(|&variance| variance > 0.0));
        let is_valid = validate::is_valid(matrix, VALIDITY / 2.0);
        if is_valid && !(has_cancelled && computed.may_have_relations()) {
            return computed;
        }
        let doubt = self.as_matrix(&matrix.diag().to_vec());
        // What makes an invalid matrix definite is too much to pass for 0.
        let is_enough = |mended: Covariance| {
            mended.matrix().is_ok_and(|own| validate::is_valid(&own, 0.0)) && !(is_valid && mended.may_have_relations())
        };
        if self.share <= ROUNDING {
            let mended = |weight: f64| self.added_to(matrix, &doubt * weight);
            return mended(least_power(0..63, |weight| is_enough(mended(weight))));
        }
        // More rounding than that may be left from variances that have shrunk since. It is then of one size in all
        // variables of one unit, and a wide one needs no more than a narrow one. So the doubt gets a ceiling too.
        let mended = |weight: f64, ceiling: f64| {
            self.added_to(matrix, Array2::from_diag(&doubt.diag().mapv(|own| ceiling.min(weight * own))))
        };
        let weight = least_power(-16..47, |weight| is_enough(mended(weight, f64::INFINITY)));
        let exponents =
            || doubt.diag().into_iter().filter(|&&own| own > 0.0).map(|own| (weight.log2() + own.log2()) as i32);
        let exponents = exponents().min().unwrap_or(0)..exponents().max().unwrap_or(0) + 1;
        mended(weight, least_power(exponents, |ceiling| is_enough(mended(weight, ceiling))))
    }

    /// The variances from an input that has all its digits are right to far less than the doubt, so they stay, and
    /// the correlations give way. With fewer digits, that would move the covariances of a narrow variable too far.
    fn added_to(&self, matrix: &Array2<f64>, mut added: Array2<f64>) -> Covariance {
        if self.share > HARMLESS {
            return Covariance::of_matrix(added + matrix);
        }
        // Scaling a variable back moves it off the curves that the others allow, so it gets noise of as much.
        let moved = |added: f64, own: f64| added * (added * linalg::reciprocal(own + added));
        added.diag_mut().zip_mut_with(&matrix.diag(), |added, &own| *added += moved(*added, own));
        let scale = |i: usize| (matrix[[i, i]] * linalg::reciprocal(matrix[[i, i]] + added[[i, i]])).sqrt();
        let scales = Vec::from_iter((0..matrix.nrows()).map(scale));
        let entry =
            |i: usize, j: usize, own: f64| if i == j { own } else { (own + added[[i, j]]) * (scales[i] * scales[j]) };
        Covariance::of_matrix(linalg::mapped(matrix, entry))
    }

    fn as_matrix(&self, variances: &[f64]) -> Array2<f64> {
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

/// Twice the least power of two that is enough, since that itself may leave a direction far too narrow.
fn least_power(exponents: Range<i32>, is_enough: impl Fn(f64) -> bool) -> f64 {
    let too_small = Vec::from_iter(exponents.clone()).partition_point(|&exponent| !is_enough(2_f64.powi(exponent)));
    2_f64.powi(exponents.start + too_small as i32 + 1)
}
