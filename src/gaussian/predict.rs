//! Conditioning on each row of a table: one update for each pattern of blanks, applied to all its rows.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use ndarray::{Array2, ArrayRef2, s};

use super::points::{FEW_MULTIPLICATIONS, in_groups};
use super::{Gaussian, Sensor, Source};
use crate::covariance::{Precision, Update};
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::parallel::lock;
use crate::{Error, Result};

/// The update for each pattern of blanks.
type Patterns = (HashMap<Vec<bool>, Arc<Pattern>>, usize);

/// About the most numbers in the updates that are kept for later rows.
const MOST_KEPT: usize = 1 << 21;

/// Up to this many variables, the patterns are too few for their cost to matter.
const FEW_VARIABLES: usize = 12;

/// A Gaussian made ready to be conditioned on rows, from [`Gaussian::predictor`].
pub struct Predictor<'a> {
    prior: &'a Gaussian,
    sensor: &'a Sensor,
    keep: &'a [usize],
    with_sd: bool,
    /// The updates by which readings are present, and the numbers in them.
    patterns: Mutex<Patterns>,
    precision: OnceLock<Option<Precision>>,
}

struct Pattern {
    present: Vec<usize>,
    update: Prepared,
    cost: usize,
    expected: Vec<DoubleDouble>,
    sd: Vec<f64>,
}

enum Prepared {
    Extended(Update<DoubleDouble>),
    Double(Update<f64>),
    /// The gains of the unknown variables, and the place of each kept one among the readings and then those.
    Regression(Array2<f64>, Vec<usize>),
}

/// The answers for a block of rows. They stop before a row that has none, and the error says why.
pub type Answers = (Array2<f64>, Option<Error>);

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
        Predictor { prior: self, sensor, keep, with_sd, patterns: Mutex::default(), precision: OnceLock::new() }
    }
}

