//! The change of variables, or generalised least squares: from a measurement of Ay + b to y.
//!
//! Exact measurements confine y to y₀ + N t. The others are whitened, and t follows from
//! eliminating the columns of the design from the data. AᵀΣ⁻¹A is never formed.

use std::borrow::Cow;

use ndarray::{Array1, Array2, Axis};

use super::{Evidence, Gaussian, Map};
use crate::covariance::{Overlap, Root, Support, Update, Whitener, check_matrix_size};
use crate::error::require;
use crate::linalg::tolerance::{self, ROUNDING};
use crate::linalg::{self, DoubleDouble, Real, in_precision};
use crate::wording::plural;
use crate::{Covariance, Error, Result};

/// A solved linear model, from [`Gaussian::solve`].
pub struct Solution<'a> {
    measurement: &'a Gaussian,
    model: &'a Map,
    mean: Array1<f64>,
    chi2: DoubleDouble,
    evidence: Evidence,
    /// What the standard deviations are multiplied by.
    scale: DoubleDouble,
    parts: Box<dyn Parts + 'a>,
}

/// What is kept in the working precision.
trait Parts {
    fn covariance(&self, scale: DoubleDouble) -> Result<Covariance>;
    fn map(&self, solution: &Solution, noise: Covariance) -> Result<Map>;
}

struct Solved<T> {
    whitener: Whitener<T>,
    /// The whitened matrix.
    design: Array2<T>,
    constraints: Option<Update<T>>,
    root: Array2<T>,
}

impl Gaussian {
    /// Takes this Gaussian as a measurement of the `model`'s outputs, and solves for its inputs.
    ///
    /// ```
    /// use gauss::{Covariance, Gaussian, Map};
    /// use ndarray::array;
    ///
    /// let measured = Gaussian::new(array![2.0, 6.0], Covariance::diagonal(array![1.0, 4.0])?)?;
    /// let slope = measured.solve(&Map::linear(&array![[1.0], [2.0]])?)?.gaussian()?;
    /// assert_eq!((slope.mean()[0], slope.covariance().entry(0, 0)), (2.5, 0.5));
    /// # Ok::<(), gauss::Error>(())
    /// ```
    pub fn solve<'a>(&'a self, model: &'a Map) -> Result<Solution<'a>> {
        let (rows, unknowns, dim) = (model.outputs.count(), model.inputs.count(), self.dim());
        require!(model.noise.is_none(), "the model must have no noise: that is the measurement's covariance");
        require!(
            rows == dim,
            "the matrix is {rows}×{unknowns}, but for {} it must be {dim}×k: one row for each",
            plural(dim, "measurement")
        );
        if unknowns > dim {
            return Err(Error::TooFewMeasurements { measurements: dim, unknowns });
        }
        check_matrix_size(unknowns)?;
        let is_extended = self.covariance.affords_extended() && linalg::affords_extended(dim, unknowns);
        in_precision!(is_extended, T => self.solve_in::<T>(model))
    }

    fn solve_in<'a, T: Real>(&'a self, model: &'a Map) -> Result<Solution<'a>> {
        let (matrix, whitener) = (model.matrix_in::<T>(), self.covariance.noise_whitener::<T>()?);
        let unknowns = matrix.ncols();
        let dependent = |j: usize| Error::DependentColumns(model.inputs.label(j));
        // Whitening would magnify the rounding of the columns, so they are judged before it.
        if T::IS_EXTENDED {
            let (columns, ..) = Root::of_input(linalg::transposed(&matrix)).eliminate(unknowns);
            columns.dependent().first().map_or(Ok(()), |&j| Err(dependent(j)))?;
        }
        let deviation = linalg::column(
            model.at_zero().iter().zip(&self.mean).map(|(&offset, &mean)| T::from_extended(-offset + mean)),
        );
        let (design, data) = (whitener.whiten(linalg::copied(&matrix)), whitener.whiten(deviation.clone()));
        if !linalg::is_finite(&design) || !linalg::is_finite(&data) {
            return Err(Error::EvidenceOverflow);
        }
        let confined = whitener
            .support
            .as_ref()
            .map(|support| self.confine(model, support, [&matrix, &deviation], [&design, &data]));
        let (constraints, free, start) = match confined.transpose()? {
            Some((constraints, free, start)) => (Some(constraints), Some(free), start),
            None => (None, None, Array2::zeros((unknowns, 1))),
        };

        let fitted_start = linalg::multiply(&design, &start);
        let distance = linalg::norm(linalg::slice(&data)) + linalg::norm(linalg::slice(&fitted_start));
        let confined = free.as_ref().map_or(Cow::Borrowed(&design), |free| Cow::Owned(linalg::multiply(&design, free)));
        let (rank, mut rows) =
            (confined.ncols(), linalg::transposed(&linalg::join(Axis(1), [&confined, &(data - fitted_start)])));
        let error = tolerance::arithmetic::<T>();
        let mut errors = linalg::by_rows((rank, rows.ncols()), |i, errors| {
            errors.iter_mut().zip(linalg::row(&rows, i)).for_each(|(own, entry)| *own = error * entry.abs());
        });
        let pivots = linalg::lq(&mut rows, &mut errors, rank);
        drop(errors);
        if !linalg::is_finite(&rows) {
            return Err(Error::Overflow { what: "coefficient", variable: model.inputs.label(0) });
        }
        if let Some(&k) = crate::variables::complement(rank, &pivots).first() {
            let most =
                |free: Array2<T>| (0..unknowns).max_by(|&a, &b| free[[a, k]].abs().total_cmp(&free[[b, k]].abs()));
            return Err(dependent(free.and_then(most).unwrap_or(k)));
        }

        let (lower, (explained, misfit)) =
            (linalg::rows_of(&rows, &pivots, 0..rank), linalg::row(&rows, rank).split_at(rank));
        let inverse = linalg::select_rows(&linalg::inverse_root(&lower), &linalg::inverse_order(&pivots));
        let root = free.map(|free| linalg::multiply(&free, &inverse)).unwrap_or(inverse);
        let mean = |j: usize| {
            let (start, weights) = (start[[j, 0]], linalg::row(&root, j));
            let terms =
                weights.iter().zip(explained).fold(start.abs(), |sum, (weight, z)| sum + weight.abs() * z.abs());
            tolerance::without_residue(start + linalg::sum_of_products(weights, explained), terms).to_f64()
        };
        let is_exact = tolerance::without_residue(linalg::length(misfit), distance.min(1.0 / f64::EPSILON)) == T::ZERO;
        let chi2 = if is_exact { DoubleDouble::ZERO } else { linalg::sum_of_products(misfit, misfit).into() };
        let fit = DoubleDouble::ln_product(lower.diag().iter().map(|&pivot| pivot.into())).scaled(2.0);
        let log_det = whitener.log_det_independent()
            + fit
            + constraints.iter().map(|own| own.innovation.log_det()).sum::<DoubleDouble>();
        Ok(Solution {
            measurement: self,
            model,
            mean: (0..unknowns).map(mean).collect(),
            chi2,
            evidence: Evidence::of_mismatch(chi2, whitener.rank() - rank, log_det),
            scale: DoubleDouble::ONE,
            parts: Box::new(Solved { whitener, design, constraints, root }),
        })
    }

