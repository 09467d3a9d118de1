//! Covariances: how they are stored, and the forms that they are built from.
//!
//! Spherical and diagonal covariances share one storage. Singular is a rank, not a variant.

mod propagate;
mod rank;
mod split;
mod validate;
mod whitener;

use std::borrow::Cow;

use ndarray::{Array1, Array2, Axis};

use crate::error::require;
use crate::linalg::{self, Matrix, Pivots, Vector, Wide};
use crate::variables::check_count;
use crate::{Error, MAX_MATRIX_VARIABLES, Result};
pub(crate) use rank::{Rank, SD_CUTOFF};
pub(crate) use split::Split;
pub(crate) use validate::finite;
pub(crate) use whitener::{Violation, Whitener};

/// A valid covariance matrix, with its rank decided.
///
/// ```
/// use gauss::Covariance;
/// use ndarray::array;
///
/// let singular = Covariance::full(array![[1.0, 2.0], [2.0, 4.0]])?;
/// assert_eq!(singular.rank(), 1);
/// assert!(Covariance::full(array![[1.0, 3.0], [3.0, 4.0]]).is_err());
/// # Ok::<(), gauss::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Covariance(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Diagonal(Vector),
    Dense(Box<Dense>),
}

#[derive(Clone, Debug)]
struct Dense {
    /// Kept beside the root, so that the user's digits come back unchanged.
    matrix: Array2<f64>,
    rank: Rank,
    /// At least `rank` columns. `None` stands for the Cholesky factor of `matrix`, which is made on demand.
    root: Option<Matrix>,
    /// Whether the root knows more than `matrix` can say, and so has to be written too.
    root_travels: bool,
}

