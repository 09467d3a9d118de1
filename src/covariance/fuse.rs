//! The one update: two independent sets of variables, given that some in the first equal some in the second.
//!
//! That is the product of their densities. It is also a measurement, if the second is the noise
//! around the measured values, and an exact observation, if that noise is zero. So this forms the
//! differences of the shared variables, and eliminates them.

use ndarray::{Array1, Array2, Axis};

use super::decomposition::Decomposition;
use super::update::Blend;
use super::{Covariance, Root, Storage, Update, Whitener, check_entries, check_matrix_size, validate};
use crate::Result;
use crate::linalg::{self, Real, tolerance};

pub struct Overlap<'a> {
    /// The positions of the same variables in both operands.
    pub first: &'a [usize],
    pub second: &'a [usize],
    /// The variables of the result. The second operand's own follow all those of the first.
    pub keep: &'a [usize],
}

impl Overlap<'_> {
    /// For each kept variable, which of the shared ones it is.
    fn shared_rows(&self, dim: usize) -> impl Iterator<Item = Option<usize>> {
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

    /// Σxx − Σxy Σyy⁻¹ Σyx, on the matrices as they stand.
    fn fuse_matrices<T: Real>(&self, second: &Self, overlap: &Overlap) -> Result<(Update<T>, Self)> {
        let (operands, shared) = ([self, second], [overlap.first, overlap.second]);
        let (count, kept) = (overlap.first.len(), overlap.keep.len());
        check_matrix_size(kept)?;
        let (speakers, blends) = self.speakers(second, overlap);
        let of_shared = |k: usize| [0, 1].map(|side| operands[side].row(shared[side][k]));

        let total = linalg::by_rows((count, count), |k, row| {
            let ([a, b], pairs) = (of_shared(k), overlap.first.iter().zip(overlap.second));
            row.iter_mut().zip(pairs).for_each(|(entry, (&i, &j))| *entry = T::from(a(i)) + b(j).into());
        });
        validate::finite(total.diag(), "variance")?;
        let decomposition = Decomposition::of(&total, linalg::cholesky::<T>(linalg::copied(&total)).map(Into::into));
        let lost = |k: usize| {
            let [a, b] = of_shared(k);
            (-total[[k, k]].into() + a(shared[0][k]) + b(shared[1][k])).to_f64()
        };
        let innovation = decomposition.whitener::<T, T>(&total, &Vec::from_iter((0..count).map(lost)));
        let (variances, condition) = (total.diag().mapv(Real::to_f64), decomposition.condition);
        drop((total, decomposition));

        let cross = linalg::by_rows((count, kept), |k, row| {
            let [a, b] = of_shared(k);
            row.iter_mut()
                .zip(&speakers)
                .for_each(|(entry, &(side, i))| *entry = T::from(if side == 0 { a(i) } else { -b(i) }));
        });
        let mut explained = linalg::transposed(&innovation.whiten(cross));
        let before = Vec::from_iter(speakers.iter().map(|&(side, i)| operands[side].entry(i, i)));
        if T::IS_EXTENDED {
            explained = linalg::mapped(&explained, |i, _, entry| tolerance::without_residue(entry, before[i].sqrt()));
        }
        let mut rest = linalg::gram(&explained);
        linalg::for_each_row(&mut rest, |own, row| {
            let (side, i) = speakers[own];
            let prior = operands[side].row(i);
            for (entry, &(other, j)) in row.iter_mut().zip(&speakers) {
                *entry = T::from(if side == other { prior(j) } else { 0.0 }) - *entry;
            }
            if let Some(explained) = T::doubles(explained.view()) {
                // A sum in doubles drops its last, smallest terms, and those are all that is left of a small variance.
                let terms = explained.row(own);
                row[own] =
                    T::from_extended(-linalg::exact_dot(linalg::slice(&terms), linalg::slice(&terms)) + before[own]);
            }
        });
        let errors = Self::doubt(&operands).map(|doubt| {
            let at_risk = Vec::from_iter((0..kept).filter(|&i| rest[[i, i]].to_f64() < doubt * before[i] * condition));
            let reaches = reaches(&innovation, linalg::select_rows(&explained, &at_risk), &variances);
            let mut errors = Vec::from_iter(before.iter().map(|variance| doubt * variance));
            at_risk
                .into_iter()
                .zip(reaches)
                .for_each(|(i, reach)| errors[i] = (errors[i] + doubt * reach).min(before[i]));
            errors
        });
        Ok((Update { blends, ..Update::new(innovation, explained) }, Self::of_computed_matrix(rest, errors)?))
    }

    /// The operand that speaks for each kept variable, and its position there. Of two, it is the more precise.
    fn speakers<T: Real>(&self, second: &Self, overlap: &Overlap) -> (Vec<(usize, usize)>, Vec<Blend<T>>) {
        let mut blends = Vec::new();
        let speaker =
            |(row, (&i, shared)): (usize, (&usize, Option<usize>))| match shared.map(|k| (k, overlap.second[k])) {
                Some((shared, j)) if second.entry(j, j) < self.entry(i, i) => {
                    blends.push(Blend { row, shared, weights: [T::ZERO, T::ONE] });
                    (1, j)
                }
                _ => i.checked_sub(self.dim()).map_or((0, i), |own| (1, own)),
            };
        (overlap.keep.iter().zip(overlap.shared_rows(self.dim())).enumerate().map(speaker).collect(), blends)
    }

    /// The covariances of one variable, in a matrix or a diagonal.
    #[inline]
    fn row(&self, i: usize) -> impl Fn(usize) -> f64 {
        let (first, entries) = match &self.0 {
            Storage::Dense(dense) => (0, linalg::row(&dense.matrix, i)),
            Storage::Factor(factor) => (i, &factor.residual[i..=i]),
        };
        move |j| entries.get(j.wrapping_sub(first)).copied().unwrap_or(0.0)
    }
}

/// How much of the observed `variances` reaches each other variable through its gains, and with that their rounding.
fn reaches<T: Real>(innovation: &Whitener<T>, explained: Array2<T>, variances: &Array1<f64>) -> Array1<f64> {
    let gains = innovation.coefficients(explained);
    gains.map_axis(Axis(1), |row| row.iter().zip(variances).map(|(gain, variance)| gain.abs().powi(2) * variance).sum())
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
