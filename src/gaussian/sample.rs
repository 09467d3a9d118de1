//! Random draws, where row i depends only on the Gaussian, the seed and i.
//!
//! The stream is a promise to users, and a test pins it. The seed keys ChaCha8. Bytes 32i to
//! 32i + 31 of its output seed a xoshiro256++ generator for row i, which feeds a ziggurat.

use std::ops::Range;

use ndarray::{Array1, Array2};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Gaussian;
use crate::Result;
use crate::covariance::Colouring;
use crate::linalg;

/// A source of draws, from [`Gaussian::sampler`].
pub struct Sampler {
    mean: Array1<f64>,
    colouring: Colouring,
    key: [u8; 32],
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
        let colouring = self.covariance.colouring()?;
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Ok(Sampler { mean: self.mean(), colouring, key })
    }
}

impl Sampler {
    /// The draws with these row numbers.
    pub fn rows(&self, rows: Range<u64>) -> Array2<f64> {
        let (dim, group) = (self.mean.len(), self.group());
        let mut draws = Vec::with_capacity(rows.end.saturating_sub(rows.start) as usize * dim);
        let (mut next, mut seeds) = (rows.start, ChaCha8Rng::from_seed(self.key));
        seeds.set_word_pos(8 * u128::from(next));
        while next < rows.end {
            let before = if self.colouring.mixes_rows() { next % group } else { 0 };
            let used = before as usize..(before + (group - before).min(rows.end - next)) as usize;
            let height = if self.colouring.mixes_rows() { group as usize } else { used.end };
            let mut normals = Array2::zeros((height, self.colouring.normals()));
            for row in used.clone() {
                let mut generator = Xoshiro256PlusPlus::from_rng(&mut seeds);
                linalg::row_mut(&mut normals, row).fill_with(|| StandardNormal.sample(&mut generator));
            }
            next += used.len() as u64;
            let coloured = self.colouring.apply(normals);
            let coloured = if coloured.is_standard_layout() { coloured } else { linalg::transposed(&coloured.t()) };
            for row in used {
                draws.extend(linalg::row(&coloured, row).iter().zip(linalg::slice(&self.mean)).map(|(deviation, mean)| deviation + mean));
            }
        }
        linalg::from_rows((draws.len() / dim, dim), draws)
    }

    /// Cuts a range of rows into pieces of about this many numbers that are cheap to draw.
    pub(crate) fn pieces(&self, rows: Range<u64>, numbers: u64) -> impl Iterator<Item = Range<u64>> + Send {
        let size = (numbers / self.mean.len() as u64 / self.group()).max(1) * self.group();
        (rows.start / size..rows.end.div_ceil(size))
            .map(move |piece| (piece * size).max(rows.start)..(piece * size).saturating_add(size).min(rows.end))
    }

    /// BLAS may round a row differently at another place in a matrix. So rows are always coloured in
    /// whole groups of this many, counted from row 0.
    fn group(&self) -> u64 {
        1 << ((1 << 19) / self.mean.len()).clamp(1, 128).ilog2()
    }
}
