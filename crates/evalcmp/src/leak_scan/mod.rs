//! Scans the prompts and code under test (the harness) for the text of cases.

mod harness_files;
mod normalize;
mod scan;
mod search_patterns;

pub(crate) use scan::{scan_harness, validate_options};
