//! The one driver for commands that answer a table row by row.

mod layout;
mod reading;

use std::sync::Mutex;

use anyhow::Result;
use gauss::format::{Columns, RowCount, RowEncoder, RowWriter, Rows, Selection, Table};
use ndarray::Array2;

use crate::output::Stdout;
use crate::progress::Progress;
pub use layout::{Layout, RowFlags};
pub use reading::{Opened, TableFlags, at_row, report_skipped};

/// The answers for a block of rows. They may stop before a row that has none, and `fault` then says why.
pub struct Answer {
    pub values: Array2<f64>,
    /// The rows to write, if not all.
    pub only: Option<Vec<usize>>,
    pub fault: Option<anyhow::Error>,
}

impl Answer {
    /// Takes out any fault, and says which of these `rows` it is about.
    pub fn status(&mut self, columns: &Columns, rows: &Rows) -> Result<()> {
        self.fault.take().map_or(Ok(()), |fault| at_row(columns, rows, self.values.nrows(), Err(fault)))
    }
}

impl From<gauss::Answers> for Answer {
    fn from((values, fault): gauss::Answers) -> Self {
        Self { values, only: None, fault: fault.map(Into::into) }
    }
}

pub struct Job {
    opened: Opened,
    selection: Selection,
    encoder: RowEncoder,
    pub out: Stdout,
    /// Whether each row that is read is written.
    pub writes_all: bool,
}

/// Encoded rows, their number, and what stopped them.
type Encoded = (Vec<u8>, usize, Result<()>);

/// Encodes on any thread, into buffers that go round.
struct Encoding<'a> {
    encoder: &'a RowEncoder,
    columns: &'a Columns,
    spare: Mutex<Vec<Vec<u8>>>,
}

impl Encoding<'_> {
    fn encode(&self, rows: &Rows, mut answer: Answer) -> Result<Encoded> {
        let (status, Answer { values, only, .. }) = (answer.status(self.columns, rows), answer);
        let mut bytes = self.spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
        match &only {
            Some(only) => self.encoder.encode(&mut bytes, &values, only.iter().copied(), rows),
            None => self.encoder.encode(&mut bytes, &values, 0..values.nrows(), rows),
        }?;
        Ok((bytes, only.map_or(values.nrows(), |only| only.len()), status))
    }

    fn write(&self, writer: &mut RowWriter<Stdout>, (bytes, count, status): Encoded) -> Result<()> {
        writer.write(&bytes, count)?;
        if let Ok(mut spare) = self.spare.lock() {
            spare.push(bytes);
        }
        status
    }
}

impl Job {
    fn new(opened: Opened, selection: Selection, encoder: RowEncoder) -> Self {
        Self { opened, selection, encoder, out: Stdout::default(), writes_all: true }
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Answers blocks on several threads. `seen` then hears of each in order, with what else its answer gave.
    pub fn run<Extra>(
        self,
        answer: impl Fn(&Rows) -> (Answer, Extra) + Sync,
        mut seen: impl FnMut(&Rows, Extra) + Send,
    ) -> Result<()> {
        self.drive(|table, selection, encoding, writer, progress| {
            let work = |rows: &Rows| {
                let (answer, extra) = answer(rows);
                Ok((encoding.encode(rows, answer)?, extra))
            };
            table.read(selection, work, |rows, (encoded, extra)| {
                seen(rows, extra);
                progress.advance(rows.bytes());
                encoding.write(writer, encoded)
            })
        })
    }

    /// Answers blocks one after another, while other threads write behind.
    pub fn run_in_order(self, answer: impl FnMut(&Rows) -> Answer + Send) -> Result<()> {
        self.drive(|table, selection, encoding, writer, progress| {
            table.read_in_turn(
                selection,
                answer,
                |rows, answer| encoding.encode(rows, answer),
                |rows, encoded| {
                    progress.advance(rows.bytes());
                    encoding.write(writer, encoded)
                },
            )
        })
    }

    /// Shows `take` every block, and then writes the rows that `answer` gives for all of them.
    pub fn run_at_end<State: Send>(
        self,
        mut state: State,
        take: impl Fn(&mut State, &Rows) -> Answer + Sync,
        answer: impl FnOnce(State) -> Array2<f64>,
    ) -> Result<()> {
        self.drive(|table, selection, encoding, writer, progress| {
            let mut blocks = Vec::new();
            let count = table.read(
                selection,
                |_| Ok(()),
                |rows, ()| {
                    blocks.push(rows.clone());
                    progress.advance(rows.bytes());
                    take(&mut state, rows).status(encoding.columns, rows)
                },
            )?;
            let (all, mut start) = (answer(state), 0);
            let parts = blocks.iter().map(|rows| {
                start += rows.places().len();
                (rows, all.slice(ndarray::s![start - rows.places().len()..start, ..]))
            });
            let encode = |(rows, values): (&Rows, ndarray::ArrayView2<f64>)| {
                encoding.encode(rows, (values.to_owned(), None).into())
            };
            gauss::map_in_order(parts, encode, |encoded| encoding.write(writer, encoded))?;
            Ok(count)
        })
    }

    fn drive(
        self,
        read: impl FnOnce(Table, &Selection, &Encoding, &mut RowWriter<Stdout>, &Progress) -> Result<RowCount>,
    ) -> Result<()> {
        let Self { opened: Opened { table, size }, selection, encoder, out, writes_all } = self;
        let encoding = Encoding { encoder: &encoder, columns: selection.columns(), spare: Mutex::default() };
        let mut writer = encoder.writer(out, table.columns().rows().filter(|_| writes_all));
        let progress = Progress::beside_rows(|| Progress::of_bytes(size));
        let count = read(table, &selection, &encoding, &mut writer, &progress);
        drop(progress);
        let finished = if count.is_ok() || writer.has_rows() { writer.finish() } else { Ok(()) };
        report_skipped(count?);
        Ok(finished?)
    }
}
