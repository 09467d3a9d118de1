//! Which columns are read, and how.

use super::{Blanks, Columns};
use crate::format::input::BLOCK_BYTES;

/// The columns to read as numbers, and those to read as text.
#[derive(Clone)]
pub struct Selection {
    pub(super) columns: Columns,
    pub(super) chosen: Vec<usize>,
    /// Rising.
    pub(super) texts: Vec<usize>,
    /// For each column, its place among the chosen ones, and whether it is read as text.
    pub(super) roles: Vec<(Option<usize>, bool)>,
    pub(super) blanks: Blanks,
    /// The text column without which a row is skipped too.
    pub(super) group: Option<usize>,
    /// More spellings of a missing value, each with its number if it is one.
    pub(super) missing: Vec<(String, Option<f64>)>,
    /// Whether no column was picked by name, so that one that turns up late would be lost.
    pub(super) takes_all: bool,
    pub(super) allows_infinity: bool,
    pub(super) refuses_summary: bool,
    /// Whether each row counts by its place, so that a row of blanks is a row too.
    pub(super) is_row_by_row: bool,
    pub(super) block_bytes: usize,
}

impl Selection {
    pub(super) fn new(columns: Columns, chosen: Vec<usize>, takes_all: bool) -> Self {
        let mut roles = vec![(None, false); columns.width];
        chosen.iter().enumerate().for_each(|(slot, &column)| roles[column].0 = Some(slot));
        let options = &columns.options;
        let spelling = |word: &String| (word.trim().to_owned(), crate::format::number::parse(word.as_bytes()));
        Self {
            chosen,
            texts: Vec::new(),
            roles,
            blanks: options.blanks,
            group: None,
            missing: options.missing.iter().map(spelling).collect(),
            takes_all,
            allows_infinity: options.is_matrix,
            refuses_summary: !options.keep_last && !options.is_matrix,
            is_row_by_row: false,
            block_bytes: BLOCK_BYTES,
            columns,
        }
    }

    /// The table's columns.
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// The columns that are read as numbers, in that order.
    pub fn chosen(&self) -> &[usize] {
        &self.chosen
    }

    /// Only those of the chosen columns that are at these places among them.
    #[must_use]
    pub fn narrowed(&self, places: &[usize]) -> Self {
        Self::new(self.columns.clone(), places.iter().map(|&place| self.chosen[place]).collect(), false)
    }

    /// Also hands on these columns as text.
    #[must_use]
    pub fn with_text(mut self, columns: impl IntoIterator<Item = usize>) -> Self {
        columns.into_iter().for_each(|column| self.roles[column].1 = true);
        self.texts = (0..self.roles.len()).filter(|&column| self.roles[column].1).collect();
        self
    }

    /// Also hands on the column that says each row's group.
    #[must_use]
    pub fn with_group(self, column: Option<usize>) -> Self {
        Self { group: column.filter(|_| self.blanks == Blanks::Skip), ..self.with_text(column) }
    }

    /// Whether a group's cell says that there is none. Fewer words do than for a number, since `none` may name a group.
    /// So may `NA`, once the empty text is given as a missing value.
    pub fn is_missing_group(&self, text: &str) -> bool {
        let is_given = |text: &str| self.missing.iter().any(|(word, _)| word == text);
        is_given(text)
            || ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "<NA>", "#N/A"].contains(&text) && !is_given("")
    }

    /// Also hands on every one of the table's `columns` as text.
    #[must_use]
    pub fn with_all_text(self, columns: &Columns) -> Self {
        Self { takes_all: true, ..self.with_text(columns.all()) }
    }

    /// Also reads this column as a number, after the others.
    #[must_use]
    pub fn with_number(mut self, column: Option<usize>) -> Self {
        self.chosen.extend(column);
        Self::new(self.columns, self.chosen, self.takes_all)
    }

    /// Where a column is among the chosen ones, if it is.
    pub fn number_place(&self, column: usize) -> Option<usize> {
        self.roles[column].0
    }

    /// Where [`Rows::cell`](super::Rows::cell) has a column that is read as text.
    pub fn text_place(&self, column: usize) -> usize {
        self.texts.partition_point(|&other| other < column)
    }

    /// For rows that are answered one by one, each with so many numbers.
    #[must_use]
    pub fn row_by_row(self, answers: usize) -> Self {
        let block_bytes = (BLOCK_BYTES * 2 * self.columns.width / answers.max(1)).clamp(1, BLOCK_BYTES);
        Self { is_row_by_row: true, block_bytes, ..self }
    }

    /// The bytes in a block of text. Wide rows are answered in groups, and a block should hold a few of those.
    pub(super) fn text_bytes(&self) -> usize {
        self.block_bytes * if self.is_row_by_row { (self.columns.width / 32).clamp(1, 32) } else { 1 }
    }

    pub(super) fn is_sentinel(&self, value: f64) -> bool {
        // A float32 holds another number than the double with the same digits.
        self.missing
            .iter()
            .filter_map(|&(_, number)| number)
            .any(|own| own == value || (self.columns.is_single_precision && own as f32 == value as f32))
    }
}
