//! Fits of tables in which one column follows from others, but for the rounding of its values.

use crate::harness::{Run, relative_error, scaled_error, shell};

const WEATHER: &str = "c,k,rh 22,295.15,39 23.4,296.55,42 21.9,295.05,64 17,290.15,46";

fn fit(rows: &str, flags: &str) -> String {
    format!("<(printf '%s\\n' {rows} | gauss fit {flags})")
}

fn on_weather(command: &str) -> Run {
    shell(&command.replace("FIT", &fit(WEATHER, "")))
}

/// The values are from exact arithmetic on the table without `k`.
#[test]
fn a_conversion_says_nothing_about_other_columns() {
    let given_c = r#"{"mean":[47.713663870899246],"cov":[[125.57122129029975]]}"#;
    on_weather("gauss condition FIT --given c=22,k=295.15").is_near(given_c, 1e-12);
    on_weather("gauss regress FIT --on c,k").exits(4, &[]);
    on_weather("gauss transform FIT -e 'r = k - c'").is(r#"{"cov":[[0]]}"#);
    on_weather("gauss condition FIT -e 'r = k - c' --given 273.15").is(r#"{"evidence":{"dof":0}}"#);
    on_weather("gauss solve FIT --matrix '1,0;1,0;0,1' --offset 0,273.15,0")
        .is_near(r#"{"mean":[21.075,47.75]}"#, 1e-12);
}

#[test]
fn a_small_term_of_a_total_leaves_no_weight_on_other_columns() {
    let rows = "start,run,lag,end,temp 1699998261.733602,1.521385,0.002344,1699998263.257331,17.5 \
        1699998663.357207,2.446800,0.002602,1699998665.806609,19.1 1699998638.893291,2.478424,0.001739,1699998641.373454,21.1 \
        1699999648.382869,2.696129,0.002244,1699999651.081242,20.8 1699997687.418420,2.383735,0.001983,1699997689.804138,15.1 \
        1699999811.102804,1.973485,0.002576,1699999813.078865,21.1";
    let given = "start=1699998261.733602,run=1.521385,lag=0.002344,end=1699998263.257331";
    shell(&format!("gauss condition {} --given {given}", fit(rows, "")))
        .is_near(r#"{"cov":[[1.1330235729999776]],"evidence":{"dof":3}}"#, 1e-6);
}

/// The value is from exact arithmetic on the table without `start_s`.
#[test]
fn a_time_in_two_units_says_nothing_about_a_nearly_equal_one() {
    let rows = "start_s,end,start 1700000125.469,1700000125554,1700000125469 1700001703.479,1700001703591,1700001703479 \
        1700001842.557,1700001842674,1700001842557 1700002718.603,1700002718692,1700002718603 \
        1700003421.669,1700003421761,1700003421669";
    shell(&format!("gauss condition {} --given start_s=1700001000,start=1700001000000", fit(rows, "")))
        .is_near(r#"{"cov":[[209.26280096697823]],"evidence":{"dof":1}}"#, 1e-6);
}

#[test]
fn a_sum_of_two_fits_keeps_their_relation() {
    let fit = fit("a,kg,t,b 2069.09,14,0.014,70764.37 68695.28,24,0.024,70764.37 31.11,15,0.015,62.22", "");
    shell(&format!("gauss add {fit} {fit} | gauss describe --fields rank")).is(r#"{"rank":2}"#);
}

#[test]
fn a_mapped_fit_has_not_moved_from_the_fit_of_the_mapped_rows() {
    let rows = "x,i,a,b,c,q -13.28931,0,14,23.1,62.9,2 -9.15454,1,0.8,11,88.2,4 29.12654,2,20.7,25.3,54,0 15.495,3,34.9,26,39.1,5 \
        -37.80699,8,5.8,20.1,74.1,4 24.16823,9,15.8,6.6,77.6,1 49.15439,20,0.4,12.5,87.1,4";
    let (fit, map) = (fit(rows, ""), "transform -e y0=a+i -e y1=c/100 -e y2=x-x -e y3=i-a --append");
    shell(&format!(
        "printf '%s\\n' {rows} | gauss {map} --points - | gauss fit | gauss compare - <(gauss {map} {fit})"
    ))
    .is_near(r#"{"p_value":1}"#, 1e-6);
}

/// A residual of 0 leaves the same Gaussian, turned onto its axes.
#[test]
fn a_fit_of_the_whole_rank_keeps_a_total() {
    let rows = "heavy3,int4,sum2,price0,vat1 0.42235634259317134,2.0,18.96,15.93,3.03 0.11785657135479623,1.0,79.85,67.1,12.75 \
        49.01679230749727,2.0,98.34,82.64,15.7 0.006095263982678408,1.0,205.25,172.48,32.77 0.8495726070719395,3.0,57.48,48.3,9.18 \
        20.55928062791506,1.0,47.45,39.87,7.58";
    let given = |flags: &str| {
        shell(&format!(
            "gauss condition {} --given heavy3=0.42235634259317134,sum2=18.96,price0=15.93,vat1=3.03",
            fit(rows, flags)
        ))
        .json()
    };
    let (plain, turned) = (given(""), given("--rank 4"));
    assert_eq!(turned["evidence"]["dof"], 3);
    assert!(relative_error(&turned["mean"], &plain["mean"]) < 1e-9, "{turned}");
}

/// Each fit finds the slope only to the rounding of its values, and differently.
#[test]
fn two_fits_share_the_relation_of_a_derived_column() {
    let kelvins = ["c,k 19.2,292.35 19.7,292.85 20.8,293.95 20.9,294.05", "c,k 20.3,293.45 19.1,292.25 20.6,293.75"];
    let times = [
        "c,start,k 1.105,1700000100.3,1700000101.405 0.931,1700000950.1,1700000951.031 1.02,1700002001.7,1700002002.72 \
         0.967,1700001549.6,1700001550.567",
        "c,start,k 0.95,1700000300.9,1700000301.85 1.071,1700001750.2,1700001751.271 0.99,1700001201.4,1700001202.39 \
         1.033,1700000649.8,1700000650.833",
    ];
    let radians = [
        "c,k 48.851,0.85261079289175 48.853,0.85264569947679 48.858,0.85273296593939",
        "c,k 48.852,0.85262824618427 48.857,0.85271551264687 48.855,0.85268060606183",
    ];
    for ([first, second], rank) in [(kelvins, 1), (times, 2), (radians, 1)] {
        let run = |flags: &str, command: &str| {
            shell(&command.replace("BOTH", &format!("{} {}", fit(first, flags), fit(second, flags)))).json()
        };
        let [with, without] = ["", "--drop k"].map(|flags| run(flags, "gauss compare BOTH"));
        assert!(
            ["kl", "p_value"].iter().all(|key| relative_error(&with[key], &without[key]) < 1e-5),
            "{with} {without}"
        );
        let [with, without] = ["", "--drop k"].map(|flags| run(flags, "gauss product BOTH | gauss marginal --keep c"));
        assert!(scaled_error(&with, &without) < 1e-5, "{with} {without}");
        assert_eq!(run("", "gauss add BOTH | gauss describe --fields rank")["rank"], rank);
    }
    // Slopes that the values can tell apart still cross.
    shell(r#"gauss product '{"mean":[20.5,20.5],"factor":[[1],[1]]}' '{"mean":[20.5,20.5],"factor":[[1],[1.000000001]]}'"#)
        .is(r#"{"cov":[[0,0],[0,0]]}"#);
}

/// The value is from exact arithmetic on the matrix without `c`.
#[test]
fn shares_that_were_saved_to_six_digits_fix_nothing_else() {
    let cov = "85.1811;0.748198,0.025548;-0.396196,-0.0146183,0.0215684;-0.352001,-0.0109297,-0.00695015,0.0178799";
    let spec = format!("gauss new --names y,a,b,c --mean 184,0.4,0.3,0.3 --cov '{cov}'");
    shell(&format!("{spec} | gauss condition --given a=0.41,b=0.05,c=0.54"))
        .is_near(r#"{"cov":[[63.19225308817006]]}"#, 1e-4);
    shell(&format!("{spec} | gauss regress --on a,b,c")).exits(4, &[]);
}

#[test]
fn all_the_axes_of_a_table_keep_its_relation() {
    for rows in [WEATHER, "c,k,rh 36.6,309.75,39 37.1,310.25,42 36.9,310.05,64 36.4,309.55,46"] {
        let (axes, plain) = (fit(rows, "--rank 2"), fit(rows, ""));
        shell(&format!("gauss transform {axes} -e 'r = k - c'")).is(r#"{"cov":[[0]]}"#);
        shell(&format!("gauss product {axes} {plain}")).is(r#"{"evidence":{"dof":2}}"#);
    }
}
