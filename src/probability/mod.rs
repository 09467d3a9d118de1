//! The probability of a box.
//!
//! Unbounded variables are dropped and independent blocks are split. A block of rank 1 or of two
//! variables is integrated exactly; any other goes to quasi-Monte Carlo.

mod bivariate;
mod constants;
mod integrand;
mod lanes;
mod lattice;
mod propagation;
mod quantile;
mod separation;
mod tilt;
mod truncated;
mod unseen;

use ndarray::{Array1, Array2};

use crate::error::require;
use crate::linalg::{self, DoubleDouble, Real, in_precision, tolerance};
use crate::special::normal::{FAR, Interval};
use crate::wording::plural;
use crate::{Gaussian, Result};
pub(crate) use truncated::Truncated;

/// Ordering and tilting a block cost the cube of its size.
const MOST_IN_BLOCK: usize = 2_000;

/// The probability of a box, from [`Gaussian::probability`].
#[derive(Clone, Copy, Debug)]
pub struct Probability {
    /// The probability.
    pub p: f64,
    /// Its log, which holds where `p` underflows.
    pub log_p: f64,
    /// A bound on the absolute error of `p`, at 99% confidence.
    pub error: f64,
    /// The same bound as a share of `p`.
    pub relative_error: f64,
}

/// The standardised bounds of one variable.
#[derive(Clone, Copy)]
struct Bounds {
    lower: DoubleDouble,
    upper: DoubleDouble,
}

impl Bounds {
    fn mirrored_if(self, mirror: bool) -> Self {
        if mirror { Self { lower: -self.upper, upper: -self.lower } } else { self }
    }

    fn intersection(self, other: Self) -> Self {
        Self {
            lower: if self.lower > other.lower { self.lower } else { other.lower },
            upper: if self.upper < other.upper { self.upper } else { other.upper },
        }
    }

    fn interval(self) -> Interval {
        Interval::between(self.lower, self.upper)
    }
}

/// A log probability, and a bound on its relative error.
#[derive(Clone, Copy)]
struct Estimate {
    log: f64,
    error: f64,
}

impl Gaussian {
    /// The independent blocks of the variables with bounds, as indices into them.
    fn bounded_blocks(&self, bounded: &[usize]) -> Result<Vec<Vec<usize>>> {
        let blocks = self.covariance().blocks(bounded);
        let most = blocks.iter().map(Vec::len).max().unwrap_or(0);
        require!(most <= MOST_IN_BLOCK, "{most} correlated variables have bounds, which is over the limit of 2,000");
        Ok(blocks)
    }

    /// The probability that every variable lies between its bounds, which may be infinite.
    ///
    /// The same call gives the same answer. Check [`Probability::relative_error`]: the work is
    /// limited, so `rtol` may not be reached.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian};
    /// use ndarray::array;
    ///
    /// let normal = Gaussian::new(array![0.0], Covariance::spherical(1.0, 1)?)?;
    /// let tail = normal.probability(&array![9.0], &array![f64::INFINITY], 1e-4)?;
    /// assert!((tail.p / 1.1285884059538406e-19 - 1.0).abs() < 1e-12);
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn probability(&self, lower: &Array1<f64>, upper: &Array1<f64>, rtol: f64) -> Result<Probability> {
        require!(rtol > 0.0, "the tolerance must be positive");
        let Some((bounded, bounds)) = self.standardise(lower, upper)? else {
            return Ok(Probability::from_parts(f64::NEG_INFINITY, 0.0));
        };
        let (mut log, mut sampled) = (DoubleDouble::ZERO, Vec::new());
        let mut exact_error = 0.0;
        for block in self.bounded_blocks(&bounded)? {
            let own: Vec<Bounds> = block.iter().map(|&k| bounds[k]).collect();
            let exact = if let [only] = own[..] {
                only.interval().log_probability()
            } else {
                let root = self.unit_root(&Vec::from_iter(block.iter().map(|&k| bounded[k])))?;
                match (root.ncols(), &own[..]) {
                    (1, _) => log_probability_on_line(&root, &own),
                    (_, &[first, second]) => {
                        exact_error += 1e-14;
                        bivariate::log_probability(&root, first, second)
                    }
                    _ => {
                        sampled.push((root, own));
                        continue;
                    }
                }
            };
            if exact == f64::NEG_INFINITY {
                return Ok(Probability::from_parts(exact, 0.0));
            }
            log += exact;
        }
        // The blocks' errors are independent, so their squares add up.
        let (count, mut squares) = (sampled.len() as f64, 0.0);
        for (seed, (root, bounds)) in sampled.iter().enumerate() {
            let plan =
                lattice::Plan { rtol: 0.999 * rtol / count.sqrt(), work_share: count.recip(), seed: seed as u64 };
            let estimate = lattice::estimate(&linalg::cast(root), bounds, &plan);
            if estimate.log == f64::NEG_INFINITY {
                return Ok(Probability::from_parts(estimate.log, estimate.error));
            }
            log += estimate.log;
            squares += estimate.error * estimate.error;
        }
        let log = if log.to_f64().is_nan() { f64::NEG_INFINITY } else { log.to_f64().min(0.0) };
        Ok(Probability::from_parts(log, exact_error + squares.sqrt()))
    }

