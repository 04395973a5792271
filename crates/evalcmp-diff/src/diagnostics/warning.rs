//! Doubts about the evidence or the policy that do not fail the gate.

use evalcmp_model::RunSide;

use super::examples::{CheckRef, Examples};
use crate::leak_scan::UnscannedFile;

/// A doubt about the evidence or the policy that does not fail the gate.
#[derive(Clone, Debug, PartialEq)]
pub enum ComparisonWarning {
    /// A loader reported a problem with an input.
    Input {
        /// The run that has the problem, or `None` if both have it.
        side: Option<RunSide>,
        /// The entry of [`Provenance::warnings`](evalcmp_model::Provenance::warnings).
        message: String,
    },
    /// Both sides have the same source, but either the policy allows that or they have no run id.
    SameRun,
    /// One run is a version 1 snapshot, whose fingerprints reveal fewer edits.
    Version1Snapshot(RunSide),
    /// `expect-commit` cannot be checked, because the current run records a tag in place of a hash.
    UnverifiableCommit {
        /// The value that the run records.
        recorded: String,
    },
    /// The policy's threshold was not applied, because the runs were already judged.
    ThresholdNotApplied {
        /// The threshold in the policy.
        requested: f64,
        /// The threshold that the runs record.
        recorded: f64,
    },
    /// The policy sets a threshold, but no verdict depends on one.
    ThresholdUnused,
    /// Nearly every score of these checks fails the default threshold, so their verdicts say little.
    ScoresBelowDefaultThreshold(Vec<String>),
    /// These patterns of the policy match no check.
    UnmatchedCheckPatterns(Vec<String>),
    /// These patterns of the policy match no case.
    UnmatchedCasePatterns(Vec<String>),
    /// These keys of the `by` setting are a stable tag of no selected case.
    UnmatchedSliceKeys(Vec<String>),
    /// Added checks have failing attempts.
    FailingAddedChecks {
        /// The number of such checks.
        check_count: usize,
    },
    /// `errors-as-failures` converted errors of the current run.
    ErrorsCountedAsFailures {
        /// The number of such attempts, over all checks.
        attempt_count: usize,
    },
    /// Checks are graded in neither run.
    UngradedChecks(Examples<CheckRef>),
    /// These held-out cases are excluded, so no release gate evaluated them.
    ExcludedHeldOutCases(Vec<String>),
    /// These cases of the manifest are excluded, so no release gate evaluated them.
    ExcludedManifestCases(Vec<String>),
    /// These cases match an entry of the regression suite, but an earlier entry takes precedence.
    ShadowedRegressionCases(Vec<String>),
    /// Case text was found in the harness.
    LeakedText {
        /// The number of occurrences.
        hit_count: usize,
    },
    /// These files of the harness could not be scanned.
    UnscannedFiles(Vec<UnscannedFile>),
    /// Cases have no text that is long enough to scan for.
    TextlessCases {
        /// The number of such cases.
        case_count: usize,
    },
}
