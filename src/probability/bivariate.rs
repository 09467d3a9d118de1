//! Two correlated variables, as one integral of a positive function.
//!
//! Write them as c·u ± s·v for independent u and v, with c ≥ s. Given v, the box is an interval of
//! u whose ends move no faster than v does. So the integrand has no sharp steps at any correlation,
//! only two corners, and its log is concave.

use super::Bounds;
use crate::linalg::{Matrix, Wide};
use crate::special::normal::{self, FAR};
use crate::special::quadrature::{adaptive_integral, integral};

/// `root` is 2×2, with rows of length 1.
pub fn log_probability(root: &Matrix, first: Bounds, second: Bounds) -> f64 {
    let length =
        |sign: f64| (0..2).map(|j| root[[0, j]] + root[[1, j]] * sign).map(|x| x * x).sum::<Wide>().sqrt().shift(0.5);
    let (sum, difference) = (length(1.0), length(-1.0));
    let second = second.mirrored_if(sum < difference);
    let (c, s) = if sum < difference { (difference, sum) } else { (sum, difference) };
    let log_integrand = |v: Wide| {
        let given = |bounds: Bounds, shift: Wide| Bounds {
            lower: (bounds.lower + shift) / c,
            upper: (bounds.upper + shift) / c,
        };
        let common = given(first, -s * v).intersection(given(second, s * v));
        normal::log_density(v.round()) + common.interval().log_probability()
    };
    let crossing = |a: Wide, b: Wide| (a - b) / s.shift(2.0);

    // Nothing lies much further out than the box's nearest point.
    let nearest = [first, second].map(|bounds| bounds.lower.round().max(-bounds.upper.round()).max(0.0));
    let reach = Wide::from(((nearest[0] + nearest[1]) / s.round() + 40.0).min(FAR));
    let support = Bounds { lower: crossing(first.lower, second.upper), upper: crossing(first.upper, second.lower) };
    let range = support.intersection(Bounds { lower: -reach, upper: reach });
    let mode = maximise(log_integrand, range);
    let peak = log_integrand(mode);
    if peak < -1e16 {
        return peak;
    }

    let relative = |t: f64| (log_integrand(mode + t) - peak).min(10.0).exp();
    let fade = |limit: Wide| {
        let mut t = (limit - mode).round();
        while t != 0.0 && relative(t / 2.0) < 1e-20 {
            t /= 2.0;
        }
        t
    };
    let (from, to) = (fade(range.lower), fade(range.upper));
    let corners = [crossing(first.lower, second.lower), crossing(first.upper, second.upper)];
    let mut cuts = vec![from, 0.0, to];
    cuts.extend(corners.map(|corner| (corner - mode).round().max(from).min(to)));
    cuts.sort_by(f64::total_cmp);
    let rough: f64 = cuts.windows(2).map(|piece| integral(&relative, piece[0], piece[1])).sum();
    let tolerance = rough * 4.0 * f64::EPSILON * (4.0 + peak.abs());
    let total: f64 = cuts.windows(2).map(|piece| adaptive_integral(&relative, piece[0], piece[1], tolerance)).sum();
    peak + total.ln()
}

/// Ternary search for the top of a concave function, which may be −∞ away from 0.
fn maximise(f: impl Fn(Wide) -> f64, Bounds { mut lower, mut upper }: Bounds) -> Wide {
    let resolution = 1e-12 * (upper - lower).round().min(1.0);
    for _ in 0..1000 {
        let third = (upper - lower) / 3.0;
        if third.round() <= resolution {
            break;
        }
        let (left, right) = (lower + third, upper - third);
        let (at_left, at_right) = (f(left), f(right));
        if at_left < at_right || (at_left == at_right && right.size() < left.size()) {
            lower = left
        } else {
            upper = right
        }
    }
    (lower + upper).shift(0.5)
}
