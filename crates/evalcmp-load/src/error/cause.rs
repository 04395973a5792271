//! One variant for each condition under which an input is refused.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use evalcmp_model::{MergeError, text};

use super::limit::Limit;
use super::table::TableError;
use super::unrecognised::UnrecognisedContent;
use crate::format::Format;

/// A parser's message can quote the input, so it is truncated to this length.
const MAX_SOURCE_CHARS: usize = 200;

/// The cause of a [`LoadError`](super::LoadError).
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadErrorCause {
    /// The path does not exist.
    #[error("no such file or directory")]
    NotFound,
    /// The operating system could not read the path.
    #[error("{0}")]
    Io(#[source] Arc<io::Error>),
    /// Compressed data is invalid.
    #[error("the data is corrupt ({0})")]
    Corrupt(#[source] Arc<io::Error>),
    /// The file ends inside a record.
    #[error("the file ends in the middle of a record, so it is truncated")]
    Truncated,
    /// The text is not valid UTF-8.
    #[error("the text is not UTF-8")]
    InvalidUtf8,
    /// The JSON has a syntax error, or a value of the wrong type.
    #[error("{message}")]
    InvalidJson {
        /// The parser's message, with credentials redacted. Its error is not kept, because it can quote the input.
        message: String,
    },
    /// The XML is not well-formed.
    #[error("the XML is truncated or malformed ({})", text::truncate_text(&.0.to_string(), MAX_SOURCE_CHARS))]
    InvalidXml(#[source] Arc<dyn Error + Send + Sync>),
    /// A zip archive is invalid.
    #[error("the archive is truncated or corrupt ({0})")]
    InvalidArchive(#[source] Arc<dyn Error + Send + Sync>),
    /// A member of a zip archive is larger than its entry declares.
    #[error("the member is larger than its declared size of {declared_size} bytes")]
    OversizedMember {
        /// The size in the central directory.
        declared_size: u64,
    },
    /// Text follows the end of the JSON document.
    #[error("more text follows the end of the results")]
    TrailingText,
    /// A documented limit is exceeded.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// A table cannot be read.
    #[error(transparent)]
    Table(#[from] TableError),
    /// No format is detected.
    #[error("{content}")]
    Unrecognised {
        /// What the file holds instead.
        content: UnrecognisedContent,
        /// The names of the formats that this build reads.
        known_formats: Vec<&'static str>,
    },
    /// The file cannot be loaded in the explicit format, and is detected as another.
    #[error("the file's format is {detected}, not {expected}")]
    FormatMismatch {
        /// The value of the `format` setting.
        expected: Format,
        /// The detected format.
        detected: Format,
    },
    /// The file has no case when it is loaded in the explicit format.
    #[error("the file holds no {0} results")]
    NoCases(Format),
    /// A snapshot or a history file has a newer version than this build reads.
    #[error(
        "the {format} file has format version {version}, and this evalcmp reads versions up to {latest_version}"
    )]
    UnsupportedVersion {
        /// The format of the file.
        format: Format,
        /// The version of the file.
        version: u32,
        /// The latest version that this build reads.
        latest_version: u32,
    },
    /// A record of the evalcmp format has no outcome.
    #[error("the line has no outcome; its keys are {}", text::quote_list(.keys))]
    MissingOutcome {
        /// The keys of the record.
        keys: Vec<String>,
    },
    /// A record of the evalcmp format has no usable `case`.
    #[error("`case` is neither text nor a number")]
    InvalidCaseName,
    /// The first line of a file in the evalcmp format has a time that cannot be parsed.
    #[error("the `time` of `run_start` is not a date and time")]
    InvalidRunTime,
    /// A file in the evalcmp format has first lines with different ids or commits.
    #[error(
        "the file holds several runs, because its `run_start` lines differ in `id` or `commit`"
    )]
    SeveralRunStarts,
    /// A directory holds no result file.
    #[error("the directory holds no result file")]
    EmptyDirectory {
        /// The warnings that list its skipped files.
        warnings: Vec<String>,
    },
    /// A directory holds files of different formats.
    #[error(
        "the directory mixes formats: {} is {first_format} and {} is {other_format}",
        text::quote_text(.first_file),
        text::quote_text(.other_file)
    )]
    MixedFormats {
        /// The name of the first file.
        first_file: String,
        /// The format of that file.
        first_format: Format,
        /// The name of a file in another format.
        other_file: String,
        /// The format of that file.
        other_format: Format,
    },
    /// The snapshots in a directory are not shards of one run.
    #[error("{0}")]
    IncompatibleShards(#[source] Box<MergeError>),
    /// A directory holds several files of a format in which each file is a whole run.
    #[error("the directory holds several runs, because each {format} file is a whole run")]
    SeveralWholeRuns {
        /// The path of the directory.
        directory: PathBuf,
        /// The format of its files.
        format: Format,
    },
    /// Several files of a directory hold the same case.
    #[error(
        "the directory holds several runs, because these cases are in more than one file: {}",
        text::quote_list(.case_names)
    )]
    RepeatedCases {
        /// The path of the directory.
        directory: PathBuf,
        /// The names of the repeated cases.
        case_names: Vec<String>,
    },
    /// A series has too few runs for the selection.
    #[error("it holds only {}", text::format_count(*.run_count, "run"))]
    TooFewRuns {
        /// The number of runs in the series.
        run_count: usize,
    },
    /// No run of a series can be the baseline of its last run.
    #[error("no earlier run shares a suite with the last one")]
    NoBaselineRun,
    /// The `REF` of `PATH@REF` matches no run.
    #[error("no run matches {}", text::quote_text(.reference))]
    UnknownReference {
        /// The reference.
        reference: String,
    },
    /// The `REF` of `PATH@REF` matches several runs.
    #[error("{} matches the runs {}", text::quote_text(.reference), text::quote_list(.matches))]
    AmbiguousReference {
        /// The reference.
        reference: String,
        /// The matching runs, each as `~N`.
        matches: Vec<String>,
    },
    /// A snapshot has fewer or more cases than its header declares.
    #[error(
        "the snapshot has {actual} of the {expected} cases that its header counts, so it was truncated or edited"
    )]
    SnapshotCaseCount {
        /// The count in the header.
        expected: usize,
        /// The number of case lines.
        actual: usize,
    },
    /// A case of a snapshot refers to a group that its header lacks.
    #[error("the case's group is not in the header")]
    SnapshotUnknownGroup,
    /// A snapshot has another number of definition lines than its header states.
    #[error("the header counts {expected} `define` lines, but the snapshot has {actual}")]
    SnapshotDefinitionCount {
        /// The count in the header.
        expected: usize,
        /// The number of definition lines.
        actual: usize,
    },
    /// A line of a snapshot is neither a definition nor a case with its checks.
    #[error("the line lacks the key `case` or `checks`")]
    SnapshotIncompleteCase,
    /// A case of a snapshot refers to a check that no earlier line defines.
    #[error("a check is not defined in an earlier line")]
    SnapshotUnknownCheck,
    /// An attempt of a snapshot has no outcome.
    #[error("an attempt has no outcome")]
    SnapshotMissingOutcome,
    /// A zip archive has no Inspect header.
    #[error(
        "this zip archive is not an Inspect log: it has neither `header.json` nor `_journal/start.json`"
    )]
    NotInspectArchive,
    /// An Inspect log is in the chunked layout.
    #[error("this log has the chunked layout of `inspect log convert-chunked`")]
    ChunkedInspectLog,
    /// An Inspect log has no `eval` section.
    #[error("the log has no `eval` section")]
    MissingEvalSection,
    /// An Inspect log was written without its samples.
    #[error("the log holds no samples, because the run had `--no-log-samples`")]
    SamplesNotLogged,
    /// lm-eval results have no samples file.
    #[error("these results have no samples file in their directory, so cases cannot be compared")]
    MissingSamplesFile,
    /// The result of a Harbor job has no trial beside it.
    #[error("this Harbor job has no trial results, so tasks cannot be compared")]
    MissingTrialResults,
    /// A DeepEval file only links to an uploaded run.
    #[error("the file holds no test cases, only a link to an uploaded run")]
    UploadedRunLink,
    /// promptfoo rows do not identify their tests.
    #[error(
        "the rows have no `testCase` and there is no `table`, so the tests cannot be identified"
    )]
    UnidentifiedRows,
    /// A JUnit `testcase` element contains another.
    #[error("one testcase holds another")]
    NestedTestCase,
}

