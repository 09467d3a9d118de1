//! Random problems against 200-digit arithmetic. `make accuracy` runs these on a larger set.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::harness::{gauss, number, relative_error, root, scaled_error, scratch, worst};

#[derive(Deserialize)]
struct Case {
    args: Vec<String>,
    input: String,
    want: Value,
}

/// What `gauss` gives for each case in a file, and what it should.
fn answers(file: &str) -> Vec<(Value, Value)> {
    let folder = std::env::var_os("GAUSS_REFERENCES").map_or(root().join("fixtures/references"), PathBuf::from);
    let lines = fs::read_to_string(folder.join(format!("{file}.jsonl"))).unwrap();
    let answer = |line: &str| {
        let Case { mut args, input, want } = serde_json::from_str(line).unwrap();
        // The system limits the length of an argument.
        let files = scratch();
        for (index, argument) in args.iter_mut().enumerate().filter(|(_, argument)| argument.len() > 100_000) {
            let path = files.path().join(index.to_string());
            fs::write(&path, &*argument).unwrap();
            *argument = path.display().to_string();
        }
        (gauss(&Vec::from_iter(args.iter().map(String::as_str)), input).json(), want)
    };
    lines.lines().map(answer).collect()
}

fn check(what: &str, answers: &[(Value, Value)], limit: f64, error: impl Fn(&Value, &Value) -> f64) {
    assert!(!answers.is_empty());
    let errors: Vec<f64> = answers.iter().map(|(found, wanted)| worst([error(found, wanted)])).collect();
    println!("{what}: worst error {:.1e} in {} cases", worst(errors.clone()), errors.len());
    for (line, (error, (found, wanted))) in errors.iter().zip(answers).enumerate() {
        assert!(*error <= limit, "{what}, case {}: off by {error:e}\n found {found}\nwanted {wanted}", line + 1);
    }
}

fn evidence_error(found: &Value, wanted: &Value) -> f64 {
    let (found, wanted) = (&found["evidence"], &wanted["evidence"]);
    let error = |key: &str| (number(&found[key]) - number(&wanted[key])).abs() / number(&wanted[key]).abs().max(1.0);
    worst(["log", "chi2", "dof"].map(error))
}

fn check_with_evidence(file: &str, limit: f64, evidence_limit: f64) {
    let answers = answers(file);
    check(file, &answers, limit, scaled_error);
    check(&format!("{file} evidence"), &answers, evidence_limit, evidence_error);
}

#[test]
fn condition_is_right_to_the_last_digit() {
    check_with_evidence("condition", 1e-15, 1e-14);
}

#[test]
fn a_noisy_update_is_right_to_the_last_digit() {
    check_with_evidence("noisy", 1e-15, 1e-14);
}

#[test]
fn product_is_right_to_the_last_digit() {
    check_with_evidence("product", 1e-15, 1e-14);
}

#[test]
fn solve_is_right_to_the_last_digit() {
    check_with_evidence("solve", 1e-15, 1e-14);
}

#[test]
fn singular_problems_reach_nine_digits_and_exact_zeros() {
    check_with_evidence("singular", 1e-9, 1e-9);
}

#[test]
fn transform_is_right_to_the_last_digit() {
    check("transform", &answers("transform"), 1e-15, scaled_error);
}

#[test]
fn regress_is_right_to_the_last_digit() {
    let answers = answers("regress");
    check("regress", &answers, 1e-15, scaled_error);
    check("regress slopes", &answers, 1e-15, |found, wanted| relative_error(&found["matrix"], &wanted["matrix"]));
}

#[test]
fn logpdf_loses_only_the_root_of_the_condition_number() {
    check("pdf", &answers("pdf"), 1e-14, |found, wanted| {
        let [logpdf, distance, condition] = ["logpdf", "mahalanobis_sq", "condition"].map(|key| number(&wanted[key]));
        (number(&found["logpdf"]) - logpdf).abs() / condition.sqrt() / logpdf.abs().max(distance).max(1.0)
    });
}

#[test]
fn each_axis_and_partial_correlation_has_its_own_digits() {
    check("describe", &answers("describe"), 1e-13, relative_error);
}

#[test]
fn nearly_equal_specs_are_compared_accurately() {
    check("compare", &answers("compare"), 1e-9, relative_error);
}

#[test]
fn box_probabilities_are_within_their_stated_error() {
    let (exact, sampled): (Vec<_>, Vec<_>) = answers("cdf").into_iter().partition(|(_, wanted)| wanted["size"] == 2);
    let error = |found: &Value, wanted: &Value| (number(&found["log_p"]) - number(&wanted["log_p"])).exp_m1().abs();
    check("cdf of two", &exact, 1e-12, error);
    check("cdf of more", &sampled, 2e-4, error);
    let is_covered =
        |(found, wanted): &&(Value, Value)| error(found, wanted) * number(&found["p"]) <= number(&found["error"]);
    let covered = exact.iter().chain(&sampled).filter(is_covered).count();
    assert!(100 * covered >= 99 * (exact.len() + sampled.len()), "only {covered} are covered");
}
