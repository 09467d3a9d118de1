//! A vector or matrix from a file or from JSON. All but plain lists of numbers go through the table reader.

use anyhow::{Context, Result, bail, ensure};
use ndarray::{Array2, Axis};

use super::{Grid, GridOptions, Shape};
use crate::format::Input;
use crate::format::input::Text;
use crate::format::json::{self, Node, Position, Shallow};
use crate::format::number::parse;
use crate::format::table::{Blanks, Content, Orientation, Table, TableOptions, may_be_triangle, padded_triangle};
use crate::wording::excerpt;
use crate::{Variables, parallel};

impl Grid {
    /// Reads JSON, npy or a table. A first row that holds `expected` names is a header.
    pub fn read(input: Input, options: GridOptions, expected: Option<&Variables>) -> Result<Self> {
        let name = input.name.clone();
        let read = || match Content::of(input)? {
            Content::Json(text) => {
                let mut text = text.mapped(u64::MAX);
                text.fill(usize::MAX)?;
                let quoted = json::quote_non_finite(text.held())?;
                match json::parse_rows(&quoted).map(Ok).unwrap_or_else(|| json::parse(&quoted, Position::START)) {
                    Ok(document) => Self::from_json(&document, options, expected),
                    // It may be one row on each line.
                    Err(_) => {
                        Self::from_table(Content::Json(Text::whole(text.held().to_vec())), options, expected, false)
                    }
                }
            }
            content => Self::from_table(content, options, expected, false),
        };
        read().context(name)
    }

    pub(in crate::format) fn from_json(
        node: &Shallow,
        options: GridOptions,
        expected: Option<&Variables>,
    ) -> Result<Self> {
        let number = |text: &str| {
            parse(text.trim_matches('"').as_bytes())
                .with_context(|| format!("expected a number, but found {}", excerpt(text)))
        };
        let read = |text: String, was_ragged| {
            Self::from_table(Content::Json(Text::whole(text.into_bytes())), options, expected, was_ragged)
        };
        let as_table = || read(node.text(), false);
        let rows = match node {
            Node::Scalar(value) => return Ok(Self::number(number(&value.to_string())?)),
            Node::Object(entries) if let Some((labels, data)) = json::series(entries) => {
                let list = Self::from_json(&Shallow::of(data)?, options, None)?;
                ensure!(list.values.dim() == (1, labels.len()), "`index` and `data` differ in length");
                return Ok(Self { column_labels: Some(labels), ..list });
            }
            Node::Object(entries) => {
                let is_list = entries
                    .first()
                    .context("the object is empty")?
                    .1
                    .get()
                    .starts_with(|first| first != '[' && first != '{');
                return Ok(Self {
                    is_keyed: true,
                    shape: if is_list { Shape::List } else { Shape::Table },
                    ..as_table()?
                });
            }
            Node::List(items) => match items.first().context("the list is empty")?.get().as_bytes()[0] {
                b'[' => &Vec::from_iter(items.iter().map(|item| item.get())),
                b'{' => return as_table(),
                _ => {
                    let numbers = items
                        .iter()
                        .enumerate()
                        .map(|(index, item)| number(item.get()).with_context(|| format!("at position {index}")));
                    return Ok(Self::list(numbers.collect::<Result<_>>()?, None));
                }
            },
            Node::Rows(rows) => rows,
        };
        let grid = match plain_matrix(rows) {
            Some(values) => Self::new(values, Shape::Matrix),
            None if options.is_symmetric => {
                super::triangle::padded_json(rows).map_or_else(as_table, |padded| read(padded, true))?
            }
            None => as_table()?,
        };
        Ok(Self { shape: Shape::Matrix, ..grid })
    }

