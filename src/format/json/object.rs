//! Reading an object that may hold large matrices.

use std::borrow::Cow;

use anyhow::Result;
use memchr::memchr3;
use serde::Deserialize;

use super::node::Key;
use super::{Node, Position, Shallow, parse};

/// From this length on, a document is large.
const LARGE_BYTES: usize = 16 << 10;

/// Parses a document two levels deep.
///
/// In a large one, the rows of a matrix are only cut apart, and are checked later by the threads
/// that read their numbers. Checking them here would take longer than all the rest.
pub fn parse_object(text: &str, start: Position) -> Result<Node<'_, Shallow<'_>>> {
    match (text.len() > LARGE_BYTES).then(|| entries(text)).flatten() {
        Some(entries) => Ok(Node::Object(entries)),
        None => parse(text, start),
    }
}

/// The same for a document that is just a large matrix.
pub fn parse_rows(mut text: &str) -> Option<Shallow<'_>> {
    let rows = (text.len() > LARGE_BYTES).then(|| separated(&mut text, '[', ']', row))??;
    text.trim_ascii().is_empty().then_some(Node::Rows(rows))
}

/// Anything unexpected is left to the full parser, which explains it.
fn entries(mut rest: &str) -> Option<Vec<(Cow<'_, str>, Shallow<'_>)>> {
    let entries = separated(&mut rest, '{', '}', |rest| {
        let Key(key) = value(rest)?;
        pass(rest, ':')?;
        let mut after = *rest;
        let Some(rows) = separated(&mut after, '[', ']', row) else { return Some((key, value(rest)?)) };
        *rest = after;
        Some((key, Node::Rows(rows)))
    });
    entries.filter(|_| rest.is_empty())
}

fn separated<'a, T>(
    rest: &mut &'a str,
    open: char,
    close: char,
    item: impl Fn(&mut &'a str) -> Option<T>,
) -> Option<Vec<T>> {
    pass(rest, open)?;
    let mut items = vec![item(rest)?];
    while pass(rest, ',').is_some() {
        items.push(item(rest)?);
    }
    pass(rest, close).map(|()| items)
}

fn pass(rest: &mut &str, sign: char) -> Option<()> {
    *rest = rest.trim_ascii_start().strip_prefix(sign)?;
    Some(())
}

fn value<'a, T: Deserialize<'a>>(rest: &mut &'a str) -> Option<T> {
    let mut values = serde_json::Deserializer::from_str(rest).into_iter();
    let value = values.next()?.ok()?;
    *rest = &rest[values.byte_offset()..];
    Some(value)
}

/// A list with no string or other list in it.
fn row<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.trim_ascii_start();
    let row;
    (row, *rest) = text.split_at(memchr3(b']', b'[', b'"', text.strip_prefix('[')?.as_bytes())? + 2);
    row.ends_with(']').then_some(row)
}
