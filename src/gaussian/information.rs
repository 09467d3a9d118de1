//! A singular precision: information on some directions, and none on the others.

use ndarray::{Array1, Array2, Axis};

use super::align::align;
use super::product::{multiply, multiply_all};
use super::{Evidence, Gaussian, Map};
use crate::covariance::{Root, check_matrix_size};
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::wording::rounded;
use crate::{Covariance, Error, Result, Variables};

/// The function exp(−½ (x − μ)ᵀ P (x − μ)) for a singular P, such as a Fisher matrix. It is no
/// density, but a factor of one.
#[derive(Clone, Debug)]
pub struct Information(Gaussian);

impl Information {
    /// From a Gaussian whose covariance is to be taken as P.
    pub fn new(with_precision: Gaussian) -> Self {
        Self(with_precision)
    }

    /// Why it cannot stand for a Gaussian.
    pub fn flatness(&self) -> Error {
        let all = Vec::from_iter(0..self.0.dim());
        let flat = in_precision!(self.0.covariance.affords_extended(), T => check_flat::<T>(&[(self, &all)], &all, &self.0.variables));
        flat.err().unwrap_or(Error::Flat("one direction".to_owned()))
    }

    /// The normalised product of these factors and densities. It aligns as [`Gaussian::product`] does.
    pub fn product(factors: &[Self], densities: Vec<Gaussian>, order: &[&Variables], union: bool) -> Result<Gaussian> {
        let (all, _) = align(order, union)?;
        let place = |own: &Gaussian| align(&[&all, &own.variables], false).map(|(_, mut both)| both.remove(1));
        let placed = densities
            .into_iter()
            .map(|own| place(&own).map(|positions| (own, positions)))
            .collect::<Result<Vec<_>>>()?;
        let proper = (!placed.is_empty()).then(|| multiply_all(placed, &all)).transpose()?;
        let positions = factors.iter().map(|factor| place(&factor.0)).collect::<Result<Vec<_>>>()?;
        let factors = Vec::from_iter(factors.iter().zip(positions.iter().map(Vec::as_slice)));
        check_matrix_size(all.count())?;
        in_precision!(linalg::affords_extended(all.count(), all.count()), T => {
            check_flat::<T>(&factors, &all.complement(proper.as_ref().map_or(&[], |(_, covered)| covered)), &all)?;
            solve::<T>(&factors, proper, all)
        })
    }
}

/// The roots of the precisions side by side, with a row for each of `dim` variables.
fn roots<T: Real>(factors: &[(&Information, &[usize])], dim: usize) -> Result<Root<T>> {
    factors.iter().try_fold(Root::zeros(dim, 0), |all, (factor, positions)| {
        let own = factor.0.covariance.root::<T>();
        let own = if factor.0.covariance.is_unresolved() {
            Root { residual: vec![T::ZERO; own.dim()], ..own }
        } else {
            own.expanded()?
        };
        let mut placed = Root::zeros(dim, own.width());
        positions.iter().enumerate().for_each(|(row, &i)| placed.put((i, 0), T::ONE, &own, row));
        Ok(all.plus(placed))
    })
}

/// Fails if the `open` variables can move together in a way that no factor notices.
fn check_flat<T: Real>(factors: &[(&Information, &[usize])], open: &[usize], variables: &Variables) -> Result<()> {
    let roots = roots::<T>(factors, variables.count())?;
    let (whitener, ..) = roots.part(open, 0..roots.width()).eliminate(open.len());
    let Some(support) = whitener.support else { return Ok(()) };
    let first = Array2::from_shape_fn((1, support.dependent.len()), |(_, k)| T::from(f64::from(k == 0)));
    let direction = support.coefficients(&first, open.len());
    let moving = open.iter().zip(direction).filter(|(_, step)| *step != T::ZERO);
    let name = |i: usize| variables.name(i).map_or_else(|| i.to_string(), crate::wording::excerpt);
    let steps = Vec::from_iter(moving.map(|(&i, step)| format!("{}={}", name(i), rounded(step.to_f64(), 4))));
    Err(Error::Flat(if steps.len() > 6 { format!("{}, …", steps[..6].join(", ")) } else { steps.join(", ") }))
}

/// With P = R Rᵀ, a factor is a measurement of Rᵀx with unit noise. The densities measure x itself.
fn solve<T: Real>(
    factors: &[(&Information, &[usize])],
    proper: Option<(Gaussian, Vec<usize>)>,
    all: Variables,
) -> Result<Gaussian> {
    let dim = all.count();
    // Measuring from a factor's own mean keeps the digits of one that is far from zero.
    let mut origin = Array1::zeros(dim);
    factors
        .iter()
        .for_each(|(factor, positions)| positions.iter().zip(&factor.0.mean).for_each(|(&i, &mean)| origin[i] = mean));
    let (mut matrix, mut values) = (Array2::<T>::zeros((0, dim)), Vec::new());
    for &(factor, positions) in factors {
        let rows = linalg::transposed(&roots::<T>(&[(factor, positions)], dim)?.values);
        let mut gap = vec![T::ZERO; dim];
        positions.iter().zip(&factor.0.mean).for_each(|(&i, &mean)| gap[i] = T::from(mean) - origin[i].into());
        values.extend((0..rows.nrows()).map(|k| linalg::sum_of_products(linalg::row(&rows, k), &gap).into()));
        matrix = linalg::join(Axis(0), [&matrix, &rows]);
    }
    let rank = matrix.nrows();
    let evidence =
        Evidence::of_missing_constant(rank).after(&Vec::from_iter(factors.iter().map(|(factor, _)| factor.0.evidence)));
    let unit = Covariance::spherical(1.0, rank)?;
    let mut measurement = Gaussian::computed(Variables::unnamed(rank), Array1::zeros(rank), Ok(unit), evidence)?;
    if let Some((density, covered)) = proper {
        let picks = Array2::from_shape_fn((covered.len(), dim), |(k, i)| T::from(f64::from(covered[k] == i)));
        matrix = linalg::join(Axis(0), [&matrix, &picks]);
        values.extend(covered.iter().map(|&i| -DoubleDouble::from(origin[i])));
        let (rows, places) = (Variables::unnamed(matrix.nrows()), Vec::from_iter(rank..matrix.nrows()));
        measurement = multiply((measurement, Vec::from_iter(0..rank)), &(density, places), &rows)?.0;
    }
    let offset = values.into_iter().map(|value: DoubleDouble| -value).collect();
    let model = Map::computed((all, measurement.variables.clone()), matrix, offset, None)?;
    let moved = measurement.solve(&model)?.gaussian()?;
    Gaussian::computed(moved.variables, moved.mean + origin, Ok(moved.covariance), moved.evidence)
}
