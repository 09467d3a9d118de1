//! Keeping a relation the same relation, where rounding has moved its weights.
//!
//! A slope that was fitted to values such as 1e9 ± 1 has their rounding, which is far more than that of its
//! own digits. Taken as exact, a stray weight would tell all about a variable that has no part in the relation, and
//! two versions of one support would cross.

use ndarray::Array2;

use super::{Covariance, Root, Storage, support};
use crate::Result;
use crate::linalg::tolerance::{self, DROPPING_MARGIN, GAP, HARMLESS, ROUNDING, SUPPORT_WIDTH};
use crate::linalg::{self, Real, in_precision};

/// Goes through the weights of one relation.
struct Simplifier {
    /// After one weight that is no fraction, the next could be one only by chance.
    has_fractions: bool,
    /// Whether each weight is either within its error or clear of it. Else the small ones may be real too.
    has_gap: bool,
}

impl Simplifier {
    fn new() -> Self {
        Self { has_fractions: true, has_gap: true }
    }

    fn next<T: Real>(&mut self, weight: T, error: f64) -> T {
        if weight.abs() <= error {
            return T::ZERO;
        }
        let fraction = self.has_fractions.then(|| tolerance::fraction(weight, error)).flatten();
        self.has_fractions = fraction.is_some();
        self.has_gap &= weight.abs() > GAP.sqrt() * error;
        fraction.unwrap_or(weight)
    }
}

impl<T: Real> Root<T> {
    /// Gives the `dependent` rows the simplest weights on the `pivots` that the errors allow, before those are forgotten.
    pub(super) fn simplify_relations(&mut self, pivots: &[usize], dependent: &[usize]) {
        let Self { values: lower, errors: pivot_errors, .. } = self.part(pivots, 0..pivots.len());
        let Self { values: mut rows, errors, .. } = self.part(dependent, 0..pivots.len());
        let weights = linalg::divide_by_lower(rows.clone(), &lower);
        let sizes = weights.mapv(Real::abs);
        let (inherited, terms) =
            (linalg::multiply(&sizes, &pivot_errors), linalg::multiply(&sizes, &lower.mapv(Real::abs)));
        linalg::for_each_row(&mut rows, |k, row| {
            let most = HARMLESS * linalg::norm(row);
            let error = |j: usize| (errors[[k, j]] + inherited[[k, j]].min(most)) / lower[[j, j]].abs();
            let mut trial = Simplifier::new();
            if (0..row.len()).rev().all(|j| trial.next(weights[[k, j]], error(j)) == weights[[k, j]]) {
                return;
            }
            let (mut simplifier, mut simpler) = (Simplifier::new(), row.to_vec());
            support::substitute(&mut row.to_vec(), &lower, |j, part| {
                let weight = simplifier.next(part / lower[[j, j]], error(j));
                // The next step forgives what is within the digits of the terms.
                simpler[j] -=
                    tolerance::beyond(ROUNDING / DROPPING_MARGIN * terms[[k, j]], part - weight * lower[[j, j]]);
                weight
            });
            if simplifier.has_gap {
                row.copy_from_slice(&simpler);
            }
        });
        for (k, &i) in dependent.iter().enumerate() {
            linalg::row_mut(&mut self.values, i)[..pivots.len()].copy_from_slice(linalg::row(&rows, k));
        }
    }
}

impl Covariance {
    /// Both, with one version of each relation among their `shared` variables that values of these `sizes` cannot tell apart.
    pub(crate) fn reconciled(both: [&Self; 2], shared: [&[usize]; 2], sizes: &[f64]) -> Result<[Self; 2]> {
        let mut both = both.map(Self::clone);
        if !sizes.is_empty() && both.iter().all(Self::may_have_relations) {
            in_precision!(both.iter().all(Self::affords_extended), T => reconcile::<T>(&mut both, shared, sizes))?;
        }
        Ok(both)
    }

    fn may_have_relations(&self) -> bool {
        match &self.0 {
            Storage::Dense(dense) => dense.decomposition().is_singular,
            Storage::Factor(factor) => !factor.columns.is_empty() && !factor.has_residual(),
        }
    }
}

fn reconcile<T: Real>(both: &mut [Covariance; 2], shared: [&[usize]; 2], sizes: &[f64]) -> Result<()> {
    let parts = [0, 1].map(|side| both[side].select(shared[side]));
    let whiteners = parts.each_ref().map(Covariance::whitener::<T>);
    // The wider one knows the slopes better.
    let [first, second] = whiteners.each_ref().map(|own| (own.rank(), own.log_det_independent().to_f64()));
    let (wider, other) = if first >= second { (0, 1) } else { (1, 0) };
    let Some(support) = &whiteners[wider].support else { return Ok(()) };
    let mut root = both[other].root::<T>();
    let rows = root.part(shared[other], 0..root.width());
    let bounds = |errors: Vec<f64>| support.excess_bound(&linalg::column(errors), &Array2::zeros((sizes.len(), 1)));
    let of_values = bounds(
        (parts[other].sd() * SUPPORT_WIDTH).iter().zip(sizes).map(|(most, size)| most.min(ROUNDING * size)).collect(),
    );
    let (excess, mut has_changed) = (support.excess(&rows.values), false);
    for (k, stray) in linalg::row_norms(&excess).into_iter().enumerate() {
        let (i, excess) = (shared[other][support.dependent[k]], linalg::row(&excess, k));
        let would_show =
            excess.iter().zip(linalg::row(&root.errors, i)).any(|(own, &error)| DROPPING_MARGIN * own.abs() > error);
        if would_show && stray <= of_values[[k, 0]] {
            linalg::add_long_multiple(linalg::row_mut(&mut root.values, i), -T::ONE, excess);
            has_changed = true;
        }
    }
    if has_changed {
        both[other] = root.finish()?;
    }
    Ok(())
}
