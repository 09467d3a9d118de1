//! Distances between two Gaussians.
//!
//! Each is a sum of terms that are never negative, so nearly equal specs keep their digits.

use ndarray::Axis;

use super::{Gaussian, mean};
use crate::linalg::{self, Matrix, Pivots, Vector, Wide};
use crate::special::excess_over_log;
use crate::{Covariance, Result};

/// How far apart two Gaussians A and B are, from [`Gaussian::compare`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    /// The Kullback-Leibler divergence KL(A‖B), in nats. Infinite if the supports differ.
    pub kl: f64,
    /// KL(B‖A).
    pub kl_reverse: f64,
    /// The Bhattacharyya distance.
    pub bhattacharyya: f64,
    /// √(1 − exp(−bhattacharyya)), between 0 and 1.
    pub hellinger: f64,
    /// The Wasserstein distance W₂, in the variables' units.
    pub wasserstein: f64,
    /// The largest difference of a mean or covariance entry, in A's standard deviations.
    pub max_diff: f64,
}

impl Gaussian {
    /// Compares with `other`, aligned by name if both have names.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        let other = other.clone().permuted(&self.variables.order_in(&other.variables)?)?;
        let (a, b) = (&self.covariance, &other.covariance);
        let gap = &other.mean - &self.mean;
        let max_diff = max_diff(a, b, &gap);
        let same_covariance = a.is_same(b);
        if same_covariance && max_diff == 0.0 && gap.iter().all(|&gap| gap == Wide::ZERO) {
            return Ok(Comparison::default());
        }
        let divergences = match self.common_support(&other, &gap)? {
            Some(independent) => divergences(a, b, &independent, &gap, same_covariance)?,
            None => [f64::INFINITY; 3],
        };
        // NaN can only come from an overflow.
        let overflowing = |value: f64| if value.is_nan() { f64::INFINITY } else { value };
        let [kl, kl_reverse, bhattacharyya] = divergences.map(overflowing);
        let transport = if same_covariance { 0.0 } else { bures(a, b)? };
        Ok(Comparison {
            kl,
            kl_reverse,
            bhattacharyya,
            hellinger: (-(-bhattacharyya).exp_m1()).sqrt(),
            wasserstein: overflowing(linalg::norm(gap.view()).hypot(transport)),
            max_diff,
        })
    }

    /// Variables that span the support, if both have the same one.
    fn common_support(&self, other: &Self, gap: &Vector) -> Result<Option<Vec<usize>>> {
        let (a, b) = (&self.covariance, &other.covariance);
        if !a.is_singular() && !b.is_singular() {
            return Ok(Some((0..self.dim()).collect()));
        }
        let (a_sd, b_sd) = (a.sd(), b.sd());
        if a.rank() != b.rank() || a_sd.iter().zip(&b_sd).any(|(&a, &b)| (a == 0.0) != (b == 0.0)) {
            return Ok(None);
        }
        let (whitener, slack) = (a.whitener(), a.decision().worst(&b.decision()).slack());
        let leeway =
            |i: usize| slack * a_sd[i].min(b_sd[i]) + mean::leeway(self.mean[i].round(), other.mean[i].round());
        let mut is_same = whitener.violation(gap, leeway).is_none();
        if a.as_diagonal().is_none() || b.as_diagonal().is_none() {
            let strays = linalg::row_norms(&whitener.excess(b.root()?.as_ref()));
            is_same &=
                strays.iter().zip(whitener.excess_bound(|i| slack * b_sd[i])).all(|(&stray, bound)| stray <= bound);
        }
        Ok(is_same.then(|| whitener.independent().to_vec()))
    }
}

fn max_diff(a: &Covariance, b: &Covariance, gap: &Vector) -> f64 {
    let sd = a.sd();
    let scaled = |difference: f64, scale: f64| match difference.abs() {
        0.0 => 0.0,
        size if size.is_nan() => f64::INFINITY,
        size => size / scale,
    };
    let means = gap.iter().zip(&sd).map(|(gap, &sd)| scaled(gap.round(), sd));
    let variances = (0..a.dim()).map(|i| scaled(b.entry(i, i) - a.entry(i, i), a.entry(i, i)));
    let correlated = if a.as_diagonal().is_some() && b.as_diagonal().is_some() { 0 } else { a.dim() };
    let pairs =
        linalg::pairs_below_diagonal(correlated).map(|(i, j)| scaled(b.entry(i, j) - a.entry(i, j), sd[i] * sd[j]));
    linalg::largest(means.chain(variances).chain(pairs))
}

