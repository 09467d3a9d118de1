//! A table's columns, and choosing among them.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::{Blanks, Selection, TableOptions};
use crate::Variables;
use crate::wording::excerpt;

pub(super) const NOT_UTF8: &str = "the text is not UTF-8; save the file as \"CSV UTF-8\", or convert it with iconv";

/// What the start of a table says about its columns.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// The name of the input, if messages need it.
    pub(super) source: Option<String>,
    /// Every column counts here, also an index.
    pub(super) width: usize,
    pub(super) header: Option<Vec<String>>,
    pub(super) is_header_a_comment: bool,
    /// Whether the first column is the row index that pandas and R add, which is no variable.
    pub(super) has_index: bool,
    /// Whether cells are found by key, so that they have no position in their row.
    pub(super) is_keyed: bool,
    /// The empty columns before the first.
    pub(super) margin: usize,
    /// What messages count: "line" or "row".
    pub(super) unit: &'static str,
    /// Whether a later row may have a key that the first ones lack.
    pub(super) may_gain_keys: bool,
    pub(super) is_single_precision: bool,
    /// What each holds in the first rows, if the format has no types to say so.
    pub(super) kinds: Vec<ColumnKind>,
    pub(super) options: TableOptions,
    pub(super) rows: Option<u64>,
    pub(in crate::format) may_start_with_header: bool,
    pub(in crate::format) npy_axes: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColumnKind {
    Numbers,
    /// Some cells would pass for numbers and others not, as addresses and versions do.
    Codes,
    Text,
}

impl Columns {
    pub(super) fn new(width: usize, header: Option<Vec<String>>, unit: &'static str) -> Self {
        Self { width, header, unit, ..Self::default() }
    }

    /// The number of columns, without an index.
    pub fn count(&self) -> usize {
        self.width - self.first()
    }

    /// The number of rows, if that is known before they are read.
    pub fn rows(&self) -> Option<u64> {
        self.rows.filter(|_| self.options.blanks != Blanks::Skip)
    }

    /// What [`Rows::places`](super::Rows::places) count: "line" or "row".
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    pub(super) fn first(&self) -> usize {
        usize::from(self.has_index)
    }

    /// Every column, also an index.
    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.width
    }

    /// Whether the first column labels the rows, and so is no variable.
    pub fn has_index(&self) -> bool {
        self.has_index
    }

    /// Whether the first rows show that a column is not one of numbers, though a cell of it may look like one.
    pub fn is_text(&self, column: usize) -> bool {
        self.kinds.get(column).is_some_and(|&kind| kind != ColumnKind::Numbers)
    }

    /// Whether there is a header.
    pub fn are_named(&self) -> bool {
        self.header.is_some()
    }

    /// A column's name, if it has one.
    pub fn name(&self, column: usize) -> Option<&str> {
        Some(self.header.as_ref()?[column].as_str()).filter(|name| !name.trim().is_empty())
    }

    pub(in crate::format) fn describe(&self, column: usize) -> String {
        let number = self.margin + column + 1;
        match self.name(column).map(excerpt) {
            Some(name) if self.is_keyed => format!("column '{name}'"),
            Some(name) => format!("column {number} ('{name}')"),
            None => format!("column {number}"),
        }
    }

    /// How a list of variables would name the column.
    pub(super) fn selector(&self, column: usize) -> String {
        match self.name(column) {
            Some(name) => name.to_owned(),
            None => (column - self.first()).to_string(),
        }
    }

    /// Names the input in an error.
    pub fn in_source<T>(&self, result: Result<T>) -> Result<T> {
        match &self.source {
            Some(name) => result.with_context(|| name.clone()),
            None => result,
        }
    }

    /// The columns at these positions, which skip an index, and their names. With `takes_all`, none was picked by name.
    pub fn select(&self, positions: &[usize], takes_all: bool) -> Result<(Selection, Variables)> {
        let select = || {
            ensure!(!positions.is_empty(), "no column is left");
            let chosen: Vec<usize> = positions.iter().map(|position| position + self.first()).collect();
            let variables = match self.names_of(&chosen)? {
                Some(names) => Variables::named(names).context("in the header")?,
                None => Variables::unnamed(chosen.len()),
            };
            Ok((Selection::new(self.clone(), chosen, takes_all), variables))
        };
        self.in_source(select())
    }

    /// All columns but an index, whatever their names.
    pub fn select_all(&self) -> Selection {
        Selection::new(self.clone(), (self.first()..self.width).collect(), false)
    }

    /// The positions of all columns but these.
    pub fn positions_without(&self, columns: &[usize]) -> Vec<usize> {
        (0..self.count()).filter(|position| !columns.contains(&(position + self.first()))).collect()
    }

    /// The columns without an index. One whose name is empty or repeated can still be picked by position.
    pub fn selectable(&self) -> Result<Variables> {
        let Some(header) = &self.header else { return Ok(Variables::unnamed(self.count())) };
        let mut uses: HashMap<&str, usize> = HashMap::new();
        header.iter().for_each(|name| *uses.entry(name).or_default() += 1);
        let distinct = |column: usize| match self.name(column) {
            Some(name) if uses[name] == 1 => name.to_owned(),
            name => format!("{} (position {})", name.unwrap_or_default(), column - self.first()),
        };
        Ok(Variables::named((self.first()..self.width).map(distinct))?)
    }

    fn names_of(&self, chosen: &[usize]) -> Result<Option<Vec<String>>> {
        let name = |&column: &usize| {
            let unnamed = || format!("{} has no name in the header; name it, or leave it out", self.describe(column));
            let name = self.name(column).with_context(unnamed)?;
            ensure!(!name.contains(char::REPLACEMENT_CHARACTER), "{}: {NOT_UTF8}", self.describe(column));
            Ok(name.to_owned())
        };
        self.header.as_ref().map(|_| chosen.iter().map(name).collect()).transpose()
    }

    /// Every column, with the index as the id, and the header.
    pub(in crate::format) fn select_matrix(&self) -> Result<(Selection, Option<Vec<String>>)> {
        let chosen = Vec::from_iter(self.first()..self.width);
        let labels = self.names_of(&chosen)?;
        Ok((Selection::new(self.clone(), chosen, true).with_text(self.has_index.then_some(0)), labels))
    }
}
