//! numpy's binary format, versions 1 to 3.

mod cells;

use std::io::{Read, Seek, SeekFrom, Write};
use std::mem::take;

use anyhow::{Context, Result, bail, ensure};
use npyz::{NpyHeader, Order, TypeChar};

use super::{Block, Columns, Cutter, NO_ROWS, ROW_LIMIT, Selection, Table};
use crate::Variables;
use crate::format::Input;
use crate::format::input::{BLOCK_BYTES, NPY_MAGIC, Text};
use crate::format::row_writer::temporary_file_error;
use crate::wording::excerpt;
use cells::{Element, Layout};

/// The start of a file of doubles in row-major order.
pub fn header(rows: u64, columns: usize) -> Vec<u8> {
    // The data is aligned to 64 bytes, and this leaves room for any shape.
    const LENGTH: u16 = 118;
    let fields = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let padded = format!("{fields:<0$}\n", usize::from(LENGTH) - 1);
    [NPY_MAGIC, &[1, 0], &LENGTH.to_le_bytes(), padded.as_bytes()].concat()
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
    let is_column_major = is_column_major && rows > 1 && width > 1;
    let source = match file {
        _ if !is_column_major => Source::RowMajor(bytes),
        Some(file) => Source::ColumnMajor(Box::new(file), length),
        None => {
            let mut copy = tempfile::spooled_tempfile(16 << 20);
            let mut total = 0;
            while !bytes.has_ended && total <= rows.saturating_mul(row_bytes as u64) {
                bytes.fill(BLOCK_BYTES)?;
                total += bytes.pending.len() as u64;
                copy.write_all(&take(&mut bytes.pending)).map_err(temporary_file_error)?;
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
        parser: Box::new(Layout { element, is_column_major }),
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
        ensure!(
            is_flat,
            "the npy file holds records or dates; save a plain array of numbers, as pandas' to_numpy() gives"
        );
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
        let run = if matches!(self.source, Source::RowMajor(_)) { 128 } else { 1024 };
        let least = ((4 << 20) / self.row_bytes).clamp(1, run) * selection.block_bytes / BLOCK_BYTES;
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
                for (index, run) in (0..).zip(block.bytes.chunks_exact_mut(count.max(1) * self.size)) {
                    file.seek(SeekFrom::Start(*start + (index * self.rows + self.done) * self.size as u64))?;
                    file.read_exact(run)?;
                }
            }
        }
        self.done += count as u64;
        Ok(count > 0 || self.done < self.rows)
    }
}
