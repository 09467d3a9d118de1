//! The mean and covariance of rows, in one pass.
//!
//! Rows are centred in blocks, and the blocks are merged in double-double. Blocks are cut by row
//! number, so the result does not depend on how the rows arrive.

use ndarray::{Array1, ArrayRef2, ArrayView2, Axis, aview1};

use super::Gaussian;
use crate::covariance::{check_matrix_size, finite, round_off};
use crate::error::require;
use crate::linalg::{self, Matrix, Vector, Wide};
use crate::wording::plural;
use crate::{Covariance, Error, Kind, Result, Variables};

/// Collects rows, and gives the Gaussian that fits them.
///
/// ```
/// use gauss::{Fit, Kind, Variables};
/// use ndarray::array;
///
/// let mut fit = Fit::new(Variables::unnamed(1), Kind::Full)?;
/// fit.push(&array![[1e9 + 4.0], [1e9 + 7.0], [1e9 + 13.0], [1e9 + 16.0]]);
/// assert_eq!(fit.of_rows(1)?.covariance().entry(0, 0), 30.0);
/// # Ok::<(), gauss::Error>(())
/// ```
pub struct Fit {
    variables: Variables,
    kind: Kind,
    pending: Vec<f64>,
    count: u64,
    mean: Vector,
    /// The summed products of deviations. Unless the kind is full, just one row of squares.
    scatter: Matrix,
    /// Tells a constant column from one whose variance underflows.
    varies: Vec<bool>,
}

impl Fit {
    /// Starts a fit with a covariance of this kind.
    pub fn new(variables: Variables, kind: Kind) -> Result<Self> {
        let dim = variables.count();
        require!(dim > 0, "there is no column to fit");
        crate::variables::check_count(dim)?;
        let rows = if kind == Kind::Full { check_matrix_size(dim).map(|()| dim)? } else { 1 };
        let (mean, scatter) = (Vector::zeros(dim), Matrix::zeros((rows, dim)));
        Ok(Self { variables, kind, pending: Vec::new(), count: 0, mean, scatter, varies: vec![false; dim] })
    }

    /// Adds rows.
    ///
    /// # Panics
    ///
    /// If the rows do not have one value for each variable.
    pub fn push(&mut self, rows: &ArrayRef2<f64>) {
        let dim = self.mean.len();
        assert_eq!(rows.ncols(), dim, "one column for each variable");
        let block = ((1 << 22) / dim).clamp(1, 256) * dim;
        let rows = rows.as_standard_layout();
        let mut values = rows.as_slice().unwrap_or_default();
        while !values.is_empty() {
            if self.pending.len() == block {
                self.merge_pending(false);
            }
            let taken;
            (taken, values) = values.split_at((block - self.pending.len()).min(values.len()));
            self.pending.extend_from_slice(taken);
        }
    }

    /// The distribution of the rows. The summed squares are divided by their count less `ddof`.
    pub fn of_rows(self, ddof: u64) -> Result<Gaussian> {
        self.finish(ddof, false)
    }

    /// The distribution of the rows' mean: the covariance is divided by their count once more.
    pub fn of_mean(self, ddof: u64) -> Result<Gaussian> {
        self.finish(ddof, true)
    }

