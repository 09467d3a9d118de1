//! The Kalman filter: the verbs of `transform` and `condition`, in turn, on a root.
//!
//! The covariances depend only on which readings are present, so once they have settled, a row
//! costs only the update of the mean.

use std::sync::Arc;

use ndarray::{Array2, ArrayRef2};

use super::predict::{Answers, until_overflow};
use super::sensor::Source;
use super::smoother::{History, Link};
use super::{Evidence, Gaussian, Map, Sensor};
use crate::covariance::{Overlap, Root, Update};
use crate::error::require;
use crate::linalg::{self, DoubleDouble, Real};
use crate::{Covariance, Result};

/// The first rows run in double-double, up to about this many multiplications. They are those of
/// a textbook, and those that a vague prior still rules.
const EXTENDED_WORK: usize = 2_000_000;

/// A state that moves by a map, and is observed row by row.
///
/// ```
/// use gauss::{Covariance, Filter, Gaussian, Sensor};
/// use ndarray::array;
///
/// let prior = Gaussian::new(array![0.0], Covariance::spherical(1e20, 1)?)?;
/// let sensor = Sensor::of_variables(prior.variables(), &[0], Some(Covariance::spherical(1.0, 1)?))?;
/// let mut filter = Filter::new(&prior, None, &sensor, false)?;
/// assert_eq!(filter.push(&array![[2.0], [f64::NAN], [4.0]], false).0, array![[2.0], [2.0], [3.0]]);
/// # Ok::<(), gauss::Error>(())
/// ```
pub struct Filter<'a> {
    model: Model<'a>,
    recursion: Precision,
    extended_rows: usize,
    evidence: Evidence,
    history: Option<History>,
}

struct Model<'a> {
    prior: &'a Gaussian,
    step: Option<Map>,
    sensor: &'a Sensor,
}

enum Precision {
    Extended(Box<Recursion<DoubleDouble>>),
    Double(Box<Recursion<f64>>),
}

struct Recursion<T> {
    step: Option<Affine<T>>,
    step_noise: Root<T>,
    observed: Option<Affine<T>>,
    sensor_noise: Root<T>,
    mean: Array2<T>,
    root: Root<T>,
    last: Option<Transition<T>>,
    present: Vec<usize>,
    /// The positions 0, 1, 2, …
    positions: Vec<usize>,
}

struct Affine<T> {
    matrix: Array2<T>,
    offset: Vec<T>,
}

/// What a row does, apart from its values.
struct Transition<T> {
    present: Vec<usize>,
    update: Update<T>,
    log_det: DoubleDouble,
    link: Option<Arc<Link>>,
    /// Whether it left the root as it was, and so serves the next row too.
    has_settled: bool,
}

