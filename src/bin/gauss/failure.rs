//! Failures: their exit status, and the flag that is the likely fix.

use std::io::{self, Write};

use clap::error::{ContextKind, ContextValue};
use gauss::format::{Cause, Fault};
use gauss::{Error, Kind};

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

/// The flag of a vector or matrix, as the context of an error. The flags for tables do not apply to it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InMatrix(pub String);

pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Failure::Usage(message.into()).into()
}

/// Explains the error, and gives the exit status.
pub fn report(error: &anyhow::Error) -> u8 {
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    let core = error.downcast_ref::<Error>();
    let of_input = error.downcast_ref::<Fault>().and_then(|fault| remedy(&fault.cause, error.is::<InMatrix>()));
    let hint = of_input.or_else(|| core.and_then(hint).map(str::to_owned)).map(|hint| format!("\nhint: {hint}"));
    note(&format!("{}{}", with_short_quotes(&format!("{error:#}")), hint.unwrap_or_default()));
    match error.downcast_ref::<Failure>() {
        Some(Failure::Check(_)) => 1,
        Some(Failure::Usage(_)) => 2,
        Some(Failure::Inaccurate(_)) => 4,
        None if core.is_some_and(Error::is_unanswerable) => 4,
        None => 3,
    }
}

/// Names can be of any length, so the middle of a long quotation is left out.
fn with_short_quotes(message: &str) -> String {
    let Some((start, quote)) =
        message.match_indices(['\'', '`']).find(|&(at, _)| !message[..at].ends_with(char::is_alphanumeric))
    else {
        return message.to_owned();
    };
    let (before, rest) = message.split_at(start + 1);
    let closes = |&(at, _): &(usize, &str)| !rest[at + 1..].starts_with(char::is_alphanumeric);
    let Some((end, _)) = rest.match_indices(quote).find(closes) else { return message.to_owned() };
    format!("{before}{}{quote}{}", shortened(&rest[..end]), with_short_quotes(&rest[end + 1..]))
}

fn shortened(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    match (text.char_indices().nth(60), text.char_indices().nth_back(30)) {
        (Some((head, _)), Some((tail, _))) if head < tail => format!("{}…{}", &text[..head], &text[tail..]),
        _ => text,
    }
}

/// Adds to clap's message what it cannot know.
pub fn with_tips(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand] {
        let Some(ContextValue::String(text)) = error.get(kind).cloned() else { continue };
        error.insert(kind, ContextValue::String(shortened(&text)));
        if ["--mean", "--sd", "--cov", "--corr", "--var", "--mu", "--sigma"].contains(&text.as_str()) {
            let tip = "`gauss new` builds a spec from flags: gauss new --mean 100 --sd 15 | gauss …";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
    }
    error
}

/// Writes to standard error. If that is closed too, the exit status still tells.
pub fn note(message: &str) {
    let _ = io::stderr().write_all(format!("gauss: {message}\n").as_bytes());
}

fn remedy(cause: &Cause, is_in_matrix: bool) -> Option<String> {
    let remedy = match cause {
        Cause::DecimalMark => "say which with --decimal comma or --decimal point",
        Cause::Format("gzip") => "unpack it in a pipe: gzip -dc FILE | gauss …",
        Cause::Format("zstd") => "unpack it in a pipe: zstd -dc FILE | gauss …",
        Cause::Format("xz") => "unpack it in a pipe: xz -dc FILE | gauss …",
        Cause::Format("bzip2") => "unpack it in a pipe: bzip2 -dc FILE | gauss …",
        Cause::Format("Parquet") => "convert it in a pipe: duckdb -csv -c \"from 'FILE'\" | gauss …",
        Cause::Format(_) => {
            "save an array as npy and a sheet as CSV, or convert the sheet in a pipe: in2csv FILE | gauss …"
        }
        Cause::NotASpec { found: "table" } => "`gauss fit` makes a spec from a table, and `gauss new` from a matrix",
        Cause::NotASpec { found: "map" } => "apply it to a spec with `gauss transform --map`",
        Cause::NotASpec { .. } => "fuse them with `gauss product`, or pick one with jq",
        _ if is_in_matrix => return None,
        Cause::Header => "say which with --header or --no-header",
        Cause::Orientation => "say what the outer keys are with --orient columns or --orient index",
        Cause::Missing => "--skip-missing leaves out such rows",
        Cause::Summary => "remove the row, or pass --keep-last if it is data",
        Cause::LateKey => {
            "give the first row every key; or leave out --append, or in `fit` name the columns with --keep"
        }
        Cause::TextColumns(columns) => {
            let flags = String::from_iter(columns.iter().take(30).map(|column| format!(",{}", shortened(column))));
            let is_plain = flags.chars().all(|c| c.is_alphanumeric() || ",._-".contains(c));
            let list =
                if is_plain { flags[1..].to_owned() } else { format!("'{}'", flags[1..].replace('\'', r"'\''")) };
            return Some(format!("leave out the columns of text with --drop {list}"));
        }
    };
    Some(remedy.to_owned())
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
            "check the entries; in a covariance, the diagonal holds variances, not standard deviations"
        }
        Error::Indefinite { .. } => {
            "correlations that were guessed or estimated in pairs can conflict; `gauss new --repair` takes the nearest valid ones"
        }
        Error::Flat(_) => "multiply it by a prior, with `gauss product`",
        Error::NotAName(_) => "a name takes no arithmetic; to observe a formula, write -e 's = x + y' --given s=3",
        Error::TooFewToJudge { kind: Kind::Full, .. } => {
            "fit more rows than there are variables, or use `gauss fit --kind diagonal`"
        }
        Error::TooFewToJudge { .. } => "fit more rows",
        Error::EmptyBox => {
            "each lower bound must lie below its upper one, and the box must meet a singular spec's support; to fix a value, use `gauss condition`"
        }
        Error::LowAcceptance(_) => "add the bounds that the others imply, bound fewer variables, or ask for fewer rows",
        Error::TooManyToDraw(_) => "pick some with --keep, or draw them all with --band",
        Error::FlatAxis { .. } => "ask for fewer --axes",
        Error::TooLargeForMatrix(_) => {
            "only independent variables and low ranks go beyond that: give `cov` as a list, pick fewer with --keep or --fields, or use --top or fit --rank"
        }
        Error::TooManyEntries(..) => "keep only the variables that matter, with --keep or `gauss marginal`",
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
