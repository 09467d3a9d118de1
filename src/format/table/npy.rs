//! numpy's binary format, versions 1 to 3.

use std::borrow::Cow;
use std::io::{Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::rows::{BadCell, Record};
use super::{Blanks, Block, Columns, Cutter, NO_ROWS, Parser, ROW_LIMIT, Rows, Selection, Table};
use crate::Variables;
use crate::format::Input;
use crate::format::input::{BLOCK_BYTES, NPY_MAGIC, Text};
use crate::format::row_writer::temporary_file_error;
use crate::wording::excerpt;

/// The start of a file of doubles in row-major order.
pub fn header(rows: u64, columns: usize) -> Vec<u8> {
    // The data is aligned to 64 bytes, and this leaves room for any shape.
    const LENGTH: u16 = 118;
    let fields = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let padded = format!("{fields:<0$}\n", usize::from(LENGTH) - 1);
    [NPY_MAGIC, &[1, 0], &LENGTH.to_le_bytes(), padded.as_bytes()].concat()
}

/// The type of the numbers.
#[derive(Clone, Copy)]
struct Element {
    kind: TypeChar,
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
    let (size, file) = (input.size(), input.file.take());
    let mut bytes = input.into_bytes();
    let Header { element, is_column_major, shape, length } = Header::read(&mut bytes)?;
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
    size.map(check_size).transpose()?;
    let source = match file {
        _ if !is_column_major || rows == 1 || width == 1 => Source::RowMajor(bytes),
        Some(file) => Source::ColumnMajor(Box::new(file), length),
        None => {
            let mut copy = tempfile::spooled_tempfile(16 << 20);
            let mut total = 0;
            while !bytes.has_ended && total <= rows.saturating_mul(row_bytes as u64) {
                bytes.fill(BLOCK_BYTES)?;
                total += bytes.pending.len() as u64;
                copy.write_all(&std::mem::take(&mut bytes.pending)).map_err(temporary_file_error)?;
            }
            check_size(length + total)?;
            Source::ColumnMajor(Box::new(copy), 0)
        }
    };
    Ok(Table {
        columns: Columns {
            rows: Some(rows),
            npy_axes: Some(shape.len()),
            is_single_precision: element.size == 4 && element.kind == TypeChar::Float,
            ..Columns::new(width as usize, None, "row")
        },
        cutter: Box::new(Blocks { source, rows, done: 0, row_bytes, size: element.size }),
        parser: Box::new(element),
    })
}

const TRAILING: &str = "the npy file goes on after its array; save one array in each file";

fn cut_off(promised: u64, present: u64) -> String {
    format!("the npy file is truncated: its header promises {promised} rows, but it holds {present}")
}

impl Header {
    fn read(bytes: &mut Text) -> Result<Self> {
        const TRUNCATED: &str = "the npy file is truncated in its header";
        // The crate would allocate any length, and follow any nesting.
        bytes.fill(12)?;
        let length = match bytes.pending[NPY_MAGIC.len()..] {
            [1, _, a, b, ..] => 10 + usize::from(u16::from_le_bytes([a, b])),
            [2 | 3, _, a, b, 0, 0, ..] => 12 + usize::from(u16::from_le_bytes([a, b])),
            [2 | 3, _, _, _, _, _, ..] => bail!("the npy header is over the limit of 64 KiB"),
            [version @ (0 | 4..), ..] => bail!("npy version {version} is unknown"),
            _ => bail!(TRUNCATED),
        };
        bytes.fill(length)?;
        ensure!(bytes.pending.len() >= length, TRUNCATED);
        let mut text = Vec::from_iter(bytes.pending.drain(..length));
        let fields = &mut text[10..];
        let is_flat = !fields.contains(&b'[') && fields.iter().filter(|byte| b"({".contains(byte)).count() <= 2;
        ensure!(is_flat, "the npy file holds records; save a plain array, as pandas' to_numpy() gives");
        // Python 2 wrote sizes as `2L`.
        fields.iter_mut().filter(|byte| **byte == b'L').for_each(|byte| *byte = b' ');
        let header = NpyHeader::from_reader(&text[..]).ok().context("the npy header is damaged")?;
        let element = Element::of(&header.dtype()).with_context(|| {
            format!(
                "the npy type {} is not supported; convert the array with astype(float)",
                excerpt(header.dtype().descr())
            )
        })?;
        Ok(Self {
            element,
            is_column_major: header.order() == Order::Fortran,
            shape: header.shape().to_vec(),
            length: length as u64,
        })
    }
}

impl Element {
    fn of(dtype: &DType) -> Option<Self> {
        let DType::Plain(plain) = dtype else { return None };
        let (kind, size) = (plain.type_char(), plain.num_bytes()?);
        let is_known = matches!(
            (kind, size),
            (TypeChar::Float, 4 | 8) | (TypeChar::Int | TypeChar::Uint | TypeChar::Bool, 1 | 2 | 4 | 8)
        );
        is_known.then(|| Self { kind, size, is_big_endian: plain.endianness() == Endianness::Big })
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    fn integer(self, bytes: &[u8]) -> i128 {
        let (bits, unused) = (self.bits(bytes), 64 - 8 * self.size);
        if self.kind == TypeChar::Int { ((bits << unused).cast_signed() >> unused).into() } else { bits.into() }
    }

    fn number(self, bytes: &[u8]) -> f64 {
        match (self.kind, self.size) {
            (TypeChar::Float, 8) => f64::from_bits(self.bits(bytes)),
            (TypeChar::Float, _) => f32::from_bits(self.bits(bytes) as u32).into(),
            _ => self.integer(bytes) as f64,
        }
    }
}

struct Cells<'a>(Element, &'a [u8]);

impl Cells<'_> {
    fn bytes(&self, column: usize) -> &[u8] {
        &self.1[column * self.0.size..][..self.0.size]
    }
}

