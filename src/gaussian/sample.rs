//! Random draws, where row i depends only on the Gaussian, the seed and i.
//!
//! The stream is a promise to users, and a test pins it. The seed keys ChaCha8. Bytes 32i to
//! 32i + 31 of its output seed a xoshiro256++ generator for row i, which feeds a ziggurat.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis, s};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::points::group_size;
use super::{Gaussian, Sensor};
use crate::Result;
use crate::covariance::{Colouring, check_entries};
use crate::linalg::{self, in_precision};
use crate::probability::Truncated;

/// A source of draws, from [`Gaussian::sampler`].
pub struct Sampler {
    /// Of the variables without bounds, given that the others are at their means.
    mean: Array1<f64>,
    colouring: Option<Colouring>,
    within: Option<Within>,
    dim: usize,
    key: [u8; 32],
}

/// The bounded variables are drawn first, and the others given those.
struct Within {
    truncated: Truncated,
    bounded_mean: Array1<f64>,
    gains: Array2<f64>,
    /// Where each variable is among the others and then the bounded ones.
    places: Vec<usize>,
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
        Ok(Sampler {
            mean: self.mean(),
            colouring: Some(self.covariance.colouring()?),
            within: None,
            dim: self.dim(),
            key: key(seed),
        })
    }

    /// The same for this Gaussian restricted to a box. It fails if so many `rows` are out of reach.
    pub fn sampler_within(&self, lower: &Array1<f64>, upper: &Array1<f64>, seed: u64, rows: u64) -> Result<Sampler> {
        let truncated = Truncated::new(self, lower, upper, rows)?;
        let (bounded, others) = (&truncated.bounded, self.variables.complement(&truncated.bounded));
        if bounded.is_empty() {
            return self.sampler(seed);
        }
        let (mut gains, mut colouring) = (Array2::zeros((0, 0)), None);
        if !others.is_empty() {
            let sensor = Sensor::of_variables(&self.variables, bounded, None)?;
            in_precision!(self.covariance.affords_extended(), T => {
                let (update, rest) = sensor.update::<T>(&self.covariance, &Vec::from_iter(0..bounded.len()), &others)?;
                if !update.explained.is_empty() {
                    check_entries(others.len(), bounded.len())?;
                    gains = linalg::convert(update.slopes());
                }
                colouring = Some(rest.colouring()?);
            });
        }
        let (places, bounded_mean) =
            (linalg::inverse_order(&[&others[..], bounded].concat()), self.mean.select(Axis(0), bounded));
        let within = Some(Within { truncated, bounded_mean, gains, places });
        Ok(Sampler { mean: self.mean.select(Axis(0), &others), colouring, within, dim: self.dim(), key: key(seed) })
    }
}

fn key(seed: u64) -> [u8; 32] {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key
}

impl Sampler {
    /// The draws with these row numbers.
    pub fn rows(&self, rows: Range<u64>) -> Array2<f64> {
        let (group, count) = (self.group() as usize, rows.end.saturating_sub(rows.start) as usize);
        let mut seeds = ChaCha8Rng::from_seed(self.key);
        seeds.set_word_pos(8 * u128::from(rows.start));
        let mut generators = Vec::from_iter((0..count).map(|_| Xoshiro256PlusPlus::from_rng(&mut seeds)));
        let bounded = self.within.as_ref().map(|within| within.truncated.draw(&mut generators));
        let (mut draws, mut done) = (Vec::with_capacity(count * self.dim), 0);
        while let Some(colouring) = self.colouring.as_ref().filter(|_| done < count) {
            let needs_group = colouring.mixes_rows() || bounded.is_some();
            let before = if needs_group { (rows.start + done as u64) as usize % group } else { 0 };
            let used = before..group.min(before + count - done);
            let height = if needs_group { group } else { used.end };
            let mut normals = Array2::zeros((height, colouring.normals()));
            for (row, generator) in used.clone().zip(&mut generators[done..]) {
                linalg::row_mut(&mut normals, row).fill_with(|| StandardNormal.sample(generator));
            }
            let mut coloured = colouring.apply(normals);
            if let Some((within, bounded)) =
                self.within.as_ref().filter(|within| !within.gains.is_empty()).zip(bounded.as_ref())
            {
                let mut deviations = Array2::zeros((height, bounded.ncols()));
                deviations
                    .slice_mut(s![used.clone(), ..])
                    .assign(&(&bounded.slice(s![done..done + used.len(), ..]) - &within.bounded_mean));
                coloured += &linalg::multiply(&deviations, &within.gains.t());
            }
            let coloured = linalg::row_major(coloured);
            done += used.len();
            for row in used {
                draws.extend(
                    linalg::row(&coloured, row)
                        .iter()
                        .zip(linalg::slice(&self.mean))
                        .map(|(deviation, mean)| deviation + mean),
                );
            }
        }
        let draws = linalg::from_rows((count, self.mean.len()), draws);
        let Some((within, bounded)) = self.within.as_ref().zip(bounded) else { return draws };
        linalg::select_columns(&linalg::join(Axis(1), [&draws, &bounded]), &within.places)
    }

    /// Cuts a range of rows into pieces of about this many numbers that are cheap to draw.
    pub(crate) fn pieces(&self, rows: Range<u64>, numbers: u64) -> impl Iterator<Item = Range<u64>> + Send {
        let size = (numbers / self.dim as u64 / self.group()).max(1) * self.group();
        (rows.start / size..rows.end.div_ceil(size))
            .map(move |piece| (piece * size).max(rows.start)..(piece * size).saturating_add(size).min(rows.end))
    }

    /// BLAS may round a row differently at another place in a matrix. So rows are always coloured in
    /// whole groups of this many, counted from row 0.
    fn group(&self) -> u64 {
        group_size(self.dim, self.colouring.as_ref().map_or(0, Colouring::cost)) as u64
    }
}
