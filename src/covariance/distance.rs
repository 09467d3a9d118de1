//! How far apart two covariances are.
//!
//! Each measure is a sum of terms that are never negative, so nearly equal ones keep their digits.

use std::sync::Arc;

use ndarray::{Array1, Array2, Axis, aview1};

use super::{Covariance, Expected, Root, Storage};
use crate::linalg::tolerance::{self, BUILT_UP, ROUNDING, WELL_CONDITIONED};
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::special::excess_over_log;
use crate::{Result, parallel};

impl Covariance {
    /// Whether both would be written with the same numbers.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Storage::Dense(a), Storage::Dense(b)) => a.matrix == b.matrix,
            (Storage::Factor(a), Storage::Factor(b)) => a.columns == b.columns && a.residual == b.residual,
            _ => false,
        }
    }

    /// The largest difference of an entry, in the standard deviations of this one.
    pub(crate) fn largest_difference(&self, other: &Self) -> Result<f64> {
        let sd = self.sd();
        let scaled = |a: f64, b: f64, scale: f64| if a == b { 0.0 } else { (a - b).abs() / scale };
        let variances =
            linalg::largest((0..sd.len()).map(|i| scaled(self.entry(i, i), other.entry(i, i), self.entry(i, i))));
        if self.as_diagonal().is_some() && other.as_diagonal().is_some() || self.is_same(other) {
            return Ok(variances);
        }
        let (a, b) = (self.matrix()?, other.matrix()?);
        let in_row = |i: usize| {
            let pairs = linalg::row(&a, i)[..i].iter().zip(linalg::row(&b, i)).zip(linalg::slice(&sd));
            linalg::largest(pairs.map(|((&a, &b), other)| scaled(a, b, sd[i] * other)))
        };
        Ok(variances.max(linalg::largest(parallel::map(linalg::ENTRY_WORK * a.len(), (0..sd.len()).collect(), in_row))))
    }

    /// KL both ways and the Bhattacharyya distance, for Gaussians with these means; infinite if
    /// their supports differ by more than the rounding of such `terms`. Then the covariances' part of W₂.
    pub(crate) fn distances(&self, other: &Self, means: [&Array1<f64>; 2], terms: &[f64]) -> Result<([f64; 3], f64)> {
        if let (Some(a), Some(b)) = (self.as_diagonal(), other.as_diagonal()) {
            return Ok(of_diagonals(a, b, means));
        }
        let dim = self.dim();
        super::check_matrix_size(dim)?;
        in_precision!(linalg::affords_extended(dim, dim), T => {
            let roots = [self.triangular_root::<T>()?, other.triangular_root::<T>()?];
            let transport = || if self.is_same(other) { 0.0 } else { bures(&roots[0], &roots[1]) };
            let (transport, divergences) = parallel::join(dim.pow(3), transport, || self.divergences(other, &roots, means, terms));
            Ok((divergences?, transport))
        })
    }

    fn divergences<T: Real>(
        &self,
        other: &Self,
        roots: &[Arc<Array2<T>>; 2],
        means: [&Array1<f64>; 2],
        terms: &[f64],
    ) -> Result<[f64; 3]> {
        let support = match roots[0].ncols() <= roots[1].ncols() {
            true => self.common_support(other, &roots[1], means, terms),
            false => other.common_support(self, &roots[0], [means[1], means[0]], terms),
        };
        let Some(support) = support else { return Ok([f64::INFINITY; 3]) };
        let gap = linalg::column(support.iter().map(|&i| T::from(means[1][i]) - means[0][i].into()));
        let on_support = |root: &Arc<Array2<T>>| match support.len() == self.dim() {
            true => root.clone(),
            false => linalg::lower_triangle(linalg::select_rows(root, &support)).into(),
        };
        let [a, b] = roots.each_ref().map(on_support);
        let mut average = None;
        if !T::IS_EXTENDED && support.len() == self.dim() && Self::prefer_matrices::<T>(&[self, other]) {
            let (first, second) = (self.matrix()?, other.matrix()?);
            average =
                linalg::cholesky(linalg::mapped(&first, |i, j, entry| T::from(entry / 2.0 + second[[i, j]] / 2.0)));
        }
        let average = average.unwrap_or_else(|| {
            linalg::scale_rows(linalg::lower_triangle(linalg::join(Axis(1), [&a, &b])), |_| T::from(0.5).sqrt())
        });
        let spreads = [(&*a, &*b), (&b, &a), (&a, &average), (&b, &average)];
        let spreads = spreads.map(|(from, to)| if self.is_same(other) { 0.0 } else { divergence(from, to) });
        let distance =
            |lower: &Array2<T>| linalg::column_squares(&[&linalg::solve_lower(lower, gap.clone())])[0].to_f64();
        Ok(combine(spreads, [&a, &b, &average].map(distance)))
    }

    /// Variables that span the support, if both have the same one. The other has no lower rank.
    fn common_support<T: Real>(
        &self,
        other: &Self,
        other_root: &Array2<T>,
        means: [&Array1<f64>; 2],
        terms: &[f64],
    ) -> Option<Vec<usize>> {
        let (dim, rank) = other_root.dim();
        // Where doubles stop resolving a matrix is down to chance.
        let has_rank = self.rank() == rank || self.has_unresolved_block();
        if !has_rank || (0..dim).any(|i| (self.entry(i, i) == 0.0) != (other.entry(i, i) == 0.0)) {
            return None;
        }
        if self.rank() == dim {
            return Some((0..dim).collect());
        }
        let (whitener, centre) =
            (self.whitener::<T>(), Expected { means: means[0].mapv(T::from).to_vec(), terms: terms.to_vec() });
        let (support, Root { slack, .. }) = (whitener.support.as_ref()?, other.root::<T>());
        let has_mean = whitener.score(linalg::column(means[1].mapv(T::from)), &centre).violations.is_empty();
        let errors = (0..dim).map(|i| slack[i] + BUILT_UP * ROUNDING * other.entry(i, i).sqrt());
        let bounds = support.central_excess_bound(errors) + aview1(&support.slack);
        let has_root =
            linalg::row_norms(&support.excess(other_root)).into_iter().zip(bounds).all(|(stray, bound)| stray <= bound);
        (has_mean && has_root).then(|| crate::variables::complement(dim, &support.dependent))
    }
}

