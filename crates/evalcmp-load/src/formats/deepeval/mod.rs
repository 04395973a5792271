//! DeepEval's test-run JSON.

mod checks;
mod convert;
mod decode;
mod fingerprint;
mod images;
mod loader;
mod schema;

pub(crate) use self::loader::DeepEvalLoader;
