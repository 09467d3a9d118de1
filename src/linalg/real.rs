//! The two working precisions. An operation picks one by its size, and is written once for both.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};
use std::sync::Arc;

use ndarray::{Array, Array2, ArrayRef, ArrayView2, ArrayViewMut2, Dimension};

use super::DoubleDouble;

/// A double or a double-double.
pub trait Real:
    Copy
    + Any
    + Send
    + Sync
    + Debug
    + Default
    + PartialOrd
    + From<f64>
    + Into<DoubleDouble>
    + num_traits::Zero
    + Sum
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    const ZERO: Self;
    const ONE: Self;
    const IS_EXTENDED: bool;

    fn from_extended(value: DoubleDouble) -> Self;
    fn to_f64(self) -> f64;
    fn sqrt(self) -> Self;
    /// Multiplies by a power of two, which is exact.
    fn scaled(self, power_of_two: f64) -> Self;
    /// self + a · b
    fn plus_product(self, a: Self, b: Self) -> Self;
    /// The matrix, if BLAS can read it.
    fn doubles(matrix: ArrayView2<'_, Self>) -> Option<ArrayView2<'_, f64>>;
    fn doubles_mut(matrix: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>>;

    /// The absolute value, as a double.
    #[inline(always)]
    fn abs(self) -> f64 {
        self.to_f64().abs()
    }
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const IS_EXTENDED: bool = false;

    #[inline(always)]
    fn from_extended(value: DoubleDouble) -> Self {
        value.high
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn scaled(self, power_of_two: f64) -> Self {
        self * power_of_two
    }

    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        a.mul_add(b, self)
    }

    fn doubles(matrix: ArrayView2<'_, Self>) -> Option<ArrayView2<'_, f64>> {
        Some(matrix)
    }

    fn doubles_mut(matrix: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>> {
        Some(matrix)
    }
}

impl Real for DoubleDouble {
    const ZERO: Self = Self { high: 0.0, low: 0.0 };
    const ONE: Self = Self { high: 1.0, low: 0.0 };
    const IS_EXTENDED: bool = true;

    #[inline(always)]
    fn from_extended(value: DoubleDouble) -> Self {
        value
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.high
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        if self.high == 0.0 {
            return Self::ZERO;
        }
        let root = self.high.sqrt();
        let error = (-root).mul_add(root, self.high) + self.low;
        Self::ordered_sum(root, error / (2.0 * root))
    }

    #[inline(always)]
    fn scaled(self, power_of_two: f64) -> Self {
        Self { high: self.high * power_of_two, low: self.low * power_of_two }
    }

    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        let product = a.high * b.high;
        let error = a.high.mul_add(b.low, a.low.mul_add(b.high, a.high.mul_add(b.high, -product)));
        let sum = Self::exact_sum(self.high, product);
        Self::ordered_sum(sum.high, sum.low + (self.low + error))
    }

    fn doubles(_: ArrayView2<'_, Self>) -> Option<ArrayView2<'_, f64>> {
        None
    }

    fn doubles_mut(_: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>> {
        None
    }
}

/// Whether a root of this shape is worked on in double-double: up to the cost of 200 variables.
pub fn affords_extended(rows: usize, columns: usize) -> bool {
    rows as f64 * columns as f64 * rows.min(columns) as f64 <= 8e6
}

/// Evaluates the body with `T` as double-double if the condition holds, and as a double if not.
macro_rules! in_precision {
    ($is_extended:expr, $T:ident => $body:expr) => {
        if $is_extended {
            type $T = $crate::linalg::DoubleDouble;
            $body
        } else {
            type $T = f64;
            $body
        }
    };
}
pub(crate) use in_precision;

/// A copy in another precision, in row-major order.
pub fn cast<A: Real, B: Real, D: Dimension>(array: &ArrayRef<A, D>) -> Array<B, D> {
    array.as_standard_layout().map(|&value| B::from_extended(value.into()))
}

/// The same with no copy, if the precision stays.
pub fn convert<A: Real, B: Real>(matrix: Array2<A>) -> Array2<B> {
    let mut held = Some(matrix);
    match (&mut held as &mut dyn Any).downcast_mut::<Option<Array2<B>>>() {
        Some(same) => same.take(),
        None => held.as_deref().map(cast),
    }
    .unwrap_or_default()
}

pub fn borrowed<A: Real, B: Real>(matrix: &Array2<A>) -> Cow<'_, Array2<B>> {
    (matrix as &dyn Any).downcast_ref().map_or_else(|| Cow::Owned(cast(matrix)), Cow::Borrowed)
}

pub fn shared<A: Real, B: Real>(matrix: &Arc<Array2<A>>) -> Arc<Array2<B>> {
    (matrix as &dyn Any).downcast_ref().cloned().unwrap_or_else(|| Arc::new(cast(matrix)))
}

/// A matrix that is kept in the precision in which it was made.
#[derive(Clone, Debug)]
pub enum Stored {
    Double(Arc<Array2<f64>>),
    Extended(Arc<Array2<DoubleDouble>>),
}

impl Stored {
    pub fn new<T: Real>(matrix: Array2<T>) -> Self {
        Self::of_shared(&matrix.into())
    }

    pub fn of_shared<T: Real>(matrix: &Arc<Array2<T>>) -> Self {
        if T::IS_EXTENDED { Self::Extended(shared(matrix)) } else { Self::Double(shared(matrix)) }
    }

    pub fn to<T: Real>(&self) -> Arc<Array2<T>> {
        match self {
            Self::Double(matrix) => shared(matrix),
            Self::Extended(matrix) => shared(matrix),
        }
    }

    pub fn row(&self, index: usize) -> Vec<DoubleDouble> {
        match self {
            Self::Double(matrix) => super::row(matrix, index).iter().map(|&entry| entry.into()).collect(),
            Self::Extended(matrix) => super::row(matrix, index).to_vec(),
        }
    }

    pub fn dim(&self) -> (usize, usize) {
        match self {
            Self::Double(matrix) => matrix.dim(),
            Self::Extended(matrix) => matrix.dim(),
        }
    }
}
