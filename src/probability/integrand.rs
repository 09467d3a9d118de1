//! The weight of each sample: the probability of every interval on its way, corrected for the tilt.

use multiversion::multiversion;

use super::lanes;
use super::separation::{Constraint, Separation};
use crate::special::normal::{FAR, Interval};

/// Samples are drawn this many at a time, one variable after another.
pub const BATCH: usize = 64;
pub type Batch = [f64; BATCH];

/// Below this, an interval's probability has lost digits to underflow or to cancellation.
const LEAST_MASS: f64 = 1e-280;
const LEAST_SHARE_OF_TAIL: f64 = 1e-5;

/// The log weights of the samples that `z` stands for. It holds a uniform number for each variable
/// but the last, and is overwritten. Gives the number of intervals that took the slow way too.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn log_weights(separation: &Separation, shifts: &[f64], z: &mut [Batch]) -> (Batch, usize) {
    let (mut weights, mut slow) = ([0.0; BATCH], 0);
    for (k, (constraints, &shift)) in separation.steps.iter().zip(shifts).enumerate() {
        let (earlier, rest) = z.split_at_mut(k);
        let (mut lower, mut upper) = ([f64::NEG_INFINITY; BATCH], [f64::INFINITY; BATCH]);
        for Constraint { slopes, interval } in constraints {
            let mut known = [shift; BATCH];
            for (&slope, values) in slopes.iter().zip(&*earlier) {
                for i in 0..BATCH {
                    known[i] = slope.mul_add(values[i], known[i]);
                }
            }
            for i in 0..BATCH {
                let (from, to) = (interval.lower - known[i], interval.upper - known[i]);
                lower[i] = if from > lower[i] { from } else { lower[i] };
                upper[i] = if to < upper[i] { to } else { upper[i] };
            }
        }

        // Mirror each interval to the right, where upper tails are accurate.
        let (mut near, mut far) = ([0.0; BATCH], [0.0; BATCH]);
        let is_mirrored = |i: usize| lower[i] + upper[i] < 0.0;
        for (i, near) in near.iter_mut().enumerate() {
            *near = lanes::upper_tail(if is_mirrored(i) { -upper[i] } else { lower[i] });
        }
        if constraints.len() > 1 || constraints[0].interval.width < FAR.sqrt() {
            for (i, far) in far.iter_mut().enumerate() {
                *far = lanes::upper_tail(if is_mirrored(i) { -lower[i] } else { upper[i] });
            }
        }
        let (mut log_mass, mut draws, mut is_delicate) = ([0.0; BATCH], [0.0; BATCH], false);
        let delicate = |i: usize| near[i] - far[i] < LEAST_MASS + LEAST_SHARE_OF_TAIL * near[i];
        for (i, log_mass) in log_mass.iter_mut().enumerate() {
            *log_mass = lanes::ln(near[i] - far[i]);
            is_delicate |= delicate(i);
        }
        if let Some(uniform) = rest.first() {
            for (i, draw) in draws.iter_mut().enumerate() {
                let (share, sign) = if is_mirrored(i) { (uniform[i], -1.0) } else { (1.0 - uniform[i], 1.0) };
                let tail = share.mul_add(near[i] - far[i], far[i]);
                *draw = sign * lanes::upper_quantile(if tail < 1.0 { tail } else { 1.0_f64.next_down() });
            }
        }
        for i in (0..if is_delicate { BATCH } else { 0 }).filter(|&i| delicate(i)) {
            slow += 1;
            let width = if constraints.len() > 1 {
                narrowest(constraints, lower[i], upper[i])
            } else {
                constraints[0].interval.width
            };
            let interval = Interval { lower: lower[i], upper: upper[i], width };
            log_mass[i] = interval.log_probability();
            draws[i] = rest.first().filter(|_| width > 0.0).map_or(0.0, |uniform| interval.quantile(uniform[i]));
        }
        for i in 0..BATCH {
            weights[i] += log_mass[i] - shift * (0.5 * shift + draws[i]);
            draws[i] += shift;
        }
        if let Some(values) = rest.first_mut() {
            *values = draws;
        }
    }
    (weights, slow)
}

/// The width of an intersection, exact if that is one constraint's own interval.
fn narrowest(constraints: &[Constraint], lower: f64, upper: f64) -> f64 {
    let own = constraints.iter().map(|constraint| constraint.interval.width).fold(f64::INFINITY, f64::min);
    let rounding = 4.0 * f64::EPSILON * lower.abs().min(upper.abs());
    if upper - lower >= (own - rounding).max(0.0) { own } else { upper - lower }
}

/// A sum of exponentials, kept as `scaled` · exp(`log_scale`).
#[derive(Clone, Copy)]
pub struct LogSum {
    pub log_scale: f64,
    scaled: f64,
}

impl LogSum {
    pub const ZERO: Self = Self { log_scale: f64::MIN, scaled: 0.0 };

    pub fn plus(self, other: Self) -> Self {
        let log_scale = self.log_scale.max(other.log_scale);
        Self { log_scale, scaled: self.relative_to(log_scale) + other.relative_to(log_scale) }
    }

    pub fn relative_to(self, log_scale: f64) -> f64 {
        self.scaled * (self.log_scale - log_scale).exp()
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
pub fn sum_of_exponentials(logs: &Batch) -> LogSum {
    let log_scale = logs.iter().copied().fold(f64::MIN, f64::max);
    let mut terms = [0.0; BATCH];
    for (term, log) in terms.iter_mut().zip(logs) {
        *term = lanes::exp(log - log_scale);
    }
    LogSum { log_scale, scaled: terms.iter().sum() }
}
