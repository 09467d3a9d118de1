//! The elimination in plain loops, which carry a bound on the error of each entry through the reflections.

use multiversion::multiversion;
use ndarray::Array2;

use super::Leading;
use super::bounds::rest_in_panels;
use crate::linalg::tolerance::{
    CANCELLED, CLEAR_OF_ERROR, DROPPING_MARGIN, LEVEL, PASSED_ON, TERMS_IN_BOUND, is_clearly_larger,
};
use crate::linalg::vector::{add_multiple, largest_of};
use crate::linalg::{Real, dot, is_small_job, reciprocal, slice_mut, unit_scale};

/// After so many steps, the few wide columns of a vague trend may be used up, so that panels can do the rest.
const LOOKS: [usize; 4] = [4, 16, 64, 256];

/// One step: column `first` changes places with column 0, rows are multiplied by I − `weight` · v vᵀ
/// for the `normal` v, and then column 0 by `sign`. Columns count from the diagonal.
pub struct Reflection<'a, T> {
    pub first: usize,
    pub normal: &'a [T],
    weight: T,
    pub sign: T,
}

impl<'a, T: Real> Reflection<'a, T> {
    /// Householder's, which leaves of the `pivot` row only its length.
    #[inline(always)]
    fn of(pivot: &mut [T], space: &'a mut [T]) -> Self {
        // The largest entry goes first, so that a column of 1e50 does not wipe out one of 1.
        let most = size(pivot);
        let first = pivot.iter().position(|entry| entry.abs() == most).unwrap_or(0);
        pivot.swap(0, first);
        let (scale, sign) = (unit_scale(most), T::from(pivot[0].to_f64().signum()));
        let normal = &mut space[..=pivot.iter().rposition(|&entry| entry != T::ZERO).unwrap_or(0)];
        normal.iter_mut().zip(&*pivot).for_each(|(entry, own)| *entry = own.scaled(scale) * sign);
        let (mut length, mut weight) = (normal[0], T::from(2.0));
        if normal.len() > 1 {
            length = dot_from_rest(normal, normal).sqrt();
            let (head, inverse) = (normal[0] + length, T::ONE / (normal[0] + length));
            normal.iter_mut().for_each(|entry| *entry = *entry * inverse);
            weight = head / length;
        }
        normal[0] = T::ONE;
        pivot.fill(T::ZERO);
        pivot[0] = length.scaled(scale.recip());
        Self { first, normal, weight, sign: -sign }
    }

    #[inline(always)]
    fn apply(&self, row: &mut [T]) {
        row.swap(0, self.first);
        if self.normal.len() == 1 {
            return row[0] = -row[0] * self.sign;
        }
        add_multiple(row, -dot_from_rest(&row[..self.normal.len()], self.normal) * self.weight, self.normal);
        row[0] = row[0] * self.sign;
    }

    #[inline(always)]
    fn spread(&self, errors: &mut [f64]) {
        errors.swap(0, self.first);
        let along = largest_of(errors.iter().zip(self.normal).map(|(error, entry)| error * entry.to_f64()));
        errors.iter_mut().zip(self.normal).for_each(|(error, entry)| *error = larger(*error, along * entry.abs()));
    }
}

/// A row that is no pivot yet.
struct Open {
    row: usize,
    /// The reciprocal of its first size, and the share of that which is left.
    scale: f64,
    share: f64,
}

