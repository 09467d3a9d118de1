//! Turning onto the principal axes.

use ndarray::Array1;

use super::{Gaussian, Map};
use crate::{Axes, Covariance, Error, Result, Variables, linalg};

impl Gaussian {
    /// The map onto the first `count` principal axes, from the mean. If `whiten`, each is in its standard deviations.
    pub fn axes_map(&self, count: usize, whiten: bool) -> Result<Map> {
        let (axes, names) = self.named_axes(count, whiten)?;
        let matrix = linalg::scale_rows(axes.rotation, |i| if whiten { axes.variances[i].sqrt().recip() } else { 1.0 });
        Ok(Map::computed((self.variables.clone(), names), matrix, Array1::zeros(count), None)?.around(self.mean()))
    }

    /// The distribution of that map's outputs, which are exactly independent.
    pub fn along_axes(&self, count: usize, whiten: bool) -> Result<Self> {
        let (Axes { variances, .. }, names) = self.named_axes(count, whiten)?;
        let covariance = Covariance::diagonal(if whiten { Array1::ones(count) } else { variances });
        Self::computed(names, Array1::zeros(count), covariance, self.evidence)
    }

    /// The first principal axes with their names. To `whiten`, none may be flat.
    fn named_axes(&self, count: usize, whiten: bool) -> Result<(Axes, Variables)> {
        let axes = self.covariance.axes(count)?;
        if let Some(rank) = axes.variances.iter().position(|&variance| whiten && variance == 0.0) {
            return Err(Error::FlatAxis { rank });
        }
        Ok((axes, Variables::named((0..count).map(|i| format!("axis{i}")))?))
    }
}
