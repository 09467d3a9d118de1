//! Finding the columns that names or variables stand for.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, anyhow, bail, ensure};

use super::columns::NOT_UTF8;
use super::{Blanks, Columns, Selection};
use crate::Variables;
use crate::wording::{listed, nearest, plural};

/// A name as it compares when letter case and padding are ignored.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

impl Columns {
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
        let mut chosen: Vec<usize> = (self.first()..self.width).filter(|column| !reserved.contains(column)).collect();
        let beside = if chosen.len() < self.count() { " beside the id" } else { "" };
        ensure!(
            chosen.len() == dim,
            "the table has {}{beside} for {}; columns go by position unless both they and the variables have names",
            plural(chosen.len(), "column"),
            plural(dim, "variable")
        );
        // pandas names columns by their positions, and JSON keeps keys in no order.
        let number = |&column: &usize| self.name(column)?.parse::<usize>().ok();
        if (0..dim).map(Some).eq(BTreeSet::from_iter(chosen.iter().map(number))) {
            chosen.sort_by_key(number);
        }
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

    /// The same as [`Columns::selectable`], but a name that differs from a `mentioned` one only in case or padding
    /// is spelt as that.
    pub fn spelt_as(&self, mentioned: &[&str]) -> Result<Variables> {
        let own = self.selectable()?;
        let (mut names, exact) = (Vec::from_iter(own.names()), HashSet::<&str>::from_iter(mentioned.iter().copied()));
        for &name in mentioned.iter().filter(|name| own.is_named() && own.position(name).is_none()) {
            let column = self.find_all([name].into_iter()).ok().and_then(|found| found[0]);
            let position =
                column.and_then(|column| own.position(self.name(column).filter(|own| !exact.contains(own))?));
            position.into_iter().for_each(|position| names[position] = name);
        }
        Ok(if own.is_named() { Variables::named(names)? } else { own })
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
