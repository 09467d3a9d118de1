use anyhow::Result;
use clap::{Args, ValueHint};
use gauss::Gaussian;

use crate::output::Output;
use crate::source::Source;

const HELP: &str = r#"Formula:
  N(a, A) · N(b, B) = κ N(μ, Σ)
  Σ = (A⁻¹ + B⁻¹)⁻¹,  μ = Σ (A⁻¹a + B⁻¹b),  κ = N(a; b, A + B)

`evidence` gains log κ, and a χ² that says whether the specs agree. Named specs align by name, and may cover a part of the variables. Beside other specs, standard input is read only as -.

Examples:
  gauss product '{"mean":10,"sd":2}' '{"mean":13,"sd":1}'
  gauss new --mean 10 --sd 2 | gauss product - '{"mean":13,"sd":1}'"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Product {
    /// Paths, inline JSON, or - for standard input. Each may hold several specs
    #[arg(value_name = "SPEC", default_value = "-", value_hint = ValueHint::FilePath)]
    specs: Vec<Source>,
    /// Give the joint over all names, even if no spec holds them all
    #[arg(long)]
    union: bool,
}

impl Product {
    pub fn run(self, output: &Output) -> Result<()> {
        let mut operands = Vec::new();
        for (index, source) in self.specs.iter().enumerate() {
            operands.extend(source.specs_at(index)?.collect::<Result<Vec<_>>>()?);
        }
        output.spec(&if self.union { Gaussian::product_over_union(operands)? } else { Gaussian::product(operands)? })
    }
}
