//! Properties of a Gaussian: correlations, axes, entropy and intervals.

use ndarray::{Array1, Array2};

use super::Gaussian;
use crate::covariance::{check_matrix_size, round_off};
use crate::error::require;
use crate::linalg::{self, Matrix, Wide};
use crate::special::ChiSquared;
use crate::{Covariance, Kind, Result};

/// A covariance as a rotation of a diagonal one: Σ = Rᵀ diag(variances) R.
#[derive(Clone, Debug)]
pub struct Axes {
    /// The variance along each axis, falling.
    pub variances: Array1<f64>,
    /// One axis per row. Each row's largest entry is positive, except that the last row's sign
    /// makes the determinant +1.
    pub rotation: Array2<f64>,
}

impl Gaussian {
    /// The number of free parameters of the mean and this kind of covariance.
    pub fn parameters(&self) -> usize {
        let dim = self.dim();
        dim + match self.covariance.kind() {
            Kind::Spherical => 1,
            Kind::Diagonal => dim,
            Kind::Full => dim * (dim + 1) / 2,
        }
    }

    /// The entropy in nats, on the support.
    pub fn entropy(&self) -> f64 {
        let whitener = self.covariance.whitener();
        (whitener.log_det() + (Wide::LN_2PI + 1.0) * whitener.rank() as f64).round() / 2.0
    }

    /// The lower and upper ends of the central interval that holds `level` of each variable.
    pub fn interval(&self, level: f64) -> Result<[Array1<f64>; 2]> {
        let reach = self.covariance.sd() * radius(1, level)?;
        Ok([self.mean() - &reach, self.mean() + &reach])
    }

    /// The Mahalanobis radius of the ellipsoid that holds `level`.
    pub fn radius(&self, level: f64) -> Result<f64> {
        radius(self.covariance.rank(), level)
    }
}

fn radius(rank: usize, level: f64) -> Result<f64> {
    require!(0.0 < level && level < 1.0, "a level must lie between 0 and 1, but it is {level}");
    Ok(ChiSquared::new(rank as u64).quantile(level).sqrt())
}

impl Covariance {
    /// The log of the determinant; if singular, of the product of the nonzero eigenvalues.
    pub fn log_det(&self) -> f64 {
        self.whitener().log_det().round()
    }

    /// The correlation matrix, with 0 beside a constant.
    pub fn correlation(&self) -> Result<Array2<f64>> {
        Ok(standardised(&linalg::widen(&*self.matrix()?), 1.0))
    }

    /// The correlation of each pair given all other variables, unless the covariance is singular.
    pub fn partial_correlation(&self) -> Result<Option<Array2<f64>>> {
        // Standardising first keeps the precision from overflowing.
        let sd = self.sd();
        let precision = self.precision_root()?.map(|root| linalg::gram(&linalg::scale_rows(root, |i| sd[i])));
        Ok(precision.map(|precision| standardised(&precision, -1.0)))
    }

    /// The inverse, unless the covariance is singular.
    pub fn precision(&self) -> Result<Option<Array2<f64>>> {
        let Some(root) = self.precision_root()? else { return Ok(None) };
        let precision = linalg::gram(&root);
        crate::covariance::finite(&precision.diag().to_owned(), "precision")?;
        Ok(Some(round_off(&precision)))
    }

    fn precision_root(&self) -> Result<Option<Matrix>> {
        check_matrix_size(self.dim())?;
        Ok((!self.is_singular()).then(|| self.whitener().matrix().reversed_axes()))
    }

    /// An n × rank matrix F with F Fᵀ = Σ. At full rank it is the Cholesky factor.
    pub fn factor(&self) -> Result<Array2<f64>> {
        let mut factor =
            if self.is_singular() { linalg::round(&*self.root()?) } else { linalg::round(&self.cholesky()?) };
        for (mut row, sd) in factor.rows_mut().into_iter().zip(self.sd()) {
            row.mapv_inplace(|entry| linalg::unless_residue(entry, sd));
        }
        Ok(factor)
    }

    /// The principal axes. Each variance has its own relative accuracy, also in mixed units.
    pub fn axes(&self) -> Result<Axes> {
        let dim = self.dim();
        check_matrix_size(dim)?;
        let (variances, mut rotation) = if self.as_diagonal().is_some() {
            let mut order = Vec::from_iter(0..dim);
            order.sort_by(|&a, &b| self.entry(b, b).total_cmp(&self.entry(a, a)));
            let rotation = Array2::from_shape_fn((dim, dim), |(i, j)| f64::from(order[i] == j));
            (order.iter().map(|&i| self.entry(i, i)).collect(), rotation)
        } else {
            let svd = linalg::svd(self.root()?.as_ref());
            let variances = svd.values.mapv(|value| value * value);
            crate::covariance::finite(&variances, "largest axis")?;
            let rest = if self.is_singular() { linalg::complete_basis(&svd.left) } else { Matrix::zeros((0, dim)) };
            let variances = Array1::from_shape_fn(dim, |i| variances.get(i).map_or(0.0, |variance| variance.round()));
            let mut rotation = linalg::round(&linalg::stack(&[&svd.left, &rest]));
            let sd = self.sd();
            for ((i, j), entry) in rotation.indexed_iter_mut() {
                // In mixed units a tiny entry still matters, to the wider of variable and axis.
                let (axis, variable) = (variances[i].sqrt(), sd[j]);
                let ratio = if axis == 0.0 { 1e-6 } else { (axis / variable).min(variable / axis) };
                *entry = linalg::unless_residue(*entry, ratio);
            }
            (variances, rotation)
        };
        for mut axis in rotation.rows_mut() {
            // The margin lets the first of equal entries decide.
            let largest =
                axis.fold(0.0_f64, |best, &next| if next.abs() > best.abs() * (1.0 + 1e-15) { next } else { best });
            axis *= largest.signum();
        }
        if linalg::determinant_is_negative(&rotation) {
            rotation.row_mut(dim - 1).mapv_inplace(|entry| -entry);
        }
        Ok(Axes { variances, rotation })
    }
}

/// The matrix scaled to a diagonal of ones, with `sign` on the other entries.
fn standardised(matrix: &Matrix, sign: f64) -> Array2<f64> {
    let scales = matrix.diag().mapv(|entry| if entry == Wide::ZERO { entry } else { Wide::ONE / entry.sqrt() });
    let mut result = Array2::eye(matrix.nrows());
    for (i, j) in linalg::pairs_below_diagonal(matrix.nrows()) {
        let value = (matrix[[i, j]] * scales[i] * scales[j]).round().clamp(-1.0, 1.0);
        let value = if sign < 0.0 { -linalg::unless_residue(value, 1.0) } else { value };
        (result[[i, j]], result[[j, i]]) = (value, value);
    }
    result
}
