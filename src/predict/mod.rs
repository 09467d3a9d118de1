//! Conditioning on each row of a table: one update for each pattern of blanks, applied to all its rows.

mod cache;
mod filler;
mod latent;
mod precision;
mod subsets;

use std::sync::{Arc, OnceLock};

use ndarray::{Array2, ArrayRef2, s};

use crate::covariance::{Expected, Update};
use crate::gaussian::{FEW_MULTIPLICATIONS, in_groups, until_overflow};
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::{Answers, Error, Gaussian, Result, Sensor};
use cache::Cache;
use filler::Filler;

/// Up to this many readings, the patterns are too few for their cost to matter.
const FEW_READINGS: usize = 12;

/// A Gaussian made ready to be conditioned on rows, from [`Gaussian::predictor`].
pub struct Predictor<'a> {
    prior: &'a Gaussian,
    expected: Expected<f64>,
    sensor: &'a Sensor,
    keep: &'a [usize],
    with_sd: bool,
    patterns: Cache<Pattern>,
    /// With the expected readings.
    filler: OnceLock<Option<(Filler, Vec<f64>)>>,
}

struct Pattern {
    present: Vec<usize>,
    update: Prepared,
    cost: usize,
    expected: Expected<DoubleDouble>,
    sd: Vec<f64>,
}

enum Prepared {
    Extended(Update<DoubleDouble>),
    Double(Update<f64>),
}

impl Gaussian {
    /// Prepares to give the conditional mean of the variables to `keep`; and after those, if
    /// `with_sd`, their standard deviations.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian, Sensor};
    /// use ndarray::array;
    ///
    /// let joint = Gaussian::new(array![1.0, 2.0], Covariance::full(array![[2.0, 1.0], [1.0, 2.0]])?)?;
    /// let sensor = Sensor::of_variables(joint.variables(), &[0, 1], None)?;
    /// let (filled, _) = joint.predictor(&sensor, &[0, 1], false).predict(&array![[f64::NAN, 3.0]]);
    /// assert_eq!(filled, array![[1.5, 3.0]]);
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn predictor<'a>(&'a self, sensor: &'a Sensor, keep: &'a [usize], with_sd: bool) -> Predictor<'a> {
        Predictor {
            prior: self,
            expected: self.expected(),
            sensor,
            keep,
            with_sd,
            patterns: Cache::default(),
            filler: OnceLock::new(),
        }
    }
}

