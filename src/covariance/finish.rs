//! The one way back from a root to a covariance, which owns all clean-up.

use ndarray::Array2;

use super::factor::Factor;
use super::{Covariance, Root, check_entries, dense, is_low_rank};
use crate::linalg::tolerance::{self, EVIDENT_MARGIN, HARMLESS, ROUNDING, SUPPORT_WIDTH};
use crate::linalg::{self, Real};
use crate::{Error, MAX_MATRIX_VARIABLES, Result};

impl<T: Real> Root<T> {
    /// Sets to zero a variance that has decayed out of the range of doubles, and fails if one has grown out of it.
    /// What a matrix of few digits fixes is no constant, but keeps a variance of about their rounding.
    fn keep_in_range(&mut self) -> Result<Vec<f64>> {
        let dim = self.dim();
        let in_range = |i: usize| match self.variance(i).to_f64() {
            variance if !variance.is_finite() => Err(Error::Overflow { what: "variance", variable: i.into() }),
            variance if variance < f64::MIN_POSITIVE => {
                self.values.row_mut(i).fill(T::ZERO);
                let left = if self.rounding > HARMLESS { (self.slack[i] / EVIDENT_MARGIN).powi(2) } else { 0.0 };
                self.residual[i] = tolerance::zero_within(f64::MIN_POSITIVE, left).into();
                Ok(self.residual[i].to_f64())
            }
            variance => Ok(variance),
        };
        (0..dim).map(in_range).collect()
    }

    /// As the next step would read it from a file: with no memory of how it was computed, but for the number of
    /// `rotations` in doubles that a relation has to outlast.
    pub fn into_stored(mut self, rotations: usize) -> Result<Self> {
        let width = SUPPORT_WIDTH.max(EVIDENT_MARGIN * self.rounding.sqrt());
        for (i, variance) in self.keep_in_range()?.into_iter().enumerate() {
            self.slack[i] = if self.is_approximate() { self.slack[i].min(width * variance.sqrt()) } else { 0.0 };
        }
        self.values.mapv_inplace(|value| if value.abs() < f64::MIN_POSITIVE { T::ZERO } else { value });
        let Self { values, errors, .. } = match rotations {
            0 => Self::new(self.values, ROUNDING),
            _ => Self::of_rotated(self.values, tolerance::walk_error(rotations)),
        };
        Ok(Self { values, errors, ..self })
    }

    /// The covariance to keep: a low rank as it is, a matrix if that holds everything, and else a matrix with its factor.
    pub fn finish(mut self) -> Result<Covariance> {
        let varying = self.keep_in_range()?.into_iter().filter(|&variance| variance > 0.0).count();
        let (dim, width) = self.values.dim();
        let is_small = linalg::affords_extended(dim, dim);
        let has_residual = self.residual.iter().any(|&variance| variance != T::ZERO);
        let stays_low = is_low_rank((dim, width)) && (has_residual || !self.is_approximate());
        if stays_low || width == 0 || dim > MAX_MATRIX_VARIABLES {
            check_entries(dim, width)?;
            let root = self.with_clean_relations();
            let matrix = (is_small && width > 0).then(|| root.matrix());
            return Ok(root.into_factor(matrix));
        }
        if T::IS_EXTENDED && !is_small {
            return self.cast::<f64>().finish();
        }
        let mut plain = (has_residual || width >= varying).then(|| self.matrix());
        if let Some(matrix) = plain.take_if(|matrix| dense::is_well_conditioned(matrix)) {
            return Ok(Covariance::of_matrix(matrix));
        }
        let root = self.expanded()?.triangular();
        let matrix = plain.filter(|_| !T::IS_EXTENDED && root.width() == varying).unwrap_or_else(|| root.matrix());
        // Without a factor, the next step finds the relations anew, and as leniently.
        let alone = root.is_approximate().then(|| Covariance::of_matrix(matrix.clone()));
        Ok(alone.filter(|alone| alone.shows_rank(root.width())).unwrap_or_else(|| root.into_factor(Some(matrix))))
    }

    /// Only variables without a residual can have a relation. It must hold to each entry's digits, to outlast the errors.
    pub fn with_clean_relations(mut self) -> Self {
        if self.residual.iter().all(|&variance| variance == T::ZERO) {
            return self.triangular();
        }
        let exact = Vec::from_iter((0..self.dim()).filter(|&i| T::IS_EXTENDED && self.residual[i] == T::ZERO));
        let part = self.part(&exact, 0..self.width());
        if let Some(support) = part.clone().eliminate(exact.len()).0.support {
            for ((k, j), &excess) in support.excess(&part.values).indexed_iter() {
                let place = (exact[support.dependent[k]], j);
                if self.values[place] != T::ZERO {
                    self.values[place] = tolerance::zero_within(self.errors[place], self.values[place] - excess);
                }
            }
        }
        self
    }

    pub fn matrix(&self) -> Array2<f64> {
        let mut matrix = linalg::gram(&self.values);
        matrix.diag_mut().iter_mut().zip(&self.residual).for_each(|(variance, &own)| *variance += own);
        dense::rounded(matrix)
    }

    pub(super) fn into_factor(self, matrix: Option<Array2<f64>>) -> Covariance {
        let residual = self.residual.iter().map(|variance| variance.to_f64()).collect();
        Covariance::of_factor(Factor { columns: linalg::convert(self.values), residual, matrix, is_fitted: false })
    }
}
