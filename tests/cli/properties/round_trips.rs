//! What is saved in any way is read as it was meant.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{list, seeded};
use crate::harness::{gauss, vector};

#[derive(Clone, Debug)]
struct Dialect {
    separator: &'static str,
    decimal: &'static str,
    line_end: &'static str,
    quote: &'static str,
    above: &'static str,
}

fn dialect() -> impl Strategy<Value = Dialect> {
    let marks =
        vec![(",", "."), (", ", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("   ", "."), (" ", ",")];
    let above = vec!["", "\u{feff}", "Bench run\n\n", "# a note, with a comma\n", "\n\n"];
    (select(marks), select(vec!["\n", "\r\n", "\r", "\n\n"]), select(vec!["", "\""]), select(above)).prop_map(
        |((separator, decimal), line_end, quote, above)| Dialect { separator, decimal, line_end, quote, above },
    )
}

fn save(rows: &[Vec<f64>], dialect: &Dialect) -> String {
    let Dialect { separator, decimal, line_end, quote, above } = dialect;
    let line =
        |cells: Vec<String>| format!("{quote}{}{quote}{line_end}", cells.join(&[*quote, separator, quote].concat()));
    let cell = |value: &f64| format!("{value:.6}").replace('.', decimal);
    let header = line((0..rows[0].len()).map(|column| format!("c{column}")).collect());
    above.replace('\n', line_end)
        + &header
        + &String::from_iter(rows.iter().map(|row| line(row.iter().map(cell).collect())))
}

fn rows() -> impl Strategy<Value = Vec<Vec<f64>>> {
    (2..5_usize).prop_flat_map(|width| vec(vec((-99_999..99_999).prop_map(|n| f64::from(n) / 64.0), width), 2..8))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_table_gives_the_same_fit_however_it_is_saved(rows in rows(), dialect in dialect()) {
        let object = |row: &Vec<f64>| {
            serde_json::Value::from_iter(row.iter().enumerate().map(|(column, &value)| (format!("c{column}"), value)))
        };
        let clean = gauss(&["fit"], serde_json::Value::from_iter(rows.iter().map(object)).to_string());
        let saved = gauss(&["fit"], save(&rows, &dialect));
        prop_assert_eq!(saved.text(), clean.text());
    }

    #[test]
    fn every_double_comes_back_unchanged(mean in vec(prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL | prop::num::f64::NEGATIVE | prop::num::f64::POSITIVE, 2..6)) {
        let spec = gauss(&["new", "--mean", &list(mean.clone()), "--cov", "0"], "");
        prop_assert_eq!(vector(&gauss(&["sample"], spec.text()).json()), mean);
    }

    #[test]
    fn any_name_comes_back_from_any_table(name in r#"[a-z=+@"',;#é ]{0,4}[a-z]"#, format in select(vec!["csv", "tsv", "json"])) {
        let spec = serde_json::json!({"names": [name, "B"], "mean": [1.5, 2], "cov": 0}).to_string();
        let table = gauss(&["sample", &spec, "-n", "2", "--format", format], "");
        gauss(&["pdf", &spec, "--points", "-", "--alpha", "0.5"], table.text()).exits(0, &[]);
    }
}
