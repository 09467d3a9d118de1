//! Any input ends in a valid answer or a clean refusal.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::{list, seeded};
use crate::harness::{Run, gauss};

const SPEC: &str = r#"{"names":["x","y","2 z"],"mean":[1,0,-2],"cov":[[2,1,0],[1,2,0],[0,0,0]]}"#;

const NULL_IF_SINGULAR: [&str; 2] = ["partial_corr", "precision"];

fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(entries) => {
            entries.iter().any(|(key, value)| !NULL_IF_SINGULAR.contains(&key.as_str()) && has_null(value))
        }
        value => value.is_null(),
    }
}

/// An answer is JSON without holes, and reads back if it is a spec. A refusal has a message.
#[track_caller]
fn check(run: &Run) {
    assert!(matches!(run.code, Some(0 | 2 | 3 | 4)) && run.err.is_empty() == (run.code == Some(0)), "{run}");
    assert!(!run.err.contains("panicked"), "{run}");
    if run.out.starts_with("<svg") {
        return assert!(!run.out.contains("NaN") && !run.out.contains("inf"), "{run}");
    }
    for document in run.documents() {
        assert!(!has_null(&document), "{run}");
        if document.get("cov").is_some() && document.get("mean").is_some() {
            let echo = gauss(&["product"], document.to_string());
            assert_eq!(echo.code, Some(0), "{run}{echo}");
        }
    }
}

fn awkward_number() -> impl Strategy<Value = f64> {
    let edges =
        vec![0.0, 1.0, 1.0 - 1e-15, 1.0 + 1e-9, 1e-8, 1e20, 1e154, 1e-154, 1e-170, 1e300, f64::MAX, 1e-308, 5e-324];
    prop_oneof![
        3 => (0..4).prop_map(f64::from),
        1 => select(edges),
        1 => (-160.0..160.0).prop_map(|power| 10.0_f64.powf(power)),
    ]
}

fn signed(count: usize) -> impl Strategy<Value = Vec<f64>> {
    vec((awkward_number(), select(vec![1.0, -1.0])).prop_map(|(size, sign)| size * sign), count)
}

fn awkward_spec() -> impl Strategy<Value = String> {
    let sizes = || vec(awkward_number(), 3);
    let corr = select(vec![0.0, 0.5, -0.5, 1.0, 1.0 - 1e-7, 1.0 - 1e-13, 1e-300]);
    let spread = prop_oneof![
        (select(vec!["cov", "precision"]), sizes()).prop_map(|(key, values)| json!({key: values})),
        (sizes(), corr).prop_map(|(sd, corr)| json!({"sd": sd, "corr": corr})),
        (1..5_usize).prop_flat_map(|width| vec(signed(width), 3)).prop_map(|rows| json!({"factor": rows})),
        (select(vec!["cov", "precision"]), sizes(), signed(1))
            .prop_map(|(key, d, c)| json!({key: [[d[0], c[0], 0], [c[0], d[1], 0], [0, 0, d[2]]]})),
    ];
    (signed(3), spread).prop_map(|(mean, mut spec)| {
        spec["mean"] = json!(mean);
        spec.to_string()
    })
}

fn command() -> impl Strategy<Value = String> {
    let templates = vec![
        "marginal --keep 2,0",
        "condition --given 1=N",
        "condition --given 0=N,2=N",
        "condition --given 0=N,1=N --noise-var P",
        "product - SPEC",
        "transform --matrix V;V --offset N",
        "transform --matrix V --append --noise-var P",
        "transform --matrix N",
        "solve --matrix N;N;N",
        "solve --matrix N;N;N --intercept --rescale",
        "solve --matrix V;V;V --as-map",
        "regress --on 0:2",
        "pdf --at V",
        "cdf --upper V --rtol 0.1",
        "cdf --lower 0=N --upper 1=N",
        "sample -n 2",
        "describe",
        "describe --fields precision,factor",
        "compare - SPEC",
        "plot -o -",
        "plot --keep 0 -o -",
    ];
    (select(templates), signed(9), awkward_spec()).prop_map(|(template, numbers, spec)| {
        let mut numbers = numbers.into_iter();
        let fill = |letter| match letter {
            '$' => spec.clone(),
            'N' => list(numbers.next()),
            'P' => list(numbers.next().map(f64::abs)),
            'V' => list(numbers.by_ref().take(3)),
            letter => letter.to_string(),
        };
        template.replace("SPEC", "$").chars().map(fill).collect()
    })
}

