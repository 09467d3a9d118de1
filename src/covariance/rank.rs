//! The one rank decision. Support, pseudo-determinant and exact zeros all follow from it.

use std::ops::Range;

use ndarray::{Array2, Axis, s};

use super::validate::FORGIVEN;
use crate::linalg::{self, Matrix, Pivots};
use crate::{Error, Result};

/// In a matrix, a direction with less than this share of the largest variance counts as zero.
const VARIANCE_CUTOFF: f64 = 1e-13;
/// In a root, a direction with less than this share of the largest standard deviation does.
pub const SD_CUTOFF: f64 = 1e-13;
/// Above this condition number, a matrix in doubles keeps too few digits of its narrow directions.
const FACTOR_CONDITION: f64 = 1e6;
/// Standardised weights that are above rounding, but whose squares a matrix keeps to few digits or none.
const FAINT_LINK: Range<f64> = 1e-12..1e-5;
/// The least noise in a singular root: rounding, with room for a few steps of arithmetic.
const LEAST_NOISE: f64 = 5e-14;
/// Treating noise as zero never changes a row of a root by more than this share.
const MOST_NOISE: f64 = 5e-10;

/// The rank, and how sure its edge is. Lengths are standard deviations on the correlation scale.
#[derive(Clone, Copy, Debug)]
pub struct Rank {
    pub count: usize,
    /// The widest direction.
    pub widest: f64,
    /// The condition number on the support. It is only an estimate when far below any limit.
    condition: f64,
    /// Directions up to this were dropped. 0 if none was.
    pub cutoff: f64,
    /// How far from zero rounding can leave a combination of variables that should be constant.
    pub noise: f64,
}

impl Rank {
    /// For rows whose only error is their rounding to doubles.
    pub const ROUNDED: Self = Self { count: 0, widest: 1.0, condition: 1.0, cutoff: SD_CUTOFF, noise: LEAST_NOISE };

    pub fn independent(count: usize) -> Self {
        Self { count, widest: 1.0, condition: 1.0, cutoff: 0.0, noise: 0.0 }
    }

    pub fn needs_factor(&self) -> bool {
        self.condition > FACTOR_CONDITION
    }

    /// The noise in a combination whose standardised coefficients have this length.
    pub fn noise_in(&self, length: f64) -> f64 {
        (self.noise * length).min(MOST_NOISE.max(4.0 * self.noise))
    }

    /// How far a standardised point may lie off the support: six times the widest direction that
    /// a matrix would count as zero.
    pub fn slack(&self) -> f64 {
        2e-6 * self.widest
    }

    /// The decision for a combination of two covariances.
    pub fn worst(&self, other: &Self) -> Self {
        Self { widest: self.widest.max(other.widest), noise: self.noise.max(other.noise), ..*self }
    }
}

/// The variables that are not constant.
fn varying(matrix: &Array2<f64>) -> Vec<usize> {
    (0..matrix.nrows()).filter(|&i| matrix[[i, i]] > 0.0).collect()
}

fn correlation(matrix: &Array2<f64>, varying: &[usize]) -> Array2<f64> {
    let scales = matrix.diag().select(Axis(0), varying).mapv(|variance| variance.sqrt().recip());
    let mut correlation = linalg::submatrix(matrix, varying, varying);
    for (mut row, &own) in correlation.rows_mut().into_iter().zip(&scales) {
        row.zip_mut_with(&scales, |entry, other| *entry = *entry * own * other);
    }
    correlation
}

/// Decides the rank of a symmetric matrix, and finds its root unless a plain Cholesky factor will do.
pub fn of_matrix(matrix: &Array2<f64>) -> Result<(Rank, Option<Matrix>)> {
    let varying = varying(matrix);
    let condition = linalg::condition_estimate(correlation(matrix, &varying));
    let is_safe = condition < 1e-2 / VARIANCE_CUTOFF;
    let mut rank = if is_safe {
        Rank { condition, ..Rank::independent(varying.len()) }
    } else {
        from_eigenvalues(matrix, &varying)?
    };
    if is_safe && rank.count == matrix.nrows() {
        return Ok((rank, None));
    }
    let steps = linalg::pivoted_cholesky(&linalg::submatrix(matrix, &varying, &varying), rank.count);
    rank.count = steps.ncols();
    let mut root = Matrix::zeros((matrix.nrows(), rank.count));
    for (row, &position) in steps.rows().into_iter().zip(&varying) {
        root.row_mut(position).assign(&row);
    }
    Ok((rank, Some(root)))
}

