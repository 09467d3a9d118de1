//! Finding where the rounding starts in one block of a matrix.

use ndarray::Array2;

use crate::linalg::tolerance::{EVIDENT_MARGIN, GAP, NULL_VARIANCE, RESOLUTION};
use crate::linalg::{self, Real};

/// What becomes of directions within rounding that no gap parts from the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubtful {
    /// As variances, since a false 0 would claim too much.
    Kept,
    /// As information, since anything above 0 would.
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
                // What a variable has left is the variance along its relation, times that one's squared length.
                let part = |rows| linalg::block(&standard, rows, 0..step + 1);
                let weights = linalg::divide_by_lower(part(step + 1..dim), &part(0..step + 1));
                let null = (if has_gap { NULL_VARIANCE } else { RESOLUTION } * widest(step + 1))
                    .max(EVIDENT_MARGIN * negative);
                let over_null = |(left, length): (&f64, f64)| left / null / (1.0 + length * length);
                let excess = linalg::largest(rest.iter().zip(linalg::row_norms(&weights)).map(over_null));
                (is_singular, worth_testing) = (excess <= 1.0, worth_testing.min(most / excess));
            }
        }
        let lower = linalg::block(&lower, 0..dim, 0..shares.len());
        Self { order, lower, widest: widest(shares.len()), shares, left: rest, rounding, is_singular }
    }
}
