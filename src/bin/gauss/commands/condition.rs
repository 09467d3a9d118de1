use anyhow::Result;
use clap::{Args, ValueHint};

use crate::arguments::{Noise, SpecSource};
use crate::output::Output;
use crate::source::{Numbers, assignments};

const HELP: &str = r#"Formula:
  mean = μx + Σxy Σyy⁻¹ (y − μy),  cov = Σxx − Σxy Σyy⁻¹ Σyx

The observed variables y leave the result. With noise R this is a Kalman update: Σyy + R stands for Σyy, and every variable stays. `evidence` gains the log density of what was observed.

Examples:
  gauss new --mean x=1,y=2 --cov '2,1;1,2' | gauss condition --given y=3
  gauss condition '{"mean":0,"cov":1e20}' --given 0=1120 --noise-var 15099"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Condition {
    #[command(flatten)]
    spec: SpecSource,
    /// What was observed: x=1,y=-2, a JSON object or a file. May repeat
    #[arg(long, value_name = "VALUES", required = true, value_parser = Numbers::with_names)]
    #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    given: Vec<Numbers>,
    #[command(flatten)]
    noise: Noise,
}

impl Condition {
    pub fn run(self, output: &Output) -> Result<()> {
        self.spec.for_each(|spec| {
            let gaussian = &spec.gaussian;
            let given = assignments("--given", &self.given, gaussian.variables())?;
            let observed = gaussian.variables().subset(&Vec::from_iter(given.iter().map(|&(position, _)| position)))?;
            output.spec(&spec.with(match self.noise.covariance(&observed)? {
                Some(noise) => gaussian.observe(&given, &noise)?,
                None => gaussian.condition(&given)?,
            }))
        })
    }
}
