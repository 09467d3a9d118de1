//! Smoothing: conditioning each state of a filter on the later rows too.
//!
//! A state is its mean plus its root times standard normals z. The rotation that makes the next
//! root also says how the old z follow from the new, so going back needs no inverse. A state that is
//! held as a matrix has that in place of the root (de Jong 1989).

use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::spread::{are_near_matrices, are_near_roots};
use crate::linalg::{self, Real};

/// old z = what the row showed + `onward` · new z + `lost` · normals that no later row sees
pub struct Link {
    root: Array2<f64>,
    onward: Arc<Array2<f64>>,
    lost: Array2<f64>,
    /// For a matrix, `lost` times this is still to be taken from `onward`, which most rows then share.
    seen: Option<Array2<f64>>,
}

/// How well z is known, given all rows.
enum Known {
    /// A root of its covariance.
    Root(Array2<f64>),
    /// What the later rows take from its covariance.
    Reduction(Array2<f64>),
}

impl Link {
    /// `rotated` has the rows of the old z, after the rotation that made the new `root`.
    pub fn of_roots<T: Real>(root: &Array2<T>, rotated: &Array2<T>) -> Self {
        let width = root.ncols();
        let part = |columns| linalg::convert(linalg::block(rotated, 0..rotated.nrows(), columns));
        Self {
            root: linalg::copied(root),
            onward: part(0..width).into(),
            lost: part(width..rotated.ncols()),
            seen: None,
        }
    }

    /// `carried` is the covariance of the old z with the predicted state. The columns of `whitened` are
    /// those of the readings with the state and then with the old z.
    pub fn of_matrices<T: Real>(matrix: &Array2<T>, carried: &Arc<Array2<T>>, whitened: &Array2<T>) -> Self {
        let (dim, (count, width)) = (matrix.nrows(), whitened.dim());
        let part = |columns| linalg::convert(linalg::block(whitened, 0..count, columns));
        let (seen, lost) = (Some(part(0..dim)), linalg::transposed(&part(dim..width)));
        Self { root: linalg::convert(matrix.clone()), onward: linalg::shared(carried), lost, seen }
    }

    /// The mean of the old z, from that of the new.
    fn earlier_mean(&self, shown: &[f64], z: &[f64]) -> Vec<f64> {
        let mut earlier = shown.to_vec();
        linalg::add_matvec(&mut earlier, &self.onward, z);
        if let Some(seen) = &self.seen {
            let negated = |k| -linalg::sum_of_products(linalg::row(seen, k), z);
            linalg::add_matvec(&mut earlier, &self.lost, &Vec::from_iter((0..seen.nrows()).map(negated)));
        }
        earlier
    }

    /// The same knowledge in the form that this link works on.
    fn adapted(&self, known: Known) -> Known {
        match (known, &self.seen) {
            (Known::Root(root), Some(_)) => {
                let lower = linalg::cholesky(self.root.clone()).expect("it is well conditioned");
                Known::Reduction(linalg::gram(&linalg::inverse_root(&lower)) - linalg::gram(&root))
            }
            (Known::Reduction(taken), None) if taken.is_empty() => Known::Root(taken),
            (Known::Reduction(taken), None) => {
                let (variances, axes) = linalg::eigh(linalg::identity::<f64>(taken.nrows()) - &taken, taken.nrows());
                Known::Root(linalg::transposed(&linalg::scale_rows(axes, |i| variances[i].max(0.0).sqrt())))
            }
            (known, _) => known,
        }
    }

