//! The error that the samples cannot show.
//!
//! A far bound cuts the box only where the earlier variables are extreme. If no sample lands there,
//! all copies of the lattice agree on an answer that is too high. The same goes for the thin layer in
//! which a nearly dependent variable cuts it.

use super::lanes::{upper_quantile, upper_tail};
use super::separation::{Constraint, Separation};

/// A region that expects this many samples gets none in under 1% of runs.
const SURE_HITS: f64 = 5.0;
/// With this many samples beyond a bound, the spread of the copies shows its error.
const AMPLE_HITS: f64 = 100.0;

/// The share of the probability that bounds may cut away where none of `samples` lands.
pub fn unseen_share(separation: &Separation, samples: f64) -> f64 {
    let region = SURE_HITS / samples;
    let furthest_sample = upper_quantile(region);
    let cut_unseen = |constraint: &Constraint| {
        let steepness = constraint.slopes.iter().map(|slope| slope * slope).sum::<f64>().sqrt();
        let (sd, room) = (steepness.hypot(1.0), constraint.given(&separation.typical));
        let far =
            [-room.lower / sd, room.upper / sd].into_iter().filter(|&bound| upper_tail(bound) * samples < AMPLE_HITS);
        let layer = if samples < AMPLE_HITS * steepness { steepness.recip() } else { 0.0 };
        // Those beyond a far bound lie about its reciprocal past it.
        far.map(|bound| upper_tail(bound) * upper_tail(sd * furthest_sample - steepness * (bound + bound.recip())))
            .fold(layer, |sum, share| sum + share)
    };
    let later = separation.constraints().filter(|&(step, _)| step > 0);
    later.map(|(_, constraint)| cut_unseen(constraint)).sum::<f64>().min(region)
}
