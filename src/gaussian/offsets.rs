//! The rounding of the means, which are the offsets of any relation. A spec does not say how they were computed.

use std::cell::LazyCell;

use ndarray::Array1;

use super::Gaussian;
use crate::Covariance;
use crate::covariance::Expected;
use crate::linalg::Real;
use crate::linalg::tolerance::{self, BUILT_UP, EVIDENT_MARGIN, ROUNDING};

impl Gaussian {
    /// For each mean, the size of the terms that it came from: the rows of a fit, or else at most about itself.
    pub(crate) fn term_sizes(&self) -> Vec<f64> {
        let has_relations = self.covariance.may_have_relations();
        let size = |(i, mean): (usize, &f64)| {
            let (mean, sd) = (mean.abs(), || self.covariance.entry(i, i).sqrt());
            match self.fitted {
                Some(_) if has_relations => mean.max(BUILT_UP * sd()),
                None if has_relations && tolerance::is_computed(mean) => mean.max(BUILT_UP * mean.min(sd())),
                _ => mean,
            }
        };
        self.mean.iter().enumerate().map(size).collect()
    }

    /// What points are held against.
    pub(crate) fn expected<T: Real>(&self) -> Expected<T> {
        Expected { means: self.mean.iter().map(|&mean| mean.into()).collect(), terms: self.term_sizes() }
    }

    /// The same for the means of another Gaussian, which have terms too, at the positions that the two share.
    pub(crate) fn expected_of<T: Real>(&self, other: &Self, [own, others]: [&[usize]; 2]) -> Expected<T> {
        let [first, second] = [self, other].map(Self::term_sizes);
        let terms = own.iter().zip(others).map(|(&i, &j)| first[i].max(second[j])).collect();
        Expected { means: own.iter().map(|&i| self.mean[i].into()).collect(), terms }
    }

    /// Sets to 0 the updated `means` that are only the rounding of those at these `positions` before. A relation would
    /// keep that as its offset. Without one, it must also be below the last digit of the new standard deviation.
    pub(super) fn drop_cancelled(&self, means: &mut Array1<f64>, positions: &[usize], updated: &Covariance) {
        let is_singular = LazyCell::new(|| updated.may_have_relations());
        for (row, (mean, &i)) in means.iter_mut().zip(positions).enumerate().filter(|(_, (_, i))| **i < self.dim()) {
            let before = self.mean[i];
            if mean.abs() > BUILT_UP * BUILT_UP * tolerance::input_error(before) {
                continue;
            }
            let [former, sd] = [self.covariance.entry(i, i), updated.entry(row, row)].map(f64::sqrt);
            let error = match self.fitted.is_some() || tolerance::is_computed(before) {
                true => ROUNDING * before.abs().max(former),
                false => EVIDENT_MARGIN * tolerance::input_error(before),
            };
            let unseen = if sd == 0.0 || *is_singular {
                BUILT_UP * ROUNDING * former
            } else {
                tolerance::last_digit::<f64>() * sd
            };
            *mean = tolerance::zero_within(error.min(unseen), *mean);
        }
    }
}
