//! One row of a filter: the verbs of `transform` and `condition`, in turn.
//!
//! Like those, it works on the matrix where a root would hold no more. The covariances depend only
//! on which readings are present, so once they have settled, a row costs only the update of the mean.

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::{Array1, Array2, Axis};

use super::Model;
use super::drift::{Drift, Row};
use super::matrices::Matrices;
use super::redundancy::Redundancy;
use super::smoother::{History, Link};
use super::spread::Spread;
use crate::covariance::{Expected, Overlap, Root, Update};
use crate::gaussian::Source;
use crate::linalg::{self, DoubleDouble, Leading, Real, tolerance};
use crate::{Covariance, Evidence, Map, Result, Sensor};

pub struct Recursion<T> {
    step: Option<Affine<T>>,
    step_noise: Root<T>,
    observed: Observed<T>,
    sensor_noise: Root<T>,
    matrices: Option<Matrices<T>>,
    redundancy: Option<Redundancy>,
    drift: Drift,
    mean: Array2<T>,
    spread: Spread<T>,
    last: Option<Transition<T>>,
    present: Vec<usize>,
    /// The steps so far in doubles, each of which has rounded any relation a little more.
    rotations: usize,
}

struct Affine<T> {
    matrix: Arc<Array2<T>>,
    offset: Vec<T>,
}

enum Observed<T> {
    Variables(Vec<usize>),
    Map(Affine<T>),
}

/// What a row does, apart from its values.
struct Transition<T> {
    present: Vec<usize>,
    update: Update<T>,
    log_det: DoubleDouble,
    /// Whether it left the spread as it was, and so serves the next row too.
    has_settled: bool,
}

pub type Next<T> = (Update<T>, Spread<T>, Option<Link>);

impl<T: Real> Affine<T> {
    fn of(map: &Map) -> Self {
        Self { matrix: map.matrix_in(), offset: map.at_zero().into_iter().map(T::from_extended).collect() }
    }
}

impl<T: Real> Observed<T> {
    #[inline]
    fn reading(&self, k: usize, state: &[T]) -> T {
        match self {
            Self::Variables(positions) => state[positions[k]],
            Self::Map(Affine { matrix, offset }) => linalg::sum_of_products(linalg::row(matrix, k), state) + offset[k],
        }
    }
}

impl<T: Real> Recursion<T> {
    pub(super) fn new(
        model @ Model { prior, step, sensor, .. }: &Model,
        root: Root<T>,
        mean: Array1<T>,
    ) -> Result<Box<Self>> {
        let no_noise = || Ok(Root::zeros(root.dim(), 0));
        let step_noise = step.as_ref().and_then(Map::noise).map_or_else(no_noise, |noise| noise.root().expanded())?;
        let sensor_noise = sensor.noise.root();
        let redundancy = Redundancy::of(prior, sensor, &sensor_noise, step.as_ref().map(|_| &step_noise))?;
        Ok(Box::new(Self {
            step: step.as_ref().map(Affine::of),
            step_noise,
            observed: match &sensor.source {
                Source::Variables(positions) => Observed::Variables(positions.clone()),
                Source::Map(map) => Observed::Map(Affine::of(map)),
            },
            sensor_noise,
            matrices: Matrices::of(model, &root),
            redundancy,
            drift: Drift::default(),
            mean: mean.insert_axis(Axis(1)),
            // A state that does not move may keep its residuals, and with them a low rank.
            spread: Spread::Root(if step.is_some() { root.expanded()? } else { root }),
            last: None,
            present: Vec::new(),
            rotations: 0,
        }))
    }

    pub(super) fn in_doubles(&self, model: &Model) -> Result<Box<Recursion<f64>>> {
        let mut doubles = Recursion::new(model, self.spread.root().cast(), linalg::cast(&self.mean.column(0)))?;
        (doubles.redundancy, doubles.drift) = (self.redundancy.clone(), self.drift.clone());
        Ok(doubles)
    }

    pub fn finish(&self) -> (Array1<f64>, Result<Covariance>) {
        // A direction that the rows hardly change is rounded the same way each time, so its errors add up.
        let (mut root, share) = (self.spread.root().into_owned(), tolerance::sum_error(4 * self.rotations));
        root.errors.zip_mut_with(&root.values, |error, value| *error = error.max(share * value.abs()));
        let mut mean = linalg::cast(&self.mean.column(0));
        // A later step holds a constant to its last digits, so it must not be what cancellation left.
        for (i, &size) in
            self.redundancy.iter().flat_map(|own| own.sizes.iter().enumerate()).filter(|&(i, _)| root.is_constant(i))
        {
            mean[i] = tolerance::zero_within(tolerance::EVIDENT_MARGIN * tolerance::input_error(size), mean[i]);
        }
        (mean, root.finish())
    }

