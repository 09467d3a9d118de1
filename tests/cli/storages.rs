//! Every way to hold a covariance gives the answers of its dense matrix, in both precisions.

use serde_json::{Value, json};

use crate::harness::{gauss, number, relative_error, scaled_error};

/// Specs in their structure, each with its dense form. Small whole numbers keep both exact.
fn pairs(dim: usize, width: usize) -> Vec<(Value, Value)> {
    let factor =
        Vec::from_iter((0..dim).map(|i| {
            Vec::from_iter((0..width).map(|j| ((i + 2) * (i + j + 3) * (j + 1) * 7919 % 1009 % 7) as f64 - 3.0))
        }));
    let (mean, own) = (Vec::from_iter(0..dim), Vec::from_iter((0..dim).map(|i| (1 + i % 3) as f64)));
    let dense = |width: usize, residual: f64| {
        let entry = |i: usize, j: usize| {
            (0..width).map(|k| factor[i][k] * factor[j][k]).sum::<f64>() + f64::from(i == j) * residual * own[i]
        };
        json!({"mean": mean, "cov": Vec::from_iter((0..dim).map(|i| Vec::from_iter((0..dim).map(|j| entry(i, j)))))})
    };
    vec![
        (json!({"mean": mean, "cov": own}), dense(0, 1.0)),
        (json!({"mean": mean, "factor": factor, "residual": own}), dense(width, 1.0)),
        (json!({"mean": mean, "factor": factor}), dense(width, 0.0)),
    ]
}

fn answer(command: &str, spec: &Value) -> Value {
    let mut answer = gauss(&Vec::from_iter(command.split(' ')), spec.to_string()).json();
    if let (Some(factor), Some(residual)) = (answer.get("factor"), answer.get("residual")) {
        let (rows, own) = (crate::harness::matrix(factor), |i: usize| number(residual.get(i).unwrap_or(residual)));
        let entry = |i: usize, j: usize| {
            rows[i].iter().zip(&rows[j]).map(|(a, b)| a * b).sum::<f64>() + f64::from(i == j) * own(i)
        };
        answer["cov"] =
            json!(Vec::from_iter((0..rows.len()).map(|i| Vec::from_iter((0..rows.len()).map(|j| entry(i, j))))));
    }
    answer
}

#[test]
fn each_storage_answers_as_the_dense_matrix_does() {
    for (dim, width) in [(9, 3), (400, 150)] {
        let many = Vec::from_iter((0..dim - 1).map(|i| format!("{i}={}", i % 5))).join(",");
        let other = json!({"mean": vec![1; dim], "cov": 2}).to_string();
        for (held, dense) in pairs(dim, width) {
            for command in [
                "marginal --keep 5,1,2",
                "condition --given 1=3,4=0",
                &format!("condition --given {many} --noise-var 2"),
                "condition -e s=x0+2*x3 --given 1 --noise-sd 1",
                "transform -e a=x0-x1 -e b=x1+x8 --noise-var 1",
                "transform --matrix 3 --noise-var 1",
                &format!("product - {other}"),
                &format!("add - {other}"),
                "regress --on 1",
            ] {
                let (found, wanted) = (answer(command, &held), answer(command, &dense));
                assert!(scaled_error(&found, &wanted) < 1e-9, "{command:.40} on {dim}");
                assert!(relative_error(&found["evidence"], &wanted["evidence"]) < 1e-9, "{command:.40} on {dim}");
            }
            let point = gauss(&["sample", "--seed", "1"], held.to_string()).text().trim().to_owned();
            for command in [
                "describe --fields rank,sd,log_det",
                &format!("pdf --at {point} --fields logpdf,p_value"),
                "cdf --lower 0=1,2=0",
            ] {
                assert!(
                    relative_error(&answer(command, &held), &answer(command, &dense)) < 1e-9,
                    "{command:.40} on {dim}"
                );
            }
            let variances = |spec| answer("describe --top 2 --fields axes", spec)["axes"]["variances"].clone();
            assert!(relative_error(&variances(&held), &variances(&dense)) < 1e-9);
        }
    }
}

#[test]
fn each_storage_fills_scattered_blanks_as_the_dense_matrix_does() {
    let cell = |i: usize, j: usize| if (i * j + j / 2) % 7 < i { String::new() } else { (i + j).to_string() };
    let rows = Vec::from_iter((0..7).map(|i| Vec::from_iter((0..40).map(|j| cell(i, j))).join(",") + "\n"));
    let header = Vec::from_iter((0..40).map(|j| format!("x{j}"))).join(",");
    for (held, dense) in pairs(40, 4) {
        // Without noise, these rows would lie off the support of a bare factor.
        for noise in [" --noise-var 2", ""].iter().take(if held.as_object().unwrap().len() == 2 { 1 } else { 2 }) {
            let filled = |spec: &Value| {
                let command = format!("condition {spec} --points - --sd{noise}");
                let text = gauss(&Vec::from_iter(command.split(' ')), format!("{header}\n{}", rows.concat()))
                    .text()
                    .to_owned();
                Value::from_iter(text.lines().map(|line| line.parse::<Value>().unwrap()))
            };
            assert!(relative_error(&filled(&held), &filled(&dense)) < 1e-9);
        }
    }
}

#[test]
fn a_low_rank_is_observed_through_a_scale_and_written_as_a_matrix_once_it_is_diagonal() {
    let spec = format!(r#"{{"mean":{:?},"factor":{:?},"residual":1}}"#, vec![0; 20_000], vec![[1]; 20_000]);
    let observed = crate::harness::gauss(&["condition", "--matrix", "2", "--given", "0=4"], spec);
    crate::harness::gauss(&["marginal", "--keep", "1"], observed.text()).is(r#"{"mean":[1],"cov":[[1.5]]}"#);
}

#[test]
fn a_low_rank_keeps_its_form_when_no_column_is_left() {
    let market = r#"{"mean":[0,0,0,0],"factor":[[1],[2],[3],[4]],"residual":[0,1,2,3]}"#;
    let given = gauss(&["condition", market, "--given", "0=1"], "");
    given.is(r#"{"mean":[2,3,4],"factor":[[0],[0],[0]],"residual":[1,2,3]}"#);
    gauss(&["marginal", "--keep", "0,2"], given.text()).is(r#"{"cov":[[1,0],[0,3]]}"#);
    gauss(&["transform", market, "--axes", "3", "--whiten"], "").is(r#"{"cov":[[1,0,0],[0,1,0],[0,0,1]]}"#);
}
