//! The one table reader: delimited text, JSON and npy, streamed in blocks that threads share out.

mod columns;
mod delimited;
mod json;
mod lookup;
mod npy;
mod record;
mod rows;
mod selection;
mod summary;

use anyhow::{Context, Result, bail, ensure};

use super::Input;
use super::input::{NPY_MAGIC, Text};
use crate::wording::plural;
use crate::{Variables, parallel};
pub use columns::Columns;
pub use delimited::DecimalMark;
pub(super) use delimited::{is_formula, may_be_triangle, padded_triangle};
pub(super) use lookup::folded;
pub(super) use npy::header as npy_header;
pub use rows::{Rows, TextCell};
pub use selection::Selection;

/// The most bytes in one row.
const ROW_LIMIT: usize = 256 << 20;

/// What a table's content cannot always say.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Whether the first row names the columns.
    pub header: Header,
    /// What stands between a number's whole part and its fraction, if the user says so.
    pub decimal: Option<DecimalMark>,
    /// Which level of JSON that is keyed twice has the columns, if the user says so.
    pub orientation: Option<Orientation>,
    /// What becomes of a row with a missing value.
    pub blanks: Blanks,
    /// More spellings of a missing value.
    pub missing: Vec<String>,
    /// Whether a row that is labelled like a total is data.
    pub keep_last: bool,
    /// Whether it is a vector or matrix: text at the start of a row is its label, and values may be infinite.
    pub is_matrix: bool,
}

/// What becomes of a row with a missing value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blanks {
    /// It is an error.
    #[default]
    Refuse,
    /// It is left out, and counted.
    Skip,
    /// It is handed on, with NaN for that value.
    Keep,
}

/// What the outer keys of JSON that is keyed twice stand for, in pandas' words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// The columns.
    Columns,
    /// The rows.
    Index,
}

/// Whether the first row of a table names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// The content says so, or else it is an error.
    #[default]
    Detect,
    /// It does.
    Present,
    /// It does not.
    Absent,
}

/// A table whose columns are known, and whose rows are still to be read.
///
/// ```
/// use gauss::format::{Input, Table, TableOptions};
///
/// let table = Table::open(Input::from_bytes("sizes", "a;b\n1,5;2\n"), TableOptions::default(), None)?;
/// let (selection, _) = table.columns().select(&table.columns().selectable()?.select("b,a")?, false)?;
/// let mut values = Vec::<f64>::new();
/// table.read(&selection, |_| Ok(()), |rows, ()| Ok(values.extend(rows.values())))?;
/// assert_eq!(values, [2.0, 1.5]);
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct Table {
    columns: Columns,
    cutter: Box<dyn Cutter>,
    parser: Box<dyn Parser>,
}

/// How many rows were read, and how many were left out for a missing value.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowCount {
    /// The rows that were used.
    pub rows: u64,
    /// The rows that were left out.
    pub skipped: u64,
}

/// An input whose format is known.
pub(super) enum Content {
    Npy(Input),
    Json(Text),
    Delimited(Text),
}

/// Whole rows that are not yet parsed.
#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
    /// The number of the first line or row.
    first: u64,
    /// Whether no row comes after these.
    is_last: bool,
    /// For JSON: where each row ends, where it stood in the text, and its number.
    records: Vec<(usize, super::json::Position, u64)>,
}

/// The part of reading that has to go in order.
trait Cutter: Send {
    /// Replaces the block by the next, and says whether there is one. While a pipe pauses, they are empty.
    fn next(&mut self, block: &mut Block, selection: &Selection) -> Result<bool>;
}

/// The part of reading that threads can share.
trait Parser: Sync {
    fn parse(&self, block: &Block, selection: &Selection, rows: &mut Rows) -> Result<()>;
}

impl Content {
    pub(super) fn of(mut input: Input) -> Result<Self> {
        if input.peek()?.starts_with(NPY_MAGIC) {
            return Ok(Self::Npy(input));
        }
        let mut text = input.into_text()?;
        Ok(if text.is_json()? { Self::Json(text) } else { Self::Delimited(text) })
    }
}