    fn from_table(
        content: Content,
        options: GridOptions,
        expected: Option<&Variables>,
        mut was_ragged: bool,
    ) -> Result<Self> {
        let blanks = if options.is_symmetric { Blanks::Keep } else { Blanks::Refuse };
        // Unless the names say otherwise, a matrix is keyed by column, as pandas does it.
        let is_inner = |text: &Text| expected.is_some_and(|expected| super::is_keyed_by_row(&text.pending, expected));
        let orientation =
            if matches!(&content, Content::Json(text) if is_inner(text)) { None } else { Some(Orientation::Columns) };
        let table_options =
            TableOptions { is_matrix: true, blanks, orientation, decimal: options.decimal, ..TableOptions::default() };
        let content = match content {
            Content::Delimited(mut text) if options.is_symmetric && may_be_triangle(&text.pending) => {
                text.fill(usize::MAX)?;
                let padded = padded_triangle(&text.pending);
                was_ragged = padded.as_ref().is_some_and(|padded| padded.len() > text.pending.len());
                Content::Delimited(Text::in_blocks(padded.unwrap_or(text.pending))?)
            }
            content => content,
        };
        let table = Table::from_content(content, table_options, expected)?;
        let columns = table.columns().clone();
        let (selection, column_labels) = columns.select_matrix()?;
        // Growing would copy the numbers. The header of a pipe may promise more than it holds.
        let promised = columns.rows().map_or(0, |rows| (rows as usize).saturating_mul(selection.chosen().len()));
        let (mut values, mut labels, mut places) =
            (Vec::with_capacity(promised.min(1 << 24)), Vec::new(), Vec::<u64>::new());
        table.read(
            &selection,
            |_| Ok(()),
            |rows, ()| {
                values.extend_from_slice(crate::linalg::slice(&rows.values()));
                labels.extend(
                    (0..rows.places().len())
                        .filter(|_| columns.has_index())
                        .map(|row| rows.cell(row, 0).text.to_owned()),
                );
                places.extend(rows.places());
                Ok(())
            },
        )?;
        ensure!(!values.is_empty(), "there are labels, but no numbers");
        let is_bare = labels.is_empty() && column_labels.is_none();
        let mut values = Array2::from_shape_vec((places.len(), values.len() / places.len()), values)?;
        if let Some((row, column)) = super::triangle::mirror(&mut values, was_ragged) {
            bail!(
                "{} {}, {}: the value is missing",
                columns.unit(),
                places[row],
                columns.describe(selection.chosen()[column])
            );
        }
        Ok(match columns.npy_axes {
            Some(0) | None if is_bare && values.len() == 1 => Self::number(values[[0, 0]]),
            Some(1) => Self::list(values.into_iter().collect(), None),
            _ => Self {
                row_labels: (!labels.is_empty()).then_some(labels),
                column_labels,
                may_start_with_header: columns.may_start_with_header,
                ..Self::new(values, Shape::Table)
            },
        })
    }
}

/// The matrix, if each row is a list of as many numbers. Threads share the rows.
fn plain_matrix(rows: &[&str]) -> Option<Array2<f64>> {
    let width = if rows[0] == "[]" { 0 } else { memchr::memchr_iter(b',', rows[0].as_bytes()).count() + 1 };
    // Rows that are too short for their numbers must not cause a huge allocation.
    if rows.iter().any(|row| row.len() < 2 * width) {
        return None;
    }
    let (mut values, has_failed) = (Array2::zeros((rows.len(), width)), std::sync::OnceLock::new());
    let (rows_per_piece, work) = ((8192 / width.max(1)).max(1), 400 * values.len());
    parallel::for_each(
        work,
        values.axis_chunks_iter_mut(Axis(0), rows_per_piece).zip(rows.chunks(rows_per_piece)),
        |(mut targets, rows)| {
            for (mut target, row) in targets.rows_mut().into_iter().zip(rows) {
                let target = crate::linalg::slice_mut(&mut target);
                let read = json::plain_row(row.as_bytes(), width, None, |column, value, _| {
                    value.map(|value| target[column] = value)
                });
                if read.is_none() && (width > 0 || *row != "[]") {
                    has_failed.get_or_init(|| ());
                }
            }
        },
    );
    has_failed.get().is_none().then_some(values)
}
