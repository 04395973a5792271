//! The result of the second stage.

use evalcmp_model::{Paired, Provenance, RunSide};

use crate::diagnostics::NamedCheck;
use crate::noise::{Statistics, TestResult, Verdict};

/// The result of testing the reruns of both sides.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SecondStage {
    /// The files of the reruns.
    pub reruns: Paired<Provenance>,
    /// What the reruns show.
    pub outcome: SecondStageOutcome,
}

/// What the reruns show.
#[derive(Clone, Debug, PartialEq)]
pub enum SecondStageOutcome {
    /// The first stage left no case undecided, so the reruns were not tested.
    NotNeeded,
    /// The rerun of this side did not finish.
    Unfinished(RunSide),
    /// These checks have fewer attempts than required.
    Incomplete(Vec<Shortfall>),
    /// No decrease is significant in the fresh attempts.
    Cleared(TestResult),
    /// Some decreases are significant in the fresh attempts.
    Confirmed {
        /// The test of single checks.
        test: TestResult,
        /// The checks that broke, strongest evidence first.
        named_checks: Vec<NamedCheck>,
    },
}

/// A check of an undecided case for which a rerun has too few attempts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shortfall {
    /// The side of the rerun.
    pub side: RunSide,
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// The name of the check.
    pub check: String,
    /// The number of independent, graded attempts. It is 0 if the check is absent or was edited.
    pub attempt_count: usize,
}

impl SecondStage {
    /// Whether the reruns lack evidence that the first stage asked for.
    pub fn is_incomplete(&self) -> bool {
        matches!(
            self.outcome,
            SecondStageOutcome::Unfinished(_) | SecondStageOutcome::Incomplete(_)
        )
    }

    /// Makes `statistics` state the verdict of both stages.
    pub(crate) fn update_statistics(&self, statistics: &mut Statistics) {
        match &self.outcome {
            SecondStageOutcome::Cleared(_) => statistics.verdict = Verdict::Pass,
            SecondStageOutcome::Confirmed { named_checks, .. } => {
                statistics.verdict = Verdict::Fail;
                statistics.named_checks.clone_from(named_checks);
            }
            _ => return,
        }
        // A total break is a decrease in the first stage, and the reruns have enough attempts to find it.
        statistics.power.underpowered_column_count = 0;
        statistics.power.underpowered_decrease_count = 0;
    }
}
