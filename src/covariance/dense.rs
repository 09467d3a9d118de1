//! A covariance held as its matrix, and the one decision on what in a matrix is zero.
//!
//! Each independent block is one of three things:
//!
//! - *definite*: it has a Cholesky factor, and every direction is kept;
//! - *singular*: some directions are within rounding, behind a gap, and count as zero;
//! - *unresolved*: its spectrum slides into rounding, as a smooth kernel's does. The factor stops
//!   where doubles do, and the variance that is left stays on record.

use std::sync::{Arc, OnceLock};

use ndarray::Array2;

use super::{Covariance, Root, Storage, Whitener, validate};
use crate::Result;
use crate::linalg::tolerance::{
    self, GAP, NULL_VARIANCE, RESIDUE, RESOLUTION, ROUNDING, SUPPORT_WIDTH, WELL_CONDITIONED,
};
use crate::linalg::{self, Real, Stored, in_precision};

#[derive(Debug)]
pub struct Dense {
    pub matrix: Array2<f64>,
    decomposition: OnceLock<Decomposition>,
}

#[derive(Debug)]
pub struct Decomposition {
    /// A root, which is triangular in the rows of `pivots`.
    pub columns: Stored,
    pub pivots: Vec<usize>,
    sd: Vec<f64>,
    /// The error in each column, as a share of a row's standard deviation.
    errors: Vec<f64>,
    /// For each variable, how far it may lie off the support, and its variance that is not resolved.
    slack: Vec<f64>,
    unresolved: Vec<f64>,
    /// The condition number on the support. It is infinite if something is not resolved.
    pub condition: f64,
    pub is_singular: bool,
    /// The largest share of a variance that was evidently rounding.
    pub rounding: f64,
}

impl Dense {
    pub fn decomposition(&self) -> &Decomposition {
        let dim = self.matrix.nrows();
        self.decomposition.get_or_init(
            || in_precision!(linalg::affords_extended(dim, dim), T => Decomposition::of::<T, _>(&self.matrix)),
        )
    }
}

impl Covariance {
    /// A matrix that is known to be valid.
    pub(super) fn of_matrix(matrix: Array2<f64>) -> Self {
        if is_diagonal(&matrix) {
            return Self::of_variances(matrix.diag().to_vec());
        }
        Self(Storage::Dense(Arc::new(Dense { matrix, decomposition: OnceLock::new() })))
    }

    /// The result of a verb on matrices. Unless these were well conditioned, `errors` has the
    /// rounding error of each variance: a variance is never less, and never claims a correlation
    /// that only this error could have made.
    pub(super) fn of_computed_matrix<T: Real>(computed: Array2<T>, errors: Option<Vec<f64>>) -> Result<Self> {
        validate::finite(computed.diag(), "variance")?;
        let mut matrix = rounded(computed);
        for i in 0..matrix.nrows() {
            matrix[[i, i]] = matrix[[i, i]].max(errors.as_ref().map_or(0.0, |errors| errors[i]));
            if matrix[[i, i]] < f64::MIN_POSITIVE {
                matrix.row_mut(i).fill(0.0);
                matrix.column_mut(i).fill(0.0);
            }
        }
        let variances = matrix.diag().to_owned();
        let mut doubt = 1.0;
        while let Some(errors) = errors.as_ref().filter(|_| !validate::is_valid(&matrix, tolerance::VALIDITY / 2.0)) {
            let share = |i: usize| (errors[i] * linalg::reciprocal(variances[i])).max(f64::EPSILON);
            let trust = Vec::from_iter((0..variances.len()).map(|i| (1.0 + doubt * share(i)).sqrt().recip()));
            matrix
                .indexed_iter_mut()
                .filter(|((i, j), _)| i != j)
                .for_each(|((i, j), entry)| *entry *= trust[i] * trust[j]);
            doubt *= 4.0;
        }
        Ok(Self::of_matrix(matrix))
    }

