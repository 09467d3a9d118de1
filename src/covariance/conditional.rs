//! The covariance that exact observations leave.

use super::{Covariance, Split, Storage, Whitener};
use crate::Result;
use crate::linalg::{self, Matrix};
use crate::variables::complement;

/// A [`Split`] whose residual is a covariance.
pub struct Conditional {
    pub observed: Whitener,
    pub explained: Matrix,
    pub rest: Covariance,
}

impl Covariance {
    pub(crate) fn conditional(&self, observed: &[usize]) -> Result<Conditional> {
        if let Some(conditional) = self.conditional_by_subtraction(observed) {
            return Ok(conditional);
        }
        let Split { observed, explained, residual } = self.split(observed)?;
        let known = if self.is_singular() { 0 } else { residual.nrows() };
        Ok(Conditional { observed, explained, rest: Self::from_root(residual, known)?.keeping_links_from([self]) })
    }

    /// Σxx − Σxy Σyy⁻¹ Σyx as it stands. In doubles that rounds less than factoring the result and
    /// multiplying it out again, but it serves only where the result needs no factor.
    fn conditional_by_subtraction(&self, observed: &[usize]) -> Option<Conditional> {
        let Storage::Dense(dense) = &self.0 else { return None };
        if dense.root.is_some() {
            return None;
        }
        let others = complement(self.dim(), observed);
        let (lower, explained, rest) = linalg::partial_cholesky(&dense.matrix, observed, &others)?;
        let rest = Self::full(rest).ok().filter(|rest| !rest.is_singular() && !rest.decision().needs_factor())?;
        Some(Conditional { observed: Whitener::triangular((0..observed.len()).collect(), lower), explained, rest })
    }
}
