//! Elementary and normal functions without branches or calls, so that loops over them become
//! vector instructions. They are good to about 1e-13, which is far below the sampling error.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::constants::SCALED_TAIL;

/// Adding this leaves an integer in the low bits of a double.
const INTEGER_SHIFT: f64 = (3_u64 << 51) as f64;

/// Coefficients start at the lowest power. Even and odd terms run side by side.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let (square, mut even, mut odd) = (x * x, coefficients[N - 2], coefficients[N - 1]);
    for pair in (0..N / 2 - 1).rev() {
        even = even.mul_add(square, coefficients[2 * pair]);
        odd = odd.mul_add(square, coefficients[2 * pair + 1]);
    }
    odd.mul_add(x, even)
}

/// For x up to 0. Below −700 it gives 0.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    const SERIES: [f64; 12] = {
        let (mut terms, mut k) = ([1.0; 12], 1);
        while k < 12 {
            terms[k] = terms[k - 1] / k as f64;
            k += 1;
        }
        terms
    };
    let shifted = x.mul_add(LOG2_E, INTEGER_SHIFT);
    let reduced = (INTEGER_SHIFT - shifted).mul_add(LN_2, x);
    let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    if x > -700.0 { polynomial(reduced, &SERIES) * power } else { 0.0 }
}

/// For normal, positive x.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const SERIES: [f64; 8] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0];
    const LOW: u64 = FRAC_1_SQRT_2.to_bits();
    let bits = x.to_bits().wrapping_add(1.0_f64.to_bits() - LOW);
    let exponent = f64::from_bits(INTEGER_SHIFT.to_bits() | (bits >> 52)) - (INTEGER_SHIFT + 1023.0);
    let mantissa = f64::from_bits((bits & ((1 << 52) - 1)) + LOW);
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    exponent.mul_add(LN_2, t * polynomial(t * t, &SERIES))
}

/// P(Z > x)
#[inline(always)]
pub fn upper_tail(x: f64) -> f64 {
    let size = if x.abs() < 40.0 { x.abs() } else { 40.0 };
    let inverse = 1.0 / (size + 5.0);
    let tail = exp(-0.5 * size * size) * inverse * polynomial((size - 5.0) * inverse, &SCALED_TAIL);
    if x < 0.0 { 1.0 - tail } else { tail }
}

/// The x with P(Z > x) = `tail`, by the three rational functions of Wichura's algorithm AS 241.
#[inline(always)]
pub fn upper_quantile(tail: f64) -> f64 {
    #[rustfmt::skip]
    const PIECES: [[[f64; 8]; 2]; 3] = [
        [[3.3871328727963665, 133.14166789178438, 1971.5909503065513, 13731.69376550946,
          45921.95393154987, 67265.7709270087, 33430.57558358813, 2509.0809287301227],
         [1.0, 42.31333070160091, 687.1870074920579, 5394.196021424751,
          21213.794301586597, 39307.89580009271, 28729.085735721943, 5226.495278852854]],
        [[1.4234371107496835, 4.630337846156546, 5.769497221460691, 3.6478483247632045,
          1.2704582524523684, 0.2417807251774506, 0.022723844989269184, 7.745450142783414e-4],
         [1.0, 2.053191626637759, 1.6763848301838038, 0.6897673349851,
          0.14810397642748008, 0.015198666563616457, 5.475938084995345e-4, 1.0507500716444169e-9]],
        [[6.657904643501103, 5.463784911164114, 1.7848265399172913, 0.29656057182850487,
          0.026532189526576124, 0.0012426609473880784, 2.7115555687434876e-5, 2.0103343992922881e-7],
         [1.0, 0.599832206555888, 0.1369298809227358, 0.014875361290850615,
          7.868691311456133e-4, 1.8463183175100548e-5, 1.421511758316446e-7, 2.0442631033899397e-15]],
    ];
    let (offset, above) = (0.5 - tail, 1.0 - tail);
    let smaller = if tail < above { tail } else { above };
    let depth = (-ln(if smaller > 1e-300 { smaller } else { 1e-300 })).sqrt();
    let piece = |index: usize, x: f64| (polynomial(x, &PIECES[index][0]), polynomial(x, &PIECES[index][1]));
    let (centre, near, far) = (piece(0, 0.180625 - offset * offset), piece(1, depth - 1.6), piece(2, depth - 5.0));
    let outer = if depth <= 5.0 { near } else { far };
    let (numerator, denominator) =
        if offset.abs() <= 0.425 { (offset * centre.0, centre.1) } else { (outer.0.copysign(offset), outer.1) };
    numerator / denominator
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_functions_agree_with_libm() {
        for step in -500..3600 {
            let x = f64::from(step) / 100.0;
            let tail = 0.5 * libm::erfc(x * FRAC_1_SQRT_2);
            assert!((upper_tail(x) / tail - 1.0).abs() < 1e-12, "tail at {x}");
            assert!((ln(tail) - tail.ln()).abs() < 1e-13 * (1.0 - tail.ln()), "ln at {x}");
            assert!((upper_quantile(tail) - x).abs() < if x < -2.0 { 1e-9 } else { 1e-13 }, "quantile at {x}");
        }
    }
}
