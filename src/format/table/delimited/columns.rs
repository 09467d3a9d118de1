//! Which columns are padding, an index or data.

use anyhow::Result;

use super::cell::Cell;
use super::header::{self, Heading, is_text_column, labels_rows};
use super::sample::{Row, Sample};
use crate::Variables;
use crate::format::table::columns::ColumnKind;
use crate::format::table::{Columns, TableOptions, folded};

/// The columns, and the index of the first row of data. `is_early` says that a pipe has shown only a few rows.
pub fn columns(
    sample: &Sample,
    options: &TableOptions,
    expected: Option<&Variables>,
    is_early: bool,
) -> Result<(Columns, usize)> {
    let is_matrix = options.is_matrix;
    let Heading { mut names, first, is_comment, may_be_numbering } = header::find(sample, options, expected)?;
    let data = &sample.rows[first..];

    // Spreadsheets pad rows with empty columns on either side.
    let is_unused = |column: usize| {
        names.as_ref().is_none_or(|names: &Vec<String>| names.get(column).is_none_or(|name| name.trim().is_empty()))
            && data.iter().all(|row| row.cells.get(column).is_none_or(Cell::is_blank))
    };
    let width = names.as_ref().map_or_else(|| data[0].cells.len(), Vec::len);
    // Without a header, blanks may just as well be values that are missing.
    let numeric = || (0..width).filter(|&column| !is_text_column(data, column)).count();
    let is_whole =
        names.is_none() && !is_matrix && expected.is_some_and(|own| [width, numeric()].contains(&own.count()));
    // The later rows of a lower triangle fill the other columns.
    let is_rising = is_matrix
        && sample.is_cut
        && data.len() > 1
        && data.windows(2).all(|rows| rows[1].used() == rows[0].used() + 1);
    let is_unused = |column: usize| !is_whole && !is_rising && is_unused(column);
    let end = (0..width).rev().find(|&column| !is_unused(column)).map_or(width, |last| last + 1);
    let margin = (0..end).find(|&column| !is_unused(column)).filter(|_| names.is_some() || !is_early).unwrap_or(0);
    names = names.map(|names| names[margin..end].to_vec());

    let is_unnamed = names.as_ref().is_some_and(|names| ["", "Unnamed: 0"].contains(&names[0].trim()));
    let is_variable = names
        .as_ref()
        .is_some_and(|names| expected.iter().flat_map(|own| own.names()).any(|own| folded(own) == folded(&names[0])));
    let is_square = || {
        names.as_ref().is_some_and(|names| {
            names.len() > 2 && names[0].parse::<f64>().is_err() && labels_rows(names[1..].iter().cloned(), data)
        })
    };
    let has_labels = is_matrix && !is_variable && (is_text_column(data, margin) || is_square());
    // R prints `[,1]` and `[1,]` for lack of names.
    let is_bracketed = |text: &[u8], start: &[u8], end: &[u8]| text.starts_with(start) && text.ends_with(end);
    let names =
        names.filter(|names| !names.iter().all(|name| name.is_empty() || is_bracketed(name.as_bytes(), b"[,", b"]")));
    let has_labels = has_labels || data.first().is_some_and(|row| is_bracketed(&row.cells[0].text, b"[", b",]"));
    let columns = Columns {
        has_index: end - margin > 1 && (is_unnamed || has_labels),
        margin,
        kinds: (margin..end).map(|column| kind_of(data, column)).collect(),
        is_header_a_comment: is_comment && names.is_some(),
        may_start_with_header: names.is_none() && may_be_numbering,
        ..Columns::new(end - margin, names, "line")
    };
    Ok((columns, first))
}

fn kind_of(rows: &[Row], column: usize) -> ColumnKind {
    let has = |test: fn(&Row, &Cell) -> bool| {
        rows.iter().any(|row| row.cells.get(column).is_some_and(|cell| test(row, cell)))
    };
    match has(|row, cell| row.has_text && cell.is_text()) {
        false => ColumnKind::Numbers,
        true if has(|_, cell| cell.is_number()) => ColumnKind::Codes,
        true => ColumnKind::Text,
    }
}
