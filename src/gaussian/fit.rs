//! The mean and covariance of rows, in one pass.
//!
//! Rows are centred in blocks, and each block's mean counts as one more row. Blocks are cut by row
//! number, so the result does not depend on how the rows arrive.

use ndarray::{Array1, Array2, ArrayRef2};

use super::{Fitted, Gaussian};
use crate::covariance::{Scatter, check_entries, finite, tolerance};
use crate::error::require;
use crate::linalg::{self, DoubleDouble, Real};
use crate::wording::plural;
use crate::{Covariance, Error, Kind, MAX_MATRIX_VARIABLES, Result, Variables};

/// What to estimate from the rows.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The summed squares are divided by the row count less this.
    pub ddof: u64,
    /// Whether to give the distribution of the rows' mean: divide by their count once more.
    pub of_mean: bool,
    /// Keeps this many principal axes, over a residual that is the same for all variables.
    pub rank: Option<usize>,
}

impl Default for Estimate {
    fn default() -> Self {
        Self { ddof: 1, of_mean: false, rank: None }
    }
}

/// Collects rows, and gives the Gaussian that fits them.
///
/// ```
/// use gauss::{Estimate, Fit, Kind, Variables};
/// use ndarray::array;
///
/// let mut fit = Fit::new(Variables::unnamed(1), Kind::Full)?;
/// fit.push(&array![[1e9 + 4.0], [1e9 + 7.0], [1e9 + 13.0], [1e9 + 16.0]])?;
/// assert_eq!(fit.finish(Estimate::default())?.covariance().entry(0, 0), 30.0);
/// # Ok::<(), gauss::Error>(())
/// ```
pub struct Fit {
    variables: Variables,
    kind: Kind,
    /// The rows of the block that is not yet full, and their weights if they have any.
    pending: Vec<f64>,
    pending_weights: Vec<f64>,
    /// The first weight. All are divided by it, which keeps their squares in range.
    unit_weight: Option<f64>,
    count: u64,
    weight: DoubleDouble,
    squared_weight: DoubleDouble,
    mean: Vec<DoubleDouble>,
    sums: Sums,
    /// For each column, whether it varies, and whether a value may have been rounded.
    varies: Vec<bool>,
    is_rounded: Vec<bool>,
}

enum Sums {
    Squares(Vec<DoubleDouble>),
    Extended(Scatter<DoubleDouble>),
    Double(Scatter<f64>),
}

impl Fit {
    /// Starts a fit with a covariance of this kind.
    pub fn new(variables: Variables, kind: Kind) -> Result<Self> {
        let dim = variables.count();
        require!(dim > 0, "there is no column to fit");
        crate::variables::check_count(dim)?;
        let sums = match kind {
            Kind::Full if linalg::affords_extended(dim, dim) => Sums::Extended(Scatter::new(dim)),
            Kind::Full => Sums::Double(Scatter::new(dim)),
            _ => Sums::Squares(vec![DoubleDouble::ZERO; dim]),
        };
        Ok(Self {
            variables,
            kind,
            pending: Vec::new(),
            pending_weights: Vec::new(),
            unit_weight: None,
            count: 0,
            weight: DoubleDouble::ZERO,
            squared_weight: DoubleDouble::ZERO,
            mean: vec![DoubleDouble::ZERO; dim],
            sums,
            varies: vec![false; dim],
            is_rounded: vec![false; dim],
        })
    }

    /// Adds rows.
    ///
    /// # Panics
    ///
    /// If the rows do not have one value for each variable.
    pub fn push(&mut self, rows: &ArrayRef2<f64>) -> Result<()> {
        assert_eq!(rows.ncols(), self.mean.len(), "one column for each variable");
        self.extend(linalg::slice(&rows.as_standard_layout()))
    }

    /// Adds one row, with or without a weight. Either all rows have one, or none has.
    pub fn push_row(&mut self, row: &[f64], weight: Option<f64>) -> Result<()> {
        assert_eq!(row.len(), self.mean.len(), "one value for each variable");
        let Some(weight) = weight else { return self.extend(row) };
        require!((0.0..f64::INFINITY).contains(&weight), "a weight must not be negative, but this is {weight:?}");
        if weight > 0.0 {
            self.extend(row)?;
            self.pending_weights.push(weight * linalg::unit_scale(*self.unit_weight.get_or_insert(weight)));
        }
        Ok(())
    }

