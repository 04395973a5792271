//! One reader for each container. All of them yield batches of typed cells.

#[cfg(feature = "csv")]
mod delimited;
mod header_row;
mod json;
mod memory;
mod open;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "parquet")]
mod parquet_field;
#[cfg(feature = "parquet")]
mod parquet_levels;
#[cfg(feature = "parquet")]
mod range_index;
mod reader;
#[cfg(feature = "xlsx")]
mod xlsx;

pub(super) use json::{JsonTableReader, RECORD_ARRAY_KEYS};
pub(super) use memory::MemoryReader;
pub(super) use open::open_reader;
pub(super) use reader::{MAX_COLUMNS, TableReader};
