//! The χ² distribution with a whole number of degrees of freedom.

use std::f64::consts::TAU;

use super::{LARGE_SHAPE, bisect, excess_over_log, stirling_remainder};

pub struct ChiSquared {
    /// Half the degrees of freedom.
    shape: f64,
    /// log Γ(shape), less Stirling's leading terms if the shape is large.
    log_gamma: f64,
}

impl ChiSquared {
    pub fn new(dof: u64) -> Self {
        let shape = dof as f64 / 2.0;
        let log_gamma = if shape < LARGE_SHAPE { libm::lgamma(shape) } else { stirling_remainder(shape) };
        Self { shape, log_gamma }
    }

    /// The chance of a value of at least `x`.
    pub fn upper_tail(&self, x: f64) -> f64 {
        self.tails(x).1
    }

    /// The value below which the share `level` lies.
    pub fn quantile(&self, level: f64) -> f64 {
        if self.shape == 0.0 {
            return 0.0;
        }
        bisect(0.0, 4.0 * self.shape + 200.0, |x| {
            let (lower, upper) = self.tails(x);
            if level < 0.5 { lower < level } else { upper > 1.0 - level }
        })
    }

    /// Sums the positive series of the smaller tail.
    fn tails(&self, x: f64) -> (f64, f64) {
        let (shape, half) = (self.shape, x / 2.0);
        if half <= 0.0 {
            return (0.0, 1.0);
        }
        if half == f64::INFINITY || shape == 0.0 {
            return (1.0, 0.0);
        }
        let (mut term, mut sum, mut index) = (self.density(half), 0.0, shape);
        if half < shape - 0.5 || (shape < 1.0 && half < 0.25) {
            while term > 1e-17 * sum {
                term *= half / index;
                sum += term;
                index += 1.0;
            }
            return (sum, 1.0 - sum);
        }
        while index >= 1.0 && term > 1e-17 * sum {
            sum += term;
            index -= 1.0;
            term *= index / half;
        }
        if index == 0.5 {
            sum += libm::erfc(half.sqrt());
        }
        (1.0 - sum, sum)
    }

    /// h^(shape − 1) e^(−h) / Γ(shape)
    fn density(&self, half: f64) -> f64 {
        let shape = self.shape;
        if shape < LARGE_SHAPE {
            return ((shape - 1.0) * half.ln() - half - self.log_gamma).exp();
        }
        let exponent = -shape * excess_over_log((half - shape) / shape) - self.log_gamma;
        exponent.exp() * (shape / TAU).sqrt() / half
    }
}
