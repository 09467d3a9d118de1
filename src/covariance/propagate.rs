//! The covariance of linear combinations plus independent noise.

use ndarray::{Array2, Axis};

use super::doubt::Doubt;
use super::{Covariance, Root, check_entries, check_matrix_size, root};
use crate::linalg::tolerance::{self, CLEAR_OF_ERROR, DROPPING_MARGIN, FAST_RANGE};
use crate::linalg::{self, Real, Stored, in_precision};
use crate::{Result, parallel};

impl<T: Real> Root<T> {
    /// A x, after x itself if `append`.
    pub fn propagate(&self, matrix: &Array2<T>, append: bool) -> Result<Self> {
        let (dim, width) = self.values.dim();
        let mut outputs = self.combined(matrix);
        // The residual of a variable that the matrix reads is no longer its own.
        let is_read =
            |&i: &usize| self.residual[i] != T::ZERO && matrix.column(i).iter().any(|&entry| entry != T::ZERO);
        let read = Vec::from_iter((0..dim).filter(is_read));
        if !read.is_empty() {
            let (sd, error) =
                (Vec::from_iter(read.iter().map(|&i| self.residual[i].sqrt())), root::input_error(matrix));
            let shared = linalg::by_rows((matrix.nrows(), read.len()), |k, row| {
                let weights = linalg::row(matrix, k);
                row.iter_mut().zip(read.iter().zip(&sd)).for_each(|(entry, (&i, &sd))| *entry = weights[i] * sd);
            });
            outputs = outputs.plus(Self::new(shared, error));
        }
        if !append {
            return Ok(outputs);
        }
        check_entries(dim, outputs.width())?;
        let mut joint = self.stacked(&outputs);
        for (i, column) in read.into_iter().zip(width..) {
            joint.set((i, column), self.residual[i].sqrt());
            joint.residual[i] = T::ZERO;
        }
        Ok(joint)
    }

    /// `matrix` times the values, without the residual.
    pub fn combined(&self, matrix: &Array2<T>) -> Self {
        let weighted = |each: &[f64]| {
            let sum = |i: usize| linalg::row(matrix, i).iter().zip(each).map(|(entry, each)| entry.abs() * each).sum();
            parallel::map(linalg::ENTRY_WORK * matrix.len(), (0..matrix.nrows()).collect(), sum)
        };
        let mut values = linalg::multiply(matrix, &self.values);
        let bounds = linalg::row_bounds(&self.values, &self.errors, matrix.nrows(), 0);
        let errors = if let Some(bounds) = bounds.filter(|bounds| !self.knows_narrow_directions(bounds)) {
            let mut bounds: Vec<f64> = weighted(&bounds);
            bounds.iter_mut().filter(|bound| !bound.is_finite()).for_each(|bound| *bound = 0.0);
            linalg::for_each_row(&mut values, |i, row| {
                if linalg::norm(row) <= bounds[i] {
                    row.fill(T::ZERO);
                }
            });
            linalg::by_rows(values.dim(), |i, row| row.fill(bounds[i]))
        } else {
            let own = root::input_error(matrix);
            let before = linalg::mapped(&self.values, |i, j, value| self.errors[[i, j]].max(own * value.abs()));
            let errors = linalg::multiply(&matrix.mapv(Real::abs), &before);
            // Rotations leave some of the errors of large entries in the small ones. They also leave each column a row
            // that ends in it, so that only a relation can cancel in every column.
            let leeway = if linalg::pivot_rows(&self.values).len() == self.width() { CLEAR_OF_ERROR } else { 1.0 };
            linalg::for_each_row(&mut values, |i, row| drop_rounding(row, linalg::row(&errors, i), leeway));
            errors
        };
        let has_slack = self.slack.iter().any(|&slack| slack > 0.0);
        let slack = if has_slack { weighted(&self.slack) } else { vec![0.0; matrix.nrows()] };
        Self { slack, rounding: self.rounding, ..Self::with_errors(values, errors) }
    }

    /// Whether each entry has digits of its own, and a row ends in a direction that is too narrow for the largest of
    /// these `bounds`. Under that, the next elimination would drop parts of it.
    fn knows_narrow_directions(&self, bounds: &[f64]) -> bool {
        let last = |i: usize| linalg::row(&self.values, i).iter().rfind(|&&value| value != T::ZERO);
        let least = FAST_RANGE * linalg::max_abs(bounds);
        (0..self.dim()).filter_map(last).any(|last| last.abs() < least)
            && self.values.iter().zip(&self.errors).all(|(value, error)| value.abs() >= CLEAR_OF_ERROR * error)
    }

    fn scaled(mut self, factor: T) -> Self {
        self.values.mapv_inplace(|value| value * factor);
        self.errors *= factor.abs();
        self.residual.iter_mut().for_each(|variance| *variance = *variance * factor * factor);
        self.slack.iter_mut().for_each(|slack| *slack *= factor.abs());
        self
    }
}

