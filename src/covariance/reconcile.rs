//! Making one of two versions of a relation that only rounding parts.
//!
//! Their supports would cross, and so fix one direction too many.

use ndarray::Array2;

use super::{Covariance, Root, Storage, Support};
use crate::linalg::tolerance::{self, DROPPING_MARGIN, ROUNDING, SUPPORT_WIDTH};
use crate::linalg::{self, Real, in_precision};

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
                let forgiven = support.central_excess_bound(errors);
                root.adopt(&support, positions, |k, stray| stray > forgiven[k] / DROPPING_MARGIN);
            }
        }
        root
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
    let bounds = support.central_excess_bound(errors);
    let mut root = both[other].root::<T>();
    if root.adopt(support, shared[other], |k, stray| stray <= bounds[k]) {
        // Finishing it would simplify the weights on this side alone.
        both[other] = root.into_factor(None);
    }
}

impl<T: Real> Root<T> {
    /// Moves the rows at these `positions` onto each relation of a `support` that they miss, if that `is_due`.
    /// Says whether any moved.
    fn adopt(&mut self, support: &Support<T>, positions: &[usize], is_due: impl Fn(usize, f64) -> bool) -> bool {
        let Self { values, errors, .. } = self.part(positions, 0..self.width());
        let (mut excess, mut has_moved) = (support.excess(&values), false);
        let bounds = support.excess_bound(&errors, &Array2::zeros(errors.dim()));
        for (k, i) in support.dependent.iter().map(|&place| positions[place]).enumerate() {
            // In place of a zero, the rounding of the other rows would pass for a narrow direction.
            let excess = linalg::row_mut(&mut excess, k);
            for (j, own) in excess.iter_mut().enumerate().filter(|&(j, _)| self.values[[i, j]] == T::ZERO) {
                *own = tolerance::zero_within(bounds[[k, j]] / DROPPING_MARGIN, *own);
            }
            let misses = excess.iter().zip(self.errors.row(i)).any(|(own, &error)| DROPPING_MARGIN * own.abs() > error);
            if misses && is_due(k, linalg::norm(excess)) {
                linalg::axpy(linalg::row_mut(&mut self.values, i), -T::ONE, excess);
                has_moved = true;
            }
        }
        has_moved
    }
}
