//! Writes tables, and encodes the parts of a run that only an export holds.

mod cell_text;
#[cfg(feature = "parquet")]
mod parquet;
mod run_table;
mod schema;
mod writer;

pub(super) use cell_text::{
    parse_axes, parse_digest, parse_direction, parse_fingerprint, parse_role,
};
pub use run_table::write_run_table;
pub use schema::{ColumnSpec, TableContainer};
pub use writer::write_table;
