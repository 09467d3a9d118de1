//! The density at many points: the whitener is made accurate once, and the points stream through it.

use std::sync::OnceLock;

use ndarray::ArrayRef2;

use super::points::{FEW_MULTIPLICATIONS, in_groups};
use super::{Evidence, Gaussian};
use crate::checks::Predictive;
use crate::covariance::{Expected, Whitener};
use crate::linalg::{DoubleDouble, Real, in_precision};

/// A Gaussian made ready to score points, from [`Gaussian::density`].
pub struct Density {
    whitening: Whitening,
    /// The log density at the mean.
    peak: f64,
    gaussian: Gaussian,
    rank: usize,
    predictive: OnceLock<Predictive>,
}

enum Whitening {
    Extended(Whitener<DoubleDouble>, Expected<DoubleDouble>),
    Double(Whitener<f64>, Expected<f64>),
}

impl Gaussian {
    /// Prepares to evaluate the density. A singular Gaussian has its density on its support.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let line = Gaussian::new(array![0.0, 0.0], Covariance::full(array![[2.0, 2.0], [2.0, 2.0]])?)?;
    /// let distances = line.density().mahalanobis_sq(&array![[1.0, 1.0], [1.0, 0.0]]);
    /// assert_eq!(distances, [0.5, f64::INFINITY]);
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn density(&self) -> Density {
        in_precision!(self.covariance.affords_extended(), T => {
            let whitener = self.covariance.whitener::<T>();
            let (rank, log_det) = (whitener.rank(), whitener.log_det());
            let whitening = match whitener.cost() {
                ..=FEW_MULTIPLICATIONS => Whitening::Extended(self.covariance.whitener(), self.expected()),
                _ => Whitening::Double(whitener.for_points(), self.expected()),
            };
            let peak = Evidence::of_mismatch(DoubleDouble::ZERO, rank, log_det).log();
            Density { whitening, peak, gaussian: self.clone(), rank, predictive: OnceLock::new() }
        })
    }
}

impl Density {
    /// The squared Mahalanobis distance of each row. It is infinite off the support.
    ///
    /// # Panics
    ///
    /// If the rows do not have one value for each variable.
    pub fn mahalanobis_sq(&self, points: &ArrayRef2<f64>) -> Vec<f64> {
        assert_eq!(points.ncols(), self.gaussian.dim(), "one column for each variable");
        match &self.whitening {
            Whitening::Extended(whitener, expected) => Self::distances(whitener, expected, points),
            Whitening::Double(whitener, expected) => Self::distances(whitener, expected, points),
        }
    }

    fn distances<T: Real>(whitener: &Whitener<T>, expected: &Expected<T>, rows: &ArrayRef2<f64>) -> Vec<f64> {
        let mut distances = Vec::with_capacity(rows.nrows());
        in_groups(rows, whitener.cost(), |taken, points| {
            let mut scores = whitener.score(points, expected);
            scores.violations.iter().for_each(|violation| scores.distances[violation.point] = f64::INFINITY.into());
            // NaN can only come from an overflow.
            distances
                .extend(scores.distances[..taken.len()].iter().map(|distance| distance.to_f64().min(f64::INFINITY)));
        });
        distances
    }

    /// The log density of a point at this squared distance.
    pub fn logpdf(&self, mahalanobis_sq: f64) -> f64 {
        self.peak - 0.5 * mahalanobis_sq
    }

    /// The chance of a point at least this far out. For a fit, it allows for the error of the fit.
    pub fn p_value(&self, mahalanobis_sq: f64) -> f64 {
        self.predictive.get_or_init(|| Predictive::new(&self.gaussian, self.rank)).upper_tail(mahalanobis_sq)
    }
}
