//! A description as aligned tables, for people to read.

use ndarray::{Array1, ArrayView2};
use unicode_width::UnicodeWidthStr;

use super::json::Value;
use crate::Variables;
use crate::wording::rounded;

type Table = Vec<Vec<String>>;

/// Lays out a report: single values, then a table of the variables, then each matrix.
pub fn as_text(report: &Value, level: f64) -> String {
    let mut sections = Sections { percent: format!("{}%", rounded(100.0 * level, 10)), ..Sections::default() };
    sections.add("", report);
    let Sections { singles, per_variable, variables, matrices, .. } = sections;
    let mut tables = vec![singles];
    if let Some(variables) = variables {
        let header = std::iter::once(String::new()).chain(per_variable.iter().map(|(title, _)| title.clone()));
        let row = |i: usize| {
            // A precise mean needs more digits than usual to show where its interval ends.
            let size =
                |title: &str| per_variable.iter().find(|(own, _)| own == title).map(|(_, values)| values[i].abs());
            let ratio = size("mean").zip(size("sd")).map_or(1.0, |(mean, sd)| mean / sd);
            let digits = ((ratio.log10() + 4.0) as usize).clamp(6, 16);
            let cells = per_variable
                .iter()
                .map(move |(title, values)| rounded(values[i], if title == "sd" { 6 } else { digits }));
            std::iter::once(label(Some(variables), i)).chain(cells).collect()
        };
        tables.push(std::iter::once(header.collect()).chain((0..variables.count()).map(row)).collect());
    }
    tables.extend(matrices);
    tables.iter().filter(|table| !table.is_empty()).map(aligned).collect::<Vec<_>>().join("\n")
}

#[derive(Default)]
struct Sections<'a> {
    percent: String,
    singles: Table,
    per_variable: Vec<(String, &'a Array1<f64>)>,
    variables: Option<&'a Variables>,
    matrices: Vec<Table>,
}

impl<'a> Sections<'a> {
    fn add(&mut self, key: &str, value: &'a Value) {
        let title = match key {
            "radius" => format!("radius {}", self.percent),
            "interval lower" => format!("{} from", self.percent),
            "interval upper" => "to".to_owned(),
            _ => key.to_owned(),
        };
        let text = match value {
            Value::Null => "none".to_owned(),
            Value::Count(count) => count.to_string(),
            Value::Number(number) => rounded(*number, 6),
            Value::Text(word) => (*word).to_owned(),
            Value::Names(variables) => Vec::from_iter(variables.names()).join(", "),
            Value::Vector(values, variables) => {
                self.variables = self.variables.or(*variables);
                return self.per_variable.push((title, values));
            }
            Value::Diagonal(all) => {
                return self.matrices.push(matrix_table(
                    title,
                    ndarray::Array2::from_diag(&ndarray::aview1(all)).view(),
                    [None; 2],
                ));
            }
            Value::Matrix(matrix, labels) => return self.matrices.push(matrix_table(title, matrix.view(), *labels)),
            Value::Object(entries) => {
                if let [columns @ .., ("rotation", Value::Matrix(rotation, labels))] = &entries[..] {
                    let mut table = matrix_table(title, rotation.view(), *labels);
                    for (key, column) in columns.iter().rev() {
                        let Value::Vector(values, _) = column else { continue };
                        let cells = [key.trim_end_matches('s').to_owned()]
                            .into_iter()
                            .chain(values.iter().map(|&x| rounded(x, 6)));
                        table.iter_mut().zip(cells).for_each(|(row, cell)| row.insert(1, cell));
                    }
                    return self.matrices.push(table);
                }
                return entries
                    .iter()
                    .for_each(|(inner, value)| self.add(format!("{key} {inner}").trim_start(), value));
            }
        };
        self.singles.push(vec![title, text]);
    }
}

fn matrix_table(title: String, matrix: ArrayView2<f64>, [rows, columns]: [Option<&Variables>; 2]) -> Table {
    let has_no_units = ["corr", "partial_corr", "axes"].contains(&title.as_str());
    let cell = |&value: &f64| {
        if has_no_units { format!("{value:.4}").replace("-0.0000", "0.0000") } else { rounded(value, 6) }
    };
    let header = std::iter::once(title.clone()).chain((0..matrix.ncols()).map(|j| label(columns, j)));
    let row = |i: usize| std::iter::once(label(rows, i)).chain(matrix.row(i).iter().map(cell)).collect();
    std::iter::once(header.collect()).chain((0..matrix.nrows()).map(row)).collect()
}

fn label(variables: Option<&Variables>, position: usize) -> String {
    let name = variables.and_then(|variables| variables.name(position));
    name.map_or_else(|| position.to_string(), |name| name.replace(char::is_control, " "))
}

/// The first column to the left, and the others to the right.
fn aligned(table: &Table) -> String {
    let width = |column: usize| table.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table[0].len()).map(width).collect();
    let mut text = String::new();
    for row in table {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.width());
            text.extend(if column == 0 { [cell, &padding, ""] } else { ["  ", &padding, cell.as_str()] });
        }
        text.push('\n');
    }
    text
}
