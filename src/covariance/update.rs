//! What a fusion does to the means.

use ndarray::Array2;

use super::{Expected, Violation, Whitener};
use crate::linalg::tolerance::{self, input_error};
use crate::linalg::{self, Real};

/// What takes the operands' means to the mean of the result.
#[derive(Clone)]
pub struct Update<T> {
    /// Of the differences.
    pub innovation: Whitener<T>,
    pub explained: Array2<T>,
    pub(super) blends: Vec<Blend<T>>,
    /// The variables that the update fixes, and a row of gains on the differences for each.
    pub(super) determined: Option<(Vec<usize>, Array2<T>)>,
}

/// A shared variable starts from both operands, with these weights. Either could speak for it, but
/// a vague one would cancel every digit.
#[derive(Clone, Copy)]
pub(super) struct Blend<T> {
    pub row: usize,
    pub shared: usize,
    pub weights: [T; 2],
}

/// The means after an update, with a column for each point.
pub struct Updated<T> {
    pub means: Array2<T>,
    pub chi2: Vec<T>,
    /// The first point that is off the support.
    pub violation: Option<Violation>,
}

impl<T: Real> Update<T> {
    pub fn new(innovation: Whitener<T>, explained: Array2<T>) -> Self {
        Self { innovation, explained, blends: Vec::new(), determined: None }
    }

    /// The same in doubles, for many points.
    pub fn for_points(&self) -> Update<f64> {
        let blend =
            |&Blend { row, shared, weights }: &Blend<T>| Blend { row, shared, weights: weights.map(Real::to_f64) };
        Update {
            innovation: self.innovation.for_points(),
            explained: linalg::copied(&self.explained),
            blends: self.blends.iter().map(blend).collect(),
            determined: self.determined.as_ref().map(|(rows, gains)| (rows.clone(), linalg::copied(gains))),
        }
    }

    /// How the means move with the values of an exact observation.
    pub fn slopes(&self) -> Array2<T> {
        self.innovation.coefficients(&self.explained)
    }

    /// How they move with each of the `count` values of any observation, also the means of the shared variables.
    pub fn gains(&self, count: usize) -> Array2<T> {
        self.apply_centred(&linalg::identity(count)).means
    }

    /// For a first operand whose means are all 0.
    pub fn apply_centred(&self, values: &Array2<T>) -> Updated<T> {
        self.apply(&vec![T::ZERO; self.explained.nrows()], &Expected::from_iter(vec![T::ZERO; values.nrows()]), values)
    }

    /// `before` are the means of the kept variables. The shared ones are as `expected` in the first operand, and
    /// have each column of `values` in the second.
    pub fn apply(&self, before: &[T], expected: &Expected<T>, values: &Array2<T>) -> Updated<T> {
        let count = values.ncols();
        let whitened = self.innovation.score(values.clone(), expected);
        let mut starts = linalg::by_rows((before.len(), count), |i, row| row.fill(before[i]));
        for &Blend { row, shared, weights: [own, other] } in &self.blends {
            let pairs = linalg::row_mut(&mut starts, row).iter_mut().zip(linalg::row(values, shared));
            pairs.for_each(|(start, &value)| *start = own * *start + other * value);
        }
        let mut means = linalg::multiply(&self.explained, &whitened.z);
        linalg::slice_mut(&mut means).iter_mut().zip(linalg::slice(&starts)).for_each(|(mean, &start)| *mean += start);
        if T::IS_EXTENDED {
            let terms = linalg::multiply(&self.explained.mapv(Real::abs), &whitened.z.mapv(Real::abs));
            ndarray::Zip::from(&mut means).and(&terms).and(&starts).for_each(|mean, terms, start| {
                *mean = tolerance::without_residue(*mean, terms + start.abs());
            });
        }
        if let Some((rows, gains)) = &self.determined {
            let gaps = linalg::mapped(values, |k, _, value| value - expected.means[k]);
            let inputs = linalg::mapped(values, |k, _, value| {
                // In doubles, large gains would turn the rounding of the terms into that of all digits.
                let terms = expected.terms.get(k).copied().filter(|_| T::IS_EXTENDED).unwrap_or(0.0);
                input_error(expected.means[k].to_f64()).max(input_error(terms)) + input_error(value.to_f64())
            });
            let (sizes, distances) = (gains.mapv(Real::abs), gaps.mapv(Real::abs));
            let (sums, terms) = (linalg::multiply(gains, &gaps), linalg::multiply(&sizes, &distances));
            let errors = linalg::multiply(&sizes, &inputs) + linalg::multiply(&sizes.mapv(input_error), &distances);
            for ((k, point), &sum) in sums.indexed_iter() {
                let (start, mean) = (starts[[rows[k], point]], &mut means[[rows[k], point]]);
                // The gains show a zero more clearly, since the other readings leave no rounding in them.
                let error = tolerance::last_digit::<T>() * (start.abs() + terms[[k, point]]);
                let is_zero = tolerance::zero_within(error, start + sum) == T::ZERO;
                *mean = if is_zero {
                    T::ZERO
                } else {
                    tolerance::constant(*mean, input_error(start.to_f64()) + errors[[k, point]])
                };
            }
        }
        Updated { means, chi2: whitened.distances, violation: whitened.violations.first().copied() }
    }
}
