//! Compares two saved evaluation runs of an AI system, check by check, and says what got worse and why.
//!
//! **Missing or non-comparable evidence never looks like an improvement, and never passes unseen.**
//!
//! Two files, in any [`Format`]:
//!
//! ```no_run
//! let diff = evalcmp::compare_files("baseline.eval", "current.eval", &evalcmp::Policy::default())?;
//! print!("{}", evalcmp::summary(&diff));
//! assert!(diff.passed());
//! # Ok::<(), evalcmp::Error>(())
//! ```
//!
//! Two runs in memory. A score that sinks under a steady verdict is caught:
//!
//! ```
//! use evalcmp::{Attempt, Kind, Policy, Run, compare};
//!
//! let baseline = Run::builder().pass("greet", "exact").record("refund", "recall", Attempt::scored(true, 0.95)).finish();
//! let current = Run::builder().pass("greet", "exact").record("refund", "recall", Attempt::scored(true, 0.62)).finish();
//! let diff = compare(&baseline, &current, &Policy::default())?;
//! assert_eq!(diff.blockers()[0].kind, Kind::ScoreRegression);
//! # Ok::<(), evalcmp::CompareError>(())
//! ```
//!
//! An attempt that errors cannot raise the pass rate:
//!
//! ```
//! # use evalcmp::{Attempt, Kind, Policy, Run, compare};
//! let baseline = Run::builder().pass("refund", "exact").fail("refund", "exact").finish();
//! let current = Run::builder().pass("refund", "exact").record("refund", "exact", Attempt::error()).finish();
//! assert_eq!(compare(&baseline, &current, &Policy::default())?.changes[0].kind, Kind::LessCovered);
//! # Ok::<(), evalcmp::CompareError>(())
//! ```
//!
//! Numbers that were judged at different thresholds are not compared at all:
//!
//! ```
//! # use evalcmp::{Attempt, CompareError, Policy, Run, compare};
//! let [baseline, current] = [0.8, 0.5].map(|threshold| {
//!     let (mut run, mut policy) = (Run::builder().record("memo", "f1", Attempt::by_threshold(0.6)).finish(), Policy::default());
//!     policy.threshold = Some(threshold);
//!     policy.grade(&mut run);
//!     run
//! });
//! assert!(matches!(compare(&baseline, &current, &Policy::default()), Err(CompareError::Thresholds { .. })));
//! ```
//!
//! Nothing here prints, exits or panics on input.
//!
//! # Features
//!
//! All except `clap` are on by default. With none, runs in memory, the evalcmp format and snapshots still work.
//!
//! | Feature | Adds |
//! |---|---|
//! | `inspect`, `promptfoo`, `junit`, `protest`, `lm-eval`, `deepeval`, `pydantic-evals`, `harbor`, `swe-bench`, `evalite` | That format; `all-formats` has them all |
//! | `html` | The HTML page, the report directory and its verification |
//! | `junit-report` | Findings as JUnit XML |
//! | `policy-file` | Reading `evalcmp.toml`, also from a git revision, and recording acceptances in it |
//! | `clap` | `clap::Args` for `PartialOptions`, which gives a program the flags of the `evalcmp` command |

mod comparison;
mod config;
mod confirmation;
mod credentials;
mod error;
mod fs;
mod gate_file;
#[cfg(feature = "policy-file")]
mod git;
mod history_loading;
mod leak_scan;
mod output;
mod parallel;
mod rank_loading;
#[cfg(feature = "html")]
mod report;
#[cfg(feature = "policy-file")]
mod request;
mod result_columns;
mod run_loading;
mod run_source;
mod snapshot;
#[cfg(feature = "policy-file")]
mod suggestion;
#[cfg(feature = "table")]
pub mod table;

pub use evalcmp_diff::{
    Change, CompareError, Diff, Extras, Gate, Kind, ManifestEntryError, NothingGradedCause, Policy,
    PoolError, RerunError, SettingRequirement, compare, compare_with,
};
pub use evalcmp_load::{
    ColumnSummary, ColumnType, Format, Input, Limit, LoadError, LoadErrorCause, Location, Progress,
    Record, RunStart, TableError, TextRetention, UnknownTable, UnrecognisedContent,
    redact_credentials,
};
pub use evalcmp_model::{Attempt, Run, RunBuilder, TableMapping};

pub use self::comparison::{Comparison, compare_files};
#[cfg(feature = "policy-file")]
pub use self::config::{
    ConfigSources, PartialOptions, SettingError, prune_acceptances, record_acceptances,
};
pub use self::config::{InputStorage, Options};
#[cfg(feature = "policy-file")]
pub use self::error::GitError;
use self::error::Result;
pub use self::error::{Error, FileError, OutputError};
pub use self::fs::{append_atomically, write_atomically};
pub use self::output::OutputPlan;
#[cfg(feature = "html")]
pub use self::output::{resolve_history_page_path, resolve_ranking_page_path};
pub use self::rank_loading::rank_files;
#[cfg(feature = "policy-file")]
pub use self::request::{BaseRevision, ComparisonRequest, PreparedComparison};
pub use self::run_loading::{build_run, load};
pub use self::run_source::{LoadedRun, RunSource};
pub use self::snapshot::{
    SnapshotOptions, save_snapshot, save_snapshot_with, write_snapshot, write_snapshot_with,
};
#[cfg(feature = "html")]
pub use self::{
    error::ReportError,
    report::{Verified, verify},
};

/// The parts of a [`Run`], for a loader of another format or a harness with more to record.
pub mod model {
    pub use evalcmp_model::{
        Axis, Case, CaseBuilder, CaseFilterSyntax, CaseId, CaseKey, CaseText, Check, CheckSpec,
        Digest, Direction, Fingerprint, FingerprintMatch, FiniteF64, Grading, Group, GroupId,
        Headline, Lapse, Metric, Outcome, Paired, Provenance, Role, RunInfo, RunSide, Sha256,
        Source, Tag, Trial, VerdictSource,
    };
}

/// The parts of a [`Policy`].
pub mod policy {
    pub use evalcmp_diff::{
        Acceptance, AcceptanceRequest, AcceptanceSet, AcceptedLevel, BasePolicy, CheckRule,
        CostMetric, EditScope, FloorMeasure, NameScope, Pattern, PendingPolicyChange, RenameRule,
        SliceAcceptance, TagFilter,
    };
}

/// The parts of a [`Diff`].
pub mod findings {
    pub use evalcmp_diff::{
        AcceptedSubject, AttemptCounts, ChangeNote, ChangeSide, CheckRef, ComparisonWarning, Edit,
        Examples, Excerpt, FailureReason, GeneralizationFailure, KindCounts, LabelShift,
        LevelBreach, Loss, NotedCause, PairingNote, RunSummary, SecondStage, SecondStageOutcome,
        Shortfall, SliceDimension, SliceId, Waiver, gates, noise, summary,
    };
}

pub use evalcmp_diff::{history, overview, ranking};

/// Results as text, Markdown, HTML, JSON and JUnit.
pub mod render {
    pub use evalcmp_render::*;
}

/// The report that the command prints, without color, for a test's failure message or a log.
pub fn summary(diff: &Diff) -> String {
    render::text(&diff.into(), render::TextStyle::default())
}

/// Compiles and runs the snippets of the manual.
#[cfg(all(doctest, feature = "html"))]
#[doc = include_str!("../../../docs/library.md")]
struct ManualSnippets;
