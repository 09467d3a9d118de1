//! The layouts that are one document and no sequence of rows, rewritten as a list for each row.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde_json::value::RawValue;

use crate::Variables;
use crate::format::Cause;
use crate::format::json::{self, Node, ROW_NAME, Shallow, write_string};
use crate::format::table::Orientation;
use crate::format::table::folded;
use crate::wording::plural;

pub struct Frame {
    /// A JSON list of rows. If `has_labels`, each starts with its label.
    pub rows: Vec<u8>,
    pub header: Option<Vec<String>>,
    pub has_labels: bool,
}

/// Those of the expected variables, folded.
type Names = IndexSet<String>;
type Entries<'a> = Vec<(Cow<'a, str>, &'a RawValue)>;

/// Whether the document would be a whole table, if no other came after it.
pub fn may_be_frame(document: &Shallow, is_matrix: bool, expected: Option<&Variables>) -> bool {
    match document {
        Node::Object(entries) if entries.iter().all(is_nested) => !entries.is_empty(),
        Node::Object(entries) if named_series(entries).is_some() => true,
        // A Series, as pandas saves it by default.
        Node::Object(entries) => {
            let is_cell = |entry: &(Cow<str>, _)| !is_nested(entry) && entry.0.parse::<i64>().is_ok();
            !is_matrix && expected.is_none() && entries.len() > 1 && entries.iter().all(is_cell)
        }
        Node::List(items) => items.len() > 1 && expected.is_none_or(|expected| expected.count() == 1),
        _ => false,
    }
}

/// The name, labels and values of a Series in pandas' `split` layout.
fn named_series<'a>(entries: &Entries<'a>) -> Option<(Option<String>, Vec<String>, &'a RawValue)> {
    let [(key, name), _, _] = &entries[..] else { return None };
    let (index, data) = (key == "name").then(|| json::series(entries))??;
    Some((json::string(name), index, data))
}

fn is_nested((_, value): &(Cow<str>, &RawValue)) -> bool {
    value.get().starts_with(['[', '{'])
}

fn column<'a>(items: impl IntoIterator<Item = &'a RawValue>, name: Option<String>) -> Frame {
    Frame {
        rows: write(items.into_iter().map(|item| [item.get()]), None),
        header: name.map(|name| vec![name]),
        has_labels: false,
    }
}

pub fn read(document: &Shallow, orientation: Option<Orientation>, expected: Option<&Variables>) -> Result<Frame> {
    let Node::Object(entries) = document else {
        let items = if let Node::List(items) = document { &items[..] } else { &[] };
        return Ok(column(items.iter().copied(), None));
    };
    if let Some((name, index, data)) = named_series(entries) {
        let values = items(data)?;
        ensure!(values.len() == index.len(), "`index` and `data` differ in length");
        return Ok(column(values, name));
    } else if !is_nested(&entries[0]) {
        return Ok(column(entries.iter().map(|&(_, value)| value), None));
    }
    let find = |key: &str| entries.iter().find(|(own, _)| own == key).map(|&(_, value)| value);
    let names = Names::from_iter(expected.iter().flat_map(|expected| expected.names()).map(folded));
    match (find("columns"), find("schema"), find("data")) {
        (Some(columns), _, Some(data)) => split(labels(columns)?, find("index").map(labels).transpose()?, data),
        (_, Some(schema), Some(data)) if schema.get().starts_with('{') => table(schema, data, &names),
        // Records under one key, as services and benchmark tools wrap them.
        _ if let [(_, data)] = entries[..]
            && data.get().strip_prefix('[').is_some_and(|items| items.trim_ascii_start().starts_with('{')) =>
        {
            let (columns, rows) = grid(&cells(data)?)?;
            Ok(with_index(rows, columns, ROW_NAME))
        }
        _ => keyed(entries, orientation, &names),
    }
}

/// pandas' `split`.
fn split(columns: Vec<String>, index: Option<Vec<String>>, data: &RawValue) -> Result<Frame> {
    let rows = items(data)?.into_iter().map(|row| Ok(Vec::from_iter(items(row)?.into_iter().map(RawValue::get))));
    let rows = rows.collect::<Result<Vec<_>>>()?;
    if let Some(number) = rows.iter().position(|row| row.len() != columns.len()) {
        bail!(
            "row {}: found {} for {}",
            number + 1,
            plural(rows[number].len(), "value"),
            plural(columns.len(), "column")
        );
    }
    ensure!(index.as_ref().is_none_or(|index| index.len() == rows.len()), "`index` and `data` differ in length");
    Ok(labelled(rows, columns, index))
}

/// pandas' `table`. Its index labels the rows, unless it is a variable.
fn table(schema: &RawValue, data: &RawValue, names: &Names) -> Result<Frame> {
    let key =
        cells(schema)?.into_iter().find(|(key, _)| key == "primaryKey").map(|(_, key)| labels(key)).transpose()?;
    let (columns, rows) = grid(&cells(data)?)?;
    Ok(match key.as_deref() {
        Some([key]) if !names.contains(&folded(key)) => with_index(rows, columns, key),
        _ => labelled(rows, columns, None),
    })
}

/// The column of this name labels the rows, if there is one.
fn with_index(mut rows: Vec<Vec<&str>>, mut columns: Vec<String>, index: &str) -> Frame {
    let Some(place) = columns.iter().position(|column| column == index) else { return labelled(rows, columns, None) };
    columns[..=place].rotate_right(1);
    rows.iter_mut().for_each(|row| row[..=place].rotate_right(1));
    Frame { rows: write(rows, None), header: Some(columns), has_labels: true }
}

