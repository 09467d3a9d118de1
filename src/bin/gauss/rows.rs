//! The one driver for commands that read a table: opening it, pooling its rows, or answering them one by one.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use gauss::Variables;
use gauss::format::{
    Blanks, Columns, Content, Field, Header, Orientation, RowCount, RowEncoder, RowFormat, RowWriter, Rows, Selection,
    Table, TableOptions,
};
use ndarray::Array2;

use crate::arguments::{choice, row_format};
use crate::failure::{note, usage};
use crate::output::{Stdout, check_destination};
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
    pub skip_missing: bool,
    /// One more spelling of a missing value, such as -999. May repeat
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    na: Vec<String>,
    /// A row that is labelled Total, Mean or the like is data
    #[arg(long)]
    keep_last: bool,
    /// What the outer keys are, in JSON that is keyed by text twice
    #[arg(long, value_name = "KEYS", value_parser = choice(&[("columns", Orientation::Columns), ("index", Orientation::Index)]))]
    orient: Option<Orientation>,
}

/// A table whose columns are known.
pub struct Opened {
    table: Table,
    /// In bytes, if it is known.
    size: Option<u64>,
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

    /// Whether a text cell says that there is no value.
    pub fn is_missing(&self, text: &str) -> bool {
        ["", "null", "NA", "NaN"].into_iter().chain(self.na.iter().map(String::as_str)).any(|word| word == text)
    }
}

impl Opened {
    pub fn columns(&self) -> &Columns {
        self.table.columns()
    }

