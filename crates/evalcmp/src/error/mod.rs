//! The errors of this crate: [`Error`], and the enum for each area that it wraps.

mod file;
#[cfg(feature = "policy-file")]
mod git;
mod output;
#[cfg(feature = "html")]
mod report;
mod root;

pub use self::file::FileError;
#[cfg(feature = "policy-file")]
pub use self::git::GitError;
pub use self::output::OutputError;
#[cfg(feature = "html")]
pub use self::report::ReportError;
pub use self::root::Error;
pub(crate) use self::root::Result;
