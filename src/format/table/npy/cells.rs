//! The numbers in a block of npy.

use std::borrow::Cow;
use std::mem::take;

use anyhow::Result;
use multiversion::multiversion;
use ndarray::ShapeBuilder;
use npyz::{DType, Endianness, TypeChar};

use crate::format::table::record::{BadCell, Record};
use crate::format::table::{Blanks, Block, Parser, Rows, Selection};
use crate::linalg;

/// The type of the numbers.
#[derive(Clone, Copy)]
pub struct Element {
    pub kind: TypeChar,
    pub size: usize,
    is_big_endian: bool,
}

impl Element {
    pub fn of(dtype: &DType) -> Option<Self> {
        let DType::Plain(plain) = dtype else { return None };
        let (kind, size) = (plain.type_char(), plain.num_bytes()?);
        let is_known = matches!(
            (kind, size),
            (TypeChar::Float, 4 | 8) | (TypeChar::Int | TypeChar::Uint | TypeChar::Bool, 1 | 2 | 4 | 8)
        );
        is_known.then(|| Self { kind, size, is_big_endian: plain.endianness() == Endianness::Big })
    }

    #[inline(always)]
    fn bits(self, bytes: &[u8]) -> u64 {
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        let (bits, unused) = (u64::from_le_bytes(word), 64 - 8 * bytes.len());
        let bits = if self.is_big_endian { bits.swap_bytes() >> unused } else { bits };
        if self.kind == TypeChar::Int { ((bits << unused).cast_signed() >> unused).cast_unsigned() } else { bits }
    }

    #[inline(always)]
    fn number(self, bytes: &[u8]) -> f64 {
        match (self.kind, bytes.len()) {
            (TypeChar::Float, 8) => f64::from_bits(self.bits(bytes)),
            (TypeChar::Float, _) => f32::from_bits(self.bits(bytes) as u32).into(),
            (TypeChar::Uint, 8) => self.bits(bytes) as f64,
            _ => self.bits(bytes).cast_signed() as f64,
        }
    }

    fn text(self, bytes: &[u8]) -> String {
        match self.kind {
            TypeChar::Float => crate::wording::rounded(self.number(bytes), 17),
            TypeChar::Int => self.bits(bytes).cast_signed().to_string(),
            _ => self.bits(bytes).to_string(),
        }
    }
}

/// Adds the numbers in these bytes to the `values`, with a loop for each size.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn decode(element: Element, bytes: &[u8], values: &mut Vec<f64>) {
    match element.size {
        1 => values.extend(bytes.as_chunks::<1>().0.iter().map(|own| element.number(own))),
        2 => values.extend(bytes.as_chunks::<2>().0.iter().map(|own| element.number(own))),
        4 => values.extend(bytes.as_chunks::<4>().0.iter().map(|own| element.number(own))),
        _ => values.extend(bytes.as_chunks::<8>().0.iter().map(|own| element.number(own))),
    }
}

/// The bytes from a row's first cell on, and from each of its cells to the next.
struct Cells<'a> {
    element: Element,
    bytes: &'a [u8],
    stride: usize,
}

impl Cells<'_> {
    fn bytes(&self, column: usize) -> &[u8] {
        &self.bytes[column * self.stride..][..self.element.size]
    }
}

impl Record for Cells<'_> {
    fn number(&self, column: usize) -> Result<f64, BadCell> {
        Some(self.element.number(self.bytes(column))).filter(|value| !value.is_nan()).ok_or(BadCell::Missing)
    }

    fn text(&self, column: usize) -> (Cow<'_, [u8]>, bool) {
        let bytes = self.bytes(column);
        (self.element.text(bytes).into_bytes().into(), self.element.number(bytes).is_finite())
    }
}

/// A block has the order of its file.
#[derive(Clone, Copy)]
pub struct Layout {
    pub element: Element,
    pub is_column_major: bool,
}

impl Parser for Layout {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()> {
        let (Self { element, is_column_major }, width) = (*self, selection.columns.width);
        let count = block.bytes.len() / element.size / width;
        let places = block.first..block.first + count as u64;
        if selection.texts.is_empty() && selection.missing.is_empty() {
            decode(element, &block.bytes, &mut rows.values);
            let mut all =
                linalg::row_major(linalg::from_rows((count, width).set_f(is_column_major), take(&mut rows.values)));
            if !selection.chosen.iter().copied().eq(0..width) {
                all = linalg::select_columns(&all, &selection.chosen);
            }
            let has_only_blanks = || selection.blanks == Blanks::Keep && !all.iter().any(|value| value.is_infinite());
            if linalg::is_finite(&all) || has_only_blanks() {
                rows.values = all.into_raw_vec_and_offset().0;
                rows.places.extend(places);
                return Ok(());
            }
        }
        let [step, stride] = if is_column_major { [1, count] } else { [width, 1] }.map(|cells| cells * element.size);
        let cells = |row: usize| Cells { element, bytes: &block.bytes[row * step..], stride };
        places.enumerate().try_for_each(|(row, place)| rows.push(selection, place, &cells(row)))
    }
}
