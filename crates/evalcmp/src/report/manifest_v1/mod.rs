//! The stored form of `evalcmp-report.json`, schema `evalcmp.report.v1`.
//!
//! The serialized names are a file format. A new key needs a default, and no key is renamed or removed.

mod base_policy;
mod leak_scan;
mod policy;
mod provenance;
mod rename_rule;
mod root;
mod slice_acceptance;
#[cfg(test)]
mod tests;

pub(super) use root::{EVALCMP_VERSION, ReportManifest, SCHEMA_VERSION, StoredRun};
