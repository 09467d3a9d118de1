//! Tables as JSON: rows that are lists or objects, on lines of their own or in one list.

mod frame;

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde_json::value::RawValue;

use super::columns::folded;
use super::rows::{BadCell, Record};
use super::{
    Blanks, Block, Columns, Cutter, Header, NO_ROWS, Parser, ROW_LIMIT, Rows, Selection, Table, TableOptions, summary,
};
use crate::Variables;
use crate::format::Cause;
use crate::format::input::{BLOCK_BYTES, Text};
use crate::format::json::{self, Documents, Next, Node, Position, ROW_NAME, Shallow};
use crate::format::number::{is_missing, parse};
use crate::wording::plural;

pub(super) fn open(text: Text, options: &TableOptions, expected: Option<&Variables>) -> Result<Table> {
    let mut blocks = Blocks::new(text);
    blocks.fill_until(|head| !head.is_empty())?;
    ensure!(!blocks.head.is_empty(), NO_ROWS);
    if blocks.head.len() == 1 && !blocks.counts_rows {
        let (bytes, position, _) = blocks.head[0].clone();
        let text = json::quote_non_finite(&bytes)?;
        let document = json::parse(&text, position)?;
        if frame::may_be_frame(&document, expected) {
            blocks.fill_until(|head| head.len() > 1)?;
            if blocks.head.len() == 1 {
                let frame::Frame { rows, header, has_labels } = frame::read(&document, options.orientation, expected)?;
                let width = header.as_ref().map_or(1, Vec::len);
                let columns =
                    Columns { has_index: has_labels, is_keyed: header.is_some(), ..Columns::new(width, header, "row") };
                ensure!(rows != b"[]" && columns.count() > 0, NO_ROWS);
                return Ok(Table {
                    columns,
                    cutter: Box::new(Blocks::new(Text::whole(rows))),
                    parser: Box::new(Records::Lists),
                });
            }
        }
    }
    // R leaves out the keys of missing values, so a live pipe has to show at least one.
    blocks.fill_until(|head| head.iter().any(|(bytes, ..)| bytes.iter().any(u8::is_ascii_alphanumeric)))?;
    if let Some(expected) = expected.filter(|expected| expected.is_named() && options.blanks == Blanks::Keep) {
        let shows = |row: &[u8]| {
            let row = folded(&String::from_utf8_lossy(row));
            !row.starts_with('{') || expected.names().any(|name| row.contains(&format!("\"{}\"", folded(name))))
        };
        blocks.fill_until(|head| head.len() > 100 || head.iter().any(|(row, ..)| shows(row)))?;
    }
    let (columns, parser) = find_columns(&mut blocks, options)?;
    Ok(Table { columns, cutter: Box::new(blocks), parser: Box::new(parser) })
}

/// The columns are all keys in the first block.
fn find_columns(blocks: &mut Blocks, options: &TableOptions) -> Result<(Columns, Records)> {
    let unit = if blocks.counts_rows { "row" } else { "line" };
    let (mut keys, mut has_labels, mut starts_with_text) = (IndexSet::from([ROW_NAME.to_owned()]), false, true);
    for (index, (bytes, position, _)) in blocks.head.iter().enumerate() {
        let text = json::quote_non_finite(bytes)?;
        // A bad row further on is reported in its turn.
        match json::parse::<Shallow>(&text, *position) {
            Ok(Node::Object(entries)) => {
                keys.extend(entries.iter().map(|(key, _)| key.to_string()));
                has_labels |= entries.iter().any(|(key, _)| key == ROW_NAME);
                starts_with_text &= entries.first().is_some_and(|(_, cell)| is_text(cell));
            }
            Ok(Node::List(cells)) if index == 0 => {
                ensure!(!cells.is_empty(), NO_ROWS);
                let (width, name) =
                    (cells.len(), |cell: &&RawValue| String::from_utf8_lossy(&text_of(cell).0).into_owned());
                let has_header = match options.header {
                    Header::Detect => cells
                        .iter()
                        .skip(usize::from(width > 1 && name(&cells[0]).is_empty()))
                        .all(|cell| is_text(cell)),
                    header => header == Header::Present,
                };
                let header = has_header.then(|| Vec::from_iter(cells.iter().map(name)));
                let has_index =
                    header.as_ref().map_or(options.is_matrix && is_text(cells[0]), |header| header[0].is_empty());
                blocks.head.drain(..usize::from(has_header));
                return Ok((
                    Columns { has_index: has_index && width > 1, ..Columns::new(width, header, unit) },
                    Records::Lists,
                ));
            }
            Err(error) if index == 0 => return Err(error),
            _ => {}
        }
    }
    ensure!(keys.len() > 1, NO_ROWS);
    if !has_labels {
        keys.shift_remove_index(0);
    }
    let has_index = has_labels || (options.is_matrix && starts_with_text && keys.len() > 1);
    let quoted = keys.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
    let columns = Columns::new(keys.len(), Some(Vec::from_iter(keys.iter().cloned())), unit);
    Ok((Columns { has_index, is_keyed: true, may_gain_keys: true, ..columns }, Records::Objects { keys, quoted }))
}

struct Blocks {
    documents: Documents,
    /// Rows in one list may share a line.
    counts_rows: bool,
    count: u64,
    /// Rows that are read, but not yet in a block: their text, where that stood, and their number.
    head: std::collections::VecDeque<(Vec<u8>, Position, u64)>,
    failure: Option<anyhow::Error>,
}

