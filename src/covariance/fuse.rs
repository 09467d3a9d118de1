//! The one update: two independent sets of variables, given that some in the first equal some in the second.
//!
//! That is the product of their densities. It is also a measurement, if the second is the noise
//! around the measured values, and an exact observation, if that noise is zero. So this forms the
//! differences of the shared variables, and eliminates them.

use ndarray::Array2;

use super::dense::Decomposition;
use super::{Covariance, Root, Violation, Whitener, check_entries, check_matrix_size, validate};
use crate::Result;
use crate::linalg::tolerance::{self, input_error};
use crate::linalg::{self, DoubleDouble, Real};

pub struct Overlap<'a> {
    /// The positions of the same variables in both operands.
    pub first: &'a [usize],
    pub second: &'a [usize],
    /// The variables of the result. The second operand's own follow all those of the first.
    pub keep: &'a [usize],
}

/// What takes the operands' means to the mean of the result.
#[derive(Clone)]
pub struct Update<T> {
    /// Of the differences.
    pub innovation: Whitener<T>,
    pub explained: Array2<T>,
    blends: Vec<Blend<T>>,
    /// The variables that the update fixes, and their gains on the differences.
    determined: Vec<(usize, Vec<f64>)>,
}

/// A shared variable starts from both operands, with these weights. Either could speak for it, but
/// a vague one would cancel every digit.
#[derive(Clone, Copy)]
struct Blend<T> {
    row: usize,
    shared: usize,
    weights: [T; 2],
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
        let mut blends = Vec::new();
        // The operand that speaks for each kept variable, and its position there.
        let speakers =
            overlap.keep.iter().zip(overlap.shared_rows(self.dim())).enumerate().map(|(row, (&i, k))| match k {
                Some(k) if second.entry(shared[1][k], shared[1][k]) < self.entry(i, i) => {
                    blends.push(Blend { row, shared: k, weights: [T::ZERO, T::ONE] });
                    (1, shared[1][k])
                }
                _ => i.checked_sub(self.dim()).map_or((0, i), |own| (1, own)),
            });
        let speakers = Vec::from_iter(speakers);
        let of_shared = |side: usize, k: usize, j: usize| T::from(operands[side].entry(shared[side][k], j));
        let total = table(count, count, |k, l| of_shared(0, k, shared[0][l]) + of_shared(1, k, shared[1][l]));
        validate::finite(total.diag(), "variance")?;
        let decomposition = Decomposition::of::<T, T>(&total);
        let exact = |k: usize| of_shared(0, k, shared[0][k]).into() + of_shared(1, k, shared[1][k]);
        let lost = Vec::from_iter((0..count).map(|k| (exact(k) - total[[k, k]]).to_f64()));
        let innovation = decomposition.whitener::<T, T>(&total, &lost);
        let cross = table(count, kept, |k, row| match speakers[row] {
            (0, i) => of_shared(0, k, i),
            (_, j) => -of_shared(1, k, j),
        });
        let mut explained = linalg::transposed(&innovation.whiten(cross));
        let before = Vec::from_iter(speakers.iter().map(|&(side, i)| operands[side].entry(i, i)));
        if T::IS_EXTENDED {
            explained
                .indexed_iter_mut()
                .for_each(|((i, _), entry)| *entry = tolerance::without_residue(*entry, before[i].sqrt()));
        }
        let mut rest = linalg::gram(&explained);
        for (row, &(side, i)) in speakers.iter().enumerate() {
            for (entry, &(other, j)) in linalg::row_mut(&mut rest, row).iter_mut().zip(&speakers) {
                *entry = T::from(if side == other { operands[side].entry(i, j) } else { 0.0 }) - *entry;
            }
        }
        for (i, &variance) in before.iter().enumerate().filter(|_| !T::IS_EXTENDED) {
            // A sum in doubles drops its last, smallest terms, and those are all that is left of a small variance.
            let row = Vec::from_iter(linalg::row(&explained, i).iter().map(|&entry| entry.into()));
            rest[[i, i]] = T::from_extended(-linalg::sum_of_products::<DoubleDouble>(&row, &row) + variance);
        }
        let errors = Self::doubt(&operands).map(|doubt| {
            // The rounding of the observed variables reaches the others through their gains.
            let mut errors = Vec::from_iter(before.iter().map(|variance| doubt * variance));
            let at_risk =
                Vec::from_iter((0..kept).filter(|&i| rest[[i, i]].to_f64() < errors[i] * decomposition.condition));
            let gains = innovation.coefficients(linalg::select_rows(&explained, &at_risk));
            for (&i, gains) in at_risk.iter().zip(gains.rows()) {
                let reach: f64 =
                    gains.iter().zip(total.diag()).map(|(gain, variance)| gain.abs().powi(2) * variance.to_f64()).sum();
                errors[i] = (errors[i] + doubt * reach).min(before[i]);
            }
            errors
        });
        Ok((Update { blends, ..Update::new(innovation, explained) }, Self::of_computed_matrix(rest, errors)?))
    }
}

