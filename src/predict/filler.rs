//! Filling the blanks of a row with their expected readings, which changes no mean.
//!
//! Scattered blanks make nearly every row a pattern of its own. Filled, they all share the update for a whole row.

use std::sync::OnceLock;

use ndarray::Array2;

use super::cache::Cache;
use super::latent::Latent;
use super::precision::{Blanks, Precision};
use super::subsets::{Present, Subsets};
use crate::gaussian::Source;
use crate::{Covariance, Kind, Sensor, linalg};

pub enum Filler {
    ByFactors(Box<Latent>),
    ByMatrix(Box<ByMatrix>),
}

/// Works on the blanks or on the other readings, whichever are fewer.
pub struct ByMatrix {
    readings: Covariance,
    /// The gains of the wanted variables on a whole row, and the standard deviations that it leaves.
    gains: Array2<f64>,
    sd: Vec<f64>,
    precision: OnceLock<Option<Precision>>,
    subsets: OnceLock<Option<Subsets>>,
    /// Each with the standard deviations.
    blanks: Cache<(Blanks, Vec<f64>)>,
    present: Cache<Option<(Present, Vec<f64>)>>,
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
            return Some(Self::ByFactors(Box::new(latent)));
        }
        let readings = sensor.covariance(prior).filter(|own| own.kind() == Kind::Full)?;
        let (gains, sd) =
            if wanted.is_empty() { (Array2::zeros((0, sensor.noise.dim())), Vec::new()) } else { whole() };
        let (precision, subsets, blanks, present) = Default::default();
        Some(Self::ByMatrix(Box::new(ByMatrix { readings, gains, sd, precision, subsets, blanks, present })))
    }

    /// The blanks of a row, if they are worth filling.
    pub fn blanks(prior: &Covariance, row: &[f64]) -> Option<Vec<usize>> {
        let (blanks, width) = (Vec::from_iter((0..row.len()).filter(|&k| row[k].is_nan())), row.len());
        // Other rows are likely to have the same long run of blanks, and then share one product.
        let is_long_run = blanks.last()? - blanks[0] < blanks.len() && 3 * blanks.len() > width;
        (!is_long_run || linalg::affords_extended(width, width) || prior.low_rank().is_some()).then_some(blanks)
    }

    /// Gives the standard deviations, unless the readings are ill conditioned or may contradict each other.
    pub fn fill(&self, blanks: Vec<usize>, row: &mut [f64], expected: &[f64]) -> Option<Vec<f64>> {
        match self {
            Self::ByFactors(latent) => latent.fill(&blanks, row, expected),
            Self::ByMatrix(own) if 2 * blanks.len() <= row.len() => {
                own.by_blanks(blanks, row, expected).or_else(|| own.by_present(row, expected))
            }
            Self::ByMatrix(own) => own.by_present(row, expected).or_else(|| own.by_blanks(blanks, row, expected)),
        }
    }
}

impl ByMatrix {
    fn by_blanks(&self, blanks: Vec<usize>, row: &mut [f64], expected: &[f64]) -> Option<Vec<f64>> {
        let precision = self.precision.get_or_init(|| Precision::of(&self.readings)).as_ref()?;
        let prepare = || {
            let (size, blanks) = (blanks.len().pow(2) + self.sd.len(), precision.blanks(blanks).ok_or(())?);
            let sd = precision.sd(&blanks, &self.gains).into_iter().zip(&self.sd).map(|(added, own)| own.hypot(added));
            Ok::<_, ()>(((blanks, sd.collect()), size))
        };
        let (blanks, sd) = &*self.blanks.get(&presence(row), prepare).ok()?;
        precision.fill(blanks, row, expected);
        Some(sd.clone())
    }

    fn by_present(&self, row: &mut [f64], expected: &[f64]) -> Option<Vec<f64>> {
        let subsets = self.subsets.get_or_init(|| Subsets::of(&self.readings, &self.gains)).as_ref()?;
        let prepare = || {
            let positions = Vec::from_iter((0..row.len()).filter(|&k| !row[k].is_nan()));
            let present = subsets.present(&positions).and_then(|own| subsets.sd(&own, &self.sd).map(|sd| (own, sd)));
            Ok::<_, ()>((present, positions.len().pow(2) + self.sd.len()))
        };
        let known = self.present.get(&presence(row), prepare).ok()?;
        let (present, sd) = known.as_ref().as_ref()?;
        subsets.fill(present, row, expected).map(|()| sd.clone())
    }
}

fn presence(row: &[f64]) -> Vec<bool> {
    row.iter().map(|value| !value.is_nan()).collect()
}
