//! A vector or matrix from a table file.

use anyhow::{Result, ensure};
use ndarray::Array2;

use super::{Grid, Shape};
use crate::Variables;
use crate::format::table::{Content, Header, Table, TableOptions};

impl Grid {
    pub(super) fn from_table(content: Content, expected: Option<&Variables>) -> Result<Self> {
        let options = TableOptions { header: Header::OfMatrix, ..TableOptions::default() };
        let table = Table::from_content(content, options, expected)?;
        let columns = table.columns().clone();
        let (selection, column_labels) = columns.select_matrix()?;
        let (mut values, mut labels) = (Vec::new(), Vec::new());
        let count = table.read(
            &selection,
            |_| Ok(()),
            |rows, ()| {
                values.extend(rows.values());
                labels.extend(rows.ids().iter().map(|id| id.text.clone()));
                Ok(())
            },
        )?;
        let rows = usize::try_from(count.rows)?;
        ensure!(!values.is_empty(), "there are labels, but no numbers");
        let is_bare = labels.is_empty() && column_labels.is_none();
        Ok(match columns.npy_axes {
            Some(0) | None if is_bare && values.len() == 1 => Self::number(values[0]),
            Some(1) => Self::list(values, None),
            _ => Self {
                values: Array2::from_shape_vec((rows, values.len() / rows), values)?,
                shape: Shape::Table,
                row_labels: (!labels.is_empty()).then_some(labels),
                column_labels,
                is_keyed: false,
                may_start_with_header: columns.may_start_with_header,
            },
        })
    }
}
