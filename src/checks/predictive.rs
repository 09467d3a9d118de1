//! How far out a new row lies by chance, also where the Gaussian is only an estimate.

use crate::Gaussian;
use crate::special::{ChiSquared, FDistribution, StudentSum};
use crate::{Error, Kind, Result};

/// The distribution of a new row's squared Mahalanobis distance. The factors take that distance to
/// the statistic of each kind of fit.
pub(crate) enum Predictive {
    Exact(ChiSquared),
    Hotelling(FDistribution, f64),
    Diagonal(StudentSum, f64),
    /// The rows span so little that a new one may lie anywhere.
    Unknown,
}

impl Predictive {
    pub fn new(gaussian: &Gaussian, rank: usize) -> Self {
        let Some(fitted) = gaussian.fitted.filter(|fitted| rank > 0 || fitted.rows == 1) else {
            return Self::Exact(ChiSquared::new(rank as u64));
        };
        let (rows, k) = (fitted.rows as f64, rank as f64);
        // A new row differs from the fitted mean by that mean's own error too.
        let per_sum = rows / (rows + 1.0) / (rows - fitted.ddof as f64);
        match fitted.kind {
            _ if fitted.rows == 1 => Self::Unknown,
            Kind::Full if rows <= k + 1.0 && (rank < gaussian.dim() || rows <= k) => Self::Unknown,
            Kind::Full => Self::Hotelling(FDistribution::new(k, rows - k), per_sum),
            Kind::Diagonal if rank > 1 => Self::Diagonal(StudentSum::new(rank, rows - 1.0), per_sum * (rows - 1.0)),
            _ => Self::Hotelling(FDistribution::new(k, k * (rows - 1.0)), per_sum / k),
        }
    }

    pub fn upper_tail(&self, distance: f64) -> f64 {
        match self {
            Self::Exact(chi_squared) => chi_squared.upper_tail(distance),
            Self::Hotelling(fisher, factor) => fisher.tails(distance * factor).1,
            Self::Diagonal(sum, factor) => sum.upper_tail(distance * factor),
            Self::Unknown => 1.0,
        }
    }
}

impl Gaussian {
    /// Fails if this was fitted to too few rows to call any new one unusual.
    pub fn check_can_judge(&self) -> Result<()> {
        match self.fitted {
            Some(fitted) if fitted.rows <= if fitted.kind == Kind::Full { self.dim() as u64 } else { 1 } => {
                Err(Error::TooFewToJudge { rows: fitted.rows, dim: self.dim(), kind: fitted.kind })
            }
            _ => Ok(()),
        }
    }
}
