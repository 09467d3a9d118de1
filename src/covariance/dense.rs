//! A covariance held as its matrix. Its factors are computed when a verb first asks for them.

use std::sync::{Arc, OnceLock};

use ndarray::Array2;

use super::decomposition::Decomposition;
use super::doubt::Doubt;
use super::pivoted::Doubtful;
use super::{Covariance, Storage, validate};
use crate::Result;
use crate::linalg::tolerance::{self, WELL_CONDITIONED};
use crate::linalg::{self, Real, Stored, in_precision};

#[derive(Debug)]
pub struct Dense {
    pub matrix: Array2<f64>,
    cholesky: OnceLock<Option<Stored>>,
    decomposition: OnceLock<Decomposition>,
}

impl Dense {
    fn affords_extended(&self) -> bool {
        linalg::affords_extended(self.matrix.nrows(), self.matrix.nrows())
    }

    pub fn cholesky(&self) -> Option<&Stored> {
        let factor = || in_precision!(self.affords_extended(), T => linalg::cholesky::<T>(linalg::copied(&self.matrix)).map(Stored::new));
        self.cholesky.get_or_init(factor).as_ref()
    }

    pub fn decomposition(&self) -> &Decomposition {
        self.decomposition.get_or_init(|| self.decomposed(Doubtful::Kept))
    }

    pub fn decomposed(&self, doubtful: Doubtful) -> Decomposition {
        in_precision!(self.affords_extended(), T => Decomposition::of::<T, _>(&self.matrix, self.cholesky().map(Stored::to), doubtful))
    }
}

impl Covariance {
    /// A matrix that is known to be valid.
    pub(super) fn of_matrix(matrix: Array2<f64>) -> Self {
        if is_diagonal(&matrix) {
            return Self::of_variances(matrix.diag().to_vec());
        }
        Self(Storage::Dense(Arc::new(Dense { matrix, cholesky: OnceLock::new(), decomposition: OnceLock::new() })))
    }

    /// The result of a verb on matrices, with its `doubt` unless those were well conditioned.
    pub(super) fn of_computed_matrix<T: Real>(computed: Array2<T>, doubt: Option<Doubt>) -> Result<Self> {
        validate::finite(computed.diag(), "variance")?;
        let mut matrix = rounded(computed);
        doubt.iter().for_each(|doubt| doubt.raise_false_zeros(&mut matrix));
        for i in 0..matrix.nrows() {
            if matrix[[i, i]] < f64::MIN_POSITIVE {
                matrix.row_mut(i).fill(0.0);
                matrix.column_mut(i).fill(0.0);
            }
        }
        Ok(match doubt {
            Some(doubt) => doubt.mend(matrix),
            None => Self::of_matrix(matrix),
        })
    }
}

pub fn is_diagonal(matrix: &Array2<f64>) -> bool {
    (1..matrix.nrows()).all(|i| linalg::row(matrix, i)[..i].iter().all(|&entry| entry == 0.0))
}

/// A computed covariance matrix in doubles, with its exact zeros restored.
pub fn rounded<T: Real>(computed: Array2<T>) -> Array2<f64> {
    if !T::IS_EXTENDED {
        return linalg::convert(computed);
    }
    let sd = computed.diag().mapv(|variance| variance.abs().sqrt());
    linalg::mapped(&computed, |i, j, entry| tolerance::without_residue(entry, sd[i] * sd[j]).to_f64())
}

/// The least eigenvalue of the correlations among the variables that vary, if the matrix is well conditioned.
pub fn least_eigenvalue(matrix: &Array2<f64>) -> Option<f64> {
    let varying = Vec::from_iter((0..matrix.nrows()).filter(|&i| matrix[[i, i]] > 0.0));
    let sd = Vec::from_iter(varying.iter().map(|&i| matrix[[i, i]].sqrt()));
    let [least, largest] =
        linalg::extreme_eigenvalues(&linalg::cholesky(linalg::submatrix(matrix, &varying, &varying))?, &sd);
    (WELL_CONDITIONED * least >= largest).then_some(least)
}

/// Whether the matrix alone keeps ten digits of every direction, but for those of its constants.
pub fn is_well_conditioned(matrix: &Array2<f64>) -> bool {
    least_eigenvalue(matrix).is_some()
}

/// Whether that is sure at a glance, for a covariance that is still valid with the `floor` taken from
/// its variances. No direction is narrower than that, and none is wider than all variables together.
pub fn is_padded(dim: usize, floor: impl Fn(usize) -> f64, variance: impl Fn(usize) -> f64) -> bool {
    (0..dim).all(|i| WELL_CONDITIONED / dim as f64 * floor(i) >= variance(i))
}
