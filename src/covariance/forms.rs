//! The forms that a covariance is built from.

use ndarray::{Array1, Array2};

use super::factor::Factor;
use super::{Covariance, Storage, check_entries, validate};
use crate::Result;
use crate::error::require;
use crate::linalg::tolerance;
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::variables::check_count;
use crate::wording::plural;

impl Covariance {
    /// `dim` independent variables with the same variance.
    pub fn spherical(variance: f64, dim: usize) -> Result<Self> {
        check_count(dim)?;
        Self::diagonal(Array1::from_elem(dim, variance))
    }

    /// Independent variables with these variances.
    pub fn diagonal(variances: Array1<f64>) -> Result<Self> {
        validate::scales(variances.view(), "variance")?;
        Ok(Self::of_variances(variances.to_vec()))
    }

    /// A symmetric, positive semidefinite matrix.
    pub fn full(matrix: Array2<f64>) -> Result<Self> {
        let covariance = Self::of_matrix(validate::symmetric(matrix)?);
        // Only a Cholesky factor proves by itself that nothing is negative.
        if let Storage::Dense(dense) = &covariance.0
            && dense.cholesky().is_none()
        {
            validate::semidefinite(&dense.matrix)?;
        }
        Ok(covariance)
    }

    /// Standard deviations, independent or with a correlation matrix.
    pub fn from_sd(sd: &Array1<f64>, correlation: Option<Array2<f64>>) -> Result<Self> {
        validate::scales(sd.view(), "standard deviation")?;
        let variances = validate::squares(sd.view())?;
        let Some(correlation) = correlation else { return Ok(Self::of_variances(variances)) };
        let mut matrix = validate::correlation(correlation, sd.len())?;
        if sd.iter().any(|&sd| sd == 0.0) {
            // A zero would hide an impossible correlation.
            Self::full(matrix.clone())?;
        }
        for ((i, j), entry) in matrix.indexed_iter_mut() {
            *entry = (DoubleDouble::from(sd[i.min(j)]) * sd[i.max(j)] * *entry).to_f64();
        }
        Self::full(matrix)
    }

    /// F Fᵀ + diag(residual), for a factor with one row per variable.
    pub fn from_factor(factor: Array2<f64>, residual: Option<Array1<f64>>) -> Result<Self> {
        let (dim, columns) = factor.dim();
        check_count(dim)?;
        check_entries(dim, columns)?;
        let columns = linalg::row_major(factor);
        require!(linalg::is_finite(&columns), "every entry must be finite");
        validate::squares(ndarray::aview1(&linalg::row_norms(&columns)))?;
        let residual = residual.unwrap_or_else(|| Array1::zeros(dim));
        require!(residual.len() == dim, "found {} for {}", plural(residual.len(), "residual"), plural(dim, "variable"));
        validate::scales(residual.view(), "residual")?;
        let covariance = Self::of_factor(Factor { columns, residual: residual.to_vec(), ..Factor::default() });
        validate::finite(covariance.variances().view(), "variance")?;
        Ok(covariance)
    }

    /// A matrix with the factor that was written beside it. If the two disagree, someone has
    /// edited the matrix, and it wins.
    pub fn with_factor(matrix: Array2<f64>, factor: Array2<f64>) -> Result<Self> {
        let matrix = validate::symmetric(matrix)?;
        let columns = linalg::row_major(factor);
        let sd = matrix.diag().mapv(f64::sqrt);
        let agrees = |products: Array2<f64>| {
            // Both rows of the factor have such an error, and so do both products.
            let share = 4.0 * tolerance::sum_error(sd.len().max(columns.ncols()));
            let is_near = |i: usize, j: usize| (products[[i, j]] - matrix[[i, j]]).abs() <= share * sd[i] * sd[j];
            (0..sd.len()).all(|i| (0..=i).all(|j| is_near(i, j)))
        };
        if columns.nrows() == sd.len() && agrees(linalg::gram(&columns)) {
            return Ok(Self::of_factor(Factor {
                columns,
                residual: vec![0.0; sd.len()],
                matrix: Some(matrix),
                is_fitted: false,
            }));
        }
        Self::full(matrix)
    }

    /// The correlation matrix, with 0 beside a constant.
    pub fn correlation(&self) -> Result<Array2<f64>> {
        let matrix = self.matrix()?;
        Ok(in_precision!(linalg::affords_extended(self.dim(), self.dim()), T => {
            linalg::convert(validate::standardised(linalg::copied::<f64, T>(&matrix)))
        }))
    }

    /// An n × rank matrix F with F Fᵀ = Σ. At full rank it is the Cholesky factor.
    pub fn factor(&self) -> Result<Array2<f64>> {
        let sd = self.sd();
        in_precision!(self.affords_extended_root(), T => {
            let cleaned = |i: usize, j: usize, entry: T| if j < i { tolerance::without_residue(entry, sd[i]) } else { entry };
            Ok(linalg::mapped(&*self.triangular_root::<T>()?, |i, j, entry| cleaned(i, j, entry).to_f64()))
        })
    }
}
