//! The container and the columns of a table that is written.

use std::path::Path;

use crate::error::ColumnType;

/// A container to which a table can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableContainer {
    /// CSV in UTF-8, in which no text starts a spreadsheet formula.
    #[cfg(feature = "csv")]
    Csv,
    /// JSON Lines, with one object for each row and no key for a null cell.
    JsonLines,
    /// Parquet, compressed with Snappy.
    #[cfg(feature = "parquet")]
    Parquet,
}

impl TableContainer {
    /// Returns the container that the extension of `path` names.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            #[cfg(feature = "csv")]
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            #[cfg(feature = "parquet")]
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }
}

/// The name and the type of a column that is written. A cell of another type is written as null or as text.
pub type ColumnSpec = (&'static str, ColumnType);
