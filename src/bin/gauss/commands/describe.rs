use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use gauss::format::{DESCRIPTION_FIELDS, as_text, description};

use crate::arguments::{SpecSource, check_distinct, positive, probability};
use crate::output::{Output, Stdout};

const HELP: &str = r#"Formula:
  axes     Σ = Rᵀ diag(variances) R, with an axis in each row of the rotation R
  entropy  (log_det + rank · log 2πe) / 2, in nats
  radius   the ellipsoid (x − μ)ᵀ Σ⁻¹ (x − μ) ≤ radius² holds the level

Examples:
  gauss new --mean x=1,y=2 --cov '2,1;1,2' | gauss describe --format text
  gauss new --sd 1,2 --corr 0.5 | gauss describe --fields rank,precision"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Describe {
    #[command(flatten)]
    spec: SpecSource,
    /// The probability that `interval` and `radius` hold
    #[arg(long, value_name = "P", default_value = "0.95", value_parser = probability, allow_negative_numbers = true)]
    level: f64,
    /// The fields to compute, in this order [default: all but precision and factor]
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(DESCRIPTION_FIELDS))]
    fields: Vec<String>,
    /// Give only the first K axes, each with its share of the variance
    #[arg(long, value_name = "K", value_parser = positive)]
    top: Option<usize>,
    /// JSON, or aligned tables to read
    #[arg(long, default_value = "json")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    Text,
}

impl Describe {
    pub fn run(self, output: &Output) -> Result<()> {
        check_distinct("--fields", &self.fields)?;
        let fields: Vec<&str> = self.fields.iter().map(String::as_str).collect();
        let mut gap = "";
        self.spec.for_each(|spec| {
            let gaussian = &spec.gaussian;
            let report = description(gaussian, &fields, self.level, self.top)?;
            match self.format {
                Format::Json => output.document(&report, Stdout::default()),
                Format::Text => {
                    Stdout::print(std::mem::replace(&mut gap, "\n").to_owned() + &as_text(&report, self.level))
                }
            }
        })
    }
}
