//! A formula's value and exact derivatives, by forward differentiation.

use std::collections::BTreeMap;

use super::functions::{self, Rule};
use super::scope::{Meaning, Scope};
use super::{Formula, Operation};
use crate::linalg::{DoubleDouble, Real};
use crate::{Error, Gaussian, Result};

const VALUE: &str = "value at the mean";
const DERIVATIVE: &str = "derivative at the mean";

/// A value, with its derivative by each variable that it mentions.
#[derive(Clone, Default)]
pub struct Tangent {
    pub value: DoubleDouble,
    pub slopes: BTreeMap<usize, Slope>,
}

#[derive(Clone, Copy, Default)]
pub struct Slope {
    pub value: DoubleDouble,
    /// The summed size of the terms in `value`.
    pub terms: f64,
}

impl Tangent {
    fn constant(value: f64) -> Self {
        Self { value: value.into(), slopes: BTreeMap::new() }
    }

    fn is_constant(&self) -> bool {
        self.slopes.is_empty()
    }

    /// The chain rule, for a function with this value and these derivatives by `self` and `other`.
    fn chain(mut self, other: Self, [value, by_self, by_other]: [DoubleDouble; 3]) -> Self {
        let times = |slope: Slope, factor: DoubleDouble| Slope {
            value: slope.value * factor,
            terms: slope.terms * factor.abs(),
        };
        // Long sums take linear time because they skip this loop.
        if by_self != DoubleDouble::ONE {
            self.slopes.values_mut().for_each(|slope| *slope = times(*slope, by_self));
        }
        for (position, slope) in other.slopes {
            let (total, added) = (self.slopes.entry(position).or_default(), times(slope, by_other));
            *total = Slope { value: total.value + added.value, terms: total.terms + added.terms };
        }
        Self { value, ..self }
    }
}

impl Formula {
    /// At the mean of `point`; or if there is none, at zero, for a formula that must be affine.
    pub(super) fn tangent(&self, scope: &Scope, point: Option<&Gaussian>, earlier: &[Tangent]) -> Result<Tangent> {
        let look_up = |name: &str| {
            scope.look_up(name, self).map(|meaning| match meaning {
                Meaning::Constant(value) => Tangent::constant(value),
                Meaning::Output(index) => earlier[index].clone(),
                // A constant needs no derivative.
                Meaning::Variable(position)
                    if let Some(own) = point.filter(|own| own.covariance.entry(position, position) == 0.0) =>
                {
                    Tangent::constant(own.mean[position])
                }
                Meaning::Variable(position) => Tangent {
                    value: point.map_or(0.0, |own| own.mean[position]).into(),
                    slopes: BTreeMap::from([(position, Slope { value: DoubleDouble::ONE, terms: 1.0 })]),
                },
            })
        };
        let mut stack: Vec<Tangent> = Vec::new();
        // An unknown name or a curve is the more basic fault, so it is reported first.
        let mut not_finite = None;
        for step in &self.steps {
            let (output, part) = (|| self.output.clone(), || self.source[step.span.clone()].to_owned());
            let mut pop = || stack.pop().expect("the parser puts operands first");
            let (a, b) = match &step.operation {
                Operation::Number(value) => (Tangent::constant(*value), Tangent::default()),
                Operation::Name(name) => (look_up(name)?, Tangent::default()),
                Operation::Negate => (pop(), Tangent::default()),
                Operation::Call(function) if function.arity() == 1 => (pop(), Tangent::default()),
                _ => {
                    let second = pop();
                    (pop(), second)
                }
            };
            if point.is_none() && !is_affine(&step.operation, &a, &b) {
                return Err(Error::NotAffine { output: output(), part: part() });
            }
            let derivatives = differentiate(&step.operation, a.value, b.value);
            let used = [(VALUE, true), (DERIVATIVE, !a.is_constant()), (DERIVATIVE, !b.is_constant())];
            let fault =
                used.iter().zip(derivatives).find(|((_, is_used), number)| *is_used && !number.to_f64().is_finite());
            if let (Some(((what, _), _)), None) = (fault, &not_finite) {
                not_finite = Some(Error::NotFinite { output: output(), part: part(), what });
            }
            stack.push(a.chain(b, derivatives));
        }
        let result = stack.pop().expect("the parser leaves one value");
        if not_finite.is_none() && result.slopes.values().any(|slope| !slope.terms.is_finite()) {
            not_finite =
                Some(Error::NotFinite { output: self.output.clone(), part: self.source.clone(), what: DERIVATIVE });
        }
        not_finite.map_or(Ok(result), Err)
    }
}

fn is_affine(operation: &Operation, a: &Tangent, b: &Tangent) -> bool {
    match operation {
        Operation::Multiply => a.is_constant() || b.is_constant(),
        Operation::Divide => b.is_constant(),
        Operation::Power => {
            b.is_constant() && (a.is_constant() || b.value == DoubleDouble::ONE || b.value == DoubleDouble::ZERO)
        }
        Operation::Call(_) => a.is_constant() && b.is_constant(),
        _ => true,
    }
}

/// The value, and the derivatives by `a` and `b`.
fn differentiate(operation: &Operation, a: DoubleDouble, b: DoubleDouble) -> [DoubleDouble; 3] {
    let (x, y) = (a.to_f64(), b.to_f64());
    // Library functions see rounded arguments, and their derivatives make up for the rest.
    let corrected = |value: f64, [by_a, by_b]: [f64; 2]| {
        let corrections = [by_a * (a - a.to_f64()).to_f64(), by_b * (b - b.to_f64()).to_f64()];
        let correction: f64 = corrections.iter().filter(|correction| correction.is_finite()).sum();
        [DoubleDouble::from(value) + correction, by_a.into(), by_b.into()]
    };
    match operation {
        Operation::Number(_) | Operation::Name(_) => [a, DoubleDouble::ONE, DoubleDouble::ZERO],
        Operation::Negate => [-a, -DoubleDouble::ONE, DoubleDouble::ZERO],
        Operation::Add => [a + b, DoubleDouble::ONE, DoubleDouble::ONE],
        Operation::Subtract => [a - b, DoubleDouble::ONE, -DoubleDouble::ONE],
        Operation::Multiply => [a * b, b, a],
        Operation::Divide => [a / b, DoubleDouble::ONE / b, -a / b / b],
        Operation::Power => {
            let general = corrected(x.powf(y), functions::power_slopes(x, y));
            match (1..=16).find(|&count| b == f64::from(count).into()) {
                Some(count) => {
                    let lower = (1..count).fold(DoubleDouble::ONE, |power, _| power * a);
                    [lower * a, lower * b, general[2]]
                }
                None => general,
            }
        }
        Operation::Call(function) => match function.rule {
            Rule::One(value, slope) => corrected(value(x), [slope(x), 0.0]),
            Rule::Two(value, slopes) => corrected(value(x, y), slopes(x, y)),
        },
    }
}
