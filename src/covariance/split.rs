//! The one kernel: splitting variables into what some of them explain, and the rest.
//!
//! A root is rotated until it reads
//!
//! ```text
//! observed = [ L          0        ] z
//! others   = [ explained  residual ] z
//! ```
//!
//! An observation then fixes the first part of z, and `residual` is the root of what stays unknown.

use ndarray::{Axis, s};

use super::{Covariance, Rank, Storage, Whitener, safe_cholesky};
use crate::Result;
use crate::linalg::{self, Matrix, Pivots, Wide};
use crate::variables::complement;

pub struct Split {
    pub observed: Whitener,
    pub explained: Matrix,
    pub residual: Matrix,
}

impl Split {
    /// Splits rows over the same z. An observed row counts as dependent when the share of it that
    /// the others leave is at most `tolerance`.
    pub fn of_rows(observed: &Matrix, others: &Matrix, tolerance: f64) -> Self {
        Self::of_scaled_rows(observed, &linalg::row_norms(observed), others, tolerance)
    }

    /// The same, with shares measured against `scales` instead of the rows' own lengths.
    pub fn of_scaled_rows(observed: &Matrix, scales: &[f64], others: &Matrix, tolerance: f64) -> Self {
        let pivots = Pivots::Largest { scales, tolerance, steps: usize::MAX };
        let rotated = linalg::lq(observed, Some(others), pivots);
        Self::of_triangle(rotated.order, rotated.lower, &rotated.passengers.view())
    }

    /// Splits rows over the same z, where the observed ones are known to be independent.
    pub fn of_independent_rows(observed: &Matrix, others: &Matrix) -> Self {
        let rotated = linalg::lq(observed, Some(others), Pivots::InOrder);
        Self::of_triangle(rotated.order, rotated.lower, &rotated.passengers.view())
    }

    fn of_triangle(order: Vec<usize>, lower: Matrix, others: &ndarray::ArrayView2<Wide>) -> Self {
        let (explained, residual) = others.split_at(Axis(1), lower.ncols());
        Self {
            observed: Whitener::triangular(order, lower),
            explained: explained.to_owned(),
            residual: residual.to_owned(),
        }
    }

    /// Sets to zero each residual that is only the noise of a singular root, so that determined
    /// variables get a variance of exactly 0.
    pub fn drop_noise(&mut self, rank: &Rank) {
        if rank.noise == 0.0 {
            return;
        }
        self.observed.drop_noise(rank);
        let weights = self.observed.standardised_weights(&self.explained);
        for (i, mut residual) in self.residual.rows_mut().into_iter().enumerate() {
            let left = linalg::norm(residual.view());
            let sd = left.hypot(linalg::norm(self.explained.row(i)));
            let length = sd.hypot(linalg::norm(weights.row(i))) * linalg::reciprocal(sd);
            if left <= sd * rank.noise_in(length) {
                residual.fill(Wide::ZERO);
            }
        }
    }
}

impl Covariance {
    /// Splits at variables that are observed exactly. The others keep their order.
    pub(crate) fn split(&self, observed: &[usize]) -> Result<Split> {
        self.split_within(observed, self.decision().cutoff)
    }

    /// Splits at variables that will be observed with noise. That makes narrow directions
    /// harmless, so only rounding is dropped.
    pub(crate) fn split_finely(&self, observed: &[usize]) -> Result<Split> {
        self.split_within(observed, self.decision().noise_in(2.0))
    }

    fn split_within(&self, observed: &[usize], tolerance: f64) -> Result<Split> {
        let others = complement(self.dim(), observed);
        if let Storage::Dense(dense) = &self.0
            && dense.root.is_none()
        {
            // With the observed variables first, the Cholesky factor is split already.
            let (order, count) = ([observed, &others].concat(), observed.len());
            let lower = safe_cholesky(linalg::submatrix(&dense.matrix, &order, &order));
            let corner = lower.slice(s![..count, ..count]).to_owned();
            return Ok(Split::of_triangle((0..count).collect(), corner, &lower.slice(s![count.., ..])));
        }
        let root = self.root()?;
        // When all are observed, the rank is already decided.
        let tolerance = if others.is_empty() { 0.0 } else { tolerance };
        let mut split = Split::of_rows(&root.select(Axis(0), observed), &root.select(Axis(0), &others), tolerance);
        split.drop_noise(&self.decision());
        Ok(split)
    }

    /// The map from all variables to independent standard normals.
    pub(crate) fn whitener(&self) -> Whitener {
        match &self.0 {
            Storage::Diagonal(variances) => Whitener::diagonal(variances),
            Storage::Dense(_) => {
                let all = Vec::from_iter(0..self.dim());
                self.split(&all).expect("a dense covariance has a root").observed
            }
        }
    }
}
