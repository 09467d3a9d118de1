//! Numbers typed on the command line: `1,2,3`, `1,0;0,1` and `x=1,y=-2`.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use ndarray::Array2;

use super::{Grid, Shape, triangle};
use crate::wording::excerpt;
use crate::wording::plural;

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::typed(text, false)
    }
}

/// What stands between the brackets of `[1,0;0,1]`.
pub fn matlab_rows(text: &[u8]) -> Option<&[u8]> {
    let rows =
        text.trim_ascii().strip_suffix(b";").unwrap_or(text.trim_ascii()).strip_prefix(b"[")?.strip_suffix(b"]")?;
    Some(rows).filter(|rows| memchr::memchr3(b'[', b'"', b'{', rows).is_none() && rows.contains(&b';'))
}

impl Grid {
    /// Reads typed numbers. If a matrix would be symmetric, one triangle is enough.
    pub fn typed(text: &str, is_symmetric: bool) -> Result<Self> {
        if text.contains('=') {
            return assignments(text);
        }
        let text = matlab_rows(text.as_bytes())
            .and_then(|rows| str::from_utf8(rows).ok())
            .map_or(text, |rows| rows.trim().trim_end_matches(';'));
        let mut rows = text.split(';').map(row).collect::<Result<Vec<_>>>()?;
        let count = rows.len();
        if is_symmetric && triangle::is_triangle(&Vec::from_iter(rows.iter().map(Vec::len)), 0) {
            rows.iter_mut().for_each(|row| row.resize(count, f64::NAN));
        }
        let width = rows[0].len();
        if let Some(index) = rows.iter().position(|row| row.len() != width) {
            bail!("row {} has {}, but the first has {width}", index + 1, plural(rows[index].len(), "number"));
        }
        Ok(match (count, width) {
            (1, 1) => Self::number(rows[0][0]),
            (1, _) => Self::list(rows.concat(), None),
            shape => {
                let mut values = Array2::from_shape_vec(shape, rows.concat())?;
                triangle::mirror(&mut values, true);
                Self::new(values, Shape::Matrix)
            }
        })
    }
}

fn row(text: &str) -> Result<Vec<f64>> {
    if text.contains(',') || text.trim().is_empty() {
        text.split(',').map(number).collect()
    } else {
        text.split_whitespace().map(number).collect()
    }
}

/// A name runs to the last `=` before a number, so it may hold commas, as `theta[1,2]` does.
fn assignments(text: &str) -> Result<Grid> {
    let (mut names, mut values) = (Vec::new(), Vec::new());
    let (mut start, mut end) = (0, 0);
    for piece in text.split(',') {
        end += piece.len();
        if piece.contains('=') {
            let (name, value) = text[start..end].rsplit_once('=').unwrap_or_default();
            ensure!(!name.trim().is_empty(), "`{}` has no name before its `=`", excerpt(piece));
            values.push(number(value).with_context(|| format!("the value of '{}'", excerpt(name.trim())))?);
            names.push(name.trim().to_owned());
            start = end + 1;
        } else {
            let starts_name = number(piece).is_err() || start + piece.len() < end;
            let may_be_name = starts_name && !piece.trim().is_empty() && end < text.len();
            ensure!(may_be_name, "expected name=number, with a decimal point, but found `{}`", excerpt(piece));
        }
        end += 1;
    }
    Ok(Grid { is_typed: true, ..Grid::list(values, Some(names)) })
}

fn number(text: &str) -> Result<f64> {
    let text = text.trim();
    ensure!(!text.is_empty(), "a number is missing");
    crate::format::number::parse(text.as_bytes()).with_context(|| format!("`{}` is not a number", excerpt(text)))
}
