//! Smoothing: conditioning each state of a filter on the later rows too.
//!
//! A state is its mean plus its root times standard normals z. The rotation that makes the next
//! root also says how the old z follow from the new, so going back needs no inverse. A state that is
//! held as a matrix has that in place of the root (de Jong 1989).

use std::any::Any;
use std::sync::Arc;

use ndarray::{Array2, Axis, s};

use crate::linalg::tolerance;
use crate::linalg::{self, Real};

/// old z = what the row showed + `onward` · new z + `lost` · normals that no later row sees
pub struct Link {
    root: Array2<f64>,
    onward: Arc<Array2<f64>>,
    lost: Array2<f64>,
    /// For a matrix, `lost` times this is still to be taken from `onward`, which most rows then share.
    seen: Option<Array2<f64>>,
}

impl Link {
    /// `rotated` has the rows of the new root, and below them those of the old z.
    pub fn of_roots<T: Real>(root: &Array2<T>, rotated: &Array2<T>) -> Self {
        let (dim, width) = root.dim();
        let old = Vec::from_iter(dim..rotated.nrows());
        let part = |columns| linalg::convert(linalg::rows_of(rotated, &old, columns));
        Self {
            root: linalg::convert(root.clone()),
            onward: Arc::new(part(0..width)),
            lost: part(width..rotated.ncols()),
            seen: None,
        }
    }

    /// `carried` is the covariance of the old z with the predicted state. The columns of `whitened` are
    /// those of the readings with the state and then with the old z. This serves only for means.
    pub fn of_matrices<T: Real>(matrix: &Array2<T>, carried: Arc<Array2<T>>, whitened: &Array2<T>) -> Self {
        let (readings, dim) = (Vec::from_iter(0..whitened.nrows()), matrix.nrows());
        let [seen, lost] = [0..dim, dim..whitened.ncols()]
            .map(|columns| linalg::convert(linalg::rows_of(whitened, &readings, columns)));
        let onward = (carried as Arc<dyn Any + Send + Sync>).downcast().expect("matrices are held only in doubles");
        Self { root: linalg::convert(matrix.clone()), onward, lost: linalg::transposed(&lost), seen: Some(seen) }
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
        let width = self.links.last().map_or(0, |link| link.root.ncols());
        // The mean and the root of z, given all rows, and the link under which that root has settled.
        let (mut z, mut root, mut settled) =
            (vec![0.0; width], linalg::identity::<f64>(width), None::<(&Arc<Link>, Vec<f64>)>);
        for (row, link) in self.links.iter().enumerate().rev() {
            let start = self.means.len() - self.dim - link.onward.nrows();
            let (mean, shown) = self.means[start..].split_at(self.dim);
            let answer = linalg::row_mut(&mut answers, row);
            answer[..self.dim].copy_from_slice(mean);
            linalg::add_image(answer, &link.root, &z);
            let mut earlier = shown.to_vec();
            linalg::add_image(&mut earlier, &link.onward, &z);
            if let Some(seen) = &link.seen {
                let negated = |k| -linalg::sum_of_products(linalg::row(seen, k), &z);
                linalg::add_image(&mut earlier, &link.lost, &Vec::from_iter((0..seen.nrows()).map(negated)));
            }
            z = earlier;
            self.means.truncate(start);
            if with_sd {
                let known = settled.take().filter(|(other, _)| Arc::ptr_eq(other, link));
                let (sd, has_settled) = known.map(|(_, sd)| (sd, true)).unwrap_or_else(|| {
                    let sd = linalg::row_norms(&linalg::multiply(&link.root, &root));
                    let earlier = linalg::lower_triangle(linalg::join(
                        Axis(1),
                        [&linalg::multiply(&link.onward, &root), &link.lost],
                    ));
                    let has_settled = tolerance::are_near_roots(&earlier, &root);
                    root = earlier;
                    (sd, has_settled)
                });
                answers.slice_mut(s![row, self.dim..]).assign(&ndarray::aview1(&sd));
                settled = has_settled.then_some((link, sd));
            }
        }
        answers
    }
}
