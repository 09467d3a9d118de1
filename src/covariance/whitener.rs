//! Whitening: from variables to independent standard normals, on a support that may be flat.
//!
//! Eliminating the observed variables rotates a root until it reads
//!
//! ```text
//! independent = [ lower      0    ] z
//! dependent   = [ below      0    ] z
//! others      = [ explained  rest ] z
//! ```
//!
//! An observation then fixes the first part of z, and `rest` is the root of what stays unknown.
//! Points are columns here.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::pool::Pool;
use super::support::{self, Support};
use super::{Root, Violation};
use crate::linalg::tolerance::ROUNDING;
use crate::linalg::{self, DoubleDouble, Leading, Real};

#[derive(Clone)]
pub struct Whitener<T> {
    count: usize,
    /// A position from `count` on is a combination of the pool.
    independent: Vec<usize>,
    lower: Arc<Array2<T>>,
    /// For many points, multiplying by this is faster than solving.
    inverse: Option<Array2<T>>,
    pool: Option<Box<Pool<T>>>,
    /// Unless all variables are independent.
    pub support: Option<Box<Support<T>>>,
}

/// What points are held against.
pub struct Expected<T> {
    pub means: Vec<T>,
    /// The size of their terms, to whose rounding a relation among them holds. It may be left out.
    pub terms: Vec<f64>,
}

impl<T> FromIterator<T> for Expected<T> {
    fn from_iter<I: IntoIterator<Item = T>>(means: I) -> Self {
        Self { means: Vec::from_iter(means), terms: Vec::new() }
    }
}

pub struct Whitened<T> {
    pub z: Array2<T>,
    /// The squared Mahalanobis distance of each point.
    pub distances: Vec<T>,
    /// At most one for each point, in their order.
    pub violations: Vec<Violation>,
}

impl<T: Real> Root<T> {
    /// Splits after the `leading` variables. Gives their whitener, then `explained` and `rest`.
    pub fn eliminate(mut self, leading: impl Into<Leading>) -> (Whitener<T>, Self, Self) {
        let leading @ Leading { count, .. } = leading.into();
        let (members, exact): (Vec<usize>, Vec<usize>) = (0..count).partition(|&i| self.residual[i] != T::ZERO);
        let (mut pool, mut observed) = (None, count);
        if !members.is_empty() {
            let ((own, combinations), all) = (Pool::of(&self, members), 0..self.width());
            let others = self.part(&Vec::from_iter(count..self.dim()), all.clone());
            self = self.part(&exact, all).stacked(&combinations).stacked(&others);
            (pool, observed) = (Some(Box::new(own)), exact.len() + combinations.dim());
        }
        let pivots = linalg::lq(&mut self.values, &mut self.errors, Leading { count: observed, ..leading });
        let (rank, others) = (pivots.len(), Vec::from_iter(observed..self.dim()));
        let mut whitener = Whitener { count, pool, ..Whitener::new(&self, observed, pivots) };
        let related = whitener.support.iter_mut().flat_map(|own| own.independent.iter_mut().chain(&mut own.dependent));
        for position in whitener.independent.iter_mut().chain(related) {
            *position = exact.get(*position).copied().unwrap_or_else(|| count + *position - exact.len());
        }
        (whitener, self.part(&others, 0..rank), self.part(&others, rank..self.width()))
    }
}

impl<T: Real> Whitener<T> {
    pub fn of_cholesky(lower: Arc<Array2<T>>) -> Self {
        let count = lower.nrows();
        Self { count, independent: (0..count).collect(), lower, inverse: None, pool: None, support: None }
    }

    /// For the first `count` rows of a root that is triangular in those of `pivots`.
    pub(super) fn new(root: &Root<T>, count: usize, pivots: Vec<usize>) -> Self {
        let lower = linalg::rows_of(&root.values, &pivots, 0..pivots.len());
        let support = (pivots.len() < count).then(|| Box::new(Support::of(root, count, &pivots, &lower)));
        Self { count, independent: pivots, lower: lower.into(), inverse: None, pool: None, support }
    }

    /// The same in doubles, for many points.
    pub fn for_points(&self) -> Whitener<f64> {
        Whitener {
            count: self.count,
            independent: self.independent.clone(),
            lower: linalg::shared(&self.lower),
            inverse: T::IS_EXTENDED.then(|| linalg::convert(linalg::invert_lower(&self.lower))),
            pool: self.pool.as_ref().map(|pool| pool.in_doubles().into()),
            support: self.support.as_ref().map(|support| support.in_doubles().into()),
        }
    }

    /// The multiplications for one point.
    pub fn cost(&self) -> usize {
        self.count * (1 + self.independent.len())
    }