    /// What the exact measurements say: their update of standard normal unknowns, then N and
    /// y₀. The matrix and the data come as given, and whitened.
    fn confine<T: Real>(
        &self,
        model: &Map,
        support: &Support<T>,
        [matrix, deviation]: [&Array2<T>; 2],
        [design, data]: [&Array2<T>; 2],
    ) -> Result<(Update<T>, Array2<T>, Array2<T>)> {
        let (count, unknowns) = (support.dependent.len(), matrix.ncols());
        let errors = support.excess_bound(&matrix.mapv(|entry| ROUNDING * entry.abs()), design);
        let values =
            linalg::mapped(&support.excess(matrix), |i, j, value| tolerance::zero_within(errors[[i, j]], value));
        let sizes = linalg::column(
            self.mean.iter().zip(model.offset()).map(|(mean, offset)| ROUNDING * mean.abs().max(offset.abs())),
        );
        let slack =
            support.excess_bound(&sizes, data).iter().zip(&support.slack).map(|(own, slack)| own + slack).collect();
        let exact = Root { slack, ..Root::with_errors(values, errors) };
        let joint = exact.stacked(&Root::new(linalg::identity(unknowns), tolerance::arithmetic::<T>()));
        let (shared, keep) = (Vec::from_iter(0..count), Vec::from_iter(count..count + unknowns));
        let (constraints, free) =
            joint.fuse(&Root::zeros(count, 0), &Overlap { first: &shared, second: &shared, keep: &keep })?;
        let start = constraints.apply_centred(&support.excess(deviation));
        match start.violation {
            Some(violation) => Err(Error::Contradiction(self.variables.label(support.dependent[violation.position]))),
            None => Ok((constraints, free.values, start.means)),
        }
    }
}

impl<T: Real> Parts for Solved<T> {
    fn covariance(&self, scale: DoubleDouble) -> Result<Covariance> {
        Root::new(self.root.mapv(|entry| entry * T::from_extended(scale)), tolerance::arithmetic::<T>()).finish()
    }

    fn map(&self, Solution { measurement, model, .. }: &Solution, noise: Covariance) -> Result<Map> {
        let Self { whitener, design, constraints, root } = self;
        // y = y₀ + gain · (data − design · y₀), where y₀ is linear in the exact measurements.
        let gain = linalg::multiply(root, &linalg::multiply(&root.t(), &design.t()));
        let mut matrix = whitener.whitened_coefficients(&gain);
        if let Some((constraints, support)) = constraints.as_ref().zip(whitener.support.as_ref()) {
            let start = constraints.slopes();
            let from_exact = &start - &linalg::multiply(&gain, &linalg::multiply(design, &start));
            matrix = matrix + support.coefficients(&from_exact, measurement.dim());
        }
        let (input_sd, output_sd) = (measurement.covariance.sd(), linalg::row_norms(root));
        for ((i, j), entry) in matrix.indexed_iter_mut() {
            *entry = tolerance::without_residue(*entry, output_sd[i] * linalg::reciprocal(input_sd[j]));
        }
        let variables = (measurement.variables.clone(), model.inputs.clone());
        Map::computed(variables, matrix, Array1::zeros(root.nrows()), Some(noise))?.with_offset_at(&-model.offset())
    }
}

impl Solution<'_> {
    /// Multiplies the covariance by χ²/dof, for measurements whose scale of error is unknown.
    pub fn rescaled(self) -> Result<Self> {
        self.evidence.check_finite()?;
        match self.evidence.dof() {
            0 => Err(Error::NoDegreesOfFreedom),
            dof => Ok(Self { scale: (self.chi2 / dof as f64).sqrt(), ..self }),
        }
    }

    /// The distribution of the unknowns.
    pub fn gaussian(&self) -> Result<Gaussian> {
        let evidence = self.evidence.after(&[self.measurement.evidence]);
        Gaussian::computed(self.model.inputs.clone(), self.mean.clone(), self.parts.covariance(self.scale), evidence)
    }

    /// The map from any measured value to the distribution of the unknowns.
    pub fn map(&self) -> Result<Map> {
        self.parts.map(self, self.parts.covariance(self.scale).map_err(|error| error.named(&self.model.inputs))?)
    }
}
