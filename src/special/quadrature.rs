//! Gauss-Legendre integration.

use std::f64::consts::PI;
use std::sync::LazyLock;

const ORDER: usize = 20;

/// Nodes and weights on -1 to 1, by Newton's method on the Legendre polynomial.
static RULE: LazyLock<[(f64, f64); ORDER]> = LazyLock::new(|| {
    let n = ORDER as f64;
    let legendre = |x: f64| {
        let next = |(before, last): (f64, f64), k: f64| (last, ((2.0 * k + 1.0) * x * last - k * before) / (k + 1.0));
        let (before, value) = (1..ORDER).map(|k| k as f64).fold((1.0, x), next);
        (value, n * (before - x * value) / ((1.0 - x) * (1.0 + x)))
    };
    std::array::from_fn(|i| {
        let mut x = (PI * (i as f64 + 0.75) / (n + 0.5)).cos();
        for _ in 0..5 {
            let (value, slope) = legendre(x);
            x -= value / slope;
        }
        (x, 2.0 / ((1.0 - x) * (1.0 + x) * legendre(x).1.powi(2)))
    })
});

/// The integral by one rule.
pub fn integral(f: &impl Fn(f64) -> f64, from: f64, to: f64) -> f64 {
    let (middle, half) = (from.midpoint(to), (to - from) / 2.0);
    RULE.iter().map(|&(x, weight)| half * weight * f(middle + half * x)).sum()
}

/// The integral, halving each piece until that changes it by less than `tolerance`.
pub fn adaptive_integral(f: &impl Fn(f64) -> f64, from: f64, to: f64, tolerance: f64) -> f64 {
    const MOST_HALVINGS: u32 = 12;
    let (mut open, mut total) = (vec![(from, to, integral(f, from, to), 0)], 0.0);
    while let Some((from, to, whole, depth)) = open.pop() {
        let middle = from.midpoint(to);
        let (left, right) = (integral(f, from, middle), integral(f, middle, to));
        if (left + right - whole).abs() > tolerance && depth < MOST_HALVINGS {
            open.extend([(from, middle, left, depth + 1), (middle, to, right, depth + 1)]);
        } else {
            total += left + right;
        }
    }
    total
}
