//! A symmetric matrix of which only one triangle is given.

use ndarray::Array2;
use serde_json::value::RawValue;

/// Whether rows of these lengths, less any label, make a triangle.
pub fn is_triangle(lengths: &[usize], label: usize) -> bool {
    let rising = || (1..=lengths.len()).map(|length| length + label);
    lengths.len() > 1 && (lengths.iter().copied().eq(rising()) || lengths.iter().copied().eq(rising().rev()))
}

/// The rows filled up with blanks, if they are a ragged triangle.
pub fn padded_json(rows: &[&str]) -> Option<String> {
    let lengths = rows
        .iter()
        .map(|row| Some(serde_json::from_str::<Vec<&RawValue>>(row).ok()?.len()))
        .collect::<Option<Vec<_>>>()?;
    let padded =
        |(row, length): (&&str, &usize)| format!("{}{}]", &row[..row.len() - 1], ",null".repeat(rows.len() - length));
    is_triangle(&lengths, 0).then(|| format!("[{}]", Vec::from_iter(rows.iter().zip(&lengths).map(padded)).join(",")))
}

/// Fills a triangle of blanks, which are NaN, from the other. Gives the first blank that is left.
pub fn mirror(matrix: &mut Array2<f64>, was_ragged: bool) -> Option<(usize, usize)> {
    let first_blank = |matrix: &Array2<f64>| {
        matrix.iter().position(|entry| entry.is_nan()).map(|index| (index / matrix.ncols(), index % matrix.ncols()))
    };
    crate::linalg::max_abs(crate::linalg::slice(matrix)).is_nan().then_some(())?;
    let (blank, size) = (first_blank(matrix)?, matrix.nrows());
    let has_shape = |matrix: &Array2<f64>, is_blank: &dyn Fn(usize, usize) -> bool| {
        matrix.is_square() && matrix.indexed_iter().all(|((i, j), entry)| entry.is_nan() == is_blank(i, j))
    };
    // The rows of a ragged upper triangle start at the diagonal. One blank at the very end is just missing.
    if (was_ragged || size > 2) && has_shape(matrix, &|i, j| i + j >= size) {
        (0..size).for_each(|i| crate::linalg::row_mut(matrix, i).rotate_right(i));
    }
    if !has_shape(matrix, &|i, j| j > i) && !has_shape(matrix, &|i, j| j < i) {
        return Some(blank);
    }
    for (i, j) in (0..size).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let given = matrix[[i, j]].max(matrix[[j, i]]);
        (matrix[[i, j]], matrix[[j, i]]) = (given, given);
    }
    None
}
