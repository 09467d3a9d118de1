//! Fusing on the matrices as they stand: Σxx − Σxy Σyy⁻¹ Σyx, where y are the differences of the shared variables.

use ndarray::Array2;

use super::decomposition::Decomposition;
use super::doubt::Doubt;
use super::pivoted::Doubtful;
use super::update::Blend;
use super::{Covariance, Overlap, Storage, Update, Whitener, check_matrix_size, validate};
use crate::Result;
use crate::linalg::tolerance::{self, CANCELLED, HARMLESS};
use crate::linalg::{self, DoubleDouble, Real};

/// Each is a matrix or a diagonal.
struct Operands<'a>([&'a Covariance; 2], &'a Overlap<'a>);

/// An operand, 0 or 1, and a position in it.
type Place = (usize, usize);

impl Covariance {
    pub(super) fn fuse_matrices<T: Real>(&self, second: &Self, overlap: &Overlap) -> Result<(Update<T>, Self)> {
        check_matrix_size(overlap.keep.len())?;
        let operands = Operands([self, second], overlap);
        let (kept, blends) = operands.sources();
        let (innovation, condition) = operands.innovation::<T>()?;
        let before = Vec::from_iter(kept.iter().map(|&(side, i)| operands.0[side].entry(i, i)));
        let mut explained = linalg::transposed(&innovation.whiten(operands.cross(&kept)));
        if T::IS_EXTENDED {
            explained = linalg::mapped(&explained, |i, _, entry| tolerance::without_residue(entry, before[i].sqrt()));
        }
        let mut rest = linalg::gram(&explained);
        linalg::for_each_row(&mut rest, |own, row| {
            let (side, prior) = (kept[own].0, operands.row(kept[own]));
            let prior = |&(other, j): &Place| T::from(if side == other { prior(j) } else { 0.0 });
            row.iter_mut().zip(&kept).for_each(|(entry, place)| *entry = prior(place) - *entry);
        });

        let doubt = Doubt::share(&operands.0);
        // The rounding of the observed variables reaches the others through their gains, which the condition number bounds.
        let in_doubt = doubt.map_or(0.0, |doubt| doubt * condition / HARMLESS);
        let below = |share: f64| Vec::from_iter((0..kept.len()).filter(|&i| rest[[i, i]].to_f64() < share * before[i]));
        let cancelled_share = if T::IS_EXTENDED { 0.0 } else { CANCELLED };
        let (small, cancelled) = (below(in_doubt.max(cancelled_share)), below(cancelled_share));
        let gains: Array2<f64> = linalg::convert(innovation.coefficients(&linalg::select_rows(&explained, &small)));
        if !T::IS_EXTENDED && !cancelled.is_empty() {
            let (places, rows): (Vec<_>, Vec<_>) =
                cancelled.iter().map(|&i| (kept[i], small.partition_point(|&other| other < i))).unzip();
            let variances = operands.variances_after(&places, &linalg::select_rows(&gains, &rows));
            cancelled.iter().zip(variances).for_each(|(&i, variance)| rest[[i, i]] = variance.into());
        }
        let sd = operands.variances().mapv(|variance| variance.to_f64().sqrt());
        let doubt = doubt.map(|share| Doubt { share, own: before, through: gains * sd, positions: small });
        Ok((Update { blends, ..Update::new(innovation, explained) }, Self::of_computed_matrix(rest, doubt)?))
    }
}

