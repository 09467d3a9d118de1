//! Failures: their exit status, and the flag that is the likely fix.

use std::io::{self, Write};
use std::process::ExitCode;

use gauss::Error;

/// The failures that are not the fault of an input.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("check failed: {0}")]
    Check(String),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Inaccurate(String),
}

pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Failure::Usage(message.into()).into()
}

pub fn report(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let core = error.downcast_ref::<Error>();
    let hint = core.and_then(hint).map(|hint| format!("\nhint: {hint}"));
    note(&format!("{error:#}{}", hint.unwrap_or_default()));
    ExitCode::from(match error.downcast_ref::<Failure>() {
        Some(Failure::Check(_)) => 1,
        Some(Failure::Usage(_)) => 2,
        Some(Failure::Inaccurate(_)) => 4,
        None if core.is_some_and(Error::is_unanswerable) => 4,
        None => 3,
    })
}

/// Writes to standard error. If that is closed too, the exit status still tells.
pub fn note(message: &str) {
    let _ = io::stderr().write_all(format!("gauss: {message}\n").as_bytes());
}

/// About the most that printing correlations with two decimals can do to a matrix.
const PRINTED_ROUNDING: f64 = 0.05;
const ROUNDED: &str = "exports that are rounded to a few decimals cause this; write more digits (in R digits = NA, in pandas \
                       to_csv), or take the nearest valid matrix with `gauss new --repair`";

fn hint(error: &Error) -> Option<&'static str> {
    Some(match error {
        Error::Asymmetric { gap: excess, .. } if *excess < PRINTED_ROUNDING => ROUNDED,
        Error::Correlation { value, .. } if value.abs() - 1.0 < PRINTED_ROUNDING => ROUNDED,
        Error::Indefinite { eigenvalue, .. } if -eigenvalue < PRINTED_ROUNDING => ROUNDED,
        Error::Asymmetric { below, above, .. } if *below == 0.0 || *above == 0.0 => {
            "if this is one triangle, leave the other blank; if it is a Cholesky factor, give it as `factor`"
        }
        Error::Asymmetric { .. } | Error::Correlation { .. } | Error::CovarianceOfConstant { .. } => {
            "check the entries, and that the diagonal holds variances, not standard deviations"
        }
        Error::Indefinite { .. } => {
            "correlations that were guessed or estimated in pairs can conflict; `gauss new --repair` takes the nearest valid ones"
        }
        Error::Flat(_) => "multiply it by a prior, with `gauss product`",
        Error::FlatAxis { .. } => "ask for fewer --axes",
        Error::TooLargeForMatrix(_) => {
            "only independent variables and low ranks go beyond that: give `cov` as a list, pick fewer with --keep or --fields, or use --top or fit --rank"
        }
        Error::TooManyEntries(..) => "first keep only the variables that matter, with `gauss marginal`",
        Error::TooFewMeasurements { .. } => "leave out a column, or add measurements, such as a prior for each unknown",
        Error::TooFewRows { .. } => "give more rows, or --ddof 0 for the maximum-likelihood estimate",
        Error::NothingLeft => "`gauss pdf --at` gives the density of a whole point, and --noise-var a noisy update",
        Error::NoCommonNames { .. } => "check the spelling, or pass --union for the joint over all names",
        Error::NeedsNewNames { .. } => "give new names with --names, or before the = of each formula",
        Error::NotAffine { .. } => "--linearize propagates it to first order, with exact derivatives at the mean",
        Error::Impossible { .. } => "if the values are measurements, give their variance with --noise-var",
        Error::Disjoint { .. } | Error::Contradiction(_) => {
            "if the values are not exact, add variance with `gauss transform --noise-var`"
        }
        Error::DependentColumns(_) => "leave out a column, centre and scale the columns, or add measurements",
        Error::DependentInputs(_) => "leave it out of --on, or fit the model with `gauss solve`",
        Error::NoDegreesOfFreedom => "add measurements, or leave out --rescale",
        Error::Overflow { .. } | Error::Underflow(_) => "change the units, so that the values lie nearer to 1",
        _ => return None,
    })
}
