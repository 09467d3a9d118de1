//! Equal routes give equal answers, under priors from 1 to 1e20.

use proptest::collection::vec;
use proptest::prelude::*;

use super::seeded;
use crate::harness::{gauss, relative_error, scaled_error, shell};

fn rows(entries: &[i32], width: usize) -> Vec<String> {
    entries.chunks(width).map(|row| Vec::from_iter(row.iter().map(i32::to_string)).join(",")).collect()
}

/// Runs a script that writes two specs, and holds them against each other. A file between two
/// steps counts to 15 digits of its widest standard deviation, which is 10 to this `power`.
fn assert_same(power: i32, script: &str) {
    let bound = 1e-11 + 1e-13 * 10_f64.powi(power);
    let run = shell(script);
    run.text();
    let [a, b] = &run.documents()[..] else { panic!("{run}") };
    assert!(scaled_error(a, b) < bound, "{run}");
    let rank = |spec: &serde_json::Value| gauss(&["describe", "--fields", "rank"], spec.to_string()).json();
    assert_eq!(rank(a), rank(b), "{run}");
    assert!(a["evidence"]["dof"] == b["evidence"]["dof"] || b["evidence"].is_null(), "{run}");
    assert!(b["evidence"].is_null() || relative_error(&a["evidence"]["log"], &b["evidence"]["log"]) < bound, "{run}");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_step_that_changes_nothing_changes_no_later_answer(power in 0..=20, weights in vec(1..9, 2), step in 0..5_usize) {
        let idle = ["transform --matrix 1", "transform --offset 0", "transform --names x,y,z", "marginal --keep :", "product"][step];
        assert_same(0, &format!(
            "gauss new --names x,y --cov 1e{power},1 | gauss transform --append -e 'z = {}*x + {}*y' > s
            gauss condition s --given x=1,z=3
            gauss {idle} < s | gauss condition --given x=1,z=3",
            weights[0], weights[1]
        ));
    }

    #[test]
    fn a_sensor_is_an_appended_variable_that_is_observed(power in 0..=20, matrix in vec(-3..4, 6), noise in 1..4) {
        let matrix = rows(&matrix, 3).join(";");
        assert_same(power / 2, &format!(
            "gauss new --factor '1e{0},0,0;1e{0},1e{0},0;0,1,1' > s
            gauss condition s --matrix '{matrix}' --given 1,2 --noise-var {noise}
            gauss transform s --append --matrix '{matrix}' --noise-var {noise} | gauss condition --given 3=1,4=2",
            power / 2
        ));
    }

    /// Eight rows have a mean that a double holds exactly.
    #[test]
    fn transforming_a_fit_is_fitting_the_transformed_rows(power in 0..=10, table in vec(-99..99, 24), matrix in vec(-3..4, 6)) {
        let (table, matrix) = (rows(&table, 3).join("\\n"), rows(&matrix, 3).join(";"));
        assert_same(power, &format!(
            "printf -- '{table}\\n' | gauss transform --points - --no-header --matrix '1e{power},0,0;1e{power},1,0;0,1,1' > t
            gauss fit t | gauss transform --matrix '-1,1,0;{matrix}'
            gauss transform --points t --matrix '-1,1,0;{matrix}' | gauss fit"
        ));
    }

    #[test]
    fn a_filter_is_its_steps_as_a_pipe(power in 0..=20, step in vec(-2..3, 9), noise in 0..3, readings in vec(vec(prop::option::weighted(0.7, -9..9_i32), 2), 1..6)) {
        let step = format!(r#"'{{"matrix":[[{}]],"cov":[1,2,{noise}]}}'"#, rows(&step, 3).join("],["));
        let (mut table, mut pipe) = (String::new(), "cat s".to_owned());
        for row in readings {
            table += &format!("{}\n", serde_json::json!({"a": row[0], "b": row[1]}));
            pipe += &format!(" | gauss transform --map {step} --names a,b,c");
            let given = Vec::from_iter(["a", "b"].iter().zip(row).filter_map(|(name, value)| value.map(|value| format!("{name}={value}"))));
            if !given.is_empty() {
                pipe += &format!(" | gauss condition --given {} --noise-var {noise}", given.join(","));
            }
        }
        assert_same((power + 1) / 2, &format!(
            "gauss new --names a,b,c --cov 1e{power} > s
            echo '{table}' | gauss filter s --points - --step {step} --noise-var {noise} --last
            {pipe}"
        ));
    }
}
