use anyhow::Result;
use clap::{Args, ValueHint};
use gauss::Kind;
use gauss::format::Table;

use crate::arguments::{self, TableFlags, choice};
use crate::output::Output;
use crate::rows::pool_rows;
use crate::source::Source;

const HELP: &str = r#"Formula:
  μ = (1/n) Σᵢ xᵢ,  cov = Σᵢ (xᵢ − μ)(xᵢ − μ)ᵀ / (n − ddof), in one pass

TABLE is CSV or the like in any locale, JSON Lines, a JSON array, pandas' JSON or npy.

Example:
  printf 'x,y\n1,2\n2,3\n4,7\n' | gauss fit"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Fit {
    /// A path, or - for standard input
    #[arg(value_name = "TABLE", default_value = "-", value_hint = ValueHint::FilePath)]
    table: Source,
    /// The columns to use, in this order: names, positions from 0, ranges (2:5) or globs ('px*')
    #[arg(long, value_name = "VARS", conflicts_with = "drop")]
    keep: Option<String>,
    /// The columns to leave out
    #[arg(long, value_name = "VARS")]
    drop: Option<String>,
    /// The structure of the covariance
    #[arg(long, default_value = "full")]
    #[arg(value_parser = choice(&[("full", Kind::Full), ("diagonal", Kind::Diagonal), ("spherical", Kind::Spherical)]))]
    kind: Kind,
    /// Keep K principal axes, over one residual variance: probabilistic PCA
    #[arg(long, value_name = "K", conflicts_with = "kind", value_parser = arguments::positive)]
    rank: Option<usize>,
    /// Divide by the row count less this: 1 is unbiased, 0 is maximum likelihood
    #[arg(long, value_name = "N", default_value = "1", value_parser = arguments::count)]
    ddof: u64,
    /// Give the uncertainty of the mean: divide the covariance by the row count
    #[arg(long)]
    of_mean: bool,
    #[command(flatten)]
    reading: TableFlags,
}

impl Fit {
    pub fn run(self, output: &Output) -> Result<()> {
        let input = self.table.open()?;
        let size = input.size();
        let table = Table::open(input, self.reading.options(), None)?;
        let (selection, variables) = table.columns().select(self.keep.as_deref(), self.drop.as_deref())?;
        let mut fit = gauss::Fit::new(variables, self.kind)?;
        pool_rows(table, &selection, size, |rows| Ok(fit.push(rows)?))?;
        let spec = fit.finish(gauss::Estimate { ddof: self.ddof, of_mean: self.of_mean, rank: self.rank })?.into();
        if self.rank.is_some() { output.spec_as(&spec, gauss::format::Structure::Factor) } else { output.spec(&spec) }
    }
}
