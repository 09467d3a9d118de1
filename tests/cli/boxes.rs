//! `cdf`, on boxes whose probability is known.

use crate::harness::{Run, number, shell};

fn cdf(spec: &str, flags: &str) -> Run {
    shell(&format!("gauss new {spec} | gauss cdf {flags}"))
}

#[test]
fn independent_variables_multiply() {
    cdf("--dim 2", "--lower -1,-1 --upper 1,1").is_near(r#"{"p":0.46606494267439227}"#, 1e-14);
    cdf("--dim 3", "--upper -25,-25,-25").is_near(r#"{"p":0,"log_p":-949.91822402406078}"#, 1e-14);
}

#[test]
fn both_tails_have_relative_accuracy() {
    cdf("", "--lower 9").is_near(r#"{"p":1.1285884059538406e-19}"#, 1e-13);
    cdf("", "--upper 9").is_near(r#"{"p":1,"log_p":-1.1285884059538406e-19}"#, 1e-13);
    cdf("--dim 2 --sd 1 --corr 0.5", "--upper -7,-7").is_near(r#"{"p":5.0557345131450263e-17}"#, 1e-12);
    cdf("--dim 3 --sd 1 --corr 0.5", "--lower 9,9,9").is_near(r#"{"p":3.5790139742406328e-30}"#, 1e-4);
}

#[test]
fn bounds_that_are_left_out_drop_their_variables() {
    for bounds in ["--upper b=0,d=0", "--upper b=0 --upper d=0", "--upper inf,0,inf,0", "--lower 0,-inf,0,-inf"] {
        cdf("--names a,b,c,d --sd 3 --corr 0.5", bounds).is_near(&format!(r#"{{"p":{}}}"#, 1.0 / 3.0), 1e-14);
    }
    cdf("--dim 2", "").is(r#"{"p":1,"log_p":0,"error":0}"#);
}

/// At a correlation of 1/2, the orthant of n variables holds 1/(n + 1).
#[test]
fn the_same_call_gives_the_same_answer_within_its_error() {
    for dim in [3, 4, 9] {
        let call = |threads| {
            cdf(
                &format!("--dim {dim} --sd 1 --corr 0.5"),
                &format!("--upper {} --threads {threads}", vec!["0"; dim].join(",")),
            )
        };
        let (answer, truth) = (call(1).json(), 1.0 / (dim + 1) as f64);
        assert_eq!(answer, call(2).json());
        assert!(
            (number(&answer["p"]) - truth).abs() <= number(&answer["error"])
                && number(&answer["error"]) <= 1e-4 * truth
        );
    }
}

#[test]
fn singular_boxes_work() {
    cdf("--dim 3 --sd 1 --corr 1", "--upper 1,2,1.5").is_near(r#"{"p":0.8413447460685429}"#, 1e-14);
    // x ≥ 0, y ≥ 0 and x − y ≥ 0 is an eighth of the plane.
    cdf("--factor '1,0;0,1;1,-1'", "--lower 0,0,0").is_near(r#"{"p":0.125}"#, 1e-4);
    cdf("--factor '1,0;0,1;1,1'", "--lower 1,1,-inf --upper 2=1").is(r#"{"p":0,"error":0}"#);
    cdf("--mean 0,5 --cov 1,0", "--upper 0,5").is(r#"{"p":0.5}"#);
    cdf("--mean 0,5 --cov 1,0", "--upper 0,4").is(r#"{"p":0,"log_p":-1.7976931348623157e308}"#);
}

#[test]
fn an_accuracy_out_of_reach_gives_the_best_estimate_and_exits_4() {
    let run = cdf("", "--upper 1 --rtol 1e-20");
    assert!((number(&run.exits(4, &["--rtol 1e-20"]).documents()[0]["p"]) - 0.8413447460685429).abs() < 1e-15);
}

#[test]
fn bounds_must_be_in_order_and_complete() {
    cdf("--names a,b", "--lower 1,-1 --upper -1,1").refuses(3, &["'a'", "above"]);
    cdf("--names a,b", "--upper 1").refuses(3, &["--upper", "2 values"]);
}

/// The true values are integrals over the common factor, by mpmath at 30 digits.
#[test]
fn the_error_allows_for_corners_that_no_sample_reaches() {
    for (dim, bound, truth) in [(20, "4.5", 0.999_974_566_829_737_2), (30, "4.75", 0.999_989_787_532_088_3)] {
        let answer = cdf(&format!("--dim {dim} --sd 1 --corr 0.9"), &format!("--upper {}", vec![bound; dim].join(",")));
        assert!((number(&answer.json()["p"]) - truth).abs() <= number(&answer.json()["error"]), "{answer}");
    }
}

/// An orthant of three variables holds 1/8 + 3 asin(ρ) / 4π. These are by mpmath at 30 digits.
#[test]
fn the_error_holds_near_singularity() {
    for (corr, truth) in [("0.999999999999", 0.49999966238511584), ("-0.49999999999", 2.7566447051855582e-12)] {
        let answer = &cdf(&format!("--dim 3 --sd 1 --corr {corr}"), "--lower 0,0,0").documents()[0];
        assert!((number(&answer["p"]) - truth).abs() <= number(&answer["error"]), "{answer}");
    }
}

#[test]
fn bounds_on_one_direction_may_leave_no_room() {
    cdf("--factor '1,0;2,1;-1,0'", "--lower 0.5,0,0").is(r#"{"p":0,"error":0}"#);
    cdf("--factor '1,0;1,1;1,0'", "--lower 1,0,-inf --upper inf,inf,1").is(r#"{"p":0,"error":0}"#);
}