    /// The share of a variance that may be rounding, unless all these operands are well conditioned.
    pub(super) fn doubt(operands: &[&Self]) -> Option<f64> {
        let doubt = |operand: &&Self| match &operand.0 {
            Storage::Dense(dense) => {
                Some(dense.decomposition()).filter(|own| own.condition > WELL_CONDITIONED).map(|own| own.rounding)
            }
            Storage::Factor(_) => None,
        };
        operands
            .iter()
            .filter_map(doubt)
            .reduce(f64::max)
            .map(|rounding| if rounding > ROUNDING { rounding } else { f64::EPSILON / 2.0 })
    }
}

pub fn is_diagonal(matrix: &Array2<f64>) -> bool {
    (1..matrix.nrows()).all(|i| linalg::row(matrix, i)[..i].iter().all(|&entry| entry == 0.0))
}

/// A computed covariance matrix in doubles, with its exact zeros restored.
pub fn rounded<T: Real>(mut computed: Array2<T>) -> Array2<f64> {
    if T::IS_EXTENDED {
        let sd = computed.diag().mapv(|variance| variance.abs().sqrt());
        computed
            .indexed_iter_mut()
            .for_each(|((i, j), entry)| *entry = tolerance::without_residue(*entry, sd[i] * sd[j]));
    }
    linalg::convert(computed)
}

/// Whether the matrix alone keeps ten digits of every direction, but for those of its constants.
pub fn is_well_conditioned(matrix: &Array2<f64>) -> bool {
    let varying = Vec::from_iter((0..matrix.nrows()).filter(|&i| matrix[[i, i]] > 0.0));
    let sd = Vec::from_iter(varying.iter().map(|&i| matrix[[i, i]].sqrt()));
    let lower = linalg::cholesky(linalg::submatrix(matrix, &varying, &varying));
    lower.is_some_and(|lower| linalg::condition_number(&lower, &sd) <= WELL_CONDITIONED)
}

/// The groups of `0..count` that no link joins, each rising.
pub fn blocks(count: usize, are_linked: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut open: Vec<usize> = (0..count).rev().collect();
    let next = || {
        let (mut block, mut visited) = (vec![open.pop()?], 0);
        while let Some(&member) = block.get(visited) {
            block.extend(open.extract_if(.., |other| are_linked(member, *other)));
            visited += 1;
        }
        block.sort_unstable();
        Some(block)
    };
    std::iter::from_fn(next).collect()
}

impl Decomposition {
    /// Works in the precision `T`.
    pub fn of<T: Real, Given: Real>(matrix: &Array2<Given>) -> Self {
        let dim = matrix.nrows();
        let mut whole = Self {
            columns: Stored::new(Array2::<f64>::zeros((dim, 0))),
            pivots: Vec::new(),
            sd: matrix.diag().iter().map(|variance| variance.to_f64().sqrt()).collect(),
            errors: Vec::new(),
            slack: vec![0.0; dim],
            unresolved: vec![0.0; dim],
            condition: 1.0,
            is_singular: false,
            rounding: 0.0,
        };
        let mut parts = Vec::new();
        for block in blocks(dim, |i, j| matrix[[i, j]] != Given::ZERO) {
            if whole.sd[block[0]] > 0.0 {
                parts.push(whole.add_block::<T>(&block, || linalg::convert(linalg::submatrix(matrix, &block, &block))));
            }
        }
        whole.columns = Stored::new(match parts.as_mut_slice() {
            [(order, lower)] if order.len() == dim && order.is_sorted() => std::mem::take(lower),
            _ => {
                let (mut columns, mut start) = (Array2::zeros((dim, whole.pivots.len())), 0);
                for (order, lower) in &parts {
                    for (place, &i) in order.iter().enumerate() {
                        linalg::row_mut(&mut columns, i)[start..][..lower.ncols()]
                            .copy_from_slice(linalg::row(lower, place));
                    }
                    start += lower.ncols();
                }
                columns
            }
        });
        whole
    }

