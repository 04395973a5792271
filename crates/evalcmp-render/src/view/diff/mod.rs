//! The view of a comparison. Each module but `report` builds one or two sections.

mod attributes;
mod findings;
mod generalization;
mod inputs;
mod policy;
mod report;
mod requirements;
mod runs;
mod scores;
pub(super) mod slices;
mod statistics;
mod suites;
mod summary;
mod usage;
mod warnings;
