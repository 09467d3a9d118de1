//! The variables of a Gaussian: how many, what they are called, and how users pick them.

use std::sync::Arc;

use indexmap::IndexSet;
use wildmatch::WildMatch;

use crate::error::require;
use crate::wording::{listed, nearest, plural};
use crate::{Error, MAX_VARIABLES, Result};

/// A number of variables, with or without names.
///
/// ```
/// let variables = gauss::Variables::named(["px", "py", "speed"])?;
/// assert_eq!(variables.select("speed,p*")?, [2, 0, 1]);
/// # Ok::<(), gauss::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Variables {
    count: usize,
    names: Option<Arc<IndexSet<String>>>,
    /// Positions would be ambiguous beside a name such as `2020`.
    has_integer_name: bool,
}

impl Variables {
    /// Variables that are known by position alone.
    pub fn unnamed(count: usize) -> Self {
        Self { count, names: None, has_integer_name: false }
    }

    /// Variables with distinct, non-empty names.
    pub fn named(names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let names = names.into_iter();
        let mut set = IndexSet::with_capacity(names.size_hint().0);
        for name in names {
            let (name, position) = (name.into(), set.len());
            require!(!name.trim().is_empty(), "the name at position {position} is empty");
            let (first, is_new) = set.insert_full(name);
            require!(is_new, "the name '{}' appears twice; names must be distinct", set[first]);
        }
        check_count(set.len())?;
        Ok(Self::from_set(set))
    }

    fn from_set(names: IndexSet<String>) -> Self {
        let has_integer_name = names.iter().any(|name| name.parse::<i64>().is_ok());
        Self { count: names.len(), names: Some(Arc::new(names)), has_integer_name }
    }

    /// These variables, called `x0`, `x1`, … if they have no names.
    pub(crate) fn or_default_names(&self) -> Result<Self> {
        if self.is_named() { Ok(self.clone()) } else { Self::named((0..self.count).map(|i| format!("x{i}"))) }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether they have names.
    pub fn is_named(&self) -> bool {
        self.names.is_some()
    }

    /// The names in order; none if the variables are unnamed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().flat_map(|names| names.iter().map(String::as_str))
    }

    /// The name at `position`, if there is one.
    pub fn name(&self, position: usize) -> Option<&str> {
        self.names.as_ref()?.get_index(position).map(String::as_str)
    }

