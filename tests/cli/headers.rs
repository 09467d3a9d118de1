//! Telling titles, headers and data apart.

use crate::tables::{NUMBERS, fit};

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
fn a_second_header_in_a_comment_starts_a_second_table() {
    fit("# a b\n1 2\n3 4\n\n# c d\n10 20\n", "").refuses(3, &["a second table starts at line 5"]);
}

#[test]
fn a_first_row_of_years_or_wavelengths_is_not_taken_for_data() {
    let rows = "0.5,0.25,0.5\n1.5,0.75,0.5\n".repeat(4);
    for first in ["1960,1990,2010", "400.5,402.5,404.5"] {
        fit(format!("{first}\n{rows}"), "").refuses(3, &[first, "--header"]);
        fit(format!("{first}\n{rows}"), "--header").is(r#"{"mean":[1,0.5,0.5]}"#);
    }
    fit("1850,2050\n1700,2210\n2300,1650\n", "").is(r#"{"mean":[1950,1970]}"#);
    fit("1960,1990\n1970,2000\n", "").is(r#"{"mean":[1965,1995]}"#);
    fit(String::from_iter((1..10).map(|i| format!("{i},{},{}\n", 2 * i, 3 * i))), "").is(r#"{"mean":[5,10,15]}"#);
}

#[test]
fn the_header_that_a_flag_asks_for_may_mix_text_and_numbers() {
    fit("Run,5\n\n2019,2020\n1,2\n3,4\n", "--header").is(r#"{"names":["2019","2020"]}"#);
    for title in ["", "Yields\n"] {
        fit(format!("{title}id,2020\n1,5.5\n3,7.5\n"), "--header").is(r#"{"names":["id","2020"],"mean":[2,6.5]}"#);
    }
}
