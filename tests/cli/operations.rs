//! `marginal`, `condition`, `product` and `transform`, alone and in pipes.

use serde_json::json;

use crate::harness::{gauss, scaled_error, shell};

const PAIR: &str = r#"{"names":["x","y"],"mean":[1,2],"cov":[[2,1],[1,2]]}"#;

#[test]
fn textbook_input_gives_textbook_digits() {
    gauss(&["condition", "--given", "y=3"], PAIR)
        .is(r#"{"names":["x"],"mean":[1.5],"cov":[[1.5]],"evidence":{"chi2":0.5,"dof":1}}"#);
}

#[test]
fn marginal_reorders_and_keeps_the_digits() {
    gauss(
        &["marginal", "--keep", "2,0"],
        r#"{"mean":[0.9055385138137417,2,3],"cov":[[2,0.1,0.3],[0.1,3,0],[0.3,0,7]]}"#,
    )
    .is(r#"{"mean":[3,0.9055385138137417],"cov":[[7,0.3],[0.3,2]]}"#);
    gauss(&["marginal", "--drop", "x"], PAIR).is(r#"{"names":["y"],"mean":[2],"cov":[[2]]}"#);
    gauss(&["marginal", "--drop", "x,y"], PAIR).refuses(3, &["no variable is left"]);
}

#[test]
fn observing_everything_points_to_pdf() {
    gauss(&["condition", "--given", "x=1", "--given", "y=3"], PAIR).refuses(3, &["pdf"]);
}

#[test]
fn noise_follows_the_order_given() {
    let wanted = r#"{"mean":[1,2],"cov":[[0.5,0],[0,0.75]]}"#;
    shell("gauss new --names a,b | gauss condition --given b=8,a=2 --noise-var 3,1").is(wanted);
    shell("gauss new --names a,b | gauss condition --given b=8,a=2 --noise-var a=1,b=3").is(wanted);
    shell("gauss new --names a,b | gauss condition --given b=8,a=2 --noise-cov '3,0;0,1'").is(wanted);
    shell("gauss new --names a,b | gauss condition --given b=8,a=2 --noise-var 1,2,3").refuses(3, &["2 values", "3"]);
    shell("gauss new --names a,b | gauss condition --given b=8 --noise-var -1").refuses(3, &["'b'", "negative"]);
}

#[test]
fn a_determined_variable_has_no_variance_at_all() {
    gauss(&["condition", "--given", "1=7"], r#"{"mean":[0,0],"cov":[[0.04,0.14],[0.14,0.49]]}"#)
        .is_near(r#"{"mean":[2],"cov":[[0]]}"#, 1e-15);
    shell("gauss new --mean 0.1,0.2,0.3 --cov 0 | gauss transform --matrix 1,1,-1").is(r#"{"mean":[0],"cov":[[0]]}"#);
}

#[test]
fn a_variance_that_is_merely_small_is_kept() {
    shell("gauss new --cov '1,0.999999999999;0.999999999999,1' | gauss transform --matrix 1,-1")
        .is(r#"{"cov":[[1.999955756559757e-12]]}"#);
}

#[test]
fn redundant_observations_must_agree() {
    let twice = "gauss new --dim 2 | gauss transform --matrix '1,0;1,0;0,1' | gauss condition --given";
    shell(&format!("{twice} 0=2,1=2")).is(r#"{"mean":[0],"cov":[[1]],"evidence":{"chi2":4,"dof":1}}"#);
    shell(&format!("{twice} 0=2,1=3")).refuses(4, &["impossible", "--noise-var"]);
}

#[test]
fn product_aligns_by_name_and_covers_subsets() {
    let part = r#"{"names":["b"],"mean":[4],"cov":1}"#;
    let whole = r#"{"names":["a","b"],"mean":[0,0],"cov":[1,3]}"#;
    gauss(&["product", part, whole], "").is(r#"{"names":["a","b"],"mean":[0,3],"cov":[[1,0],[0,0.75]]}"#);
    let other = r#"{"names":["c"],"mean":[5],"cov":2}"#;
    gauss(&["product", whole, other], "").refuses(3, &["'c'", "--union"]);
    gauss(&["product", other, part, "--union"], "").is(r#"{"names":["c","b"],"mean":[5,4],"cov":[[2,0],[0,1]]}"#);
    gauss(&["product", whole, r#"{"mean":0,"cov":1}"#], "").refuses(3, &["2 variables"]);
}

#[test]
fn a_constant_that_underflows_survives_as_its_log() {
    gauss(&["product"], r#"{"mean":0,"cov":1} {"mean":60,"cov":1}"#)
        .is_near(r#"{"mean":[30],"cov":[[0.5]],"evidence":{"log":-901.26551212348465,"chi2":1800}}"#, 1e-15);
}

#[test]
fn singular_operands_meet_or_have_no_product() {
    let line = |mean, slope| format!(r#"{{"mean":[0,{mean}],"factor":[[1],[{slope}]]}}"#);
    gauss(&["product", &line(0, 1), &line(2, -1)], "").is(r#"{"mean":[1,1],"cov":[[0,0],[0,0]]}"#);
    gauss(&["product", &line(0, 1), &line(2, 1)], "").refuses(4, &["do not meet"]);
}

#[test]
fn transform_is_a_sigma_a_transposed() {
    shell("gauss new --mean 1,1 --cov '2,0.3;0.3,1' | gauss transform --matrix '0.1,0.7;0.3,0.9' --offset -1,1")
        .is_near(r#"{"mean":[-0.2,2.2],"cov":[[0.552,0.78],[0.78,1.152]]}"#, 1e-15);
    gauss(&["transform", "--matrix", "1;2"], PAIR).refuses(3, &["2×1", "m×2"]);
}

#[test]
fn names_stay_under_a_number_but_not_under_a_matrix() {
    gauss(&["transform", "--matrix", "-2", "--offset", "1"], PAIR)
        .is(r#"{"names":["x","y"],"mean":[-1,-3],"cov":[[8,4],[4,8]]}"#);
    gauss(&["transform", "--matrix", "1,0;0,1"], PAIR).is(r#"{"names":null,"mean":[1,2]}"#);
    gauss(&["transform", "--names", "u,v"], PAIR).is(r#"{"names":["u","v"],"cov":[[2,1],[1,2]]}"#);
    gauss(&["transform", "--matrix", "1,1", "--append"], PAIR).refuses(3, &["--names"]);
    gauss(&["transform", "--matrix", "1,1", "--append", "--names", "s"], PAIR)
        .is(r#"{"names":["x","y","s"],"mean":[1,2,3],"cov":[[2,1,3],[1,2,3],[3,3,6]]}"#);
}

#[test]
fn a_vague_prior_does_not_cancel_the_measurement() {
    shell("gauss new --cov 1e21 | gauss condition --given 0=1120 --noise-var 15099")
        .is_near(r#"{"mean":[1120],"cov":[[15099]]}"#, 1e-15);
    shell("gauss new --cov '1e20,1e20;1e20,1e20' | gauss condition --given 0=3 --noise-var 1")
        .is_near(r#"{"mean":[3,3],"cov":[[1,1],[1,1]],"evidence":{"log":-23.94478946314513}}"#, 1e-15);
}

#[test]
fn the_factor_carries_a_vague_prior_through_a_pipe() {
    for prior in ["1e14", "1e20", "1e24"] {
        let step = |y| format!("gauss transform --matrix '1,1;0,1' | gauss condition --given 0={y} --noise-var 1");
        shell(&format!(
            "gauss new --dim 2 --cov {prior} | gauss condition --given 0=1 --noise-var 1 | {} | {}",
            step(3),
            step(4)
        ))
        .is_near(r#"{"mean":[4.166666666666667,1.5],"cov":[[0.8333333333333334,0.5],[0.5,0.5]],"factor":null}"#, 1e-12);
    }
    shell("gauss new --cov 1e40 | gauss transform --append --noise-var 1 | gauss transform -e y=x0-x1")
        .is(r#"{"cov":[[1]]}"#);
}

#[test]
fn an_edited_cov_wins_over_its_factor() {
    let mut spec = shell("gauss new --cov 1e20 | gauss transform --append --noise-var 1").json();
    gauss(&["condition", "--given", "1=3"], spec.to_string()).is_near(r#"{"mean":[3],"cov":[[1]]}"#, 1e-12);
    spec["cov"] = json!([[2, 1], [1, 2]]);
    gauss(&["condition", "--given", "1=2"], spec.to_string()).is(r#"{"mean":[1],"cov":[[1.5]]}"#);
}

#[test]
fn a_kalman_filter_of_pipes_gives_the_published_nile_likelihood() {
    let run = shell(
        r#"s='{"names":["level"],"mean":[1120],"cov":15099}'
        for y in $(tail -n +3 fixtures/nile.csv | cut -d, -f2); do
          s=$(gauss transform "$s" --noise-var 1469.1 | gauss condition --given level=$y --noise-var 15099)
        done
        echo "$s""#,
    );
    run.is_near(r#"{"evidence":{"log":-632.5456,"dof":99}}"#, 1e-7);
}

/// Brownian motion has the covariance min(i, j), and given its end it is a Brownian bridge.
#[test]
fn both_kinds_of_arithmetic_give_the_brownian_bridge() {
    for (steps, limit) in [(199, 1e-15), (200, 1e-15), (201, 1e-13), (260, 1e-13)] {
        let square = |size: u32, entry: &dyn Fn(f64, f64) -> f64| -> Vec<Vec<f64>> {
            (1..=size).map(|i| (1..=size).map(|j| entry(i.min(j).into(), i.max(j).into())).collect()).collect()
        };
        let end = f64::from(steps);
        let motion = json!({"mean": vec![0; steps as usize], "cov": square(steps, &|first, _| first)}).to_string();
        let bridge = json!({"mean": Vec::from_iter(1..steps), "cov": square(steps - 1, &|first, last| first * (end - last) / end)});
        let given = format!("{}={steps}", steps - 1);
        let conditioned = gauss(&["condition", "--given", &given], &motion).json();
        assert!(scaled_error(&conditioned, &bridge) <= limit, "condition on {steps}");
        let halved = json!({"mean": vec![0; steps as usize], "cov": square(steps, &|first, _| first / 2.0)});
        assert!(scaled_error(&gauss(&["product"], motion.repeat(2)).json(), &halved) <= limit, "product of {steps}");
    }
}

#[test]
fn the_sum_of_a_vague_and_a_sharp_variable_keeps_the_sharp_one() {
    for prior in ["1e14", "1e20"] {
        let then = |rest: &str| {
            shell(&format!("gauss new --names x,y --cov {prior},1 | gauss transform --append -e 'z = x + y' | {rest}"))
        };
        then("gauss condition --given x=1,z=3").is_near(r#"{"mean":[2],"cov":[[0]]}"#, 1e-9);
        then("gauss marginal --keep x,z | gauss condition --given x=1").is_near(r#"{"mean":[1],"cov":[[1]]}"#, 1e-9);
    }
}

/// a + d is observed, and a − d never is. So each keeps half its prior variance.
#[test]
fn rounding_in_a_singular_filter_is_not_information() {
    for (prior, half) in [("1e6", 5e5), ("1e12", 5e11)] {
        let run = shell(&format!(
            "step() {{ gauss transform --matrix '1,-1,-0.5,0;1,1,0,1;0,0,1,0;0,0,0,1' --names a,b,c,d | gauss condition --given $1 --noise-var $2; }}
            gauss new --dim 4 --cov {prior} | step c=-1.1 1 | step b=0.2 0 | step b=-0.3 1 | step b=1.6 0 | step b=-0.2 0 |
            gauss condition --given c=1.4 | gauss marginal --keep d"
        ));
        run.is_near(&format!(r#"{{"cov":[[{half}]],"evidence":{{"dof":5}}}}"#), 1e-9);
    }
}

#[test]
fn a_determined_difference_has_the_digits_of_its_terms() {
    shell("gauss new --mean a=1000.1,b=1000 --cov '1,1;1,1' | gauss transform -e 'd = a - b'")
        .is(r#"{"mean":[0.1],"cov":[[0]]}"#);
    shell("gauss new --names x,y | gauss transform --append -e 'd = x - y' | gauss condition --given x=20.1,y=20")
        .is(r#"{"mean":[0.1]}"#);
}

/// d and e differ only by the sharp y, so observing d with a variance of 1 leaves e with 1 + 1.
#[test]
fn a_faint_link_survives_several_steps() {
    shell(
        "gauss new --names x,y,w --cov 1e22,1,1 | gauss transform -e d=x -e e=x+y -e y=y -e w=w | gauss condition --given w=0 |
        gauss transform --matrix 1 | gauss condition --given d=0 --noise-var 1 | gauss marginal --keep e",
    )
    .is_near(r#"{"cov":[[2]]}"#, 1e-9);
}

#[test]
fn a_measured_sum_stays_tied_to_its_vague_parts() {
    for prior in ["1e13", "1e20"] {
        shell(&format!(
            "gauss new --names x,y --cov {prior} | gauss transform --append -e 'z = x + y' |
            gauss condition --given z=1 --noise-var 1 | gauss condition --given x=0,y=3"
        ))
        .is_near(r#"{"mean":[3],"cov":[[0]],"evidence":{"chi2":4,"dof":3}}"#, 1e-9);
    }
}
