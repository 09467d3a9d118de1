//! Finding where the rounding starts in one block of a matrix.

use ndarray::Array2;

use crate::linalg::tolerance::{EVIDENT_MARGIN, GAP, NULL_VARIANCE, RESOLUTION, ROUNDING};
use crate::linalg::{self, Real};

/// What becomes of directions within rounding that no gap parts from the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubtful {
    /// For every result, since they may be real.
    Kept,
    /// To tell whether a precision is flat, where any information above 0 would claim too much.
    Dropped,
}

/// A Cholesky factor that takes the least determined variable next, cut where rounding starts.
pub struct Pivoted<T> {
    pub order: Vec<usize>,
    pub lower: Array2<T>,
    /// The share of its variance that each pivot had left, and that each other variable has.
    pub shares: Vec<f64>,
    pub left: Vec<f64>,
    /// The largest of those shares that is evidently rounding.
    pub rounding: f64,
    /// The largest eigenvalue.
    pub widest: f64,
    pub is_singular: bool,
}

impl<T: Real> Pivoted<T> {
    pub fn of(matrix: &Array2<T>, sd: &[f64], doubtful: Doubtful) -> Self {
        let (order, lower) = linalg::pivoted_cholesky(matrix, RESOLUTION);
        let sd = Vec::from_iter(order.iter().map(|&i| sd[i]));
        let (dim, steps) = lower.dim();
        let standard = linalg::scale_rows(linalg::copied::<T, f64>(&lower), |i| sd[i].recip());
        let columns = linalg::transposed(&lower);
        let mut left = Vec::from_iter(order.iter().map(|&i| matrix[[i, i]]));
        let shares_of = |left: &[T], from: usize| Vec::from_iter((from..dim).map(|i| left[i].to_f64() / sd[i] / sd[i]));
        let widest = |rank: usize| linalg::largest_eigenvalue(&standard, rank, &vec![1.0; dim]);
        let (mut shares, mut rest, mut rounding, mut is_singular) = (Vec::new(), Vec::new(), 0.0, false);
        // Without a gap, what is left is tested once it is down to this.
        let mut worth_testing = if doubtful == Doubtful::Dropped { RESOLUTION * (dim * dim) as f64 } else { -1.0 };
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
            let most = linalg::largest(rest.iter().copied());
            let has_gap = GAP * most.max(negative).max(f64::EPSILON) <= share;
            let may_drop = most <= worth_testing;
            // Without a gap, what is left may be real, and only what is negative shows the rounding.
            rounding = if may_drop && !has_gap { negative } else { most.max(negative) };
            if !rest.is_empty() && (has_gap || may_drop) {
                let part = |rows| linalg::block(&standard, rows, 0..step + 1);
                let weights = linalg::divide_by_lower(part(step + 1..dim), &part(0..step + 1));
                let (variance, entry_error) = most_along_relations(&rest, &weights);
                let null = if has_gap { NULL_VARIANCE } else { RESOLUTION } * widest(step + 1);
                let excess = (variance / null).max(entry_error / ROUNDING).min(variance / (EVIDENT_MARGIN * negative));
                (is_singular, worth_testing) = (excess <= 1.0, worth_testing.min(most / excess));
            }
        }
        let lower = linalg::block(&lower, 0..dim, 0..shares.len());
        Self { order, lower, widest: widest(shares.len()), shares, left: rest, rounding, is_singular }
    }
}

/// Each row of `weights` on the pivots leaves a variable some share of its variance. Gives the largest variance along
/// such a relation, and the least error in the entries of the matrix that could account for all those shares.
fn most_along_relations(shares: &[f64], weights: &Array2<f64>) -> (f64, f64) {
    let (mut variance, mut entry_error) = (0.0_f64, 0.0_f64);
    for (share, weights) in shares.iter().zip(weights.rows()) {
        variance = variance.max(share.abs() / weights.fold(1.0, |sum, weight| sum + weight * weight));
        entry_error = entry_error.max(share.abs() / weights.fold(1.0, |sum, weight| sum + weight.abs()).powi(2));
    }
    (variance, entry_error)
}
