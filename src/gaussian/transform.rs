//! Pushing a Gaussian through a map: mean Aμ + b, covariance A Σ Aᵀ + noise.

use ndarray::{Array2, Axis, aview1};

use super::map::Linear;
use super::offsets::Sources;
use super::{Gaussian, Map};
use crate::covariance::check_matrix_size;
use crate::linalg::tolerance::input_error;
use crate::linalg::{self, DoubleDouble, Real, Stored};
use crate::{Covariance, Error, Kind, Result, Variables};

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
        let outputs = Self::computed(variables, mean, Ok(covariance), self.evidence)?.with_fitted(fitted);
        Ok(outputs.with_short_offsets(self.dim(), || self.sources(&map, before)))
    }

    /// Of the rounding in the means of the map's outputs, after the first so many variables themselves.
    fn sources(&self, map: &Map, before: usize) -> Sources<DoubleDouble> {
        let (matrix, sizes) = (map.matrix_in::<DoubleDouble>(), self.term_sizes());
        let own =
            matrix.mapv(|slope| input_error(slope.to_f64())).dot(&aview1(&sizes)) + map.offset().mapv(input_error);
        let copies = linalg::by_rows((before, self.dim()), |i, row| row[i] = DoubleDouble::ONE);
        Sources {
            own: std::iter::repeat_n(0.0, before).chain(own).collect(),
            gains: linalg::join(Axis(0), [&copies, &matrix]),
            errors: sizes.into_iter().map(input_error).collect(),
        }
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
