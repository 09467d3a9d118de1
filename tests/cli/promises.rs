//! Nothing that the input holds is thrown away.

use serde_json::{Value, json};

use crate::harness::{gauss, matrix, number, reference_cases, relative_error, scratch, shell, shell_in, vector};

fn kernel(places: &[f64], length: f64, nugget: f64) -> Vec<Vec<f64>> {
    let entry = |gap: f64| 1.0 / (1.0 + gap * gap) + if gap == 0.0 { nugget } else { 0.0 };
    places.iter().map(|a| places.iter().map(|b| entry((a - b) / length)).collect()).collect()
}

#[test]
fn a_smooth_kernel_is_at_least_as_accurate_as_a_plain_cholesky_solution() {
    for case in reference_cases("kernels") {
        let size = number(&case["size"]) as usize;
        let places = Vec::from_iter((0..size).map(|i| i as f64 / size as f64).chain(vector(&case["new"])));
        let spec = json!({"mean": vec![0; places.len()], "cov": kernel(&places, number(&case["length"]), number(&case["nugget"]))});
        let given = Vec::from_iter((0..size).map(|i| format!("{i}={}", places[i] * (1.0 - places[i])))).join(",");
        let result =
            gauss(&["condition", "--given", &given, "--noise-var", &case["noise"].to_string()], spec.to_string())
                .json();
        let (mean, cov) = (vector(&result["mean"]), matrix(&result["cov"]));
        let found = json!({"mean": mean[size..], "variance": Vec::from_iter((size..mean.len()).map(|i| cov[i][i])), "log": [result["evidence"]["log"]]});
        for key in ["mean", "variance", "log"] {
            let error = relative_error(&found[key], &case["exact"][key]);
            // In doubles, a plain variance can be right by luck, so ours has to be far better.
            let allowed = if key == "variance" && size > 200 { 0.01 } else { 10.0 };
            assert!(error <= allowed * number(&case["plain_error"][key]), "{key} is off by {error:e} in {case}");
        }
    }
}

#[test]
fn a_kernel_past_what_doubles_resolve_takes_a_smooth_curve_and_keeps_some_variance() {
    for size in [80, 300] {
        let places = Vec::from_iter((0..size).map(|i| f64::from(i) / f64::from(size)).chain([1.2]));
        let given = Vec::from_iter((0..size as usize).map(|i| format!("{i}={}", places[i].sin()))).join(",");
        let result = gauss(
            &["condition", "--given", &given],
            json!({"mean": vec![0; places.len()], "cov": kernel(&places, 1.0, 0.0)}).to_string(),
        )
        .json();
        let (mean, variance) = (vector(&result["mean"])[0], matrix(&result["cov"])[0][0]);
        assert!(variance > 0.0 && variance < 1e-3 && (mean - 1.2_f64.sin()).abs() < 3.0 * variance.sqrt(), "{result}");
    }
}

