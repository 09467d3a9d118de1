//! Every threshold that decides what in a covariance counts as zero, valid or equal.
//!
//! All are relative, and those on matrices are on the correlation scale, so units never matter.

use super::Real;

/// The error of a number from a file: 15 digits, with room for the steps that made it.
pub const ROUNDING: f64 = 2e-14;

/// What double-double arithmetic leaves of an exact zero, with room for a hundred steps.
pub const RESIDUE: f64 = 1e-28;

/// How far rounding may build up in the steps of one operation.
pub const BUILT_UP: f64 = 100.0;

/// Where a matrix shows its own rounding, as variances that are left over, what it hides may be this many times that.
pub const EVIDENT_MARGIN: f64 = 8.0;

/// Asymmetry or negativity up to this is rounding. It covers float32 and six printed digits.
pub const VALIDITY: f64 = 1e-5;

/// Errors of this share in the variances of thousands of variables do not add up to [`VALIDITY`].
pub const HARMLESS: f64 = 1e-9;

/// In a matrix, a direction with less than this share of the largest variance may be rounding.
/// Matrices of 15 digits reach 3e-15.
pub const NULL_VARIANCE: f64 = 1e-14;

/// It is rounding if the next direction has this many times its variance. In a rounded singular
/// matrix that is over 1e10, and in a smooth kernel under 1e5.
pub const GAP: f64 = 1e6;

/// The [`GAP`] for the weights of a relation, which are no squares.
pub const WEIGHT_GAP: f64 = 1e3;

/// So many relations may each have a real weight in that gap. If more do, there is no gap.
pub const FEW_ROWS: usize = 6;

/// Where there is no gap, doubles resolve a variable that has this share of its variance left.
pub const RESOLUTION: f64 = 2e-15;

/// Below this condition number no direction is that narrow, though the estimate may be a few times too low.
pub const MAY_BE_SINGULAR: f64 = 0.01 / NULL_VARIANCE;

/// Above this condition number, a matrix keeps under ten digits of its narrowest direction.
pub const WELL_CONDITIONED: f64 = 1e6;

/// A variance that keeps less than this share of its prior has lost too many digits in the subtraction.
pub const CANCELLED: f64 = 1e-5;

/// Up to this condition number, a matrix keeps twelve digits, which is enough to go through a long filter.
pub const LASTING_CONDITION: f64 = 1e4;

/// How many standard deviations of its widest direction a point may lie off the support of a
/// singular matrix: twenty times those of a direction that would count as zero.
pub const SUPPORT_WIDTH: f64 = 2e-6;

/// An entry that is this many times its rounding error is real, even beside far larger ones. If all pivots are, their
/// given order stands.
pub const CLEAR_OF_ERROR: f64 = 1e5;

/// The most of its relative error that a pivot passes on. The rest tilts all other rows alike, so
/// it matters only to one that depends on the pivot altogether. A row with more also waits its turn.
pub const PASSED_ON: f64 = 1e-12;

/// A bound on an error has room for so many terms of its size.
pub const TERMS_IN_BOUND: f64 = 4.0;

/// Dropping one entry of a row that goes on is itself an error, so the entry must be this far within its bound.
pub const DROPPING_MARGIN: f64 = 32.0;

/// A fast method serves if its error leaves the smallest value that is wanted about nine digits.
pub const FAST_RANGE: f64 = 1e7;

/// Standard deviations within this factor are of one size. Their small axes are then known no better than LAPACK finds them.
pub const LEVEL: f64 = 100.0;

/// An iteration for principal axes or the nearest correlations ends when it misses by less than this.
pub const CONVERGED: f64 = 1e-10;

/// A recursion that changes by less than this is moved only by its own rounding.
pub const SETTLED: f64 = 2e-15;

/// Sums of squares stay in range for numbers up to this.
pub const SQUARABLE: f64 = 1e100;

/// A row of numbers next to the largest double can be rotated once it is divided by this.
pub const HEADROOM: f64 = (1_u64 << 32) as f64;

