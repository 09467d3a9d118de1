//! Splitting text into rows and cells.
//!
//! A plain number ends where its digits do, which saves the pass that a crate would need to split the row.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2};

use super::cell::Cell;
use crate::format::decimal;
use crate::format::number::{is_spreadsheet_error, leading, parse};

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

    /// Whether the row that starts here starts with `#`, or is a rule as Markdown and SQL shells draw one.
    pub fn is_at_comment(&mut self) -> bool {
        self.skip_padding();
        let is_rule = || {
            let length = self.rest.iter().take_while(|byte| b"-+|: ".contains(byte)).count();
            let (rule, ends_line) = (&self.rest[..length], matches!(self.rest.get(length), None | Some(b'\r' | b'\n')));
            ends_line && rule.iter().any(|byte| b"+|".contains(byte)) && rule.windows(3).any(|run| run == b"---")
        };
        match self.rest {
            [b'#', ..] => !is_spreadsheet_error(self.rest),
            [b'+' | b'|', ..] | [b'-' | b':', b'-', ..] => is_rule(),
            _ => false,
        }
    }

    /// Takes the rest of the line as it stands.
    pub fn take_line(&mut self) -> &'a [u8] {
        let length = memchr(self.dialect.newline, self.rest).unwrap_or(self.rest.len());
        let line = &self.rest[..length];
        self.rest = self.rest.get(length + 1..).unwrap_or_default();
        self.line += 1;
        line
    }

    /// Replaces `cells` by those of the next row. With `has_comments`, one may follow a number.
    pub fn row(&mut self, cells: &mut Vec<Cell<'a>>, has_comments: bool) -> Result<(), BadQuote> {
        cells.clear();
        loop {
            let (cell, has_more) = self.cell(has_comments)?;
            cells.push(cell);
            if !has_more {
                return Ok(());
            }
        }
    }

    /// The next cell, and whether its row has another.
    pub fn cell(&mut self, has_comments: bool) -> Result<(Cell<'a>, bool), BadQuote> {
        self.skip_padding();
        if self.rest.starts_with(b"\"") {
            let text = self.quoted()?;
            let has_more = self.end_of_cell().ok_or(BadQuote::TextAfter)?;
            return Ok((Cell { text, is_quoted: true }, has_more));
        }
        let Dialect { separator, newline } = self.dialect;
        let ends = |&byte: &u8| byte == separator || byte == newline || (separator == SPACES && byte == b'\t');
        let mut text = &self.rest[..self.rest.iter().position(ends).unwrap_or(self.rest.len())];
        if let Some(hash) = text.iter().position(|&byte| has_comments && byte == b'#')
            && text[..hash].ends_with(b" ")
            && !text.get(hash + 1).is_some_and(u8::is_ascii_digit)
            && parse(&text[..hash]).is_some()
        {
            text = &text[..hash - 1];
        }
        self.rest = &self.rest[text.len()..];
        let has_more = self.end_of_cell().unwrap_or(true);
        Ok((Cell { text: text.trim_ascii().into(), is_quoted: false }, has_more))
    }

    /// The next cell if it is a plain, finite number or empty, with its text. After `None` the cursor is of no further use.
    #[inline(always)]
    pub fn plain_number<const MARK: u8>(&mut self) -> Option<(Option<f64>, &'a [u8], bool)> {
        if self.rest.first().is_some_and(|&first| first <= b' ') {
            self.skip_padding();
        }
        let quote = usize::from(self.rest.first() == Some(&b'"'));
        let start = &self.rest[quote..];
        let found = match MARK {
            b'.' => leading(start),
            // Between commas, only a number in quotes has a decimal comma.
            _ if quote == 0 && MARK == self.dialect.separator => {
                leading(start).filter(|(_, rest)| !start[..start.len() - rest.len()].contains(&b'.'))
            }
            _ => decimal::leading(start, MARK).map(|(value, length)| (value, &start[length..])),
        };
        let Some((value, rest)) = found else { return Some((None, &[], self.end_of_cell()?)) };
        self.rest = if quote == 0 { rest } else { rest.strip_prefix(b"\"")? };
        Some((Some(value), &start[..start.len() - rest.len()], self.end_of_cell()?))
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
        let (body, mut length, mut has_pairs) = (&self.rest[1..], 0, false);
        loop {
            length += memchr(b'"', &body[length..]).ok_or(BadQuote::Unclosed)?;
            if body.get(length + 1) != Some(&b'"') {
                break;
            }
            (length, has_pairs) = (length + 2, true);
        }
        let text = &body[..length];
        self.line += text.iter().filter(|&&byte| byte == self.dialect.newline).count() as u64;
        self.rest = &body[length + 1..];
        let halved = || Vec::from_iter(text.split(|&byte| byte == b'"').step_by(2)).join(&b'"');
        Ok(if has_pairs { halved().into() } else { text.into() })
    }
}

/// A line feed, unless the first line ends in carriage returns alone.
pub fn newline_of(text: &[u8]) -> u8 {
    let end = memchr2(b'\n', b'\r', text).map_or(&[][..], |end| &text[end..]);
    if end.starts_with(b"\r") && end.iter().find(|&&byte| byte != b'\r') != Some(&b'\n') { b'\r' } else { b'\n' }
}

/// The length of the whole rows at the start of `text`, whose last line may be incomplete.
pub fn whole_rows(text: &[u8], dialect: Dialect) -> usize {
    let lines = &text[..whole_lines(text, dialect.newline)];
    let (mut cursor, mut cells) = (Cursor::new(lines, 0, dialect), Vec::new());
    // Only an open quote can hide a line end, so only lines with an odd number of quotes are split.
    while let Some(quote) = memchr(b'"', cursor.rest) {
        let start = whole_lines(&cursor.rest[..quote], dialect.newline);
        cursor.rest = &cursor.rest[start..];
        let line = &cursor.rest[..memchr(dialect.newline, cursor.rest).unwrap_or(0)];
        let first = quote - start;
        if memchr_iter(b'"', line).count().is_multiple_of(2) && (first == 0 || line[first - 1] == dialect.separator) {
            cursor.take_line();
            continue;
        }
        let before = lines.len() - cursor.rest.len();
        match (!cursor.is_at_comment()).then(|| cursor.row(&mut cells, true)) {
            Some(Ok(())) => {}
            Some(Err(BadQuote::Unclosed)) => return before,
            None | Some(Err(BadQuote::TextAfter)) => _ = cursor.take_line(),
        }
    }
    lines.len()
}

/// The length of the text up to and with its last line end.
pub fn whole_lines(text: &[u8], newline: u8) -> usize {
    memchr::memrchr(newline, text).map_or(0, |last| last + 1)
}
