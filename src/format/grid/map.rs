//! A matrix as a map to or from the variables of a spec.

use anyhow::{Context, Result, bail};
use ndarray::Axis;

use super::Grid;
use crate::{Map, Variables};

const ROWS: Axis = Axis(0);
const COLUMNS: Axis = Axis(1);

impl Grid {
    /// The map from `inputs`. A number scales them. `outputs` are the names that its rows will get.
    pub fn into_map_from(mut self, inputs: &Variables, outputs: Option<&Variables>) -> Result<Map> {
        if let Some(factor) = self.as_number() {
            return Ok(Map::scaling(factor, inputs)?);
        }
        self.expect_rows(outputs.map(Variables::count))?;
        if self.values.dim() == (inputs.count(), 1) && inputs.count() > 1 {
            let dim = inputs.count();
            bail!(
                "the matrix is {dim}×1, but it must be m×{dim}: write the weights of one output as a row, not as a column"
            );
        }
        self.align(COLUMNS, inputs).context("in the column labels")?;
        self.follow(ROWS, outputs);
        let outputs = self.variables(ROWS)?;
        Ok(Map::of_matrix(self.values)?.with_outputs(outputs)?)
    }

    /// The map from whichever variables its columns stand for.
    pub fn into_map(mut self, outputs: Option<&Variables>) -> Result<Map> {
        self.expect_rows(outputs.map(Variables::count))?;
        self.follow(ROWS, outputs);
        let (inputs, outputs) = (self.variables(COLUMNS)?, self.variables(ROWS)?);
        Ok(Map::of_matrix(self.values)?.with_inputs(inputs)?.with_outputs(outputs)?)
    }

    /// The map onto `outputs`. A number scales them. `inputs` are the names that its columns will get.
    pub fn into_map_onto(mut self, outputs: &Variables, inputs: Option<&Variables>) -> Result<Map> {
        if let Some(factor) = self.as_number() {
            return Ok(Map::scaling(factor, outputs)?);
        }
        self.expect_rows(Some(outputs.count()))?;
        self.check_row_numbers(outputs)?;
        self.align(ROWS, outputs).context("in the row labels")?;
        self.follow(COLUMNS, inputs);
        let inputs = self.variables(COLUMNS)?;
        Ok(Map::of_matrix(self.values)?.with_inputs(inputs)?)
    }

    /// New names replace the labels. If they are the labels in another order, the numbers go with them.
    fn follow(&mut self, axis: Axis, names: Option<&Variables>) {
        if let Some(names) = names {
            let _ = self.align(axis, names);
        }
    }
}
