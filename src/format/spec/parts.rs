//! A Gaussian from its parts, whether those are the keys of a spec or flags.

use anyhow::{Context, Result, ensure};
use ndarray::{Array1, Array2, Axis};

use super::Spec;
use crate::format::Grid;
use crate::variables::check_count;
use crate::wording::plural;
use crate::{Covariance, Error, Gaussian, Variables};

/// Changes a matrix before it is checked.
pub type Mend<'a> = dyn FnMut(Array2<f64>) -> crate::Result<Array2<f64>> + 'a;

/// Numbers, and the key or flag that gave them.
pub struct Part {
    /// The numbers.
    pub grid: Grid,
    /// What messages call them.
    pub source: String,
}

/// A covariance in one of its forms.
pub enum Spread {
    /// Variances and covariances, and the factor that was written beside them.
    Cov(Part, Option<Part>),
    /// Standard deviations and their correlations.
    Sd(Part, Option<Part>),
    /// The inverse covariance.
    Precision(Part),
    /// F and d, with Σ = F Fᵀ + diag(d).
    Factor(Part, Option<Part>),
}

/// What is given of a Gaussian. The size and the names come from whichever part has them.
pub struct Parts {
    /// The names.
    pub names: Option<Variables>,
    /// The number of variables.
    pub dim: Option<usize>,
    /// The mean, or else 0. A bare number fills it.
    pub mean: Option<Part>,
    /// The covariance, or else 1.
    pub spread: Option<Spread>,
}

impl Part {
    /// Uses the numbers, and names their source in any error.
    pub fn read<T>(self, read: impl FnOnce(Grid) -> Result<T>) -> Result<T> {
        read(self.grid).context(self.source)
    }

    pub(super) fn try_map(self, change: impl FnOnce(Grid) -> Result<Grid>) -> Result<Self> {
        Ok(Self { source: self.source.clone(), grid: self.read(change)? })
    }

    /// The variables along an axis, unless this is a bare number.
    fn variables(&self, axis: Axis) -> Option<Result<Variables>> {
        self.grid.as_number().is_none().then(|| self.grid.variables(axis).with_context(|| self.source.clone()))
    }
}

impl Parts {
    /// Lines the parts up, and checks them.
    pub fn build(self) -> Result<Spec> {
        self.build_with(&mut Ok)
    }

    /// The same, after `mend` has seen any full matrix of covariances, correlations or precisions.
    pub fn build_with(self, mend: &mut Mend) -> Result<Spec> {
        let Self { names, dim, mean, spread } = self;
        dim.map(check_count).transpose()?;
        let count = dim.or(names.as_ref().map(Variables::count));
        let shape_spread = |count| spread.map(|spread| spread.shaped(count, names.as_ref())).transpose();
        // Whichever is sure of its length says whether the other's first 0 is a header.
        let (mean, spread) = match mean {
            Some(mean) if count.is_none() && mean.grid.is_length_unsure() => {
                let spread = shape_spread(None)?;
                let count =
                    spread.iter().flat_map(Spread::variables).flatten().map(|variables| variables.count()).next();
                (Some(mean.try_map(|grid| grid.into_list(count))?), spread)
            }
            mean => {
                let mean = mean.map(|mean| mean.try_map(|grid| grid.into_list(count))).transpose()?;
                let length = mean.as_ref().filter(|mean| mean.grid.as_number().is_none()).map(|mean| mean.grid.len());
                (mean, shape_spread(count.or(length))?)
            }
        };

        let of_parts =
            mean.iter().filter_map(|mean| mean.variables(Axis(1))).chain(spread.iter().flat_map(Spread::variables));
        let mut candidates = names.into_iter().map(Ok).chain(of_parts).collect::<Result<Vec<_>>>()?;
        let count = count.or(candidates.first().map(Variables::count)).unwrap_or(1);
        candidates.retain(Variables::is_named);
        let variables = match candidates.into_iter().next() {
            Some(named) => {
                ensure!(
                    named.count() == count,
                    "found {} for {}",
                    plural(named.count(), "name"),
                    plural(count, "variable")
                );
                named
            }
            None => Variables::unnamed(count),
        };
        let mean = mean
            .map_or_else(|| Ok(Array1::zeros(count)), |mean| mean.read(|grid| grid.into_filled_vector(&variables)))?;
        let (has_residual, is_precision) =
            (matches!(spread, Some(Spread::Factor(_, Some(_)))), matches!(spread, Some(Spread::Precision(_))));
        let given =
            spread.map_or_else(|| Ok(Covariance::spherical(1.0, count)?), |spread| spread.read(&variables, mend))?;
        let inverse = if is_precision { given.inverse().map_err(|error| error.named(&variables))? } else { None };
        let is_flat = is_precision && inverse.is_none();
        let gaussian = Gaussian::new(mean, inverse.unwrap_or(given))?.with_variables(variables)?;
        Ok(Spec { gaussian, is_flat, has_residual, group: None })
    }
}

