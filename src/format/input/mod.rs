//! A named stream of bytes.

mod pipe;
mod text;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Cause;
use pipe::Pipe;
pub(super) use text::{Text, check_is_text};

/// The size of the pieces that threads share out. One fits in a processor's cache.
pub(super) const BLOCK_BYTES: usize = 256 << 10;

/// Something to read once, with the name that messages call it by.
pub struct Input {
    pub(super) name: String,
    stream: Box<dyn Read + Send>,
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
        Ok(Self::from_file(&name, File::open(path).with_context(|| format!("cannot open '{name}'"))?))
    }

    /// An open file or pipe.
    pub fn from_file(name: &str, mut file: File) -> Self {
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Self::new(name, Pipe::new(file));
        }
        let is_at_start = io::Seek::stream_position(&mut file).is_ok_and(|position| position == 0);
        Self { file: file.try_clone().ok().filter(|_| is_at_start), ..Self::new(name, file) }
    }

    /// Its length in bytes, if that is known.
    pub fn size(&self) -> Option<u64> {
        Some(self.file.as_ref()?.metadata().ok()?.len())
    }

    /// Looks at the first bytes, as far as they could start a known format, and leaves them to be read.
    pub(super) fn peek(&mut self) -> Result<Vec<u8>> {
        const FOREIGN: [(&[u8], &str); 8] = [
            (b"\x1f\x8b", "gzip"),
            (b"\x28\xb5\x2f\xfd", "zstd"),
            (b"\xfd7zXZ", "xz"),
            (b"BZh91AY", "bzip2"),
            (b"PAR1\x15", "Parquet"),
            (b"PAR1\0", "Parquet"),
            (b"PK\x03\x04", "xlsx, npz or zip"),
            (b"\xd0\xcf\x11\xe0", "xls"),
        ];
        let mut text = Text::of(std::mem::replace(&mut self.stream, Box::new(io::empty())), 0, None);
        let magics = || {
            FOREIGN.iter().map(|(magic, _)| *magic).chain([NPY_MAGIC, b"\xef\xbb\xbf", b"\xff\xfe\0", b"\xfe\xff\0"])
        };
        while !text.has_ended
            && magics().any(|magic| magic.len() > text.pending.len() && magic.starts_with(&text.pending))
        {
            text.read(8)?;
        }
        if let Some((_, format)) = FOREIGN.iter().find(|(magic, _)| text.pending.starts_with(magic)) {
            return Err(Cause::Format(format).fault(format!("this is {format}, not text")));
        }
        self.stream = Box::new(Cursor::new(text.pending.clone()).chain(text.stream));
        Ok(text.pending)
    }

    pub(super) fn into_bytes(self) -> Text {
        let size = self.size().unwrap_or(0);
        Text::of(self.stream, size, self.file)
    }

    /// The content as UTF-8, from that or from UTF-16 with a byte order mark.
    pub(super) fn into_text(mut self) -> Result<Text> {
        if self.peek()?.first().is_some_and(|&first| first >= 0xef) {
            self.file = None;
            self.stream =
                Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self.stream));
        }
        Ok(self.into_bytes())
    }
}

pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY";