impl Predictor<'_> {
    /// The rows have a column for each reading, with NaN where there is none.
    pub fn predict(&self, rows: &ArrayRef2<f64>) -> Answers {
        let (mut rows, kept) = (rows.as_standard_layout(), self.keep.len());
        let mut filled = Vec::new();
        if rows.ncols() > FEW_READINGS && rows.iter().any(|value| value.is_nan()) {
            filled.extend(rows.rows_mut().into_iter().map(|mut row| self.fill(linalg::slice_mut(&mut row))));
        }
        let (count, width) = rows.dim();
        let presence = Vec::from_iter(linalg::slice(&rows).iter().map(|value| !value.is_nan()));
        let mut groups = indexmap::IndexMap::<(&[bool], bool), Vec<usize>, foldhash::fast::FixedState>::default();
        presence.chunks_exact(width).enumerate().for_each(|(row, pattern)| {
            groups.entry((pattern, filled.get(row).is_some_and(Option::is_some))).or_default().push(row)
        });
        let (mut answers, mut fault) =
            (Array2::zeros((count, kept * (1 + usize::from(self.with_sd)))), None::<(usize, Error)>);
        for ((presence, is_filled), members) in groups {
            let answered = self.pattern(presence).map_err(|error| (members[0], error)).and_then(|pattern| {
                let values = members.iter().flat_map(|&row| pattern.present.iter().map(move |&k| row * width + k));
                let values = linalg::from_rows(
                    (members.len(), pattern.present.len()),
                    values.map(|index| linalg::slice(&rows)[index]).collect(),
                );
                for &row in members.iter().filter(|_| self.with_sd) {
                    let sd = filled.get(row).and_then(Option::as_ref).unwrap_or(&pattern.sd);
                    linalg::row_mut(&mut answers, row)[kept..].copy_from_slice(sd);
                }
                let status = match &pattern.update {
                    Prepared::Extended(update) => self.apply(update, &pattern, &values, &members, &mut answers),
                    Prepared::Double(update) => self.apply(update, &pattern, &values, &members, &mut answers),
                };
                // The filler has held the readings against each other, and its own values have more rounding.
                if is_filled { Ok(()) } else { status }
            });
            fault = fault.into_iter().chain(answered.err()).min_by_key(|&(row, _)| row);
        }
        answers.slice_collapse(s![..fault.as_ref().map_or(count, |&(row, _)| row), ..]);
        until_overflow(answers, fault.map(|(_, error)| error), |column| {
            self.prior.variables.label(self.keep[column % kept])
        })
    }

    fn apply<T: Real>(
        &self,
        update: &Update<T>,
        pattern: &Pattern,
        values: &Array2<f64>,
        members: &[usize],
        answers: &mut Array2<f64>,
    ) -> Result<(), (usize, Error)> {
        let before = Vec::from_iter(self.keep.iter().map(|&i| T::from(self.prior.mean[i])));
        let means = pattern.expected.means.iter().map(|&value| T::from_extended(value)).collect();
        let (expected, mut fault) = (Expected { means, terms: pattern.expected.terms.clone() }, None);
        in_groups::<T>(values, pattern.cost, |taken, points| {
            let updated = update.apply(&before, &expected, &points);
            for (column, means) in linalg::slice(&updated.means).chunks_exact(points.ncols()).enumerate() {
                members[taken.clone()]
                    .iter()
                    .zip(means)
                    .for_each(|(&row, mean)| answers[[row, column]] = mean.to_f64());
            }
            if let (Some(violation), None) = (updated.violation, &fault) {
                let found = points[[violation.position, violation.point]].to_f64();
                fault = Some((
                    members[taken.start + violation.point],
                    self.sensor.impossible(pattern.present[violation.position], found, violation),
                ));
            }
        });
        fault.map_or(Ok(()), Err)
    }

    fn fill(&self, row: &mut [f64]) -> Option<Vec<f64>> {
        let blanks = Filler::blanks(&self.prior.covariance, row)?;
        let (filler, expected) = self.filler.get_or_init(|| self.filler()).as_ref()?;
        filler.fill(blanks, row, expected)
    }

    fn filler(&self) -> Option<(Filler, Vec<f64>)> {
        let count = self.sensor.readings().count();
        let whole = self.pattern(&vec![true; count]).ok()?;
        let gains = || match &whole.update {
            Prepared::Extended(update) => linalg::convert(update.gains(count)),
            Prepared::Double(update) => update.gains(count),
        };
        let wanted = if self.with_sd { self.keep } else { &[] };
        let filler = Filler::of(&self.prior.covariance, self.sensor, wanted, || (gains(), whole.sd.clone()))?;
        Some((filler, whole.expected.means.iter().map(|value| value.to_f64()).collect()))
    }

    fn pattern(&self, presence: &[bool]) -> Result<Arc<Pattern>> {
        self.patterns.get(presence, || {
            let (present, prior) =
                (Vec::from_iter((0..presence.len()).filter(|&k| presence[k])), &self.prior.covariance);
            in_precision!(self.sensor.affords_extended(prior, present.len()), T => {
                let (update, rest) = self.sensor.update::<T>(prior, &present, self.keep)?;
                let cost = update.innovation.cost() + update.explained.len();
                let update = match cost <= FEW_MULTIPLICATIONS && T::IS_EXTENDED {
                    true => Prepared::Extended(self.sensor.update(prior, &present, self.keep)?.0),
                    false => Prepared::Double(update.for_points()),
                };
                let (expected, sd) = (self.sensor.expected(&self.expected, &present), rest.sd().to_vec());
                Ok((Pattern { present, update, cost, expected, sd }, 2 * cost + 8 * self.keep.len()))
            })
        })
    }
}
