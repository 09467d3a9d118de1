//! Rows of a table to draw, thinned in constant memory.

use ndarray::{ArrayRef2, Axis};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Series, Shown};
use crate::Result;
use crate::wording::plural;

const MOST_POINTS: usize = 2_000;
const MOST_FAR: usize = 50;

/// How far out each of some rows lies.
type Distances = dyn Fn(&ArrayRef2<f64>) -> Vec<f64> + Send;

/// Every row of a small table. Of a larger one, one in every 2, 4, 8, … and the farthest few.
pub struct Points {
    /// Each with its row number.
    kept: Vec<(u64, Vec<f64>)>,
    seen: u64,
    halvings: u32,
    distances: Box<Distances>,
    /// From the farthest: distance, row number and row.
    far: Vec<(f64, u64, Vec<f64>)>,
}

impl Points {
    /// For rows of the shown variables. Thinning spares those that lie farthest from all the series.
    pub fn around(series: &[Series], shown: &Shown) -> Result<Self> {
        let marginals = series.iter().filter_map(|series| shown.marginal(&series.gaussian).transpose());
        let densities = marginals.map(|marginal| marginal.map(|(own, columns)| (own.density(), columns)));
        let densities = densities.collect::<Result<Vec<_>>>()?;
        Ok(Self::sparing(move |rows| {
            let mut distances = vec![f64::INFINITY; rows.nrows()];
            for (density, columns) in &densities {
                let own = density.mahalanobis_sq(&rows.select(Axis(1), columns));
                distances.iter_mut().zip(own).for_each(|(least, distance)| *least = least.min(distance));
            }
            distances
        }))
    }

    pub(super) fn sparing(distances: impl Fn(&ArrayRef2<f64>) -> Vec<f64> + Send + 'static) -> Self {
        Self { kept: Vec::new(), seen: 0, halvings: 0, distances: Box::new(distances), far: Vec::new() }
    }

    /// Adds the next rows.
    pub fn push(&mut self, rows: &ArrayRef2<f64>) {
        for (row, distance) in rows.axis_iter(Axis(0)).zip((self.distances)(rows)) {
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
