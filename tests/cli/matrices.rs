//! Matrices in files, as people publish them.

use crate::harness::{Run, gauss, shell};

fn cov(file: &str) -> Run {
    gauss(&["new", "--mean", "b=0,a=0", "--cov", "-"], file)
}

#[test]
fn labels_align_in_every_layout() {
    for file in [
        ",a,b\na,4,1\nb,1,9\n",
        ",A,B\na,4,1\nb,1,9\n",
        "# a, b\n4\t1\n1\t9\n",
        "# a b\n4,1,\n1,9,\n",
        "a,b\n4\n1,9\n",
        ",a,b\na,4,\nb,1,9\n",
        ";a;b\r\na;4;1,0\r\nb;;9\r\n",
        r#"{"columns":["a","b"],"index":["a","b"],"data":[[4,1],[1,9]]}"#,
        r#"{"schema":{"fields":[{"name":"index"},{"name":"a"},{"name":"b"}],"primaryKey":["index"]},
            "data":[{"index":"a","a":4,"b":1},{"index":"b","a":1,"b":9}]}"#,
        r#"[{"a":"4","b":"1","_row":"a"},{"a":1,"b":9,"_row":"b"}]"#,
    ] {
        cov(file).is(r#"{"names":["b","a"],"cov":[[9,1],[1,4]]}"#);
    }
}

#[test]
fn a_matrix_without_labels_goes_by_position() {
    for file in ["     [,1] [,2]\n[1,]    9    1\n[2,]    1    4\n", "[9,1;1,4]", "9\n1 4\n", "9,1\n4\n", "[[9],[1,4]]"]
    {
        cov(file).is(r#"{"cov":[[9,1],[1,4]]}"#);
    }
    shell(r#"gauss new --mean '{"name":null,"index":["a","b"],"data":[1,2]}'"#)
        .is(r#"{"names":["a","b"],"mean":[1,2]}"#);
    shell("gauss new --sd 3,2 --corr '1;0.5,1'").is(r#"{"cov":[[9,3],[3,4]]}"#);
}

#[test]
fn what_is_no_matrix_is_refused_with_its_cause() {
    cov(",a\na,2.5\nb,1\n").refuses(3, &["'b' is missing"]);
    cov("9\n1\n1\n4\n").refuses(3, &["flattened"]);
    cov("9,1;1,4\n").refuses(3, &["--decimal"]);
    cov("9,1\n1,\n").refuses(3, &["missing"]);
    cov("9,\n,4\n").refuses(3, &["missing"]);
    shell("gauss new --dim 2 | gauss transform --matrix <(printf '1,\\n1,1\\n')").refuses(3, &["missing"]);
    shell("gauss new --names x,y | gauss transform --matrix <(printf 'w\\n1\\n2\\n')").refuses(3, &["as a row"]);
}

/// The example of Higham (2002), section 4.
#[test]
fn repair_takes_the_nearest_correlations_and_keeps_the_variances() {
    let flags = "--sd 2,1,1 --corr '1,1,0;1,1,1;0,1,1'";
    shell(&format!("gauss new {flags}")).refuses(3, &["--repair"]);
    let run = shell(&format!("gauss new {flags} --repair"));
    run.exits(0, &["0.239"]).is_near(r#"{"cov":[[4,1.5214,0.3146],[1.5214,1,0.7607],[0.3146,0.7607,1]]}"#, 1e-4);
}

#[test]
fn a_lower_triangle_may_be_longer_than_the_rows_that_show_its_layout() {
    let row = |i: usize| Vec::from_iter((1..=i).map(|j| format!("{j}.5"))).join(",");
    let triangle = Vec::from_iter((1..=400).map(row)).join("\n");
    let spec = crate::harness::gauss(&["new", "--cov", "-"], triangle).json();
    assert_eq!((spec["cov"][7][399].as_f64(), spec["cov"][399][399].as_f64()), (Some(8.5), Some(400.5)));
}

#[test]
fn a_decimal_comma_does_not_make_a_triangle_ragged() {
    crate::harness::gauss(&["new", "--cov", "-"], "2\t0,5\n\t4\n").is(r#"{"cov":[[2,0.5],[0.5,4]]}"#);
}

#[test]
fn row_numbers_out_of_order_need_names_to_go_by() {
    let slope =
        |mean: &str, design| gauss(&["solve", &format!(r#"{{"mean":{mean},"cov":1}}"#), "--matrix", "-"], design);
    slope("[3,1,2]", ",x\n2,30\n0,10\n1,20\n").refuses(3, &["out of order", "without its index"]);
    slope("[3,1,2]", ",x\n7,30\n0,10\n1,20\n").is(r#"{"mean":[0.1]}"#);
    slope(r#"{"0":1,"2":3,"1":2}"#, ",x\n2,30\n0,10\n1,20\n").is(r#"{"mean":[0.1]}"#);
    gauss(&["pdf", r#"{"mean":[0,0,0],"cov":1}"#, "--at", "-"], ",y\n2,3\n0,1\n1,2\n").refuses(3, &["out of order"]);
}

#[test]
fn numbers_may_label_variables() {
    shell("gauss new --mean 1=10,2=20,3=30 | gauss marginal --keep 1").is(r#"{"mean":[10]}"#);
    shell("gauss new --mean 2=20,3=30,4=40 --sd 1=1,2=2,3=3").refuses(3, &["no variable '1'"]);
    shell("gauss new --names 0.5,0.75,1.0 | gauss marginal --keep 1").refuses(3, &["'1.0'"]);
    gauss(&["new", "--mean", "-"], ",0\n0.25,10\n0.5,20\n").is(r#"{"names":["0.25","0.5"],"mean":[10,20]}"#);
    gauss(&["new", "--mean", "-"], ",0\n,1.5\n").is(r#"{"mean":[0,1.5]}"#);
    gauss(&["new", "--cov", "-"], "years,2,5\n2,4,1\n5,1,9\n").is(r#"{"names":["2","5"],"cov":[[4,1],[1,9]]}"#);
    gauss(&["pdf", r#"{"mean":[1,2,3],"cov":1}"#, "--points", "-"], r#"{"2":3,"0":1,"1":2}"#)
        .is(r#"{"mahalanobis_sq":0}"#);
}

#[test]
fn labelled_noise_and_offsets_go_to_their_variables() {
    let prior = r#"{"names":["a","b"],"mean":[0,0],"cov":9}"#;
    let step = r#"{"matrix":[[1,0],[0,1]],"offset":{"b":7,"a":0},"cov":{"b":16,"a":0}}"#;
    gauss(&["filter", prior, "--points", "-", "--sd", "--step", step], "t,a\n1,\n")
        .is(r#"{"a":0,"b":7,"a_sd":3,"b_sd":5}"#);
    gauss(&["condition", prior, "--given", "b=2", "--noise-sd", "a=1,b=3"], "").is(r#"{"mean":[0,1]}"#);
    shell("gauss new --dim 3 | gauss condition --given 2=1,1=3 --noise-sd 1=0.5,2=2").is(r#"{"mean":[0,2.4,0.2]}"#);
}
