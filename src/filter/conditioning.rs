//! Whether a matrix keeps the digits of a filter's next state, mostly without factorising it.
//!
//! That depends on the diagonal of the state's precision. It grows by no more than the step and all readings could add.

use ndarray::{Array2, Axis};

use super::spread::Spread;
use crate::linalg::tolerance::LASTING_CONDITION;
use crate::linalg::{self, Real};

pub struct Conditioning {
    /// The squared entries of any step, and the sizes of those of its inverse, transposed.
    step: Option<[Array2<f64>; 2]>,
    step_variances: Vec<f64>,
    /// What all readings add to each precision, and the condition number of their noise.
    information: Vec<f64>,
    sensor_condition: f64,
    /// Bounds on the root of each precision: in the next state, and in all that follow.
    next: Vec<f64>,
    lasting: Vec<f64>,
}

impl Conditioning {
    pub fn new(
        step: Option<&Array2<f64>>,
        step_variances: Vec<f64>,
        observed: &Array2<f64>,
        [noise, precision]: [&Array2<f64>; 2],
    ) -> Self {
        let parts = |step: &Array2<f64>| {
            let lower = linalg::lower_triangle(step.clone());
            let inverse = linalg::divide_by_lower(linalg::solve_lower(&lower, step.clone()).reversed_axes(), &lower);
            [step.pow2(), linalg::transposed(&inverse.abs())]
        };
        let unknown = vec![f64::INFINITY; observed.ncols()];
        Self {
            step: step.map(parts),
            step_variances,
            information: (linalg::multiply(precision, observed) * observed).sum_axis(Axis(0)).to_vec(),
            sensor_condition: noise.diag().dot(&precision.diag()),
            next: unknown.clone(),
            lasting: unknown,
        }
    }

    /// Goes on by one row. A step that has no inverse leaves only the lasting bound.
    pub fn advance(&mut self) {
        if let Some([_, inverse]) = &self.step {
            let former = std::mem::replace(&mut self.next, vec![0.0; inverse.nrows()]);
            linalg::add_matvec(&mut self.next, inverse, &former);
        }
        for ((next, information), lasting) in self.next.iter_mut().zip(&self.information).zip(&self.lasting) {
            *next = (*next * *next + information).sqrt().min(*lasting);
        }
    }

    /// Takes the precisions from the next state's own matrix. If it `is_least`, no later state is more precise.
    pub fn measure<T: Real>(&mut self, matrix: &Array2<T>, is_least: bool) -> Option<()> {
        let inverse = linalg::invert_lower(&linalg::cholesky(matrix.clone())?);
        self.next =
            linalg::column_squares(&[&inverse]).into_iter().map(|precision| precision.to_f64().sqrt()).collect();
        is_least.then(|| self.lasting.clone_from(&self.next));
        Some(())
    }

    /// The bound sums over all directions, but their roundings add up only as their squares do.
    pub fn holds_after<T: Real>(&self, old: &Spread<T>) -> bool {
        let (variances, mut terms) =
            (Vec::from_iter((0..self.next.len()).map(|i| old.variance(i))), self.step_variances.clone());
        self.step.iter().for_each(|[squares, _]| linalg::add_matvec(&mut terms, squares, &variances));
        let terms = if self.step.is_some() { terms } else { variances };
        let condition: f64 = terms.iter().zip(&self.next).map(|(terms, next)| terms * next * next).sum();
        self.sensor_condition + condition <= LASTING_CONDITION * (terms.len() as f64).sqrt()
    }
}
