//! Formulas such as `d = x - y`, and the affine map that they give.

mod evaluate;
mod functions;
mod parse;
mod rows;
mod scope;

use std::ops::Range;
use std::str::FromStr;

use ndarray::Array2;

use crate::covariance::check_entries;
use crate::linalg::Real;
use crate::{Error, Gaussian, Map, Result, Variables};
use functions::Function;
pub use rows::RowFormulas;
use scope::Scope;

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
        tangent_map(formulas, gaussian.variables(), None)
    }

    /// The map that matches each formula's value and derivatives at the mean.
    pub fn linearized(formulas: &[Self], gaussian: &Gaussian) -> Result<Map> {
        match Self::affine(formulas, gaussian) {
            Err(Error::NotAffine { .. }) => tangent_map(formulas, gaussian.variables(), Some(gaussian)),
            affine => affine,
        }
    }
}

/// Without a point to touch, the formulas must be affine.
fn tangent_map(formulas: &[Formula], variables: &Variables, point: Option<&Gaussian>) -> Result<Map> {
    check_entries(formulas.len(), variables.count())?;
    let outputs = Variables::named(formulas.iter().map(|formula| &formula.output))?;
    let mut tangents = Vec::with_capacity(formulas.len());
    for formula in formulas {
        let scope = Scope { variables, outputs: &outputs, known: tangents.len() };
        tangents.push(formula.tangent(&scope, point, &tangents)?);
    }
    let mut matrix = Array2::zeros((formulas.len(), variables.count()));
    for (row, tangent) in tangents.iter().enumerate() {
        // Terms that cancel leave rounding, which must not become a variance.
        for (&column, slope) in
            tangent.slopes.iter().filter(|(_, slope)| slope.value.abs() > 2.0 * f64::EPSILON * slope.terms)
        {
            matrix[[row, column]] = slope.value;
        }
    }
    let map = Map::computed(
        (variables.clone(), outputs),
        matrix,
        tangents.iter().map(|tangent| tangent.value).collect(),
        None,
    )?;
    Ok(point.map(Gaussian::mean).into_iter().fold(map, Map::around))
}
