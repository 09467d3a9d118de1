use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use gauss::format::read_map;
use gauss::{Formula, Gaussian, Map, Variables};

use crate::arguments::{self, Noise, SpecSource};
use crate::output::Output;
use crate::source::{Numbers, Source};

const HELP: &str = r#"Formula:
  y = Ax + b + noise has the mean Aμ + b and the covariance A Σ Aᵀ + noise.

Formulas have + - * / ^, pi and e, and functions such as sqrt, exp, ln, sin and atan2. Variables without names are x0, x1, …; put `backticks` around a name with spaces.

Examples:
  gauss transform '{"mean":[0,1],"cov":1}' --matrix '1,1;0,1' --noise-var 0.1
  gauss new --mean w=2,h=3 --sd 0.1 | gauss transform --linearize -e 'area = w*h'"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Transform {
    #[command(flatten)]
    spec: SpecSource,
    /// A, with a row for each output, such as '1,0;0,1'. A number scales [default: 1]
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    matrix: Option<Numbers>,
    /// b. A number shifts every output [default: 0]
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    offset: Option<Numbers>,
    /// Names for the outputs
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Vec<String>,
    /// A map from `regress` or `solve --as-map`, which picks its inputs by name
    #[arg(long, value_name = "FILE", conflicts_with_all = ["matrix", "offset"], value_hint = ValueHint::FilePath)]
    map: Option<Source>,
    /// An output as a formula, such as 'd = x - y'. May repeat
    #[arg(short = 'e', long = "expr", value_name = "FORMULA", conflicts_with_all = ["matrix", "offset", "names", "map"])]
    formulas: Vec<String>,
    /// Propagate formulas that are not affine to first order
    #[arg(long, requires = "formulas")]
    linearize: bool,
    /// Keep the inputs too: give the joint of x and y
    #[arg(long)]
    append: bool,
    #[command(flatten)]
    noise: Noise,
}

impl Transform {
    pub fn run(self, output: &Output) -> Result<()> {
        let names = arguments::names(&self.names)?;
        let formulas = self.formulas.iter().map(|text| text.parse()).collect::<Result<Vec<Formula>, _>>();
        let formulas = formulas.map_err(|error| crate::failure::usage(format!("-e: {error}")))?;
        let saved = self.map.as_ref().map(|source| read_map(source.open()?)).transpose().context("--map")?;
        self.spec.for_each(|spec| {
            let gaussian = &spec.gaussian;
            let mut map = match &saved {
                Some(map) => with_names(map.clone(), names.as_ref())?,
                None if formulas.is_empty() => self.affine_map(gaussian, names.as_ref())?,
                None if self.linearize => Formula::linearized(&formulas, gaussian)?,
                None => Formula::affine(&formulas, gaussian)?,
            };
            if let Some(noise) = self.noise.covariance(map.outputs())? {
                map = map.with_noise(noise)?;
            }
            output.spec(&spec.with(if self.append { gaussian.append(&map)? } else { gaussian.transform(&map)? }))
        })
    }

    fn affine_map(&self, gaussian: &Gaussian, names: Option<&Variables>) -> Result<Map> {
        let inputs = gaussian.variables();
        let map = match &self.matrix {
            Some(matrix) => matrix.part("--matrix", Some(inputs))?.read(|grid| grid.into_map_from(inputs, names))?,
            None => Map::scaling(1.0, inputs)?,
        };
        let map = with_names(map, names)?;
        let Some(offset) = &self.offset else { return Ok(map) };
        let outputs = map.outputs().clone();
        offset.part("--offset", Some(&outputs))?.read(|grid| Ok(map.with_offset(&grid.into_filled_vector(&outputs)?)?))
    }
}

fn with_names(map: Map, names: Option<&Variables>) -> Result<Map> {
    match names {
        Some(names) => map.with_outputs(names.clone()).context("--names"),
        None => Ok(map),
    }
}
