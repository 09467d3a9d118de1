//! Faults in an input that a caller may have a remedy for.

/// A message, and what kind of fault it tells of. It is the last link of an error's chain.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    message: String,
    /// What would have to be settled.
    pub cause: Cause,
}

/// The kinds of [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The first row could be a header or data.
    Header,
    /// A comma or a point could be the decimal mark, or something else.
    DecimalMark,
    /// JSON that is keyed twice could be by column or by row.
    Orientation,
    /// A value is missing.
    Missing,
    /// A row may sum up the others.
    Summary,
    /// These columns hold text. Each is given as a list of variables would pick it.
    TextColumns(Vec<String>),
    /// A key turns up that the first rows did not have.
    LateKey,
    /// The input is in this format, which has to be converted first.
    Format(&'static str),
    /// A table, a map or several specs stand where one spec should.
    #[allow(missing_docs, reason = "documented above")]
    NotASpec { found: &'static str },
}

impl Cause {
    pub(super) fn fault(self, message: impl Into<String>) -> anyhow::Error {
        Fault { message: message.into(), cause: self }.into()
    }
}