    /// The position of the variable with exactly this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.as_ref()?.get_index_of(name)
    }

    /// The position of a name, or an error that suggests the nearest one.
    pub fn find_name(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| self.unknown(name))
    }

    /// The variable that a name or a position stands for. An exact name wins.
    pub fn find(&self, text: &str) -> Result<usize> {
        if let Some(position) = self.position(text).or_else(|| self.position(text.trim())) {
            return Ok(position);
        }
        let position = self.as_position(text).ok_or_else(|| self.unknown(text.trim()))?;
        let as_decimal = self.position(&format!("{position}.0")).filter(|&named| named != position);
        require!(as_decimal.is_none(), "{position} could be a position or the name '{position}.0'; give the full name");
        require!(position < self.count, "there is no position {}: {}", text.trim(), self.extent());
        Ok(position)
    }

    /// The variables in a comma list of names, positions, ranges (`2:5`) and globs (`px*`).
    pub fn select(&self, list: &str) -> Result<Vec<usize>> {
        let mut chosen = IndexSet::new();
        let mut rest = Some(list);
        let longest = self.names().filter(|name| name.contains(',')).map(str::len).max();
        while let Some(text) = rest {
            let item;
            (item, rest) = self.split_item(text, longest.unwrap_or(0));
            for position in self.expand(item)? {
                require!(chosen.insert(position), "{} is chosen twice", self.label(position));
            }
        }
        Ok(chosen.into_iter().collect())
    }

    /// Cuts at the first comma that is not part of a name such as `theta[1,2]`.
    fn split_item<'a>(&self, text: &'a str, longest: usize) -> (&'a str, Option<&'a str>) {
        let may_be_name = text.len() <= longest || !text.contains(',');
        let text = if may_be_name && self.position(text).is_some() { text } else { text.trim_start() };
        let mut ends = text.match_indices(',').map(|(end, _)| end).chain([text.len()]);
        let first = ends.next().unwrap_or(text.len());
        let names = ends.take_while(|&end| end <= longest);
        let end = names.filter(|&end| self.position(&text[..end]).is_some()).last().unwrap_or(first);
        (&text[..end], text.get(end + 1..))
    }

    fn expand(&self, item: &str) -> Result<Vec<usize>> {
        require!(!item.trim().is_empty(), "the list of variables has an empty entry");
        if let Some(position) = self.position(item).or_else(|| self.position(item.trim())) {
            return Ok(vec![position]);
        }
        let item = item.trim();
        if let Some((start, end)) = self.as_range(item) {
            require!(end <= self.count, "the range {item} runs past the end: {}", self.extent());
            require!(start < end, "the range {item} is empty: its end is not included");
            return Ok((start..end).collect());
        }
        if !item.contains(['*', '?']) || !self.is_named() {
            return Ok(vec![self.find(item)?]);
        }
        let glob = WildMatch::new(item);
        let found = self.names().enumerate().filter(|(_, name)| glob.matches(name));
        let found: Vec<usize> = found.map(|(position, _)| position).collect();
        require!(!found.is_empty(), "no name matches '{item}'; the names are {}", self.summary());
        Ok(found)
    }

    fn as_position(&self, text: &str) -> Option<usize> {
        let text = text.trim();
        let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        (is_digits && !self.has_integer_name).then(|| text.parse().unwrap_or(usize::MAX))
    }

    fn as_range(&self, text: &str) -> Option<(usize, usize)> {
        let (start, end) = text.split_once(':').filter(|_| !self.has_integer_name)?;
        let bound = |text: &str, open| if text.is_empty() { Some(open) } else { self.as_position(text) };
        Some((bound(start, 0)?, bound(end, self.count)?))
    }

    fn extent(&self) -> String {
        format!("positions run from 0 to {}", self.count.saturating_sub(1))
    }

    pub(crate) fn unknown(&self, name: &str) -> Error {
        let help = if !self.is_named() {
            format!("the variables have no names, and {}", self.extent())
        } else if self.has_integer_name && name.bytes().all(|byte| b"0123456789:".contains(&byte)) {
            format!("positions are off, because some names are integers: {}", self.summary())
        } else if name.contains(['+', '-', '*', '/'])
            && name.split(['+', '-', '*', '/']).any(|term| self.position(term.trim()).is_some())
        {
            return Error::NotAName(name.to_owned());
        } else if let Some(nearest) = nearest(name, self.names()) {
            format!("did you mean '{nearest}'?")
        } else {
            format!("the names are {}", self.summary())
        };
        Error::Invalid(format!("there is no variable '{name}'; {help}"))
    }

    /// The first few names, for a message.
    pub(crate) fn summary(&self) -> String {
        listed(self.names())
    }

    /// The positions that are not in `chosen`, rising.
    pub fn complement(&self, chosen: &[usize]) -> Vec<usize> {
        complement(self.count, chosen)
    }

    /// The variables at these positions, which must exist and be distinct.
    pub fn subset(&self, positions: &[usize]) -> Result<Self> {
        let mut seen = vec![false; self.count];
        for &position in positions {
            require!(position < self.count, "there is no position {position}: {}", self.extent());
            let is_repeat = std::mem::replace(&mut seen[position], true);
            require!(!is_repeat, "{} is given twice", self.label(position));
        }
        Ok(match &self.names {
            Some(names) => Self::from_set(positions.iter().map(|&i| names[i].clone()).collect()),
            None => Self::unnamed(positions.len()),
        })
    }

    /// Where each of these variables stands in `other`: by name if both have names, else in order.
    pub(crate) fn order_in(&self, other: &Self) -> Result<Vec<usize>> {
        if self.is_named() && other.is_named() {
            other.names().try_for_each(|name| self.find_name(name).map(drop))?;
            let find = |name| other.position(name).ok_or_else(|| Error::Invalid(format!("'{name}' is missing")));
            return self.names().map(find).collect();
        }
        require!(self.count == other.count, "expected {}, but found {}", plural(self.count, "variable"), other.count);
        Ok((0..self.count).collect())
    }
}

pub(crate) fn check_count(count: usize) -> Result<()> {
    if count > MAX_VARIABLES { Err(Error::TooManyVariables(count)) } else { Ok(()) }
}

pub(crate) fn complement(count: usize, chosen: &[usize]) -> Vec<usize> {
    let mut is_left = vec![true; count];
    chosen.iter().for_each(|&position| is_left[position] = false);
    (0..count).filter(|&position| is_left[position]).collect()
}