impl LoadErrorCause {
    /// Refuses a file of `format` that states a `version` after `latest_version`.
    pub(crate) fn check_version(
        format: Format,
        version: Option<u32>,
        latest_version: u32,
    ) -> Result<(), Self> {
        match version {
            Some(version) if version > latest_version => Err(Self::UnsupportedVersion {
                format,
                version,
                latest_version,
            }),
            _ => Ok(()),
        }
    }

    /// Returns the action that resolves the error.
    pub(super) fn format_help(&self) -> String {
        let help = match self {
            Self::NotFound => "Check the path.",
            Self::Io(_) => "Check that it can be read.",
            Self::Corrupt(_)
            | Self::InvalidJson { .. }
            | Self::TrailingText
            | Self::InvalidXml(_)
            | Self::NestedTestCase
            | Self::MissingEvalSection => {
                "Use the file as the tool wrote it, or run the evaluation again."
            }
            Self::Truncated => "Copy or download it again, or run the evaluation to completion.",
            Self::InvalidUtf8 => "Save the file as UTF-8.",
            Self::Limit(limit) => limit.get_help(),
            Self::Table(error) => error.get_help(),
            Self::Unrecognised {
                content,
                known_formats,
            } => &content.format_help(known_formats),
            Self::FormatMismatch { detected, .. } => {
                &format!("Unset `format`, or set it to `{detected}`.")
            }
            Self::NoCases(_) => "Check the path and the `format` setting.",
            Self::UnsupportedVersion { .. } => "Upgrade evalcmp.",
            Self::MissingOutcome { .. } => "Add one of `passed`, `score`, `label` and `error`.",
            Self::InvalidCaseName => "Name the case.",
            Self::InvalidRunTime => "Write it in RFC 3339, such as `2027-01-08T09:00:00Z`.",
            Self::SeveralRunStarts => "Write each run or shard to its own file.",
            Self::MissingTrialResults => {
                "Pass the job's directory, with the `result.json` of each trial in its subdirectory."
            }
            Self::EmptyDirectory { warnings } => {
                let mut sentences = warnings.clone();
                sentences
                    .push("Pass the directory that the tool wrote to, or one file.".to_owned());
                return sentences.join(" ");
            }
            Self::MixedFormats { .. } => "Pass one file, or set `format` to the format to read.",
            Self::IncompatibleShards(_) => "Keep only the files of one run in the directory.",
            Self::SeveralWholeRuns { directory, .. } | Self::RepeatedCases { directory, .. } => {
                &format!(
                    "Pass one file, or `{}@~0` for the newest run.",
                    directory.display()
                )
            }
            Self::TooFewRuns { .. } | Self::NoBaselineRun => {
                "Pass a baseline and a current run, or a history with both."
            }
            Self::UnknownReference { .. } | Self::AmbiguousReference { .. } => {
                "Use `~N` for N runs back, or the start of one run id or commit."
            }
            Self::InvalidArchive(_) | Self::OversizedMember { .. } => {
                "Copy or download it again as a binary file, or run the evaluation again."
            }
            Self::SnapshotCaseCount { .. }
            | Self::SnapshotDefinitionCount { .. }
            | Self::SnapshotIncompleteCase
            | Self::SnapshotUnknownGroup
            | Self::SnapshotUnknownCheck
            | Self::SnapshotMissingOutcome => {
                "Restore the snapshot, or save it again from the run."
            }
            Self::NotInspectArchive => "Extract it and pass the result file or the directory.",
            Self::ChunkedInspectLog => "Pass the log that it was converted from.",
            Self::SamplesNotLogged => "Run it again with samples logged.",
            Self::MissingSamplesFile => {
                "Run lm-eval with `--log_samples`, and keep the files together under the names that it gave them."
            }
            Self::UploadedRunLink => {
                "Set DEEPEVAL_RESULTS_FOLDER and pass its file, or pass `.deepeval/.latest_run_full.json`."
            }
            Self::UnidentifiedRows => "Export the run with `promptfoo eval -o results.json`.",
        };
        help.to_owned()
    }
}

impl From<io::Error> for LoadErrorCause {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, NotFound, Other, UnexpectedEof};
        let error = match error.downcast::<Limit>() {
            Ok(limit) => return limit.into(),
            Err(error) => error,
        };
        match error.kind() {
            NotFound => Self::NotFound,
            UnexpectedEof => Self::Truncated,
            InvalidData | InvalidInput | Other => Self::Corrupt(Arc::new(error)),
            _ => Self::Io(Arc::new(error)),
        }
    }
}
