//! The commands that answer a table row by row.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::harness::{BINARY, Run, gauss, relative_error, shell};

const XYZ: &str = r#"{"names":["x","y","z"],"mean":[1,2,3],"cov":[[2,1,0],[1,2,1],[0,1,2]]}"#;

fn on_rows(command: &str, table: &str) -> Run {
    let words = command.split(' ').map(|word| if word == "XYZ" { XYZ } else { word });
    gauss(&Vec::from_iter(words.chain(["--points", "-"])), table)
}

#[test]
fn each_row_observes_the_cells_that_it_has() {
    let run = on_rows("condition XYZ --format csv", "note,y,x\na,4,\nb,,3\n,,\nc,2,1\n");
    assert_eq!(run.text(), "x,y,z\n2.0,4.0,4.0\n3.0,3.0,3.0\n1.0,2.0,3.0\n1.0,2.0,3.0\n");
    on_rows("condition XYZ --keep y --sd --noise-var 2 --id n", "n,y\nk,4\n").is(r#"{"id":"k","y":3,"y_sd":1}"#);
    on_rows("condition XYZ -e s=x+y --keep x", "s\n9\n").is_near(r#"{"x":4}"#, 1e-15);
    on_rows("condition XYZ", "p,q\n1,2\n").refuses(3, &["none"]);
}

#[test]
fn append_keeps_the_input_as_it_was_and_fills_its_blanks() {
    let run = on_rows("condition XYZ --append --na -999 --format csv", "note,y,x\n\"a, b\",4.00,-999\n007,,3\n");
    assert_eq!(run.text(), "note,y,x,z\n\"a, b\",4.00,2.0,4.0\n007,3.0,3,3.0\n");
    on_rows("transform -e a=2*b --append", "a,b\n1,2\n").refuses(3, &["'a'"]);
    on_rows("transform -e y=x --append", "n,n,x\na,b,2\n").refuses(3, &["'n'", "--format csv"]);
    on_rows("pdf XYZ --append --fields mahalanobis_sq", r#"{"x":1,"y":2,"z":3,"tag":[1,"a"]}"#)
        .is(r#"{"tag":[1,"a"],"mahalanobis_sq":0}"#);
}

#[test]
fn rows_agree_with_one_call_for_each_on_every_kind_of_spec() {
    for spread in [
        "--cov 1,2,3,4,5",
        "--factor '1;2;3;4;5' --residual 1,2,1,2,1",
        "--factor '1,0;2,1;3,0;4,1;5,2'",
        "--sd 1e10 --corr 0.5",
    ] {
        let run = shell(&format!(
            "gauss new --names a,b,c,d,e --mean 1 {spread} > s
            printf 'a,b\\n3,5\\n' | gauss condition s --points - --keep c,e --sd --format csv | tail -1 | sed 's/.*/[&]/'
            gauss condition s --given a=3,b=5 | gauss marginal --keep c,e | gauss describe"
        ));
        let [row, spec] = &run.documents()[..] else { panic!("{run}") };
        let wanted = serde_json::json!([spec["mean"]["c"], spec["mean"]["e"], spec["sd"]["c"], spec["sd"]["e"]]);
        assert!(relative_error(row, &wanted) < 1e-14, "{run}");
    }
}

#[test]
fn transform_maps_each_row_exactly() {
    on_rows("transform -e r=hypot(a,b) -e s=r*r", "b,a\n4,3\n").is(r#"{"r":5,"s":25}"#);
    on_rows("transform --matrix 1,2;0,1 --offset 10", "1,2\n").is("[15,12]");
    let spec = r#"{"mean":[1,1],"sd":[1,2]}"#;
    on_rows(&format!("transform {spec} --axes 1 --whiten"), "9,5\n").is(r#"{"axis0":2}"#);
    gauss(&["transform", spec, "--axes", "2"], "")
        .is(r#"{"names":["axis0","axis1"],"mean":[0,0],"cov":[[4,0],[0,1]]}"#);
}

#[test]
fn a_bad_row_is_named_after_the_rows_before_it() {
    let singular = r#"{"names":["a","b"],"mean":[0,0],"cov":[[1,1],[1,1]]}"#;
    for (command, status) in [
        ("transform -e r=sqrt(a)".to_owned(), 4),
        (format!("condition {singular}"), 4),
        (format!("filter {singular}"), 4),
    ] {
        let run = on_rows(&command, &format!("a,b\n{}-1,2\n1,1\n", "1,1\n".repeat(70_000)));
        assert_eq!(run.exits(status, &["line 70002"]).out.lines().count(), 70_000);
    }
    assert_eq!(on_rows("pdf XYZ", "x,y,z\n1,2,3\n,,\n1,2,3\n").exits(3, &["line 3", "missing"]).documents().len(), 1);
}

#[test]
fn a_function_can_be_observed() {
    for flags in [
        "--matrix 1,1 --given 6 --noise-sd 2",
        "-e s=x+y --given s=6 --noise-var 4",
        r#"--map '{"matrix":[[1,1]],"cov":4}' --given 6"#,
    ] {
        shell(&format!("gauss new --names x,y --cov 2 | gauss condition {flags}"))
            .is(r#"{"mean":[1.5,1.5],"cov":[[1.5,-0.5],[-0.5,1.5]]}"#);
    }
    shell("gauss new --names x,y | gauss condition --given x+y=3").refuses(3, &["formula", "-e"]);
    shell("gauss new --names BRK-B | gauss transform -e p=0.5*BRK-B").refuses(3, &["`BRK-B`"]);
}

/// The next row is sent only once the last is answered, so anything held back would hang.
#[test]
fn a_pipe_that_pauses_is_answered_row_by_row() {
    for command in
        [&["pdf", XYZ][..], &["condition", XYZ], &["transform", "-e", "s=x+y"], &["filter", XYZ, "--noise-var", "1"]]
    {
        for (header, row) in [("x,y,z\n", "1,2,3\n"), ("", "{\"x\":1,\"y\":2,\"z\":3}\n")] {
            let mut child = Command::new(BINARY)
                .args(command)
                .args(["--points", "-"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let (mut input, mut output) =
                (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
            input.write_all(header.as_bytes()).unwrap();
            for _ in 0..3 {
                input.write_all(row.as_bytes()).unwrap();
                assert!(output.next().unwrap().unwrap().starts_with('{'));
            }
            drop(input);
            assert!(child.wait().unwrap().success());
        }
    }
}

#[test]
fn no_output_depends_on_the_thread_count() {
    shell(
        "gauss new --dim 1000 --sd 1 --corr 0.3 > s
        for n in 1 2; do
          gauss sample s -n 700 --seed 1 --threads $n --format npy | tee rows$n | gauss pdf s --points - --threads $n > scores$n
        done
        cmp rows1 rows2; cmp scores1 scores2",
    )
    .text();
}

#[test]
fn appended_json_keeps_its_strings() {
    on_rows("transform -e r=x --append", r#"{"x":"1.50","id":"12345","note":""}"#)
        .is(r#"{"x":"1.50","id":"12345","note":"","r":1.5}"#);
}

#[test]
fn a_blank_cell_or_a_missing_key_moves_no_column_however_the_rows_arrive() {
    on_rows("condition XYZ", ",2,\n").is(r#"{"x":1,"y":2,"z":3}"#);
    on_rows("condition XYZ", "{\"X\":5}\n{\"x\":1}\n").exits(3, &["'X'", "'x'"]);
    let paused = |first: &str, second: &str, command: &str| {
        shell(&format!("(echo '{first}'; sleep 0.2; echo '{second}') | gauss {command} --points -"))
    };
    assert_eq!(paused(",1,3", "1,5,3", "transform -e r=x1").text(), "{\"r\":1.0}\n{\"r\":5.0}\n");
    assert_eq!(
        paused(r#"{"t":1}"#, r#"{"y":4}"#, &format!("condition '{XYZ}' --keep x")).text(),
        "{\"x\":1.0}\n{\"x\":2.0}\n"
    );
}

#[test]
fn append_writes_all_numbers_with_one_decimal_mark() {
    let appended = |flags: &str, table| on_rows(&format!("transform -e y=2*x --append --format csv{flags}"), table);
    assert_eq!(appended("", "m;x;n\n1,234;1,5;-\n").text(), "m,x,n,y\n1.234,1.5,-,3.0\n");
    assert_eq!(appended(" --decimal comma", "m;x\n1.234;1\n").text(), "m,x,y\n1234.0,1,2.0\n");
    assert_eq!(appended("", "tags,x\n\"1,2\",1\n").text(), "tags,x,y\n\"1,2\",1,2.0\n");
    assert_eq!(appended("", "part;x\n100.200.300;1\n1.001;2\n").text(), "part,x,y\n100.200.300,1,2.0\n1.001,2,4.0\n");
}

/// Given its neighbours, a point of Brownian motion lies between them with a variance of one half.
#[test]
fn a_blank_that_a_total_fixes_has_no_spread_among_many_readings() {
    let others = ",1".repeat(10);
    let filled = crate::harness::shell(&format!(
        "gauss new --dim 13 | gauss transform -e 'total = x0 + x1' --append |
         gauss condition --points <(echo ,1,{others},3; echo ,,1{others},3) --no-header --keep 0 --sd"
    ));
    let wanted = serde_json::json!([{"x0": 2, "x0_sd": 0}, {"x0": 1.5, "x0_sd": 0.5_f64.sqrt()}]);
    assert!(crate::harness::relative_error(&filled.documents().into(), &wanted) < 1e-15);
    assert_eq!(filled.documents()[0]["x0_sd"], 0.0);
}

#[test]
fn a_blank_beside_a_relation_keeps_its_spread() {
    let block = [[1, 0, 0, 3, 0], [0, 10, -1, 0, -2], [0, -1, 1, 0, 2], [3, 0, 0, 10, -1], [0, -2, 2, -1, 5]];
    let entry = |i: usize, j: usize| if i.max(j) < 5 { block[i][j] } else { i32::from(i == j) };
    let cov = Vec::from_iter((0..13).map(|i| Vec::from_iter((0..13).map(|j| entry(i, j)))));
    let spec = serde_json::json!({"mean": vec![0; 13], "cov": cov}).to_string();
    gauss(&["condition", &spec, "--points", "-", "--keep", "1", "--sd"], format!("0,{}\n", ",0".repeat(11)))
        .is_near(r#"{"x1_sd":3}"#, 1e-14);
}

#[test]
fn scattered_blanks_are_filled_from_their_neighbours_in_any_units() {
    for (dim, start) in [(20, 1.0), (20, 1e9), (230, 1.0)] {
        let unit = |i: usize| 2_f64.powi(i as i32 % 7 * 100 - 300);
        let entry = |i: usize, j: usize| (start + i.min(j) as f64) * unit(i) * unit(j);
        let cov = Vec::from_iter((0..dim).map(|i| Vec::from_iter((0..dim).map(|j| entry(i, j)))));
        let row = Vec::from_iter((0..dim).map(|i| (i % 5 != 2).then(|| (i * i) as f64 * unit(i))));
        let folder = crate::harness::scratch();
        std::fs::write(folder.path().join("s"), serde_json::json!({"mean": vec![0; dim], "cov": cov}).to_string())
            .unwrap();
        let script = format!("echo '{}' | gauss condition s --points - --keep 7,3 --sd", serde_json::json!(row));
        let wanted = serde_json::json!({"x7": 50.0 * unit(7), "x3": 9.0 * unit(3), "x7_sd": 0.5_f64.sqrt() * unit(7), "x3_sd": 0});
        crate::harness::shell_in(folder.path(), &script).is_near(&wanted.to_string(), 1e-12);
    }
}

/// With equal correlations of one half and noise of one half, k readings of 1 give every other variable k / (k + 2).
#[test]
fn blanks_among_many_noisy_readings_are_not_observed() {
    let row = Vec::from_iter((0..20).map(|i| (i > 1).then_some(1)));
    let spec = "gauss new --dim 20 --sd 1 --corr 0.5 > s";
    shell(&format!(
        "{spec}; echo '{}' | gauss condition s --points - --noise-var 0.5 --keep 0 --sd",
        serde_json::json!(row)
    ))
    .is_near(r#"{"x0":0.9,"x0_sd":0.7416198487095663}"#, 1e-14);
}

/// Sixteen independent parts with a variance of 1, their total, and twice the first.
#[test]
fn blanks_are_filled_beside_a_total_however_many_they_are() {
    let parts = (0..16).map(|i| Vec::from_iter((0..16).map(|j| u8::from(i == j))));
    let factor = Vec::from_iter(parts.chain([vec![1; 16], [vec![2], vec![0; 15]].concat()]));
    let spec = serde_json::json!({"mean": vec![0; 18], "factor": factor});
    let answer = |cells: &[(&str, usize)]| {
        let row = Vec::from_iter(cells.iter().flat_map(|&(cell, count)| vec![cell; count])).join(",");
        on_rows(&format!("condition {spec} --keep 15,16 --sd"), &format!("[[{row}]]"))
    };
    let is = |run: Run, [part, total, part_variance, total_variance]: [f64; 4]| {
        let wanted = serde_json::json!({"x15": part, "x16": total, "x15_sd": part_variance.sqrt(), "x16_sd": total_variance.sqrt()});
        run.is_near(&wanted.to_string(), 1e-12);
    };
    is(answer(&[("1", 14), ("null", 2), ("20", 1), ("2", 1)]), [3.0, 20.0, 0.5, 0.0]);
    is(answer(&[("1", 15), ("null", 1), ("20", 1), ("2", 1)]), [5.0, 20.0, 0.0, 0.0]);
    is(answer(&[("null", 2), ("1", 14), ("null", 2)]), [1.0, 14.0, 0.0, 2.0]);
    is(answer(&[("null", 16), ("32", 1), ("null", 1)]), [2.0, 32.0, 15.0 / 16.0, 0.0]);
    answer(&[("1", 14), ("null", 2), ("20", 1), ("2.000000001", 1)]).refuses(4, &["impossible"]);
}

#[test]
fn appending_converts_local_numbers_only_in_a_column_of_numbers() {
    let append = |table| on_rows(r#"condition {"names":"x","mean":0,"sd":1} --append"#, table);
    let first_row = |table| append(table).documents()[0]["other"].to_string();
    assert_eq!(first_row("other;x\n192.168.100.200;1,5\n10.0.0.1;2\n"), r#""192.168.100.200""#);
    assert_eq!(first_row("other;x\n1.100;1,5\nERR;2\n"), r#""1.100""#);
    assert_eq!(first_row("other,x\n5,1\nERR,1\n"), "5");
    assert_eq!(first_row("other;x\n1.100,5;1,5\n950;2\n"), "1100.5");
    append("other;x\n1.100;1,5\n950;2\n").refuses(3, &["line 2", "--decimal"]);
}

#[test]
fn a_comment_that_lists_the_variables_is_never_passed_over() {
    let spec = r#"{"names":["x","y"],"mean":[1,2],"sd":1}"#;
    let score = |table| on_rows(&format!("pdf {spec} --fields mahalanobis_sq"), table);
    score("#Fields: y x\n2 1\n").is(r#"{"mahalanobis_sq":0}"#);
    score("# y against x\n1 2\n").is(r#"{"mahalanobis_sq":0}"#);
    for table in ["# y [mm] x [mm]\n2 1\n", "# sorted by: y, x\n1 2\n"] {
        score(table).refuses(3, &["another order", "--no-header"]);
    }
}

#[test]
fn a_key_may_first_come_after_a_pause() {
    let after_a_pause = |first: &str, command: &str| {
        shell(&format!(r#"(echo '{first}'; sleep 0.3; echo '{{"y":5}}') | gauss {command} --points - | tail -n 1"#))
    };
    let prior = r#"'{"names":["x","y","z"],"mean":[0,0,0],"cov":4}'"#;
    after_a_pause(r#"{"x":5}"#, &format!("filter {prior} --noise-sd x=1,y=2")).is(r#"{"x":4,"y":2.5,"z":0}"#);
    after_a_pause(r#"{"msg":"start"}"#, r#"pdf '{"names":"y","mean":3,"sd":1}' --skip-missing"#)
        .is(r#"{"mahalanobis_sq":4}"#);
}

#[test]
fn a_list_is_no_spelling_of_a_missing_value() {
    gauss(&["fit", "--na", "-999,-9999"], "x\n1\n-999\n").refuses(2, &["its own --na"]);
    gauss(&["fit", "--na", "-9,9", "--skip-missing"], "x;y\n1,5;1\n-9,9;2\n2,5;3\n").is(r#"{"mean":[2,2]}"#);
}

#[test]
fn an_id_leaves_unnamed_variables_in_their_places() {
    let spec = r#"{"mean":[0,0],"cov":[[1,0.5],[0.5,1]]}"#;
    let given = |keep: &str, rows| {
        gauss(&["condition", spec, "--points", "-", "--no-header", "--id", "0", "--keep", keep], rows)
    };
    given("1,0", "a,1,9\n").is(r#"{"id":"a","x1":9,"x0":1}"#);
    given("1", "a,4,\n").is(r#"{"id":"a","x1":2}"#);
}

#[test]
fn an_id_is_not_numbered_among_unnamed_variables() {
    shell("gauss condition <(gauss new --cov '2,1;1,2') --points <(printf '7,1,NA\n') --id 0 --append --sd")
        .is_near(r#"{"id":"7","column0":7,"x0":1,"x1":0.5,"x0_sd":0,"x1_sd":1.224744871391589}"#, 1e-15);
}

#[test]
fn a_row_without_its_group_is_skipped_in_scoring_as_in_fitting() {
    let table = r"<(printf 'k,x\na,1\n,50\na,3\nNA,60\n')";
    let run =
        shell(&format!("gauss fit {table} --by k --skip-missing | gauss pdf --points {table} --by k --skip-missing"));
    assert_eq!(run.exits(0, &[]).err.matches("skipped 2 of 4").count(), 2, "{run}");
    assert_eq!(
        Vec::from_iter(run.documents().iter().map(|row| row["mahalanobis_sq"].as_f64().unwrap() as f32)),
        [0.5; 2]
    );
}

#[test]
fn a_known_group_is_not_skipped_for_its_name() {
    let specs = r"<(printf 'k,x\nEU,1\nEU,3\nNA,5\nNA,7\n' | gauss fit --by k --na '')";
    shell(&format!(r"printf 'k,x\nNA,8\n' | gauss pdf {specs} --points - --by k --skip-missing"))
        .is_near(r#"{"mahalanobis_sq":2}"#, 1e-15);
}
