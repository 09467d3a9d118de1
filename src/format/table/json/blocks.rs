//! Cutting a stream of JSON rows into blocks.

use std::collections::VecDeque;

use anyhow::Result;

use crate::format::input::{BLOCK_BYTES, Text};
use crate::format::json::{Documents, Next, Position};
use crate::format::table::{Block, Cutter, ROW_LIMIT, Selection, summary};

pub struct Blocks {
    documents: Documents,
    /// Rows in one list may share a line.
    pub counts_rows: bool,
    count: u64,
    /// Rows that are read, but not yet in a block: their text, where that stood, and their number.
    pub head: VecDeque<(Vec<u8>, Position, u64)>,
    failure: Option<anyhow::Error>,
}

impl Blocks {
    pub fn new(text: Text) -> Self {
        // A table that is one object has to be held whole.
        let value = memchr::memmem::find(&text.pending, b"\":").map(|end| text.pending[end + 2..].trim_ascii_start());
        let is_frame = text.pending.trim_ascii_start().starts_with(b"{") && matches!(value, Some([b'[' | b'{', ..]));
        let documents = Documents::new(text, if is_frame { Documents::LIMIT } else { ROW_LIMIT as u64 });
        Self { documents, counts_rows: false, count: 0, head: [].into(), failure: None }
    }

    /// Hands on rows until `take` has enough. Says whether more may come.
    fn read(&mut self, mut take: impl FnMut(&[u8], Position, u64) -> bool) -> bool {
        while self.failure.is_none() {
            match self.documents.next() {
                Ok(Next::Document { text, position, is_in_list }) => {
                    self.count += 1;
                    self.counts_rows |= is_in_list && self.count == 1;
                    if take(text, position, if self.counts_rows { self.count } else { position.line }) {
                        return true;
                    }
                }
                Ok(Next::Pause) => return true,
                Ok(Next::End) => return false,
                Err(error) => self.failure = Some(error),
            }
        }
        false
    }

    /// Reads a block's worth of rows, or up to a pause at which there are enough.
    pub fn fill_until(&mut self, is_enough: impl Fn(&[(Vec<u8>, Position, u64)]) -> bool) -> Result<()> {
        let (mut head, mut length, mut has_more) = (Vec::from(std::mem::take(&mut self.head)), 0, true);
        while has_more && !is_enough(&head) {
            has_more = self.read(|text, position, place| {
                head.push((text.to_vec(), position, place));
                length += text.len();
                length >= BLOCK_BYTES
            });
        }
        let failure = self.failure.take_if(|_| !is_enough(&head));
        self.head = head.into();
        failure.map_or(Ok(()), Err)
    }
}

impl Cutter for Blocks {
    fn next(&mut self, block: &mut Block, selection: &Selection) -> Result<bool> {
        block.bytes.clear();
        block.records.clear();
        let mut add = |text: &[u8], position, place| {
            block.bytes.extend_from_slice(text);
            block.records.push((block.bytes.len(), position, place));
            block.bytes.len() >= selection.text_bytes() && block.records.len() > summary::MOST_ROWS
        };
        let is_full =
            std::iter::from_fn(|| self.head.pop_front()).any(|(text, position, place)| add(&text, position, place));
        let has_more = is_full || self.read(add);
        block.is_last = !has_more && self.failure.is_none();
        // Rows that may be a summary wait until it is known whether they are the last.
        let last =
            records(block).rev().take(if has_more && selection.refuses_summary { summary::MOST_ROWS } else { 0 });
        let last = Vec::from_iter(last.take_while(|(text, ..)| strings(text).any(summary::is_statistic)));
        let waiting =
            last.iter().rposition(|(text, ..)| strings(text).any(summary::is_summary)).map_or(0, |first| first + 1);
        last[..waiting]
            .iter()
            .for_each(|&(text, position, place)| self.head.push_front((text.to_vec(), position, place)));
        block.records.truncate(block.records.len() - waiting);
        if block.records.is_empty() && !has_more {
            return self.failure.take().map_or(Ok(false), Err);
        }
        Ok(true)
    }
}

/// What stands between the quotes in a row, but for keys.
pub(super) fn strings(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    let parts = || row.split(|&byte| byte == b'"');
    parts().zip(parts().skip(1)).filter(|(_, after)| !after.trim_ascii().starts_with(b":")).map(|(word, _)| word)
}

/// The text of each row, where that stood, and the row's number.
pub(super) fn records(block: &Block) -> impl DoubleEndedIterator<Item = (&[u8], Position, u64)> + Clone {
    block.records.iter().enumerate().map(|(index, &(end, position, place))| {
        (&block.bytes[index.checked_sub(1).map_or(0, |before| block.records[before].0)..end], position, place)
    })
}
