//! The rounding of the means, which are the offsets of any relation. A spec does not say how they were computed.

use ndarray::{Array1, Array2, aview1};

use super::Gaussian;
use crate::Covariance;
use crate::covariance::{Expected, Root, Update};
use crate::linalg::tolerance::{self, BUILT_UP, EVIDENT_MARGIN, ROUNDING, TERMS_IN_BOUND, input_error};
use crate::linalg::{self, Real};

/// Where the rounding of means comes from: an error of its `own` in each, and shared inputs with `errors`, by `gains`.
pub(super) struct Sources<T> {
    pub own: Vec<f64>,
    pub gains: Array2<T>,
    pub errors: Vec<f64>,
}

impl Gaussian {
    /// For each mean, the size of the terms that it came from. Those of a fit are its rows.
    pub(crate) fn term_sizes(&self) -> Vec<f64> {
        let mut sizes = self.mean.abs();
        if self.fitted.is_some() && self.covariance.may_have_relations() {
            sizes.zip_mut_with(&self.covariance.sd(), |size, sd| *size = size.max(EVIDENT_MARGIN * sd));
        }
        sizes.to_vec()
    }

    /// What points are held against.
    pub(crate) fn expected<T: Real>(&self) -> Expected<T> {
        Expected { means: self.mean.iter().map(|&mean| mean.into()).collect(), terms: self.term_sizes() }
    }

    /// The same for the means of another Gaussian, which have terms too, at the positions that the two share.
    pub(crate) fn expected_of<T: Real>(&self, other: &Self, [own, others]: [&[usize]; 2]) -> Expected<T> {
        let [first, second] = [self, other].map(Self::term_sizes);
        let terms = own.iter().zip(others).map(|(&i, &j)| first[i].max(second[j])).collect();
        Expected { means: own.iter().map(|&i| self.mean[i].into()).collect(), terms }
    }

    /// If large terms cancel in the offset c of a relation w·x = c, their rounding stays, and a later step would call a
    /// valid point impossible. This moves the means within their errors so that c is a short decimal, as for a constant.
    /// The means come from so many `inputs`.
    pub(super) fn with_short_offsets<T: Real>(mut self, inputs: usize, sources: impl FnOnce() -> Sources<T>) -> Self {
        let (dim, size) = (self.dim(), self.dim().max(inputs));
        let is_due = T::IS_EXTENDED && linalg::affords_extended(size, size) && self.covariance.may_have_relations();
        let Some(support) = is_due.then(|| self.covariance.whitener::<T>().support).flatten() else { return self };
        let (count, Sources { own, gains, errors }) = (support.dependent.len(), sources());
        let relations = support.relations(dim);
        // Rounding to the nearest double takes only half of the bound on an input.
        let error_of = |gains: &Array2<T>, errors: &[f64]| gains.mapv(Real::abs).dot(&aview1(errors)) / 2.0;
        let offset_errors = error_of(&relations, &own) + error_of(&support.excess(&gains), &errors);
        let means = self.mean.mapv(T::from).to_vec();
        let tries = relations.iter().filter(|&&weight| weight != T::ZERO).count() as f64;
        let shifts = Vec::from_iter(
            (0..count).map(|k| shift_to_short(linalg::row(&relations, k), &means, offset_errors[k], tries)),
        );
        if linalg::max_abs(&shifts) == 0.0 {
            return self;
        }
        // Each mean gives way as far as its own error is to blame.
        let own_errors = (aview1(&own).mapv(|error| error / 2.0) + error_of(&gains, &errors)).to_vec();
        let Ok((nudge, _)) = Root::of_sd(&own_errors).observe(&relations, &Root::zeros(count, 0)) else { return self };
        let moves = nudge.apply_centred(&linalg::column(shifts)).means;
        if !moves.iter().zip(own_errors).all(|(own, error)| own.abs() <= error) {
            return self;
        }
        for (mean, own) in self.mean.iter_mut().zip(moves) {
            *mean = tolerance::zero_within(ROUNDING * own.abs(), *mean + own.to_f64());
        }
        self
    }

    /// The same after an `update` of means with terms of the sizes `before`, by `values` that were `expected`.
    pub(super) fn after_update<T: Real>(
        self,
        update: &Update<T>,
        before: impl Iterator<Item = f64>,
        expected: &Expected<T>,
        values: &[f64],
    ) -> Self {
        if values.is_empty() {
            return self;
        }
        let gaps = expected.terms.iter().zip(values).map(|(&terms, &value)| input_error(terms) + input_error(value));
        self.with_short_offsets(values.len(), || Sources {
            own: before.map(input_error).collect(),
            gains: update.gains(values.len()),
            errors: gaps.collect(),
        })
    }

    /// Sets to 0 the updated `means` that are only what cancellation left, since a relation would keep that as its offset.
    /// They must be tiny beside the `sizes` of their former terms, and beside their standard deviation: for a constant,
    /// its former one.
    pub(super) fn drop_cancelled(
        &self,
        means: &mut Array1<f64>,
        positions: &[usize],
        sizes: &[f64],
        updated: &Covariance,
    ) {
        for (row, (mean, &i)) in means.iter_mut().zip(positions).enumerate() {
            let is_rounding = mean.abs() <= EVIDENT_MARGIN * input_error(self.mean[i])
                || mean.abs() <= ROUNDING * sizes[i] && (self.fitted.is_some() || tolerance::is_computed(self.mean[i]));
            if is_rounding && *mean != 0.0 {
                let [former, sd] = [self.covariance.entry(i, i), updated.entry(row, row)].map(f64::sqrt);
                let share = if sd == 0.0 || updated.may_have_relations() {
                    BUILT_UP * ROUNDING
                } else {
                    tolerance::last_digit::<f64>()
                };
                *mean = tolerance::zero_within(share * if sd > 0.0 { sd } else { former }, *mean);
            }
        }
    }
}

/// What takes the offset of a relation to a short number, in the unit of any of its variables. It is 0 if no later
/// step would notice. The more `tries` there are, the shorter the number must be, so that none hits by chance.
fn shift_to_short<T: Real>(weights: &[T], means: &[T], error: f64, tries: f64) -> T {
    // A later step may combine relations so that only their smallest terms are left.
    let terms = weights.iter().zip(means).map(|(weight, mean)| weight.abs() * mean.abs());
    let least = terms.filter(|&term| term > 0.0).reduce(f64::min).unwrap_or(0.0);
    let (offset, forgiven) = (linalg::sum_of_products(weights, means), ROUNDING / TERMS_IN_BOUND * least);
    let in_unit = |&weight: &T| {
        let own = offset / weight;
        (tolerance::constant(own, tries * error / weight.abs()) - own) * weight
    };
    let used = || weights.iter().filter(|&&weight| weight != T::ZERO);
    // A constant has dropped its rounding already.
    let is_due = error > forgiven && used().count() > 1;
    let mut shifts = used().filter(|_| is_due).map(in_unit);
    tolerance::zero_within(forgiven, shifts.find(|&shift| shift != T::ZERO && shift.abs() <= error).unwrap_or(T::ZERO))
}
