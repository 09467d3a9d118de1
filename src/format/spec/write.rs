//! Writing a spec.

use std::borrow::Cow;

use anyhow::Result;
use ndarray::Array2;

use super::Spec;
use crate::format::json::Value;
use crate::{Covariance, Evidence, Kind, MAX_MATRIX_VARIABLES, Variables};

/// The form in which a covariance is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    /// A full matrix, unless there are too many variables for one.
    Matrix,
    /// The same, but a low rank stays a factor and a residual.
    LowRank,
    /// A number, a list, or a factor and a residual, if one of these is short.
    Simplest,
    /// A factor and a residual, however many columns that takes.
    Factor,
}

/// The document for a spec.
pub fn spec_value(spec: &Spec, structure: Structure) -> Result<Value<'_>> {
    let gaussian = &spec.gaussian;
    let mut entries = Vec::from_iter(names_entry("names", gaussian.variables()));
    entries.push(("mean", Value::Vector(gaussian.mean(), None)));
    let mut spread = covariance_entries(gaussian.covariance(), structure)?;
    if spec.is_flat {
        spread[0].0 = "precision";
    }
    entries.extend(spread);
    entries.extend(gaussian.evidence().map(|evidence| ("evidence", Value::Object(evidence_entries(&evidence)))));
    entries.extend(gaussian.fitted().map(|fitted| {
        let counts = [("rows", fitted.rows), ("ddof", fitted.ddof)].map(|(key, count)| (key, Value::Count(count)));
        ("fitted", Value::Object(counts.into_iter().chain([("kind", Value::Text(fitted.kind.name()))]).collect()))
    }));
    Ok(spec.report(entries))
}

pub fn names_entry<'a>(key: &'static str, variables: &'a Variables) -> Option<(&'static str, Value<'a>)> {
    variables.is_named().then_some((key, Value::Names(variables)))
}

pub fn covariance_entries(covariance: &Covariance, structure: Structure) -> Result<Vec<(&str, Value<'_>)>> {
    let parts = match structure {
        _ if covariance.dim() > MAX_MATRIX_VARIABLES => covariance.factor_and_residual(),
        Structure::Matrix => None,
        // A diagonal keeps the form too, with one column of zeros.
        Structure::LowRank => covariance.low_rank().filter(|_| covariance.dim() > 2),
        Structure::Simplest => covariance.low_rank(),
        Structure::Factor => covariance.factor_and_residual(),
    };
    let Some((columns, residual)) = parts else {
        if let Some(variances) = covariance.as_diagonal() {
            return Ok(vec![("cov", Value::Diagonal(variances))]);
        }
        let (matrix, factor) = covariance.matrix_with_factor()?;
        let entries = [("cov", matrix)].into_iter().chain(factor.map(|factor| ("factor", factor)));
        return Ok(entries.map(|(key, matrix)| (key, Value::Matrix(matrix, [None; 2]))).collect());
    };
    let is_uniform = residual.iter().all(|&variance| variance == residual[0]);
    let residual = if is_uniform { Value::Number(residual[0]) } else { Value::Vector(residual.to_vec().into(), None) };
    Ok(match covariance.kind() {
        Kind::Full => vec![("factor", Value::Matrix(Cow::Borrowed(columns), [None; 2])), ("residual", residual)],
        _ if structure == Structure::LowRank && covariance.dim() <= MAX_MATRIX_VARIABLES => {
            vec![("factor", Value::plain_matrix(Array2::zeros((covariance.dim(), 1)))), ("residual", residual)]
        }
        _ => vec![("cov", residual)],
    })
}

pub fn evidence_entries(evidence: &Evidence) -> Vec<(&'static str, Value<'static>)> {
    vec![
        ("log", Value::Number(evidence.log())),
        ("chi2", Value::Number(evidence.chi2())),
        ("dof", Value::Count(evidence.dof())),
    ]
}
