//! Distances between two Gaussians.

use super::Gaussian;
use crate::Result;
use crate::linalg;

/// How far apart two Gaussians A and B are, from [`Gaussian::compare`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// The Kullback-Leibler divergence KL(A‖B), in nats. Infinite if the supports differ.
    pub kl: f64,
    /// KL(B‖A).
    pub kl_reverse: f64,
    /// The Bhattacharyya distance.
    pub bhattacharyya: f64,
    /// √(1 − exp(−bhattacharyya)), between 0 and 1.
    pub hellinger: f64,
    /// The Wasserstein distance W₂, in the variables' units.
    pub wasserstein: f64,
    /// The largest difference of a mean or covariance entry, in A's standard deviations.
    pub max_diff: f64,
}

impl Gaussian {
    /// Compares with `other`, aligned by name if both have names.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        let other = other.aligned_to(&self.variables)?;
        let (a, b, gap) = (&self.covariance, &other.covariance, &other.mean - &self.mean);
        if a.is_same(b) && self.mean == other.mean {
            return Ok(Comparison::default());
        }
        let means = gap.iter().zip(a.sd()).map(|(gap, sd)| if *gap == 0.0 { 0.0 } else { gap.abs() / sd });
        let max_diff = linalg::largest(means).max(a.largest_difference(b)?);
        let all = Vec::from_iter(0..self.dim());
        let [a, b] = self.reconciled(&other, [&all; 2]);
        let (divergences, transport) =
            a.distances(&b, [&self.mean, &other.mean], &self.expected_of::<f64>(&other, [&all; 2]).terms)?;
        // NaN comes from an overflow, or from supports that differ.
        let overflowing = |value: f64| if value.is_nan() { f64::INFINITY } else { value };
        let [kl, kl_reverse, bhattacharyya] = divergences.map(overflowing);
        Ok(Comparison {
            kl,
            kl_reverse,
            bhattacharyya,
            hellinger: (-(-bhattacharyya).exp_m1()).sqrt(),
            wasserstein: overflowing(linalg::norm(linalg::slice(&gap)).hypot(transport)),
            max_diff,
        })
    }
}
