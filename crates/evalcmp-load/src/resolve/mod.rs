//! Resolves a path to a run: one file, a directory of shards, or one run of a series.

mod directory;
mod file;
mod history_file;
mod input;
mod listing;
mod retries;
mod series;
mod series_builder;
mod series_entry;
mod tree;

pub use input::{Input, list_sibling_files, load, load_by_system, load_bytes};
pub use listing::REPORT_MANIFEST;
pub use series::Series;
