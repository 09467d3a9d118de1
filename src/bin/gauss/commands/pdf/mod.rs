mod outliers;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, ValueHint};
use gauss::format::{RowEncoder, RowFormat, Rows, Table};
use gauss::{Density, Gaussian, Variables};
use ndarray::{Array2, ArrayRef2};

use crate::arguments::{SpecSource, TableFlags, check_distinct, choice, count, probability, row_format};
use crate::failure::usage;
use crate::output::{Stdout, check_destination};
use crate::progress::Progress;
use crate::rows::report_skipped;
use crate::source::{Numbers, Source};
use outliers::Outliers;

const HELP: &str = r#"Formula:
  mahalanobis_sq = (x − μ)ᵀ Σ⁻¹ (x − μ)
  logpdf = −(mahalanobis_sq + log det Σ + rank · log 2π) / 2

p_value is the chance of a point at least this far out. A singular Gaussian has its density on its support, and 0 off it.

Examples:
  gauss pdf '{"mean":[0,0],"cov":[4,9]}' --at -1,1
  printf 'run,x\na,0.3\nb,-1.2\n' |
    gauss pdf '{"names":"x","mean":0,"sd":1}' --points - --id run --alpha 0.01"#;

const FIELDS: &[(&str, Field)] =
    &[("pdf", Field::Pdf), ("logpdf", Field::Log), ("mahalanobis_sq", Field::Distance), ("p_value", Field::Tail)];

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Pdf,
    Log,
    Distance,
    Tail,
}

#[derive(Args)]
#[command(after_help = HELP, group = ArgGroup::new("input").required(true))]
pub struct Pdf {
    #[command(flatten)]
    spec: SpecSource,
    /// One point: 1,2 or x=1,y=2. May repeat
    #[arg(long, value_name = "POINT", group = "input", conflicts_with = "TableFlags")]
    #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    at: Vec<Numbers>,
    /// A table with a point in each row: CSV or the like, JSON or npy. - is standard input
    #[arg(long, value_name = "TABLE", group = "input", value_hint = ValueHint::FilePath)]
    points: Option<Source>,
    /// Copy this column to the front of each row, as `id`
    #[arg(long, value_name = "COLUMN", conflicts_with = "at")]
    id: Option<String>,
    /// The fields to write, in this order [default: all]
    #[arg(long, value_delimiter = ',', value_parser = choice(FIELDS))]
    fields: Vec<Field>,
    /// The format of the rows; json is JSON Lines
    #[arg(long, default_value = "json", value_parser = row_format())]
    format: RowFormat,
    /// Exit 1 if a point has a p-value below P
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true)]
    alpha: Option<f64>,
    /// Pass with up to K such points [default: 0]
    #[arg(long, value_name = "K", requires = "alpha", value_parser = count)]
    allow: Option<u64>,
    #[command(flatten)]
    reading: TableFlags,
}

impl Pdf {
    pub fn run(mut self) -> Result<()> {
        check_destination(self.format)?;
        check_distinct("--fields", &self.fields)?;
        ensure!(
            self.id.is_none() || self.format != RowFormat::Npy,
            usage("npy holds only numbers; leave out --id, or use --format csv")
        );
        if self.fields.is_empty() {
            self.fields = FIELDS.iter().map(|&(_, field)| field).collect();
        }
        let names =
            self.fields.iter().flat_map(|field| FIELDS.iter().find(|(_, own)| own == field)).map(|&(name, _)| name);
        let encoder = RowEncoder::new(self.format, Variables::named(names)?, self.id.is_some());
        let gaussian = self.spec.only()?.gaussian;
        let out = Stdout { outlasts_pipe: self.alpha.is_some() };
        let outliers = match &self.points {
            Some(table) => self.score_table(table, &gaussian, &encoder, out)?,
            None => self.score_points(&gaussian, &encoder, out)?,
        };
        outliers.check(self.allow.unwrap_or(0))
    }

    fn score_points(&self, gaussian: &Gaussian, encoder: &RowEncoder, out: Stdout) -> Result<Outliers> {
        let (variables, density) = (gaussian.variables(), gaussian.density());
        let mut points = Array2::zeros((0, gaussian.dim()));
        for point in &self.at {
            let point = point.part("--at", Some(variables))?.read(|grid| grid.into_point(variables))?;
            points.push_row(point.view()).context("--at")?;
        }
        let (scores, low) = self.score(&density, &points);
        let mut outliers = Outliers::new(self.alpha, "point");
        outliers.add(points.nrows(), low, |index| (index as u64 + 1, None));
        let mut writer = encoder.writer(out, Some(points.nrows() as u64));
        writer.write(&encoder.encode(scores.view(), &[]), points.nrows())?;
        writer.finish()?;
        Ok(outliers)
    }

    fn score_table(&self, source: &Source, gaussian: &Gaussian, encoder: &RowEncoder, out: Stdout) -> Result<Outliers> {
        let input = source.open()?;
        let size = input.size();
        let table = Table::open(input, self.reading.options(), Some(gaussian.variables()))?;
        let selection = table.columns().select_for(gaussian.variables(), self.id.as_deref())?;
        let (density, progress) = (gaussian.density(), Progress::beside_rows(|| Progress::of_bytes(size)));
        let mut outliers = Outliers::new(self.alpha, table.columns().unit());
        let mut writer = encoder.writer(out, table.columns().rows());
        let work = |rows: &Rows| {
            let (scores, low) = self.score(&density, &rows.values());
            Ok((encoder.encode(scores.view(), rows.ids()), low))
        };
        let count = table.read(&selection, work, |rows, (encoded, low)| {
            outliers.add(rows.places().len(), low, |index| (rows.places()[index], rows.ids().get(index)));
            progress.advance(rows.bytes());
            Ok(writer.write(&encoded, rows.places().len())?)
        })?;
        drop(progress);
        writer.finish()?;
        report_skipped(count);
        Ok(outliers)
    }

    /// The fields of each point, and the points that fail `--alpha`.
    fn score(&self, density: &Density, points: &ArrayRef2<f64>) -> (Array2<f64>, Vec<outliers::Low>) {
        let distances = density.mahalanobis_sq(points);
        let scores =
            Array2::from_shape_fn((distances.len(), self.fields.len()), |(row, column)| match self.fields[column] {
                Field::Pdf => density.logpdf(distances[row]).exp(),
                Field::Log => density.logpdf(distances[row]),
                Field::Distance => distances[row],
                Field::Tail => density.p_value(distances[row]),
            });
        let low = |alpha: f64| {
            let all = distances.iter().enumerate().map(|(index, &distance)| outliers::Low {
                index,
                distance,
                p_value: density.p_value(distance),
            });
            all.filter(|low| low.p_value < alpha).collect()
        };
        (scores, self.alpha.map_or_else(Vec::new, low))
    }
}
