//! What the names in a formula stand for.

use super::{Formula, functions};
use crate::wording::excerpt;
use crate::{Error, Result, Variables};

pub struct Scope<'a> {
    pub variables: &'a Variables,
    /// The outputs of all formulas, of which the first `known` come before this one.
    pub outputs: &'a Variables,
    pub known: usize,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable(usize),
    Output(usize),
    Constant(f64),
}

impl Scope<'_> {
    /// Variables shadow outputs, so that `x = y` and `y = x` swap. Both shadow constants.
    pub fn look_up(&self, name: &str, formula: &Formula) -> Result<Meaning> {
        let count = self.variables.count();
        let numbered =
            || name.strip_prefix('x')?.parse().ok().filter(|&i: &usize| i < count && name == format!("x{i}"));
        let variable = if self.variables.is_named() { self.variables.position(name) } else { numbered() };
        let output = self.outputs.position(name);
        let meaning = (variable.map(Meaning::Variable))
            .or(output.filter(|&index| index < self.known).map(Meaning::Output))
            .or(functions::constant(name).map(Meaning::Constant));
        meaning.ok_or_else(|| {
            let is_cut = |whole: &&str| whole.contains(name) && formula.source.contains(whole);
            let help = if let Some(whole) = self.variables.names().find(is_cut) {
                format!("put backticks around a name such as `{}`", excerpt(whole))
            } else if output.is_some() {
                "a formula sees only the outputs of those before it".to_owned()
            } else if self.variables.is_named() {
                return self.variables.unknown(name);
            } else {
                format!("variables without names are x0 to x{}", count - 1)
            };
            Error::Invalid(format!("there is no variable '{}'; {help}", excerpt(name)))
        })
    }
}
