//! Errors of writing and verifying a report directory.

use std::io;
use std::path::PathBuf;

use evalcmp_model::Sha256;

/// Why a report directory could not be written or verified.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The directory has files, but no manifest that says which of them may be replaced.
    #[error("cannot write {}: the directory is not empty and holds no earlier report. Choose a new or empty directory.", directory.display())]
    DirectoryNotEmpty {
        /// The report directory.
        directory: PathBuf,
    },
    /// The new report needs a path that holds a file of the user's.
    #[error("cannot write {}: the file exists and is not listed in evalcmp-report.json. Move it, or choose another directory.", path.display())]
    PathOccupied {
        /// The existing file.
        path: PathBuf,
    },
    /// An input could not be copied.
    #[error("cannot copy {} into the report: {source}. Store the inputs as snapshots instead.", path.display())]
    CopyInput {
        /// The input.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// An input changed between being loaded and being copied.
    #[error("cannot copy {} into the report: the file changed after it was read. Compare again once the evaluation has ended.", path.display())]
    InputChanged {
        /// The input.
        path: PathBuf,
    },
    /// A split or a case manifest, which can only be stored as a copy, holds a credential.
    #[error(
        "cannot copy {name} into the report: it holds a credential. Remove the credential from the file."
    )]
    CredentialInGateFile {
        /// The name of the file.
        name: String,
    },
    /// The manifest is missing or unreadable.
    #[error("cannot read {}: {source}. Give a directory that `evalcmp diff --output` wrote, unchanged.", path.display())]
    ReadManifest {
        /// The manifest.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The manifest or `diff.json` does not have the expected structure.
    #[error("cannot parse {}: {source}. Restore the file, or upgrade if a later evalcmp wrote it.", path.display())]
    Parse {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: serde_json::Error,
    },
    /// The manifest has a schema that this version cannot read.
    #[error("cannot read {}: its schema_version is {schema_version:?}, not \"evalcmp.report.v1\". Upgrade if a later evalcmp wrote it.", path.display())]
    UnsupportedSchema {
        /// The manifest.
        path: PathBuf,
        /// The value in the file.
        schema_version: String,
    },
    /// The process that wrote the report ended while it replaced the files.
    #[error("verification failed: writing {} was interrupted. Write the report again, which repairs the directory.", directory.display())]
    Interrupted {
        /// The report directory.
        directory: PathBuf,
    },
    /// A listed path is a link, or leads out of the directory.
    #[error("invalid report: {} is a link, or lies outside the report directory. A report holds only regular files.", path.display())]
    UnsafePath {
        /// The listed path.
        path: PathBuf,
    },
    /// The manifest does not list both a baseline and a current run.
    #[error("verification failed: {} lists {run_count} runs, and a comparison needs two. Compare again.", path.display())]
    MissingRuns {
        /// The manifest.
        path: PathBuf,
        /// The number of listed runs.
        run_count: usize,
    },
    /// A listed file is missing or unreadable.
    #[error("verification failed: cannot read {}: {source}. The report lists it; restore it.", path.display())]
    MissingFile {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// A stored run includes a file that the manifest does not list.
    #[error("verification failed: {} is not listed in evalcmp-report.json. Remove it.", path.display())]
    UnlistedFile {
        /// The file.
        path: PathBuf,
    },
    /// A file differs from its recorded digest.
    #[error("verification failed: {} has SHA-256 {actual}, which does not match its recorded digest. It was changed after the report was written; restore it, or compare again.", path.display())]
    DigestMismatch {
        /// The file.
        path: PathBuf,
        /// The digest of its present content.
        actual: Sha256,
    },
    /// A report differs from the one that the stored inputs produce.
    #[error("verification failed: {} has SHA-256 {actual}, but the stored inputs produce {expected}. Compare again.", path.display())]
    ReportMismatch {
        /// The report.
        path: PathBuf,
        /// The digest of the stored report.
        actual: Sha256,
        /// The digest of the recomputed report.
        expected: Sha256,
    },
    /// The findings in a report by another version differ from those that the stored inputs produce.
    #[error("verification failed: the stored inputs do not produce the findings in {}. Compare again.", path.display())]
    FindingsMismatch {
        /// The stored `diff.json`.
        path: PathBuf,
    },
    /// A report states a verdict that the stored findings contradict.
    #[error("verification failed: the verdict in {} contradicts the findings in diff.json. Compare again.", path.display())]
    InconsistentVerdict {
        /// The report.
        path: PathBuf,
    },
}