/// KL both ways and the Bhattacharyya distance. The last is half the KL of each covariance from
/// their average, plus an eighth of the means' squared distance under that average.
fn divergences(a: &Covariance, b: &Covariance, independent: &[usize], gap: &Vector, same: bool) -> Result<[f64; 3]> {
    let gap = gap.select(Axis(0), independent);
    let combine = |[ab, ba, a_average, b_average]: [f64; 4], [in_a, in_b, in_average]: [f64; 3]| {
        let share = if same { 0.0 } else { 1.0 };
        [share * ab + in_b / 2.0, share * ba + in_a / 2.0, share * (a_average + b_average) / 2.0 + in_average / 8.0]
    };
    if let (Some(a), Some(b)) = (a.as_diagonal(), b.as_diagonal()) {
        let mut totals = [Wide::ZERO; 3];
        for (&i, gap) in independent.iter().zip(gap) {
            let [a, b, average] = [a[i], b[i], a[i].shift(0.5) + b[i].shift(0.5)].map(Wide::sqrt);
            let spreads = [(a, b), (b, a), (a, average), (b, average)].map(|(from, to)| stretch(from, to));
            let terms = combine(spreads, [a, b, average].map(|sd| (gap / sd * (gap / sd)).round()));
            totals.iter_mut().zip(terms).for_each(|(total, term)| *total += term);
        }
        return Ok(totals.map(Wide::round));
    }
    let triangle = |rows: &Matrix| linalg::lq(rows, None, Pivots::InOrder).lower;
    let (a, b) = (triangle(&a.root()?.select(Axis(0), independent)), triangle(&b.root()?.select(Axis(0), independent)));
    let average = triangle(&linalg::beside(&[&a, &b])).mapv(|entry| entry * Wide::from(0.5).sqrt());
    let spreads = [(&a, &b), (&b, &a), (&a, &average), (&b, &average)].map(|(from, to)| {
        let relative = linalg::solve_lower(to, from);
        let shear = linalg::pairs_below_diagonal(from.nrows()).map(|pair| relative[pair] * relative[pair]);
        let stretches = from.diag().into_iter().zip(to.diag()).map(|(&from, &to)| Wide::from(stretch(from, to)));
        (shear.sum::<Wide>().shift(0.5) + stretches.sum::<Wide>()).round()
    });
    let gap = gap.insert_axis(Axis(1));
    let distance = |lower: &Matrix| linalg::solve_lower(lower, &gap).iter().map(|&z| z * z).sum::<Wide>().round();
    Ok(combine(spreads, [&a, &b, &average].map(distance)))
}

/// The KL divergence between two centred normals with these standard deviations.
fn stretch(from: Wide, to: Wide) -> f64 {
    let ratio = from / to;
    let excess = (ratio * ratio - 1.0).round();
    if excess > -0.5 { excess_over_log(excess) / 2.0 } else { excess / 2.0 + to.round().ln() - from.round().ln() }
}

/// The covariances' part of W₂: the least distance between their roots over all rotations.
fn bures(a: &Covariance, b: &Covariance) -> Result<f64> {
    if let (Some(a), Some(b)) = (a.as_diagonal(), b.as_diagonal()) {
        return Ok(linalg::norm((a.mapv(Wide::sqrt) - b.mapv(Wide::sqrt)).view()));
    }
    let (a, b) = if a.rank() >= b.rank() { (a, b) } else { (b, a) };
    // Taking the widest variables first grades both roots, so that narrow ones keep their digits.
    let graded = |root: &Matrix| linalg::graded_lq(root, None).in_given_order();
    let (a_root, b_root) = (graded(&*a.root()?), graded(&*b.root()?));
    let unit = |root: &Matrix| {
        let scale = linalg::reciprocal(linalg::largest(linalg::row_norms(root)));
        root.mapv(|entry| entry * scale)
    };
    let rotation = linalg::polar(&linalg::multiply(&unit(&a_root).t(), &unit(&b_root)));
    let difference = &a_root - &linalg::multiply(&b_root, &rotation.t());
    let parts = linalg::row_norms(&difference).into_iter().zip(a.sd());
    let parts: Vector = parts.map(|(part, sd)| Wide::from(linalg::unless_residue(part, 1e-4 * sd))).collect();
    Ok(linalg::norm(parts.view()))
}
