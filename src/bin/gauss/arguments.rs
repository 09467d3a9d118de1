//! Flags and kinds of value that several commands share.

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use gauss::format::{DecimalMark, Header, RowFormat, Spec, TableOptions};
use gauss::{Covariance, Variables};

use crate::failure::usage;
use crate::source::{Numbers, Source};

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

    /// Answers each spec in turn, and stops at the first bad one.
    pub fn for_each(&self, mut answer: impl FnMut(&Spec) -> Result<()>) -> Result<()> {
        let mut specs = self.spec.specs()?;
        while let Some(spec) = specs.next() {
            specs.about_last(spec?.proper().and_then(|spec| answer(&spec)))?;
        }
        Ok(())
    }
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Noise {
    /// Variances of independent noise: one number for all, or one for each
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    noise_var: Option<Numbers>,
    /// The covariance of the noise, such as '2,1;1,2'
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    noise_cov: Option<Numbers>,
}

impl Noise {
    pub fn covariance(&self, variables: &Variables) -> Result<Option<Covariance>> {
        if let Some(variances) = &self.noise_var {
            let diagonal = |variances| Covariance::diagonal(variances).map_err(|error| error.named(variables));
            let part = variances.part("--noise-var", Some(variables))?;
            return part.read(|grid| Ok(Some(diagonal(grid.into_filled_vector(variables)?)?)));
        }
        let read = |matrix: &Numbers| {
            matrix.part("--noise-cov", Some(variables))?.read(|grid| grid.into_covariance(variables))
        };
        self.noise_cov.as_ref().map(read).transpose()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading the table")]
pub struct TableFlags {
    /// The first row names the columns, even if it holds numbers
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first row is data, even if it holds text
    #[arg(long)]
    no_header: bool,
    /// Leave out rows with a missing value, and report how many
    #[arg(long)]
    skip_missing: bool,
    /// The decimal mark, for a file in which 1,234 could mean either
    #[arg(long, value_name = "MARK", value_parser = choice(&[("point", DecimalMark::Point), ("comma", DecimalMark::Comma)]))]
    decimal: Option<DecimalMark>,
}

impl TableFlags {
    pub fn options(&self) -> TableOptions {
        let header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Detect,
        };
        TableOptions { header, decimal: self.decimal, skip_missing: self.skip_missing }
    }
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
