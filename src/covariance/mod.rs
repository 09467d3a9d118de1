//! Covariances: how they are stored, and what they can be asked.
//!
//! Spherical and diagonal covariances share one storage. Singular is a rank, not a variant.

mod conditional;
mod forms;
mod propagate;
mod rank;
mod split;
mod validate;
mod whitener;

use std::borrow::Cow;

use ndarray::{Array1, Array2, Axis};

use crate::linalg::{self, Matrix, Pivots, Vector, Wide};
use crate::{Error, MAX_MATRIX_VARIABLES, Result};
pub(crate) use conditional::Conditional;
pub(crate) use rank::{Rank, SD_CUTOFF, scale_free_rank};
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
                Ok(Self::from_root(root.select(Axis(0), positions), 0)?.keeping_faint_links().written_as(matrix))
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
    fn lacks_factor_for_link(&self) -> bool {
        let root = self.root.as_ref().filter(|_| !self.root_travels && self.rank.cutoff > 0.0);
        root.is_some_and(|root| rank::has_faint_link(root, self.rank.count))
    }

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

pub(crate) fn check_matrix_size(dim: usize) -> Result<()> {
    if dim > MAX_MATRIX_VARIABLES { Err(Error::TooLargeForMatrix(dim)) } else { Ok(()) }
}

/// For a matrix from `columns` variables to `rows` others.
pub(crate) fn check_map_size(rows: usize, columns: usize) -> Result<()> {
    let is_large = rows.saturating_mul(columns) > MAX_MATRIX_VARIABLES.pow(2);
    if is_large { Err(Error::TooManyEntries(rows, columns)) } else { Ok(()) }
}
