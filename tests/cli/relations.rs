//! Exact relations among many variables, or among variables of very different widths.
//!
//! The errors of all their terms add up, and must pass neither for a direction nor for the lack of one.

use gauss::{Covariance, Filter, Gaussian, Map, Sensor, Tracking, Variables};
use ndarray::{Array1, Array2, Axis, s};

use crate::harness::shell;
use crate::large::{assert_near, fitted, normals};

fn centred_at_zero(covariance: Covariance) -> Gaussian {
    Gaussian::new(Array1::zeros(covariance.dim()), covariance).unwrap()
}

/// The variance of the second variable less the third.
fn variance_of_gap(gaussian: &Gaussian) -> f64 {
    let gap = Array2::from_shape_fn((1, gaussian.dim()), |(_, j)| f64::from(j == 1) - f64::from(j == 2));
    gaussian.transform(&Map::linear(&gap).unwrap()).unwrap().covariance().entry(0, 0)
}

#[test]
fn deviations_from_their_mean_sum_to_zero_through_sums_and_products() {
    for (dim, wide) in [(30, 1e20), (210, 100.0), (240, 100.0), (240, 1e16), (300, 1e4)] {
        let variances = Array1::from_shape_fn(dim, |i| if i % 5 == 0 { wide } else { 1.0 });
        let centring = Map::linear(&(Array2::eye(dim) - 1.0 / dim as f64)).unwrap();
        let centred = centred_at_zero(Covariance::diagonal(variances).unwrap()).transform(&centring).unwrap();
        let sum = Gaussian::sum(vec![centred.clone(); 2], false).unwrap();
        let product = Gaussian::product(vec![centred.clone(); 2]).unwrap();
        assert_eq!(product.evidence().unwrap().dof(), dim as u64 - 1);
        for (gaussian, variance) in [(centred, 2.0), (sum, 4.0), (product, 1.0)] {
            assert_eq!(gaussian.covariance().rank(), dim - 1);
            assert_near(variance_of_gap(&gaussian), variance);
        }
    }
}

#[test]
fn a_factor_with_equal_terms_is_still_read_beside_its_matrix() {
    let prior = Covariance::from_factor(Array2::from_elem((240, 1), 1e5), Some(Array1::ones(240))).unwrap();
    let mixed = centred_at_zero(prior).transform(&Map::linear(&(Array2::eye(240) + 1.0 / 256.0)).unwrap()).unwrap();
    let (matrix, factor) = mixed.covariance().matrix_with_factor().unwrap();
    let read = Covariance::with_factor(matrix.into_owned(), factor.unwrap().into_owned()).unwrap();
    assert_near(variance_of_gap(&centred_at_zero(read)), 2.0);
}

#[test]
fn an_end_time_stays_its_start_plus_a_short_duration() {
    for (count, dim) in [(600, 3), (1500, 3), (20_000, 10), (330, 320), (1500, 210)] {
        let mut rows = (normals(count, dim, 1) * 30.0).round();
        let start = (normals(count, 1, 2) * 1e10 + 1.7e12).round().remove_axis(Axis(1));
        let end = &start + &rows.column(dim - 1);
        rows.column_mut(0).assign(&start);
        rows.column_mut(1).assign(&end);
        assert_eq!(fitted(&rows).rank(), dim - 1);
    }
}

#[test]
fn a_sum_of_rare_flags_holds_each_of_its_rows() {
    for seed in 0..4 {
        // Each flag has a row to itself, so that only the sum depends on the others.
        let mut rows = normals(5000, 100, seed).mapv(|z| f64::from(z > 3.3));
        rows.slice_mut(s![1000..1100, ..]).assign(&Array2::eye(100));
        let sum = rows.slice(s![.., ..9]).sum_axis(Axis(1));
        rows.column_mut(99).assign(&sum);
        let gaussian = Gaussian::new(rows.sum_axis(Axis(0)) / 5000.0, fitted(&rows)).unwrap();
        assert_eq!(gaussian.covariance().rank(), 99);
        assert_near(gaussian.density().mahalanobis_sq(&rows).iter().sum(), 4999.0 * 99.0);
    }
}

