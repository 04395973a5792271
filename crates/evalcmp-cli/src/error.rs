//! The error type of a command.

use std::path::{Path, PathBuf};

/// The reason that a command exits with code 2.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CliError {
    #[error(transparent)]
    Library(#[from] evalcmp::Error),
    #[error("cannot write {}: the name must end in .csv, .jsonl or .parquet", .path.display())]
    UnknownContainer { path: PathBuf },
    #[error("cannot write to standard output: {0}")]
    WriteStdout(#[source] std::io::Error),
    #[error("cannot start `--confirm-command`: {0}")]
    StartRerun(#[source] std::io::Error),
    #[error("`--confirm-command` wrote nothing to EVALCMP_OUTPUT for the {side} side ({status})")]
    MissingRerun {
        side: &'static str,
        status: std::process::ExitStatus,
    },
    #[error(
        "these files exist, and `init` overwrites none: {}; `evalcmp snapshot` renews a baseline",
        Vec::from_iter(.paths.iter().map(|path| path.display().to_string())).join(", ")
    )]
    AlreadyInitialized { paths: Vec<PathBuf> },
    #[error("`init` cannot read a pipe; save the result to the path that later runs will have")]
    InitFromPipe,
    #[error("the flags differ from the settings in {}, which `init` does not edit; put them in that file", .path.display())]
    FlagsConflictWithPolicy { path: PathBuf },
    #[error(
        "cannot write {path:?} in a CI job: the path has a control character or is not UTF-8; rename it"
    )]
    UnsupportedWorkflowPath { path: PathBuf },
    #[error(
        "`--command` holds a credential, which the CI job would publish; remove it, and give it to the job as a secret"
    )]
    CredentialInCommand,
    #[error("cannot determine the working directory: {0}")]
    WorkingDirectory(#[source] std::io::Error),
    #[error("cannot create {}: {source}; no file was created", .path.display())]
    CreateFile {
        path: PathBuf,
        source: std::io::Error,
    },
}

impl CliError {
    /// Returns an argument for `map_err` that adds `path` to an I/O error.
    pub(crate) fn wrap_create(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::CreateFile {
            path: path.to_owned(),
            source,
        }
    }
}
