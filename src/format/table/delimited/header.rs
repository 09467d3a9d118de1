//! Telling titles, the header and the first row of data apart.

use std::collections::HashSet;

use anyhow::{Result, anyhow, ensure};

use super::axis::may_be_axis;
use super::cell::Cell;
use super::comment::{self, CommentHeader};
use super::cursor::SPACES;
use super::sample::{Row, Sample};
use crate::Variables;
use crate::format::Cause;
use crate::format::table::{Header, NO_ROWS, TableOptions, folded};
use crate::wording::{excerpt, plural};

/// What stands above the data.
pub struct Heading {
    pub names: Option<Vec<String>>,
    /// The index of the first row of data.
    pub first: usize,
    /// Whether any names are from a comment.
    pub is_comment: bool,
    /// Whether the first row of data is `0,1,2,…`, and so may be a header after all.
    pub may_be_numbering: bool,
}

pub fn find(sample: &Sample, options: &TableOptions, expected: Option<&Variables>) -> Result<Heading> {
    let TableOptions { header, is_matrix, .. } = *options;
    ensure!(!sample.rows.is_empty(), NO_ROWS);
    let names = expected.map(|expected| expected.names().map(folded).collect()).unwrap_or_default();
    let commented = comment::header(sample, &names).filter(|_| header != Header::Absent);
    let guide = Guide { sample, header, is_matrix, is_pooled: expected.is_none(), names, commented };
    let found = guide.header_row()?;
    if found.is_none() && guide.commented.is_none() && header != Header::Absent {
        expected.map_or(Ok(()), |expected| comment::check_order(sample, expected))?;
    }
    let first = found.map_or(0, |index| index + 1);
    let names = match found {
        Some(index) => Some(guide.names_in(&sample.rows[index], &sample.rows[first..])?),
        None => guide.commented.as_ref().map(|commented| commented.names.clone()),
    };

    Ok(Heading {
        names,
        first,
        is_comment: found.is_none(),
        may_be_numbering: found.is_none() && guide.may_be_numbering(),
    })
}

struct Guide<'a> {
    sample: &'a Sample<'a>,
    header: Header,
    is_matrix: bool,
    /// Whether there is no spec to answer each row, so that a header among the data would go unseen.
    is_pooled: bool,
    /// The spec's names, folded.
    names: HashSet<String>,
    commented: Option<CommentHeader>,
}

