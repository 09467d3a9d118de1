//! The Kalman filter: rows in, and states out.

mod conditioning;
mod drift;
mod matrices;
mod recursion;
mod redundancy;
mod smoother;
mod spread;

use ndarray::{Array2, ArrayRef2};

use crate::error::require;
use crate::gaussian::until_overflow;
use crate::linalg::{self, DoubleDouble};
use crate::{Answers, Evidence, Gaussian, Map, Result, Sensor};
use recursion::Recursion;
use smoother::History;

/// The first rows run in double-double, up to so many multiplications and rows. They are those of
/// a textbook, and those that a vague prior still rules.
const EXTENDED_WORK: usize = 2_000_000;
const EXTENDED_ROWS: usize = 500;

/// A state that moves by a map, and is observed row by row.
///
/// ```
/// use gauss::{Covariance, Filter, Gaussian, Sensor, Tracking};
/// use ndarray::array;
///
/// let prior = Gaussian::new(array![0.0], Covariance::spherical(1e20, 1)?)?;
/// let sensor = Sensor::of_variables(prior.variables(), &[0], Some(Covariance::spherical(1.0, 1)?))?;
/// let mut filter = Filter::new(&prior, None, &sensor, Tracking::default())?;
/// assert_eq!(filter.push(&array![[2.0], [f64::NAN], [4.0]]).0, array![[2.0], [2.0], [3.0]]);
/// # Ok::<(), gauss::Error>(())
/// ```
pub struct Filter<'a> {
    model: Model<'a>,
    recursion: Working,
    extended_rows: usize,
    evidence: Evidence,
    history: Option<History>,
    rows: usize,
}

/// What a [`Filter`] is to give.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracking {
    /// Whether standard deviations follow the means.
    pub with_sd: bool,
    /// Whether it remembers every row, to smooth them at the end.
    pub smooth: bool,
}

struct Model<'a> {
    prior: &'a Gaussian,
    step: Option<Map>,
    sensor: &'a Sensor,
    tracking: Tracking,
}

enum Working {
    Extended(Box<Recursion<DoubleDouble>>),
    Double(Box<Recursion<f64>>),
}

impl<'a> Filter<'a> {
    /// The `step` must give the prior's variables.
    pub fn new(prior: &'a Gaussian, step: Option<&Map>, sensor: &'a Sensor, tracking: Tracking) -> Result<Self> {
        let (variables, dim) = (&prior.variables, prior.dim());
        let step = step.map(|step| {
            require!(
                step.outputs.count() == dim,
                "the step must give all {dim} variables of the state, not {}",
                step.outputs.count()
            );
            // A step without names for its rows has them in the order of its inputs.
            let rows = if step.outputs.is_named() { &step.outputs } else { &step.inputs };
            let order = variables.order_in(if rows.count() == dim { rows } else { &step.outputs })?;
            require!(
                step.inputs.is_named() || order.is_sorted(),
                "the step's rows are in another order than the state's variables; name its columns too, with `inputs`"
            );
            step.over(variables)?.picked(&order)
        });
        let model = Model { prior, step: step.transpose()?, sensor, tracking };
        let cost = (dim + sensor.readings().count() + 4).saturating_pow(3);
        let extended_rows =
            if prior.covariance.affords_extended() { (EXTENDED_WORK / cost).clamp(1, EXTENDED_ROWS) } else { 0 };
        let recursion = match extended_rows {
            0 => Working::Double(Recursion::new(&model, prior.covariance.root(), linalg::cast(&prior.mean))?),
            _ => Working::Extended(Recursion::new(&model, prior.covariance.root(), linalg::cast(&prior.mean))?),
        };
        let history = (tracking.smooth && model.step.is_some()).then(|| History::new(dim));
        Ok(Self { model, recursion, extended_rows, evidence: Evidence::default(), history, rows: 0 })
    }

    /// Takes in rows that have a column for each reading, with NaN where there is none. Gives the
    /// state after each.
    pub fn push(&mut self, rows: &ArrayRef2<f64>) -> Answers {
        let with_sd = self.model.tracking.with_sd;
        let (rows, dim) = (rows.as_standard_layout(), self.model.prior.dim());
        let width = dim * (1 + usize::from(with_sd));
        let mut answers = Vec::with_capacity(rows.nrows() * width);
        let status = linalg::slice(&rows).chunks_exact(rows.ncols()).try_for_each(|row| {
            if let (Working::Extended(own), 0) = (&self.recursion, self.extended_rows) {
                self.recursion = Working::Double(own.in_doubles(&self.model)?);
            }
            self.extended_rows = self.extended_rows.saturating_sub(1);
            let evidence = match &mut self.recursion {
                Working::Extended(own) => own.advance(&self.model, row, self.history.as_mut()),
                Working::Double(own) => own.advance(&self.model, row, self.history.as_mut()),
            };
            self.evidence = self.evidence.plus(evidence.map_err(|error| error.named(&self.model.prior.variables))?);
            self.rows += 1;
            self.answer(&mut answers);
            Ok(())
        });
        let answers = linalg::from_rows((answers.len() / width, width), answers);
        until_overflow(answers, status.err(), |column| self.model.prior.variables.label(column % dim))
    }

    fn answer(&self, answers: &mut Vec<f64>) {
        match &self.recursion {
            Working::Extended(own) => own.answer(answers, self.model.tracking.with_sd),
            Working::Double(own) => own.answer(answers, self.model.tracking.with_sd),
        }
    }

    /// The state after the last row, with the log-likelihood of all rows added to its evidence.
    pub fn last(self) -> Result<Gaussian> {
        let (mean, covariance) = match self.recursion {
            Working::Extended(own) => own.finish(),
            Working::Double(own) => own.finish(),
        };
        let prior = self.model.prior;
        Gaussian::computed(prior.variables.clone(), mean, covariance, self.evidence.after(&[prior.evidence]))
    }

    /// What [`Filter::push`] gave for every row, but given all rows. It is empty unless the filter was to smooth.
    pub fn smoothed(self) -> Array2<f64> {
        let (Tracking { with_sd, smooth }, mut last) = (self.model.tracking, Vec::new());
        self.answer(&mut last);
        // A state that does not move is the last one all along.
        let repeated =
            || linalg::by_rows((if smooth { self.rows } else { 0 }, last.len()), |_, row| row.copy_from_slice(&last));
        self.history.map_or_else(repeated, |history| history.smoothed(self.rows, with_sd))
    }
}
