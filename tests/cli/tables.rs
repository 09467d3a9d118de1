//! The one table reader, through `fit`.

use crate::harness::{Run, gauss, scaled_error, shell};

const NUMBERS: &str = r#""mean":[2,4],"cov":[[0.5,2],[2,8]]"#;

fn fit(table: impl AsRef<[u8]>, flags: &str) -> Run {
    gauss(&Vec::from_iter(["fit"].into_iter().chain(flags.split_whitespace())), table)
}

#[test]
fn a_table_with_a_header_reads_the_same_however_it_is_saved() {
    for table in [
        "a,b\n1.5,2\n2.5,6\n",
        "a,b\n1.5,2\n2.5,6",
        "sep=,\r\na,b\r\n1.5,2\r\n2.5,6\r\n",
        "\u{feff}a,b\r\n1.5,2\r\n2.5,6\r\n",
        "a,b\r1.5,2\r2.5,6\r",
        "a,b\r\r\n1.5,2\r\r\n2.5,6\r\r\n",
        "a\tb\n1.5\t2\n2.5\t6\n",
        "a\tb\n1,5\t2\n2,5\t6\n",
        "a;b\n1,5;2\n2,5;6\n",
        "a;b\n1,500;2,000\n2,500;6,000\n",
        "a;b\n1.500;2.0\n2.500;6.000\n",
        "# a,b\n# exported today\n1.5,2\n2.5,6\n# a,b\n",
        "#,a,b\n7,1.5,2\n8,2.5,6\n",
        "#\ta\tb\n7\t1.5\t2\n8\t2.5\t6\n",
        "#\ta\tb\n1.5\t2\n2.5\t6\n",
        "     a  b\n0  1.5  2\n1  2.5  6\n",
        "######\n### a run ###\na,b\n1.5,2\n######\n2.5,6\n",
        "Date:,2024-05-01\nOperator:,Bo\n\na,b\n1.5,2\n2.5,6\n",
        "    a  b\n2  1.5  2\n17 2.5  6\n",
        "# a b\n1.5 2\n\n# second run\n2.5 6\n",
        "# a b,\n1.5,2,\n2.5,6,\n",
        "# a,b\n1.5,2\n\n# second run\n2.5,6\n",
        "a|b\n1.5|2\n2.5|6\n",
        "  a   b\n 1.5  2\n 2.5 \t6  \n",
        "a b\n1,5 2\n2,5 6\n",
        " a , b \n 1.5 , +2 \n 2.5e0, 6.\n",
        "\"a\", \"b\"\n\"1.5\", \"2\"\n\"2.5\", \"6\"\n",
        "a,b\n\"1,5\",2\n\"2,5\",6\n",
        "\n\na,b\n\n1.5,2\n,\n  \n2.5,6\n\n\n",
        "# a \"note, here\na,b\n# more\n1.5,2 # first\n#9,9\n2.5,6\n",
        "Bench run\n\na;b\n1,5;2\n;\n2,5;6\n",
        "Bench run;\na;b\n1,5;2\n2,5;6\n",
        "Bench run, second try\na,b\n1.5,2\n2.5,6\n",
        "Exported, 2024\na,b\n1.5,2\n2.5,6\n",
        "Report 3\nsite;north\n\na;b\n1,5;2\n2,5;6\n",
        "Results of run 3\na b\n1.5 2\n2.5 6\n",
        "\"Big\" title, with 3 cells, even\na,b\n1.5,2\n2.5,6\n",
        "sep=;\na;b\n1,5;2\n2,5;6\n",
        "a,b,\n1.5,2,\n2.5,6,\n",
        ",a,b,,\n,1.5,2,,\n,2.5,6,,\n",
        "# a,b\n1.5,2\n2.5,6\n",
        "# a b\n1.5 2\n2.5 6\n",
        "# a, b\n1.5\t2\t\n2.5\t6\t\n",
        "# a b\n1.5,2\n2.5,6\n",
        ",a,b\n0,1.5,2\n1,2.5,6\n",
        "Unnamed: 0,a,b\n0,1.5,2\n1,2.5,6\n",
        "\"\",\"a\",\"b\"\n\"1\",1.5,2\n\"2\",2.5,6\n",
        "\"a\" \"b\"\n\"r 1\" 1.5 2\n\"r 2\" 2.5 6\n",
        "a\tb\nfirst\t1.5\t2\nsecond\t2.5\t6\n",
        "{\"a\":1.5,\"b\":2}\n\n{\"b\":6,\"a\":\"2.5\"}\n",
        "[\n {\"a\": 1.5,\n  \"b\": 2},\n {\"a\": 2.5, \"b\": 6, \"_row\": \"x\"}\n]",
        r#"[["a","b"],[1.5,2],[2.5,6]]"#,
        r#"{"a":[1.5,2.5],"b":[2,6]}"#,
        r#"{"a":{"0":1.5,"1":2.5},"b":{"1":6,"0":2}}"#,
        r#"{"0":{"a":1.5,"b":2},"1":{"a":2.5,"b":6}}"#,
        r#"{"columns":["a","b"],"index":[7,8],"data":[[1.5,2],[2.5,6]]}"#,
    ] {
        fit(table, "").is(&format!(r#"{{"names":["a","b"],{NUMBERS}}}"#));
    }
}

#[test]
fn a_table_without_a_header_has_no_names() {
    for table in [
        "1.5,2\n2.5,6\n",
        "1.5, 2\n2.5, 6\n",
        "1,5;2\n2,5;6\n",
        "1,5 2,0\n2,5 6,0\n",
        "1.5\t2\t\n2.5\t6\t\n",
        "# made by hand, last night\n1.5,2\n2.5,6\n",
        "# a b\n# mm kg\n1.5 2\n2.5 6\n",
        "# Made by hand.\n1.5,2\n2.5,6\n",
        "[1.5,2]\n[2.5,6]\n",
        "[[1.5,2],[2.5,6]]",
    ] {
        fit(table, "").is(&format!(r#"{{"names":null,{NUMBERS}}}"#));
    }
}

#[test]
fn utf_16_is_read_in_either_byte_order() {
    let units = || "\u{feff}Länge\tb\r\n1,5\t2\r\n2,5\t6\r\n".encode_utf16();
    for bytes in
        [Vec::from_iter(units().flat_map(u16::to_le_bytes)), Vec::from_iter(units().flat_map(u16::to_be_bytes))]
    {
        fit(bytes, "").is(&format!(r#"{{"names":["Länge","b"],{NUMBERS}}}"#));
    }
}

#[test]
fn other_encodings_are_named_where_they_matter() {
    fit(b"L\xe4nge;b\n1;2\n2;4\n", "").refuses(3, &["UTF-8"]);
    fit(b"L\xe4nge;b\n1;2\n2;4\n", "--keep b").is(r#"{"mean":[3]}"#);
    fit(b"PK\x03\x04\x00\x00", "").refuses(3, &["not text"]);
}

#[test]
fn every_export_of_the_same_rows_gives_the_same_fit() {
    let clean = shell("gauss fit fixtures/exports/pd_points.csv");
    clean.is_near(r#"{"names":["V","I","phi"],"mean":[4.999,0.019661,1.04446]}"#, 1e-15);
    for file in ["pd_points.jsonl", "pd_points_bom_crlf.csv", "pd_points_columns.json", "np_savetxt_points_header.csv"]
    {
        assert_eq!(shell(&format!("gauss fit fixtures/exports/{file}")).text(), clean.text());
    }
    for file in ["np_savetxt_points.txt", "r_toJSON_points_matrix.json", "pd_points_unnamed.csv --header"] {
        assert_eq!(shell(&format!("gauss fit fixtures/exports/{file}")).json()["cov"], clean.json()["cov"]);
    }
}

#[test]
fn thousands_are_grouped_only_where_the_file_shows_it() {
    for table in [
        "a;b\n1.000,5;1\n2.000;2\n",
        "a,b\n\"1,000.5\",1\n\"2,000\",2\n",
        "a;b\n1\u{202f}000,5;1\n2\u{a0}000;2\n",
        "a;b\n1'000.5;1\n2'000;2\n",
    ] {
        fit(table, "").is(r#"{"mean":[1500.25,1.5]}"#);
    }
    fit("a;b\n1,5;1\n2.000;2\n", "").refuses(3, &["line 3", "--decimal"]);
    fit("a;b\n1.234;1\n987;2\n", "").refuses(3, &["line 2", "--decimal"]);
    fit("a\tb\n1,000\t1\n2,000\t2\n", "").refuses(3, &["line 2", "--decimal"]);
    fit("a\tb\n1,000\t1\n2,000\t2\n", "--decimal point").is(r#"{"mean":[1500,1.5]}"#);
    fit("a\tb\n1,000\t1\n2,000\t2\n", "--decimal comma").is(r#"{"mean":[1.5,1.5]}"#);
    fit("a\n1,5\n2\n2,5\n", "").refuses(3, &["--decimal comma"]);
    fit("a\n1,5\n2\n2,5\n", "--decimal comma").is(r#"{"names":["a"],"mean":[2]}"#);
}

#[test]
fn one_column_keeps_its_first_row() {
    fit("0\n1\n2\n", "").is(r#"{"names":null,"mean":[1]}"#);
    fit("wind speed\n1\n−3\n", "").is(r#"{"names":["wind speed"],"mean":[-1]}"#);
    fit("A title\n\nx\n1\n3\n", "").is(r#"{"names":["x"],"mean":[2]}"#);
    fit("# some note\n1\n3\n", "").is(r#"{"names":null,"mean":[2]}"#);
}

#[test]
fn an_ambiguous_first_row_names_both_flags() {
    for table in [
        "99,9O\n1,2\n3,4\n",
        "0,1\n1.5,2\n2.5,6\n",
        "id,2020\n1,2\n3,4\n",
        "9O\n1\n2\n",
        "0\n1.5\n2.5\n",
        "r1,1\nr2,2\n",
    ] {
        fit(table, "").refuses(3, &["line 1", "--header", "--no-header"]);
    }
    fit("0,1\n1.5,2\n2.5,6\n", "--header").is(&format!(r#"{{"names":["0","1"],{NUMBERS}}}"#));
    fit(",2019,2020\n0,1.5,2\n1,2.5,6\n", "").is(&format!(r#"{{"names":["2019","2020"],{NUMBERS}}}"#));
    fit("[[10,20],[1.5,2],[2.5,6]]", "--header").is(&format!(r#"{{"names":["10","20"],{NUMBERS}}}"#));
    fit(r#"[["a",1],["b",3]]"#, "--no-header --drop 0").is(r#"{"mean":[2]}"#);
    fit("0,1\n2,3\n", "--no-header").is(r#"{"mean":[1,2]}"#);
    fit("r1,1\nr2,2\n", "--no-header --drop 0").is(r#"{"mean":[1.5]}"#);
}

#[test]
fn no_row_is_dropped_or_shifted() {
    let cases: &[(&str, &[&str])] = &[
        ("a,b\n1,2\n3\n4,5\n", &["line 3", "1 cell"]),
        ("a,b\n1,2\n3,4,5\n", &["line 3", "3 cells"]),
        ("a,b\n1,2,3\n4,5,6\n", &["line 2", "3 cells"]),
        ("a,b,c\n1,2\n3,4\n", &["line 2", "2 cells"]),
        ("1,2\n3,4,5\n6,7,8\n", &["line 2"]),
        ("1\n2,3\n4,5\n", &["line 2"]),
        ("1,2\na,b\n3,4\n5,6\n", &["line 2", "'a'"]),
        ("1;2\n3,4\n5,6\n", &["line"]),
        ("a,b\nfoo,bar\n1,2\n3,4\n", &["line 2", "'foo'"]),
        ("a,b\n1,2\n3,4x\n", &["line 3, column 2 ('b')", "'4x'"]),
        ("a,b\n1,2\n#N/A,4\n", &["line 3", "missing"]),
        ("a,b\nNA,NA\n1,2\n3,4\n", &["line 2", "missing"]),
        ("NA,NA\n1,2\n3,4\n", &["line 1", "missing"]),
        (",2\n1,2\n3,4\n", &["line 1", "missing"]),
        ("a\n1\n\"\"\n2\n", &["line 3", "missing"]),
        ("a\tb\tc\n1\t\t2\n3\t4\t5\n", &["line 2", "missing"]),
        ("a,b\n1,2\n3,inf\n", &["line 3", "infinite"]),
        ("a,b\n1,2\n\"3,4\n5,6\n", &["line 3", "quote"]),
        ("a,b\n1,2\n#####,4\n", &["line 3", "too narrow"]),
        ("#####,4\n1,2\n3,4\n", &["line 1", "too narrow"]),
        ("1\n#####\n3\n", &["line 2", "too narrow"]),
        ("# a,b\n1,2\n# b,a\n2,1\n", &["line 3", "another order"]),
        ("a,b\n1,2\na,b\n2,1\n", &["line 3", "repeats the header"]),
        ("a,b\nmm,kg\n1,2\n2,1\n", &["line 2", "units"]),
        ("a,b\n1,10%\n2,20%\n", &["line 2", "percent"]),
        ("a,b\n1,2\n2,1\n\nSource: me\n", &["line 5", "`Source: me`"]),
        (",a,b\n0,1,2\n1,2,4\nTotal,3,6\n", &["line 4", "sum up"]),
        ("a,b\n1,200,5\n2,300,4\n3,400,9\n", &["line 2", "3 cells"]),
        ("a,a\n1,2\n3,4\n", &["'a' appears twice"]),
        ("a,,c\n1,2,3\n3,4,5\n", &["column 2", "no name"]),
        ("name,b\nx,2\ny,4\n", &["line 2", "--drop name"]),
        ("A title\nx\n1\n3\n", &["lines 1 and 2", "header"]),
        ("[1,2]\n[3]\n", &["line 2", "1 value"]),
        ("[[1,2],[3,true]]", &["row 2, column 2", "true"]),
        ("{\"a\":1}\n{\"a\":1,\"a\":2}\n", &["line 2", "twice"]),
        ("{\"a\":1}\n[1]\n", &["line 2"]),
        ("{\"a\":1}\n{\"a\":2\n", &["cut off"]),
        (r#"{"a":[1,2,3],"b":[1,2]}"#, &["'b'", "2 values"]),
    ];
    for (table, pieces) in cases {
        fit(table, "").refuses(3, pieces);
    }
    fit("id,b\nx,1\n#2,2\ny,3\n", "--drop id").refuses(3, &["line 3", "comment"]);
}

#[test]
fn a_table_without_rows_is_an_error() {
    for table in ["", "\n\n", "a,b\n", "# only this\n", "[]", "{}", r#"{"a":[]}"#, r#"[["a","b"]]"#] {
        fit(table, "").refuses(3, &["no rows"]);
    }
    fit("a\nNA\n", "--skip-missing").refuses(3, &["no row is left"]);
    fit("1,2\n", "").refuses(3, &["--ddof 0"]);
}

#[test]
fn missing_values_are_skipped_only_on_request() {
    for file in ["pd_points_nan.csv", "pd_points_records.json", "r_toJSON_points_na.json", "r_write_csv_points_na.csv"]
    {
        shell(&format!("gauss fit fixtures/exports/{file}")).refuses(3, &["'I'", "missing", "--skip-missing"]);
        shell(&format!("gauss fit fixtures/exports/{file} --skip-missing")).exits(0, &["skipped 1 of"]);
    }
    fit("{\"a\":1}\n{\"a\":NaN}\n{\"a\":3}", "--skip-missing").is(r#"{"mean":[2]}"#);
    fit("a,b\n1,\n3,\n5,1\n", "--keep a").is(r#"{"mean":[3]}"#);
    fit("a\n1\n2x\n3\n", "--skip-missing").refuses(3, &["'2x'"]);
    fit("g,a\nq,1\n,2\nq,\nq,3\n", "--by g --skip-missing").exits(0, &["skipped 2 of 4"]);
}

#[test]
fn text_in_other_columns_is_left_alone() {
    let table = "note,b,a\n\"two\nlines, \"\"quoted\"\"\",2,1.5\n5\" pipe; x|y,6,2.5\n";
    fit(table, "--keep a,b").is(&format!(r#"{{"names":["a","b"],{NUMBERS}}}"#));
}

#[test]
fn a_bad_cell_far_in_has_its_line_on_any_thread_count() {
    let rows = "\"x\ny\",1.25,2.5\n\n".repeat(100_000);
    for threads in ["1", "2"] {
        fit(format!("id,a,b\n{rows}z,1,oops\n{rows}z,worse,1\n"), &format!("--drop id --threads {threads}"))
            .refuses(3, &["line 300002, column 3 ('b')", "oops"]);
    }
    let lines = "{\"a\":1.25}\n".repeat(100_000);
    fit(format!("{lines}{{\"a\":null}}\n{lines}"), "").refuses(3, &["line 100001"]);
    fit(format!("{lines}{{\"a\":1,\"late\":2}}\n"), "").refuses(3, &["line 100001", "'late'"]);
}

#[test]
fn the_kinds_and_divisors_are_as_stated() {
    let table = "1.5,2\n2.5,6\n";
    fit(table, "--kind diagonal --ddof 0").is(r#"{"cov":[[0.25,0],[0,4]]}"#);
    fit(table, "--kind spherical").is(r#"{"cov":[[4.25,0],[0,4.25]]}"#);
    fit(table, "--of-mean --keep 1,0").is(r#"{"mean":[4,2],"cov":[[4,1],[1,0.25]]}"#);
}

/// The numbers 0 to n − 1 have the variance n (n + 1) / 12.
#[test]
fn a_large_offset_costs_no_digits_on_either_side_of_a_block() {
    for count in [4_u32, 256, 257, 100_000] {
        let table =
            String::from_iter((0..count).map(|i| format!("{},{},7.1\n", 1_000_000_000 + i, -2.0 * f64::from(i))));
        let (middle, variance) = (f64::from(count - 1) / 2.0, f64::from(count) * f64::from(count + 1) / 12.0);
        let cov = [[variance, -2.0 * variance, 0.0], [-2.0 * variance, 4.0 * variance, 0.0], [0.0; 3]];
        let wanted = serde_json::json!({"mean": [1e9 + middle, -2.0 * middle, 7.1], "cov": cov});
        assert!(scaled_error(&fit(table, "").json(), &wanted) <= 1e-15, "{count} rows");
    }
}

#[test]
fn unusual_json_rows_among_usual_ones_keep_their_columns() {
    let usual = r#"{"a":1.5,"note":"x","b":2}"#;
    for row in [r#"{"b":6,"note":"x","a":2.5}"#, r#"{"a":2.5,"note":"\",\"b\":9}","b":6}"#, r#"{"a":2.5,"b":"6"}"#] {
        fit(format!("{usual}\n{row}\n"), "--drop note").is(&format!("{{{NUMBERS}}}"));
    }
    for row in [r#"{"a":2.5,"note":"x"}"#, r#"{"a":2.5,"note":"x","b":6,"b":7}"#, r#"{"a":2.5,"note":"x","b":1e999}"#] {
        fit(format!("{usual}\n{row}\n"), "--drop note").refuses(3, &["line 2"]);
    }
}

#[test]
fn a_row_that_sums_up_is_refused_in_every_format() {
    for table in [
        ",a\nx,1\ny,2\nAll,3\n",
        ";a\nx;1\ny;2\nGesamtergebnis;3\n",
        ";a\nx;1\ny;2\nTotal général;3\n",
        r#"{"columns":["a"],"index":["x","y","Total"],"data":[[1],[2],[3]]}"#,
        r#"[{"a":1,"_row":"x"},{"a":2,"_row":"y"},{"a":3,"_row":"Sum"}]"#,
    ] {
        fit(table, "").refuses(3, &["--keep-last"]);
        fit(table, "--keep-last").is(r#"{"mean":[2]}"#);
    }
}

#[test]
fn what_could_be_read_in_two_ways_names_its_flag() {
    let keyed = r#"{"a":{"p":1,"q":3},"b":{"p":5,"q":9}}"#;
    fit(keyed, "").refuses(3, &["--orient columns", "--orient index"]);
    fit(keyed, "--orient columns").is(r#"{"names":["a","b"],"mean":[2,7]}"#);
    fit(keyed, "--orient index").is(r#"{"names":["p","q"],"mean":[3,6]}"#);
    fit("a,n,b,m\n1,x,2,y\n2,z,3,w\n", "").refuses(3, &["--drop n,m"]);
    fit("a,b\n1,2\n2,1\n\nc,d,e\n1,2,3\n", "").refuses(3, &["second table", "line 5"]);
    fit(b"\x1f\x8b\x08\x00", "").refuses(3, &["gzip -dc"]);
    fit("// rows\n{\"a\":1}\n", "").refuses(3, &["above JSON"]);
    fit("a,b\n-,kg\n1,2\n2,1\n", "").refuses(3, &["line 2", "units"]);
}

#[test]
fn more_forms_of_a_table_give_its_rows() {
    for rows in ["\"1.5\",\"-12\"\n\"2.5\",\"1,012\"\n", "1,500;-12\n\"2,5\";1.012,0\n"] {
        fit(rows.repeat(20), "--no-header").is(r#"{"mean":[2,500]}"#);
    }
    fit(format!("a;b\n1,5{};1\n2,5;2\n", "0".repeat(200)), "").is(r#"{"mean":[2,1.5]}"#);
    fit("7;18,25;-21\n-5;0;11,5\n1;2,75;-2\n", "").is_near(r#"{"mean":[1,7,-3.8333333333333335]}"#, 1e-15);
    fit("[1,2,6]", "").is(r#"{"mean":[3]}"#);
    fit("a\n1\n-999.0\n3\ngone\n", "--na -999 --na gone --skip-missing").is(r#"{"mean":[2]}"#);
    fit("id,a\npart #4,1\npart #5,3\n", "--drop id").is(r#"{"mean":[2]}"#);
    fit("a,b,c,d\n1,2,3,4\n2,1,5,0\n", "--keep c --keep a").is(r#"{"names":["c","a"]}"#);
}

#[test]
fn a_message_quotes_little_of_the_input() {
    let long = "n".repeat(5000);
    for run in [
        fit(format!("{long},{long}\n1,2\n"), ""),
        fit(format!("a\n1\n{long}\n"), ""),
        fit("a\n1\n", &format!("--keep {long}")),
    ] {
        assert!(run.exits(3, &[]).err.matches('n').count() < 220, "{run}");
    }
}

#[test]
fn the_lines_of_a_quoted_cell_are_neither_comments_nor_rows() {
    let long = format!("x,note\n{}", "1,\"a\n# b\"\n3,\"\"\"\n#\"\n".repeat(30_000));
    gauss(&["fit", "--drop", "note", "--ddof", "0"], long).is_near(r#"{"mean":[2],"cov":[[1]]}"#, 1e-14);
    let tabs = "\"x\"\t\"note\"\n1\t\"b, c\"\n2\t\"1,2\n3,4\n\"\n";
    gauss(&["fit", "--drop", "note"], tabs).is_near(r#"{"mean":[1.5],"cov":[[0.5]]}"#, 0.0);
}

#[test]
fn other_separators_in_notes_do_not_split_the_rows() {
    for table in [
        "lots,x\nA1;B2,1\nA4;7,2\nB5;6,3\n",
        "x\tcity\tlots\n1\tParis, France\tok\n2\tok\tok\n3\tok\t1,2\n",
        "name,x\na; b,1\nsee 1; 2,3\n",
        "id\tx\tnote\n1\t1\t5\n\t3\t7 8\n",
        "id\tx\n12\t1\nlot 4\t2\n13\t3\n",
        "sep=,\na;b,x\n1;2,1\n3;4,3\n",
    ] {
        fit(table, "--keep x").is(r#"{"names":["x"],"mean":[2]}"#);
    }
    fit("Run 3, lab 2\nid;w, kg\na;3,5\nb;11,5\n", "--drop 0").is(r#"{"names":["w, kg"],"mean":[7.5]}"#);
    fit("id;w, kg\na;3,5\nb;11,5\nc,5\n", "--drop 0").refuses(3, &["line 4"]);
    fit("name,x,n\nbaz,3,a\n#12,1,\"first\nq,5,second\"\n", "--keep x").refuses(3, &["line 3", "a comment or a row"]);
}

#[test]
fn a_pandas_series_is_one_column() {
    fit(r#"{"name":"x","index":[4,5],"data":[1,3]}"#, "").is(r#"{"names":["x"],"mean":[2]}"#);
    fit(r#"{"0":1,"1":3}"#, "").is(r#"{"names":null,"mean":[2]}"#);
}

#[test]
fn a_second_header_in_a_comment_starts_a_second_table() {
    fit("# a b\n1 2\n3 4\n\n# c d\n10 20\n", "").refuses(3, &["a second table starts at line 5"]);
}

#[test]
fn a_column_of_text_is_named_even_if_it_starts_with_a_blank() {
    for first_row in ["1,q,", "1,,"] {
        fit(format!("a,b,c\n{first_row}\n2,r,k\n3,s,k\n"), "").refuses(3, &["--drop b,c"]);
    }
}

#[test]
fn a_summary_may_have_a_note_or_another_language() {
    for (label, below) in [("Total (n=2)", ""), ("Total (n=2)", "s,4\n"), ("Moyenne", ""), ("ИТОГО", ""), ("Итого", "")]
    {
        fit(format!("n,a\nq,1\nr,2\n{label},3\n{below}"), "--drop n").refuses(3, &[label, "--keep-last"]);
    }
}

#[test]
fn any_json_value_may_stand_in_an_unused_column_but_only_a_number_in_a_used_one() {
    let table =
        |note: &str, b: &str| format!("{{\"a\":1.5,\"note\":0,\"b\":2}}\n{{\"a\":2.5,\"note\":{note},\"b\":{b}}}\n");
    for note in ["true", r#"{"b":[1,"}"]}"#, r#""2024\/01 \u00fc""#, r#""ü""#] {
        fit(table(note, "6"), "--drop note").is(&format!("{{{NUMBERS}}}"));
        fit(table("0", note), "--drop note --skip-missing").refuses(3, &["not a number"]);
    }
    for note in ["tru", "+1", "[1,]", r#""\x""#] {
        fit(table(note, "6"), "--drop note").refuses(3, &["invalid JSON"]);
    }
    fit(table(r#""Total g\u00e9n\u00e9ral""#, "6"), "--drop note").refuses(3, &["--keep-last"]);
}

#[test]
fn a_column_of_versions_does_not_make_thousands_a_fraction() {
    let table = "x;amount;version\n1,5;1.200;1.10\n2,5;950;1.2\n3,5;2.400,5;2\n";
    gauss(&["fit", "--drop", "version"], table).refuses(3, &["1.200", "--decimal"]);
}

#[test]
fn columns_are_picked_in_any_letter_case() {
    let table = "Run,Mass,mass,Length\na,1,5,2\nb,3,7,4\n";
    gauss(&["fit", "--keep", "length,1"], table).is(r#"{"names":["Length","Mass"],"mean":[3,2]}"#);
    gauss(&["fit", "--drop", "RUN,mass"], table).is(r#"{"names":["Mass","Length"]}"#);
    gauss(&["fit", "--keep", "MASS"], table).refuses(3, &["MASS"]);
}

#[test]
fn a_first_row_of_years_or_wavelengths_is_not_taken_for_data() {
    let rows = "0.5,0.25,0.5\n1.5,0.75,0.5\n".repeat(4);
    for first in ["1960,1990,2010", "400.5,402.5,404.5"] {
        fit(format!("{first}\n{rows}"), "").refuses(3, &[first, "--header"]);
        fit(format!("{first}\n{rows}"), "--header").is(r#"{"mean":[1,0.5,0.5]}"#);
    }
    fit("1960,1990\n1970,2000\n", "").is(r#"{"mean":[1965,1995]}"#);
    fit(String::from_iter((1..10).map(|i| format!("{i},{},{}\n", 2 * i, 3 * i))), "").is(r#"{"mean":[5,10,15]}"#);
}

#[test]
fn a_frame_keyed_by_numbers_twice_goes_by_the_size_of_the_spec() {
    let by_row = r#"{"0":{"0":1,"1":2},"1":{"0":3,"1":4},"2":{"0":0,"1":1}}"#;
    let distances =
        ["pdf", r#"{"names":["0","1"],"mean":[0,0],"cov":1}"#, "--points", "-", "--fields", "mahalanobis_sq"];
    assert_eq!(gauss(&distances, by_row).documents().len(), 3);
    fit(r#"{"3":{"1990":1},"5":{"1990":3}}"#, "").refuses(3, &["numbers on both levels", "--orient"]);
}

#[test]
fn the_index_of_a_table_schema_may_be_a_variable() {
    let table = r#"{"schema":{"primaryKey":["year"]},"data":[{"year":3,"x":4}]}"#;
    gauss(&["pdf", r#"{"names":["year","x"],"mean":[0,0],"cov":1}"#, "--points", "-"], table)
        .is(r#"{"mahalanobis_sq":25}"#);
}

#[test]
fn the_header_that_a_flag_asks_for_may_mix_text_and_numbers() {
    for title in ["", "Yields\n"] {
        fit(format!("{title}id,2020\n1,5.5\n3,7.5\n"), "--header").is(r#"{"names":["id","2020"],"mean":[2,6.5]}"#);
    }
}
