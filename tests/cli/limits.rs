//! Small inputs that imply huge work are refused, under a cap on memory and processor time.

use crate::harness::{Run, shell};

fn capped(script: &str) -> Run {
    let memory = if cfg!(target_os = "linux") { "ulimit -v 1500000;" } else { "" };
    shell(&format!("{memory} ulimit -t 20; repeat() {{ head -c $2 /dev/zero | tr '\\0' \"$1\"; }}; {script}"))
}

#[test]
fn too_many_variables_are_refused() {
    capped("gauss new --dim 1e12").refuses(3, &["10,000,000"]);
    capped("gauss new --dim 10001").is(r#"{"cov":1}"#);
    capped("gauss new --sd <(seq 50000) --corr 0.5").refuses(3, &["10,000"]);
    capped("gauss new --dim 2 --factor '1;2' | gauss marginal --keep 0:99999999999").refuses(3, &["past the end"]);
}

#[test]
fn a_low_rank_never_becomes_a_matrix() {
    for spec in [
        "new --factor <(seq 50000)",
        "new | gauss transform --matrix <(seq 50000)",
        "fit <(seq -s, 50000; seq -s, 2 2 100000)",
    ] {
        capped(&format!("gauss {spec} | gauss describe --fields dim,rank")).is(r#"{"dim":50000,"rank":1}"#);
    }
    capped(
        "gauss new --factor <(seq 50000) --residual 1 > s
        gauss condition s --given 0=1,1=2 | gauss transform --matrix 2 --noise-var 1 | gauss marginal --drop 5 > t
        gauss sample t -n 2 --seed 1 | gauss pdf t --points - --alpha 1e-9 > /dev/null
        gauss describe t --top 1 --fields dim",
    )
    .is(r#"{"dim":49997}"#);
}

/// The sum has the variance n² + n + 1, and the covariance n + 1 with each variable.
#[test]
fn a_sum_of_a_wide_low_rank_predicts_the_variables_that_are_kept() {
    let ones = "<(yes 1 | head -20000 | paste -sd, -)";
    capped(&format!(
        "gauss new --factor <(yes 1 | head -20000) --residual 1 |
         gauss condition --matrix {ones} --noise-var 1 --points <(echo 400020001) --keep 7"
    ))
    .is_near("[20001]", 1e-12);
}

#[test]
fn a_cap_on_files_is_an_error_of_the_write() {
    let run = shell(
        "echo old > p.svg; gauss new > s; (ulimit -f 1; gauss plot s -o p.svg || echo $?) 2> /dev/null; cat p.svg; ls -A",
    );
    assert_eq!(run.text(), "3\nold\nfixtures\np.svg\ns\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_memory_gives_an_answer_or_its_cause() {
    for cap in [100_000, 200_000, 400_000] {
        let run = shell(&format!(
            "gauss new --dim 300 --sd 1 --corr 0.5 > s; ulimit -t 20 -v {cap}; gauss describe s --fields rank"
        ));
        if run.code == Some(0) { run.is(r#"{"rank":300}"#) } else { run.refuses(3, &["memory"]) }
    }
}

#[test]
fn small_inputs_that_imply_large_matrices_end_at_once() {
    capped("gauss new --dim 1e5 --structured | gauss transform $(seq 3000 | sed 's/.*/--expr y&=x&/')")
        .refuses(3, &["entries"]);
    capped("gauss new | gauss solve --matrix $(seq -s, 10000)").refuses(4, &["10000 unknowns"]);
    capped("gauss new | gauss plot --level $(seq -s, 0.01 0.01 0.5)").refuses(3, &["levels"]);
    capped(r#"echo "{\"$(repeat n 100000)\":[$(seq -s, 50000)]}" | gauss fit"#).is(r#"{"mean":[25000.5]}"#);
    capped(r#"echo "{\"mean\":[$(seq -s, 10000)],\"sd\":1,\"skew\":-0.5}" | gauss marginal --keep 0"#)
        .is(r#"{"mean":[1]}"#);
}

#[test]
fn a_ragged_matrix_allocates_nothing_large() {
    capped("gauss new --cov <(echo \"[[$(seq -s, 100000)]$(printf ',[1]%.0s' $(seq 100000))]\")")
        .refuses(3, &["row 2"]);
}

#[test]
fn deep_nesting_is_refused() {
    capped("gauss new | gauss transform -e \"y = $(repeat '(' 100000)x0\"").refuses(2, &["nesting"]);
    capped("gauss new | gauss transform -e \"y = $(repeat - 100000)x0\"").refuses(2, &["nesting"]);
    capped("gauss sample <(printf '{\"cov\":1,\"mean\":'; repeat [ 1000000; repeat ] 1000000; echo })")
        .refuses(3, &["`mean`"]);
    capped("gauss fit <(repeat [ 1000000)").refuses(3, &["cut off"]);
}

#[test]
fn an_endless_row_is_refused() {
    capped("gauss fit <(tr '\\0' 1 < /dev/zero)").refuses(3, &["256 MiB"]);
    capped("gauss fit <(printf '[1'; tr '\\0' 1 < /dev/zero)").refuses(3, &["256 MiB"]);
    capped("gauss fit /dev/zero").refuses(3, &["not text"]);
    capped("gauss sample /dev/zero").refuses(3, &["not text"]);
}

#[test]
fn independent_variables_never_become_a_matrix() {
    capped(
        "gauss new --dim 200000 --cov 2 --structured > s
        gauss product s s --structured | gauss transform --matrix 2 --noise-var 1 --structured |
        gauss condition --given 5=1 --structured | gauss marginal --drop 0:9 --structured > t
        gauss sample t -n 2 --seed 1 | gauss pdf t --points - --alpha 1e-9 > /dev/null
        gauss compare t t > /dev/null
        gauss describe t --fields dim,kind",
    )
    .is(r#"{"dim":199990,"kind":"spherical"}"#);
}
