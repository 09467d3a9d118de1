//! A named stream of bytes, and reading it as text in pieces.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memmap2::{Mmap, UncheckedAdvice};

use super::Cause;

/// The size of the pieces that threads share out. One fits in a processor's cache.
pub(super) const BLOCK_BYTES: usize = 256 << 10;
/// What has arrived on a pipe waits at most this long for more.
const PATIENCE: Duration = Duration::from_millis(25);

/// Something to read once, with the name that messages call it by.
pub struct Input {
    pub(super) name: String,
    /// It fails with `WouldBlock` where a pipe pauses.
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
            return Self::new(name, Pipe { has_grown: false, file, deadline: Instant::now() + PATIENCE });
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
            (b"PK\x03\x04", "xlsx or zip"),
            (b"\xd0\xcf\x11\xe0", "xls"),
        ];
        let mut text = Text::of(std::mem::replace(&mut self.stream, Box::new(io::empty())), 0);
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
        Text { file: self.file, ..Text::of(self.stream, size) }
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

struct Pipe {
    file: File,
    deadline: Instant,
    has_grown: bool,
}

impl Read for Pipe {
    #[allow(unsafe_code, reason = "the standard library cannot wait for a pipe with a time limit")]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut request = libc::pollfd { fd: self.file.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let left = self.deadline.saturating_duration_since(Instant::now()).as_millis() as i32;
        // SAFETY: the call reads and writes just that one request.
        if unsafe { libc::poll(&mut request, 1, left) } == 0 {
            self.deadline = Instant::now() + PATIENCE;
            return Err(ErrorKind::WouldBlock.into());
        }
        let count = self.file.read(buffer)?;
        // A longer pipe lets its writer run beside us, instead of in turns.
        #[cfg(target_os = "linux")]
        if count >= BLOCK_BYTES / 8 && !std::mem::replace(&mut self.has_grown, true) {
            // SAFETY: the call takes only numbers, and may be refused.
            unsafe { libc::fcntl(request.fd, libc::F_SETPIPE_SZ, 4 * BLOCK_BYTES as i32) };
        }
        Ok(count)
    }
}

/// Bytes that are read into a buffer as far as they are needed.
pub(super) struct Text {
    stream: Box<dyn Read + Send>,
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
    fn of(stream: Box<dyn Read + Send>, size: u64) -> Self {
        Self { stream, size, file: None, mapped: None, pending: Vec::new(), has_ended: false, has_paused: false }
    }

    pub fn whole(pending: Vec<u8>) -> Self {
        Self { pending, has_ended: true, ..Self::of(Box::new(io::empty()), 0) }
    }

    /// Bytes in memory with only a block of them pending, so that taking one does not move all the others.
    pub fn in_blocks(bytes: Vec<u8>) -> Result<Self> {
        let mut text = Self::of(Box::new(Cursor::new(bytes)), 0);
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
        let is_matlab = self.has_ended && super::grid::matlab_rows(&self.pending).is_some();
        Ok(first == b'{' || (first == b'[' && starts_value && !is_matlab))
    }
}

pub(super) fn check_is_text(start: &[u8]) -> Result<()> {
    if memchr::memchr(0, start).is_some() {
        bail!("this is not text; export it as CSV, and give UTF-16 its byte order mark");
    }
    Ok(())
}
