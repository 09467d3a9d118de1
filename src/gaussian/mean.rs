//! Computed means, with exact zeros where a sum cancels.

use ndarray::Axis;

use crate::Covariance;
use crate::covariance::{Rank, Whitener};
use crate::linalg::{self, Matrix, Vector, Wide};
use crate::wording::to_digits;

/// The relative error of a product of two rounded doubles, with a margin.
pub const ROUNDING: f64 = 2.0 * f64::EPSILON;

/// The sum, or 0 if it is only what cancelling `terms` left behind. For a determined variable that
/// includes the rounding of the inputs; otherwise only that of double-double arithmetic.
pub fn settle(sum: Wide, terms: f64, sd: f64) -> Wide {
    let residue = if sd == 0.0 { ROUNDING * terms } else { (1e-27 * terms).min(1e-18 * sd) };
    if sum.size() <= residue && residue.is_finite() {
        return Wide::ZERO;
    }
    // A later step holds a constant to its last digits, so 100.1 − 100 must be 0.1.
    let value = sum.round();
    let short = (sd == 0.0 && residue > leeway(value, 0.0)).then(|| to_digits(value, 6));
    short.filter(|short| (short - value).abs() <= residue.min(1e-10 * value.abs())).map_or(sum, Wide::from)
}

/// `matrix` · `input` + `offset`, for variables with this covariance.
pub fn affine(matrix: &Matrix, input: &Vector, offset: &Vector, covariance: &Covariance) -> Vector {
    let products = linalg::multiply_vector(matrix, input);
    Vector::from_shape_fn(offset.len(), |i| {
        let terms: f64 = matrix.row(i).iter().zip(input).map(|(a, x)| a.size() * x.size()).sum();
        settle(products[i] + offset[i], terms + offset[i].size(), covariance.entry(i, i).sqrt())
    })
}

/// How far two values that should be equal may differ because they were written with 15 digits.
pub fn leeway(a: f64, b: f64) -> f64 {
    1e-14 * a.abs().max(b.abs())
}

/// The means of a split's other variables after an observation.
///
/// `sizes` are the magnitudes of the values that formed each mismatch, and `sd` the new standard
/// deviations.
pub fn updated(
    observed: &Whitener,
    explained: &Matrix,
    before: Vector,
    whitened: &Vector,
    sizes: &[f64],
    sd: &[f64],
) -> Vector {
    let shifts = linalg::multiply_vector(explained, whitened);
    let (distance, observed_sd) = (linalg::norm(whitened.view()), observed.sd());
    let determined: Vec<usize> = (0..sd.len()).filter(|&i| sd[i] == 0.0).collect();
    let weights = observed.coefficients(&explained.select(Axis(0), &determined));
    let mut weights = weights.rows().into_iter();
    let mut means = before;
    for (i, mean) in means.iter_mut().enumerate() {
        let reach = linalg::norm(explained.row(i));
        let terms = match (sd[i] == 0.0).then(|| weights.next()).flatten() {
            Some(weights) => weights.indexed_iter().fold(0.0, |terms, (j, weight)| {
                // Weights come from a rounded covariance, and the smallest are nothing but noise.
                let is_noise = weight.size() * observed_sd[j] <= Rank::ROUNDED.noise * reach;
                terms + weight.size() * sizes[j] * if is_noise { 2.0 / ROUNDING } else { 4.0 }
            }),
            None => reach.hypot(sd[i]) * distance,
        };
        if shifts[i] != Wide::ZERO {
            *mean = settle(*mean + shifts[i], mean.size() + terms, sd[i]);
        }
    }
    means
}
