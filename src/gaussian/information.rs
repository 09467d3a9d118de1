//! A singular precision: information on some directions, and none on the others.

use ndarray::{Array1, Axis};

use super::align::{align, positions_in};
use super::product::{Placed, multiply, multiply_all};
use super::{Evidence, Gaussian, Map};
use crate::covariance::{Doubtful, Root, check_entries, check_matrix_size};
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::wording::{excerpt, rounded};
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
        let Gaussian { covariance, variables, .. } = &self.0;
        let flat = in_precision!(covariance.affords_extended(), T => {
            let root = covariance.information_root::<T>(Doubtful::Dropped);
            root.and_then(|root| check_flat(&root, &variables.complement(&[]), variables))
        });
        flat.err().unwrap_or(Error::Flat("one direction".to_owned()))
    }

    /// The normalised product of these factors and densities. It aligns as [`Gaussian::product`] does.
    pub fn product(factors: &[Self], densities: Vec<Gaussian>, order: &[&Variables], union: bool) -> Result<Gaussian> {
        let (all, _) = align(order, union)?;
        check_matrix_size(all.count())?;
        let place = |own: Gaussian| positions_in(&all, &own.variables).map(|positions| (own, positions));
        let densities = densities.into_iter().map(place).collect::<Result<Vec<_>>>()?;
        let proper = (!densities.is_empty()).then(|| multiply_all(densities, &all)).transpose()?;
        let factors = factors.iter().map(|factor| place(factor.0.clone())).collect::<Result<Vec<_>>>()?;
        in_precision!(linalg::affords_extended(all.count(), all.count()), T => solve::<T>(&factors, proper, all))
    }
}

/// Fails if the `open` variables can move together in a way that the precision with this `root` does not notice.
fn check_flat<T: Real>(root: &Root<T>, open: &[usize], variables: &Variables) -> Result<()> {
    let (whitener, ..) = root.part(open, 0..root.width()).eliminate(open.len());
    let Some(support) = whitener.support else { return Ok(()) };
    let direction = support.relation(support.dependent[0], open.len());
    let moving = open.iter().zip(direction).filter(|(_, step)| *step != T::ZERO);
    let name = |i: usize| variables.name(i).map_or_else(|| i.to_string(), excerpt);
    let steps = Vec::from_iter(moving.map(|(&i, step)| format!("{}={}", name(i), rounded(step.to_f64(), 4))));
    Err(Error::Flat(if steps.len() > 6 { format!("{}, …", steps[..6].join(", ")) } else { steps.join(", ") }))
}

/// The roots R of all precisions side by side, and Rᵀ times the way from their means to the `origin`.
fn joint_root<T: Real>(
    factors: &[Placed],
    origin: &Array1<f64>,
    doubtful: Doubtful,
) -> Result<(Root<T>, Vec<DoubleDouble>)> {
    let roots = factors.iter().map(|(own, _)| own.covariance.information_root(doubtful)).collect::<Result<Vec<_>>>()?;
    let (dim, width) = (origin.len(), roots.iter().map(Root::width).sum());
    check_entries(dim, width)?;
    let (mut joint, mut offset) = (Root::zeros(dim, width), Vec::new());
    for (own, (factor, positions)) in roots.iter().zip(factors) {
        positions.iter().enumerate().for_each(|(row, &i)| joint.put((i, offset.len()), T::ONE, own, row));
        let gaps = positions.iter().zip(&factor.mean).map(|(&i, &mean)| T::from(origin[i]) - mean.into());
        offset.extend(linalg::multiply(&own.values.t(), &linalg::column(gaps)).into_iter().map(T::into));
    }
    Ok((joint, offset))
}

/// With P = R Rᵀ, a factor is a measurement of Rᵀx with unit noise. The densities measure x itself.
fn solve<T: Real>(factors: &[Placed], proper: Option<Placed>, all: Variables) -> Result<Gaussian> {
    let dim = all.count();
    // Measuring from a factor's own mean keeps the digits of one that is far from zero.
    let mut origin = Array1::zeros(dim);
    for (factor, positions) in factors {
        positions.iter().zip(&factor.mean).for_each(|(&i, &mean)| origin[i] = mean);
    }
    let (sure, _) = joint_root::<T>(factors, &origin, Doubtful::Dropped)?;
    check_flat(&sure, &all.complement(proper.as_ref().map_or(&[], |(_, covered)| covered)), &all)?;
    let (root, mut offset) = joint_root::<T>(factors, &origin, Doubtful::Kept)?;

    let (rank, mut matrix) = (root.width(), linalg::transposed(&root.values));
    let evidence =
        Evidence::of_missing_constant(rank).after(&Vec::from_iter(factors.iter().map(|(own, _)| own.evidence)));
    let unit = Covariance::spherical(1.0, rank)?;
    let mut measurement = Gaussian::computed(Variables::unnamed(rank), Array1::zeros(rank), Ok(unit), evidence)?;
    if let Some((density, covered)) = proper {
        let picks = linalg::by_rows((covered.len(), dim), |k, row| row[covered[k]] = T::ONE);
        matrix = linalg::join(Axis(0), [&matrix, &picks]);
        offset.extend(covered.iter().map(|&i| DoubleDouble::from(origin[i])));
        let (rows, places) = (Variables::unnamed(matrix.nrows()), Vec::from_iter(rank..matrix.nrows()));
        measurement = multiply((measurement, Vec::from_iter(0..rank)), &(density, places), &rows)?.0;
    }
    let model = Map::computed((all, measurement.variables.clone()), matrix, offset.into(), None)?;
    let moved = measurement.solve(&model)?.gaussian()?;
    let evidence = moved.evidence.map(|own| own.with_fewer_dof(rank.saturating_sub(sure.width())));
    Gaussian::computed(moved.variables, moved.mean + origin, Ok(moved.covariance), evidence)
}
