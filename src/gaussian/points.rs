//! Handing rows to the verbs, which take points as columns, and their answers back.

use std::ops::Range;

use ndarray::{Array2, ArrayRef2, s};

use crate::linalg::{self, Real};
use crate::{Error, Label};

/// The answers for a block of rows. They stop before a row that has none, and the error says why.
pub type Answers = (Array2<f64>, Option<Error>);

/// Up to this many for each point, double-double costs less than reading the point does, and gives textbook answers.
pub const FEW_MULTIPLICATIONS: usize = 24;

/// How many points of this `width` are worked on at once: enough to pay for reading a matrix of `cost` entries.
pub fn group_size(width: usize, cost: usize) -> usize {
    let (width, most_numbers) = (width.max(1), 1 << 19);
    let useful = (cost / width).max(4096 / width).clamp(8, 128);
    1 << useful.min(most_numbers / width.max(cost.isqrt())).max(1).ilog2()
}

/// Calls `each` with ranges of rows, and those rows as columns.
///
/// A point's digits must not depend on which others arrive with it, but BLAS picks its method by
/// the shape. So if the `cost` of a point is worth BLAS, all groups have one size, and the last is
/// filled with repeats.
pub fn in_groups<T: Real>(rows: &ArrayRef2<f64>, cost: usize, mut each: impl FnMut(Range<usize>, Array2<T>)) {
    let (count, width) = rows.dim();
    let size = group_size(width, cost);
    for start in (0..count).step_by(size) {
        let taken = start..count.min(start + size);
        let points = if taken.len() < size && linalg::is_for_blas(cost) {
            linalg::by_rows((width, size), |j, points| {
                points.fill(rows[[start, j]]);
                points.iter_mut().zip(taken.clone()).for_each(|(point, row)| *point = rows[[row, j]]);
            })
        } else {
            linalg::transposed(&rows.slice(s![taken.clone(), ..]))
        };
        each(taken, linalg::convert(points));
    }
}

/// Cuts the answers before the first row that is not finite.
pub fn until_overflow(mut answers: Array2<f64>, fault: Option<Error>, label: impl Fn(usize) -> Label) -> Answers {
    if linalg::is_finite(&answers) {
        return (answers, fault);
    }
    let (row, column) =
        answers.indexed_iter().find(|(_, value)| !value.is_finite()).map(|(place, _)| place).unwrap_or_default();
    answers.slice_collapse(s![..row, ..]);
    (answers, Some(Error::Overflow { what: "value", variable: label(column) }))
}