    /// Gives the block's variables in pivot order, and their rows of its root.
    fn add_block<T: Real>(&mut self, block: &[usize], matrix: impl Fn() -> Array2<T>) -> (Vec<usize>, Array2<T>) {
        let sd = Vec::from_iter(block.iter().map(|&i| self.sd[i]));
        let condition = |lower: &Array2<T>| match (lower as &dyn std::any::Any).downcast_ref() {
            Some(doubles) => linalg::condition_number(doubles, &sd),
            None => linalg::condition_number(&linalg::cast(lower), &sd),
        };
        let definite = linalg::cholesky(matrix()).map(|lower| (condition(&lower).min(f64::MAX), lower));
        // The estimate may be a few times too low.
        let may_have_null = definite.as_ref().is_none_or(|(condition, _)| 100.0 * NULL_VARIANCE * condition > 1.0);
        let pivoted = may_have_null.then(|| Pivoted::of(matrix(), &sd));
        let pivoted = match (definite, pivoted) {
            (None, Some(pivoted)) | (_, Some(pivoted @ Pivoted { is_singular: true, .. })) => pivoted,
            (definite, _) => {
                let (condition, lower) = definite.unwrap_or_default();
                self.condition = self.condition.max(condition);
                self.pivots.extend(block);
                self.errors.extend(block.iter().map(|_| tolerance::arithmetic::<T>()));
                return (block.to_vec(), lower);
            }
        };
        let Pivoted { order, mut lower, shares, left, widest, is_singular } = pivoted;
        let (rank, order) = (shares.len(), Vec::from_iter(order.into_iter().map(|index| block[index])));
        let rounding = linalg::largest(left.iter().map(|share| share.abs()));
        // An error in the matrix moves an entry of its root by that error over the pivot's root.
        let error = |share: &f64| if is_singular { ROUNDING.max(8.0 * rounding) / share.sqrt() } else { 0.0 };
        let errors = Vec::from_iter(shares.iter().map(|share| error(share).max(tolerance::arithmetic::<T>())));
        for (place, &i) in order.iter().enumerate() {
            self.slack[i] = self.sd[i] * (SUPPORT_WIDTH * widest.sqrt()).max(6.0 * rounding.sqrt());
            if !is_singular && place >= rank {
                self.unresolved[i] = left[place - rank].max(f64::EPSILON) * self.sd[i].powi(2);
            }
            for (entry, error) in linalg::row_mut(&mut lower, place).iter_mut().zip(&errors).take(place) {
                *entry = if entry.abs() <= error * self.sd[i] { T::ZERO } else { *entry };
            }
        }
        self.condition = self.condition.max(if is_singular { widest / shares[rank - 1] } else { f64::INFINITY });
        (self.is_singular, self.rounding) = (self.is_singular || is_singular, self.rounding.max(rounding));
        self.pivots.extend(&order[..rank]);
        self.errors.extend(errors);
        (order, lower)
    }

    fn resolved_root<T: Real>(&self) -> Root<T> {
        let mut root = Root::new(self.columns.to(), 0.0);
        let least = tolerance::arithmetic::<T>();
        for (i, &sd) in self.sd.iter().enumerate() {
            let entries = linalg::row(&root.values, i).iter().zip(&self.errors);
            for (error, (&entry, share)) in linalg::row_mut(&mut root.errors, i).iter_mut().zip(entries) {
                *error = if entry == T::ZERO { 0.0 } else { share.max(least) * sd };
            }
        }
        Root { slack: self.slack.clone(), is_approximate: self.rounding > RESIDUE, ..root }
    }

    pub fn root<T: Real>(&self) -> Root<T> {
        Root { residual: self.unresolved.iter().map(|&variance| variance.into()).collect(), ..self.resolved_root() }
    }

