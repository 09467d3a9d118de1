//! Numbers as users give them: a number, a list or a matrix, with or without labels.

mod align;
mod literal;
mod map;
mod read;
mod shape;
mod triangle;

use ndarray::{Array1, Array2, Axis};

use super::DecimalMark;
use super::json::{self, Node, Position, Shallow};
use crate::Variables;
pub(super) use literal::matlab_rows;
pub(super) use triangle::is_triangle;

/// What the content of a vector or matrix cannot say.
#[derive(Clone, Copy, Debug, Default)]
pub struct GridOptions {
    /// Whether a matrix would be symmetric, so that one triangle is enough.
    pub is_symmetric: bool,
    /// The decimal mark in a file.
    pub decimal: Option<DecimalMark>,
}

/// Whether JSON that is keyed twice has the `expected` names only on its inner level.
fn is_keyed_by_row(text: &[u8], expected: &Variables) -> bool {
    let has_names = |node: &Shallow| matches!(node, Node::Object(entries) if entries.iter().any(|(key, _)| expected.position(key).is_some()));
    let document = json::parse::<Shallow>(str::from_utf8(text).unwrap_or_default(), Position::START);
    let Ok(outer @ Node::Object(entries)) = &document else { return false };
    !has_names(outer)
        && entries.first().is_some_and(|(_, inner)| Shallow::of(inner).is_ok_and(|inner| has_names(&inner)))
}

/// A vector or matrix before it is lined up with the variables that it is about.
///
/// ```
/// use gauss::{Variables, format::Grid};
///
/// let grid: Grid = "y=2,x=1".parse()?;
/// assert_eq!(grid.into_vector(&Variables::named(["x", "y"])?)?, ndarray::array![1.0, 2.0]);
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    /// A number is 1×1 here, and a list is one row.
    values: Array2<f64>,
    shape: Shape,
    row_labels: Option<Vec<String>>,
    column_labels: Option<Vec<String>>,
    /// Whether the column labels are the keys of one JSON object.
    is_keyed: bool,
    /// Whether a user typed them, so that `1=…,2=…` are names and not R's row numbers.
    is_typed: bool,
    /// Whether the first row is `0,1,2,…`, which only the expected shape can tell from a header.
    may_start_with_header: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Number,
    List,
    /// Rows from a source that has no other way to write a list.
    Table,
    Matrix,
}

impl Grid {
    fn new(values: Array2<f64>, shape: Shape) -> Self {
        Self {
            values,
            shape,
            row_labels: None,
            column_labels: None,
            is_keyed: false,
            is_typed: false,
            may_start_with_header: false,
        }
    }

    fn number(value: f64) -> Self {
        Self::new(Array2::from_elem((1, 1), value), Shape::Number)
    }

    fn list(values: Vec<f64>, labels: Option<Vec<String>>) -> Self {
        Self { column_labels: labels, ..Self::new(Array1::from(values).insert_axis(Axis(0)), Shape::List) }
    }

    /// The value, if this is a bare number.
    pub fn as_number(&self) -> Option<f64> {
        (self.shape == Shape::Number).then(|| self.values[[0, 0]])
    }

    /// The names of a list's entries, if it has any.
    pub fn list_names(&self) -> Option<Variables> {
        self.clone().into_list(None).ok()?.variables(Axis(1)).ok().filter(Variables::is_named)
    }

    /// How many numbers there are.
    pub(in crate::format) fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether this has labels that are more than row or column numbers.
    fn has_names(labels: &Option<Vec<String>>) -> bool {
        labels.as_deref().is_some_and(|labels| !align::is_numbering(labels))
    }

    /// The shape, for a message.
    fn describe(&self) -> String {
        let (rows, columns) = self.values.dim();
        match self.shape {
            Shape::Number => "one number".to_owned(),
            Shape::List => format!("a list of {columns}"),
            Shape::Table | Shape::Matrix => format!("a {rows}×{columns} matrix"),
        }
    }
}
