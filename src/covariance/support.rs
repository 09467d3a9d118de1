//! The support of a singular covariance: the relations that fix some variables, and how far a point may stray.

use ndarray::{Array1, Array2, Axis, s};

use super::Root;
use crate::linalg::{self, DoubleDouble, Real, tolerance};

/// dependent = weights · independent
#[derive(Clone)]
pub struct Support<T> {
    /// A position past the variables is a combination of the pool, which has no weight.
    pub independent: Vec<usize>,
    pub dependent: Vec<usize>,
    weights: Array2<T>,
    /// How far each may be off: by its slack, and by its errors for each unit of z.
    pub slack: Vec<f64>,
    pub errors: Array2<f64>,
    /// The same errors of the independent ones, which reach it through the weights.
    pivot_errors: Array2<f64>,
}

/// A dependent variable that is not where the independent ones put it.
#[derive(Clone, Copy, Debug)]
pub struct Violation {
    pub point: usize,
    pub position: usize,
    /// Its value minus the one that it should have.
    pub excess: f64,
}

/// rows · lower⁻¹. A weight that is only rounding would tilt the support, and in mixed units by any amount.
pub fn weights<T: Real>(rows: &Array2<T>, error: impl Fn(usize, usize) -> f64 + Sync, lower: &Array2<T>) -> Array2<T> {
    let (mut weights, pivots) =
        (linalg::divide_by_lower(linalg::copied(rows), lower), lower.diag().mapv(Real::abs).to_vec());
    linalg::for_each_row(&mut weights, |k, weights| {
        if (0..weights.len()).any(|j| weights[j] != T::ZERO && weights[j].abs() * pivots[j] <= error(k, j)) {
            weights.copy_from_slice(linalg::row(rows, k));
            substitute(weights, lower, |j, part| tolerance::zero_within(error(k, j), part) / lower[[j, j]]);
        }
    });
    weights
}

/// Turns a row into its weights, from the last. `weigh` gives each from its part, and the earlier ones count on that.
pub fn substitute<T: Real>(row: &mut [T], lower: &Array2<T>, mut weigh: impl FnMut(usize, T) -> T) {
    for j in (0..row.len()).rev() {
        row[j] = weigh(j, row[j]);
        if let Some((&mut weight, earlier)) = row[..=j].split_last_mut().filter(|(weight, _)| **weight != T::ZERO) {
            linalg::axpy(earlier, -weight, linalg::row(lower, j));
        }
    }
}

impl<T: Real> Support<T> {
    /// For the first `count` rows of a root, in which the rows of `pivots` are the triangle `lower`.
    pub fn of(root: &Root<T>, count: usize, pivots: &[usize], lower: &Array2<T>) -> Self {
        let dependent = crate::variables::complement(count, pivots);
        let Root { values, errors, mut slack, .. } = root.part(&dependent, 0..pivots.len());
        let weights = weights(&values, |k, j| errors[[k, j]], lower);
        for (slack, weights) in slack.iter_mut().zip(weights.rows()) {
            *slack += weights.iter().zip(pivots).map(|(weight, &i)| weight.abs() * root.slack[i]).sum::<f64>();
        }
        let pivot_errors = linalg::rows_of(&root.errors, pivots, 0..pivots.len());
        Self { independent: pivots.to_vec(), dependent, weights, slack, errors, pivot_errors }
    }

    pub fn in_doubles(&self) -> Support<f64> {
        let Self { independent, dependent, weights, slack, errors, pivot_errors } = self.clone();
        Support { independent, dependent, weights: linalg::convert(weights), slack, errors, pivot_errors }
    }

    fn independent_rows<A: Real>(&self, columns: &Array2<A>) -> Array2<A> {
        linalg::by_rows((self.independent.len(), columns.ncols()), |k, row| {
            if self.independent[k] < columns.nrows() {
                row.copy_from_slice(linalg::row(columns, self.independent[k]));
            }
        })
    }

    /// How far each dependent variable is from where the independent ones put it, in each column.
    pub fn excess(&self, columns: &Array2<T>) -> Array2<T> {
        linalg::select_rows(columns, &self.dependent) - linalg::multiply(&self.weights, &self.independent_rows(columns))
    }

