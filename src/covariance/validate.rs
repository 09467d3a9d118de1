//! Checks on the entries of a covariance, all on the correlation scale so that units never matter.

use ndarray::{Array2, ArrayView1};

use super::{Covariance, check_matrix_size};
use crate::error::require;
use crate::linalg::{self, Vector, Wide};
use crate::variables::check_count;
use crate::{Error, Result};

/// Asymmetry or negativity up to this is taken for rounding.
pub const FORGIVEN: f64 = 1e-8;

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
pub fn finite(values: &Vector, what: &'static str) -> Result<()> {
    match values.iter().position(|value| !value.round().is_finite()) {
        Some(position) => Err(Error::Overflow { what, variable: position.into() }),
        None => Ok(()),
    }
}

/// The variances for these standard deviations, if doubles can hold all their digits.
pub fn squares(sd: &Vector) -> Result<Vector> {
    let variances = sd.mapv(|sd| sd * sd);
    finite(&variances, "variance")?;
    match (0..sd.len()).find(|&i| sd[i] != Wide::ZERO && variances[i].round() < f64::MIN_POSITIVE) {
        Some(position) => Err(Error::Underflow(position.into())),
        None => Ok(variances),
    }
}

/// The matrix with rounding between its halves averaged away, if each pair of variables is valid.
pub fn symmetric(matrix: Array2<f64>) -> Result<Array2<f64>> {
    let (dim, columns) = matrix.dim();
    require!(dim == columns, "the matrix must be square, but it is {dim}×{columns}");
    check_matrix_size(dim)?;
    scales(matrix.diag(), "variance")?;
    let mut matrix = if matrix.is_standard_layout() { matrix } else { matrix.as_standard_layout().into_owned() };
    let sd = matrix.diag().mapv(f64::sqrt).to_vec();
    linalg::pairs_below_diagonal(dim).try_for_each(|(i, j)| {
        let (below, above, scale) = (matrix[[i, j]], matrix[[j, i]], sd[i] * sd[j]);
        if below != above || !(-scale..=scale).contains(&below) {
            let average = average_pair((i, j), below, above, [sd[i], sd[j]])?;
            (matrix[[i, j]], matrix[[j, i]]) = (average, average);
        }
        Ok(())
    })?;
    Ok(matrix)
}

fn average_pair((i, j): (usize, usize), below: f64, above: f64, sd: [f64; 2]) -> Result<f64> {
    require!(below.is_finite() && above.is_finite(), "the entry at row {i}, column {j} is not finite");
    if sd.contains(&0.0) {
        let (constant, other) = if sd[0] == 0.0 { (i, j) } else { (j, i) };
        let value = if below == 0.0 { above } else { below };
        return Err(Error::CovarianceOfConstant { constant: constant.into(), other: other.into(), value });
    }
    let (row, column) = (j.into(), i.into());
    let gap = (below - above).abs() / sd[0] / sd[1];
    if gap > FORGIVEN {
        return Err(Error::Asymmetric { row, column, below, above, gap });
    }
    let average = below.midpoint(above);
    let value = average / sd[0] / sd[1];
    if value.abs() > 1.0 + FORGIVEN {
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
            (*entry - 1.0).abs() <= FORGIVEN,
            "a correlation matrix has ones on its diagonal, but at position {position} this has {entry:?}"
        );
        *entry = 1.0;
    }
    symmetric(matrix)
}

/// The tolerance lets a spec pass through a tool that keeps 15 digits. An edit smaller than that
/// would be below what a matrix can resolve anyway.
pub fn equal_to_rounding(matrix: &Array2<f64>, other: &Covariance) -> bool {
    let sd = other.sd();
    matrix.indexed_iter().all(|((i, j), entry)| (entry - other.entry(i, j)).abs() <= 2e-14 * sd[i] * sd[j])
}
