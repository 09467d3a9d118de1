//! A table's columns, and choosing among them.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use crate::Variables;
use crate::format::input::excerpt;
use crate::wording::{nearest, plural};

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
    pub(super) skip_missing: bool,
    pub(super) rows: Option<u64>,
    pub(in crate::format) may_start_with_header: bool,
    pub(in crate::format) npy_axes: Option<usize>,
}

/// The columns to read as numbers, and the one to read as an id.
pub struct Selection {
    pub(super) columns: Columns,
    pub(super) chosen: Vec<usize>,
    /// For each column, its place among the chosen ones.
    pub(super) slots: Vec<Option<usize>>,
    pub(super) id: Option<usize>,
    /// Whether no column was picked by name, so that one that turns up late would be lost.
    pub(super) takes_all: bool,
    /// Whether this is a flag's vector or matrix, which may hold infinities and has no flags of its own.
    pub(super) is_matrix: bool,
    /// Whether the rows are pooled, so that one that sums them up would go unseen.
    pub(super) refuses_totals: bool,
}

impl Selection {
    /// Only those of the chosen columns that are at these places among them.
    #[must_use]
    pub fn narrowed(&self, places: &[usize]) -> Self {
        self.columns.selection(places.iter().map(|&place| self.chosen[place]).collect(), self.id, self.takes_all)
    }
}

