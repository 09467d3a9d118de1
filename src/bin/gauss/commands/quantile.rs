use anyhow::Result;
use clap::Args;
use gauss::format::Value;

use crate::arguments::{SpecSource, probability};
use crate::output::{Output, Stdout};
use crate::progress::Progress;

const HELP: &str = r#"Formula:
  value = μ + z σ,  with P(x ≤ value) = p for each variable by itself

With --joint, z is the same for all variables, and they lie below their values together with probability p.

Examples:
  gauss new --mean iq=100 --sd 15 | gauss quantile -p 0.5,0.99
  gauss new --dim 3 --sd 1 --corr 0.5 | gauss quantile -p 0.95 --joint"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Quantile {
    #[command(flatten)]
    spec: SpecSource,
    /// The probabilities, such as 0.025,0.975
    #[arg(short, long = "probability", value_name = "P", required = true, value_delimiter = ',', value_parser = probability)]
    #[arg(allow_negative_numbers = true)]
    probabilities: Vec<f64>,
    /// Hold all variables below their values at once
    #[arg(long)]
    joint: bool,
}

impl Quantile {
    pub fn run(self, output: &Output) -> Result<()> {
        self.spec.for_each(|spec| {
            self.probabilities.iter().try_for_each(|&p| {
                let progress = self.joint.then(Progress::of_time);
                let values = if self.joint { spec.gaussian.joint_quantile(p)? } else { spec.gaussian.quantile(p)? };
                drop(progress);
                let row = spec.report(vec![
                    ("p", Value::Number(p)),
                    ("value", Value::Vector(values, Some(spec.gaussian.variables()))),
                ]);
                output.document(&row, Stdout::default())
            })
        })
    }
}
