//! Filling in the blanks of a low rank through its few factors z, given which the readings are independent.

use ndarray::Array2;

use crate::linalg::tolerance::LASTING_CONDITION;
use crate::{Covariance, linalg};

/// Reading k is `sd[k]` · (`loadings[k]` · z + a standard normal of its own).
pub struct Latent {
    loadings: Array2<f64>,
    by_factor: Array2<f64>,
    sd: Vec<f64>,
    /// The precision of z, given all readings.
    precision: Array2<f64>,
    /// The variables whose standard deviations are wanted.
    columns: Array2<f64>,
    wanted: Vec<Wanted>,
}

struct Wanted {
    residual: f64,
    /// Its reading, and the share of its spread given z that this leaves.
    reading: Option<(usize, f64)>,
}

impl Latent {
    /// For readings of the variables at `positions`, if each has a residual or independent noise.
    pub fn of(prior: &Covariance, positions: &[usize], noise: &Covariance, wanted: &[usize]) -> Option<Self> {
        let ((columns, residual), noise) = (prior.low_rank()?, noise.as_diagonal()?);
        let totals = Vec::from_iter(positions.iter().zip(noise).map(|(&i, noise)| residual[i] + noise));
        (!totals.contains(&0.0)).then_some(())?;
        let sd = Vec::from_iter(totals.iter().map(|total| total.sqrt()));
        let loadings = linalg::scale_rows(linalg::select_rows(columns, positions), |k| sd[k].recip());
        let (by_factor, mut readings) = (linalg::transposed(&loadings), vec![None; prior.dim()]);
        positions.iter().enumerate().for_each(|(k, &i)| readings[i] = Some((k, noise[k] / totals[k])));
        Some(Self {
            precision: linalg::gram(&by_factor) + linalg::identity::<f64>(columns.ncols()),
            columns: linalg::select_rows(columns, wanted),
            wanted: wanted.iter().map(|&i| Wanted { residual: residual[i], reading: readings[i] }).collect(),
            loadings,
            by_factor,
            sd,
        })
    }

    /// Writes their conditional mean into the `blanks` of a point and gives the standard deviations, if twelve digits last.
    pub fn fill(&self, blanks: &[usize], point: &mut [f64], centre: &[f64]) -> Option<Vec<f64>> {
        let lower = linalg::cholesky(&self.precision - linalg::gram(&linalg::select_rows(&self.loadings, blanks).t()))?;
        (linalg::condition_number(&lower, linalg::slice(&self.precision.diag().sqrt())) <= LASTING_CONDITION)
            .then_some(())?;
        let root = linalg::inverse_root(&lower);
        let sd = |(Wanted { residual, reading }, shared): (&Wanted, f64)| {
            let left = reading.filter(|&(k, _)| !point[k].is_nan()).map_or(1.0, |(_, left)| left);
            (left * residual + (left * shared).powi(2)).sqrt()
        };
        let sd = self.wanted.iter().zip(linalg::row_norms(&linalg::multiply(&self.columns, &root))).map(sd).collect();

        blanks.iter().for_each(|&k| point[k] = centre[k]);
        let gaps =
            Vec::from_iter(point.iter().zip(centre).zip(&self.sd).map(|((value, centre), sd)| (value - centre) / sd));
        let (mut score, mut z) = (vec![0.0; root.nrows()], vec![0.0; root.nrows()]);
        linalg::add_matvec(&mut score, &self.by_factor, &gaps);
        linalg::add_matvec(&mut z, &linalg::gram(&root), &score);
        blanks
            .iter()
            .for_each(|&k| point[k] += self.sd[k] * linalg::sum_of_products(linalg::row(&self.loadings, k), &z));
        Some(sd)
    }
}
