use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use gauss::{Map, Variables};

use crate::arguments::{self, SpecSource};
use crate::output::Output;
use crate::source::Numbers;

const HELP: &str = r#"Formula:
  N(x; Ay + b, Σ) = κ N(y; A′x + b′, Σ′)
  Σ′ = (AᵀΣ⁻¹A)⁻¹,  A′ = Σ′AᵀΣ⁻¹,  b′ = −A′b

The spec's mean x is a measurement of Ay + b, with the spec's covariance Σ. A measurement with variance 0 is a constraint. `evidence` gains log κ and the χ² of the fit.

Example, a straight line through four points:
  gauss new --mean 1.1,2.9,5.2,6.8 |
    gauss solve --matrix '0;1;2;3' --intercept --names slope --rescale"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Solve {
    #[command(flatten)]
    spec: SpecSource,
    /// A, with a row for each measurement and a column for each unknown
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    matrix: Numbers,
    /// b. A number is the same for every measurement [default: 0]
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    offset: Option<Numbers>,
    /// Names for the columns of A [default: the file's header]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Vec<String>,
    /// Put a column of ones first, named `intercept`
    #[arg(long)]
    intercept: bool,
    /// Multiply the covariance by χ²/dof, for errors of unknown size
    #[arg(long)]
    rescale: bool,
    /// Write A′, b′ and Σ′ as a map: the answer for any measured value
    #[arg(long)]
    as_map: bool,
}

impl Solve {
    pub fn run(self, output: &Output) -> Result<()> {
        let names = arguments::names(&self.names)?;
        self.spec.for_each(|spec| {
            let gaussian = &spec.gaussian;
            let model = self.model(gaussian.variables(), names.as_ref())?;
            let solution = gaussian.solve(&model)?;
            let solution = if self.rescale { solution.rescaled()? } else { solution };
            if self.as_map { output.map(&solution.map()?, spec) } else { output.spec(&spec.with(solution.gaussian()?)) }
        })
    }

    fn model(&self, measured: &Variables, names: Option<&Variables>) -> Result<Map> {
        let mut model = self.matrix.part("--matrix", None)?.read(|grid| grid.into_map_onto(measured, names))?;
        // The names may or may not include one for the intercept.
        let names_all = names.filter(|names| self.intercept && names.count() == model.inputs().count() + 1);
        if let (Some(names), None) = (names, names_all) {
            model = model.with_inputs(names.clone()).context("--names")?;
        }
        if self.intercept {
            model = model.with_intercept().context("--intercept")?;
        }
        if let Some(names) = names_all {
            model = model.with_inputs(names.clone())?;
        }
        match self.offset.as_ref().filter(|_| model.outputs().count() == measured.count()) {
            Some(offset) => offset
                .part("--offset", Some(measured))?
                .read(|grid| Ok(model.with_offset(&grid.into_filled_vector(measured)?)?)),
            None => Ok(model),
        }
    }
}
