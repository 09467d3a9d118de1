//! The rounding of a filter's mean, where some readings follow from the others.
//!
//! The update has no gain for such a reading, so the rounding that it shows would stay, and may grow from row to row.
//! A second filter therefore estimates that rounding: each step adds to it, and each relation among the readings observes it.

use ndarray::Array2;

use crate::covariance::{Root, Update};
use crate::linalg::tolerance::{self, BUILT_UP, ROUNDING};
use crate::linalg::{self, Real};
use crate::{Result, Sensor};

/// A rough gain is as good as the best. It has settled once no variance grows by the first factor in a row, and serves
/// until a mean has grown by the second.
const ROUGHLY: f64 = 1.01;
const OUTGROWN: f64 = 4.0;

/// That second filter. It runs only for as long as rounding keeps showing.
#[derive(Clone, Default)]
pub struct Drift {
    last: Option<Transition>,
    /// It ends after so many more redundant rows that show none.
    patience: usize,
}

/// A row of the first filter.
pub struct Row<'a, T> {
    pub step: Option<&'a Array2<T>>,
    pub sensor: &'a Sensor,
    pub present: &'a [usize],
    pub update: &'a Update<T>,
    /// Whether that differs from the last row's.
    pub is_new: bool,
    /// The sizes of the means, and of the readings' terms.
    pub sizes: &'a [f64],
    pub terms: &'a [f64],
}

/// The update by what the relations miss, and a root of the rounding that the row leaves, in units of a last digit.
#[derive(Clone)]
struct Transition {
    update: Update<f64>,
    left: Root<f64>,
    /// Once it has settled, the sizes up to which it serves.
    most_sizes: Option<Vec<f64>>,
}

impl Drift {
    /// The moves of the predicted means for these `gaps` of the readings, if rounding shows in them and explains them.
    pub fn moves<T: Real>(&mut self, row: &Row<T>, gaps: impl Iterator<Item = T>) -> Option<Array2<f64>> {
        let last_digit = tolerance::last_digit::<f64>();
        let shown = row.update.innovation.support.as_ref().and_then(|support| {
            let (misses, terms) =
                (support.excess(&linalg::column(gaps)), support.central_excess_bound(row.terms.to_vec()));
            let shows = misses.iter().zip(terms).any(|(miss, terms)| miss.abs() > last_digit * terms);
            self.patience = if shows { row.sizes.len() + 1 } else { self.patience.saturating_sub(1) };
            shows.then_some(misses)
        });
        self.last = match self.last.take() {
            _ if self.patience == 0 => None,
            Some(last) if last.serves(row) => Some(last),
            last => Transition::after(last, row).ok(),
        };
        let updated = self.last.as_ref()?.update.apply_centred(&linalg::convert(shown?));
        (updated.chi2[0].sqrt() <= BUILT_UP * ROUNDING).then_some(updated.means)
    }
}

impl Transition {
    fn serves<T>(&self, row: &Row<T>) -> bool {
        let covers = |most: &Vec<f64>| most.iter().zip(row.sizes).all(|(most, size)| most >= size);
        !row.is_new && self.most_sizes.as_ref().is_some_and(covers)
    }

    fn after<T: Real>(
        last: Option<Self>,
        &Row { step, sensor, present, update, sizes, terms, .. }: &Row<T>,
    ) -> Result<Self> {
        let (count, dim) = (present.len(), sizes.len());
        let relations = update.innovation.support.as_ref().map(|support| linalg::convert(support.relations(count)));
        let (relations, observed) =
            (relations.unwrap_or_else(|| Array2::zeros((0, count))), sensor.matrix(present, dim));
        let mut before = Root::of_sd(sizes);
        if let Some(step) = step {
            let left = last.as_ref().map_or(&before, |last| &last.left);
            before = left.propagate(&linalg::copied(step), false)?.plus(before);
        }
        let noise = Root::of_sd(&relations.abs().dot(&ndarray::aview1(terms)).to_vec());
        let (own, mut left) = before.observe(&linalg::multiply(&relations, &observed), &noise)?;
        // A state that does not move magnifies nothing, and may be too wide for a matrix.
        if step.is_some() {
            let gains = linalg::convert(linalg::block(&update.gains(count), 0..dim, 0..count));
            let kept = linalg::identity::<f64>(dim) - linalg::multiply(&gains, &observed);
            left = left.propagate(&kept, false)?.plus(Root::of_sd(terms).propagate(&gains, false)?);
            left = left.triangular().into_stored(0)?;
        }
        let is_near = |last: &Self, i: usize| left.variance(i) <= ROUGHLY * last.left.variance(i);
        let has_settled = last.is_some_and(|last| (0..dim).all(|i| is_near(&last, i)));
        let most_sizes = has_settled.then(|| sizes.iter().map(|size| OUTGROWN * size).collect());
        Ok(Self { update: own, left, most_sizes })
    }
}
