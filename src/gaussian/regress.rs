//! The conditional of some variables as a function of the others.

use ndarray::Axis;

use super::{Gaussian, Map, Sensor};
use crate::covariance::check_entries;
use crate::error::require;
use crate::linalg::{self, in_precision};
use crate::{Error, Result};

impl Gaussian {
    /// The map from the variables at the positions `on` to the distribution of the others.
    pub fn regress(&self, on: &[usize]) -> Result<Map> {
        let sensor = Sensor::of_variables(&self.variables, on, None)?;
        let others = self.variables.complement(on);
        require!(!on.is_empty(), "there is no variable to regress on");
        require!(!others.is_empty(), "every variable is an input, so none is left to predict");
        check_entries(others.len(), on.len())?;
        let variables = (sensor.readings().clone(), self.variables.subset(&others)?);
        let map = in_precision!(self.covariance.affords_extended(), T => {
            let updated = sensor.update::<T>(&self.covariance, &Vec::from_iter(0..on.len()), &others);
            let (update, noise) = updated.map_err(|error| error.named(&variables.1))?;
            if let Some(&k) = update.innovation.dependent().first() {
                return Err(Error::DependentInputs(self.variables.label(on[k])));
            }
            let own_mean = linalg::cast(&self.mean.select(Axis(0), &others));
            Map::computed(variables, update.slopes(), own_mean, Some(noise))?
        });
        map.with_offset_at(&-self.mean.select(Axis(0), on))
    }
}
