//! File system access: small configuration files, file locks and atomic writes.

mod atomic_write;
mod lock;
mod paths;
mod small_file;

#[cfg(feature = "policy-file")]
pub(crate) use atomic_write::update_file;
pub use atomic_write::{append_atomically, write_atomically};
#[cfg(feature = "html")]
pub(crate) use lock::LockFile;
pub(crate) use paths::resolve_path;
#[cfg(feature = "html")]
pub(crate) use paths::{TEMPORARY_PREFIX, get_parent_directory};
pub(crate) use small_file::SmallFile;
