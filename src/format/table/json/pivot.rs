//! The layouts of pandas that are not a sequence of rows, rewritten as one.

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use serde_json::value::RawValue;

use crate::Variables;
use crate::format::input::excerpt;
use crate::format::json::{self, Node, ROW_NAME, Shallow, write_string};
use crate::wording::plural;

/// The text of each row's cells, as part of an object, by the row's label.
#[derive(Default)]
struct RowTexts(IndexMap<String, Vec<u8>>);

/// A JSON list of objects, unless the document is itself one row.
pub fn to_rows(document: &Shallow, expected: Option<&Variables>) -> Result<Option<Vec<u8>>> {
    let Node::Object(entries) = document else { return Ok(None) };
    if entries.is_empty() || !entries.iter().all(|(_, value)| value.get().starts_with(['[', '{'])) {
        return Ok(None);
    }
    let mut rows = RowTexts::default();
    let find = |key: &str| entries.iter().find(|(own, _)| own == key).map(|&(_, value)| value);
    if let (Some(columns), Some(data)) = (find("columns"), find("data")) {
        let (columns, index) = (labels(columns)?, find("index").map(labels).transpose()?);
        for (number, (_, row)) in cells(data)?.into_iter().enumerate() {
            let row = cells(row)?;
            ensure!(row.len() == columns.len(), "row {}: found {}", number + 1, plural(row.len(), "value"));
            let label = index.as_ref().and_then(|index| index.get(number));
            let text = rows.0.entry(number.to_string()).or_insert_with(|| start(label.unwrap_or(&number.to_string())));
            columns.iter().zip(row).try_for_each(|(column, (_, value))| add(text, column, value))?;
        }
        return Ok(Some(rows.into_list()));
    }
    let first = cells(entries[0].1)?;
    let names_variable = |key: &str| expected.is_some_and(|expected| expected.position(key).is_some());
    let is_integer = |key: &str| key.parse::<i64>().is_ok();
    let is_by_row = !entries.iter().any(|(key, _)| names_variable(key))
        && (first.iter().any(|(key, _)| names_variable(key))
            || (entries.iter().all(|(key, _)| is_integer(key)) && !first.iter().any(|(key, _)| is_integer(key))));
    for (outer, inner) in entries {
        let (is_list, inner) = (inner.get().starts_with('['), cells(inner)?);
        ensure!(
            !is_list || inner.len() == first.len(),
            "'{outer}' has {}, but the first column has {}",
            plural(inner.len(), "value"),
            first.len()
        );
        for (inner, value) in &inner {
            let (label, column) =
                if is_by_row { (outer.as_ref(), inner.as_str()) } else { (inner.as_str(), outer.as_ref()) };
            add(rows.0.entry(label.to_owned()).or_insert_with(|| start(label)), column, value)?;
        }
    }
    Ok(Some(rows.into_list()))
}

/// The values of an object or list, with their keys or positions.
fn cells(raw: &RawValue) -> Result<Vec<(String, &RawValue)>> {
    Ok(match Shallow::of(raw)? {
        Node::Object(entries) => entries.into_iter().map(|(key, value)| (key.into_owned(), value)).collect(),
        Node::List(items) => items.into_iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect(),
        _ => bail!("expected a list, but found {}", json::describe(raw)),
    })
}

fn labels(raw: &RawValue) -> Result<Vec<String>> {
    Ok(cells(raw)?
        .into_iter()
        .map(|(_, label)| json::string(label).unwrap_or_else(|| label.get().to_owned()))
        .collect())
}

fn start(label: &str) -> Vec<u8> {
    let mut text = format!("{{\"{ROW_NAME}\":").into_bytes();
    write_string(&mut text, label);
    text
}

fn add(text: &mut Vec<u8>, column: &str, value: &RawValue) -> Result<()> {
    // The name is repeated in every row.
    ensure!(column.len() <= 1000, "the name '{}' is over the limit of 1,000 bytes", excerpt(column));
    text.push(b',');
    write_string(text, column);
    text.push(b':');
    text.extend(value.get().as_bytes());
    Ok(())
}

impl RowTexts {
    fn into_list(self) -> Vec<u8> {
        let rows: Vec<Vec<u8>> = self.0.into_values().map(|row| [&row[..], b"}"].concat()).collect();
        [b"[", &rows.join(&b',')[..], b"]"].concat()
    }
}