/// The durations 0, 1, …, 9 in turn have the variance 8.25.
#[test]
fn a_fit_keeps_narrow_directions_and_exact_relations() {
    for rows in [100_u32, 20_000] {
        let row = |i: u32| (1.7e9 + f64::from(i * 7919 % 31_000) * 1000.0, f64::from(i % 10));
        let table = String::from_iter(
            (0..rows).map(row).map(|(start, time)| format!("{start},{},{}\n", start + time, 2.0 * start + time)),
        );
        let fit = gauss(&["fit", "--ddof", "0"], table);
        gauss(&["transform", "-e", "time=x1-x0", "-e", "none=x2-x0-x1"], fit.text())
            .is_near(r#"{"cov":[[8.25,0],[0,0]]}"#, 1e-8);
    }
}

#[test]
fn a_narrow_direction_survives_beside_one_that_has_lost_digits() {
    let rows = "93,59,38\n-53,69,-30\n49,76,-62\n-84,62,7\n-22,29,-45\n";
    let wide = gauss(&["transform", "--points", "-", "--matrix", "1e10,0,0;1e10,1,0;0,1,1"], rows);
    let mixed = gauss(&["transform", "--matrix", "-1,1,0;-3,-3,-3;1,3,-1"], gauss(&["fit"], wide.text()).text());
    gauss(&["describe", "--fields", "rank"], mixed.text()).is(r#"{"rank":3}"#);
}

#[test]
fn a_computed_relation_is_exact_under_any_prior() {
    let pipe = "gauss new --names x,y --cov 1e20 | gauss transform --append -e z=x+y | gauss";
    shell(&format!("{pipe} pdf --at 1,2,3.001")).is(r#"{"pdf":0}"#);
    shell(&format!("{pipe} condition --given x=1,y=2,z=3.001 --noise-var 0")).refuses(4, &["impossible"]);
    shell(&format!("{pipe} condition --given x=0.1,y=0.2,z=0.3 --noise-var 0")).text();
}

#[test]
fn a_mean_is_not_rounded_to_a_nicer_number() {
    shell("gauss new --mean a=9007199254740991,b=9007199254740990 --cov 0 | gauss transform -e d=a-b")
        .is(r#"{"mean":[1]}"#);
    shell("gauss new --mean x=1e16 | gauss transform --linearize -e 'y=sin(x)'")
        .is_near(r#"{"mean":[0.7796880066069788]}"#, 1e-15);
    shell("gauss new --mean x=1000.5 --sd 1000 | gauss condition -e z=x --given z=2e-11")
        .is_near(r#"{"mean":[2e-11]}"#, 1e-15);
}

#[test]
fn a_singular_precision_is_information_for_a_product() {
    let flat = "gauss new --mean a=0,b=2 --precision '1,-1;-1,1' | gauss";
    shell(&format!(r#"{flat} product - '{{"names":"a","mean":1,"cov":1}}'"#))
        .is(r#"{"mean":[1,3],"cov":[[1,1],[1,2]]}"#);
    for command in ["product", "sample", "describe", "marginal --keep a"] {
        shell(&format!("{flat} {command}")).refuses(4, &["flat along a=1, b=1", "gauss product"]);
    }
}

/// The columns are orthogonal, with the variances 9, 4 and 1.
#[test]
fn a_rank_keeps_the_first_axes_over_the_mean_of_the_rest() {
    let fit = gauss(&["fit", "--rank", "1", "--ddof", "0"], "3,2,1\n3,-2,-1\n-3,2,-1\n-3,-2,1\n");
    gauss(&["describe", "--top", "1", "--fields", "axes"], fit.text())
        .is_near(r#"{"axes":{"variances":[9],"share":[0.6428571428571429]}}"#, 1e-15);
    gauss(&["describe"], fit.text()).is_near(r#"{"sd":[3,1.5811388300841898,1.5811388300841898]}"#, 1e-15);
}

/// The exact posterior of the rounded kernel is not valid, and mending it must not blur what the second half says.
#[test]
fn two_batches_of_precise_readings_say_what_one_does() {
    for size in [100, 240] {
        let places = Vec::from_iter((0..size).map(|i| f64::from(i) / f64::from(size)));
        let spec = json!({"mean": vec![0; places.len()], "cov": kernel(&places, 0.5, 0.0)}).to_string();
        let observe = |spec: &str, first: i32, step: usize| {
            let given = Vec::from_iter((first..size).step_by(step).map(|i| format!("{i}=0"))).join(",");
            gauss(&["condition", "--given", &given, "--noise-var", "1e-11"], spec).json()
        };
        let [once, twice] =
            [observe(&spec, 0, 2), observe(&observe(&spec, 0, 4).to_string(), 2, 4)].map(|spec| matrix(&spec["cov"]));
        (0..places.len()).for_each(|i| assert!((twice[i][i] / once[i][i] - 1.0).abs() < 0.02, "{size}, {i}"));
    }
}

/// Making the first posterior valid must not rule out the curve that it was given.
#[test]
fn a_kernel_that_is_conditioned_twice_still_covers_its_curve() {
    for (count, length) in [(100, 10.0), (260, 5.0), (260, 14.0)] {
        let (places, half) = (Vec::from_iter((0..count).map(|i| i as f64)), count / 2);
        let curve = |i: usize| (i as f64 / length).sin() + (0.3 * i as f64 / length).cos();
        let spec = json!({"mean": vec![0; count], "cov": kernel(&places, length, 0.0)}).to_string();
        let given = |first: usize, step: usize| {
            Vec::from_iter((0..half).step_by(step).map(|i| format!("{i}={:?}", curve(first + i)))).join(",")
        };
        let once = gauss(&["condition", "--given", &given(0, 1)], spec);
        let twice = gauss(&["condition", "--given", &given(half, 3)], once.text()).json();
        for (k, i) in (0..half).filter(|i| i % 3 > 0).enumerate() {
            let z = (number(&twice["mean"][k]) - curve(half + i)) / number(&twice["cov"][k][k]).sqrt();
            assert!(z.abs() < 5.0, "{z} at {i} of {count}");
        }
    }
}

/// An RBF kernel on 0, 1, …, given a sine at the first places, in one call each.
fn one_reading_at_a_time(size: u32, length: f64, readings: u32, noise: &[&str]) -> Value {
    let entry = |i: u32, j: u32| (-((f64::from(i) - f64::from(j)) / length).powi(2) / 2.0).exp();
    let cov = Vec::from_iter((0..size).map(|i| Vec::from_iter((0..size).map(|j| entry(i, j)))));
    let names = Vec::from_iter((0..size).map(|i| format!("x{i}")));
    (0..readings).fold(json!({"names": names, "mean": vec![0; names.len()], "cov": cov}), |spec, i| {
        let given = format!("x{i}={}", (f64::from(i) / length + 1.0).sin());
        gauss(&[&["condition", "--given", &given], noise].concat(), spec.to_string()).json()
    })
}

/// The values are mpmath's. A plain Cholesky solution has five digits of the variance.
#[test]
fn precise_readings_in_a_long_pipe_keep_their_precision() {
    let result = one_reading_at_a_time(50, 20.0, 40, &["--noise-var", "1e-10"]);
    assert!((matrix(&result["cov"])[49][49] / 1.76468e-5 - 1.0).abs() < 1e-4);
    assert!((number(&result["evidence"]["log"]) - 345.4709).abs() < 1e-3);
}

#[test]
fn exact_readings_in_a_long_pipe_leave_no_false_constant() {
    for (size, length, readings) in [(8, 20.0, 7), (30, 8.0, 16), (30, 20.0, 10), (20, 10.0, 19)] {
        let result = one_reading_at_a_time(size, length, readings, &[]);
        for (k, (mean, row)) in vector(&result["mean"]).iter().zip(matrix(&result["cov"])).enumerate() {
            let curve = ((f64::from(readings) + k as f64) / length + 1.0).sin();
            assert!((mean - curve).abs() < 3.0 * row[k].sqrt(), "{size}, {length}: {result}");
        }
    }
}

#[test]
fn what_doubles_do_not_resolve_is_no_exact_measurement_and_no_other_support() {
    for size in [16, 20, 50, 260] {
        let places = Vec::from_iter((0..size).map(|i| f64::from(i) / f64::from(size)));
        let spec = json!({"mean": places, "cov": kernel(&places, 2.0, 0.0)}).to_string();
        let folder = scratch();
        let identity = Vec::from_iter((0..size).map(|i| Vec::from_iter((0..size).map(|j| u8::from(i == j)))));
        std::fs::write(folder.path().join("identity.json"), json!(identity).to_string()).unwrap();
        std::fs::write(folder.path().join("kernel.json"), &spec).unwrap();
        let solved = shell_in(folder.path(), "gauss solve kernel.json --matrix identity.json").json();
        for (i, (mean, row)) in vector(&solved["mean"]).iter().zip(matrix(&solved["cov"])).enumerate() {
            assert!((mean - places[i]).abs() < 1e-6 && (row[i] - 1.0).abs() < 1e-6, "{size}, {i}");
        }
        for factor in [1.001, 3.0, 7.0] {
            let script = format!("gauss transform kernel.json --matrix {factor} | gauss compare kernel.json -");
            assert!(number(&shell_in(folder.path(), &script).json()["kl"]) < 2.0 * f64::from(size));
        }
    }
}

/// The kernel before it was cut to six digits gives the level a variance of 0.54.
#[test]
fn the_rounding_of_a_kernel_is_no_exact_measurement() {
    let row = [1.0, 0.996534, 0.986207, 0.969233, 0.945959];
    let cov = Vec::from_iter((0..5_usize).map(|i| Vec::from_iter((0..5).map(|j| row[i.abs_diff(j)]))));
    let spec = json!({"mean": [1, 1.5, 2, 2.5, 3], "cov": cov}).to_string();
    let line = gauss(&["solve", "--intercept", "--matrix", "0;1;2;3;4"], spec).json();
    assert!((0.5..1.0).contains(&matrix(&line["cov"])[0][0]), "{line}");
}

/// The matrix has rank 2 and six digits, and its first variable nearly fixes the last.
#[test]
fn mending_a_rounded_matrix_moves_no_entry_by_much_more_than_its_rounding() {
    let cov = [
        [0.012975, 0.981533, 0.0656111, 0.0582303],
        [0.981533, 91.0701, -3.15299, 4.46544],
        [0.0656111, -3.15299, 4.24843, 0.265286],
        [0.0582303, 4.46544, 0.265286, 0.261547_f64],
    ];
    let given = gauss(&["condition", "--given", "0=0"], json!({"mean": [0, 0, 0, 0], "cov": cov}).to_string()).json();
    for (i, row) in (1..).zip(matrix(&given["cov"])) {
        for (j, found) in (1..).zip(row) {
            let wanted = cov[i][j] - cov[0][i] * cov[0][j] / cov[0][0];
            assert!((found - wanted).abs() < 1e-4 * (cov[i][i] * cov[j][j]).sqrt(), "{given}");
        }
    }
}

#[test]
fn the_draws_of_a_kernel_have_not_drifted_from_it() {
    let places = Vec::from_iter((0..30).map(|i| f64::from(i) / 30.0));
    let spec = json!({"mean": places, "cov": kernel(&places, 2.0, 0.0)});
    shell(&format!("gauss sample '{spec}' -n 200 --seed 1 | gauss fit | gauss compare '{spec}' - --alpha 0.001"))
        .exits(0, &[]);
}

#[test]
fn a_row_of_a_fit_stays_possible_as_its_values_are_given_one_by_one() {
    let groups = r"printf 'a,b,c\n1,0,0\n0,1,0\n0,0,1\n1,0,0\n1,0,0\n0,0,1\n0,1,0\n' | gauss fit";
    shell(&format!("{groups} | gauss condition --given a=1 | gauss pdf --at 0,0")).is(r#"{"p_value":1}"#);
    let total = "gauss new --mean a=3.8,b=19.5 --sd 4,7 --corr .3 | gauss transform -e t=a+b --append";
    shell(&format!("{total} | gauss condition --given t=5 | gauss condition --given a=5")).is(r#"{"mean":[0]}"#);
    let times = "start,end,lasted\n1728359401,1728359409,8\n1718606403,1718606404,1\n1710488308,1710488312,4\n\
        1729852895,1729852902,7\n1718112712,1718112719,7\n";
    gauss(&["condition", "--given", "start=1728359401,end=1728359409"], gauss(&["fit"], times).text())
        .is(r#"{"mean":[8],"cov":[[0]]}"#);
}

/// The rows of the precision sum to 0 only to their rounding, which the prior's 1e10 would magnify.
#[test]
fn a_levelling_line_without_a_datum_keeps_the_variance_of_each_leg() {
    let weights = [0.0002, 0.001, 0.003, 0.05, 0.0002, 0.003, 0.05].map(|sd: f64| sd.powi(-2));
    let mut precision = [[0.0; 8]; 8];
    for (i, weight) in weights.into_iter().enumerate() {
        (precision[i][i + 1], precision[i + 1][i]) = (-weight, -weight);
        (precision[i][i], precision[i + 1][i + 1]) = (precision[i][i] + weight, weight);
    }
    let [line, prior] = [json!({"mean": vec![0; 8], "precision": precision}), json!({"mean": vec![0; 8], "cov": 1e20})];
    shell(&format!("gauss product '{line}' '{prior}' | gauss transform -e leg=x4-x3"))
        .is_near(r#"{"cov":[[0.0025]]}"#, 1e-9);
}

#[test]
fn a_fit_of_coarse_columns_keeps_their_variances() {
    let cell = |i: usize, j: usize| 170_000_000_000_000 + ((i * i * 31 + j * j * 17 + i * j * j) % 307) as i64;
    let text = |value: i64| format!("{}.{:05}", value / 100_000, value % 100_000);
    let table = Vec::from_iter((0..40).map(|i| Vec::from_iter((0..40).map(|j| text(cell(i, j)))).join(","))).join("\n");
    let cov = matrix(&gauss(&["fit"], &table).json()["cov"]);
    for (j, row) in cov.iter().enumerate() {
        let deviations = ndarray::Array1::from_iter((0..40).map(|i| text(cell(i, j)).parse::<f64>().unwrap() - 1.7e9));
        assert!((row[j] / deviations.var(1.0) - 1.0).abs() < 1e-9, "{j}");
    }
}

#[test]
fn a_computed_constant_allows_for_its_terms_and_a_typed_one_does_not() {
    let observe = |mean: &str, value: &str| {
        gauss(&["condition", &format!(r#"{{"mean":[{mean},0],"cov":[0,1]}}"#), "--given", &format!("0={value}")], "")
    };
    observe("-0.3183593749999911", "-0.318359375").text();
    observe("1700000000.123", "1700000000.124").exits(4, &["impossible"]);
    observe("1700000000000123", "1700000000000223").exits(4, &["impossible"]);
}

#[test]
fn a_table_that_is_sorted_by_its_groups_keeps_every_row_in_the_fit() {
    let table =
        String::from_iter((0..3000).map(|i| format!("{},{},{}\n", i % 10, i32::from(i < 1000), i32::from(i >= 1000))));
    let fit = gauss(&["fit", "--ddof", "0"], table);
    gauss(&["transform", "-e", "y=x0", "-e", "one=x1+x2"], fit.text()).is_near(r#"{"cov":[[8.25,0],[0,0]]}"#, 1e-12);
}

#[test]
fn a_relation_that_holds_may_be_observed_as_zero_and_says_nothing() {
    let sum = "gauss new --names a,b --mean 0.1,0.2 | gauss transform -e c=a+b --append";
    let unchanged = r#"{"cov":[[1,0,1],[0,1,1],[1,1,2]],"evidence":{"log":0,"chi2":0,"dof":0}}"#;
    shell(&format!("{sum} | gauss condition -e d=a+b-c --given d=0")).is_near(unchanged, 1e-15);
    shell(&format!("{sum} | gauss filter --points <(echo 0) --observe '{{\"matrix\":[[1,1,-1]]}}' --last"))
        .is_near(unchanged, 1e-15);
    shell(&format!("{sum} | gauss condition -e d=a+b-c --given d=1e-12")).refuses(4, &["impossible"]);
}

#[test]
fn a_relation_stays_exact_through_noisy_readings_and_a_tight_product() {
    for (weights, reading) in
        [("0,3", "1,-1,2"), ("0,-1,2,0.3", "1,1,1,2,1"), ("0,2,1,0.3", "1,1,1,2,2;1,0,1,0,1;-1,2,2,0,0")]
    {
        let dim = weights.split(',').count();
        shell(&format!(
            "gauss new --dim {dim} | gauss transform --matrix {weights} --append \
             | gauss condition --matrix '{reading}' --given 0=0 --noise-sd 1 \
             | gauss product - <(gauss new --dim {} --sd 1e-4) | gauss transform --matrix {weights},-1",
            dim + 1
        ))
        .is_near(r#"{"cov":[[0]]}"#, 0.0);
    }
}
