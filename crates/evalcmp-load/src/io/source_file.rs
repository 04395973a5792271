//! A file that a run was read from.

use std::path::PathBuf;

use evalcmp_model::Source;

/// The name and digest of a file, with where its bytes can be read again.
pub(crate) struct SourceFile {
    pub(crate) source: Source,
    pub(crate) original: Original,
}

/// The bytes that a run was read from.
#[derive(Clone, Debug)]
pub enum Original {
    /// A file.
    File(PathBuf),
    /// One line of a history file.
    Line(Vec<u8>),
    /// Bytes that are not available for copying, such as those of a pipe.
    Gone,
}
