//! A covariance held as F Fᵀ + diag(residual): diagonal, of low rank, or a root that holds more than a matrix can.

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::Array2;

use super::{Covariance, Root, Storage, affords_extended, check_matrix_size, dense};
use crate::Result;
use crate::linalg::tolerance::ROUNDING;
use crate::linalg::{self, Real, in_precision};

#[derive(Clone, Debug, Default)]
pub struct Factor {
    pub columns: Array2<f64>,
    pub residual: Vec<f64>,
    /// The same covariance with the digits that it was read or computed with.
    pub matrix: Option<Array2<f64>>,
    /// Whether it comes from the rows of a table, whose rounding is in its small entries too.
    pub is_fitted: bool,
}

impl Covariance {
    pub(super) fn of_variances(variances: Vec<f64>) -> Self {
        let columns = Array2::zeros((variances.len(), 0));
        Self(Storage::Factor(Arc::new(Factor { columns, residual: variances, ..Factor::default() })))
    }

    pub(crate) fn into_fitted(mut self) -> Self {
        if let Storage::Factor(factor) = &mut self.0
            && !factor.is_fitted
        {
            Arc::make_mut(factor).is_fitted = true;
        }
        self
    }

    /// Columns that are all zero go, and so do all of them if no two variables share one.
    pub(super) fn of_factor(mut factor: Factor) -> Self {
        let (dim, width) = factor.columns.dim();
        let mut users = vec![0_usize; width];
        for i in 0..dim {
            users
                .iter_mut()
                .zip(linalg::row(&factor.columns, i))
                .for_each(|(count, &entry)| *count += usize::from(entry != 0.0));
        }
        if users.iter().all(|&count| count < 2) || factor.matrix.as_ref().is_some_and(dense::is_diagonal) {
            return Self::of_variances((0..dim).map(|i| factor.entry(i, i)).collect());
        }
        if users.contains(&0) {
            let used = Vec::from_iter((0..width).filter(|&j| users[j] > 0));
            factor.columns = linalg::select_columns(&factor.columns, &used);
        }
        Self(Storage::Factor(Arc::new(factor)))
    }
}

impl Factor {
    pub fn entry(&self, i: usize, j: usize) -> f64 {
        let own = if i == j { self.residual[i] } else { 0.0 };
        match &self.matrix {
            Some(matrix) => matrix[[i, j]],
            None if self.columns.ncols() == 0 => own,
            None => (linalg::exact_dot(linalg::row(&self.columns, i), linalg::row(&self.columns, j)) + own).to_f64(),
        }
    }

    pub fn matrix(&self) -> Result<Cow<'_, Array2<f64>>> {
        if let Some(matrix) = &self.matrix {
            return Ok(Cow::Borrowed(matrix));
        }
        let (dim, width) = self.columns.dim();
        check_matrix_size(dim)?;
        if width == 0 {
            return Ok(Cow::Owned(Array2::from_diag(&ndarray::aview1(&self.residual))));
        }
        let mut matrix = in_precision!(linalg::affords_extended(dim, dim.max(width)), T => {
            dense::rounded(linalg::gram::<T>(&linalg::borrowed(&self.columns)))
        });
        (0..dim).for_each(|i| matrix[[i, i]] = self.entry(i, i));
        Ok(Cow::Owned(matrix))
    }

    /// Whether the residual alone keeps the matrix well conditioned.
    pub fn is_padded(&self) -> bool {
        dense::is_padded(self.residual.len(), |i| self.residual[i], |i| self.entry(i, i))
    }

    pub fn has_residual(&self) -> bool {
        self.residual.iter().any(|&variance| variance > 0.0)
    }

    /// The factor to write beside the `matrix`, if that needs one.
    pub fn beside(&self, matrix: &Array2<f64>) -> Option<Cow<'_, Array2<f64>>> {
        let (dim, width) = self.columns.dim();
        let is_plain = width <= dim && !self.has_residual();
        if is_plain && self.matrix.is_some() {
            return Some(Cow::Borrowed(&self.columns));
        }
        if width == 0 || self.is_padded() || dense::is_well_conditioned(matrix) {
            return None;
        }
        if is_plain {
            return Some(Cow::Borrowed(&self.columns));
        }
        in_precision!(linalg::affords_extended(dim, dim), T => {
            Some(Cow::Owned(linalg::convert(self.root::<T>().expanded().ok()?.triangular().values)))
        })
    }

    pub fn select(&self, positions: &[usize]) -> Covariance {
        let part = Self {
            columns: linalg::select_rows(&self.columns, positions),
            residual: positions.iter().map(|&i| self.residual[i]).collect(),
            matrix: self.matrix.as_ref().map(|matrix| linalg::submatrix(matrix, positions, positions)),
            is_fitted: self.is_fitted,
        };
        match part.matrix {
            Some(matrix) if !super::is_low_rank(part.columns.dim()) && dense::is_well_conditioned(&matrix) => {
                Covariance::of_matrix(matrix)
            }
            _ => Covariance::of_factor(part),
        }
    }

    pub fn root<T: Real>(&self) -> Root<T> {
        let (values, (dim, width)) = (linalg::copied(&self.columns), self.columns.dim());
        let mut root = match () {
            () if self.is_fitted => Root::of_rows(values),
            () if affords_extended(dim, width) => Root::new(values, ROUNDING),
            () => Root::of_rotated(values, ROUNDING),
        };
        root.residual = self.residual.iter().map(|&variance| variance.into()).collect();
        if let Some(matrix) = self.matrix.as_ref().filter(|_| T::IS_EXTENDED) {
            refine(&mut root, matrix);
        }
        root
    }
}

/// Gives a triangular root the digits past a double's, wherever Cholesky's recurrence on the
/// matrix agrees with it. So a √2 in a file squares to exactly the 2 beside it.
fn refine<T: Real>(Root { values, residual, .. }: &mut Root<T>, matrix: &Array2<f64>) {
    for (column, pivot) in linalg::pivot_rows(values).into_iter().enumerate() {
        for i in std::iter::once(pivot).chain((0..values.nrows()).filter(|&i| i != pivot)) {
            let known =
                linalg::sum_of_products(&linalg::row(values, i)[..column], &linalg::row(values, pivot)[..column]);
            let (left, diagonal) = (T::from(matrix[[i, pivot]]) - known, values[[pivot, column]]);
            let finer = if i == pivot {
                (left - residual[i]).sqrt() * diagonal.to_f64().signum().into()
            } else {
                left / diagonal
            };
            if (finer - values[[i, column]]).abs() <= f64::EPSILON * values[[i, column]].abs() {
                values[[i, column]] = finer;
            }
        }
    }
}
