//! Covariances: two storages, and the few verbs that every operation is written on.
//!
//! A covariance is held as a file holds it, in doubles: as a [matrix](dense), or as a
//! [factor with a residual](factor), which is diagonal when it has no columns. Nothing is truncated
//! on reading. The verbs are:
//!
//! | verb | gives |
//! |---|---|
//! | `select` | some of the variables, with their digits unchanged |
//! | [`propagate`] | A Σ Aᵀ + noise |
//! | [`fuse`] | what is left once some variables equal those of another covariance |
//! | [`whitener`], [`colouring`] | the way to independent standard normals and back; rank, support and determinant |
//! | [`reconcile`] | two covariances with one version of the relations that they share |
//! | [`axes`], [`distance`] | the principal axes; the divergences between two covariances |
//!
//! A verb works on the matrix itself where a root would hold no more, and else on a [`Root`]; see [`route`].

mod axes;
mod colouring;
mod decomposition;
mod dense;
mod distance;
mod doubt;
mod factor;
mod finish;
mod forms;
mod fuse;
mod inverse;
mod pivoted;
mod pool;
mod principal;
mod propagate;
mod reconcile;
mod relations;
mod repair;
mod root;
mod route;
mod scatter;
mod schur;
mod support;
mod update;
mod validate;
mod whitener;

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::{Array1, Array2};

use crate::Result;
use crate::linalg::{self, Real, in_precision};
pub use axes::Axes;
pub(crate) use colouring::Colouring;
use dense::Dense;
use factor::Factor;
pub(crate) use fuse::Overlap;
pub(crate) use pivoted::Doubtful;
pub use repair::nearest_valid;
pub(crate) use root::Root;
pub(crate) use route::affords_extended;
pub(crate) use scatter::{Products, Scatter};
pub(crate) use support::{Support, Violation};
pub(crate) use update::Update;
pub(crate) use validate::{check_entries, check_matrix_size, finite};
pub(crate) use whitener::{Expected, Whitener};

/// A valid covariance matrix.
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
    Dense(Arc<Dense>),
    Factor(Arc<Factor>),
}

type Matrix<'a> = Cow<'a, Array2<f64>>;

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

impl Kind {
    /// The word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spherical => "spherical",
            Self::Diagonal => "diagonal",
            Self::Full => "full",
        }
    }
}

impl Covariance {
    /// The number of variables.
    pub fn dim(&self) -> usize {
        self.shape().0
    }

    /// The number of variables, and of columns in a root.
    pub(crate) fn shape(&self) -> (usize, usize) {
        match &self.0 {
            Storage::Dense(dense) => dense.matrix.dim(),
            Storage::Factor(factor) => factor.columns.dim(),
        }
    }

    /// The number of directions in which the variables vary.
    pub fn rank(&self) -> usize {
        match &self.0 {
            Storage::Dense(dense) => dense.decomposition().pivots.len(),
            Storage::Factor(factor) if !factor.residual.contains(&0.0) => self.dim(),
            Storage::Factor(_) => in_precision!(self.affords_extended(), T => self.whitener::<T>().rank()),
        }
    }

    /// The simplest structure that describes these numbers.
    pub fn kind(&self) -> Kind {
        match self.as_diagonal() {
            Some(all) if all.iter().all(|&variance| variance == all[0]) => Kind::Spherical,
            Some(_) => Kind::Diagonal,
            None => Kind::Full,
        }
    }

