//! Pushing a Gaussian through a map: mean Aμ + b, covariance A Σ Aᵀ + noise.

use ndarray::{Array1, Array2};

use super::align::{align, in_pairs};
use super::map::Linear;
use super::{Gaussian, Map};
use crate::covariance::check_matrix_size;
use crate::linalg::tolerance;
use crate::linalg::{self, DoubleDouble, Real, Stored};
use crate::{Axes, Covariance, Error, Kind, Result, Variables};

impl Gaussian {
    /// The distribution of the map's outputs.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian, Map};
    /// use ndarray::array;
    ///
    /// let pair = Gaussian::new(array![3.0, 1.0], Covariance::diagonal(array![4.0, 9.0])?)?;
    /// let difference = pair.transform(&Map::linear(&array![[1.0, -1.0]])?)?;
    /// assert_eq!((difference.mean()[0], difference.covariance().entry(0, 0)), (2.0, 13.0));
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn transform(&self, map: &Map) -> Result<Self> {
        self.through(map, map.outputs.clone(), false)
    }

    /// The joint distribution of these variables and the map's outputs.
    pub fn append(&self, map: &Map) -> Result<Self> {
        self.through(map, self.followed_by(&map.outputs)?, true)
    }

    fn followed_by(&self, outputs: &Variables) -> Result<Variables> {
        let own = &self.variables;
        if !own.is_named() && !outputs.is_named() {
            return Ok(Variables::unnamed(own.count() + outputs.count()));
        }
        let taken = outputs.names().find(|name| own.position(name).is_some());
        if !outputs.is_named() || taken.is_some() {
            return Err(Error::NeedsNewNames { count: outputs.count(), taken: taken.map(str::to_owned) });
        }
        let own = own.or_default_names()?;
        Variables::named(own.names().chain(outputs.names()))
    }

    /// The first principal axes with their names. To `whiten`, none may be flat.
    fn named_axes(&self, count: usize, whiten: bool) -> Result<(Axes, Variables)> {
        let axes = self.covariance.axes(count)?;
        if let Some(rank) = axes.variances.iter().position(|&variance| whiten && variance == 0.0) {
            return Err(Error::FlatAxis { rank });
        }
        Ok((axes, Variables::named((0..count).map(|i| format!("axis{i}")))?))
    }

    fn through(&self, map: &Map, variables: Variables, append: bool) -> Result<Self> {
        let map = map.over(&self.variables)?;
        let covariance = match &map.linear {
            Linear::Scale(factor) if !append => self.covariance.scaled_plus(*factor, map.noise()),
            Linear::Scale(_) => {
                check_matrix_size(variables.count())?;
                self.covariance.propagate(&Stored::new(map.matrix()), map.noise(), true)
            }
            Linear::Matrix(matrix) => self.covariance.propagate(matrix, map.noise(), append),
        };
        let covariance = covariance.map_err(|error| error.named(&variables))?;
        let before = if append { self.dim() } else { 0 };
        let outputs = map.at(&self.mean, |i| covariance.entry(before + i, before + i) == 0.0);
        let mean = self.mean.iter().copied().take(before).chain(outputs.into_iter().map(Real::to_f64)).collect();
        let fitted = self.fitted.filter(|fitted| keeps_fit(&map, fitted.kind, append));
        Ok(Self::computed(variables, mean, Ok(covariance), self.evidence)?.with_fitted(fitted))
    }

    /// The map onto the first `count` principal axes, from the mean. If `whiten`, each is in its standard deviations.
    pub fn axes_map(&self, count: usize, whiten: bool) -> Result<Map> {
        let (axes, names) = self.named_axes(count, whiten)?;
        let matrix = linalg::scale_rows(axes.rotation, |i| if whiten { axes.variances[i].sqrt().recip() } else { 1.0 });
        Ok(Map::computed((self.variables.clone(), names), matrix, Array1::zeros(count), None)?.around(self.mean()))
    }

    /// The distribution of that map's outputs, which are exactly independent.
    pub fn along_axes(&self, count: usize, whiten: bool) -> Result<Self> {
        let (Axes { variances, .. }, names) = self.named_axes(count, whiten)?;
        let covariance = Covariance::diagonal(if whiten { Array1::ones(count) } else { variances });
        Self::computed(names, Array1::zeros(count), covariance, self.evidence)
    }

    /// The sum of independent Gaussians. They align as in [`Gaussian::product`], and one that
    /// lacks a variable adds nothing to it.
    pub fn sum(operands: Vec<Self>, union: bool) -> Result<Self> {
        let (variables, positions) = align(&Vec::from_iter(operands.iter().map(Self::variables)), union)?;
        let dim = variables.count();
        let add = |(first, own): (Covariance, Vec<usize>), (second, others): (Covariance, Vec<usize>)| {
            let mut both = [&own[..], &others].concat();
            both.sort_unstable();
            both.dedup();
            let spread = |covariance: Covariance, own: &[usize]| {
                covariance
                    .embedded(&Vec::from_iter(own.iter().map(|i| both.partition_point(|other| other < i))), both.len())
            };
            let named = |error: Error| variables.subset(&both).map_or_else(|other| other, |own| error.named(&own));
            Ok((spread(first, &own)?.scaled_plus(1.0, Some(&spread(second, &others)?)).map_err(named)?, both))
        };
        let placed = operands.iter().map(|operand| operand.covariance.clone()).zip(positions.clone());
        let covariance = in_pairs(placed.collect(), add).and_then(|(sum, own)| sum.embedded(&own, dim))?;
        let (mut sums, mut errors) = (vec![DoubleDouble::ZERO; dim], vec![0.0; dim]);
        for (&value, &i) in operands.iter().zip(&positions).flat_map(|(operand, own)| operand.mean.iter().zip(own)) {
            sums[i] += value;
            errors[i] += if covariance.entry(i, i) == 0.0 { tolerance::input_error(value) } else { 0.0 };
        }
        let mean = sums.into_iter().zip(errors).map(|(sum, error)| tolerance::constant(sum, error).to_f64()).collect();
        let evidence = Vec::from_iter(operands.iter().map(Self::evidence));
        let evidence =
            evidence.iter().any(Option::is_some).then(|| super::Evidence::default().after(&evidence)).flatten();
        let fitted = operands[0].fitted.filter(|_| operands.len() == 1);
        Ok(Self::computed(variables, mean, Ok(covariance), evidence)?.with_fitted(fitted))
    }
}

/// Whether fitting the mapped rows would give the mapped fit. A map around the mean depends on the rows itself.
fn keeps_fit(map: &Map, kind: Kind, append: bool) -> bool {
    let has_one_each = |matrix: Array2<f64>| {
        let lanes = matrix.rows().into_iter().chain(matrix.columns());
        lanes.map(|lane| lane.iter().filter(|&&entry| entry != 0.0).count()).all(|used| used < 2)
    };
    let keeps_independence = || !append && (matches!(map.linear, Linear::Scale(_)) || has_one_each(map.matrix()));
    map.noise().is_none_or(Covariance::is_zero) && map.origin.is_none() && (kind == Kind::Full || keeps_independence())
}
