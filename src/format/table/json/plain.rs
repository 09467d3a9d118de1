//! The usual JSON row, in one pass. Anything else is left to the full parser, which also explains faults.

use indexmap::IndexSet;
use memchr::memchr2;

use crate::format::number::read_finite;

/// What stands before each cell of a row that has every column in order.
pub struct Pattern {
    /// The column, and its key in quotes if the rows are objects.
    cells: Vec<(usize, Option<String>)>,
    brackets: [u8; 2],
}

impl Pattern {
    pub fn of_lists(width: usize) -> Self {
        Self { cells: (0..width).map(|column| (column, None)).collect(), brackets: *b"[]" }
    }

    /// The first key is that of the index, which usual rows do not have.
    pub fn of_objects(keys: &IndexSet<String>) -> Self {
        let cells = keys.iter().enumerate().skip(1).map(|(column, key)| (column, serde_json::to_string(key).ok()));
        Self { cells: cells.collect(), brackets: *b"{}" }
    }

    /// Puts each column that has a slot into `values`.
    pub fn read(&self, row: &[u8], slots: &[Option<usize>], values: &mut [f64]) -> Option<()> {
        let (mut rest, mut before, mut filled) = (row, self.brackets[0], 0);
        for (column, key) in &self.cells {
            rest = after(rest, &[std::mem::replace(&mut before, b',')])?;
            if let Some(key) = key {
                rest = after(after(rest, key.as_bytes())?, b":")?;
            }
            match (slots[*column], rest) {
                (Some(slot), _) => {
                    (values[slot], rest) = read_finite(rest)?;
                    filled += 1;
                }
                (None, [b'"', text @ ..]) => rest = text[memchr2(b'"', b'\\', text)?..].strip_prefix(b"\"")?,
                (None, _) => (_, rest) = read_finite(rest)?,
            }
            rest = rest.trim_ascii_start();
        }
        (filled == values.len() && rest == &self.brackets[1..]).then_some(())
    }
}

#[inline(always)]
fn after<'a>(text: &'a [u8], start: &[u8]) -> Option<&'a [u8]> {
    // Keys are short, so this is faster than a call to compare them.
    let (found, rest) = text.split_at_checked(start.len())?;
    found.iter().zip(start).all(|(a, b)| a == b).then(|| rest.trim_ascii_start())
}
