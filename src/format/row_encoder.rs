//! Rows as bytes: JSON Lines, CSV, TSV and npy.

use anyhow::{Context, Result};
use ndarray::ArrayRef2;

use super::json::write_string;
use super::number::{self, for_json, is_missing, leading_json, parse, without_negative_zero};
use super::table::{Rows, TextCell, is_formula, npy_header};
use super::{Content, Field};
use crate::wording::excerpt;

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
    pub(super) format: RowFormat,
    fields: Vec<Field>,
    labels: Vec<String>,
    /// What stands before each field, and after the last.
    joints: Vec<Vec<u8>>,
}

enum Cell<'a> {
    Number(f64),
    /// A number as it was written, which every format takes as it is.
    Digits(&'a str),
    /// Text, and whether JSON takes it without quotes.
    Text(&'a str, bool),
    Blank,
}

impl RowEncoder {
    /// For rows of these fields. `labels` are what a [`Content::Label`] picks from.
    pub fn new(format: RowFormat, fields: Vec<Field>, labels: Vec<String>) -> Self {
        let separator =
            |index: usize| Vec::from_iter((index > 0).then_some(if format == RowFormat::Tsv { b'\t' } else { b',' }));
        let joints = match format {
            RowFormat::Json => json_joints(&fields),
            RowFormat::Npy => vec![Vec::new()],
            _ => (0..fields.len()).map(separator).chain([b"\n".to_vec()]).collect(),
        };
        Self { format, fields, labels, joints }
    }

    /// Replaces `out` by the bytes of these rows of the `answers`, each beside that row of the `input`.
    pub fn encode(
        &self,
        out: &mut Vec<u8>,
        answers: &ArrayRef2<f64>,
        rows: impl Iterator<Item = usize>,
        input: &Rows,
    ) -> Result<()> {
        let (answers, width) = (answers.as_standard_layout(), answers.ncols());
        let answers = crate::linalg::slice(&answers);
        out.clear();
        out.reserve(
            rows.size_hint().0
                * (self.bytes_per_number() * self.fields.len() + self.joints.iter().map(Vec::len).sum::<usize>()),
        );
        let is_plain = self.fields.iter().map(|field| field.content).eq((0..width).map(Content::Answer));
        for row in rows {
            let answers = &answers[row * width..][..width];
            match self.format {
                RowFormat::Npy if is_plain => {
                    let start = out.len();
                    out.resize(start + 8 * width, 0);
                    out[start..]
                        .as_chunks_mut()
                        .0
                        .iter_mut()
                        .zip(answers)
                        .for_each(|(bytes, &value)| *bytes = without_negative_zero(value).to_le_bytes());
                }
                RowFormat::Npy => {
                    for field in &self.fields {
                        out.extend(
                            without_negative_zero(self.cell(field.content, answers, input, row)?.number()?)
                                .to_le_bytes(),
                        );
                    }
                }
                format => {
                    let join = |out: &mut Vec<u8>, index: usize| match self.joints[index][..] {
                        [byte] => out.push(byte),
                        ref joint => out.extend_from_slice(joint),
                    };
                    if is_plain {
                        let value = |&value| if format == RowFormat::Json { for_json(value) } else { value };
                        number::write_each(out, answers.iter().map(value), join);
                    } else {
                        for (index, field) in self.fields.iter().enumerate() {
                            join(out, index);
                            self.write(out, self.cell(field.content, answers, input, row)?);
                        }
                    }
                    out.extend_from_slice(&self.joints[self.fields.len()]);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn cell<'a>(&'a self, content: Content, answers: &[f64], input: &'a Rows, row: usize) -> Result<Cell<'a>> {
        Ok(match content {
            Content::Answer(column) => Cell::Number(answers[column]),
            Content::Label(column) => Cell::Text(&self.labels[answers[column] as usize], false),
            Content::Id(place) => Cell::Text(input.cell(row, place).text, input.cell(row, place).is_json),
            Content::Input { place, value, fill, is_text } => {
                let TextCell { text, is_json } = input.cell(row, place);
                let as_json = leading_json(text.as_bytes()).filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value);
                match (value.map(|slot| input.row(row)[slot]), fill) {
                    (Some(value), Some(column)) if value.is_nan() => Cell::Number(answers[column]),
                    _ if input.has_types && !is_json => Cell::Text(text, false),
                    (Some(value), _) if as_json == Some(value) => Cell::Digits(text),
                    (Some(value), _) if !value.is_nan() => Cell::Number(value),
                    (None, _) if let Some(value) = input.local_number(text, row) => {
                        if is_text {
                            Cell::Text(text, false)
                        } else {
                            Cell::Number(value?)
                        }
                    }
                    _ if text.is_empty() || (is_json && text == "null") => Cell::Blank,
                    _ => Cell::Text(text, is_json || as_json.is_some()),
                }
            }
        })
    }

    #[inline(always)]
    fn write(&self, out: &mut Vec<u8>, cell: Cell) {
        match (cell, self.format == RowFormat::Json) {
            (Cell::Number(value), true) => number::write(out, for_json(value)),
            (Cell::Number(value), false) => number::write(out, value),
            (Cell::Digits(text), _) | (Cell::Text(text, true), true) => out.extend(text.as_bytes()),
            (Cell::Text(text, false), true) => write_string(out, text),
            (Cell::Text(text, _), false) => write_cell(out, text, false),
            (Cell::Blank, true) => out.extend(b"null"),
            (Cell::Blank, false) => {}
        }
    }

    /// The most bytes that a number takes, without its key.
    pub(super) fn bytes_per_number(&self) -> usize {
        if self.format == RowFormat::Npy { 8 } else { 25 }
    }

    pub(super) fn header(&self, rows: u64) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format == RowFormat::Npy {
            return npy_header(rows, self.fields.len());
        }
        if self.format != RowFormat::Json
            && self.fields.iter().any(|field| field.nest.is_some() || field.name.is_some())
        {
            let mut counts = std::collections::HashMap::<_, usize>::new();
            let numbered = |field: &Field| {
                field.title().unwrap_or_else(|| {
                    let count = counts.entry(field.nest).and_modify(|count| *count += 1).or_default();
                    format!("x{count}_{}", field.nest.unwrap_or_default())
                })
            };
            let titles = Vec::from_iter(self.fields.iter().map(numbered));
            // Quotes tell a reader that names such as 2020 are no row of data.
            let quote_all = titles
                .iter()
                .any(|name| !name.is_empty() && (parse(name.as_bytes()).is_some() || is_missing(name.as_bytes())));
            for (title, joint) in titles.iter().zip(&self.joints) {
                out.extend(joint);
                write_cell(&mut out, title, quote_all);
            }
            out.push(b'\n');
        }
        out
    }
}

impl Cell<'_> {
    fn number(&self) -> Result<f64> {
        match *self {
            Self::Number(value) => Ok(value),
            Self::Digits(text) | Self::Text(text, _) if !is_missing(text.as_bytes()) => parse(text.as_bytes())
                .with_context(|| format!("npy holds only numbers, but a cell is '{}'", excerpt(text))),
            _ => Ok(f64::NAN),
        }
    }
}

fn json_joints(fields: &[Field]) -> Vec<Vec<u8>> {
    let brackets = |is_named: bool| if is_named { *b"{}" } else { *b"[]" };
    let outer = brackets(fields.iter().any(|field| field.nest.is_some() || field.name.is_some()));
    let joint = |index: usize| {
        let (before, field, mut joint) =
            (index.checked_sub(1).map(|index| &fields[index]), fields.get(index), Vec::new());
        let changes_nest = before.and_then(|before| before.nest) != field.and_then(|field| field.nest);
        joint.extend(
            before
                .filter(|before| changes_nest && before.nest.is_some())
                .map(|before| brackets(before.name.is_some())[1]),
        );
        let Some(field) = field else { return [&joint[..], &[outer[1], b'\n']].concat() };
        joint.push(if before.is_some() { b',' } else { outer[0] });
        if let Some(nest) = field.nest.filter(|_| changes_nest) {
            write_string(&mut joint, nest);
            joint.extend([b':', brackets(field.name.is_some())[0]]);
        }
        if let Some(name) = &field.name {
            write_string(&mut joint, name);
            joint.push(b':');
        }
        joint
    };
    (0..=fields.len()).map(joint).collect()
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
