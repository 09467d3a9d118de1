//! Tables as JSON.

use crate::harness::gauss;
use crate::tables::{NUMBERS, fit};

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
fn a_pandas_series_is_one_column() {
    fit(r#"{"name":"x","index":[4,5],"data":[1,3]}"#, "").is(r#"{"names":["x"],"mean":[2]}"#);
    fit(r#"{"0":1,"1":3}"#, "").is(r#"{"names":null,"mean":[2]}"#);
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
fn a_frame_keyed_by_numbers_twice_is_not_turned_by_guess() {
    let by_row = r#"{"0":{"0":1,"1":2},"1":{"0":3,"1":4},"2":{"0":0,"1":1}}"#;
    let distances =
        ["pdf", r#"{"names":["0","1"],"mean":[0,0],"cov":1}"#, "--points", "-", "--fields", "mahalanobis_sq"];
    gauss(&distances, by_row).refuses(3, &["--orient"]);
    gauss(&distances, r#"{"0":{"0":3},"1":{"0":4}}"#).is(r#"{"mahalanobis_sq":25}"#);
    let years = ["condition", r#"{"names":["2019","2020"],"mean":[0,0],"cov":1}"#, "--points", "-"];
    assert_eq!(gauss(&years, r#"{"2019":{"0":7,"1":7}}"#).text(), "{\"2019\":7.0,\"2020\":0.0}\n".repeat(2));
    fit(r#"{"3":{"1990":1},"5":{"1990":3}}"#, "").refuses(3, &["numbers on both levels", "--orient"]);
}

#[test]
fn the_index_of_a_table_schema_may_be_a_variable() {
    let table = r#"{"schema":{"primaryKey":["year"]},"data":[{"year":3,"x":4}]}"#;
    gauss(&["pdf", r#"{"names":["year","x"],"mean":[0,0],"cov":1}"#, "--points", "-"], table)
        .is(r#"{"mahalanobis_sq":25}"#);
}
