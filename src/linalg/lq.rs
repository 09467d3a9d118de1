//! The one elimination: rotating the columns of a root until chosen rows form a triangle (LQ).
//!
//! Rows are variables and columns are independent standard normals, so a rotation changes no
//! covariance. Each entry carries a bound on its rounding error through the rotations, and what is
//! left of a row becomes exactly 0 once it is within that. So a dependent row ends with nothing left, while a direction
//! that is merely narrow, however narrow, keeps its own column.

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::product::{add_multiple, add_product, largest_of, rotate, used_columns};
use super::tolerance::{CANCELLED, CLEAR_OF_ERROR, DROPPING_MARGIN, FAST_RANGE, PASSED_ON, TIE, sum_error};
use super::{
    Real, block, convert, dot, gram, identity, inverse_order, is_small_job, join, lapack, largest, largest_size,
    multiply, norm, reciprocal, row, row_mut, row_norms, scale_rows, select_rows, solve_lower, transposed, unit_scale,
};
use crate::parallel;

/// The rows whose reflections are applied at once, and the fewer that plain loops take at once.
pub(super) const PANEL: usize = 96;
const LOOP_PANEL: usize = 16;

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
    let error = |i: usize| match i < errors.nrows() {
        // Errors past the diagonal would reach the later rows.
        true if largest_size(&row(errors, i)[i + 1..]) > 0.0 => f64::INFINITY,
        true => CLEAR_OF_ERROR * errors[[i, i]],
        false => 0.0,
    };
    if is_triangle(values, error, steps) {
        return (0..steps).collect();
    }
    if follows_each_entry(values, count) {
        return in_loops(values, errors, count, &mut |_, _, _| ());
    }
    let mut doubles = convert(std::mem::take(values));
    let pivots = in_panels(&mut doubles, errors, count);
    *values = convert(doubles);
    pivots
}

/// Whether an elimination of this size keeps a bound for each entry, and not one for each row.
pub fn follows_each_entry<T: Real>(values: &Array2<T>, count: usize) -> bool {
    T::IS_EXTENDED || is_small_job(count.min(values.ncols()) * values.len())
}

/// Whether the first `count` rows end on the diagonal, with an entry that is over its `error`.
pub fn is_triangle<T: Real>(values: &Array2<T>, error: impl Fn(usize) -> f64, count: usize) -> bool {
    (0..count).all(|i| values[[i, i]].to_f64() > error(i) && largest_size(&row(values, i)[i + 1..]) == 0.0)
}

/// The square lower triangle with the same inner products as these independent rows.
pub fn lower_triangle<T: Real>(mut rows: Array2<T>) -> Array2<T> {
    let count = rows.nrows();
    let rank = lq(&mut rows, &mut Array2::zeros((0, 0)), count).len();
    if rank == rows.ncols() { rows } else { block(&rows, 0..count, 0..rank) }
}

