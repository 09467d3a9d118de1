//! Taking the rounding out of the weights of a relation.
//!
//! A slope that was fitted to values such as 1e9 ± 1 has their rounding, which is far more than that of its
//! own digits. Taken as exact, a stray weight would tell all about a variable that has no part in the relation.

use ndarray::{Array2, Axis, aview1};

use super::{Root, support};
use crate::linalg::tolerance::{self, FEW_ROWS, HARMLESS, ROUNDING, TERMS_IN_BOUND, WEIGHT_GAP};
use crate::linalg::{self, Real};
use crate::parallel;

impl<T: Real> Root<T> {
    /// Gives the `dependent` rows the simplest weights on the `pivots` that the errors allow, before those are forgotten.
    pub(super) fn simplify_relations(&mut self, pivots: &[usize], dependent: &[usize]) {
        let (rank, Self { values: lower, errors: pivot_errors, .. }) =
            (pivots.len(), self.part(pivots, 0..pivots.len()));
        let weights = linalg::divide_by_lower(linalg::rows_of(&self.values, dependent, 0..rank), &lower);
        let tries = dependent.len();
        let may_be_simpler = |&k: &usize| self.may_be_simpler(dependent[k], linalg::row(&weights, k), &lower, tries);
        let candidates = Vec::from_iter((0..dependent.len()).filter(may_be_simpler));
        let sizes = linalg::select_rows(&weights, &candidates).mapv(Real::abs);
        let inherited = linalg::multiply(&sizes, &pivot_errors);
        let lesser = |&least: &f64, &entry: &T| if entry == T::ZERO { least } else { least.min(entry.abs()) };
        let least = self.values.fold_axis(Axis(0), f64::MAX, lesser).to_vec();
        let inverse = (T::IS_EXTENDED && !candidates.is_empty()).then(|| linalg::invert_lower(&lower));
        let simplified = |place: usize| {
            let (i, most) = (dependent[candidates[place]], self.most_inherited(dependent[candidates[place]]));
            let error = |j: usize| self.errors[[i, j]] + inherited[[place, j]].min(most);
            let (row, errors) = (&linalg::row(&self.values, i)[..rank], Vec::from_iter((0..rank).map(error)));
            let refitted = inverse.as_ref().and_then(|inverse| refitted(row, &errors, &lower, inverse));
            Simpler::of(refitted.as_deref().unwrap_or(row), &lower, &least, &errors, tries)
        };
        let all = parallel::map(linalg::ENTRY_WORK * sizes.len() * rank, (0..candidates.len()).collect(), simplified);
        // Where the weights slide into their errors with no gap, in a row or across many, the small ones may be real too.
        let mut least_kept = Vec::from_iter(all.iter().map(|own| own.least_kept));
        least_kept.sort_by(f64::total_cmp);
        let usual = least_kept.get(FEW_ROWS).copied().unwrap_or(f64::INFINITY);
        let has_gap = |own: &Simpler<T>| own.least_kept.min(usual) >= WEIGHT_GAP * own.most_dropped;
        for (own, k) in all.iter().zip(candidates).filter(|(own, _)| has_gap(own)) {
            linalg::row_mut(&mut self.values, dependent[k])[..rank].copy_from_slice(&own.row);
        }
    }

    /// What a row takes on from the errors of its pivots must not move it visibly.
    fn most_inherited(&self, row: usize) -> f64 {
        HARMLESS * linalg::norm(linalg::row(&self.values, row))
    }

    /// Whether a weight may be near 0, or the last a fraction. This spares most rows of a large root.
    fn may_be_simpler(&self, row: usize, weights: &[T], lower: &Array2<T>, tries: usize) -> bool {
        let most = self.most_inherited(row);
        let errors = |j: usize| [0.0, most].map(|inherited| (self.errors[[row, j]] + inherited) / lower[[j, j]].abs());
        let mut used = (0..weights.len()).rev().filter(|&j| weights[j] != T::ZERO).peekable();
        used.peek()
            .is_some_and(|&j| errors(j).iter().any(|&error| tolerance::fraction(weights[j], error, tries).is_some()))
            || used.any(|j| weights[j].abs() <= WEIGHT_GAP * errors(j)[1])
    }
}

/// Nearly equal pivots can trade weight, so that a stray one is far above the error of its own entry. This is the nearest
/// row without such weights, if that is within the `errors`. They are those that a gap parts from the real ones.
fn refitted<T: Real>(row: &[T], errors: &[f64], lower: &Array2<T>, inverse: &Array2<T>) -> Option<Vec<T>> {
    let row = linalg::from_rows((1, row.len()), row.to_vec());
    let (weights, bounds) = (linalg::multiply(&row, inverse), aview1(errors).dot(&inverse.mapv(Real::abs)));
    let (real, stray): (Vec<usize>, Vec<usize>) = (0..errors.len()).partition(|&j| weights[[0, j]].abs() > bounds[j]);
    stray.iter().find(|&&j| weights[[0, j]].abs() * lower[[j, j]].abs() > errors[j])?;
    let sizes =
        |all: &[usize]| Vec::from_iter(all.iter().map(|&j| weights[[0, j]].abs() * linalg::reciprocal(bounds[j])));
    (sizes(&real).into_iter().reduce(f64::min)? >= WEIGHT_GAP * linalg::max_abs(&sizes(&stray))).then_some(())?;
    let basis = linalg::orthonormal_rows(&linalg::select_rows(lower, &real), Array2::zeros((0, 0)));
    let nearest = linalg::multiply(&linalg::multiply(&row, &basis.t()), &basis);
    let is_within = row.iter().zip(&nearest).zip(errors).all(|((&own, &near), &error)| (own - near).abs() <= error);
    is_within.then(|| Vec::from_iter(nearest))
}

/// A row with simpler weights. The least of those that stay and the largest that became 0 are in units of their errors.
struct Simpler<T> {
    row: Vec<T>,
    least_kept: f64,
    most_dropped: f64,
}

impl<T: Real> Simpler<T> {
    /// For one of so many `tries` that depend on the triangle `lower`. The entries of the row have `errors`, and
    /// `least` is the smallest entry of each column.
    fn of(row: &[T], lower: &Array2<T>, least: &[f64], errors: &[f64], tries: usize) -> Self {
        let mut simpler = Self { row: row.to_vec(), least_kept: f64::INFINITY, most_dropped: 0.0 };
        // After one weight that is no fraction, the next could be one only by chance.
        let mut has_fractions = true;
        support::substitute(&mut row.to_vec(), lower, |j, part| {
            let (found, error) = (part / lower[[j, j]], errors[j] / lower[[j, j]].abs());
            let weight = if found.abs() <= error {
                simpler.most_dropped = simpler.most_dropped.max(found.abs() / error);
                T::ZERO
            } else {
                let fraction = has_fractions.then(|| tolerance::fraction(found, error, tries)).flatten();
                (has_fractions, simpler.least_kept) = (fraction.is_some(), simpler.least_kept.min(found.abs() / error));
                fraction.unwrap_or(found)
            };
            // A change that no entry of the column could show is left out, which keeps the row's zeros.
            simpler.row[j] -=
                tolerance::zero_within(ROUNDING / TERMS_IN_BOUND * least[j], part - weight * lower[[j, j]]);
            weight
        });
        simpler
    }
}
