//! Specs and maps as JSON.

mod keys;
mod map;
mod parts;
mod write;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::input::Text;
use super::json::{self, Documents, Node, Position, Shallow};
use super::{Cause, Grid, GridOptions, Input, Value};
use crate::{Covariance, Evidence, Fitted, Gaussian, Information, Kind, Variables};
use keys::Keys;
pub use map::{map_value, read_map, read_step};
pub use parts::{Mend, Part, Parts, Spread};
pub(super) use write::evidence_entries;
pub use write::{Structure, spec_value};
use write::{covariance_entries, names_entry};

/// A JSON Schema that accepts every spec.
pub const SCHEMA: &str = include_str!("schema.json");

/// What a spec holds.
#[derive(Clone, Debug)]
pub struct Spec {
    /// The Gaussian; or if `is_flat`, one with the singular precision in place of its covariance.
    pub gaussian: Gaussian,
    /// Whether it is a singular precision, which only a product can use.
    pub is_flat: bool,
    /// Whether it came as a factor and a residual, so that results should keep that form.
    pub has_residual: bool,
    /// The group of rows that it was fitted to.
    pub group: Option<String>,
}

impl From<Gaussian> for Spec {
    fn from(gaussian: Gaussian) -> Self {
        Self { gaussian, is_flat: false, has_residual: false, group: None }
    }
}

impl Spec {
    /// The same, unless it is flat.
    pub fn proper(self) -> Result<Self> {
        if self.is_flat { Err(Information::new(self.gaussian).flatness().into()) } else { Ok(self) }
    }

    /// A result of these specs: in a group if all are, and with a residual if any has one.
    pub fn of_several(specs: &[Self], gaussian: Gaussian) -> Self {
        let group = specs
            .first()
            .and_then(|first| first.group.clone())
            .filter(|group| specs.iter().all(|spec| spec.group.as_ref() == Some(group)));
        Self { gaussian, is_flat: false, has_residual: specs.iter().any(|spec| spec.has_residual), group }
    }

    /// A report on this spec, which ends with its group if it has one.
    pub fn report<'a>(&'a self, mut entries: Vec<(&'a str, Value<'a>)>) -> Value<'a> {
        entries.extend(self.group.as_deref().map(|group| ("group", Value::Text(group))));
        Value::Object(entries)
    }

    /// A result of this spec, in its form and its group.
    #[must_use]
    pub fn with(&self, gaussian: Gaussian) -> Self {
        Self::of_several(std::slice::from_ref(self), gaussian)
    }
}

/// The specs in an input: one, or several as JSON Lines, concatenated or in a list.
///
/// ```
/// use gauss::format::{Input, Layout, Specs, Structure, spec_value};
///
/// let spec = Specs::new(Input::from_bytes("example", r#"{"mean": [1, 2], "sd": 3}"#)).only()?;
/// let mut text = Vec::new();
/// spec_value(&spec, Structure::Simplest)?.write(&mut text, Layout::Compact)?;
/// assert_eq!(text, b"{\"mean\":[1.0,2.0],\"cov\":9.0}\n");
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Specs {
    name: String,
    /// The input, until it is first read.
    input: Option<Input>,
    documents: Documents,
    count: usize,
    has_failed: bool,
}

impl Specs {
    /// Reads nothing yet.
    pub fn new(input: Input) -> Self {
        Self {
            name: input.name.clone(),
            input: Some(input),
            documents: Documents::new(Text::whole(Vec::new()), 0),
            count: 0,
            has_failed: false,
        }
    }

    /// The spec of an input that must hold just one.
    pub fn only(mut self) -> Result<Spec> {
        let first = self.next().context("no spec is left")??.proper()?;
        if self.documents.wait().with_context(|| self.name.clone())?.is_some() {
            return Err(Cause::NotASpec { found: "several" }
                .fault("expected one spec, but there are several")
                .context(self.name));
        }
        Ok(first)
    }