/// From the covariances' divergences from each other and from their average, and the means'
/// squared distance under each of the three.
fn combine([ab, ba, a_average, b_average]: [f64; 4], [in_a, in_b, in_average]: [f64; 3]) -> [f64; 3] {
    [ab + in_b / 2.0, ba + in_a / 2.0, (a_average + b_average) / 2.0 + in_average / 8.0]
}

fn of_diagonals(a: &[f64], b: &[f64], means: [&Array1<f64>; 2]) -> ([f64; 3], f64) {
    let (mut totals, mut moves) = ([DoubleDouble::ZERO; 3], Vec::with_capacity(a.len()));
    for (i, (&a, &b)) in a.iter().zip(b).enumerate() {
        let gap = DoubleDouble::from(means[1][i]) - means[0][i];
        let [a, b, average] = [a.into(), b.into(), DoubleDouble::from(a / 2.0) + b / 2.0].map(Real::sqrt);
        moves.push(a - b);
        let terms = if a == DoubleDouble::ZERO || b == DoubleDouble::ZERO {
            [if a == b && gap.abs() <= ROUNDING * means[0][i].abs() { 0.0 } else { f64::NAN }; 3]
        } else {
            let spreads = [(a, b), (b, a), (a, average), (b, average)].map(|(from, to)| stretch(from, to));
            combine(spreads, [a, b, average].map(|sd| (gap / sd * (gap / sd)).to_f64()))
        };
        totals.iter_mut().zip(terms).for_each(|(total, term)| *total += term);
    }
    (totals.map(Real::to_f64), linalg::norm(&moves))
}

/// The KL divergence between centred Gaussians with these Cholesky factors.
fn divergence<T: Real>(from: &Array2<T>, to: &Array2<T>) -> f64 {
    let relative = linalg::solve_lower_triangle(to, linalg::copied(from));
    let shear = |i: usize| {
        linalg::sum_of_products(&linalg::row(&relative, i)[..i], &linalg::row(&relative, i)[..i]).into().scaled(0.5)
    };
    (0..from.nrows()).map(|i| shear(i) + stretch(from[[i, i]].into(), to[[i, i]].into())).sum::<DoubleDouble>().to_f64()
}

/// The same for two standard deviations.
fn stretch(from: DoubleDouble, to: DoubleDouble) -> f64 {
    let ratio = from / to;
    let excess = (ratio * ratio - 1.0).to_f64();
    if excess > -0.5 { excess_over_log(excess) / 2.0 } else { excess / 2.0 + to.to_f64().ln() - from.to_f64().ln() }
}

/// The least distance between two roots over all rotations.
fn bures<T: Real>(a: &Array2<T>, b: &Array2<T>) -> f64 {
    let (a, b) = if a.ncols() >= b.ncols() { (a, b) } else { (b, a) };
    let (a_sd, b_sd) = (linalg::row_norms(a), linalg::row_norms(b));
    let scale = linalg::unit_scale(linalg::largest(a_sd.iter().chain(&b_sd).copied()));
    if a.nrows() > linalg::JACOBI_SIZE && b.ncols() > 0 {
        // The trace formula needs no singular vectors, and serves unless it cancels.
        let [a, b] = [a, b].map(|root| linalg::mapped(root, |_, _, entry| entry.to_f64() * scale));
        let overlap = linalg::multiply(&b.t(), &a);
        drop((a, b));
        let squares = linalg::eigenvalues(linalg::gram(&overlap));
        let total: f64 = a_sd.iter().chain(&b_sd).map(|sd| (sd * scale).powi(2)).sum();
        let square = total - 2.0 * squares.iter().map(|square| square.max(0.0).sqrt()).sum::<f64>();
        let least = f64::EPSILON * squares[0];
        let error = squares.iter().fold(f64::EPSILON * total, |sum, square| sum + least / square.max(least).sqrt());
        if square > WELL_CONDITIONED * error {
            return square.sqrt() / scale;
        }
    }
    // Taking the widest variables first grades both roots, so that narrow ones keep their digits.
    let order = linalg::falling_order(&a_sd);
    let [a, b] = [a, b]
        .map(|root| linalg::lower_triangle(linalg::select_rows(root, &order).mapv_into(|entry| entry.scaled(scale))));
    let turned = linalg::multiply(&b, &linalg::polar(&linalg::multiply(&a.t(), &b)).t());
    let parts = linalg::row_norms(&(&a - &turned)).into_iter().zip(linalg::row_norms(&a));
    linalg::norm(&Vec::from_iter(parts.map(|(part, sd)| tolerance::without_residue(T::from(part), sd)))) / scale
}
