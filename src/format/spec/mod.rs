//! Specs and maps as JSON.

mod keys;
mod map;
mod parts;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::json::{self, Documents, Node, Position, Shallow, Value};
use super::{Grid, Input};
use crate::{Covariance, Evidence, Gaussian, Kind, Variables};
use keys::Keys;
pub use map::{map_value, read_map};
pub use parts::{Part, Parts, Spread};

/// A JSON Schema that accepts every spec.
pub const SCHEMA: &str = include_str!("schema.json");

/// The specs in an input: one, or several as JSON Lines, concatenated or in a list.
///
/// ```
/// use gauss::format::{Input, Layout, Specs, spec_value};
///
/// let gaussian = Specs::new(Input::from_bytes("example", r#"{"mean": [1, 2], "sd": 3}"#)).only()?;
/// let mut text = Vec::new();
/// spec_value(&gaussian, true)?.write(&mut text, Layout::Compact)?;
/// assert_eq!(text, b"{\"mean\":[1.0,2.0],\"cov\":9.0}\n");
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Specs {
    name: String,
    documents: Documents,
    count: usize,
    has_failed: bool,
}

impl Specs {
    /// Reads nothing yet.
    pub fn new(input: Input) -> Self {
        Self { name: input.name.clone(), documents: Documents::new(input.into_text()), count: 0, has_failed: false }
    }

    /// The spec of an input that must hold just one.
    pub fn only(mut self) -> Result<Gaussian> {
        let first = self.next().context("no spec is left")??;
        let has_more = self.documents.next().with_context(|| self.name.clone())?.is_some();
        ensure!(
            !has_more,
            "{}: expected one spec, but there are several; pick one, or fuse them with `gauss product`",
            self.name
        );
        Ok(first)
    }

    /// Says which spec a result is about, unless that is the first.
    pub fn about_last<T>(&self, result: Result<T>) -> Result<T> {
        if self.count > 1 { result.with_context(|| self.place()) } else { result }
    }

    fn place(&self) -> String {
        if self.count > 1 { format!("{}, spec {}", self.name, self.count) } else { self.name.clone() }
    }

    fn read(&mut self) -> Result<Option<Gaussian>> {
        self.count += 1;
        let is_other_text = self.count == 1 && self.documents.is_other_text()?;
        let advice =
            |error| if is_other_text { anyhow!("{error}; `gauss fit` makes a spec from a table") } else { error };
        match self.documents.next().map_err(advice)? {
            Some((bytes, position)) if bytes != b"[]" => read_spec(bytes, position).map(Some),
            None if self.count > 1 => Ok(None),
            _ => bail!(
                "expected a spec, but the input is empty; if it comes from a pipe, an earlier step may have failed"
            ),
        }
    }
}

impl Iterator for Specs {
    type Item = Result<Gaussian>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let result = self.read().with_context(|| self.place());
        self.has_failed = result.is_err();
        result.transpose()
    }
}

const SPEC_KEYS: &[&str] = &["names", "mean", "cov", "sd", "corr", "precision", "factor", "evidence"];

