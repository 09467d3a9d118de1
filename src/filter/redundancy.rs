//! Exact readings that the state already implies, such as a total that the step conserves.
//!
//! Each step rounds such a relation a little, and no reading of it would take that out. This sees to the root, and
//! [`drift`](super::drift) to the mean.

use std::borrow::Cow;

use crate::covariance::Root;
use crate::linalg::{self, Real};
use crate::{Gaussian, Result, Sensor};

/// What a filter with exact readings knows of its own rounding.
#[derive(Clone)]
pub struct Redundancy {
    /// Whether each reading has no noise, if there is a step and its noise does not reach them all.
    is_exact: Option<Vec<bool>>,
    /// The largest size of each mean so far, whose rounding it may still have.
    pub sizes: Vec<f64>,
}

impl Redundancy {
    /// There is none if every combination of the readings has `noise` of its own.
    pub fn of<T: Real>(
        prior: &Gaussian,
        sensor: &Sensor,
        noise: &Root<T>,
        step_noise: Option<&Root<T>>,
    ) -> Result<Option<Self>> {
        if noise.is_definite() {
            return Ok(None);
        }
        let all = Vec::from_iter(0..noise.dim());
        let fresh = step_noise.map(|added| added.observe(&sensor.matrix(&all, added.dim()), noise)).transpose()?;
        let may_repeat = fresh.is_some_and(|(update, _)| update.innovation.support.is_some());
        let is_exact = may_repeat.then(|| all.iter().map(|&k| noise.is_constant(k)).collect());
        Ok(Some(Self { is_exact, sizes: prior.term_sizes() }))
    }

    pub fn note<T: Real>(&mut self, means: &[T]) {
        self.sizes.iter_mut().zip(means).for_each(|(size, mean)| *size = size.max(mean.abs()));
    }

    /// Gives the exact readings a relative `error` of their terms, if one then follows from the others. Else they keep
    /// their own errors, and decayed directions stay. Those that are `present` have these `rows` in the `joint` root.
    /// Only its first `width` columns are the old state's: what a step's noise adds is real, however narrow.
    pub fn widen_errors<T: Real>(
        &self,
        joint: &mut Cow<Root<T>>,
        means: &[T],
        sensor: &Sensor,
        [present, rows]: [&[usize]; 2],
        (error, width): (f64, usize),
    ) {
        let Some(is_exact) = &self.is_exact else { return };
        // A standard deviation may be vague and a mean may be huge, so the lesser counts. A step's noise is neither.
        let noise = |i: usize| linalg::norm(&linalg::row(&joint.values, i)[width..]);
        let spread = |i: usize| self.sizes[i].min(joint.variance(i).to_f64().sqrt()).max(noise(i));
        // Nor does a reading resolve what is below its last digit.
        let errors = (0..self.sizes.len()).map(|i| (error * spread(i)).max(f64::EPSILON * means[i].abs()));
        let errors = sensor.terms(&Vec::from_iter(errors), present);
        let exact = Vec::from_iter((0..present.len()).filter(|&k| is_exact[present[k]]));
        let widen = |root: &mut Root<T>, row: usize, k: usize| {
            linalg::row_mut(&mut root.errors, row)[..width].iter_mut().for_each(|own| *own = own.max(errors[k]));
        };
        let mut alone = joint.part(&Vec::from_iter(exact.iter().map(|&k| rows[k])), 0..joint.width());
        exact.iter().enumerate().for_each(|(row, &k)| widen(&mut alone, row, k));
        if alone.eliminate(exact.len()).0.support.is_some() {
            exact.iter().for_each(|&k| widen(joint.to_mut(), rows[k], k));
        }
    }
}
