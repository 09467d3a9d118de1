//! Writing rows: JSON Lines, CSV, TSV and npy.

use std::io::{self, Seek, Write};

use ndarray::ArrayView2;
use tempfile::SpooledTempFile;

use super::json::write_string;
use super::number::{without_negative_zero, write_json, write_text};
use super::table::{Id, is_formula, is_missing, npy_header};
use crate::Variables;

/// A format for rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFormat {
    /// A JSON object or list on each line.
    Json,
    /// Cells between commas.
    Csv,
    /// Cells between tabs.
    Tsv,
    /// A numpy array of doubles with two axes.
    Npy,
}

/// Turns rows into bytes. Threads can share one.
pub struct RowEncoder {
    format: RowFormat,
    columns: Variables,
    has_ids: bool,
    /// For JSON objects, each key with its quotes and colon.
    keys: Vec<Vec<u8>>,
}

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
    /// For rows with these columns, and an id before them if `has_ids`. npy has no place for ids.
    pub fn new(format: RowFormat, columns: Variables, has_ids: bool) -> Self {
        let key = |name| {
            let mut key = Vec::new();
            write_string(&mut key, name);
            key.push(b':');
            key
        };
        let keys = if format == RowFormat::Json { columns.names().map(key).collect() } else { Vec::new() };
        Self { format, columns, has_ids, keys }
    }

    /// A writer for `count` rows, if that is known.
    pub fn writer<W: Write>(&self, out: W, count: Option<u64>) -> RowWriter<'_, W> {
        let must_wait = self.format == RowFormat::Npy && count.is_none();
        let waiting = must_wait.then(|| tempfile::spooled_tempfile(16 << 20));
        RowWriter { encoder: self, out, expected: count, written: 0, waiting }
    }

    /// The bytes of these rows.
    pub fn encode(&self, rows: ArrayView2<f64>, ids: &[Id]) -> Vec<u8> {
        let mut out = Vec::new();
        self.encode_into(&mut out, rows, ids);
        out
    }

    pub(super) fn encode_into(&self, out: &mut Vec<u8>, rows: ArrayView2<f64>, ids: &[Id]) {
        let rows = rows.as_standard_layout();
        let values = rows.as_slice().unwrap_or_default();
        if self.format == RowFormat::Npy {
            out.resize(8 * values.len(), 0);
            for (bytes, &value) in out.as_chunks_mut().0.iter_mut().zip(values) {
                *bytes = without_negative_zero(value).to_le_bytes();
            }
            return;
        }
        out.clear();
        out.reserve(
            self.bytes_per_number() * values.len() + rows.nrows() * self.keys.iter().map(Vec::len).sum::<usize>(),
        );
        for (index, row) in values.chunks_exact(self.columns.count()).enumerate() {
            if self.format == RowFormat::Json {
                self.json_row(out, row, ids.get(index));
            } else {
                self.delimited_row(out, row, ids.get(index));
            }
        }
    }

    fn json_row(&self, out: &mut Vec<u8>, row: &[f64], id: Option<&Id>) {
        let [open, close] = if self.keys.is_empty() { *b"[]" } else { *b"{}" };
        out.push(open);
        if let Some(id) = id {
            out.extend(b"\"id\":");
            if id.is_json {
                out.extend(id.text.as_bytes())
            } else {
                write_string(out, &id.text)
            }
            out.push(b',');
        }
        for (column, &value) in row.iter().enumerate() {
            if let Some(key) = self.keys.get(column) {
                out.extend_from_slice(key);
            }
            write_json(out, value);
            out.push(b',');
        }
        out.pop();
        out.extend([close, b'\n']);
    }

    fn delimited_row(&self, out: &mut Vec<u8>, row: &[f64], id: Option<&Id>) {
        let separator = self.separator();
        if let Some(id) = id {
            write_cell(out, &id.text, false);
            out.push(separator);
        }
        for &value in row {
            write_text(out, value);
            out.push(separator);
        }
        out.pop();
        out.push(b'\n');
    }

    /// At most, and without any key.
    pub(super) fn bytes_per_number(&self) -> usize {
        if self.format == RowFormat::Npy { 8 } else { 25 }
    }

    fn separator(&self) -> u8 {
        if self.format == RowFormat::Tsv { b'\t' } else { b',' }
    }

    fn header(&self, rows: u64) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format == RowFormat::Npy {
            return npy_header(rows, self.columns.count());
        }
        if self.format != RowFormat::Json && self.columns.is_named() {
            // Quotes tell a reader that names such as 2020 are no row of data.
            let looks_like_data = |name: &str| name.parse::<f64>().is_ok() || is_missing(name.as_bytes());
            let quote_all = self.columns.names().any(looks_like_data);
            for name in self.has_ids.then_some("id").into_iter().chain(self.columns.names()) {
                write_cell(&mut out, name, quote_all);
                out.push(self.separator());
            }
            out.pop();
            out.push(b'\n');
        }
        out
    }
}

fn write_cell(out: &mut Vec<u8>, text: &str, must_quote: bool) {
    let guard = if is_formula(text) { "'" } else { "" };
    let is_plain = !text.contains([',', ';', '\t', '|', '"', '#', '\n', '\r']) && text.trim() == text;
    if must_quote || !is_plain || text.starts_with(['[', '{']) {
        out.extend(format!("\"{guard}{}\"", text.replace('"', "\"\"")).as_bytes());
    } else {
        out.extend(guard.bytes().chain(text.bytes()));
    }
}

impl<W: Write> RowWriter<'_, W> {
    /// Writes the bytes of `count` rows.
    pub fn write(&mut self, encoded: &[u8], count: usize) -> io::Result<()> {
        let is_first = self.written == 0;
        self.written += count as u64;
        if let Some(waiting) = &mut self.waiting {
            return waiting.write_all(encoded);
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
            io::copy(waiting, &mut self.out)?;
        }
        self.out.flush()
    }
}
