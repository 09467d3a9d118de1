//! The one decision on what in a matrix is zero.
//!
//! Each independent block is one of three things:
//!
//! - *definite*: it has a Cholesky factor, and every direction is kept;
//! - *singular*: some directions are within rounding, behind a gap, and count as zero;
//! - *unresolved*: its spectrum slides into rounding, as a smooth kernel's does. The factor stops
//!   where doubles do, and the variance that is left stays on record.

use std::sync::Arc;

use ndarray::Array2;

use super::pivoted::{Doubtful, Pivoted};
use super::{Root, Support, Whitener};
use crate::linalg::tolerance::{self, EVIDENT_MARGIN, MAY_BE_SINGULAR, ROUNDING, SUPPORT_WIDTH, WELL_CONDITIONED};
use crate::linalg::{self, Real, Stored};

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
    /// Works in the precision `T`. `cholesky` is the factor of the whole matrix, if that has one.
    pub fn of<T: Real, Given: Real>(
        matrix: &Array2<Given>,
        cholesky: Option<Arc<Array2<T>>>,
        doubtful: Doubtful,
    ) -> Self {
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
            if block.len() == dim && whole.sd[0] > 0.0 {
                parts.push(whole.add_block(&block, &linalg::borrowed(matrix), cholesky.clone(), doubtful));
            } else if whole.sd[block[0]] > 0.0 {
                let part = linalg::convert::<_, T>(linalg::submatrix(matrix, &block, &block));
                parts.push(whole.add_block(&block, &part, linalg::cholesky(part.clone()).map(Arc::new), doubtful));
            }
        }
        whole.columns = match &parts[..] {
            [(order, lower)] if order.len() == dim && order.is_sorted() => Stored::of_shared(lower),
            _ => {
                let (mut columns, mut start) = (Array2::<T>::zeros((dim, whole.pivots.len())), 0);
                for (order, lower) in &parts {
                    for (place, &i) in order.iter().enumerate() {
                        linalg::row_mut(&mut columns, i)[start..][..lower.ncols()]
                            .copy_from_slice(linalg::row(lower, place));
                    }
                    start += lower.ncols();
                }
                Stored::new(columns)
            }
        };
        whole
    }

    /// Gives the block's variables in pivot order, and their rows of its root.
    fn add_block<T: Real>(
        &mut self,
        block: &[usize],
        matrix: &Array2<T>,
        cholesky: Option<Arc<Array2<T>>>,
        doubtful: Doubtful,
    ) -> (Vec<usize>, Arc<Array2<T>>) {
        let sd = Vec::from_iter(block.iter().map(|&i| self.sd[i]));
        let condition =
            cholesky.as_ref().map_or(f64::INFINITY, |lower| linalg::condition_number(&linalg::borrowed(lower), &sd));
        let pivoted = (condition > MAY_BE_SINGULAR).then(|| Pivoted::of(matrix, &sd, doubtful));
        if let Some(pivoted) = pivoted.filter(|pivoted| pivoted.is_singular || cholesky.is_none()) {
            return self.add_pivoted(block, pivoted);
        }
        self.condition = self.condition.max(condition.min(f64::MAX));
        self.pivots.extend(block);
        self.errors.extend(block.iter().map(|_| tolerance::arithmetic::<T>()));
        (block.to_vec(), cholesky.unwrap_or_default())
    }

    fn add_pivoted<T: Real>(&mut self, block: &[usize], pivoted: Pivoted<T>) -> (Vec<usize>, Arc<Array2<T>>) {
        let Pivoted { order, mut lower, shares, left, rounding, widest, is_singular } = pivoted;
        let (rank, order) = (shares.len(), Vec::from_iter(order.into_iter().map(|index| block[index])));
        // An error in the matrix moves an entry of its root by that error over the pivot's root.
        let error =
            |share: &f64| if is_singular { ROUNDING.max(EVIDENT_MARGIN * rounding) / share.sqrt() } else { 0.0 };
        let errors = Vec::from_iter(shares.iter().map(|share| error(share).max(tolerance::arithmetic::<T>())));
        for (place, &i) in order.iter().enumerate() {
            self.slack[i] = self.sd[i] * (SUPPORT_WIDTH * widest.sqrt()).max(EVIDENT_MARGIN * rounding.sqrt());
            if !is_singular && place >= rank {
                self.unresolved[i] =
                    left[place - rank].max(EVIDENT_MARGIN * rounding).max(f64::EPSILON) * self.sd[i].powi(2);
            }
            for (entry, error) in linalg::row_mut(&mut lower, place).iter_mut().zip(&errors).take(place) {
                *entry = tolerance::zero_within(error * self.sd[i], *entry);
            }
        }
        self.condition = self.condition.max(if is_singular { widest / shares[rank - 1] } else { f64::INFINITY });
        (self.is_singular, self.rounding) = (self.is_singular || is_singular, self.rounding.max(rounding));
        self.pivots.extend(&order[..rank]);
        self.errors.extend(errors);
        (order, lower.into())
    }

    pub fn resolved_root<T: Real>(&self) -> Root<T> {
        let (values, least) = (linalg::copied(&self.columns.to::<T>()), tolerance::arithmetic::<T>());
        let errors =
            linalg::mapped(
                &values,
                |i, j, entry| if entry == T::ZERO { 0.0 } else { self.errors[j].max(least) * self.sd[i] },
            );
        Root { slack: self.slack.clone(), rounding: self.rounding, ..Root::with_errors(values, errors) }
    }

    pub fn root<T: Real>(&self) -> Root<T> {
        Root { residual: self.unresolved.iter().map(|&variance| variance.into()).collect(), ..self.resolved_root() }
    }

    /// For the `matrix` that this is of. Rounding took `lost` from each of its variances.
    pub fn whitener<T: Real, Given: Real>(&self, matrix: &Array2<Given>, lost: &[f64]) -> Whitener<T> {
        let (dim, pivots) = (self.sd.len(), &self.pivots);
        let needs_refining =
            !T::IS_EXTENDED && (WELL_CONDITIONED..=f64::MAX).contains(&self.condition) && !self.is_singular;
        let refined = |lower: &Array2<T>| {
            let lost = Vec::from_iter(pivots.iter().map(|&i| lost.get(i).copied().unwrap_or(0.0)));
            let matrix = linalg::convert(linalg::submatrix(matrix, pivots, pivots));
            linalg::convert::<_, T>(linalg::refined_cholesky(linalg::copied(lower), matrix, &lost))
        };
        if pivots.len() == dim && pivots.is_sorted() {
            let lower = self.columns.to();
            return Whitener::of_cholesky(if needs_refining { refined(&lower).into() } else { lower });
        }
        let mut root = self.resolved_root();
        if needs_refining {
            let lower = refined(&linalg::select_rows(&root.values, pivots));
            pivots.iter().zip(lower.rows()).for_each(|(&i, row)| root.values.row_mut(i).assign(&row));
        }
        let mut whitener = Whitener::new(&root, dim, pivots.clone());
        if let Some(Support { dependent, errors, .. }) = whitener.support.as_deref_mut() {
            // What is not resolved is no relation, so it may stray the more, the further out the point is.
            let unresolved = errors.rows_mut().into_iter().zip(&*dependent).filter(|(_, i)| self.unresolved[**i] > 0.0);
            unresolved.for_each(|(mut row, &i)| row += self.slack[i]);
        }
        whitener
    }
}
