//! Filling in blanks through the covariance of the other values, at a cost that goes with those. It may be singular.

use ndarray::Array2;

use crate::Covariance;
use crate::linalg::tolerance::{HARMLESS, LASTING_CONDITION, NULL_VARIANCE, ROUNDING};
use crate::linalg::{self, Real, in_precision};

pub struct Subsets {
    correlation: Array2<f64>,
    sd: Vec<f64>,
    /// Some combinations of the standardised variables, as columns: their weights, their covariances with each
    /// variable, and their variances.
    weights: Array2<f64>,
    cross: Array2<f64>,
    variances: Vec<f64>,
    /// The variables in each exact relation.
    relations: Vec<Vec<usize>>,
}

/// The variables that have values: first those that are independent, with their root, and then those that follow from them.
pub struct Present {
    order: Vec<usize>,
    lower: Array2<f64>,
    below: Array2<f64>,
}

impl Subsets {
    /// Unless a narrow direction would magnify the rounding of what is filled in. Each row of `weights` is a combination.
    pub fn of(covariance: &Covariance, weights: &Array2<f64>) -> Option<Self> {
        let (matrix, sd) = (covariance.as_matrix().ok()?, covariance.sd().to_vec());
        let correlation = matrix.shows_rank(covariance.rank()).then(|| matrix.correlation().ok())??;
        let weights = linalg::scale_rows(linalg::transposed(weights), |i| sd[i]);
        let cross = linalg::multiply(&correlation, &weights);
        let variances = (&cross * &weights).sum_axis(ndarray::Axis(0)).to_vec();
        let relations = in_precision!(covariance.affords_extended(), T => {
            let all = covariance.whitener::<T>().support.map(|support| support.relations(sd.len())).unwrap_or_default();
            Vec::from_iter(all.rows().into_iter().map(|own| (0..sd.len()).filter(|&i| own[i] != T::ZERO).collect()))
        });
        Some(Self { correlation, sd, weights, cross, variances, relations })
    }

    /// The root of the variables at these positions, unless they are ill conditioned.
    pub fn present(&self, positions: &[usize]) -> Option<Present> {
        let (varying, constants): (Vec<usize>, Vec<usize>) = positions.iter().partition(|&&i| self.sd[i] > 0.0);
        let (order, root) = linalg::pivoted_cholesky(
            &linalg::submatrix(&self.correlation, &varying, &varying),
            NULL_VARIANCE * LASTING_CONDITION,
        );
        let (order, rank) = (Vec::from_iter(order.into_iter().map(|k| varying[k]).chain(constants)), root.ncols());
        let lower = linalg::block(&root, 0..rank, 0..rank);
        let mut below = linalg::block(&root, rank..varying.len(), 0..rank);
        below = linalg::join(ndarray::Axis(0), [&below, &Array2::zeros((order.len() - varying.len(), rank))]);
        (rank > 0 && linalg::condition_number(&lower, &vec![1.0; rank]) <= LASTING_CONDITION).then_some(Present {
            order,
            lower,
            below,
        })
    }

    /// Writes their conditional mean into the blanks of a point, unless its values may be off the support.
    pub fn fill(&self, Present { order, lower, below }: &Present, point: &mut [f64], centre: &[f64]) -> Option<()> {
        let (independent, dependent) = order.split_at(lower.nrows());
        let z = linalg::solve_lower(
            lower,
            linalg::column(independent.iter().map(|&i| (point[i] - centre[i]) / self.sd[i])),
        );
        let agrees = |(k, &i): (usize, &usize)| {
            let terms = || linalg::row(below, k).iter().zip(&z).map(|(entry, z)| entry * z * self.sd[i]);
            let size = terms().map(f64::abs).sum::<f64>() + centre[i].abs();
            (point[i] - centre[i] - terms().sum::<f64>()).abs() <= ROUNDING * size
        };
        dependent.iter().enumerate().all(agrees).then_some(())?;
        let mut shifts = vec![0.0; point.len()];
        for (&i, weight) in independent.iter().zip(linalg::divide_by_lower(linalg::transposed(&z), lower)) {
            linalg::axpy(&mut shifts, weight, linalg::row(&self.correlation, i));
        }
        for (i, value) in point.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
            *value = centre[i] + self.sd[i] * shifts[i];
        }
        Some(())
    }

    /// The variables that are neither `present`, nor the only blank in a relation.
    fn open(&self, present: &[usize]) -> Vec<usize> {
        let mut open = crate::variables::complement(self.sd.len(), present);
        for relation in &self.relations {
            let mut places = relation.iter().filter_map(|i| open.binary_search(i).ok());
            if let (Some(only), None) = (places.next(), places.next()) {
                open.remove(only);
            }
        }
        open
    }

    /// The standard deviations that are left in the combinations, each with one of `added`, unless their digits cancel.
    pub fn sd(&self, Present { order, lower, .. }: &Present, added: &[f64]) -> Option<Vec<f64>> {
        let explained = linalg::solve_lower(lower, linalg::select_rows(&self.cross, &order[..lower.nrows()]));
        let explained = linalg::column_squares(&[&explained]);
        let unknown = linalg::column_squares(&[&linalg::select_rows(&self.weights, &self.open(order))]);
        let sd = |j: usize| match self.variances[j] - explained[j] + added[j].powi(2) {
            // A weight in a relation may be only rounding, so the variance has to agree.
            _ if unknown[j] == 0.0 && self.variances[j] - explained[j] <= HARMLESS * self.variances[j] => {
                Some(added[j])
            }
            left => (LASTING_CONDITION * left >= self.variances[j]).then(|| left.sqrt()),
        };
        (0..added.len()).map(sd).collect()
    }
}
