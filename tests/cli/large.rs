//! Problems that are large enough for LAPACK, with answers in closed form.
//!
//! Brownian motion at the times 1 to n has the covariance min(i, j), and independent steps of variance 1.

use std::f64::consts::PI;

use gauss::{Covariance, Estimate, Fit, Gaussian, Kind, Map, Variables};
use ndarray::{Array1, Array2, s};

const N: usize = 300;

fn brownian(times: &[usize], scale: impl Fn(usize) -> f64) -> Gaussian {
    let cov = Array2::from_shape_fn([times.len(); 2], |(i, j)| times[i].min(times[j]) as f64 * (scale(i) * scale(j)));
    Gaussian::new(Array1::zeros(times.len()), Covariance::full(cov).unwrap()).unwrap()
}

fn times() -> Vec<usize> {
    (1..=N).collect()
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-9 * wanted.abs(), "{found} is not {wanted}");
}

#[test]
fn conditioning_on_the_end_gives_a_bridge() {
    let bridge = brownian(&times(), |_| 1.0).condition(&Vec::from_iter((99..N).map(|i| (i, 50.0)))).unwrap();
    assert_near(bridge.mean()[19], 10.0);
    assert_near(bridge.covariance().entry(19, 49), 10.0);
    assert_near(bridge.evidence().unwrap().chi2(), 25.0);
}

/// A few come from an iteration, some more from bisection, and all from the whole decomposition.
#[test]
fn the_axes_are_sines() {
    for count in [3, 31, N] {
        let axes = brownian(&times(), |_| 1.0).covariance().axes(count).unwrap();
        for k in (0..count.min(31)).step_by(2) {
            let angle = (2 * k + 1) as f64 * PI / (2 * N + 1) as f64;
            assert_near(axes.variances[k], 0.25 / (angle / 2.0).sin().powi(2));
            assert_near(axes.rotation[[k, 0]].abs(), 2.0 * angle.sin() / ((2 * N + 1) as f64).sqrt());
        }
    }
}

/// Each of five equal blocks of 60 variables has one axis with the variance 61.
#[test]
fn a_few_axes_leave_out_none_of_equal_length() {
    let cov = Array2::from_shape_fn((N, N), |(i, j)| f64::from(i / 60 == j / 60) + f64::from(i == j));
    let axes = Covariance::full(cov).unwrap().axes(6).unwrap();
    axes.variances.iter().zip([61, 61, 61, 61, 61, 1]).for_each(|(&found, wanted)| assert_near(found, wanted.into()));
}

#[test]
fn the_axes_in_mixed_units_multiply_to_the_determinant() {
    for step in [0.02, 0.5] {
        let scale = |i: usize| (step * i as f64).floor().exp2();
        let axes = brownian(&times(), scale).covariance().axes(N).unwrap();
        assert_near(axes.variances.ln().sum(), (0..N).map(|i| 2.0 * scale(i).ln()).sum());
    }
}

#[test]
fn repeated_times_are_exact_relations() {
    let twice = brownian(&Vec::from_iter((0..2 * N).map(|i| i / 2 + 1)), |_| 1.0);
    assert_eq!(twice.covariance().rank(), N);
    assert_near(twice.covariance().log_det(), N as f64 * 2_f64.ln());
    let rest = twice.condition(&Vec::from_iter((0..N + 1).map(|i| (i, 3.0)))).unwrap();
    assert_eq!(rest.covariance().entry(0, 0), 0.0);
    assert_near(rest.covariance().entry(2, 2), 1.0);
    let draw = twice.sampler(1).unwrap().rows(0..1);
    assert_near(draw[[0, 10]], draw[[0, 11]]);
}

#[test]
fn differences_are_independent_and_a_drift_rests_on_the_last_value() {
    let (path, steps) = (
        brownian(&times(), |_| 1.0),
        Array2::from_shape_fn((N, N), |(i, j)| f64::from(i == j) - f64::from(i == j + 1)),
    );
    let differences = path.transform(&Map::linear(&steps).unwrap()).unwrap();
    assert!(
        (&*differences.covariance().matrix().unwrap() - &Array2::<f64>::eye(N)).iter().all(|error| error.abs() < 1e-11)
    );
    let drift = Map::linear(&Array2::from_shape_fn((N, 1), |(i, _)| (i + 1) as f64)).unwrap();
    assert_near(path.solve(&drift).unwrap().gaussian().unwrap().covariance().entry(0, 0), 1.0 / N as f64);
}

#[test]
fn a_copy_at_twice_the_scale_is_at_a_known_distance() {
    let (path, wide) = (brownian(&times(), |_| 1.0), brownian(&times(), |_| 2.0));
    let comparison = path.compare(&wide).unwrap();
    assert_near(comparison.kl, N as f64 * (2_f64.ln() - 0.375));
    assert_near(comparison.wasserstein, ((N * (N + 1) / 2) as f64).sqrt());
    assert_near(Gaussian::product(vec![path, wide]).unwrap().covariance().entry(9, 99), 8.0);
}

#[test]
fn a_wide_fit_keeps_a_column_that_is_a_sum() {
    let mut rows = brownian(&times(), |_| 1.0).sampler(1).unwrap().rows(0..1000);
    let sum = &rows.column(5) + &rows.column(200);
    rows.slice_mut(s![.., 100]).assign(&sum);
    let covariance = fitted(&rows);
    assert_eq!(covariance.rank(), N - 1);
    assert_near(covariance.entry(100, 100), sum.var(1.0));
}

pub fn normals(count: usize, dim: usize, seed: u64) -> Array2<f64> {
    let standard = Gaussian::new(Array1::zeros(dim), Covariance::spherical(1.0, dim).unwrap()).unwrap();
    standard.sampler(seed).unwrap().rows(0..count as u64)
}