impl Blocks {
    fn new(text: Text) -> Self {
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
    fn fill_until(&mut self, is_enough: impl Fn(&[(Vec<u8>, Position, u64)]) -> bool) -> Result<()> {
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
            block.bytes.len() >= selection.text_bytes() && block.records.len() > 1
        };
        let is_full =
            std::iter::from_fn(|| self.head.pop_front()).any(|(text, position, place)| add(&text, position, place));
        let has_more = is_full || self.read(add);
        block.is_last = !has_more && self.failure.is_none();
        // A row that may be a summary waits until it is known whether it is the last.
        if let Some((text, position, place)) = records(block).last().filter(|_| has_more && selection.refuses_summary)
            && text
                .split(|&byte| byte == b'"')
                .zip(text.split(|&byte| byte == b'"').skip(1))
                .any(|(word, after)| summary::is_summary(word) && !after.trim_ascii().starts_with(b":"))
        {
            self.head.push_front((text.to_vec(), position, place));
            block.records.pop();
        }
        if block.records.is_empty() && !has_more {
            return self.failure.take().map_or(Ok(false), Err);
        }
        Ok(true)
    }
}

/// The text of each row, where that stood, and the row's number.
fn records(block: &Block) -> impl Iterator<Item = (&[u8], Position, u64)> {
    block.records.iter().scan(0, |start, &(end, position, place)| {
        Some((&block.bytes[std::mem::replace(start, end)..end], position, place))
    })
}

enum Records {
    Lists,
    /// The keys of the first rows, bare and in quotes.
    Objects {
        keys: IndexSet<String>,
        quoted: Vec<String>,
    },
}

impl Parser for Records {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let quoted = if let Self::Objects { quoted, .. } = self { Some(&quoted[..]) } else { None };
        rows.has_types = true;
        let width = quoted.map_or(selection.columns.width, <[String]>::len);
        for (index, (bytes, position, place)) in records(block).enumerate() {
            let is_plain = rows.push_plain(selection, place, |row| {
                json::plain_row(bytes, width, quoted, |column, value, text| match text {
                    [b'"', text @ .., _] if selection.roles[column].0.is_some() || summary::is_summary(text) => None,
                    [b'"', text @ .., _] => row.put(column, None, text, false),
                    _ => row.put(column, value, text, true),
                })
            });
            if is_plain {
                continue;
            }
            let text = json::quote_non_finite(bytes)?;
            let cells = self.cells(json::parse(&text, position)?, selection);
            let cells = Cells(cells.with_context(|| format!("{} {place}", selection.columns.unit))?);
            if let Some(label) = cells.0.iter().flatten().find(|cell| is_text(cell)) {
                summary::check(selection, place, &text_of(label).0, block.is_last && index + 1 == block.records.len())?;
            }
            rows.push(selection, place, &cells)?;
        }
        Ok(())
    }
}

impl Records {
    fn cells<'a>(&self, record: Shallow<'a>, selection: &Selection) -> Result<Vec<Option<&'a RawValue>>> {
        let width = selection.columns.width;
        match (record, self) {
            (Node::List(cells), Self::Lists) => {
                ensure!(cells.len() == width, "found {}, but the first row has {width}", plural(cells.len(), "value"));
                Ok(cells.into_iter().map(Some).collect())
            }
            (Node::Object(entries), Self::Objects { keys, .. }) => {
                let mut cells = vec![None; width];
                for (key, value) in entries.iter().cloned() {
                    let is_awaited = |&column: &usize| {
                        selection.columns.name(column).is_some_and(|name| folded(name) == folded(&key))
                    };
                    match keys.get_index_of(key.as_ref()).or_else(|| (keys.len()..width).find(is_awaited)) {
                        Some(column) => ensure!(cells[column].replace(value).is_none(), "'{key}' is given twice"),
                        None if selection.takes_all && key != ROW_NAME => {
                            return Err(Cause::LateKey.fault(format!("'{key}' is not in the first rows")));
                        }
                        None => {}
                    }
                }
                for name in selection
                    .chosen
                    .iter()
                    .filter(|&&column| cells[column].is_none())
                    .filter_map(|&column| selection.columns.name(column))
                {
                    let is_stray =
                        |key: &str| keys.get_index_of(key).is_none_or(|column| selection.roles[column].0.is_none());
                    if let Some((key, _)) =
                        entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(name) && is_stray(key))
                    {
                        bail!("this row has '{key}', where others have '{name}'; spell the keys alike");
                    }
                }
                Ok(cells)
            }
            _ => bail!("the rows must be all lists or all objects"),
        }
    }
}

struct Cells<'a>(Vec<Option<&'a RawValue>>);

impl Record for Cells<'_> {
    fn number(&self, column: usize) -> Result<f64, BadCell> {
        self.0[column].map_or(Err(BadCell::Missing), number)
    }

    fn text(&self, column: usize) -> (Cow<'_, [u8]>, bool) {
        text_of(self.0[column].unwrap_or(RawValue::NULL))
    }
}

/// A number may stand in quotes, as in the output of tools that turn CSV into JSON.
fn number(cell: &RawValue) -> Result<f64, BadCell> {
    let (text, _) = text_of(cell);
    parse(&text).ok_or(if is_missing(text.trim_ascii()) { BadCell::Missing } else { BadCell::Text })
}

fn is_text(cell: &RawValue) -> bool {
    cell.get().starts_with('"') && matches!(number(cell), Err(BadCell::Text))
}

fn text_of(cell: &RawValue) -> (Cow<'_, [u8]>, bool) {
    match json::string(cell) {
        Some(text) => (text.into_bytes().into(), false),
        None => (cell.get().as_bytes().into(), !cell.get().contains(['\n', '\r'])),
    }
}
