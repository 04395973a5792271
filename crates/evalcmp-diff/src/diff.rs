//! The result of a comparison.

use std::time::Duration;

use evalcmp_model::Source;

use crate::change::Change;
use crate::diagnostics::{ComparisonWarning, FailureReason, PairingNote};
use crate::gates::Gates;
use crate::noise::Statistics;
use crate::policy::{Acceptance, BasePolicy, Policy, SliceAcceptance};
use crate::second_stage::SecondStage;
use crate::summary::{
    KindCounts, PairedDifference, RunSummary, ScoreSummary, SettingChange, Slice, Usage,
};

/// The result of comparing two runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "a comparison does nothing until its verdict is used"]
pub struct Diff {
    /// Each cause of failure. It is empty if the gate passed.
    pub reasons: Vec<FailureReason>,
    /// The checks that changed, with the blocking ones first. Unchanged checks are listed only on request.
    pub changes: Vec<Change>,
    /// The number of checks of each kind.
    pub counts: KindCounts,
    /// The size and the pass rate of the baseline.
    pub baseline: RunSummary,
    /// The size and the pass rate of the current run.
    pub current: RunSummary,
    /// The pass threshold for scores that have no verdict from their tool.
    pub threshold: f64,
    /// The change in pass rate over the comparable cases, if any has a verdict in both runs.
    pub difference: Option<PairedDifference>,
    /// A summary of each numeric score.
    pub scores: Vec<ScoreSummary>,
    /// Each group, tag value and check name: the causes of a failure first, and then worst first.
    pub slices: Vec<Slice>,
    /// Tokens, cost and time.
    pub usage: Usage,
    /// The recorded settings that differ.
    pub settings_changed: Vec<SettingChange>,
    /// The prompts and other long settings that differ, in full, if both runs retained their text.
    pub setting_texts_changed: Vec<SettingChange>,
    /// The result of the noise-aware gate, if it was used.
    pub statistics: Option<Statistics>,
    /// The result of testing the reruns, if any were given.
    pub second_stage: Option<SecondStage>,
    /// The reports of the release gates.
    pub gates: Gates,
    /// The number of cases that `only`, `exclude` and `where` excluded.
    pub excluded_case_count: usize,
    /// The acceptances of the policy that no longer apply to any loss.
    pub stale_acceptances: Vec<Acceptance>,
    /// The slice acceptances of the policy that no longer apply to any loss.
    pub stale_slice_acceptances: Vec<SliceAcceptance>,
    /// Facts about how the runs were paired.
    pub notes: Vec<PairingNote>,
    /// Doubts about the evidence or the policy.
    pub warnings: Vec<ComparisonWarning>,
    /// The policy that was applied.
    pub policy: Policy,
    /// The file that the policy came from.
    pub policy_source: Option<Source>,
    /// The Git revision that the policy came from.
    pub base_policy: Option<BasePolicy>,
    /// How much earlier the current run was made than the baseline, if it was earlier. The cause is
    /// usually a stale file or swapped arguments.
    pub current_older_by: Option<Duration>,
}

impl Diff {
    /// Whether every gate passed.
    pub fn passed(&self) -> bool {
        self.reasons.is_empty()
    }

    /// The changes that fail the gate.
    pub fn blockers(&self) -> &[Change] {
        &self.changes[..self.changes.partition_point(Change::is_blocking)]
    }

    /// Counts the losses that an acceptance, `max-error-share` or the noise-aware gate waived.
    pub fn count_waived_losses(&self) -> usize {
        let losses = self.changes.iter().flat_map(|change| &change.losses);
        losses.filter(|loss| !loss.is_blocking()).count()
    }
}
