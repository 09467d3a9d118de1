//! Keeping a relation the same relation, where rounding has moved its weights.
//!
//! A slope that was fitted to values such as 1e9 ± 1 has their rounding, which is far more than that of its
//! own digits. Taken as exact, a stray weight would tell all about a variable that has no part in the relation, and
//! two versions of one support would cross.

use ndarray::Array2;

use super::{Covariance, Root, Storage, support};
use crate::linalg::tolerance::{self, DROPPING_MARGIN, GAP, HARMLESS, ROUNDING, SUPPORT_WIDTH};
use crate::linalg::{self, Real, in_precision};

impl<T: Real> Root<T> {
    /// Gives the `dependent` rows the simplest weights on the `pivots` that the errors allow, before those are forgotten.
    pub(super) fn simplify_relations(&mut self, pivots: &[usize], dependent: &[usize]) {
        let Self { values: lower, errors: pivot_errors, .. } = self.part(pivots, 0..pivots.len());
        let weights = linalg::divide_by_lower(linalg::rows_of(&self.values, dependent, 0..pivots.len()), &lower);
        // What a row takes on from the errors of its pivots must not move it visibly.
        let most = |i: usize| HARMLESS * linalg::norm(linalg::row(&self.values, i));
        let diagonal = lower.diag().mapv(Real::abs);
        let may_change = |&k: &usize| {
            let (weights, errors, most) =
                (linalg::row(&weights, k), linalg::row(&self.errors, dependent[k]), most(dependent[k]));
            let bounds = |j: usize| [errors[j], errors[j] + most].map(|error| error / diagonal[j]);
            let mut used = (0..weights.len()).rev().filter(|&j| weights[j] != T::ZERO).peekable();
            used.peek()
                .is_some_and(|&j| bounds(j).iter().any(|&error| tolerance::fraction(weights[j], error).is_some()))
                || used.any(|j| weights[j].abs() <= bounds(j)[1])
        };
        let open = Vec::from_iter((0..dependent.len()).filter(may_change));
        let (sizes, dependent) =
            (linalg::select_rows(&weights, &open).mapv(Real::abs), Vec::from_iter(open.iter().map(|&k| dependent[k])));
        let (inherited, terms) =
            (linalg::multiply(&sizes, &pivot_errors), linalg::multiply(&sizes, &lower.mapv(Real::abs)));
        let Self { values: mut rows, errors, .. } = self.part(&dependent, 0..pivots.len());
        linalg::for_each_row(&mut rows, |k, row| {
            let most = most(dependent[k]);
            let error = |j: usize| (errors[[k, j]] + inherited[[k, j]].min(most)) / diagonal[j];
            // After one weight that is no fraction, the next could be one only by chance.
            let (mut simpler, mut has_fractions) = (row.to_vec(), true);
            let (mut least_kept, mut most_dropped) = (f64::INFINITY, 0.0_f64);
            support::substitute(&mut row.to_vec(), &lower, |j, part| {
                let found = part / lower[[j, j]];
                let weight = if found.abs() <= error(j) {
                    most_dropped = most_dropped.max(found.abs() / error(j));
                    T::ZERO
                } else {
                    let fraction = has_fractions.then(|| tolerance::fraction(found, error(j))).flatten();
                    (has_fractions, least_kept) = (fraction.is_some(), least_kept.min(found.abs() / error(j)));
                    fraction.unwrap_or(found)
                };
                // The next step forgives what is within the digits of the terms.
                simpler[j] -=
                    tolerance::beyond(ROUNDING / DROPPING_MARGIN * terms[[k, j]], part - weight * lower[[j, j]]);
                weight
            });
            // Where the weights slide into their errors with no gap, the small ones may be real too.
            if least_kept >= GAP.sqrt() * most_dropped {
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
    pub(crate) fn reconciled(both: [&Self; 2], shared: [&[usize]; 2], sizes: &[f64]) -> [Self; 2] {
        let mut both = both.map(Self::clone);
        if !sizes.is_empty() && both.iter().all(Self::may_have_relations) {
            in_precision!(both.iter().all(Self::affords_extended), T => reconcile::<T>(&mut both, shared, sizes));
        }
        both
    }

    fn may_have_relations(&self) -> bool {
        match &self.0 {
            Storage::Dense(dense) => dense.decomposition().is_singular,
            Storage::Factor(factor) => !factor.columns.is_empty() && !factor.has_residual(),
        }
    }
}

fn reconcile<T: Real>(both: &mut [Covariance; 2], shared: [&[usize]; 2], sizes: &[f64]) {
    let parts = [0, 1].map(|side| both[side].select(shared[side]));
    let whiteners = parts.each_ref().map(Covariance::whitener::<T>);
    // The wider one knows the slopes better.
    let [first, second] = whiteners.each_ref().map(|own| (own.rank(), own.log_det_independent().to_f64()));
    let (wider, other) = if first >= second { (0, 1) } else { (1, 0) };
    let Some(support) = &whiteners[wider].support else { return };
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
        // Finishing it would simplify the weights on this side alone.
        both[other] = root.into_factor(None);
    }
}
