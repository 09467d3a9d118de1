//! Splitting text into rows and cells.
//!
//! The `csv` crate is not used: it takes twice as long, and knows neither runs of spaces nor
//! padding before a quote.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter};

use super::cell::{Cell, is_spreadsheet_error};
use crate::format::number::read_finite;

/// Stands for runs of spaces and tabs.
pub const SPACES: u8 = b' ';

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub separator: u8,
    /// A line feed, or in files that have none, a carriage return.
    pub newline: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum BadQuote {
    #[error("a quote is opened, but never closed")]
    Unclosed,
    #[error("text follows a closing quote; a quote inside a quoted cell must be doubled")]
    TextAfter,
}

pub struct Cursor<'a> {
    pub rest: &'a [u8],
    pub line: u64,
    dialect: Dialect,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], line: u64, dialect: Dialect) -> Self {
        Self { rest: text, line, dialect }
    }

    #[inline(always)]
    fn skip_padding(&mut self) {
        let Dialect { separator, newline } = self.dialect;
        while let [byte @ (b' ' | b'\t' | b'\r'), rest @ ..] = self.rest
            && *byte != newline
            && (*byte != separator || separator == SPACES)
        {
            self.rest = rest;
        }
    }

    /// Whether the row that starts here starts with `#`.
    pub fn is_at_comment(&mut self) -> bool {
        self.skip_padding();
        self.rest.starts_with(b"#") && !is_spreadsheet_error(self.rest)
    }

    /// Takes the rest of the line as it stands.
    pub fn take_line(&mut self) -> &'a [u8] {
        let length = memchr(self.dialect.newline, self.rest).unwrap_or(self.rest.len());
        let line = &self.rest[..length];
        self.rest = self.rest.get(length + 1..).unwrap_or_default();
        self.line += 1;
        line
    }

    /// Replaces `cells` by those of the next row.
    pub fn row(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<(), BadQuote> {
        cells.clear();
        loop {
            let (cell, has_more) = self.cell()?;
            cells.push(cell);
            if !has_more {
                return Ok(());
            }
        }
    }

    /// The next cell, and whether its row has another.
    pub fn cell(&mut self) -> Result<(Cell<'a>, bool), BadQuote> {
        self.skip_padding();
        if self.rest.starts_with(b"\"") {
            let text = self.quoted()?;
            let has_more = self.end_of_cell().ok_or(BadQuote::TextAfter)?;
            return Ok((Cell { text, is_quoted: true }, has_more));
        }
        let Dialect { separator, newline } = self.dialect;
        let ends = |&byte: &u8| byte == separator || byte == newline || (separator == SPACES && byte == b'\t');
        let mut text = &self.rest[..self.rest.iter().position(ends).unwrap_or(self.rest.len())];
        // A comment may follow a number.
        if let Some(hash) = text.iter().position(|&byte| byte == b'#')
            && text[..hash].ends_with(b" ")
            && fast_float2::parse::<f64, _>(text[..hash].trim_ascii()).is_ok()
        {
            text = &text[..hash - 1];
        }
        self.rest = &self.rest[text.len()..];
        let has_more = self.end_of_cell().unwrap_or(true);
        Ok((Cell { text: text.trim_ascii().into(), is_quoted: false }, has_more))
    }

    /// The next cell if it is a plain, finite number. After `None` the cursor is of no further use.
    #[inline(always)]
    pub fn plain_number(&mut self) -> Option<(f64, bool)> {
        let value;
        (value, self.rest) = read_finite(self.rest).or_else(|| {
            self.skip_padding();
            read_finite(self.rest)
        })?;
        Some((value, self.end_of_cell()?))
    }

    /// Passes a separator or a line end, and says whether it was a separator.
    #[inline(always)]
    fn end_of_cell(&mut self) -> Option<bool> {
        let Dialect { separator, newline } = self.dialect;
        if let [byte, rest @ ..] = self.rest
            && *byte == separator
            && separator != SPACES
        {
            self.rest = rest;
            return Some(true);
        }
        let before = self.rest.len();
        self.skip_padding();
        let is_padded = self.rest.len() < before;
        match self.rest {
            [] => Some(false),
            [byte, rest @ ..] if *byte == newline || *byte == separator => {
                self.line += u64::from(*byte == newline);
                self.rest = rest;
                Some(*byte == separator)
            }
            [b'#', rest @ ..] if is_padded && (separator != SPACES || rest.starts_with(b" ")) => {
                self.take_line();
                Some(false)
            }
            _ => (is_padded && separator == SPACES).then_some(true),
        }
    }

    fn quoted(&mut self) -> Result<Cow<'a, [u8]>, BadQuote> {
        let (mut text, mut rest) = (Cow::Borrowed(&[][..]), &self.rest[1..]);
        loop {
            let quote = memchr(b'"', rest).ok_or(BadQuote::Unclosed)?;
            let is_doubled = rest.get(quote + 1) == Some(&b'"');
            let piece = &rest[..quote + usize::from(is_doubled)];
            if text.is_empty() {
                text = piece.into()
            } else {
                text.to_mut().extend(piece)
            }
            rest = &rest[piece.len() + 1..];
            if !is_doubled {
                self.line += memchr_iter(self.dialect.newline, &text).count() as u64;
                self.rest = rest;
                return Ok(text);
            }
        }
    }
}

/// The length of the whole rows at the start of `text`, whose last line may be incomplete.
pub fn whole_rows(text: &[u8], dialect: Dialect) -> usize {
    let lines = &text[..memchr::memrchr(dialect.newline, text).map_or(0, |last| last + 1)];
    let (mut cursor, mut cells) = (Cursor::new(lines, 0, dialect), Vec::new());
    // Only a quote can hide a line end, so only rows that have one are split.
    while let Some(quote) = memchr(b'"', cursor.rest) {
        let start = memchr::memrchr(dialect.newline, &cursor.rest[..quote]).map_or(0, |last| last + 1);
        cursor.rest = &cursor.rest[start..];
        let before = lines.len() - cursor.rest.len();
        match (!cursor.is_at_comment()).then(|| cursor.row(&mut cells)) {
            Some(Ok(())) => {}
            Some(Err(BadQuote::Unclosed)) => return before,
            None | Some(Err(BadQuote::TextAfter)) => _ = cursor.take_line(),
        }
    }
    lines.len()
}
