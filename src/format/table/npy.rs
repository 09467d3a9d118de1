//! numpy's binary format, versions 1 to 3.

use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use super::fault::Fault;
use super::{Block, Columns, Cutter, Id, NO_ROWS, Parser, ROW_LIMIT, Rows, Selection, Table};
use crate::Variables;
use crate::format::Input;
use crate::format::input::{BLOCK_BYTES, excerpt};

pub const MAGIC: &[u8] = b"\x93NUMPY";
const MOST_HEADER_BYTES: u32 = 1 << 16;

/// The start of a file of doubles in row-major order.
pub fn header(rows: u64, columns: usize) -> Vec<u8> {
    // The data is aligned to 64 bytes, and this leaves room for any shape.
    const LENGTH: u16 = 118;
    let fields = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let padded = format!("{fields:<0$}\n", usize::from(LENGTH) - 1);
    [MAGIC, &[1, 0], &LENGTH.to_le_bytes(), padded.as_bytes()].concat()
}

/// The type of the numbers.
#[derive(Clone, Copy)]
struct Element {
    kind: u8,
    size: usize,
    is_big_endian: bool,
}

struct Header {
    element: Element,
    is_column_major: bool,
    shape: Vec<u64>,
    /// Where the numbers start.
    length: u64,
}

pub(super) fn open(mut input: Input, expected: Option<&Variables>) -> Result<Table> {
    let Header { element, is_column_major, shape, length } = Header::read(&mut input.stream)?;
    let (rows, width) = match shape[..] {
        [] => (1, 1),
        [count] if expected.is_some_and(|expected| expected.count() as u64 == count) => (1, count),
        [count] => (count, 1),
        [rows, width] => (rows, width),
        _ => bail!("the array has {} axes, but a table has at most 2", shape.len()),
    };
    ensure!(rows > 0 && width > 0, NO_ROWS);
    ensure!(width <= (ROW_LIMIT / element.size) as u64, "a row of {width} numbers is over the limit of 256 MiB");
    let row_bytes = width as usize * element.size;
    let check_size = |size: u64| {
        let (present, promised) = (u128::from(size.saturating_sub(length)), u128::from(rows) * row_bytes as u128);
        ensure!(present >= promised, cut_off(rows, (present / row_bytes as u128) as u64));
        ensure!(present == promised, TRAILING);
        Ok(())
    };
    input.size().map(check_size).transpose()?;
    let source = match input.file {
        _ if !is_column_major || rows == 1 || width == 1 => Source::RowMajor(input.stream),
        Some(file) => Source::ColumnMajor(Box::new(file), length),
        None => {
            let mut copy = tempfile::spooled_tempfile(16 << 20);
            let most = rows.saturating_mul(row_bytes as u64).saturating_add(1);
            check_size(length + io::copy(&mut input.stream.take(most), &mut copy)?)?;
            Source::ColumnMajor(Box::new(copy), 0)
        }
    };
    Ok(Table {
        columns: Columns { rows: Some(rows), npy_axes: Some(shape.len()), ..Columns::new(width as usize, None, "row") },
        cutter: Box::new(Blocks { source, rows, done: 0, row_bytes, size: element.size }),
        parser: Box::new(element),
    })
}

const TRAILING: &str = "the npy file goes on after its array; save one array in each file";

fn cut_off(promised: u64, present: u64) -> String {
    format!("the npy file is truncated: its header promises {promised} rows, but it holds {present}")
}

impl Header {
    fn read(stream: &mut impl Read) -> Result<Self> {
        let mut read = |count: usize| {
            let mut bytes = vec![0; count];
            stream.read_exact(&mut bytes).map(|()| bytes).context("the npy file is truncated in its header")
        };
        let size_bytes = match read(MAGIC.len() + 2)?[MAGIC.len()] {
            1 => 2,
            2 | 3 => 4,
            version => bail!("npy version {version} is unknown"),
        };
        let size = read(size_bytes)?.iter().rev().fold(0, |size, &byte| size << 8 | u32::from(byte));
        ensure!(size <= MOST_HEADER_BYTES, "the npy header is over the limit of 64 KiB");
        // The header is a Python dictionary, and spaces mean nothing in the values that are supported.
        let text = String::from_utf8_lossy(&read(size as usize)?).replace('"', "'").replace(char::is_whitespace, "");
        let damaged = |key: &str| format!("the npy header has no valid '{key}'");
        let after = |key: &str| Some(text.split_once(&format!("'{key}':"))?.1);
        let descr = after("descr").with_context(|| damaged("descr"))?;
        ensure!(!descr.starts_with('['), "the npy file holds records; save a plain array, as pandas' to_numpy() gives");
        let element = descr.strip_prefix('\'').and_then(|rest| Element::parse(rest.split_once('\'')?.0));
        let order = after("fortran_order").filter(|order| order.starts_with("True") || order.starts_with("False"));
        let sizes = after("shape").and_then(|rest| Some(rest.strip_prefix('(')?.split_once(')')?.0));
        let shape = sizes.and_then(|sizes| {
            sizes.split_terminator(',').map(|size| size.trim_end_matches('L').parse().ok()).collect()
        });
        Ok(Self {
            element: element.with_context(|| {
                let found = excerpt(descr.split(",'").next().unwrap_or(descr));
                format!("the npy type {found} is not supported; convert the array with astype(float)")
            })?,
            is_column_major: order.with_context(|| damaged("fortran_order"))?.starts_with("True"),
            shape: shape.with_context(|| damaged("shape"))?,
            length: (MAGIC.len() + 2 + size_bytes) as u64 + u64::from(size),
        })
    }
}

