//! Formulas such as `d = x - y`, and the affine map that they give.

mod evaluate;
mod functions;
mod parse;

use std::ops::Range;
use std::str::FromStr;

use crate::covariance::check_map_size;
use crate::gaussian::ROUNDING;
use crate::linalg::{Matrix, Vector, Wide};
use crate::{Error, Gaussian, Map, Result, Variables};
use functions::Function;

/// A named formula in the variables of a Gaussian.
///
/// ```
/// use gauss::{Covariance, Formula, Gaussian};
/// use ndarray::array;
///
/// let side = Gaussian::new(array![3.0], Covariance::spherical(0.25, 1)?)?;
/// let area = side.transform(&Formula::linearized(&["area = x0^2".parse()?], &side)?)?;
/// assert_eq!((area.mean()[0], area.covariance().entry(0, 0)), (9.0, 9.0));
/// # Ok::<(), gauss::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    source: String,
    output: String,
    /// In postfix order, so that evaluation needs no recursion.
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    operation: Operation,
    /// The part of the source whose value this step gives.
    span: Range<usize>,
}

#[derive(Clone, Debug)]
enum Operation {
    Number(f64),
    Name(String),
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Call(&'static Function),
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self> {
        parse::formula(source)
    }
}

impl Formula {
    /// The map with one output for each formula. Each must be affine.
    pub fn affine(formulas: &[Self], gaussian: &Gaussian) -> Result<Map> {
        to_map(formulas, gaussian, false)
    }

    /// The map that matches each formula's value and derivatives at the mean.
    pub fn linearized(formulas: &[Self], gaussian: &Gaussian) -> Result<Map> {
        to_map(formulas, gaussian, true)
    }
}

fn to_map(formulas: &[Formula], gaussian: &Gaussian, linearize: bool) -> Result<Map> {
    check_map_size(formulas.len(), gaussian.dim())?;
    let outputs = Variables::named(formulas.iter().map(|formula| &formula.output))?;
    let mean = gaussian.mean();
    let scope = evaluate::Scope { variables: gaussian.variables(), values: &mean, outputs: &outputs };
    let mut matrix = Matrix::zeros((formulas.len(), gaussian.dim()));
    let mut offset = Vector::zeros(formulas.len());
    for (row, formula) in formulas.iter().enumerate() {
        let tangent = formula.tangent(&scope, linearize)?;
        offset[row] = tangent.value;
        for (column, slope) in tangent.slopes {
            // Terms that cancel leave rounding, which must not become a variance.
            if slope.value.size() > ROUNDING * slope.terms {
                matrix[[row, column]] = slope.value;
                offset[row] -= slope.value * Wide::from(mean[column]);
            }
        }
    }
    Map::computed((gaussian.variables().clone(), outputs), matrix, offset, None)
}
