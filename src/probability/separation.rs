//! Genz's separation of variables: the box as an interval for each z, given the earlier ones.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use ndarray::{Array2, ArrayView1, Axis, s};

use super::Bounds;
use crate::special::normal::{FAR, Interval};

/// A variable with less than this share of its standard deviation left is fixed by the earlier ones.
const DEPENDENT: f64 = 1e-13;

/// z + slopes · (the earlier z) lies in the interval.
pub struct Constraint {
    pub slopes: Vec<f64>,
    pub interval: Interval,
}

impl Constraint {
    /// The interval for z.
    pub fn given(&self, earlier: &[f64]) -> Interval {
        self.interval.shifted(-self.slopes.iter().zip(earlier).map(|(slope, z)| slope * z).sum::<f64>())
    }
}

pub struct Separation {
    /// The constraints on each z. Only a singular block has more than one.
    pub steps: Vec<Vec<Constraint>>,
    /// A typical z in the box: the mean of each, given the means before it.
    pub typical: Vec<f64>,
    /// Each variable in terms of the z.
    pub root: Array2<f64>,
}

impl Separation {
    /// Takes the variable with the least probable interval next, which lowers the variance.
    pub fn new(root: &Array2<f64>, bounds: &[Bounds]) -> Self {
        let mut root = root.clone();
        let mut open: Vec<(usize, f64)> = (0..bounds.len()).map(|i| (i, 1.0)).collect();
        let (mut steps, mut typical) = (Vec::new(), Vec::new());
        while !open.is_empty() {
            let step = steps.len();
            let constraint = |root: &Array2<f64>, i: usize, own: f64| Constraint {
                slopes: root.slice(s![i, ..step]).iter().map(|entry| entry / own).collect(),
                interval: bounds[i].interval().scaled(own.recip()),
            };
            let chances =
                open.iter().map(|&(i, left)| (i, constraint(&root, i, left).given(&typical).log_probability()));
            let pivot = chances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(i, _)| i);
            reflect_onto(&mut root, pivot, step);
            for (i, left) in &mut open {
                *left = length(root.slice(s![*i, step + 1..]));
            }
            let done = open.extract_if(.., |&mut (i, left)| i == pivot || left <= DEPENDENT);
            let mut done: Vec<usize> = done.map(|(i, _)| i).collect();
            done.sort_by_key(|&i| i != pivot);
            let mut constraints: Vec<Constraint> = Vec::new();
            for next in done.iter().map(|&i| constraint(&root, i, root[[i, step]])) {
                let is_parallel = |own: &&mut Constraint| {
                    own.slopes.iter().zip(&next.slopes).all(|(a, b)| (a - b).abs() <= DEPENDENT)
                };
                match constraints.iter_mut().find(is_parallel) {
                    Some(own) => own.interval = own.interval.intersection(next.interval),
                    None => constraints.push(next),
                }
            }
            typical.push(constraints[0].given(&typical).moments().0);
            steps.push(constraints);
        }
        Self { steps, typical, root }
    }

    /// Each constraint with the position of its z.
    pub fn constraints(&self) -> impl Iterator<Item = (usize, &Constraint)> {
        self.steps.iter().enumerate().flat_map(|(k, step)| step.iter().map(move |constraint| (k, constraint)))
    }

    /// Whether the box misses a singular support, or only touches it.
    pub fn is_empty(&self) -> bool {
        if self.constraints().any(|(_, constraint)| constraint.interval.width <= 0.0) {
            return true;
        }
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let margin = problem.add_var(1.0, (f64::NEG_INFINITY, 1.0));
        let z: Vec<_> = self.steps.iter().map(|_| problem.add_var(0.0, (f64::NEG_INFINITY, f64::INFINITY))).collect();
        for (_, Constraint { slopes, interval }) in self.constraints() {
            let scale = length(ArrayView1::from(slopes)).hypot(1.0);
            let Interval { lower, upper, width } = interval.scaled(scale.recip());
            for (bound, side, comparison) in [(lower, -1.0, ComparisonOp::Ge), (upper, 1.0, ComparisonOp::Le)] {
                let terms = z.iter().copied().zip(slopes.iter().chain([&1.0]).map(|slope| slope / scale));
                if bound.abs() < FAR.sqrt() {
                    problem.add_constraint(terms.chain([(margin, side * width.min(1.0))]), comparison, bound);
                }
            }
        }
        problem
            .solve()
            .ok()
            .and_then(|outcome| outcome.into_solution().ok())
            .is_some_and(|best| best.objective() <= 1e-12)
    }
}

fn length(vector: ArrayView1<f64>) -> f64 {
    vector.dot(&vector).sqrt()
}

/// Reflects the columns from `step` on, so that the pivot's row has nothing after `step`.
fn reflect_onto(root: &mut Array2<f64>, pivot: usize, step: usize) {
    let mut normal = root.slice(s![pivot, step..]).to_owned();
    let reach = length(normal.view()).copysign(normal[0]);
    normal[0] += reach;
    let weight = -1.0 / (reach * normal[0]);
    for mut row in root.slice_mut(s![.., step..]).axis_iter_mut(Axis(0)) {
        let along = row.dot(&normal);
        row.scaled_add(weight * along, &normal);
    }
}
