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
                self.seen.iter().for_each(|seen| linalg::subtract_product(&mut onward, &self.lost, seen));
                let mut earlier = linalg::multiply(&linalg::multiply(&onward, &taken), &linalg::transposed(&onward));
                linalg::subtract_product(&mut earlier, &self.lost, &-linalg::transposed(&self.lost));
                let has_settled = are_near_matrices(&earlier, &taken);
                ((0..half.nrows()).map(sd).collect(), Known::Reduction(earlier), has_settled)
            }
        }
    }
}

pub struct History {
    dim: usize,
    links: Vec<Arc<Link>>,
    /// For each row, the filtered mean and then what the row showed of the old z.
    means: Vec<f64>,
}

impl History {
    pub fn new(dim: usize) -> Self {
        Self { dim, links: Vec::new(), means: Vec::new() }
    }

    pub fn push<T: Real>(&mut self, link: &Arc<Link>, means: &[T]) {
        self.links.push(link.clone());
        self.means.extend(means.iter().map(|mean| mean.to_f64()));
    }

    pub fn smoothed(mut self, with_sd: bool) -> Array2<f64> {
        let mut answers = Array2::zeros((self.links.len(), self.dim * (1 + usize::from(with_sd))));
        let Some(last) = self.links.last() else { return answers };
        let (width, mut z) = (last.root.ncols(), vec![0.0; last.root.ncols()]);
        let mut known = if last.seen.is_some() {
            Known::Reduction(Array2::zeros((width, width)))
        } else {
            Known::Root(linalg::identity(width))
        };
        // The last standard deviations, and the link under which they stay as they are.
        let (mut sd, mut settled) = (Vec::new(), None);
        for (row, link) in self.links.iter().enumerate().rev() {
            let start = self.means.len() - self.dim - link.onward.nrows();
            let (filtered, shown) = self.means[start..].split_at(self.dim);
            let (mean, spread) = linalg::row_mut(&mut answers, row).split_at_mut(self.dim);
            mean.copy_from_slice(filtered);
            linalg::add_matvec(mean, &link.root, &z);
            z = link.earlier_mean(shown, &z);
            self.means.truncate(start);
            if with_sd && settled != Some(Arc::as_ptr(link)) {
                let has_settled;
                (sd, known, has_settled) = link.earlier_spread(known);
                settled = has_settled.then_some(Arc::as_ptr(link));
            }
            spread.copy_from_slice(&sd);
        }
        answers
    }
}