    /// Gives `push` every block of rows in order.
    pub fn pool(self, selection: &Selection, mut push: impl FnMut(&Rows) -> Result<()> + Send) -> Result<()> {
        let progress = Progress::of_bytes(self.size);
        let count =
            self.table.read(selection, |_| Ok(()), |rows, ()| push(rows).map(|()| progress.advance(rows.bytes())))?;
        drop(progress);
        report_skipped(count);
        Ok(())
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

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Writing rows")]
pub struct RowFlags {
    /// Copy this column to the front of each row, as `id`
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// The format of the rows; json is JSON Lines [default: json]
    #[arg(long, value_parser = row_format())]
    format: Option<RowFormat>,
    #[command(flatten)]
    pub reading: TableFlags,
}

impl RowFlags {
    pub fn format(&self) -> RowFormat {
        self.format.unwrap_or(RowFormat::Json)
    }

    /// Refuses flags that would have no effect.
    pub fn check(&self, has_table: bool, has_rows: bool) -> Result<()> {
        let is_for_table = self.id.is_some() || self.reading != TableFlags::default();
        ensure!(has_table || !is_for_table, usage("--id and the flags for reading a table need --points"));
        ensure!(
            has_rows || (self.format.is_none() && self.id.is_none()),
            usage("--format and --id are for rows, but this writes a spec")
        );
        ensure!(
            self.id.is_none() || self.format() != RowFormat::Npy,
            usage("npy holds only numbers; leave out --id, or use --format csv")
        );
        check_destination(self.format())
    }

    pub fn id_column(&self, columns: &Columns) -> Result<Option<usize>> {
        self.id.as_ref().map(|id| columns.find(id).context("--id")).transpose()
    }

    /// Lays out the id, with `append` the input's columns, and then the `fields`.
    pub fn job(&self, opened: Opened, selection: Selection, mut layout: Layout) -> Result<Job> {
        let (columns, id) = (opened.columns(), self.id_column(opened.columns())?);
        let selection = if layout.append { selection.with_all_text(columns) } else { selection }.with_text(id);
        let mut fields = Vec::new();
        for column in columns.all().filter(|_| layout.append) {
            let value = selection.chosen().iter().position(|&chosen| chosen == column);
            let fill = value.and_then(|slot| *layout.fills.get(slot)?);
            layout.fields.retain(|field| Some(field.content) != fill.map(Content::Answer));
            let name = match columns.name(column) {
                None if columns.has_index() && column == 0 => {
                    Some(if self.format() == RowFormat::Json { "index" } else { "" })
                }
                None => value.and_then(|slot| layout.inputs.name(slot)),
                name => name,
            };
            fields.push(Field::new(name, Content::Input { place: selection.text_place(column), value, fill }));
        }
        let inputs = fields.len();
        fields.extend(layout.fields);
        // Either all have a name, or none has.
        if id.is_some() || fields.iter().any(|field| field.name.is_some() || field.nest.is_some()) {
            for (index, field) in
                fields.iter_mut().enumerate().filter(|(_, field)| field.name.is_none() && field.nest.is_none())
            {
                field.name = Some(if index < inputs || inputs == 0 {
                    format!("x{index}")
                } else {
                    format!("y{}", index - inputs)
                });
            }
        }
        if let Some(id) = id.filter(|&id| !layout.append || columns.name(id) != Some("id")) {
            fields.insert(0, Field::new(Some("id"), Content::Id(selection.text_place(id))));
        }
        let mut taken = HashSet::new();
        for field in &fields {
            let title = field
                .nest
                .filter(|_| self.format() == RowFormat::Json)
                .map(str::to_owned)
                .or_else(|| field.title())
                .unwrap_or_default();
            let is_input = matches!(field.content, Content::Input { .. });
            if taken.contains(&title) && !is_input && !title.is_empty() {
                bail!(
                    "the new column '{title}' would have the name of another; rename one, or leave out --append or --id"
                );
            }
            taken.extend(field.nest.is_none().then_some(title));
        }
        let selection = selection.row_by_row(fields.len());
        Ok(Job {
            opened,
            selection,
            encoder: RowEncoder::new(self.format(), fields, layout.labels),
            out: Stdout::default(),
            writes_all: true,
        })
    }
}

/// What a command writes for each row.
pub struct Layout {
    pub fields: Vec<Field>,
    pub labels: Vec<String>,
    pub append: bool,
    /// What the selected columns stand for, which names them in a table without a header.
    pub inputs: Variables,
    /// For each selected column, any column of the answers that fills its blanks in place.
    pub fills: Vec<Option<usize>>,
}

impl Layout {
    pub fn new(fields: impl IntoIterator<Item = Field>, inputs: &Variables, append: bool) -> Self {
        Self {
            fields: fields.into_iter().collect(),
            labels: Vec::new(),
            append,
            inputs: inputs.clone(),
            fills: Vec::new(),
        }
    }
}

/// The answers for a block of rows. They may stop before a row that has none, and `fault` then says why.
pub struct Answer {
    pub values: Array2<f64>,
    /// The rows to write, if not all.
    pub only: Option<Vec<usize>>,
    pub fault: Option<anyhow::Error>,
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
    fn encode(&self, rows: &Rows, Answer { values, only, fault }: Answer) -> Result<Encoded> {
        let mut bytes = self.spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
        match &only {
            Some(only) => self.encoder.encode(&mut bytes, &values, only.iter().copied(), rows),
            None => self.encoder.encode(&mut bytes, &values, 0..values.nrows(), rows),
        }?;
        let status = fault.map_or(Ok(()), |fault| at_row(self.columns, rows, values.nrows(), Err(fault)));
        Ok((bytes, only.map_or(values.nrows(), |only| only.len()), status))
    }

    fn write(&self, writer: &mut RowWriter<Stdout>, (bytes, count, status): Encoded) -> Result<()> {
        writer.write(&bytes, count)?;
        self.spare.lock().into_iter().zip([bytes]).for_each(|(mut spare, bytes)| spare.push(bytes));
        status
    }
}

impl Job {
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
                    let Answer { values, fault, .. } = take(&mut state, rows);
                    blocks.push(rows.clone());
                    progress.advance(rows.bytes());
                    fault.map_or(Ok(()), |fault| at_row(encoding.columns, rows, values.nrows(), Err(fault)))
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
