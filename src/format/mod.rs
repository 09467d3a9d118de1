//! Everything that is read or written: specs, maps, vectors and matrices, tables and reports.
//!
//! Errors here are [`anyhow`] chains that say where in which input the fault lies, and may name the
//! flag of `gauss` that mends it. Where no answer exists, the core's [`Error`](crate::Error) is in the chain.

mod description;
mod draws;
mod grid;
mod input;
mod json;
mod number;
mod rows_out;
mod spec;
mod table;
mod text;

pub use description::{DESCRIPTION_FIELDS, description};
pub use grid::Grid;
pub use input::Input;
pub use json::{Layout, Value};
pub use rows_out::{RowEncoder, RowFormat, RowWriter};
pub use spec::{Mend, Part, Parts, SCHEMA, Spec, Specs, Spread, Structure, map_value, read_map, spec_value};
pub use table::{Columns, DecimalMark, Header, Id, RowCount, Rows, Selection, Table, TableOptions};
pub use text::as_text;

pub use crate::wording::rounded;
