//! The inverse and the determinant.

use ndarray::{Array1, Array2};

use super::{Covariance, Root, Storage, dense, validate};
use crate::Result;
use crate::linalg::{self, DoubleDouble, Real, in_precision, tolerance};

impl Covariance {
    /// The inverse, unless this is singular or so nearly that the inverse would be made of its rounding.
    pub fn inverse(&self) -> Result<Option<Self>> {
        if let Some(variances) = self.as_diagonal() {
            let inverses = Array1::from_iter(variances.iter().map(|variance| variance.recip()));
            let checked =
                || validate::finite(inverses.view(), "inverse").map(|()| Self::of_variances(inverses.to_vec()));
            return (!variances.contains(&0.0)).then(checked).transpose();
        }
        if matches!(&self.0, Storage::Dense(dense) if dense.decomposition().condition * tolerance::RESOLUTION > 1.0) {
            return Ok(None);
        }
        in_precision!(self.affords_extended_root(), T => {
            self.inverse_root::<T>()?.map(|root| Root::new(root, tolerance::arithmetic::<T>()).finish()).transpose()
        })
    }

    /// A root of the inverse, unless this is singular.
    fn inverse_root<T: Real>(&self) -> Result<Option<Array2<T>>> {
        super::check_matrix_size(self.dim())?;
        let lower = Some(self.triangular_root::<T>()?).filter(|root| root.is_square());
        Ok(lower.map(|lower| linalg::inverse_root(&lower)))
    }

    /// The inverse as a plain matrix, or that of the correlation matrix, unless this is singular.
    fn inverse_matrix(&self, standardised: bool) -> Result<Option<Array2<f64>>> {
        let sd = self.sd();
        in_precision!(linalg::affords_extended(sd.len(), sd.len()), T => {
            let Some(root) = self.inverse_root::<T>()? else { return Ok(None) };
            let scale = |i: usize| if standardised { linalg::unit_scale(sd[i]).recip() } else { 1.0 };
            let inverse = linalg::gram(&linalg::scale_rows(root, |i| T::from(scale(i))));
            validate::finite(inverse.diag(), "precision")?;
            let inverse = dense::rounded(if standardised { validate::standardised(inverse) } else { inverse });
            Ok(Some(inverse))
        })
    }

    /// The log of the determinant; if singular, of the product of the nonzero eigenvalues.
    pub fn log_det(&self) -> f64 {
        self.log_det_and_rank().0.to_f64()
    }

    pub(crate) fn log_det_and_rank(&self) -> (DoubleDouble, usize) {
        in_precision!(self.affords_extended(), T => {
            let whitener = self.whitener::<T>();
            (whitener.log_det(), whitener.rank())
        })
    }

    /// The correlation of each pair given all other variables, unless the covariance is singular.
    pub fn partial_correlation(&self) -> Result<Option<Array2<f64>>> {
        let negated = |mut matrix: Array2<f64>| {
            matrix.mapv_inplace(|entry| -entry);
            matrix.diag_mut().fill(1.0);
            matrix
        };
        Ok(self.inverse_matrix(true)?.map(negated))
    }

    /// The inverse as a matrix, unless the covariance is singular.
    pub fn precision(&self) -> Result<Option<Array2<f64>>> {
        self.inverse_matrix(false)
    }
}
