//! The product of two densities that share some variables.
//!
//! The operands are independent, and the product is their joint given that each shared variable is
//! equal in both. So this stacks their roots, and splits at the differences.

use ndarray::{Axis, s};

use super::{Evidence, Gaussian, mean};
use crate::covariance::{Split, Violation, check_matrix_size};
use crate::linalg::{self, Matrix, Vector, Wide};
use crate::variables::complement;
use crate::{Covariance, Error, Result, Variables};

/// The positions of the same variables in both operands.
pub struct Shared {
    pub first: Vec<usize>,
    pub second: Vec<usize>,
}

/// The product, over the first operand's variables and then the second's own.
pub fn fuse(
    first: &Gaussian,
    second: &Gaussian,
    shared: &Shared,
    variables: Variables,
    on_violation: impl Fn(Violation) -> Error,
) -> Result<Gaussian> {
    let fused = match (first.covariance.as_diagonal(), second.covariance.as_diagonal()) {
        (Some(a), Some(b)) => fuse_diagonals((&first.mean, a), (&second.mean, b), shared),
        _ => {
            check_matrix_size(variables.count())?;
            fuse_roots(&Operand::new(first, &shared.first)?, &Operand::new(second, &shared.second)?)
        }
    };
    let Fused { mean, covariance, evidence } = fused.map_err(on_violation)?;
    evidence.check_finite()?;
    Gaussian::computed(variables, mean, covariance, evidence.after(&[first.evidence, second.evidence]))
}

struct Fused {
    mean: Vector,
    covariance: Result<Covariance>,
    evidence: Evidence,
}

fn fuse_diagonals(first: (&Vector, &Vector), second: (&Vector, &Vector), shared: &Shared) -> Result<Fused, Violation> {
    let own = complement(second.0.len(), &shared.second);
    let extended =
        |all: &Vector, other: &Vector| Vector::from_iter(all.iter().copied().chain(own.iter().map(|&i| other[i])));
    let (mut means, mut variances) = (extended(first.0, second.0), extended(first.1, second.1));
    let (mut chi2, mut totals) = (Wide::ZERO, Vec::with_capacity(shared.first.len()));
    for (position, (&i, &j)) in shared.first.iter().zip(&shared.second).enumerate() {
        let (a, b) = ((means[i], variances[i]), (second.0[j], second.1[j]));
        let (narrow, wide) = if b.1 < a.1 { (b, a) } else { (a, b) };
        if wide.1 == Wide::ZERO {
            let excess = (b.0 - a.0).round();
            if excess.is_nan() || excess.abs() > mean::leeway(a.0.round(), b.0.round()) {
                return Err(Violation { position, excess });
            }
            continue;
        }
        let (gap, total) = (wide.0 - narrow.0, narrow.1 + wide.1);
        let shift = gap * (narrow.1 / total);
        variances[i] = narrow.1 * (wide.1 / total);
        means[i] = mean::settle(narrow.0 + shift, shift.size(), variances[i].round().sqrt());
        chi2 += gap * (gap / total);
        totals.push(total);
    }
    let evidence = Evidence::of_mismatch(chi2, totals.len(), Wide::ln_product(totals));
    Ok(Fused { mean: means, covariance: Covariance::from_variances(variances), evidence })
}

/// A Gaussian split at its shared variables.
struct Operand<'a> {
    gaussian: &'a Gaussian,
    shared: &'a [usize],
    own: Vec<usize>,
    /// The shared variables, their standard deviations, and the part of the others that they explain.
    root: Matrix,
    sd: Vec<f64>,
    explained: Matrix,
    /// The rest of the others, which the product leaves alone.
    residual: Matrix,
}

impl<'a> Operand<'a> {
    fn new(gaussian: &'a Gaussian, shared: &'a [usize]) -> Result<Self> {
        let own = complement(gaussian.dim(), shared);
        let (root, explained, residual) = if own.is_empty() {
            let root = gaussian.covariance.root()?.select(Axis(0), shared);
            let explained = Matrix::zeros((0, root.ncols()));
            (root, explained, Matrix::zeros((0, 0)))
        } else {
            let split = gaussian.covariance.split_finely(shared)?;
            (split.observed.root(), split.explained, split.residual)
        };
        Ok(Self { gaussian, shared, own, sd: linalg::row_norms(&root), root, explained, residual })
    }

    fn shared_mean(&self) -> Vector {
        self.gaussian.mean.select(Axis(0), self.shared)
    }
}

/// Both operands as rows over the z of their shared variables.
struct Stack {
    differences: Matrix,
    outputs: Matrix,
    means: Vector,
}

