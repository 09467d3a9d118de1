//! Random draws, where row i depends only on the Gaussian, the seed and i.
//!
//! The stream is a promise to users, and a test pins it. The seed keys ChaCha8. Bytes 32i to
//! 32i + 31 of its output seed a xoshiro256++ generator for row i, which feeds a ziggurat.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayViewMut2, Axis};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Gaussian;
use crate::Result;
use crate::linalg;

/// BLAS may round a row differently at another place in a matrix. So rows are always multiplied in
/// whole groups of this many, counted from row 0.
const GROUP: u64 = 128;

/// A source of draws, from [`Gaussian::sampler`].
pub struct Sampler {
    mean: Array1<f64>,
    colouring: Colouring,
    key: [u8; 32],
}

/// Both roots are continuous in the covariance. Eigenvectors or pivoting would reshuffle the draws
/// when two variances swap order.
enum Colouring {
    Independent(Array1<f64>),
    Cholesky(Array2<f64>),
    /// The symmetric root of a singular correlation matrix, times the standard deviations.
    Symmetric(Array2<f64>),
}

impl Gaussian {
    /// Prepares to draw from the stream that `seed` selects.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let sampler = Gaussian::new(array![0.0, 5.0], Covariance::spherical(1.0, 2)?)?.sampler(7)?;
    /// assert_eq!(sampler.rows(0..1000).row(999), sampler.rows(999..1000).row(0));
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn sampler(&self, seed: u64) -> Result<Sampler> {
        let covariance = &self.covariance;
        let colouring = if covariance.as_diagonal().is_some() {
            Colouring::Independent(covariance.sd())
        } else if covariance.is_singular() {
            let root = covariance.root()?;
            let rotation = linalg::quick_polar(linalg::normalised(&root, &linalg::row_norms(&root)));
            Colouring::Symmetric(linalg::round(&linalg::multiply(&root, &linalg::widen(&rotation.t()))))
        } else {
            Colouring::Cholesky(linalg::round(&covariance.cholesky()?))
        };
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Ok(Sampler { mean: self.mean(), colouring, key })
    }
}

impl Sampler {
    /// The draws with these row numbers.
    pub fn rows(&self, rows: Range<u64>) -> Array2<f64> {
        let (dim, group) = (self.mean.len(), self.group());
        let count = rows.end.saturating_sub(rows.start) as usize;
        let before = (rows.start % group) as usize;
        let padded = (before + count).next_multiple_of(group as usize);
        let mut draws = Array2::zeros((padded, dim));
        self.fill_with_normals(rows.start, draws.slice_axis_mut(Axis(0), (before..before + count).into()));
        match &self.colouring {
            Colouring::Independent(sd) => draws *= sd,
            Colouring::Cholesky(lower) => draws
                .axis_chunks_iter_mut(Axis(0), GROUP as usize)
                .for_each(|mut group| linalg::multiply_rows_by_lower(&mut group, lower)),
            Colouring::Symmetric(root) => draws.axis_chunks_iter_mut(Axis(0), GROUP as usize).for_each(|mut group| {
                let coloured = linalg::multiply_rows(&group, root);
                group.assign(&coloured);
            }),
        }
        draws.slice_axis_inplace(Axis(0), (before..before + count).into());
        draws += &self.mean;
        draws
    }

    /// Cuts a range of rows into pieces of about this many numbers that are cheap to draw.
    pub(crate) fn pieces(&self, rows: Range<u64>, numbers: u64) -> impl Iterator<Item = Range<u64>> + Send {
        let size = (numbers / self.mean.len() as u64 / self.group()).max(1) * self.group();
        (rows.start / size..rows.end.div_ceil(size))
            .map(move |piece| (piece * size).max(rows.start)..(piece * size).saturating_add(size).min(rows.end))
    }

    fn group(&self) -> u64 {
        if matches!(self.colouring, Colouring::Independent(_)) { 1 } else { GROUP }
    }

    fn fill_with_normals(&self, first: u64, mut rows: ArrayViewMut2<f64>) {
        let mut seeds = ChaCha8Rng::from_seed(self.key);
        seeds.set_word_pos(8 * u128::from(first));
        for row in rows.as_slice_mut().unwrap_or_default().chunks_exact_mut(self.mean.len()) {
            let mut generator = Xoshiro256PlusPlus::from_rng(&mut seeds);
            row.fill_with(|| StandardNormal.sample(&mut generator));
        }
    }
}
