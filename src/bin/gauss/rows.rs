//! Reading a table's rows, and saying how that went on standard error.

use anyhow::Result;
use gauss::format::{RowCount, Rows, Selection, Table};
use ndarray::ArrayRef2;

use crate::failure::note;
use crate::progress::Progress;

/// Gives `push` every block of rows in order. `size` is that of the input in bytes, if it is known.
pub fn pool_rows(
    table: Table,
    selection: &Selection,
    size: Option<u64>,
    mut push: impl FnMut(&ArrayRef2<f64>) -> Result<()> + Send,
) -> Result<()> {
    let progress = Progress::of_bytes(size);
    let deliver = |rows: &Rows, ()| {
        push(&rows.values())?;
        progress.advance(rows.bytes());
        Ok(())
    };
    let count = table.read(selection, |_| Ok(()), deliver)?;
    drop(progress);
    report_skipped(count);
    Ok(())
}

pub fn report_skipped(RowCount { rows, skipped }: RowCount) {
    if skipped > 0 {
        note(&format!("skipped {skipped} of {} rows for missing values", rows + skipped));
    }
}
