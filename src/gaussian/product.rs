//! The product of any number of densities: lining up their variables.

use indexmap::IndexSet;

use super::Gaussian;
use super::fuse::{Shared, fuse};
use crate::covariance::{Violation, check_matrix_size};
use crate::error::require;
use crate::wording::plural;
use crate::{Error, Kind, Result, Variables};

impl Gaussian {
    /// The normalised product of densities, with its constant in the evidence.
    ///
    /// Named operands align by name, and one of them must hold every name. If any is unnamed, all
    /// align by position.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let sensor = |value| Gaussian::new(array![value], Covariance::spherical(1.0, 1)?);
    /// let fused = Gaussian::product(vec![sensor(0.0)?, sensor(2.0)?])?;
    /// assert_eq!(fused.mean(), array![1.0]);
    /// assert_eq!(fused.evidence().map(|evidence| evidence.chi2()), Some(2.0));
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn product(operands: Vec<Self>) -> Result<Self> {
        multiply_all(operands, false)
    }

    /// The same, but over all names in order of first appearance.
    pub fn product_over_union(operands: Vec<Self>) -> Result<Self> {
        multiply_all(operands, true)
    }
}

fn multiply_all(mut operands: Vec<Gaussian>, union: bool) -> Result<Gaussian> {
    require!(!operands.is_empty(), "a product needs at least one operand");
    let variables = if operands.iter().all(|operand| operand.variables.is_named()) {
        common_names(&operands, union)?
    } else {
        let variables = common_positions(&operands)?;
        operands.iter_mut().for_each(|operand| operand.variables = variables.clone());
        variables
    };
    if operands.iter().any(|operand| operand.covariance.kind() == Kind::Full) {
        check_matrix_size(variables.count())?;
    }
    // Pairing neighbours keeps many small operands beside a large one from costing their product.
    while operands.len() > 1 {
        let mut rest = std::mem::take(&mut operands).into_iter();
        while let Some(first) = rest.next() {
            operands.push(match rest.next() {
                Some(second) => multiply(&first, &second)?,
                None => first,
            });
        }
    }
    let product = operands.remove(0);
    let order = variables.order_in(&product.variables)?;
    product.permuted(&order)
}

fn common_names(operands: &[Gaussian], union: bool) -> Result<Variables> {
    let all: IndexSet<&str> = operands.iter().flat_map(|operand| operand.variables.names()).collect();
    if union {
        return Variables::named(all);
    }
    let largest = operands.iter().rev().max_by_key(|operand| operand.dim()).unwrap_or(&operands[0]);
    match all.iter().find(|name| largest.variables.position(name).is_none()) {
        Some(name) => Err(Error::NoCommonNames { name: (*name).to_owned(), others: largest.variables.summary() }),
        None => Ok(largest.variables.clone()),
    }
}

fn common_positions(operands: &[Gaussian]) -> Result<Variables> {
    let lead = operands.iter().position(|operand| operand.variables.is_named()).unwrap_or(0);
    let variables = &operands[lead].variables;
    for (index, operand) in operands.iter().enumerate() {
        let (own, numbers) = (&operand.variables, (lead + 1, index + 1));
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

/// Both operands are named, or both are unnamed and of one size.
fn multiply(first: &Gaussian, second: &Gaussian) -> Result<Gaussian> {
    let mut shared = Shared { first: Vec::new(), second: Vec::new() };
    let mut own = Vec::new();
    for j in 0..second.dim() {
        match second.variables.name(j).map_or(Ok(j), |name| first.variables.position(name).ok_or(name)) {
            Ok(i) => {
                shared.first.push(i);
                shared.second.push(j);
            }
            Err(name) => own.push(name),
        }
    }
    let variables =
        if own.is_empty() { first.variables.clone() } else { Variables::named(first.variables.names().chain(own))? };
    let disjoint = |violation: Violation| Error::Disjoint {
        variable: first.variables.label(shared.first[violation.position]),
        gap: violation.excess.abs(),
    };
    fuse(first, second, &shared, variables, disjoint)
}
