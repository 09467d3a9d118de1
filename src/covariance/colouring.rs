//! Colouring: from independent standard normals to deviations with a covariance.

use std::sync::Arc;

use ndarray::{Array1, Array2, s};

use super::Covariance;
use crate::Result;
use crate::linalg::{self, Real, in_precision};

/// Each is continuous in the covariance. Eigenvectors or pivoting would reshuffle the draws when
/// two variances swap order.
pub enum Colouring {
    Cholesky(Arc<Array2<f64>>),
    /// The standard deviations times the symmetric root of a singular correlation matrix, in two thin parts.
    Symmetric {
        root: Arc<Array2<f64>>,
        rotation: Array2<f64>,
    },
    /// One normal for each variable, then one for each column.
    LowRank {
        sd: Array1<f64>,
        columns: Array2<f64>,
    },
}

impl Covariance {
    pub(crate) fn colouring(&self) -> Result<Colouring> {
        let has_residual =
            |(columns, residual): &(&Array2<f64>, &[f64])| columns.is_empty() || residual.iter().any(|&own| own > 0.0);
        if let Some((columns, residual)) = self.low_rank().filter(has_residual) {
            return Ok(Colouring::LowRank {
                sd: residual.iter().map(|own| own.sqrt()).collect(),
                columns: columns.clone(),
            });
        }
        let root = in_precision!(self.affords_extended(), T => linalg::shared(&self.triangular_root::<T>()?));
        if root.is_square() {
            return Ok(Colouring::Cholesky(root));
        }
        let sd = linalg::row_norms(&root);
        let rotation = linalg::polar(&linalg::scale_rows(linalg::copied(&root), |i| linalg::reciprocal(sd[i])));
        Ok(Colouring::Symmetric { root, rotation })
    }
}

impl Colouring {
    /// The normals that one draw takes.
    pub fn normals(&self) -> usize {
        match self {
            Self::Cholesky(root) | Self::Symmetric { root, .. } => root.nrows(),
            Self::LowRank { columns, .. } => columns.nrows() + columns.ncols(),
        }
    }

    /// The multiplications for one draw.
    pub fn cost(&self) -> usize {
        match self {
            Self::Cholesky(root) | Self::Symmetric { root, .. } => root.len(),
            Self::LowRank { sd, columns } => sd.len() + columns.len(),
        }
    }

    /// Whether a row's last digits could depend on the rows that are coloured with it.
    pub fn mixes_rows(&self) -> bool {
        !matches!(self, Self::LowRank { columns, .. } if columns.is_empty())
    }

    /// Colours each row.
    pub fn apply(&self, normals: Array2<f64>) -> Array2<f64> {
        match self {
            Self::Cholesky(lower) => linalg::multiply_lower(lower, normals.reversed_axes()).reversed_axes(),
            Self::Symmetric { root, rotation } => linalg::multiply(&linalg::multiply(&normals, rotation), &root.t()),
            Self::LowRank { sd, columns } if columns.is_empty() => normals * sd,
            Self::LowRank { sd, columns } => {
                let mut draws = linalg::multiply(&normals.slice(s![.., sd.len()..]), &columns.t());
                ndarray::Zip::from(&mut draws).and(normals.slice(s![.., ..sd.len()])).and_broadcast(sd).for_each(
                    |draw, &z, &sd| {
                        *draw = draw.plus_product(z, sd);
                    },
                );
                draws
            }
        }
    }
}
