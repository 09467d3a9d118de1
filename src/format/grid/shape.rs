//! Settling whether a grid is a list or a matrix, which way it lies, and whether it starts with a header.

use anyhow::{Context, Result, bail};
use ndarray::{Array2, s};

use super::{Grid, Shape};
use crate::Variables;

impl Grid {
    /// Decides whether a first row of `0,1,2,…` is a header, from the number of rows that is needed.
    pub(in crate::format) fn expect_rows(&mut self, rows: Option<usize>) -> Result<()> {
        if std::mem::take(&mut self.may_start_with_header) {
            let rows = rows.context(
                "the first row is 0,1,2,…, which could be data or the header that pandas writes; remove it, or \
                 write its 0 as 0.0 if it is data",
            )?;
            if rows + 1 == self.values.nrows() {
                self.column_labels = Some((0..self.values.ncols()).map(|column| column.to_string()).collect());
                self.values.slice_collapse(s![1.., ..]);
            }
        }
        Ok(())
    }

    /// The numbers as they stand. A list is one row.
    pub(in crate::format) fn into_matrix(self) -> Array2<f64> {
        self.values
    }

    /// Whether the source wrote rows, though it could have written a list.
    pub(in crate::format) fn is_matrix(&self) -> bool {
        self.shape == Shape::Matrix
    }

    /// One row or one column as a list, which should have `length` entries if that is known.
    pub(in crate::format) fn into_list(mut self, length: Option<usize>) -> Result<Self> {
        self.expect_rows(if self.values.ncols() > 1 { Some(1) } else { length })?;
        let is_column = match self.values.dim() {
            (1, 1) => Self::has_names(&self.row_labels),
            (1, _) => false,
            (_, 1) => true,
            _ => bail!("expected one row or one column, but found {}", self.describe()),
        };
        let list = if is_column { self.transposed() } else { self };
        let shape = if list.shape == Shape::Number { Shape::Number } else { Shape::List };
        Ok(Self { shape, row_labels: None, ..list })
    }

    /// A covariance that is given as one row or column is a list of variances.
    pub(in crate::format) fn into_list_or_square(mut self, length: Option<usize>) -> Result<Self> {
        if self.values.ncols() > 1 {
            self.expect_rows(Some(if self.values.nrows() == 2 && self.values.ncols() > 2 {
                1
            } else {
                self.values.ncols()
            }))?;
        }
        let is_line = self.values.nrows() == 1 || self.values.ncols() == 1;
        if self.shape == Shape::Table && is_line && !self.is_part_of_square() {
            return self.into_list(length);
        }
        if !Self::has_names(&self.column_labels) && Self::has_names(&self.row_labels) && self.values.is_square() {
            self.column_labels.clone_from(&self.row_labels);
        }
        Ok(self)
    }

    /// Under the name of one of its own entries, a line holds that variable's covariances.
    fn is_part_of_square(&self) -> bool {
        let (Some(rows), Some(columns)) = (&self.row_labels, &self.column_labels) else { return false };
        rows.len() != columns.len()
            && Self::has_names(&self.row_labels)
            && Self::has_names(&self.column_labels)
            && rows.iter().any(|row| columns.contains(row))
    }

    /// Whether this is a column that may or may not start with a header.
    pub(in crate::format) fn is_length_unsure(&self) -> bool {
        self.may_start_with_header && self.values.ncols() == 1
    }

    /// A factor has a row for each variable, also where its keys are the variables' names.
    pub(in crate::format) fn into_factor_shape(
        mut self,
        rows: Option<usize>,
        names: Option<&Variables>,
    ) -> Result<Self> {
        self.expect_rows(rows)?;
        let is_name = |label: &String| names.is_none_or(|names| names.position(label).is_some());
        let has_keys = self.is_keyed && self.column_labels.iter().flatten().all(is_name);
        Ok(if has_keys && !Self::has_names(&self.row_labels) { self.transposed() } else { self })
    }

    fn transposed(self) -> Self {
        let (row_labels, column_labels) = (self.column_labels, self.row_labels);
        Self { values: self.values.reversed_axes(), row_labels, column_labels, ..self }
    }
}
