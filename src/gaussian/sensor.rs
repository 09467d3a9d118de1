//! What is observed: some of the variables or a function of them, with or without noise.

use ndarray::{Array1, Array2};

use super::map::Linear;
use super::{Evidence, Gaussian, Map};
use crate::covariance::{Expected, Overlap, Update, Violation};
use crate::error::require;
use crate::linalg::{self, DoubleDouble, Real, Stored};
use crate::wording::{plural, to_digits};
use crate::{Covariance, Error, Result, Variables};

/// Readings that depend linearly on the variables of a Gaussian. Any of them may be absent.
#[derive(Clone, Debug)]
pub struct Sensor {
    pub(crate) source: Source,
    readings: Variables,
    pub(crate) noise: Covariance,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Variables(Vec<usize>),
    /// It has a column for every variable.
    Map(Box<Map>),
}

impl Sensor {
    /// Reads the variables at these positions. The `noise` is in their order.
    pub fn of_variables(variables: &Variables, positions: &[usize], noise: Option<Covariance>) -> Result<Self> {
        Self::new(Source::Variables(positions.to_vec()), variables.subset(positions)?, noise)
    }

    /// Reads the outputs of a map of these variables, with the map's noise.
    pub fn of_map(variables: &Variables, map: &Map) -> Result<Self> {
        Self::new(Source::Map(Box::new(map.over(variables)?)), map.outputs.clone(), map.noise.clone())
    }

    fn new(source: Source, readings: Variables, noise: Option<Covariance>) -> Result<Self> {
        let noise = noise.map_or_else(|| Covariance::spherical(0.0, readings.count()), Ok)?;
        let (count, size) = (readings.count(), noise.dim());
        require!(count == size, "the noise is {size}×{size}, for {}", plural(count, "observed variable"));
        Ok(Self { source, readings, noise })
    }

    /// What it reads.
    pub fn readings(&self) -> &Variables {
        &self.readings
    }

    /// Whether updating a covariance by this many readings is cheap enough for double-double.
    pub(crate) fn affords_extended(&self, covariance: &Covariance, count: usize) -> bool {
        let (dim, width) = covariance.shape();
        let added = if matches!(self.source, Source::Map(_)) { count } else { self.noise.shape().1.min(count) };
        covariance.affords_extended() && linalg::affords_extended(dim.max(count), width.max(added))
    }

    /// The map's rows for the readings that are `present`, and the positions of those among `dim` variables and them.
    pub(crate) fn rows<T: Real>(&self, present: &[usize], dim: usize) -> (Option<Array2<T>>, Vec<usize>) {
        match &self.source {
            Source::Variables(positions) => (None, present.iter().map(|&k| positions[k]).collect()),
            Source::Map(map) => {
                (Some(linalg::select_rows(&map.matrix_in(), present)), (dim..dim + present.len()).collect())
            }
        }
    }

    /// The same rows for any sensor.
    pub(crate) fn matrix<T: Real>(&self, present: &[usize], dim: usize) -> Array2<T> {
        let (matrix, positions) = self.rows(present, dim);
        matrix.unwrap_or_else(|| linalg::by_rows((positions.len(), dim), |k, row| row[positions[k]] = T::ONE))
    }

    /// The update by the readings that are `present`, for the variables to `keep`.
    pub(crate) fn update<T: Real>(
        &self,
        prior: &Covariance,
        present: &[usize],
        keep: &[usize],
    ) -> Result<(Update<T>, Covariance)> {
        let (matrix, first) = self.rows(present, prior.dim());
        let overlap = Overlap { first: &first, second: &Vec::from_iter(0..present.len()), keep };
        prior.fuse(matrix.as_ref(), &self.noise.select(present), &overlap)
    }

    /// The covariance of all readings, unless it would lose a low rank.
    pub(crate) fn covariance(&self, prior: &Covariance) -> Option<Covariance> {
        let is_thin = prior.low_rank().is_some() && !linalg::affords_extended(prior.dim(), prior.dim());
        match &self.source {
            _ if is_thin => None,
            Source::Variables(positions) => prior.select(positions).scaled_plus(1.0, Some(&self.noise)).ok(),
            Source::Map(map) => {
                prior.propagate(&Stored::of_shared(&map.matrix_in::<f64>()), Some(&self.noise), false).ok()
            }
        }
    }

    /// The readings that are `present`, from what is expected of the `variables`.
    pub(crate) fn expected<T: Real>(&self, variables: &Expected<f64>, present: &[usize]) -> Expected<T> {
        let means = match &self.source {
            Source::Variables(positions) => present.iter().map(|&k| variables.means[positions[k]].into()).collect(),
            Source::Map(map) => {
                let all = map.at(&variables.means.clone().into(), |_| false);
                present.iter().map(|&k| T::from_extended(all[k])).collect()
            }
        };
        Expected { means, terms: self.terms(&variables.terms, present) }
    }

    /// The size of their terms, for variables of these `sizes`. A relation that reads 0 holds only to their rounding.
    pub(crate) fn terms(&self, sizes: &[f64], present: &[usize]) -> Vec<f64> {
        let size = |k: usize| match &self.source {
            Source::Variables(positions) => sizes[positions[k]].abs(),
            Source::Map(map) => match &map.linear {
                Linear::Scale(factor) => (factor * sizes[k]).abs(),
                Linear::Matrix(matrix) => {
                    matrix.row(k).iter().zip(sizes).map(|(slope, size)| slope.abs() * size.abs()).sum()
                }
            },
        };
        present.iter().map(|&k| size(k)).collect()
    }

    pub(crate) fn impossible(&self, reading: usize, found: f64, violation: Violation) -> Error {
        let expected = found - violation.excess;
        // The subtraction leaves rounding in the last digits, which would only distract.
        let expected = Some(to_digits(expected, 13)).filter(|&short| short != found).unwrap_or(expected);
        let variable = match &self.source {
            Source::Variables(positions) if !self.readings.is_named() => positions[reading].into(),
            _ => self.readings.label(reading),
        };
        Error::Impossible { variable, expected, found }
    }
}

impl Gaussian {
    /// The mean and the evidence after an update, in which the shared variables of the second operand have these `values`.
    pub(crate) fn updated<T: Real>(
        update: &Update<T>,
        before: impl Iterator<Item = f64>,
        expected: &Expected<T>,
        values: impl Iterator<Item = f64>,
    ) -> Result<(Array1<f64>, Evidence), Violation> {
        let values = linalg::column(values.map(T::from));
        let updated = update.apply(&Vec::from_iter(before.map(T::from)), expected, &values);
        updated.violation.map_or(Ok(()), Err)?;
        let chi2: DoubleDouble = updated.chi2[0].into();
        let evidence = Evidence::of_mismatch(chi2, update.innovation.rank(), update.innovation.log_det());
        Ok((updated.means.iter().map(|mean| mean.to_f64()).collect(), evidence))
    }
}
