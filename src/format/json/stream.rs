//! Cuts JSON Lines, concatenated documents and arrays of documents apart, without parsing them.

use std::fmt;

use anyhow::{Result, bail, ensure};
use memchr::{memchr_iter, memchr3, memrchr};

use crate::format::input::{Text, check_is_text, excerpt};

/// A place in a text, counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    fn advance(&mut self, passed: &[u8]) {
        match memrchr(b'\n', passed) {
            Some(last) => {
                self.line += memchr_iter(b'\n', passed).count() as u64;
                self.column = (passed.len() - last) as u64;
            }
            None => self.column += passed.len() as u64,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}, column {}", self.line, self.column)
    }
}

/// The objects and lists in a stream. An outer list that holds more of them is taken apart.
pub struct Documents {
    text: Text,
    /// How much of the pending text is done with, and the position there.
    used: usize,
    position: Position,
    state: State,
    /// The most bytes in one document.
    pub limit: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Outside,
    BeforeElement,
    AfterElement,
}

impl Documents {
    /// Room for the largest matrix, with its factor.
    pub const LIMIT: u64 = 8 << 30;

    pub fn new(text: Text) -> Self {
        Self { text, used: 0, position: Position::START, state: State::Outside, limit: Self::LIMIT }
    }

    /// Whether the last document was an element of an outer list.
    pub fn is_in_list(&self) -> bool {
        self.state != State::Outside
    }

    /// Whether the text starts with something that no document does.
    pub fn is_other_text(&mut self) -> Result<bool> {
        Ok(self.peek(0)?.1.is_some_and(|first| !b"[{".contains(&first)))
    }

    /// The next document and where it starts, as soon as it has arrived.
    pub fn next(&mut self) -> Result<Option<(&[u8], Position)>> {
        loop {
            let (offset, byte) = self.peek(0)?;
            self.pass(offset);
            self.state = match (self.state, byte) {
                (State::Outside, None) => return Ok(None),
                (_, None) => bail!("the JSON is cut off at {}: its outer list is not closed", self.position),
                (State::Outside, Some(b'[')) if matches!(self.peek(1)?.1, Some(b'[' | b'{')) => State::BeforeElement,
                (State::AfterElement, Some(b',')) => State::BeforeElement,
                (State::AfterElement, Some(b']')) => State::Outside,
                (State::Outside | State::BeforeElement, Some(b'[' | b'{')) => break,
                (state, Some(_)) => {
                    // The first read stops after the bytes that a byte order mark would take.
                    if self.text.pending.len() <= 3 {
                        self.read_more()?;
                    }
                    let rest = &self.text.pending[self.used..];
                    check_is_text(rest)?;
                    let expected = if state == State::AfterElement { "`,` or `]`" } else { "a JSON object or list" };
                    let line = rest.split(|byte| b"\r\n".contains(byte)).next().unwrap_or(rest);
                    bail!("expected {expected} at {}, but found `{}`", self.position, excerpt(line));
                }
            };
            self.pass(1);
        }
        if self.is_in_list() {
            self.state = State::AfterElement;
        }
        let (length, position) = (self.measure()?, self.position);
        self.pass(length);
        Ok(Some((&self.text.pending[self.used - length..self.used], position)))
    }

    fn pass(&mut self, length: usize) {
        self.position.advance(&self.text.pending[self.used..][..length]);
        self.used += length;
    }

    /// Says whether there is more.
    fn read_more(&mut self) -> Result<bool> {
        if self.text.has_ended {
            return Ok(false);
        }
        self.text.pending.drain(..std::mem::take(&mut self.used));
        let (position, limit) = (self.position, self.limit >> 20);
        ensure!(
            self.text.pending.len() as u64 <= self.limit,
            "the JSON at {position} is over the limit of {limit} MiB"
        );
        self.text.read_some()?;
        Ok(true)
    }

    /// The first byte from `offset` on that is not a space, and its own offset.
    fn peek(&mut self, mut offset: usize) -> Result<(usize, Option<u8>)> {
        loop {
            let rest = &self.text.pending[self.used..];
            offset = rest.len() - rest[offset..].trim_ascii_start().len();
            let byte = rest.get(offset).copied();
            if byte.is_some() || !self.read_more()? {
                return Ok((offset, byte));
            }
        }
    }

    /// The length of the document that starts here. Only its own kind of bracket needs counting.
    /// One that is not closed runs to the end, and the parser will say what it lacks.
    fn measure(&mut self) -> Result<usize> {
        let (open, close) = if self.text.pending[self.used] == b'{' { (b'{', b'}') } else { (b'[', b']') };
        let (mut length, mut depth, mut in_string) = (1, 1_usize, false);
        while depth > 0 {
            let all = &self.text.pending[self.used..];
            let rest = all.get(length..).unwrap_or_default();
            let found = memchr3(b'\\', open, close, rest);
            let passed = &rest[..found.unwrap_or(rest.len())];
            in_string ^= memchr_iter(b'"', passed).count() % 2 == 1;
            length += passed.len();
            match rest.get(passed.len()) {
                None => {
                    let available = all.len();
                    if !self.read_more()? {
                        return Ok(available);
                    }
                    continue;
                }
                Some(b'\\') => length += usize::from(in_string),
                Some(_) if in_string => {}
                Some(&byte) if byte == open => depth += 1,
                Some(_) => depth -= 1,
            }
            length += 1;
        }
        Ok(length)
    }
}