/// Pivots that differ by less than this keep their given order, whatever the units.
#[inline(always)]
pub fn is_clearly_larger(a: f64, b: f64) -> bool {
    a > b * (1.0 + 1e-9)
}

/// The error of arithmetic in this precision.
pub fn arithmetic<T: Real>() -> f64 {
    if T::IS_EXTENDED { RESIDUE } else { ROUNDING }
}

/// The same for just one or two steps.
pub fn last_digit<T: Real>() -> f64 {
    if T::IS_EXTENDED { RESIDUE } else { 2.0 * f64::EPSILON }
}

/// The error of a sum of so many doubles. Where the terms are alike, their roundings add up.
pub fn sum_error(terms: usize) -> f64 {
    ROUNDING + terms as f64 * f64::EPSILON / 4.0
}

/// The error after so many steps in doubles, whose roundings add up at random.
pub fn walk_error(steps: usize) -> f64 {
    ROUNDING * (1.0 + steps as f64 / BUILT_UP).sqrt()
}

/// Whole numbers that doubles hold were not rounded on their way in.
#[inline(always)]
pub fn is_exact(value: f64) -> bool {
    (value.abs() <= 2_f64.powi(53)) & (value.trunc() == value)
}

/// How far a typed number may be from its double.
pub fn input_error(value: f64) -> f64 {
    if is_exact(value) { 0.0 } else { f64::EPSILON * value.abs() }
}

/// How far a value may be from this constant.
pub fn constant_error(constant: f64) -> f64 {
    ROUNDING * constant.abs() * if is_computed(constant) { BUILT_UP } else { 1.0 }
}

/// Digits past the thirteenth show that a number was computed, from terms that are gone.
pub fn is_computed(value: f64) -> bool {
    !is_exact(value) && crate::wording::digits(value) > 13
}

/// 0 if the value is within its error.
#[inline(always)]
pub fn zero_within<T: Real>(error: f64, value: T) -> T {
    if value.abs() <= error && error.is_finite() { T::ZERO } else { value }
}

/// 0 if the value is only what double-double arithmetic leaves of terms on this scale.
pub fn without_residue<T: Real>(value: T, scale: f64) -> T {
    if T::IS_EXTENDED { zero_within(RESIDUE * scale, value) } else { value }
}

/// The simplest fraction within `error` of the value, unless one of so many `tries` may hit it by chance. That chance
/// is under 1% for a whole number in each hundred of them, and must be the smaller, the longer the fraction is.
pub fn fraction<T: Real>(value: T, error: f64, tries: usize) -> Option<T> {
    // The last two convergents of its continued fraction, each as numerator and denominator.
    let (mut rest, mut last, mut before) = (value, [1.0, 0.0], [0.0, 1.0]);
    loop {
        let whole = rest.to_f64().round();
        (before, last) = (last, [0, 1].map(|i| whole * last[i] + before[i]));
        let near = T::from(last[0]) / last[1].into();
        let chance = tries.div_ceil(100) as f64 * last[1] * last[1] * error.max(f64::EPSILON * value.abs());
        (chance * last[0].abs().min(last[1].abs()) < 0.01).then_some(())?;
        if (near - value).abs() <= error {
            return Some(near);
        }
        rest = T::ONE / (rest - whole.into());
    }
}

/// A constant that is computed from inputs with this much `error`. A later step holds it to its
/// last digits, so where its terms cancel it drops their rounding: 100.1 − 100 is 0.1.
pub fn constant<T: Real>(value: T, error: f64) -> T {
    if zero_within(error, value) == T::ZERO {
        return T::ZERO;
    }
    // With more digits, over one value in a hundred would match by chance.
    let digits = (value.abs() / error).log10() - 3.0;
    let has_cancelled = error > ROUNDING * value.abs();
    let short = has_cancelled.then(|| crate::wording::to_digits(value.to_f64(), digits as usize + 1));
    short.filter(|short| digits > 0.0 && (short - value.to_f64()).abs() <= error).map_or(value, T::from)
}
