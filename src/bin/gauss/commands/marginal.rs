use anyhow::{Context, Result};
use clap::{ArgGroup, Args};

use crate::arguments::Spec;
use crate::output::Output;

const HELP: &str = r#"Formula:
  The mean and covariance of the kept variables, with every digit unchanged: μ[K], Σ[K,K].

VARS is a comma list of names, positions from 0, ranges (2:5, without 5) and globs ('px*').

Example:
  gauss marginal '{"names":["x","y","z"],"mean":[1,2,3],"cov":[4,5,6]}' --keep z,x"#;

/// Keep or drop variables
#[derive(Args)]
#[command(after_help = HELP, group = ArgGroup::new("choice").required(true))]
pub struct Marginal {
    #[command(flatten)]
    spec: Spec,
    /// The variables to keep, in this order
    #[arg(long, value_name = "VARS", group = "choice")]
    keep: Option<String>,
    /// The variables to leave out
    #[arg(long, value_name = "VARS", group = "choice")]
    drop: Option<String>,
}

impl Marginal {
    pub fn run(self, output: &Output) -> Result<()> {
        self.spec.for_each(|gaussian| {
            let variables = gaussian.variables();
            let keep = match &self.keep {
                Some(keep) => variables.select(keep).context("--keep")?,
                None => {
                    variables.complement(&variables.select(self.drop.as_deref().unwrap_or_default()).context("--drop")?)
                }
            };
            output.spec(&gaussian.marginal(&keep)?)
        })
    }
}
