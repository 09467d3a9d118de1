//! Choosing how a verb works: in which precision, and on the matrices or on their roots.

use ndarray::Array1;

use super::{Covariance, Storage, dense};
use crate::Result;
use crate::linalg::{self, Real, tolerance};

/// For a root of this shape. A low rank of many variables gets double-double only where that costs next to nothing.
pub(crate) fn affords_extended(dim: usize, width: usize) -> bool {
    linalg::affords_extended(dim, width)
        && (linalg::affords_extended(dim, dim) || linalg::is_small_job(dim * width * width))
}

impl Covariance {
    /// Whether it is small enough to work on in double-double.
    pub(crate) fn affords_extended(&self) -> bool {
        affords_extended(self.shape().0, self.shape().1)
    }

    /// The same once each residual has a column of its own.
    pub(crate) fn affords_extended_root(&self) -> bool {
        let residuals = self.factor_and_residual().map_or(0, |(_, all)| all.iter().filter(|&&own| own > 0.0).count());
        affords_extended(self.dim(), self.dim().min(self.shape().1 + residuals))
    }

    /// Whether a verb should work on the matrices of these operands rather than on their roots.
    pub(super) fn prefer_matrices<T: Real>(operands: &[&Self]) -> bool {
        let correlated = || operands.iter().filter(|operand| operand.as_diagonal().is_none());
        let decomposition = |operand: &&'_ Self| match &operand.0 {
            Storage::Dense(dense) => {
                Some(dense.decomposition()).filter(|own| !own.is_singular).map(|own| own.condition)
            }
            Storage::Factor(factor) => (!T::IS_EXTENDED && factor.is_padded()).then_some(1.0),
        };
        let Some(conditions) = correlated().map(decomposition).collect::<Option<Vec<f64>>>() else { return false };
        let worst = linalg::largest(conditions.iter().copied());
        // A root of a matrix that is nearly singular holds more only in double-double, and only if it exists.
        let root_holds_more = T::IS_EXTENDED && worst > tolerance::WELL_CONDITIONED && worst.is_finite();
        let mut dense = correlated().filter(|own| matches!(own.0, Storage::Dense(_)));
        !root_holds_more && dense.any(|own| operands.iter().all(|other| other.dim() <= 2 * own.dim()))
    }

    /// Whether this is a matrix with a block whose spectrum slides into rounding, so that no root holds all of it.
    pub(crate) fn has_unresolved_block(&self) -> bool {
        matches!(&self.0, Storage::Dense(dense) if dense.decomposition().condition.is_infinite())
    }

    /// The same, and no other block has a relation, which would need a root.
    pub(crate) fn is_unresolved(&self) -> bool {
        self.has_unresolved_block() && !self.may_have_relations()
    }

    pub(crate) fn may_have_relations(&self) -> bool {
        match &self.0 {
            Storage::Dense(dense) => dense.decomposition().is_singular,
            Storage::Factor(factor) => !factor.columns.is_empty() && factor.residual.contains(&0.0),
        }
    }

    /// Whether this is a matrix that has this rank, and keeps ten digits on its support.
    pub(crate) fn shows_rank(&self, rank: usize) -> bool {
        let Storage::Dense(dense) = &self.0 else { return false };
        dense.decomposition().condition <= tolerance::WELL_CONDITIONED && dense.decomposition().pivots.len() == rank
    }

    /// The same as a matrix, unless it is diagonal.
    pub(crate) fn as_matrix(&self) -> Result<Self> {
        let is_factor = self.factor_and_residual().is_some_and(|(columns, _)| !columns.is_empty());
        Ok(if is_factor { Self::of_matrix(self.matrix()?.into_owned()) } else { self.clone() })
    }

    /// Whether factor² Σ + noise needs a full matrix, and one of its terms keeps it well conditioned whatever the other is.
    pub(super) fn has_padded_sum(&self, factor: f64, noise: &Self) -> bool {
        let total = |each: fn(&Self) -> Array1<f64>| each(self) * factor * factor + each(noise);
        [self, noise].iter().any(|term| matches!(term.0, Storage::Dense(_))) && {
            let (floor, variances) = (total(Self::floor), total(Self::variances));
            dense::is_padded(self.dim(), |i| floor[i], |i| variances[i])
        }
    }

    /// Variances that could be taken away and still leave a valid covariance.
    fn floor(&self) -> Array1<f64> {
        match &self.0 {
            Storage::Dense(dense) if dense.cholesky().is_none() || dense.decomposition().is_singular => {
                Array1::zeros(self.dim())
            }
            Storage::Dense(dense) => self.variances() / dense.decomposition().condition,
            Storage::Factor(factor) => factor.residual.clone().into(),
        }
    }
}
