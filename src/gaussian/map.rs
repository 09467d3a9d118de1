//! Affine maps with noise: output = matrix · inputs + offset + noise.

use std::sync::Arc;

use ndarray::{Array1, Array2, Axis};

use crate::covariance::{check_entries, check_matrix_size, finite};
use crate::error::require;
use crate::linalg::{self, DoubleDouble, Real, Stored};
use crate::wording::plural;
use crate::{Covariance, Error, Result, Variables};

/// An affine map with Gaussian noise, which [`Gaussian::transform`](crate::Gaussian::transform) applies.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) inputs: Variables,
    pub(crate) outputs: Variables,
    pub(crate) linear: Linear,
    pub(crate) offset: Array1<DoubleDouble>,
    /// The inputs that give `offset`, if not zero. A tangent needs this, far from zero.
    pub(crate) origin: Option<Array1<f64>>,
    pub(crate) noise: Option<Covariance>,
}

#[derive(Clone, Debug)]
pub(crate) enum Linear {
    Scale(f64),
    Matrix(Stored),
}

impl Map {
    fn new(inputs: Variables, outputs: Variables, linear: Linear) -> Self {
        Self { offset: Array1::zeros(outputs.count()), inputs, outputs, linear, origin: None, noise: None }
    }

    /// The map with one row of `matrix` for each output.
    pub fn linear(matrix: &Array2<f64>) -> Result<Self> {
        Self::of_matrix(matrix.clone())
    }

    pub(crate) fn of_matrix(matrix: Array2<f64>) -> Result<Self> {
        let matrix = linalg::row_major(matrix);
        require!(!matrix.is_empty(), "the matrix is empty");
        require!(linalg::is_finite(&matrix), "every entry of the matrix must be finite");
        let (rows, columns) = matrix.dim();
        Ok(Self::new(Variables::unnamed(columns), Variables::unnamed(rows), Linear::Matrix(Stored::new(matrix))))
    }

    /// The map that multiplies each of `variables` by `factor`, and keeps their names.
    pub fn scaling(factor: f64, variables: &Variables) -> Result<Self> {
        require!(factor.is_finite(), "the factor must be finite");
        Ok(Self::new(variables.clone(), variables.clone(), Linear::Scale(factor)))
    }

    /// The result of an operation, unless it has overflowed.
    pub(crate) fn computed<T: Real>(
        (inputs, outputs): (Variables, Variables),
        matrix: Array2<T>,
        offset: Array1<DoubleDouble>,
        noise: Option<Covariance>,
    ) -> Result<Self> {
        let overflow = (0..matrix.nrows()).find(|&i| !linalg::max_abs(linalg::row(&matrix, i)).is_finite());
        if let Some(row) = overflow {
            return Err(Error::Overflow { what: "coefficient", variable: outputs.label(row) });
        }
        finite(offset.view(), "offset").map_err(|error| error.named(&outputs))?;
        Ok(Self { offset, noise, ..Self::new(inputs, outputs, Linear::Matrix(Stored::new(matrix))) })
    }

    /// The same map with its offset as the value at `origin`.
    pub(crate) fn around(self, origin: Array1<f64>) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The same map from these variables. If they are named, the map picks its inputs by name.
    pub fn with_inputs(self, inputs: Variables) -> Result<Self> {
        let (found, expected) = (inputs.count(), self.inputs.count());
        require!(found == expected, "found {} for {}", plural(found, "name"), plural(expected, "input"));
        Ok(Self { inputs, ..self })
    }

    /// The same map onto these variables.
    pub fn with_outputs(self, outputs: Variables) -> Result<Self> {
        self.check_outputs(outputs.count(), "name")?;
        Ok(Self { outputs, ..self })
    }

    /// The same map with this offset.
    pub fn with_offset(self, offset: &Array1<f64>) -> Result<Self> {
        self.check_outputs(offset.len(), "offset")?;
        require!(offset.iter().all(|value| value.is_finite()), "the offset must be finite");
        Ok(Self { offset: linalg::cast(offset), ..self })
    }

    /// The same map with this noise added to any that it has.
    pub fn with_noise(self, noise: Covariance) -> Result<Self> {
        self.check_outputs(noise.dim(), "noise variance")?;
        let noise = match &self.noise {
            Some(own) => own.scaled_plus(1.0, Some(&noise)).map_err(|error| error.named(&self.outputs))?,
            None => noise,
        };
        Ok(Self { noise: Some(noise), ..self })
    }

