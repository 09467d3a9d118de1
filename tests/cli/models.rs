//! `solve`, `regress` and maps.

use crate::harness::{gauss, shell};

const MEASURED: &str = r#"{"mean":[3,5],"cov":[1,4]}"#;

#[test]
fn the_change_of_variables_has_its_constant_and_its_map() {
    let solve = ["solve", MEASURED, "--matrix", "1;2", "--offset", "1,-1", "--as-map"];
    gauss(&solve[..6], "")
        .is_near(r#"{"mean":[2.5],"cov":[[0.5]],"evidence":{"log":-2.2086593040445906,"chi2":0.5,"dof":1}}"#, 1e-15);
    gauss(&solve, "").is(r#"{"matrix":[[0.5,0.25]],"offset":[-0.25],"cov":[[0.5]]}"#);
}

#[test]
fn longley_has_the_certified_coefficients_and_standard_deviations() {
    shell(
        "gauss new --mean <(cut -d, -f2 fixtures/longley.csv) |
        gauss solve --matrix <(cut -d, -f3- fixtures/longley.csv) --intercept --rescale | gauss describe --fields mean,sd",
    )
    .is_near(
        r#"{"mean":{"intercept":-3482258.63459582,"GNPDEFL":15.0618722713733,"GNP":-0.035819179292591,
            "UNEMP":-2.02022980381683,"ARMED":-1.03322686717359,"POP":-0.0511041056535807,"YEAR":1829.15146461355},
        "sd":{"intercept":890420.383607373,"GNPDEFL":84.9149257747669,"GNP":0.0334910077722432,
            "UNEMP":0.488399681651699,"ARMED":0.214274163161675,"POP":0.22607320006937,"YEAR":455.478499142212}}"#,
        1e-13,
    );
}

/// The powers of 1 to 20 up to the tenth are exact doubles, and so are their sums.
#[test]
fn an_ill_conditioned_polynomial_is_recovered_and_keeps_its_rank() {
    let powers = |x: u64| (0..=10).map(move |power| x.pow(power));
    let matrix = Vec::from_iter((1..=20).map(|x| Vec::from_iter(powers(x).map(|p| p.to_string())).join(","))).join(";");
    let sums = Vec::from_iter((1..=20).map(|x| powers(x).sum::<u64>().to_string())).join(",");
    shell(&format!("gauss new --mean {sums} | gauss solve --matrix '{matrix}' | gauss describe --fields rank,mean"))
        .is_near(r#"{"rank":11,"mean":[1,1,1,1,1,1,1,1,1,1,1]}"#, 1e-13);
}

#[test]
fn exact_measurements_are_constraints() {
    shell("gauss new --mean 1,2,4 --cov 1,1,0 | gauss solve --matrix '1,0;0,1;1,1'")
        .is(r#"{"mean":[1.5,2.5],"cov":[[0.5,-0.5],[-0.5,0.5]],"evidence":{"chi2":0.5,"dof":1}}"#);
    shell("gauss new --mean 1,2 --cov 0 | gauss solve --matrix '1;1'").refuses(4, &["contradict"]);
}

#[test]
fn a_model_without_one_answer_exits_4() {
    shell("gauss new --mean 1,2,3 | gauss solve --matrix '1,2;2,4;3,6' --names a,b")
        .refuses(4, &["no unique solution", "'b'"]);
    shell("gauss new --mean 1 | gauss solve --matrix 1,1").refuses(4, &["no unique solution"]);
    shell("gauss new --mean 1,2 | gauss solve --matrix '1,0;0,1' --rescale").refuses(4, &["degrees of freedom"]);
    shell("gauss new --factor '1,0;2,0;1,1' | gauss regress --on 0,1").refuses(4, &["solve"]);
    shell("gauss new --mean 1,2 | gauss solve --matrix 1,1").refuses(3, &["1×2", "2×k"]);
}

#[test]
fn the_unknowns_take_names_and_the_rows_align() {
    let solve = |flags| shell(&format!("gauss new --mean p=1,q=3 | gauss solve {flags}"));
    solve("--matrix '0;1' --intercept").is(r#"{"names":["intercept","x0"],"mean":[1,2]}"#);
    solve("--matrix '0;1' --intercept --names slope").is(r#"{"names":["intercept","slope"]}"#);
    solve("--matrix '0;1' --intercept --names a,b").is(r#"{"names":["a","b"]}"#);
    solve(r"--matrix <(printf ',t\nq,1\np,0\n') --intercept").is(r#"{"names":["intercept","t"],"mean":[1,2]}"#);
    solve(r"--matrix <(printf '0,1\n1,1\n')").is(r#"{"mean":[2,1]}"#);
}

#[test]
fn a_marginal_and_its_regression_rebuild_the_joint() {
    let spec = r#"{"names":["x","y"],"mean":[1,2],"cov":[[2,1],[1,2]]}"#;
    gauss(&["regress", "--on", "x"], spec)
        .is(r#"{"inputs":["x"],"names":["y"],"matrix":[[0.5]],"offset":[1.5],"cov":[[1.5]]}"#);
    shell(&format!(
        "gauss marginal '{spec}' --keep x | gauss transform --append --map <(gauss regress '{spec}' --on x)"
    ))
    .is(spec);
}

#[test]
fn a_map_picks_its_inputs_by_name() {
    let apply = |map| shell(&format!("gauss new --mean a=1,b=10,c=100 | gauss transform --map '{map}'"));
    apply(r#"{"inputs":["c","a"],"matrix":[[1,-1]],"offset":5,"cov":3}"#).is(r#"{"mean":[104],"cov":[[5]]}"#);
    apply(r#"{"matrix":[[1,1,1]]}"#).is(r#"{"mean":[111],"cov":[[3]]}"#);
    apply(r#"{"inputs":["d"],"matrix":[[1]]}"#).refuses(3, &["'d'"]);
    apply(r#"{"matrix":[[1,1,1]],"ofset":[5]}"#).refuses(3, &["`ofset`"]);
    apply(r#"{"mean":0,"cov":1}"#).refuses(3, &["`matrix` is missing"]);
}

#[test]
fn weights_may_be_any_distance_apart() {
    shell("gauss new --mean 1,2 --cov 1,1e30 | gauss solve --matrix '1,1;1,-1'").is(r#"{"mean":[1.5,-0.5]}"#);
}

#[test]
fn a_misnamed_correlation_in_a_map_is_refused() {
    shell(r#"gauss new --dim 2 | gauss transform --map '{"matrix":[[1,0],[0,1]],"sd":1,"rho":0.9}'"#)
        .refuses(3, &["`rho`", "`corr`"]);
}

#[test]
fn a_variance_below_the_range_of_doubles_is_zero() {
    for flags in ["1e-200", "1e-200 --noise-var 0", "1e-161"] {
        shell(&format!("gauss new | gauss transform --matrix {flags}")).is(r#"{"cov":[[0]]}"#);
    }
}

#[test]
fn noise_or_an_offset_under_another_name_is_refused() {
    let apply =
        |keys: &str| shell(&format!(r#"gauss new --dim 1 | gauss transform --map '{{"matrix":[[1]],{keys}}}'"#));
    apply(r#""noise_var":3"#).refuses(3, &["`noise_var`", "`cov`"]);
    apply(r#""Q":[[3]]"#).refuses(3, &["`Q`", "`cov`"]);
    apply(r#""bias":[3]"#).refuses(3, &["`bias`", "`offset`"]);
    apply(r#""noise":"none","dt":0.1"#).is(r#"{"cov":[[1]]}"#);
}