impl Guide<'_> {
    fn header_row(&self) -> Result<Option<usize>> {
        let rows = &self.sample.rows;
        if self.header == Header::Absent {
            return Ok(None);
        }
        let titles = rows.iter().take_while(|row| self.may_be_title(row)).count();
        let candidates = &rows[..rows.len().min(titles + 1)];
        if let Some(index) = candidates.iter().position(|row| row.holds_names(&self.names)) {
            return Ok(Some(index));
        }
        if self.commented.as_ref().is_some_and(|commented| commented.is_sure) && rows[0].has_number {
            return Ok(None);
        }
        // A full row of text and numbers right above the data is no title, if the flag says that there is a header.
        let is_mixed = |row: &Row| row.has_number && row.used() >= self.sample.width;
        let above = titles.checked_sub(1).filter(|&last| {
            is_mixed(&rows[last]) && rows.get(titles).is_some_and(|next| !next.follows_gap && !next.has_text)
        });
        let asked = (self.header == Header::Present).then_some(above.unwrap_or(titles));
        let is_header = |index: usize| self.is_header(index) || Some(index) == asked;
        let fitting = Vec::from_iter((0..candidates.len()).filter(|&index| is_header(index) && self.fits(index)));
        // An empty line ends a title, however many lines that has.
        let below_titles = fitting.iter().rposition(|&index| rows[index].follows_gap).unwrap_or(0);
        let mut fitting = fitting.into_iter().skip(below_titles).peekable();
        while let Some(index) = fitting.next() {
            let next = fitting
                .peek()
                .map(|&next| &rows[next])
                .filter(|_| self.is_header(index + 1) || rows[index].used() == 1);
            let Some(next) = next else { return Ok(Some(index)) };
            let separator = self.sample.dialect.separator;
            let is_title = rows[index].is_prose(separator) && !next.is_prose(separator);
            if !is_title {
                ensure!(
                    self.sample.width > 1 || !rows.iter().any(|row| row.has_number),
                    "lines {} and {} could each be the header; put a # before a title, or an empty line below it",
                    rows[index].line,
                    next.line
                );
                return Ok(Some(index));
            }
        }
        if let Some(index) = (0..candidates.len()).rfind(|&index| is_header(index)) {
            return Ok(Some(index));
        }
        self.check_is_data(&rows[0]).map(|()| None)
    }

    /// Text, or text and numbers in a way that no row of data below has them.
    fn may_be_title(&self, row: &Row) -> bool {
        let first = row.cells.iter().position(|cell| !cell.is_blank()).unwrap_or(0);
        let is_numeric_below =
            self.sample.rows.last().and_then(|last| last.cells.get(first)).is_some_and(Cell::is_number);
        let starts_with_word = row.cells[first].is_text() && !row.cells[first].is_mistyped_number();
        starts_with_word && (!row.has_number || is_numeric_below || row.cells.len() < self.sample.width)
    }

    fn is_header(&self, index: usize) -> bool {
        let (row, below) = (&self.sample.rows[index], &self.sample.rows[index + 1..]);
        if row.is_text() {
            return row.is_words();
        }
        let Some(next) = below.first() else { return false };
        let is_quoted = |row: &Row| row.cells.iter().all(|cell| cell.is_quoted);
        let has_bare_numbers = next.cells.iter().any(|cell| cell.is_number() && !cell.is_quoted);
        let has_quoted_numbers = below.iter().flat_map(|row| &row.cells).any(|cell| cell.is_quoted && cell.is_number());
        if is_quoted(row) && has_bare_numbers && (!has_quoted_numbers || row.cells[0].is_blank()) {
            // A spreadsheet quotes a number for its comma.
            return !row.cells.iter().any(|cell| cell.is_number() && cell.text.contains(&b','));
        }
        // Numbers as names, above the index column of pandas.
        let [corner, names @ ..] = &row.cells[..] else { return false };
        let labels = || below.iter().map(|row| &row.cells[0]);
        let is_index =
            labels().all(|label| label.is_text() || is_integer(label) || (self.is_matrix && label.is_number()));
        let is_square = labels_rows(names.iter().map(Cell::label), below);
        let is_corner = corner.is_blank() || (self.is_matrix && corner.is_text() && names.len() > 1);
        let has_labels = corner.is_blank() && (is_text_column(below, 0) || counts_from(0, below));
        is_corner && is_index && (counts_columns(names) || is_square || has_labels)
    }

    fn fits(&self, index: usize) -> bool {
        let (row, below) = (&self.sample.rows[index], &self.sample.rows[index + 1..]);
        let used = below.iter().filter(|row| row.has_number).map(Row::used).max().unwrap_or(row.used());
        (used..=self.sample.width.max(used)).contains(&row.used())
            || row.used() == self.sample.width
            || self.lacks_index(row, below)
    }

    fn may_be_numbering(&self) -> bool {
        let [first, below @ ..] = &self.sample.rows[..] else { return false };
        // A column of whole numbers may well start at 0.
        let is_counts = first.cells.len() == 1 && below.iter().all(|row| row.cells.iter().all(is_integer));
        self.header != Header::Absent && counts_columns(&first.cells) && !below.is_empty() && !is_counts
    }

    fn check_is_data(&self, row: &Row) -> Result<()> {
        let shown = || excerpt(row.text.trim_ascii());
        let reason = match () {
            () if row.is_above_rule => "is above a rule",
            () if self.is_matrix => return Ok(()),
            () if row.has_text && row.has_number => "mixes text and numbers",
            () if row.has_text => "looks like a mistyped number",
            () if self.may_be_numbering() => "counts from 0, as the header of unnamed pandas columns does",
            () if self.is_pooled && may_be_axis(row, &self.sample.rows[1..]) => {
                "is unlike the rows below, as years or wavelengths are"
            }
            () => return Ok(()),
        };
        Err(Cause::Header.fault(format!("line {} (`{}`) {reason}, so it could be a header or data", row.line, shown())))
    }

    fn names_in(&self, row: &Row, data: &[Row]) -> Result<Vec<String>> {
        let corner = self.lacks_index(row, data).then(String::new);
        let names: Vec<String> = corner.into_iter().chain(row.cells.iter().map(Cell::label)).collect();
        let wider = data.iter().find(|below| below.used() > 1).filter(|_| row.cells.len() == 1 && names.len() == 1);
        if let Some(below) = wider.filter(|_| self.sample.width > 1 || self.sample.dialect.separator == b',') {
            let (found, line) = (plural(below.used(), "cell"), below.line);
            let message = format!(
                "line {} has 1 cell, but line {line} has {found}; if it is a title, put a # before it",
                row.line
            );
            return Err(if self.sample.dialect.separator == b',' {
                Cause::DecimalMark.fault(message)
            } else {
                anyhow!(message)
            });
        }
        Ok(names)
    }

    /// R's `write.table` has no header cell above its row names, and pandas may have only spaces there.
    fn lacks_index(&self, header: &Row, below: &[Row]) -> bool {
        let separator = self.sample.dialect.separator;
        let are_quoted = header.cells[0].is_quoted && below.iter().all(|row| row.cells[0].is_quoted);
        // The labels of a filtered frame skip numbers, but they are printed to the left of all names.
        let indent = header.text.len() - header.text.trim_ascii_start().len();
        let is_outdented = |row: &Row| {
            is_integer(&row.cells[0]) && row.text.starts_with(&row.cells[0].text) && row.cells[0].text.len() < indent
        };
        let are_counted = match separator {
            SPACES if indent > 0 => counts_from(0, below) || counts_from(1, below) || below.iter().all(is_outdented),
            SPACES | b'\t' => below.len() > 2 && counts_from(1, below),
            _ => false,
        };
        let are_names = are_quoted
            || header.cells[0].text.starts_with(b"[,")
            || (header.cells.len() > 1 && (are_counted || is_text_column(below, 0)));
        below.first().is_some_and(|row| row.cells.len() == header.cells.len() + 1 && row.used() > header.cells.len())
            && are_names
    }
}

/// Whether the first column has the same labels as the columns.
pub fn labels_rows(names: impl ExactSizeIterator<Item = String>, rows: &[Row]) -> bool {
    names.len() == rows.len() && HashSet::<_>::from_iter(names) == rows.iter().map(|row| row.cells[0].label()).collect()
}

/// Whether the first column numbers the rows.
fn counts_from(first: usize, rows: &[Row]) -> bool {
    rows.len() > 1 && rows.iter().zip(first..).all(|(row, number)| row.cells[0].label().parse() == Ok(number))
}

pub fn is_text_column(rows: &[Row], column: usize) -> bool {
    rows.iter().all(|row| row.cells.get(column).is_some_and(|cell| !cell.is_blank() && !cell.is_number()))
        && rows.iter().any(|row| row.cells[column].is_text() && !row.cells[column].is_mistyped_number())
}

fn is_integer(cell: &Cell) -> bool {
    cell.label().parse::<i64>().is_ok()
}

fn counts_columns(cells: &[Cell]) -> bool {
    !cells.is_empty() && cells.iter().zip(0_usize..).all(|(cell, number)| *cell.text == *number.to_string().as_bytes())
}
