use anyhow::Result;
use clap::{Args, ValueHint};
use gauss::format::Spec;
use gauss::{Gaussian, Information};

use crate::output::Output;
use crate::source::{Source, all_specs};

const HELP: &str = r#"Formula:
  N(a, A) · N(b, B) = κ N(μ, Σ)
  Σ = (A⁻¹ + B⁻¹)⁻¹,  μ = Σ (A⁻¹a + B⁻¹b),  κ = N(a; b, A + B)

`evidence` gains log κ, and a χ² that says whether the specs agree. Named specs align by name, and may cover a part of the variables. A singular `precision` adds its information, with no constant. Beside other specs, standard input is read only as -.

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
        let specs = all_specs(&self.specs)?;
        let gaussians =
            |is_flat| specs.iter().filter(move |spec| spec.is_flat == is_flat).map(|spec| spec.gaussian.clone());
        let (factors, densities) = (Vec::from_iter(gaussians(true).map(Information::new)), gaussians(false).collect());
        let product = match (factors.is_empty(), self.union) {
            (true, true) => Gaussian::product_over_union(densities)?,
            (true, false) => Gaussian::product(densities)?,
            (false, union) => {
                let order = Vec::from_iter(specs.iter().map(|spec| spec.gaussian.variables()));
                Information::product(&factors, densities, &order, union)?
            }
        };
        output.spec(&Spec::of_several(&specs, product))
    }
}
