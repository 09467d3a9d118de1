//! Moving means within their errors, so that some combinations of them have the values that they should.

use ndarray::Array2;

use super::{Overlap, Root, Update};
use crate::linalg::{self, Real};

/// It observes the combinations exactly, under a prior whose standard deviations are the errors.
pub struct Nudge<T> {
    errors: Vec<f64>,
    update: Update<T>,
}

impl<T: Real> Nudge<T> {
    /// Each row of `matrix` is a combination.
    pub fn new(errors: Vec<f64>, matrix: &Array2<T>) -> Option<Self> {
        let (count, dim) = matrix.dim();
        let prior =
            Root { residual: errors.iter().map(|&error| T::from(error * error)).collect(), ..Root::zeros(dim, 0) };
        let [first, second, keep] = [dim..dim + count, 0..count, 0..dim].map(Vec::from_iter);
        let overlap = Overlap { first: &first, second: &second, keep: &keep };
        let (update, _) = prior.propagate(matrix, true).ok()?.fuse(&Root::zeros(count, 0), &overlap).ok()?;
        Some(Self { errors, update })
    }

    /// The least moves that change the combinations by these `shifts`, unless one would be over its error.
    pub fn moves(&self, shifts: Vec<T>) -> Option<Vec<T>> {
        let moves = Vec::from_iter(self.update.apply_centred(&linalg::column(shifts)).means);
        moves.iter().zip(&self.errors).all(|(own, &error)| own.abs() <= error).then_some(moves)
    }
}
