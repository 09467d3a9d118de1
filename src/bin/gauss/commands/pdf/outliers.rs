//! The tally behind `--alpha`.

use std::str::FromStr;

use anyhow::{Result, ensure};
use gauss::Culprit;
use gauss::format::{excerpt, rounded};
use ndarray::{Array1, ArrayRef2};

use super::models::Models;
use crate::arguments::{beside_its_error, count};
use crate::failure::Failure;

const MOST_SHOWN: usize = 5;

/// How many points may fail.
#[derive(Clone, Copy)]
pub enum Allowance {
    Count(u64),
    Percent(f64),
}

impl FromStr for Allowance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent =
            |text: &str| text.trim().parse().ok().filter(|percent| (0.0..=100.0).contains(percent)).map(Self::Percent);
        let allowance = text.strip_suffix('%').map_or_else(|| count(text).ok().map(Self::Count), percent);
        allowance.ok_or("expected a whole number such as 3, or a share such as 1%")
    }
}

/// A point with a p-value below the limit, by its index in a block.
#[derive(Clone, Copy)]
pub struct Low {
    pub index: usize,
    pub group: usize,
    pub distance: f64,
    pub p_value: f64,
}

pub struct Outliers {
    alpha: Option<f64>,
    /// What the places of points count.
    unit: &'static str,
    points: u64,
    count: u64,
    /// The p-values that may still be below the limit for the whole table, which only falls.
    lowest: Vec<f64>,
    /// The furthest points, from the worst: their scores, their values and what to call them.
    worst: Vec<(Low, Array1<f64>, String)>,
}

impl Outliers {
    pub fn new(alpha: Option<f64>, unit: &'static str) -> Self {
        Self { alpha, unit, points: 0, count: 0, lowest: Vec::new(), worst: Vec::new() }
    }

    /// Adds a block of points. `identify` gives the place and the id of one.
    pub fn add<'a>(
        &mut self,
        points: &ArrayRef2<f64>,
        low: Vec<Low>,
        identify: impl Fn(usize) -> (u64, Option<&'a str>),
    ) {
        self.points += points.nrows() as u64;
        self.count += low.len() as u64;
        let limit = self.limit_for_table();
        self.lowest.extend(low.iter().map(|low| low.p_value).filter(|&p_value| p_value < limit));
        for low in low {
            let rank = self
                .worst
                .partition_point(|(other, ..)| (other.p_value, -other.distance) <= (low.p_value, -low.distance));
            if rank < MOST_SHOWN {
                let (place, id) = identify(low.index);
                let id = id.map(|id| format!(" (id {})", excerpt(id))).unwrap_or_default();
                self.worst.insert(rank, (low, points.row(low.index).to_owned(), format!("{} {place}{id}", self.unit)));
                self.worst.truncate(MOST_SHOWN);
            }
        }
    }

    /// Bonferroni's bound holds although all rows share the error of one fit.
    fn limit_for_table(&self) -> f64 {
        self.alpha.unwrap_or(0.0) / self.points as f64
    }

    pub fn check(self, models: &Models, allowance: Allowance, familywise: bool) -> Result<()> {
        let Self { alpha: Some(alpha), points, .. } = self else { return Ok(()) };
        let limit = if familywise { self.limit_for_table() } else { alpha };
        let count =
            if familywise { self.lowest.iter().filter(|&&p_value| p_value < limit).count() as u64 } else { self.count };
        let allowed = match allowance {
            Allowance::Count(count) => count,
            // 0.7% of 1,000 is 7, however its digits round.
            Allowance::Percent(percent) => (percent * points as f64 / 100.0 * (1.0 + 4.0 * f64::EPSILON)) as u64,
        };
        let message = || {
            let shown = if familywise {
                format!("{} ({} for the whole table)", rounded(limit, 3), rounded(alpha, 15))
            } else {
                rounded(alpha, 15)
            };
            let worst = self
                .worst
                .iter()
                .filter(|(low, ..)| low.p_value < limit)
                .map(|(low, point, title)| explain(models, low, point, title));
            format!(
                "p_value is below {shown} at {count} of {points} points ({allowed} allowed). The worst:{}",
                String::from_iter(worst)
            )
        };
        ensure!(count <= allowed, Failure::Check(message()));
        Ok(())
    }
}

fn explain(models: &Models, low: &Low, point: &Array1<f64>, title: &str) -> String {
    let group =
        models.groups().get_index(low.group).map(|group| format!(" in group '{}'", excerpt(group))).unwrap_or_default();
    let blame = |Culprit { variable, expected, sd, is_conditional }| {
        let (value, given) = (rounded(point[variable], 15), if is_conditional { " given the others" } else { "" });
        format!(
            "\n    {} is {value}, expected {} ± {}{given}",
            models.variables().label(variable),
            beside_its_error(expected, sd),
            rounded(sd, 3)
        )
    };
    let culprits = String::from_iter(models.gaussian(low.group).culprits(point).into_iter().map(blame));
    format!(
        "\n  {title}{group}: p_value {}, mahalanobis_sq {}{culprits}",
        rounded(low.p_value, 3),
        rounded(low.distance, 4)
    )
}