impl Record for Cells<'_> {
    fn number(&self, column: usize) -> Result<f64, BadCell> {
        Some(self.0.number(self.bytes(column))).filter(|value| !value.is_nan()).ok_or(BadCell::Missing)
    }

    fn text(&self, column: usize) -> (Cow<'_, [u8]>, bool) {
        let (element, value) = (self.0, self.0.number(self.bytes(column)) + 0.0);
        let text = if element.kind == TypeChar::Float {
            crate::wording::rounded(value, 17)
        } else {
            element.integer(self.bytes(column)).to_string()
        };
        (text.into_bytes().into(), value.is_finite())
    }
}

impl Parser for Element {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let width = selection.columns.width;
        let records = block.bytes.chunks_exact(width * self.size).zip(block.first..);
        let is_whole =
            selection.texts.is_empty() && selection.missing.is_empty() && selection.chosen.iter().copied().eq(0..width);
        if is_whole && (self.kind, self.size, self.is_big_endian) == (TypeChar::Float, 8, false) {
            rows.values.extend(block.bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)));
            let has_only_blanks =
                || selection.blanks == Blanks::Keep && !rows.values.iter().any(|value| value.is_infinite());
            if crate::linalg::largest_size(&rows.values).is_finite() || has_only_blanks() {
                rows.places.extend(records.map(|(_, place)| place));
                return Ok(());
            }
            rows.values.clear();
        }
        records.into_iter().try_for_each(|(record, place)| rows.push(selection, place, &Cells(*self, record)))
    }
}

trait ReadAndSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadAndSeek for T {}

enum Source {
    RowMajor(Text),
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
    fn next(&mut self, block: &mut Block, selection: &Selection) -> Result<bool> {
        // Wide rows are worked on in groups, and columns are read in runs.
        let least = ((4 << 20) / self.row_bytes).clamp(1, 128) * selection.block_bytes / BLOCK_BYTES;
        let most = (selection.block_bytes / self.row_bytes / 128 * 128).max(least).max(1);
        let mut count = (self.rows - self.done).min(most as u64) as usize;
        block.first = self.done + 1;
        match &mut self.source {
            Source::RowMajor(bytes) if count == 0 => {
                bytes.fill(1)?;
                ensure!(bytes.pending.is_empty(), TRAILING);
            }
            Source::RowMajor(bytes) => {
                let has_paused = bytes.read(count * self.row_bytes)?;
                count = count.min(bytes.pending.len() / self.row_bytes);
                ensure!(count > 0 || has_paused, cut_off(self.rows, self.done));
                bytes.move_to(&mut block.bytes, count * self.row_bytes);
            }
            Source::ColumnMajor(file, start) => {
                block.bytes.resize(count * self.row_bytes, 0);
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
        Ok(count > 0 || self.done < self.rows)
    }
}
