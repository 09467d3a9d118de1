//! The fields of `describe`.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use ndarray::Array2;

use super::json::Value;
use super::spec::evidence_entries;
use crate::{Gaussian, Kind};

/// Every field of a description. The last two are left out unless they are asked for.
pub const DESCRIPTION_FIELDS: [&str; 16] = [
    "dim",
    "rank",
    "kind",
    "parameters",
    "mean",
    "sd",
    "corr",
    "partial_corr",
    "log_det",
    "entropy",
    "interval",
    "radius",
    "evidence",
    "axes",
    "precision",
    "factor",
];

/// A report of these fields, or of the usual ones if there are none. Nothing else is computed.
pub fn description<'a>(gaussian: &'a Gaussian, fields: &[&'a str], level: f64) -> Result<Value<'a>> {
    let usual = DESCRIPTION_FIELDS[..14].iter().filter(|&&name| name != "evidence" || gaussian.evidence().is_some());
    let names: Vec<&str> = if fields.is_empty() { usual.copied().collect() } else { fields.to_vec() };
    let compute = |name| match field(gaussian, name, level) {
        Ok(value) => Ok((name, value)),
        Err(error @ crate::Error::TooLargeForMatrix(_)) => Err(anyhow!("`{name}`: {error}; pick others with --fields")),
        Err(error) => Err(error.named(gaussian.variables()).into()),
    };
    Ok(Value::Object(names.into_iter().map(compute).collect::<Result<_>>()?))
}

fn field<'a>(gaussian: &'a Gaussian, name: &str, level: f64) -> crate::Result<Value<'a>> {
    let (covariance, variables) = (gaussian.covariance(), Some(gaussian.variables()));
    let vector = |values| Value::Vector(values, variables);
    let square = |matrix: Array2<f64>| Value::Matrix(Cow::Owned(matrix), [variables; 2]);
    Ok(match name {
        "dim" => Value::Count(gaussian.dim() as u64),
        "rank" => Value::Count(covariance.rank() as u64),
        "kind" => Value::Text(match covariance.kind() {
            Kind::Spherical => "spherical",
            Kind::Diagonal => "diagonal",
            Kind::Full => "full",
        }),
        "parameters" => Value::Count(gaussian.parameters() as u64),
        "mean" => vector(gaussian.mean()),
        "sd" => vector(covariance.sd()),
        "corr" => square(covariance.correlation()?),
        "partial_corr" => covariance.partial_correlation()?.map_or(Value::Null, square),
        "log_det" => Value::Number(covariance.log_det()),
        "entropy" => Value::Number(gaussian.entropy()),
        "interval" => {
            Value::Object(["lower", "upper"].into_iter().zip(gaussian.interval(level)?.map(vector)).collect())
        }
        "radius" => Value::Number(gaussian.radius(level)?),
        "evidence" => gaussian.evidence().map_or(Value::Null, |evidence| {
            let p_value = ("p_value", Value::Number(evidence.p_value()));
            Value::Object(evidence_entries(&evidence).into_iter().chain([p_value]).collect())
        }),
        "axes" => {
            let axes = covariance.axes()?;
            let rotation = Value::Matrix(Cow::Owned(axes.rotation), [None, variables]);
            Value::Object(vec![("variances", Value::Vector(axes.variances, None)), ("rotation", rotation)])
        }
        "precision" => covariance.precision()?.map_or(Value::Null, square),
        "factor" => Value::Matrix(Cow::Owned(covariance.factor()?), [variables, None]),
        _ => return Err(crate::Error::Invalid(format!("there is no field '{name}'"))),
    })
}
