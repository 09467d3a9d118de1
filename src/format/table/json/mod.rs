//! Tables as JSON: rows that are lists or objects, on lines of their own or in one list.

mod pivot;
mod plain;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde_json::value::RawValue;

use super::delimited::is_missing;
use super::fault::Fault;
use super::{Block, Columns, Cutter, Header, Id, NO_ROWS, Parser, ROW_LIMIT, Rows, Selection, Table};
use crate::Variables;
use crate::format::Input;
use crate::format::input::{BLOCK_BYTES, Text, excerpt};
use crate::format::json::{self, Documents, Node, Position, ROW_NAME, Shallow};
use crate::wording::plural;
use plain::Pattern;

pub(super) fn open(text: Text, header: Header, expected: Option<&Variables>) -> Result<Table> {
    let limit = if may_hold_columns(&text.pending) { Documents::LIMIT } else { ROW_LIMIT as u64 };
    let mut documents = Documents::new(text);
    documents.limit = limit;
    let (first, position) = documents.next()?.map(|(bytes, position)| (bytes.to_vec(), position)).context(NO_ROWS)?;
    documents.limit = ROW_LIMIT as u64;
    let counts_rows = documents.is_in_list();
    let mut blocks = Blocks { documents, counts_rows, count: 0, ahead: None };
    let mut head = Block::default();
    blocks.add(&mut head, &first, position);
    blocks.fill(&mut head)?;
    if head.records.len() == 1 && !counts_rows {
        let text = json::quote_non_finite(&first)?;
        if let Some(rows) = pivot::to_rows(&json::parse(&text, position)?, expected)? {
            return open(Input::from_bytes("", rows).into_text(), header, expected);
        }
    }
    let (columns, keys) = find_columns(&mut head, header, if counts_rows { "row" } else { "line" })?;
    blocks.ahead = Some(head);
    let pattern = keys.as_ref().map_or_else(|| Pattern::of_lists(columns.width), Pattern::of_objects);
    Ok(Table { columns, cutter: Box::new(blocks), parser: Box::new(Records { keys, pattern }) })
}

/// Whether the first value of the first object is a list or an object itself.
fn may_hold_columns(start: &[u8]) -> bool {
    let value = memchr::memmem::find(start, b"\":").map(|end| start[end + 2..].trim_ascii_start());
    start.trim_ascii_start().starts_with(b"{") && matches!(value, Some([b'[' | b'{', ..]))
}

/// R leaves out the keys of missing values, so the columns are all keys in the first block.
fn find_columns(head: &mut Block, header: Header, unit: &'static str) -> Result<(Columns, Option<IndexSet<String>>)> {
    let (mut keys, mut list) = (IndexSet::from([ROW_NAME.to_owned()]), None);
    for (bytes, position, _) in records(head) {
        match json::parse::<Shallow>(&json::quote_non_finite(bytes)?, position)? {
            Node::Object(entries) => keys.extend(entries.iter().map(|(key, _)| key.to_string())),
            Node::List(cells) => {
                let name = |cell: &&RawValue| match header {
                    Header::Present => Some(id(cell).text),
                    Header::Absent => None,
                    _ => json::string(cell).filter(|_| matches!(number(cell), Err(Fault::Text(_)))),
                };
                list = Some((cells.len(), cells.iter().map(name).collect::<Option<Vec<_>>>()));
                break;
            }
            _ => {}
        }
    }
    match list.filter(|_| keys.len() == 1) {
        Some((width, header)) => {
            ensure!(width > 0, NO_ROWS);
            if header.is_some() {
                let (length, ..) = head.records.remove(0);
                head.bytes[..length].fill(b' ');
            }
            Ok((Columns::new(width, header, unit), None))
        }
        None => {
            ensure!(keys.len() > 1, NO_ROWS);
            let header = Some(keys.iter().cloned().collect());
            Ok((Columns { has_index: true, is_keyed: true, ..Columns::new(keys.len(), header, unit) }, Some(keys)))
        }
    }
}

