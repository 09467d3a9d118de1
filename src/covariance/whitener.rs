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

use std::sync::Arc;

use ndarray::{Array2, Axis, s};

use super::Root;
use crate::linalg::tolerance::ROUNDING;
use crate::linalg::{self, DoubleDouble, Real};

#[derive(Clone)]
pub struct Whitener<T> {
    count: usize,
    /// A position from `count` on is a combination of the pool.
    independent: Vec<usize>,
    lower: Arc<Array2<T>>,
    /// For many points, multiplying by this is faster than solving.
    inverse: Option<Array2<T>>,
    pool: Option<Box<Pool<T>>>,
    relations: Option<Box<Relations<T>>>,
}

/// Variables with a residual of their own. However many they are, they say no more about z than a
/// few combinations of them do, and what those leave over is plain noise.
#[derive(Clone)]
struct Pool<T> {
    members: Vec<usize>,
    sd: Vec<T>,
    /// The combinations, as orthonormal rows over the standardised members.
    basis: Array2<T>,
}

/// dependent = weights · independent
#[derive(Clone)]
struct Relations<T> {
    dependent: Vec<usize>,
    weights: Array2<T>,
    /// How far each may be off: by its slack, and by its errors for each unit of z.
    slack: Vec<f64>,
    errors: Array2<f64>,
}

/// A dependent variable that is not where the independent ones put it.
#[derive(Clone, Copy, Debug)]
pub struct Violation {
    pub point: usize,
    pub position: usize,
    /// Its value minus the one that it should have.
    pub excess: f64,
}

pub struct Whitened<T> {
    pub z: Array2<T>,
    /// The squared Mahalanobis distance of each point.
    pub distances: Vec<T>,
    /// At most one for each point, in their order.
    pub violations: Vec<Violation>,
}

impl<T: Real> Root<T> {
    /// Splits at the first `count` variables. Gives their whitener, then `explained` and `rest`.
    pub fn eliminate(mut self, count: usize) -> (Whitener<T>, Array2<T>, Self) {
        let (members, exact): (Vec<usize>, Vec<usize>) = (0..count).partition(|&i| self.residual[i] != T::ZERO);
        let (mut pool, mut observed) = (None, count);
        if !members.is_empty() {
            let (width, sd) = (self.width(), Vec::from_iter(members.iter().map(|&i| self.residual[i].sqrt())));
            let mut standard = Self::zeros(members.len(), width);
            members.iter().enumerate().for_each(|(k, &i)| standard.put((k, 0), T::ONE / sd[k], &self, i));
            let (values, errors) = (linalg::transposed(&standard.values), linalg::transposed(&standard.errors));
            let basis = Self::with_errors(values, errors).orthonormal_rows();
            let pooled = standard.combined(&basis).plus(Self::new(linalg::identity(basis.nrows()), 0.0));
            let others = self.part(&Vec::from_iter(count..self.dim()), 0..width);
            (self, observed) =
                (self.part(&exact, 0..width).stacked(&pooled).stacked(&others), exact.len() + basis.nrows());
            pool = Some(Box::new(Pool { members, sd, basis }));
        }
        let pivots = linalg::lq(&mut self.values, &mut self.errors, observed);
        let (rank, others) = (pivots.len(), Vec::from_iter(observed..self.dim()));
        let mut whitener = Whitener { count, pool, ..Whitener::new(&self, observed, pivots) };
        let dependent = whitener.relations.iter_mut().flat_map(|relations| &mut relations.dependent);
        for position in whitener.independent.iter_mut().chain(dependent) {
            *position = exact.get(*position).copied().unwrap_or_else(|| count + *position - exact.len());
        }
        (whitener, linalg::rows_of(&self.values, &others, 0..rank), self.part(&others, rank..self.width()))
    }
}

impl<T: Real> Whitener<T> {
    pub fn of_cholesky(lower: Arc<Array2<T>>) -> Self {
        let count = lower.nrows();
        Self { count, independent: (0..count).collect(), lower, inverse: None, pool: None, relations: None }
    }

