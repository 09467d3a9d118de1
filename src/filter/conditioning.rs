//! Whether a matrix keeps the digits of a filter's next state, mostly without factorising it.
//!
//! That depends on the diagonal of the state's precision. It grows by no more than the step and all readings could add.

use ndarray::{Array2, Axis};

use super::spread::Spread;
use crate::linalg::tolerance::LASTING_CONDITION;
use crate::linalg::{self, Real};

pub struct Conditioning {
    /// The squared entries of any step, and the sizes of those of its inverse, both transposed.
    squares: Option<Array2<f64>>,
    inverse: Option<Array2<f64>>,
    step_variances: Vec<f64>,
    /// What all readings add to each precision, and the condition number of their noise.
    information: Vec<f64>,
    sensor_condition: f64,
    /// For all states to come, and for the next alone if that is better.
    lasting: Bound,
    next: Option<Bound>,
}

/// On the root of each precision. The condition number is then at most the `floor`, plus the old variances times the `weights`.
struct Bound {
    roots: Vec<f64>,
    weights: Vec<f64>,
    floor: f64,
}

impl Bound {
    /// It sums over all directions, but their roundings add up only as their squares do.
    fn holds_after<T: Real>(&self, old: &Spread<T>) -> bool {
        let terms = self.weights.iter().enumerate().map(|(i, weight)| weight * old.variance(i));
        self.floor + terms.sum::<f64>() <= LASTING_CONDITION * (self.weights.len() as f64).sqrt()
    }
}

impl Conditioning {
    pub fn new(
        step: Option<&Array2<f64>>,
        step_variances: Vec<f64>,
        observed: &Array2<f64>,
        [noise, precision]: [&Array2<f64>; 2],
    ) -> Self {
        let inverse = |step: &Array2<f64>| {
            let lower = linalg::lower_triangle(step.clone());
            linalg::divide_by_lower(linalg::solve_lower(&lower, step.clone()).reversed_axes(), &lower)
        };
        Self {
            squares: step.map(|step| linalg::transposed(&step.pow2())),
            inverse: step.map(|step| linalg::transposed(&inverse(step).abs())),
            step_variances,
            information: (linalg::multiply(precision, observed) * observed).sum_axis(Axis(0)).to_vec(),
            sensor_condition: noise.diag().dot(&precision.diag()),
            lasting: Bound { roots: vec![f64::INFINITY; observed.ncols()], weights: Vec::new(), floor: f64::INFINITY },
            next: None,
        }
    }

    /// Whether the state after this `old` one is well conditioned by the lasting bound. That then stands for the next too.
    pub fn lasts<T: Real>(&mut self, old: &Spread<T>) -> bool {
        let holds = self.lasting.holds_after(old);
        self.next.take_if(|_| holds);
        holds
    }

    /// The same by the last row's bound, which goes on by one row.
    pub fn advance<T: Real>(&mut self, old: &Spread<T>) -> bool {
        let mut roots = through(self.inverse.as_ref(), self.next.as_ref().unwrap_or(&self.lasting).roots.clone());
        for ((root, information), lasting) in roots.iter_mut().zip(&self.information).zip(&self.lasting.roots) {
            // A step without an inverse gives NaN, which leaves the lasting bound.
            *root = (*root * *root + information).sqrt().min(*lasting);
        }
        self.next.insert(self.bound(roots)).holds_after(old)
    }

    /// The same from that state's own `matrix`.
    pub fn check<T: Real>(&mut self, old: &Spread<T>, matrix: &Array2<T>) -> bool {
        self.next = self.bound_of(matrix);
        self.next.as_ref().is_some_and(|next| next.holds_after(old))
    }

    /// For a matrix that no later state is more precise than.
    pub fn tighten<T: Real>(&mut self, least: &Array2<T>) {
        self.bound_of(least).into_iter().for_each(|bound| self.lasting = bound);
    }

    fn bound_of<T: Real>(&self, matrix: &Array2<T>) -> Option<Bound> {
        let precisions = linalg::column_squares(&[&linalg::invert_lower(&linalg::cholesky(matrix.clone())?)]);
        Some(self.bound(precisions.into_iter().map(|precision| precision.to_f64().sqrt()).collect()))
    }

    fn bound(&self, roots: Vec<f64>) -> Bound {
        let precisions = Vec::from_iter(roots.iter().map(|root| root * root));
        let floor = self.sensor_condition + linalg::sum_of_products(&self.step_variances, &precisions);
        Bound { roots, weights: through(self.squares.as_ref(), precisions), floor }
    }
}

fn through(matrix: Option<&Array2<f64>>, vector: Vec<f64>) -> Vec<f64> {
    let Some(matrix) = matrix else { return vector };
    let mut product = vec![0.0; vector.len()];
    linalg::add_matvec(&mut product, matrix, &vector);
    product
}
