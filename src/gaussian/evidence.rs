//! The normalising constants that operations produce, added up along a pipe.

use crate::error::require;
use crate::linalg::{DoubleDouble, Real};
use crate::special::ChiSquared;
use crate::{Error, Result};

/// How well observations and operands agreed with each other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    log: DoubleDouble,
    chi2: DoubleDouble,
    dof: u64,
}

impl Evidence {
    /// Evidence from an earlier step.
    pub fn new(log: f64, chi2: f64, dof: u64) -> Result<Self> {
        require!(log.is_finite(), "`log` must be finite");
        require!((0.0..f64::INFINITY).contains(&chi2), "`chi2` must be finite and not negative");
        Ok(Self { log: log.into(), chi2: chi2.into(), dof })
    }

    /// The density of a mismatch with this squared distance, rank and log determinant.
    pub(crate) fn of_mismatch(chi2: DoubleDouble, dof: usize, log_det: DoubleDouble) -> Self {
        let log = (chi2 + log_det + DoubleDouble::LN_2PI * dof as f64).scaled(-0.5);
        Self { log, chi2, dof: dof as u64 }
    }

    /// exp(−½ xᵀPx) is not normalised, so it exceeds a density by √(2π) for each direction of P.
    pub(crate) fn of_missing_constant(rank: usize) -> Self {
        Self { log: (DoubleDouble::LN_2PI * rank as f64).scaled(0.5), ..Self::default() }
    }

    /// For directions that counted as measured, but hold too little information to show a mismatch.
    pub(crate) fn with_fewer_dof(self, count: usize) -> Self {
        Self { dof: self.dof.saturating_sub(count as u64), ..self }
    }

    /// This step's evidence added to that of its inputs.
    pub(crate) fn after(self, inputs: &[Option<Self>]) -> Option<Self> {
        Some(inputs.iter().flatten().copied().fold(self, Self::plus))
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self { log: self.log + other.log, chi2: self.chi2 + other.chi2, dof: self.dof.saturating_add(other.dof) }
    }

    pub(crate) fn check_finite(&self) -> Result<()> {
        if self.log().is_finite() && self.chi2().is_finite() { Ok(()) } else { Err(Error::EvidenceOverflow) }
    }

    /// The log density of all that was observed.
    pub fn log(&self) -> f64 {
        self.log.to_f64()
    }

    /// The summed squared Mahalanobis distances of the mismatches.
    pub fn chi2(&self) -> f64 {
        self.chi2.to_f64()
    }

    /// The degrees of freedom of [`Evidence::chi2`].
    pub fn dof(&self) -> u64 {
        self.dof
    }

    /// The chance of a mismatch at least this large, if the model is right.
    pub fn p_value(&self) -> f64 {
        ChiSquared::new(self.dof).upper_tail(self.chi2())
    }
}
