use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use gauss::format::{Content, DESCRIPTION_FIELDS, Field, RowEncoder, RowFormat, Rows, Spec, as_text, description};
use ndarray::{Array1, Axis, stack};

use crate::arguments::{SpecSource, check_distinct, positive, probability};
use crate::failure::usage;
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
    /// JSON, aligned tables to read, or a row for each variable: name, mean, sd, lower, upper
    #[arg(long, default_value = "json")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    Text,
    Csv,
    Tsv,
}

impl Describe {
    pub fn run(self, output: &Output) -> Result<()> {
        check_distinct("--fields", &self.fields)?;
        let fields: Vec<&str> = self.fields.iter().map(String::as_str).collect();
        let is_rows = matches!(self.format, Format::Csv | Format::Tsv);
        ensure!(
            !is_rows || (fields.is_empty() && self.top.is_none()),
            usage("--fields and --top are for --format json or text")
        );
        // Whether the first spec had a group, once that is written.
        let mut first = None;
        self.spec.for_each(|spec| {
            let (is_first, has_groups) = (first.is_none(), *first.get_or_insert(spec.group.is_some()));
            ensure!(
                !is_rows || has_groups || spec.group.is_none(),
                "this spec has a `group`, but the rows have no column for it; put a spec with a group first"
            );
            let report = || description(spec, &fields, self.level, self.top);
            match self.format {
                Format::Json => output.document(&report()?, Stdout::default()),
                Format::Text => {
                    Stdout::print(if is_first { "" } else { "\n" }.to_owned() + &as_text(&report()?, self.level))
                }
                Format::Csv => self.write_rows(spec, RowFormat::Csv, is_first, has_groups),
                Format::Tsv => self.write_rows(spec, RowFormat::Tsv, is_first, has_groups),
            }
        })
    }

    fn write_rows(&self, spec: &Spec, format: RowFormat, with_header: bool, with_group: bool) -> Result<()> {
        let (gaussian, dim) = (&spec.gaussian, spec.gaussian.dim());
        let name = |i| gaussian.variables().name(i).map_or_else(|| format!("x{i}"), str::to_owned);
        let labels = (0..dim).map(name).chain([spec.group.clone().unwrap_or_default()]).collect();
        let ([lower, upper], positions) = (gaussian.interval(self.level)?, Array1::range(0.0, dim as f64, 1.0));
        let values = stack![
            Axis(1),
            positions,
            gaussian.mean(),
            gaussian.covariance().sd(),
            lower,
            upper,
            Array1::from_elem(dim, dim as f64)
        ];
        let titles = ["name", "mean", "sd", "lower", "upper", "group"].into_iter().take(5 + usize::from(with_group));
        let field = |(column, title)| {
            Field::new(Some(title), if column % 5 == 0 { Content::Label(column) } else { Content::Answer(column) })
        };
        let (encoder, mut bytes) =
            (RowEncoder::new(format, titles.enumerate().map(field).collect(), labels), Vec::new());
        encoder.encode(&mut bytes, &values, 0..dim, &Rows::default())?;
        if with_header { Ok(encoder.writer(Stdout::default(), None).write(&bytes, dim)?) } else { Stdout::print(bytes) }
    }
}
