//! The change of variables, or generalised least squares: from a measurement of Ay + b to y.
//!
//! Exact measurements confine y to y₀ + N t. The others are whitened, and t follows from splitting
//! the data at the columns of the design. AᵀΣ⁻¹A is never formed.

use ndarray::{Array1, Axis};

use super::{Evidence, Gaussian, Map, mean};
use crate::covariance::{Rank, SD_CUTOFF, Split, Whitener, check_matrix_size, scale_free_rank};
use crate::error::require;
use crate::linalg::{self, Matrix, Vector, Wide};
use crate::wording::plural;
use crate::{Covariance, Error, Result};

/// A solved linear model, from [`Gaussian::solve`].
pub struct Solution<'a> {
    measurement: &'a Gaussian,
    model: &'a Map,
    whitener: Whitener,
    /// The whitened matrix.
    design: Matrix,
    constraints: Split,
    root: Matrix,
    mean: Vector,
    chi2: Wide,
    evidence: Evidence,
    /// What the standard deviations are multiplied by.
    scale: Wide,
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
        let (matrix, whitener) = (model.wide_matrix(), self.covariance.whitener());
        let deviation = &self.mean - &model.offset;
        let (design, data) = (whitener.whiten(&matrix), whitener.whiten_vector(&deviation));
        let lengths = linalg::row_norms(&design.t());
        if lengths.iter().chain([&linalg::norm(data.view())]).any(|length| !length.is_finite()) {
            return Err(Error::EvidenceOverflow);
        }
        let (constraints, start, log_volume) = self.constrain(&whitener, &matrix, model)?;

        let free = &constraints.residual;
        let columns = linalg::multiply(&free.t(), &design.t());
        let reach = |k: usize, j: usize| lengths[j] * free[[j, k]].size();
        let scales: Vec<f64> = (0..free.ncols()).map(|k| (0..unknowns).map(|j| reach(k, j)).sum()).collect();
        if scales.iter().any(|scale| !scale.is_finite()) {
            return Err(Error::Overflow { what: "coefficient", variable: model.inputs.label(0) });
        }
        let fitted_start = linalg::multiply_vector(&design, &start);
        let distance = linalg::norm(data.view()) + linalg::norm(fitted_start.view());
        let fit = Split::of_scaled_rows(&columns, &scales, &(data - fitted_start).insert_axis(Axis(0)), SD_CUTOFF);
        if let Some(&k) = fit.observed.dependent().first() {
            if scale_free_rank(&columns) == columns.nrows() {
                return Err(Error::LostDirection { known: columns.nrows(), kept: fit.observed.rank() });
            }
            let most = (0..unknowns).max_by(|&a, &b| free[[a, k]].size().total_cmp(&free[[b, k]].size()));
            return Err(Error::DependentColumns(model.inputs.label(most.unwrap_or(0))));
        }

        let root = linalg::multiply(free, &fit.observed.matrix().t());
        let shifts = linalg::multiply_vector(&root, &fit.explained.row(0));
        let sd = linalg::row_norms(&root);
        let settle = |j: usize| mean::settle(start[j] + shifts[j], start[j].size() + sd[j] * distance, sd[j]);
        let misfit = fit.residual.row(0).to_vec();
        let is_exact = linalg::norm(fit.residual.row(0)) <= (1e-28 * distance).min(1e-12);
        let chi2 = if is_exact { Wide::ZERO } else { linalg::dot(&misfit, &misfit) };
        let log_det = whitener.log_det_independent() + fit.observed.log_det() + log_volume;
        let evidence = Evidence::of_mismatch(chi2, misfit.len(), log_det);
        let mean = (0..unknowns).map(settle).collect();
        Ok(Solution {
            measurement: self,
            model,
            whitener,
            design,
            constraints,
            root,
            mean,
            chi2,
            evidence,
            scale: Wide::ONE,
        })
    }

    /// Solves the exact measurements K y = c. Gives a split whose residual is N, a solution y₀,
    /// and their share of the evidence's log determinant.
    fn constrain(&self, whitener: &Whitener, matrix: &Matrix, model: &Map) -> Result<(Split, Vector, Wide)> {
        let rank = self.covariance.decision();
        let mut exact = whitener.excess(matrix);
        for (j, mut column) in exact.columns_mut().into_iter().enumerate() {
            let noise = whitener.excess_bound(|i| rank.noise * matrix[[i, j]].size());
            column
                .iter_mut()
                .zip(noise)
                .filter(|(entry, noise)| entry.size() <= *noise)
                .for_each(|(entry, _)| *entry = Wide::ZERO);
        }
        // The unknowns' units must not decide which constraints are independent.
        let balanced = linalg::widen(&linalg::normalised(&exact, &linalg::row_norms(&exact)));
        let unit = |length: f64| Wide::from(if length > 0.0 { linalg::reciprocal(length).min(1e150) } else { 1.0 });
        let units: Vector = linalg::row_norms(&balanced.t()).into_iter().map(unit).collect();
        let mut split = Split::of_rows(&(exact * &units), &Matrix::from_diag(&units), SD_CUTOFF.max(rank.noise));
        split.drop_noise(&rank.worst(&Rank::ROUNDED));

        let deviation = (&self.mean - &model.offset).insert_axis(Axis(1));
        let values = whitener.excess(&deviation).remove_axis(Axis(1));
        let sd: Array1<f64> = whitener.sd();
        let leeway = whitener
            .excess_bound(|i| rank.slack() * sd[i] + mean::leeway(self.mean[i].round(), model.offset[i].round()));
        if let Some(violation) = split.observed.violation(&values, |k| leeway[k]) {
            return Err(Error::Contradiction(self.variables.label(whitener.dependent()[violation.position])));
        }
        let sizes = whitener.excess_bound(|i| self.mean[i].size() + model.offset[i].size());
        let whitened = split.observed.whiten_vector(&values);
        let start = mean::updated(
            &split.observed,
            &split.explained,
            Vector::zeros(units.len()),
            &whitened,
            &sizes,
            &linalg::row_norms(&split.residual),
        );
        let log_volume = split.observed.log_det() - Wide::ln_product(units).shift(2.0);
        Ok((split, start, log_volume))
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

    fn covariance(&self) -> Result<Covariance> {
        Covariance::from_root(self.root.mapv(|entry| entry * self.scale), self.root.ncols())
    }

    /// The distribution of the unknowns.
    pub fn gaussian(&self) -> Result<Gaussian> {
        let evidence = self.evidence.after(&[self.measurement.evidence]);
        Gaussian::computed(self.model.inputs.clone(), self.mean.clone(), self.covariance(), evidence)
    }

    /// The map from any measured value to the distribution of the unknowns.
    pub fn map(&self) -> Result<Map> {
        let unknowns = self.model.inputs.clone();
        let noise = self.covariance().map_err(|error| error.named(&unknowns))?;
        // y = y₀ + gain · (data − design · y₀), where y₀ is linear in the exact measurements.
        let gain = linalg::multiply(&self.root, &linalg::multiply(&self.root.t(), &self.design.t()));
        let start = self.constraints.observed.coefficients(&self.constraints.explained);
        let from_exact = &start - &linalg::multiply(&gain, &linalg::multiply(&self.design, &start));
        let mut matrix = self.whitener.coefficients(&gain) + self.whitener.excess_coefficients(&from_exact);
        let (input_sd, output_sd) = (self.whitener.sd(), linalg::row_norms(&self.root));
        for ((i, j), entry) in matrix.indexed_iter_mut() {
            if input_sd[j] > 0.0 && linalg::unless_residue(entry.size() * input_sd[j], output_sd[i]) == 0.0 {
                *entry = Wide::ZERO;
            }
        }
        let offset = mean::affine(&matrix, &-self.model.offset.clone(), &Vector::zeros(unknowns.count()), &noise);
        Map::computed((self.measurement.variables.clone(), unknowns), matrix, offset, Some(Ok(noise)))
    }
}
