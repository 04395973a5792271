//! The report directory: the three reports, and everything needed to produce them again.

mod hashing_writer;
mod layout;
mod manifest;
mod manifest_v1;
mod rendering;
mod replacement;
mod staging;
mod stored_findings;
mod verify;
mod writer;

pub(crate) use layout::is_reserved_path;
pub(crate) use replacement::list_replaced_paths;
pub use verify::{Verified, verify};
