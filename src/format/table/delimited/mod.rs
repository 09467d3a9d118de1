//! CSV and the like, as programs and spreadsheets in any locale save it.

mod axis;
mod blocks;
mod cell;
mod columns;
mod comment;
mod cursor;
mod header;
mod parser;
mod reshape;
mod sample;

use anyhow::{Result, ensure};
use memchr::memchr_iter;

use super::{NO_ROWS, ROW_LIMIT, Table, TableOptions};
use crate::Variables;
use crate::format::input::Text;
use blocks::Blocks;
pub(super) use cell::Marks;
pub use cell::{DecimalMark, is_formula};
use cursor::newline_of;
use parser::RowParser;
pub use reshape::{may_be_triangle, padded_triangle};
use sample::Sample;

pub(super) fn open(mut text: Text, options: &TableOptions, expected: Option<&Variables>) -> Result<Table> {
    // Such a line tells Excel the separator. Blanks in its place keep the numbers of the lines.
    let mut separator = None;
    if let [b's', b'e', b'p', b'=', given, b'\r' | b'\n', ..] = text.pending[..] {
        separator = Some(given);
        text.pending[..5].fill(b' ');
    }
    loop {
        if let Some(rows) = text
            .has_ended
            .then(|| reshape::rows_between_semicolons(&text.pending, options.decimal))
            .transpose()?
            .flatten()
        {
            text = Text::whole(rows);
        }
        let (newline, is_whole) = (newline_of(&text.pending), text.has_ended || text.pending.len() > ROW_LIMIT);
        let head = &text.pending
            [..if text.has_ended { text.pending.len() } else { cursor::whole_lines(&text.pending, newline) }];
        ensure!(!head.is_empty() || text.pending.len() <= ROW_LIMIT, "the first row is over the limit of 256 MiB");
        let decimal = options.decimal.or_else(|| names_one_column(head, expected).then_some(DecimalMark::Comma));
        let sample = Sample::best(head, newline, separator, decimal);
        // A few rows show the layout. Where a pipe pauses, the first row of data has to.
        let has_data = sample.rows.iter().any(|row| row.has_number || !row.has_text);
        if is_whole || sample.rows.len() >= 4 || (text.has_paused && has_data) {
            let (columns, first) = columns::columns(&sample, options, expected, !is_whole && sample.rows.len() < 4)?;
            let (dialect, data) = (sample.dialect, &sample.rows[first..]);
            if !data.is_empty() || (is_whole && first > 0) {
                let seen = || Marks::seen_in(data.iter().flat_map(|row| &row.cells), dialect.separator);
                let parser = RowParser { dialect, marks: options.decimal.map_or_else(seen, Marks::given) };
                // Comments above the data are checked like any others.
                let (start, line) = match first.checked_sub(1).map(|index| &sample.rows[index]) {
                    Some(header) => (
                        header.start + header.text.len(),
                        header.line + memchr_iter(newline, header.text).count() as u64,
                    ),
                    // Above a single column, a line of # is more likely a rule than a number that did not fit.
                    None if columns.width == 1 => (data[0].start, data[0].line),
                    None => (0, 1),
                };
                text.pending.drain(..start);
                return Ok(Table {
                    columns,
                    cutter: Box::new(Blocks { text, dialect, line }),
                    parser: Box::new(parser),
                });
            }
            ensure!(!is_whole, NO_ROWS);
        }
        let length = text.pending.len();
        while text.read((2 * length).clamp(1 << 16, ROW_LIMIT + 1))? && text.pending.len() == length {}
    }
}

/// Under the one name of a spec, a comma can only be a decimal mark.
fn names_one_column(head: &[u8], expected: Option<&Variables>) -> bool {
    let first_line = head.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let name = expected.filter(|expected| expected.count() == 1).and_then(|expected| expected.name(0));
    name.is_some_and(|name| first_line.trim_ascii() == name.as_bytes()) && !head.contains(&b'.')
}
