//! Tables as JSON: rows that are lists or objects, on lines of their own or in one list.

mod blocks;
mod frame;
mod records;

use anyhow::{Result, ensure};
use serde_json::value::RawValue;

use super::folded;
use super::{Blanks, Columns, Header, NO_ROWS, Table, TableOptions};
use crate::Variables;
use crate::format::input::Text;
use crate::format::json::{self, Node, ROW_NAME, Shallow};
use blocks::Blocks;
use records::{Keys, Records, is_text, text_of};

pub(super) fn open(text: Text, options: &TableOptions, expected: Option<&Variables>) -> Result<Table> {
    let mut blocks = Blocks::new(text);
    blocks.fill_until(|head| !head.is_empty())?;
    ensure!(!blocks.head.is_empty(), NO_ROWS);
    if blocks.head.len() == 1 && !blocks.counts_rows {
        let (bytes, position, _) = blocks.head[0].clone();
        let text = json::quote_non_finite(&bytes)?;
        let document = json::parse(&text, position)?;
        if frame::may_be_frame(&document, options.is_matrix, expected) {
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
    if let Some(expected) = expected.filter(|expected| expected.is_named() && options.blanks != Blanks::Refuse) {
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
    let (mut keys, mut has_labels, mut starts_with_text) = (Keys::from_iter([ROW_NAME.to_owned()]), false, true);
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
