//! Everything that is read or written: specs, maps, vectors and matrices, tables and reports.
//!
//! Errors here are [`anyhow`] chains that say where in which input the fault lies. They end in a
//! [`Fault`] if an option could settle it, and in the core's [`Error`](crate::Error) if that refused.

mod decimal;
mod description;
mod draws;
mod fault;
mod field;
mod grid;
mod input;
mod json;
mod number;
mod row_encoder;
mod row_writer;
mod spec;
mod table;
mod text;

pub use description::{DESCRIPTION_FIELDS, description};
pub use fault::{Cause, Fault};
pub use field::{Content, Field};
pub use grid::{Grid, GridOptions};
pub use input::Input;
pub use json::{Layout, Value};
pub use row_encoder::{RowEncoder, RowFormat};
pub use row_writer::RowWriter;
pub use spec::{Mend, Part, Parts, SCHEMA, Spec, Specs, Spread, Structure, map_value, read_map, read_step, spec_value};
pub use table::{
    Blanks, Columns, DecimalMark, Header, Orientation, RowCount, Rows, Selection, Table, TableOptions, TextCell,
};
pub use text::as_text;

pub use crate::wording::{excerpt, listed, plural, rounded};
