//! The error that public functions return.

use std::io;
use std::path::PathBuf;

use evalcmp_diff::CompareError;
use evalcmp_load::LoadError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason that an operation has no result. A failed gate is a result, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A run could not be read.
    #[error(transparent)]
    Load(#[from] LoadError),

    /// The runs are not comparable, or the policy does not apply to them.
    #[error(transparent)]
    Compare(#[from] CompareError),

    /// The runs cannot be ranked.
    #[error(transparent)]
    Rank(#[from] evalcmp_diff::ranking::RankError),

    /// A ranking page would replace a file that is not a ranking page.
    #[error("cannot write {}: the file exists and is not a ranking page", path.display())]
    RankingPageConflict {
        /// The existing file.
        path: PathBuf,
    },

    /// A file other than a run could not be read or written.
    #[error(transparent)]
    File(#[from] super::file::FileError),

    /// A destination conflicts with an input or with another destination.
    #[error(transparent)]
    Output(#[from] super::output::OutputError),

    /// A report directory could not be written or verified.
    #[cfg(feature = "html")]
    #[error(transparent)]
    Report(#[from] super::report::ReportError),

    /// A file could not be read from the base revision.
    #[cfg(feature = "policy-file")]
    #[error(transparent)]
    Git(#[from] super::git::GitError),

    /// `leak_min_chars` is so small that ordinary words would be reported as leaks.
    #[error("`leak-min-chars` must be {minimum} or more, not {actual}")]
    LeakMinCharsTooSmall {
        /// The value that was given.
        actual: usize,
        /// The smallest valid value.
        minimum: usize,
    },

    /// Two runs were to be read from standard input.
    #[error("two runs cannot both be read from standard input")]
    StdinUsedTwice,

    /// The options name a column of results that a run in memory, or every snapshot, was read without.
    #[error(
        "a table was loaded, or saved as a snapshot, without the {setting} {column:?}. Read it again with that setting."
    )]
    UnloadedColumn {
        /// The key of the setting, such as `check-column`.
        setting: &'static str,
        /// The column that the setting names.
        column: String,
    },

    /// A policy file is not valid TOML, or one of its values has the wrong type.
    #[cfg(feature = "policy-file")]
    #[error("{}, line {line}: {}", path.display(), source.message().trim())]
    ParsePolicyFile {
        /// The policy file.
        path: PathBuf,
        /// The line number, starting at 1.
        line: usize,
        /// The cause.
        source: Box<toml::de::Error>,
    },

    /// A policy file has a key that this version does not define.
    #[cfg(feature = "policy-file")]
    #[error(
        "{}, line {line}: unknown key `{key}`. {}",
        path.display(),
        crate::suggestion::format_suggestion(key, known_keys)
    )]
    UnknownPolicyKey {
        /// The policy file.
        path: PathBuf,
        /// The line number, starting at 1.
        line: usize,
        /// The unknown key.
        key: String,
        /// The keys that are valid in the same table.
        known_keys: &'static [&'static str],
    },

    /// A setting in a policy file is out of range or requires another setting.
    #[error("{}: {source}", path.display())]
    InvalidPolicySetting {
        /// The policy file.
        path: PathBuf,
        /// The cause, which names the setting and its value.
        source: Box<CompareError>,
    },

    /// Acceptances could not be added to a policy file.
    #[cfg(feature = "policy-file")]
    #[error("cannot add acceptances to {}: {source}", path.display())]
    EditPolicyFile {
        /// The policy file.
        path: PathBuf,
        /// The TOML parser's or serializer's error.
        source: Box<dyn std::error::Error + Send + Sync>,
    },

    /// A split or a case manifest does not match its schema.
    #[error(
        r#"cannot parse {}: {source}. Expected JSON such as {{"schema_version": "{schema_version}", {example_field}}}"#,
        path.display()
    )]
    ParseGateFile {
        /// The split or the case manifest.
        path: PathBuf,
        /// The expected `schema_version`.
        schema_version: &'static str,
        /// An example of the schema's main field.
        example_field: &'static str,
        /// The cause.
        source: serde_json::Error,
    },

    /// A split or a case manifest has a missing or unexpected `schema_version`.
    #[error("{}: `schema_version` is {actual}, but must be \"{expected}\"", path.display())]
    GateFileSchemaVersion {
        /// The split or the case manifest.
        path: PathBuf,
        /// The required value.
        expected: &'static str,
        /// The file's value as JSON, which is `null` if the key is missing.
        actual: String,
    },

    /// An unfinished run was to be saved as a snapshot.
    #[error("cannot save a snapshot: the run is unfinished ({reason})")]
    UnfinishedBaseline {
        /// The reason that the run records.
        reason: String,
    },

    /// A run in which most cases have only errors was to be saved as a snapshot.
    #[error("cannot save a snapshot: {error_case_count} of {case_count} cases have only errors")]
    BaselineMostlyErrors {
        /// The number of cases with errors and no graded attempt.
        error_case_count: usize,
        /// The number of cases in the run.
        case_count: usize,
    },

    /// A snapshot could not be written to a stream.
    #[error("cannot write the snapshot: {0}")]
    WriteSnapshot(#[source] io::Error),
    /// A snapshot was to keep timing, but the run records none.
    #[error("cannot save a snapshot with timing: the run records no duration")]
    MissingTiming,
    /// Acceptances were to be pruned against an unfinished run.
    #[error(
        "cannot tell which acceptances are stale, because the current run is unfinished: {reason}"
    )]
    PruneUnfinishedRun {
        /// Why the run is unfinished.
        reason: String,
    },

    /// The filter of a history selects no case of any run.
    #[error("no run has a case that matches the history filter")]
    EmptyHistory,

    /// A history page would replace a file that is not a history page.
    #[error("cannot write {}: the file exists and is not a history page", path.display())]
    HistoryPageConflict {
        /// The existing file.
        path: PathBuf,
    },
}
