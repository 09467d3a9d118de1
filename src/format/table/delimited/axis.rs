//! A first row of numbers that may name the columns, as years, months or wavelengths do.

use super::sample::Row;
use crate::format::number::parse;

/// With fewer rows below, nothing shows that the first is unlike them.
const LEAST_ROWS: usize = 8;

/// Whether it has years unlike the numbers below, or even steps that each lie far from the rest of their column.
pub fn may_be_axis(first: &Row, below: &[Row]) -> bool {
    let Some(marks) = (0..first.used()).map(|j| value(first, j)).collect::<Option<Vec<f64>>>() else { return false };
    let steps = Vec::from_iter(marks.windows(2).map(|pair| pair[1] - pair[0]));
    if steps.is_empty() || !steps.iter().all(|step| step * steps[0] > 0.0) {
        return false;
    }
    let column = |j: usize| below.iter().filter_map(move |row| value(row, j));
    let is_year = |value: &f64| value.fract() == 0.0 && (1800.0..=2100.0).contains(value);
    let has_years = |j: usize| is_year(&marks[j]) && 2 * column(j).filter(is_year).count() < below.len();
    // By so many times the range of the column.
    let lies_outside = |j: usize, ranges: f64| {
        let (least, most) = (column(j).fold(f64::MAX, f64::min), column(j).fold(f64::MIN, f64::max));
        (least - marks[j]).max(marks[j] - most) > ranges * (most - least)
    };
    let is_even = steps.len() > 1 && steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 0.1);
    (0..marks.len()).all(|j| has_years(j) && (is_even || lies_outside(j, 0.0)))
        || (is_even && below.len() >= LEAST_ROWS && (0..marks.len()).all(|j| lies_outside(j, 1.0)))
}

fn value(row: &Row, column: usize) -> Option<f64> {
    parse(row.cells.get(column)?.label().trim().replace(',', ".").as_bytes()).filter(|value| value.is_finite())
}
