//! Conditioning on each row of a table: one update for each pattern of blanks, applied to all its rows.
//!
//! Scattered blanks make nearly every row a pattern of its own. Those are first filled with their expected
//! readings, which changes no mean, so that all such rows share the update for a whole row.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use ndarray::{Array2, ArrayRef2, s};

use super::points::{FEW_MULTIPLICATIONS, in_groups};
use super::{Gaussian, Sensor};
use crate::covariance::{Blanks, Precision, Update};
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::parallel::lock;
use crate::{Error, Result};

/// What is prepared for each pattern of blanks, and about the count of numbers in all that.
struct Cache<T>(Mutex<(ByPattern<T>, usize)>);
type ByPattern<T> = HashMap<Vec<bool>, Arc<T>>;

/// About the most numbers in the updates that are kept for later rows.
const MOST_KEPT: usize = 1 << 21;

/// Up to this many readings, the patterns are too few for their cost to matter.
const FEW_READINGS: usize = 12;

/// A Gaussian made ready to be conditioned on rows, from [`Gaussian::predictor`].
pub struct Predictor<'a> {
    prior: &'a Gaussian,
    sensor: &'a Sensor,
    keep: &'a [usize],
    with_sd: bool,
    patterns: Cache<Pattern>,
    filler: OnceLock<Option<Filler>>,
}

struct Filler {
    /// Of all readings.
    precision: Precision,
    expected: Vec<f64>,
    /// Those of the kept variables on a whole row, if standard deviations are wanted.
    gains: Array2<f64>,
    /// With what they add to each standard deviation.
    blanks: Cache<(Blanks, Vec<f64>)>,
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
        Predictor { prior: self, sensor, keep, with_sd, patterns: Cache(Mutex::default()), filler: OnceLock::new() }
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
                }
            });
            fault = fault.into_iter().chain(answered.err()).min_by_key(|&(row, _)| row);
        }
        for (mut row, blanks) in answers.rows_mut().into_iter().zip(filled) {
            let added = blanks.iter().flat_map(|blanks| &blanks.1);
            row.iter_mut().skip(kept).zip(added).for_each(|(sd, &added)| *sd = sd.hypot(added));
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

    /// Fills the blanks of a row, unless they are too many or the readings are ill conditioned.
    fn fill(&self, row: &mut [f64]) -> Option<Arc<(Blanks, Vec<f64>)>> {
        let (presence, width) = (Vec::from_iter(row.iter().map(|value| !value.is_nan())), row.len());
        let blanks = Vec::from_iter((0..width).filter(|&k| !presence[k]));
        let most = if linalg::affords_extended(width, width) { 3 * width / 4 } else { width / 3 };
        (1..=most).contains(&blanks.len()).then_some(())?;
        let Filler { precision, expected, gains, blanks: known } =
            self.filler.get_or_init(|| self.filler()).as_ref()?;
        let prepare = || {
            let (size, blanks) = (blanks.len().pow(2) + gains.nrows(), precision.blanks(blanks).ok_or(())?);
            let added = precision.sd(&blanks, gains);
            Ok::<_, ()>(((blanks, added), size))
        };
        let own = known.get(&presence, prepare).ok()?;
        precision.fill(&own.0, row, expected);
        Some(own)
    }

    fn filler(&self) -> Option<Filler> {
        let precision = Precision::of(&self.sensor.covariance(&self.prior.covariance)?)?;
        let count = self.sensor.readings().count();
        let whole = self.pattern(&vec![true; count]).ok()?;
        let gains = match &whole.update {
            _ if !self.with_sd => Array2::zeros((0, count)),
            Prepared::Extended(update) => linalg::convert(update.gains(count)),
            Prepared::Double(update) => update.gains(count),
        };
        let expected = whole.expected.iter().map(|value| value.to_f64()).collect();
        Some(Filler { precision, expected, gains, blanks: Cache(Mutex::default()) })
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
                let (expected, sd) = (self.sensor.expected(&self.prior.mean, &present), rest.sd().to_vec());
                Ok((Pattern { present, update, cost, expected, sd }, 2 * cost + 8 * self.keep.len()))
            })
        })
    }
}

impl<T> Cache<T> {
    /// `prepare` also gives about the count of numbers in what it makes.
    fn get<E>(&self, presence: &[bool], prepare: impl FnOnce() -> Result<(T, usize), E>) -> Result<Arc<T>, E> {
        if let Some(known) = lock(&self.0).0.get(presence) {
            return Ok(known.clone());
        }
        let (made, own_size) = prepare()?;
        let ((known, size), made) = (&mut *lock(&self.0), Arc::new(made));
        *size += own_size + 200;
        if *size > MOST_KEPT {
            (*known, *size) = (HashMap::new(), 0);
        }
        known.insert(presence.to_vec(), made.clone());
        Ok(made)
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