/// The text of each row, where that stood, and the row's number.
fn records(block: &Block) -> impl Iterator<Item = (&[u8], Position, u64)> {
    block.records.iter().scan(0, |start, &(end, position, place)| {
        Some((&block.bytes[std::mem::replace(start, end)..end], position, place))
    })
}

struct Blocks {
    documents: Documents,
    /// Rows in one list may share a line.
    counts_rows: bool,
    count: u64,
    ahead: Option<Block>,
}

impl Blocks {
    fn add(&mut self, block: &mut Block, record: &[u8], position: Position) {
        block.bytes.extend_from_slice(record);
        self.close(block, position);
    }

    fn close(&mut self, block: &mut Block, position: Position) {
        self.count += 1;
        block.records.push((block.bytes.len(), position, if self.counts_rows { self.count } else { position.line }));
    }

    fn fill(&mut self, block: &mut Block) -> Result<()> {
        while block.bytes.len() < BLOCK_BYTES || block.records.len() < 2 {
            let Some((record, position)) = self.documents.next()? else { break };
            block.bytes.extend_from_slice(record);
            self.close(block, position);
        }
        Ok(())
    }
}

impl Cutter for Blocks {
    fn next(&mut self, block: &mut Block) -> Result<bool> {
        if let Some(ahead) = self.ahead.take() {
            *block = ahead;
            return Ok(true);
        }
        block.bytes.clear();
        block.records.clear();
        self.fill(block)?;
        Ok(!block.records.is_empty())
    }
}

struct Records {
    /// The key of each column, if the rows are objects.
    keys: Option<IndexSet<String>>,
    pattern: Pattern,
}

impl Parser for Records {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        for (bytes, position, place) in records(block) {
            if rows.push_plain(selection, place, |values| self.pattern.read(bytes, &selection.slots, values)) {
                continue;
            }
            let text = json::quote_non_finite(bytes)?;
            let cells = self.cells(json::parse(&text, position)?, selection);
            let cells = cells.with_context(|| format!("{} {place}", selection.columns.unit))?;
            let number = |column: usize| cells[column].map_or(Err(Fault::Missing(String::new())), number);
            rows.push(selection, place, number, |column| Ok(id(cells[column].unwrap_or(RawValue::NULL))))?;
        }
        Ok(())
    }
}

impl Records {
    fn cells<'a>(&self, record: Shallow<'a>, selection: &Selection) -> Result<Vec<Option<&'a RawValue>>> {
        let width = selection.columns.width;
        match (record, &self.keys) {
            (Node::List(cells), None) => {
                ensure!(cells.len() == width, "found {}, but the first row has {width}", plural(cells.len(), "value"));
                Ok(cells.into_iter().map(Some).collect())
            }
            (Node::Object(entries), Some(keys)) => {
                let mut cells = vec![None; width];
                for ((key, value), usual) in entries.into_iter().zip(1..) {
                    let is_usual = keys.get_index(usual).is_some_and(|expected| *expected == key);
                    match if is_usual { Some(usual) } else { keys.get_index_of(key.as_ref()) } {
                        Some(column) => ensure!(cells[column].replace(value).is_none(), "'{key}' is given twice"),
                        None => {
                            ensure!(!selection.takes_all, "'{key}' is not in the first rows; pick columns with --keep")
                        }
                    }
                }
                Ok(cells)
            }
            _ => bail!("the rows must be all lists or all objects"),
        }
    }
}

/// A number may stand in quotes, as in the output of tools that turn CSV into JSON.
fn number(cell: &RawValue) -> Result<f64, Fault> {
    let text = cell.get().trim_matches('"');
    match fast_float2::parse::<f64, _>(text) {
        Ok(value) if !value.is_nan() => Ok(value),
        _ if is_missing(text.as_bytes()) => Err(Fault::Missing(text.to_owned())),
        _ => Err(Fault::Text(excerpt(text))),
    }
}

fn id(cell: &RawValue) -> Id {
    match json::string(cell) {
        Some(text) => Id { text, is_json: false },
        None => Id { text: cell.get().to_owned(), is_json: !cell.get().starts_with(['[', '{', '"']) },
    }
}
