//! Telling when two covariances have the same relation.
//!
//! A slope that was fitted to values such as 1e9 ± 1 has their rounding, which is far more than that of
//! its own digits. Two such supports would cross, and so fix every variable that they share.

use ndarray::Array2;

use super::{Covariance, Storage};
use crate::Result;
use crate::linalg::tolerance::{ROUNDING, SUPPORT_WIDTH};
use crate::linalg::{self, Real, in_precision};

impl Covariance {
    /// Both, with one version of each relation among their `shared` variables that values of these `sizes` cannot tell apart.
    pub(crate) fn reconciled(both: [&Self; 2], shared: [&[usize]; 2], sizes: &[f64]) -> Result<[Self; 2]> {
        let mut both = both.map(Self::clone);
        if !sizes.is_empty() && both.iter().all(Self::may_have_relations) {
            in_precision!(both.iter().all(Self::affords_extended), T => reconcile::<T>(&mut both, shared, sizes))?;
        }
        Ok(both)
    }

    fn may_have_relations(&self) -> bool {
        match &self.0 {
            Storage::Dense(dense) => dense.decomposition().is_singular,
            Storage::Factor(factor) => !factor.columns.is_empty() && !factor.has_residual(),
        }
    }
}

fn reconcile<T: Real>(both: &mut [Covariance; 2], shared: [&[usize]; 2], sizes: &[f64]) -> Result<()> {
    let parts = [0, 1].map(|side| both[side].select(shared[side]));
    let whiteners = parts.each_ref().map(Covariance::whitener::<T>);
    // The wider one knows the slopes better.
    let [first, second] = whiteners.each_ref().map(|own| (own.rank(), own.log_det_independent().to_f64()));
    let (wider, other) = if first >= second { (0, 1) } else { (1, 0) };
    let Some(support) = &whiteners[wider].support else { return Ok(()) };
    let mut root = both[other].root::<T>();
    let rows = root.part(shared[other], 0..root.width());
    let bounds = |errors: Vec<f64>| support.excess_bound(&linalg::column(errors), &Array2::zeros((sizes.len(), 1)));
    let of_values = bounds(
        (parts[other].sd() * SUPPORT_WIDTH).iter().zip(sizes).map(|(most, size)| most.min(ROUNDING * size)).collect(),
    );
    let of_digits = bounds(linalg::row_norms(&rows.values).iter().map(|sd| f64::EPSILON * sd).collect());
    let (excess, mut has_changed) = (support.excess(&rows.values), false);
    for (k, stray) in linalg::row_norms(&excess).into_iter().enumerate() {
        if of_digits[[k, 0]] < stray && stray <= of_values[[k, 0]] {
            linalg::add_long_multiple(
                linalg::row_mut(&mut root.values, shared[other][support.dependent[k]]),
                -T::ONE,
                linalg::row(&excess, k),
            );
            has_changed = true;
        }
    }
    if has_changed {
        both[other] = root.finish()?;
    }
    Ok(())
}
