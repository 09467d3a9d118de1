//! Botev's minimax tilting: shifting each z so that samples land where the box's probability is.
//!
//! Any shift leaves the estimate unbiased. The saddle point found here also keeps its relative
//! error bounded, however far out the box lies.

use ndarray::{Array1, Array2, Axis, concatenate, s};

use super::separation::{Constraint, Separation};
use crate::linalg;

/// How far off a log weight may be.
const WEIGHT_ERROR: f64 = 1e-4;

/// The shift of each z. The last is 0, since that z is integrated exactly.
pub fn shifts(separation: &Separation) -> Vec<f64> {
    let fits = |point: &[f64]| {
        let mut extra = separation.steps.iter().enumerate().flat_map(|(k, step)| step[1..].iter().map(move |c| (k, c)));
        extra.all(|(k, constraint)| {
            let interval = constraint.given(point);
            (interval.lower..=interval.upper).contains(&point[k])
        })
    };
    let mut shifts = match saddle(separation) {
        Some((point, shifts)) if fits(&point) => shifts,
        _ => nearest_point(separation).0,
    };
    shifts.truncate(separation.steps.len() - 1);
    shifts.push(0.0);
    shifts
}

/// The shifts for exact draws, and a log weight that no sample exceeds. Of two ways to bound the
/// weights, the lower bound accepts more.
pub fn proposal(separation: &Separation) -> (Vec<f64>, f64) {
    let steps = &separation.steps;
    if let [only] = &steps[..] {
        return (vec![0.0], only[0].interval.log_probability());
    }
    // The log weight is concave in z, so it peaks at the saddle.
    let at_saddle = saddle(separation).map(|(point, mut shifts)| {
        shifts.push(0.0);
        let term = |k: usize| {
            steps[k][0].given(&point).shifted(-shifts[k]).log_probability() + shifts[k] * (0.5 * shifts[k] - point[k])
        };
        let ceiling = (0..steps.len()).map(term).sum::<f64>() + WEIGHT_ERROR;
        (shifts, ceiling)
    });
    let at_nearest = (at_saddle.is_none() || steps.iter().any(|step| step.len() > 1)).then(|| {
        let (point, least_product) = nearest_point(separation);
        let ceiling = 0.5 * point.iter().map(|z| z * z).sum::<f64>() - least_product;
        (point, ceiling)
    });
    at_saddle.into_iter().chain(at_nearest).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// The point and shifts at which the log weight is stationary, by Newton's method. It sees only the
/// first constraint on each z.
fn saddle(separation: &Separation) -> Option<(Vec<f64>, Vec<f64>)> {
    let (steps, free) = (&separation.steps, separation.steps.len() - 1);
    if free == 0 {
        return None;
    }
    let slopes = Array2::from_shape_fn((free + 1, free), |(k, j)| steps[k][0].slopes.get(j).copied().unwrap_or(0.0));
    // The state is the point, then the shifts.
    let evaluate = |state: &Array1<f64>| {
        let (point, shifts) = state.view().split_at(Axis(0), free);
        let earlier = point.to_vec();
        let moments = steps
            .iter()
            .enumerate()
            .map(|(k, step)| step[0].given(&earlier).shifted(-shifts.get(k).unwrap_or(&0.0)).moments());
        let (means, variances): (Vec<f64>, Vec<f64>) = moments.unzip();
        let means = Array1::from(means);
        let gradient = concatenate![
            Axis(0),
            linalg::multiply(&means.view().insert_axis(Axis(0)), &slopes).remove_axis(Axis(0)) - shifts,
            &shifts - &point + means.slice(s![..free])
        ];
        (gradient, Array1::from(variances), means[free])
    };
    let mut state = Array1::from_iter(separation.typical[..free].iter().copied().chain(vec![0.0; free]));
    let (mut gradient, mut variances, mut last) = evaluate(&state);
    for _ in 0..200 {
        let weighted = &slopes * &(1.0 - &variances).insert_axis(Axis(1));
        let (own, bending) = (variances.slice(s![..free]), linalg::multiply(&slopes.t(), &weighted));
        // In a thin box, the parts of the gradient differ vastly in scale. Each counts by what it could still gain.
        let curvatures = concatenate![Axis(0), &bending.diag() + own.recip(), own];
        let size = |gradient: &Array1<f64>| (gradient.pow2() / &curvatures).sum().sqrt();
        let rounding = 2.0 * f64::EPSILON * state.dot(&state);
        if size(&gradient) <= 1e-6 + rounding {
            let (point, shifts) = state.view().split_at(Axis(0), free);
            // The square of a shift cancels in a log weight, and leaves its rounding there.
            let keeps_digits = f64::EPSILON * (shifts.dot(&shifts) - point.dot(&point)) <= WEIGHT_ERROR;
            return keeps_digits.then(|| (point.iter().copied().chain([last]).collect(), shifts.to_vec()));
        }
        let mixed = -(&weighted.slice(s![..free, ..]) + &Array2::<f64>::eye(free));
        let top = concatenate![Axis(1), -bending, mixed.t()];
        let hessian = concatenate![Axis(0), top, concatenate![Axis(1), mixed, Array2::from_diag(&own)]];
        let step = linalg::solve_square(&hessian, &gradient)?;
        let mut tries =
            (0..40).map(|halvings| &state - &(&step * 0.5_f64.powi(halvings))).map(|next| (evaluate(&next), next));
        ((gradient, variances, last), state) = tries.find(|((next, ..), _)| size(next) < size(&gradient))?;
    }
    None
}

/// The point of the box that is nearest to the mean, by Dykstra's alternating projections; and the
/// least inner product that it has with any point of the box.
fn nearest_point(separation: &Separation) -> (Vec<f64>, f64) {
    let mut point = vec![0.0; separation.steps.len()];
    let mut pushes = vec![0.0; separation.constraints().count()];
    for _ in 0..(100_000_000 / (point.len() * pushes.len())).min(20_000) {
        let mut moved = 0.0_f64;
        for ((k, constraint), push) in separation.constraints().zip(&mut pushes) {
            let squares = 1.0 + constraint.slopes.iter().map(|slope| slope * slope).sum::<f64>();
            let room = constraint.given(&point).shifted(*push * squares - point[k]);
            let change = 0.0_f64.max(room.lower).min(room.upper) / squares - *push;
            point.iter_mut().zip(constraint.slopes.iter().chain([&1.0])).for_each(|(z, slope)| *z += change * slope);
            *push += change;
            moved = moved.max(change.abs() * squares.sqrt());
        }
        if moved < 1e-9 {
            break;
        }
    }
    let pushed_bound = |((_, own), &push): ((usize, &Constraint), &f64)| {
        push * if push > 0.0 { own.interval.lower } else { own.interval.upper }
    };
    (point, separation.constraints().zip(&pushes).map(pushed_bound).sum())
}
