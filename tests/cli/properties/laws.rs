//! Identities that hold for every Gaussian.

use ndarray::{Array1, Array2};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{list, seeded};
use crate::harness::{gauss, matrix, number, scaled_error, vector};

const DIM: usize = 4;

/// Small integers, so that every entry is exact and a singular one is exactly singular.
#[derive(Clone, Debug)]
struct Spec {
    mean: Array1<f64>,
    cov: Array2<f64>,
}

impl Spec {
    fn in_units(&self, units: &[f64]) -> String {
        let cov =
            Vec::from_iter((0..DIM).map(|i| Vec::from_iter((0..DIM).map(|j| self.cov[[i, j]] * units[i] * units[j]))));
        json!({"mean": (&self.mean * &ndarray::aview1(units)).to_vec(), "cov": cov}).to_string()
    }

    fn text(&self) -> String {
        self.in_units(&[1.0; DIM])
    }
}

fn integers(count: usize) -> impl Strategy<Value = Vec<f64>> {
    vec((-9..=9).prop_map(f64::from), count)
}

fn of_any_rank() -> impl Strategy<Value = Spec> {
    (integers(DIM), (0..=DIM).prop_flat_map(|rank| integers(DIM * rank))).prop_map(|(mean, entries)| {
        let root = Array2::from_shape_vec((DIM, entries.len() / DIM), entries).unwrap();
        Spec { mean: mean.into(), cov: Array2::from_shape_fn((DIM, DIM), |(i, j)| (&root.row(i) * &root.row(j)).sum()) }
    })
}

fn of_full_rank() -> impl Strategy<Value = Spec> {
    of_any_rank().prop_map(|Spec { mean, cov }| Spec { mean, cov: cov + Array2::<f64>::eye(DIM) })
}

fn logpdf(spec: &str, point: &[f64]) -> f64 {
    number(&gauss(&["pdf", spec, "--at", &list(point.to_vec())], "").json()["logpdf"])
}

fn rank(spec: &str) -> Value {
    gauss(&["describe", spec, "--fields", "rank"], "").json()
}

fn is_near(found: f64, wanted: f64) -> bool {
    (found - wanted).abs() <= 1e-12 * wanted.abs().max(1.0)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_joint_is_its_marginal_times_its_conditional(spec in of_full_rank(), x in integers(DIM)) {
        let spec = spec.text();
        let marginal = gauss(&["marginal", &spec, "--keep", "0:2"], "");
        let conditional = gauss(&["condition", &spec, "--given", &format!("0={},1={}", x[0], x[1])], "");
        let observed = logpdf(marginal.text(), &x[..2]);
        prop_assert!(is_near(number(&conditional.json()["evidence"]["log"]), observed));
        prop_assert!(is_near(observed + logpdf(conditional.text(), &x[2..]), logpdf(&spec, &x)));
    }

    #[test]
    fn a_product_is_the_product_of_the_densities(a in of_full_rank(), b in of_full_rank(), x in integers(DIM)) {
        let product = gauss(&["product", &a.text(), &b.text()], "");
        let scaled = number(&product.json()["evidence"]["log"]) + logpdf(product.text(), &x);
        prop_assert!(is_near(scaled, logpdf(&a.text(), &x) + logpdf(&b.text(), &x)));
    }

    #[test]
    fn products_commute(a in of_any_rank(), b in of_full_rank(), c in of_full_rank()) {
        let [a, b, c] = [a, b, c].map(|spec| spec.text());
        let [forth, back] = [["product", &a, &b, &c], ["product", &c, &b, &a]].map(|command| gauss(&command, "").json());
        prop_assert!(scaled_error(&forth, &back) <= 1e-9);
        prop_assert!(is_near(number(&forth["evidence"]["log"]), number(&back["evidence"]["log"])));
    }

    #[test]
    fn changing_units_changes_nothing(a in of_any_rank(), b in of_full_rank(), powers in vec(-100..=100, DIM)) {
        let units = Vec::from_iter(powers.into_iter().map(|power| 10.0_f64.powi(power)));
        prop_assert_eq!(rank(&a.in_units(&units)), rank(&a.text()));
        let plain = gauss(&["product", &a.text(), &b.text()], "").json();
        let cov = Array2::from_shape_vec((DIM, DIM), matrix(&plain["cov"]).concat()).unwrap();
        let wanted = Spec { mean: vector(&plain["mean"]).into(), cov }.in_units(&units);
        let scaled = gauss(&["product", &a.in_units(&units), &b.in_units(&units)], "").json();
        prop_assert!(scaled_error(&scaled, &serde_json::from_str(&wanted).unwrap()) <= 1e-9);
        prop_assert!(is_near(number(&scaled["evidence"]["chi2"]), number(&plain["evidence"]["chi2"])));
    }

    #[test]
    fn every_output_reads_back_and_holds_its_own_draws(
        spec in of_any_rank(),
        rows in vec(integers(DIM), 1..6),
        noise in prop::sample::select(vec!["0", "1e-14", "0.3"]),
    ) {
        let rows = Vec::from_iter(rows.into_iter().map(|row| list(row.into_iter().map(|entry| entry / 7.0)))).join(";");
        let written = gauss(&["transform", &spec.text(), "--matrix", &rows, "--noise-var", noise], "");
        let echoed = gauss(&["product"], written.text());
        prop_assert_eq!(&echoed.json()["cov"], &written.json()["cov"]);
        prop_assert_eq!(rank(echoed.text()), rank(written.text()));
        let draws = gauss(&["sample", "-n", "20", "--seed", "1"], written.text());
        gauss(&["pdf", written.text(), "--points", "-", "--alpha", "1e-9"], draws.text()).exits(0, &[]);
    }

    #[test]
    fn spherical_diagonal_and_full_are_one_gaussian(mean in integers(3), sd in 1..9, other in integers(3)) {
        let (v, point) = (sd * sd, list(other));
        let forms = [
            json!({"mean": mean, "cov": v}),
            json!({"mean": mean, "cov": [v, v, v]}),
            json!({"mean": mean, "cov": [[v, 0, 0], [0, v, 0], [0, 0, v]]}),
            json!({"mean": mean, "factor": [[0, sd, 0], [0, 0, sd], [sd, 0, 0]]}),
        ];
        for command in [
            "marginal --keep 2,0",
            "condition --given 1=2 --noise-var 3",
            r#"product - {"mean":[1,2,3],"sd":2,"corr":0.5}"#,
            "transform --matrix 1,2,3;0,1,-1",
            "solve --matrix 1,0;1,1;1,2",
            "sample -n 2 --seed 5",
            "describe",
            &format!("pdf --at {point}"),
            &format!("cdf --upper {point}"),
        ] {
            let answers = forms.each_ref().map(|form| gauss(&Vec::from_iter(command.split(' ')), form.to_string()));
            prop_assert!(answers.iter().all(|answer| answer.text() == answers[0].text()), "{command}");
        }
    }
}
