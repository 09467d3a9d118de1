//! The usual row of a table or matrix, in one pass. Anything else is left to serde, which also explains faults.

use memchr::memchr2;
use serde_json::value::RawValue;

use crate::format::number::leading_json;

/// Reads a list, or with `keys` an object that has just these in this order. Calls `cell` with each
/// column, its number if it is one, and its text.
#[inline(always)]
pub fn plain_row<'a>(
    row: &'a [u8],
    width: usize,
    keys: Option<&[String]>,
    mut cell: impl FnMut(usize, Option<f64>, &'a [u8]) -> Option<()>,
) -> Option<()> {
    let [mut before, close] = if keys.is_some() { *b"{}" } else { *b"[]" };
    let mut rest = row;
    for column in 0..width {
        rest = after(rest, &[std::mem::replace(&mut before, b',')])?;
        if let Some(keys) = keys {
            rest = after(after(rest, keys[column].as_bytes())?, b":")?;
        }
        let (value, following) = match leading_json(rest) {
            Some((value, following)) => (Some(value), following),
            None => (None, after_value(rest)?),
        };
        cell(column, value, &rest[..rest.len() - following.len()])?;
        rest = following.trim_ascii_start();
    }
    (width > 0 && rest == [close]).then_some(())
}

fn after_value(text: &[u8]) -> Option<&[u8]> {
    let plain = || {
        let (string, end) =
            text.strip_prefix(b"\"").and_then(|rest| Some(rest.split_at(memchr2(b'"', b'\\', rest)?)))?;
        end.strip_prefix(b"\"").filter(|_| string.iter().all(|byte| (b' '..=b'~').contains(byte)))
    };
    let other = || {
        let mut values = serde_json::Deserializer::from_slice(text).into_iter::<&RawValue>();
        values.next()?.ok().map(|_| &text[values.byte_offset()..])
    };
    text.strip_prefix(b"null").or_else(plain).or_else(other)
}

#[inline(always)]
fn after<'a>(text: &'a [u8], start: &[u8]) -> Option<&'a [u8]> {
    // Keys are short, so this is faster than a call to compare them.
    let (found, rest) = text.split_at_checked(start.len())?;
    found.iter().zip(start).all(|(a, b)| a == b).then(|| rest.trim_ascii_start())
}