    /// The same map with a first input, `intercept`, that adds to every output.
    pub fn with_intercept(self) -> Result<Self> {
        if matches!(self.linear, Linear::Scale(_)) {
            check_matrix_size(self.inputs.count())?;
        }
        let inputs = Variables::named(["intercept"].into_iter().chain(self.inputs.or_default_names()?.names()))?;
        let ones = Array2::ones((self.outputs.count(), 1));
        let linear = Linear::Matrix(Stored::new(linalg::join(Axis(1), [&ones, &self.matrix()])));
        Ok(Self { inputs, linear, offset: self.at_zero(), origin: None, ..self })
    }

    fn check_outputs(&self, found: usize, noun: &str) -> Result<()> {
        let expected = self.outputs.count();
        require!(found == expected, "found {} for {}", plural(found, noun), plural(expected, "output"));
        Ok(())
    }

    /// The variables that the map reads.
    pub fn inputs(&self) -> &Variables {
        &self.inputs
    }

    /// The variables that the map makes.
    pub fn outputs(&self) -> &Variables {
        &self.outputs
    }

    /// The matrix, with a row for each output.
    pub fn matrix(&self) -> Array2<f64> {
        Arc::unwrap_or_clone(self.matrix_in())
    }

    pub(crate) fn matrix_in<T: Real>(&self) -> Arc<Array2<T>> {
        match &self.linear {
            Linear::Scale(factor) => Array2::from_diag_elem(self.inputs.count(), (*factor).into()).into(),
            Linear::Matrix(matrix) => matrix.to(),
        }
    }

    /// The offset.
    pub fn offset(&self) -> Array1<f64> {
        linalg::cast(&self.at_zero())
    }

    pub(crate) fn at_zero(&self) -> Array1<DoubleDouble> {
        let Some(origin) = &self.origin else { return self.offset.clone() };
        self.at(&Array1::zeros(origin.len()), |_| false).into()
    }

    /// Where the inputs stand among these variables: by name if both have names.
    pub fn input_positions(&self, variables: &Variables) -> Result<Vec<usize>> {
        if variables.is_named() && self.inputs.is_named() {
            return self.inputs.names().map(|name| variables.find_name(name)).collect();
        }
        let (rows, columns, dim) = (self.outputs.count(), self.inputs.count(), variables.count());
        require!(
            columns == dim,
            "the matrix is {rows}×{columns}, but for {} it must be m×{dim}: one column for each",
            plural(dim, "variable")
        );
        Ok((0..dim).collect())
    }

    /// The same map with all these variables as its inputs.
    pub(crate) fn over(&self, variables: &Variables) -> Result<Self> {
        let (positions, dim) = (self.input_positions(variables)?, variables.count());
        if positions.iter().copied().eq(0..dim) {
            return Ok(self.clone());
        }
        check_entries(self.outputs.count(), dim)?;
        let mut matrix = Array2::zeros((self.outputs.count(), dim));
        self.matrix().indexed_iter().for_each(|((i, j), &entry)| matrix[[i, positions[j]]] = entry);
        let origin = self.origin.as_ref().map(|own| {
            let mut origin = Array1::zeros(dim);
            own.iter().zip(&positions).for_each(|(&value, &i)| origin[i] = value);
            origin
        });
        Ok(Self { inputs: variables.clone(), linear: Linear::Matrix(Stored::new(matrix)), origin, ..self.clone() })
    }

    /// The same map with only these outputs, in this order.
    pub fn picked(&self, outputs: &[usize]) -> Result<Self> {
        if outputs.iter().copied().eq(0..self.outputs.count()) {
            return Ok(self.clone());
        }
        let (names, noise) = (self.outputs.subset(outputs)?, self.noise.as_ref().map(|noise| noise.select(outputs)));
        check_entries(outputs.len(), self.inputs.count())?;
        let linear = Linear::Matrix(match &self.linear {
            Linear::Scale(factor) => {
                Stored::new(linalg::by_rows((outputs.len(), self.inputs.count()), |k, row| row[outputs[k]] = *factor))
            }
            Linear::Matrix(matrix) => Stored::new(linalg::select_rows(&matrix.to::<DoubleDouble>(), outputs)),
        });
        Ok(Self { outputs: names, linear, offset: self.offset.select(Axis(0), outputs), noise, ..self.clone() })
    }

    /// The covariance of the noise, if there is any.
    pub fn noise(&self) -> Option<&Covariance> {
        self.noise.as_ref()
    }
}
