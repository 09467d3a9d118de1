//! Randomised quasi-Monte Carlo: shifted copies of one lattice, doubled until they agree.

use std::convert::Infallible;
use std::ops::Range;

use ndarray::Array2;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::constants::LATTICE;
use super::integrand::{BATCH, LogSum, log_weights, sum_of_exponentials};
use super::separation::Separation;
use super::unseen::unseen_share;
use super::{Bounds, Estimate, propagation, tilt};
use crate::parallel;

const COPIES: usize = 16;
const FIRST_POINTS: u32 = 1 << 8;
const MOST_POINTS: u32 = 1 << 20;
/// The most samples of single variables in one call: some seconds' work.
const MOST_WORK: f64 = 2.6e9;
/// How many times as long a sample takes far out in a tail, or in a very narrow interval.
const SLOW_COST: f64 = 30.0;
/// Student's t would give 2.95 for 99%. The rest allows for skewed errors, and for stopping at the
/// first size whose copies happen to agree.
const STANDARD_ERRORS: f64 = 4.0;
/// The relative error of the functions in the integrand, for each variable.
const INTEGRAND_ERROR: f64 = 1e-12;

pub struct Plan {
    pub rtol: f64,
    /// This block's part of the work limit.
    pub work_share: f64,
    pub seed: u64,
}

/// One coordinate of one shifted copy of the lattice.
struct Coordinate {
    multiplier: u32,
    shift: u32,
    /// The part of the shift below one unit of `shift`.
    fraction: f64,
}

pub fn estimate(root: &Array2<f64>, bounds: &[Bounds], plan: &Plan) -> Estimate {
    let separation = Separation::new(root, bounds);
    let tilt = tilt::shifts(&separation);
    let copies = shifted_copies(separation.steps.len() - 1, plan.seed);
    let cost = COPIES as f64 * bounds.len() as f64 * (1.0 + separation.steps.len() as f64 / 200.0);
    let mut sums = [LogSum::ZERO; COPIES];
    let mut points = 0..FIRST_POINTS;
    let (mut earlier_error, mut work) = (0.0, 0.0);
    loop {
        let Ok(()) = parallel::map_in_order(
            sums.iter_mut().zip(&copies),
            |(sum, copy)| {
                let (added, slow) = sum_weights(&separation, &tilt, copy, points.clone());
                *sum = sum.plus(added);
                Ok::<_, Infallible>(slow)
            },
            |slow| {
                work += SLOW_COST * slow as f64;
                Ok(())
            },
        );
        work += points.len() as f64 * cost;
        let Estimate { log, error: own_error } = summarise(&sums, points.end);
        if log == f64::NEG_INFINITY && points.start == 0 && separation.is_empty() {
            return Estimate { log, error: 0.0 };
        }
        // An error that falls much faster than the points grow is more likely luck than truth.
        let unseen = unseen_share(&separation, COPIES as f64 * f64::from(points.end));
        let error = own_error.max(earlier_error / 4.0).hypot(unseen) + INTEGRAND_ERROR * bounds.len() as f64;
        // If not one sample has landed by then, the rest would bring too few.
        let allowed = MOST_WORK * plan.work_share / if log == f64::NEG_INFINITY { 8.0 } else { 1.0 };
        let may_double = points.end < MOST_POINTS && 2.0 * work <= allowed;
        if (error <= plan.rtol && points.start > 0) || !may_double {
            if own_error <= 1.0 {
                return Estimate { log, error };
            }
            // An estimate that a few samples carry may be too low by any factor.
            let approximation = Some(propagation::log_probability(root, bounds)).filter(|log| log.is_finite());
            return Estimate { log: approximation.unwrap_or(log), error: f64::INFINITY };
        }
        earlier_error = if own_error.is_finite() { own_error } else { 0.0 };
        points = points.end..2 * points.end;
    }
}

fn shifted_copies(dim: usize, seed: u64) -> Vec<Vec<Coordinate>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    // Variables this late matter so little that random multipliers are as good as chosen ones.
    let multipliers: Vec<u32> =
        (0..dim).map(|k| LATTICE.get(k).copied().unwrap_or_else(|| random.next_u32() | 1)).collect();
    let mut coordinate = |&multiplier: &u32| Coordinate {
        multiplier,
        shift: random.next_u32(),
        fraction: (f64::from(random.next_u32() >> 12) + 0.5) / f64::from(1 << 20),
    };
    (0..COPIES).map(|_| multipliers.iter().map(&mut coordinate).collect()).collect()
}

fn sum_weights(separation: &Separation, tilt: &[f64], copy: &[Coordinate], points: Range<u32>) -> (LogSum, usize) {
    let mut uniforms = vec![[0.0; BATCH]; copy.len()];
    points.step_by(BATCH).fold((LogSum::ZERO, 0), |(sum, slow), first| {
        // In bit-reversed order, the first 2ᵐ points are a whole lattice for every m.
        let places: [u32; BATCH] = std::array::from_fn(|i| (first + i as u32).reverse_bits());
        for (uniforms, coordinate) in uniforms.iter_mut().zip(copy) {
            for (uniform, place) in uniforms.iter_mut().zip(places) {
                let turned = place.wrapping_mul(coordinate.multiplier).wrapping_add(coordinate.shift);
                // Folding the circle in half makes the integrand periodic, as lattices need.
                *uniform = (f64::from(turned.cast_signed()) + coordinate.fraction).abs() / f64::from(1_u32 << 31);
            }
        }
        let (logs, more) = log_weights(separation, tilt, &mut uniforms);
        (sum.plus(sum_of_exponentials(&logs)), slow + more)
    })
}

fn summarise(sums: &[LogSum; COPIES], points: u32) -> Estimate {
    let log_scale = sums.iter().map(|sum| sum.log_scale).fold(f64::MIN, f64::max);
    let means = sums.map(|sum| sum.relative_to(log_scale) / f64::from(points));
    let count = COPIES as f64;
    let mean = means.iter().sum::<f64>() / count;
    let variance = means.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / (count * (count - 1.0));
    let error = if mean > 0.0 { STANDARD_ERRORS * variance.sqrt() / mean } else { f64::INFINITY };
    Estimate { log: log_scale + mean.ln(), error }
}