    /// The standard deviations of the state, how well the old z are known, and whether that is no change.
    fn earlier_spread(&self, known: Known) -> (Vec<f64>, Known, bool) {
        match self.adapted(known) {
            Known::Root(root) => {
                let earlier =
                    linalg::lower_triangle(linalg::join(Axis(1), [&linalg::multiply(&self.onward, &root), &self.lost]));
                let has_settled = are_near_roots(&earlier, &root);
                (linalg::row_norms(&linalg::multiply(&self.root, &root)), Known::Root(earlier), has_settled)
            }
            Known::Reduction(taken) => {
                let (half, mut onward) = (linalg::multiply(&self.root, &taken), Array2::clone(&self.onward));
                let sd = |i: usize| {
                    (self.root[[i, i]] - linalg::sum_of_products(linalg::row(&half, i), linalg::row(&self.root, i)))
                        .max(0.0)
                        .sqrt()
                };
                self.seen.iter().for_each(|seen| linalg::add_multiplied(&mut onward, -1.0, &self.lost, seen));
                let mut earlier = linalg::multiply(&linalg::multiply(&onward, &taken), &linalg::transposed(&onward));
                linalg::add_multiplied(&mut earlier, 1.0, &self.lost, &linalg::transposed(&self.lost));
                let has_settled = are_near_matrices(&earlier, &taken);
                ((0..half.nrows()).map(sd).collect(), Known::Reduction(earlier), has_settled)
            }
        }
    }
}

/// The rows so far, in one stack of numbers. Links that were kept one by one would scatter them all over the memory.
pub struct History {
    dim: usize,
    /// For each run of rows with one link: its own numbers, then each row's filtered mean and what that showed
    /// of the old z.
    numbers: Vec<f64>,
    runs: Vec<Run>,
}

/// Rows that share a link, and the part of that which is not on the stack.
struct Run {
    rows: usize,
    onward: Arc<Array2<f64>>,
    lost: usize,
    has_seen: bool,
}

impl History {
    pub fn new(dim: usize) -> Self {
        Self { dim, numbers: Vec::new(), runs: Vec::new() }
    }

    /// The link of the rows from here on.
    pub fn link(&mut self, Link { root, onward, lost, seen }: Link) {
        [&root, &lost].into_iter().chain(&seen).for_each(|part| self.numbers.extend(linalg::slice(part)));
        self.runs.push(Run { rows: 0, onward, lost: lost.ncols(), has_seen: seen.is_some() });
    }

    pub fn push<T: Real>(&mut self, means: &[T]) {
        self.numbers.extend(means.iter().map(|mean| mean.to_f64()));
        self.runs.last_mut().expect("a link comes first").rows += 1;
    }

    pub fn smoothed(self, count: usize, with_sd: bool) -> Array2<f64> {
        let (dim, mut numbers) = (self.dim, &self.numbers[..]);
        let mut answers = Array2::zeros((count, dim * (1 + usize::from(with_sd))));
        let Some(last) = self.runs.last() else { return answers };
        let (width, mut z) = (last.onward.ncols(), vec![0.0; last.onward.ncols()]);
        let mut known = if last.has_seen {
            Known::Reduction(Array2::zeros((width, width)))
        } else {
            Known::Root(linalg::identity(width))
        };
        let mut pop = |length: usize| numbers.split_off(numbers.len() - length..).expect("it was pushed");
        let mut rest = linalg::slice_mut(&mut answers).rchunks_exact_mut(dim * (1 + usize::from(with_sd)));
        for Run { rows, onward, lost, has_seen } in self.runs.into_iter().rev() {
            let ((old, new), means) = (onward.dim(), pop(rows * (dim + onward.nrows())));
            let mut matrix = |shape: (usize, usize)| linalg::from_rows(shape, pop(shape.0 * shape.1).to_vec());
            let link = Link {
                seen: has_seen.then(|| matrix((lost, dim))),
                lost: matrix((old, lost)),
                root: matrix((dim, new)),
                onward,
            };
            let (mut sd, mut has_settled) = (Vec::new(), false);
            for (means, answer) in means.rchunks_exact(dim + old).zip(&mut rest) {
                let ((filtered, shown), (mean, spread)) = (means.split_at(dim), answer.split_at_mut(dim));
                mean.copy_from_slice(filtered);
                linalg::add_matvec(mean, &link.root, &z);
                z = link.earlier_mean(shown, &z);
                if with_sd && !has_settled {
                    (sd, known, has_settled) = link.earlier_spread(known);
                }
                spread.copy_from_slice(&sd);
            }
        }
        answers
    }
}
