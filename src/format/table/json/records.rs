//! Reading the cells of JSON rows.

use std::borrow::Cow;
use std::cell::LazyCell;

use anyhow::{Context, Result, bail, ensure};
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde_json::value::RawValue;

use super::blocks::{records, strings};
use crate::format::Cause;
use crate::format::json::{self, Node, ROW_NAME, Shallow};
use crate::format::number::{is_missing, parse};
use crate::format::table::folded;
use crate::format::table::record::{BadCell, Record};
use crate::format::table::rows::Plain;
use crate::format::table::{Block, Parser, Rows, Selection, summary};
use crate::wording::plural;

pub type Keys = IndexSet<String, FixedState>;
type Names = foldhash::HashMap<String, usize>;

pub enum Records {
    Lists,
    /// The keys of the first rows, bare and in quotes.
    Objects {
        keys: Keys,
        quoted: Vec<String>,
    },
}

impl Parser for Records {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let quoted = if let Self::Objects { quoted, .. } = self { Some(&quoted[..]) } else { None };
        rows.has_types = true;
        let width = quoted.map_or(selection.columns.width, <[String]>::len);
        let named = |&column: &usize| Some((folded(selection.columns.name(column)?), column));
        let by_name = LazyCell::new(|| Names::from_iter(selection.chosen.iter().filter_map(named)));
        let mut records = records(block);
        while let Some((bytes, position, place)) = records.next() {
            let is_plain = rows.push_plain(selection, place, |row| {
                json::plain_row(bytes, width, quoted, |column, value, text| match value {
                    Some(_) => row.put(column, value, text, true),
                    None => put_other(row, column, selection.roles[column], text),
                })
            });
            if is_plain {
                continue;
            }
            let text = json::quote_non_finite(bytes)?;
            let cells = self.cells(json::parse(&text, position)?, selection, &by_name);
            let cells = Cells(cells.with_context(|| format!("{} {place}", selection.columns.unit))?);
            if let Some(label) = cells.0.iter().flatten().find(|cell| is_text(cell)) {
                let later = records.clone().map(|(next, ..)| strings(next).any(summary::is_statistic));
                summary::check(selection, place, &text_of(label).0, || block.is_last && summary::ends_table(later))?;
            }
            rows.push(selection, place, &cells)?;
        }
        Ok(())
    }
}

/// For a cell of a usual row that is no bare number.
fn put_other(row: &mut Plain, column: usize, (slot, is_kept): (Option<usize>, bool), cell: &[u8]) -> Option<()> {
    let text = match cell {
        b"null" => return row.put(column, None, cell, true),
        [b'"', text @ .., _] if !text.contains(&b'\\') => Cow::Borrowed(text),
        [b'"', ..] => serde_json::from_slice::<String>(cell).ok()?.into_bytes().into(),
        _ => return (slot.is_none() && !is_kept).then_some(()),
    };
    match slot {
        Some(_) => row.put(column, Some(parse(&text).filter(|value| value.is_finite())?), &text, false),
        None => row.put(column, None, &text, false).filter(|()| !summary::is_summary(&text)),
    }
}

impl Records {
    /// `by_name` has the chosen columns under their folded names.
    fn cells<'a>(
        &self,
        record: Shallow<'a>,
        selection: &Selection,
        by_name: &Names,
    ) -> Result<Vec<Option<&'a RawValue>>> {
        let width = selection.columns.width;
        match (record, self) {
            (Node::List(cells), Self::Lists) => {
                ensure!(cells.len() == width, "found {}, but the first row has {width}", plural(cells.len(), "value"));
                Ok(cells.into_iter().map(Some).collect())
            }
            (Node::Object(entries), Self::Objects { keys, .. }) => {
                let (mut cells, mut strays) = (vec![None; width], Vec::new());
                for (key, value) in &entries {
                    let awaited = || (keys.len() < width).then(|| by_name.get(&folded(key)).copied())?;
                    let column = keys.get_index_of(&**key).or_else(|| awaited().filter(|&column| column >= keys.len()));
                    match column {
                        Some(column) => ensure!(cells[column].replace(*value).is_none(), "'{key}' is given twice"),
                        None if selection.takes_all && key != ROW_NAME => {
                            return Err(Cause::LateKey.fault(format!("'{key}' is not in the first rows")));
                        }
                        None => {}
                    }
                    strays.extend(column.is_none_or(|column| selection.roles[column].0.is_none()).then_some(key));
                }
                let has_blanks = selection.chosen.iter().any(|&column| cells[column].is_none());
                for key in strays.into_iter().filter(|_| has_blanks) {
                    let blank = by_name.get(&folded(key)).filter(|&&column| cells[column].is_none());
                    if let Some(name) = blank.and_then(|&column| selection.columns.name(column)) {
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
    let text = json::string(cell).map_or(cell.get().as_bytes().into(), |text| Cow::Owned(text.into_bytes()));
    parse(&text).ok_or_else(|| if is_missing(text.trim_ascii()) { BadCell::Missing } else { BadCell::Text })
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
