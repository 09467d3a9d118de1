//! The rows in a block of delimited text.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow};

use super::cell::{Cell, Marks};
use super::comment;
use super::cursor::{Cursor, Dialect};
use super::sample::is_empty_row;
use crate::format::table::record::{BadCell, Record};
use crate::format::table::rows::Plain;
use crate::format::table::{Blanks, Block, Parser, Rows, Selection, summary};
use crate::wording::{excerpt, plural};

/// A row's first text.
pub fn label<'a>(cells: &'a [Cell]) -> Option<&'a [u8]> {
    cells.iter().find(|cell| cell.is_text()).map(|cell| &*cell.text)
}

fn has_numbers(cells: &[Cell]) -> bool {
    cells.iter().any(Cell::is_number)
}

fn second_table(line: u64) -> anyhow::Error {
    anyhow!("a second table starts at line {line}; save each table in a file of its own")
}

pub struct RowParser {
    pub dialect: Dialect,
    pub marks: Marks,
}

impl Parser for RowParser {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let (mut cursor, mut cells) = (Cursor::new(&block.bytes, block.first, self.dialect), Vec::new());
        let mark = self.marks.usual();
        rows.marks = Some(self.marks);
        let (mut after_gap, mut has_data_until) = (0, 0);
        while !cursor.rest.is_empty() {
            let line = cursor.line;
            if cursor.is_at_comment() {
                let text = cursor.take_line();
                comment::check(text, self.dialect, selection).with_context(|| format!("line {line}"))?;
                let is_header = after_gap == line
                    && (rows.len() > 0 || block.first > 1)
                    && comment::is_other_header(text, self.dialect, &selection.columns);
                if is_header && self.next_numbers(&cursor) == Some(cursor.line) {
                    return Err(second_table(line));
                }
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
            if is_empty_row(&cells) {
                // An empty line is a row only where it is all that a blank in one column leaves.
                let is_row = cells.len() > 1 || (selection.columns.width == 1 && selection.blanks == Blanks::Keep);
                let is_answered = selection.is_row_by_row && is_row;
                if is_answered && has_data_until <= line {
                    let end = if block.is_last { 0 } else { u64::MAX };
                    has_data_until = self.later_rows(&cursor).next().map_or(end, |(line, _)| line);
                }
                if !(is_answered && has_data_until > line) {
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
                let goes_on = |(_, next): (u64, Vec<Cell>)| self::label(&next).is_some_and(summary::is_statistic);
                let is_last = || block.is_last && summary::ends_table(self.later_rows(&cursor).map(goes_on));
                summary::check(selection, line, label, is_last)?;
            }
            let within = within_margins(&cells, selection).with_context(|| format!("line {line}"));
            let has_other_shape = within.is_err();
            within.and_then(|cells| rows.push(selection, line, &Cells(cells, self.marks))).map_err(|error| {
                let is_new = has_other_shape || cells.iter().any(Cell::is_text) && !has_numbers(&cells);
                let starts_table = after_gap == line && is_new && self.next_numbers(&cursor).is_some();
                if starts_table { second_table(line) } else { error }
            })?;
        }
        Ok(())
    }
}

impl RowParser {
    /// The rows from here on that hold something, with their lines. One with a bad quote has no cells.
    fn later_rows<'a>(&self, from: &Cursor<'a>) -> impl Iterator<Item = (u64, Vec<Cell<'a>>)> {
        let mut cursor = Cursor::new(from.rest, from.line, self.dialect);
        std::iter::from_fn(move || {
            let mut cells = Vec::new();
            while !cursor.rest.is_empty() {
                let line = cursor.line;
                if cursor.is_at_comment() {
                    cursor.take_line();
                } else if cursor.row(&mut cells, true).is_err() {
                    cursor.rest = &[];
                    return Some((line, Vec::new()));
                } else if !is_empty_row(&cells) {
                    return Some((line, cells));
                }
            }
            None
        })
    }

    /// The line of the next row that has numbers, or that cannot be split.
    fn next_numbers(&self, from: &Cursor) -> Option<u64> {
        self.later_rows(from).find(|(_, cells)| cells.is_empty() || has_numbers(cells)).map(|(line, _)| line)
    }
}

/// The usual row, in one pass. Anything else is left to the careful way, which also explains faults.
#[inline(always)]
fn plain_row<const MARK: u8>(cursor: &mut Cursor, selection: &Selection, row: &mut Plain) -> Option<()> {
    let (mut is_empty, mut has_more) = (true, true);
    let blank = |cursor: &mut Cursor| cursor.plain_number::<MARK>().filter(|cell| cell.0.is_none()).map(|cell| cell.2);
    (0..selection.columns.margin).try_for_each(|_| blank(cursor)?.then_some(()))?;
    for (column, (slot, _)) in selection.roles.iter().enumerate() {
        has_more.then_some(())?;
        has_more = if slot.is_some() {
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
    }
    // A row may end in separators.
    while has_more {
        has_more = blank(cursor)?;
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

pub fn within_margins<'a, 'b>(cells: &'a [Cell<'b>], selection: &Selection) -> Result<&'a [Cell<'b>]> {
    let (start, width) = (selection.columns.margin, selection.columns.width);
    let outside = || cells.iter().take(start).chain(cells.iter().skip(start + width));
    let inside = cells.get(start..start + width).filter(|_| outside().all(Cell::is_blank));
    inside.with_context(|| {
        let found = cells.len() - cells.iter().take(start).filter(|cell| cell.is_blank()).count();
        let note = match cells.iter().find(|cell| !cell.is_blank()).filter(|_| !has_numbers(cells)) {
            Some(cell) => format!("; if `{}` starts a note, put a # before it", excerpt(&cell.text)),
            None => String::new(),
        };
        format!("found {}, but the table has {}{note}", plural(found, "cell"), plural(width, "column"))
    })
}
