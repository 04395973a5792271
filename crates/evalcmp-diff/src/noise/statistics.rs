//! The result of the noise-aware gate.

use crate::diagnostics::{FailureReason, NamedCheck};
use crate::pairing::CaseIndex;
use crate::stats::gate::{GateDecision, PowerEstimate};
use crate::summary::SliceFigures;

/// What the noise-aware gate found. The slices that it names are in [`Diff::slices`](crate::Diff::slices).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The result of the tests alone. Missing or modified evidence can fail the gate whatever this is.
    pub verdict: Verdict,
    /// The requested false-alarm rate.
    pub alpha: f64,
    /// The p-value and the level of each test.
    pub tests: GateDecision,
    /// After a failure, the checks that broke, strongest evidence first.
    pub named_checks: Vec<NamedCheck>,
    /// After a failure that names no check and no slice, the checks with the clearest decreases.
    pub suspected_checks: Vec<NamedCheck>,
    /// After a failure, a decrease that is spread over the cases outside the named slices.
    pub broad_drop: Option<BroadDrop>,
    /// The statistic of the harm test: passes lost, plus one for each halving of a case's p-value.
    pub harm: f64,
    /// The mean of `harm` if nothing changed.
    pub expected_harm: f64,
    /// The number of cases whose mean decreased.
    pub decreased_case_count: usize,
    /// The number of cases whose mean increased.
    pub increased_case_count: usize,
    /// The number of verdicts and scores that were tested, constant ones included.
    pub column_count: usize,
    /// What the comparison could have detected.
    pub power: PowerEstimate,
    /// The digests of the pooled runs.
    pub pooled: Vec<String>,
    /// The rerun that would decide the remaining decreases. It is `None` after a failure.
    pub confirmation: Option<Confirmation>,
}

/// The result of the statistical tests alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Some test found a decrease that noise does not explain.
    Fail,
    /// No test did, and a total break of one check would have been detected.
    Pass,
    /// No test did, but a total break of some check could not have been detected.
    Inconclusive,
}

/// A decrease in the mean of all cases outside the named slices.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BroadDrop {
    /// The p-value of the broad test on those cases.
    pub p_value: f64,
    /// The pass rate and the scores of those cases.
    pub figures: SliceFigures,
}

/// A second stage: these cases are run again on both sides, and only the new attempts are tested.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Confirmation {
    /// Every case in which a verdict or a score decreased, clearest decrease first.
    pub cases: Vec<RerunCase>,
    /// The number of attempts to make on each side.
    pub attempts: u32,
}

/// A case to run again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RerunCase {
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// The task of its group.
    pub task: String,
    /// The name of the case alone.
    pub name: String,
    pub(crate) case_index: CaseIndex,
}

impl Statistics {
    /// Returns the number of checks whose total break could not have been detected, if there are any and
    /// the tests have no finding.
    pub fn count_underpowered_checks(&self) -> Option<usize> {
        let counts = [
            self.power.underpowered_column_count,
            self.power.underpowered_decrease_count,
        ];
        counts.into_iter().find(|count| *count > 0)
    }

    pub(crate) fn find_failure(&self, require_power: bool) -> Option<FailureReason> {
        if self.verdict == Verdict::Fail {
            Some(FailureReason::BeyondNoise)
        } else if require_power && self.count_underpowered_checks().is_some() {
            Some(FailureReason::ThinEvidence)
        } else {
            None
        }
    }
}
