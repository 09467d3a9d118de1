//! The change of variables, or generalised least squares: from a measurement of Ay + b to y.
//!
//! Exact measurements confine y to y₀ + N t. The others are whitened, and t follows from
//! eliminating the columns of the design from the data. AᵀΣ⁻¹A is never formed.

use ndarray::{Array1, Array2, Axis};

use super::{Evidence, Gaussian, Map};
use crate::covariance::{Overlap, Root, Update, Whitener, check_matrix_size};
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
    constraints: Update<T>,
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
        let (matrix, whitener) = (model.matrix_in::<T>(), self.covariance.whitener::<T>());
        let unknowns = matrix.ncols();
        let dependent = |j: usize| Error::DependentColumns(model.inputs.label(j));
        // Whitening would magnify the rounding of the columns, so they are judged before it.
        if T::IS_EXTENDED {
            let (columns, ..) = Root::of_input(linalg::transposed(&matrix)).eliminate(unknowns);
            columns.dependent().first().map_or(Ok(()), |&j| Err(dependent(j)))?;
        }
        let deviation =
            Array2::from_shape_fn((self.dim(), 1), |(i, _)| T::from_extended(-model.offset[i] + self.mean[i]));
        let (design, data) = (whitener.whiten(matrix.clone()), whitener.whiten(deviation.clone()));
        if design.iter().chain(&data).any(|entry| !entry.to_f64().is_finite()) {
            return Err(Error::EvidenceOverflow);
        }

        let mut exact = Root::new(whitener.excess(&matrix), 0.0);
        exact.errors = whitener.excess_bound(&matrix.mapv(|entry| ROUNDING * entry.abs()), &design);
        exact
            .values
            .zip_mut_with(&exact.errors, |value, &error| *value = if value.abs() <= error { T::ZERO } else { *value });
        let sizes =
            Array2::from_shape_fn((self.dim(), 1), |(i, _)| ROUNDING * self.mean[i].abs().max(model.offset[i].abs()));
        exact.slack =
            whitener.excess_bound(&sizes, &data).iter().zip(whitener.slack()).map(|(own, slack)| own + slack).collect();
        let count = exact.dim();
        let (shared, keep) = (Vec::from_iter(0..count), Vec::from_iter(count..count + unknowns));
        let joint = exact.stacked(&Root::new(linalg::identity(unknowns), tolerance::arithmetic::<T>()));
        let (constraints, free) =
            joint.fuse(&Root::zeros(count, 0), &Overlap { first: &shared, second: &shared, keep: &keep })?;
        let start = constraints.apply(&vec![T::ZERO; unknowns], &vec![T::ZERO; count], &whitener.excess(&deviation));
        if let Some(violation) = start.violation {
            return Err(Error::Contradiction(self.variables.label(whitener.dependent()[violation.position])));
        }
        let start = start.means;

        let within = |rows: Array2<T>| if count == 0 { rows } else { linalg::multiply(&free.values.t(), &rows) };
        let Root { values: columns, mut errors, .. } =
            Root::new(within(linalg::transposed(&design)), tolerance::arithmetic::<T>());
        let fitted_start = linalg::multiply(&design, &start);
        let distance = linalg::norm(&data.column(0)) + linalg::norm(&fitted_start.column(0));
        let (rank, mut rows) =
            (columns.nrows(), linalg::join(Axis(0), &[&columns, &linalg::transposed(&(data - fitted_start))]));
        let pivots = linalg::lq(&mut rows, &mut errors, rank);
        if rows.iter().any(|entry| !entry.to_f64().is_finite()) {
            return Err(Error::Overflow { what: "coefficient", variable: model.inputs.label(0) });
        }
        if let Some(&k) = crate::variables::complement(rank, &pivots).first() {
            let most = (0..unknowns).max_by(|&a, &b| free.values[[a, k]].abs().total_cmp(&free.values[[b, k]].abs()));
            return Err(dependent(most.unwrap_or(0)));
        }
        let (lower, (explained, misfit)) =
            (linalg::rows_of(&rows, &pivots, 0..rank), linalg::row(&rows, rank).split_at(rank));
        let inverse =
            linalg::select_rows(&linalg::transposed(&linalg::invert_lower(&lower)), &linalg::inverse_order(&pivots));
        let root = if count == 0 { inverse } else { linalg::multiply(&free.values, &inverse) };
        let mean = |j: usize| {
            let (start, terms) =
                (start[[j, 0]], linalg::row(&root, j).iter().zip(explained).map(|(a, z)| a.abs() * z.abs()));
            tolerance::without_residue(
                start + linalg::sum_of_products(linalg::row(&root, j), explained),
                start.abs() + terms.sum::<f64>(),
            )
        };
        let is_exact =
            tolerance::without_residue(T::from(linalg::norm(&ndarray::aview1(misfit))), distance.min(1e16)) == T::ZERO;
        let chi2 = if is_exact { DoubleDouble::ZERO } else { linalg::sum_of_products(misfit, misfit).into() };
        let fit = DoubleDouble::ln_product(lower.diag().iter().map(|&pivot| pivot.into())).scaled(2.0);
        let log_det = whitener.log_det_independent() + fit + constraints.innovation.log_det();
        Ok(Solution {
            measurement: self,
            model,
            mean: (0..unknowns).map(mean).map(Real::to_f64).collect(),
            chi2,
            evidence: Evidence::of_mismatch(chi2, whitener.rank() - rank, log_det),
            scale: DoubleDouble::ONE,
            parts: Box::new(Solved { whitener, design, constraints, root }),
        })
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
        let start = constraints.innovation.coefficients(constraints.explained.clone());
        let from_exact = &start - &linalg::multiply(&gain, &linalg::multiply(design, &start));
        let mut matrix = whitener.whitened_coefficients(&gain) + whitener.excess_coefficients(&from_exact);
        let (input_sd, output_sd) = (measurement.covariance.sd(), linalg::row_norms(root));
        for ((i, j), entry) in matrix.indexed_iter_mut() {
            *entry = tolerance::without_residue(*entry, output_sd[i] * linalg::reciprocal(input_sd[j]));
        }
        let variables = (measurement.variables.clone(), model.inputs.clone());
        Map::computed(variables, matrix, Array1::zeros(root.nrows()), Some(Ok(noise)))?.with_offset_at(&-model.offset())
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