fn from_eigenvalues(matrix: &Array2<f64>, varying: &[usize]) -> Result<Rank> {
    let values = linalg::eigenvalues(correlation(matrix, varying));
    let (largest, negative) = (values[0], -values[values.len() - 1].min(0.0));
    if negative > FORGIVEN {
        let variable = varying[first_conflict(correlation(matrix, varying))].into();
        return Err(Error::Indefinite { variable, eigenvalue: -negative });
    }
    let cutoff = (VARIANCE_CUTOFF * largest).max(10.0 * negative);
    let count = values.iter().take_while(|&&value| value >= cutoff).count();
    let least = values[count - 1];
    let full = Rank { widest: largest.sqrt(), condition: largest / least, ..Rank::independent(count) };
    let Some(&dropped) = values.get(count) else { return Ok(full) };
    // An error e in the matrix tilts its null space by e / least, towards a direction of length
    // √least. Without a gap the dropped directions are real ones, and there is no null space to find.
    let error = dropped.max(negative).max(f64::EPSILON * largest);
    let tilt = if error < 1e-3 * least { 8.0 * error / least.sqrt() } else { 0.0 };
    let noise = tilt.min(MOST_NOISE.max(100.0 * negative)).max(LEAST_NOISE);
    Ok(Rank { cutoff: cutoff.sqrt(), noise, ..full })
}

/// The first variable that makes the leading block of an invalid correlation matrix invalid.
fn first_conflict(mut correlation: Array2<f64>) -> usize {
    correlation.diag_mut().mapv_inplace(|one| one + FORGIVEN);
    let positions = Vec::from_iter(0..correlation.nrows() - 1);
    positions.partition_point(|&last| {
        linalg::condition_estimate(correlation.slice(s![..=last, ..=last]).to_owned()).is_finite()
    })
}

/// Decides the rank of a root whose rows have the inner products `matrix`. A root that has to travel
/// is made triangular: narrow directions then have their own columns, and survive rounding.
pub fn of_root(root: Matrix, matrix: &Array2<f64>) -> (Rank, Matrix) {
    let (varying, scales) = (varying(matrix), linalg::row_norms(&root));
    let may_be_full = root.ncols() >= varying.len();
    let condition = if may_be_full { linalg::condition_estimate(correlation(matrix, &varying)) } else { f64::INFINITY };
    let rank = if condition < 0.1 * FACTOR_CONDITION {
        Rank { condition, ..Rank::independent(varying.len()) }
    } else {
        from_singular_values(&linalg::singular_values(&linalg::normalised(&root, &scales)), varying.len())
    };
    (rank, if rank.needs_factor() { triangular(&root, rank.count) } else { root })
}

/// The root rotated into `rank` columns, triangular once its rows are in pivot order.
pub fn triangular(root: &Matrix, rank: usize) -> Matrix {
    let pivots = Pivots::Largest { scales: &linalg::row_norms(root), tolerance: 0.0, steps: rank };
    linalg::lq(root, None, pivots).in_given_order()
}

/// Whether a singular root fixes a variable partly through one with a far smaller effect, as in the
/// sum of a vague variable and a sharp one. A matrix would lose that link.
pub fn has_faint_link(root: &Matrix, rank: usize) -> bool {
    let scales = linalg::row_norms(root);
    let rotated = linalg::lq(root, None, Pivots::Largest { scales: &scales, tolerance: 0.0, steps: rank });
    let lower = linalg::scale_rows(rotated.lower, |i| linalg::reciprocal(scales[rotated.order[i]]));
    linalg::dependent_weights(&lower).iter().any(|weight| FAINT_LINK.contains(&weight.size()))
}

fn from_singular_values(values: &[f64], varying: usize) -> Rank {
    let (widest, count) = (values[0], count_directions(values));
    let full = Rank { widest, condition: (widest / values[count - 1]).powi(2), ..Rank::independent(count) };
    if count == varying { full } else { Rank { cutoff: SD_CUTOFF * widest, noise: LEAST_NOISE, ..full } }
}

fn count_directions(singular_values: &[f64]) -> usize {
    singular_values.iter().take_while(|&&value| value > SD_CUTOFF * singular_values[0]).count()
}

/// The rank of a matrix when neither its rows nor its columns have a natural scale.
pub fn scale_free_rank(matrix: &Matrix) -> usize {
    let mut balanced = linalg::round(matrix);
    for axis in [Axis(1), Axis(0)].repeat(8) {
        for mut lane in balanced.lanes_mut(axis) {
            lane *= linalg::reciprocal(linalg::largest(lane.iter().map(|entry| entry.abs())).sqrt());
        }
    }
    count_directions(&linalg::singular_values(&balanced))
}
