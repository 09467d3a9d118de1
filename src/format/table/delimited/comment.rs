//! Comments that are more than that: numpy's header, and rows that only look like comments.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use indexmap::IndexSet;

use super::cell::Cell;
use super::cursor::{BadQuote, Cursor, Dialect, SPACES};
use super::parser::within_margins;
use super::sample::{Row, Sample};
use crate::Variables;
use crate::format::table::{Columns, Selection, folded};
use crate::wording::excerpt;

/// What the names may follow, as in `#Fields: a b`.
const LABELS: [&str; 5] = ["fields", "columns", "cols", "names", "header"];

/// Names for the columns, from a comment above the table.
pub struct CommentHeader {
    pub names: Vec<String>,
    /// Whether it holds the spec's names or starts with a column called `#`, so that it is no guess.
    pub is_sure: bool,
}

/// Each way to split the text after a `#` into `width` cells, with the separator that does it.
fn readings(comment: &[u8], dialect: Dialect, width: usize) -> impl Iterator<Item = (Row<'_>, u8)> {
    let (own, trimmed) = (dialect.separator, comment.trim_ascii());
    // It may end in the rows' separator, even if it has another between its names.
    let trimmed = trimmed.strip_suffix(&[own]).unwrap_or(trimmed);
    // Spaces go last, because they also pad other separators.
    let others = [b'\t', b',', b';', b'|', SPACES].map(|separator| (trimmed, separator));
    [(trimmed, own), (comment, own)].into_iter().filter(move |_| own != SPACES).chain(others).filter_map(
        move |(text, separator)| {
            let mut row = Sample::split(text, Dialect { separator, ..dialect }, 1).rows.pop()?;
            row.cells.truncate(row.used());
            (row.cells.len() == width && (width > 1 || separator == own)).then_some((row, separator))
        },
    )
}

/// numpy writes its header as a comment. Any other comment must not be taken for one.
pub fn header(sample: &Sample, expected: &HashSet<String>) -> Option<CommentHeader> {
    let Sample { dialect, ref comments, .. } = *sample;
    // Rows may end in a separator.
    let width = sample.rows.iter().filter(|row| row.cells.len() == sample.width).map(Row::used).max().unwrap_or(0);
    let names = |row: &Row| Vec::from_iter(row.cells.iter().map(Cell::label));
    let labelled = comments.iter().filter_map(|comment| {
        let (label, names) = comment.split_at(memchr::memchr(b':', comment)?);
        LABELS.iter().any(|own| label.trim_ascii().eq_ignore_ascii_case(own.as_bytes())).then(|| &names[1..])
    });
    let mut all = comments.iter().copied().chain(labelled).flat_map(|comment| readings(comment, dialect, width));
    if let Some((row, _)) = all.find(|(row, _)| row.holds_names(expected)) {
        return Some(CommentHeader { names: names(&row), is_sure: true });
    }
    let likely = |(index, comment): (usize, &&[u8])| {
        let (row, separator) = readings(comment, dialect, width).next()?;
        let is_sure = width > 1 && row.cells[0].is_blank();
        let is_words = width == 1 || separator == SPACES;
        let is_sentence =
            row.is_prose(separator) || (width == 1 && row.text.contains(&b' ')) || row.text.ends_with(b".");
        let is_likely = row.cells[usize::from(is_sure)..].iter().all(Cell::is_text)
            && !is_sentence
            && (!is_words
                || expected.is_empty()
                || row.cells.iter().any(|cell| expected.contains(&folded(&cell.label()))));
        let header = CommentHeader { names: names(&row), is_sure };
        is_likely.then_some((header, is_words, index + 1 == comments.len()))
    };
    // Of two such comments either could be the header. Mere words count only alone, and right above the table.
    let mut found = Vec::from_iter(comments.iter().enumerate().filter_map(likely));
    if dialect.separator != SPACES && found.iter().any(|(_, is_words, _)| !is_words) {
        found.retain(|(_, is_words, _)| !is_words);
    }
    let [(header, is_words, is_last)] = <[_; 1]>::try_from(found).ok()?;
    (!is_words || is_last).then_some(header)
}