    pub fn rank(&self) -> usize {
        self.count - self.dependent().len()
    }

    pub fn dependent(&self) -> &[usize] {
        self.support.as_ref().map_or(&[], |support| &support.dependent)
    }

    /// The z of each column, and what the pool leaves over.
    fn reduce(&self, columns: Array2<T>) -> (Array2<T>, Array2<T>) {
        let (all, leftover) = match self.pool.as_ref().map(|pool| pool.split(&columns)) {
            Some((combinations, leftover)) if combinations.is_empty() => (columns, leftover),
            Some((combinations, leftover)) => (linalg::join(Axis(0), [&columns, &combinations]), leftover),
            None => {
                let nothing = Array2::zeros((0, columns.ncols()));
                (columns, nothing)
            }
        };
        let is_whole = self.independent.iter().copied().eq(0..all.nrows());
        let independent = if is_whole { all } else { linalg::select_rows(&all, &self.independent) };
        match &self.inverse {
            Some(inverse) => (linalg::multiply_lower(inverse, independent), leftover),
            None => (linalg::solve_lower(&self.lower, independent), leftover),
        }
    }

    /// W times the columns, for a W with WᵀW = Σ⁻¹ on the support. It may have more rows than the rank.
    pub fn whiten(&self, columns: Array2<T>) -> Array2<T> {
        let (z, leftover) = self.reduce(columns);
        if leftover.is_empty() { z } else { linalg::join(Axis(0), [&z, &leftover]) }
    }

    /// Whitens the deviations of points from what is expected, and holds them against the support.
    pub fn score(&self, mut points: Array2<T>, Expected { means: centre, terms }: &Expected<T>) -> Whitened<T> {
        let size = |i: usize| terms.get(i).copied().unwrap_or(0.0).max(centre[i].abs());
        let errors = |_| linalg::mapped(&points, |i, _, value| ROUNDING * value.abs().max(size(i)));
        let (errors, count) = (self.support.as_ref().map(errors), points.ncols());
        for (row, &centre) in linalg::slice_mut(&mut points).chunks_exact_mut(count.max(1)).zip(centre) {
            row.iter_mut().for_each(|value| *value -= centre);
        }
        let excess = self.support.as_ref().map(|support| (support, support.excess(&points)));
        let (z, leftover) = self.reduce(points);
        let violations =
            excess.zip(errors).map(|((support, excess), errors)| support.violations(&excess, &errors, &z, centre));
        Whitened { distances: linalg::column_squares(&[&z, &leftover]), z, violations: violations.unwrap_or_default() }
    }

    /// Turns rows of coefficients on z into coefficients on the variables.
    pub fn coefficients(&self, rows: &Array2<T>) -> Array2<T> {
        self.coefficients_beyond(rows, |k, j| ROUNDING * rows[[k, j]].abs())
    }

    /// The same without those that only the `error` of an entry causes.
    pub fn coefficients_beyond(&self, rows: &Array2<T>, error: impl Fn(usize, usize) -> f64 + Sync) -> Array2<T> {
        let weights = support::weights(rows, error, &self.lower);
        let on = |positions: Range<usize>| {
            linalg::by_rows((weights.nrows(), positions.len()), |row, all| {
                let terms =
                    self.independent.iter().zip(linalg::row(&weights, row)).filter(|(i, _)| positions.contains(i));
                terms.for_each(|(&i, &weight)| all[i - positions.start] = weight);
            })
        };
        let mut all = on(0..self.count);
        if let Some(pool) = self.pool.as_ref().filter(|pool| pool.combinations() > 0) {
            pool.add_combined(&mut all, &on(self.count..self.count + pool.combinations()));
        }
        all
    }

    /// The same for rows of coefficients on what [`Whitener::whiten`] gives, that are combinations of such columns.
    pub fn whitened_coefficients(&self, rows: &Array2<T>) -> Array2<T> {
        let part = |columns| linalg::block(rows, 0..rows.nrows(), columns);
        let mut all = self.coefficients(&part(0..self.independent.len()));
        self.pool.iter().for_each(|pool| pool.add_to(&mut all, &part(self.independent.len()..rows.ncols())));
        all
    }

    /// The log determinant of the covariance of the variables that are not dependent.
    pub fn log_det_independent(&self) -> DoubleDouble {
        let pooled = self.pool.iter().flat_map(|pool| &pool.sd);
        DoubleDouble::ln_product(self.lower.diag().iter().chain(pooled).map(|&sd| sd.into())).scaled(2.0)
    }

    /// The log of the product of the nonzero eigenvalues.
    pub fn log_det(&self) -> DoubleDouble {
        self.support.iter().fold(self.log_det_independent(), |sum, support| sum + support.log_tilt())
    }
}
