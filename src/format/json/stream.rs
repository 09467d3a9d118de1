//! Cuts JSON Lines, concatenated documents and arrays of documents apart, without parsing them.

use std::fmt;

use anyhow::{Result, anyhow, ensure};
use memchr::{memchr_iter, memchr3, memrchr};

use crate::format::input::{BLOCK_BYTES, Text, check_is_text};
use crate::format::{Cause, Input};
use crate::wording::excerpt;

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
    /// How much of that takes no memory any more.
    released: usize,
    state: State,
    /// How far the document that has started is known: its length, depth, and whether that is in a string.
    progress: Option<(usize, usize, bool)>,
    /// The most bytes in one document.
    limit: u64,
}

pub enum Next<'a> {
    Document {
        text: &'a [u8],
        position: Position,
        is_in_list: bool,
    },
    /// The rest has not arrived yet.
    Pause,
    End,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Outside,
    BeforeElement,
    AfterElement,
}

impl Documents {
    /// Gives back the memory of a large document, for the work on it.
    pub fn release(&mut self) {
        if self.used - self.released > (2 * BLOCK_BYTES).max(self.text.pending.len() / 2) {
            self.used -= self.text.release(self.used);
            self.released = self.used;
        }
    }

    /// Room for the largest matrix, with its factor.
    pub const LIMIT: u64 = 8 << 30;

    /// For specs and maps, each of which is held whole.
    pub fn of_whole(input: Input) -> Result<Self> {
        Ok(Self::new(input.into_text()?.mapped(Self::LIMIT), Self::LIMIT))
    }

    pub fn new(text: Text, limit: u64) -> Self {
        Self { text, used: 0, released: 0, position: Position::START, state: State::Outside, progress: None, limit }
    }

    /// The next document and where it starts, however long that takes to arrive.
    pub fn wait(&mut self) -> Result<Option<(&[u8], Position)>> {
        loop {
            match self.next()? {
                Next::Document { text, position, .. } => {
                    let length = text.len();
                    return Ok(Some((&self.text.held()[self.used - length..self.used], position)));
                }
                Next::Pause => {}
                Next::End => return Ok(None),
            }
        }
    }

    pub fn next(&mut self) -> Result<Next<'_>> {
        let mut has_paused = false;
        loop {
            if self.progress.is_some() || self.find_start()? {
                if let Some(length) = self.measure() {
                    let (position, is_in_list) = (self.position, self.state != State::Outside);
                    self.pass(length);
                    return Ok(Next::Document {
                        text: &self.text.held()[self.used - length..self.used],
                        position,
                        is_in_list,
                    });
                }
            } else if self.text.has_ended {
                ensure!(
                    self.state == State::Outside,
                    "the JSON is cut off at {}: its outer list is not closed",
                    self.position
                );
                return Ok(Next::End);
            }
            if has_paused {
                return Ok(Next::Pause);
            }
            self.text.pending.drain(..std::mem::take(&mut self.used));
            let (position, limit) = (self.position, self.limit >> 20);
            ensure!(
                self.text.pending.len() as u64 <= self.limit,
                "the JSON at {position} is over the limit of {limit} MiB"
            );
            has_paused = self.text.read(self.text.next_length())?;
        }
    }

    /// Passes what stands between documents, and says whether one starts.
    fn find_start(&mut self) -> Result<bool> {
        loop {
            let rest = &self.text.held()[self.used..];
            self.pass(rest.len() - rest.trim_ascii_start().len());
            let rest = &self.text.held()[self.used..];
            let Some(&byte) = rest.first() else { return Ok(false) };
            self.state = match (self.state, byte, rest[1..].trim_ascii_start().first()) {
                (State::Outside, b'[', None) if !self.text.has_ended => return Ok(false),
                (State::Outside, b'[', Some(b'[' | b'{')) | (State::AfterElement, b',', _) => State::BeforeElement,
                (State::AfterElement, b']', _) => State::Outside,
                (State::Outside | State::BeforeElement, b'[' | b'{', _) => {
                    self.state = if self.state == State::Outside { State::Outside } else { State::AfterElement };
                    self.progress = Some((1, 1, false));
                    return Ok(true);
                }
                (state, ..) => {
                    check_is_text(rest)?;
                    let expected = if state == State::AfterElement { "`,` or `]`" } else { "a JSON object or list" };
                    let line = rest.split(|byte| b"\r\n".contains(byte)).next().unwrap_or(rest);
                    let message = format!("expected {expected} at {}, but found `{}`", self.position, excerpt(line));
                    return Err(if self.used == 0 && self.position.line == 1 {
                        Cause::NotASpec { found: "table" }.fault(message)
                    } else {
                        anyhow!(message)
                    });
                }
            };
            self.pass(1);
        }
    }

    fn pass(&mut self, length: usize) {
        let (passed, rest) = self.text.held()[self.used..].split_at(length);
        // No message names a place after the last document.
        if self.state != State::Outside || !self.text.has_ended || !rest.trim_ascii_start().is_empty() {
            self.position.advance(passed);
        }
        self.used += length;
    }

    /// The length of the document that has started, once it is whole. Only its own kind of bracket
    /// needs counting. One that is not closed runs to the end, and the parser will say what it lacks.
    fn measure(&mut self) -> Option<usize> {
        let (all, (mut length, mut depth, mut in_string)) = (&self.text.held()[self.used..], self.progress.take()?);
        let (open, close) = if all[0] == b'{' { (b'{', b'}') } else { (b'[', b']') };
        while depth > 0 {
            // A piece of this length is still in the cache when its quotes are counted.
            let rest = all.get(length..all.len().min(length + BLOCK_BYTES / 8)).unwrap_or_default();
            let passed = &rest[..memchr3(b'\\', open, close, rest).unwrap_or(rest.len())];
            in_string ^= memchr_iter(b'"', passed).count() % 2 == 1;
            length += passed.len();
            match rest.get(passed.len()) {
                None if length < all.len() => continue,
                None if self.text.has_ended => return Some(all.len()),
                None => {
                    self.progress = Some((length, depth, in_string));
                    return None;
                }
                Some(b'\\') => length += usize::from(in_string),
                Some(_) if in_string => {}
                Some(&byte) if byte == open => depth += 1,
                Some(_) => depth -= 1,
            }
            length += 1;
        }
        Some(length)
    }
}