/// Columns without a header go by position, so no comment may list the `expected` names in another order.
pub fn check_order(sample: &Sample, expected: &Variables) -> Result<()> {
    for comment in sample.comments.iter().map(|comment| folded(&String::from_utf8_lossy(comment))) {
        // A name may have its unit in brackets.
        let words = comment.split([' ', '\t', ',', ';', ':', '|']).filter_map(|word| word.split(['(', '[']).next());
        let words = IndexSet::<&str>::from_iter(words.filter(|word| !word.is_empty()));
        let places: Option<Vec<usize>> = expected.names().map(|name| words.get_index_of(&*folded(name))).collect();
        let are_adjacent = |mut places: Vec<usize>| {
            places.sort_unstable();
            places.is_sorted_by(|place, next| place + 1 == *next)
        };
        if places.filter(|places| !places.is_sorted()).is_some_and(are_adjacent) {
            bail!(
                "the comment `{}` has the variables in another order; leave only their names in it, or pass --no-header",
                excerpt(comment)
            );
        }
    }
    Ok(())
}

/// Whether this comment is a header like the one at the top, with other names.
pub fn is_other_header(line: &[u8], dialect: Dialect, Columns { header, is_header_a_comment, .. }: &Columns) -> bool {
    let Some(header) = header.as_ref().filter(|header| *is_header_a_comment && header.len() > 1) else { return false };
    readings(&line[1..], dialect, header.len()).next().is_some_and(|(row, separator)| {
        let names = HashSet::from_iter(header.iter().map(|name| folded(name)));
        let is_word = |cell: &Cell| cell.text.len() > 2 && cell.text.iter().all(u8::is_ascii_alphabetic);
        let shares_name = row.cells.iter().any(|cell| names.contains(&folded(&cell.label())));
        let is_note = row.is_prose(separator) || (separator == SPACES && row.cells.iter().any(is_word) && !shares_name);
        separator == dialect.separator && row.cells.iter().all(Cell::is_text) && !is_note && !row.holds_names(&names)
    })
}

/// Refuses a comment among the rows that may be a row itself, or that puts the columns in another order.
pub fn check(line: &[u8], dialect: Dialect, selection: &Selection) -> Result<()> {
    if line[0] != b'#' {
        let may_be_row = selection.missing.iter().any(|(word, _)| word.contains("---"));
        ensure!(!may_be_row, "this could be a rule or a row of missing values; remove it, or write NA");
        return Ok(());
    }
    let mut cells = Vec::new();
    let split = Cursor::new(line, 0, dialect).row(&mut cells, true);
    // The cell may go on in the next line.
    let mut may_be_row = split == Err(BadQuote::Unclosed)
        && dialect.separator != SPACES
        && line.get(1).is_some_and(u8::is_ascii_alphanumeric);
    if split.is_ok()
        && let Ok(cells) = within_margins(&cells, selection)
    {
        let is_hidden = |cell: &Cell| cell.text.len() > 2 && cell.text.iter().all(|&byte| byte == b'#');
        // As `#12` may be an id, a word in capitals may be a spreadsheet's error in any language.
        let word = String::from_utf8_lossy(&cells[0].text);
        let is_code = !word.contains(' ') && !word.contains(char::is_lowercase);
        let is_error = |column: usize| column == 0 && is_code && word.matches(char::is_uppercase).count() > 1;
        let chosen = || selection.chosen.iter().map(|&column| (column, &cells[column]));
        let has_values = chosen().any(|(_, cell)| cell.is_number() || is_hidden(cell));
        // A spreadsheet pads a comment with blanks.
        let is_padded = cells.len() > 1 && cells[1..].iter().all(Cell::is_blank);
        may_be_row = (has_values && !is_padded
            || is_code && selection.number_place(0).is_none() && word.contains(char::is_numeric))
            && chosen().all(|(column, cell)| !cell.is_text() || is_hidden(cell) || is_error(column));
        ensure!(
            !may_be_row || !is_hidden(&cells[0]),
            "### is what a spreadsheet shows in a column that is too narrow; export the number, or remove the line"
        );
    }
    ensure!(
        !may_be_row || line.get(1) == Some(&b' '),
        "this could be a comment or a row; put a space after the # of a comment, or quote the cell"
    );
    let Some(header) = &selection.columns.header else { return Ok(()) };
    for (row, _) in readings(&line[1..], dialect, header.len()) {
        let names = Vec::from_iter(header.iter().map(|name| folded(name)));
        let is_in_order = row.cells.iter().map(|cell| folded(&cell.label())).eq(names.iter().cloned());
        ensure!(
            is_in_order || !row.holds_names(&names.into_iter().collect()),
            "this comment has the header's names in another order; join only files whose columns agree"
        );
    }
    Ok(())
}
