//! Reading the cells of JSON rows.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde_json::value::RawValue;

use super::blocks::records;
use crate::format::Cause;
use crate::format::json::{self, Node, ROW_NAME, Shallow};
use crate::format::number::{is_missing, parse};
use crate::format::table::folded;
use crate::format::table::rows::{BadCell, Record};
use crate::format::table::{Block, Parser, Rows, Selection, summary};
use crate::wording::plural;

pub enum Records {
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

pub fn is_text(cell: &RawValue) -> bool {
    cell.get().starts_with('"') && matches!(number(cell), Err(BadCell::Text))
}

pub fn text_of(cell: &RawValue) -> (Cow<'_, [u8]>, bool) {
    match json::string(cell) {
        Some(text) => (text.into_bytes().into(), false),
        None => (cell.get().as_bytes().into(), !cell.get().contains(['\n', '\r'])),
    }
}
