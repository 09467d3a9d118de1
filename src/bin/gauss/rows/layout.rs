//! Which columns are written for a row, and in which format.

use std::cmp::Ordering;
use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gauss::Variables;
use gauss::format::{Columns, Content, Field, RowEncoder, RowFormat, Selection};

use super::{Job, Opened, TableFlags};
use crate::arguments::row_format;
use crate::failure::usage;
use crate::output::check_destination;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Writing rows")]
pub struct RowFlags {
    /// Copy this column to the front of each row, as `id`
    #[arg(long, value_name = "COLUMN")]
    pub id: Option<String>,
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
        let (mut fields, mut filling) = (Vec::new(), HashSet::new());
        for column in columns.all().filter(|_| layout.append) {
            let value = selection.number_place(column);
            let fill = value.and_then(|slot| *layout.fills.get(slot)?);
            filling.extend(fill);
            let name = match columns.name(column) {
                None if columns.has_index() && column == 0 => {
                    Some(if self.format() == RowFormat::Json { "index" } else { "" })
                }
                None => value.and_then(|slot| layout.inputs.name(slot)),
                name => name,
            };
            let (place, is_text) = (selection.text_place(column), value.is_none() && columns.is_text(column));
            fields.push(Field::new(name, Content::Input { place, value, fill, is_text }));
        }
        let inputs = fields.len();
        layout.fields.retain(|field| !matches!(field.content, Content::Answer(column) if filling.contains(&column)));
        fields.extend(layout.fields);
        // Either all have a name, or none has.
        if id.is_some() || fields.iter().any(|field| field.name.is_some() || field.nest.is_some()) {
            for (index, field) in
                fields.iter_mut().enumerate().filter(|(_, field)| field.name.is_none() && field.nest.is_none())
            {
                // An id is no variable, so the numbers pass over it.
                field.name = Some(match id.filter(|_| index < inputs).map(|id| index.cmp(&id)) {
                    Some(Ordering::Equal) => format!("column{index}"),
                    Some(Ordering::Greater) => format!("x{}", index - 1),
                    _ if index < inputs || inputs == 0 => format!("x{index}"),
                    _ => format!("y{}", index - inputs),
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
            if taken.contains(&title) && !title.is_empty() {
                let way_out = match () {
                    () if title == "id" && id.is_some() => "rename one, or leave out --id",
                    () if layout.append => "rename one, or keep just one column with --id in place of --append",
                    () => "rename one",
                };
                ensure!(is_input, "the new column '{title}' would have the name of another; {way_out}");
                ensure!(
                    self.format() != RowFormat::Json,
                    "two columns are named '{title}', and a JSON object can hold only one; rename one, or use --format csv"
                );
            }
            taken.extend(field.nest.is_none().then_some(title));
        }
        let selection = selection.row_by_row(fields.len());
        Ok(Job::new(opened, selection, RowEncoder::new(self.format(), fields, layout.labels)))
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