impl Stack {
    /// `weight` scales the second operand's root.
    fn new(a: &Operand, b: &Operand, weight: f64) -> Self {
        let (count, border) = (a.gaussian.dim(), a.root.ncols());
        let (b_root, b_explained) = (b.root.mapv(|x| x * weight), b.explained.mapv(|x| x * weight));
        let mut outputs = Matrix::zeros((count + b.own.len(), border + b_root.ncols()));
        let own_means = b.own.iter().map(|&i| b.gaussian.mean[i]);
        let mut means: Vector = a.gaussian.mean.iter().copied().chain(own_means).collect();
        for (k, &i) in a.shared.iter().enumerate() {
            // Either operand could speak for a shared variable, but a vague one would cancel every digit.
            if b.sd[k] * weight < a.sd[k] {
                outputs.slice_mut(s![i, border..]).assign(&b_root.row(k));
                means[i] = b.gaussian.mean[b.shared[k]];
            } else {
                outputs.slice_mut(s![i, ..border]).assign(&a.root.row(k));
            }
        }
        for (k, &i) in a.own.iter().enumerate() {
            outputs.slice_mut(s![i, ..border]).assign(&a.explained.row(k));
        }
        outputs.slice_mut(s![count.., border..]).assign(&b_explained);
        Self { differences: linalg::beside(&[&a.root, &-b_root]), outputs, means }
    }
}

/// Finds which differences are redundant and which outputs are determined, if any can be.
///
/// That depends on the supports alone. So the operands are first brought to the same scale, where
/// the noise of a vague one cannot hide the other.
fn overlap(a: &Operand, b: &Operand) -> Option<Split> {
    let (first, second) = (&a.gaussian.covariance, &b.gaussian.covariance);
    if !first.is_singular() || !second.is_singular() {
        return None;
    }
    let ratios = a.sd.iter().zip(&b.sd).map(|(a, b)| a.ln() - b.ln());
    let ratios: Vec<f64> = ratios.filter(|ratio| ratio.is_finite()).collect();
    let typical = ratios.iter().sum::<f64>() / ratios.len().max(1) as f64;
    let balanced = Stack::new(a, b, typical.clamp(-300.0, 300.0).exp());
    let rank = first.decision().worst(&second.decision());
    let may_be_redundant = [a, b].iter().all(|operand| operand.root.ncols() < operand.shared.len());
    let tolerance = if may_be_redundant { rank.noise_in(4.0) } else { 0.0 };
    let mut split = Split::of_rows(&balanced.differences, &balanced.outputs, tolerance);
    split.drop_noise(&rank);
    Some(split)
}

fn fuse_roots(a: &Operand, b: &Operand) -> Result<Fused, Violation> {
    let (a_mean, b_mean) = (a.shared_mean(), b.shared_mean());
    let mismatch = &b_mean - &a_mean;
    let overlap = overlap(a, b);
    let (mut independent, mut tilt) = (Vec::from_iter(0..mismatch.len()), Wide::ZERO);
    if let Some(Split { observed, .. }) = &overlap {
        let slack = a.gaussian.covariance.decision().worst(&b.gaussian.covariance.decision()).slack();
        let leeway = |k: usize| slack * a.sd[k].hypot(b.sd[k]) + mean::leeway(a_mean[k].round(), b_mean[k].round());
        observed.violation(&mismatch, leeway).map_or(Ok(()), Err)?;
        (independent, tilt) = (observed.independent().to_vec(), observed.log_det_tilt());
    }

    let stack = Stack::new(a, b, 1.0);
    let mut split = Split::of_independent_rows(&stack.differences.select(Axis(0), &independent), &stack.outputs);
    if let Some(overlap) = &overlap {
        for (mut row, left) in split.residual.rows_mut().into_iter().zip(linalg::row_norms(&overlap.residual)) {
            if left == 0.0 {
                row.fill(Wide::ZERO);
            }
        }
    }
    let whitened = split.observed.whiten_vector(&mismatch.select(Axis(0), &independent));
    let evidence = Evidence::of_whitened(&whitened, split.observed.log_det() + tilt);

    let count = stack.means.len();
    let untouched = |operand: &Operand, rows: &[usize]| {
        let mut block = Matrix::zeros((count, operand.residual.ncols()));
        rows.iter().zip(operand.residual.rows()).for_each(|(&i, row)| block.row_mut(i).assign(&row));
        block
    };
    let b_rows = Vec::from_iter(a.gaussian.dim()..count);
    let root = linalg::beside(&[&split.residual, &untouched(a, &a.own), &untouched(b, &b_rows)]);
    let sizes: Vec<f64> = independent.iter().map(|&k| a_mean[k].size() + b_mean[k].size()).collect();
    let mean =
        mean::updated(&split.observed, &split.explained, stack.means, &whitened, &sizes, &linalg::row_norms(&root));
    let known = root.ncols();
    let inputs = [a, b].map(|operand| &operand.gaussian.covariance);
    let covariance = Covariance::from_root(root, known).map(|covariance| covariance.keeping_links_from(inputs));
    Ok(Fused { mean, covariance, evidence })
}
