//! The flags that give a function of the variables, to apply or to observe.

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use gauss::{Formula, Gaussian, Map, Variables};

use crate::arguments;
use crate::failure::usage;
use crate::source::{Numbers, Source, optional_map};

#[derive(Args)]
pub struct FunctionFlags {
    /// A, with a row for each output, such as '1,0;0,1'. A number scales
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
    /// An output as a formula, such as 'd = x - y'. May repeat, and may use earlier outputs
    #[arg(short = 'e', long = "expr", value_name = "FORMULA", conflicts_with_all = ["matrix", "offset", "names", "map"])]
    formulas: Vec<String>,
    /// Take formulas that are not affine to first order
    #[arg(long, requires = "formulas")]
    linearize: bool,
}

/// Those flags, with their files and formulas read.
pub struct Function<'a> {
    flags: &'a FunctionFlags,
    names: Option<Variables>,
    saved: Option<Map>,
    pub formulas: Vec<Formula>,
}

impl FunctionFlags {
    pub fn is_given(&self) -> bool {
        self.matrix.is_some()
            || self.offset.is_some()
            || self.map.is_some()
            || !self.formulas.is_empty()
            || !self.names.is_empty()
    }

    pub fn read(&self) -> Result<Function<'_>> {
        let formulas = self.formulas.iter().map(|text| text.parse()).collect::<Result<Vec<Formula>, _>>();
        Ok(Function {
            flags: self,
            names: arguments::names(&self.names)?,
            formulas: formulas.map_err(|error| usage(format!("-e: {error}")))?,
            saved: optional_map("--map", &self.map, None)?,
        })
    }
}

impl Function<'_> {
    /// The map of a spec's variables.
    pub fn of(&self, gaussian: &Gaussian) -> Result<Map> {
        Ok(match () {
            () if self.formulas.is_empty() => self.affine(gaussian.variables())?,
            () if self.flags.linearize => Formula::linearized(&self.formulas, gaussian)?,
            () => Formula::affine(&self.formulas, gaussian)?,
        })
    }

    /// The map of these variables, if it is not given by formulas.
    pub fn affine(&self, inputs: &Variables) -> Result<Map> {
        self.completed(match (&self.saved, &self.flags.matrix) {
            (Some(map), _) => map.clone(),
            (_, Some(matrix)) => {
                matrix.part("--matrix", Some(inputs))?.read(|grid| grid.into_map_from(inputs, self.names.as_ref()))?
            }
            _ => Map::scaling(1.0, inputs)?,
        })
    }

    /// The map, if it says by itself what its inputs are.
    pub fn standing_alone(&self) -> Result<Option<Map>> {
        let matrix = self.flags.matrix.as_ref().map(|matrix| matrix.part("--matrix", None)).transpose()?;
        let matrix = matrix
            .filter(|part| part.grid.as_number().is_none())
            .map(|part| part.read(|grid| grid.into_map(self.names.as_ref())));
        self.saved.clone().or(matrix.transpose()?).map(|map| self.completed(map)).transpose()
    }

    /// The same map with the given names and offset.
    pub fn completed(&self, mut map: Map) -> Result<Map> {
        if let Some(names) = &self.names {
            map = map.with_outputs(names.clone()).context("--names")?;
        }
        let Some(offset) = &self.flags.offset else { return Ok(map) };
        let outputs = map.outputs().clone();
        offset.part("--offset", Some(&outputs))?.read(|grid| Ok(map.with_offset(&grid.into_filled_vector(&outputs)?)?))
    }
}
