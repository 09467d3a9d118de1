//! The mean and covariance of rows, in one pass.
//!
//! Rows are centred in blocks, and each block's mean counts as one more row. Blocks are cut by row
//! number, so the result does not depend on how the rows arrive.

mod centring;
mod columns;

use ndarray::{Array1, ArrayRef2};

use super::{Fitted, Gaussian};
use crate::covariance::{Products, Scatter, check_entries, finite};
use crate::error::require;
use crate::linalg::tolerance;
use crate::linalg::{self, DoubleDouble, Real};
use crate::parallel::Backlog;
use crate::wording::plural;
use crate::{Covariance, Error, Kind, MAX_MATRIX_VARIABLES, Result, Variables, parallel};
use centring::{Block, Centred, centre};
use columns::Columns;

/// The most values that a block reserves at first.
const MOST_AHEAD: usize = 1 << 23;
/// From so many values on, threads share the work on a block. Of smaller ones, each takes its own.
const LARGE_BLOCK: usize = 1 << 20;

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
    centring: Backlog<Centred<f64>>,
    pending: Block,
    /// Weights are multiplied by the square of this power of two, which keeps the largest near 1.
    weight_scale: Option<f64>,
    count: u64,
    weight: DoubleDouble,
    squared_weight: DoubleDouble,
    mean: Vec<DoubleDouble>,
    sums: Sums,
    columns: Columns,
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
            centring: Backlog::new(),
            pending: Block::default(),
            weight_scale: None,
            count: 0,
            weight: DoubleDouble::ZERO,
            squared_weight: DoubleDouble::ZERO,
            mean: vec![DoubleDouble::ZERO; dim],
            sums,
            columns: Columns::new(dim),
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
        let scaled = |scale: f64| weight * scale * scale;
        let scale = self.weight_scale.filter(|&scale| scaled(scale) < tolerance::HEADROOM);
        let scale = scale.unwrap_or_else(|| linalg::unit_scale(weight.sqrt()));
        if scaled(scale) > 0.0 {
            self.extend(row)?;
            if let Some(former) = self.weight_scale.replace(scale).filter(|&former| former != scale) {
                self.scale_rows(scale / former);
            }
            self.pending.weights.push(scaled(scale));
        }
        Ok(())
    }

    /// Multiplies the weights so far by the square of this power of two.
    fn scale_rows(&mut self, scale: f64) {
        self.merge_centred(0);
        let factor = scale * scale;
        self.pending.weights.iter_mut().for_each(|weight| *weight *= factor);
        (self.weight, self.squared_weight) = (self.weight * factor, self.squared_weight * factor * factor);
        match &mut self.sums {
            Sums::Squares(sums) => sums.iter_mut().for_each(|sum| *sum = *sum * factor),
            Sums::Extended(scatter) => scatter.scale_rows(scale),
            Sums::Double(scatter) => scatter.scale_rows(scale),
        }
    }

    fn extend(&mut self, mut values: &[f64]) -> Result<()> {
        let (dim, length) = (self.mean.len(), block_rows(self.mean.len(), self.kind) * self.mean.len());
        while !values.is_empty() {
            if self.pending.values.len() == length {
                let next = Block { values: Vec::with_capacity(length), weights: Vec::new() };
                let full = std::mem::replace(&mut self.pending, next);
                self.add_block(full);
            }
            let taken;
            (taken, values) = values.split_at((length - self.pending.values.len()).min(values.len()));
            let held = &mut self.pending.values;
            if taken.len() > dim && held.capacity() < held.len() + taken.len() {
                // Doubling would copy a large block many times, and keep it off huge pages. Single rows may be one
                // of many groups, which must not each reserve a block.
                held.reserve_exact(
                    (64 * taken.len()).min(MOST_AHEAD).max(3 * held.len() + taken.len()).min(length - held.len()),
                );
            }
            held.extend_from_slice(taken);
            self.columns.note(taken);
            self.count += (taken.len() / dim) as u64;
        }
        if self.kind == Kind::Full && dim > MAX_MATRIX_VARIABLES {
            check_entries(dim, self.count as usize)
        } else {
            Ok(())
        }
    }

    fn add_block(&mut self, block: Block) {
        let (dim, kind) = (self.mean.len(), self.kind);
        if block.values.len() >= LARGE_BLOCK {
            return self.merge(centre::<f64>(block, dim, kind));
        }
        self.centring.push(self.count as usize * dim * (dim + linalg::ENTRY_WORK), move || centre(block, dim, kind));
        self.merge_centred(4 * parallel::threads());
    }

    fn merge_centred(&mut self, most_left: usize) {
        while let Some(centred) = self.centring.pop(most_left) {
            self.merge(centred);
        }
    }

    fn merge<T: Real>(&mut self, Centred { products, origin, centre, total, squared_weight }: Centred<T>) {
        self.squared_weight += squared_weight;
        self.add(products);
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
            self.add(Products::Of(linalg::from_rows(
                (1, gaps.len()),
                gaps.into_iter().map(|gap| gap * scale).collect(),
            )));
        }
        self.weight = new;
    }

    fn add<T: Real>(&mut self, products: Products<T>) {
        match (&mut self.sums, products) {
            (Sums::Squares(sums), Products::Of(rows)) => {
                sums.iter_mut().zip(linalg::column_squares(&[&rows])).for_each(|(sum, added)| *sum += added)
            }
            (Sums::Squares(_), Products::Summed(..)) => unreachable!("only a full fit sums products"),
            (Sums::Extended(scatter), products) => scatter.add(products),
            (Sums::Double(scatter), products) => scatter.add(products),
        }
    }

    /// The Gaussian of the rows so far.
    pub fn finish(mut self, Estimate { ddof, of_mean, rank }: Estimate) -> Result<Gaussian> {
        let dim = self.mean.len();
        require!(self.count > 0, "there is no row with a weight above 0 to fit");
        require!(rank.is_none_or(|rank| rank <= dim), "the rank is over the number of columns, {dim}");
        // The last block, which for a small table is the only one, is worth double-double.
        let width = if self.kind == Kind::Full { dim } else { 1 };
        let is_small =
            linalg::affords_extended(self.pending.values.len() / width, width) && !matches!(self.sums, Sums::Double(_));
        linalg::in_precision!(is_small, T => {
            let last = centre::<T>(std::mem::take(&mut self.pending), dim, self.kind);
            self.merge_centred(0);
            self.merge(last);
        });

        // With weights, these are numpy's `aweights` and Kish's effective count.
        let effective = self.weight * self.weight / self.squared_weight;
        let divisor = self.weight - self.weight * ddof as f64 / effective;
        if (effective - ddof as f64).to_f64() <= tolerance::RESIDUE * effective.to_f64() {
            let weighted = if self.weight_scale.is_some() { " with these weights" } else { "" };
            return Err(Error::TooFewRows { rows: plural(self.count, "row") + weighted, ddof });
        }
        let scale = DoubleDouble::ONE / divisor / if of_mean { effective } else { DoubleDouble::ONE };
        // The rows' errors add up as their squares do.
        let root_count = (self.weight * scale).sqrt().to_f64();
        let is_extended = is_small && self.count as usize <= block_rows(dim, self.kind);
        let arithmetic = if is_extended { tolerance::RESIDUE } else { tolerance::ROUNDING };
        // Only columns that are not negligible beside the largest can be terms of a long sum.
        let widest = linalg::max_abs(&self.mean);
        let terms = self.mean.iter().filter(|mean| mean.abs() * (dim * dim) as f64 >= widest).count();
        let error =
            |j: usize, sd: f64| arithmetic * sd + self.columns.error(j, root_count * self.mean[j].to_f64(), sd, terms);
        let covariance = match self.sums {
            Sums::Squares(sums) => independent(sums.into_iter().map(|sum| sum * scale).collect(), self.kind),
            Sums::Extended(scatter) => scatter.covariance(scale, error, rank),
            Sums::Double(scatter) => scatter.covariance(scale.to_f64(), error, rank),
        };
        let covariance = covariance.map_err(|error| error.named(&self.variables))?;
        if let Some(j) = (0..dim).find(|&j| self.columns.varies[j] && covariance.entry(j, j) < f64::MIN_POSITIVE) {
            return Err(Error::Underflow(self.variables.label(j)));
        }
        let mean =
            self.mean.iter().zip(covariance.sd()).map(|(&mean, sd)| tolerance::without_residue(mean, sd).to_f64());
        let is_plain = !of_mean && rank.is_none() && self.weight_scale.is_none();
        let fitted = is_plain.then_some(Fitted { rows: self.count, ddof, kind: self.kind });
        Ok(Gaussian::computed(self.variables, mean.collect(), Ok(covariance), None)?.with_fitted(fitted))
    }
}

fn block_rows(dim: usize, kind: Kind) -> usize {
    // A block needs more rows than columns to be well conditioned.
    if kind == Kind::Full { (16 * dim).clamp(1024, dim + 4096) } else { ((1 << 22) / dim).clamp(1, 1024) }
}

fn independent(variances: Array1<DoubleDouble>, kind: Kind) -> Result<Covariance> {
    finite(variances.view(), "variance")?;
    let dim = variances.len();
    match kind {
        Kind::Spherical => Covariance::spherical(variances.mapv(|variance| variance / dim as f64).sum().to_f64(), dim),
        _ => Covariance::diagonal(linalg::cast(&variances)),
    }
}