impl Element {
    fn parse(descr: &str) -> Option<Self> {
        let &[order @ (b'<' | b'>' | b'|' | b'='), kind, size] = descr.as_bytes() else { return None };
        let is_known =
            matches!((kind, size), (b'f', b'4' | b'8') | (b'i' | b'u', b'1' | b'2' | b'4' | b'8') | (b'b', b'1'));
        let is_big_endian = order == b'>' || (order == b'=' && cfg!(target_endian = "big"));
        is_known.then(|| Self { kind, size: usize::from(size - b'0'), is_big_endian })
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    fn integer(self, bytes: &[u8]) -> i128 {
        let (bits, unused) = (self.bits(bytes), 64 - 8 * self.size);
        if self.kind == b'i' { ((bits << unused).cast_signed() >> unused).into() } else { bits.into() }
    }

    fn number(self, bytes: &[u8]) -> f64 {
        match (self.kind, self.size) {
            (b'f', 8) => f64::from_bits(self.bits(bytes)),
            (b'f', _) => f32::from_bits(self.bits(bytes) as u32).into(),
            _ => self.integer(bytes) as f64,
        }
    }

    fn id(self, bytes: &[u8]) -> Id {
        let value = self.number(bytes);
        let text = if self.kind == b'f' { (value + 0.0).to_string() } else { self.integer(bytes).to_string() };
        Id { text, is_json: value.is_finite() }
    }
}

impl Parser for Element {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let width = selection.columns.width;
        let records = block.bytes.chunks_exact(width * self.size).zip(block.first..);
        let is_whole = selection.id.is_none() && selection.chosen.iter().copied().eq(0..width);
        if is_whole && (self.kind, self.size, self.is_big_endian) == (b'f', 8, false) {
            rows.values.extend(block.bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)));
            // Without an early exit the check becomes vector instructions.
            if rows.values.iter().fold(true, |all, value| all & value.is_finite()) {
                rows.places.extend(records.map(|(_, place)| place));
                return Ok(());
            }
            rows.values.clear();
        }
        for (record, place) in records {
            let cell = |column: usize| &record[column * self.size..][..self.size];
            let number = |column| Some(self.number(cell(column))).filter(|value| !value.is_nan());
            let missing = || Fault::Missing("NaN".to_owned());
            rows.push(
                selection,
                place,
                |column| number(column).ok_or_else(missing),
                |column| Ok(self.id(cell(column))),
            )?;
        }
        Ok(())
    }
}

trait ReadAndSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadAndSeek for T {}

enum Source {
    RowMajor(Box<dyn Read + Send>),
    /// With the place where the numbers start.
    ColumnMajor(Box<dyn ReadAndSeek>, u64),
}

struct Blocks {
    source: Source,
    rows: u64,
    done: u64,
    row_bytes: usize,
    size: usize,
}

impl Cutter for Blocks {
    fn next(&mut self, block: &mut Block) -> Result<bool> {
        let count = (self.rows - self.done).min((BLOCK_BYTES / self.row_bytes).max(1) as u64) as usize;
        block.first = self.done + 1;
        block.bytes.resize(count * self.row_bytes, 0);
        match &mut self.source {
            Source::RowMajor(stream) => {
                let mut filled = 0;
                while filled < block.bytes.len() {
                    let added = stream.read(&mut block.bytes[filled..])?;
                    ensure!(added > 0, cut_off(self.rows, self.done + (filled / self.row_bytes) as u64));
                    filled += added;
                }
                ensure!(self.done + (count as u64) < self.rows || stream.read(&mut [0])? == 0, TRAILING);
            }
            Source::ColumnMajor(file, start) => {
                let mut column = vec![0; count * self.size];
                for offset in (0..self.row_bytes).step_by(self.size) {
                    file.seek(SeekFrom::Start(*start + offset as u64 * self.rows + self.done * self.size as u64))?;
                    file.read_exact(&mut column)?;
                    for (row, cell) in block.bytes.chunks_exact_mut(self.row_bytes).zip(column.chunks_exact(self.size))
                    {
                        row[offset..][..self.size].copy_from_slice(cell);
                    }
                }
            }
        }
        self.done += count as u64;
        Ok(count > 0)
    }
}