/// Orthonormal rows that are orthogonal to the independent `rows`, and with them span everything.
pub fn complete_basis<T: Real>(rows: &Array2<T>) -> Array2<T> {
    let (count, width) = rows.dim();
    let mut all = join(Axis(0), [rows, &identity(width)]);
    lq(&mut all, &mut Array2::zeros((0, 0)), count);
    transposed(&all.slice(s![count.., count..]))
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

/// Is told of each step: how far on the column was that went first, the normal of the reflection, and
/// the sign that then multiplied that column.
type Observer<'a, T> = &'a mut dyn FnMut(usize, &[T], T);

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn in_loops<T: Real>(values: &mut Array2<T>, errors: &mut Array2<f64>, count: usize, note: Observer<T>) -> Vec<usize> {
    let ((height, width), tracked) = (values.dim(), errors.nrows());
    let (values, errors) = (super::slice_mut(values), super::slice_mut(errors));
    let size = |row: &[T]| largest_of(row.iter().map(|entry| entry.to_f64()));
    // Each open row, with the reciprocal of its first size and the share of that which is left.
    let start = |i: usize| {
        let own = if i < count { size(&values[i * width..][..width]) } else { 0.0 };
        let error = errors.get(i * width..(i + 1) * width).map_or(0.0, |row| largest_of(row.iter().copied()));
        let scale = reciprocal(own.max(error / PASSED_ON).min(f64::MAX));
        (i, scale, own * scale)
    };
    let mut open = Vec::from_iter((0..height).map(start));
    let (mut pivots, mut normal, mut bounds) = (Vec::with_capacity(count), vec![T::ZERO; width], vec![0.0; width]);
    for step in 0..count.min(width) {
        let place = loop {
            let better =
                |best: usize, next: usize| if is_clearly_larger(open[next].2, open[best].2) { next } else { best };
            let place = if tracked < count { 0 } else { (1..count - step).fold(0, better) };
            if tracked < count
                || open[place].2 == 0.0
                || !drop_if_dependent((values, errors, width), open[place].0, &pivots)
            {
                break place;
            }
            open[place].2 = 0.0;
        };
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
        let length = if used == 1 { normal[0] } else { dot_from_rest(normal, normal).sqrt() };
        // Householder's reflection is I − weight · v vᵀ, for the v that starts with 1.
        let (head, inverse_length) = (normal[0] + length, reciprocal(length.to_f64()) * scale);
        let (weight, inverse) = if used == 1 { (T::ZERO, T::ZERO) } else { (head / length, T::ONE / head) };
        normal.iter_mut().for_each(|entry| *entry = *entry * inverse);
        normal[0] = T::ONE;
        own.fill(T::ZERO);
        own[0] = length.scaled(scale.recip());
        bounds.fill(0.0);
        for errors in errors.chunks_exact_mut(width).map(|errors| &mut errors[step..]) {
            errors.swap(0, first);
        }
        if pivot < tracked {
            bounds
                .iter_mut()
                .zip(&errors[part(pivot)])
                .skip(1)
                .for_each(|(bound, error)| *bound = (error * inverse_length).min(PASSED_ON));
        }
        for errors in errors.chunks_exact_mut(width).map(|errors| &mut errors[step..]) {
            let spread = largest_of(errors.iter().zip(&*normal).map(|(error, entry)| error * entry.to_f64()));
            errors.iter_mut().zip(&*normal).for_each(|(error, entry)| *error = larger(*error, spread * entry.abs()));
        }
        note(first, normal, -sign);
        let sign = if used == 1 { sign } else { -sign };

        for (i, scale, share) in &mut open {
            let row = &mut values[part(*i)];
            row.swap(0, first);
            let along = dot_from_rest(&row[..used], normal) * weight;
            add_multiple(row, -along, normal);
            row[0] = row[0] * sign;
            if *i < tracked {
                let errors = &mut errors[part(*i)];
                let explained = row[0].abs();
                for ((entry, error), &bound) in row.iter_mut().zip(errors).zip(&*bounds) {
                    *error = larger(*error, explained * bound);
                    *entry = if DROPPING_MARGIN * entry.abs() <= *error { T::ZERO } else { *entry };
                }
            }
            if *i < count && tracked >= count {
                *share = size(&row[1..]) * *scale;
            }
        }
    }
    for &(i, ..) in open.iter().filter(|&&(i, ..)| (count..tracked).contains(&i)) {
        drop_if_dependent((values, errors, width), i, &pivots);
    }
    pivots
}

/// Sets to 0 what the `pivots` leave of a row, if that is within its errors and theirs times its weights on them.
#[inline(always)]
fn drop_if_dependent<T: Real>(
    (values, errors, width): (&mut [T], &mut [f64], usize),
    i: usize,
    pivots: &[usize],
) -> bool {
    let (rank, left) = (pivots.len(), |i: usize| i * width + pivots.len()..(i + 1) * width);
    let [explained, rest] =
        [i * width..left(i).start, left(i)].map(|part| largest_of(values[part].iter().map(|entry| entry.to_f64())));
    if rest == 0.0 || rest > CANCELLED * explained {
        return rest == 0.0;
    }
    let (mut weights, mut bounds) = (values[i * width..][..rank].to_vec(), errors[left(i)].to_vec());
    for (j, &pivot) in pivots.iter().enumerate().rev() {
        let weight = weights[j] / values[pivot * width + j];
        add_multiple(&mut weights[..j], -weight, &values[pivot * width..][..j]);
        bounds
            .iter_mut()
            .zip(&errors[left(pivot)])
            .for_each(|(bound, error)| *bound = larger(*bound, weight.abs() * error));
    }
    let is_dependent = values[left(i)].iter().zip(&bounds).all(|(entry, &bound)| entry.abs() <= bound);
    if is_dependent {
        values[left(i)].fill(T::ZERO);
        errors[left(i)].copy_from_slice(&bounds);
    }
    is_dependent
}

/// Here an error is known only for a whole row, and arithmetic adds one in proportion to its length.
fn in_panels(values: &mut Array2<f64>, errors: &mut Array2<f64>, count: usize) -> Vec<usize> {
    let ((height, width), tracked) = (values.dim(), errors.nrows());
    let bounds =
        Vec::from_iter((0..tracked).map(|i| largest_size(row(errors, i)).max(sum_error(width) * norm(row(values, i)))));
    let (mut order, mut rank) = (Vec::from_iter(0..height), count.min(width));
    reflect(values.view_mut(), rank, PANEL, &mut |_, _, _| ());
    let mut tilts = Array2::zeros((rank, 0));
    if tracked >= count {
        tilts = probe(values, &bounds[..rank]);
        if row_norms(&tilts).iter().any(|tilt| !(0.0..CLEAR_OF_ERROR.recip()).contains(tilt)) {
            let to_errors = Vec::from_iter(bounds[..count].iter().copied().map(reciprocal));
            rank = reveal_rank(values, &mut order, &to_errors);
            tilts = probe(values, &Vec::from_iter(order[..rank].iter().map(|&i| bounds[i])));
            rank = row_norms(&tilts).into_iter().take_while(|&tilt| tilt < 1.0).count();
        }
    }
    if !order.is_sorted() {
        *values = select_rows(values, &inverse_order(&order));
    }
    let inherited = row_norms(&multiply(&values.slice(s![..tracked, ..rank]), &tilts.slice(s![..rank, ..])));
    for (i, (own, inherited)) in bounds.into_iter().zip(inherited).enumerate() {
        let (explained, left) = row_mut(values, i).split_at_mut(rank);
        let is_dependent = i < count || norm(left) <= own.max(inherited);
        let most = if is_dependent { f64::INFINITY } else { PASSED_ON * largest_size(explained) };
        row_mut(errors, i).fill(own.max(inherited.min(most)));
        if is_dependent {
            left.fill(0.0);
        }
    }
    order.truncate(rank);
    order
}

/// How the errors of the first rows tilt each direction of their triangle L: some draws of L⁻¹ e. A row of the
/// result has about the length of that row of L⁻¹ diag(`errors`), which would cost a whole inverse.
fn probe(values: &Array2<f64>, errors: &[f64]) -> Array2<f64> {
    const DRAWS: usize = 16;
    let (rank, mut random) = (errors.len(), Xoshiro256PlusPlus::seed_from_u64(0));
    let mut sign = || if random.next_u64() >> 63 == 0 { 1.0 } else { -1.0 };
    let draws = Array2::from_shape_fn((rank, DRAWS), |(i, _)| sign() * errors[i] / (DRAWS as f64).sqrt());
    solve_lower(&block(values, 0..rank, 0..rank), draws)
}

/// Makes a triangle of the first `count` rows, in order. The reflections of `height` of them reach the rows below at once.
fn reflect(mut rows: ArrayViewMut2<f64>, count: usize, height: usize, note: Observer<f64>) {
    for start in (0..count).step_by(height) {
        let height = height.min(count - start);
        let (mut panel, mut below) = rows.slice_mut(s![start.., start..]).split_at(Axis(0), height);
        let (mut normals, mut moves) = (Array2::zeros(panel.dim()), Vec::new());
        let mut record = |first: usize, normal: &[f64], sign: f64| {
            let step = moves.len();
            (0..step).for_each(|earlier| normals.swap((earlier, step), (earlier, step + first)));
            row_mut(&mut normals, step)[step..][..normal.len()].copy_from_slice(normal);
            moves.push((step + first, sign));
            note(first, normal, sign);
        };
        if height > LOOP_PANEL {
            reflect(panel, height, LOOP_PANEL, &mut record);
        } else {
            let mut own = panel.to_owned();
            in_loops(&mut own, &mut Array2::zeros((0, 0)), height, &mut record);
            panel.assign(&own);
        }
        for mut row in below.rows_mut() {
            moves.iter().enumerate().for_each(|(step, &(first, _))| row.swap(step, first));
        }
        apply_reflections(&normals, below.view_mut());
        for mut row in below.rows_mut() {
            row.iter_mut().zip(&moves).for_each(|(entry, (_, sign))| *entry *= sign);
        }
    }
}

/// Reflects the rows along each of the `normals` in turn, passing over those that are 0. Together they
/// are I − (C⁻¹ V)ᵀ V, where C is the lower half of V Vᵀ (Joffrain et al. 2006).
pub(super) fn apply_reflections(normals: &Array2<f64>, mut rows: ArrayViewMut2<f64>) {
    if rows.is_empty() {
        return;
    }
    let width = used_columns(normals.view()).end;
    let (normals, first) = (normals.slice(s![.., ..width]), normals.nrows().min(width));
    // As in `dot_from_rest`, the large terms are summed apart.
    let products = |rows: ArrayView2<f64>| {
        let ((head, rest), (own_head, own_rest)) = (rows.split_at(Axis(1), first), normals.split_at(Axis(1), first));
        let mut sums = multiply(&rest, &own_rest.t());
        add_product(1.0, head, own_head.t(), sums.view_mut());
        sums
    };
    let mut overlaps = products(normals);
    overlaps.diag_mut().mapv_inplace(|square| if square == 0.0 { 1.0 } else { square / 2.0 });
    let (work, height) = (2 * rows.nrows() * normals.len(), super::tile(rows.nrows()));
    parallel::for_each(work, rows.slice_mut(s![.., ..width]).axis_chunks_iter_mut(Axis(0), height), |tile| {
        let along = solve_lower(&overlaps, products(tile.view()).reversed_axes()).reversed_axes();
        add_product(-1.0, along.view(), normals, tile);
    });
}

/// Makes the triangle anew, from the rows that stand out most above their errors, and says how many do.
/// Their inner products show only the next few digits, so this takes some rounds.
fn reveal_rank(values: &mut Array2<f64>, order: &mut Vec<usize>, to_errors: &[f64]) -> usize {
    let (count, mut rank) = (to_errors.len(), 0);
    let width = count.min(values.ncols());
    while rank < width {
        let left = scale_rows(block(values, rank..count, rank..width), |k| to_errors[order[rank + k]]);
        let most = largest(row_norms(&left));
        if most <= 1.0 || !most.is_finite() {
            break;
        }
        let (pivots, lower) = lapack::pivoted_cholesky(gram(&left), (most * most / FAST_RANGE).max(1.0));
        let places = Vec::from_iter((0..rank).chain(pivots.iter().map(|k| rank + k)).chain(count..order.len()));
        (*values, *order) = (select_rows(values, &places), places.iter().map(|&place| order[place]).collect());
        let found = lower.ncols().clamp(1, width - rank);
        reflect(values.slice_mut(s![rank.., rank..]), found, PANEL, &mut |_, _, _| ());
        rank += found;
    }
    rank
}

/// Givens' rotation of two columns, so that the first entry of `other` becomes 0.
pub fn rotate_onto(pivot: &mut [f64], other: &mut [f64]) {
    let length = pivot[0].hypot(other[0]);
    if length > 0.0 {
        rotate(pivot, other, pivot[0] / length, other[0] / length);
    }
}
