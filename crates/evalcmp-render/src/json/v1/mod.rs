//! Version 1 of the JSON outputs.
//!
//! The field names of these structs are the published keys. Add keys, but never rename or remove one. The doc
//! comments of the structs of `diff.json` become the descriptions in its JSON Schema.

mod change;
mod convert;
mod diff;
mod figures;
mod gates;
mod history;
mod kind;
mod overview;
mod policy;
mod ranking;
mod reason;
mod run;
mod second_stage;
mod slices;
mod source;
mod statistics;
mod verify;

#[cfg(feature = "schema")]
pub use self::diff::build_diff_schema;
pub use self::diff::{diff, write_diff, write_diff_summary};
pub use self::history::write_history;
pub use self::overview::write_overview;
pub(crate) use self::policy::list_non_default_settings;
#[cfg(feature = "schema")]
pub use self::ranking::build_ranking_schema;
pub use self::ranking::write_ranking;
pub use self::verify::{Verification, write_verification, write_verification_error};
