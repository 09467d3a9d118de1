//! `describe`.

use crate::harness::shell;

#[test]
fn a_full_covariance_is_a_rotation_of_a_diagonal_one() {
    let run = shell("gauss new --mean 1,2 --cov '2,1;1,2' | gauss describe");
    run.is(r#"{"dim":2,"rank":2,"kind":"full","parameters":5,"corr":[[1,0.5],[0.5,1]],"axes":{"variances":[3,1]}}"#);
    let half = std::f64::consts::FRAC_1_SQRT_2;
    run.is(&format!(
        r#"{{"axes":{{"rotation":[[{half},{half}],[-{half},{half}]]}},"precision":null,"evidence":null}}"#
    ));
    run.is_near(r#"{"entropy":3.3871832107434003,"radius":2.4477468306808165,"log_det":1.0986122886681098}"#, 1e-15);
}

#[test]
fn a_named_spec_is_described_by_name() {
    shell("gauss new --mean a=0,b=10 --sd 1,2 | gauss describe --level 0.95").is_near(
        r#"{"kind":"diagonal","parameters":4,"sd":{"a":1,"b":2},"corr":{"a":{"a":1,"b":0}},
            "interval":{"lower":{"a":-1.959963984540054},"upper":{"b":13.919927969080108}},
            "axes":{"variances":[4,1],"rotation":[{"a":0,"b":1},{"a":-1,"b":0}]}}"#,
        1e-15,
    );
}

#[test]
fn a_singular_spec_is_described_on_its_support() {
    shell("gauss new --cov '1,2,0;2,4,0;0,0,0' | gauss describe").is_near(
        r#"{"rank":1,"partial_corr":null,"log_det":1.6094379124341003,"radius":1.959963984540054,
            "corr":[[1,1,0],[1,1,0],[0,0,1]],"axes":{"variances":[5,0,0]}}"#,
        1e-15,
    );
    shell("gauss new --cov 0 | gauss describe")
        .is(r#"{"rank":0,"kind":"spherical","log_det":0,"entropy":0,"radius":0}"#);
}

#[test]
fn only_the_fields_asked_for_are_computed() {
    let run = shell("gauss new --cov '4,2;2,2' | gauss describe --fields factor,precision");
    assert_eq!(run.text(), "{\"factor\":[[2.0,0.0],[1.0,1.0]],\"precision\":[[0.5,-0.5],[-0.5,1.0]]}\n");
    shell("gauss new --dim 20000 --structured | gauss describe --fields rank").is(r#"{"rank":20000}"#);
    shell("gauss new --dim 20000 | gauss describe").is(r#"{"rank":20000,"corr":null,"axes":null}"#);
    shell("gauss new --dim 20000 | gauss describe --fields corr").refuses(3, &["10,000"]);
}

/// A χ² with two degrees of freedom has the tail exp(−χ²/2).
#[test]
fn the_evidence_has_its_p_value() {
    shell("gauss product <(gauss new --mean 0,0) <(gauss new --mean 2,0) | gauss describe")
        .is_near(r#"{"evidence":{"chi2":2,"dof":2,"p_value":0.36787944117144233}}"#, 1e-15);
}

#[test]
fn text_is_aligned_and_keeps_the_digits_that_matter() {
    let run = shell(
        "gauss new --mean 'time=1e9,長さ=1' --sd 1,0.5 | gauss describe --fields rank,mean,sd,interval --format text",
    );
    let wanted = "\
rank  2

            mean   sd      95% from to
time  1000000000    1   999999998.04  1000000001.96
長さ           1  0.5       0.020018        1.97998
";
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
    assert_eq!(words(run.text()), words(wanted));
    let widths = Vec::from_iter(run.text().lines().skip(2).map(unicode_width::UnicodeWidthStr::width));
    assert_eq!(widths, [widths[0]; 3]);
}

#[test]
fn a_constant_keeps_its_digits_in_text() {
    let text = shell("gauss new --mean t=1700000123 --sd 0 | gauss describe --format text --fields mean,sd");
    assert!(text.text().contains("1700000123"), "{text}");
}

#[test]
fn rows_do_not_drop_the_group_of_a_later_spec() {
    shell(r#"echo '{"mean":0,"sd":1} {"mean":1,"sd":1,"group":"b"}' | gauss describe --format csv"#)
        .exits(3, &["spec 2", "`group`"]);
}
