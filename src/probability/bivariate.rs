//! Two correlated variables, as one integral of a positive function.
//!
//! Write them as c·u ± s·v for independent u and v, with c ≥ s. Given v, the box is an interval of
//! u whose ends move no faster than v does. So the integrand has no sharp steps at any correlation,
//! only two corners, and its log is concave.

use ndarray::Array2;

use super::Bounds;
use crate::linalg::{DoubleDouble, Real};
use crate::special::normal::{self, FAR};
use crate::special::quadrature::{adaptive_integral, integral};

/// `root` is 2×2, with rows of length 1.
pub fn log_probability(root: &Array2<DoubleDouble>, first: Bounds, second: Bounds) -> f64 {
    let length = |sign: f64| {
        (0..2).map(|j| root[[0, j]] + root[[1, j]] * sign).map(|x| x * x).sum::<DoubleDouble>().sqrt().scaled(0.5)
    };
    let (sum, difference) = (length(1.0), length(-1.0));
    let second = second.mirrored_if(sum < difference);
    let (c, s) = if sum < difference { (difference, sum) } else { (sum, difference) };
    let log_integrand = |v: DoubleDouble| {
        let given = |bounds: Bounds, shift: DoubleDouble| Bounds {
            lower: (bounds.lower + shift) / c,
            upper: (bounds.upper + shift) / c,
        };
        let common = given(first, -s * v).intersection(given(second, s * v));
        normal::log_density(v.to_f64()) + common.interval().log_probability()
    };
    let crossing = |a: DoubleDouble, b: DoubleDouble| (a - b) / s.scaled(2.0);

    // Nothing lies much further out than the box's nearest point.
    let nearest = [first, second].map(|bounds| bounds.lower.to_f64().max(-bounds.upper.to_f64()).max(0.0));
    let reach = DoubleDouble::from(((nearest[0] + nearest[1]) / s.to_f64() + 40.0).min(FAR));
    let support = Bounds { lower: crossing(first.lower, second.upper), upper: crossing(first.upper, second.lower) };
    let range = support.intersection(Bounds { lower: -reach, upper: reach });
    let mode = maximise(log_integrand, range);
    let peak = log_integrand(mode);
    if peak < -1e16 {
        return peak;
    }

    let relative = |t: f64| (log_integrand(mode + t) - peak).min(10.0).exp();
    let fade = |limit: DoubleDouble| {
        let mut t = (limit - mode).to_f64();
        while t != 0.0 && relative(t / 2.0) < 1e-20 {
            t /= 2.0;
        }
        t
    };
    let (from, to) = (fade(range.lower), fade(range.upper));
    let corners = [crossing(first.lower, second.lower), crossing(first.upper, second.upper)];
    let mut cuts = vec![from, 0.0, to];
    cuts.extend(corners.map(|corner| (corner - mode).to_f64().max(from).min(to)));
    cuts.sort_by(f64::total_cmp);
    let rough: f64 = cuts.windows(2).map(|piece| integral(&relative, piece[0], piece[1])).sum();
    let tolerance = rough * 4.0 * f64::EPSILON * (4.0 + peak.abs());
    let total: f64 = cuts.windows(2).map(|piece| adaptive_integral(&relative, piece[0], piece[1], tolerance)).sum();
    peak + total.ln()
}

/// Ternary search for the top of a concave function, which may be −∞ away from 0.
fn maximise(f: impl Fn(DoubleDouble) -> f64, Bounds { mut lower, mut upper }: Bounds) -> DoubleDouble {
    let resolution = 1e-12 * (upper - lower).to_f64().min(1.0);
    for _ in 0..1000 {
        let third = (upper - lower) / 3.0;
        if third.to_f64() <= resolution {
            break;
        }
        let (left, right) = (lower + third, upper - third);
        let (at_left, at_right) = (f(left), f(right));
        if at_left < at_right || (at_left == at_right && right.abs() < left.abs()) {
            lower = left
        } else {
            upper = right
        }
    }
    (lower + upper).scaled(0.5)
}
