//! Distribution functions of one variable, with relative accuracy in both tails.

mod chi_squared;
mod fisher;
pub mod normal;
pub mod quadrature;
mod student_sum;

pub use chi_squared::ChiSquared;
pub use fisher::FDistribution;
pub use student_sum::StudentSum;

/// From here on, a difference of the logs of gamma functions would lose digits.
const LARGE_SHAPE: f64 = 20.0;

/// log Γ(shape) less Stirling's leading terms, for a large shape.
fn stirling_remainder(shape: f64) -> f64 {
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    series.iter().fold(0.0, |sum, term| sum / (shape * shape) + term) / shape
}

/// x − log(1 + x), without the cancellation near 0.
pub fn excess_over_log(x: f64) -> f64 {
    if x.abs() > 0.25 {
        return x - x.ln_1p();
    }
    // log(1 + x) = 2 atanh(t), whose series has no cancelling terms.
    let t = x / (2.0 + x);
    let series = (1..10).rev().fold(0.0, |sum, k| (sum + 1.0 / f64::from(2 * k + 1)) * t * t);
    t * (x - 2.0 * series)
}

/// The point between `low` and `high` at which `is_below` turns false, to the last bit.
pub fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    loop {
        let middle = low.midpoint(high);
        if middle == low || middle == high {
            return high;
        }
        if is_below(middle) { low = middle } else { high = middle }
    }
}