    /// The last block, which for a small table is the only one, is worth double-double.
    fn merge_pending(&mut self, is_last: bool) {
        let dim = self.mean.len();
        let count = self.pending.len() / dim;
        let rows = ArrayView2::from_shape((count, dim), &self.pending).expect("whole rows");
        // Going through the first row gives a constant column deviations of exactly 0.
        let first = &self.pending[..dim];
        let centre = column_sums(&self.pending, first) / count as f64 + aview1(first);
        for (j, varies) in self.varies.iter_mut().enumerate().filter(|(_, varies)| !**varies) {
            let reference = if self.count == 0 { first[j] } else { self.mean[j].round() };
            *varies = rows.column(j).iter().any(|&value| value != reference);
        }
        let (sums, products) = if is_last {
            let deviations = linalg::widen(&rows) - linalg::widen(&centre);
            let squares = || (&deviations * &deviations).sum_axis(Axis(0)).insert_axis(Axis(0));
            (
                deviations.sum_axis(Axis(0)),
                if self.kind == Kind::Full { linalg::gram(&deviations.t()) } else { squares() },
            )
        } else {
            let origin = centre.to_vec();
            let sums = column_sums(&self.pending, &origin);
            for row in self.pending.chunks_exact_mut(dim) {
                row.iter_mut().zip(&origin).for_each(|(value, origin)| *value -= origin);
            }
            let deviations = ArrayView2::from_shape((count, dim), &self.pending).expect("whole rows");
            let squares = || deviations.pow2().sum_axis(Axis(0)).insert_axis(Axis(0));
            let products = if self.kind == Kind::Full { linalg::scatter(&deviations) } else { squares() };
            (linalg::widen(&sums), linalg::widen(&products))
        };

        let (old, new) = (self.count as f64, count as f64);
        let drift = sums.mapv(|sum| sum / new);
        let gap = linalg::widen(&centre) - &self.mean + &drift;
        let weighted_gap = gap.mapv(|gap| gap * (Wide::from(old) * new / (old + new)));
        for (row, (mut totals, products)) in self.scatter.rows_mut().into_iter().zip(products.rows()).enumerate() {
            for j in if self.kind == Kind::Full { 0..row + 1 } else { 0..dim } {
                let i = if self.kind == Kind::Full { row } else { j };
                totals[j] += products[j] - sums[i] * drift[j] + gap[i] * weighted_gap[j];
            }
        }
        self.mean.zip_mut_with(&gap, |mean, &gap| *mean += gap * (Wide::from(new) / (old + new)));
        self.count += count as u64;
        self.pending.clear();
    }

    fn finish(mut self, ddof: u64, of_mean: bool) -> Result<Gaussian> {
        require!(!self.pending.is_empty(), "there is no row to fit");
        self.merge_pending(true);
        let count = self.count;
        if count <= ddof {
            return Err(Error::TooFewRows { rows: plural(count, "row"), ddof });
        }
        let divisor = Wide::from((count - ddof) as f64) * if of_mean { count as f64 } else { 1.0 };
        self.scatter.mapv_inplace(|total| total / divisor);
        let variances = if self.kind == Kind::Full { self.scatter.diag() } else { self.scatter.row(0) }.to_owned();
        for (mean, variance) in self.mean.iter_mut().zip(&variances) {
            if linalg::unless_residue(mean.round(), variance.round().sqrt()) == 0.0 {
                *mean = Wide::ZERO;
            }
        }
        let covariance = self.covariance(variances);
        Gaussian::computed(self.variables, self.mean, covariance, None)
    }

    fn covariance(&mut self, variances: Vector) -> Result<Covariance> {
        let dim = variances.len();
        finite(&variances, "variance")?;
        if let Some(j) = (0..dim).find(|&j| self.varies[j] && variances[j].round() < f64::MIN_POSITIVE) {
            return Err(Error::Underflow(j.into()));
        }
        match self.kind {
            Kind::Spherical => Covariance::from_variances(Vector::from_elem(dim, variances.sum() / dim as f64)),
            Kind::Diagonal => Covariance::from_variances(variances),
            Kind::Full => {
                linalg::pairs_below_diagonal(dim).for_each(|(i, j)| self.scatter[[j, i]] = self.scatter[[i, j]]);
                Covariance::full(round_off(&self.scatter))
            }
        }
    }
}

/// The summed deviations of each column from `origin`. For short rows, slices beat ndarray's iterators.
fn column_sums(values: &[f64], origin: &[f64]) -> Array1<f64> {
    let mut sums = vec![0.0; origin.len()];
    for row in values.chunks_exact(origin.len()) {
        sums.iter_mut().zip(row).zip(origin).for_each(|((sum, value), origin)| *sum += value - origin);
    }
    sums.into()
}
