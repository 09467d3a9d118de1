//! Where rounding starts: in matrices that were saved to few digits, beside a vague level, and in long relations.

use gauss::{Covariance, Estimate, Fit, Gaussian, Kind, Variables};
use ndarray::linalg::kron;
use ndarray::{Array1, Array2, Axis, s};
use serde_json::json;

use crate::harness::{gauss, number, shell};
use crate::large::{assert_near, fit, fitted, normals};

/// The covariance of four rows, of which the first is 0, 16, 0, 0, 0.
#[test]
fn a_singular_matrix_in_float32_keeps_its_own_rows_possible() {
    let twelfths = [
        [176, 92, 232, -64, 160],
        [92, 299, 134, -272, 104],
        [232, 134, 324, -48, 240],
        [-64, -272, -48, 384, 0],
        [160, 104, 240, 0, 192_i16],
    ];
    let cov = twelfths.map(|row| row.map(|entry| f64::from(f32::from(entry) / 12.0)));
    let spec = json!({"mean": [3, 11.75, 3.5, 4, 2], "cov": cov});
    let rest = shell(&format!("gauss condition '{spec}' --given 0=0,1=16,2=0 | gauss pdf --at 0,0")).json();
    assert!(number(&rest["p_value"]) > 0.5, "{rest}");
    let rows = r"printf '0,,,,\n,16,,,\n,,0,,\n,,,0,\n,,,,0\n'";
    let last = shell(&format!("{rows} | gauss filter '{spec}' --points - --last")).json();
    assert!((number(&last["evidence"]["chi2"]) - 2.25).abs() < 1e-3, "{last}");
}

/// The flags sum to 1, so the last says nothing new. In the rounded whole, y seems to have a part in that sum.
#[test]
fn the_rounding_of_a_relation_tells_nothing_of_another_variable() {
    for seed in 0..20 {
        let mut rows = normals(50, 4, seed);
        (1..4).for_each(|j| (0..50).for_each(|i| rows[[i, j]] = f64::from(1 + i % 7 % 3 == j)));
        let (mean, cov) = (rows.mean_axis(Axis(0)).unwrap(), fitted(&rows).matrix().unwrap().into_owned());
        let saved = Covariance::full(cov.mapv(|entry| f64::from(entry as f32))).unwrap();
        let saved = Gaussian::new(mean, saved).unwrap();
        let [two, three] = [2, 3].map(|count| saved.condition(&[(1, 1.0), (2, 0.0), (3, 0.0)][..count]).unwrap());
        assert!((three.covariance().entry(0, 0) / two.covariance().entry(0, 0) - 1.0).abs() < 0.1, "{seed}");
    }
}

#[test]
fn a_random_walk_beside_a_vague_level_is_no_rounding() {
    for dim in [200, 260] {
        let cov = Vec::from_iter((0..dim).map(|i| Vec::from_iter((0..dim).map(|j| 1e14 + f64::from(i.min(j))))));
        let spec = json!({"mean": vec![0; cov.len()], "cov": cov}).to_string();
        let gap = gauss(&["transform", "-e", "gap = x199 - x0"], spec).json();
        assert!((number(&gap["cov"][0][0]) / 199.0 - 1.0).abs() < 1e-3, "{gap}");
    }
}

#[test]
fn a_relation_among_many_columns_has_the_rounding_of_them_all() {
    for dim in [100, 199, 260] {
        let mut rows = normals(3 * dim, dim, 3) * 3.0 + 100.0;
        let shares = &rows / &rows.sum_axis(Axis(1)).insert_axis(Axis(1));
        rows.rows_mut().into_iter().for_each(|mut row| row[dim - 1] = row.iter().take(dim - 1).sum());
        assert_eq!([fitted(&shares).rank(), fitted(&rows).rank()], [dim - 1; 2]);
    }
}

