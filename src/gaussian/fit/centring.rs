//! A block of rows as its mean and its deviations.

use multiversion::multiversion;

use crate::Kind;
use crate::covariance::Products;
use crate::linalg::{self, DoubleDouble, Real};

const RUN: usize = 32;

/// Rows one after another, and their weights if they have any.
#[derive(Default)]
pub struct Block {
    pub values: Vec<f64>,
    pub weights: Vec<f64>,
}

/// The mean is `origin` + `centre`.
pub struct Centred<T> {
    pub products: Products<T>,
    pub origin: Vec<f64>,
    pub centre: Vec<DoubleDouble>,
    pub total: DoubleDouble,
    pub squared_weight: DoubleDouble,
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn centre<T: Real>(block: Block, dim: usize, kind: Kind) -> Centred<T> {
    let Block { values, weights } = block;
    let rows = linalg::from_rows((values.len() / dim, dim), values);
    let weight_of = |i: usize| weights.get(i).copied().unwrap_or(1.0);
    let ones = (rows.nrows() - weights.len()) as f64;
    let total = weights.iter().map(|&weight| DoubleDouble::from(weight)).sum::<DoubleDouble>() + ones;
    let squared_weight = weights.iter().map(|&weight| DoubleDouble::from(weight) * weight).sum::<DoubleDouble>() + ones;
    // Going through one row gives a constant column deviations of exactly 0.
    let heaviest = (0..weights.len()).fold(0, |best, next| if weights[next] > weights[best] { next } else { best });
    let origin = linalg::row(&rows, heaviest).to_vec();
    let (mut rows, mut centre) = (linalg::convert::<f64, T>(rows), vec![DoubleDouble::ZERO; dim]);
    // An error in the centre is in every row, and would pass for a direction. So doubles sum only a few rows.
    let mut sums = vec![T::ZERO; dim];
    for (first, run) in (0..).step_by(RUN).zip(linalg::slice(&rows).chunks(RUN * dim)) {
        for (weight, row) in (first..).map(|i| T::from(weight_of(i))).zip(run.chunks_exact(dim)) {
            sums.iter_mut()
                .zip(row)
                .zip(&origin)
                .for_each(|((sum, &value), &origin)| *sum += (value - origin.into()) * weight);
        }
        centre.iter_mut().zip(&mut sums).for_each(|(centre, sum)| *centre += std::mem::take(sum));
    }
    centre.iter_mut().for_each(|centre| *centre = *centre / total);
    // A reflection takes the mean's direction to the first row, so that the others keep full rank.
    let share = |i: usize| (DoubleDouble::from(weight_of(i)) / total).sqrt();
    let lean = share(0) / (share(0) + 1.0);
    let first = linalg::row(&rows, 0).iter().zip(&origin).map(|(&value, &origin)| (value - origin.into()).into());
    let base = Vec::from_iter(
        centre.iter().zip(first).map(|(&centre, first)| T::from_extended(centre + (first - centre) * lean)),
    );
    linalg::for_each_row(&mut rows, |i, row| deviate(row, &origin, &base, T::from(weight_of(i)).sqrt()));
    rows.slice_axis_inplace(ndarray::Axis(0), (1..).into());
    let products = if kind == Kind::Full { Products::condensed(rows) } else { Products::Of(rows) };
    Centred { products, origin, centre, total, squared_weight }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn deviate<T: Real>(row: &mut [T], origin: &[f64], base: &[T], scale: T) {
    row.iter_mut()
        .zip(origin)
        .zip(base)
        .for_each(|((value, &origin), &base)| *value = (*value - origin.into() - base) * scale);
}
