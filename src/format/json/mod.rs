//! JSON: cutting a stream into documents, looking into one, and writing one.

mod node;
mod object;
mod row;
mod stream;
mod value;

pub use node::{Node, Shallow, boxed, describe, label, parse, quote_non_finite, series, string};
pub use object::{parse_object, parse_rows};
pub use row::plain_row;
pub use stream::{Documents, Next, Position};
pub use value::{Layout, Value, write_string};

/// The key under which R writes a row's name.
pub(super) const ROW_NAME: &str = "_row";