impl Predictor<'_> {
    /// The rows have a column for each reading, with NaN where there is none.
    pub fn predict(&self, rows: &ArrayRef2<f64>) -> Answers {
        let (rows, kept) = (rows.as_standard_layout(), self.keep.len());
        let (count, width) = rows.dim();
        let presence = Vec::from_iter(linalg::slice(&rows).iter().map(|value| !value.is_nan()));
        let mut groups = indexmap::IndexMap::<&[bool], Vec<usize>, foldhash::fast::FixedState>::default();
        presence
            .chunks_exact(width)
            .enumerate()
            .for_each(|(row, pattern)| groups.entry(pattern).or_default().push(row));
        let (mut answers, mut fault) =
            (Array2::zeros((count, kept * (1 + usize::from(self.with_sd)))), None::<(usize, Error)>);
        for (presence, members) in groups {
            let answered = self.pattern(presence).map_err(|error| (members[0], error)).and_then(|pattern| {
                let values = members.iter().flat_map(|&row| pattern.present.iter().map(move |&k| row * width + k));
                let values = linalg::from_rows(
                    (members.len(), pattern.present.len()),
                    values.map(|index| linalg::slice(&rows)[index]).collect(),
                );
                members.iter().for_each(|&row| {
                    linalg::row_mut(&mut answers, row)[kept..]
                        .iter_mut()
                        .zip(&pattern.sd)
                        .for_each(|(to, &sd)| *to = sd)
                });
                match &pattern.update {
                    Prepared::Extended(update) => self.apply(update, &pattern, &values, &members, &mut answers),
                    Prepared::Double(update) => self.apply(update, &pattern, &values, &members, &mut answers),
                    Prepared::Regression(gains, places) => {
                        self.fill_in((gains, places), &pattern, &values, &members, &mut answers);
                        Ok(())
                    }
                }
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
        let (expected, mut fault) =
            (Vec::from_iter(pattern.expected.iter().map(|&value| T::from_extended(value))), None);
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

    fn fill_in(
        &self,
        (gains, places): (&Array2<f64>, &[usize]),
        pattern: &Pattern,
        values: &Array2<f64>,
        members: &[usize],
        answers: &mut Array2<f64>,
    ) {
        let deviations = linalg::mapped(values, |_, k, value| value - pattern.expected[k].to_f64());
        in_groups::<f64>(&deviations, gains.len(), |taken, points| {
            let shifts = linalg::multiply(gains, &points);
            for (point, member) in taken.enumerate() {
                let means = linalg::row_mut(answers, members[member]).iter_mut().zip(self.keep).zip(places);
                means.for_each(|((mean, &i), &place)| {
                    *mean = match place.checked_sub(values.ncols()) {
                        Some(unknown) => self.prior.mean[i] + shifts[[unknown, point]],
                        None => values[[member, place]],
                    }
                });
            }
        });
    }

    /// For exact readings of most variables, unless the prior is ill conditioned.
    fn by_precision(&self, present: &[usize]) -> Option<(Prepared, usize, Vec<f64>)> {
        let (prior, dim) = (&self.prior.covariance, self.prior.dim());
        let Source::Variables(positions) = &self.sensor.source else { return None };
        let is_cheaper = 2 * present.len() > dim || (prior.affords_extended() && 4 * present.len() > dim);
        (dim > FEW_VARIABLES && is_cheaper && self.sensor.noise.is_zero()).then_some(())?;
        let known = Vec::from_iter(present.iter().map(|&k| positions[k]));
        let unknown = self.prior.variables.complement(&known);
        let (gains, sd) = self.precision.get_or_init(|| Precision::of(prior)).as_ref()?.regress(&unknown, &known)?;
        let places = linalg::inverse_order(&[known, unknown].concat());
        let places = Vec::from_iter(self.keep.iter().map(|&i| places[i]));
        let sd = places.iter().map(|place| place.checked_sub(present.len()).map_or(0.0, |own| sd[own])).collect();
        let cost = gains.len();
        Some((Prepared::Regression(gains, places), cost, sd))
    }

    fn by_update(&self, present: &[usize]) -> Result<(Prepared, usize, Vec<f64>)> {
        let prior = &self.prior.covariance;
        in_precision!(self.sensor.affords_extended(prior, present.len()), T => {
            let (update, rest) = self.sensor.update::<T>(prior, present, self.keep)?;
            let cost = update.innovation.cost() + update.explained.len();
            let update = match cost <= FEW_MULTIPLICATIONS && T::IS_EXTENDED {
                true => Prepared::Extended(self.sensor.update(prior, present, self.keep)?.0),
                false => Prepared::Double(update.for_points()),
            };
            Ok((update, cost, rest.sd().to_vec()))
        })
    }

    fn pattern(&self, presence: &[bool]) -> Result<Arc<Pattern>> {
        if let Some(known) = lock(&self.patterns).0.get(presence) {
            return Ok(known.clone());
        }
        let present = Vec::from_iter((0..presence.len()).filter(|&k| presence[k]));
        let (update, cost, sd) = self.by_precision(&present).map_or_else(|| self.by_update(&present), Ok)?;
        let expected = self.sensor.expected(&self.prior.mean, &present);
        let pattern = Arc::new(Pattern { present, update, cost, expected, sd });
        let (known, size) = &mut *lock(&self.patterns);
        *size += 2 * pattern.cost + 8 * self.keep.len() + 200;
        if *size > MOST_KEPT {
            (*known, *size) = (HashMap::new(), 0);
        }
        known.insert(presence.to_vec(), pattern.clone());
        Ok(pattern)
    }
}

/// Cuts the answers before the first row that is not finite.
pub(crate) fn until_overflow(
    mut answers: Array2<f64>,
    fault: Option<Error>,
    label: impl Fn(usize) -> crate::Label,
) -> Answers {
    if linalg::is_finite(&answers) {
        return (answers, fault);
    }
    let (row, column) =
        answers.indexed_iter().find(|(_, value)| !value.is_finite()).map(|(place, _)| place).unwrap_or_default();
    answers.slice_collapse(s![..row, ..]);
    (answers, Some(Error::Overflow { what: "value", variable: label(column) }))
}
