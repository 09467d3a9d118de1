//! Exact draws from a box, by accepting or rejecting the samples of its tilted proposal (Botev 2017).

use ndarray::{Array1, Array2};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::integrand::{BATCH, log_weights};
use super::separation::Separation;
use super::{Bounds, tilt};
use crate::linalg;
use crate::{Error, Gaussian, Result};

/// The most steps of the proposal for one draw, about a second's work, and for all of them.
const MOST_WORK_EACH: f64 = 1e8;
const MOST_WORK: f64 = 3e10;

/// The variables that have bounds, in independent blocks.
pub struct Truncated {
    pub bounded: Vec<usize>,
    /// For each, its mean, its standard deviation and its two bounds.
    scales: Vec<[f64; 4]>,
    blocks: Vec<Block>,
}

struct Block {
    /// Indices into `bounded`.
    members: Vec<usize>,
    separation: Separation,
    shifts: Vec<f64>,
    /// No log weight is above this.
    ceiling: f64,
}

impl Truncated {
    /// Fails if the box is empty, or if `rows` draws from it are out of reach.
    pub fn new(gaussian: &Gaussian, lower: &Array1<f64>, upper: &Array1<f64>, rows: u64) -> Result<Self> {
        let (bounded, bounds) = gaussian.standardise(lower, upper)?.ok_or(Error::EmptyBox)?;
        let block = |members: Vec<usize>| {
            let root = match members[..] {
                [_] => Array2::ones((1, 1)),
                _ => linalg::convert(gaussian.unit_root(&Vec::from_iter(members.iter().map(|&k| bounded[k])))?),
            };
            let separation = Separation::new(&root, &Vec::<Bounds>::from_iter(members.iter().map(|&k| bounds[k])));
            let (shifts, ceiling) = tilt::proposal(&separation);
            let block = Block { members, separation, shifts, ceiling };
            block.check_in_reach(rows).map(|()| block)
        };
        let blocks = gaussian.bounded_blocks(&bounded)?.into_iter().map(block).collect::<Result<_>>()?;
        let (mean, sd) = (gaussian.mean(), gaussian.covariance().sd());
        Ok(Self { scales: bounded.iter().map(|&i| [mean[i], sd[i], lower[i], upper[i]]).collect(), bounded, blocks })
    }

    /// A row of the bounded variables for each generator.
    pub fn draw(&self, generators: &mut [Xoshiro256PlusPlus]) -> Array2<f64> {
        let mut draws = Array2::zeros((generators.len(), self.bounded.len()));
        for block in &self.blocks {
            block.draw(generators, |row, z| {
                for (place, &k) in block.members.iter().enumerate() {
                    let ([mean, sd, lower, upper], weights) =
                        (self.scales[k], linalg::row(&block.separation.root, place));
                    draws[[row, k]] =
                        sd.mul_add(linalg::sum_of_products(&weights[..z.len()], z), mean).clamp(lower, upper);
                }
            });
        }
        draws
    }
}

fn uniform(generator: &mut Xoshiro256PlusPlus) -> f64 {
    ((generator.next_u64() >> 12) as f64 + 0.5) * f64::EPSILON
}

impl Block {
    fn check_in_reach(&self, rows: u64) -> Result<()> {
        if self.ceiling == f64::NEG_INFINITY {
            return Err(Error::EmptyBox);
        }
        let steps = self.separation.steps.len();
        if steps == 1 {
            return Ok(());
        }
        let cost = self.members.len() as f64 * (1.0 + steps as f64 / 200.0);
        let (mut generator, mut z) = (Xoshiro256PlusPlus::seed_from_u64(0), vec![[0.0; BATCH]; steps]);
        let (mut accepted, mut tried) = (0.0, 0.0);
        while accepted < 10.0 && tried * cost < MOST_WORK_EACH / 4.0 {
            z.iter_mut().for_each(|lanes| lanes.fill_with(|| uniform(&mut generator)));
            accepted += log_weights(&self.separation, &self.shifts, &mut z)
                .0
                .iter()
                .map(|weight| (weight - self.ceiling).exp())
                .sum::<f64>();
            tried += BATCH as f64;
        }
        let work = cost * tried / accepted;
        match accepted / tried {
            rate if rate >= 0.01 || (work <= MOST_WORK_EACH && work * rows as f64 <= MOST_WORK) => Ok(()),
            0.0 if self.separation.is_empty() => Err(Error::EmptyBox),
            rate => Err(Error::LowAcceptance(rate.max(0.0))),
        }
    }

    /// Each lane tries one row until that is accepted, and then takes the next. A row draws only
    /// from its own generator, so it does not depend on the others.
    fn draw(&self, generators: &mut [Xoshiro256PlusPlus], mut accept: impl FnMut(usize, &[f64])) {
        let steps = self.separation.steps.len();
        let (mut z, mut point) = (vec![[0.5; BATCH]; steps], vec![0.0; steps]);
        let (mut open, mut waiting) = (Vec::with_capacity(BATCH), 0..generators.len());
        loop {
            open.extend(waiting.by_ref().take(BATCH - open.len()));
            if open.is_empty() {
                return;
            }
            for lanes in &mut z {
                lanes.fill(0.5);
                lanes.iter_mut().zip(&open).for_each(|(lane, &row)| *lane = uniform(&mut generators[row]));
            }
            let mut lanes = log_weights(&self.separation, &self.shifts, &mut z).0.into_iter().enumerate();
            open.retain(|&row| {
                let (lane, weight) = lanes.next().unwrap_or_default();
                let is_accepted = steps == 1 || uniform(&mut generators[row]) <= (weight - self.ceiling).exp();
                if is_accepted {
                    point.iter_mut().zip(&z).for_each(|(value, lanes)| *value = lanes[lane]);
                    accept(row, &point);
                }
                !is_accepted
            });
        }
    }
}