impl Table {
    /// Reads far enough to know the format and the columns. A row that holds the `expected` names
    /// is the header.
    pub fn open(input: Input, options: TableOptions, expected: Option<&Variables>) -> Result<Self> {
        let name = input.name.clone();
        let table = Content::of(input).and_then(|content| Self::from_content(content, options, expected));
        let mut table = table.with_context(|| name.clone())?;
        table.columns.source = Some(name);
        Ok(table)
    }

    pub(super) fn from_content(content: Content, options: TableOptions, expected: Option<&Variables>) -> Result<Self> {
        let mut table = match content {
            Content::Npy(_) if options.header == Header::Present => bail!("npy has no header"),
            Content::Npy(input) => npy::open(input, expected),
            Content::Json(text) => json::open(text, &options, expected),
            Content::Delimited(text) => delimited::open(text, &options, expected),
        }?;
        crate::variables::check_count(table.columns.count())?;
        table.columns.options = options;
        Ok(table)
    }

    /// The columns, from which to make a [`Selection`].
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// Calls `work` on blocks of rows, on several threads, and `deliver` on its results in order.
    /// The rows before a bad one are delivered first.
    pub fn read<T>(
        self,
        selection: &Selection,
        work: impl Fn(&Rows) -> Result<T> + Sync,
        deliver: impl FnMut(&Rows, T) -> Result<()> + Send,
    ) -> Result<RowCount> {
        self.stream(selection, None::<fn(&Rows)>, |rows, _| work(rows), deliver)
    }

    /// The same for answers that depend on earlier rows: `answer` sees each block in turn, before `work` does.
    pub fn read_in_turn<A, T>(
        self,
        selection: &Selection,
        answer: impl FnMut(&Rows) -> A + Send,
        work: impl Fn(&Rows, A) -> Result<T> + Sync,
        deliver: impl FnMut(&Rows, T) -> Result<()> + Send,
    ) -> Result<RowCount> {
        self.stream(
            selection,
            Some(answer),
            |rows, answer| work(rows, answer.expect("it was answered in turn")),
            deliver,
        )
    }

    fn stream<A, T>(
        self,
        selection: &Selection,
        mut in_turn: Option<impl FnMut(&Rows) -> A + Send>,
        work: impl Fn(&Rows, Option<A>) -> Result<T> + Sync,
        mut deliver: impl FnMut(&Rows, T) -> Result<()> + Send,
    ) -> Result<RowCount> {
        let Self { columns, mut cutter, parser } = self;
        let mut count = RowCount::default();
        let parse = |block: &Block, rows: &mut Rows| {
            rows.restart(selection, block.bytes.len());
            columns.in_source(parser.parse(block, selection, rows))
        };
        parallel::in_order(
            |(block, rows, early): &mut (Block, Rows, Option<_>)| {
                let has_block = columns.in_source(cutter.next(block, selection))?;
                *early = in_turn.as_mut().filter(|_| has_block).map(|answer| (parse(block, rows), Some(answer(rows))));
                Ok(has_block)
            },
            |(block, rows, early)| {
                let (status, answer) = early.take().unwrap_or_else(|| (parse(block, rows), None));
                Ok(((rows.len() > 0).then(|| work(rows, answer)).transpose()?, status))
            },
            |(_, rows, _), (output, status)| {
                count.rows += rows.len() as u64;
                count.skipped += rows.skipped;
                output.map_or(Ok(()), |output| deliver(rows, output)).and(status)
            },
        )?;
        columns.in_source(count.check_not_empty())?;
        Ok(count)
    }
}

impl RowCount {
    fn check_not_empty(self) -> Result<()> {
        let skipped = plural(self.skipped, "row");
        ensure!(self.rows > 0 || self.skipped == 0, "no row is left after skipping {skipped} with missing values");
        ensure!(self.rows > 0, NO_ROWS);
        Ok(())
    }
}

const NO_ROWS: &str = "the table is empty: it has no rows of numbers";