pub fn fit(rows: &Array2<f64>) -> Gaussian {
    let mut fit = Fit::new(Variables::unnamed(rows.ncols()), Kind::Full).unwrap();
    fit.push(rows).unwrap();
    fit.finish(Estimate::default()).unwrap()
}

pub fn fitted(rows: &Array2<f64>) -> Covariance {
    fit(rows).covariance().clone()
}

#[test]
fn a_wide_fit_has_the_rank_and_the_variances_of_its_rows() {
    for (count, rank, dim) in [(9000, 29, N), (900, N - 3, N), (3900, 3, 177), (600, 64, 194), (2000, 100, 150)] {
        let rows = normals(count, rank, 1).dot(&normals(rank, dim, 2));
        let covariance = fitted(&rows);
        assert_eq!(covariance.rank(), rank);
        (0..dim).for_each(|j| assert_near(covariance.entry(j, j), rows.column(j).var(1.0)));
    }
}

#[test]
fn a_sum_stays_exact_around_any_mean_and_at_fifteen_digits() {
    for (seed, mean, digits) in (0..40).flat_map(|seed| [(seed, 0.0, 17), (seed, 0.0, 15), (seed, 100.0, 15)]) {
        let rows = (normals(30, 2, seed) + mean).dot(&ndarray::array![[1.0, 0.0, 1.0], [0.0, 1.0, 1.0]]);
        assert_eq!(fitted(&rows.mapv(|value| format!("{value:.*e}", digits - 1).parse().unwrap())).rank(), 2);
    }
}

/// The second variable is the first plus 1e-9 of its width, and the third is three times the first.
#[test]
fn a_multiple_takes_no_weight_on_a_narrow_direction() {
    let mut factor =
        Array2::from_shape_fn((N, N - 1), |(i, j)| ((i * i * 31 + j * j * 17 + i * j) % 101) as f64 - 50.0);
    let first = factor.row(0).mapv(|entry| entry * 1e9);
    factor.row_mut(1).scaled_add(1.0, &first);
    factor.row_mut(0).assign(&first);
    factor.row_mut(2).assign(&(&first * 3.0));
    let point = factor.sum_axis(ndarray::Axis(1)).insert_axis(ndarray::Axis(0));
    let gaussian = Gaussian::new(Array1::zeros(N), Covariance::from_factor(factor, None).unwrap()).unwrap();
    assert!(gaussian.density().mahalanobis_sq(&point)[0] <= N as f64);
}

/// Half of the variables share a vague direction, and the point lies at its middle.
#[test]
fn a_vague_direction_does_not_tilt_the_support_of_the_others() {
    for seed in 0..8 {
        let (mut factor, mut z) = (normals(N, 160, seed), normals(1, 160, seed + 8));
        factor.column_mut(3).indexed_iter_mut().for_each(|(i, entry)| *entry *= (i % 2) as f64 * 1e6);
        z[[0, 3]] = 0.0;
        let doubled = Map::linear(&(Array2::eye(N) * 2.0)).unwrap();
        let gaussian = Gaussian::new(Array1::zeros(N), Covariance::from_factor(factor.clone(), None).unwrap()).unwrap();
        let distance = gaussian.transform(&doubled).unwrap().density().mahalanobis_sq(&(z.dot(&factor.t()) * 2.0))[0];
        assert_near(distance, z.pow2().sum());
    }
}

#[test]
fn the_axes_whiten_variables_in_mixed_units() {
    let scale = |i: usize| (i * 37 % 53) as f64 - 26.0;
    let factor = normals(128, 256, 1) * Array2::from_shape_fn((128, 1), |(i, _)| scale(i).exp2());
    let gaussian = Gaussian::new(Array1::zeros(128), Covariance::full(factor.dot(&factor.t())).unwrap()).unwrap();
    let white = gaussian.axes_map(128, true).unwrap().matrix().dot(&factor);
    assert!((white.dot(&white.t()) - Array2::<f64>::eye(128)).iter().all(|error| error.abs() < 1e-10));
}

/// Starts, durations and ends in whole numbers, beside far narrower columns.
#[test]
fn the_axes_whiten_a_singular_fit_in_mixed_units() {
    let (starts, durations) = ((normals(400, 20, 1) * 1e7).round(), (normals(400, 20, 2) * 30.0).round());
    let rows =
        ndarray::concatenate![ndarray::Axis(1), normals(400, 100, 3) / 1e3, starts, durations, &starts + &durations];
    let white = fitted(&rows.dot(&fit(&rows).axes_map(140, true).unwrap().matrix().t()));
    assert!((&*white.matrix().unwrap() - Array2::<f64>::eye(140)).iter().all(|error| error.abs() < 1e-8));
}

/// Between two values, the slope does not matter. Past the last, its error adds to that of a step.
#[test]
fn a_vague_trend_under_a_path_leaves_its_bridges() {
    for vague in [1e6, 1e10, 1e15] {
        let entry = |(i, j): (usize, usize)| [vague, vague * i as f64, f64::from(j <= i + 2)][j.min(2)];
        let path = Covariance::from_factor(Array2::from_shape_fn((N, N + 2), entry), None).unwrap();
        let given = Vec::from_iter((0..N).step_by(2).map(|i| (i, (i * i) as f64)));
        let rest = Gaussian::new(Array1::zeros(N), path).unwrap().condition(&given).unwrap();
        assert_near(rest.mean()[70], 141.0 * 141.0 + 1.0);
        assert_near(rest.covariance().entry(70, 70), 0.5);
        assert_near(rest.covariance().entry(N / 2 - 1, N / 2 - 1), 1.0 + 1.0 / (N - 2) as f64);
    }
}
