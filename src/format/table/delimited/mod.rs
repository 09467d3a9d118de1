//! CSV and the like, as programs and spreadsheets in any locale save it.

mod cell;
mod comment;
mod cursor;
mod header;
mod sample;

use anyhow::{Context, Result, ensure};
use memchr::{memchr_iter, memchr2};

use super::columns::NOT_UTF8;
use super::{Block, Cutter, Id, Parser, ROW_LIMIT, Rows, Selection, Table, TableOptions};
use crate::Variables;
use crate::format::input::{BLOCK_BYTES, Text, excerpt};
use crate::wording::plural;
use cell::{Cell, Marks};
pub use cell::{DecimalMark, is_formula, is_missing};
use cursor::{Cursor, Dialect, whole_rows};
use sample::{Sample, is_empty_row};

pub(super) fn open(mut text: Text, options: TableOptions, expected: Option<&Variables>) -> Result<Table> {
    let (length, newline) = read_head(&mut text)?;
    let head = &text.pending[..length];
    let decimal = options.decimal.or_else(|| names_one_column(head, expected).then_some(DecimalMark::Comma));
    let sample = Sample::best(head, newline, decimal);
    let (columns, first) = header::columns(&sample, options.header, expected)?;
    let (dialect, data) = (sample.dialect, &sample.rows[first..]);
    let seen = || Marks::seen_in(data.iter().flat_map(|row| &row.cells), dialect.separator);
    let parser = RowParser { dialect, marks: options.decimal.map_or_else(seen, Marks::given) };
    // Comments above the data are checked like any others.
    let (start, line) = match first.checked_sub(1).map(|index| &sample.rows[index]) {
        Some(header) => {
            (header.start + header.text.len(), header.line + memchr_iter(newline, header.text).count() as u64)
        }
        // Above a single column, a line of # is more likely a rule than a number that did not fit.
        None if columns.width == 1 => (data[0].start, data[0].line),
        None => (0, 1),
    };
    text.pending.drain(..start);
    Ok(Table { columns, cutter: Box::new(Blocks { text, dialect, line }), parser: Box::new(parser) })
}

/// Reads until there are a few whole lines that are not comments. Gives their length and the line end.
fn read_head(text: &mut Text) -> Result<(usize, u8)> {
    loop {
        let head = &text.pending[..];
        let first_end = memchr2(b'\n', b'\r', head).map_or(&[][..], |end| &head[end..]);
        let is_return = first_end.starts_with(b"\r") && first_end.iter().find(|&&byte| byte != b'\r') != Some(&b'\n');
        let newline = if is_return { b'\r' } else { b'\n' };
        let length =
            if text.has_ended { head.len() } else { memchr::memrchr(newline, head).map_or(0, |last| last + 1) };
        let holds_cells =
            |line: &&[u8]| !line.trim_ascii().starts_with(b"#") && line.iter().any(u8::is_ascii_alphanumeric);
        let lines = head[..length].split(|&byte| byte == newline).filter(holds_cells).take(4).count();
        if text.has_ended || lines == 4 || (head.len() > ROW_LIMIT && lines > 0) {
            return Ok((length, newline));
        }
        ensure!(head.len() <= ROW_LIMIT, "the first row is over the limit of 256 MiB");
        text.fill((2 * head.len()).min(ROW_LIMIT + 1))?;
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
    fn next(&mut self, block: &mut Block) -> Result<bool> {
        let mut wanted = BLOCK_BYTES;
        let length = loop {
            self.text.fill(wanted)?;
            let pending = &self.text.pending;
            let length = if self.text.has_ended { pending.len() } else { whole_rows(pending, self.dialect) };
            if length > 0 || self.text.has_ended {
                break length;
            }
            ensure!(
                pending.len() <= ROW_LIMIT,
                "line {}: the row is over the limit of 256 MiB, or has an open quote",
                self.line
            );
            wanted = (2 * pending.len()).min(ROW_LIMIT + 1);
        };
        std::mem::swap(&mut block.bytes, &mut self.text.pending);
        self.text.pending.clear();
        self.text.pending.extend_from_slice(&block.bytes[length..]);
        block.bytes.truncate(length);
        block.first = self.line;
        self.line += memchr_iter(self.dialect.newline, &block.bytes).count() as u64;
        Ok(length > 0)
    }
}

struct RowParser {
    dialect: Dialect,
    marks: Marks,
}

impl Parser for RowParser {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let (mut cursor, mut cells) = (Cursor::new(&block.bytes, block.first, self.dialect), Vec::new());
        let may_hurry = self.marks.allow_plain_numbers() && selection.columns.margin == 0;
        while !cursor.rest.is_empty() {
            let line = cursor.line;
            if cursor.is_at_comment() {
                comment::check(cursor.take_line(), self.dialect, selection).with_context(|| format!("line {line}"))?;
                continue;
            }
            let rest = cursor.rest;
            if may_hurry && rows.push_plain(selection, line, |values| plain_row(&mut cursor, &selection.slots, values))
            {
                continue;
            }
            cursor = Cursor::new(rest, line, self.dialect);
            cursor.row(&mut cells).with_context(|| format!("line {line}"))?;
            if !is_empty_row(&cells) {
                let cells = within_margins(&cells, selection).with_context(|| format!("line {line}"))?;
                ensure!(
                    !selection.refuses_totals || !cells[0].is_total(),
                    "line {line} is labelled '{}', so it may sum up the other rows; put a # and a space before it, \
                     or if it is data, another label",
                    cells[0].label()
                );
                rows.push(selection, line, |column| cells[column].number(self.marks), |column| id(&cells[column]))?;
            }
        }
        Ok(())
    }
}

/// The usual row, in one pass. Anything else is left to the careful way, which also explains faults.
fn plain_row(cursor: &mut Cursor, slots: &[Option<usize>], values: &mut [f64]) -> Option<()> {
    for (column, slot) in slots.iter().enumerate() {
        let has_more;
        match slot {
            Some(slot) => (values[*slot], has_more) = cursor.plain_number()?,
            None => (_, has_more) = cursor.cell().ok().filter(|(cell, _)| column > 0 || !cell.is_total())?,
        }
        if has_more != (column + 1 < slots.len()) {
            return None;
        }
    }
    Some(())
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

fn id(cell: &Cell) -> Result<Id> {
    ensure!(str::from_utf8(&cell.text).is_ok(), NOT_UTF8);
    Ok(Id { text: cell.label(), is_json: false })
}
