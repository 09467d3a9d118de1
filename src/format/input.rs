//! A named stream of bytes, and reading it as text in pieces.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The size of the pieces that threads share out. One fits in a processor's cache.
pub(super) const BLOCK_BYTES: usize = 256 << 10;

/// Something to read once, with the name that messages call it by.
pub struct Input {
    pub(super) name: String,
    pub(super) stream: Box<dyn Read + Send>,
    /// A second handle, if this is a regular file and so has a size and can seek.
    pub(super) file: Option<File>,
}

impl Input {
    /// Any stream.
    pub fn new(name: impl Into<String>, stream: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), stream: Box::new(stream), file: None }
    }

    /// Bytes that are in memory already.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(name, Cursor::new(bytes.into()))
    }

    /// The file or named pipe at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let stream = File::open(path).with_context(|| format!("cannot open {name}"))?;
        let is_regular = stream.metadata().is_ok_and(|metadata| metadata.is_file());
        let file = if is_regular { stream.try_clone().ok() } else { None };
        Ok(Self { name, stream: Box::new(stream), file })
    }

    /// Its length in bytes, if that is known.
    pub fn size(&self) -> Option<u64> {
        Some(self.file.as_ref()?.metadata().ok()?.len())
    }

    /// Looks at the first bytes, and leaves them to be read.
    pub(super) fn starts_with(&mut self, magic: &[u8]) -> Result<bool> {
        let mut start = Vec::new();
        self.stream.by_ref().take(magic.len() as u64).read_to_end(&mut start)?;
        let matches = start == magic;
        self.stream = Box::new(Cursor::new(start).chain(std::mem::replace(&mut self.stream, Box::new(io::empty()))));
        Ok(matches)
    }

    /// The content as UTF-8, from that or from UTF-16 with a byte order mark.
    pub(super) fn into_text(self) -> Text {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self.stream);
        Text { stream: Box::new(decoded), pending: Vec::new(), has_ended: false }
    }
}

/// Text that is read into a buffer as far as it is needed.
pub(super) struct Text {
    stream: Box<dyn Read + Send>,
    pub pending: Vec<u8>,
    pub has_ended: bool,
}

impl Text {
    /// Reads until `length` bytes are pending, or to the end. So pieces do not depend on timing.
    pub fn fill(&mut self, length: usize) -> Result<()> {
        let wanted = length.saturating_sub(self.pending.len());
        if wanted > 0 && !self.has_ended {
            self.has_ended = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.pending)? < wanted;
        }
        Ok(())
    }

    /// Reads what has arrived, and waits only if that is nothing.
    pub fn read_some(&mut self) -> Result<()> {
        let length = self.pending.len();
        self.pending.resize(length + self.pending.capacity().clamp(4096, BLOCK_BYTES / 4), 0);
        let count = self.stream.read(&mut self.pending[length..])?;
        self.pending.truncate(length + count);
        self.has_ended = count == 0;
        Ok(())
    }

    /// Reads the first block, and says whether it starts like JSON. A header such as `[Na],[K]` does not.
    pub fn is_json(&mut self) -> Result<bool> {
        self.fill(BLOCK_BYTES)?;
        check_is_text(&self.pending)?;
        let Some((&first, rest)) = self.pending.trim_ascii_start().split_first() else { return Ok(false) };
        let rest = rest.trim_ascii_start();
        let starts_value = rest.first().is_none_or(|byte| b"[]{\"-0123456789".contains(byte))
            || ["null", "NaN", "Infinity"].iter().any(|word| rest.starts_with(word.as_bytes()));
        Ok(first == b'{' || (first == b'[' && starts_value))
    }
}

pub(super) fn check_is_text(start: &[u8]) -> Result<()> {
    if memchr::memchr(0, start).is_some() {
        bail!(
            "this is not text; unpack a compressed file, export a workbook or Parquet file as CSV, and give \
             UTF-16 its byte order mark"
        );
    }
    Ok(())
}

pub(super) use crate::wording::excerpt;
