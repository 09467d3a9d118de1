//! The functions and constants that formulas know, with their derivatives.

use std::f64::consts::{E, FRAC_2_SQRT_PI, LN_2, LN_10, PI, TAU};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub rule: Rule,
}

/// Gives the value, then the derivative by each argument. NaN marks a corner.
#[derive(Debug)]
pub enum Rule {
    One(fn(f64) -> [f64; 2]),
    Two(fn(f64, f64) -> [f64; 3]),
}

impl Function {
    pub fn arity(&self) -> usize {
        match self.rule {
            Rule::One(_) => 1,
            Rule::Two(_) => 2,
        }
    }
}

const fn one(name: &'static str, rule: fn(f64) -> [f64; 2]) -> Function {
    Function { name, rule: Rule::One(rule) }
}

const fn two(name: &'static str, rule: fn(f64, f64) -> [f64; 3]) -> Function {
    Function { name, rule: Rule::Two(rule) }
}

/// 1 if `a` is the larger, 0 if the smaller.
fn step(a: f64, b: f64) -> f64 {
    if a == b { f64::NAN } else { f64::from(a > b) }
}

pub static FUNCTIONS: &[Function] = &[
    one("sqrt", |x| [x.sqrt(), 0.5 / x.sqrt()]),
    one("cbrt", |x| [x.cbrt(), x.cbrt().powi(-2) / 3.0]),
    one("abs", |x| [x.abs(), 2.0 * step(x, 0.0) - 1.0]),
    one("exp", |x| [x.exp(), x.exp()]),
    one("expm1", |x| [x.exp_m1(), x.exp()]),
    one("ln", |x| [x.ln(), x.recip()]),
    one("log", |x| [x.ln(), x.recip()]),
    one("log1p", |x| [x.ln_1p(), (1.0 + x).recip()]),
    one("log2", |x| [x.log2(), x.recip() / LN_2]),
    one("log10", |x| [x.log10(), x.recip() / LN_10]),
    one("sin", |x| [x.sin(), x.cos()]),
    one("cos", |x| [x.cos(), -x.sin()]),
    one("tan", |x| [x.tan(), x.cos().powi(-2)]),
    one("asin", |x| [x.asin(), (-x).mul_add(x, 1.0).sqrt().recip()]),
    one("acos", |x| [x.acos(), -(-x).mul_add(x, 1.0).sqrt().recip()]),
    one("atan", |x| [x.atan(), x.mul_add(x, 1.0).recip()]),
    one("sinh", |x| [x.sinh(), x.cosh()]),
    one("cosh", |x| [x.cosh(), x.sinh()]),
    one("tanh", |x| [x.tanh(), x.cosh().recip().powi(2)]),
    one("asinh", |x| [libm::asinh(x), x.hypot(1.0).recip()]),
    one("acosh", |x| [libm::acosh(x), ((x - 1.0).sqrt() * (x + 1.0).sqrt()).recip()]),
    one("atanh", |x| [libm::atanh(x), (-x).mul_add(x, 1.0).recip()]),
    one("erf", |x| [libm::erf(x), FRAC_2_SQRT_PI * (-x * x).exp()]),
    one("erfc", |x| [libm::erfc(x), -FRAC_2_SQRT_PI * (-x * x).exp()]),
    two("atan2", |y, x| [y.atan2(x), x / x.hypot(y) / x.hypot(y), -y / x.hypot(y) / x.hypot(y)]),
    two("hypot", |x, y| [x.hypot(y), x / x.hypot(y), y / x.hypot(y)]),
    two("min", |a, b| [a.min(b), step(b, a), step(a, b)]),
    two("max", |a, b| [a.max(b), step(a, b), step(b, a)]),
    two("pow", power),
];

pub fn power(base: f64, exponent: f64) -> [f64; 3] {
    let value = base.powf(exponent);
    let by_base = if exponent == 0.0 { 0.0 } else { exponent * base.powf(exponent - 1.0) };
    [value, by_base, if base == 0.0 && exponent > 0.0 { 0.0 } else { value * base.ln() }]
}

pub fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" | "π" => Some(PI),
        "tau" => Some(TAU),
        "e" => Some(E),
        _ => None,
    }
}
