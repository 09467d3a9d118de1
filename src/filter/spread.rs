//! A filter's covariance, and whether it has settled.

use std::borrow::Cow;

use ndarray::Array2;

use crate::covariance::Root;
use crate::linalg::tolerance::{self, LASTING_CONDITION, RESIDUE, SETTLED};
use crate::linalg::{self, Real, largest, row};

pub enum Spread<T> {
    Root(Root<T>),
    Matrix(Array2<T>),
}

impl<T: Real> Spread<T> {
    pub fn variance(&self, i: usize) -> f64 {
        match self {
            Self::Root(root) => root.variance(i).to_f64(),
            Self::Matrix(matrix) => matrix[[i, i]].to_f64(),
        }
    }

    pub fn root(&self) -> Cow<'_, Root<T>> {
        match self {
            Self::Root(root) => Cow::Borrowed(root),
            Self::Matrix(matrix) => Cow::Owned(Root::new(
                linalg::cholesky(matrix.clone()).expect("it is well conditioned"),
                tolerance::ROUNDING,
            )),
        }
    }

    /// Whether the two differ only by rounding, so that the same step would keep them so.
    pub fn is_near(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Root(a), Self::Root(b)) => a.residual == b.residual && are_near_roots(&a.values, &b.values),
            (Self::Matrix(a), Self::Matrix(b)) => are_near_matrices(a, b),
            _ => false,
        }
    }
}

/// Whether two triangular roots differ only by rounding: of each row's size, and of its narrowest direction.
pub fn are_near_roots<T: Real>(a: &Array2<T>, b: &Array2<T>) -> bool {
    let share = if T::IS_EXTENDED { RESIDUE } else { SETTLED };
    let is_near = |a: &[T], b: &[T]| {
        let narrowest = a.iter().rfind(|&&entry| entry != T::ZERO).map_or(0.0, |entry| entry.abs());
        let widest = largest(a.iter().map(|entry| entry.abs())).min(LASTING_CONDITION.sqrt() * narrowest);
        a.iter().zip(b).all(|(&a, &b)| (a - b).abs() <= share * widest.max(a.abs()))
    };
    a.dim() == b.dim() && (0..a.nrows()).all(|i| is_near(row(a, i), row(b, i)))
}

/// The same for two symmetric matrices.
pub fn are_near_matrices<T: Real>(a: &Array2<T>, b: &Array2<T>) -> bool {
    let is_near =
        |i: usize, j: usize| (a[[i, j]] - b[[i, j]]).abs() <= SETTLED * a[[i, i]].abs().sqrt() * a[[j, j]].abs().sqrt();
    a.dim() == b.dim() && (0..a.nrows()).all(|i| (0..=i).all(|j| is_near(i, j)))
}