impl Operands<'_> {
    /// The covariances of one variable.
    #[inline]
    fn row(&self, (side, i): Place) -> impl Fn(usize) -> f64 {
        let (first, entries) = match &self.0[side].0 {
            Storage::Dense(dense) => (0, linalg::row(&dense.matrix, i)),
            Storage::Factor(factor) => (i, &factor.residual[i..=i]),
        };
        move |j| entries.get(j.wrapping_sub(first)).copied().unwrap_or(0.0)
    }

    /// Those of a shared variable, in both.
    #[inline]
    fn shared_rows(&self, k: usize) -> [impl Fn(usize) -> f64; 2] {
        [self.row((0, self.1.first[k])), self.row((1, self.1.second[k]))]
    }

    /// Where each kept variable is read from. For a shared one, that is the more precise operand.
    fn sources<T: Real>(&self) -> (Vec<Place>, Vec<Blend<T>>) {
        let (Self([first, second], overlap), mut blends) = (self, Vec::new());
        let source =
            |(row, (&i, shared)): (usize, (&usize, Option<usize>))| match shared.map(|k| (k, overlap.second[k])) {
                Some((shared, j)) if second.entry(j, j) < first.entry(i, i) => {
                    blends.push(Blend { row, shared, weights: [T::ZERO, T::ONE] });
                    (1, j)
                }
                _ => i.checked_sub(first.dim()).map_or((0, i), |own| (1, own)),
            };
        (overlap.keep.iter().zip(overlap.shared_rows(first.dim())).enumerate().map(source).collect(), blends)
    }

    /// Σyy
    fn total<T: Real>(&self) -> Array2<T> {
        linalg::by_rows((self.1.first.len(), self.1.first.len()), |k, row| {
            let ([a, b], pairs) = (self.shared_rows(k), self.1.first.iter().zip(self.1.second));
            row.iter_mut().zip(pairs).for_each(|(entry, (&i, &j))| *entry = T::from(a(i)) + b(j).into());
        })
    }

    /// Its diagonal, with no rounding. A double would drop most of a small noise.
    fn variances(&self) -> ndarray::Array1<DoubleDouble> {
        let pairs = self.1.first.iter().zip(self.1.second);
        pairs.map(|(&i, &j)| DoubleDouble::from(self.0[0].entry(i, i)) + self.0[1].entry(j, j)).collect()
    }

    /// What doubles drop from that.
    fn lost(&self) -> Vec<f64> {
        self.variances().iter().map(|&variance| (variance - variance.to_f64()).to_f64()).collect()
    }

    /// Its whitener and its condition number.
    fn innovation<T: Real>(&self) -> Result<(Whitener<T>, f64)> {
        let total = self.total::<T>();
        validate::finite(total.diag(), "variance")?;
        let decomposition =
            Decomposition::of(&total, linalg::cholesky::<T>(linalg::copied(&total)).map(Into::into), Doubtful::Kept);
        Ok((decomposition.whitener(&total, &self.lost()), decomposition.condition))
    }

    /// Σyx
    fn cross<T: Real>(&self, kept: &[Place]) -> Array2<T> {
        linalg::by_rows((self.1.first.len(), kept.len()), |k, row| {
            let [a, b] = self.shared_rows(k);
            row.iter_mut()
                .zip(kept)
                .for_each(|(entry, &(side, i))| *entry = T::from(if side == 0 { a(i) } else { -b(i) }));
        })
    }

    /// The variance of each x − gains · y. At the best gains it is least, so their rounding hardly changes it.
    fn variances_after(&self, kept: &[Place], gains: &Array2<f64>) -> Vec<f64> {
        let (cross, lost) = (linalg::transposed(&self.cross::<f64>(kept)), self.lost());
        let units = self.variances().mapv(|variance| linalg::unit_scale(variance.to_f64().sqrt())).to_vec();
        let total = linalg::mapped(&self.total::<f64>(), |_, k, entry| entry * units[k]);
        let mut misses =
            linalg::exact_residual(cross.clone(), &linalg::mapped(gains, |_, k, gain| gain / units[k]), &total);
        misses -= &(gains * &ndarray::aview1(&lost));
        let variance = |(own, &(side, i)): (usize, &Place)| {
            let along = |rows: &Array2<f64>| linalg::exact_dot(linalg::row(gains, own), linalg::row(rows, own));
            (-along(&cross) - along(&misses) + self.0[side].entry(i, i)).to_f64()
        };
        kept.iter().enumerate().map(variance).collect()
    }
}
