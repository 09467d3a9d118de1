//! Reading a stream in pieces.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};

use anyhow::{Result, bail};
use memmap2::{Mmap, UncheckedAdvice};

use super::BLOCK_BYTES;

/// Bytes that are read into a buffer as far as they are needed.
pub struct Text {
    pub(super) stream: Box<dyn Read + Send>,
    /// The length of the whole input, or 0 if that is not known.
    size: u64,
    /// The file, if its bytes are those of the stream; and all of them, once it is mapped.
    file: Option<File>,
    mapped: Option<Mmap>,
    pub pending: Vec<u8>,
    pub has_ended: bool,
    /// Whether the last read stopped at a pause.
    pub has_paused: bool,
}

impl Text {
    pub(super) fn of(stream: Box<dyn Read + Send>, size: u64, file: Option<File>) -> Self {
        Self { stream, size, file, mapped: None, pending: Vec::new(), has_ended: false, has_paused: false }
    }

    pub fn whole(pending: Vec<u8>) -> Self {
        Self { pending, has_ended: true, ..Self::of(Box::new(io::empty()), 0, None) }
    }

    /// Bytes in memory with only a block of them pending, so that taking one does not move all the others.
    pub fn in_blocks(bytes: Vec<u8>) -> Result<Self> {
        let mut text = Self::of(Box::new(Cursor::new(bytes)), 0, None);
        text.fill(BLOCK_BYTES).map(|()| text)
    }

    /// For a text that has to be held whole, and of which nothing is taken yet. A large file is then
    /// mapped, which saves a copy of it. Only [`Text::held`] shows that.
    #[allow(unsafe_code, reason = "maps a file")]
    pub fn mapped(self, limit: u64) -> Self {
        let file = self.file.as_ref().filter(|_| (BLOCK_BYTES as u64 / 4..=limit).contains(&self.size));
        // SAFETY: as for any tool that maps its input, nothing else may rewrite the file meanwhile.
        match file.and_then(|file| unsafe { Mmap::map(file) }.ok()) {
            Some(all) => Self { mapped: Some(all), ..Self::whole(Vec::new()) },
            None => self,
        }
    }

    /// The pending bytes, or all that are mapped.
    #[inline]
    pub fn held(&self) -> &[u8] {
        self.mapped.as_deref().unwrap_or(&self.pending)
    }

    /// Gives back the memory of the first bytes, and says how many are no longer held.
    #[allow(unsafe_code, reason = "drops pages of a mapped file")]
    pub fn release(&mut self, length: usize) -> usize {
        let Some(all) = &self.mapped else {
            self.pending = self.pending.split_off(length);
            return length;
        };
        // SAFETY: the pages are unchanged, so they would only be read again.
        let _ = unsafe { all.unchecked_advise_range(UncheckedAdvice::DontNeed, 0, length) };
        0
    }

    /// Reads until `length` bytes are pending, or to the end, or to a pause. Says whether it paused.
    pub fn read(&mut self, length: usize) -> Result<bool> {
        let wanted = length.saturating_sub(self.pending.len());
        self.has_paused = false;
        if wanted > 0 && !self.has_ended {
            self.pending.reserve(wanted.min(self.size as usize + 1));
            match self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.pending) {
                Ok(count) => self.has_ended = count < wanted,
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.has_paused = true,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(self.has_paused)
    }

    /// The same, through any pauses.
    pub fn fill(&mut self, length: usize) -> Result<()> {
        while self.read(length)? {}
        Ok(())
    }

    /// Replaces `block` by the first `length` pending bytes.
    pub fn move_to(&mut self, block: &mut Vec<u8>, length: usize) {
        block.clear();
        if 2 * length < self.pending.len() {
            return block.extend(self.pending.drain(..length));
        }
        std::mem::swap(block, &mut self.pending);
        self.pending.extend_from_slice(&block[length..]);
        block.truncate(length);
    }

    /// The length to ask for next, for something that has to be held whole.
    pub fn next_length(&self) -> usize {
        let length = self.pending.len();
        if length < 2 * BLOCK_BYTES {
            length + BLOCK_BYTES
        } else {
            (length + length / 4).max((self.size as usize + 1).min(16 * length))
        }
    }

    /// Reads the first block, and says whether it starts like JSON. A header such as `[Na],[K]` does not.
    pub fn is_json(&mut self) -> Result<bool> {
        while self.read(BLOCK_BYTES)?
            && self.pending.trim_ascii().len() < 2
            && !self.pending.iter().any(u8::is_ascii_digit)
        {}
        check_is_text(&self.pending)?;
        let Some((&first, rest)) = self.pending.trim_ascii_start().split_first() else { return Ok(false) };
        let rest = rest.trim_ascii_start();
        let starts_value = rest.first().is_none_or(|byte| b"[]{\"-0123456789".contains(byte))
            || ["null", "NaN", "Infinity"].iter().any(|word| rest.starts_with(word.as_bytes()));
        let second_line =
            self.pending.trim_ascii_start().split(|&byte| byte == b'\n').nth(1).unwrap_or_default().trim_ascii();
        if !b"{[".contains(&first) && (second_line.starts_with(b"{\"") || second_line == b"{") {
            bail!("a line of text stands above JSON, which has no titles or comments; remove it");
        }
        let is_matlab = self.has_ended && crate::format::grid::matlab_rows(&self.pending).is_some();
        Ok(first == b'{' || (first == b'[' && starts_value && !is_matlab))
    }
}

pub fn check_is_text(start: &[u8]) -> Result<()> {
    if memchr::memchr(0, start).is_some() {
        bail!("this is not text; export it as CSV, and give UTF-16 its byte order mark");
    }
    Ok(())
}
