//! The summed products of deviations, to the accuracy of a QR factorisation.
//!
//! A block of rows whose own sum is well conditioned loses nothing as a matrix, which is fast. Any
//! other block joins a root. While there are fewer rows than variables, they are that root.

use std::mem::take;

use ndarray::{Array1, Array2, Axis};

use super::{Covariance, Root, dense, validate};
use crate::Result;
use crate::linalg::tolerance::NULL_VARIANCE;
use crate::linalg::{self, Real};

/// The sum is `matrix` plus the products of `rows` and of `recent`.
pub struct Scatter<T> {
    matrix: Option<Array2<T>>,
    /// What could be taken from the diagonal of `matrix`; see [`dense::is_padded`].
    floor: Array1<f64>,
    rows: Array2<T>,
    /// Rows that are doubles anyway, and are shortened as such before they join the others.
    recent: Array2<f64>,
}

/// The products of each of some rows with itself.
pub enum Products<T> {
    /// With the least eigenvalue of its correlations.
    Summed(Array2<f64>, f64),
    Of(Array2<T>),
}

impl<T: Real> Products<T> {
    /// In the shortest form that loses nothing.
    pub fn condensed(rows: Array2<T>) -> Self {
        if rows.nrows() <= rows.ncols() || T::IS_EXTENDED {
            return Self::Of(linalg::shortened(rows));
        }
        let rows: Array2<f64> = linalg::convert(rows);
        let sum = linalg::gram(&rows.t());
        match dense::least_eigenvalue(&sum) {
            Some(least) => Self::Summed(sum, least),
            None => Self::Of(linalg::convert(linalg::cholesky_qr(&rows, &sum))),
        }
    }
}

impl<T: Real> Scatter<T> {
    pub fn new(dim: usize) -> Self {
        Self { matrix: None, floor: Array1::zeros(dim), rows: Array2::zeros((0, dim)), recent: Array2::zeros((0, dim)) }
    }

    pub fn add<U: Real>(&mut self, products: Products<U>) {
        let dim = self.floor.len();
        match products {
            Products::Summed(sum, least) => {
                self.floor.scaled_add(least, &sum.diag());
                let total = |matrix: Array2<T>| linalg::mapped(&sum, |i, j, added| matrix[[i, j]] + added.into());
                self.matrix = Some(self.matrix.take().map(total).unwrap_or_else(|| linalg::convert(sum)));
            }
            Products::Of(rows) if T::IS_EXTENDED && !U::IS_EXTENDED => {
                append(&mut self.recent, linalg::convert(rows));
                if self.recent.nrows() > 16 * dim {
                    append(&mut self.rows, linalg::convert(linalg::shortened(take(&mut self.recent))));
                }
            }
            Products::Of(rows) => append(&mut self.rows, linalg::convert(rows)),
        }
        if self.rows.nrows() > 2 * dim + 64 {
            self.rows = linalg::shortened(take(&mut self.rows));
        }
    }

    /// As if each row so far had been multiplied by this power of two.
    pub fn scale_rows(&mut self, scale: f64) {
        self.matrix.iter_mut().flatten().for_each(|entry| *entry = entry.scaled(scale * scale));
        self.floor *= scale * scale;
        self.rows.mapv_inplace(|entry| entry.scaled(scale));
        self.recent *= scale;
    }

    /// The sum times `scale`, or its principal part of some `rank`. `error` gives that of a column's values on this
    /// scale, from its standard deviation.
    pub fn covariance(
        mut self,
        scale: T,
        error: impl Fn(usize, f64) -> f64,
        rank: Option<usize>,
    ) -> Result<Covariance> {
        append(&mut self.rows, linalg::convert(take(&mut self.recent)));
        let rows = take(&mut self.rows);
        match (self.as_matrix(&rows, scale)?, rank) {
            (Some(matrix), None) => Ok(matrix),
            (Some(matrix), Some(rank)) => matrix.root::<T>().expanded()?.principal_part(rank),
            (None, None) => self.root_with(rows, scale, error)?.finish(),
            (None, Some(rank)) => self.root_with(rows, scale, error)?.principal_part(rank),
        }
    }

    /// The same as a matrix, if that is well conditioned.
    fn as_matrix(&self, rows: &Array2<T>, scale: T) -> Result<Option<Covariance>> {
        let Some(matrix) = &self.matrix else { return Ok(None) };
        let mut total = if rows.is_empty() { Array2::zeros(matrix.dim()) } else { linalg::gram(&rows.t()) };
        linalg::for_each_row(&mut total, |i, row| {
            row.iter_mut().zip(linalg::row(matrix, i)).for_each(|(entry, &added)| *entry = (*entry + added) * scale);
        });
        validate::finite(total.diag(), "variance")?;
        let total = dense::rounded(total);
        let is_padded = dense::is_padded(total.nrows(), |i| self.floor[i] * scale.to_f64(), |i| total[[i, i]]);
        Ok((is_padded || dense::is_well_conditioned(&total)).then(|| Covariance::of_matrix(total)))
    }

    fn root_with(self, mut rows: Array2<T>, scale: T, error: impl Fn(usize, f64) -> f64) -> Result<Root<T>> {
        if let Some(matrix) = self.matrix {
            let root = Covariance::of_matrix(linalg::convert(matrix)).root().expanded()?;
            append(&mut rows, linalg::transposed(&root.values));
        }
        // The errors are those of whole columns, so a narrow direction must not be spread over many entries.
        let mut root =
            Root::new(linalg::scale_rows(linalg::transposed(&linalg::shortened(rows)), |_| scale.sqrt()), 0.0);
        for (i, sd) in linalg::row_norms(&root.values).into_iter().enumerate() {
            // However coarse a column is, no more of it is dropped than a matrix would count as zero.
            linalg::row_mut(&mut root.errors, i).fill(error(i, sd).min(NULL_VARIANCE.sqrt() * sd));
        }
        Ok(root)
    }
}

fn append<T: Real>(rows: &mut Array2<T>, more: Array2<T>) {
    if more.nrows() > 0 {
        *rows = if rows.nrows() == 0 { more } else { linalg::join(Axis(0), [rows, &more]) };
    }
}
