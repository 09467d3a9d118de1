//! Cutting delimited text into blocks of whole rows.

use anyhow::{Result, ensure};
use memchr::memchr_iter;

use super::cursor::{Cursor, Dialect, whole_lines, whole_rows};
use super::parser::label;
use super::sample::is_empty_row;
use crate::format::input::Text;
use crate::format::table::{Block, Cutter, ROW_LIMIT, Selection, summary};

pub struct Blocks {
    pub text: Text,
    pub dialect: Dialect,
    pub line: u64,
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
        let (mut length, mut cells, mut settled, mut statistics) = (rows.len(), Vec::new(), None, 0);
        while length > 0 && statistics < summary::MOST_ROWS {
            let start = whole_lines(&rows[..length - 1], self.dialect.newline);
            let mut cursor = Cursor::new(&rows[start..length], 0, self.dialect);
            if !cursor.is_at_comment() && (cursor.row(&mut cells, true).is_err() || !is_empty_row(&cells)) {
                let label = label(&cells).filter(|label| selection.refuses_summary && summary::is_statistic(label));
                settled = if label.is_some_and(summary::is_summary) { Some(start) } else { settled.or(Some(length)) };
                statistics += if label.is_some() { 1 } else { summary::MOST_ROWS };
            }
            length = start;
        }
        // A line that was passed over may have been the end of a quoted cell.
        settled.map_or(0, |end| if end < rows.len() { whole_rows(&rows[..end], self.dialect) } else { end })
    }
}
