//! The one update: two independent sets of variables, given that some in the first equal some in the second.
//!
//! That is the product of their densities. It is also a measurement, if the second is the noise
//! around the measured values, and an exact observation, if that noise is zero. So this forms the
//! differences of the shared variables, and eliminates them.

use ndarray::Array2;

use super::update::Blend;
use super::{Covariance, Root, Update, Whitener, check_entries, validate};
use crate::Result;
use crate::linalg::{self, Real};

pub struct Overlap<'a> {
    /// The positions of the same variables in both operands.
    pub first: &'a [usize],
    pub second: &'a [usize],
    /// The variables of the result. The second operand's own follow all those of the first.
    pub keep: &'a [usize],
}

impl Overlap<'_> {
    /// For each kept variable, which of the shared ones it is.
    pub(super) fn shared_rows(&self, dim: usize) -> impl Iterator<Item = Option<usize>> {
        let mut shared = vec![None; dim];
        self.first.iter().enumerate().for_each(|(k, &i)| shared[i] = Some(k));
        self.keep.iter().map(move |&i| shared.get(i).copied().flatten())
    }
}

impl Covariance {
    /// With `observed`, the shared variables of the first operand are these combinations of it, and
    /// have the positions after its own.
    pub(crate) fn fuse<T: Real>(
        &self,
        observed: Option<&Array2<T>>,
        second: &Self,
        overlap: &Overlap,
    ) -> Result<(Update<T>, Self)> {
        let first = match observed {
            Some(matrix) if self.is_unresolved() => {
                return self.propagate_matrix(matrix, None, true)?.fuse(None, second, overlap);
            }
            Some(matrix) => self.root().propagate(matrix, true)?,
            None if Self::prefer_matrices::<T>(&[self, second]) => {
                return self.as_matrix()?.fuse_matrices(&second.as_matrix()?, overlap);
            }
            None => self.root(),
        };
        let (update, rest) = first.fuse(&second.root(), overlap)?;
        Ok((update, rest.finish()?))
    }

    fn as_matrix(&self) -> Result<Self> {
        let is_factor = self.factor_and_residual().is_some_and(|(columns, _)| !columns.is_empty());
        Ok(if is_factor { Self::of_matrix(self.matrix()?.into_owned()) } else { self.clone() })
    }
}

impl<T: Real> Root<T> {
    pub fn fuse(&self, second: &Self, overlap: &Overlap) -> Result<(Update<T>, Self)> {
        let (count, border, shared_width) = (overlap.first.len(), self.width(), self.width() + second.width());
        let residuals = |k: usize| [self.residual[overlap.first[k]], second.residual[overlap.second[k]]];
        let totals = Vec::from_iter((0..count).map(residuals).map(|[a, b]| a + b));
        validate::finite(ndarray::aview1(&totals), "variance")?;
        // A few residuals get columns of their own. Many are pooled, which keeps a low rank low.
        let with_residual = totals.iter().filter(|&&total| total != T::ZERO).count();
        let is_pooled = with_residual > 2 * shared_width;
        let width = shared_width + if is_pooled { 0 } else { with_residual };
        check_entries(overlap.keep.len(), border.max(second.width()))?;
        let mut joint = Self::zeros(count + overlap.keep.len(), width);
        let (mut columns, mut next) = (Vec::with_capacity(count), shared_width);
        for (k, &total) in totals.iter().enumerate() {
            joint.put((k, 0), T::ONE, self, overlap.first[k]);
            joint.put((k, border), -T::ONE, second, overlap.second[k]);
            columns.push(next);
            if is_pooled {
                joint.residual[k] = total;
            } else if total != T::ZERO {
                joint.set((k, next), total.sqrt());
                next += 1;
            }
        }
        let mut blends = Vec::new();
        for (row, (&i, shared)) in overlap.keep.iter().zip(overlap.shared_rows(self.dim())).enumerate() {
            let target = count + row;
            let Some(k) = shared else {
                let (source, i, start) = i.checked_sub(self.dim()).map_or((self, i, 0), |own| (second, own, border));
                joint.put((target, start), T::ONE, source, i);
                joint.residual[target] = source.residual[i];
                continue;
            };
            let (j, [a, b], total) = (overlap.second[k], residuals(k), totals[k]);
            let weights = match () {
                () if is_pooled && total != T::ZERO => [b / total, a / total],
                () if second.variance(j) < self.variance(i) => [T::ZERO, T::ONE],
                () => [T::ONE, T::ZERO],
            };
            joint.put((target, 0), weights[0], self, i);
            joint.put((target, border), weights[1], second, j);
            if total != T::ZERO {
                joint.residual[target] = if a < b { a * (b / total) } else { b * (a / total) };
                if !is_pooled {
                    joint.set((target, columns[k]), (weights[0] * a - weights[1] * b) / total.sqrt());
                }
            }
            blends.push(Blend { row, shared: k, weights });
        }
        let (innovation, explained, rest) = joint.eliminate(count);
        let determined = determined(&innovation, &explained, &rest, count);
        Ok((Update { innovation, explained, blends, determined }, rest))
    }
}

/// The variables that `count` differences fix, with the sizes of their gains. Too many of those are left out.
fn determined<T: Real>(
    innovation: &Whitener<T>,
    explained: &Array2<T>,
    rest: &Root<T>,
    count: usize,
) -> Vec<(usize, Vec<f64>)> {
    let is_fixed = |&i: &usize| rest.is_constant(i) && linalg::largest_size(linalg::row(explained, i)) > 0.0;
    let fixed = Vec::from_iter((0..rest.dim()).filter(is_fixed));
    if fixed.is_empty() || check_entries(fixed.len(), 100 * count).is_err() {
        return Vec::new();
    }
    let gains = innovation.coefficients(linalg::select_rows(explained, &fixed));
    fixed.into_iter().zip(gains.rows()).map(|(i, gains)| (i, gains.iter().map(|gain| gain.abs()).collect())).collect()
}
