//! Double-double numbers: about 32 digits, so that results round to the right 16.
//!
//! The `twofloat` crate is not used because its division keeps only 16 digits.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

/// The unevaluated sum of two doubles. Overflow shows as a value that is not finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Wide {
    high: f64,
    low: f64,
}

impl Wide {
    pub const ZERO: Self = Self::exact(0.0);
    pub const ONE: Self = Self::exact(1.0);
    pub const LN_2: Self = Self { high: std::f64::consts::LN_2, low: 2.3190468138462996e-17 };
    pub const LN_2PI: Self = Self { high: 1.8378770664093456, low: -7.756588316134483e-17 };

    pub const fn exact(value: f64) -> Self {
        Self { high: value, low: 0.0 }
    }

    /// The nearest double.
    #[inline(always)]
    pub fn round(self) -> f64 {
        self.high
    }

    /// The absolute value, rounded.
    #[inline(always)]
    pub fn size(self) -> f64 {
        self.high.abs()
    }

    /// Multiplies by a power of two, which is exact.
    #[inline(always)]
    pub fn shift(self, power_of_two: f64) -> Self {
        Self { high: self.high * power_of_two, low: self.low * power_of_two }
    }

    pub fn sqrt(self) -> Self {
        if self.high == 0.0 {
            return Self::ZERO;
        }
        let root = self.high.sqrt();
        let error = (-root).mul_add(root, self.high) + self.low;
        Self::ordered_sum(root, error / (2.0 * root))
    }

    /// The log of a product of positive numbers, with no overflow and an absolute error of 1e-16.
    pub fn ln_product(factors: impl IntoIterator<Item = Self>) -> Self {
        let (mut mantissa, mut exponent) = (Self::ONE, 0_i64);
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
    fn ordered_sum(larger: f64, smaller: f64) -> Self {
        let high = larger + smaller;
        Self { high, low: smaller - (high - larger) }
    }
}

impl From<f64> for Wide {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::exact(value)
    }
}

impl<T: Into<Wide>> Add<T> for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: T) -> Self {
        let other = other.into();
        let sum = self.high + other.high;
        let taken = sum - self.high;
        let error = (self.high - (sum - taken)) + (other.high - taken);
        Self::ordered_sum(sum, error + (self.low + other.low))
    }
}

impl<T: Into<Wide>> Sub<T> for Wide {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<T: Into<Wide>> Mul<T> for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: T) -> Self {
        let other = other.into();
        let product = self.high * other.high;
        let error = self.high.mul_add(other.high, -product);
        Self::ordered_sum(product, error + (self.high * other.low + self.low * other.high))
    }
}

impl<T: Into<Wide>> Div<T> for Wide {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: T) -> Self {
        let other = other.into();
        let quotient = self.high / other.high;
        let remainder = (-quotient).mul_add(other.high, self.high) + (self.low - quotient * other.low);
        Self::ordered_sum(quotient, remainder / other.high)
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl<T: Into<Wide>> AddAssign<T> for Wide {
    #[inline(always)]
    fn add_assign(&mut self, other: T) {
        *self = *self + other;
    }
}

impl<T: Into<Wide>> SubAssign<T> for Wide {
    #[inline(always)]
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

impl<T: Into<Wide>> MulAssign<T> for Wide {
    #[inline(always)]
    fn mul_assign(&mut self, other: T) {
        *self = *self * other;
    }
}

impl Sum for Wide {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl num_traits::Zero for Wide {
    fn zero() -> Self {
        Self::ZERO
    }

    fn is_zero(&self) -> bool {
        self.high == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::Wide;

    #[test]
    fn division_and_roots_keep_thirty_digits() {
        let third = Wide::ONE / 3.0;
        assert!((third * 3.0 - 1.0).size() < 1e-31);
        let root = Wide::from(2.0).sqrt();
        assert!((root * root - 2.0).size() < 1e-31);
    }

    #[test]
    fn logs_of_huge_and_tiny_factors_cancel() {
        let factors = [2f64.powi(1000), 2f64.powi(900), 3.0, 2f64.powi(-950), 2f64.powi(-950)];
        let log = Wide::ln_product(factors.map(Wide::from));
        assert!((log - 1.0986122886681098).size() < 3e-16);
    }
}
