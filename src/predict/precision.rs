//! Filling in blanks through the inverse, at a cost that goes with the blanks and not with the other values.

use ndarray::Array2;

use crate::Covariance;
use crate::linalg::tolerance::{LASTING_CONDITION, WELL_CONDITIONED};
use crate::linalg::{self, Real, Stored, in_precision};

/// The inverse P of a covariance whose variables are multiplied by `units`.
pub struct Precision {
    inverse: Stored,
    units: Vec<f64>,
}

/// Some variables u, given all others k.
pub struct Blanks {
    pub positions: Vec<usize>,
    /// A root of their covariance, Puu⁻¹.
    root: Stored,
}

impl Precision {
    /// For a matrix, in the least precision that leaves twelve digits, if one does.
    pub fn of(covariance: &Covariance) -> Option<Self> {
        let (cholesky, condition) = covariance.cholesky_and_condition()?;
        (condition <= if covariance.affords_extended() { WELL_CONDITIONED } else { LASTING_CONDITION }).then_some(())?;
        let units = covariance.sd().mapv(linalg::unit_scale).to_vec();
        let inverse = in_precision!(condition > LASTING_CONDITION, T => {
            let lower = linalg::mapped(&*cholesky.to::<T>(), |i, _, entry| entry.scaled(units[i]));
            Stored::new(linalg::gram(&linalg::inverse_root(&lower)))
        });
        Some(Self { inverse, units })
    }

    pub fn blanks(&self, positions: Vec<usize>) -> Option<Blanks> {
        in_precision!(matches!(self.inverse, Stored::Extended(_)), T => {
            let lower = linalg::cholesky(linalg::submatrix(&self.inverse.to::<T>(), &positions, &positions))?;
            Some(Blanks { positions, root: Stored::new(linalg::inverse_root(&lower)) })
        })
    }

    /// Writes their conditional mean into the blanks of a point: `centre` − Puu⁻¹ Puk · (the deviations of the others).
    pub fn fill(&self, Blanks { positions, root }: &Blanks, point: &mut [f64], centre: &[f64]) {
        positions.iter().for_each(|&i| point[i] = centre[i]);
        in_precision!(matches!(self.inverse, Stored::Extended(_)), T => {
            let (inverse, root, mut z) = (self.inverse.to::<T>(), root.to::<T>(), vec![T::ZERO; positions.len()]);
            let gaps = point.iter().zip(centre).zip(&self.units).map(|((&value, &centre), &unit)| (T::from(value) - centre).scaled(unit));
            let gaps = Vec::from_iter(gaps);
            for (u, &i) in positions.iter().enumerate() {
                linalg::axpy(&mut z, linalg::sum_of_products(linalg::row(&inverse, i), &gaps), linalg::row(&root, u));
            }
            for (u, &i) in positions.iter().enumerate() {
                point[i] -= linalg::sum_of_products(linalg::row(&root, u), &z).to_f64() / self.units[i];
            }
        })
    }

    /// The standard deviations that the blanks leave in these combinations of all variables.
    pub fn sd(&self, Blanks { positions, root }: &Blanks, weights: &Array2<f64>) -> Vec<f64> {
        let weights = linalg::select_columns(weights, positions);
        let root = linalg::mapped(&root.to::<f64>(), |u, _, entry| entry / self.units[positions[u]]);
        linalg::row_norms(&linalg::multiply(&weights, &root))
    }
}
