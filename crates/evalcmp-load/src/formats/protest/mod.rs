//! protest's `history.jsonl`, which holds one whole run on each line.

mod convert;
mod loader;
mod schema;

pub(crate) use loader::ProtestLoader;
