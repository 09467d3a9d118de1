//! CSV and the like, as programs and spreadsheets in any locale save it.

mod cell;
mod comment;
mod cursor;
mod header;
mod reshape;
mod sample;

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, ensure};
use memchr::{memchr_iter, memrchr};

use super::rows::{BadCell, Plain, Record};
use super::{Blanks, Block, Cutter, NO_ROWS, Parser, ROW_LIMIT, Rows, Selection, Table, TableOptions, summary};
use crate::Variables;
use crate::format::input::Text;
use crate::wording::{excerpt, plural};
use cell::Cell;
pub(super) use cell::Marks;
pub use cell::{DecimalMark, is_formula};
use cursor::{Cursor, Dialect, newline_of, whole_rows};
pub use reshape::{may_be_triangle, padded_triangle};
use sample::{Sample, is_empty_row};

pub(super) fn open(mut text: Text, options: &TableOptions, expected: Option<&Variables>) -> Result<Table> {
    // Such a line tells Excel the separator. Blanks in its place keep the numbers of the lines.
    if let [b's', b'e', b'p', b'=', _, b'\r' | b'\n', ..] = text.pending[..] {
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
        let head = &text.pending[..if text.has_ended {
            text.pending.len()
        } else {
            memrchr(newline, &text.pending).map_or(0, |last| last + 1)
        }];
        ensure!(!head.is_empty() || text.pending.len() <= ROW_LIMIT, "the first row is over the limit of 256 MiB");
        let decimal = options.decimal.or_else(|| names_one_column(head, expected).then_some(DecimalMark::Comma));
        let sample = Sample::best(head, newline, decimal);
        // A few rows show the layout. Where a pipe pauses, the first row of data has to.
        let has_data = sample.rows.iter().any(|row| row.has_number || !row.has_text);
        if is_whole || sample.rows.len() >= 4 || (text.has_paused && has_data) {
            let (columns, first) = header::columns(&sample, options, expected, !is_whole && sample.rows.len() < 4)?;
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

struct Blocks {
    text: Text,
    dialect: Dialect,
    line: u64,
}

impl Cutter for Blocks {
    fn next(&mut self, block: &mut Block, selection: &Selection) -> Result<bool> {
        let mut wanted = selection.text_bytes();
        let length = loop {
            let has_paused = self.text.read(wanted)?;
            let pending = &self.text.pending[..self.text.pending.len().min(wanted)];
            block.is_last = self.text.has_ended && pending.len() == self.text.pending.len();
            let length = if block.is_last {
                pending.len()
            } else {
                self.settled(&pending[..whole_rows(pending, self.dialect)], selection)
            };
            if length > 0 || block.is_last || has_paused {
                break length;
            }
            ensure!(
                pending.len() <= ROW_LIMIT,
                "line {}: the row is over the limit of 256 MiB, or has an open quote",
                self.line
            );
            wanted = (2 * pending.len()).min(ROW_LIMIT + 1);
        };
        self.text.move_to(&mut block.bytes, length);
        block.first = self.line;
        self.line += memchr_iter(self.dialect.newline, &block.bytes).count() as u64;
        Ok(length > 0 || !block.is_last)
    }
}

impl Blocks {
    /// The length without the last lines whose meaning depends on whether data follows: blanks, and a summary.
    fn settled(&self, rows: &[u8], selection: &Selection) -> usize {
        let (mut length, mut cells) = (rows.len(), Vec::new());
        while length > 0 {
            let start = memrchr(self.dialect.newline, &rows[..length - 1]).map_or(0, |last| last + 1);
            let mut cursor = Cursor::new(&rows[start..length], 0, self.dialect);
            if !cursor.is_at_comment() && (cursor.row(&mut cells, true).is_err() || !is_empty_row(&cells)) {
                let may_be_last = selection.refuses_summary && label(&cells).is_some_and(summary::is_summary);
                let end = if may_be_last { start } else { length };
                // A line that was passed over may have been the end of a quoted cell.
                return if end < rows.len() { whole_rows(&rows[..end], self.dialect) } else { end };
            }
            length = start;
        }
        0
    }
}

/// A row's first text.
fn label<'a>(cells: &'a [Cell]) -> Option<&'a [u8]> {
    cells.iter().find(|cell| cell.is_text()).map(|cell| &*cell.text)
}

struct RowParser {
    dialect: Dialect,
    marks: Marks,
}

impl Parser for RowParser {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let (mut cursor, mut cells) = (Cursor::new(&block.bytes, block.first, self.dialect), Vec::new());
        let mark = self.marks.usual().filter(|&mark| mark != self.dialect.separator && selection.columns.margin == 0);
        rows.marks = Some(self.marks);
        let (mut after_gap, mut has_data_until) = (0, 0);
        while !cursor.rest.is_empty() {
            let line = cursor.line;
            if cursor.is_at_comment() {
                comment::check(cursor.take_line(), self.dialect, selection).with_context(|| format!("line {line}"))?;
                continue;
            }
            let rest = cursor.rest;
            let is_plain = match mark {
                Some(b'.') => rows.push_plain(selection, line, |row| plain_row::<b'.'>(&mut cursor, selection, row)),
                Some(_) => rows.push_plain(selection, line, |row| plain_row::<b','>(&mut cursor, selection, row)),
                None => false,
            };
            if is_plain {
                continue;
            }
            // A # is text, unless the row makes sense only with a comment.
            for has_comments in [false, true] {
                (cursor.rest, cursor.line) = (rest, line);
                let split = cursor.row(&mut cells, has_comments);
                let is_clear =
                    |cells: &[Cell]| selection.chosen.iter().all(|&column| !cells[column].text.contains(&b'#'));
                if has_comments || (split.is_ok() && within_margins(&cells, selection).is_ok_and(is_clear)) {
                    split.with_context(|| format!("line {line}"))?;
                    break;
                }
            }
            let mut data_follows =
                || {
                    if has_data_until <= line {
                        has_data_until = self
                            .next_row(cursor.rest, cursor.line, |_| true)
                            .unwrap_or(if block.is_last { 0 } else { u64::MAX });
                    }
                    has_data_until > line
                };
            if is_empty_row(&cells) {
                // An empty line is a row only where it is all that a blank in one column leaves.
                let is_row = cells.len() > 1 || (selection.columns.width == 1 && selection.blanks == Blanks::Keep);
                if !(selection.is_row_by_row && is_row && data_follows()) {
                    after_gap = cursor.line;
                    continue;
                }
                cells.resize(
                    selection.columns.margin + selection.columns.width,
                    Cell { text: Cow::Borrowed(b""), is_quoted: false },
                );
            }
            if let Some(label) =
                cells.iter().any(|cell| summary::is_summary(&cell.text)).then(|| label(&cells)).flatten()
            {
                summary::check(selection, line, label, !data_follows())?;
            }
            let within = within_margins(&cells, selection).with_context(|| format!("line {line}"));
            let has_other_shape = within.is_err();
            within.and_then(|cells| rows.push(selection, line, &Cells(cells, self.marks))).map_err(|error| {
                let has_numbers = |cells: &[Cell]| cells.iter().any(Cell::is_number);
                let is_new = has_other_shape || cells.iter().any(Cell::is_text) && !has_numbers(&cells);
                let starts_table =
                    after_gap == line && is_new && self.next_row(cursor.rest, cursor.line, has_numbers).is_some();
                if starts_table {
                    anyhow!("a second table starts at line {line}; save each table in a file of its own")
                } else {
                    error
                }
            })?;
        }
        Ok(())
    }
}