    /// For the first `count` rows of a root that is triangular in those of `pivots`.
    pub(super) fn new(root: &Root<T>, count: usize, pivots: Vec<usize>) -> Self {
        let rank = pivots.len();
        let lower = linalg::rows_of(&root.values, &pivots, 0..rank).into();
        let mut whitener = Self { count, independent: pivots, lower, inverse: None, pool: None, relations: None };
        if rank < count {
            let dependent = crate::variables::complement(count, &whitener.independent);
            let Root { values, errors, mut slack, .. } = root.part(&dependent, 0..rank);
            let weights = whitener.weights_of(values, &errors);
            let inherited = Vec::from_iter(whitener.independent.iter().map(|&i| root.slack[i]));
            for (slack, weights) in slack.iter_mut().zip(weights.rows()) {
                *slack += weights.iter().zip(&inherited).map(|(weight, slack)| weight.abs() * slack).sum::<f64>();
            }
            whitener.relations = Some(Box::new(Relations { dependent, weights, slack, errors }));
        }
        whitener
    }

    /// Lets each dependent variable stray by this much more, for each unit of z.
    pub(super) fn with_doubt(mut self, doubt: impl Fn(usize) -> f64) -> Self {
        if let Some(relations) = &mut self.relations {
            relations.errors.rows_mut().into_iter().zip(&relations.dependent).for_each(|(mut row, &i)| row += doubt(i));
        }
        self
    }

