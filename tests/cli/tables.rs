//! The one table reader, through `fit`.

use crate::harness::{Run, gauss, scaled_error, shell};

pub const NUMBERS: &str = r#""mean":[2,4],"cov":[[0.5,2],[2,8]]"#;

pub fn fit(table: impl AsRef<[u8]>, flags: &str) -> Run {
    gauss(&Vec::from_iter(["fit"].into_iter().chain(flags.split_whitespace())), table)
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
fn a_row_that_sums_up_is_refused_in_every_format() {
    for table in [
        ",a\nx,1\ny,2\nAll,3\n",
        ";a\nx;1\ny;2\nGesamtergebnis;3\n",
        ";a\nx;1\ny;2\nTotal général;3\n",
        r#"{"columns":["a"],"index":["x","y","Total"],"data":[[1],[2],[3]]}"#,
        r#"[{"a":1,"_row":"x"},{"a":2,"_row":"y"},{"a":3,"_row":"Sum"}]"#,
        r#"{"a":[1,2,3],"_row":["x","y","Sum"]}"#,
        ",a\nx,1\nmean,2\nmax,3\n",
        r#"{"runs":[{"a":1,"_row":"x"},{"a":2,"_row":"Average"},{"a":3,"_row":"Count"}]}"#,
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
fn a_label_that_may_be_a_name_is_data() {
    for table in [",a\naverage,1\nAnn,2\nMax,3\n", ",a\naverage,1\nmax,2\nmin-max,3\n"] {
        fit(table, "").is(r#"{"mean":[2]}"#);
    }
    // A pause must not hide from a summary that only statistics follow.
    for (first, last, column) in
        [(",a\\nx,1\\nmean,2\\nmin,1\\n", "max,3\\n", "a"), (r#"["x",1] ["mean",2] ["min",1]"#, r#"["max",3]"#, "1")]
    {
        shell(&format!("(printf '{first}'; sleep 0.2; printf '{last}') | gauss fit --keep {column}"))
            .refuses(3, &["mean", "--keep-last"]);
    }
}

#[test]
fn no_row_is_lost_as_a_comment() {
    for row in ["#11,3,", "#A12,,", "#x,NA,2"] {
        fit(format!("id,a,b\nq,1,2\n{row}\nr,3,5\n"), "--drop id --skip-missing")
            .refuses(3, &["line 3", "comment or a row"]);
    }
    for comment in ["#a note,,", "#2024-05-01 moved,,", "#NOTE! moved", "#TODO,,"] {
        fit(format!("id,a,b\nq,1,2\n{comment}\nr,3,4\n"), "--drop id").is(r#"{"mean":[2,3]}"#);
    }
    for (error, cause) in
        [("#SPILL!", "missing"), ("#N/D", "missing"), ("#YOK", "comment or a row"), ("#ДЕЛ/0!", "comment or a row")]
    {
        fit(format!("a,b\n1,2\n{error},9\n3,5\n"), "").refuses(3, &["line 3", cause]);
    }
}

#[test]
fn the_rules_of_a_drawn_table_are_no_rows() {
    for table in [
        "| a | b |\n|--:|:---|\n| 1 | 2 |\n| 3 | 4 |\n",
        "+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n| 3 | 4 |\n+---+---+\n",
        " a | b\n---+---\n 1 | 2\n 3 | 4\n",
    ] {
        fit(table, "").is(r#"{"names":["a","b"],"mean":[2,3]}"#);
    }
    let years = "| 2020 | 2021 |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n";
    fit(years, "").refuses(3, &["--header"]);
    fit(years, "--header").is(r#"{"names":["2020","2021"],"mean":[2,3]}"#);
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