impl<'a> Filter<'a> {
    /// The `step` must give the prior's variables. To smooth later, the filter has to `remember`.
    pub fn new(prior: &'a Gaussian, step: Option<&Map>, sensor: &'a Sensor, remember: bool) -> Result<Self> {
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
            step.over(variables)?.picked(&order)
        });
        let model = Model { prior, step: step.transpose()?, sensor };
        let cost = (dim + sensor.readings().count() + 4).saturating_pow(3);
        let extended_rows = if prior.covariance.affords_extended() { (EXTENDED_WORK / cost).max(1) } else { 0 };
        let recursion = match extended_rows {
            0 => Precision::Double(Recursion::new(
                &model,
                prior.covariance.root(),
                linalg::cast(&prior.mean).to_vec(),
                remember,
            )?),
            _ => Precision::Extended(Recursion::new(
                &model,
                prior.covariance.root(),
                linalg::cast(&prior.mean).to_vec(),
                remember,
            )?),
        };
        let history = remember.then(|| History::new(dim));
        Ok(Self { model, recursion, extended_rows, evidence: Evidence::default(), history })
    }

    /// Takes in rows that have a column for each reading, with NaN where there is none. Gives the
    /// mean after each; and after that, if `with_sd`, the standard deviations.
    pub fn push(&mut self, rows: &ArrayRef2<f64>, with_sd: bool) -> Answers {
        let (rows, dim) = (rows.as_standard_layout(), self.model.prior.dim());
        let width = dim * (1 + usize::from(with_sd));
        let mut answers = Vec::with_capacity(rows.nrows() * width);
        let status = linalg::slice(&rows).chunks_exact(rows.ncols()).try_for_each(|row| {
            if let (Precision::Extended(own), 0) = (&self.recursion, self.extended_rows) {
                let mean = own.mean.iter().map(|mean| mean.to_f64()).collect();
                self.recursion =
                    Precision::Double(Recursion::new(&self.model, own.root.cast(), mean, self.history.is_some())?);
            }
            self.extended_rows = self.extended_rows.saturating_sub(1);
            let evidence = match &mut self.recursion {
                Precision::Extended(own) => own
                    .advance(self.model.sensor, row, self.history.as_mut())
                    .inspect(|_| own.answer(&mut answers, with_sd)),
                Precision::Double(own) => own
                    .advance(self.model.sensor, row, self.history.as_mut())
                    .inspect(|_| own.answer(&mut answers, with_sd)),
            };
            self.evidence = evidence
                .map_err(|error| error.named(&self.model.prior.variables))?
                .after(&[Some(self.evidence)])
                .unwrap_or_default();
            Ok(())
        });
        let answers = linalg::from_rows((answers.len() / width, width), answers);
        until_overflow(answers, status.err(), |column| self.model.prior.variables.label(column % dim))
    }

    /// The state after the last row, with the log-likelihood of all rows added to its evidence.
    pub fn last(self) -> Result<Gaussian> {
        fn parts<T: Real>(own: Recursion<T>) -> (ndarray::Array1<f64>, Result<Covariance>) {
            (own.mean.iter().map(|mean| mean.to_f64()).collect(), own.root.finish())
        }
        let (mean, covariance) = match self.recursion {
            Precision::Extended(own) => parts(*own),
            Precision::Double(own) => parts(*own),
        };
        let prior = self.model.prior;
        Gaussian::computed(prior.variables.clone(), mean, covariance, self.evidence.after(&[prior.evidence]))
    }

    /// What [`Filter::push`] gave for every row, but given all rows. It is empty unless the filter remembers.
    pub fn smoothed(self, with_sd: bool) -> Array2<f64> {
        self.history.map(|history| history.smoothed(with_sd)).unwrap_or_default()
    }
}

impl<T: Real> Affine<T> {
    fn of(map: &Map) -> Self {
        let zero = ndarray::Array1::zeros(map.inputs.count());
        Self { matrix: map.matrix_in(), offset: map.at(&zero, |_| false).into_iter().map(T::from_extended).collect() }
    }

    fn output(&self, index: usize, inputs: &[T]) -> T {
        linalg::sum_of_products(linalg::row(&self.matrix, index), inputs) + self.offset[index]
    }
}

impl<T: Real> Recursion<T> {
    fn new(Model { step, sensor, .. }: &Model, root: Root<T>, mean: Vec<T>, remember: bool) -> Result<Box<Self>> {
        let (dim, count) = (root.dim(), sensor.readings().count());
        let step_noise = step
            .as_ref()
            .and_then(Map::noise)
            .map_or_else(|| Ok(Root::zeros(dim, 0)), |noise| noise.root().expanded())?;
        // A state that does not move may keep its residuals, and with them a low rank.
        let root = if step.is_some() || remember { root.expanded()? } else { root };
        let observed = if let Source::Map(map) = &sensor.source { Some(Affine::of(map)) } else { None };
        let (mean, positions) = (linalg::from_rows((dim, 1), mean), (0..3 * dim + count + root.width()).collect());
        Ok(Box::new(Self {
            step: step.as_ref().map(Affine::of),
            step_noise,
            observed,
            sensor_noise: sensor.noise.root(),
            mean,
            root,
            last: None,
            present: Vec::new(),
            positions,
        }))
    }

