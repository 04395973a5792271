//! Reads the result files of eval tools into a [`Run`](evalcmp_model::Run), and writes snapshots.
//!
//! Most programs use this through the `evalcmp` crate, which also applies the pass threshold.

// The formats share helpers, and a build with only some formats does not use them all.
#![cfg_attr(not(feature = "all-formats"), allow(dead_code, unused_imports))]

mod canonical;
mod context;
mod credentials;
mod detect;
mod error;
mod format;
mod formats;
mod io;
mod limits;
mod loaded;
mod loader;
mod metadata;
mod options;
mod own_output;
mod pipeline;
mod progress;
mod record;
mod redact;
mod registry;
mod resolve;
pub mod snapshot;
mod syntax;
mod tags;
mod tree;
mod unknown_fields;

pub use detect::holds_original_results;
pub use error::{
    ColumnSummary, ColumnType, Limit, LoadError, LoadErrorCause, Location, TableError,
    UnknownTable, UnrecognisedContent,
};
pub use format::Format;
pub use formats::native::load_records;
#[cfg(feature = "table")]
pub use formats::table::{
    Cell, ColumnSpec, TableContainer, TableRows, load_table, write_run_table, write_table,
};
pub use io::{Original, compute_file_digest, read_text};
pub use loaded::Loaded;
pub use metadata::RunMetadata;
pub use options::{LoadOptions, TextRetention};
pub use own_output::is_own_junit_report;
pub use progress::Progress;
pub use record::{Record, RunStart};
pub use redact::{Redaction, align_redactions, redact_credentials, search_bytes, search_file};
pub use resolve::{
    Input, REPORT_MANIFEST, Series, list_sibling_files, load, load_by_system, load_bytes,
};
