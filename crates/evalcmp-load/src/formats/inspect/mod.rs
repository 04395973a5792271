//! Inspect AI logs: `.json` files and `.eval` zip archives.

mod archive;
mod convert;
mod fingerprint;
mod loader;
mod member_reader;
mod schema;
mod seek_buffer;

pub(crate) use self::loader::InspectLoader;
