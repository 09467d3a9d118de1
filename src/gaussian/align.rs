//! Lining up the variables of several Gaussians.

use indexmap::IndexSet;

use crate::error::require;
use crate::wording::plural;
use crate::{Error, Result, Variables};

/// The variables of the result, and where each operand's own stand among them.
///
/// Named operands align by name. The first that holds every name sets the order, or with `union`
/// their first appearance does. If any is unnamed, all align by position.
pub fn align(operands: &[&Variables], union: bool) -> Result<(Variables, Vec<Vec<usize>>)> {
    require!(!operands.is_empty(), "there must be at least one operand");
    let by_name = operands.iter().all(|operand| operand.is_named());
    let all = if by_name { common_names(operands, union)? } else { common_positions(operands)? };
    let positions = operands.iter().map(|own| positions_in(&all, own)).collect::<Result<_>>()?;
    Ok((all, positions))
}

/// Where the variables of one such operand stand among `all`.
pub fn positions_in(all: &Variables, own: &Variables) -> Result<Vec<usize>> {
    if own.is_named() { own.names().map(|name| all.find_name(name)).collect() } else { Ok((0..all.count()).collect()) }
}

fn common_names(operands: &[&Variables], union: bool) -> Result<Variables> {
    let all: IndexSet<&str> = operands.iter().flat_map(|operand| operand.names()).collect();
    if union {
        return Variables::named(all);
    }
    let largest = operands.iter().rev().max_by_key(|operand| operand.count()).unwrap_or(&operands[0]);
    match all.iter().find(|name| largest.position(name).is_none()) {
        Some(name) => Err(Error::NoCommonNames { name: (*name).to_owned(), others: largest.summary() }),
        None => Ok((*largest).clone()),
    }
}

fn common_positions(operands: &[&Variables]) -> Result<Variables> {
    let lead = operands.iter().position(|operand| operand.is_named()).unwrap_or(0);
    let variables = operands[lead];
    for (index, operand) in operands.iter().enumerate() {
        let (own, numbers) = (operand, (lead + 1, index + 1));
        require!(
            own.count() == variables.count(),
            "spec {} has {}, but spec {} has {}; name the variables of every spec to combine different sets",
            numbers.0,
            plural(variables.count(), "variable"),
            numbers.1,
            own.count()
        );
        require!(
            !own.is_named() || own.names().eq(variables.names()),
            "a spec without names makes all align by position, but spec {} has the names {} and spec {} has {}; \
             name the variables of every spec",
            numbers.0,
            variables.summary(),
            numbers.1,
            own.summary()
        );
    }
    Ok(variables.clone())
}

/// Combines neighbours until one is left. That keeps many small operands beside a large one from costing their product.
pub fn in_pairs<T>(mut operands: Vec<T>, combine: impl Fn(T, T) -> Result<T>) -> Result<T> {
    while operands.len() > 1 {
        let mut rest = std::mem::take(&mut operands).into_iter();
        while let Some(first) = rest.next() {
            operands.push(match rest.next() {
                Some(second) => combine(first, second)?,
                None => first,
            });
        }
    }
    Ok(operands.remove(0))
}
