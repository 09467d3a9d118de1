//! The one elimination: rotating the columns of a root until chosen rows form a triangle (LQ).
//!
//! Rows are variables and columns are independent standard normals, so a rotation changes no
//! covariance. Each entry carries a bound on its rounding error through the rotations, and becomes
//! exactly 0 once it is within that. So a dependent row ends with nothing left, while a direction
//! that is merely narrow, however narrow, keeps its own column.

use multiversion::multiversion;
use ndarray::{Array2, Axis, s};

use super::tolerance::{CLEAR_OF_ERROR, PASSED_ON, TIE};
use super::{
    Real, convert, dot, identity, join, lapack, largest, norm, reciprocal, row, row_mut, row_norms, rows_of,
    scale_rows, select_rows, submatrix, transposed, unit_scale,
};

pub(super) fn is_clearly_larger(a: f64, b: f64) -> bool {
    a > b * (1.0 + TIE)
}

/// Makes a triangle of the first `count` rows, and takes the others along. Gives the row that has
/// its positive diagonal entry in each column. Rows stay where they are.
///
/// `errors` may end before `values` does; the rows past it are never set to zero. If it ends before
/// `count`, the rows are taken in order.
pub fn lq<T: Real>(values: &mut Array2<T>, errors: &mut Array2<f64>, count: usize) -> Vec<usize> {
    let steps = count.min(values.ncols());
    let is_triangle = (0..steps).all(|i| {
        let rest = &row(values, i)[i..];
        rest[0].to_f64() > errors.get((i, i)).copied().unwrap_or(0.0) && rest[1..].iter().all(|&entry| entry == T::ZERO)
    });
    if is_triangle {
        return (0..steps).collect();
    }
    if T::IS_EXTENDED || steps * values.len() <= 1 << 18 {
        return in_loops(values, errors, count);
    }
    let mut doubles = convert(std::mem::take(values));
    let pivots = in_panels(&mut doubles, errors, count);
    *values = convert(doubles);
    pivots
}

/// The square lower triangle with the same inner products as these independent rows.
pub fn lower_triangle<T: Real>(mut rows: Array2<T>) -> Array2<T> {
    let count = rows.nrows();
    let rank = lq(&mut rows, &mut Array2::zeros((0, 0)), count).len();
    rows_of(&rows, &Vec::from_iter(0..count), 0..rank)
}

