//! Whitening: from variables to independent standard normals, on a support that may be flat.

use ndarray::{Array1, ArrayRef2, Axis, s};

use super::Rank;
use crate::linalg::{self, Matrix, Vector, Wide};

/// Divides variables into independent ones, which it whitens, and dependent ones, which those fix.
pub struct Whitener {
    /// The positions of the independent variables, then of the dependent ones.
    order: Vec<usize>,
    /// The standard deviations, in that order.
    sd: Vec<f64>,
    rank: usize,
    root: Root,
}

enum Root {
    /// The variances of the independent variables. The dependent ones are constants.
    Diagonal(Vector),
    Triangular {
        /// Lower trapezoidal: a row per variable and a column per independent one.
        lower: Matrix,
        /// dependent = weights · independent
        weights: Matrix,
    },
}

/// A dependent variable that is not where the independent ones put it.
pub struct Violation {
    pub position: usize,
    /// Its value minus the one that it should have.
    pub excess: f64,
}

impl Whitener {
    pub(super) fn diagonal(variances: &Vector) -> Self {
        let (mut order, constant): (Vec<_>, Vec<_>) = (0..variances.len()).partition(|&i| variances[i] != Wide::ZERO);
        let (rank, root) = (order.len(), Root::Diagonal(variances.select(Axis(0), &order)));
        order.extend(constant);
        Self { sd: order.iter().map(|&i| variances[i].round().sqrt()).collect(), order, rank, root }
    }

    pub(super) fn triangular(order: Vec<usize>, lower: Matrix) -> Self {
        let rank = lower.ncols();
        let weights = linalg::dependent_weights(&lower);
        Self { order, sd: linalg::row_norms(&lower), rank, root: Root::Triangular { lower, weights } }
    }

