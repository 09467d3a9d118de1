//! Vectorised loops over rows: inner products, lengths and multiples.

use multiversion::multiversion;

use super::{DoubleDouble, Real, unit_scale};

/// Separate sums let the processor overlap the long chains of additions.
const LANES: usize = 8;

#[inline(always)]
pub fn dot<T: Real>(left: &[T], right: &[T]) -> T {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let rest = left_rest.iter().zip(right_rest).fold(T::ZERO, |sum, (&a, &b)| sum.plus_product(a, b));
    if left.is_empty() {
        return rest;
    }
    let mut sums = [T::ZERO; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] = sums[lane].plus_product(left[lane], right[lane]);
        }
    }
    (((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))) + rest
}

/// The same, for callers outside a vectorised loop.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn sum_of_products<T: Real>(left: &[T], right: &[T]) -> T {
    dot(left, right)
}

/// The inner product of doubles to twice their digits (Ogita, Rump and Oishi 2005).
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn exact_dot(left: &[f64], right: &[f64]) -> DoubleDouble {
    let (mut sums, mut errors) = ([0.0; LANES], [0.0; LANES]);
    let mut add = |lane: usize, a: f64, b: f64| {
        let product = a * b;
        let sum = DoubleDouble::exact_sum(sums[lane], product);
        (sums[lane], errors[lane]) = (sum.high, errors[lane] + (sum.low + a.mul_add(b, -product)));
    };
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    left.iter().zip(right).for_each(|(a, b)| (0..LANES).for_each(|lane| add(lane, a[lane], b[lane])));
    left_rest.iter().zip(right_rest).for_each(|(&a, &b)| add(0, a, b));
    let (sum, error) = sums.into_iter().zip(errors).fold((0.0, 0.0), |(total, error), (sum, own)| {
        let total = DoubleDouble::exact_sum(total, sum);
        (total.high, error + (total.low + own))
    });
    DoubleDouble::exact_sum(sum, error)
}

/// Doubles without a sign are ordered as their bits are, which vectorises.
#[inline(always)]
pub(super) fn largest_of(values: impl Iterator<Item = f64>) -> f64 {
    f64::from_bits(values.fold(0, |most, value| most.max(value.abs().to_bits())))
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn max_abs<T: Real>(values: &[T]) -> f64 {
    largest_of(values.iter().map(|value| value.to_f64()))
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub(super) fn scale<T: Real>(values: &mut [T], factor: T) {
    values.iter_mut().for_each(|value| *value = *value * factor);
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
#[inline(never)]
pub(super) fn rotate<T: Real>(first: &mut [T], second: &mut [T], cosine: T, sine: T) {
    for (a, b) in first.iter_mut().zip(second) {
        (*a, *b) = ((cosine * *a).plus_product(sine, *b), (cosine * *b).plus_product(-sine, *a));
    }
}

/// target += factor · source
#[inline(always)]
pub(super) fn add_multiple<T: Real>(target: &mut [T], factor: T, source: &[T]) {
    if T::IS_EXTENDED && factor != T::ZERO && source.len() >= LANES {
        axpy(target, factor, source);
    } else if factor != T::ZERO {
        target.iter_mut().zip(source).for_each(|(target, &source)| *target = target.plus_product(factor, source));
    }
}

/// The same, for callers outside a vectorised loop. Double-doubles vectorise only between slices that are known to be apart.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
#[inline(never)]
pub fn axpy<T: Real>(target: &mut [T], factor: T, source: &[T]) {
    target.iter_mut().zip(source).for_each(|(target, &source)| *target = target.plus_product(factor, source));
}

/// The Euclidean length, with no overflow or underflow on the way.
pub fn length<T: Real>(values: &[T]) -> T {
    let plain = sum_of_products(values, values);
    if plain.abs() > f64::MIN_POSITIVE.sqrt() && plain.abs().is_finite() {
        return plain.sqrt();
    }
    let scale = unit_scale(max_abs(values));
    let near_unit = Vec::from_iter(values.iter().map(|value| value.scaled(scale)));
    sum_of_products(&near_unit, &near_unit).sqrt().scaled(scale.recip())
}

/// The same as a double.
pub fn norm<T: Real>(values: &[T]) -> f64 {
    length(values).to_f64()
}
