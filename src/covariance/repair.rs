//! Mending a matrix whose correlations conflict.

use ndarray::Array2;

use super::validate::{is_valid, scaled, square, standardised, symmetric};
use crate::Result;
use crate::error::require;
use crate::linalg;
use crate::linalg::tolerance::{CONVERGED, SQUARABLE};

/// The valid covariance with the same variances and the nearest correlations, and the largest
/// change of a correlation. It alternates between the semidefinite matrices and those with a unit
/// diagonal (Higham 2002).
pub fn nearest_valid(matrix: Array2<f64>) -> Result<(Array2<f64>, f64)> {
    let matrix = square(matrix)?;
    let (dim, given) = (matrix.nrows(), scaled(&matrix, 0.0));
    require!(given.iter().all(|entry| entry.abs() < SQUARABLE), "every entry must be finite, and near a correlation");
    let mut shifted = (&given + &given.t()) / 2.0;
    if shifted == given && symmetric(matrix.clone()).is_ok() && is_valid(&given, dim as f64 * f64::EPSILON) {
        return Ok((matrix, 0.0));
    }
    // Only the diagonal is left to find: the answer is the positive part of the matrix with it.
    let (mut nearest, mut previous) = (shifted.clone(), shifted.diag().to_owned());
    for round in 0..1000 {
        let (values, vectors) = linalg::eigh(shifted.clone(), dim);
        nearest = linalg::gram(&linalg::scale_rows(vectors, |i| values[i].max(0.0).sqrt()).t());
        let misses = 1.0 - &nearest.diag();
        if misses.iter().all(|miss| miss.abs() <= CONVERGED) {
            break;
        }
        // Momentum cuts hundreds of rounds to dozens.
        let (next, momentum) = (&shifted.diag() + &misses, f64::from(round % 20) / f64::from(round % 20 + 3));
        shifted.diag_mut().assign(&(&next + &((&next - &previous) * momentum)));
        previous = next;
    }
    let (nearest, sd) = (standardised(nearest), matrix.diag().mapv(f64::sqrt));
    let is_beside_constant = |((i, j), &entry): ((usize, usize), &f64)| entry != 0.0 && sd[i] * sd[j] == 0.0;
    let endless = matrix.indexed_iter().any(is_beside_constant).then_some(f64::INFINITY);
    let change = linalg::largest(nearest.iter().zip(&given).map(|(a, b)| (a - b).abs()).chain(endless));
    let entry = |(i, j): (usize, usize)| if i == j { matrix[[i, i]] } else { nearest[[i, j]] * (sd[i] * sd[j]) };
    Ok((Array2::from_shape_fn((dim, dim), entry), change))
}
