//! A formula's value and exact derivatives, by forward differentiation.

use std::collections::BTreeMap;

use ndarray::Array1;

use super::functions::{self, Rule};
use super::{Formula, Operation};
use crate::linalg::Wide;
use crate::{Error, Result, Variables};

pub struct Scope<'a> {
    pub variables: &'a Variables,
    pub values: &'a Array1<f64>,
    pub outputs: &'a Variables,
}

/// A value, with its derivative by each variable that it mentions.
#[derive(Default)]
pub struct Tangent {
    pub value: Wide,
    pub slopes: BTreeMap<usize, Slope>,
}

#[derive(Clone, Copy, Default)]
pub struct Slope {
    pub value: Wide,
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
    fn chain(mut self, other: Self, [value, by_self, by_other]: [Wide; 3]) -> Self {
        let times =
            |slope: Slope, factor: Wide| Slope { value: slope.value * factor, terms: slope.terms * factor.size() };
        // Long sums take linear time because they skip this loop.
        if by_self != Wide::ONE {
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
    pub(super) fn tangent(&self, scope: &Scope, linearize: bool) -> Result<Tangent> {
        let mut stack: Vec<Tangent> = Vec::new();
        // An unknown name or a curve is the more basic fault, so it is reported first.
        let mut not_finite = None;
        for step in &self.steps {
            let (output, part) = (|| self.output.clone(), || self.source[step.span.clone()].to_owned());
            let mut pop = || stack.pop().expect("the parser puts operands first");
            let (a, b) = match &step.operation {
                Operation::Number(value) => (Tangent::constant(*value), Tangent::default()),
                Operation::Name(name) => (scope.look_up(name)?, Tangent::default()),
                Operation::Negate => (pop(), Tangent::default()),
                Operation::Call(function) if function.arity() == 1 => (pop(), Tangent::default()),
                _ => {
                    let second = pop();
                    (pop(), second)
                }
            };
            if !linearize && !is_affine(&step.operation, &a, &b) {
                return Err(Error::NotAffine { output: output(), part: part() });
            }
            let derivatives = differentiate(&step.operation, a.value, b.value);
            let used = [("value", true), ("derivative", !a.is_constant()), ("derivative", !b.is_constant())];
            let fault =
                used.iter().zip(derivatives).find(|((_, is_used), number)| *is_used && !number.round().is_finite());
            if let (Some(((what, _), _)), None) = (fault, &not_finite) {
                not_finite = Some(Error::NotFinite { output: output(), part: part(), what });
            }
            stack.push(a.chain(b, derivatives));
        }
        let result = stack.pop().expect("the parser leaves one value");
        if not_finite.is_none() && result.slopes.values().any(|slope| !slope.terms.is_finite()) {
            not_finite =
                Some(Error::NotFinite { output: self.output.clone(), part: self.source.clone(), what: "derivative" });
        }
        not_finite.map_or(Ok(result), Err)
    }
}

fn is_affine(operation: &Operation, a: &Tangent, b: &Tangent) -> bool {
    match operation {
        Operation::Multiply => a.is_constant() || b.is_constant(),
        Operation::Divide => b.is_constant(),
        Operation::Power => b.is_constant() && (a.is_constant() || b.value == Wide::ONE || b.value == Wide::ZERO),
        Operation::Call(_) => a.is_constant() && b.is_constant(),
        _ => true,
    }
}

/// The value, and the derivatives by `a` and `b`.
fn differentiate(operation: &Operation, a: Wide, b: Wide) -> [Wide; 3] {
    // Library functions see rounded arguments, and their derivatives make up for the rest.
    let corrected = |[value, by_a, by_b]: [f64; 3]| {
        let corrections = [by_a * (a - a.round()).round(), by_b * (b - b.round()).round()];
        let correction: f64 = corrections.iter().filter(|correction| correction.is_finite()).sum();
        [Wide::from(value) + correction, by_a.into(), by_b.into()]
    };
    match operation {
        Operation::Number(_) | Operation::Name(_) => [a, Wide::ONE, Wide::ZERO],
        Operation::Negate => [-a, -Wide::ONE, Wide::ZERO],
        Operation::Add => [a + b, Wide::ONE, Wide::ONE],
        Operation::Subtract => [a - b, Wide::ONE, -Wide::ONE],
        Operation::Multiply => [a * b, b, a],
        Operation::Divide => [a / b, Wide::ONE / b, -a / b / b],
        Operation::Power => {
            let general = corrected(functions::power(a.round(), b.round()));
            match (1..=16).find(|&count| b == f64::from(count).into()) {
                Some(count) => {
                    let lower = (1..count).fold(Wide::ONE, |power, _| power * a);
                    [lower * a, lower * b, general[2]]
                }
                None => general,
            }
        }
        Operation::Call(function) => corrected(match function.rule {
            Rule::One(rule) => [rule(a.round())[0], rule(a.round())[1], 0.0],
            Rule::Two(rule) => rule(a.round(), b.round()),
        }),
    }
}

impl Scope<'_> {
    /// Variables shadow constants.
    fn look_up(&self, name: &str) -> Result<Tangent> {
        let count = self.variables.count();
        let numbered =
            || name.strip_prefix('x')?.parse().ok().filter(|&i: &usize| i < count && name == format!("x{i}"));
        let position = if self.variables.is_named() { self.variables.position(name) } else { numbered() };
        if let Some(position) = position {
            let slopes = BTreeMap::from([(position, Slope { value: Wide::ONE, terms: 1.0 })]);
            return Ok(Tangent { value: self.values[position].into(), slopes });
        }
        functions::constant(name).map(Tangent::constant).ok_or_else(|| {
            let help = if self.outputs.position(name).is_some() {
                "formulas see the spec's variables, not each other; pipe into a second transform".to_owned()
            } else if self.variables.is_named() {
                return self.variables.unknown(name);
            } else {
                format!("variables without names are x0 to x{}", count - 1)
            };
            Error::Invalid(format!("there is no variable '{name}'; {help}"))
        })
    }
}
