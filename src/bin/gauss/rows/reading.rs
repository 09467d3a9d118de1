//! Opening a table, and pooling its rows.

use anyhow::{Context, Result};
use clap::Args;
use gauss::Variables;
use gauss::format::{Blanks, Columns, Header, Orientation, RowCount, Rows, Selection, Table, TableOptions};

use crate::arguments::choice;
use crate::failure::note;
use crate::progress::Progress;
use crate::source::{DECIMAL_MARK, Source};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Reading the table")]
pub struct TableFlags {
    /// The first row names the columns, even if it holds numbers
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first row is data, even if it holds text
    #[arg(long)]
    no_header: bool,
    /// Leave out rows with a missing value, and report how many
    #[arg(long)]
    skip_missing: bool,
    /// One more spelling of a missing value, such as -999. May repeat. With '', a group may be named NA
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, value_parser = one_spelling)]
    na: Vec<String>,
    /// A row that is labelled Total, Mean or the like is data
    #[arg(long)]
    keep_last: bool,
    /// What the outer keys are, in JSON that is keyed by text twice
    #[arg(long, value_name = "KEYS", value_parser = choice(&[("columns", Orientation::Columns), ("index", Orientation::Index)]))]
    orient: Option<Orientation>,
}

/// A list such as -999,-9999 would match no cell, and leave them all in the data.
fn one_spelling(text: &str) -> Result<String, &'static str> {
    let is_list = text.contains(",-") && text.split(',').all(|part| part.trim().parse::<f64>().is_ok());
    if is_list { Err("give each value its own --na") } else { Ok(text.to_owned()) }
}

/// A table whose columns are known.
pub struct Opened {
    pub(super) table: Table,
    /// In bytes, if it is known.
    pub(super) size: Option<u64>,
}

impl TableFlags {
    /// `blanks` says what becomes of a missing value, unless its row is to be skipped.
    pub fn open(&self, source: &Source, expected: Option<&Variables>, blanks: Blanks) -> Result<Opened> {
        let header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Detect,
        };
        let options = TableOptions {
            header,
            decimal: DECIMAL_MARK.get().copied(),
            orientation: self.orient,
            blanks: if self.skip_missing { Blanks::Skip } else { blanks },
            missing: self.na.clone(),
            keep_last: self.keep_last,
            is_matrix: false,
        };
        let input = source.open()?;
        Ok(Opened { size: input.size(), table: Table::open(input, options, expected)? })
    }
}

impl Opened {
    pub fn columns(&self) -> &Columns {
        self.table.columns()
    }

    /// Gives `push` every block of rows in order.
    pub fn pool(self, selection: &Selection, mut push: impl FnMut(&Rows) -> Result<()> + Send) -> Result<RowCount> {
        let progress = Progress::of_bytes(self.size);
        self.table.read(selection, |_| Ok(()), |rows, ()| push(rows).map(|()| progress.advance(rows.bytes())))
    }
}

pub fn report_skipped(RowCount { rows, skipped }: RowCount) {
    if skipped > 0 {
        note(&format!("skipped {skipped} of {} rows for missing values", rows + skipped));
    }
}

/// Says which row an error is about.
pub fn at_row<T>(columns: &Columns, rows: &Rows, row: usize, result: Result<T>) -> Result<T> {
    columns.in_source(result.with_context(|| format!("{} {}", columns.unit(), rows.places()[row])))
}
