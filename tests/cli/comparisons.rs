//! `compare`.

use crate::harness::{Run, shell};

fn compare(a: &str, b: &str, rest: &str) -> Run {
    shell(&format!("gauss compare <(gauss new {a}) <(gauss new {b}) {rest}"))
}

#[test]
fn one_variable_has_the_textbook_distances() {
    compare("", "--mean 1 --cov 4", "").is_near(
        r#"{"kl":0.4431471805599453,"kl_reverse":1.3068528194400546,"bhattacharyya":0.16157177565710488,
            "wasserstein":1.4142135623730951,"max_diff":3}"#,
        1e-15,
    );
}

#[test]
fn a_tiny_divergence_is_not_noise() {
    compare("--cov '2,1;1,2'", "--mean 1e-10,1e-10 --cov '2,1;1,2'", "")
        .is_near(&format!(r#"{{"kl":{}}}"#, 1e-20 / 3.0), 1e-14);
}

#[test]
fn equal_specs_are_at_distance_zero_in_any_order() {
    compare("--mean a=1,b=2 --cov '1,2;2,4'", "--mean b=2,a=1 --cov '4,2;2,1'", "--max wasserstein=0")
        .is(r#"{"kl":0,"kl_reverse":0,"bhattacharyya":0,"hellinger":0,"wasserstein":0,"max_diff":0}"#);
    compare("--names a,b", "--names a,c", "").refuses(3, &["'c'"]);
}

#[test]
fn different_supports_are_infinitely_far_apart() {
    compare("--cov 1,0", "--cov 1,1", "").is(r#"{"kl":1.7976931348623157e308,"hellinger":1,"wasserstein":1}"#);
    compare("--cov 1,0", "--cov 1,1", "--max kl=1e308").exits(1, &["kl is inf"]);
}

#[test]
fn a_failure_names_the_field_the_value_and_the_limit() {
    let run = compare("", "--mean 1", "--max kl=0.1 --max max_diff=1");
    assert_eq!(run.exits(1, &["kl is 0.5, over its limit of 0.1"]).documents().len(), 1);
    assert!(!run.err.contains("max_diff"));
    compare("", "--mean 1", "--max kl=0.1 | true").exits(1, &["kl"]);
}
