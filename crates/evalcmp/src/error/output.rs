//! Conflicts between the paths of one command.

use std::path::PathBuf;

/// A destination that cannot be written without losing data.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutputError {
    /// A destination is the same file as an input.
    #[error(
        "cannot write {}: it is one of the inputs ({}), which would be destroyed. Choose another path.",
        destination.display(), input.display()
    )]
    OverwritesInput {
        /// The file that would be written.
        destination: PathBuf,
        /// The input, under the path by which it is read.
        input: PathBuf,
    },
    /// The destination of a snapshot holds results, with text that a snapshot does not keep.
    #[error(
        "cannot write {}: it holds results and is not a snapshot, so they would be lost. Choose another path, or delete the file.",
        destination.display()
    )]
    OverwritesResults {
        /// The file that would be written.
        destination: PathBuf,
    },
    /// Two destinations are the same file, or one is a parent directory of the other.
    #[error(
        "cannot write {}: it conflicts with the output {}. Choose another path.",
        destination.display(), other_destination.display()
    )]
    ConflictingDestinations {
        /// The file that would be written.
        destination: PathBuf,
        /// The other file, or the report directory that writes it.
        other_destination: PathBuf,
    },
}
