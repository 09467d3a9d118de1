use anyhow::Result;
use clap::{Args, ValueHint};
use gauss::Gaussian;
use gauss::format::Spec;

use crate::output::Output;
use crate::source::{Source, all_specs};

const HELP: &str = r#"Formula:
  N(a, A) + N(b, B) = N(a + b, A + B), for independent quantities

Named specs align by name, and one that lacks a variable adds nothing to it. Beside other specs, standard input is read only as -.

Example:
  gauss add '{"mean":10,"sd":3}' '{"mean":5,"sd":4}'"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Add {
    /// Paths, inline JSON, or - for standard input. Each may hold several specs
    #[arg(value_name = "SPEC", default_value = "-", value_hint = ValueHint::FilePath)]
    specs: Vec<Source>,
    /// Give the joint over all names, even if no spec holds them all
    #[arg(long)]
    union: bool,
}

impl Add {
    pub fn run(self, output: &Output) -> Result<()> {
        let specs = all_specs(&self.specs)?.into_iter().map(Spec::proper).collect::<Result<Vec<_>>>()?;
        let sum = Gaussian::sum(specs.iter().map(|spec| spec.gaussian.clone()).collect(), self.union)?;
        output.spec(&Spec::of_several(&specs, sum))
    }
}
