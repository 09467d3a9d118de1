//! Quantiles, sums and bounded draws.

use gauss::{Covariance, Gaussian};
use ndarray::{Array1, Array2};

use crate::harness::{number, shell};

#[test]
fn quantiles_hold_in_both_tails() {
    for (p, z) in [
        ("0.975", "1.959963984540054"),
        ("0.5", "0"),
        ("1e-300", "-37.0470962993612"),
        ("0.5000000000000001", "2.782916424671767e-16"),
    ] {
        shell(&format!("gauss new | gauss quantile -p {p}")).is_near(&format!(r#"{{"value":[{z}]}}"#), 1e-14);
    }
    shell("gauss new | gauss quantile -p 95").refuses(2, &["0.95"]);
}

/// With correlation 1/2, all n variables are below 0 with probability 1/(n + 1). 2.16 is from Dunnett's table (1955).
#[test]
fn joint_quantiles_hold_all_variables_together() {
    shell("gauss new --mean 10,20 --sd 1,2 | gauss quantile -p 0.25 --joint").is_near(r#"{"value":[10,20]}"#, 1e-10);
    shell("gauss new --mean 1 --dim 9 --sd 1 --corr 0.5 | gauss quantile -p 0.1 --joint | sed 's/\\[\\([^,]*\\),.*]/\\1/'").is_near(r#"{"value":1}"#, 1e-3);
    shell("gauss new --dim 4 --sd 1 --corr 0.5 | gauss quantile -p 0.95 --joint")
        .is_near(r#"{"value":[2.16,2.16,2.16,2.16]}"#, 2e-3);
}

#[test]
fn a_sum_aligns_by_name() {
    shell(r#"gauss add '{"mean":10,"sd":3}' '{"mean":5,"sd":4}'"#).is(r#"{"mean":[15],"cov":[[25]]}"#);
    shell(r#"gauss new --mean a=1,b=2 --cov '2,1;1,2' | gauss add - '{"mean":{"b":5},"sd":1}'"#)
        .is(r#"{"mean":[1,7],"cov":[[2,1],[1,3]]}"#);
}

#[test]
fn a_description_can_be_a_table() {
    let run = shell("gauss new --mean a=1,b=2 --sd 0 | gauss describe --format csv");
    assert_eq!(run.text(), "name,mean,sd,lower,upper\na,1.0,0.0,1.0,1.0\nb,2.0,0.0,2.0,2.0\n");
}

/// The log probability that the first variable is over `first` and all others over `rest`, by
/// integrating over their one common factor.
fn log_tail(loadings: &Array1<f64>, first: f64, rest: f64) -> f64 {
    let log_density = |factor: f64| {
        let beyond = |(i, loading): (usize, &f64)| {
            let bound = if i == 0 { first } else { rest };
            (libm::erfc((bound - loading * factor) / (2.0 - 2.0 * loading * loading).sqrt()) / 2.0).ln()
        };
        loadings.iter().enumerate().map(beyond).sum::<f64>() - factor * factor / 2.0
    };
    (-1000..2500).map(|step| log_density(f64::from(step) / 100.0).exp()).sum::<f64>().ln()
}

#[test]
fn bounded_draws_follow_their_law_far_into_the_tail() {
    const ROWS: u64 = 4000;
    for (dim, bound) in [(2, -0.5), (2, 12.0), (10, 2.5), (10, 8.0), (50, 1.0), (50, 7.5)] {
        let loadings = Array1::linspace(0.8, 0.5, dim);
        let cov = Array2::from_shape_fn((dim, dim), |(i, j)| if i == j { 1.0 } else { loadings[i] * loadings[j] });
        let gaussian = Gaussian::new(Array1::zeros(dim), Covariance::full(cov).unwrap()).unwrap();
        let sampler = gaussian
            .sampler_within(&Array1::from_elem(dim, bound), &Array1::from_elem(dim, f64::INFINITY), 1, ROWS)
            .unwrap();
        let draws = sampler.rows(0..ROWS);
        assert!(draws.iter().all(|&value| value >= bound));
        let mut first = draws.column(0).to_vec();
        first.sort_by(f64::total_cmp);
        for share in [0.05, 0.3, 0.5, 0.7, 0.95] {
            let beyond = (log_tail(&loadings, first[(share * ROWS as f64) as usize], bound)
                - log_tail(&loadings, bound, bound))
            .exp();
            let sd = (share * (1.0 - share) / ROWS as f64).sqrt();
            assert!((1.0 - beyond - share).abs() < 4.0 * sd, "{dim} variables over {bound}: {beyond} at {share}");
        }
    }
}

/// Over 0, x has the mean √(2/π), and y half of that.
#[test]
fn variables_without_bounds_follow_the_bounded_ones() {
    shell("gauss new --names y,x --sd 1 --corr 0.5 | gauss sample --lower x=0 -n 1e5 --seed 1 | gauss fit")
        .is_near(r#"{"mean":[0.39894,0.79788]}"#, 0.03);
}

#[test]
fn bounded_draws_keep_the_promises_of_the_seed() {
    shell(
        "gauss new --dim 4 --sd 1 --corr 0.5 > s; draw() { gauss sample s --lower 0=3,1=2,2=1 --upper 1=2.5 --seed 1 \"$@\"; }
        cmp <(draw -n 30000 | tail -n 777) <(draw -n 777 --skip 29223 --threads 1)",
    )
    .text();
    shell("gauss new | gauss sample --lower 1 --upper 1").refuses(4, &["probability 0"]);
    shell("gauss new --cov '1,1;1,1' | gauss sample --lower 0=1 --upper 1=0").refuses(4, &["probability 0"]);
}

/// The start is a million times as wide as the window, so it is uniform over what a duration d leaves: E (60 − d)² / 2 E (60 − d).
#[test]
fn bounded_draws_reach_a_thin_window() {
    let draws = r#"gauss sample '{"names":["s","e"],"mean":[0,10],"factor":[[1e7,0],[1e7,1]]}' --lower s=5e6 --upper e=5000060"#;
    shell(&format!("{draws} -n 20000 --seed 1 | gauss transform --points - -e t=s-5e6 | gauss fit"))
        .is_near(r#"{"mean":[25.01]}"#, 0.015);
}

/// They are as good as x, x and −x, so |x| is below the quantile, which for 0.01 is 0.012533.
#[test]
fn joint_quantiles_hold_for_variables_that_nearly_oppose_each_other() {
    let spec = "gauss new --factor '1;1;-1' --residual 1e-12";
    shell(&format!("{spec} | gauss quantile -p 0.01 --joint"))
        .is_near(r#"{"value":[0.012533,0.012533,0.012533]}"#, 0.002);
}

#[test]
fn a_sum_of_many_small_specs_counts_each_once() {
    let link = |i: usize| format!(r#"{{"names":["v{i}","v{}"],"mean":[1,2],"cov":[[2,1],[1,3]]}}"#, i + 1);
    let sum = crate::harness::gauss(&["add", "--union"], String::from_iter((0..300).map(link)));
    crate::harness::gauss(&["marginal", "--keep", "v0,v1,v255,v256,v300"], sum.text())
        .is_near(r#"{"mean":[1,3,3,3,2],"cov":[[2,1,0,0,0],[1,5,0,0,0],[0,0,5,1,0],[0,0,1,5,0],[0,0,0,0,3]]}"#, 1e-14);
}

/// The value is from quadrature over the one factor.
#[test]
fn a_joint_quantile_keeps_its_digits_where_variables_nearly_oppose() {
    let run = shell("gauss new --factor '1;-1;1;1;1;1;1;1;1;1;1;1' --residual 0.01 | gauss quantile -p .95 --joint");
    assert!((number(&run.json()["value"][0]) - 2.051588).abs() < 2e-4, "{run}");
}
