//! Formulas evaluated on rows, a column at a time.

use indexmap::IndexSet;
use ndarray::{Array2, ArrayRef2, s};

use super::functions::Rule;
use super::scope::{Meaning, Scope};
use super::{Formula, Operation};
use crate::{Error, Result, Variables};

/// Formulas whose names are tied to the columns of a table.
pub struct RowFormulas<'a> {
    formulas: &'a [Formula],
    /// What each name means, in the order of all steps. A variable's position is among `inputs`.
    meanings: Vec<Meaning>,
    inputs: Vec<usize>,
    outputs: Variables,
}

impl<'a> RowFormulas<'a> {
    /// Looks up the names among these columns.
    pub fn new(formulas: &'a [Formula], columns: &Variables) -> Result<Self> {
        let outputs = Variables::named(formulas.iter().map(|formula| &formula.output))?;
        let (mut meanings, mut inputs) = (Vec::new(), IndexSet::new());
        for (known, formula) in formulas.iter().enumerate() {
            for name in formula.names() {
                meanings.push(
                    match (Scope { variables: columns, outputs: &outputs, known }).look_up(name, formula)? {
                        Meaning::Variable(column) => Meaning::Variable(inputs.insert_full(column).0),
                        other => other,
                    },
                );
            }
        }
        Ok(Self { formulas, meanings, inputs: inputs.into_iter().collect(), outputs })
    }

    /// The positions of the columns that the formulas read.
    pub fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    /// The formulas' names.
    pub fn outputs(&self) -> &Variables {
        &self.outputs
    }

    /// The outputs for rows of the inputs. They stop before a row with no finite value, and the error says why.
    pub fn apply(&self, rows: &ArrayRef2<f64>) -> (Array2<f64>, Option<Error>) {
        let (mut count, mut fault) = (rows.nrows(), None);
        let (mut outputs, mut meanings) = (Array2::zeros((count, self.formulas.len())), self.meanings.iter());
        for (index, formula) in self.formulas.iter().enumerate() {
            let mut stack: Vec<Vec<f64>> = Vec::new();
            for step in &formula.steps {
                let values = match &step.operation {
                    Operation::Number(value) => vec![*value; count],
                    Operation::Name(_) => match *meanings.next().expect("one for each name") {
                        Meaning::Variable(column) => rows.slice(s![..count, column]).to_vec(),
                        Meaning::Output(column) => outputs.slice(s![..count, column]).to_vec(),
                        Meaning::Constant(value) => vec![value; count],
                    },
                    operation => evaluate(operation, &mut stack),
                };
                // Without an early exit the usual case becomes vector instructions.
                if !values.iter().fold(true, |all, value| all & value.is_finite())
                    && let Some(row) = values.iter().take(count).position(|value| !value.is_finite())
                {
                    let part = crate::wording::excerpt(&formula.source[step.span.clone()]);
                    (count, fault) =
                        (row, Some(Error::NotFinite { output: formula.output.clone(), part, what: "value" }));
                }
                stack.push(values);
            }
            outputs.column_mut(index).iter_mut().zip(stack.concat()).for_each(|(output, value)| *output = value);
        }
        outputs.slice_collapse(s![..count, ..]);
        (outputs, fault)
    }
}

impl Formula {
    /// The names that these formulas mention, but for constants and earlier outputs that are none of the `variables`.
    pub fn inputs(formulas: &[Self], variables: Option<&Variables>) -> Result<Variables> {
        let (mut outputs, mut inputs) = (IndexSet::new(), IndexSet::new());
        let is_variable = |name| variables.is_some_and(|own| own.position(name).is_some());
        for formula in formulas {
            let is_known = |name| outputs.contains(name) || super::functions::constant(name).is_some();
            inputs.extend(formula.names().filter(|&name| is_variable(name) || !is_known(name)));
            outputs.insert(formula.output.as_str());
        }
        Variables::named(inputs)
    }

    /// The names that it mentions, in order and with repeats.
    fn names(&self) -> impl Iterator<Item = &str> {
        self.steps
            .iter()
            .filter_map(|step| if let Operation::Name(name) = &step.operation { Some(name.as_str()) } else { None })
    }
}

fn evaluate(operation: &Operation, stack: &mut Vec<Vec<f64>>) -> Vec<f64> {
    fn pairwise(mut first: Vec<f64>, second: &[f64], function: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        first.iter_mut().zip(second).for_each(|(a, &b)| *a = function(*a, b));
        first
    }
    let mut pop = || stack.pop().expect("the parser puts operands first");
    let last = pop();
    match operation {
        Operation::Add => pairwise(pop(), &last, |a, b| a + b),
        Operation::Subtract => pairwise(pop(), &last, |a, b| a - b),
        Operation::Multiply => pairwise(pop(), &last, |a, b| a * b),
        Operation::Divide => pairwise(pop(), &last, |a, b| a / b),
        Operation::Power => pairwise(pop(), &last, |a, b| if b == 2.0 { a * a } else { a.powf(b) }),
        Operation::Call(function) => match function.rule {
            Rule::One(value, _) => last.into_iter().map(value).collect(),
            Rule::Two(value, _) => pairwise(pop(), &last, value),
        },
        _ => last.into_iter().map(|value| -value).collect(),
    }
}
