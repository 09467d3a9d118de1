//! Distribution functions of one variable, with relative accuracy in both tails.

mod chi_squared;
pub mod normal;
pub mod quadrature;

pub use chi_squared::ChiSquared;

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
