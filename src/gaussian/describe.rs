//! Properties of a Gaussian: its entropy and its intervals.

use ndarray::Array1;

use super::Gaussian;
use crate::error::require;
use crate::linalg::{DoubleDouble, Real};
use crate::special::ChiSquared;
use crate::{Kind, Result};

impl Gaussian {
    /// The number of free parameters of the mean and this kind of covariance.
    pub fn parameters(&self) -> usize {
        let dim = self.dim();
        dim + match self.covariance.kind() {
            Kind::Spherical => 1,
            Kind::Diagonal => dim,
            Kind::Full => dim * (dim + 1) / 2,
        }
    }

    /// The entropy in nats, on the support.
    pub fn entropy(&self) -> f64 {
        let (log_det, rank) = self.covariance.log_det_and_rank();
        (log_det + (DoubleDouble::LN_2PI + 1.0) * rank as f64).to_f64() / 2.0
    }

    /// The lower and upper ends of the central interval that holds `level` of each variable.
    pub fn interval(&self, level: f64) -> Result<[Array1<f64>; 2]> {
        let reach = self.covariance.sd() * radius(1, level)?;
        Ok([self.mean() - &reach, self.mean() + &reach])
    }

    /// The Mahalanobis radius of the ellipsoid that holds `level`.
    pub fn radius(&self, level: f64) -> Result<f64> {
        radius(self.covariance.rank(), level)
    }
}

fn radius(rank: usize, level: f64) -> Result<f64> {
    require!(0.0 < level && level < 1.0, "a level must lie between 0 and 1, but it is {level}");
    Ok(ChiSquared::new(rank as u64).quantile(level).sqrt())
}
