//! JSON: cutting a stream into documents, looking into one, and writing one.

mod node;
mod object;
mod stream;
mod value;

pub use node::{Node, Shallow, boxed, describe, parse, quote_non_finite, string};
pub use object::parse_object;
pub use stream::{Documents, Position};
pub use value::{Layout, Value, write_string};

/// The key under which R writes a row's name.
pub(super) const ROW_NAME: &str = "_row";
