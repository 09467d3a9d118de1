//! The one update: two independent sets of variables, given that some in the first equal some in the second.
//!
//! That is the product of their densities. It is also a measurement, if the second is the noise
//! around the measured values, and an exact observation, if that noise is zero. So this forms the
//! differences of the shared variables, and eliminates them.

use ndarray::{Array1, Array2, Axis};

use super::update::Blend;
use super::{Covariance, Root, Update, Whitener, check_entries, validate};
use crate::Result;
use crate::linalg::{self, Leading, Real};

/// The gains of determined variables serve only to tidy their last digits, which is not worth more of them.
const MOST_GAINS: usize = 1_000_000;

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
            // Each residual that is read becomes a column, so the variables that are not kept go first.
            Some(matrix) if self.low_rank().is_some() && 2 * overlap.keep.len() < self.dim() => {
                let (kept, count) = (overlap.keep.len(), matrix.nrows());
                check_entries(kept, self.dim())?;
                let picks = linalg::by_rows((kept, self.dim()), |k, row| row[overlap.keep[k]] = T::ONE);
                let joint = self.root().propagate(&linalg::join(Axis(0), [&picks, matrix]), false)?;
                let [first, keep] = [kept..kept + count, 0..kept].map(Vec::from_iter);
                let (update, rest) = joint.fuse(&second.root(), &Overlap { first: &first, keep: &keep, ..*overlap })?;
                return Ok((update, rest.finish()?));
            }
            Some(matrix) => self.root().propagate(matrix, true)?,
            None if Self::prefer_matrices::<T>(&[self, second]) => {
                return self.as_matrix()?.fuse_matrices(&second.as_matrix()?, overlap);
            }
            // Independent noise on every reading leaves no relation to observe.
            None if second.as_diagonal().is_some_and(|noise| !noise.contains(&0.0)) => self.root(),
            None => self.root_for(overlap.first),
        };
        let (update, rest) = first.fuse(&second.root_for(overlap.second), overlap)?;
        Ok((update, rest.finish()?))
    }
}

/// The residuals of a shared variable in both operands, and the column for their sum unless that is 0 or pooled.
#[derive(Clone, Copy)]
struct Shared<T> {
    residuals: [T; 2],
    column: Option<usize>,
}

impl<T: Real> Root<T> {
    pub fn fuse(&self, second: &Self, overlap: &Overlap) -> Result<(Update<T>, Self)> {
        let (joint, blends) = self.with_differences(second, overlap)?;
        // A variable that starts from the second operand gets the relations of the first only through the differences.
        let (count, is_noisy) =
            (overlap.first.len(), second.is_definite() && (blends.is_empty() || self.is_definite()));
        let (innovation, explained, rest) = joint.eliminate(Leading { is_noisy, ..count.into() });
        let determined = determined(&innovation, &explained, &rest, count);
        Ok((Update { innovation, explained: explained.values, blends, determined }, rest))
    }

    /// All variables, given readings of the combinations in `matrix` with this `noise`.
    pub fn observe(&self, matrix: &Array2<T>, noise: &Self) -> Result<(Update<T>, Self)> {
        let (count, dim) = matrix.dim();
        let [first, second, keep] = [dim..dim + count, 0..count, 0..dim].map(Vec::from_iter);
        self.propagate(matrix, true)?.fuse(noise, &Overlap { first: &first, second: &second, keep: &keep })
    }

    /// The differences of the shared variables, above the variables to keep.
    fn with_differences(&self, second: &Self, overlap: &Overlap) -> Result<(Self, Vec<Blend<T>>)> {
        let (count, border) = (overlap.first.len(), self.width());
        check_entries(overlap.keep.len(), border.max(second.width()))?;
        let (shared, width) = self.shared(second, overlap)?;
        let mut joint = Self::zeros(count + overlap.keep.len(), width);
        for (k, &Shared { residuals: [a, b], column }) in shared.iter().enumerate() {
            joint.put((k, 0), T::ONE, self, overlap.first[k]);
            joint.put((k, border), -T::ONE, second, overlap.second[k]);
            match column {
                Some(column) => joint.set((k, column), (a + b).sqrt()),
                None => joint.residual[k] = a + b,
            }
        }
        let mut blends = Vec::new();
        for (row, (&i, k)) in overlap.keep.iter().zip(overlap.shared_rows(self.dim())).enumerate() {
            let target = count + row;
            let Some(k) = k else {
                let (source, i, start) = i.checked_sub(self.dim()).map_or((self, i, 0), |own| (second, own, border));
                joint.put((target, start), T::ONE, source, i);
                joint.residual[target] = source.residual[i];
                continue;
            };
            let (j, Shared { residuals: [a, b], column }) = (overlap.second[k], shared[k]);
            let total = a + b;
            let weights = match column {
                None if total != T::ZERO => [b / total, a / total],
                _ if second.variance(j) < self.variance(i) => [T::ZERO, T::ONE],
                _ => [T::ONE, T::ZERO],
            };
            joint.put((target, 0), weights[0], self, i);
            joint.put((target, border), weights[1], second, j);
            if total != T::ZERO {
                joint.residual[target] = if a < b { a * (b / total) } else { b * (a / total) };
            }
            column.inspect(|&column| joint.set((target, column), (weights[0] * a - weights[1] * b) / total.sqrt()));
            blends.push(Blend { row, shared: k, weights });
        }
        Ok((joint, blends))
    }

    /// A few residuals get columns of their own. Many are pooled, which keeps a low rank low. Also gives the columns in all.
    fn shared(&self, second: &Self, overlap: &Overlap) -> Result<(Vec<Shared<T>>, usize)> {
        let pairs = || overlap.first.iter().zip(overlap.second).map(|(&i, &j)| [self.residual[i], second.residual[j]]);
        let totals = Array1::from_iter(pairs().map(|[a, b]| a + b));
        validate::finite(totals.view(), "variance")?;
        let mut width = self.width() + second.width();
        let is_pooled = totals.iter().filter(|&&total| total != T::ZERO).count() > 2 * width;
        let shared = Vec::from_iter(pairs().zip(totals).map(|(residuals, total)| {
            let column = (!is_pooled && total != T::ZERO).then_some(width);
            width += usize::from(column.is_some());
            Shared { residuals, column }
        }));
        Ok((shared, width))
    }
}

/// The variables that `count` differences fix, with their gains.
fn determined<T: Real>(
    innovation: &Whitener<T>,
    Root { values, errors, .. }: &Root<T>,
    rest: &Root<T>,
    count: usize,
) -> Option<(Vec<usize>, Array2<T>)> {
    let is_fixed = |&i: &usize| rest.is_constant(i) && linalg::max_abs(linalg::row(values, i)) > 0.0;
    let fixed = Vec::from_iter((0..rest.dim()).filter(is_fixed));
    (!fixed.is_empty() && fixed.len() * count <= MOST_GAINS).then_some(())?;
    let gains = innovation.coefficients_beyond(&linalg::select_rows(values, &fixed), |k, j| errors[[fixed[k], j]]);
    Some((fixed, gains))
}
