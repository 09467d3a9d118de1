//! Fisher's F distribution. The `statrs` crate is not used because it loses far tails, and digits at many rows.

use super::{LARGE_SHAPE, stirling_remainder};

#[derive(Clone, Copy)]
pub struct FDistribution {
    /// Half the degrees of freedom of the numerator and of the denominator.
    above: f64,
    below: f64,
    log_beta: f64,
}

impl FDistribution {
    pub fn new(above: f64, below: f64) -> Self {
        let (above, below) = (above / 2.0, below / 2.0);
        let (small, large) = (above.min(below), above.max(below));
        // log Γ(large + small) − log Γ(large), without the cancellation.
        let rise = if large < LARGE_SHAPE {
            libm::lgamma(large + small) - libm::lgamma(large)
        } else {
            (large - 0.5) * (small / large).ln_1p()
                + small * ((large + small).ln() - 1.0)
                + stirling_remainder(large + small)
                - stirling_remainder(large)
        };
        Self { above, below, log_beta: libm::lgamma(small) - rise }
    }

    /// The chances that the numerator's sum of squares is at most, and at least, `ratio` times the denominator's.
    pub fn tails(&self, ratio: f64) -> (f64, f64) {
        if ratio <= 0.0 || ratio == f64::INFINITY {
            return (f64::from(ratio > 0.0), f64::from(ratio <= 0.0));
        }
        let (x, y) = (1.0 / (1.0 + ratio), ratio / (1.0 + ratio));
        let log_y = if ratio < 1.0 { y.ln() } else { -ratio.recip().ln_1p() };
        let front = (self.above * log_y - self.below * ratio.ln_1p() - self.log_beta).exp();
        if ratio * (self.below + 1.0) > self.above + 1.0 {
            let upper = front / continued_fraction(self.below, self.above, x, y);
            (1.0 - upper, upper)
        } else {
            let lower = front / continued_fraction(self.above, self.below, y, x);
            (lower, 1.0 - lower)
        }
    }

    /// The log density of the log of that ratio.
    pub fn log_density(&self, log_ratio: f64) -> f64 {
        self.above * log_ratio - (self.above + self.below) * log_ratio.exp().ln_1p() - self.log_beta
    }
}

/// xᵃ yᵇ / B(a, b) over the incomplete beta function, with y = 1 − x (DiDonato and Morris 1992).
fn continued_fraction(a: f64, b: f64, x: f64, y: f64) -> f64 {
    let lead = a * y - b * x + 1.0;
    // The last two convergents, as numerator and denominator.
    let (mut before, mut last) = ([1.0, 0.0], [a * lead / (a + 1.0), 1.0]);
    for m in (1..1_000_000).map(f64::from) {
        let (inverse, reach) = ((a + 2.0 * m - 1.0).recip(), m * (b - m) * x);
        let numerator = (a + m - 1.0) * (a + b + m - 1.0) * reach * x * inverse * inverse;
        let denominator = m + reach * inverse + (a + m) * (lead + m * (1.0 + y)) / (a + 2.0 * m + 1.0);
        let next = [0, 1].map(|part| denominator * last[part] + numerator * before[part]);
        let scale = crate::linalg::unit_scale(next[1]);
        (before, last) = (last.map(|part| part * scale), next.map(|part| part * scale));
        if (last[0] * before[1] - before[0] * last[1]).abs() <= 2.0 * f64::EPSILON * (last[0] * before[1]).abs() {
            break;
        }
    }
    last[0] / last[1]
}
