//! Errors of reading from a git revision.

use std::io;
use std::path::PathBuf;

/// The reason that a file could not be read from a git revision.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GitError {
    /// The `git` program could not be run.
    #[error("cannot run git: {0}")]
    Spawn(#[source] io::Error),

    /// A git command failed, for example because the working directory is not in a repository.
    #[error("`git {subcommand}` failed: {stderr}")]
    CommandFailed {
        /// The name of the command.
        subcommand: &'static str,
        /// Its error output.
        stderr: String,
    },

    /// The reference does not name a commit of the repository.
    #[error("`{reference}` is not a commit of this git repository")]
    UnknownRevision {
        /// The reference as it was given.
        reference: String,
    },

    /// The baseline's path is outside the repository, so no revision can contain it.
    #[error("cannot read the baseline {} from a revision: it is not a path in the git repository", path.display())]
    BaselineOutsideRepository {
        /// The baseline's path.
        path: PathBuf,
    },

    /// The revision has no baseline at this path.
    #[error("revision `{reference}` has no baseline at {}", path.display())]
    MissingBaseline {
        /// The reference as it was given.
        reference: String,
        /// The baseline's path.
        path: PathBuf,
    },

    /// The change deletes the baseline, which would let the next change supply its own.
    #[error("the change deletes the baseline {}, which would leave the next change ungated", path.display())]
    DeletedBaseline {
        /// The baseline's path.
        path: PathBuf,
    },

    /// A setting names a file that the revision lacks, and the change under review supplies or could supply it.
    #[error("`{setting}` names {}, which revision `{reference}` does not contain", path.display())]
    MissingSettingFile {
        /// The reference as it was given.
        reference: String,
        /// The setting's key.
        setting: &'static str,
        /// The file or directory.
        path: PathBuf,
    },

    /// The path is a symbolic link that does not resolve within the revision.
    #[error("cannot read {object_name}: it is a symbolic link with no target in the revision")]
    UnresolvedLink {
        /// The commit and the path, as `COMMIT:PATH`.
        object_name: String,
    },

    /// The path is in a submodule, whose files are not part of the revision.
    #[error("cannot read {object_name}: it is in a submodule")]
    Submodule {
        /// The commit and the path, as `COMMIT:PATH`.
        object_name: String,
    },

    /// The path is not UTF-8, or has a tree entry such as `..`.
    #[error("cannot read {path:?} from a revision: the path has an unsupported name")]
    UnsupportedPath {
        /// The path.
        path: PathBuf,
    },

    /// A path could not be resolved, or a temporary copy could not be written.
    #[error("cannot access {}: {source}", path.display())]
    Io {
        /// The file or directory.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
}

impl GitError {
    /// Returns an argument for `map_err` that adds `path` to an I/O error.
    pub(crate) fn wrap_io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io {
            path: path.into(),
            source,
        }
    }
}
