//! Trends and smoothness priors: models whose variables are nearly dependent, but not quite.

use gauss::{Covariance, Error, Filter, Gaussian, Information, Map, Sensor, Tracking, Variables};
use ndarray::{Array1, Array2, Axis, array, s};

use crate::large::{fitted, normals};

fn centred_at_zero(variance: f64, dim: usize) -> Gaussian {
    Gaussian::new(Array1::zeros(dim), Covariance::spherical(variance, dim).unwrap()).unwrap()
}

fn powers_of_unix_time(step: f64) -> Array2<f64> {
    Array2::from_shape_fn((31, 3), |(i, j)| (1.7e9 + step * i as f64).powi(j as i32))
}

/// The variance of a fitted value at the middle of n equal steps is (3/4)(3n² − 7)/(n(n² − 4)).
#[track_caller]
fn assert_variances_of_a_parabola(coefficients: &Gaussian, design: &Array2<f64>) {
    let variances = coefficients.transform(&Map::linear(design).unwrap()).unwrap().covariance().variances();
    assert!((variances[15] / (0.75 * 2876.0 / (31.0 * 957.0)) - 1.0).abs() < 0.01, "{variances}");
    assert!((variances.sum() - 3.0).abs() < 0.01, "{variances}");
}

#[test]
fn a_quadratic_in_unix_time_keeps_the_variance_of_its_predictions() {
    for design in [40.0, 120.0].map(powers_of_unix_time) {
        let solved = centred_at_zero(1.0, 31).solve(&Map::linear(&design).unwrap()).unwrap().gaussian().unwrap();
        assert_variances_of_a_parabola(&solved, &design);
    }
}

#[test]
fn noisy_readings_leave_no_exact_relation_in_any_batches() {
    let design = powers_of_unix_time(3600.0);
    for batch in [1, 3, 31] {
        let update = |prior: Gaussian, rows: ndarray::ArrayView2<f64>| {
            let noise = Covariance::spherical(1.0, rows.nrows()).unwrap();
            let map = Map::linear(&rows.to_owned()).unwrap().with_noise(noise).unwrap();
            let readings = Vec::from_iter((0..rows.nrows()).map(|k| (k, 1.0)));
            prior.measure(&Sensor::of_map(prior.variables(), &map).unwrap(), &readings).unwrap()
        };
        let posterior = design.axis_chunks_iter(Axis(0), batch).fold(centred_at_zero(1e26, 3), update);
        assert_eq!(posterior.covariance().rank(), 3);
        assert_variances_of_a_parabola(&posterior, &design);
    }
}

#[test]
fn a_penalty_on_third_differences_is_flat_along_every_parabola() {
    for (dim, scale) in [(180, 0.37), (210, 1.0), (400, 0.37)] {
        let weight = |(i, j): (usize, usize)| [1.0, -3.0, 3.0, -1.0].get(j.wrapping_sub(i)).copied().unwrap_or(0.0);
        let differences = Array2::from_shape_fn((dim - 3, dim), weight);
        let precision = Covariance::full(differences.t().dot(&differences) * scale).unwrap();
        assert!(precision.inverse().unwrap().is_none());
        let names = |positions: &[usize]| Variables::named(positions.iter().map(|i| format!("x{i}"))).unwrap();
        let all = names(&Vec::from_iter(0..dim));
        let penalty = Gaussian::new(Array1::zeros(dim), precision).unwrap().with_variables(all.clone()).unwrap();
        let given = |positions: &[usize]| {
            let squares = positions.iter().map(|i| (i * i) as f64).collect();
            let readings = Gaussian::new(squares, Covariance::spherical(1.0, positions.len()).unwrap()).unwrap();
            let readings = vec![readings.with_variables(names(positions)).unwrap()];
            Information::product(&[Information::new(penalty.clone())], readings, &[&all], false)
        };
        assert!(matches!(given(&[0, dim - 1]), Err(Error::Flat(_))));
        let smooth = given(&[0, 50, 120, dim - 1]).unwrap();
        assert_eq!(smooth.evidence().unwrap().dof(), 1);
        assert!((smooth.mean()[100] - 1e4).abs() < 1e-3 * smooth.covariance().sd()[100]);
    }
}

