//! Writing encoded rows in order, after their header.

use std::io::{self, Seek, Write};

use tempfile::SpooledTempFile;

use super::{RowEncoder, RowFormat};

/// Writes encoded rows in order, after the header.
pub struct RowWriter<'a, W> {
    encoder: &'a RowEncoder,
    out: W,
    expected: Option<u64>,
    written: u64,
    /// The header of npy states the number of rows, so they wait here while that is unknown.
    waiting: Option<SpooledTempFile>,
}

impl RowEncoder {
    /// A writer for `count` rows, if that is known.
    pub fn writer<W: Write>(&self, out: W, count: Option<u64>) -> RowWriter<'_, W> {
        let must_wait = self.format == RowFormat::Npy && count.is_none();
        let waiting = must_wait.then(|| tempfile::spooled_tempfile(16 << 20));
        RowWriter { encoder: self, out, expected: count, written: 0, waiting }
    }
}

pub(super) fn temporary_file_error(error: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot use the temporary folder {} (set by TMPDIR): {}",
        std::env::temp_dir().display(),
        error.kind()
    ))
}

impl<W: Write> RowWriter<'_, W> {
    /// Writes the bytes of `count` rows.
    pub fn write(&mut self, encoded: &[u8], count: usize) -> io::Result<()> {
        let is_first = self.written == 0 && count > 0;
        self.written += count as u64;
        if let Some(waiting) = &mut self.waiting {
            return waiting.write_all(encoded).map_err(temporary_file_error);
        }
        if is_first {
            self.out.write_all(&self.encoder.header(self.expected.unwrap_or(0)))?;
        }
        self.out.write_all(encoded)
    }

    /// Writes whatever had to wait for the end.
    pub fn finish(mut self) -> io::Result<()> {
        if self.written == 0 || self.waiting.is_some() {
            self.out.write_all(&self.encoder.header(self.written))?;
        }
        if let Some(waiting) = &mut self.waiting {
            waiting.rewind()?;
            io::copy(&mut io::BufReader::with_capacity(1 << 20, waiting), &mut self.out)?;
        }
        self.out.flush()
    }

    /// Whether any row has been written.
    pub fn has_rows(&self) -> bool {
        self.written > 0
    }
}
