//! The causes for which a comparison fails.

use evalcmp_model::{Metric, RunSide};

use super::level_breach::LevelBreach;

/// One cause for which the gate fails.
#[derive(Clone, Debug, PartialEq)]
pub enum FailureReason {
    /// Both sides have the same run id and the same results.
    SameRun {
        /// The id of the run.
        run_id: String,
    },
    /// The current run was not made at the expected commit.
    UnexpectedCommit {
        /// The commit that the run records.
        recorded: String,
        /// The value of `expect-commit`.
        expected: String,
    },
    /// A run did not finish.
    UnfinishedRun {
        /// The run.
        side: RunSide,
        /// The value of [`RunInfo::unfinished`](evalcmp_model::RunInfo::unfinished).
        cause: String,
    },
    /// Checks have a loss that is not waived. [`Diff::blockers`](crate::Diff::blockers) lists them.
    BlockingChanges {
        /// The number of such checks.
        change_count: usize,
    },
    /// Too few cases of the current run have a baseline.
    LowOverlap {
        /// The number of current cases that have a baseline.
        overlap_count: usize,
        /// The number of current cases.
        case_count: usize,
        /// The required fraction.
        min_overlap: f64,
    },
    /// The noise-aware gate found a decrease that noise does not explain.
    /// [`Diff::statistics`](crate::Diff::statistics) has the details.
    BeyondNoise,
    /// The noise-aware gate could not have detected a total break, and the policy requires that it could.
    ThinEvidence,
    /// The reruns lack attempts that the first stage asked for. [`Diff::second_stage`](crate::Diff::second_stage) has the details.
    IncompleteRerun,
    /// Results are worse than the levels that were accepted for them.
    BelowAcceptedLevel(Vec<LevelBreach>),
    /// The held-out cases do not show a gain that can be trusted.
    Generalization(GeneralizationFailure),
    /// Usage per attempt exceeds the limit, or is unknown.
    Cost {
        /// The metric.
        metric: Metric,
        /// The current mean divided by the baseline's, or `None` if no case is comparable.
        ratio: Option<f64>,
        /// The limit.
        max_ratio: f64,
    },
    /// Checks are below `min-pass-rate` or `min-score`. They come first in
    /// [`Gates::floors`](crate::gates::Gates::floors).
    BelowFloor {
        /// The number of failed floors.
        floor_count: usize,
    },
    /// The policy requires an improvement, and [`Gates::improvement`](crate::gates::Gates::improvement) shows none.
    NoImprovement,
    /// Cases of the regression suite did not succeed on every trial.
    RegressionSuite {
        /// The cases.
        case_ids: Vec<String>,
    },
    /// Cases did not change as the manifest expects.
    FailToPass {
        /// The fail-to-pass cases that are not shown to be fixed.
        unresolved_case_ids: Vec<String>,
        /// The pass-to-pass cases that do not pass.
        failing_case_ids: Vec<String>,
    },
}

/// Why the generalization gate fails.
#[derive(Clone, Debug, PartialEq)]
pub enum GeneralizationFailure {
    /// The harness contains text of held-out cases.
    HeldOutLeak {
        /// The number of occurrences.
        hit_count: usize,
    },
    /// The state is not [`GeneralizationState::Generalizes`].
    NotShown(GeneralizationState),
    /// The files with these paths could not be scanned.
    UnscannedFiles(Vec<String>),
    /// No file was scanned.
    NoScannedFile,
}

/// What a split shows. The first variant that applies is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeneralizationState {
    /// A held-out case has a blocking change.
    HeldOutRegressions,
    /// The held-out cases gained beyond noise.
    Generalizes,
    /// Only the tuning cases gained beyond noise.
    OverfittingSignal,
    /// The held-out cases gained, but within noise.
    HeldOutGainWithinNoise,
    /// None of the above applies.
    NoMeasurableGain,
}