/// As [`lq`](super::lq). Each step takes the row with the largest share left, and shows `note` its reflection.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub fn eliminate<T: Real>(
    values: &mut Array2<T>,
    errors: &mut Array2<f64>,
    leading: Leading,
    note: &mut dyn FnMut(&Reflection<T>),
) -> Vec<usize> {
    let Leading { count, is_noisy, is_graded } = leading;
    let ((height, width), tracked) = (values.dim(), errors.nrows());
    let (values, errors, is_pivoted) = (slice_mut(values), slice_mut(errors), tracked >= count);
    let sizes = || (0..if is_graded { count } else { 0 }).map(|row| size(&values[row * width..][..width]));
    let (least, most) = (sizes().filter(|&own| own > 0.0).fold(f64::MAX, f64::min), largest_of(sizes()));
    // A wide row counts for less, but still goes before a narrow one that is nearly dependent.
    let wide = if most > LEVEL * least { least.sqrt() * most.sqrt() } else { f64::INFINITY };
    let start = |row: usize| {
        let own = if row < count && is_pivoted { size(&values[row * width..][..width]) } else { 0.0 };
        let error = errors.get(row * width..(row + 1) * width).map_or(0.0, size);
        let scale = reciprocal(own.max(error / PASSED_ON).min(f64::MAX)) / if own > wide { LEVEL.sqrt() } else { 1.0 };
        Open { row, scale, share: own * scale }
    };
    let mut open = Vec::from_iter((0..height).map(start));
    let (mut pivots, mut space, mut passed) = (Vec::with_capacity(count), vec![T::ZERO; width], vec![0.0; width]);
    // Panels take the rows as they come, so they could not leave wide ones for last.
    let may_look = !T::IS_EXTENDED && is_pivoted && wide.is_infinite() && !is_small_job(count * values.len());
    let mut looks = LOOKS.into_iter().filter(|_| may_look).peekable();
    while pivots.len() < count.min(width) {
        if looks.next_if_eq(&pivots.len()).is_some() {
            let rows = Vec::from_iter(open.iter().map(|own| own.row));
            if let Some(more) = rest_in_panels((values, errors, width), &rows, pivots.len(), leading) {
                return [pivots, more].concat();
            }
        }
        let (step, shares) = (pivots.len(), |place: usize| open[place].share);
        let better = |best, next| if is_clearly_larger(shares(next), shares(best)) { next } else { best };
        let place = (1..count - step).fold(0, better);
        if is_pivoted && open[place].share == 0.0 {
            break;
        }
        if is_pivoted && drop_if_dependent((values, errors, width), open[place].row, &pivots) {
            open[place].share = 0.0;
            continue;
        }
        let (pivot, left) = (open.remove(place).row, |row: usize| row * width + step..(row + 1) * width);
        pivots.push(pivot);
        let reflection = Reflection::of(&mut values[left(pivot)], &mut space);
        note(&reflection);

        // What the pivot's errors add to a row, for each unit that it explains of that.
        passed.fill(0.0);
        if let Some(own) = errors.get(left(pivot)) {
            let inverse = reciprocal(values[left(pivot).start].to_f64());
            passed.iter_mut().zip(own).for_each(|(share, error)| *share = (error * inverse).min(PASSED_ON));
            (passed[reflection.first], passed[0]) = (passed[0], 0.0);
        }
        (0..tracked).for_each(|row| reflection.spread(&mut errors[left(row)]));
        for Open { row, scale, share } in &mut open {
            let entries = &mut values[left(*row)];
            reflection.apply(entries);
            let explained = if is_noisy && *row >= count { 0.0 } else { entries[0].abs() };
            for ((entry, error), passed) in
                entries.iter_mut().zip(errors.get_mut(left(*row)).unwrap_or_default()).zip(&passed)
            {
                *error = larger(*error, explained * passed);
                *entry = if DROPPING_MARGIN * entry.abs() <= *error { T::ZERO } else { *entry };
            }
            if *row < count && is_pivoted {
                *share = size(&entries[1..]) * *scale;
            }
        }
    }
    for other in open.iter().filter(|other| !is_noisy && (count..tracked).contains(&other.row)) {
        drop_if_dependent((values, errors, width), other.row, &pivots);
    }
    pivots
}

/// Sets to 0 what the `pivots` leave of a row, if that is within its errors and theirs times its weights on them.
#[inline(always)]
fn drop_if_dependent<T: Real>(
    (values, errors, width): (&mut [T], &mut [f64], usize),
    row: usize,
    pivots: &[usize],
) -> bool {
    let rank = pivots.len();
    let (explained, left) =
        (|row: usize| row * width..row * width + rank, |row: usize| row * width + rank..(row + 1) * width);
    let rest = size(&values[left(row)]);
    if rest == 0.0 || rest > (CANCELLED * size(&values[explained(row)])).max(size(&errors[left(row)])) {
        return rest == 0.0;
    }
    let (mut parts, mut bounds) = (values[explained(row)].to_vec(), errors[left(row)].to_vec());
    let mut sums = bounds.clone();
    for (j, &pivot) in pivots.iter().enumerate().rev() {
        let weight = parts[j] / values[pivot * width + j];
        add_multiple(&mut parts[..j], -weight, &values[explained(pivot)]);
        add_multiple(&mut sums, weight.abs(), &errors[left(pivot)]);
        bounds.iter_mut().zip(&errors[left(pivot)]).for_each(|(own, error)| *own = larger(*own, weight.abs() * error));
    }
    // Many errors may add up, as in the shares of a total. But where the pivots slide into theirs, what is left is real.
    if (0..rank).map(|j| pivots[j] * width + j).all(|at| values[at].abs() > CLEAR_OF_ERROR * errors[at]) {
        bounds.iter_mut().zip(sums).for_each(|(own, sum)| *own = larger(*own, sum / TERMS_IN_BOUND));
    }
    let is_dependent = values[left(row)].iter().zip(&bounds).all(|(entry, &bound)| entry.abs() <= bound);
    if is_dependent {
        values[left(row)].fill(T::ZERO);
        errors[left(row)].copy_from_slice(&bounds);
    }
    is_dependent
}

#[inline(always)]
fn size<T: Real>(row: &[T]) -> f64 {
    largest_of(row.iter().map(|entry| entry.to_f64()))
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The first term is the large one. Were many small and equal ones added to it, each would be rounded the same way.
#[inline(always)]
fn dot_from_rest<T: Real>(a: &[T], b: &[T]) -> T {
    dot(&a[1..], &b[1..]).plus_product(a[0], b[0])
}
