//! The fields of `describe`.

use std::borrow::Cow;

use anyhow::{Context, Result};
use ndarray::Array2;

use super::json::Value;
use super::spec::{Spec, evidence_entries};
use crate::{Gaussian, MAX_MATRIX_VARIABLES};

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

/// The fields that are n × n, or need such a matrix.
const SQUARE_FIELDS: [&str; 3] = ["corr", "partial_corr", "axes"];

/// A report of these fields, or of the usual ones if there are none. Nothing else is computed.
/// With `top`, it has only so many axes, each with its share of the variance.
pub fn description<'a>(spec: &'a Spec, fields: &[&'a str], level: f64, top: Option<usize>) -> Result<Value<'a>> {
    let gaussian = &spec.gaussian;
    let is_usual = |&name: &&str| match name {
        "evidence" => gaussian.evidence().is_some(),
        "axes" if top.is_some() => true,
        _ => gaussian.dim() <= MAX_MATRIX_VARIABLES || !SQUARE_FIELDS.contains(&name),
    };
    let mut names = if fields.is_empty() {
        Vec::from_iter(DESCRIPTION_FIELDS[..14].iter().copied().filter(is_usual))
    } else {
        fields.to_vec()
    };
    names.extend(top.filter(|_| !names.contains(&"axes")).map(|_| "axes"));
    let compute = |name| {
        let value = field(gaussian, name, level, top).map_err(|error| error.named(gaussian.variables()));
        Ok((name, value.with_context(|| format!("`{name}`"))?))
    };
    Ok(spec.report(names.into_iter().map(compute).collect::<Result<_>>()?))
}

fn field<'a>(gaussian: &'a Gaussian, name: &str, level: f64, top: Option<usize>) -> crate::Result<Value<'a>> {
    let (covariance, variables) = (gaussian.covariance(), Some(gaussian.variables()));
    let vector = |values| Value::Vector(values, variables);
    let square = |matrix: Array2<f64>| Value::Matrix(Cow::Owned(matrix), [variables; 2]);
    Ok(match name {
        "dim" => Value::Count(gaussian.dim() as u64),
        "rank" => Value::Count(covariance.rank() as u64),
        "kind" => Value::Text(covariance.kind().name()),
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
            let axes = covariance.axes(top.map_or(gaussian.dim(), |top| top.min(gaussian.dim())))?;
            let total = covariance.variances().sum();
            let share = top.map(|_| {
                (
                    "share",
                    Value::Vector(
                        axes.variances.mapv(|own| if own == 0.0 { 0.0 } else { (own / total).min(1.0) }),
                        None,
                    ),
                )
            });
            let rotation = ("rotation", Value::Matrix(Cow::Owned(axes.rotation), [None, variables]));
            Value::Object(
                [("variances", Value::Vector(axes.variances, None))]
                    .into_iter()
                    .chain(share)
                    .chain([rotation])
                    .collect(),
            )
        }
        "precision" => covariance.precision()?.map_or(Value::Null, square),
        "factor" => Value::Matrix(Cow::Owned(covariance.factor()?), [variables, None]),
        _ => return Err(crate::Error::Invalid(format!("there is no field '{name}'"))),
    })
}
