//! Keeping a relation the same relation, where rounding has moved its weights.
//!
//! A slope that was fitted to values such as 1e9 ± 1 has their rounding, which is far more than that of its
//! own digits. Taken as exact, a stray weight would tell all about a variable that has no part in the relation, and
//! two versions of one support would cross.

use ndarray::Array2;

use super::{Covariance, Root, Storage, Support, support};
use crate::linalg::tolerance::{self, DROPPING_MARGIN, HARMLESS, ROUNDING, SUPPORT_WIDTH, WEIGHT_GAP};
use crate::linalg::{self, Real, in_precision};

impl<T: Real> Root<T> {
    /// Gives the `dependent` rows the simplest weights on the `pivots` that the errors allow, before those are forgotten.
    pub(super) fn simplify_relations(&mut self, pivots: &[usize], dependent: &[usize]) {
        let (rank, Self { values: lower, errors: pivot_errors, .. }) =
            (pivots.len(), self.part(pivots, 0..pivots.len()));
        let weights = linalg::divide_by_lower(linalg::rows_of(&self.values, dependent, 0..rank), &lower);
        let candidates =
            (0..dependent.len()).filter(|&k| self.may_be_simpler(dependent[k], linalg::row(&weights, k), &lower));
        let candidates = Vec::from_iter(candidates);
        let sizes = linalg::select_rows(&weights, &candidates).mapv(Real::abs);
        let (inherited, terms) =
            (linalg::multiply(&sizes, &pivot_errors), linalg::multiply(&sizes, &lower.mapv(Real::abs)));
        let rows = linalg::by_rows(sizes.dim(), |place, row| {
            let i = dependent[candidates[place]];
            let most = self.most_inherited(i);
            row.copy_from_slice(&linalg::row(&self.values, i)[..rank]);
            simplify(row, &lower, linalg::row(&terms, place), |j| {
                self.errors[[i, j]] + inherited[[place, j]].min(most)
            });
        });
        for (place, &k) in candidates.iter().enumerate() {
            linalg::row_mut(&mut self.values, dependent[k])[..rank].copy_from_slice(linalg::row(&rows, place));
        }
    }

    /// Moves the rows at these `positions` onto each relation of a `support` that they miss, if that `is_due`.
    /// Says whether any moved.
    fn adopt(&mut self, support: &Support<T>, positions: &[usize], is_due: impl Fn(usize, f64) -> bool) -> bool {
        let (excess, mut has_moved) = (support.excess(&linalg::select_rows(&self.values, positions)), false);
        for (k, i) in support.dependent.iter().map(|&place| positions[place]).enumerate() {
            let excess = linalg::row(&excess, k);
            let misses = excess
                .iter()
                .zip(linalg::row(&self.errors, i))
                .any(|(own, &error)| DROPPING_MARGIN * own.abs() > error);
            if misses && is_due(k, linalg::norm(excess)) {
                linalg::add_long_multiple(linalg::row_mut(&mut self.values, i), -T::ONE, excess);
                has_moved = true;
            }
        }
        has_moved
    }

    /// What a row takes on from the errors of its pivots must not move it visibly.
    fn most_inherited(&self, row: usize) -> f64 {
        HARMLESS * linalg::norm(linalg::row(&self.values, row))
    }

    /// Whether a weight may be 0, or the last a fraction. This spares most rows of a large root.
    fn may_be_simpler(&self, row: usize, weights: &[T], lower: &Array2<T>) -> bool {
        let most = self.most_inherited(row);
        let errors = |j: usize| [0.0, most].map(|inherited| (self.errors[[row, j]] + inherited) / lower[[j, j]].abs());
        let mut used = (0..weights.len()).rev().filter(|&j| weights[j] != T::ZERO).peekable();
        used.peek().is_some_and(|&j| errors(j).iter().any(|&error| tolerance::fraction(weights[j], error).is_some()))
            || used.any(|j| weights[j].abs() <= errors(j)[1])
    }
}

/// For a row that depends on the triangle `lower`. Each of its entries is a sum of `terms` of that size, and has an `error`.
fn simplify<T: Real>(row: &mut [T], lower: &Array2<T>, terms: &[f64], error: impl Fn(usize) -> f64) {
    // After one weight that is no fraction, the next could be one only by chance.
    let (mut simpler, mut has_fractions) = (row.to_vec(), true);
    let (mut least_kept, mut most_dropped) = (f64::INFINITY, 0.0_f64);
    support::substitute(&mut row.to_vec(), lower, |j, part| {
        let (found, error) = (part / lower[[j, j]], error(j) / lower[[j, j]].abs());
        let weight = if found.abs() <= error {
            most_dropped = most_dropped.max(found.abs() / error);
            T::ZERO
        } else {
            let fraction = has_fractions.then(|| tolerance::fraction(found, error)).flatten();
            (has_fractions, least_kept) = (fraction.is_some(), least_kept.min(found.abs() / error));
            fraction.unwrap_or(found)
        };
        // The next step forgives what is within the digits of the terms.
        simpler[j] -= tolerance::beyond(ROUNDING / DROPPING_MARGIN * terms[j], part - weight * lower[[j, j]]);
        weight
    });
    // Where the weights slide into their errors with no gap, the small ones may be real too.
    if least_kept >= WEIGHT_GAP * most_dropped {
        row.copy_from_slice(&simpler);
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

    /// A root in which these variables have the relations that their own part of the matrix shows. In that of a whole
    /// matrix that was saved to few digits, a relation may have stray weights on the others.
    pub(super) fn root_for<T: Real>(&self, positions: &[usize]) -> Root<T> {
        let (mut root, is_matrix) = (self.root(), matches!(self.0, Storage::Dense(_)));
        if is_matrix && self.may_have_relations() && positions.len() < self.dim() {
            let part = Some(self.select(positions)).filter(Self::may_have_relations);
            if let Some(support) = part.and_then(|part| part.whitener::<T>().support) {
                let errors = linalg::row_norms(&linalg::select_rows(&root.errors, positions));
                let forgiven = support.excess_bound(&linalg::column(errors), &Array2::zeros((positions.len(), 1)));
                root.adopt(&support, positions, |k, stray| stray > forgiven[[k, 0]] / DROPPING_MARGIN);
            }
        }
        root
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
    let errors =
        (parts[other].sd() * SUPPORT_WIDTH).into_iter().zip(sizes).map(|(most, size)| most.min(ROUNDING * size));
    let bounds = support.excess_bound(&linalg::column(errors), &Array2::zeros((sizes.len(), 1)));
    let mut root = both[other].root::<T>();
    if root.adopt(support, shared[other], |k, stray| stray <= bounds[[k, 0]]) {
        // Finishing it would simplify the weights on this side alone.
        both[other] = root.into_factor(None);
    }
}
