//! Conditioning on observed values, exact or noisy.

use super::{Gaussian, Sensor, Source};
use crate::covariance::Expected;
use crate::error::require;
use crate::linalg::tolerance::HARMLESS;
use crate::linalg::{Real, in_precision};
use crate::{Covariance, Error, Result};

impl Gaussian {
    /// The distribution of the other variables, given exact values at some positions.
    pub fn condition(&self, given: &[(usize, f64)]) -> Result<Self> {
        let (observed, readings) = as_readings(given);
        let sensor = Sensor::of_variables(&self.variables, &observed, None)?;
        let others = self.variables.complement(&observed);
        if others.is_empty() {
            return Err(Error::NothingLeft);
        }
        self.measure_some(&sensor, &readings, &others)
    }

    /// The Kalman update for values measured with `noise`, which is in the order of `given`.
    /// Every variable stays.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let vague = Gaussian::new(array![0.0], Covariance::spherical(1e40, 1)?)?;
    /// let updated = vague.observe(&[(0, 7.0)], &Covariance::spherical(2.0, 1)?)?;
    /// assert_eq!((updated.mean()[0], updated.covariance().entry(0, 0)), (7.0, 2.0));
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn observe(&self, given: &[(usize, f64)], noise: &Covariance) -> Result<Self> {
        let (observed, readings) = as_readings(given);
        self.measure(&Sensor::of_variables(&self.variables, &observed, Some(noise.clone()))?, &readings)
    }

    /// The same for some readings of a sensor, each with its position among them.
    pub fn measure(&self, sensor: &Sensor, readings: &[(usize, f64)]) -> Result<Self> {
        self.measure_some(sensor, readings, &Vec::from_iter(0..self.dim()))
    }

    fn measure_some(&self, sensor: &Sensor, readings: &[(usize, f64)], keep: &[usize]) -> Result<Self> {
        require!(!readings.is_empty(), "no value is given");
        require!(readings.iter().all(|(_, value)| value.is_finite()), "observed values must be finite");
        let (present, values): (Vec<usize>, Vec<f64>) = readings.iter().copied().unzip();
        sensor.readings().subset(&present)?;
        let variables = self.variables.subset(keep)?;
        let prior = self.expected();
        in_precision!(sensor.affords_extended(&self.covariance, present.len()), T => {
            let (update, covariance) = sensor.update::<T>(&self.covariance, &present, keep).map_err(|error| error.named(&variables))?;
            let (before, expected) = (keep.iter().map(|&i| self.mean[i]), sensor.expected(&prior, &present));
            let (mut mean, evidence) = Self::updated(&update, before, &expected, values.iter().copied())
                .map_err(|violation| sensor.impossible(present[violation.position], values[violation.position], violation))?;
            if !T::IS_EXTENDED && sensor.noise.is_zero() && matches!(sensor.source, Source::Map(_)) {
                // One step of refinement. Doubles leave rounding where means cancel, and a later step would refuse the same readings.
                let again = sensor.expected(&Expected { means: mean.to_vec(), terms: prior.terms.clone() }, &present);
                let refined = Self::updated(&update, mean.iter().copied(), &again, values.iter().copied()).ok();
                mean = refined.filter(|(_, miss)| miss.chi2() < HARMLESS).map_or(mean, |(refined, _)| refined);
            }
            self.drop_cancelled(&mut mean, keep, &prior.terms, &covariance);
            let posterior = Self::computed(variables, mean, Ok(covariance), evidence.after(&[self.evidence]))?;
            Ok(posterior.after_update(&update, keep.iter().map(|&i| prior.terms[i]), &expected, &values))
        })
    }
}

fn as_readings(given: &[(usize, f64)]) -> (Vec<usize>, Vec<(usize, f64)>) {
    given.iter().enumerate().map(|(k, &(position, value))| (position, (k, value))).unzip()
}
