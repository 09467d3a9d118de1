use anyhow::{Context, Result};
use clap::Args;
use gauss::format::{Field, RowEncoder, RowFormat};

use crate::arguments::{Bounds, SpecSource, count, row_format};
use crate::failure::usage;
use crate::output::{Stdout, check_destination};
use crate::progress::Progress;

const HELP: &str = r#"Formula:
  x = μ + L z,  with L Lᵀ = Σ and independent standard normals z

With a seed, row i depends only on the spec, the seed and i, so --skip splits a job at no cost. With --lower or --upper, the draws are exact for the Gaussian restricted to that box.

Examples:
  gauss new --names x,y --sd 1 --corr 0.8 | gauss sample -n 3 --seed 7
  gauss new --names x,y --sd 1 --corr 0.8 | gauss sample -n 3 --lower x=5"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Sample {
    #[command(flatten)]
    spec: SpecSource,
    /// The number of rows, such as 1000 or 1e6
    #[arg(short = 'n', long = "rows", value_name = "N", default_value = "1", value_parser = count, allow_negative_numbers = true)]
    rows: u64,
    /// Draw the same rows every time [default: the system's entropy]
    #[arg(long, value_name = "S", value_parser = count, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Start after this many rows
    #[arg(long, value_name = "K", default_value = "0", value_parser = count, allow_negative_numbers = true)]
    skip: u64,
    #[command(flatten)]
    bounds: Bounds,
    /// The format of the rows; json is JSON Lines
    #[arg(long, default_value = "json", value_parser = row_format())]
    format: RowFormat,
}

impl Sample {
    pub fn run(self) -> Result<()> {
        check_destination(self.format)?;
        let end = self.skip.checked_add(self.rows).filter(|&end| end <= 1 << 63);
        let end = end.ok_or_else(|| usage("-n and --skip together are over the limit of 2^63 rows"))?;
        let gaussian = self.spec.only()?.gaussian;
        let seed = self.seed.map_or_else(getrandom::u64, Ok).ok().context("the system has no entropy; give --seed")?;
        let sampler = if self.bounds.are_given() {
            let [lower, upper] = self.bounds.of(gaussian.variables())?;
            gaussian.sampler_within(&lower, &upper, seed, self.rows)?
        } else {
            gaussian.sampler(seed)?
        };
        let progress = Progress::beside_rows(|| Progress::of_rows(self.rows));
        let encoder = RowEncoder::new(self.format, Field::of_variables(gaussian.variables(), 0).collect(), Vec::new());
        encoder.write_draws(Stdout::default(), &sampler, self.skip..end, |rows| progress.advance(rows))
    }
}