impl Covariance {
    /// factor² Σ + noise
    pub(crate) fn scaled_plus(&self, factor: f64, noise: Option<&Self>) -> Result<Self> {
        let noise = noise.filter(|noise| !noise.is_zero());
        let operands = Vec::from_iter([self].into_iter().chain(noise));
        if factor.abs() == 1.0 && noise.is_none() {
            return Ok(self.clone());
        }
        in_precision!(operands.iter().all(|operand| operand.affords_extended()), T => {
            let is_padded = !T::IS_EXTENDED && noise.is_some_and(|noise| self.has_padded_sum(factor, noise));
            if is_padded || Self::prefer_matrices::<T>(&operands) {
                let scaled = linalg::mapped(&*self.matrix()?, |_, _, entry| T::from(entry) * factor * factor);
                let doubt = |share| Doubt { share, own: vec![0.0; self.dim()], through: Array2::zeros((0, 0)), positions: Vec::new() };
                let doubt = (!is_padded).then(|| Doubt::share(&operands)).flatten().map(doubt);
                return Self::of_computed_matrix(with_noise(scaled, noise)?, doubt);
            }
            let scaled = self.root::<T>().scaled(T::from(factor));
            noise.into_iter().fold(scaled, |sum, noise| sum.plus(noise.root())).finish()
        })
    }

    /// A Σ Aᵀ + noise; or if `append`, the joint covariance of x and A x + noise.
    pub(crate) fn propagate(&self, matrix: &Stored, noise: Option<&Self>, append: bool) -> Result<Self> {
        let ((count, dim), width) = (matrix.dim(), self.shape().1.max(noise.map_or(0, |noise| noise.shape().1)));
        let is_extended = linalg::affords_extended(count.max(dim), width.max(count.min(dim)));
        in_precision!(is_extended, T => {
            let matrix = matrix.to::<T>();
            if let Some(positions) = as_selection(&matrix).filter(|_| !append) {
                return self.select(&positions).scaled_plus(1.0, noise);
            }
            if self.is_unresolved() {
                return self.propagate_matrix(&matrix, noise, append);
            }
            let outputs = self.root::<T>().propagate(&matrix, append)?;
            let before = Root::zeros(outputs.dim() - count, 0);
            noise.into_iter().fold(outputs, |sum, noise| sum.plus(before.stacked(&noise.root()))).finish()
        })
    }

    /// For a matrix that has no root.
    pub(super) fn propagate_matrix<T: Real>(
        &self,
        matrix: &Array2<T>,
        noise: Option<&Self>,
        append: bool,
    ) -> Result<Self> {
        let (own, sd) = (self.matrix()?, self.sd());
        let own = linalg::borrowed::<f64, T>(&own);
        check_matrix_size(matrix.nrows() + if append { self.dim() } else { 0 })?;
        let cross = linalg::multiply(matrix, &own);
        let mut outputs = with_noise(linalg::symmetric_product(&cross, matrix), noise)?;
        if append {
            let above = linalg::join(Axis(1), [&own, &linalg::transposed(&cross)]);
            outputs = linalg::join(Axis(0), [&above, &linalg::join(Axis(1), [&cross, &outputs])]);
        }
        let (dim, through) = (outputs.nrows(), linalg::mapped(matrix, |_, j, weight| weight.to_f64() * sd[j]));
        let doubt =
            |share| Doubt { share, own: vec![0.0; dim], through, positions: (dim - matrix.nrows()..dim).collect() };
        Self::of_computed_matrix(outputs, Doubt::share(&[self]).map(doubt))
    }
}

/// Sets to 0 a row that is all rounding, or else the entries that are well within their errors.
fn drop_rounding<T: Real>(row: &mut [T], errors: &[f64], leeway: f64) {
    let most = linalg::max_abs(errors);
    if most.is_finite() && row.iter().zip(errors).all(|(value, error)| value.abs() <= most.min(leeway * error)) {
        return row.fill(T::ZERO);
    }
    row.iter_mut()
        .zip(errors)
        .for_each(|(value, error)| *value = tolerance::zero_within(error / DROPPING_MARGIN, *value));
}

fn with_noise<T: Real>(mut matrix: Array2<T>, noise: Option<&Covariance>) -> Result<Array2<T>> {
    match noise.map(|noise| (noise, noise.as_diagonal())) {
        Some((_, Some(variances))) => {
            matrix.diag_mut().iter_mut().zip(variances).for_each(|(own, &added)| *own += added.into())
        }
        Some((noise, None)) => matrix.zip_mut_with(&*noise.matrix()?, |entry, &added| *entry += added.into()),
        None => {}
    }
    Ok(matrix)
}

/// The variables that the rows pick, if each picks another.
fn as_selection<T: Real>(matrix: &Array2<T>) -> Option<Vec<usize>> {
    let mut is_picked = vec![false; matrix.ncols()];
    let pick = |i: usize| {
        let mut used = linalg::row(matrix, i).iter().enumerate().filter(|(_, entry)| **entry != T::ZERO);
        let (position, _) = used.next().filter(|(_, entry)| **entry == T::ONE && used.next().is_none())?;
        (!std::mem::replace(&mut is_picked[position], true)).then_some(position)
    };
    (0..matrix.nrows()).map(pick).collect()
}
