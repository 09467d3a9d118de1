use anyhow::{Context, Result};
use clap::Args;

use crate::arguments::SpecSource;
use crate::output::Output;

const HELP: &str = r#"Formula:
  y = matrix · x + offset + noise of covariance cov
  matrix = Σyx Σxx⁻¹,  offset = μy − matrix · μx,  cov = Σyy − matrix · Σxy

The result is a map, which `gauss transform --map` applies.

Example:
  gauss new --mean x=1,y=2 --cov '2,1;1,2' | gauss regress --on x"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Regress {
    #[command(flatten)]
    spec: SpecSource,
    /// The inputs x: names, positions from 0, ranges (2:5) or globs ('px*')
    #[arg(long, value_name = "VARS")]
    on: String,
}

impl Regress {
    pub fn run(self, output: &Output) -> Result<()> {
        self.spec.for_each(|spec| {
            let gaussian = &spec.gaussian;
            output.map(&gaussian.regress(&gaussian.variables().select(&self.on).context("--on")?)?, spec)
        })
    }
}
