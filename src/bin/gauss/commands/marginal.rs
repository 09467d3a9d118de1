use anyhow::Result;
use clap::{ArgGroup, Args};

use crate::arguments::{SpecSource, select};
use crate::output::Output;

const HELP: &str = r#"Formula:
  μ[K] and Σ[K,K] for the kept variables K, with every digit unchanged

VARS is a comma list of names, positions from 0, ranges (2:5, without 5) and globs ('px*').

Example:
  gauss marginal '{"names":["x","y","z"],"mean":[1,2,3],"cov":1}' --keep z,x"#;

#[derive(Args)]
#[command(after_help = HELP, group = ArgGroup::new("choice").required(true))]
pub struct Marginal {
    #[command(flatten)]
    spec: SpecSource,
    /// The variables to keep, in this order. May repeat
    #[arg(long, value_name = "VARS", group = "choice")]
    keep: Vec<String>,
    /// The variables to leave out. May repeat
    #[arg(long, value_name = "VARS", group = "choice")]
    drop: Vec<String>,
}

impl Marginal {
    pub fn run(self, output: &Output) -> Result<()> {
        self.spec.for_each(|spec| {
            let keep = select(spec.gaussian.variables(), &self.keep, &self.drop)?;
            output.spec(&spec.with(spec.gaussian.marginal(&keep)?))
        })
    }
}