#[test]
fn an_intercept_beside_every_group_has_no_solution() {
    for (count, groups, offset) in [(420, 209, 1.0), (420, 209, 1e3), (600, 12, 1e4)] {
        let mut factor = normals(count, 2, 1);
        factor.column_mut(0).fill(offset);
        let measured = centred_at_zero(Covariance::from_factor(factor, Some(Array1::ones(count))).unwrap());
        let design = Array2::from_shape_fn((count, groups + 1), |(i, j)| f64::from(j == 0 || j == i % groups + 1));
        assert!(measured.solve(&Map::linear(&design).unwrap()).is_err());
    }
}

#[test]
fn a_multiple_that_is_observed_as_zero_is_zero() {
    for dim in [150, 230] {
        let cov = Array2::from_shape_fn((dim, dim), |(i, j)| 0.5_f64.powi(i.abs_diff(j) as i32));
        let triples =
            Map::linear(&Array2::from_shape_fn((dim / 2, dim), |(k, j)| 3.0 * f64::from(j == 2 * k))).unwrap();
        let sensor = Sensor::of_map(&Variables::unnamed(dim), &triples).unwrap();
        let readings = Vec::from_iter((0..dim / 2).map(|k| (k, (k * k % 7 % 3) as f64)));
        let mean = centred_at_zero(Covariance::full(cov).unwrap()).measure(&sensor, &readings).unwrap().mean();
        readings.into_iter().for_each(|(k, value)| assert_near(mean[2 * k], value / 3.0));
    }
}

#[test]
fn a_tight_product_keeps_the_relations_of_many_vague_variables() {
    let copies = Array2::from_shape_fn((232, 174), |(i, j)| 1e10 * f64::from(i % 174 == j));
    let tight = centred_at_zero(Covariance::spherical(1e-8, 232).unwrap());
    let product =
        Gaussian::product(vec![centred_at_zero(Covariance::from_factor(copies, None).unwrap()), tight]).unwrap();
    assert_eq!(product.covariance().rank(), 174);
    assert_near(variance_of_gap(&product), 1e-8);
}

#[test]
fn noise_survives_beside_a_level_that_is_vague_past_the_digits_of_a_double() {
    let factor = Array2::from_shape_fn((250, 251), |(i, j)| if j == 0 { 1e15 } else { f64::from(j == i + 1) });
    let readings = centred_at_zero(Covariance::from_factor(factor, None).unwrap());
    assert_eq!(readings.covariance().rank(), 250);
    assert_near(variance_of_gap(&Gaussian::product(vec![readings; 2]).unwrap()), 1.0);
}

#[test]
fn an_exact_reading_that_is_repeated_says_nothing_new() {
    for seed in 0..12 {
        let mut factor = normals(210, 210, seed);
        let copies = factor.slice(s![..70, ..]).to_owned();
        factor.slice_mut(s![140.., ..]).assign(&copies);
        let prior = centred_at_zero(Covariance::full(factor.dot(&factor.t())).unwrap());
        let gap = Array2::from_shape_fn((1, 210), |(_, j)| f64::from(j == 200) - f64::from(j == 100));
        let sensor = Sensor::of_map(prior.variables(), &Map::linear(&gap).unwrap()).unwrap();
        let mut filter = Filter::new(&prior, None, &sensor, Tracking::default()).unwrap();
        filter.push(&Array2::ones((3, 1)));
        let twice = prior.measure(&sensor, &[(0, 1.0)]).unwrap().measure(&sensor, &[(0, 1.0)]).unwrap();
        assert_eq!([twice, filter.last().unwrap()].map(|own| own.evidence().unwrap().dof()), [1, 1]);
    }
}

/// The last two readings share their noise, so the first row that has both fixes their difference.
#[test]
fn readings_that_share_their_noise_fix_a_difference_only_once() {
    for (dim, count) in [(40, 30), (14, 1200), (4, 60_000)] {
        let noise = Array2::from_shape_fn((dim, dim), |(i, j)| 1.0 + f64::from(i == j && i + 2 < dim));
        let (prior, all) = (centred_at_zero(Covariance::spherical(1.0, dim).unwrap()), Vec::from_iter(0..dim));
        let sensor = Sensor::of_variables(prior.variables(), &all, Some(Covariance::full(noise).unwrap())).unwrap();
        let mut rows = (normals(count, dim, 1) * 3.0).round();
        let shifted = &rows.column(dim - 2) + 1.0;
        rows.column_mut(dim - 1).assign(&shifted);
        rows.zip_mut_with(&normals(count, dim, 2), |value, &z| *value = if z > 0.8 { f64::NAN } else { *value });
        let repeats = rows.rows().into_iter().filter(|row| row.slice(s![dim - 2..]).sum().is_finite()).count() - 1;
        let mut filter = Filter::new(&prior, None, &sensor, Tracking::default()).unwrap();
        assert!(filter.push(&rows).1.is_none());
        let readings = rows.iter().filter(|value| value.is_finite()).count();
        assert_eq!(filter.last().unwrap().evidence().unwrap().dof(), (readings - repeats) as u64, "{dim}");
    }
}

