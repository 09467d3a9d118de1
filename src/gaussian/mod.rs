//! The Gaussian, with one file for each operation on it.

mod compare;
mod condition;
mod density;
mod describe;
mod evidence;
mod fit;
mod fuse;
mod map;
mod mean;
mod product;
mod regress;
mod sample;
mod solve;
mod transform;

use ndarray::{Array1, Axis};

use crate::covariance::finite;
use crate::error::require;
use crate::linalg::{self, Vector};
use crate::wording::plural;
use crate::{Covariance, Result, Variables};
pub use compare::Comparison;
pub use density::Density;
pub use describe::Axes;
pub use evidence::Evidence;
pub use fit::Fit;
pub use map::Map;
pub(crate) use mean::ROUNDING;
pub use sample::Sampler;
pub use solve::Solution;

/// A multivariate normal distribution, which may be singular.
#[derive(Clone, Debug)]
pub struct Gaussian {
    variables: Variables,
    mean: Vector,
    covariance: Covariance,
    evidence: Option<Evidence>,
}

impl Gaussian {
    /// A Gaussian over unnamed variables.
    pub fn new(mean: Array1<f64>, covariance: Covariance) -> Result<Self> {
        let (dim, size) = (mean.len(), covariance.dim());
        require!(dim > 0, "a Gaussian needs at least one variable");
        require!(dim == size, "the mean has {}, but the covariance is {size}×{size}", plural(dim, "value"));
        for (position, value) in mean.iter().enumerate() {
            require!(value.is_finite(), "the mean must be finite, but at position {position} it is {value}");
        }
        Ok(Self { variables: Variables::unnamed(dim), mean: linalg::widen(&mean), covariance, evidence: None })
    }

    /// The same Gaussian over other variables, in the same order.
    pub fn with_variables(self, variables: Variables) -> Result<Self> {
        let (count, dim) = (variables.count(), self.dim());
        require!(count == dim, "found {} for {}", plural(count, "name"), plural(dim, "variable"));
        Ok(Self { variables, ..self })
    }

    /// The same Gaussian with other evidence.
    #[must_use]
    pub fn with_evidence(self, evidence: Option<Evidence>) -> Self {
        Self { evidence, ..self }
    }

    /// The result of an operation, unless a part of it failed or overflowed.
    fn computed(
        variables: Variables,
        mean: Vector,
        covariance: Result<Covariance>,
        evidence: Option<Evidence>,
    ) -> Result<Self> {
        let covariance = covariance.and_then(|covariance| finite(&mean, "mean").map(|()| covariance));
        let covariance = covariance.map_err(|error| error.named(&variables))?;
        evidence.as_ref().map_or(Ok(()), Evidence::check_finite)?;
        Ok(Self { variables, mean, covariance, evidence })
    }

    /// The number of variables.
    pub fn dim(&self) -> usize {
        self.mean.len()
    }

    /// The variables, with their names if they have any.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// The mean of each variable.
    pub fn mean(&self) -> Array1<f64> {
        linalg::round(&self.mean)
    }

    /// The covariance.
    pub fn covariance(&self) -> &Covariance {
        &self.covariance
    }

    /// How well everything that went into this Gaussian agreed.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// The distribution of the variables at these positions, in that order. No digit changes.
    pub fn marginal(&self, keep: &[usize]) -> Result<Self> {
        require!(!keep.is_empty(), "no variable is left");
        let variables = self.variables.subset(keep)?;
        Self::computed(variables, self.mean.select(Axis(0), keep), self.covariance.select(keep), self.evidence)
    }

    /// The same Gaussian with its variables in another order.
    fn permuted(self, order: &[usize]) -> Result<Self> {
        if order.is_sorted() {
            return Ok(self);
        }
        Ok(Self {
            variables: self.variables.subset(order)?,
            mean: self.mean.select(Axis(0), order),
            covariance: self.covariance.permuted(order),
            evidence: self.evidence,
        })
    }
}
