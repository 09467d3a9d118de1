//! The density at many points: the factor is made accurate once, and the points stream through BLAS.

use ndarray::{Array2, ArrayRef2, Axis};

use super::{Evidence, Gaussian, mean};
use crate::linalg::{self, Matrix, Wide};
use crate::special::ChiSquared;

/// Up to this many variables, double-double costs less than reading the point, and gives
/// textbook answers.
const FEW: usize = 4;

/// A Gaussian made ready to score points, from [`Gaussian::density`].
pub struct Density {
    mean: Vec<f64>,
    independent: Vec<usize>,
    whitening: Whitening,
    dependencies: Vec<Dependency>,
    /// The log density at the mean.
    peak: f64,
    distances: ChiSquared,
}

enum Whitening {
    Variances(Vec<f64>),
    /// The inverse of the lower triangular root.
    Few(Matrix),
    Many(Array2<f64>),
}

/// A variable that the independent ones fix.
struct Dependency {
    position: usize,
    weights: Vec<f64>,
    slack: f64,
}

impl Gaussian {
    /// Prepares to evaluate the density. A singular Gaussian has its density on its support.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let line = Gaussian::new(array![0.0, 0.0], Covariance::full(array![[2.0, 2.0], [2.0, 2.0]])?)?;
    /// let distances = line.density().mahalanobis_sq(&array![[1.0, 1.0], [1.0, 0.0]]);
    /// assert_eq!(distances, [0.5, f64::INFINITY]);
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn density(&self) -> Density {
        let whitener = self.covariance.whitener();
        let independent = whitener.independent().to_vec();
        let whitening = if self.covariance.as_diagonal().is_some() {
            Whitening::Variances(independent.iter().map(|&i| self.covariance.entry(i, i)).collect())
        } else {
            let inverse = linalg::submatrix(&whitener.matrix(), &Vec::from_iter(0..whitener.rank()), &independent);
            if whitener.rank() <= FEW { Whitening::Few(inverse) } else { Whitening::Many(linalg::round(&inverse)) }
        };
        let (sd, slack, weights) = (whitener.sd(), self.covariance.decision().slack(), whitener.weights());
        let dependent = whitener.dependent().iter().zip(whitener.excess_bound(|i| slack * sd[i]));
        let dependencies = dependent.enumerate().map(|(k, (&position, slack))| Dependency {
            position,
            weights: weights.map_or_else(Vec::new, |weights| linalg::round(&weights.row(k)).to_vec()),
            slack,
        });
        Density {
            mean: self.mean().to_vec(),
            independent,
            whitening,
            dependencies: dependencies.collect(),
            peak: Evidence::of_mismatch(Wide::ZERO, whitener.rank(), whitener.log_det()).log(),
            distances: ChiSquared::new(whitener.rank() as u64),
        }
    }
}

impl Density {
    /// The squared Mahalanobis distance of each row. It is infinite off the support.
    ///
    /// # Panics
    ///
    /// If the rows do not have one value for each variable.
    pub fn mahalanobis_sq(&self, points: &ArrayRef2<f64>) -> Vec<f64> {
        let dim = self.mean.len();
        assert_eq!(points.ncols(), dim, "one column for each variable");
        let points = points.as_standard_layout();
        let points = points.as_slice().unwrap_or_default().chunks_exact(dim);
        let mut distances: Vec<f64> = match &self.whitening {
            Whitening::Variances(variances) => {
                points.clone().map(|point| self.scaled_distance(point, variances)).collect()
            }
            Whitening::Few(inverse) => points.clone().map(|point| self.exact_distance(point, inverse)).collect(),
            Whitening::Many(inverse) => {
                let mut deviations = Vec::with_capacity(points.len() * self.independent.len());
                let in_order = self.independent.iter().copied().eq(0..dim);
                for point in points.clone() {
                    if in_order {
                        deviations.extend(point.iter().zip(&self.mean).map(|(x, mean)| x - mean));
                    } else {
                        deviations.extend(self.deviations(point));
                    }
                }
                let mut rows = Array2::from_shape_vec((points.len(), self.independent.len()), deviations)
                    .expect("one deviation for each independent variable");
                linalg::multiply_rows_by_lower(&mut rows, inverse);
                rows.axis_iter(Axis(0)).map(|whitened| whitened.dot(&whitened)).collect()
            }
        };
        for (distance, point) in distances.iter_mut().zip(points) {
            // NaN can only come from an overflow.
            if distance.is_nan() || !self.dependencies.iter().all(|dependency| self.holds(dependency, point)) {
                *distance = f64::INFINITY;
            }
        }
        distances
    }

    /// The log density of a point at this squared distance.
    pub fn logpdf(&self, mahalanobis_sq: f64) -> f64 {
        self.peak - 0.5 * mahalanobis_sq
    }

    /// The chance of a point at least this far out.
    pub fn p_value(&self, mahalanobis_sq: f64) -> f64 {
        self.distances.upper_tail(mahalanobis_sq)
    }

    fn deviations(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        self.independent.iter().map(|&i| point[i] - self.mean[i])
    }

    fn scaled_distance(&self, point: &[f64], variances: &[f64]) -> f64 {
        let terms = self.deviations(point).zip(variances).map(|(gap, variance)| gap / variance * gap);
        // A plain sum of millions of terms would lose digits.
        if variances.len() <= 32 {
            terms.fold(0.0, |sum, term| sum + term)
        } else {
            terms.map(Wide::from).sum::<Wide>().round()
        }
    }

    fn exact_distance(&self, point: &[f64], inverse: &Matrix) -> f64 {
        let (mut deviations, mut whitened) = ([Wide::ZERO; FEW], [Wide::ZERO; FEW]);
        for (k, (&i, row)) in self.independent.iter().zip(inverse.rows()).enumerate() {
            deviations[k] = Wide::from(point[i]) - self.mean[i];
            whitened[k] = row.iter().zip(&deviations[..=k]).map(|(&a, &x)| a * x).sum();
        }
        linalg::dot(&whitened, &whitened).round()
    }

    fn holds(&self, dependency: &Dependency, point: &[f64]) -> bool {
        let Dependency { position, weights, slack } = dependency;
        let expected: f64 = weights.iter().zip(self.deviations(point)).map(|(weight, gap)| weight * gap).sum();
        let excess = (point[*position] - self.mean[*position] - expected).abs();
        let leeway = |i: usize| mean::leeway(point[i], self.mean[i]);
        let inherited =
            || weights.iter().zip(&self.independent).map(|(weight, &i)| weight.abs() * leeway(i)).sum::<f64>();
        excess <= *slack || excess <= slack + leeway(*position) + inherited()
    }
}
