//! The tally behind `--alpha`.

use anyhow::{Result, ensure};
use gauss::format::{Id, rounded};

use crate::failure::Failure;

const MOST_SHOWN: usize = 5;

/// A point with a p-value below the limit, by its index in a block.
pub struct Low {
    pub index: usize,
    pub distance: f64,
    pub p_value: f64,
}

pub struct Outliers {
    alpha: Option<f64>,
    /// What the places of points count.
    unit: &'static str,
    points: u64,
    count: u64,
    /// The distances of the furthest points, falling, and a line about each.
    worst: Vec<(f64, String)>,
}

impl Outliers {
    pub fn new(alpha: Option<f64>, unit: &'static str) -> Self {
        Self { alpha, unit, points: 0, count: 0, worst: Vec::new() }
    }

    /// Adds a block of points. `identify` gives the place and the id of one.
    pub fn add<'a>(&mut self, points: usize, low: Vec<Low>, identify: impl Fn(usize) -> (u64, Option<&'a Id>)) {
        self.points += points as u64;
        self.count += low.len() as u64;
        for Low { index, distance, p_value } in low {
            let rank = self.worst.partition_point(|(other, _)| *other >= distance);
            if rank < MOST_SHOWN {
                let (place, id) = identify(index);
                let id = id.map(|id| format!(" (id {})", id.text.escape_debug())).unwrap_or_default();
                let (p_value, shown) = (rounded(p_value, 3), rounded(distance, 4));
                let line = format!("\n  {} {place}{id}: p_value {p_value}, mahalanobis_sq {shown}", self.unit);
                self.worst.insert(rank, (distance, line));
                self.worst.truncate(MOST_SHOWN);
            }
        }
    }

    pub fn check(self, allowed: u64) -> Result<()> {
        let Self { alpha: Some(alpha), points, count, worst, .. } = self else { return Ok(()) };
        let (alpha, worst) = (rounded(alpha, 15), String::from_iter(worst.into_iter().map(|(_, line)| line)));
        let message =
            format!("p_value is below {alpha} at {count} of {points} points ({allowed} allowed). The worst:{worst}");
        ensure!(count <= allowed, Failure::Check(message));
        Ok(())
    }
}