impl Spread {
    /// Settles which parts are lists, and which way a factor lies.
    fn shaped(self, count: Option<usize>, names: Option<&Variables>) -> Result<Self> {
        let square = |part: Part| part.try_map(|grid| grid.into_list_or_square(count));
        let factor = |part: Part| part.try_map(|grid| grid.into_factor_shape(count, names));
        Ok(match self {
            Self::Cov(cov, beside) => Self::Cov(square(cov)?, beside.map(factor).transpose()?),
            Self::Sd(sd, corr) => Self::Sd(sd.try_map(|grid| grid.into_list(count))?, corr.map(square).transpose()?),
            Self::Precision(precision) => Self::Precision(square(precision)?),
            Self::Factor(part, residual) => Self::Factor(factor(part)?, residual),
        })
    }

    fn variables(&self) -> impl Iterator<Item = Result<Variables>> {
        let (first, second) = match self {
            Self::Cov(part, _) | Self::Precision(part) => (part.variables(Axis(1)), None),
            Self::Sd(sd, corr) => (
                sd.variables(Axis(1)),
                corr.as_ref().filter(|corr| corr.grid.len() > 1).and_then(|corr| corr.variables(Axis(1))),
            ),
            Self::Factor(part, _) => (part.variables(Axis(0)), None),
        };
        first.into_iter().chain(second)
    }

    /// The covariance; or if this is a precision, that matrix as it stands.
    pub(super) fn read(self, variables: &Variables, mend: &mut Mend) -> Result<Covariance> {
        let named = |result: crate::Result<Covariance>| Ok(result.map_err(|error| error.named(variables))?);
        match self {
            Self::Cov(cov, Some(factor)) if cov.grid.len() > variables.count() => {
                // A factor that no longer fits was left behind by an edit of `cov`.
                let factor = factor_matrix(factor.grid, variables).unwrap_or_default();
                cov.read(|grid| named(Covariance::with_factor(grid.into_square(variables)?, factor)))
            }
            Self::Cov(cov, _) => cov.read(|grid| grid.into_mended_covariance(variables, mend)),
            Self::Sd(sd, corr) => {
                let source =
                    corr.as_ref().map_or(sd.source.clone(), |corr| format!("{} with {}", sd.source, corr.source));
                let sd = sd.read(|grid| grid.into_filled_vector(variables))?;
                let read = |grid: Grid| Ok(grid.into_correlation(variables)?.map(mend).transpose()?);
                let corr = corr.map(|corr| corr.read(read)).transpose()?;
                named(Covariance::from_sd(&sd, corr.flatten())).context(source)
            }
            Self::Precision(part) => part.read(|grid| {
                grid.into_mended_covariance(variables, mend).map_err(|error| match error.downcast() {
                    Ok(Error::Negative { variable, value, .. }) => {
                        Error::Negative { variable, what: "precision", value }.into()
                    }
                    Ok(other) => other.into(),
                    Err(other) => other,
                })
            }),
            Self::Factor(part, residual) => {
                let residual = residual.map(|part| part.read(|grid| grid.into_filled_vector(variables))).transpose()?;
                part.read(|grid| named(Covariance::from_factor(factor_matrix(grid, variables)?, residual)))
            }
        }
    }
}

fn factor_matrix(mut grid: Grid, variables: &Variables) -> Result<Array2<f64>> {
    grid.align(Axis(0), variables)?;
    let factor = grid.into_matrix();
    let ((rows, columns), dim) = (factor.dim(), variables.count());
    ensure!(rows == dim, "the factor is {rows}×{columns}, but for {} it must be {dim}×k", plural(dim, "variable"));
    Ok(factor)
}