/// Orthonormal rows that are orthogonal to the independent `rows`, and with them span everything.
pub fn complete_basis<T: Real>(rows: &Array2<T>) -> Array2<T> {
    let (count, width) = rows.dim();
    let mut all = join(Axis(0), &[rows, &identity(width)]);
    lq(&mut all, &mut Array2::zeros((0, 0)), count);
    transposed(&all.slice(s![count.., count..]))
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The largest size. Doubles without a sign are ordered as their bits are, which vectorises.
#[inline(always)]
fn largest_size(sizes: impl Iterator<Item = f64>) -> f64 {
    f64::from_bits(sizes.fold(0, |most, size| most.max(size.abs().to_bits())))
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn in_loops<T: Real>(values: &mut Array2<T>, errors: &mut Array2<f64>, count: usize) -> Vec<usize> {
    let ((height, width), tracked) = (values.dim(), errors.nrows());
    let (values, errors) = (super::slice_mut(values), super::slice_mut(errors));
    let size = |row: &[T]| largest_size(row.iter().map(|entry| entry.to_f64()));
    // Each open row, with the reciprocal of its first size and the share of that which is left.
    let start = |i: usize| {
        let own = if i < count { size(&values[i * width..][..width]) } else { 0.0 };
        let error = errors.get(i * width..(i + 1) * width).map_or(0.0, |row| largest_size(row.iter().copied()));
        let scale = reciprocal(own.max(error / PASSED_ON).min(f64::MAX));
        (i, scale, own * scale)
    };
    let mut open = Vec::from_iter((0..height).map(start));
    let (mut pivots, mut normal, mut bounds) = (Vec::with_capacity(count), vec![T::ZERO; width], vec![0.0; width]);
    for step in 0..count.min(width) {
        let better = |best: usize, next: usize| if is_clearly_larger(open[next].2, open[best].2) { next } else { best };
        let place = if tracked < count { 0 } else { (1..count - step).fold(0, better) };
        if tracked >= count && open[place].2 == 0.0 {
            break;
        }
        let pivot = open.remove(place).0;
        pivots.push(pivot);
        let part = |i: usize| i * width + step..(i + 1) * width;

        // The largest entry goes first, so that a column of 1e50 does not wipe out one of 1.
        let own = &mut values[part(pivot)];
        let most = size(own);
        let first = own.iter().position(|entry| entry.abs() == most).unwrap_or(0);
        own.swap(0, first);
        let (scale, sign) = (unit_scale(most), T::from(own[0].to_f64().signum()));
        let used = own.iter().rposition(|&entry| entry != T::ZERO).unwrap_or(0) + 1;
        let (normal, bounds) = (&mut normal[..used], &mut bounds[..own.len()]);
        normal.iter_mut().zip(&*own).for_each(|(entry, own)| *entry = own.scaled(scale) * sign);
        let length = if used == 1 { normal[0] } else { dot(normal, normal).sqrt() };
        // Householder's reflection is I − weight · v vᵀ, for the v that starts with 1.
        let (head, inverse_length) = (normal[0] + length, reciprocal(length.to_f64()) * scale);
        let (weight, inverse) = if used == 1 { (T::ZERO, T::ZERO) } else { (head / length, T::ONE / head) };
        normal.iter_mut().for_each(|entry| *entry = *entry * inverse);
        normal[0] = T::ONE;
        own.fill(T::ZERO);
        own[0] = length.scaled(scale.recip());
        bounds.fill(0.0);
        if pivot < tracked {
            let own = &mut errors[part(pivot)];
            own.swap(0, first);
            bounds[1..].iter_mut().zip(&own[1..]).for_each(|(bound, error)| *bound = error * inverse_length);
            own[1..].fill(0.0);
        }
        let sign = if used == 1 { sign } else { -sign };

        for (i, scale, share) in &mut open {
            let row = &mut values[part(*i)];
            row.swap(0, first);
            let along = dot(&row[..used], normal) * weight;
            super::product::add_multiple(row, -along, normal);
            row[0] = row[0] * sign;
            if *i < tracked {
                let errors = &mut errors[part(*i)];
                errors.swap(0, first);
                let spread = largest_size(errors.iter().zip(&*normal).map(|(error, entry)| error * entry.to_f64()));
                errors
                    .iter_mut()
                    .zip(&*normal)
                    .for_each(|(error, entry)| *error = larger(*error, spread * entry.abs()));
                let explained = row[0].abs();
                let mut left = row.iter().zip(&*errors).zip(&*bounds).skip(1);
                let is_dependent = left.all(|((entry, &error), bound)| entry.abs() <= larger(error, explained * bound));
                let most = if is_dependent { f64::INFINITY } else { PASSED_ON };
                for ((entry, error), &bound) in row.iter_mut().zip(errors).zip(&*bounds) {
                    *error = larger(*error, explained * if bound < most { bound } else { most });
                    *entry = if entry.abs() <= *error { T::ZERO } else { *entry };
                }
            }
            if *i < count {
                *share = size(&row[1..]) * *scale;
            }
        }
    }
    pivots
}

/// Here an error is known only for a whole row.
fn in_panels(values: &mut Array2<f64>, errors: &mut Array2<f64>, count: usize) -> Vec<usize> {
    let ((height, width), tracked) = (values.dim(), errors.nrows());
    let bounds = Vec::from_iter((0..tracked).map(|i| largest(row(errors, i).iter().copied())));
    // The largest columns go first, for the same reason as above.
    let scales = Vec::from_iter(row_norms(&values.slice(s![..count, ..])).into_iter().map(reciprocal));
    let mut sizes = vec![0.0; width];
    for (i, scale) in scales.iter().enumerate() {
        sizes.iter_mut().zip(row(values, i)).for_each(|(size, entry)| *size = larger(*size, entry.abs() * scale));
    }
    let mut columns = Vec::from_iter(0..width);
    columns.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));

    let rotate = |order: &[usize], rank: usize| lapack::lq(submatrix(values, order, &columns), rank);
    let (mut order, mut rank) = (Vec::from_iter(0..height), count.min(width));
    let mut rotated = rotate(&order, rank);
    if tracked >= count && (0..rank).any(|i| rotated[[i, i]] <= CLEAR_OF_ERROR * bounds[i]) {
        let in_errors =
            scale_rows(select_rows(values, &order[..count]), |i| reciprocal(bounds[i]).min(1e100 * scales[i]));
        let pivots;
        (pivots, rank) = lapack::independent_rows(in_errors);
        order[..count].copy_from_slice(&pivots);
        rotated = rotate(&order, rank);
    }
    let shares = Vec::from_iter((0..rank.min(tracked)).map(|j| bounds[order[j]] * reciprocal(rotated[[j, j]])));
    for (place, &i) in order.iter().enumerate() {
        let (explained, left) = row_mut(&mut rotated, place).split_at_mut(rank);
        if i < tracked {
            let bound = |most: f64| {
                bounds[i].max(largest_size(explained.iter().zip(&shares).map(|(entry, share)| entry * share.min(most))))
            };
            let is_dependent = i < count || norm(&ndarray::aview1(left)) <= bound(f64::INFINITY);
            row_mut(errors, i).fill(bound(if is_dependent { f64::INFINITY } else { PASSED_ON }));
            if is_dependent {
                left.fill(0.0);
            }
        }
        row_mut(values, i).copy_from_slice(row(&rotated, place));
    }
    order.truncate(rank);
    order
}

/// Givens' rotation of two columns, so that the first entry of `other` becomes 0.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn rotate_onto(pivot: &mut [f64], other: &mut [f64]) {
    let length = pivot[0].hypot(other[0]);
    if length > 0.0 {
        let (cosine, sine) = (pivot[0] / length, other[0] / length);
        for (a, b) in pivot.iter_mut().zip(other) {
            (*a, *b) = (cosine * *a + sine * *b, cosine * *b - sine * *a);
        }
    }
}
