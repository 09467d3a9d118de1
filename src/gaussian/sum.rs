//! Adding independent Gaussians.

use super::align::{align, in_pairs};
use super::{Evidence, Gaussian};
use crate::linalg::{DoubleDouble, Real, tolerance};
use crate::{Covariance, Error, Result};

impl Gaussian {
    /// The sum of independent Gaussians. They align as in [`Gaussian::product`], and one that
    /// lacks a variable adds nothing to it.
    pub fn sum(operands: Vec<Self>, union: bool) -> Result<Self> {
        let (variables, positions) = align(&Vec::from_iter(operands.iter().map(Self::variables)), union)?;
        let dim = variables.count();
        let means = || operands.iter().zip(&positions).flat_map(|(operand, own)| operand.mean.iter().zip(own));
        let mut sizes = vec![0.0; dim];
        means().for_each(|(mean, &i)| sizes[i] = mean.abs().max(sizes[i]));
        let add = |(first, own): (Covariance, Vec<usize>), (second, others): (Covariance, Vec<usize>)| {
            let mut both = [&own[..], &others].concat();
            both.sort_unstable();
            both.dedup();
            let spread = |covariance: Covariance, own: &[usize]| {
                covariance
                    .embedded(&Vec::from_iter(own.iter().map(|i| both.partition_point(|other| other < i))), both.len())
            };
            let named = |error: Error| variables.subset(&both).map_or_else(|other| other, |own| error.named(&own));
            let (all, sizes) = (Vec::from_iter(0..both.len()), Vec::from_iter(both.iter().map(|&i| sizes[i])));
            let [first, second] =
                Covariance::reconciled([&spread(first, &own)?, &spread(second, &others)?], [&all; 2], &sizes);
            Ok((first.scaled_plus(1.0, Some(&second)).map_err(named)?, both))
        };
        let placed = operands.iter().map(|operand| operand.covariance.clone()).zip(positions.clone());
        let covariance = in_pairs(placed.collect(), add).and_then(|(sum, own)| sum.embedded(&own, dim))?;
        let (mut sums, mut errors) = (vec![DoubleDouble::ZERO; dim], vec![0.0; dim]);
        for (&value, &i) in means() {
            sums[i] += value;
            errors[i] += if covariance.entry(i, i) == 0.0 { tolerance::input_error(value) } else { 0.0 };
        }
        let mean = sums.into_iter().zip(errors).map(|(sum, error)| tolerance::constant(sum, error).to_f64()).collect();
        let evidence = operands.iter().filter_map(Self::evidence).reduce(Evidence::plus);
        let fitted = operands[0].fitted.filter(|_| operands.len() == 1);
        Ok(Self::computed(variables, mean, Ok(covariance), evidence)?.with_fitted(fitted))
    }
}