    fn extend(&mut self, mut values: &[f64]) -> Result<()> {
        let dim = self.mean.len();
        // A block needs more rows than columns to be well conditioned.
        let rows =
            if self.kind == Kind::Full { (16 * dim).clamp(1024, dim + 4096) } else { ((1 << 22) / dim).clamp(1, 1024) };
        if self.kind == Kind::Full && dim > MAX_MATRIX_VARIABLES {
            check_entries(dim, (self.pending.len() + values.len()) / dim)?;
        }
        while !values.is_empty() {
            if self.pending.len() == rows * dim {
                self.merge_pending::<f64>();
            }
            let taken;
            (taken, values) = values.split_at((rows * dim - self.pending.len()).min(values.len()));
            self.pending.extend_from_slice(taken);
        }
        Ok(())
    }

    fn merge_pending<T: Real>(&mut self) {
        let (dim, weights) = (self.mean.len(), std::mem::take(&mut self.pending_weights));
        let capacity = self.pending.len();
        let rows = linalg::from_rows((capacity / dim, dim), std::mem::take(&mut self.pending));
        self.note_values(&rows);
        let weight_of = |i: usize| weights.get(i).copied().unwrap_or(1.0);
        let total: DoubleDouble = (0..rows.nrows()).map(|i| DoubleDouble::from(weight_of(i))).sum();
        self.squared_weight +=
            (0..rows.nrows()).map(|i| DoubleDouble::from(weight_of(i)) * weight_of(i)).sum::<DoubleDouble>();
        self.count += rows.nrows() as u64;

        // Going through one row gives a constant column deviations of exactly 0.
        let heaviest = (0..weights.len()).fold(0, |best, next| if weights[next] > weights[best] { next } else { best });
        let origin = linalg::row(&rows, heaviest).to_vec();
        let (mut rows, mut sums) = (linalg::convert::<f64, T>(rows), vec![T::ZERO; dim]);
        for (i, row) in linalg::slice_mut(&mut rows).chunks_exact_mut(dim).enumerate() {
            let weight = T::from(weight_of(i));
            for ((value, sum), &origin) in row.iter_mut().zip(&mut sums).zip(&origin) {
                *value -= origin.into();
                *sum += *value * weight;
            }
        }
        let centre = Vec::from_iter(sums.into_iter().map(|sum| sum.into() / total));
        // A reflection takes the mean's direction to the first row, so that the others keep full rank.
        let share = |i: usize| (DoubleDouble::from(weight_of(i)) / total).sqrt();
        let lean = share(0) / (share(0) + 1.0);
        let base = Vec::from_iter(
            centre
                .iter()
                .zip(linalg::row(&rows, 0))
                .map(|(&centre, &first)| T::from_extended(centre + (first.into() - centre) * lean)),
        );
        for (i, row) in linalg::slice_mut(&mut rows).chunks_exact_mut(dim).enumerate().skip(1) {
            let scale = T::from(weight_of(i)).sqrt();
            row.iter_mut().zip(&base).for_each(|(value, &base)| *value = (*value - base) * scale);
        }
        rows.slice_axis_inplace(ndarray::Axis(0), (1..).into());
        self.add(rows);

        let (old, new) = (self.weight, self.weight + total);
        let gaps = Vec::from_iter(
            centre
                .iter()
                .zip(origin)
                .zip(&self.mean)
                .map(|((&centre, origin), &mean)| DoubleDouble::from(origin) - mean + centre),
        );
        self.mean.iter_mut().zip(&gaps).for_each(|(mean, &gap)| *mean += gap * (total / new));
        if old != DoubleDouble::ZERO {
            let scale = (old * total / new).sqrt();
            self.add(linalg::from_rows((1, dim), gaps.into_iter().map(|gap| gap * scale).collect()));
            self.pending.reserve(capacity);
        }
        self.weight = new;
    }

