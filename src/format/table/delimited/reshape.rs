//! Text that is a matrix, but not yet in rows of one length.

use anyhow::Result;

use super::cell::{Cell, DecimalMark};
use super::cursor::{Cursor, Dialect, SPACES, newline_of};
use crate::format::Cause;
use crate::format::grid::{is_triangle, matlab_rows};
use crate::wording::excerpt;

/// The text with a line for each row, if it is written as `[1,0;0,1]`, or so on one line without the brackets.
pub fn rows_between_semicolons(text: &[u8], decimal: Option<DecimalMark>) -> Result<Option<Vec<u8>>> {
    let line = text.trim_ascii();
    let pieces = || line.split(|&byte| byte == b';');
    let has_rows = || {
        line.contains(&b';')
            && pieces().all(|piece| piece.contains(&b',') && piece.split(|&byte| byte == b',').all(is_number))
    };
    let rows = match matlab_rows(line) {
        Some(rows) => rows,
        None if decimal == Some(DecimalMark::Comma) || memchr::memchr2(b'\n', b'\r', line).is_some() || !has_rows() => {
            return Ok(None);
        }
        None if decimal.is_none() && pieces().all(is_number) => {
            return Err(Cause::DecimalMark
                .fault(format!("`{}` could be one row with decimal commas, or several rows", excerpt(line))));
        }
        None => line,
    };
    Ok(Some(rows.iter().map(|&byte| if byte == b';' { b'\n' } else { byte }).collect()))
}

fn is_number(text: &[u8]) -> bool {
    Cell { text: text.into(), is_quoted: false }.is_number()
}

/// The text with its rows filled up with blanks, if they are a ragged triangle.
pub fn padded_triangle(text: &[u8]) -> Option<Vec<u8>> {
    ragged_readings(text).find_map(|(separator, rows)| {
        let lengths = Vec::from_iter(rows.iter().map(|row| row.used));
        let label =
            (usize::from(rows.iter().any(|row| row.has_label))..2).find(|&label| is_triangle(&lengths, label))?;
        let blank: &[u8] = if separator == SPACES { b" NA" } else { &[separator] };
        let (mut padded, mut done) = (Vec::new(), 0);
        for RaggedRow { end, cells, .. } in rows {
            padded.extend(&text[done..end]);
            padded.extend(blank.repeat((lengths.len() + label).saturating_sub(cells)));
            done = end;
        }
        padded.extend(&text[done..]);
        Some(padded)
    })
}

/// Whether the start of a text leaves that open.
pub fn may_be_triangle(head: &[u8]) -> bool {
    let lines = &head[..memchr::memrchr(newline_of(head), head).unwrap_or(0)];
    lines.is_empty() || lines.contains(&b'"') || ragged_readings(lines).next().is_some()
}

struct RaggedRow {
    end: usize,
    cells: usize,
    /// The cells up to the last number.
    used: usize,
    has_label: bool,
}

/// The rows of numbers, for each separator under which every one is a cell longer or shorter than the last.
fn ragged_readings(text: &[u8]) -> impl Iterator<Item = (u8, Vec<RaggedRow>)> {
    let read = |separator: u8| {
        let mut cursor = Cursor::new(text, 1, Dialect { separator, newline: newline_of(text) });
        let (mut rows, mut cells) = (Vec::<RaggedRow>::new(), Vec::new());
        while !cursor.rest.is_empty() {
            if cursor.is_at_comment() {
                cursor.take_line();
                continue;
            }
            cursor.row(&mut cells, true).ok()?;
            let used = cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1);
            if used > 0
                && cells[used - 1].is_number()
                && cells[1..used].iter().all(Cell::is_number)
                && !cells[0].is_blank()
            {
                // A full matrix shows itself at its second row.
                rows.last().is_none_or(|last| last.used.abs_diff(used) == 1).then_some(())?;
                let end = text[..text.len() - cursor.rest.len()].trim_ascii_end().len();
                rows.push(RaggedRow { end, cells: cells.len(), used, has_label: cells[0].is_text() });
            }
        }
        Some((separator, rows))
    };
    [b'\t', b';', b'|', b',', SPACES]
        .into_iter()
        .filter(|&separator| memchr::memchr(separator, text).is_some())
        .filter_map(read)
}
