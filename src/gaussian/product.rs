//! The product of any number of densities.

use std::collections::HashMap;

use super::Gaussian;
use super::align::{align, in_pairs};
use crate::covariance::{self, Overlap};
use crate::linalg::{self, in_precision};
use crate::{Error, Result, Variables};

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
        Self::aligned_product(operands, false)
    }

    /// The same, but over all names in order of first appearance.
    pub fn product_over_union(operands: Vec<Self>) -> Result<Self> {
        Self::aligned_product(operands, true)
    }

    fn aligned_product(operands: Vec<Self>, union: bool) -> Result<Self> {
        let (all, positions) = align(&Vec::from_iter(operands.iter().map(Self::variables)), union)?;
        let (product, positions) = multiply_all(operands.into_iter().zip(positions).collect(), &all)?;
        product.marginal(&linalg::inverse_order(&positions))?.with_variables(all)
    }
}

/// A Gaussian, and where its variables stand among all.
pub(super) type Placed = (Gaussian, Vec<usize>);

/// There must be at least one operand.
pub(super) fn multiply_all(operands: Vec<Placed>, all: &Variables) -> Result<Placed> {
    in_pairs(operands, |first, second| multiply(first, &second, all))
}

pub(super) fn multiply((first, mut positions): Placed, (second, others): &Placed, all: &Variables) -> Result<Placed> {
    let is_same = positions == *others;
    let places: HashMap<usize, usize> = positions.iter().copied().zip(0..).filter(|_| !is_same).collect();
    let (mut shared, mut keep) = ([Vec::new(), Vec::new()], Vec::from_iter(0..first.dim()));
    for (j, position) in others.iter().enumerate() {
        if let Some(i) = if is_same { Some(j) } else { places.get(position).copied() } {
            shared[0].push(i);
            shared[1].push(j);
        } else {
            keep.push(first.dim() + j);
            positions.push(*position);
        }
    }
    let variables = all.subset(&positions)?;
    let overlap = Overlap { first: &shared[0], second: &shared[1], keep: &keep };
    let [own, other] = first.reconciled(second, [&shared[0], &shared[1]]);
    let width = own.shape().1.max(other.shape().1);
    in_precision!(covariance::affords_extended(first.dim().max(second.dim()), width), T => {
        let (update, covariance) = own.fuse::<T>(None, &other, &overlap).map_err(|error| error.named(&variables))?;
        let before = keep.iter().map(|&i| first.mean.get(i).copied().unwrap_or_else(|| second.mean[i - first.dim()]));
        let expected = first.expected_of::<T>(second, [&shared[0], &shared[1]]);
        let values = Vec::from_iter(shared[1].iter().map(|&j| second.mean[j]));
        let (mut mean, evidence) = Gaussian::updated(&update, before, &expected, values.iter().copied())
            .map_err(|violation| Error::Disjoint { variable: variables.label(shared[0][violation.position]), gap: violation.excess.abs() })?;
        let terms = [first.term_sizes(), second.term_sizes()].concat();
        // Fitted means carry rounding, so what is left where two cancel is noise. Typed means count as exact.
        if first.fitted.and(second.fitted).is_some() {
            first.drop_cancelled(&mut mean, &keep[..first.dim()], &terms, &covariance);
        }
        let evidence = evidence.after(&[first.evidence, second.evidence]);
        let product = Gaussian::computed(variables, mean, Ok(covariance), evidence)?;
        Ok((product.after_update(&update, keep.iter().map(|&i| terms[i]), &expected, &values), positions))
    })
}