    /// For the `matrix` that this is of. Rounding took `lost` from each of its variances.
    pub fn whitener<T: Real, Given: Real>(&self, matrix: &Array2<Given>, lost: &[f64]) -> Whitener<T> {
        let (dim, pivots) = (self.sd.len(), &self.pivots);
        let needs_refining =
            !T::IS_EXTENDED && self.condition > WELL_CONDITIONED && self.condition.is_finite() && !self.is_singular;
        let refined = |lower: Array2<T>| {
            if !needs_refining {
                return lower;
            }
            let lost = Vec::from_iter(pivots.iter().map(|&i| lost.get(i).copied().unwrap_or(0.0)));
            let matrix = linalg::convert(linalg::submatrix(matrix, pivots, pivots));
            linalg::convert(linalg::refined_cholesky(linalg::convert(lower), &matrix, &lost))
        };
        if pivots.len() == dim && pivots.is_sorted() {
            return Whitener::of_cholesky(refined(self.columns.to()));
        }
        let mut root = self.resolved_root();
        let lower = refined(linalg::select_rows(&root.values, pivots));
        pivots.iter().zip(lower.rows()).for_each(|(&i, row)| root.values.row_mut(i).assign(&row));
        let unresolved = |i: usize| if self.unresolved[i] > 0.0 { self.slack[i] } else { 0.0 };
        Whitener::new(&root, dim, pivots.clone()).with_doubt(unresolved)
    }
}

/// A Cholesky factor that takes the least determined variable next, cut where rounding starts.
struct Pivoted<T> {
    order: Vec<usize>,
    lower: Array2<T>,
    /// The share of its variance that each pivot had left, and that each other variable has.
    shares: Vec<f64>,
    left: Vec<f64>,
    /// The largest eigenvalue.
    widest: f64,
    is_singular: bool,
}

impl<T: Real> Pivoted<T> {
    fn of(matrix: Array2<T>, sd: &[f64]) -> Self {
        let variances = matrix.diag().to_owned();
        let (order, lower) = linalg::pivoted_cholesky(matrix, RESOLUTION);
        let sd = Vec::from_iter(order.iter().map(|&i| sd[i]));
        let (dim, steps) = lower.dim();
        let standard = linalg::scale_rows(linalg::cast::<T, f64, _>(&lower), |i| sd[i].recip());
        let columns = linalg::transposed(&lower);
        let mut left = Vec::from_iter(order.iter().map(|&i| variances[i]));
        let shares_of = |left: &[T], from: usize| Vec::from_iter((from..dim).map(|i| left[i].to_f64() / sd[i] / sd[i]));
        let widest = |rank: usize| linalg::largest_eigenvalue(&standard, rank, &vec![1.0; dim]);
        let (mut shares, mut rest, mut is_singular) = (Vec::new(), Vec::new(), false);
        while shares.len() < steps && !is_singular {
            let (step, share) = (shares.len(), standard[[shares.len(), shares.len()]].powi(2));
            left.iter_mut().zip(linalg::row(&columns, step)).for_each(|(left, &entry)| *left -= entry * entry);
            let after = shares_of(&left, step + 1);
            let negative = linalg::largest(after.iter().map(|share| -share));
            // A step that leaves variances about as far below zero as its own was above has divided by rounding.
            if 2.0 * negative > share && step > 0 {
                break;
            }
            shares.push(share);
            rest = after;
            if !rest.is_empty() && GAP * linalg::largest(rest.iter().copied()).max(f64::EPSILON) <= share {
                // What a variable has left is the variance along its relation, times that one's squared length.
                let part =
                    |rows: std::ops::Range<usize>| linalg::rows_of(&standard, &Vec::from_iter(rows), 0..step + 1);
                let weights = linalg::divide_by_lower(part(step + 1..dim), &part(0..step + 1));
                let null = (NULL_VARIANCE * widest(step + 1)).max(10.0 * negative);
                is_singular = rest
                    .iter()
                    .zip(linalg::row_norms(&weights))
                    .all(|(left, length)| *left <= null * (1.0 + length * length));
            }
        }
        let lower = linalg::rows_of(&lower, &Vec::from_iter(0..dim), 0..shares.len());
        Self { order, lower, widest: widest(shares.len()), shares, left: rest, is_singular }
    }
}
