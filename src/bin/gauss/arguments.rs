//! Flags and kinds of value that several commands share.

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use gauss::format::{Grid, RowFormat, Spec, rounded};
use gauss::{Covariance, Variables};
use ndarray::Array1;

use crate::failure::usage;
use crate::source::{Numbers, Source, assignments};

#[derive(Args)]
pub struct SpecSource {
    /// A path, inline JSON, or - for standard input
    #[arg(value_name = "SPEC", default_value = "-", value_hint = ValueHint::FilePath)]
    spec: Source,
}

impl SpecSource {
    pub fn only(&self) -> Result<Spec> {
        self.spec.specs()?.only()
    }

    pub fn for_each(&self, answer: impl FnMut(&Spec) -> Result<()>) -> Result<()> {
        for_each_spec(&self.spec, answer)
    }
}

/// Answers each spec in turn, and stops at the first bad one.
pub fn for_each_spec(source: &Source, mut answer: impl FnMut(&Spec) -> Result<()>) -> Result<()> {
    let mut specs = source.specs()?;
    while let Some(spec) = specs.next() {
        specs.about_last(spec?.proper().and_then(|spec| answer(&spec)))?;
    }
    Ok(())
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Noise {
    /// Variances of independent noise: one number for all, or one for each
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    noise_var: Option<Numbers>,
    /// The same as standard deviations
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    noise_sd: Option<Numbers>,
    /// The covariance of the noise, such as '2,1;1,2'
    #[arg(long, value_name = "M", value_parser = Numbers::symmetric, allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    noise_cov: Option<Numbers>,
}

impl Noise {
    /// The variables that a list of variances or standard deviations names, among these.
    pub fn names(&self, among: &Variables) -> Option<Variables> {
        self.noise_var.as_ref().or(self.noise_sd.as_ref())?.part("", Some(among)).ok()?.grid.list_names()
    }

    pub fn covariance(&self, variables: &Variables) -> Result<Option<Covariance>> {
        self.of_some(variables, &variables.complement(&[]))
    }

    /// For the `observed` among `all` variables. Typed labels and JSON keys pick among all, as they do in `--given`.
    pub fn of_some(&self, all: &Variables, observed: &[usize]) -> Result<Option<Covariance>> {
        let variables = &all.subset(observed)?;
        let is_part = observed.len() < all.count() || !observed.is_sorted();
        let picked = |numbers: &Numbers, grid: &Grid| {
            let values = || grid.clone().into_values_at(all, observed);
            match numbers {
                Numbers::Typed(_) => (is_part && grid.is_labelled()).then(values),
                // Keys that do not cover the observed variables may be only the numbers of a list's entries.
                _ => (is_part && grid.is_keyed()).then(values).filter(Result::is_ok),
            }
        };
        let independent = |flag, numbers: &Numbers, build: fn(Array1<f64>) -> gauss::Result<Covariance>| {
            numbers.part(flag, Some(variables))?.read(|grid| {
                let values = picked(numbers, &grid).unwrap_or_else(|| grid.into_filled_vector(variables));
                Ok(Some(build(values?).map_err(|error| error.named(variables))?))
            })
        };
        if let Some(variances) = &self.noise_var {
            return independent("--noise-var", variances, Covariance::diagonal);
        }
        if let Some(sd) = &self.noise_sd {
            return independent("--noise-sd", sd, |sd| Covariance::from_sd(&sd, None));
        }
        let read = |matrix: &Numbers| {
            matrix.part("--noise-cov", Some(variables))?.read(|grid| match picked(matrix, &grid) {
                Some(variances) => Ok(Covariance::diagonal(variances?).map_err(|error| error.named(variables))?),
                None => grid.into_covariance(variables),
            })
        };
        self.noise_cov.as_ref().map(read).transpose()
    }
}

#[derive(Args)]
pub struct Bounds {
    /// Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    lower: Vec<Numbers>,
    /// Upper bounds, in the same way
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    upper: Vec<Numbers>,
}

impl Bounds {
    pub fn are_given(&self) -> bool {
        !self.lower.is_empty() || !self.upper.is_empty()
    }

    /// The lower and the upper bound of each variable.
    pub fn of(&self, variables: &Variables) -> Result<[Array1<f64>; 2]> {
        let side = |flag, given, open: f64| {
            let mut bounds = Array1::from_elem(variables.count(), open);
            assignments(flag, given, variables)?.into_iter().for_each(|(position, bound)| bounds[position] = bound);
            anyhow::Ok(bounds)
        };
        Ok([side("--lower", &self.lower, f64::NEG_INFINITY)?, side("--upper", &self.upper, f64::INFINITY)?])
    }
}

/// The variables of `--keep` in its order, or else all but those of `--drop`.
pub fn select(variables: &Variables, keep: &[String], drop: &[String]) -> Result<Vec<usize>> {
    let listed = |flag: &'static str, lists: &[String]| {
        let positions =
            lists.iter().map(|list| variables.select(list)).collect::<Result<Vec<_>, _>>().context(flag)?.concat();
        anyhow::Ok(positions)
    };
    if keep.is_empty() {
        return Ok(variables.complement(&listed("--drop", drop)?));
    }
    let positions = listed("--keep", keep)?;
    if keep.len() > 1 {
        variables.subset(&positions).context("--keep")?;
    }
    Ok(positions)
}

/// A value with as many digits as it takes to show a change of `sd`.
pub fn beside_its_error(value: f64, sd: f64) -> String {
    rounded(value, if sd > 0.0 { ((value.abs() / sd).log10() + 3.0).clamp(4.0, 15.0) as usize } else { 15 })
}

/// A flag whose value is one of a few words.
pub fn choice<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let words = PossibleValuesParser::new(choices.iter().map(|&(word, _)| word));
    words.try_map(|word| choices.iter().find(|(own, _)| *own == word).map(|&(_, value)| value).ok_or("unknown"))
}

pub fn row_format() -> impl TypedValueParser<Value = RowFormat> {
    choice(&[("json", RowFormat::Json), ("csv", RowFormat::Csv), ("tsv", RowFormat::Tsv), ("npy", RowFormat::Npy)])
}

/// A whole number, also in the form 1e6.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let is_whole = |value: &f64| value.fract() == 0.0 && (0.0..=1e19).contains(value);
    let scientific = || text.parse().ok().filter(is_whole).map(|value: f64| value as u64);
    text.parse().ok().or_else(scientific).ok_or("expected a whole number that is not negative, such as 1000 or 1e6")
}

pub fn positive(text: &str) -> Result<usize, &'static str> {
    let count = Some(count(text)?).filter(|&count| count > 0).ok_or("expected at least 1")?;
    Ok(usize::try_from(count).unwrap_or(usize::MAX))
}

pub fn probability(text: &str) -> Result<f64, &'static str> {
    let value = text.trim().parse().ok().filter(|&value: &f64| 0.0 < value && value < 1.0);
    value.ok_or("expected a probability between 0 and 1; write 5% as 0.05, and 95% as 0.95")
}

/// The value of `--names`.
pub fn names(list: &[String]) -> Result<Option<Variables>> {
    (!list.is_empty()).then(|| Variables::named(list.iter().map(|name| name.trim()))).transpose().context("--names")
}

pub fn check_distinct<T: PartialEq>(flag: &str, values: &[T]) -> Result<()> {
    let has_repeat = values.iter().enumerate().any(|(index, value)| values[..index].contains(value));
    ensure!(!has_repeat, usage(format!("{flag} names a field twice")));
    Ok(())
}
