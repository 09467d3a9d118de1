//! A row of a filter on matrices, for as long as a root would hold no more.

use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::Model;
use super::conditioning::Conditioning;
use super::recursion::Next;
use super::smoother::Link;
use super::spread::Spread;
use crate::covariance::{Root, Update, Whitener};
use crate::linalg::{self, Real};
use crate::{Covariance, Map};

/// After so many steps, the lasting bound is as tight as it need be.
const TIGHTENING_STEPS: usize = 256;
/// So many variables or readings more cost hardly anything.
const FEW: usize = 8;

pub struct Matrices<T> {
    /// Any step, and its transpose.
    step: Option<[Arc<Array2<T>>; 2]>,
    step_noise: Option<Array2<T>>,
    observed: Array2<T>,
    sensor_noise: Array2<T>,
    conditioning: Conditioning,
    /// No state is more precise than this one, which started out known and has had every reading for so many steps.
    least: Option<Array2<T>>,
    steps: usize,
    /// The rows until a state is factorised again to see its condition, and how often that was in vain.
    pause: usize,
    failures: u32,
}

impl<T: Real> Matrices<T> {
    pub(super) fn of(Model { step, sensor, .. }: &Model, state: &Root<T>) -> Option<Self> {
        let (dim, count) = (state.dim(), sensor.noise.dim());
        // Many independent readings pool into a few combinations, but only on a root. So does a low rank last.
        let is_pooled = sensor.noise.shape().1 == 0 && count > 5 * (dim + FEW);
        let is_thin = step.is_none() && state.width() + FEW < dim;
        (!T::IS_EXTENDED && !is_pooled && !is_thin).then_some(())?;
        let (precision, noise) = (sensor.noise.precision().ok()??, sensor.noise.matrix().ok()?);
        let (matrix, added) = (step.as_ref().map(Map::matrix_in::<f64>), step.as_ref().and_then(Map::noise));
        let observed = sensor.matrix(&Vec::from_iter(0..count), dim);
        let variances = added.map_or_else(|| vec![0.0; dim], |added| added.variances().to_vec());
        Some(Self {
            conditioning: Conditioning::new(matrix.as_deref(), variances, &observed, [&noise, &precision]),
            step: matrix.map(|matrix| [linalg::shared(&matrix), linalg::convert(linalg::transposed(&matrix)).into()]),
            step_noise: added.map(Covariance::matrix).transpose().ok()?.map(|added| linalg::copied(&*added)),
            observed: linalg::convert(observed),
            sensor_noise: linalg::copied(&*noise),
            least: added.filter(|added| !added.is_zero()).map(|_| Array2::zeros((dim, dim))),
            steps: 0,
            pause: 0,
            failures: 0,
        })
    }

    /// The next state, unless a matrix would lose digits of it. To `remember`, the old z go along as further variables.
    pub fn next(&mut self, spread: &Spread<T>, present: &[usize], remember: bool) -> Option<Next<T>> {
        // Smoothing takes away what all later rows show, and only the lasting bound limits that.
        let is_sure = self.conditioning.lasts(spread) || !remember && self.conditioning.advance(spread);
        if !is_sure {
            self.tighten();
            self.pause = self.pause.saturating_sub(1);
            (self.pause == 0 && !remember).then_some(())?;
        }
        let next = self.unchecked(spread, present, remember);
        let next = next.filter(|(_, matrix, _)| is_sure || self.conditioning.check(spread, matrix));
        if next.is_none() {
            self.failures += 1;
            self.pause = self.observed.ncols().saturating_mul(2_usize.saturating_pow(self.failures));
        }
        next.map(|(update, matrix, link)| (update, Spread::Matrix(matrix), link))
    }

    fn unchecked(
        &self,
        spread: &Spread<T>,
        present: &[usize],
        remember: bool,
    ) -> Option<(Update<T>, Array2<T>, Option<Link>)> {
        // The covariance of the old z with the new state. For a matrix, z is its inverse times the deviation.
        let (mut matrix, carried) = match (spread, &self.step) {
            (Spread::Root(root), None) => (linalg::convert(root.matrix()), None),
            (Spread::Root(root), Some([step, _])) => {
                let moved = linalg::multiply(step, &root.values);
                (linalg::gram(&moved), remember.then(|| Arc::new(linalg::transposed(&moved))))
            }
            (Spread::Matrix(old), step) => {
                (self.moved(old), step.as_ref().filter(|_| remember).map(|[_, own]| own.clone()))
            }
        };
        let (update, whitened) = self.update(&mut matrix, present, carried.as_deref())?;
        let link = carried.map(|carried| Link::of_matrices(&matrix, &carried, &whitened));
        Some((update, matrix, link))
    }

    fn moved(&self, old: &Array2<T>) -> Array2<T> {
        let Some([step, transposed]) = &self.step else { return old.clone() };
        linalg::multiply(&linalg::multiply(step, old), transposed)
    }

    /// Adds the step's noise and observes. Also gives the whitened covariances of the readings with the state and the old z.
    fn update(
        &self,
        matrix: &mut Array2<T>,
        present: &[usize],
        carried: Option<&Array2<T>>,
    ) -> Option<(Update<T>, Array2<T>)> {
        if let Some(noise) = &self.step_noise {
            linalg::axpy(linalg::slice_mut(matrix), T::ONE, linalg::slice(noise));
        }
        linalg::mirror(matrix);
        let observed = linalg::select_rows(&self.observed, present);
        let mut cross = linalg::multiply(&observed, matrix);
        let mut total = linalg::submatrix(&self.sensor_noise, present, present);
        linalg::add_multiplied(&mut total, T::ONE, &cross, &linalg::transposed(&observed));
        if let Some(carried) = carried {
            cross = linalg::join(Axis(1), [&cross, &linalg::multiply(&observed, &carried.t())]);
        }
        let innovation = Whitener::of_cholesky(linalg::cholesky(total)?.into());
        let whitened = innovation.whiten(cross);
        let explained = linalg::transposed(&whitened);
        linalg::add_multiplied(matrix, -T::ONE, &explained, &whitened);
        Some((Update::new(innovation, explained), whitened))
    }

    fn tighten(&mut self) -> Option<()> {
        let mut least = self.least.take().filter(|_| self.steps < TIGHTENING_STEPS).map(|least| self.moved(&least))?;
        self.steps += 1;
        self.update(&mut least, &Vec::from_iter(0..self.observed.nrows()), None)?;
        let least = self.least.insert(least);
        self.steps.is_power_of_two().then(|| self.conditioning.tighten(least))
    }
}