    /// Zeroes the weights that are noise. In mixed units they would tilt the support.
    pub(super) fn drop_noise(&mut self, rank: &Rank) {
        if let Root::Triangular { weights, .. } = &mut self.root {
            for ((i, j), weight) in weights.indexed_iter_mut() {
                if weight.size() * self.sd[j] <= rank.noise * self.sd[self.rank + i] {
                    *weight = Wide::ZERO;
                }
            }
        }
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn independent(&self) -> &[usize] {
        &self.order[..self.rank]
    }

    pub fn dependent(&self) -> &[usize] {
        &self.order[self.rank..]
    }

    /// The standard deviation of each variable.
    pub fn sd(&self) -> Array1<f64> {
        linalg::inverse_order(&self.order).into_iter().map(|place| self.sd[place]).collect()
    }

    /// Each variable in terms of the whitened ones.
    pub fn root(&self) -> Matrix {
        let lower = match &self.root {
            Root::Triangular { lower, .. } => lower,
            Root::Diagonal(variances) => &linalg::stack(&[
                &Matrix::from_diag(&variances.mapv(Wide::sqrt)),
                &Matrix::zeros((self.dependent().len(), self.rank)),
            ]),
        };
        lower.select(Axis(0), &linalg::inverse_order(&self.order))
    }

    /// The weights with dependent = weights · independent, unless they are all zero.
    pub fn weights(&self) -> Option<&Matrix> {
        match &self.root {
            Root::Triangular { weights, .. } if weights.iter().any(|&w| w != Wide::ZERO) => Some(weights),
            _ => None,
        }
    }

    /// Whitens each column of deviations from the mean.
    pub fn whiten(&self, columns: &ArrayRef2<Wide>) -> Matrix {
        let independent = columns.select(Axis(0), self.independent());
        match &self.root {
            Root::Diagonal(variances) => linalg::scale_rows(independent, |i| Wide::ONE / variances[i].sqrt()),
            Root::Triangular { lower, .. } => linalg::solve_lower(&lower.slice(s![..self.rank, ..]), &independent),
        }
    }

    pub fn whiten_vector(&self, deviation: &Vector) -> Vector {
        self.whiten(&deviation.view().insert_axis(Axis(1))).remove_axis(Axis(1))
    }

    /// Turns rows of coefficients on the whitened variables into coefficients on all variables.
    pub fn coefficients(&self, rows: &ArrayRef2<Wide>) -> Matrix {
        let independent = match &self.root {
            Root::Diagonal(variances) => rows.to_owned() / &variances.mapv(Wide::sqrt),
            Root::Triangular { lower, .. } => linalg::divide_by_lower(rows, &lower.slice(s![..self.rank, ..])),
        };
        self.in_given_order(&independent, &Matrix::zeros((rows.nrows(), self.dependent().len())))
    }

    /// The whitening as a rank × n matrix.
    pub fn matrix(&self) -> Matrix {
        self.coefficients(&linalg::identity(self.rank))
    }

    /// Like [`Whitener::coefficients`], for the independent variables in units of their sd.
    pub(super) fn standardised_weights(&self, rows: &Matrix) -> Matrix {
        self.coefficients(rows) * linalg::widen(&self.sd())
    }

    /// How far each dependent variable is from where the independent ones put it, for each column.
    pub fn excess(&self, columns: &ArrayRef2<Wide>) -> Matrix {
        let dependent = columns.select(Axis(0), self.dependent());
        match self.weights() {
            Some(weights) => dependent - linalg::multiply(weights, &columns.select(Axis(0), self.independent())),
            None => dependent,
        }
    }

    /// Turns rows of coefficients on the excesses into coefficients on all variables.
    pub fn excess_coefficients(&self, rows: &Matrix) -> Matrix {
        let independent = match self.weights() {
            Some(weights) => -linalg::multiply(rows, weights),
            None => Matrix::zeros((rows.nrows(), self.rank)),
        };
        self.in_given_order(&independent, rows)
    }

    fn in_given_order(&self, independent: &Matrix, dependent: &Matrix) -> Matrix {
        let rows = Vec::from_iter(0..independent.nrows());
        linalg::submatrix(&linalg::beside(&[independent, dependent]), &rows, &linalg::inverse_order(&self.order))
    }

    /// The largest excess that errors of `size(position)` in each variable could cause.
    pub fn excess_bound(&self, size: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut bounds: Vec<f64> = self.dependent().iter().map(|&i| size(i)).collect();
        if let Root::Triangular { weights, .. } = &self.root {
            for ((i, j), weight) in weights.indexed_iter() {
                bounds[i] += weight.size() * size(self.order[j]);
            }
        }
        bounds
    }

    /// Finds a variable that is off the support, if each deviation may be off by its `leeway`.
    pub fn violation(&self, deviation: &Vector, leeway: impl Fn(usize) -> f64) -> Option<Violation> {
        let excess = self.excess(&deviation.view().insert_axis(Axis(1)));
        let checks = self.dependent().iter().zip(excess).zip(self.excess_bound(leeway));
        checks
            .map(|((&position, excess), bound)| (Violation { position, excess: excess.round() }, bound))
            .find(|(violation, bound)| violation.excess.is_nan() || violation.excess.abs() > *bound)
            .map(|(violation, _)| violation)
    }

    /// The log determinant of the covariance of the independent variables.
    pub fn log_det_independent(&self) -> Wide {
        match &self.root {
            Root::Diagonal(variances) => Wide::ln_product(variances.iter().copied()),
            Root::Triangular { lower, .. } => Wide::ln_product(lower.diag().iter().copied()).shift(2.0),
        }
    }

    /// What the dependent variables add to that: log det(I + WᵀW), since they tilt the support.
    pub fn log_det_tilt(&self) -> Wide {
        let Some(weights) = self.weights() else { return Wide::ZERO };
        // det(I + WᵀW) = det(I + WWᵀ), so take the smaller.
        let short = if weights.nrows() < self.rank { weights.clone() } else { weights.t().to_owned() };
        let rows = linalg::beside(&[&linalg::identity(short.nrows()), &short]);
        // Weights may lie next to the largest double, and rotating them needs room.
        const ROOM: f64 = (1_u64 << 32) as f64;
        let lower = linalg::graded_lq(&rows.mapv(|entry| entry.shift(ROOM.recip())), None).lower;
        Wide::ln_product(lower.diag().iter().flat_map(|&entry| [entry, ROOM.into()])).shift(2.0)
    }

    /// The log of the product of the nonzero eigenvalues.
    pub fn log_det(&self) -> Wide {
        self.log_det_independent() + self.log_det_tilt()
    }
}
