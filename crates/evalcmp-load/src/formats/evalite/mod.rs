//! The JSON file that `evalite run --outputPath` writes.

mod decode;
mod fingerprint;
mod loader;
mod schema;

pub(crate) use loader::EvaliteLoader;
