//! Statistical checks, which allow for the error of a fit and name what is at fault.

mod culprit;
mod drift;
mod predictive;

pub use culprit::Culprit;
pub use drift::{Change, Drift};
pub(crate) use predictive::Predictive;
