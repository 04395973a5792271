//! The SWE-bench harness: a run report, and a log directory for each instance.

mod convert;
mod instance_logs;
mod layout;
mod loader;
mod schema;

pub(crate) use loader::SweBenchLoader;