    /// The largest excess that these errors in the variables could cause, with those of the
    /// relations themselves at the `whitened` points.
    pub fn excess_bound(&self, errors: &Array2<f64>, whitened: &Array2<T>) -> Array2<f64> {
        let z = whitened.slice(s![..self.independent.len(), ..]).mapv(Real::abs);
        let independent = self.independent_rows(errors) + linalg::multiply(&self.pivot_errors, &z);
        linalg::select_rows(errors, &self.dependent)
            + linalg::multiply(&self.weights.mapv(Real::abs), &independent)
            + linalg::multiply(&self.errors, &z)
    }

    /// The same at the centre, for one error in each variable.
    pub fn central_excess_bound(&self, errors: impl IntoIterator<Item = f64>) -> Array1<f64> {
        let errors = linalg::column(errors);
        self.excess_bound(&errors, &Array2::zeros(errors.dim())).remove_axis(Axis(1))
    }

    /// For each point with an `excess` that its `errors` and its `whitened` place do not explain, the first variable that has one.
    pub fn violations(
        &self,
        excess: &Array2<T>,
        errors: &Array2<f64>,
        whitened: &Array2<T>,
        centre: &[T],
    ) -> Vec<Violation> {
        let beyond = |bounds: Array2<f64>| {
            let stray = |point: usize| {
                let is_within = |k: usize| excess[[k, point]].abs() <= bounds[[k, point]] + self.slack[k];
                let k = (0..excess.nrows()).find(|&k| !is_within(k))?;
                Some(Violation { point, position: self.dependent[k], excess: excess[[k, point]].to_f64() })
            };
            Vec::from_iter((0..excess.ncols()).filter_map(stray))
        };
        // A variable's own error is mostly enough, and costs no product.
        let suspects = beyond(linalg::select_rows(errors, &self.dependent));
        if suspects.is_empty() {
            return suspects;
        }
        let mut bounds = self.excess_bound(errors, whitened);
        for (k, &i) in
            self.dependent.iter().enumerate().filter(|&(k, _)| linalg::max_abs(linalg::row(&self.weights, k)) == 0.0)
        {
            let least = tolerance::constant_error(centre[i].to_f64());
            bounds.row_mut(k).mapv_inplace(|bound| bound.max(least));
        }
        beyond(bounds)
    }

    /// Turns rows of coefficients on the excesses into coefficients on all `count` variables.
    pub fn coefficients(&self, rows: &Array2<T>, count: usize) -> Array2<T> {
        let through = linalg::multiply(rows, &self.weights);
        linalg::by_rows((rows.nrows(), count), |row, all| {
            self.dependent.iter().zip(linalg::row(rows, row)).for_each(|(&i, &weight)| all[i] = weight);
            let others = self.independent.iter().zip(linalg::row(&through, row)).filter(|&(&i, _)| i < count);
            others.for_each(|(&i, &weight)| all[i] = -weight);
        })
    }

    /// A row of coefficients on all `count` variables for each relation.
    pub fn relations(&self, count: usize) -> Array2<T> {
        self.coefficients(&linalg::identity(self.dependent.len()), count)
    }

    /// The coefficients on all `count` variables of the relation that fixes the one at this `position`.
    pub fn relation(&self, position: usize, count: usize) -> Array1<T> {
        let picked = linalg::column(self.dependent.iter().map(|&i| T::from(f64::from(i == position))));
        self.coefficients(&linalg::transposed(&picked), count).remove_axis(Axis(0))
    }

    /// What the tilt of the support adds to the log determinant: log det(I + WᵀW).
    pub fn log_tilt(&self) -> DoubleDouble {
        if linalg::max_abs(linalg::slice(&self.weights)) == 0.0 {
            return DoubleDouble::ZERO;
        }
        // det(I + WᵀW) = det(I + WWᵀ), so take the smaller.
        let is_wide = self.weights.nrows() < self.weights.ncols();
        let short = if is_wide { self.weights.clone() } else { linalg::transposed(&self.weights) };
        let rows = linalg::join(Axis(1), [&linalg::identity(short.nrows()), &short]);
        let lower = linalg::lower_triangle(rows.mapv_into(|entry| entry.scaled(tolerance::HEADROOM.recip())));
        DoubleDouble::ln_product(lower.diag().iter().flat_map(|&entry| [entry.into(), tolerance::HEADROOM.into()]))
            .scaled(2.0)
    }
}
