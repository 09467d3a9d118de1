//! Rows of a table to draw, thinned evenly in constant memory.

use ndarray::{ArrayRef2, Axis};

use crate::wording::plural;

const MOST_POINTS: usize = 2_000;

/// Every row of a small table, and every 2nd, 4th, 8th, … of a larger one.
#[derive(Default)]
pub struct Points {
    pub(super) kept: Vec<Vec<f64>>,
    seen: u64,
    halvings: u32,
}

impl Points {
    /// Adds the next rows.
    pub fn push(&mut self, rows: &ArrayRef2<f64>) {
        for row in rows.axis_iter(Axis(0)) {
            if self.seen.trailing_zeros() >= self.halvings {
                self.kept.push(row.to_vec());
            }
            self.seen += 1;
            if self.kept.len() > MOST_POINTS {
                self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
                self.halvings += 1;
            }
        }
    }

    pub(super) fn caption(&self) -> String {
        let (kept, seen) = (self.kept.len(), plural(self.seen, "point"));
        match self.halvings {
            0 => format!("The table has {seen}."),
            halvings => format!("Thinned evenly to {kept} of {seen}: one in every {}.", 1_u64 << halvings),
        }
    }
}
