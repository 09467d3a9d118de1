//! The rounding of the means, which are the offsets of any relation. A spec does not say how they were computed.

use ndarray::Array1;

use super::Gaussian;
use crate::Covariance;
use crate::covariance::Expected;
use crate::linalg::Real;
use crate::linalg::tolerance::{self, BUILT_UP, EVIDENT_MARGIN, ROUNDING};

impl Gaussian {
    /// For each mean, the size of the terms that it came from. Those of a fit are its rows.
    pub(crate) fn term_sizes(&self) -> Vec<f64> {
        let mut sizes = self.mean.abs();
        if self.fitted.is_some() && self.covariance.may_have_relations() {
            sizes.zip_mut_with(&self.covariance.sd(), |size, sd| *size = size.max(EVIDENT_MARGIN * sd));
        }
        sizes.to_vec()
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

    /// Sets to 0 the updated `means` that are only the rounding of those at these `positions` before, whose terms
    /// have these `sizes`. A relation would keep that as its offset. It must also be nothing beside the new standard
    /// deviation, or for a constant the former.
    pub(super) fn drop_cancelled(
        &self,
        means: &mut Array1<f64>,
        positions: &[usize],
        sizes: &[f64],
        updated: &Covariance,
    ) {
        for (row, (mean, &i)) in means.iter_mut().zip(positions).enumerate() {
            let is_rounding = mean.abs() <= EVIDENT_MARGIN * tolerance::input_error(self.mean[i])
                || mean.abs() <= ROUNDING * sizes[i] && (self.fitted.is_some() || tolerance::is_computed(self.mean[i]));
            if is_rounding && *mean != 0.0 {
                let [former, sd] = [self.covariance.entry(i, i), updated.entry(row, row)].map(f64::sqrt);
                let share = if sd == 0.0 || updated.may_have_relations() {
                    BUILT_UP * ROUNDING
                } else {
                    tolerance::last_digit::<f64>()
                };
                *mean = tolerance::zero_within(share * if sd > 0.0 { sd } else { former }, *mean);
            }
        }
    }
}
