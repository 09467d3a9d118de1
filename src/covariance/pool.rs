//! Variables with a residual of their own, which keep a low rank low when they are observed.
//!
//! However many they are, they say no more about z than a few combinations of them do, and what
//! those leave over is plain noise.

use ndarray::Array2;

use super::Root;
use crate::linalg::{self, Real};

#[derive(Clone)]
pub struct Pool<T> {
    members: Vec<usize>,
    pub sd: Vec<T>,
    /// The combinations, as orthonormal rows over the standardised members.
    basis: Array2<T>,
}

impl<T: Real> Pool<T> {
    /// Also gives the root of the combinations, with a new column for the noise of each.
    pub fn of(root: &Root<T>, members: Vec<usize>) -> (Self, Root<T>) {
        let sd = Vec::from_iter(members.iter().map(|&i| root.residual[i].sqrt()));
        let mut standard = Root::zeros(members.len(), root.width());
        members.iter().enumerate().for_each(|(k, &i)| standard.put((k, 0), T::ONE / sd[k], root, i));
        let basis =
            linalg::orthonormal_rows(&linalg::transposed(&standard.values), linalg::transposed(&standard.errors));
        let combinations = standard.combined(&basis).plus(Root::new(linalg::identity(basis.nrows()), 0.0));
        (Self { members, sd, basis }, combinations)
    }

    pub fn in_doubles(&self) -> Pool<f64> {
        let sd = self.sd.iter().map(|sd| sd.to_f64()).collect();
        Pool { members: self.members.clone(), sd, basis: linalg::copied(&self.basis) }
    }

    /// The combinations of each column, and what they leave over.
    pub fn split(&self, columns: &Array2<T>) -> (Array2<T>, Array2<T>) {
        let mut leftover = linalg::scale_rows(linalg::select_rows(columns, &self.members), |k| T::ONE / self.sd[k]);
        let combinations = linalg::multiply(&self.basis, &leftover);
        if !self.basis.is_empty() {
            leftover
                .zip_mut_with(&linalg::multiply(&self.basis.t(), &combinations), |own, &explained| *own -= explained);
        }
        (combinations, leftover)
    }

    pub fn combinations(&self) -> usize {
        self.basis.nrows()
    }

    /// Adds coefficients on the combinations to those on `all` variables.
    pub fn add_combined(&self, all: &mut Array2<T>, on_combinations: &Array2<T>) {
        self.add_to(all, &linalg::multiply(on_combinations, &self.basis));
    }

    /// Adds coefficients on the standardised members to those on `all` variables.
    pub fn add_to(&self, all: &mut Array2<T>, on_members: &Array2<T>) {
        let scales = Vec::from_iter(self.sd.iter().map(|&sd| T::ONE / sd));
        linalg::for_each_row(all, |row, all| {
            let terms = self.members.iter().zip(linalg::row(on_members, row)).zip(&scales);
            terms.for_each(|((&i, &weight), &scale)| all[i] += weight * scale);
        });
    }
}
