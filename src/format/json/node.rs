//! A JSON value that is parsed one level at a time.
//!
//! Unlike `serde_json::Value` it keeps repeated keys and their order, and leaves the rows of a
//! large matrix as text for threads to share.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Position;
use crate::wording::excerpt;

pub enum Node<'a, Child> {
    Scalar(Value),
    List(Vec<Child>),
    Object(Vec<(Cow<'a, str>, Child)>),
    /// A list of lists that are not yet known to be valid; see [`parse_object`](super::parse_object).
    Rows(Vec<&'a str>),
}

/// A node whose children are still text.
pub type Shallow<'a> = Node<'a, &'a RawValue>;

impl<'a> Shallow<'a> {
    pub fn of(raw: &'a RawValue) -> Result<Self> {
        Ok(serde_json::from_str(raw.get())?)
    }

    /// The value as JSON again.
    pub fn text(&self) -> String {
        let entry = |(key, value): &(Cow<str>, &RawValue)| format!("{}:{value}", Value::from(key.as_ref()));
        match self {
            Self::Scalar(value) => value.to_string(),
            Self::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(|item| item.get())).join(",")),
            Self::Rows(rows) => format!("[{}]", rows.join(",")),
            Self::Object(entries) => format!("{{{}}}", Vec::from_iter(entries.iter().map(entry)).join(",")),
        }
    }
}

/// Parses a document, and places any fault in the text that it starts in.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, start: Position) -> Result<T> {
    serde_json::from_str(text).map_err(|error| syntax_error(&error, start))
}

fn syntax_error(error: &serde_json::Error, start: Position) -> anyhow::Error {
    let (line, column) = (error.line().max(1) as u64, error.column().max(1) as u64);
    let column = if line == 1 { start.column + column - 1 } else { column };
    let position = Position { line: start.line + line - 1, column };
    if error.is_eof() {
        return anyhow!("the JSON is cut off at {position}: a bracket or quote is not closed");
    }
    let message = error.to_string();
    let reason = message.split(" at line ").next().unwrap_or_default();
    let help = if reason.starts_with("key must") { ", in double quotes that the shell leaves alone" } else { "" };
    anyhow!("invalid JSON at {position}: {reason}{help}")
}

/// The document as text, with quotes around the `NaN` and `Infinity` that Python writes.
pub fn quote_non_finite(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let has_capital = || memchr::memchr2(b'N', b'I', bytes).is_some();
    let (text, has_capital) = crate::parallel::join(bytes.len(), || str::from_utf8(bytes), has_capital);
    let text = text.map_err(|_| anyhow!("the JSON is not UTF-8; save it in that encoding"))?;
    if !has_capital || !["NaN", "Infinity"].iter().any(|word| memchr::memmem::find(bytes, word.as_bytes()).is_some()) {
        return Ok(text.into());
    }
    let (mut quoted, mut rest, mut in_string) = (String::new(), text, false);
    while let Some(next) = rest.chars().next() {
        let word = ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| !in_string && rest.starts_with(word));
        let is_escape = rest.starts_with("\\\"") || rest.starts_with("\\\\");
        let piece;
        (piece, rest) = rest.split_at(word.map_or(next.len_utf8() + usize::from(is_escape), str::len));
        let quote = if word.is_some() { "\"" } else { "" };
        quoted.extend([quote, piece, quote]);
        in_string ^= next == '"';
    }
    Ok(quoted.into())
}

pub fn string(raw: &RawValue) -> Option<String> {
    raw.get().starts_with('"').then(|| serde_json::from_str(raw.get()).ok())?
}

/// A string, or any other value as it is written.
pub fn label(raw: &RawValue) -> String {
    string(raw).unwrap_or_else(|| raw.get().to_owned())
}

/// The value without the list that R puts around single ones.
pub fn boxed(raw: &RawValue) -> &RawValue {
    serde_json::from_str::<[&RawValue; 1]>(raw.get()).map_or(raw, |[only]| only)
}

/// The value, for a message.
pub fn describe(raw: &RawValue) -> String {
    match raw.get().as_bytes()[0] {
        b'[' => "a list".to_owned(),
        b'{' => "an object".to_owned(),
        _ => excerpt(raw.get()),
    }
}

/// A key that borrows from the text unless it has escapes.
#[derive(Deserialize)]
pub(super) struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'de, Child: Deserialize<'de>> Deserialize<'de> for Node<'de, Child> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor(PhantomData))
    }
}

struct NodeVisitor<Child>(PhantomData<Child>);

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Self::Value, E> {
            Ok(Node::Scalar(value.into()))
        }
    )*};
}

impl<'de, Child: Deserialize<'de>> Visitor<'de> for NodeVisitor<Child> {
    type Value = Node<'de, Child>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::with_capacity(16);
        while let Some(child) = list.next_element()? {
            children.push(child);
        }
        Ok(Node::List(children))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::with_capacity(16);
        while let Some((Key(key), child)) = object.next_entry()? {
            entries.push((key, child));
        }
        Ok(Node::Object(entries))
    }
}

/// The labels and the values of a Series in pandas' `split` layout.
pub fn series<'a>(entries: &[(Cow<str>, &'a RawValue)]) -> Option<(Vec<String>, &'a RawValue)> {
    let [index, data] =
        ["index", "data"].map(|key| entries.iter().find(|(own, _)| own == key).map(|&(_, value)| value));
    let labels = serde_json::from_str::<Vec<&RawValue>>(index?.get())
        .ok()
        .filter(|_| entries.iter().all(|(key, _)| key != "columns"))?;
    Some((labels.into_iter().map(label).collect(), data?))
}
