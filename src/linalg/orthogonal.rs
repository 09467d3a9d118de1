//! Rotating the columns of a matrix until its rows form a triangle (the LQ decomposition).
//!
//! The rows of a root are variables and its columns are independent standard normals, so a
//! rotation of the columns changes no covariance.

use ndarray::{ArrayRef2, ArrayView1, Axis, s};

use super::product::add_multiple;
use super::{
    Matrix, Wide, affords_wide, copy, dot, identity, lapack, largest, norm, normalised, reciprocal, round, row,
    row_mut, row_norms, scale_rows, submatrix, unit_scale, widen,
};

/// Which row becomes the next corner of the triangle.
#[derive(Clone, Copy)]
pub enum Pivots<'a> {
    /// The next one. The rows must be independent.
    InOrder,
    /// The one with the largest share of its scale left, for at most `steps` steps and while that
    /// share is above `tolerance`.
    Largest { scales: &'a [f64], tolerance: f64, steps: usize },
}

pub struct Lq {
    /// The given position of each row of `lower`.
    pub order: Vec<usize>,
    /// Lower trapezoidal, with a positive diagonal and one column per step taken.
    pub lower: Matrix,
    /// The passengers after the same rotation, with all their columns.
    pub passengers: Matrix,
}

impl Lq {
    /// The rotated rows, back where they were given.
    pub fn in_given_order(&self) -> Matrix {
        self.lower.select(Axis(0), &super::inverse_order(&self.order))
    }
}

/// Rotates `rows` into a triangle, and `passengers` along with them.
///
/// The largest columns go first, so that a column of 1e50 does not wipe out one of 1.
pub fn lq(rows: &ArrayRef2<Wide>, passengers: Option<&ArrayRef2<Wide>>, pivots: Pivots) -> Lq {
    let (count, width) = rows.dim();
    let passengers = passengers.map_or_else(|| Matrix::zeros((0, width)), copy);
    assert_eq!(passengers.ncols(), width);
    let steps = match pivots {
        Pivots::InOrder => count.min(width),
        Pivots::Largest { steps, .. } => steps.min(count).min(width),
    };
    let mut result = if affords_wide([steps, count + passengers.nrows(), width]) {
        wide_lq(copy(rows), passengers, pivots, steps)
    } else {
        lapack_lq(rows, &passengers, pivots, steps)
    };
    for step in 0..result.lower.ncols() {
        if result.lower[[step, step]].round() < 0.0 {
            result.lower.column_mut(step).mapv_inplace(|value| -value);
            result.passengers.column_mut(step).mapv_inplace(|value| -value);
        }
    }
    result
}

/// The same with the longest row first, and on through rows that have nothing left.
pub fn graded_lq(rows: &ArrayRef2<Wide>, passengers: Option<&ArrayRef2<Wide>>) -> Lq {
    lq(rows, passengers, Pivots::Largest { scales: &vec![1.0; rows.nrows()], tolerance: -1.0, steps: usize::MAX })
}

fn wide_lq(mut rows: Matrix, mut passengers: Matrix, pivots: Pivots, steps: usize) -> Lq {
    let count = rows.nrows();
    let mut order: Vec<usize> = (0..count).collect();
    let mut rank = 0;
    while rank < steps {
        if let Pivots::Largest { scales, tolerance, .. } = pivots {
            let share = |i: usize| norm(ArrayView1::from(&row(&rows, i)[rank..])) * reciprocal(scales[i]);
            // The margin keeps the given order among equals, whatever the units.
            let (place, best) = (rank..count).fold((rank, 0.0), |(place, best), next| {
                let share = share(order[next]);
                if share > best * (1.0 + 1e-9) { (next, share) } else { (place, best) }
            });
            if best <= tolerance {
                break;
            }
            order[rank..=place].rotate_right(1);
        }
        let reflection = Reflection::onto_first(&row(&rows, order[rank])[rank..]);
        for &i in &order[rank..] {
            reflection.apply(&mut row_mut(&mut rows, i)[rank..]);
        }
        row_mut(&mut rows, order[rank])[rank + 1..].fill(Wide::ZERO);
        for i in 0..passengers.nrows() {
            reflection.apply(&mut row_mut(&mut passengers, i)[rank..]);
        }
        rank += 1;
    }
    let lower = submatrix(&rows, &order, &Vec::from_iter(0..rank));
    Lq { order, lower, passengers }
}

/// A swap that brings the largest entry first, then a Householder reflection.
struct Reflection {
    largest: usize,
    normal: Vec<Wide>,
    weight: Wide,
}

impl Reflection {
    fn onto_first(row: &[Wide]) -> Self {
        let larger = |best: usize, next: usize| if row[next].size() > row[best].size() { next } else { best };
        let largest = (1..row.len()).fold(0, larger);
        let scale = unit_scale(row[largest].size());
        let mut normal: Vec<Wide> = row.iter().map(|value| value.shift(scale)).collect();
        normal.swap(0, largest);
        let used = normal.iter().rposition(|&value| value != Wide::ZERO).unwrap_or(0);
        if used == 0 {
            return Self { largest, normal: Vec::new(), weight: Wide::ZERO };
        }
        normal.truncate(used + 1);
        let length = dot(&normal, &normal).sqrt() * normal[0].round().signum();
        normal[0] += length;
        let weight = -Wide::ONE / (length * normal[0]);
        Self { largest, normal, weight }
    }

    fn apply(&self, row: &mut [Wide]) {
        row.swap(0, self.largest);
        let row = &mut row[..self.normal.len()];
        add_multiple(row, dot(row, &self.normal) * self.weight, &self.normal);
    }
}

fn lapack_lq(rows: &ArrayRef2<Wide>, passengers: &Matrix, pivots: Pivots, steps: usize) -> Lq {
    let (scales, tolerance) = match pivots {
        Pivots::InOrder => (row_norms(rows), None),
        Pivots::Largest { scales, tolerance, .. } => (scales.to_vec(), Some(tolerance)),
    };
    let rows = normalised(rows, &scales);
    let sizes = rows.fold_axis(Axis(0), 0.0, |&size, value| largest([size, value.abs()]));
    let mut columns = Vec::from_iter(0..rows.ncols());
    columns.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    let sorted = |matrix: ndarray::Array2<f64>| submatrix(&matrix, &Vec::from_iter(0..matrix.nrows()), &columns);
    let mut passengers = sorted(round(passengers));
    let (order, lower) = lapack::lq(sorted(rows), &mut passengers, tolerance, steps);
    let lower = scale_rows(widen(&lower), |i| scales[order[i]]);
    Lq { order, lower, passengers: widen(&passengers) }
}

/// Orthonormal rows that are orthogonal to the independent `rows`, and with them span everything.
pub fn complete_basis(rows: &Matrix) -> Matrix {
    let rotation = lq(rows, Some(&identity(rows.ncols())), Pivots::InOrder).passengers;
    copy(&rotation.slice(s![.., rows.nrows()..]).t())
}
