//! A vector or matrix from JSON: plain, or keyed by name as pandas and R write it.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use ndarray::{Array2, Axis};
use serde_json::value::RawValue;

use super::{Grid, Shape};
use crate::format::input::excerpt;
use crate::format::json::{self, Node, Position, ROW_NAME, Shallow};
use crate::format::number::read_finite;
use crate::parallel;
use crate::wording::plural;

impl Grid {
    /// One JSON value, or one row on each line.
    pub(super) fn from_json_text(bytes: &[u8]) -> Result<Self> {
        let text = json::quote_non_finite(bytes)?;
        let documents = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<Vec<&RawValue>, _>>();
        match documents {
            Ok(rows) if rows.len() > 1 => Self::from_json(&Node::List(rows)),
            _ => Self::from_json(&json::parse(&text, Position::START)?),
        }
    }

    pub(in crate::format) fn from_json(node: &Shallow) -> Result<Self> {
        match node {
            Node::Scalar(value) => match value.as_f64() {
                Some(value) => Ok(Self::number(value)),
                None => bail!("expected numbers, but found {}", excerpt(value.to_string())),
            },
            Node::List(items) => match items.first().context("the list is empty")?.get().as_bytes()[0] {
                b'[' => plain_matrix(&Vec::from_iter(items.iter().map(|item| item.get()))),
                b'{' => rows_by_name(items),
                _ => Ok(Self::list(numbers(items)?, None)),
            },
            Node::Object(entries) => by_column(entries),
            Node::Rows(rows) => plain_matrix(rows),
        }
    }
}

fn number(raw: &RawValue) -> Result<f64> {
    let text = raw.get();
    match fast_float2::parse::<f64, _>(text.trim_matches('"')) {
        // Text is no number, except that JSON has no other way to write an infinite bound.
        Ok(value) if value.is_infinite() || !text.starts_with('"') => Ok(value),
        _ => bail!("expected a number, but found {}", json::describe(raw)),
    }
}

fn numbers(items: &[&RawValue]) -> Result<Vec<f64>> {
    items.iter().enumerate().map(|(index, item)| number(item).with_context(|| format!("at position {index}"))).collect()
}

fn list_of_numbers(raw: &RawValue, length: usize) -> Result<Vec<f64>> {
    let Node::List(items) = Shallow::of(raw)? else { bail!("expected a list, but found {}", json::describe(raw)) };
    ensure!(items.len() == length, "it has {}, but the first has {length}", plural(items.len(), "number"));
    numbers(&items)
}

fn plain_matrix(rows: &[&str]) -> Result<Grid> {
    let in_row = |index: usize| format!("row {index}");
    let width = json::parse::<Vec<&RawValue>>(rows[0], Position::START).with_context(|| in_row(0))?.len();
    let careful = |index: usize| {
        let row = json::parse(rows[index], Position::START);
        row.and_then(|row| list_of_numbers(row, width)).with_context(|| in_row(index))
    };
    // Rows that are too short for their numbers must not cause a huge allocation.
    rows.iter().position(|row| row.len() < 2 * width).map(careful).transpose()?;
    let mut values = Array2::zeros((rows.len(), width));
    let rows_per_piece = (16_384 / width.max(1)).max(1);
    parallel::map_in_order(
        values.axis_chunks_iter_mut(Axis(0), rows_per_piece).enumerate(),
        |(piece, mut targets)| {
            for (mut target, index) in targets.rows_mut().into_iter().zip(piece * rows_per_piece..) {
                let target = target.as_slice_mut().unwrap_or_default();
                if quick_row(rows[index].as_bytes(), target).is_none() {
                    target.copy_from_slice(&careful(index)?);
                }
            }
            anyhow::Ok(())
        },
        Ok,
    )?;
    Ok(Grid::new(values, Shape::Matrix))
}

/// Fills `target` if the row is a list of just that many numbers.
fn quick_row(row: &[u8], target: &mut [f64]) -> Option<()> {
    let (mut rest, mut before) = (row, b'[');
    for value in target {
        (*value, rest) = read_finite(rest.strip_prefix(&[std::mem::replace(&mut before, b',')])?.trim_ascii_start())?;
        rest = rest.trim_ascii_start();
    }
    (rest == b"]").then_some(())
}

type Entries<'a> = Vec<(Cow<'a, str>, &'a RawValue)>;

fn object(raw: &RawValue) -> Result<Entries<'_>> {
    let Node::Object(entries) = Shallow::of(raw)? else {
        bail!("expected an object, but found {}", json::describe(raw))
    };
    Ok(entries)
}

fn keys(entries: &Entries) -> IndexSet<String> {
    entries.iter().map(|(key, _)| key.to_string()).filter(|key| key != ROW_NAME).collect()
}

/// The numbers of an object that must have exactly these keys, in their order.
fn in_order(entries: &Entries, keys: &IndexSet<String>) -> Result<Vec<f64>> {
    let mut values = vec![None; keys.len()];
    for (key, raw) in entries.iter().filter(|(key, _)| key != ROW_NAME) {
        let index =
            keys.get_index_of(key.as_ref()).with_context(|| format!("it has '{key}', but the first has not"))?;
        let value = number(raw).with_context(|| format!("at '{key}'"))?;
        ensure!(values[index].replace(value).is_none(), "'{key}' is given twice");
    }
    values.into_iter().zip(keys).map(|(value, key)| value.with_context(|| format!("'{key}' is missing"))).collect()
}

/// A list of objects.
fn rows_by_name(rows: &[&RawValue]) -> Result<Grid> {
    let columns = keys(&object(rows[0])?);
    let (mut values, mut names) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let entries = object(row).with_context(|| format!("row {index}"))?;
        values.extend(in_order(&entries, &columns).with_context(|| format!("row {index}"))?);
        names.push(entries.iter().find(|(key, _)| key == ROW_NAME).and_then(|(_, name)| json::string(name)));
    }
    let values = Array2::from_shape_vec((rows.len(), columns.len()), values)?;
    let (row_labels, column_labels) = (names.into_iter().collect(), Some(Vec::from_iter(columns)));
    Ok(Grid { row_labels, column_labels, ..Grid::new(values, Shape::Table) })
}

/// An object of numbers, or of columns that are lists or objects.
fn by_column(entries: &Entries) -> Result<Grid> {
    let first = Shallow::of(entries.first().context("the object is empty")?.1);
    let row_keys = if let Ok(Node::Object(cells)) = &first { Some(keys(cells)) } else { None };
    let mut values = Vec::new();
    for (key, raw) in entries {
        let column = match (&first, &row_keys) {
            (_, Some(keys)) => object(raw).and_then(|cells| in_order(&cells, keys)),
            (Ok(Node::List(cells)), _) => list_of_numbers(raw, cells.len()),
            _ => number(raw).map(|value| vec![value]),
        };
        values.extend(column.with_context(|| format!("at '{key}'"))?);
    }
    let values = Array2::from_shape_vec((entries.len(), values.len() / entries.len()), values)?.reversed_axes();
    Ok(Grid {
        is_keyed: true,
        row_labels: row_keys.map(Vec::from_iter),
        column_labels: Some(entries.iter().map(|(key, _)| key.to_string()).collect()),
        ..Grid::new(values, if matches!(first, Ok(Node::Scalar(_))) { Shape::List } else { Shape::Table })
    })
}
