//! A table's columns, and choosing among them.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Blanks, Selection, TableOptions};
use crate::Variables;
use crate::wording::excerpt;
use crate::wording::{listed, nearest, plural};

pub(super) const NOT_UTF8: &str = "the text is not UTF-8; save the file as \"CSV UTF-8\", or convert it with iconv";

/// What the start of a table says about its columns.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// The name of the input, if messages need it.
    pub(super) source: Option<String>,
    /// Every column counts here, also an index.
    pub(super) width: usize,
    pub(super) header: Option<Vec<String>>,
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
    pub(super) options: TableOptions,
    pub(super) rows: Option<u64>,
    pub(in crate::format) may_start_with_header: bool,
    pub(in crate::format) npy_axes: Option<usize>,
}

/// A name as it compares when letter case and padding are ignored.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase()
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

    fn first(&self) -> usize {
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
            Some(name) => excerpt(name),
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
            let name =
                self.name(column).with_context(|| format!("{} has no name in the header", self.describe(column)))?;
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

    /// A column for each of `variables`: by name if both sides have names, else by position among
    /// those that are not `reserved`.
    pub fn select_for(&self, variables: &Variables, reserved: &[usize]) -> Result<Selection> {
        self.select_among(variables, reserved, false).map(|(selection, _)| selection)
    }

    /// The same, but names may be absent as long as one is there. Gives the variables that have a column too.
    pub fn select_any(&self, variables: &Variables, reserved: &[usize]) -> Result<(Selection, Vec<usize>)> {
        self.select_among(variables, reserved, true)
    }

    fn select_among(
        &self,
        variables: &Variables,
        reserved: &[usize],
        may_lack: bool,
    ) -> Result<(Selection, Vec<usize>)> {
        let select = || {
            let header = self.header.as_ref().filter(|_| variables.is_named());
            let found = header.map(|_| self.find_all(variables.names())).transpose()?.unwrap_or_default();
            let is_numbered =
                |header: &Vec<String>| (self.first()..self.width).all(|i| header[i] == (i - self.first()).to_string());
            if header.is_none_or(|header| is_numbered(header) && found.contains(&None)) {
                return Ok((
                    Selection::new(self.clone(), self.by_position(variables.count(), reserved)?, false),
                    (0..variables.count()).collect(),
                ));
            }
            let (mut columns, mut chosen, mut present) = (self.clone(), Vec::new(), Vec::new());
            let may_come =
                self.may_gain_keys && self.options.blanks == if may_lack { Blanks::Keep } else { Blanks::Skip };
            for (position, (name, column)) in variables.names().zip(&found).enumerate() {
                if column.is_none() && (!(may_lack || may_come) || found.iter().all(Option::is_none)) {
                    return Err(self.not_found(name, may_lack && found.len() > 1));
                }
                if column.is_none() && may_come {
                    columns.header.iter_mut().for_each(|header| header.push(name.to_owned()));
                    columns.width += 1;
                }
                if let Some(column) = column.or(may_come.then_some(columns.width - 1)) {
                    chosen.push(column);
                    present.push(position);
                }
            }
            Ok((Selection::new(columns, chosen, false), present))
        };
        self.in_source(select())
    }

    fn by_position(&self, dim: usize, reserved: &[usize]) -> Result<Vec<usize>> {
        let chosen: Vec<usize> = (self.first()..self.width).filter(|column| !reserved.contains(column)).collect();
        let beside = if chosen.len() < self.count() { " beside the id" } else { "" };
        ensure!(
            chosen.len() == dim,
            "the table has {}{beside} for {}; columns go by position unless both they and the variables have names",
            plural(chosen.len(), "column"),
            plural(dim, "variable")
        );
        Ok(chosen)
    }

    /// The column with this name or position. An unnamed index is called `index`.
    pub fn find(&self, text: &str) -> Result<usize> {
        let by_name =
            self.header.as_ref().map(|_| self.find_all([text].into_iter())).transpose()?.and_then(|found| found[0]);
        let found = match (by_name, text.parse::<usize>()) {
            (Some(column), _) => Ok(column),
            (_, Ok(position)) if position < self.count() => Ok(position + self.first()),
            (_, Ok(position)) => {
                Err(anyhow!("there is no position {position} among {}", plural(self.count(), "column")))
            }
            _ if self.has_index && (["", "index"].contains(&text) || self.name(0) == Some(text)) => Ok(0),
            _ => Err(self.not_found(text, false)),
        };
        self.in_source(found)
    }

    fn find_all<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<Vec<Option<usize>>> {
        let (header, names) = (self.header.as_deref().unwrap_or_default(), Vec::from_iter(names));
        let mut similar: HashMap<String, Vec<usize>> = HashMap::new();
        (self.first()..self.width).for_each(|column| similar.entry(folded(&header[column])).or_default().push(column));
        let (mut users, exact_names) = (vec![None; self.width], HashSet::<&str>::from_iter(names.iter().copied()));
        let find = |&name: &&'a str| {
            let similar = similar.get(&folded(name)).map_or(&[][..], Vec::as_slice);
            let among = |is_match: &dyn Fn(&str) -> bool| {
                Vec::from_iter(similar.iter().copied().filter(|&column| is_match(&header[column])))
            };
            let matches = Some(among(&|own| own == name))
                .filter(|exact| !exact.is_empty())
                .unwrap_or_else(|| among(&|own| !exact_names.contains(own)));
            if let [first, second, ..] = matches[..] {
                bail!("both {} and {} match '{name}'", self.describe(first), self.describe(second));
            }
            if let Some(other) = matches.first().and_then(|&column| users[column].replace(name)) {
                bail!("only {} matches both '{other}' and '{name}'", self.describe(matches[0]));
            }
            Ok(matches.first().copied())
        };
        names.iter().map(find).collect()
    }

    fn not_found(&self, name: &str, or_any_other: bool) -> anyhow::Error {
        let Some(header) = &self.header else {
            return anyhow!("the table has no header, so its columns have only positions");
        };
        let header = &header[self.first()..];
        let help = if !name.is_ascii() && header.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            NOT_UTF8.to_owned()
        } else if let Some(nearest) = nearest(name, header.iter().map(String::as_str)) {
            format!("the nearest is '{nearest}'")
        } else {
            format!("the columns are {}", listed(header.iter().map(String::as_str)))
        };
        anyhow!(
            "there is no column '{name}'{}; {help}",
            if or_any_other { ", and none for any other variable" } else { "" }
        )
    }
}
