//! `sample`: its law, and the stream that is promised to users.

use crate::harness::{gauss, number, scaled_error, shell, vector, worst};

#[test]
fn the_draws_have_the_mean_and_covariance_of_the_spec() {
    for flags in ["--cov 1e-20,4,9e20", "--cov '4,1.8,0;1.8,1,-0.2;0,-0.2,1'", "--factor '1,0;2,1;3,1'"] {
        let spec = shell(&format!("gauss new --mean 0,1,2 {flags}"));
        let fitted = shell(&format!("gauss sample '{}' -n 2e5 --seed 3 --format npy | gauss fit", spec.text()));
        // Five standard errors of a variance.
        assert!(scaled_error(&fitted.json(), &spec.json()) < 5.0 * (2.0_f64 / 2e5).sqrt(), "{flags}");
    }
}

#[test]
fn the_p_values_of_the_draws_are_uniform() {
    let run = shell("gauss new --dim 3 --sd 2 --corr 0.6 > s; gauss sample s -n 2e4 --seed 5 | gauss pdf s --points -");
    let mut values: Vec<f64> = run.documents().iter().map(|row| number(&row["p_value"])).collect();
    values.sort_by(f64::total_cmp);
    let gap = worst(values.iter().enumerate().map(|(rank, value)| (value - rank as f64 / 2e4).abs()));
    // The Kolmogorov-Smirnov limit at the level 0.001.
    assert!(values.len() == 20_000 && gap < 1.95 / 2e4_f64.sqrt(), "{gap}");
}

/// These numbers come from `gauss` itself. If they change, users' seeded results change too.
#[test]
fn the_random_stream_is_pinned() {
    shell("gauss new --dim 3 | gauss sample --seed 7")
        .is_near("[1.3121051079549226,0.18684745884651774,1.5423010528267815]", 1e-12);
    shell("gauss new --cov '4,1;1,1' | gauss sample --seed 0 --skip 1e15")
        .is_near("[0.689743992390322,-1.9606208114988783]", 1e-12);
    shell("gauss new --factor '1,0;2,1;3,1' | gauss sample --seed 1")
        .is_near("[-0.832871758759417,-2.528397652177218,-3.361269410936635]", 1e-12);
    // A million draws reach the rare paths of the ziggurat.
    shell("gauss new | gauss sample --seed 2 -n 1e6 --format npy | gauss fit")
        .is_near(r#"{"mean":[-0.0002752692183083141],"cov":[[0.9996034491118578]]}"#, 1e-12);
}

#[test]
fn a_row_depends_only_on_the_seed_and_its_number() {
    for flags in ["--dim 2", "--dim 37 --sd 1 --corr 0.4", "--factor '1,0;2,1;3,1'"] {
        let script = format!(
            "gauss new {flags} > s
            gauss sample s -n 20000 --seed 7 --threads 4 --format csv | tail -n 131 > a
            gauss sample s -n 131 --skip 19869 --seed 7 --threads 1 | tr -d '[]' | cmp - a
            wc -l < a"
        );
        shell(&script).is("131");
    }
}

#[test]
fn without_a_seed_the_draws_differ() {
    let draw = || gauss(&["sample"], r#"{"mean":0,"cov":1}"#).json();
    assert_ne!(draw(), draw());
}

#[test]
fn variances_that_swap_order_do_not_reshuffle_the_draws() {
    let draw = |cov| vector(&shell(&format!("gauss new --cov '{cov}' | gauss sample --seed 7")).json());
    let gaps = draw("1.001,0.1;0.1,1").into_iter().zip(draw("1,0.1;0.1,1.001")).map(|(a, b)| (a - b).abs());
    assert!(worst(gaps) < 0.01);
}

#[test]
fn singular_draws_obey_their_constraint() {
    let rows = shell("gauss new --cov '1,2,3;2,5,7;3,7,10' | gauss sample -n 1000 --seed 1").documents();
    assert_eq!(rows.len(), 1000);
    assert!(worst(rows.iter().map(vector).map(|row| (row[0] + row[1] - row[2]).abs())) < 1e-13);
}

#[test]
fn every_format_reads_back_with_its_names() {
    for names in
        [r#"["a","=b"]"#, r#"["2020","2021"]"#, r##"["#a;b","NA"]"##, r#"["[x]","y \"z\", w"]"#, r#"["1.5","x"]"#]
    {
        let spec = format!(r#"{{"names":{names},"mean":[1,3],"cov":[[1e-12,2e-12],[2e-12,4e-12]]}}"#);
        for format in ["json", "csv", "tsv"] {
            let rows = gauss(&["sample", &spec, "-n", "50", "--seed", "1", "--format", format], "");
            gauss(&["fit"], rows.text()).is(&format!(r#"{{"names":{names}}}"#));
            assert_eq!(
                gauss(&["pdf", &spec, "--points", "-", "--alpha", "1e-9"], rows.text()).exits(0, &[]).documents().len(),
                50
            );
        }
    }
}

#[test]
fn no_rows_is_an_empty_table() {
    assert_eq!(shell("gauss new --names a,=b | tr -d '\\n' | gauss sample -n 0 --format csv").text(), "a,'=b\n");
}
