//! The causes of a failed gate.

use evalcmp_diff::{Diff, FailureReason};
use evalcmp_model::RunSide;
use serde::Serialize;

use crate::messages::describe_failure_reason;

/// One cause of failure.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Reason {
    /// The cause, for programs.
    code: ReasonCode,
    /// The cause, for people. Text from an input stands between backticks.
    message: String,
}

impl Reason {
    pub(super) fn new(reason: &FailureReason, diff: &Diff) -> Self {
        Self {
            code: reason.into(),
            message: describe_failure_reason(reason, diff).to_backtick_text(),
        }
    }
}

/// The cause of a failure, for programs.
#[derive(PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum ReasonCode {
    /// Some checks have a loss that is not waived.
    BlockingChanges,
    /// The baseline did not finish.
    BaselineIncomplete,
    /// The current run did not finish.
    CurrentIncomplete,
    /// Too few current cases have a baseline.
    LowOverlap,
    /// The noise-aware gate found a statistically significant decrease.
    BeyondNoise,
    /// A total break could not have been seen, and the policy requires that it could.
    ThinEvidence,
    /// Held-out cases did not gain, or their text leaked.
    Generalization,
    /// Usage grew by more than the allowed ratio.
    Cost,
    /// A case of the regression suite did not pass every attempt.
    RegressionSuite,
    /// A fail-to-pass case was not fixed, or a pass-to-pass case does not pass.
    FailToPass,
    /// Both sides have the same run id and the same results.
    SameRun,
    /// The current run was not made at the expected commit.
    UnexpectedCommit,
    /// A check is below `min-pass-rate` or `min-score`.
    BelowFloor,
    /// The interval of the paired difference is not above zero, and the policy requires that it is.
    NoImprovement,
    /// A rerun is unfinished, or lacks attempts of an undecided case.
    IncompleteRerun,
    /// A result is worse than the level that was accepted for it.
    BelowAcceptedLevel,
}

impl From<&FailureReason> for ReasonCode {
    fn from(reason: &FailureReason) -> Self {
        match reason {
            FailureReason::BlockingChanges { .. } => Self::BlockingChanges,
            FailureReason::UnfinishedRun { side, .. } => match side {
                RunSide::Baseline => Self::BaselineIncomplete,
                RunSide::Current => Self::CurrentIncomplete,
            },
            FailureReason::LowOverlap { .. } => Self::LowOverlap,
            FailureReason::BeyondNoise => Self::BeyondNoise,
            FailureReason::ThinEvidence => Self::ThinEvidence,
            FailureReason::Generalization(_) => Self::Generalization,
            FailureReason::Cost { .. } => Self::Cost,
            FailureReason::BelowFloor { .. } => Self::BelowFloor,
            FailureReason::NoImprovement => Self::NoImprovement,
            FailureReason::IncompleteRerun => Self::IncompleteRerun,
            FailureReason::BelowAcceptedLevel(_) => Self::BelowAcceptedLevel,
            FailureReason::RegressionSuite { .. } => Self::RegressionSuite,
            FailureReason::FailToPass { .. } => Self::FailToPass,
            FailureReason::SameRun { .. } => Self::SameRun,
            FailureReason::UnexpectedCommit { .. } => Self::UnexpectedCommit,
        }
    }
}
