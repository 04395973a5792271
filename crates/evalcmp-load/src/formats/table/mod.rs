//! Tables: CSV, TSV, JSON, JSON Lines, Parquet, xlsx and rows in memory.
//!
//! A reader in `containers` yields batches of `cells`. `layout` assigns the columns to the parts of a
//! run, and `convert` decodes the batches and appends them in order. `export` writes tables.

mod cells;
mod containers;
mod convert;
mod export;
mod layout;
mod loader;

pub use cells::{Cell, TableRows};
pub use export::{ColumnSpec, TableContainer, write_run_table, write_table};
pub(crate) use loader::TableLoader;
pub use loader::load_table;