fn keyed(entries: &Entries, orientation: Option<Orientation>, names: &Names) -> Result<Frame> {
    let (outer, (inner, lines)) = (Vec::from_iter(entries.iter().map(|(key, _)| key.to_string())), grid(entries)?);
    let is_name = |key: &String| names.contains(&folded(key));
    let has_name = |keys: &[String]| keys.iter().any(is_name);
    let are_names = |keys: &[String]| keys.iter().all(is_name);
    let are_integers = |keys: &[String]| keys.iter().all(|key| key.parse::<i64>().is_ok());
    let has_keys = entries[0].1.get().starts_with('{');
    // Numbers may name either level. The outer ones are columns by default, but a table mostly has more rows.
    let may_be_rows =
        has_keys && (1..outer.len()).contains(&inner.len()) && are_integers(&outer) && are_integers(&inner);
    let unsure = |keys: &str| {
        Cause::Orientation.fault(format!("the JSON is keyed by {keys} on both levels, so either could be the columns"))
    };
    let is_by_row = match orientation {
        Some(orientation) => orientation == Orientation::Index,
        None if may_be_rows && has_name(&outer) && are_names(&inner) && !are_names(&outer) => {
            return Err(unsure("numbers"));
        }
        None if has_name(&outer) || has_name(&inner) => !has_name(&outer),
        None if may_be_rows && inner[0] != "0" => return Err(unsure("numbers")),
        None if are_integers(&inner) || are_integers(&outer) => !are_integers(&inner),
        None => return Err(unsure("text")),
    };
    if is_by_row {
        return Ok(labelled(lines, inner, Some(outer)));
    }
    let rows = (0..inner.len()).map(|row| lines.iter().map(move |line| line[row]));
    if outer.iter().any(|key| key == ROW_NAME) {
        return Ok(with_index(rows.map(Vec::from_iter).collect(), outer, ROW_NAME));
    }
    Ok(labelled(rows, outer, has_keys.then_some(inner)))
}

/// The inner keys, and the cells of each entry in their order.
fn grid<'a>(entries: &Entries<'a>) -> Result<(Vec<String>, Vec<Vec<&'a str>>)> {
    let (mut keys, mut lines) = (IndexSet::<_, foldhash::fast::FixedState>::default(), Vec::<Vec<Option<&str>>>::new());
    for (outer, inner) in entries {
        let mut line = Vec::new();
        if inner.get().starts_with('[') {
            line.extend(items(inner)?.into_iter().map(|cell| Some(cell.get())));
            let (found, first) = (plural(line.len(), "value"), keys.len());
            ensure!(lines.is_empty() || line.len() == first, "'{outer}' has {found}, but the first column has {first}");
            keys.extend((first..line.len()).map(|index| Cow::Owned(index.to_string())));
        } else {
            let cells = cells(inner)?;
            keys.reserve(cells.len().saturating_sub(keys.len()));
            for (place, (key, value)) in cells.into_iter().enumerate() {
                // Mostly all have their keys in one order.
                let index = if keys.get_index(place) == Some(&key) { place } else { keys.insert_full(key).0 };
                line.resize(keys.len(), None);
                ensure!(line[index].replace(value.get()).is_none(), "in '{outer}', '{}' is given twice", keys[index]);
            }
        }
        crate::covariance::check_entries(lines.len(), keys.len())
            .ok()
            .context("the keys differ too much to make a table")?;
        lines.push(line);
    }
    let filled = |line: Vec<Option<&'a str>>| {
        (0..keys.len()).map(|index| line.get(index).copied().flatten().unwrap_or("null")).collect()
    };
    let lines = lines.into_iter().map(filled).collect();
    Ok((keys.into_iter().map(Cow::into_owned).collect(), lines))
}

fn labelled<'a>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>,
    columns: Vec<String>,
    labels: Option<Vec<String>>,
) -> Frame {
    let header = labels.as_ref().map(|_| ROW_NAME.to_owned()).into_iter().chain(columns).collect();
    Frame { rows: write(rows, labels.as_deref()), header: Some(header), has_labels: labels.is_some() }
}

fn write<'a>(rows: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>, labels: Option<&[String]>) -> Vec<u8> {
    let mut text = vec![b'['];
    for (index, row) in rows.into_iter().enumerate() {
        text.extend(if index == 0 { &b"["[..] } else { b",[" });
        labels.inspect(|labels| write_string(&mut text, &labels[index]));
        for (place, cell) in row.into_iter().enumerate() {
            text.extend((place > 0 || labels.is_some()).then_some(b','));
            text.extend_from_slice(cell.as_bytes());
        }
        text.push(b']');
    }
    text.push(b']');
    text
}

/// The values of an object or list, with their keys or positions.
fn cells(raw: &RawValue) -> Result<Entries<'_>> {
    Ok(match Shallow::of(raw)? {
        Node::Object(entries) => entries,
        Node::List(items) => {
            items.into_iter().enumerate().map(|(index, value)| (index.to_string().into(), value)).collect()
        }
        _ => bail!("expected a list, but found {}", json::describe(raw)),
    })
}

/// The same without them.
fn items(raw: &RawValue) -> Result<Vec<&RawValue>> {
    serde_json::from_str(raw.get()).or_else(|_| Ok(cells(raw)?.into_iter().map(|(_, value)| value).collect()))
}

fn labels(raw: &RawValue) -> Result<Vec<String>> {
    Ok(items(raw)?.into_iter().map(json::label).collect())
}
