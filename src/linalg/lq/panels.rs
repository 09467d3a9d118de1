//! The elimination of many rows, by matrix products. Here an error is known only for a whole row.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::loops::{self, Reflection};
use super::{Leading, least_pivot};
use crate::linalg::product::{add_product, used_columns};
use crate::linalg::tolerance::{CANCELLED, CLEAR_OF_ERROR, FAST_RANGE, PASSED_ON};
use crate::linalg::{
    block, falling_order, gram, inverse_order, lapack, max_abs, multiply, norm, reciprocal, row_mut, row_norms,
    scale_rows, select_rows, solve_lower, tile,
};
use crate::parallel;

/// The rows whose reflections are applied at once, and the fewer that plain loops take at once.
pub const PANEL: usize = 96;
const LOOP_PANEL: usize = 16;

/// As [`lq`](super::lq).
pub fn eliminate(
    values: &mut Array2<f64>,
    errors: &mut Array2<f64>,
    bounds: Vec<f64>,
    Leading { count, is_noisy, .. }: Leading,
) -> Vec<usize> {
    let ((height, width), tracked) = (values.dim(), errors.nrows());
    let (mut order, mut rank) = (Vec::from_iter(0..height), count.min(width));
    reflect(values.view_mut(), rank, PANEL, &mut |_| ());
    let mut tilts = Array2::zeros((rank, 0));
    if tracked >= count {
        tilts = probe(values, &bounds[..rank]);
        let is_clear =
            |(i, tilt): (usize, f64)| tilt < CLEAR_OF_ERROR.recip() && values[[i, i]] > least_pivot(values, i, count);
        if !row_norms(&tilts).into_iter().enumerate().all(is_clear) {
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
        let inherited = if is_noisy && i >= count { 0.0 } else { inherited };
        // Pivots that slide into their errors pass on so much that it could hide a real part of the row.
        let is_dependent = i < count || norm(left) <= own.max(inherited.min(CANCELLED * norm(explained)));
        let most = if is_dependent { f64::INFINITY } else { PASSED_ON * max_abs(explained) };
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
fn reflect(mut rows: ArrayViewMut2<f64>, count: usize, height: usize, note: &mut dyn FnMut(&Reflection<f64>)) {
    for start in (0..count).step_by(height) {
        let height = height.min(count - start);
        let (mut panel, mut below) = rows.slice_mut(s![start.., start..]).split_at(Axis(0), height);
        let (mut normals, mut moves) = (Array2::zeros(panel.dim()), Vec::new());
        let mut record = |reflection: &Reflection<f64>| {
            let (step, &Reflection { first, normal, sign, .. }) = (moves.len(), reflection);
            (0..step).for_each(|earlier| normals.swap((earlier, step), (earlier, step + first)));
            row_mut(&mut normals, step)[step..][..normal.len()].copy_from_slice(normal);
            moves.push((step + first, sign));
            note(reflection);
        };
        if height > LOOP_PANEL {
            reflect(panel, height, LOOP_PANEL, &mut record);
        } else {
            let mut own = panel.to_owned();
            loops::eliminate(&mut own, &mut Array2::zeros((0, 0)), height.into(), &mut record);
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
pub fn apply_reflections(normals: &Array2<f64>, mut rows: ArrayViewMut2<f64>) {
    if rows.is_empty() {
        return;
    }
    let width = used_columns(normals.view()).end;
    let (normals, first) = (normals.slice(s![.., ..width]), normals.nrows().min(width));
    // The large terms come first, and are summed apart so that they do not round the others.
    let products = |rows: ArrayView2<f64>| {
        let ((head, rest), (own_head, own_rest)) = (rows.split_at(Axis(1), first), normals.split_at(Axis(1), first));
        let mut sums = multiply(&rest, &own_rest.t());
        add_product(1.0, head, own_head.t(), sums.view_mut());
        sums
    };
    let mut overlaps = products(normals);
    overlaps.diag_mut().mapv_inplace(|square| if square == 0.0 { 1.0 } else { square / 2.0 });
    let (work, height) = (2 * rows.nrows() * normals.len(), tile(rows.nrows()));
    parallel::for_each(work, rows.slice_mut(s![.., ..width]).axis_chunks_iter_mut(Axis(0), height), |rows| {
        let along = solve_lower(&overlaps, products(rows.view()).reversed_axes()).reversed_axes();
        add_product(-1.0, along.view(), normals, rows);
    });
}

/// Makes the triangle anew, from the rows that stand out most above their errors, and says how many do.
/// Their inner products show only the next few digits, so this takes some rounds.
fn reveal_rank(values: &mut Array2<f64>, order: &mut Vec<usize>, to_errors: &[f64]) -> usize {
    let (count, mut rank) = (to_errors.len(), 0);
    let width = count.min(values.ncols());
    while rank < width {
        let left = scale_rows(block(values, rank..count, rank..width), |k| to_errors[order[rank + k]]);
        let sizes = row_norms(&left);
        let mut open = falling_order(&sizes);
        let most = sizes[open[0]];
        if most <= 1.0 || !most.is_finite() {
            break;
        }
        // A low rank has too many rows for all their inner products.
        let others = open.split_off(open.len().min(4 * width + PANEL));
        let (pivots, lower) =
            lapack::pivoted_cholesky(gram(&select_rows(&left, &open)), (most * most / FAST_RANGE).max(1.0));
        let open = pivots.iter().map(|&k| open[k]).chain(others).map(|k| rank + k);
        let places = Vec::from_iter((0..rank).chain(open).chain(count..order.len()));
        (*values, *order) = (select_rows(values, &places), places.iter().map(|&place| order[place]).collect());
        let found = lower.ncols().clamp(1, width - rank);
        reflect(values.slice_mut(s![rank.., rank..]), found, PANEL, &mut |_| ());
        rank += found;
    }
    rank
}
