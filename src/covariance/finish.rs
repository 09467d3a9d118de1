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

    /// A relation must hold to each entry's digits, to outlast the errors. Only variables without a residual can have one.
    pub fn with_clean_relations(self) -> Self {
        if self.residual.iter().all(|&variance| variance == T::ZERO) {
            return self.triangular();
        }
        let may_be_related = |&i: &usize| T::IS_EXTENDED && self.residual[i] == T::ZERO && !self.is_constant(i);
        let (exact, others): (Vec<usize>, Vec<usize>) = (0..self.dim()).partition(may_be_related);
        if exact.len() < 2 {
            return self;
        }
        let (order, all) = ([&exact[..], &others].concat(), 0..self.width());
        let (root, rank) = self.part(&order, all.clone()).triangular_in(exact.len().into());
        if rank < exact.len() { root.part(&linalg::inverse_order(&order), all) } else { self }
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
