//! Harbor jobs: a directory with the job's `result.json` and one subdirectory for each trial.

mod convert;
mod decode;
mod fingerprint;
mod loader;
mod schema;
mod settings;
mod validity;

pub(crate) use loader::HarborLoader;
