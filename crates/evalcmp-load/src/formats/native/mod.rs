//! The evalcmp format: JSON Lines with one `Record` on each line, for harnesses in any language.

mod boundaries;
mod loader;
mod memory;

pub(crate) use loader::NativeLoader;
pub use memory::load_records;
