//! Rows that sum up the others, as spreadsheets and pivot tables add them.

use anyhow::Result;

use super::Selection;
use crate::format::Cause;
use crate::wording::excerpt;

/// With the labels that pivot tables have in some languages.
#[rustfmt::skip]
const TOTALS: &[&str] = &[
    "total", "totals", "grand total", "subtotal", "sub-total", "total result", "sum",
    "summe", "gesamt", "insgesamt", "gesamtergebnis", "gesamtsumme", "zwischensumme",
    "total général", "total general", "total geral", "totale", "totale complessivo", "totaal", "eindtotaal", "totalt",
    "totalsumma", "razem", "suma końcowa", "итого", "всего", "общий итог", "总计", "合计", "總計", "合計", "総計", "총합계",
];
/// These are also plausible labels of data, so they count only in the last row.
#[rustfmt::skip]
const MARGINS: &[&str] = &[
    "all", "overall", "mean", "average", "avg", "median", "sd", "std", "stdev", "stddev", "std dev", "standard deviation",
    "mittelwert", "durchschnitt", "ergebnis", "somme", "moyenne", "promedio", "suma", "gemiddelde",
];
/// These count only below one of the others, since Max may be a name.
const STATISTICS: &[&str] =
    &["min", "max", "minimum", "maximum", "count", "n", "se", "sem", "var", "variance", "range", "25%", "50%", "75%"];
/// The most rows of statistics at the end of a table that are looked at.
pub const MOST_ROWS: usize = 8;

fn is_among(lists: &[&[&str]], label: &[u8]) -> bool {
    // As in `Total (n=12)`.
    let note = label.ends_with(b")").then(|| memchr::memchr(b'(', label)).flatten();
    let word = label[..note.unwrap_or(label.len())].trim_ascii();
    let word = word.strip_suffix(b":").unwrap_or(word);
    // Every cell of text comes here, and most are told by their ends.
    let has_letters = [word.first(), word.last()].iter().all(|end| end.is_some_and(|end| *end >= b'A'));
    let is_spelt = |own: &str| match own.is_ascii() {
        true => word.eq_ignore_ascii_case(own.as_bytes()),
        false => str::from_utf8(word).is_ok_and(|word| word.chars().flat_map(char::to_lowercase).eq(own.chars())),
    };
    has_letters && lists.iter().any(|list| list.iter().any(|own| own.len() == word.len() && is_spelt(own)))
}

pub fn is_summary(label: &[u8]) -> bool {
    is_among(&[TOTALS, MARGINS], label)
}

/// Whether a row with this label goes on with a summary above it.
pub fn is_statistic(label: &[u8]) -> bool {
    is_among(&[TOTALS, MARGINS, STATISTICS], label)
}

/// Whether a table ends in these rows, for each of which this says whether it is a statistic.
pub fn ends_table(mut later: impl Iterator<Item = bool>) -> bool {
    later.by_ref().take(MOST_ROWS - 1).all(|is_statistic| is_statistic) && later.next().is_none()
}

/// `label` is a row's first text. Where rows are pooled, a total would go unseen at any place.
pub fn check(selection: &Selection, place: u64, label: &[u8], is_last: impl FnOnce() -> bool) -> Result<()> {
    if selection.refuses_summary
        && is_summary(label)
        && ((!selection.is_row_by_row && is_among(&[TOTALS], label)) || is_last())
    {
        let (unit, label) = (selection.columns.unit, excerpt(label));
        return Err(
            Cause::Summary.fault(format!("{unit} {place} is labelled '{label}', so it may sum up the other rows"))
        );
    }
    Ok(())
}
