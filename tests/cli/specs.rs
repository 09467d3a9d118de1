//! Reading and writing specs.

use crate::harness::{Run, gauss, shell};

fn echo(spec: &str) -> Run {
    gauss(&["product"], spec)
}

#[test]
fn output_has_a_fixed_order_and_the_fewest_digits() {
    let spec =
        r#"{"evidence":{"dof":2,"chi2":0.5,"log":-1},"note":1,"cov":[0.1,2],"mean":[-0.0,1e300],"names":["a","b"]}"#;
    let wanted = r#"{"names":["a","b"],"mean":[0.0,1e+300],"cov":[[0.1,0.0],[0.0,2.0]],"evidence":{"log":-1.0,"chi2":0.5,"dof":2}}"#;
    assert_eq!(echo(spec).text(), format!("{wanted}\n"));
}

#[test]
fn pretty_output_has_a_line_for_each_row() {
    let wanted = "{\n  \"mean\": [0.0, 0.0],\n  \"cov\": [\n    [1.0, 0.0],\n    [0.0, 1.0]\n  ]\n}\n";
    assert_eq!(shell("gauss new --dim 2 --pretty").text(), wanted);
}

#[test]
fn structured_output_is_a_number_or_a_list() {
    shell("gauss new --cov '2,0;0,2' --structured").is(r#"{"cov":2}"#);
    shell("gauss new --cov 2,3 --structured").is(r#"{"cov":[2,3]}"#);
    shell("gauss new --cov '2,1;1,2' --structured").is(r#"{"cov":[[2,1],[1,2]]}"#);
}

#[test]
fn every_form_gives_the_same_gaussian() {
    for spec in [
        r#"{"mean":[1,2],"cov":[[4,2],[2,2]]}"#,
        r#"{"Center":[1,2],"COVARIANCE":[[4,2],[2,2]],"names":null}"#,
        r#"{"mean":["1","2"],"cov":[[4],[2,"2"]]}"#,
        r#"{"mean":[1,2],"cov":[[4,2],[null,2]],"fitted":"by hand"}"#,
        r#"{"mean":[1,2],"factor":[[2],[1]],"residual":[0,1]}"#,
        r#"{"mean":[1,2],"precision":[[0.5,-0.5],[-0.5,1]]}"#,
        r#"{"mean":[1,2],"factor":[[2,0],[1,1]]}"#,
        r#"{"mean":[1,2],"factor":[[0,2,0],[1,1,0]]}"#,
        r#"{"mean":{"a":1,"b":2},"cov":{"b":{"b":2,"a":2},"a":{"b":2,"a":4}}}"#,
        r#"{"mean":{"a":[1],"b":[2]},"cov":[{"b":2,"a":2,"_row":"b"},{"b":2,"a":4,"_row":"a"}]}"#,
        r#"{"mean":{"a":1,"b":2},"cov":{"b":[2,2],"a":[2,4]}}"#,
        r#"{"mean":{"a":1,"b":2},"factor":{"b":[1,1],"a":[2,0]}}"#,
        r#"{"mean":{"a":1,"b":2},"factor":{"0":{"b":1,"a":2},"1":{"b":1,"a":0}}}"#,
        r#"{"mean":{"1":1,"0":2},"cov":{"0":{"0":2,"1":2},"1":{"0":2,"1":4}}}"#,
        "\u{feff}{\r\n  \"mean\": [1, 2],\r\n  \"cov\": [[4, 2], [2 , 2]], \"note\": \"}\\\"{\"\r\n}\r\n",
    ] {
        echo(spec).is(r#"{"mean":[1,2],"cov":[[4,2],[2,2]]}"#);
    }
    for corr in ["0.25", "[0.25]", "[[1,0.25],[0.25,1]]"] {
        echo(&format!(r#"{{"mean":[0,0],"sd":[2,4],"corr":{corr}}}"#)).is(r#"{"cov":[[4,2],[2,16]]}"#);
    }
    echo(r#"{"names":"x","mean":3,"precision":4}"#).is(r#"{"names":["x"],"mean":[3],"cov":[[0.25]]}"#);
}

#[test]
fn exports_of_python_and_r_are_specs() {
    let run = shell(
        "for f in fixtures/exports/{py_json_*,r_toJSON_{named,digitsNA,cov_wt}.json}; do gauss marginal $f --keep 2; done",
    );
    assert_eq!(run.documents().len(), 5);
    for line in run.text().lines() {
        echo(line).is_near(r#"{"mean":[1.04446],"cov":[[2.828e-6]]}"#, 1e-12);
    }
    for file in ["r_toJSON_1d", "r_toJSON_1d_unbox"] {
        shell(&format!("gauss product fixtures/exports/{file}.json")).is(r#"{"names":["V"],"mean":[4.999]}"#);
    }
}

#[test]
fn a_stream_is_answered_in_turn_until_a_bad_spec() {
    let [a, b] = [r#"{"mean":1,"cov":1}"#, r#"{"mean":2,"cov":1}"#];
    for stream in [format!("{a}\n{b}\n"), format!("{a}{b}"), format!("[ {a},\n{b} ]")] {
        let run = gauss(&["marginal", "--keep", "0"], &stream);
        assert_eq!(run.text(), "{\"mean\":[1.0],\"cov\":[[1.0]]}\n{\"mean\":[2.0],\"cov\":[[1.0]]}\n");
        gauss(&["sample"], &stream).refuses(3, &["several"]);
    }
    let run = gauss(&["marginal", "--keep", "0"], format!("{a}\n{{\"mean\":2,\n\"cov\":x}}\n{b}"));
    assert_eq!(run.exits(3, &["spec 2", "line 3, column 7"]).documents().len(), 1);
}

#[test]
fn a_bad_spec_is_refused_with_its_cause() {
    let cases: &[(&str, &[&str])] = &[
        ("", &["empty"]),
        ("[]", &["empty"]),
        ("x,y\n1,2", &["expected a JSON object", "x,y"]),
        ("[1,2]", &["no JSON object"]),
        (r#"{"mean":[1,2"#, &["cut off"]),
        (r#"[{"mean":1,"cov":1}"#, &["cut off"]),
        ("{mean:1}", &["double quotes"]),
        (r#"{"cov":1}"#, &["`mean` is missing"]),
        (r#"{"mu":1,"cov":1}"#, &["`mean` is missing", "`mu`"]),
        (r#"{"mean":1,"std":1}"#, &["`sd`", "`std`"]),
        (r#"{"mean":1,"Sigma":1}"#, &["Sigma", "`cov`", "`sd`"]),
        (r#"{"mean":1,"cov":1,"Covariance":1}"#, &["twice"]),
        (r#"{"mean":1,"cov":1,"sd":1}"#, &["`cov` and `sd`"]),
        (r#"{"mean":[1,2],"cov":1,"corr":0.5}"#, &["`corr` needs `sd`"]),
        (r#"{"mean":[1,2],"factor":[[1],[1]],"residuals":5}"#, &["`residuals`", "`residual`"]),
        (r#"{"mean":[1,2],"sd":1,"rho":0.5}"#, &["rho", "`corr`"]),
        (r#"{"mean":[1,2],"sd":1,"R":[[1,0.5],[0.5,1]]}"#, &["`R`", "`corr`"]),
        (r#"{"mean":[1,2],"cov":1,"name":["a","b"]}"#, &["`name`", "`names`"]),
        (r#"{"matrix":[[1]]}"#, &["--map"]),
        (r#"{"mean":[],"cov":1}"#, &["empty"]),
        (r#"{"mean":[[1],[2]],"cov":1}"#, &["`mean`", "list of lists"]),
        (r#"{"mean":[1,null],"cov":1}"#, &["`mean`", "position 1", "null"]),
        (r#"{"mean":[1,NaN],"cov":1}"#, &["`mean`", "NaN"]),
        (r#"{"mean":[1,"two"],"cov":1}"#, &["`mean`", "\"two\""]),
        (r#"{"mean":[1,02],"cov":1}"#, &["invalid JSON"]),
        (r#"{"mean":[0,0],"cov":[1,0,0,1]}"#, &["flattened"]),
        (r#"{"mean":[1e999],"cov":1}"#, &["finite"]),
        (r#"{"mean":1,"cov":[1,1]}"#, &["`cov`", "1 value", "2"]),
        (r#"{"mean":[1,2],"cov":[1]}"#, &["`cov`", "2 values"]),
        (r#"{"mean":[1,2],"cov":[[1,2]]}"#, &["2×2", "1×2"]),
        (r#"{"mean":[1,2],"cov":[[1,0],[0,1,0]]}"#, &["`cov`", "row 2"]),
        (r#"{"mean":[1,2],"factor":[[1,0,0]]}"#, &["1×3", "2×k"]),
        (r#"{"names":["a","b"],"mean":1,"cov":1}"#, &["2 names", "1 variable"]),
        (r#"{"names":["a","b"],"mean":[1],"cov":1}"#, &["`mean`", "2 values"]),
        (r#"{"names":["a","a"],"mean":[1,2],"cov":1}"#, &["'a' appears twice"]),
        (r#"{"names":["a",""],"mean":[1,2],"cov":1}"#, &["empty"]),
        (r#"{"mean":{"a":1,"b":2},"sd":{"a":1,"c":2}}"#, &["`sd`", "'c'"]),
        (r#"{"mean":{"a":1,"b":2},"sd":{"a":1}}"#, &["`sd`", "'b' is missing"]),
        (r#"{"mean":{"a":1,"a":2},"sd":1}"#, &["twice"]),
        (r#"{"names":["a","b"],"mean":[0,0],"cov":[1,-1e-300]}"#, &["'b'", "negative"]),
        (r#"{"mean":[0,0],"cov":[[0,1e-30],[1e-30,1]]}"#, &["variance 0"]),
        (r#"{"mean":[0,0],"cov":[[1e-10,9e-11],[1e-11,1e-10]]}"#, &["symmetric", "check the entries"]),
        (r#"{"mean":[0,0,0],"sd":1e-5,"corr":[[1,0.87,0.5],[0.87,1,0.87],[0.5,0.87,1]]}"#, &["semidefinite", "round"]),
        (r#"{"mean":[0,0,0],"sd":1,"corr":-0.6}"#, &["semidefinite"]),
        (r#"{"mean":[0,0],"sd":1,"corr":1.5}"#, &["1.5"]),
        (r#"{"mean":[0,0],"sd":1,"corr":[[2,0],[0,2]]}"#, &["diagonal"]),
        (r#"{"mean":[0,0],"precision":[1,-1]}"#, &["negative precision"]),
        (r#"{"mean":0,"cov":1,"evidence":{"log":1}}"#, &["`evidence`", "missing"]),
    ];
    for (spec, pieces) in cases {
        echo(spec).refuses(3, pieces);
    }
}

#[test]
fn rounding_is_forgiven_up_to_1e_5() {
    echo(r#"{"mean":[0,0],"cov":[[1,0.5],[0.500009,1]]}"#).text();
    echo(r#"{"mean":[0,0],"cov":[[1,0.5],[0.500011,1]]}"#).refuses(3, &["symmetric", "--repair"]);
    echo(r#"{"mean":[0,0],"cov":[[1,0.5],[0.500000002,1]]}"#)
        .is_near(r#"{"cov":[[1,0.500000001],[0.500000001,1]]}"#, 1e-15);
    gauss(&["describe", "--fields", "rank"], r#"{"mean":[0,0],"cov":[[1,1.000000005],[1.000000005,1]]}"#)
        .is(r#"{"rank":1}"#);
}

#[test]
fn a_spec_that_would_overflow_has_no_answer() {
    shell("gauss new --cov 1e300 | gauss transform --matrix 1e10").refuses(4, &["overflows"]);
    shell("gauss new --mean 1e308 | gauss transform --offset 1e308").refuses(4, &["overflows"]);
}

/// Past 256 KiB, the rows of a matrix are cut apart before they are checked.
#[test]
fn a_large_document_is_read_and_refused_as_a_small_one_is() {
    let note = "n".repeat(300_000);
    let both = |cov: &str| ["", &note].map(|note| echo(&format!(r#"{{"mean":[0,0],"cov":{cov},"note":"]{note}"}}"#)));
    for cov in ["[[2,-1],[-1,2]]", "[ [2.0 , -1e0 ] ,\n[-1,2] ]"] {
        both(cov).iter().for_each(|run| run.is(r#"{"cov":[[2,-1],[-1,2]]}"#));
    }
    for cov in ["[[2,1],[1,2,3]]", "[[2,1],[1,null]]", "[[2,1],[1,[2]]]"] {
        both(cov).iter().for_each(|run| run.refuses(3, &["row 2"]));
    }
    for cov in [
        "[[2,1],[01,2]]",
        "[[2,1],[1,2.]]",
        "[[2,1],[1 2]]",
        "[[2,1],[1,2,]]",
        "[[2,1][1,2]]",
        "[[2,1],[1;2]]",
        "[[2,1],[1,2],]",
    ] {
        both(cov).iter().for_each(|run| run.refuses(3, &["invalid JSON"]));
    }
}

#[test]
fn files_of_the_first_release_open_whole() {
    let on = |file: &str, command: &str| shell(&format!("< fixtures/released/{file}.json gauss {command}"));
    for file in ["diagonal", "fit", "singular", "vague", "vague_singular"] {
        let saved =
            std::fs::read_to_string(crate::harness::root().join(format!("fixtures/released/{file}.json"))).unwrap();
        on(file, "product --structured").is(&saved);
    }
    on("vague", "transform -e d=a-b").is(r#"{"cov":[[1]]}"#);
    on("vague_singular", "condition --given x=1,z=3").is(r#"{"mean":[2],"cov":[[0]]}"#);
    on("singular", "describe --fields rank").is(r#"{"rank":2}"#);
    shell("gauss new --names UNEMP,GNP --cov 0 | gauss transform --map fixtures/released/map.json")
        .is(r#"{"names":["TOTEMP"],"mean":[52382.1670501464],"cov":[[238604.33127121523]]}"#);
}