    pub(crate) fn as_diagonal(&self) -> Option<&[f64]> {
        match &self.0 {
            Storage::Factor(factor) if factor.columns.ncols() == 0 => Some(&factor.residual),
            _ => None,
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.as_diagonal().is_some_and(|variances| variances.iter().all(|&variance| variance == 0.0))
    }

    /// The covariance of variables `i` and `j`.
    #[inline]
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        match &self.0 {
            Storage::Dense(dense) => dense.matrix[[i, j]],
            Storage::Factor(factor) => factor.entry(i, j),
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

    /// The full matrix, unless there are too many variables for one.
    pub fn matrix(&self) -> Result<Cow<'_, Array2<f64>>> {
        match &self.0 {
            Storage::Dense(dense) => Ok(Cow::Borrowed(&dense.matrix)),
            Storage::Factor(factor) => factor.matrix(),
        }
    }

    /// The full matrix, and a factor where the matrix alone would lose a narrow direction or an exact relation.
    pub fn matrix_with_factor(&self) -> Result<(Matrix<'_>, Option<Matrix<'_>>)> {
        let matrix = self.matrix()?;
        let Storage::Factor(factor) = &self.0 else { return Ok((matrix, None)) };
        let columns = factor.beside(&matrix);
        Ok((matrix, columns))
    }

    /// F and d with Σ = F Fᵀ + diag(d), if it is held that way and F has under half as many columns as rows.
    pub fn low_rank(&self) -> Option<(&Array2<f64>, &[f64])> {
        self.factor_and_residual().filter(|(columns, _)| is_low_rank(columns.dim()))
    }

    /// The same for any number of columns.
    pub fn factor_and_residual(&self) -> Option<(&Array2<f64>, &[f64])> {
        let Storage::Factor(factor) = &self.0 else { return None };
        Some((&factor.columns, &factor.residual))
    }

    /// The covariance of the variables at these positions, with their digits unchanged.
    ///
    /// # Panics
    ///
    /// If a position does not exist.
    #[must_use]
    pub fn select(&self, positions: &[usize]) -> Self {
        match &self.0 {
            _ if positions.iter().copied().eq(0..self.dim()) => self.clone(),
            Storage::Dense(dense) => Self::of_matrix(linalg::submatrix(&dense.matrix, positions, positions)),
            Storage::Factor(factor) => factor.select(positions),
        }
    }

    /// The same variables at these positions among `dim`, of which the others are constants.
    pub(crate) fn embedded(&self, positions: &[usize], dim: usize) -> Result<Self> {
        if positions.len() == dim {
            return Ok(self.select(&linalg::inverse_order(positions)));
        }
        let mut keep = vec![self.dim(); dim];
        positions.iter().enumerate().for_each(|(own, &position)| keep[position] = own);
        let (constant, overlap) = (Self::of_variances(vec![0.0]), Overlap { first: &[], second: &[], keep: &keep });
        in_precision!(self.affords_extended(), T => Ok(self.fuse::<T>(None, &constant, &overlap)?.1))
    }

    /// The working form, in the precision `T`.
    pub(crate) fn root<T: Real>(&self) -> Root<T> {
        match &self.0 {
            Storage::Dense(dense) => dense.decomposition().root(),
            Storage::Factor(factor) => factor.root(),
        }
    }

    /// The same with only columns, for a matrix that stands for a precision.
    pub(crate) fn information_root<T: Real>(&self, doubtful: Doubtful) -> Result<Root<T>> {
        match &self.0 {
            Storage::Dense(dense) => Ok(dense.decomposed(doubtful).resolved_root().triangular()),
            Storage::Factor(factor) => factor.root().expanded(),
        }
    }

    /// The map from all variables to independent standard normals.
    pub(crate) fn whitener<T: Real>(&self) -> Whitener<T> {
        match &self.0 {
            Storage::Dense(dense) => dense.decomposition().whitener(&dense.matrix, &[]),
            Storage::Factor(factor) => factor.root().eliminate(self.dim()).0,
        }
    }

    /// The same, but what a matrix does not resolve counts as noise of about its rounding, and so binds nothing.
    pub(crate) fn noise_whitener<T: Real>(&self) -> Result<Whitener<T>> {
        Ok(if self.has_unresolved_block() { self.root().expanded()?.eliminate(self.dim()).0 } else { self.whitener() })
    }

    /// An n × rank root. At full rank it is the Cholesky factor.
    pub(crate) fn triangular_root<T: Real>(&self) -> Result<Arc<Array2<T>>> {
        let root = match &self.0 {
            Storage::Dense(dense) => dense.decomposition().columns.to(),
            Storage::Factor(factor) => factor.root().expanded()?.triangular().values.into(),
        };
        let needs_turning = root.is_square() && !linalg::is_triangle(&root, |_| 0.0, root.nrows());
        Ok(if needs_turning { linalg::lower_triangle(Arc::unwrap_or_clone(root)).into() } else { root })
    }

    /// Groups `positions` into blocks that are independent of each other, as indices into it.
    pub(crate) fn blocks(&self, positions: &[usize]) -> Vec<Vec<usize>> {
        match self.as_diagonal() {
            Some(_) => (0..positions.len()).map(|index| vec![index]).collect(),
            None => decomposition::blocks(positions.len(), |i, j| self.entry(positions[i], positions[j]) != 0.0),
        }
    }
}

fn is_low_rank((dim, columns): (usize, usize)) -> bool {
    2 * columns < dim
}
