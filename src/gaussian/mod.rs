//! The Gaussian, with one file for each operation on it.

mod align;
mod axes;
mod compare;
mod condition;
mod density;
mod describe;
mod evaluate;
mod evidence;
mod fit;
mod information;
mod map;
mod offsets;
mod points;
mod product;
mod regress;
mod sample;
mod sensor;
mod solve;
mod sum;
mod transform;

use ndarray::{Array1, Axis};

use crate::covariance::finite;
use crate::error::require;
use crate::wording::plural;
use crate::{Covariance, Kind, Result, Variables};
pub use compare::Comparison;
pub use density::Density;
pub use evidence::Evidence;
pub use fit::{Estimate, Fit};
pub use information::Information;
pub use map::Map;
pub use points::Answers;
pub(crate) use points::{FEW_MULTIPLICATIONS, in_groups, until_overflow};
pub use sample::Sampler;
pub use sensor::Sensor;
pub(crate) use sensor::Source;
pub use solve::Solution;

/// A multivariate normal distribution, which may be singular.
#[derive(Clone, Debug)]
pub struct Gaussian {
    pub(crate) variables: Variables,
    pub(crate) mean: Array1<f64>,
    pub(crate) covariance: Covariance,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) fitted: Option<Fitted>,
}

/// How a Gaussian was estimated from rows, and so how far off it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fitted {
    /// The number of rows.
    pub rows: u64,
    /// The summed squares were divided by that number less this.
    pub ddof: u64,
    /// The structure that was fitted.
    pub kind: Kind,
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
        Ok(Self { variables: Variables::unnamed(dim), mean, covariance, evidence: None, fitted: None })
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

    /// The same Gaussian as an estimate from rows, or with `None` as exactly known.
    #[must_use]
    pub fn with_fitted(self, fitted: Option<Fitted>) -> Self {
        Self {
            fitted,
            covariance: if fitted.is_some() { self.covariance.into_fitted() } else { self.covariance },
            ..self
        }
    }

    /// The result of an operation, unless a part of it failed or overflowed.
    pub(crate) fn computed(
        variables: Variables,
        mean: Array1<f64>,
        covariance: Result<Covariance>,
        evidence: Option<Evidence>,
    ) -> Result<Self> {
        evidence.as_ref().map_or(Ok(()), Evidence::check_finite)?;
        let covariance = covariance.and_then(|covariance| finite(mean.view(), "mean").map(|()| covariance));
        let covariance = covariance.map_err(|error| error.named(&variables))?;
        Ok(Self { variables, mean, covariance, evidence, fitted: None })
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
        self.mean.clone()
    }

    /// The covariance.
    pub fn covariance(&self) -> &Covariance {
        &self.covariance
    }

    /// How well everything that went into this Gaussian agreed.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// How it was estimated from rows, if it was and that still holds.
    pub fn fitted(&self) -> Option<Fitted> {
        self.fitted
    }

    /// The same Gaussian in the order of these variables: by name if both have names.
    pub fn aligned_to(&self, variables: &Variables) -> Result<Self> {
        self.marginal(&variables.order_in(&self.variables)?)
    }

    /// Both covariances, in agreement on the relations among the variables that they share.
    pub(crate) fn reconciled(&self, other: &Self, shared: [&[usize]; 2]) -> [Covariance; 2] {
        let size = |(&i, &j): (&usize, &usize)| self.mean[i].abs().max(other.mean[j].abs());
        let sizes = Vec::from_iter(shared[0].iter().zip(shared[1]).map(size));
        Covariance::reconciled([&self.covariance, &other.covariance], shared, &sizes)
    }

    /// The distribution of the variables at these positions, in that order. No digit changes.
    pub fn marginal(&self, keep: &[usize]) -> Result<Self> {
        require!(!keep.is_empty(), "no variable is left");
        let variables = self.variables.subset(keep)?;
        Ok(Self { variables, mean: self.mean.select(Axis(0), keep), covariance: self.covariance.select(keep), ..*self })
    }
}
