//! The conditional of some variables as a function of the others.

use ndarray::Axis;

use super::{Gaussian, Map, mean};
use crate::covariance::{Rank, check_map_size};
use crate::error::require;
use crate::linalg::{self, Matrix, Wide};
use crate::{Covariance, Error, Result};

impl Gaussian {
    /// The map from the variables at the positions `on` to the distribution of the others.
    pub fn regress(&self, on: &[usize]) -> Result<Map> {
        let inputs = self.variables.subset(on)?;
        let others = self.variables.complement(on);
        require!(!on.is_empty(), "there is no variable to regress on");
        require!(!others.is_empty(), "every variable is an input, so none is left to predict");
        let sd = self.covariance.sd();
        let check_independent = |dependent: &[usize]| match dependent.first() {
            Some(&k) => Err(Error::DependentInputs(self.variables.label(on[k]))),
            None => Ok(()),
        };
        let (mut matrix, noise) = if self.covariance.as_diagonal().is_some() {
            check_independent(self.covariance.select(on)?.whitener().dependent())?;
            check_map_size(others.len(), on.len())?;
            (Matrix::zeros((others.len(), on.len())), self.covariance.select(&others))
        } else {
            let split = self.covariance.split(on)?;
            check_independent(split.observed.dependent())?;
            (split.observed.coefficients(&split.explained), Covariance::from_root(split.residual, 0))
        };
        let outputs = self.variables.subset(&others)?;
        let noise = noise.map_err(|error| error.named(&outputs))?;
        for ((i, j), slope) in matrix.indexed_iter_mut() {
            let (effect, scale) = (slope.size() * sd[on[j]], sd[others[i]]);
            let is_noise = noise.entry(i, i) == 0.0 && effect <= Rank::ROUNDED.noise * scale;
            if is_noise || linalg::unless_residue(effect, scale) == 0.0 {
                *slope = Wide::ZERO;
            }
        }
        let own_mean = self.mean.select(Axis(0), &others);
        let offset = mean::affine(&matrix, &-self.mean.select(Axis(0), on), &own_mean, &noise);
        Map::computed((inputs, outputs), matrix, offset, Some(Ok(noise)))
    }
}