fn table<T>(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> T) -> Array2<T> {
    let mut values = Vec::with_capacity(rows * columns);
    (0..rows).for_each(|i| values.extend((0..columns).map(|j| entry(i, j))));
    linalg::from_rows((rows, columns), values)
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
        let is_fixed =
            |&i: &usize| rest.is_constant(i) && linalg::row(&explained, i).iter().any(|&entry| entry != T::ZERO);
        let fixed = Vec::from_iter((0..rest.dim()).filter(is_fixed));
        let mut determined = Vec::new();
        if !fixed.is_empty() && check_entries(fixed.len(), 100 * count).is_ok() {
            let gains = innovation.coefficients(linalg::select_rows(&explained, &fixed));
            determined.extend(
                fixed
                    .into_iter()
                    .zip(gains.rows())
                    .map(|(i, gains)| (i, gains.iter().map(|gain| gain.abs()).collect())),
            );
        }
        Ok((Update { innovation, explained, blends, determined }, rest))
    }
}

/// The means after an update, with a column for each point.
pub struct Updated<T> {
    pub means: Array2<T>,
    pub chi2: Vec<T>,
    /// The first point that is off the support.
    pub violation: Option<Violation>,
}

impl<T: Real> Update<T> {
    pub fn new(innovation: Whitener<T>, explained: Array2<T>) -> Self {
        Self { innovation, explained, blends: Vec::new(), determined: Vec::new() }
    }

    /// The same in doubles, for many points.
    pub fn for_points(&self) -> Update<f64> {
        let blend =
            |&Blend { row, shared, weights }: &Blend<T>| Blend { row, shared, weights: weights.map(Real::to_f64) };
        let (blends, determined) = (self.blends.iter().map(blend).collect(), self.determined.clone());
        Update {
            innovation: self.innovation.for_points(),
            explained: linalg::cast(&self.explained),
            blends,
            determined,
        }
    }

    /// `before` are the means of the kept variables. The shared ones have the means `expected` in
    /// the first operand, and each column of `values` in the second.
    pub fn apply(&self, before: &[T], expected: &[T], values: &Array2<T>) -> Updated<T> {
        let count = values.ncols();
        let whitened = self.innovation.score(values.clone(), expected);
        let mut starts = table(before.len(), count, |i, _| before[i]);
        for &Blend { row, shared, weights: [own, other] } in &self.blends {
            let pairs = linalg::row_mut(&mut starts, row).iter_mut().zip(linalg::row(values, shared));
            pairs.for_each(|(start, &value)| *start = own * *start + other * value);
        }
        let mut means = linalg::multiply(&self.explained, &whitened.z);
        linalg::slice_mut(&mut means).iter_mut().zip(linalg::slice(&starts)).for_each(|(mean, &start)| *mean += start);
        if T::IS_EXTENDED {
            let terms = linalg::multiply(&self.explained.mapv(Real::abs), &whitened.z.mapv(Real::abs));
            ndarray::Zip::from(&mut means).and(&terms).and(&starts).for_each(|mean, terms, start| {
                *mean = tolerance::without_residue(*mean, terms + start.abs());
            });
        }
        for (i, gains) in &self.determined {
            for point in 0..count {
                let inputs =
                    gains.iter().zip(expected).zip(values.column(point)).map(|((&gain, &expected), &value)| {
                        let inputs = input_error(expected.to_f64()) + input_error(value.to_f64());
                        gain * inputs + input_error(gain) * (value - expected).abs()
                    });
                let error = input_error(starts[[*i, point]].to_f64()) + inputs.sum::<f64>();
                means[[*i, point]] = tolerance::constant(means[[*i, point]], error);
            }
        }
        Updated { means, chi2: whitened.distances, violation: whitened.violations.first().copied() }
    }
}