    /// The same in doubles, for many points.
    pub fn for_points(&self) -> Whitener<f64> {
        let pool = |pool: &Pool<T>| {
            let sd = pool.sd.iter().map(|sd| sd.to_f64()).collect();
            Box::new(Pool { members: pool.members.clone(), sd, basis: linalg::cast(&pool.basis) })
        };
        let relations = |Relations { dependent, weights, slack, errors }: &Relations<T>| {
            let (dependent, slack, errors) = (dependent.clone(), slack.clone(), errors.clone());
            Box::new(Relations { dependent, weights: linalg::cast(weights), slack, errors })
        };
        Whitener {
            count: self.count,
            independent: self.independent.clone(),
            lower: linalg::shared(&self.lower),
            inverse: T::IS_EXTENDED.then(|| linalg::convert(linalg::invert_lower(&self.lower))),
            pool: self.pool.as_deref().map(pool),
            relations: self.relations.as_deref().map(relations),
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
        self.relations.as_ref().map_or(&[], |relations| &relations.dependent)
    }

    /// The independent variables and combinations, and what the pool leaves over.
    fn reduce(&self, columns: Array2<T>) -> (Array2<T>, Array2<T>) {
        let Some(Pool { members, sd, basis }) = self.pool.as_deref() else {
            let (is_whole, none) =
                (self.independent.iter().copied().eq(0..self.count), Array2::zeros((0, columns.ncols())));
            return (if is_whole { columns } else { linalg::select_rows(&columns, &self.independent) }, none);
        };
        let mut leftover = linalg::scale_rows(linalg::select_rows(&columns, members), |k| T::ONE / sd[k]);
        if basis.is_empty() {
            return (linalg::select_rows(&columns, &self.independent), leftover);
        }
        let pooled = linalg::multiply(basis, &leftover);
        leftover.zip_mut_with(&linalg::multiply(&basis.t(), &pooled), |own, &explained| *own -= explained);
        (linalg::select_rows(&linalg::join(Axis(0), [&columns, &pooled]), &self.independent), leftover)
    }

    fn solve(&self, independent: Array2<T>) -> Array2<T> {
        match &self.inverse {
            Some(inverse) => linalg::multiply_lower(inverse, independent),
            None => linalg::solve_lower(&self.lower, independent),
        }
    }

    /// W times the columns, for a W with WᵀW = Σ⁻¹ on the support. It may have more rows than the rank.
    pub fn whiten(&self, columns: Array2<T>) -> Array2<T> {
        let (independent, leftover) = self.reduce(columns);
        let z = self.solve(independent);
        if leftover.is_empty() { z } else { linalg::join(Axis(0), [&z, &leftover]) }
    }

    /// Whitens the deviations of points from `centre`, and holds them against the support.
    pub fn score(&self, mut points: Array2<T>, centre: &[T]) -> Whitened<T> {
        let count = points.ncols();
        let sizes = self.relations.as_ref().map(|_| {
            Array2::from_shape_fn(points.dim(), |(i, point)| ROUNDING * points[[i, point]].abs().max(centre[i].abs()))
        });
        for (row, &centre) in linalg::slice_mut(&mut points).chunks_exact_mut(count).zip(centre) {
            row.iter_mut().for_each(|value| *value -= centre);
        }
        let excess = sizes.as_ref().map(|_| self.excess(&points));
        let (independent, leftover) = self.reduce(points);
        let z = self.solve(independent);
        let distances = linalg::column_squares(&[&z, &leftover]);
        let mut violations = Vec::new();
        if let (Some(relations), Some(sizes), Some(excess)) = (&self.relations, sizes, excess) {
            let stray = |bounds: &Array2<f64>, point: usize| {
                let k = (0..excess.nrows()).find(|&k| {
                    excess[[k, point]]
                        .abs()
                        .partial_cmp(&(bounds[[k, point]] + relations.slack[k]))
                        .is_none_or(std::cmp::Ordering::is_gt)
                })?;
                Some(Violation { point, position: relations.dependent[k], excess: excess[[k, point]].to_f64() })
            };
            let own = linalg::select_rows(&sizes, &relations.dependent);
            if (0..count).any(|point| stray(&own, point).is_some()) {
                let bounds = self.excess_bound(&sizes, &z);
                violations.extend((0..count).filter_map(|point| stray(&bounds, point)));
            }
        }
        Whitened { z, distances, violations }
    }

    /// The rows of the independent variables. A relation gives a combination of the pool no weight.
    fn independent_rows<A: Real>(&self, columns: &Array2<A>) -> Array2<A> {
        let mut rows = Array2::zeros((self.independent.len(), columns.ncols()));
        for (k, &i) in self.independent.iter().enumerate().filter(|&(_, &i)| i < self.count) {
            linalg::row_mut(&mut rows, k).copy_from_slice(linalg::row(columns, i));
        }
        rows
    }

    /// How far each dependent variable is from where the independent ones put it, in each column.
    pub fn excess(&self, columns: &Array2<T>) -> Array2<T> {
        let mut excess = linalg::select_rows(columns, self.dependent());
        if let Some(relations) = &self.relations {
            let expected = linalg::multiply(&relations.weights, &self.independent_rows(columns));
            excess.zip_mut_with(&expected, |own, &expected| *own -= expected);
        }
        excess
    }

    /// The largest excess that these errors in the variables could cause, with those of the
    /// relations themselves at the `whitened` points.
    pub fn excess_bound(&self, errors: &Array2<f64>, whitened: &Array2<T>) -> Array2<f64> {
        let own = linalg::select_rows(errors, self.dependent());
        let Some(relations) = &self.relations else { return own };
        let z = whitened.slice(s![..self.independent.len(), ..]).mapv(Real::abs);
        own + linalg::multiply(&relations.weights.mapv(Real::abs), &self.independent_rows(errors))
            + linalg::multiply(&relations.errors, &z)
    }

    /// How far each dependent variable may stray whatever the point.
    pub fn slack(&self) -> &[f64] {
        self.relations.as_ref().map_or(&[], |relations| &relations.slack)
    }

    /// A weight that is only rounding would tilt the support, and in mixed units by any amount.
    fn weights_of(&self, rows: Array2<T>, errors: &Array2<f64>) -> Array2<T> {
        let (mut weights, diagonal) = (linalg::divide_by_lower(rows, &self.lower), self.lower.diag().mapv(Real::abs));
        linalg::for_each_row(&mut weights, |k, row| {
            for ((weight, &error), pivot) in row.iter_mut().zip(linalg::row(errors, k)).zip(linalg::slice(&diagonal)) {
                *weight = if weight.abs() * pivot <= error { T::ZERO } else { *weight };
            }
        });
        weights
    }

    /// Turns rows of coefficients on z into coefficients on the variables.
    pub fn coefficients(&self, rows: Array2<T>) -> Array2<T> {
        let Root { values, errors, .. } = Root::new(rows, ROUNDING);
        let (weights, combinations) =
            (self.weights_of(values, &errors), self.pool.as_ref().map_or(0, |pool| pool.basis.nrows()));
        let mut all = linalg::by_rows((weights.nrows(), self.count + combinations), |row, all| {
            self.independent.iter().zip(linalg::row(&weights, row)).for_each(|(&i, &weight)| all[i] = weight);
        });
        let Some(Pool { members, sd, basis }) = self.pool.as_deref() else { return all };
        let spread = linalg::multiply(&all.slice(s![.., self.count..]), basis);
        spread.indexed_iter().for_each(|((row, k), &weight)| all[[row, members[k]]] = weight / sd[k]);
        linalg::block(&all, 0..all.nrows(), 0..self.count)
    }

    /// The same for rows of coefficients on what [`Whitener::whiten`] gives, that are combinations of such columns.
    pub fn whitened_coefficients(&self, rows: &Array2<T>) -> Array2<T> {
        let (on_z, on_leftover) = rows.view().split_at(Axis(1), self.independent.len());
        let mut all = self.coefficients(linalg::cast(&on_z));
        if let Some(Pool { members, sd, .. }) = self.pool.as_deref() {
            on_leftover.indexed_iter().for_each(|((row, k), &weight)| all[[row, members[k]]] += weight / sd[k]);
        }
        all
    }

    /// The same for rows of coefficients on the excesses.
    pub fn excess_coefficients(&self, rows: &Array2<T>) -> Array2<T> {
        let mut all = Array2::zeros((rows.nrows(), self.count));
        if let Some(Relations { dependent, weights, .. }) = self.relations.as_deref() {
            rows.indexed_iter().for_each(|((row, k), &weight)| all[[row, dependent[k]]] = weight);
            for ((row, k), &weight) in linalg::multiply(rows, weights).indexed_iter() {
                all.get_mut((row, self.independent[k])).into_iter().for_each(|entry| *entry = -weight);
            }
        }
        all
    }

    /// The log determinant of the covariance of the variables that are not dependent.
    pub fn log_det_independent(&self) -> DoubleDouble {
        let pooled = self.pool.iter().flat_map(|pool| &pool.sd);
        DoubleDouble::ln_product(self.lower.diag().iter().chain(pooled).map(|&sd| sd.into())).scaled(2.0)
    }

    /// The log of the product of the nonzero eigenvalues. Relations tilt the support, which adds log det(I + WᵀW).
    pub fn log_det(&self) -> DoubleDouble {
        let weights = self.relations.as_ref().map(|relations| &relations.weights);
        let Some(weights) = weights.filter(|weights| weights.iter().any(|&weight| weight != T::ZERO)) else {
            return self.log_det_independent();
        };
        // det(I + WᵀW) = det(I + WWᵀ), so take the smaller.
        let short = if weights.nrows() < weights.ncols() { weights.clone() } else { linalg::transposed(weights) };
        // Weights may lie next to the largest double, and rotating them needs room.
        const ROOM: f64 = (1_u64 << 32) as f64;
        let rows =
            linalg::join(Axis(1), [&linalg::identity(short.nrows()), &short]).mapv(|entry| entry.scaled(ROOM.recip()));
        let lower = linalg::lower_triangle(rows);
        let tilt = DoubleDouble::ln_product(lower.diag().iter().flat_map(|&entry| [entry.into(), ROOM.into()]));
        self.log_det_independent() + tilt.scaled(2.0)
    }
}
