//! lm-evaluation-harness: a results file, and one samples file for each task in its directory.

mod convert;
mod decode;
mod display;
mod files;
mod fingerprint;
mod layout;
mod loader;
mod metric_value;
mod results;
mod schema;
mod settings;
mod task;

pub(crate) use self::loader::LmEvalLoader;