#[test]
fn each_of_many_vague_tracks_is_as_precise_as_its_reading() {
    let motion = array![[1.0, 60.0, 1800.0], [0.0, 1.0, 60.0], [0.0, 0.0, 1.0]];
    let step = Array2::from_shape_fn((120, 120), |(i, j)| if i / 3 == j / 3 { motion[[i % 3, j % 3]] } else { 0.0 });
    let jerk = Covariance::diagonal(Array1::from_shape_fn(120, |i| f64::from(i % 3 == 2) * 0.01)).unwrap();
    let (prior, step) = (centred_at_zero(1e20, 120), Map::linear(&step).unwrap().with_noise(jerk).unwrap());
    let positions = Map::linear(&Array2::from_shape_fn((40, 120), |(k, j)| f64::from(j == 3 * k))).unwrap();
    let positions = positions.with_noise(Covariance::spherical(1e-4, 40).unwrap()).unwrap();
    let sensor = Sensor::of_map(prior.variables(), &positions).unwrap();
    let mut filter = Filter::new(&prior, Some(&step), &sensor, Tracking { with_sd: true, smooth: false }).unwrap();
    let (states, _) = filter.push(&Array2::ones((3, 40)));
    assert!(states.slice(s![.., 120..;3]).iter().all(|sd| (sd - 0.01).abs() < 1e-6));
}

#[test]
fn a_jitter_of_microseconds_between_timestamps_keeps_its_variance() {
    for (count, dim) in [(20, 2), (300, 2), (1000, 6), (5000, 30)] {
        let mut rows = normals(count, dim, 1);
        let start = &rows.column(0) * 1e7 + 1.7e9;
        let end = &start + &rows.column(1) * 3e-6;
        rows.column_mut(0).assign(&start);
        rows.column_mut(1).assign(&end);
        let gap = Array2::from_shape_fn((1, dim), |(_, j)| f64::from(j == 1) - f64::from(j == 0));
        let gap = Gaussian::new(Array1::zeros(dim), fitted(&rows)).unwrap().transform(&Map::linear(&gap).unwrap());
        assert!((gap.unwrap().covariance().entry(0, 0) / (end - start).var(1.0) - 1.0).abs() < 0.01);
    }
}

/// With fewer rows than columns, each of n rows is at the squared distance (n − 1)²/n.
#[test]
fn a_wide_fit_is_not_whitened_by_a_clock_and_its_elapsed_time() {
    for (dim, is_first_constant) in [(300, false), (3000, true)] {
        let mut rows = normals(50, dim, 1);
        let elapsed = Array1::range(0.0, 50.0, 1.0) / 100.0;
        rows.column_mut(0).mapv_inplace(|value| if is_first_constant { 0.0 } else { value });
        rows.column_mut(1).assign(&(&elapsed + 1.7e9));
        rows.column_mut(2).assign(&elapsed);
        let fit = Gaussian::new(rows.mean_axis(Axis(0)).unwrap(), fitted(&rows)).unwrap();
        assert!(fit.density().mahalanobis_sq(&rows).iter().all(|distance| (distance - 48.02).abs() < 0.01));
    }
}

/// The variances are from mpmath, on the rounded entries. A plain Cholesky solution is 7e-6 off.
#[test]
fn a_hilbert_precision_keeps_its_faintest_information_beside_a_vague_prior() {
    let hilbert = Covariance::full(Array2::from_shape_fn((20, 20), |(i, j)| 1.0 / (i + j + 1) as f64)).unwrap();
    let (fisher, prior) =
        (Information::new(Gaussian::new(Array1::zeros(20), hilbert).unwrap()), centred_at_zero(1e12, 20));
    let posterior = Information::product(&[fisher], vec![prior], &[&Variables::unnamed(20)], false).unwrap();
    for (i, variance) in [(0, 85.607_545_305_4), (10, 652_542_836_116.0), (19, 100_013_448_020.0)] {
        assert!((posterior.covariance().entry(i, i) / variance - 1.0).abs() < 7e-5);
    }
}
