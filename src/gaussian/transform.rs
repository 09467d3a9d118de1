//! Pushing a Gaussian through a map: mean Aμ + b, covariance A Σ Aᵀ + noise.

use std::borrow::Cow;

use super::map::Linear;
use super::{Gaussian, Map, mean};
use crate::covariance::{check_map_size, check_matrix_size};
use crate::error::require;
use crate::linalg::{self, Matrix, Vector, Wide};
use crate::wording::plural;
use crate::{Error, Result, Variables};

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
        if let Linear::Scale(factor) = map.linear
            && self.input_positions(map)?.into_iter().eq(0..self.dim())
        {
            return self.scaled(factor, map);
        }
        self.through(map.outputs.clone(), &*self.matrix_on_all(map)?, &map.offset, map)
    }

    /// The joint distribution of these variables and the map's outputs.
    pub fn append(&self, map: &Map) -> Result<Self> {
        let variables = self.followed_by(&map.outputs)?;
        check_matrix_size(variables.count())?;
        let matrix = linalg::stack(&[&linalg::identity(self.dim()), &*self.matrix_on_all(map)?]);
        let offset = std::iter::repeat_n(Wide::ZERO, self.dim()).chain(map.offset.iter().copied());
        self.through(variables, &matrix, &offset.collect(), map)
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

    fn input_positions(&self, map: &Map) -> Result<Vec<usize>> {
        if self.variables.is_named() && map.inputs.is_named() {
            return map.inputs.names().map(|name| self.variables.find_name(name)).collect();
        }
        let (rows, columns, dim) = (map.outputs.count(), map.inputs.count(), self.dim());
        require!(
            columns == dim,
            "the matrix is {rows}×{columns}, but for {} it must be m×{dim}: one column for each",
            plural(dim, "variable")
        );
        Ok((0..dim).collect())
    }

    /// The map's matrix with a column for each of these variables.
    fn matrix_on_all<'a>(&self, map: &'a Map) -> Result<Cow<'a, Matrix>> {
        let positions = self.input_positions(map)?;
        check_matrix_size(map.outputs.count())?;
        check_map_size(map.outputs.count(), self.dim())?;
        let given = map.wide_matrix();
        if positions.iter().copied().eq(0..self.dim()) {
            return Ok(given);
        }
        let mut matrix = Matrix::zeros((given.nrows(), self.dim()));
        given.indexed_iter().for_each(|((i, j), &entry)| matrix[[i, positions[j]]] = entry);
        Ok(Cow::Owned(matrix))
    }

    fn through(&self, variables: Variables, matrix: &Matrix, offset: &Vector, map: &Map) -> Result<Self> {
        let covariance = self.covariance.propagate(matrix, map.noise()).map_err(|error| error.named(&variables))?;
        let mean = mean::affine(matrix, &self.mean, offset, &covariance);
        Self::computed(variables, mean, Ok(covariance), self.evidence)
    }

    /// Keeps a diagonal covariance diagonal.
    fn scaled(&self, factor: f64, map: &Map) -> Result<Self> {
        let covariance = match &map.noise {
            Some(noise) => self.covariance.scaled_plus(factor, noise),
            None => self.covariance.scaled(factor.into()),
        };
        let covariance = covariance.map_err(|error| error.named(&map.outputs))?;
        let mean = Vector::from_shape_fn(self.dim(), |i| {
            let (product, offset) = (self.mean[i] * factor, map.offset[i]);
            mean::settle(product + offset, product.size() + offset.size(), covariance.entry(i, i).sqrt())
        });
        Self::computed(map.outputs.clone(), mean, Ok(covariance), self.evidence)
    }
}