    /// Says which spec a result is about, unless that is the first.
    pub fn about_last<T>(&self, result: Result<T>) -> Result<T> {
        if self.count > 1 { result.with_context(|| self.place()) } else { result }
    }

    fn place(&self) -> String {
        if self.count > 1 { format!("{}, spec {}", self.name, self.count) } else { self.name.clone() }
    }

    fn read(&mut self) -> Result<Option<Spec>> {
        self.count += 1;
        if let Some(input) = self.input.take() {
            self.documents = Documents::of_whole(input)?;
        }
        match self.documents.wait()? {
            Some((bytes, position)) if bytes != b"[]" => read_spec(bytes, position).map(Some),
            None if self.count > 1 => Ok(None),
            _ => bail!(
                "expected a spec, but the input is empty; if it comes from a pipe, an earlier step may have failed"
            ),
        }
    }
}

impl Iterator for Specs {
    type Item = Result<Spec>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let result = self.read().with_context(|| self.place());
        self.documents.release();
        self.has_failed = result.is_err();
        result.transpose()
    }
}

const SPEC_KEYS: &[&str] =
    &["names", "mean", "cov", "sd", "corr", "precision", "factor", "residual", "evidence", "fitted", "group"];

fn read_spec(bytes: &[u8], position: Position) -> Result<Spec> {
    let text = json::quote_non_finite(bytes)?;
    let keys = Keys::new(json::parse_object(&text, position)?, SPEC_KEYS, r#"a spec such as {"mean":[0,0],"cov":1}"#)?;
    if keys.get("mean").is_none() && keys.has_other("matrix") {
        return Err(Cause::NotASpec { found: "map" }.fault("this is a map, not a spec"));
    }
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
    let spec = Parts { names, dim, mean: Some(mean), spread: Some(spread) }.build()?;
    check_ignored(&keys, spec.gaussian.variables())?;
    let evidence = keys.get("evidence").map(read_evidence).transpose().context("`evidence`")?;
    let gaussian = spec.gaussian.with_evidence(evidence).with_fitted(keys.get("fitted").and_then(read_fitted));
    let group = match keys.get("group") {
        Some(Node::Scalar(group)) => group.as_str().map(str::to_owned),
        Some(Node::List(boxed)) if boxed.len() == 1 => json::string(boxed[0]),
        _ => None,
    };
    Ok(Spec { gaussian, group, ..spec })
}

/// A value of any other shape is a note.
fn read_fitted(node: &Shallow) -> Option<Fitted> {
    let Node::Object(entries) = node else { return None };
    let get =
        |key: &str| entries.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| json::boxed(value));
    let count =
        |key| f64::deserialize(get(key)?).ok().filter(|count| count.fract() == 0.0 && (0.0..=1e15).contains(count));
    let (rows, ddof, kind) = (count("rows")? as u64, count("ddof")? as u64, json::string(get("kind")?)?);
    let kind = [Kind::Spherical, Kind::Diagonal, Kind::Full].into_iter().find(|own| own.name() == kind)?;
    (rows > ddof).then_some(Fitted { rows, ddof, kind })
}

/// Refuses a key that would be ignored, though it may well be meant as `names`, `corr` or `residual`.
fn check_ignored(keys: &Keys, variables: &Variables) -> Result<()> {
    let dim = variables.count();
    let may_lack_corr = dim > 1 && keys.get("sd").is_some() && keys.get("corr").is_none();
    let may_lack_residual = keys.get("factor").is_some() && keys.get("cov").is_none() && keys.get("residual").is_none();
    if let Some(key) = keys.slip_for(&["residual"]).filter(|_| may_lack_residual) {
        bail!("`{key}` would be ignored; call it `residual`, or remove it");
    }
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
            !may_lack_corr || !Grid::from_json(value, GridOptions::default(), None).is_ok_and(is_corr),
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
