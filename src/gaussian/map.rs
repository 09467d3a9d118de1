//! Affine maps with noise: output = matrix · inputs + offset + noise.

use std::borrow::Cow;

use ndarray::{Array1, Array2};

use crate::covariance::{check_matrix_size, finite};
use crate::error::require;
use crate::linalg::{self, Matrix, Vector, Wide};
use crate::wording::plural;
use crate::{Covariance, Error, Result, Variables};

/// An affine map with Gaussian noise, which [`Gaussian::transform`](crate::Gaussian::transform) applies.
#[derive(Clone, Debug)]
pub struct Map {
    pub(super) inputs: Variables,
    pub(super) outputs: Variables,
    pub(super) linear: Linear,
    pub(super) offset: Vector,
    pub(super) noise: Option<Covariance>,
}

#[derive(Clone, Debug)]
pub(super) enum Linear {
    Scale(f64),
    Matrix(Matrix),
}

impl Map {
    /// The map with one row of `matrix` for each output.
    pub fn linear(matrix: &Array2<f64>) -> Result<Self> {
        require!(!matrix.is_empty(), "the matrix is empty");
        require!(matrix.iter().all(|entry| entry.is_finite()), "every entry of the matrix must be finite");
        let (rows, columns) = matrix.dim();
        Ok(Self {
            inputs: Variables::unnamed(columns),
            outputs: Variables::unnamed(rows),
            linear: Linear::Matrix(linalg::widen(matrix)),
            offset: Vector::zeros(rows),
            noise: None,
        })
    }

    /// The map that multiplies each of `variables` by `factor`, and keeps their names.
    pub fn scaling(factor: f64, variables: &Variables) -> Result<Self> {
        require!(factor.is_finite(), "the factor must be finite");
        Ok(Self {
            inputs: variables.clone(),
            outputs: variables.clone(),
            linear: Linear::Scale(factor),
            offset: Vector::zeros(variables.count()),
            noise: None,
        })
    }

    /// The result of an operation, unless a part of it failed or overflowed.
    pub(crate) fn computed(
        (inputs, outputs): (Variables, Variables),
        matrix: Matrix,
        offset: Vector,
        noise: Option<Result<Covariance>>,
    ) -> Result<Self> {
        let overflow = matrix.rows().into_iter().position(|row| row.iter().any(|x| !x.round().is_finite()));
        if let Some(row) = overflow {
            return Err(Error::Overflow { what: "coefficient", variable: outputs.label(row) });
        }
        let noise = finite(&offset, "offset").and(noise.transpose()).map_err(|error| error.named(&outputs))?;
        Ok(Self { inputs, outputs, linear: Linear::Matrix(matrix), offset, noise })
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
        Ok(Self { offset: linalg::widen(offset), ..self })
    }

    /// The same map with this noise added to any that it has.
    pub fn with_noise(self, noise: Covariance) -> Result<Self> {
        self.check_outputs(noise.dim(), "noise variance")?;
        let noise = match &self.noise {
            Some(own) => own.scaled_plus(1.0, &noise).map_err(|error| error.named(&self.outputs))?,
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
        let ones = Matrix::from_elem((self.outputs.count(), 1), Wide::ONE);
        let linear = Linear::Matrix(linalg::beside(&[&ones, &self.wide_matrix()]));
        Ok(Self { inputs, linear, ..self })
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
        linalg::round(&self.wide_matrix())
    }

    pub(super) fn wide_matrix(&self) -> Cow<'_, Matrix> {
        match &self.linear {
            Linear::Scale(factor) => Cow::Owned(Matrix::from_diag_elem(self.inputs.count(), (*factor).into())),
            Linear::Matrix(matrix) => Cow::Borrowed(matrix),
        }
    }

    /// The offset.
    pub fn offset(&self) -> Array1<f64> {
        linalg::round(&self.offset)
    }

    /// The covariance of the noise, if there is any.
    pub fn noise(&self) -> Option<&Covariance> {
        self.noise.as_ref()
    }
}
