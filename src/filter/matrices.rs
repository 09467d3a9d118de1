//! A row of a filter on matrices, for as long as a root would hold no more.
//!
//! No state is more precise than one that started out known and then had every reading. Running
//! that one along bounds the condition number at the cost of one inner product.

use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::Model;
use super::recursion::Next;
use super::smoother::Link;
use super::spread::Spread;
use crate::covariance::{Update, Whitener};
use crate::linalg::{self, Real, tolerance};

/// After so many steps, the bound is as tight as it need be.
const TIGHTENING_STEPS: usize = 256;

pub struct Matrices<T> {
    step: Arc<Array2<T>>,
    step_transposed: Arc<Array2<T>>,
    step_noise: Array2<T>,
    observed: Array2<T>,
    sensor_noise: Array2<T>,
    sensor_condition: f64,
    /// The covariance of that most precise state, and its steps so far.
    least: Array2<T>,
    steps: usize,
    /// The next condition number is at most the second, plus the variances times the first.
    bound: Option<(Array1<f64>, f64)>,
}

impl<T: Real> Matrices<T> {
    pub(super) fn of(Model { step, sensor, .. }: &Model) -> Option<Self> {
        let step = step.as_ref().filter(|_| !T::IS_EXTENDED)?;
        let (noise, dim, matrix) = (step.noise()?, step.outputs.count(), step.matrix_in());
        // Many independent readings pool into a few combinations, but only on a root.
        if sensor.noise.shape().1 == 0 && sensor.noise.dim() > 5 * (dim + 8) {
            return None;
        }
        Some(Self {
            sensor_condition: sensor.noise.variances().dot(&sensor.noise.precision().ok()??.diag()),
            step_transposed: Arc::new(linalg::transposed(&matrix)),
            step: matrix,
            step_noise: linalg::copied(&*noise.matrix().ok()?),
            observed: sensor.matrix(&Vec::from_iter(0..sensor.noise.dim()), dim),
            sensor_noise: linalg::copied(&*sensor.noise.matrix().ok()?),
            least: Array2::zeros((dim, dim)),
            steps: 0,
            bound: None,
        })
    }

    /// The next state, unless a matrix would lose digits of it. To `remember`, the old z go along as further variables.
    pub fn next(&mut self, spread: &Spread<T>, present: &[usize], remember: bool) -> Option<Next<T>> {
        if !self.stays_well_conditioned(spread) {
            (self.steps < TIGHTENING_STEPS).then_some(())?;
            self.tighten()?;
            self.stays_well_conditioned(spread).then_some(())?;
        }
        // The covariance of the old z with the new state. For a matrix, z is its inverse times the deviation.
        let (mut matrix, carried) = match spread {
            Spread::Root(root) => {
                let moved = linalg::multiply(&self.step, &root.values);
                (linalg::gram(&moved), remember.then(|| Arc::new(linalg::transposed(&moved))))
            }
            Spread::Matrix(old) => (self.moved(old), remember.then(|| self.step_transposed.clone())),
        };
        let (update, whitened) = self.update(&mut matrix, present, carried.as_deref())?;
        let link = carried.map(|carried| Link::of_matrices(&matrix, &carried, &whitened));
        Some((update, Spread::Matrix(matrix), link))
    }

    /// The bound sums over all directions, but their roundings add up only as their squares do.
    fn stays_well_conditioned(&self, spread: &Spread<T>) -> bool {
        self.bound.as_ref().is_some_and(|(weights, floor)| {
            let terms = weights.iter().enumerate().map(|(i, weight)| weight * spread.variance(i));
            floor + terms.sum::<f64>() <= tolerance::LASTING_CONDITION * (weights.len() as f64).sqrt()
        })
    }

    fn moved(&self, old: &Array2<T>) -> Array2<T> {
        linalg::multiply(&linalg::multiply(&self.step, old), &self.step_transposed)
    }

    /// Adds the step's noise and observes. Also gives the whitened covariances of the readings with the state and the old z.
    fn update(
        &self,
        matrix: &mut Array2<T>,
        present: &[usize],
        carried: Option<&Array2<T>>,
    ) -> Option<(Update<T>, Array2<T>)> {
        linalg::slice_mut(matrix)
            .iter_mut()
            .zip(linalg::slice(&self.step_noise))
            .for_each(|(entry, &added)| *entry += added);
        linalg::mirror(matrix);
        let (dim, mut total) = (matrix.nrows(), linalg::submatrix(&self.sensor_noise, present, present));
        let width = dim + carried.map_or(0, Array2::nrows);
        let mut cross = vec![T::ZERO; present.len() * width];
        for (k, cross) in cross.chunks_exact_mut(width).enumerate() {
            let (reading, (with_state, with_old)) = (linalg::row(&self.observed, present[k]), cross.split_at_mut(dim));
            linalg::add_matvec(with_state, matrix, reading);
            carried.inspect(|carried| linalg::add_matvec(with_old, carried, reading));
            let with = |other: usize| linalg::sum_of_products(with_state, linalg::row(&self.observed, other));
            linalg::row_mut(&mut total, k).iter_mut().zip(present).for_each(|(entry, &other)| *entry += with(other));
        }
        let innovation = Whitener::of_cholesky(linalg::cholesky(total)?.into());
        let whitened = innovation.whiten(linalg::from_rows((present.len(), width), cross));
        let explained = linalg::transposed(&whitened);
        linalg::subtract_product(matrix, &explained, &whitened);
        Some((Update::new(innovation, explained), whitened))
    }

    fn tighten(&mut self) -> Option<()> {
        self.steps += 1;
        let mut least = self.moved(&self.least);
        self.update(&mut least, &Vec::from_iter(0..self.observed.nrows()), None)?;
        self.least = least;
        let lower = self.steps.is_power_of_two().then(|| linalg::cholesky(self.least.clone()))??;
        let precisions =
            Array1::from_iter(linalg::column_squares(&[&linalg::invert_lower(&lower)]).into_iter().map(Real::to_f64));
        let weights = (self.step_transposed.mapv(Real::to_f64).pow2() * &precisions).sum_axis(ndarray::Axis(1));
        let floor = (self.step_noise.diag().mapv(Real::to_f64) * precisions).sum() + self.sensor_condition;
        self.bound = Some((weights, floor));
        Some(())
    }
}
