//! Taking the rounding out of the weights of a relation.
//!
//! A slope that was fitted to values such as 1e9 ± 1 has their rounding, which is far more than that of its
//! own digits. Taken as exact, a stray weight would tell all about a variable that has no part in the relation.

use ndarray::Array2;

use super::{Root, support};
use crate::linalg::tolerance::{self, DROPPING_MARGIN, HARMLESS, ROUNDING, WEIGHT_GAP};
use crate::linalg::{self, Real};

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
        simpler[j] -= tolerance::zero_within(ROUNDING / DROPPING_MARGIN * terms[j], part - weight * lower[[j, j]]);
        weight
    });
    // Where the weights slide into their errors with no gap, the small ones may be real too.
    if least_kept >= WEIGHT_GAP * most_dropped {
        row.copy_from_slice(&simpler);
    }
}