    /// The bounded variables with their bounds, or `None` if a constant lies outside its own.
    fn standardise(&self, lower: &Array1<f64>, upper: &Array1<f64>) -> Result<Option<(Vec<usize>, Vec<Bounds>)>> {
        let dim = self.dim();
        require!(lower.len() == dim && upper.len() == dim, "expected bounds for {}", plural(dim, "variable"));
        let (mut bounded, mut bounds, mut is_possible) = (Vec::new(), Vec::new(), true);
        for (i, mean) in self.mean().into_iter().enumerate() {
            let (lower, upper, sd) = (lower[i], upper[i], DoubleDouble::from(self.covariance().entry(i, i)).sqrt());
            require!(
                lower <= upper,
                "the lower bound of {} is {lower:?}, above its upper bound of {upper:?}",
                self.variables().label(i)
            );
            if sd == DoubleDouble::ZERO {
                // A constant is at a bound wherever its density would say that it is.
                is_possible &= (mean - mean.clamp(lower, upper)).abs() <= tolerance::constant_error(mean);
                continue;
            }
            let standard = |bound: f64| match (DoubleDouble::from(bound) - mean) / sd {
                z if z.abs() < FAR => z,
                _ => FAR.copysign(bound - mean).into(),
            };
            let own = Bounds { lower: standard(lower), upper: standard(upper) };
            is_possible &= own.lower < own.upper;
            if own.lower.to_f64() > -FAR || own.upper.to_f64() < FAR {
                bounded.push(i);
                bounds.push(own);
            }
        }
        Ok(is_possible.then_some((bounded, bounds)))
    }

    /// A root of the correlation matrix of these variables.
    fn unit_root(&self, positions: &[usize]) -> Result<Array2<DoubleDouble>> {
        let covariance = self.covariance().select(positions);
        let root: Array2<DoubleDouble> = in_precision!(covariance.affords_extended_root(), T => linalg::copied(&*covariance.triangular_root::<T>()?));
        let lengths = linalg::column_squares(&[&linalg::transposed(&root)]);
        Ok(linalg::scale_rows(root, |i| DoubleDouble::ONE / lengths[i].sqrt()))
    }
}

impl Probability {
    fn from_parts(log_p: f64, relative_error: f64) -> Self {
        let p = log_p.exp();
        // The log is rounded too, which matters to `p` for as long as that is not 0.
        let rounding = if p > 0.0 { 2.0 * f64::EPSILON * (log_p.abs() + 4.0 * log_p.abs().min(1.0)) } else { 0.0 };
        let relative_error = relative_error + rounding + if log_p < 0.0 && p > 0.0 { f64::EPSILON } else { 0.0 };
        let error = if p > 0.0 {
            (p * relative_error).min(1.0)
        } else if relative_error.is_finite() {
            0.0
        } else {
            1.0
        };
        Self { p, log_p, error, relative_error }
    }
}

/// Every variable is plus or minus one standard normal.
fn log_probability_on_line(root: &Array2<DoubleDouble>, bounds: &[Bounds]) -> f64 {
    let aligned = bounds.iter().zip(root).map(|(bounds, entry)| bounds.mirrored_if(entry.to_f64() < 0.0));
    aligned.reduce(Bounds::intersection).map_or(0.0, |common| common.interval().log_probability())
}
