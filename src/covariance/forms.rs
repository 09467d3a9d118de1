//! The forms that a covariance is built from.

use ndarray::{Array1, Array2};

use super::{Covariance, Dense, Storage, check_matrix_size, rank, round_off, validate};
use crate::error::require;
use crate::linalg::{self, Matrix, Vector, Wide};
use crate::variables::check_count;
use crate::{Error, Result};

impl Covariance {
    /// `dim` independent variables with the same variance.
    pub fn spherical(variance: f64, dim: usize) -> Result<Self> {
        check_count(dim)?;
        Self::diagonal(Array1::from_elem(dim, variance))
    }

    /// Independent variables with these variances.
    pub fn diagonal(variances: Array1<f64>) -> Result<Self> {
        validate::scales(variances.view(), "variance")?;
        Ok(Self(Storage::Diagonal(linalg::widen(&variances))))
    }

    /// A symmetric, positive semidefinite matrix.
    pub fn full(matrix: Array2<f64>) -> Result<Self> {
        let matrix = validate::symmetric(matrix)?;
        if is_diagonal(&matrix) {
            return Self::diagonal(matrix.diag().to_owned());
        }
        let (rank, root) = rank::of_matrix(&matrix)?;
        Ok(Self(Storage::Dense(Box::new(Dense { matrix, rank, root, root_travels: false }))))
    }

    /// Standard deviations, independent or with a correlation matrix.
    pub fn from_sd(sd: &Array1<f64>, correlation: Option<Array2<f64>>) -> Result<Self> {
        validate::scales(sd.view(), "standard deviation")?;
        let independent = Self::from_variances(validate::squares(&linalg::widen(sd))?)?;
        let Some(correlation) = correlation else { return Ok(independent) };
        let mut matrix = validate::correlation(correlation, sd.len())?;
        if sd.iter().any(|&sd| sd == 0.0) {
            // A zero would hide an impossible correlation.
            Self::full(matrix.clone())?;
        }
        for ((i, j), entry) in matrix.indexed_iter_mut() {
            *entry = (Wide::from(sd[i.min(j)]) * sd[i.max(j)] * *entry).round();
        }
        Self::full(matrix)
    }

    /// The inverse of a positive definite `precision`.
    pub fn from_precision(precision: &Self) -> Result<Self> {
        let (rank, dim) = (precision.rank(), precision.dim());
        if rank < dim {
            return Err(Error::SingularPrecision { rank, dim });
        }
        if let Some(precisions) = precision.as_diagonal() {
            return Self::from_variances(precisions.mapv(|precision| Wide::ONE / precision));
        }
        let mut inverse = Self::from_root(precision.whitener().matrix().reversed_axes(), dim)?;
        if let Storage::Dense(dense) = &mut inverse.0 {
            dense.root_travels = false;
        }
        Ok(inverse)
    }

    /// F Fᵀ, for a factor with one row per variable.
    pub fn from_factor(factor: &Array2<f64>) -> Result<Self> {
        require!(factor.iter().all(|entry| entry.is_finite()), "every entry must be finite");
        Self::from_root(linalg::widen(factor), 0).map(Self::keeping_faint_links)
    }

    /// A matrix with the factor that was written beside it. If the two disagree, someone has
    /// edited the matrix, and it wins.
    pub fn with_factor(matrix: Array2<f64>, factor: &Array2<f64>) -> Result<Self> {
        let matrix = validate::symmetric(matrix)?;
        if factor.nrows() == matrix.nrows()
            && let Ok(exact) = Self::from_factor(factor)
            && validate::equal_to_rounding(&matrix, &exact)
        {
            return Ok(exact.written_as(matrix));
        }
        Self::full(matrix)
    }

    /// The computed variances of independent variables.
    pub(crate) fn from_variances(variances: Vector) -> Result<Self> {
        check_count(variances.len())?;
        validate::finite(&variances, "variance")?;
        Ok(Self(Storage::Diagonal(variances)))
    }

    /// The covariance with this computed root, which is known to have at least `known` directions.
    pub(crate) fn from_root(root: Matrix, known: usize) -> Result<Self> {
        check_matrix_size(root.nrows())?;
        validate::squares(&linalg::row_norms(&root).into_iter().map(Wide::from).collect())?;
        let gram = linalg::gram(&root);
        let matrix = round_off(&gram);
        if is_diagonal(&matrix) {
            return Self::from_variances(gram.diag().to_owned());
        }
        drop(gram);
        let (rank, root) = rank::of_root(root, &matrix);
        if rank.count < known {
            return Err(Error::LostDirection { known, kept: rank.count });
        }
        let dense = Dense { matrix, root: Some(root), root_travels: rank.needs_factor(), rank };
        Ok(Self(Storage::Dense(Box::new(dense))))
    }

    /// For the result of a step on `inputs`. A faint link that came in without a factor may be noise.
    pub(crate) fn keeping_links_from<'a>(self, inputs: impl IntoIterator<Item = &'a Self>) -> Self {
        let is_doubtful = |input: &Self| match &input.0 {
            Storage::Dense(dense) => dense.lacks_factor_for_link(),
            Storage::Diagonal(_) => false,
        };
        if !self.is_singular() || inputs.into_iter().any(is_doubtful) { self } else { self.keeping_faint_links() }
    }

    /// Only for a root that is exact to rounding: in any other, a faint link may be noise.
    pub(super) fn keeping_faint_links(mut self) -> Self {
        if let Storage::Dense(dense) = &mut self.0
            && dense.lacks_factor_for_link()
            && let Some(root) = &mut dense.root
        {
            (*root, dense.root_travels) = (rank::triangular(root, dense.rank.count), true);
        }
        self
    }

    /// The same root, with the digits of a matrix that equals it to rounding.
    pub(super) fn written_as(mut self, matrix: Array2<f64>) -> Self {
        match &mut self.0 {
            Storage::Diagonal(variances) => *variances = linalg::widen(&matrix.diag()),
            Storage::Dense(dense) => dense.matrix = matrix,
        }
        self
    }
}

fn is_diagonal(matrix: &Array2<f64>) -> bool {
    linalg::pairs_below_diagonal(matrix.nrows()).all(|pair| matrix[pair] == 0.0)
}
