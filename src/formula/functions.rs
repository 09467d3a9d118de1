//! The functions and constants that formulas know, with their derivatives.

use std::f64::consts::{E, FRAC_2_SQRT_PI, LN_2, LN_10, PI, TAU};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub rule: Rule,
}

/// The function, then its derivative by each argument. NaN marks a corner.
#[derive(Debug)]
pub enum Rule {
    One(fn(f64) -> f64, fn(f64) -> f64),
    Two(fn(f64, f64) -> f64, fn(f64, f64) -> [f64; 2]),
}

impl Function {
    pub fn arity(&self) -> usize {
        match self.rule {
            Rule::One(..) => 1,
            Rule::Two(..) => 2,
        }
    }
}

const fn one(name: &'static str, value: fn(f64) -> f64, slope: fn(f64) -> f64) -> Function {
    Function { name, rule: Rule::One(value, slope) }
}

const fn two(name: &'static str, value: fn(f64, f64) -> f64, slopes: fn(f64, f64) -> [f64; 2]) -> Function {
    Function { name, rule: Rule::Two(value, slopes) }
}

/// 1 if `a` is the larger, 0 if the smaller.
fn step(a: f64, b: f64) -> f64 {
    if a == b { f64::NAN } else { f64::from(a > b) }
}

pub static FUNCTIONS: &[Function] = &[
    one("sqrt", f64::sqrt, |x| 0.5 / x.sqrt()),
    one("cbrt", f64::cbrt, |x| x.cbrt().powi(-2) / 3.0),
    one("abs", f64::abs, |x| 2.0 * step(x, 0.0) - 1.0),
    one("exp", f64::exp, f64::exp),
    one("expm1", f64::exp_m1, f64::exp),
    one("ln", f64::ln, f64::recip),
    one("log", f64::ln, f64::recip),
    one("log1p", f64::ln_1p, |x| (1.0 + x).recip()),
    one("log2", f64::log2, |x| x.recip() / LN_2),
    one("log10", f64::log10, |x| x.recip() / LN_10),
    one("sin", f64::sin, f64::cos),
    one("cos", f64::cos, |x| -x.sin()),
    one("tan", f64::tan, |x| x.cos().powi(-2)),
    one("asin", f64::asin, |x| (-x).mul_add(x, 1.0).sqrt().recip()),
    one("acos", f64::acos, |x| -(-x).mul_add(x, 1.0).sqrt().recip()),
    one("atan", f64::atan, |x| x.mul_add(x, 1.0).recip()),
    one("sinh", f64::sinh, f64::cosh),
    one("cosh", f64::cosh, f64::sinh),
    one("tanh", f64::tanh, |x| x.cosh().recip().powi(2)),
    one("asinh", libm::asinh, |x| x.hypot(1.0).recip()),
    one("acosh", libm::acosh, |x| ((x - 1.0).sqrt() * (x + 1.0).sqrt()).recip()),
    one("atanh", libm::atanh, |x| (-x).mul_add(x, 1.0).recip()),
    one("erf", libm::erf, |x| FRAC_2_SQRT_PI * (-x * x).exp()),
    one("erfc", libm::erfc, |x| -FRAC_2_SQRT_PI * (-x * x).exp()),
    two("atan2", f64::atan2, |y, x| [x / x.hypot(y) / x.hypot(y), -y / x.hypot(y) / x.hypot(y)]),
    two("hypot", f64::hypot, |x, y| [x / x.hypot(y), y / x.hypot(y)]),
    two("min", f64::min, |a, b| [step(b, a), step(a, b)]),
    two("max", f64::max, |a, b| [step(a, b), step(b, a)]),
    two("pow", f64::powf, power_slopes),
];

pub fn power_slopes(base: f64, exponent: f64) -> [f64; 2] {
    let by_base = if exponent == 0.0 { 0.0 } else { exponent * base.powf(exponent - 1.0) };
    [by_base, if base == 0.0 && exponent > 0.0 { 0.0 } else { base.powf(exponent) * base.ln() }]
}

pub fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" | "π" => Some(PI),
        "tau" => Some(TAU),
        "e" => Some(E),
        _ => None,
    }
}
