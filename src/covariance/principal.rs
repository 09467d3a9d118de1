//! Probabilistic PCA: the first few axes, over the mean of the variances along all others.

use ndarray::{Array1, Array2};

use super::axes::turn_positive;
use super::factor::Factor;
use super::{Covariance, Root, validate};
use crate::Result;
use crate::linalg::tolerance::{BUILT_UP, ROUNDING};
use crate::linalg::{self, DoubleDouble, Real, Svd};

impl<T: Real> Root<T> {
    /// For a root without residuals.
    pub(super) fn principal_part(self, rank: usize) -> Result<Covariance> {
        validate::finite(Array1::from(linalg::row_norms(&self.values)).pow2().view(), "variance")?;
        let (dim, svd_of) = (self.dim(), |root: &Array2<T>| linalg::svd(root, rank.min(root.ncols())));
        // Only the elimination can tell a narrow axis from rounding, and make relations hold to each entry's digits.
        let is_clear = |svd: &Svd<T>| svd.values.iter().all(|sd| sd.abs() > BUILT_UP * ROUNDING * svd.values[0].abs());
        let plain = (!T::IS_EXTENDED).then(|| svd_of(&self.values)).filter(is_clear);
        let (is_plain, root) = if plain.is_some() { (true, self) } else { (false, self.triangular()) };
        let Svd { left, values, omitted, .. } = plain.unwrap_or_else(|| svd_of(&root.values));
        let (variances, kept): (Array1<DoubleDouble>, _) = (values.mapv(|sd| (sd * sd).into()), rank.min(values.len()));
        let others = variances.iter().skip(kept).copied().sum::<DoubleDouble>() + omitted.powi(2);
        let residual = others / (dim - rank).max(1) as f64;
        let length =
            |j: usize| if variances[j] > residual { (variances[j] - residual).sqrt() } else { DoubleDouble::ZERO };
        let mut axes = linalg::scale_rows(linalg::block(&left, 0..kept, 0..dim), |j| T::from_extended(length(j)));
        // The rotation has left the rounding of each row's large entries in its small ones.
        if !is_plain
            && residual == DoubleDouble::ZERO
            && let Some(support) = root.eliminate(dim).0.support
        {
            for ((k, j), &excess) in support.excess(&linalg::transposed(&axes)).indexed_iter() {
                axes[[j, support.dependent[k]]] -= excess;
            }
        }
        let mut axes = linalg::convert(axes);
        turn_positive(&mut axes);
        Ok(Covariance::of_factor(Factor {
            columns: linalg::transposed(&axes),
            residual: vec![residual.to_f64(); dim],
            ..Factor::default()
        }))
    }
}
