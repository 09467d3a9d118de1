//! The first rows of a file, and the separator that makes most sense of them.

use std::collections::{BTreeMap, HashSet};

use super::cell::{Cell, DecimalMark};
use super::cursor::{BadQuote, Cursor, Dialect, SPACES};
use crate::format::table::folded;

/// The most rows, and roughly the most cells, that are looked at.
const MOST_ROWS: usize = 2_000;
const MOST_CELLS: usize = 20_000;

/// A row that holds something.
pub struct Row<'a> {
    pub cells: Vec<Cell<'a>>,
    pub line: u64,
    /// Where it starts in the text, and the text itself.
    pub start: usize,
    pub text: &'a [u8],
    /// Whether an empty row comes before it.
    pub follows_gap: bool,
    pub is_above_rule: bool,
    pub has_number: bool,
    pub has_text: bool,
}

pub struct Sample<'a> {
    pub dialect: Dialect,
    pub rows: Vec<Row<'a>>,
    /// The comments before the first row, without their `#`.
    pub comments: Vec<&'a [u8]>,
    /// The usual number of cells in a row with numbers.
    pub width: usize,
    /// Whether the text has more rows.
    pub is_cut: bool,
    /// Whether each closing quote ends its cell.
    quotes_fit: bool,
}

impl Row<'_> {
    /// The cells up to the last that holds something.
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1)
    }

    pub fn is_text(&self) -> bool {
        self.has_text && !self.has_number
    }

    /// Text that is not just numbers, mistyped or split at the wrong sign.
    pub fn is_words(&self) -> bool {
        self.is_text() && !self.cells.iter().filter(|cell| cell.is_text()).all(Cell::is_mistyped_number)
    }

    /// A sentence that happens to hold the separator.
    pub fn is_prose(&self, separator: u8) -> bool {
        let has_words = self.cells.iter().any(|cell| cell.text.contains(&b' '));
        has_words && self.cells.len() > 1 && self.text.windows(2).any(|pair| pair == [separator, b' '])
    }

    /// Whether there are `names`, which are folded, and it has each.
    pub fn holds_names(&self, names: &HashSet<String>) -> bool {
        let found: HashSet<String> =
            self.cells.iter().map(|cell| folded(&cell.label())).filter(|name| names.contains(name)).collect();
        !found.is_empty() && found.len() == names.len()
    }
}

impl<'a> Sample<'a> {
    /// Splits `text` with each separator, unless one is `given`, and keeps the best result.
    pub fn best(text: &'a [u8], newline: u8, given: Option<u8>, decimal: Option<DecimalMark>) -> Self {
        let split = |separator, most_rows| Self::split(text, Dialect { separator, newline }, most_rows);
        if let Some(separator) = given.filter(|&separator| text.contains(&separator)) {
            return split(separator, MOST_ROWS);
        }
        let may_be_decimal = |&separator: &u8| separator == b',' && decimal == Some(DecimalMark::Comma);
        // Among equals, the last wins.
        let separators = [SPACES, b',', b'|', b';', b'\t'].into_iter();
        let present = separators.filter(|&separator| separator == SPACES || memchr::memchr(separator, text).is_some());
        let candidates = present.map(|separator| split(separator, 100)).filter(Self::is_plausible);
        let best = candidates
            .filter(|sample| !may_be_decimal(&sample.dialect.separator) || sample.header_fit() == 2)
            .max_by_key(Self::merit);
        let alone = if may_be_decimal(&b',') { b';' } else { b',' };
        split(best.map_or(alone, |best| best.dialect.separator), MOST_ROWS)
    }

    pub fn split(text: &'a [u8], dialect: Dialect, most_rows: usize) -> Self {
        let mut cursor = Cursor::new(text, 1, dialect);
        let (mut rows, mut comments, mut follows_gap, mut cell_count) = (Vec::<Row>::new(), Vec::new(), false, 0);
        let mut quotes_fit = true;
        while !cursor.rest.is_empty() && rows.len() < most_rows && (cell_count < MOST_CELLS || rows.len() < 4) {
            let (line, rest, mut cells) = (cursor.line, cursor.rest, Vec::new());
            if cursor.is_at_comment() {
                match (cursor.take_line(), rows.last_mut()) {
                    ([b'#', body @ ..], None) if !body.trim_ascii().is_empty() => comments.push(body),
                    ([b'#', ..], _) | (_, None) => {}
                    (_, Some(above)) => above.is_above_rule = true,
                }
                continue;
            }
            if let Err(fault) = cursor.row(&mut cells, true) {
                quotes_fit &= fault != BadQuote::TextAfter;
                // The whole line is text here. If it turns out to be data, reading it will say why not.
                (cursor.rest, cursor.line) = (rest, line);
                cells = vec![Cell { text: cursor.take_line().into(), is_quoted: false }];
            }
            if is_empty_row(&cells) {
                follows_gap = true;
                continue;
            }
            cell_count += cells.len();
            rows.push(Row {
                line,
                start: text.len() - rest.len(),
                text: &rest[..rest.len() - cursor.rest.len()],
                follows_gap: std::mem::take(&mut follows_gap),
                is_above_rule: false,
                has_number: cells.iter().any(Cell::is_number),
                has_text: cells.iter().any(Cell::is_text),
                cells,
            });
        }
        let mut sample = Self { dialect, rows, comments, width: 0, is_cut: !cursor.rest.is_empty(), quotes_fit };
        sample.width = sample.usual_width();
        sample
    }

