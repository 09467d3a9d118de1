//! The documents that commands write, and their layout as JSON.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1};

use crate::format::number::{self, for_json};
use crate::linalg::slice;
use crate::{Variables, parallel};

/// A spec, a map or a report, or a part of one.
pub enum Value<'a> {
    /// Something that does not exist, such as the inverse of a singular matrix.
    Null,
    /// A whole number.
    Count(u64),
    /// Any number.
    Number(f64),
    /// A word.
    Text(&'a str),
    /// The variables' names.
    Names(&'a Variables),
    /// A list, or an object if it has variables with names.
    Vector(Array1<f64>, Option<&'a Variables>),
    /// The same for rows of numbers, with the variables of the rows and of the columns.
    Matrix(Cow<'a, Array2<f64>>, [Option<&'a Variables>; 2]),
    /// A matrix without names that is 0 off this diagonal.
    Diagonal(&'a [f64]),
    /// Keys and their values, in order.
    Object(Vec<(&'a str, Value<'a>)>),
}

/// How a document is spread over lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One line.
    Compact,
    /// A line for each key and each matrix row.
    Pretty,
}

/// The numbers that a thread writes at a time.
const PIECE: usize = 8192;

/// The depth of indentation, or `None` for one line.
type Indent = Option<usize>;

impl<'a> Value<'a> {
    /// An object of numbers.
    pub fn numbers(fields: &[(&'a str, f64)]) -> Self {
        Self::Object(fields.iter().map(|&(key, value)| (key, Self::Number(value))).collect())
    }

    pub(in crate::format) fn plain_matrix(matrix: Array2<f64>) -> Self {
        Self::Matrix(Cow::Owned(matrix), [None; 2])
    }

    /// Writes the document and a line end.
    pub fn write(&self, out: &mut (impl Write + Send), layout: Layout) -> io::Result<()> {
        let mut text = Vec::new();
        self.append(&mut text, out, (layout == Layout::Pretty).then_some(0))?;
        text.push(b'\n');
        out.write_all(&text)?;
        out.flush()
    }

    /// Adds to `text`, which a large matrix first empties into `out`.
    fn append(&self, text: &mut Vec<u8>, out: &mut (impl Write + Send), indent: Indent) -> io::Result<()> {
        let inner = indent.map(|depth| depth + 1);
        match self {
            Self::Null => text.extend(b"null"),
            Self::Count(count) => write!(text, "{count}")?,
            Self::Number(value) => number::write(text, for_json(*value)),
            Self::Text(word) => write_string(text, word),
            Self::Names(variables) => {
                text.push(b'[');
                for (index, name) in variables.names().enumerate() {
                    separate(text, index, indent);
                    write_string(text, name);
                }
                text.push(b']');
            }
            Self::Vector(values, variables) => write_vector(text, values.view(), *variables, indent),
            Self::Matrix(matrix, [rows, columns]) => {
                let write_row = |piece: &mut Vec<u8>, i: usize| write_vector(piece, matrix.row(i), *columns, indent);
                write_rows(text, out, (matrix.nrows(), *rows), PIECE / matrix.ncols().max(1), indent, write_row)?;
            }
            Self::Diagonal(all) => {
                let write_row = |piece: &mut Vec<u8>, i: usize| write_between_zeros(piece, all, i..i + 1, None, indent);
                // Zeros are so quick to write that threads would mostly wait for their turn.
                write_rows(text, out, (all.len(), None), 48 * PIECE / all.len().max(1), indent, write_row)?;
            }
            Self::Object(entries) => {
                text.push(b'{');
                for (index, (key, value)) in entries.iter().enumerate() {
                    start_entry(text, index, Some(key), inner);
                    value.append(text, out, inner)?;
                }
                new_line(text, indent);
                text.push(b'}');
            }
        }
        Ok(())
    }
}

/// Threads share the rows of a matrix, in pieces that go straight to `out`.
fn write_rows(
    text: &mut Vec<u8>,
    out: &mut (impl Write + Send),
    (count, names): (usize, Option<&Variables>),
    rows_per_piece: usize,
    indent: Indent,
    write_row: impl Fn(&mut Vec<u8>, usize) + Sync,
) -> io::Result<()> {
    let [open, close] = brackets(names);
    text.push(open);
    let rows_per_piece = rows_per_piece.max(1);
    let mut firsts = (0..count).step_by(rows_per_piece);
    parallel::in_order(
        |(first, _): &mut (usize, Vec<u8>)| Ok(firsts.next().map(|next| *first = next).is_some()),
        |(first, piece)| {
            piece.clear();
            for index in *first..(*first + rows_per_piece).min(count) {
                start_entry(piece, index, names.and_then(|names| names.name(index)), indent.map(|depth| depth + 1));
                write_row(piece, index);
            }
            Ok(())
        },
        |(_, piece), ()| {
            if count <= rows_per_piece {
                return text.write_all(piece);
            }
            out.write_all(&std::mem::take(text))?;
            out.write_all(piece)
        },
    )?;
    new_line(text, indent);
    text.push(close);
    Ok(())
}

pub fn write_string(text: &mut Vec<u8>, string: &str) {
    serde_json::to_writer(text, string).expect("memory takes any string");
}

fn write_vector(text: &mut Vec<u8>, values: ArrayView1<f64>, variables: Option<&Variables>, indent: Indent) {
    let (values, named) = (values.as_standard_layout(), variables.filter(|variables| variables.is_named()));
    let (all, is_used) = (slice(&values), |value: &f64| *value != 0.0 || named.is_some());
    // The rows of diagonal and triangular matrices start or end in many zeros.
    let start = all.iter().position(is_used).unwrap_or(0);
    let end = all.iter().rposition(is_used).map_or(all.len().min(1), |last| last + 1);
    write_between_zeros(text, all, start..end, named, indent);
}

/// Writes 0 for all values outside the range.
fn write_between_zeros(
    text: &mut Vec<u8>,
    all: &[f64],
    Range { start, end }: Range<usize>,
    named: Option<&Variables>,
    indent: Indent,
) {
    let [open, close] = brackets(named);
    text.reserve(24 * all.len());
    text.push(open);
    let [before, after] = if indent.is_some() { ["0.0, ", ", 0.0"] } else { ["0.0,", ",0.0"] };
    text.extend(before.repeat(start).as_bytes());
    number::write_each(text, all[start..end].iter().copied().map(for_json), |text, index| {
        separate(text, index, indent);
        named.inspect(|variables| write_key(text, variables.name(index), indent));
    });
    text.extend(after.repeat(all.len() - end).as_bytes());
    text.push(close);
}

fn brackets(variables: Option<&Variables>) -> [u8; 2] {
    if variables.is_some_and(Variables::is_named) { *b"{}" } else { *b"[]" }
}

#[inline(always)]
fn separate(text: &mut Vec<u8>, index: usize, indent: Indent) {
    if index > 0 {
        text.push(b',');
        indent.inspect(|_| text.push(b' '));
    }
}

fn write_key(text: &mut Vec<u8>, key: Option<&str>, indent: Indent) {
    if let Some(key) = key {
        write_string(text, key);
        text.push(b':');
        text.extend(indent.map(|_| b' '));
    }
}

fn start_entry(text: &mut Vec<u8>, index: usize, key: Option<&str>, indent: Indent) {
    separate(text, index, None);
    new_line(text, indent);
    write_key(text, key, indent);
}

fn new_line(text: &mut Vec<u8>, indent: Indent) {
    if let Some(depth) = indent {
        text.push(b'\n');
        text.extend(std::iter::repeat_n(b' ', 2 * depth));
    }
}
