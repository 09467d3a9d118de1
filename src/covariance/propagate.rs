//! The covariance of linear combinations plus independent noise.

use ndarray::Axis;

use super::rank::scale_free_rank;
use super::{Covariance, Storage, check_matrix_size};
use crate::linalg::{self, Matrix, Pivots, Vector, Wide};
use crate::{Error, Result};

impl Covariance {
    /// factor² Σ
    pub(crate) fn scaled(&self, factor: Wide) -> Result<Self> {
        match self.as_diagonal() {
            Some(variances) => Self::scaled_variances(variances, factor, &Vector::zeros(self.dim())),
            None => {
                let scaled = Self::from_root(self.root()?.mapv(|entry| entry * factor), 0)?;
                Ok(if factor.size() == 1.0 { scaled.written_as(self.matrix()?.into_owned()) } else { scaled })
            }
        }
    }

    /// factor² Σ + noise
    pub(crate) fn scaled_plus(&self, factor: f64, noise: &Self) -> Result<Self> {
        if let (Some(own), Some(added)) = (self.as_diagonal(), noise.as_diagonal()) {
            return Self::scaled_variances(own, factor.into(), added);
        }
        let root = linalg::beside(&[&self.root()?.mapv(|entry| entry * factor), &*noise.root()?]);
        Self::from_root(root, noise.rank().max(if factor == 0.0 { 0 } else { self.rank() }))
    }

    fn scaled_variances(variances: &Vector, factor: Wide, added: &Vector) -> Result<Self> {
        let scaled = variances.mapv(|variance| variance * factor * factor) + added;
        let is_lost = |&i: &usize| scaled[i].round() < f64::MIN_POSITIVE && scaled[i] < variances[i];
        match (0..scaled.len()).find(is_lost).filter(|_| factor != Wide::ZERO) {
            Some(position) => Err(Error::Underflow(position.into())),
            None => Self::from_variances(scaled),
        }
    }

    /// A Σ Aᵀ, with noise added to its last variables.
    pub(crate) fn propagate(&self, matrix: &Matrix, noise: Option<&Self>) -> Result<Self> {
        check_matrix_size(matrix.nrows())?;
        let noise_root = match noise {
            Some(noise) => {
                let above = Matrix::zeros((matrix.nrows() - noise.dim(), noise.rank()));
                linalg::stack(&[&above, &*noise.root()?])
            }
            None => Matrix::zeros((matrix.nrows(), 0)),
        };
        let root = linalg::beside(&[&self.colour_without_noise(matrix), &noise_root]);
        let most = root.ncols().min(root.nrows());
        let result = Self::from_root(root, noise_root.ncols())?;
        if result.rank() < most {
            // The result is singular. Is that the doing of the matrix, or only of a vague input?
            let varying: Vec<usize> = (0..self.dim()).filter(|&i| self.entry(i, i) > 0.0).collect();
            let reach = scale_free_rank(&linalg::beside(&[&matrix.select(Axis(1), &varying), &noise_root]));
            let known = reach.saturating_sub(varying.len() - self.rank());
            if result.rank() < known {
                return Err(Error::LostDirection { known, kept: result.rank() });
            }
        }
        Ok(result.keeping_links_from([self].into_iter().chain(noise)))
    }

    /// A L: the root of the combinations of the variables in the rows of A.
    pub(super) fn colour(&self, combinations: &Matrix) -> Matrix {
        match &self.0 {
            Storage::Dense(dense) => linalg::multiply(combinations, &dense.root()),
            Storage::Diagonal(variances) => {
                let varying = variances.iter().enumerate().filter(|(_, variance)| **variance != Wide::ZERO);
                let sd: Vec<(usize, Wide)> = varying.map(|(i, variance)| (i, variance.sqrt())).collect();
                let shape = (combinations.nrows(), sd.len());
                Matrix::from_shape_fn(shape, |(i, j)| combinations[[i, sd[j].0]] * sd[j].1)
            }
        }
    }

    /// The same without the directions that are only the noise of a singular root.
    fn colour_without_noise(&self, combinations: &Matrix) -> Matrix {
        let (coloured, noise) = (self.colour(combinations), self.decision().noise);
        if noise == 0.0 {
            return coloured;
        }
        let scales = linalg::row_norms(&(combinations * &linalg::widen(&self.sd())));
        if scales.iter().any(|scale| !scale.is_finite()) {
            return coloured;
        }
        let pivots = Pivots::Largest { scales: &scales, tolerance: noise, steps: usize::MAX };
        let mut rotated = linalg::lq(&coloured, None, pivots);
        drop_magnified_rounding(&mut rotated.lower, |row| scales[rotated.order[row]]);
        let mut cleaned = rotated.in_given_order();
        for (mut row, scale) in cleaned.rows_mut().into_iter().zip(scales) {
            if linalg::norm(row.view()) <= noise * scale {
                row.fill(Wide::ZERO);
            }
        }
        cleaned
    }
}

/// Where terms of this `scale` cancel, their rounding ties a dependent row faintly to rows that it
/// has nothing to do with. The next command could not tell that from a real link.
fn drop_magnified_rounding(lower: &mut Matrix, scale: impl Fn(usize) -> f64) {
    let (rank, sd) = (lower.ncols(), linalg::row_norms(lower));
    let mut weights = linalg::dependent_weights(lower);
    for ((i, j), weight) in weights.indexed_iter_mut() {
        if weight.size() * sd[j] <= (4.0 * f64::EPSILON * scale(rank + i)).min(1e-9 * sd[rank + i]) {
            *weight = Wide::ZERO;
        }
    }
    let (independent, mut dependent) = lower.view_mut().split_at(Axis(0), rank);
    dependent.assign(&linalg::multiply(&weights, &independent));
}
