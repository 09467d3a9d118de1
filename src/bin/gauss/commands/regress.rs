use anyhow::{Context, Result};
use clap::Args;

use crate::arguments::Spec;
use crate::output::Output;

const HELP: &str = r#"Formula:
  y = matrix · x + offset + noise,  matrix = Σyx Σxx⁻¹,  offset = μy − matrix · μx
  The noise has the covariance Σyy − matrix · Σxy. `gauss transform --map` applies the result.

Example:
  gauss regress '{"names":["x","y"],"mean":[1,2],"cov":[[2,1],[1,2]]}' --on x"#;

/// Write the other variables as a linear function of some
#[derive(Args)]
#[command(after_help = HELP)]
pub struct Regress {
    #[command(flatten)]
    spec: Spec,
    /// The inputs x: names, positions from 0, ranges (2:5) or globs ('px*')
    #[arg(long, value_name = "VARS")]
    on: String,
}

impl Regress {
    pub fn run(self, output: &Output) -> Result<()> {
        self.spec.for_each(|gaussian| {
            output.map(&gaussian.regress(&gaussian.variables().select(&self.on).context("--on")?)?)
        })
    }
}