    fn note_values(&mut self, rows: &Array2<f64>) {
        let first = if self.count == 0 {
            linalg::row(rows, 0).to_vec()
        } else {
            self.mean.iter().map(|mean| mean.to_f64()).collect()
        };
        let mut open = Vec::from_iter((0..first.len()).filter(|&j| !self.varies[j] || !self.is_rounded[j]));
        for row in linalg::slice(rows).chunks_exact(first.len()) {
            open.retain(|&j| {
                self.varies[j] |= row[j] != first[j];
                self.is_rounded[j] |= !tolerance::is_exact(row[j]);
                !self.varies[j] || !self.is_rounded[j]
            });
        }
    }

    fn add<T: Real>(&mut self, rows: Array2<T>) {
        match &mut self.sums {
            Sums::Squares(sums) => {
                sums.iter_mut().zip(linalg::column_squares(&[&rows])).for_each(|(sum, added)| *sum += added)
            }
            Sums::Extended(scatter) => scatter.add(rows),
            Sums::Double(scatter) => scatter.add(rows),
        }
    }

    /// The Gaussian of the rows so far.
    pub fn finish(mut self, Estimate { ddof, of_mean, rank }: Estimate) -> Result<Gaussian> {
        let dim = self.mean.len();
        require!(!self.pending.is_empty(), "there is no row with a weight above 0 to fit");
        require!(rank.is_none_or(|rank| rank <= dim), "the rank is over the number of columns, {dim}");
        // The last block, which for a small table is the only one, is worth double-double.
        let width = if self.kind == Kind::Full { dim } else { 1 };
        let is_small = self.pending.len() * width <= 8_000_000 && !matches!(self.sums, Sums::Double(_));
        linalg::in_precision!(is_small, T => self.merge_pending::<T>());

        // With weights, these are numpy's `aweights` and Kish's effective count.
        let effective = self.weight * self.weight / self.squared_weight;
        let divisor = self.weight - self.weight * ddof as f64 / effective;
        if effective.to_f64() <= ddof as f64 {
            return Err(Error::TooFewRows { rows: plural(self.count, "row"), ddof });
        }
        let scale = DoubleDouble::ONE / divisor / if of_mean { effective } else { DoubleDouble::ONE };
        let error =
            |j: usize| f64::from(self.is_rounded[j]) * f64::EPSILON * self.mean[j].abs() * self.weight.to_f64().sqrt();
        let errors = Vec::from_iter((0..dim).map(error));
        let covariance = match (self.sums, rank) {
            (Sums::Squares(sums), _) => independent(sums.into_iter().map(|sum| sum * scale).collect(), self.kind),
            (Sums::Extended(scatter), Some(rank)) => scatter.principal_part(scale, rank),
            (Sums::Double(scatter), Some(rank)) => scatter.principal_part(scale.to_f64(), rank),
            (Sums::Extended(scatter), None) => scatter.covariance(scale, &errors),
            (Sums::Double(scatter), None) => scatter.covariance(scale.to_f64(), &errors),
        };
        let covariance = covariance.map_err(|error| error.named(&self.variables))?;
        if let Some(j) = (0..dim).find(|&j| self.varies[j] && covariance.entry(j, j) < f64::MIN_POSITIVE) {
            return Err(Error::Underflow(self.variables.label(j)));
        }
        let mean =
            self.mean.iter().zip(covariance.sd()).map(|(&mean, sd)| tolerance::without_residue(mean, sd).to_f64());
        let is_plain = !of_mean && rank.is_none() && self.unit_weight.is_none();
        let fitted = is_plain.then_some(Fitted { rows: self.count, ddof, kind: self.kind });
        Ok(Gaussian::computed(self.variables, mean.collect(), Ok(covariance), None)?.with_fitted(fitted))
    }
}

fn independent(variances: Array1<DoubleDouble>, kind: Kind) -> Result<Covariance> {
    finite(variances.view(), "variance")?;
    let dim = variances.len();
    match kind {
        Kind::Spherical => Covariance::spherical(variances.mapv(|variance| variance / dim as f64).sum().to_f64(), dim),
        _ => Covariance::diagonal(linalg::cast(&variances)),
    }
}
