//! Rows of a table to draw, thinned in constant memory.

use ndarray::{ArrayRef2, Axis};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Series, Shown};
use crate::wording::plural;
use crate::{Density, Result};

const MOST_POINTS: usize = 2_000;
const MOST_FAR: usize = 50;

/// Every row of a small table. Of a larger one, one in every 2, 4, 8, … and the farthest few.
#[derive(Default)]
pub struct Points {
    /// Each with its row number.
    kept: Vec<(u64, Vec<f64>)>,
    seen: u64,
    halvings: u32,
    /// What distance is measured by, each with the columns that it has.
    densities: Vec<(Density, Vec<usize>)>,
    /// From the farthest: distance, row number and row.
    far: Vec<(f64, u64, Vec<f64>)>,
}

impl Points {
    /// For rows of the shown variables. Thinning spares those that lie farthest from all the series.
    pub fn around(series: &[Series], shown: &Shown) -> Result<Self> {
        let marginals = series.iter().filter_map(|series| shown.marginal(&series.gaussian).transpose());
        let densities =
            marginals.map(|marginal| marginal.map(|(own, indices)| (own.density(), indices))).collect::<Result<_>>()?;
        Ok(Self { densities, ..Self::default() })
    }

    /// Adds the next rows.
    pub fn push(&mut self, rows: &ArrayRef2<f64>) {
        let mut distances = vec![if self.densities.is_empty() { 0.0 } else { f64::INFINITY }; rows.nrows()];
        for (density, columns) in &self.densities {
            let own = density.mahalanobis_sq(&rows.select(Axis(1), columns));
            distances.iter_mut().zip(own).for_each(|(least, distance)| *least = least.min(distance));
        }
        for (row, distance) in rows.axis_iter(Axis(0)).zip(distances) {
            if distance > self.far.get(MOST_FAR - 1).map_or(0.0, |(least, ..)| *least) {
                self.far.insert(
                    self.far.partition_point(|(other, ..)| *other >= distance),
                    (distance, self.seen, row.to_vec()),
                );
                self.far.truncate(MOST_FAR);
            }
            if outlasts(self.seen, self.halvings) {
                self.kept.push((self.seen, row.to_vec()));
            }
            self.seen += 1;
            if self.kept.len() + if self.halvings > 0 { MOST_FAR } else { 0 } > MOST_POINTS {
                self.halvings += 1;
                self.kept.retain(|(number, _)| outlasts(*number, self.halvings));
            }
        }
    }

    /// A fair sample.
    pub(super) fn even(&self) -> impl Iterator<Item = &Vec<f64>> {
        self.kept.iter().map(|(_, row)| row)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Vec<f64>> {
        let spared = self.far.iter().filter(|(_, number, _)| !outlasts(*number, self.halvings));
        self.even().chain(spared.map(|(.., row)| row))
    }

    pub(super) fn caption(&self) -> String {
        let (kept, seen) = (self.kept.len(), plural(self.seen, "point"));
        let far = if self.far.is_empty() { String::new() } else { format!(", plus the {} farthest", self.far.len()) };
        match self.halvings {
            0 => format!("The table has {seen}."),
            halvings => format!("Thinned evenly to {kept} of {seen}: one in every {}{far}.", 1_u64 << halvings),
        }
    }
}

/// Each halving keeps one row of a pair, by lot. A fixed stride would miss a group whose rows take turns with others.
fn outlasts(number: u64, halvings: u32) -> bool {
    (0..halvings).all(|bit| (SplitMix64::seed_from_u64(number >> (bit + 1)).next_u64() ^ number) >> bit & 1 == 0)
}