/// The simplest structure that describes a covariance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Independent variables with one variance.
    Spherical,
    /// Independent variables.
    Diagonal,
    /// Correlated variables.
    Full,
}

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
        Self::from_root(linalg::widen(factor), 0)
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

    /// The same root, with the digits of a matrix that equals it to rounding.
    fn written_as(mut self, matrix: Array2<f64>) -> Self {
        match &mut self.0 {
            Storage::Diagonal(variances) => *variances = linalg::widen(&matrix.diag()),
            Storage::Dense(dense) => dense.matrix = matrix,
        }
        self
    }

    /// The number of variables.
    pub fn dim(&self) -> usize {
        match &self.0 {
            Storage::Diagonal(variances) => variances.len(),
            Storage::Dense(dense) => dense.matrix.nrows(),
        }
    }

    /// The number of directions in which the variables vary.
    pub fn rank(&self) -> usize {
        self.decision().count
    }

    pub(crate) fn decision(&self) -> Rank {
        match &self.0 {
            Storage::Diagonal(variances) => {
                Rank::independent(variances.iter().filter(|&&variance| variance != Wide::ZERO).count())
            }
            Storage::Dense(dense) => dense.rank,
        }
    }

    pub(crate) fn is_singular(&self) -> bool {
        self.rank() < self.dim()
    }

    /// The simplest structure that describes these numbers.
    pub fn kind(&self) -> Kind {
        match self.as_diagonal() {
            Some(all) if all.iter().all(|variance| variance.round() == all[0].round()) => Kind::Spherical,
            Some(_) => Kind::Diagonal,
            None => Kind::Full,
        }
    }

    /// The covariance of variables `i` and `j`.
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        match &self.0 {
            Storage::Diagonal(variances) if i == j => variances[i].round(),
            Storage::Diagonal(_) => 0.0,
            Storage::Dense(dense) => dense.matrix[[i, j]],
        }
    }

    /// The variance of each variable.
    pub fn variances(&self) -> Array1<f64> {
        (0..self.dim()).map(|i| self.entry(i, i)).collect()
    }

    /// The standard deviation of each variable.
    pub fn sd(&self) -> Array1<f64> {
        self.variances().mapv_into(f64::sqrt)
    }

    /// The full matrix. It fails only for a diagonal covariance that is too large for one.
    pub fn matrix(&self) -> Result<Cow<'_, Array2<f64>>> {
        check_matrix_size(self.dim())?;
        Ok(match &self.0 {
            Storage::Diagonal(_) => Cow::Owned(Array2::from_diag(&self.variances())),
            Storage::Dense(dense) => Cow::Borrowed(&dense.matrix),
        })
    }

    /// The factor to write beside the matrix, where that alone would lose a direction's digits.
    pub fn travelling_factor(&self) -> Option<Array2<f64>> {
        match &self.0 {
            Storage::Dense(dense) if dense.root_travels => dense.root.as_deref().map(linalg::round),
            _ => None,
        }
    }

    /// Whether both would be written with the same numbers.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Storage::Diagonal(_), Storage::Diagonal(_)) => self.variances() == other.variances(),
            (Storage::Dense(a), Storage::Dense(b)) => {
                let both_travel = a.root_travels && b.root_travels;
                a.matrix == b.matrix && a.rank.count == b.rank.count && (!both_travel || a.root == b.root)
            }
            _ => false,
        }
    }

    pub(crate) fn as_diagonal(&self) -> Option<&Vector> {
        match &self.0 {
            Storage::Diagonal(variances) => Some(variances),
            Storage::Dense(_) => None,
        }
    }

    /// An n × rank matrix L with L Lᵀ = Σ.
    pub(crate) fn root(&self) -> Result<Cow<'_, Matrix>> {
        match &self.0 {
            Storage::Dense(dense) => Ok(dense.root()),
            Storage::Diagonal(_) => {
                check_matrix_size(self.dim())?;
                Ok(Cow::Owned(self.colour(&linalg::identity(self.dim()))))
            }
        }
    }

    /// The root in lower triangular form. The rank must be full.
    pub(crate) fn cholesky(&self) -> Result<Matrix> {
        let root = self.root()?;
        Ok(match &self.0 {
            Storage::Dense(dense) if dense.root.is_some() => linalg::lq(&root, None, Pivots::InOrder).lower,
            _ => root.into_owned(),
        })
    }

    /// The covariance of the variables at these positions, with their digits unchanged.
    pub(crate) fn select(&self, positions: &[usize]) -> Result<Self> {
        let dense = match &self.0 {
            Storage::Diagonal(all) => return Ok(Self(Storage::Diagonal(all.select(Axis(0), positions)))),
            Storage::Dense(dense) => dense,
        };
        let matrix = linalg::submatrix(&dense.matrix, positions, positions);
        match &dense.root {
            Some(root) if dense.root_travels => {
                Ok(Self::from_root(root.select(Axis(0), positions), 0)?.written_as(matrix))
            }
            _ => Self::full(matrix),
        }
    }

    /// The same variables in another order, with nothing decided anew.
    pub(crate) fn permuted(&self, order: &[usize]) -> Self {
        Self(match &self.0 {
            Storage::Diagonal(variances) => Storage::Diagonal(variances.select(Axis(0), order)),
            Storage::Dense(dense) => Storage::Dense(Box::new(Dense {
                matrix: linalg::submatrix(&dense.matrix, order, order),
                root: dense.root.as_ref().map(|root| root.select(Axis(0), order)),
                ..**dense
            })),
        })
    }
}

impl Dense {
    fn root(&self) -> Cow<'_, Matrix> {
        match &self.root {
            Some(root) if root.ncols() == self.rank.count => Cow::Borrowed(root),
            Some(root) => Cow::Owned(rank::triangular(root, self.rank.count)),
            None => Cow::Owned(safe_cholesky(self.matrix.clone())),
        }
    }
}

/// For a matrix that the rank decision has found to be far from singular.
fn safe_cholesky(matrix: Array2<f64>) -> Matrix {
    linalg::cholesky(matrix).expect("the rank decision allows a Cholesky factor")
}

/// A computed covariance matrix in doubles, with its exact zeros restored.
pub(crate) fn round_off(computed: &Matrix) -> Array2<f64> {
    let mut matrix = linalg::round(computed);
    let sd = matrix.diag().mapv(f64::sqrt);
    for (mut row, own) in matrix.rows_mut().into_iter().zip(&sd) {
        row.zip_mut_with(&sd, |entry, other| *entry = linalg::unless_residue(*entry, own * other));
    }
    matrix
}

fn is_diagonal(matrix: &Array2<f64>) -> bool {
    linalg::pairs_below_diagonal(matrix.nrows()).all(|pair| matrix[pair] == 0.0)
}

pub(crate) fn check_matrix_size(dim: usize) -> Result<()> {
    if dim > MAX_MATRIX_VARIABLES { Err(Error::TooLargeForMatrix(dim)) } else { Ok(()) }
}