    fn advance(&mut self, sensor: &Sensor, row: &[f64], history: Option<&mut History>) -> Result<Evidence> {
        self.present.clear();
        self.present.extend((0..row.len()).filter(|&k| !row[k].is_nan()));
        let transition = match self.last.take() {
            Some(last) if last.has_settled && last.present == self.present => last,
            _ => self.transition(sensor, history.is_some())?,
        };
        let Transition { present, update, log_det, link, .. } = self.last.insert(transition);
        let (dim, mean) = (self.mean.len(), linalg::slice(&self.mean));
        let mut before = Vec::with_capacity(update.explained.nrows());
        before.extend((0..dim).map(|i| self.step.as_ref().map_or_else(|| mean[i], |step| step.output(i, mean))));
        let expected = Vec::from_iter(present.iter().map(|&k| match (&self.observed, &sensor.source) {
            (Some(observed), _) => observed.output(k, &before),
            (None, Source::Variables(positions)) => before[positions[k]],
            (None, Source::Map(_)) => unreachable!("a map is observed"),
        }));
        before.resize(update.explained.nrows(), T::ZERO);
        let updated = update.apply(
            &before,
            &expected,
            &linalg::from_rows((present.len(), 1), present.iter().map(|&k| row[k].into()).collect()),
        );
        if let Some(violation) = updated.violation {
            return Err(sensor.impossible(present[violation.position], row[present[violation.position]], violation));
        }
        linalg::slice_mut(&mut self.mean).copy_from_slice(&linalg::slice(&updated.means)[..dim]);
        if let Some((history, link)) = history.zip(link.as_ref()) {
            history.push(link, linalg::slice(&updated.means));
        }
        Ok(Evidence::of_mismatch(updated.chi2[0].into(), update.innovation.rank(), *log_det))
    }

    /// Predicts and updates the root. To `remember`, the old z go along as further variables.
    fn transition(&mut self, sensor: &Sensor, remember: bool) -> Result<Transition<T>> {
        let (dim, old_width) = self.root.values.dim();
        let mut joint = match &self.step {
            Some(step) => self.root.propagate(&step.matrix, false)?.plus(&self.step_noise),
            None => self.root.clone(),
        };
        let kept = dim + if remember { old_width } else { 0 };
        let (matrix, mut first) =
            (self.observed.as_ref().map(|observed| linalg::select_rows(&observed.matrix, &self.present)), Vec::new());
        match (matrix, &sensor.source) {
            (None, Source::Variables(positions)) => first.extend(self.present.iter().map(|&k| positions[k])),
            (matrix, _) => {
                joint = joint.propagate(&matrix.unwrap_or_default(), true)?;
                first.extend(dim..joint.dim());
            }
        }
        let keep = Vec::from_iter((0..dim).chain(joint.dim()..joint.dim() + kept - dim));
        if remember {
            joint = joint.stacked(&Root::new(linalg::identity(old_width), 0.0));
        }
        let overlap = Overlap { first: &first, second: &self.present, keep: &keep };
        let (update, rest) = joint.fuse(&self.sensor_noise, &overlap)?;
        let (rest, rank) =
            if self.step.is_some() || remember { rest.expanded()?.triangular_in(dim) } else { (rest, usize::MAX) };
        let root = rest.part(&self.positions[..dim], 0..rank.min(rest.width())).as_stored()?;
        let link = remember.then(|| Arc::new(Link::new(&root.values, &rest.values)));
        let has_settled = root.is_near(&std::mem::replace(&mut self.root, root.clone()));
        Ok(Transition {
            present: self.present.clone(),
            log_det: update.innovation.log_det(),
            update,
            link,
            has_settled,
        })
    }

    fn answer(&self, answers: &mut Vec<f64>, with_sd: bool) {
        answers.extend(linalg::slice(&self.mean).iter().map(|mean| mean.to_f64()));
        answers.extend((0..if with_sd { self.mean.len() } else { 0 }).map(|i| self.root.variance(i).sqrt().to_f64()));
    }
}
