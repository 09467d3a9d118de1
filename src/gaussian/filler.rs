//! Filling the blanks of a row with their expected readings, which changes no mean.
//!
//! Scattered blanks make nearly every row a pattern of its own. Filled, they all share the update for a whole row.

use ndarray::Array2;

use super::cache::Cache;
use super::{Sensor, Source};
use crate::Covariance;
use crate::covariance::{Blanks, Latent, Precision};
use crate::linalg;

pub enum Filler {
    ByFactors(Latent),
    ByInverse {
        /// Of all readings.
        precision: Precision,
        /// Those of the wanted variables on a whole row, and the standard deviations that it leaves.
        gains: Array2<f64>,
        sd: Vec<f64>,
        known: Cache<(Blanks, Vec<f64>)>,
    },
}

impl Filler {
    /// It also gives the standard deviations of the `wanted` variables. `whole` has their gains and those for a whole row.
    pub fn of(
        prior: &Covariance,
        sensor: &Sensor,
        wanted: &[usize],
        whole: impl FnOnce() -> (Array2<f64>, Vec<f64>),
    ) -> Option<Self> {
        if let Source::Variables(positions) = &sensor.source
            && let Some(latent) = Latent::of(prior, positions, &sensor.noise, wanted)
        {
            return Some(Self::ByFactors(latent));
        }
        let precision = Precision::of(&sensor.covariance(prior)?)?;
        let (gains, sd) =
            if wanted.is_empty() { (Array2::zeros((0, sensor.noise.dim())), Vec::new()) } else { whole() };
        Some(Self::ByInverse { precision, gains, sd, known: Cache::new() })
    }

    /// Gives the standard deviations, unless the blanks are too many or the readings are ill conditioned.
    pub fn fill(&self, row: &mut [f64], expected: &[f64]) -> Option<Vec<f64>> {
        let (blanks, width) = (Vec::from_iter((0..row.len()).filter(|&k| row[k].is_nan())), row.len());
        let most = if linalg::affords_extended(width, width) { 3 * width / 4 } else { width / 3 };
        match self {
            _ if blanks.is_empty() => None,
            Self::ByFactors(latent) => latent.fill(&blanks, row, expected),
            Self::ByInverse { .. } if blanks.len() > most => None,
            Self::ByInverse { precision, gains, sd, known } => {
                let prepare = || {
                    let (size, blanks) = (blanks.len().pow(2) + sd.len(), precision.blanks(blanks).ok_or(())?);
                    let sd =
                        precision.sd(&blanks, gains).into_iter().zip(sd).map(|(added, own)| own.hypot(added)).collect();
                    Ok::<_, ()>(((blanks, sd), size))
                };
                let own = known.get(&Vec::from_iter(row.iter().map(|value| !value.is_nan())), prepare).ok()?;
                precision.fill(&own.0, row, expected);
                Some(own.1.clone())
            }
        }
    }
}