#[test]
fn a_relation_outlasts_a_long_filter() {
    for seed in 0..8 {
        let mut factor = Array2::eye(7) * 1e3;
        factor.push_row((&factor.row(0) * 3.0 - factor.row(4)).view()).unwrap();
        let prior = centred_at_zero(Covariance::from_factor(factor, None).unwrap());
        let noisy = Map::linear(&normals(2, 8, seed)).unwrap().with_noise(Covariance::spherical(1e-4, 2).unwrap());
        let sensor = Sensor::of_map(prior.variables(), &noisy.unwrap()).unwrap();
        let mut filter = Filter::new(&prior, None, &sensor, Tracking::default()).unwrap();
        filter.push(&normals(10_000, 2, seed));
        let relation = Map::linear(&ndarray::array![[3.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, -1.0]]).unwrap();
        assert_eq!(filter.last().unwrap().transform(&relation).unwrap().covariance().entry(0, 0), 0.0, "{seed}");
    }
}

#[test]
fn a_relation_outlasts_the_large_terms_of_its_offset() {
    for (tare, gross) in [("40002.72", "40013.12"), ("1700000002.72", "1700000013.12")] {
        let joint = format!("gauss new --mean tare={tare},a=5,b=5 --sd 3 | gauss transform --append -e gross=tare+a+b");
        let parts = format!("{joint} | gauss condition --given gross={gross},tare={tare} | gauss");
        shell(&format!("{parts} pdf --at a=8.2,b=2.2")).is_near(r#"{"mahalanobis_sq":2}"#, 1e-12);
        shell(&format!("{parts} condition -e sum=a+b --given 10.400001")).refuses(4, &["impossible"]);
        let shifted =
            format!("gauss new --mean tare={tare},a=5.2,b=5.2 --sd 1,1,0 | gauss transform --append -e gross=tare+a+b");
        shell(&format!("{shifted} | gauss transform -e net=gross-tare -e a=a | gauss pdf --at net=11.4,a=6.2"))
            .is_near(r#"{"mahalanobis_sq":1}"#, 1e-6);
    }
}

/// The last balance follows from the others, and two streams without a meter run side by side.
#[test]
fn a_redundant_balance_says_nothing_about_vague_streams() {
    for (prior, steps) in [
        ("a=148.5,b=0,c=0,d=144,f=0,g=4 --sd 0.5,1e5,1e5,1.2,1e5,1", ["a-b -e s=c-d+f-g", "b-c-f", "d+g-a"]),
        ("a=245.2,b=244,c=0,d=244.1,f=0 --sd 1.2,0.1,1e5,0.1,1e5", ["c+f-a -e s=d-c-f", "a-b", "b-d"]),
    ] {
        for (sd, variance) in [("1e5", 5e9), ("1e10", 5e19)] {
            let ([first, second, third], prior) = (steps, prior.replace("1e5", sd));
            let pipe = format!(
                "gauss new --mean {prior} | gauss condition -e r={first} --given 0,0 |
                gauss condition -e r={second} --given 0 | gauss condition -e r={third} --given 0 | gauss marginal --keep c"
            );
            shell(&pipe).is_near(&format!(r#"{{"cov":[[{variance}]],"evidence":{{"dof":3}}}}"#), 1e-9);
        }
    }
}

/// Here the last balance cancels the large terms of the others, and only tiny ones are left. Variances are from fractions.
#[test]
fn a_redundant_balance_says_nothing_whichever_terms_it_keeps() {
    let networks = [
        ("46,39,0,96,0,0,0 --cov 1,1,1e9,1,1e9,1e9,1e9", "x0-x1+x5 x1-x2+x6 x4-x0-x6 x2-x3-x5 x3-x4", 4, 0.999999997),
        (
            "40,91,0,0,51,0,95,0 --cov 25,1,1e20,1e20,25,1e20,25,1e20",
            "x0-x1-x5-x6 x2-x3+x5+x6+x7 x1-x2-x4 x3+x4-x0-x7",
            1,
            1.0,
        ),
    ];
    for (prior, balances, stream, variance) in networks {
        let steps = Vec::from_iter(balances.split(' ').map(|sum| format!("gauss condition -e r={sum} --given 0")));
        shell(&format!("gauss new --mean {prior} | {} | gauss marginal --keep {stream}", steps.join(" | ")))
            .is_near(&format!(r#"{{"cov":[[{variance}]],"evidence":{{"dof":{}}}}}"#, steps.len() - 1), 1e-9);
    }
}

#[test]
fn deviations_from_a_weighted_mean_still_sum_to_zero() {
    let centred =
        "gauss new --mean 2020.5,2019,2021.3 | gauss transform --matrix='0.8,-0.3,-0.5;-0.2,0.7,-0.5;-0.2,-0.3,0.5'";
    shell(&format!("{centred} | gauss pdf --at=0.05,-1.45,0.85")).is_near(r#"{"p_value":1}"#, 1e-15);
    shell(&format!("{centred} | gauss condition --matrix 0.2,0.3,0.5 --given 0")).is(r#"{"evidence":{"dof":0}}"#);
}

#[test]
fn a_sum_of_hundreds_stays_what_it_was_given() {
    for count in [199, 201, 330] {
        let ones = vec!["1"; count].join(",");
        let sum = format!(
            "gauss new --mean 5 --sd $(seq -s, {count}) --corr 0.3 | gauss condition --matrix {ones} --given 0 |
            gauss transform --matrix {ones}"
        );
        shell(&sum).is(r#"{"mean":[0],"cov":[[0]]}"#);
    }
}

#[test]
fn an_impossible_reading_names_its_position_in_the_spec() {
    shell("gauss new --sd 1,1,0 | gauss condition --given 2=1").refuses(4, &["fix variable 2 at 0"]);
}

#[test]
fn a_factor_keeps_its_zeros_beside_a_residual() {
    let spec = "--factor '1.6,1.9;0.1,0;-2,1;1.2,-0.5;1.8,0;1.3,0.6;-1.7,0' --residual 0,0,4e-6,0,0,0,0";
    let pipe = format!("gauss new {spec} | gauss transform --append -e t=x1-x0 | gauss condition -e r=x4+x6 --given 0");
    assert_eq!(shell(&format!("{pipe} | gauss describe --fields sd")).json()["sd"]["x1"], 0.0);
}

#[test]
fn differences_of_vague_and_narrow_variables_have_no_relation() {
    let sd = Array1::from_shape_fn(260, |i| [1.0, 1e10, 1e10, 0.2, 1.0][i % 5]);
    let second =
        Array2::from_shape_fn((258, 260), |(i, j)| [1.0, -2.0, 1.0].get(j.wrapping_sub(i)).copied().unwrap_or(0.0));
    let differences =
        centred_at_zero(Covariance::from_sd(&sd, None).unwrap()).transform(&Map::linear(&second).unwrap());
    assert_eq!(differences.unwrap().covariance().rank(), 258);
}

#[test]
fn a_constant_drops_the_rounding_of_terms_that_cancel_in_a_reading() {
    let balance = "gauss new --mean 0,0,2024.7,1.7 --sd 0.1,1,1,2 | gauss transform --matrix 1,0,1,-1 --append |
        gauss condition --matrix='0,-1,1,-1,0;-1,0,1,-1,-1' --given=2024.9,-0.02";
    shell(&format!("{balance} | gauss marginal --keep 0")).is(r#"{"mean":[0.01],"cov":[[0]]}"#);
}

#[test]
fn steps_appended_to_a_walk_with_vague_jumps_add_no_relation() {
    let walk = Array2::from_shape_fn((260, 260), |(i, j)| f64::from(j <= i) * if j % 26 == 13 { 1e14 } else { 1.0 });
    let steps = Array2::from_shape_fn((130, 260), |(k, j)| f64::from(j == 2 * k + 1) - f64::from(j == 2 * k));
    let joint = centred_at_zero(Covariance::from_factor(walk, None).unwrap()).append(&Map::linear(&steps).unwrap());
    assert_eq!(joint.unwrap().covariance().rank(), 260);
}
