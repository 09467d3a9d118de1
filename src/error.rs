//! Why the core refuses an input, or finds no answer.

use std::fmt;

use crate::Variables;
use crate::wording::plural;

/// The result of an operation of the core.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A variable in a message: its name if that is known, else its position.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    position: usize,
    name: Option<String>,
}

impl From<usize> for Label {
    fn from(position: usize) -> Self {
        Self { position, name: None }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => write!(out, "'{name}'"),
            None => write!(out, "variable {}", self.position),
        }
    }
}

/// What went wrong, with the numbers that show it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Error {
    /// An input that is malformed, or that does not fit the others.
    #[error("{0}")]
    Invalid(String),
    #[error("there is no variable '{0}'; it looks like a formula")]
    NotAName(String),
    #[error("{variable} has the negative {what} {value:?}")]
    Negative { variable: Label, what: &'static str, value: f64 },
    #[error(
        "the matrix is not symmetric: for {row} and {column} it holds {below:?} and {above:?}, \
         which differ by {gap:.1e} on the correlation scale (1e-5 is allowed)"
    )]
    Asymmetric { row: Label, column: Label, below: f64, above: f64, gap: f64 },
    #[error("{constant} has variance 0, but covariance {value:?} with {other}")]
    CovarianceOfConstant { constant: Label, other: Label, value: f64 },
    #[error(
        "the matrix is not positive semidefinite: {row} and {column} have the correlation \
         {value:?}, outside -1 to 1"
    )]
    Correlation { row: Label, column: Label, value: f64 },
    #[error(
        "the matrix is not positive semidefinite: on the correlation scale it has the eigenvalue \
         {eigenvalue:.2e} (-1e-5 is allowed), and the first conflict is between {variable} and the \
         variables before it"
    )]
    Indefinite { variable: Label, eigenvalue: f64 },
    #[error("{0} variables are over the limit of 10,000 for a full matrix")]
    TooLargeForMatrix(usize),
    #[error("a {0}×{1} matrix is over the limit of 100,000,000 entries")]
    TooManyEntries(usize, usize),
    #[error("{0} variables are over the limit of 10,000,000")]
    TooManyVariables(usize),
    #[error("{rows} cannot give a covariance with ddof {ddof}: that takes more than {ddof}")]
    TooFewRows { rows: String, ddof: u64 },
    #[error("{0} variables are over the limit of 8 for a corner plot")]
    TooManyToDraw(usize),
    #[error("every variable is observed, so none is left")]
    NothingLeft,
    #[error("no spec holds every name: '{name}' is not among {others}")]
    NoCommonNames { name: String, others: String },
    #[error("{}", match taken {
        Some(name) => format!("the name '{name}' is taken, and appended variables need new names"),
        None => format!("the spec has names, so what is appended needs {} too", plural(*count, "name")),
    })]
    NeedsNewNames { count: usize, taken: Option<String> },
    #[error("the formula for '{output}' is not affine, because of `{part}`")]
    NotAffine { output: String, part: String },

    #[error(
        "the observation is impossible: the spec and the other observations fix {variable} at \
         {expected:?}, but it is given as {found:?}"
    )]
    Impossible { variable: Label, expected: f64, found: f64 },
    #[error("the supports do not meet: the specs fix {variable} at values {gap:?} apart")]
    Disjoint { variable: Label, gap: f64 },
    #[error("the exact measurements contradict each other: {0} cannot hold together with the rest")]
    Contradiction(Label),
    #[error("there is no unique solution: the column of {0} depends on the other columns, to within their rounding")]
    DependentColumns(Label),
    #[error("there is no unique solution: {unknowns} unknowns need as many measurements, not {measurements}")]
    TooFewMeasurements { measurements: usize, unknowns: usize },
    #[error("there is no unique regression: {0} is constant, or fixed by the other inputs")]
    DependentInputs(Label),
    #[error("there is no misfit to rescale by: the measurements leave 0 degrees of freedom")]
    NoDegreesOfFreedom,
    #[error("the precision is singular, so this is no density: it is flat along {0}")]
    Flat(String),
    #[error("only {} can be whitened: the others have variance 0", if *rank == 1 { "1 axis".to_owned() } else { format!("{rank} axes") })]
    FlatAxis { rank: usize },
    #[error("a {} fit of {} to {} cannot tell whether a new row is unusual", kind.name(), plural(*dim, "variable"), plural(*rows, "row"))]
    TooFewToJudge { rows: u64, dim: usize, kind: crate::Kind },
    #[error("the box has probability 0, so nothing can be drawn from it")]
    EmptyBox,
    #[error("exact draws are out of reach: {} of the proposals would be accepted", if *.0 > 0.0 { format!("only {:.0e}", .0) } else { "next to none".to_owned() })]
    LowAcceptance(f64),
    #[error("{0} were not found within the work limit")]
    NoConvergence(&'static str),
    #[error("the {what} of {variable} overflows a double")]
    Overflow { what: &'static str, variable: Label },
    #[error("the evidence overflows a double: the mismatch is over 1e154 standard deviations")]
    EvidenceOverflow,
    #[error("the variance of {0} is too small for a double")]
    Underflow(Label),
    #[error("in the formula for '{output}', `{part}` has no finite {what}")]
    NotFinite { output: String, part: String, what: &'static str },
}

impl Error {
    /// Whether the input was valid, but no answer exists.
    pub fn is_unanswerable(&self) -> bool {
        matches!(
            self,
            Self::Impossible { .. }
                | Self::Disjoint { .. }
                | Self::Contradiction(_)
                | Self::DependentColumns(_)
                | Self::TooFewMeasurements { .. }
                | Self::DependentInputs(_)
                | Self::NoDegreesOfFreedom
                | Self::Flat(_)
                | Self::TooFewToJudge { .. }
                | Self::EmptyBox
                | Self::LowAcceptance(_)
                | Self::FlatAxis { .. }
                | Self::NoConvergence(_)
                | Self::Overflow { .. }
                | Self::EvidenceOverflow
                | Self::Underflow(_)
                | Self::NotFinite { .. }
        )
    }

    /// Names the variables that the message knows only by position.
    #[must_use]
    pub fn named(mut self, variables: &Variables) -> Self {
        let labels = match &mut self {
            Self::Asymmetric { row, column, .. }
            | Self::Correlation { row, column, .. }
            | Self::CovarianceOfConstant { constant: row, other: column, .. } => vec![row, column],
            Self::Negative { variable, .. }
            | Self::Indefinite { variable, .. }
            | Self::Impossible { variable, .. }
            | Self::Disjoint { variable, .. }
            | Self::Overflow { variable, .. }
            | Self::Contradiction(variable)
            | Self::DependentColumns(variable)
            | Self::DependentInputs(variable)
            | Self::Underflow(variable) => vec![variable],
            _ => Vec::new(),
        };
        for label in labels.into_iter().filter(|label| label.name.is_none()) {
            *label = variables.label(label.position);
        }
        self
    }
}

impl Variables {
    /// How messages refer to the variable at `position`.
    pub fn label(&self, position: usize) -> Label {
        Label { position, name: self.name(position).map(str::to_owned) }
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    }};
}
pub(crate) use require;
