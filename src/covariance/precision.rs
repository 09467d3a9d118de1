//! Regressing on the inverse, where the cost goes with the variables that are not known.

use ndarray::Array2;

use super::{Covariance, Storage};
use crate::linalg::tolerance::{LASTING_CONDITION, MAY_BE_SINGULAR};
use crate::linalg::{self, Real, Stored, in_precision};

/// The inverse P of a covariance whose variables are multiplied by `units`.
pub struct Precision {
    inverse: Stored,
    units: Vec<f64>,
}

impl Precision {
    /// For a matrix, in the least precision that leaves twelve digits, if one does.
    pub fn of(covariance: &Covariance) -> Option<Self> {
        let Storage::Dense(dense) = &covariance.0 else { return None };
        let (own, is_small) = (dense.decomposition(), covariance.affords_extended());
        let most = if is_small { MAY_BE_SINGULAR } else { LASTING_CONDITION };
        (own.condition <= most && own.pivots.len() == covariance.dim()).then_some(())?;
        let units = covariance.sd().mapv(linalg::unit_scale).to_vec();
        let inverse = in_precision!(is_small, T => {
            let lower = linalg::mapped(&*dense.cholesky()?.to::<T>(), |i, _, entry| entry.scaled(units[i]));
            let inverse = linalg::gram(&linalg::transposed(&linalg::invert_lower(&lower)));
            if own.condition > LASTING_CONDITION { Stored::new(inverse) } else { Stored::new::<f64>(linalg::convert(inverse)) }
        });
        Some(Self { inverse, units })
    }

    /// The gains −Puu⁻¹ Puk of the `unknown` variables on all others, and the standard deviations that are left.
    pub fn regress(&self, unknown: &[usize], known: &[usize]) -> Option<(Array2<f64>, Vec<f64>)> {
        in_precision!(matches!(self.inverse, Stored::Extended(_)), T => {
            let inverse = self.inverse.to::<T>();
            let root = linalg::invert_lower(&linalg::cholesky(linalg::submatrix(&inverse, unknown, unknown))?);
            let left = linalg::gram(&root.t());
            let gains = linalg::multiply(&left, &linalg::submatrix(&inverse, unknown, known));
            let gain = |u: usize, k: usize, gain: T| -gain.to_f64() * self.units[known[k]] / self.units[unknown[u]];
            let sd = left.diag().into_iter().zip(unknown).map(|(left, &i)| left.sqrt().to_f64() / self.units[i]);
            Some((linalg::mapped(&gains, gain), sd.collect()))
        })
    }
}
