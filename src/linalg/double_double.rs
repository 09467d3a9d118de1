//! Double-double numbers: about 32 digits, so that results round to the right 16.
//!
//! The `twofloat` crate is not used because its division keeps only 16 digits.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// The unevaluated sum of two doubles. Overflow shows as a value that is not finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct DoubleDouble {
    pub(super) high: f64,
    pub(super) low: f64,
}

impl DoubleDouble {
    pub const LN_2: Self = Self { high: std::f64::consts::LN_2, low: 2.3190468138462996e-17 };
    pub const LN_2PI: Self = Self { high: 1.8378770664093456, low: -7.756588316134483e-17 };

    /// The log of a product of positive numbers, with no overflow and an absolute error of 1e-16.
    pub fn ln_product(factors: impl IntoIterator<Item = Self>) -> Self {
        let (mut mantissa, mut exponent) = (Self::from(1.0), 0_i64);
        let mut reduce = |value: Self| {
            let power = libm::frexp(value.high * std::f64::consts::FRAC_1_SQRT_2).1;
            exponent += i64::from(power);
            Self { high: libm::scalbn(value.high, -power), low: libm::scalbn(value.low, -power) }
        };
        for factor in factors {
            let factor = reduce(factor);
            mantissa = reduce(mantissa * factor);
        }
        Self::LN_2 * exponent as f64 + mantissa.high.ln() + mantissa.low / mantissa.high
    }

    #[inline(always)]
    pub(super) fn exact_sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let taken = high - a;
        Self { high, low: (a - (high - taken)) + (b - taken) }
    }

    #[inline(always)]
    pub(super) fn ordered_sum(larger: f64, smaller: f64) -> Self {
        let high = larger + smaller;
        Self { high, low: smaller - (high - larger) }
    }
}

impl From<f64> for DoubleDouble {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self { high: value, low: 0.0 }
    }
}

impl<T: Into<DoubleDouble>> Add<T> for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: T) -> Self {
        let other = other.into();
        let sum = Self::exact_sum(self.high, other.high);
        Self::ordered_sum(sum.high, sum.low + (self.low + other.low))
    }
}

impl<T: Into<DoubleDouble>> Sub<T> for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<T: Into<DoubleDouble>> Mul<T> for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: T) -> Self {
        let other = other.into();
        let product = self.high * other.high;
        let error = self.high.mul_add(other.high, -product);
        Self::ordered_sum(product, error + (self.high * other.low + self.low * other.high))
    }
}

impl<T: Into<DoubleDouble>> Div<T> for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: T) -> Self {
        let other = other.into();
        let quotient = self.high / other.high;
        let remainder = (-quotient).mul_add(other.high, self.high) + (self.low - quotient * other.low);
        Self::ordered_sum(quotient, remainder / other.high)
    }
}

impl Neg for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl<T: Into<DoubleDouble>> AddAssign<T> for DoubleDouble {
    #[inline(always)]
    fn add_assign(&mut self, other: T) {
        *self = *self + other;
    }
}

impl<T: Into<DoubleDouble>> SubAssign<T> for DoubleDouble {
    #[inline(always)]
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

impl Sum for DoubleDouble {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}

impl num_traits::Zero for DoubleDouble {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        self.high == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::DoubleDouble;
    use crate::linalg::Real;

    #[test]
    fn division_and_roots_keep_thirty_digits() {
        let third = DoubleDouble::ONE / 3.0;
        assert!((third * 3.0 - 1.0).abs() < 1e-31);
        let root = DoubleDouble::from(2.0).sqrt();
        assert!((root * root - 2.0).abs() < 1e-31);
    }

    #[test]
    fn logs_of_huge_and_tiny_factors_cancel() {
        let factors = [2f64.powi(1000), 2f64.powi(900), 3.0, 2f64.powi(-950), 2f64.powi(-950)];
        let log = DoubleDouble::ln_product(factors.map(DoubleDouble::from));
        assert!((log - 1.0986122886681098).abs() < 3e-16);
    }
}
