//! Digests of JSON values that depend neither on key order nor on the spelling of numbers.
//!
//! Snapshots store these digests, so a change to the encoding needs a new snapshot version.

mod digested_value;
mod encoding;
mod large_string;
mod raw;
mod value;

pub(crate) use digested_value::DigestedValue;
pub(crate) use value::{digest_config, digest_config_without, digest_value};
