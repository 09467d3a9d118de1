//! Smoothing: conditioning each state of a filter on the later rows too.
//!
//! A state is its mean plus its root times standard normals z. The rotation that makes the next
//! root also says how the old z follow from the new, so going back needs no inverse.

use std::sync::Arc;

use ndarray::{Array2, Axis, s};

use crate::linalg::{self, Real};

/// old z = what the row showed + `onward` · new z + `lost` · normals that no later row sees
pub struct Link {
    root: Array2<f64>,
    onward: Array2<f64>,
    lost: Array2<f64>,
}

impl Link {
    /// `rotated` has the rows of the new root, and below them those of the old z.
    pub fn new<T: Real>(root: &Array2<T>, rotated: &Array2<T>) -> Self {
        let (dim, width) = root.dim();
        let old = Vec::from_iter(dim..rotated.nrows());
        let part = |columns| linalg::convert(linalg::rows_of(rotated, &old, columns));
        Self { root: linalg::convert(root.clone()), onward: part(0..width), lost: part(width..rotated.ncols()) }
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
            let own = self.means.split_off(self.means.len() - self.dim - link.onward.nrows());
            let times_z = |matrix: &Array2<f64>, i: usize| linalg::sum_of_products(linalg::row(matrix, i), &z);
            (0..self.dim).for_each(|i| answers[[row, i]] = own[i] + times_z(&link.root, i));
            z = (0..link.onward.nrows()).map(|j| own[self.dim + j] + times_z(&link.onward, j)).collect();
            if with_sd {
                let known = settled.take().filter(|(other, _)| Arc::ptr_eq(other, link));
                let (sd, has_settled) = known.map(|(_, sd)| (sd, true)).unwrap_or_else(|| {
                    let sd = linalg::row_norms(&linalg::multiply(&link.root, &root));
                    let earlier = linalg::lower_triangle(linalg::join(
                        Axis(1),
                        &[&linalg::multiply(&link.onward, &root), &link.lost],
                    ));
                    let is_near = |(a, b): (&[f64], &[f64])| {
                        a.iter()
                            .zip(b)
                            .all(|(x, y)| (x - y).abs() <= 4.0 * f64::EPSILON * linalg::norm(&ndarray::aview1(a)))
                    };
                    let has_settled = earlier.dim() == root.dim()
                        && (0..root.nrows()).map(|i| (linalg::row(&earlier, i), linalg::row(&root, i))).all(is_near);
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
