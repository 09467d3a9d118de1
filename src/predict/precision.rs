//! Filling in blanks through the inverse, at a cost that goes with the blanks and not with the other values.

use ndarray::Array2;

use crate::Covariance;
use crate::linalg::tolerance::{LASTING_CONDITION, MAY_BE_SINGULAR, NULL_VARIANCE};
use crate::linalg::{self, DoubleDouble, Real, Stored, in_precision};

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
    /// For a covariance that is far enough from singular. An ill-conditioned one gets double-double, if that is affordable.
    pub fn of(covariance: &Covariance) -> Option<Self> {
        let is_small = linalg::affords_extended(covariance.dim(), covariance.dim());
        Self::up_to::<f64>(covariance, if is_small { LASTING_CONDITION } else { MAY_BE_SINGULAR })
            .or_else(|| is_small.then(|| Self::up_to::<DoubleDouble>(covariance, NULL_VARIANCE.recip()))?)
    }

    /// Unless the other variables leave one less than a `most`-th of its variance.
    fn up_to<T: Real>(covariance: &Covariance, most: f64) -> Option<Self> {
        let whitener = Some(covariance.whitener::<T>()).filter(|own| own.support.is_none())?;
        let units = covariance.sd().mapv(linalg::unit_scale);
        let inverse = linalg::gram(&whitener.whiten(Array2::from_diag(&units.mapv(|unit| unit.recip().into()))).t());
        inverse
            .diag()
            .iter()
            .all(|own| own.abs() <= most)
            .then(|| Self { inverse: Stored::new(inverse), units: units.to_vec() })
    }

    /// Unless the blanks tell so much about each other that doubles would keep under twelve digits of them.
    pub fn blanks(&self, positions: Vec<usize>) -> Option<Blanks> {
        in_precision!(matches!(self.inverse, Stored::Extended(_)), T => {
            let part = linalg::submatrix(&self.inverse.to::<T>(), &positions, &positions);
            let (precisions, root) = (part.diag().mapv(Real::to_f64), linalg::inverse_root(&linalg::cholesky(part)?));
            let inflation = linalg::largest(linalg::row_norms(&root).iter().zip(precisions).map(|(sd, own)| sd * sd * own));
            (T::IS_EXTENDED || inflation <= LASTING_CONDITION).then(|| Blanks { positions, root: Stored::new(root) })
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