/// A name as it compares when letter case and padding are ignored.
pub(super) fn folded(name: &str) -> String {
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
        self.rows.filter(|_| !self.skip_missing)
    }

    /// What [`Rows::places`](super::Rows::places) count: "line" or "row".
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    fn first(&self) -> usize {
        usize::from(self.has_index)
    }

    pub(super) fn name(&self, column: usize) -> Option<&str> {
        Some(self.header.as_ref()?[column].as_str()).filter(|name| !name.trim().is_empty())
    }

    pub(super) fn describe(&self, column: usize) -> String {
        let number = self.margin + column + 1;
        match self.name(column).map(excerpt) {
            Some(name) if self.is_keyed => format!("column '{name}'"),
            Some(name) => format!("column {number} ('{name}')"),
            None => format!("column {number}"),
        }
    }

    /// How `--drop` would name the column.
    pub(super) fn selector(&self, column: usize) -> String {
        match self.name(column) {
            Some(name) if name.chars().all(|c| c.is_alphanumeric() || c == '_') => excerpt(name),
            Some(name) => format!("'{}'", excerpt(name)),
            None => (column - self.first()).to_string(),
        }
    }

    pub(super) fn in_source<T>(&self, result: Result<T>) -> Result<T> {
        match &self.source {
            Some(name) => result.with_context(|| name.clone()),
            None => result,
        }
    }

    fn selection(&self, chosen: Vec<usize>, id: Option<usize>, takes_all: bool) -> Selection {
        let mut slots = vec![None; self.width];
        chosen.iter().enumerate().for_each(|(slot, &column)| slots[column] = Some(slot));
        Selection { columns: self.clone(), chosen, slots, id, takes_all, is_matrix: false, refuses_totals: false }
    }

    /// The columns that `keep` lists, or all but those that `drop` lists, and their names.
    pub fn select(&self, keep: Option<&str>, drop: Option<&str>) -> Result<(Selection, Variables)> {
        let select = || {
            let positions = match (keep, drop) {
                (Some(keep), _) => self.selectable()?.select(keep).context("--keep")?,
                (None, Some(drop)) => {
                    self.selectable().and_then(|all| Ok(all.complement(&all.select(drop)?))).context("--drop")?
                }
                (None, None) => (0..self.count()).collect(),
            };
            ensure!(!positions.is_empty(), "no column is left");
            let chosen: Vec<usize> = positions.into_iter().map(|position| position + self.first()).collect();
            let variables = match self.names_of(&chosen)? {
                Some(names) => Variables::named(names).context("in the header")?,
                None => Variables::unnamed(chosen.len()),
            };
            Ok((Selection { refuses_totals: true, ..self.selection(chosen, None, keep.is_none()) }, variables))
        };
        self.in_source(select())
    }

    /// Columns whose names are empty or repeated can still be picked by position, or left out.
    fn selectable(&self) -> Result<Variables> {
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
        let selection = self.selection(chosen, self.has_index.then_some(0), true);
        Ok((Selection { is_matrix: true, ..selection }, labels))
    }

    /// A column for each of `variables`: by name if both sides have names, else by position.
    pub fn select_for(&self, variables: &Variables, id: Option<&str>) -> Result<Selection> {
        let select = || {
            let id = id.map(|id| self.find_id(id).context("--id")).transpose()?;
            let is_numbered =
                |header: &[String]| (self.first()..self.width).all(|i| header[i] == (i - self.first()).to_string());
            let chosen = match &self.header {
                Some(header) if variables.is_named() => match self.find_all(variables.names()) {
                    Err(_) if is_numbered(header) => self.by_position(variables.count(), id),
                    found => found,
                },
                _ => self.by_position(variables.count(), id),
            };
            Ok(self.selection(chosen?, id, false))
        };
        self.in_source(select())
    }

    fn by_position(&self, dim: usize, id: Option<usize>) -> Result<Vec<usize>> {
        let chosen: Vec<usize> = (self.first()..self.width).filter(|&column| Some(column) != id).collect();
        let beside = if chosen.len() < self.count() { " beside the id" } else { "" };
        ensure!(
            chosen.len() == dim,
            "the table has {}{beside}, but the spec has {}; columns go by position unless the table has a header \
             and the spec has names",
            plural(chosen.len(), "column"),
            plural(dim, "variable")
        );
        Ok(chosen)
    }

    fn find_id(&self, id: &str) -> Result<usize> {
        let by_name = self.find_all([id].into_iter()).map(|found| found[0]);
        match id.parse::<usize>() {
            _ if by_name.is_ok() => by_name,
            Ok(position) if position < self.count() => Ok(position + self.first()),
            Ok(position) => bail!("there is no position {position} among {}", plural(self.count(), "column")),
            Err(_) if self.has_index && ["", "index"].contains(&id) => Ok(0),
            Err(_) => by_name,
        }
    }

    fn find_all<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<Vec<usize>> {
        let header = self.header.as_ref().context("the table has no header, so its columns have only positions")?;
        let mut similar: HashMap<String, Vec<usize>> = HashMap::new();
        (self.first()..self.width).for_each(|column| similar.entry(folded(&header[column])).or_default().push(column));
        let mut users: Vec<Option<&str>> = vec![None; self.width];
        let mut find = |name: &'a str| {
            let similar = similar.get(&folded(name)).ok_or_else(|| self.not_found(name, &header[self.first()..]))?;
            let exact: Vec<usize> = similar.iter().copied().filter(|&column| header[column] == name).collect();
            let matches = if exact.is_empty() { similar } else { &exact };
            if let [first, second, ..] = matches[..] {
                bail!("both {} and {} match '{name}'", self.describe(first), self.describe(second));
            }
            if let Some(other) = users[matches[0]].replace(name) {
                bail!("only {} matches both '{other}' and '{name}'", self.describe(matches[0]));
            }
            Ok(matches[0])
        };
        names.map(&mut find).collect()
    }

    fn not_found(&self, name: &str, header: &[String]) -> anyhow::Error {
        let help = if !name.is_ascii() && header.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            NOT_UTF8.to_owned()
        } else if let Some(nearest) = nearest(name, header.iter().map(String::as_str)) {
            format!("the nearest is '{nearest}'")
        } else {
            let shown: Vec<String> = header.iter().take(8).map(excerpt).collect();
            format!("the columns are {}{}", shown.join(", "), if header.len() > 8 { ", …" } else { "" })
        };
        anyhow::anyhow!("there is no column '{name}'; {help}")
    }
}
