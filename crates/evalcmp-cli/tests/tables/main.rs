//! Runs the binary on tables.

mod cells;
mod comparison;
mod containers;
mod export;
mod mapping;
mod presets;
#[allow(dead_code, reason = "the `command` tests use the rest")]
#[path = "../command/support.rs"]
mod support;