    pub(super) fn advance(
        &mut self,
        Model { sensor, .. }: &Model,
        row: &[f64],
        mut history: Option<&mut History>,
    ) -> Result<Evidence> {
        self.present.clear();
        self.present.extend((0..row.len()).filter(|&k| !row[k].is_nan()));
        let (transition, is_new) = match self.last.take() {
            Some(last) if last.has_settled && last.present == self.present => (last, false),
            last => (
                self.transition(sensor, history.as_deref_mut(), last.map(|last| last.present).unwrap_or_default())?,
                true,
            ),
        };
        let Transition { present, update, log_det, .. } = &transition;
        let (dim, mean) = (self.mean.len(), linalg::slice(&self.mean));
        let mut before = Vec::with_capacity(update.explained.nrows());
        before.extend_from_slice(self.step.as_ref().map_or(mean, |step| &step.offset));
        self.step.iter().for_each(|step| linalg::add_matvec(&mut before, &step.matrix, mean));
        let mut terms = Vec::new();
        if let Some(own) = &mut self.redundancy {
            [mean, &before].into_iter().for_each(|means| own.note(means));
            let sizes = &own.sizes;
            terms = sensor.terms(sizes, present);
            let step = self.step.as_ref().map(|step| &*step.matrix);
            let gaps = present.iter().map(|&k| T::from(row[k]) - self.observed.reading(k, &before));
            let moves = self.drift.moves(&Row { step, sensor, present, update, sizes, terms: &terms, is_new }, gaps);
            before.iter_mut().zip(moves.into_iter().flatten()).for_each(|(mean, own)| *mean += own.into());
        }
        let expected = Expected { means: present.iter().map(|&k| self.observed.reading(k, &before)).collect(), terms };
        before.resize(update.explained.nrows(), T::ZERO);
        let updated = update.apply(&before, &expected, &linalg::column(present.iter().map(|&k| row[k].into())));
        if let Some(violation) = updated.violation {
            return Err(sensor.impossible(present[violation.position], row[present[violation.position]], violation));
        }
        let means = linalg::slice(&updated.means);
        linalg::slice_mut(&mut self.mean).copy_from_slice(&means[..dim]);
        history.into_iter().for_each(|history| history.push(means));
        let evidence = Evidence::of_mismatch(updated.chi2[0].into(), update.innovation.rank(), *log_det);
        self.last = Some(transition);
        Ok(evidence)
    }

    fn transition(
        &mut self,
        sensor: &Sensor,
        history: Option<&mut History>,
        mut present: Vec<usize>,
    ) -> Result<Transition<T>> {
        let remember = history.is_some();
        present.clone_from(&self.present);
        let by_matrices =
            self.matrices.as_mut().and_then(|matrices| matrices.next(&self.spread, &self.present, remember));
        let (update, spread, link) = by_matrices.map_or_else(|| self.next_root(sensor, remember), Ok)?;
        history.into_iter().zip(link).for_each(|(history, link)| history.link(link));
        let has_settled = spread.is_near(&self.spread);
        self.spread = spread;
        Ok(Transition { present, log_det: update.innovation.log_det(), update, has_settled })
    }

    /// To `remember`, the old z go along as further variables.
    fn next_root(&mut self, sensor: &Sensor, remember: bool) -> Result<Next<T>> {
        self.rotations += usize::from(!T::IS_EXTENDED);
        let old = self.spread.root();
        let (dim, old_width) = old.values.dim();
        let carried = remember.then(|| match self.spread {
            Spread::Root(_) => linalg::identity(old_width),
            Spread::Matrix(_) => linalg::inverse_root(&old.values),
        });
        let mut joint = match &self.step {
            Some(step) => Cow::Owned(old.propagate(&step.matrix, false)?.plus(self.step_noise.clone())),
            None => old,
        };
        let (matrix, first) = sensor.rows(&self.present, dim);
        if let Some(matrix) = matrix {
            joint = Cow::Owned(joint.propagate(&matrix, true)?);
        }
        if let Some(own) = self.redundancy.as_ref() {
            own.widen_errors(
                &mut joint,
                linalg::slice(&self.mean),
                sensor,
                [&self.present, &first],
                (tolerance::walk_error(self.rotations), old_width),
            );
        }
        let keep = Vec::from_iter((0..dim).chain((joint.dim()..).take(if remember { old_width } else { 0 })));
        if let Some(carried) = carried {
            joint = Cow::Owned(joint.stacked(&Root::new(carried, 0.0)));
        }
        let (update, rest) =
            joint.fuse(&self.sensor_noise, &Overlap { first: &first, second: &self.present, keep: &keep })?;
        // Noisy readings fix no old z, so no part of one may be dropped as rounding.
        let is_noisy = self.redundancy.is_none();
        let is_widened = self.step.is_some() || rest.width() > dim;
        // A relation must lose its rounding before the errors are forgotten.
        let has_relations = || (0..dim).filter(|&i| !rest.is_constant(i)).count() > rest.width();
        let rest = if !is_widened && !is_noisy && has_relations() { rest.with_clean_relations() } else { rest };
        let width = rest.width();
        let (rest, rank) =
            if is_widened { rest.expanded()?.triangular_in(Leading { is_noisy, ..dim.into() }) } else { (rest, width) };
        let old_rows = linalg::block(&rest.values, dim..rest.dim(), 0..rest.width());
        // Before the end, only an exact reading could take the rounding of the rotations for a direction.
        let root = rest.into_corner(dim, rank).into_stored(if is_noisy { 0 } else { self.rotations })?;
        let link = remember.then(|| Link::of_roots(&root.values, &old_rows));
        Ok((update, Spread::Root(root), link))
    }

    pub fn answer(&self, answers: &mut Vec<f64>, with_sd: bool) {
        answers.extend(linalg::slice(&self.mean).iter().map(|mean| mean.to_f64()));
        answers.extend((0..if with_sd { self.mean.len() } else { 0 }).map(|i| self.spread.variance(i).sqrt()));
    }
}