/// The columns are orthogonal, with the variances 4/3 · size².
#[test]
fn a_rank_keeps_the_axes_of_columns_in_far_smaller_units() {
    let signs = ndarray::array![[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
    for dim in [3, 300] {
        let mut rows = Array2::zeros((4, dim));
        rows.slice_mut(s![.., ..3]).assign(&(&signs * &ndarray::array![3e14, 0.06, 0.03]));
        let mut fit = Fit::new(Variables::unnamed(dim), Kind::Full).unwrap();
        fit.push(&rows).unwrap();
        let variances = fit.finish(Estimate { rank: Some(2), ..Estimate::default() }).unwrap().covariance().variances();
        assert_near(variances[1], 0.0048);
        assert_near(variances[2], 0.0012 / (dim - 2) as f64);
    }
}

/// A factor moves no axis among the variables whose residuals are alike.
#[test]
fn the_axes_after_a_vague_factor_are_those_of_the_residuals() {
    let residual = Array1::from_shape_fn(900, |i| 1.0 + (i % 2) as f64);
    for loading in [1e4, 1e6, 1e8] {
        let spread = Covariance::from_factor(Array2::from_elem((900, 1), loading), Some(residual.clone())).unwrap();
        spread.axes(4).unwrap().variances.iter().skip(1).for_each(|&variance| assert_near(variance, 2.0));
    }
}

#[test]
fn two_versions_of_a_relation_are_one_beside_a_residual_too() {
    let spec = |slope: f64| json!({"mean": [1e9, 3e9, 0], "factor": [[1], [slope], [0]], "residual": [0, 0, 1]});
    let product = shell(&format!("gauss product '{}' '{}' | gauss describe", spec(3.0), spec(3.000_000_001)));
    product.is_near(r#"{"rank":2,"sd":[0.70710678,2.12132034,0.70710678]}"#, 1e-7);
}

/// Among so many columns, some weights are near 0 or near a fraction by chance, or are tiny and real.
#[test]
fn a_wide_fit_holds_its_own_rows() {
    for (dim, noise, seed) in [(20_000, 1e-3, 1), (20_000, 1e-3, 2), (2000, 0.0, 3)] {
        let peak = |(k, j): (usize, usize)| (-(j as f64 / dim as f64 - 0.1 - 0.2 * k as f64).powi(2) * 500.0).exp();
        let rows =
            normals(20, 5, seed).dot(&Array2::from_shape_fn((5, dim), peak)) + normals(20, dim, seed + 9) * noise;
        let gaussian = Gaussian::new(rows.mean_axis(Axis(0)).unwrap(), fitted(&rows)).unwrap();
        let rank = if noise == 0.0 { 5.0 } else { 19.0 };
        assert_near(gaussian.density().mahalanobis_sq(&rows).iter().sum(), 19.0 * rank);
        assert!(
            (gaussian.covariance().variances() / rows.var_axis(Axis(0), 1.0) - 1.0)
                .abs()
                .iter()
                .all(|&error| error < 1e-13)
        );
    }
}

#[test]
fn the_rest_of_a_row_of_counts_is_possible_given_its_first_half() {
    for (count, dim, seed) in (0..8).flat_map(|seed| [(12, 50, seed), (30, 300, seed)]) {
        let rows = normals(count, dim, seed).mapv(|z| (z - 0.8).max(0.0).ceil());
        let given = Vec::from_iter((0..dim / 2).map(|j| (j, rows[[0, j]])));
        let rest = fit(&rows).condition(&given).unwrap().density().mahalanobis_sq(&rows.slice(s![..1, dim / 2..]));
        assert!(rest[0] <= count as f64, "{count} rows, seed {seed}");
    }
}

/// Their means are all rounding, which depends on the order of the rows.
#[test]
fn standardised_rows_have_one_fit_in_any_order() {
    let mut rows = normals(60, 220, 1).mapv(f64::exp);
    rows = (&rows - &rows.mean_axis(Axis(0)).unwrap()) / rows.std_axis(Axis(0), 1.0);
    let [forwards, backwards] = [1, -1].map(|step| fit(&rows.slice(s![..;step, ..]).to_owned()));
    assert!(forwards.compare(&backwards).unwrap().kl < 1e-20);
    assert_eq!(Gaussian::product(vec![forwards, backwards]).unwrap().covariance().rank(), 59);
}

/// Images of 8 × 8 pixels are enlarged to 14 × 14. Two lines of those come from two of the small ones.
#[test]
fn some_columns_of_a_fit_have_their_own_rank() {
    let line = Array2::from_shape_fn((8, 14), |(k, j)| (13.0 - (13.0 * k as f64 - 7.0 * j as f64).abs()).max(0.0));
    for seed in 0..4 {
        let images = (normals(400, 64, seed) * 3.0).round().mapv(|pixel| pixel.max(0.0)).dot(&kron(&line, &line));
        assert_eq!(fit(&images).marginal(&Vec::from_iter(0..28)).unwrap().covariance().rank(), 16);
    }
}

#[test]
fn a_relation_that_cancellation_has_blurred_is_still_one() {
    let cov = [[2.0, -1.0, -1.0], [-1.0, 2.0, -1.0], [-1.0, -1.0, 2.0 - 1e-12]];
    let spec = json!({"names": ["a", "b", "c"], "mean": [0, 0, 0], "cov": cov}).to_string();
    gauss(&["condition", "-e", "s=a+b+c", "--given", "s=1"], &spec).refuses(4, &["impossible"]);
    gauss(&["condition", "--given", "a=1,b=1"], &spec).is(r#"{"cov":[[0]]}"#);
}

#[test]
fn a_mean_with_many_digits_is_not_taken_for_rounding() {
    let prior = "gauss new --mean a=1700000000.123456 --cov 1e20";
    shell(&format!("{prior} | gauss transform -e b=2*a --append | gauss condition --given a=2e-5 --noise-sd 1e-9"))
        .is_near(r#"{"mean":[2e-5,4e-5]}"#, 1e-12);
    shell(&format!("{prior} | gauss transform -e b=a+60 --append | gauss pdf --at 0,60.003")).is(r#"{"pdf":0}"#);
}

#[test]
fn the_product_of_two_fits_holds_the_rows_that_they_share() {
    for seed in 0..4 {
        let rows = normals(60, 220, seed).mapv(|z| f64::from(z > 1.0));
        let halves = vec![fit(&rows.slice(s![..40, ..]).to_owned()), fit(&rows.slice(s![20.., ..]).to_owned())];
        let distances = Gaussian::product(halves).unwrap().density().mahalanobis_sq(&rows.slice(s![20..40, ..]));
        assert!(distances.iter().all(|&distance| distance < 100.0), "{distances:?}");
    }
}

#[test]
fn nanoseconds_over_a_hundred_days_keep_the_variance_of_a_gap() {
    let table = "a,b\n0,0\n0,100\n8000000000000000,8000000000000000\n8000000000000000,8000000000000100\n";
    gauss(&["transform", "-e", "gap = b - a"], gauss(&["fit", "--ddof", "0"], table).text()).is(r#"{"cov":[[2500]]}"#);
}
