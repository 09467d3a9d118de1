//! `transform -e`.

use crate::harness::{Run, gauss, shell};

/// x = 2 and y = 3, where only x varies. So with --append the slope by x is a covariance.
fn apply(formula: &str, flags: &[&str]) -> Run {
    gauss(&[&["transform", "-e", formula], flags].concat(), r#"{"names":["x","y"],"mean":[2,3],"cov":[1,0]}"#)
}

#[test]
fn precedence_values_and_derivatives_are_those_of_mathematics() {
    let cases = [
        ("-x^2", -4.0, -4.0),
        ("2^x^2 / 16", 1.0, 4.0 * 2_f64.ln()),
        ("x^-1", 0.5, -0.25),
        ("x ** y - y - 1", 4.0, 12.0),
        ("12 / x / y * -2", -4.0, 2.0),
        ("(x + 1) * (x - 1e0)", 3.0, 4.0),
        ("sqrt(8 * x)", 4.0, 1.0),
        ("exp(x)", 2_f64.exp(), 2_f64.exp()),
        ("ln(x) + log10(5 * x)", 2_f64.ln() + 1.0, 0.5 + 0.5 / 10_f64.ln()),
        ("sin(x) * cos(x)", 4_f64.sin() / 2.0, 4_f64.cos()),
        ("tan(x)", 2_f64.tan(), 2_f64.cos().powi(-2)),
        ("atan2(y, x)", 1.5_f64.atan(), -3.0 / 13.0),
        ("hypot(2 * x, y)", 5.0, 1.6),
        ("abs(x - y) * pi", std::f64::consts::PI, -std::f64::consts::PI),
    ];
    for (formula, value, slope) in cases {
        let cov = [[1.0, 0.0, slope], [0.0; 3], [slope, 0.0, slope * slope]];
        let wanted = serde_json::json!({"mean": [2, 3, value], "cov": cov});
        apply(&format!("f = {formula}"), &["--linearize", "--append"]).is_near(&wanted.to_string(), 1e-15);
    }
}

#[test]
fn an_affine_formula_needs_no_flag() {
    apply("d = (x - y) * sqrt(4) / 2^2 + 1", &["--noise-var", "1"])
        .is(r#"{"names":["d"],"mean":[0.5],"cov":[[1.25]]}"#);
    apply("p = 1 + x*y", &[]).refuses(3, &["`x*y`", "--linearize"]);
}

#[test]
fn names_may_be_quoted_numbered_or_shadow_a_constant() {
    shell("gauss new --mean 'wind speed=2,e=5' | gauss transform -e '`a b` = `wind speed` + e'")
        .is(r#"{"names":["a b"],"mean":[7]}"#);
    shell("gauss new --mean 2,5 | gauss transform -e 'd = x1 - x0'").is(r#"{"mean":[3],"cov":[[2]]}"#);
}

#[test]
fn a_wrong_formula_shows_its_place_or_name() {
    apply("d = x +* y", &[]).refuses(2, &["character 8", "^"]);
    apply("x - y", &[]).refuses(2, &["name = formula"]);
    apply("d = 2x", &[]).refuses(2, &["2*x"]);
    apply("d = sqr(x)", &[]).refuses(2, &["did you mean 'sqrt'"]);
    apply("d = x - z", &[]).refuses(3, &["'z'"]);
    apply("x = y", &["--append"]).refuses(3, &["'x' is taken"]);
}

#[test]
fn no_finite_value_or_derivative_exits_4() {
    apply("f = 1 + ln(x - y)", &["--linearize"]).refuses(4, &["`ln(x - y)`", "value"]);
    apply("f = sqrt(x - 2)", &["--linearize"]).refuses(4, &["derivative"]);
    apply("f = abs(x - 2)", &["--linearize"]).refuses(4, &["derivative"]);
    apply("f = x / 0", &[]).refuses(4, &["`x / 0`"]);
}

/// JCGM 100:2008, table H.3. Its uncertainties have three decimals.
#[test]
fn the_impedance_example_of_the_gum_has_its_published_values() {
    let run = shell(
        "gauss fit fixtures/exports/pd_points.csv --of-mean |
        gauss transform --linearize -e 'R=V/I*cos(phi)' -e 'X=V/I*sin(phi)' -e 'Z=V/I' | gauss describe",
    );
    run.is_near(r#"{"rank":2,"mean":{"R":127.732,"X":219.847,"Z":254.260}}"#, 4e-6);
    run.is_near(r#"{"sd":{"R":0.071,"X":0.295,"Z":0.236}}"#, 3e-3);
}

#[test]
fn a_constant_needs_no_derivative() {
    shell("gauss new --mean x=-3,y=2 --sd 1,0 | gauss transform --linearize -e 'z = x^y + sqrt(y - 2)'")
        .is(r#"{"mean":[9],"cov":[[36]]}"#);
}

#[test]
fn a_variable_of_the_spec_shadows_a_constant_in_rows_too() {
    let ratio =
        |rows| gauss(&["transform", r#"{"mean":{"x":0,"tau":0},"sd":1}"#, "--points", "-", "-e", "k=x/tau"], rows);
    ratio("X,Tau\n2,4\n").is(r#"{"k":0.5}"#);
    ratio("x\n2\n").refuses(3, &["'tau'"]);
}
