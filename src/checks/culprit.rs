//! The variables that make a point unusual.

use ndarray::{Array1, Array2, Axis};

use crate::Gaussian;
use crate::linalg::{self, Real, in_precision};

/// A variable that is not where it is expected, from [`Gaussian::culprits`].
#[derive(Clone, Copy, Debug)]
pub struct Culprit {
    /// Its position.
    pub variable: usize,
    /// Its expected value.
    pub expected: f64,
    /// The standard deviation around that.
    pub sd: f64,
    /// Whether those are given the values of the other variables.
    pub is_conditional: bool,
}

/// Holding a variable against all others takes a solve, so only the likeliest get one.
const MOST_CANDIDATES: usize = 64;

impl Gaussian {
    /// The few variables that are most at fault: those that are far out by themselves, and where
    /// that explains little, those that disagree most with the others.
    pub fn culprits(&self, point: &Array1<f64>) -> Vec<Culprit> {
        let sd = self.covariance.sd();
        let z = |own: &Culprit| {
            Some(point[own.variable] - own.expected).filter(|&gap| gap != 0.0).map_or(0.0, |gap| gap.abs() / own.sd)
        };
        let furthest = |mut all: Vec<Culprit>, count: usize| {
            all.sort_by(|a, b| z(b).total_cmp(&z(a)));
            let least = all.first().map_or(0.0, |first| z(first) / 2.0);
            Vec::from_iter(all.into_iter().take(count).filter(|own| z(own) >= least))
        };
        let alone = |variable: usize| Culprit {
            variable,
            expected: self.mean[variable],
            sd: sd[variable],
            is_conditional: false,
        };
        let alone = furthest((0..self.dim()).map(alone).collect(), 3);
        let together =
            furthest(in_precision!(self.covariance.affords_extended(), T => self.given_the_others::<T>(point)), 2);
        if together.first().is_none_or(|first| z(first) <= 2.0 * z(&alone[0])) {
            return alone;
        }
        let far = Vec::from_iter(alone.into_iter().filter(|own| z(own) >= 3.0));
        let others = together.into_iter().filter(|own| far.iter().all(|other| other.variable != own.variable));
        far.iter().copied().chain(others).collect()
    }

    fn given_the_others<T: Real>(&self, point: &Array1<f64>) -> Vec<Culprit> {
        let (whitener, dim) = (self.covariance.whitener::<T>(), self.dim());
        let (column, mean) = (point.mapv(T::from).insert_axis(Axis(1)), self.mean.mapv(T::from));
        let violations = whitener.score(column.clone(), &self.expected()).violations;
        if let Some((violation, support)) = violations.first().zip(whitener.support.as_ref()) {
            // Any variable of the broken relation could mend it, so the one that is furthest out is to blame.
            let (weights, sd) = (support.relation(violation.position, dim), self.covariance.sd());
            let z = |i: usize| (point[i] - self.mean[i]).abs() / sd[i];
            let further = |best: usize, i: usize| if weights[i] != T::ZERO && z(i) > z(best) { i } else { best };
            let variable = (0..dim).fold(violation.position, further);
            let expected = point[variable] - violation.excess / weights[variable].to_f64();
            return vec![Culprit { variable, expected, sd: 0.0, is_conditional: true }];
        }
        // With the precision P and the deviation d, a variable is (P d)ᵢ / Pᵢᵢ from what the others say.
        let pull =
            whitener.whitened_coefficients(&linalg::transposed(&whitener.whiten(column - mean.insert_axis(Axis(1)))));
        let (mut candidates, sd) = (Vec::from_iter(0..dim), self.covariance.sd());
        candidates.sort_by(|&a, &b| (pull[[0, b]].abs() * sd[b]).total_cmp(&(pull[[0, a]].abs() * sd[a])));
        candidates.truncate(MOST_CANDIDATES.min(1 + (1 << 22) / dim));
        let units = Array2::from_shape_fn((dim, candidates.len()), |(i, k)| T::from(f64::from(candidates[k] == i)));
        let culprit = |(variable, precision): (usize, T)| {
            let (expected, sd) =
                (point[variable] - (pull[[0, variable]] / precision).to_f64(), precision.to_f64().sqrt().recip());
            (expected.is_finite() && sd.is_finite()).then_some(Culprit { variable, expected, sd, is_conditional: true })
        };
        candidates.into_iter().zip(linalg::column_squares(&[&whitener.whiten(units)])).filter_map(culprit).collect()
    }
}