impl RowParser {
    /// The line of the next row that holds something and is `wanted`.
    fn next_row(&self, text: &[u8], line: u64, wanted: impl Fn(&[Cell]) -> bool) -> Option<u64> {
        let (mut cursor, mut cells) = (Cursor::new(text, line, self.dialect), Vec::new());
        while !cursor.rest.is_empty() {
            let line = cursor.line;
            if cursor.is_at_comment() {
                cursor.take_line();
            } else if cursor.row(&mut cells, true).is_err() || (!is_empty_row(&cells) && wanted(&cells)) {
                return Some(line);
            }
        }
        None
    }
}

/// The usual row, in one pass. Anything else is left to the careful way, which also explains faults.
#[inline(always)]
fn plain_row<const MARK: u8>(cursor: &mut Cursor, selection: &Selection, row: &mut Plain) -> Option<()> {
    let mut is_empty = true;
    for (column, (slot, _)) in selection.roles.iter().enumerate() {
        let has_more = if slot.is_some() {
            let (value, text, has_more) = cursor.plain_number::<MARK>()?;
            is_empty &= value.is_none();
            row.put(column, value, text, false).map(|()| has_more)?
        } else {
            let (cell, has_more) = cursor
                .cell(false)
                .ok()
                .filter(|(cell, _)| !summary::is_summary(&cell.text) && !cell.text.starts_with(b"'"))?;
            is_empty &= cell.is_blank();
            row.put(column, None, &cell.text, false).map(|()| has_more)?
        };
        // A row may end in a separator.
        let ends = !has_more
            || (column + 1 == selection.roles.len() && matches!(cursor.plain_number::<MARK>()?, (None, _, false)));
        if ends != (column + 1 == selection.roles.len()) {
            return None;
        }
    }
    (!is_empty).then_some(())
}

struct Cells<'a>(&'a [Cell<'a>], Marks);

impl Record for Cells<'_> {
    fn number(&self, column: usize) -> Result<f64, BadCell> {
        self.0[column].number(self.1)
    }

    fn text(&self, column: usize) -> (Cow<'_, [u8]>, bool) {
        let cell = &self.0[column];
        (if cell.text.starts_with(b"'") { cell.label().into_bytes().into() } else { Cow::Borrowed(&cell.text) }, false)
    }
}

fn within_margins<'a, 'b>(cells: &'a [Cell<'b>], selection: &Selection) -> Result<&'a [Cell<'b>]> {
    let (start, width) = (selection.columns.margin, selection.columns.width);
    let outside = || cells.iter().take(start).chain(cells.iter().skip(start + width));
    let inside = cells.get(start..start + width).filter(|_| outside().all(Cell::is_blank));
    inside.with_context(|| {
        let found = cells.len() - cells.iter().take(start).filter(|cell| cell.is_blank()).count();
        let note = match cells.iter().find(|cell| !cell.is_blank()).filter(|_| !cells.iter().any(Cell::is_number)) {
            Some(cell) => format!("; if `{}` starts a note, put a # before it", excerpt(&cell.text)),
            None => String::new(),
        };
        format!("found {}, but the table has {}{note}", plural(found, "cell"), plural(width, "column"))
    })
}