/// One of the samples, with a few pieces put in or written over.
fn damaged(samples: &'static [&str], pieces: &'static [&str]) -> impl Strategy<Value = Vec<u8>> {
    (select(samples), vec((any::<Index>(), 0..4_usize, select(pieces)), 1..4)).prop_map(|(sample, edits)| {
        let mut text = sample.as_bytes().to_vec();
        for (place, length, piece) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + length), piece.bytes());
        }
        text
    })
}

fn formula() -> impl Strategy<Value = String> {
    let leaf =
        select(vec!["x", "y", "`2 z`", "0", "2", "0.5", "1e308", "1e-320", "pi", "w", ""]).prop_map(String::from);
    leaf.prop_recursive(4, 12, 2, |inner| {
        let functions = vec!["", "-", "sqrt", "ln", "exp", "abs", "asin", "tan", "atanh", "atan2", "hypot"];
        let signs = vec!["+", "-", "*", "/", "^", ","];
        prop_oneof![
            (select(functions), inner.clone()).prop_map(|(function, argument)| format!("{function}({argument})")),
            (inner.clone(), select(signs), inner).prop_map(|(left, sign, right)| [&left, sign, &right].concat()),
        ]
    })
}

const SPECS: &[&str] = &[
    SPEC,
    r#"{"mean":{"a":1,"b":2},"sd":[1,2],"corr":{"a":{"a":1,"b":0.5},"b":{"a":0.5,"b":1}}}"#,
    r#"[{"mean":[0,0],"cov":[[1,1],[1,1]],"factor":[[1],[1]],"evidence":{"log":-1,"chi2":2,"dof":3}}]"#,
];
const TABLES: &[&str] = &[
    "Title\n\nx;y\n1,5;2\n3;4\n",
    ",x,y\n0,1.5,2\n1,\"3\",4\n",
    "# x y\n1 2\n3 4\n",
    "{\"x\":1,\"y\":2}\n{\"x\":3,\"y\":4}\n",
    "[[1,2],[3,4]]",
    r#"{"x":{"0":1,"1":3},"y":{"0":2,"1":4}}"#,
];
const PIECES: &[&str] = &[
    "", "0", "-", ",", ";", ":", ".", " ", "\t", "\n", "\r", "\"", "\\", "#", "[", "]", "{", "}", "[]", "{}", "e308",
    "e-324", "null", "NaN", "inf", "é", "\u{feff}", "x",
];

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn extreme_numbers_in_any_command(spec in awkward_spec(), command in command()) {
        check(&gauss(&Vec::from_iter(command.split(' ')), spec));
    }

    #[test]
    fn extreme_numbers_in_a_table(rows in vec(signed(2), 1..5), kind in select(vec!["full", "diagonal", "spherical"])) {
        check(&gauss(&["fit", "--no-header", "--kind", kind], Vec::from_iter(rows.into_iter().map(list)).join("\n")));
    }

    #[test]
    fn damaged_specs(spec in damaged(SPECS, PIECES)) {
        check(&gauss(&["product"], spec));
    }

    #[test]
    fn damaged_tables(table in damaged(TABLES, PIECES), command in select(vec!["fit", "new --factor -"])) {
        check(&gauss(&Vec::from_iter(command.split(' ')), table));
    }

    #[test]
    fn any_selector(list in "(x|y|2 z|0|2|99999999999999999999|[:*?,=é -]){0,6}", flag in select(vec!["--keep", "--drop"])) {
        check(&gauss(&["marginal", &format!("{flag}={list}")], SPEC));
    }

    #[test]
    fn any_formula(formula in formula()) {
        check(&gauss(&["transform", "--linearize", "-e", &format!("f = {formula}")], SPEC));
    }
}
