//! Variables, values, vectors and matrices on the command line, and the standard streams.

use crate::harness::{Run, gauss, shell};

fn keep(names: &str, list: &str) -> Run {
    gauss(&["marginal", "--keep", list], format!(r#"{{"names":{names},"mean":[0,1,2,3],"cov":1}}"#))
}

#[test]
fn variables_are_names_positions_ranges_or_globs() {
    let names = r#"["px","py","theta[1,2]","p*"]"#;
    for (list, wanted) in
        [("py, px", "[1,0]"), ("3,0:2", "[3,0,1]"), ("p?", "[0,1,3]"), ("p*", "[3]"), ("theta[1,2],0", "[2,0]")]
    {
        keep(names, list).is(&format!(r#"{{"mean":{wanted}}}"#));
    }
    for (list, piece) in
        [("pz", "did you mean 'px'"), ("px,0", "twice"), ("px,", "empty"), ("4", "0 to 3"), ("q*", "no name matches")]
    {
        keep(names, list).refuses(3, &["--keep", piece]);
    }
}

#[test]
fn integer_names_turn_positions_off() {
    keep(r#"["2020","1","a","b"]"#, "1,2020").is(r#"{"mean":[1,0]}"#);
    keep(r#"["2020","1","a","b"]"#, "2").refuses(3, &["positions are off"]);
}

#[test]
fn values_come_typed_as_json_or_from_a_file() {
    for given in [
        "y=3,z=-1",
        "z=-1 --given 1=3",
        r#"'{"z":-1,"y":3}'"#,
        r#"<(echo '{"z":-1,"y":3}')"#,
        r#"<(echo '[{"z":-1,"y":3}]')"#,
        r"<(printf 'z;y\r\n-1;3\r\n')",
        r"<(printf ',0\nz,-1\ny,3\n')",
    ] {
        shell(&format!("gauss new --names x,y,z --cov '3,1,1;1,1,0;1,0,1' | gauss condition --given {given}"))
            .is(r#"{"names":["x"],"mean":[2],"cov":[[1]]}"#);
    }
}

#[test]
fn a_matrix_comes_typed_as_json_or_from_a_file() {
    for matrix in [
        "'1,2;3,4'",
        "'1 2; 3 4'",
        "'[[1,2],[3,4]]'",
        r"<(printf '[1,2]\n[3,4]\n')",
        r"<(printf '1 2\n3 4\n')",
        r"<(printf 'y,x\n2,1\n4,3\n')",
        r"<(printf ',0,1\n0,1,2\n1,3,4\n')",
        r#"'{"y":{"0":2,"1":4},"x":{"0":1,"1":3}}'"#,
    ] {
        shell(&format!("gauss new --mean x=1,y=10 | gauss transform --matrix {matrix}"))
            .is(r#"{"names":null,"mean":[21,43]}"#);
    }
}

#[test]
fn labels_name_the_outputs_and_must_match_the_inputs() {
    let transform = |table| shell(&format!("gauss new --mean x=1,y=10 | gauss transform --matrix <(printf '{table}')"));
    transform(r",y,x\nsum,1,1\ngap,1,-1\n").is(r#"{"names":["sum","gap"],"mean":[11,9]}"#);
    transform(r"sum,1,1\ngap,-1,1\n").is(r#"{"names":["sum","gap"],"mean":[11,9]}"#);
    transform(r"x,z\n1,1\n").refuses(3, &["--matrix", "'z'"]);
    transform(r"x\n1\n").refuses(3, &["'y' is missing"]);
    transform(r"0,1\n1,0\n").refuses(3, &["header"]);
}

#[test]
fn new_reads_what_numpy_pandas_and_r_save() {
    let pairs = [
        ("np_savetxt_mean.txt", "np_savetxt_cov.txt", "null"),
        ("pd_mean.csv", "pd_cov.csv", r#"["V","I","phi"]"#),
        ("pd_mean.json", "np_savetxt_cov.txt", r#"["V","I","phi"]"#),
        ("np_savetxt_mean.txt", "r_write_csv_cov.csv", r#"["V","I","phi"]"#),
        ("r_write_csv_mean.csv", "r_write_csv2_cov.csv", r#"["V","I","phi"]"#),
        ("r_write_csv_mean.csv", "r_write_table_cov.txt", r#"["V","I","phi"]"#),
    ];
    let cov = "[[5.15e-5,-5.4e-8,1.035e-5],[-5.4e-8,4.485e-10,-2.2975e-8],[1.035e-5,-2.2975e-8,2.828e-6]]";
    for (mean_file, cov_file, names) in pairs {
        shell(&format!("cd fixtures/exports; gauss new --mean {mean_file} --cov {cov_file}"))
            .is_near(&format!(r#"{{"names":{names},"mean":[4.999,0.019661,1.04446],"cov":{cov}}}"#), 1e-12);
    }
}

#[test]
fn new_takes_its_size_from_any_flag() {
    for (flags, wanted) in [
        ("", r#"{"mean":[0],"cov":[[1]]}"#),
        ("--mean -5 --dim 2", r#"{"mean":[-5,-5],"cov":[[1,0],[0,1]]}"#),
        ("--mean 5 --cov 1,2", r#"{"mean":[5,5],"cov":[[1,0],[0,2]]}"#),
        ("--sd 2 --corr '1,0.5;0.5,1'", r#"{"mean":[0,0],"cov":[[4,2],[2,4]]}"#),
        ("--precision 2,4", r#"{"cov":[[0.5,0],[0,0.25]]}"#),
        ("--factor 3,4", r#"{"cov":[[25]]}"#),
        ("--factor '1;2'", r#"{"cov":[[1,2],[2,4]]}"#),
        ("--names b,a --mean a=1,b=2", r#"{"names":["b","a"],"mean":[2,1]}"#),
        (r"--mean <(printf '0\n1.5\n2.5\n') --cov 1,1", r#"{"mean":[1.5,2.5]}"#),
        (r"--mean <(printf '0\n1.5\n2.5\n') --dim 3", r#"{"mean":[0,1.5,2.5]}"#),
        (r"--names a,b --cov <(printf 'b,a\n3,1\n1,2\n')", r#"{"cov":[[2,1],[1,3]]}"#),
        (r"--cov <(printf '0,1\n2.0,1.0\n1.0,2.0\n')", r#"{"names":null,"cov":[[2,1],[1,2]]}"#),
        (r"--cov <(printf ',2020,2021\n2021,1,3\n2020,2,1\n')", r#"{"names":["2020","2021"],"cov":[[2,1],[1,3]]}"#),
    ] {
        shell(&format!("gauss new {flags}")).is(wanted);
    }
    shell("gauss new --mean 1,2 --dim 3").refuses(3, &["--mean", "3 values"]);
    shell("gauss new --mean 1,2 --cov '1;2'").refuses(3, &["2×2", "2×1"]);
}

#[test]
fn a_malformed_command_line_exits_2() {
    for flags in [
        "marginal",
        "marginal --keep 0 --drop 1",
        "condition --given 3",
        "condition --given x=abc",
        "condition --given x=1,5",
        "condition --given x=nan",
        "condition --given x=1 --noise-var 1 --noise-cov 1",
        "transform --matrix '1,2;3'",
        "transform --offset 1,,2",
        "transform --linearize",
        "pdf",
        "pdf --at 1,x",
        "pdf --at 1 --fields logpfd",
        "pdf --at 1 --fields pdf,pdf",
        "pdf --at 1 --allow 1",
        "pdf --at 1 --alpha 5",
        "pdf --points -",
        "pdf --points t.csv --id a --format npy",
        "sample -n -1",
        "sample -n 1.5",
        "sample --threads 0",
        "product - -",
        "new --corr 0.5",
        "new --cov 1 --sd 1",
        "new --mean - --cov -",
        "describe --level 95",
        "compare a b --max lk=1",
        "plot -o picture.png",
    ] {
        shell(&format!("gauss {flags}")).refuses(2, &[]);
    }
}

#[test]
fn an_unreadable_file_exits_3() {
    shell("gauss sample nowhere.json").refuses(3, &["nowhere.json"]);
    shell("gauss sample fixtures").refuses(3, &["fixtures"]);
    shell("gauss new --cov nowhere.csv").refuses(3, &["--cov", "nowhere.csv"]);
}

#[test]
fn a_file_is_read_once_for_a_whole_stream() {
    let run = shell("{ gauss new; gauss new --mean 1; } | gauss transform --offset <(echo 5) --structured");
    assert_eq!(run.text(), "{\"mean\":[5.0],\"cov\":1.0}\n{\"mean\":[6.0],\"cov\":1.0}\n");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let run = shell("gauss new | gauss sample -n 1e12 | head -n 1");
    assert_eq!((run.text().lines().count(), run.err.as_str()), (1, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_exits_3() {
    for command in
        ["new", "sample <(gauss new) -n 1e5", "sample <(gauss new) --format npy", "schema", "plot <(gauss new)"]
    {
        shell(&format!("gauss {command} > /dev/full")).refuses(3, &["cannot write"]);
    }
}

#[test]
fn values_in_a_file_stay_with_the_variable_that_its_header_names() {
    let given = |file: &str| {
        shell(&format!("gauss new --names a,b | gauss condition --given <(printf '{file}') --noise-var 1"))
    };
    given(r"date,b\n2024-01-01,2\n").is(r#"{"mean":[0,1]}"#);
    given(r"b\n1\n2\n").refuses(3, &["one value of 'b'"]);
    given(r"a,b\nx,2\n").refuses(3, &["'x' is not a number"]);
    shell(r"gauss new --mean <(printf 'a,b\n5%%,2\n')").refuses(3, &["percent"]);
}

#[test]
fn a_table_in_place_of_a_spec_points_to_fit() {
    shell("gauss describe fixtures/nile.csv").refuses(3, &["volume", "gauss fit"]);
}

#[test]
fn keyed_noise_goes_to_the_positions_that_it_names() {
    for noise in [r#"var '{"1":1,"2":4}'"#, r#"sd '{"1":1,"2":2}'"#, r#"cov '{"1":1,"2":4}'"#, "cov 1=1,2=4"] {
        shell(&format!("gauss new --dim 3 | gauss condition --given 2=1,1=1 --noise-{noise}"))
            .is(r#"{"mean":[0,0.5,0.2]}"#);
    }
}

#[test]
fn a_typed_position_that_does_not_exist_is_refused() {
    shell("gauss new --dim 2 | gauss transform --offset 7=5,0=3").refuses(3, &["no position 7"]);
}

#[test]
fn a_map_may_have_notes() {
    shell(r#"gauss new --mean 2 | gauss transform --map '{"matrix":[[3]],"notes":"triple","meta":{}}'"#)
        .is(r#"{"mean":[6]}"#);
}