fn read_spec(bytes: &[u8], position: Position) -> Result<Gaussian> {
    let text = json::quote_non_finite(bytes)?;
    let keys = Keys::new(json::parse_object(&text, position)?, SPEC_KEYS, r#"a spec such as {"mean":[0,0],"cov":1}"#)?;
    ensure!(
        keys.get("mean").is_some() || !keys.has_other("matrix"),
        "this is a map, not a spec; apply it with `gauss transform --map`"
    );
    let mean = keys.part("mean")?.ok_or_else(|| keys.missing("`mean`", &["mean", "mu"]))?;
    let mean = mean.try_map(|grid| {
        ensure!(!grid.is_matrix(), "expected a list of numbers, but found a list of lists");
        grid.into_list(None)
    })?;
    let spread = keys.spread()?.ok_or_else(|| {
        keys.missing(
            "`cov`, `sd`, `precision` or `factor`",
            &["cov", "sd", "std", "stdev", "var", "variance", "precision", "factor"],
        )
    })?;
    let names = match keys.names("names")? {
        Some(names) => Some(names),
        None => mean.grid.keys().context("`mean`")?,
    };
    let dim = names.is_none().then(|| mean.grid.len()).or(mean.grid.as_number().map(|_| 1));
    let gaussian = Parts { names, dim, mean: Some(mean), spread: Some(spread) }.build()?;
    check_ignored(&keys, gaussian.variables())?;
    let evidence = keys.get("evidence").map(read_evidence).transpose().context("`evidence`")?;
    Ok(gaussian.with_evidence(evidence))
}

/// Refuses a key that would be ignored, though it may well be meant as `names` or `corr`.
fn check_ignored(keys: &Keys, variables: &Variables) -> Result<()> {
    let dim = variables.count();
    let may_lack_corr = dim > 1 && keys.get("sd").is_some() && keys.get("corr").is_none();
    for (key, value) in keys.others() {
        let is_names = matches!(value, Node::List(items) if items.len() == dim && items.iter().all(|item| json::string(item).is_some()));
        ensure!(
            !is_names || variables.is_named(),
            "`{key}` has a string for each variable, but would be ignored; call it `names`, or remove it"
        );
        let is_corr = |grid: Grid| match grid.as_number() {
            Some(value) => (-1.0 / (dim - 1) as f64..=1.0).contains(&value),
            None => grid
                .into_correlation(variables)
                .is_ok_and(|matrix| Covariance::from_sd(&ndarray::Array1::ones(dim), matrix).is_ok()),
        };
        ensure!(
            !may_lack_corr || !Grid::from_json(value).is_ok_and(is_corr),
            "`{key}` is a valid correlation, but would be ignored; call it `corr`, or remove it"
        );
    }
    Ok(())
}

fn read_evidence(node: &Shallow) -> Result<Evidence> {
    const FORM: &str = r#"expected the form {"log":…,"chi2":…,"dof":…}"#;
    let Node::Object(entries) = node else { bail!(FORM) };
    let number = |key: &str| {
        let mut found = entries.iter().filter(|(own, _)| own.eq_ignore_ascii_case(key));
        let (_, value) = found.next().with_context(|| format!("`{key}` is missing; {FORM}"))?;
        ensure!(found.next().is_none(), "`{key}` is given twice");
        f64::deserialize(json::boxed(value)).ok().with_context(|| format!("`{key}` must be a number"))
    };
    let dof = number("dof")?;
    ensure!(dof >= 0.0 && dof.fract() == 0.0 && dof <= 1e15, "`dof` must be a whole number from 0 to 1e15");
    Ok(Evidence::new(number("log")?, number("chi2")?, dof as u64)?)
}

/// The document for a spec. If `structured`, a spherical or diagonal `cov` is a number or a list.
pub fn spec_value(gaussian: &Gaussian, structured: bool) -> Result<Value<'_>> {
    let mut entries = Vec::from_iter(names_entry("names", gaussian.variables()));
    entries.push(("mean", Value::Vector(gaussian.mean(), None)));
    entries.extend(covariance_entries(gaussian.covariance(), structured)?);
    entries.extend(gaussian.evidence().map(|evidence| ("evidence", Value::Object(evidence_entries(&evidence)))));
    Ok(Value::Object(entries))
}

fn names_entry<'a>(key: &'static str, variables: &'a Variables) -> Option<(&'static str, Value<'a>)> {
    variables.is_named().then_some((key, Value::Names(variables)))
}

fn covariance_entries(covariance: &Covariance, structured: bool) -> Result<Vec<(&str, Value<'_>)>> {
    let cov = match covariance.kind() {
        Kind::Spherical if structured => Value::Number(covariance.entry(0, 0)),
        Kind::Diagonal if structured => Value::Vector(covariance.variances(), None),
        _ => Value::Matrix(
            covariance
                .matrix()
                .map_err(|error| anyhow!("{error}; this covariance is diagonal, so --structured can write it"))?,
            [None; 2],
        ),
    };
    let factor = covariance.travelling_factor().map(|factor| ("factor", Value::plain_matrix(factor)));
    Ok([("cov", cov)].into_iter().chain(factor).collect())
}

pub(super) fn evidence_entries(evidence: &Evidence) -> Vec<(&'static str, Value<'static>)> {
    vec![
        ("log", Value::Number(evidence.log())),
        ("chi2", Value::Number(evidence.chi2())),
        ("dof", Value::Count(evidence.dof())),
    ]
}
