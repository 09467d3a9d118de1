//! Checks against a fitted baseline: their p-values, their false alarms and their messages.

use gauss::{Covariance, Estimate, Fit, Gaussian, Kind, Variables};
use ndarray::{Array1, ArrayRef2, array, s};

use crate::harness::{gauss, shell};

fn fitted(rows: &ArrayRef2<f64>, kind: Kind) -> Gaussian {
    let mut fit = Fit::new(Variables::unnamed(rows.ncols()), kind).unwrap();
    fit.push(rows).unwrap();
    fit.finish(Estimate::default()).unwrap()
}

/// Two variables and n rows have the tail (1 + n d² / (n² − 1)) to the power −(n − 2) / 2.
#[test]
fn a_fitted_spec_has_hotellings_tail_unless_it_counts_as_exact() {
    let spec = r#"{"mean":[0,0],"cov":1,"fitted":{"rows":6,"ddof":1,"kind":"full"}}"#;
    gauss(&["pdf", "--at", "3,4"], spec).is_near(r#"{"mahalanobis_sq":25,"p_value":0.03579254930606282}"#, 1e-14);
    gauss(&["pdf", "--at", "0,1e50"], spec).is_near(r#"{"p_value":3.402777777777778e-199}"#, 1e-13);
    gauss(&["pdf", "--at", "3,4", "--exact"], spec).is_near(r#"{"p_value":3.726653172078671e-6}"#, 1e-14);
    shell("printf '1,2,3\\n2,1,7\\n' | gauss fit | gauss pdf --at 1,2,3 --alpha 0.1").refuses(4, &["--kind diagonal"]);
}

#[test]
fn fitted_is_passed_on_only_where_it_holds() {
    let has = |steps: &str| {
        shell(&format!("printf '1,2,1\\n2,1,2\\n4,7,1\\n5,5,3\\n' | gauss fit {steps}")).json().get("fitted").is_some()
    };
    assert!(["", "| gauss marginal --keep 0", "| gauss transform -e d=x0-x1"].into_iter().all(has));
    let dropped = [
        "--of-mean",
        "--rank 1",
        "--weights 2",
        "| gauss condition --given 0=1",
        "| gauss transform --noise-var 1",
        "--kind diagonal | gauss transform -e d=x0-x1",
    ];
    assert!(!dropped.into_iter().any(has));
}

#[test]
fn false_alarms_come_at_the_rate_asked_for() {
    const TRIALS: u64 = 2000;
    for (kind, rows, dim) in [(Kind::Full, 5, 1), (Kind::Full, 8, 5), (Kind::Diagonal, 5, 4), (Kind::Spherical, 5, 3)] {
        let source =
            Gaussian::new(Array1::zeros(dim), Covariance::spherical(1.0, dim).unwrap()).unwrap().sampler(1).unwrap();
        // The tail depends only on the kind and the sizes.
        let (tail, mut alarms) = (fitted(&source.rows(0..rows as u64), kind).density(), [0.0; 2]);
        for trial in 0..TRIALS {
            let draws = source.rows(20 * trial..20 * (trial + 1));
            let (baseline, new) = (fitted(&draws.slice(s![..rows, ..]), kind), draws.slice(s![17.., ..]));
            let density = baseline.clone().with_fitted(None).density();
            let p_values = [
                tail.p_value(density.mahalanobis_sq(&new)[0]),
                baseline.drift(&fitted(&new, kind)).unwrap().unwrap().p_value,
            ];
            alarms
                .iter_mut()
                .zip(p_values)
                .for_each(|(share, p_value)| *share += f64::from(p_value < 0.05) / TRIALS as f64);
        }
        assert!(
            alarms.iter().all(|share| (0.05 / 1.5..0.05 * 1.5).contains(share)),
            "{kind:?}, {rows} × {dim}: {alarms:?}"
        );
    }
}

#[test]
fn compare_notices_a_moved_mean_spread_or_correlation_nine_times_in_ten() {
    let source = Gaussian::new(array![0.0, 0.0], Covariance::full(array![[1.0, 0.5], [0.5, 1.0]]).unwrap())
        .unwrap()
        .sampler(2)
        .unwrap();
    for (scale, shift) in [(1.0, 1.0), (2.0, 0.0), (-1.0, 0.0)] {
        let notices = |&trial: &u64| {
            let draws = source.rows(80 * trial..80 * (trial + 1));
            let changed = &draws.slice(s![40.., ..]) * &array![scale, 1.0] + array![shift, 0.0];
            fitted(&draws.slice(s![..40, ..]), Kind::Full)
                .drift(&fitted(&changed, Kind::Full))
                .unwrap()
                .unwrap()
                .p_value
                < 0.05
        };
        assert!((0..300).filter(notices).count() >= 270);
    }
}

#[test]
fn a_failure_names_what_is_at_fault() {
    let baseline = "gauss new --names a,b,c --sd 1 --corr '1,0.95,0;0.95,1,0;0,0,1' > s; gauss";
    let alone = shell(&format!("{baseline} pdf s --at 0,0,9 --alpha 0.01 --fields z"));
    assert!(!alone.exits(1, &["'c' is 9, expected 0 ± 1"]).err.contains("'a'") && alone.out.contains(r#""c":9.0"#));
    shell(&format!("{baseline} pdf s --at 1.5,-1.5,0 --alpha 0.01")).exits(1, &["'a'", "'b'", "given the others"]);
    for (change, words) in [
        ("--offset 0,0,3", "mean of 'c'"),
        ("-e a=a -e b=b -e c=5*c", "sd of 'c'"),
        ("-e a=a -e b=-b -e c=c", "correlation of 'a' and 'b'"),
    ] {
        shell(&format!(
            "{baseline} transform s {change} | gauss sample -n 40 --seed 1 | gauss fit | gauss compare s - --alpha 0.01"
        ))
        .exits(1, &[words]);
    }
    shell(&format!("{baseline} compare s s --alpha 0.01")).refuses(3, &["fitted"]);
}

/// 2.6 has the p-value 0.0093.
#[test]
fn a_table_may_be_judged_as_a_whole_or_by_a_share() {
    let check = |flags: &str| {
        gauss(
            &Vec::from_iter(r#"pdf {"mean":0,"sd":1} --points - --alpha 0.01"#.split(' ').chain(flags.split(' '))),
            "0.5\n".repeat(99) + "2.6\n",
        )
    };
    assert_eq!(check("--only-failing").exits(1, &["line 100"]).documents().len(), 1);
    check("--familywise").text();
    check("--allow 1%").text();
    check("--allow 0.9%").exits(1, &[]);
}

#[test]
fn groups_are_fitted_scored_and_told_apart() {
    let groups = "printf 'kind,x\\nlow,-1\\nhigh,9\\nlow,0\\nhigh,10\\nlow,1\\nhigh,11\\n' | gauss fit --by kind > g;";
    assert_eq!(shell(&format!("{groups} gauss marginal g --keep x")).documents()[1]["group"], "high");
    let maps = shell(&format!("{groups} gauss solve g --matrix 2 --as-map")).documents();
    assert_eq!([&maps[0]["group"], &maps[1]["group"]], ["low", "high"]);
    gauss(&["transform", r#"{"mean":4,"sd":0}"#, "--map", &maps[0].to_string()], "").is(r#"{"mean":[2]}"#);
    shell(&format!("{groups} gauss pdf g --at 5.1"))
        .is_near(r#"{"group":"high","posterior":0.7310585786300049}"#, 1e-14);
    shell(&format!("{groups} printf 'kind,x\\nlow,9\\n' | gauss pdf g --points - --by kind"))
        .is(r#"{"group":"low","mahalanobis_sq":81}"#);
    let rows =
        "printf 'kind,x\\nhigh,8\\nlow,3\\nhigh,9\\n' | gauss pdf g --points - --by kind --fields mahalanobis_sq";
    assert_eq!(shell(&format!("{groups} {rows} --format csv")).text(), "mahalanobis_sq\n4.0\n9.0\n1.0\n");
    shell(
        "printf 'g,x\\n7.0,1\\n7.0,3\\n' | gauss fit --by g > y; printf 'g,x\\n7,4\\n' | gauss pdf y --points - --by g",
    )
    .is(r#"{"mahalanobis_sq":2}"#);
    shell("printf 'g,x\\nNA,1\\nNA,3\\n' | gauss fit --by g").refuses(3, &["--na ''"]);
    shell("printf 'g,x\\nNA,1\\nNA,3\\n' | gauss fit --by g --na ''").is(r#"{"group":"NA","mean":[2]}"#);
    shell(&format!("{groups} printf 'kind,x\\nmid,9\\n' | gauss pdf g --points - --by kind"))
        .refuses(3, &["line 2", "'mid'"]);
}

/// The weighted squares sum to 11, and the divisor is 4 − 6 / 4.
#[test]
fn weights_are_those_of_numpy() {
    gauss(&["fit", "--weights", "w"], "x,w\n0,2\n2,1\n99,0\n4,1\n").is(r#"{"names":["x"],"mean":[1.5],"cov":[[4.4]]}"#);
    gauss(&["fit", "--weights", "w"], "x,w\n1,1\n2,1e-18\n5,1e-18\n").is_near(r#"{"cov":[[4.25]]}"#, 1e-12);
    for (tiny, kind) in [(1, "full"), (3000, "full"), (3000, "diagonal")] {
        let table = format!("x,w\n{}2,1\n4,1\n", "1,1e-300\n7,1e-280\n".repeat(tiny));
        gauss(&["fit", "--weights", "w", "--kind", kind], table).is_near(r#"{"mean":[3],"cov":[[2]]}"#, 1e-15);
    }
    // The last row outweighs the first by enough to change the unit of the weights, but the others still count.
    let table = format!("x,w\n0,1\n{}0,8e9\n", "-1,2e6\n1,2e6\n".repeat(2000));
    gauss(&["fit", "--weights", "w", "--ddof", "0"], table).is_near(r#"{"cov":[[0.49999999996875]]}"#, 1e-13);
    gauss(&["fit", "--weights", "w"], "x,w\n0,2\n2,-1\n").refuses(3, &["line 3", "negative"]);
}

#[test]
fn a_failing_row_has_its_posterior_also_when_written_alone() {
    let groups = r#"<(echo '{"group":"a","names":"x","mean":0,"sd":1} {"group":"b","names":"x","mean":8,"sd":1}')"#;
    shell(&format!(
        "printf 'g,x\\na,0\\nb,4\\n' | gauss pdf {groups} --points - --by g --alpha 0.01 --allow 1 --only-failing"
    ))
    .is(r#"{"group":"b","posterior":0.5,"mahalanobis_sq":16}"#);
}

#[test]
fn a_broken_total_is_blamed_on_the_variable_that_is_furthest_out() {
    let baseline = "printf 'total,a,b\\n30,10,20\\n33,12,21\\n36,11,25\\n27,9,18\\n' | gauss fit";
    shell(&format!("{baseline} | gauss pdf --at 32,9,21 --alpha 0.01")).exits(1, &["'a' is 9, expected 11"]);
    shell(&format!("{baseline} | gauss pdf --at 35,11,21 --alpha 0.01")).exits(1, &["'total' is 35, expected 32"]);
}