    /// The rows with numbers, or if there are none, the last row.
    fn data(&self) -> impl Iterator<Item = &Row<'a>> {
        let last = self.rows.last().filter(|_| !self.rows.iter().any(|row| row.has_number));
        self.rows.iter().filter(|row| row.has_number).chain(last)
    }

    /// A title may hold numbers too, so a width that the header shares beats a more common one.
    fn usual_width(&self) -> usize {
        let mut counts = BTreeMap::<usize, (bool, usize, usize)>::new();
        for (index, row) in self.data().enumerate() {
            let (_, count, _) = counts.entry(row.cells.len()).or_insert((false, 0, usize::MAX - index));
            *count += 1;
        }
        if let Some([header, first]) = self
            .rows
            .windows(2)
            .find(|pair| pair[0].is_text() && pair[1].has_number && pair[0].cells.len() == pair[1].cells.len())
            && header.cells.len() > 1
        {
            counts.entry(first.cells.len()).and_modify(|(fits, ..)| *fits = true);
        }
        counts.into_iter().max_by_key(|&(_, merit)| merit).map_or(0, |(width, _)| width)
    }

    fn is_plausible(&self) -> bool {
        let dangles = |cell: &Cell| {
            !cell.is_quoted
                && (b",;|".iter()).any(|mark| cell.text.starts_with(&[*mark]) || cell.text.ends_with(&[*mark]))
        };
        let usual = || self.data().filter(|row| row.cells.len() == self.width);
        let is_only_text = self.rows.len() > 1 && !self.rows.iter().any(|row| row.has_number);
        self.width > 1
            && (self.dialect.separator != SPACES || !(is_only_text || usual().any(|row| row.cells.iter().any(dangles))))
    }

    /// 2 if a row of text has the usual width, and 1 if it lacks only R's row names.
    fn header_fit(&self) -> u8 {
        let first_data = self.rows.iter().position(|row| row.has_number && row.cells.len() == self.width);
        let above = self.rows[..first_data.unwrap_or(self.rows.len())].iter().filter(|row| row.is_words());
        let fit = |row: &Row| match self.width.checked_sub(row.cells.len()) {
            Some(0) => 2,
            Some(1) if self.width > 2 => 1,
            _ => 0,
        };
        above.map(fit).max().unwrap_or(0)
    }

    /// Whether a header that has no other separator stands above rows of numbers, all as wide. A sign that only
    /// occurs in notes hardly splits a table so evenly.
    fn is_regular(&self) -> bool {
        let mut rows = self.rows.iter().skip_while(|row| row.cells.len() != self.width);
        let is_plain = |cell: &Cell| cell.is_quoted || !cell.text.iter().any(|byte| b",;|\t".contains(byte));
        self.dialect.separator != SPACES
            && rows.next().is_some_and(|header| header.is_words() && header.cells.iter().all(is_plain))
            && rows.all(|row| row.cells.len() == self.width && row.has_number)
    }

    fn merit(&self) -> impl Ord + use<> {
        let cells = || self.data().filter(|row| row.cells.len() == self.width).flat_map(|row| &row.cells);
        let (numbers, texts) =
            (cells().filter(|cell| cell.is_number()).count(), cells().filter(|cell| cell.is_text()).count());
        // Spaces also stand inside text, so they win only where they leave none.
        let is_clean = self.dialect.separator != SPACES || !cells().any(|cell| cell.is_text() && !cell.is_quoted);
        let share = 1000 * numbers / (numbers + texts).max(1);
        (numbers > 0, self.header_fit(), is_clean, self.quotes_fit, self.is_regular(), share)
    }
}

/// pandas writes a missing value in a table of one column as `""`.
pub fn is_empty_row(cells: &[Cell]) -> bool {
    cells.iter().all(Cell::is_blank) && !matches!(cells, [only] if only.is_quoted)
}
