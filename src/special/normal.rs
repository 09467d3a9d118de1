//! The standard normal distribution on an interval, in logs.

use std::f64::consts::FRAC_1_SQRT_2;

use super::{bisect, quadrature};
use crate::linalg::{DoubleDouble, Real};

/// Stands for infinity in standardised bounds: its square overflows, but differences do not.
pub const FAR: f64 = 1e160;

pub fn log_density(x: f64) -> f64 {
    -0.5 * x * x - 0.5 * DoubleDouble::LN_2PI.to_f64()
}

fn upper_tail(x: f64) -> f64 {
    0.5 * libm::erfc(x * FRAC_1_SQRT_2)
}

/// log P(Z > x) for x ≥ 0.
fn log_upper_tail(x: f64) -> f64 {
    if x < 30.0 {
        return upper_tail(x).ln();
    }
    let series = (1..10).rev().fold(0.0, |sum, k| -f64::from(2 * k - 1) / (x * x) * (1.0 + sum));
    log_density(x) - x.ln() + series.ln_1p()
}

/// log P(Z < x)
pub fn log_below(x: f64) -> f64 {
    if x < 0.0 { log_upper_tail(-x) } else { (-upper_tail(x)).ln_1p() }
}

/// The x with P(Z < x) = p.
pub fn quantile(p: f64) -> f64 {
    let size = match (2.0 * p - 1.0).abs() {
        0.0 => 0.0,
        // Near the middle, a tail would lose the digits of a small x.
        within @ ..0.5 => bisect(0.0, 1.0, |x| libm::erf(x * FRAC_1_SQRT_2) < within),
        _ => -quantile_of_log(p.min(1.0 - p).ln()),
    };
    size.copysign(p - 0.5)
}

/// The same from the log of p.
pub fn quantile_of_log(log: f64) -> f64 {
    match log {
        f64::NEG_INFINITY => log,
        0.0.. => f64::INFINITY,
        _ => bisect(-40.0 - (-2.0 * log).sqrt(), 40.0, |x| log_below(x) < log),
    }
}

/// An interval that knows its width better than its rounded ends do.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub lower: f64,
    pub upper: f64,
    pub width: f64,
}

impl Interval {
    pub fn between(lower: DoubleDouble, upper: DoubleDouble) -> Self {
        Self { lower: lower.to_f64(), upper: upper.to_f64(), width: (upper - lower).to_f64() }
    }

    pub fn intersection(self, other: Self) -> Self {
        let (lower, upper) = (self.lower.max(other.lower), self.upper.min(other.upper));
        [self, other].into_iter().find(|own| (own.lower, own.upper) == (lower, upper)).unwrap_or(Self {
            lower,
            upper,
            width: upper - lower,
        })
    }

    pub fn shifted(self, shift: f64) -> Self {
        Self { lower: self.lower + shift, upper: self.upper + shift, ..self }
    }

    pub fn scaled(self, factor: f64) -> Self {
        let (a, b) = (self.lower * factor, self.upper * factor);
        Self { lower: a.min(b), upper: a.max(b), width: self.width * factor.abs() }
    }

    /// The interval or its mirror image, whichever lies further right, and the sign that gives it.
    fn rightwards(self) -> (Self, f64) {
        if self.lower + self.upper < 0.0 { (self.scaled(-1.0), -1.0) } else { (self, 1.0) }
    }

    /// Whether a difference of two tails would cancel.
    fn is_narrow(self) -> bool {
        self.width * (1.0 + self.lower.abs()) < 1.0
    }

    /// The density at `lower + t`, relative to that at `lower`.
    fn falloff(self, t: f64) -> f64 {
        (-t * (self.lower + 0.5 * t)).exp()
    }

    pub fn log_probability(self) -> f64 {
        let (this, _) = self.rightwards();
        if this.width <= 0.0 || log_density(this.lower.max(0.0)) == f64::NEG_INFINITY {
            f64::NEG_INFINITY
        } else if this.is_narrow() {
            log_density(this.lower) + quadrature::integral(&|t| this.falloff(t), 0.0, this.width).ln()
        } else if this.lower < 0.0 {
            (-upper_tail(-this.lower) - upper_tail(this.upper)).ln_1p()
        } else {
            let near = log_upper_tail(this.lower);
            // Far out, the difference of the logs is rounding, but the density's fall bounds it.
            let beyond = (log_upper_tail(this.upper) - near).exp().min(this.falloff(this.width));
            near + (-beyond).ln_1p()
        }
    }

    /// The mean and variance of a standard normal, given that it lies in the interval.
    pub fn moments(self) -> (f64, f64) {
        let (this, sign) = self.rightwards();
        if this.width <= 0.0 {
            return (self.lower, 0.0);
        }
        if this.is_narrow() || this.lower > 5.0 {
            let reach = this.width.min(30.0 / this.lower.abs());
            let moment = |power| quadrature::integral(&|t| this.falloff(t * reach) * t.powi(power), 0.0, 1.0);
            let (mass, mean) = (moment(0), moment(1) / moment(0));
            return (sign * (this.lower + reach * mean), reach * reach * (moment(2) / mass - mean * mean));
        }
        let log_mass = this.log_probability();
        let [near, far] = [this.lower, this.upper].map(|x| (log_density(x) - log_mass).exp());
        let mean = near - far;
        (sign * mean, 1.0 + this.lower * near - this.upper * far - mean * mean)
    }

    /// The point below which `share` of the interval's probability lies. It is slow, but holds
    /// where the interval is narrow or far out.
    pub fn quantile(self, share: f64) -> f64 {
        let (this, sign) = self.rightwards();
        let share = if sign < 0.0 { 1.0 - share } else { share };
        let target = this.log_probability() + (-share).ln_1p();
        let beyond = |t: f64| Self { lower: this.lower + t, width: this.width - t, ..this }.log_probability();
        // An exponential density is a close start. The log tail is concave, so Newton's method converges.
        let rate = this.lower.max(1e-9);
        let mut t = -(share * (-rate * this.width).exp_m1()).ln_1p() / rate;
        for _ in 0..if this.width * this.width < 1e-10 { 0 } else { 4 } {
            let log_mass = beyond(t);
            let step = (log_mass - target) * (log_mass - log_density(this.lower + t)).exp();
            if step.is_finite() && this.lower < 1e4 {
                t = (t + step).clamp(0.0, this.width);
            }
        }
        sign * (this.lower + t)
    }
}
