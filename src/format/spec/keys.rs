//! The keys of a spec or map, in any letter case and under their other names.

use std::borrow::Cow;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::{Part, Spread};
use crate::Variables;
use crate::format::json::{self, Node, Position, Shallow};
use crate::format::{Grid, GridOptions};
use crate::wording::nearest;

const ALIASES: [(&str, &str); 3] = [("covariance", "cov"), ("correlation", "corr"), ("center", "mean")];

/// These are as near to `names` and `mean` as a slip would be.
const NOTES: [&str; 4] = ["notes", "meta", "dates", "times"];

const MATRICES: [&str; 5] = ["cov", "corr", "precision", "factor", "matrix"];

pub struct Keys<'a> {
    known: Vec<(&'static str, Shallow<'a>)>,
    others: Vec<(Cow<'a, str>, Shallow<'a>)>,
}

impl<'a> Keys<'a> {
    pub fn new(document: Node<'a, Shallow<'a>>, allowed: &[&'static str], expected: &str) -> Result<Self> {
        let Node::Object(entries) = document else { bail!("expected {expected}, but this is no JSON object") };
        let mut keys = Self { known: Vec::new(), others: Vec::new() };
        for (key, value) in entries {
            let lower = key.to_lowercase();
            // Large matrices are checked as their numbers are read, which happens only to these.
            if matches!(value, Node::Rows(_))
                && !(MATRICES.contains(&lower.as_str()) && allowed.contains(&lower.as_str()))
            {
                json::parse::<serde::de::IgnoredAny>(&value.text(), Position::START)
                    .with_context(|| format!("`{key}`"))?;
            }
            ensure!(
                lower != "sigma",
                "`{key}` means different things in different tools; call it `cov` for variances and covariances, or \
                 `sd` for standard deviations"
            );
            let name = ALIASES.iter().find(|(alias, _)| *alias == lower).map_or(lower.as_str(), |(_, name)| name);
            match allowed.iter().find(|&&allowed| allowed == name) {
                Some(name) => {
                    ensure!(keys.known.iter().all(|(other, _)| other != name), "`{name}` is given twice");
                    keys.known.push((name, value));
                }
                None => keys.others.push((key, value)),
            }
        }
        Ok(keys)
    }

    /// A key whose value is null counts as left out.
    pub fn get(&self, key: &str) -> Option<&Shallow<'a>> {
        let (_, value) = self.known.iter().find(|(own, _)| *own == key)?;
        Some(value).filter(|value| !matches!(value, Node::Scalar(scalar) if scalar.is_null()))
    }

    pub fn others(&self) -> impl Iterator<Item = (&str, &Shallow<'a>)> {
        self.others.iter().map(|(key, value)| (key.as_ref(), value))
    }

    pub fn has_other(&self, key: &str) -> bool {
        self.others().any(|(own, _)| own == key)
    }

    /// An ignored key that is a slip for one of `meant`.
    pub fn slip_for(&self, meant: &[&str]) -> Option<&str> {
        let mut keys = self.others().map(|(key, _)| key).filter(|key| !NOTES.contains(&key.to_lowercase().as_str()));
        keys.find(|key| nearest(key, meant.iter().copied()).is_some())
    }

    pub fn missing(&self, wanted: &str, meant: &[&str]) -> Error {
        let slip = self.slip_for(meant).map(|key| format!("; `{key}` is not a known key"));
        anyhow!("{wanted} is missing{}", slip.unwrap_or_default())
    }

    pub fn part(&self, key: &str) -> Result<Option<Part>> {
        let read = |node| {
            let source = format!("`{key}`");
            let options = GridOptions { is_symmetric: ["cov", "corr", "precision"].contains(&key), decimal: None };
            Ok(Part { grid: Grid::from_json(node, options, None).with_context(|| source.clone())?, source })
        };
        self.get(key).map(read).transpose()
    }

    pub fn names(&self, key: &str) -> Result<Option<Variables>> {
        let read = |node: &Shallow| {
            let name = |item| {
                json::string(item).with_context(|| format!("expected a string, but found {}", json::describe(item)))
            };
            let names = match node {
                Node::List(items) => items.iter().copied().map(name).collect::<Result<_>>()?,
                Node::Scalar(serde_json::Value::String(name)) => vec![name.clone()],
                _ => bail!("expected a list of strings"),
            };
            ensure!(!names.is_empty(), "the list is empty");
            Ok(Variables::named(names)?)
        };
        self.get(key).map(read).transpose().with_context(|| format!("`{key}`"))
    }

    /// The covariance, in whichever form it is given.
    pub fn spread(&self) -> Result<Option<Spread>> {
        let forms: Vec<&str> =
            ["cov", "sd", "precision", "factor"].into_iter().filter(|key| self.get(key).is_some()).collect();
        ensure!(self.get("corr").is_none() || forms.contains(&"sd"), "`corr` needs `sd` beside it");
        if let [first, second, ..] = forms[..]
            && forms != ["cov", "factor"]
        {
            bail!("`{first}` and `{second}` both give the covariance; keep one");
        }
        let Some(form) = forms.first() else { return Ok(None) };
        let (corr, factor) = (self.part("corr")?, if forms.len() > 1 { self.part("factor")? } else { None });
        let residual = if forms == ["factor"] { self.part("residual")? } else { None };
        Ok(self.part(form)?.map(|part| match *form {
            "cov" => Spread::Cov(part, factor),
            "sd" => Spread::Sd(part, corr),
            "precision" => Spread::Precision(part),
            _ => Spread::Factor(part, residual),
        }))
    }
}
