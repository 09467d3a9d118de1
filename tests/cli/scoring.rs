//! `pdf`: single points, tables, and the outlier check.

use crate::harness::{Run, gauss, shell};

const NAMED: &str = r#"{"names":["x","y"],"mean":[0,0],"cov":[1,4]}"#;
const UNNAMED: &str = r#"{"mean":[0,0],"cov":[1,4]}"#;

fn score(spec: &str, table: &str, flags: &str) -> Run {
    gauss(&Vec::from_iter(["pdf", spec, "--points", "-"].into_iter().chain(flags.split_whitespace())), table)
}

#[test]
fn mixed_units_are_not_singular() {
    gauss(&["pdf", "--at", "1000,2e-4"], r#"{"mean":[0,0],"cov":[[1e6,0.05],[0.05,1e-8]]}"#)
        .is_near(r#"{"logpdf":-1.3914509371894093,"mahalanobis_sq":4,"p_value":0.1353352832366127}"#, 1e-15);
}

#[test]
fn a_singular_density_lives_on_its_support() {
    shell("gauss new --cov '2,2;2,2' | gauss pdf --at 1,1").is_near(r#"{"logpdf":-1.862085713764618}"#, 1e-15);
    let off = "gauss new --cov '1e8,1e8;1e8,1e8' | gauss pdf --at 0,10";
    shell(off).is(r#"{"pdf":0,"logpdf":-1.7976931348623157e308,"mahalanobis_sq":1.7976931348623157e308,"p_value":0}"#);
    assert_eq!(shell(&format!("{off} --format csv")).text(), "pdf,logpdf,mahalanobis_sq,p_value\n0.0,-inf,inf,0.0\n");
    shell("gauss new --mean 3 --cov 0 | gauss pdf --at 3").is(r#"{"pdf":1,"logpdf":0,"mahalanobis_sq":0,"p_value":1}"#);
}

#[test]
fn the_log_holds_where_the_density_overflows() {
    shell("gauss new --dim 200 --cov 1e-4 | gauss pdf --at <(yes 0.0 | head -n 200)")
        .is_near(r#"{"pdf":1.7976931348623157e308,"logpdf":737.24633055668373}"#, 1e-15);
}

/// Brownian motion has independent steps, so a point that climbs by 1 is at the distance n.
#[test]
fn few_and_many_variables_give_the_same_distances() {
    for dim in [4, 5, 40] {
        let row = |i: usize| Vec::from_iter((1..=dim).map(|j| i.min(j).to_string())).join(",");
        let cov = Vec::from_iter((1..=dim).map(row)).join(";");
        shell(&format!("gauss new --cov '{cov}' | gauss pdf --at {}", row(dim)))
            .is(&format!(r#"{{"mahalanobis_sq":{dim}}}"#));
    }
}

#[test]
fn each_point_must_be_whole() {
    let run = gauss(&["pdf", NAMED, "--at", "y=2,x=0", "--at", "[-3,0]", "--fields", "mahalanobis_sq"], "");
    assert_eq!(run.text(), "{\"mahalanobis_sq\":1.0}\n{\"mahalanobis_sq\":9.0}\n");
    gauss(&["pdf", NAMED, "--at", "1,2", "--at", "1"], "").refuses(3, &["--at", "2 values"]);
    gauss(&["pdf", NAMED, "--at", "x=1"], "").refuses(3, &["'y'"]);
    gauss(&["pdf", NAMED, "--at", "1,inf"], "").refuses(3, &["'y'", "infinite"]);
}

#[test]
fn columns_match_by_name_or_else_by_position() {
    for table in [
        "run,Y,note, x\nr1,2,\"slow, noisy\",1\n",
        "X,x,y\n9,1,2\n",
        "x,7,y\n1,0,2\n",
        "1,2\n",
        "# some remark\n1 2\n",
        "# y x\n2 1\n",
        r#"{"note":[1],"y":2,"x":1}"#,
    ] {
        score(NAMED, table, "").is(r#"{"mahalanobis_sq":2}"#);
    }
    score(UNNAMED, "b,a\n1,2\n", "").is(r#"{"mahalanobis_sq":2}"#);
    score(r#"{"names":["2021","2020"],"mean":[0,0],"cov":[1,4]}"#, "2020,2021\n2,1\n", "")
        .is(r#"{"mahalanobis_sq":2}"#);
    score(r#"{"names":"x","mean":0,"cov":1}"#, "x\n1,5\n", "").is(r#"{"mahalanobis_sq":2.25}"#);
    score(NAMED, "x,yy\n1,2\n", "").refuses(3, &["no column 'y'"]);
    score(NAMED, "x,y,y\n1,2,3\n", "").refuses(3, &["both", "'y'"]);
    score(NAMED, "1,2,3\n", "").refuses(3, &["3 columns", "2 variables"]);
}

#[test]
fn the_id_comes_along_as_it_was() {
    let first_line = |spec, table, flags| score(spec, table, flags).text().lines().last().unwrap().to_owned();
    let flags = "--id run --fields mahalanobis_sq";
    assert_eq!(first_line(NAMED, "run,x,y\n007,1,2\n", flags), r#"{"id":"007","mahalanobis_sq":2.0}"#);
    assert_eq!(first_line(UNNAMED, "a,run,b\n1,\"a\"\"b\",2\n", flags), r#"{"id":"a\"b","mahalanobis_sq":2.0}"#);
    assert_eq!(
        first_line(NAMED, r#"{"run":12345678901234567890,"x":1,"y":2}"#, flags),
        r#"{"id":12345678901234567890,"mahalanobis_sq":2.0}"#
    );
    score(NAMED, ",x,y\nr9,1,2\n", "--id index").is(r#"{"id":"r9"}"#);
    score(NAMED, "r9,1,2\n", "--id 0 --no-header").is(r#"{"id":"r9"}"#);
    score(NAMED, "x,y\n1,2\n", "--id run").refuses(3, &["--id", "'run'"]);
}

#[test]
fn text_that_a_spreadsheet_would_run_stays_text() {
    let table = "run,x,y\n=cmd(),0,0\n-5,0,0\n\"@a,b\",0,0\n'+1x,0,0\n";
    let run = score(NAMED, table, "--id run --fields p_value --format csv");
    assert_eq!(run.text(), "id,p_value\n'=cmd(),1.0\n-5,1.0\n\"'@a,b\",1.0\n'+1x,1.0\n");
}

#[test]
fn an_outlier_fails_the_check_and_is_still_written() {
    let table = "run,x,y\na,0,1\nb,5,0\nc,9,9\n";
    let run = score(NAMED, table, "--id run --alpha 0.001");
    assert_eq!(run.exits(1, &["2 of 3 points", "The worst:\n  line 4 (id c)", "line 3 (id b)"]).documents().len(), 3);
    score(NAMED, table, "--alpha 0.001 --allow 1").exits(1, &["1 allowed"]);
    score(NAMED, table, "--alpha 0.001 --allow 2").exits(0, &[]);
    gauss(&["pdf", NAMED, "--at", "0,0", "--at", "9,9", "--alpha", "0.01"], "").exits(1, &["point 2"]);
    score(NAMED, "x,y\n", "--alpha 0.001 --format csv").refuses(3, &["no rows"]);
}

#[test]
fn a_closed_pipe_does_not_pass_a_failed_check() {
    shell("{ gauss new | gauss sample -n 1e5 --seed 1; echo [50]; } | gauss pdf <(gauss new) --points - --alpha 1e-20 | true")
        .exits(1, &["line 100001"]);
}

#[test]
fn results_do_not_depend_on_the_thread_count() {
    let script = "gauss new --dim 9 --sd 2 --corr 0.3 > s; gauss sample s -n 2e4 --seed 1 --format csv > t
        cmp <(gauss pdf s --points t --threads 1) <(cat t | gauss pdf s --points - --threads 4)
        cmp <(gauss fit t --threads 1) <(gauss sample s -n 2e4 --seed 1 --format npy | gauss fit --threads 4)
        gauss pdf s --points t | wc -l";
    shell(script).is("20000");
}

#[test]
fn a_header_among_other_comments_orders_the_columns() {
    for header in ["# b,a\n# exported today", "# b a", "# Bench, run\n#b,a"] {
        let spec = r#"{"names":["a","b"],"mean":[2,1],"cov":1}"#;
        gauss(&["pdf", spec, "--points", "-"], format!("{header}\n1,2\n")).is(r#"{"mahalanobis_sq":0}"#);
    }
}

/// The density on the line is that of a normal with a standard deviation of 1e153.
#[test]
fn a_support_may_be_tilted_by_nearly_the_whole_range_of_doubles() {
    let wanted = -153.0 * 10_f64.ln() - std::f64::consts::TAU.ln() / 2.0;
    shell("gauss new --factor '1e-153;1e153' | gauss pdf --at 0,0")
        .is_near(&format!(r#"{{"logpdf":{wanted}}}"#), 1e-15);
}
