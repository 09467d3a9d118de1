//! Checks on the size and the entries of a covariance. Those are on the correlation scale so that units never matter.

use std::sync::Mutex;

use ndarray::{Array2, ArrayView1, s};

use crate::error::require;
use crate::linalg::tolerance::VALIDITY;
use crate::linalg::{self, Real};
use crate::parallel::lock;
use crate::variables::check_count;
use crate::{Error, MAX_MATRIX_VARIABLES, Result};

pub fn check_matrix_size(dim: usize) -> Result<()> {
    if dim > MAX_MATRIX_VARIABLES { Err(Error::TooLargeForMatrix(dim)) } else { Ok(()) }
}

/// For a factor or a map of this shape.
pub fn check_entries(rows: usize, columns: usize) -> Result<()> {
    let is_large = rows.saturating_mul(columns) > MAX_MATRIX_VARIABLES.pow(2);
    if is_large { Err(Error::TooManyEntries(rows, columns)) } else { Ok(()) }
}

/// Variances or standard deviations as a user gave them.
pub fn scales(values: ArrayView1<f64>, what: &'static str) -> Result<()> {
    check_count(values.len())?;
    for (position, &value) in values.iter().enumerate() {
        require!(value.is_finite(), "the {what} at position {position} is not finite");
        if value < 0.0 {
            return Err(Error::Negative { variable: position.into(), what, value });
        }
    }
    Ok(())
}

/// Computed values.
pub fn finite<T: Real>(values: ArrayView1<T>, what: &'static str) -> Result<()> {
    match values.iter().position(|value| !value.to_f64().is_finite()) {
        Some(position) => Err(Error::Overflow { what, variable: position.into() }),
        None => Ok(()),
    }
}

/// The variances for these given standard deviations, if doubles can hold all their digits.
pub fn squares(sd: ArrayView1<f64>) -> Result<Vec<f64>> {
    let variances = sd.pow2();
    finite(variances.view(), "variance")?;
    match (0..sd.len()).find(|&i| sd[i] != 0.0 && variances[i] < f64::MIN_POSITIVE) {
        Some(position) => Err(Error::Underflow(position.into())),
        None => Ok(variances.to_vec()),
    }
}

/// The matrix with rounding between its halves averaged away, if each pair of variables is valid.
pub fn symmetric(matrix: Array2<f64>) -> Result<Array2<f64>> {
    let mut matrix = square(matrix)?;
    let (sd, first_fault) = (matrix.diag().mapv(f64::sqrt).to_vec(), Mutex::new(None));
    let mend: &(dyn Fn(_, &mut f64, &mut f64) + Sync) =
        &|(i, j), below, above| match average_pair((i, j), *below, *above, [sd[i], sd[j]]) {
            Ok(average) => (*below, *above) = (average, average),
            Err(error) => {
                let mut first = lock(&first_fault);
                *first = first.take().filter(|&(place, _)| place < (i, j)).or(Some(((i, j), error)));
            }
        };
    linalg::for_each_pair(&mut matrix, |(i, j), below, above| {
        if below != above || below.abs() > sd[i] * sd[j] {
            mend((i, j), below, above);
        }
    });
    lock(&first_fault).take().map_or(Ok(matrix), |(_, error)| Err(error))
}

pub fn square(matrix: Array2<f64>) -> Result<Array2<f64>> {
    let (dim, columns) = matrix.dim();
    require!(dim == columns, "the matrix must be square, but it is {dim}×{columns}");
    check_matrix_size(dim)?;
    scales(matrix.diag(), "variance")?;
    Ok(linalg::row_major(matrix))
}

#[inline(never)]
fn average_pair((i, j): (usize, usize), below: f64, above: f64, sd: [f64; 2]) -> Result<f64> {
    require!(below.is_finite() && above.is_finite(), "the entry at row {i}, column {j} is not finite");
    if sd.contains(&0.0) {
        let (constant, other) = if sd[0] == 0.0 { (i, j) } else { (j, i) };
        let value = if below == 0.0 { above } else { below };
        return Err(Error::CovarianceOfConstant { constant: constant.into(), other: other.into(), value });
    }
    let (row, column) = (j.into(), i.into());
    let gap = (below - above).abs() / sd[0] / sd[1];
    if gap > VALIDITY {
        return Err(Error::Asymmetric { row, column, below, above, gap });
    }
    let average = below.midpoint(above);
    let value = average / sd[0] / sd[1];
    if value.abs() > 1.0 + VALIDITY {
        return Err(Error::Correlation { row, column, value });
    }
    Ok(average)
}

/// A symmetric matrix with a diagonal of ones.
pub fn correlation(mut matrix: Array2<f64>, dim: usize) -> Result<Array2<f64>> {
    let (rows, columns) = matrix.dim();
    require!((rows, columns) == (dim, dim), "expected {dim}×{dim} correlations, but found {rows}×{columns}");
    for (position, entry) in matrix.diag_mut().into_iter().enumerate() {
        require!(
            (*entry - 1.0).abs() <= VALIDITY,
            "a correlation matrix has ones on its diagonal, but at position {position} this has {entry:?}"
        );
        *entry = 1.0;
    }
    symmetric(matrix)
}

/// The matrix scaled to a diagonal of ones, with 0 beside a constant.
pub fn standardised<T: Real>(mut matrix: Array2<T>) -> Array2<T> {
    let scales = matrix.diag().mapv(|variance| if variance == T::ZERO { variance } else { T::ONE / variance.sqrt() });
    for i in 0..scales.len() {
        for (entry, &scale) in linalg::row_mut(&mut matrix, i).iter_mut().zip(&scales).take(i) {
            let value = *entry * scales[i] * scale;
            *entry = if value.abs() > 1.0 { value.to_f64().signum().into() } else { value };
        }
        matrix[[i, i]] = T::ONE;
    }
    linalg::mirror(&mut matrix);
    matrix
}

/// The correlations, with `shift` added to their diagonal.
pub fn scaled(matrix: &Array2<f64>, shift: f64) -> Array2<f64> {
    let scales = matrix.diag().mapv(|variance| linalg::reciprocal(variance.sqrt())).to_vec();
    let mut correlation = linalg::mapped(matrix, |i, j, entry| entry * scales[j] * scales[i]);
    correlation.diag_mut().fill(1.0 + shift);
    correlation
}

/// Whether no eigenvalue of the correlation matrix is below −`negativity`.
pub fn is_valid(matrix: &Array2<f64>, negativity: f64) -> bool {
    linalg::cholesky(scaled(matrix, negativity)).is_some()
}

pub fn semidefinite(matrix: &Array2<f64>) -> Result<()> {
    if is_valid(matrix, VALIDITY) {
        return Ok(());
    }
    let positions = Vec::from_iter(0..matrix.nrows() - 1);
    let first = positions.partition_point(|&last| is_valid(&matrix.slice(s![..=last, ..=last]).to_owned(), VALIDITY));
    let eigenvalue = linalg::eigenvalues(scaled(matrix, 0.0)).pop().unwrap_or_default();
    Err(Error::Indefinite { variable: first.into(), eigenvalue })
}
