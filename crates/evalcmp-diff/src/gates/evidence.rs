//! The gates that apply to every comparison: the evidence must be new and complete, and show no loss.

use evalcmp_model::RunSide;

use super::context::GateContext;
use super::outcome::GateOutcome;
use crate::change::Change;
use crate::diagnostics::{ComparisonWarning, FailureReason};
use crate::run_identity::{has_same_source, is_same_run, match_commit};
use crate::second_stage::SecondStage;

/// Fails if both sides are the same run, which usually means that a stale result file was read.
pub(super) fn evaluate_same_run(context: &GateContext) -> GateOutcome {
    let runs = context.pairing.runs;
    let selects_system = context.policy.systems.iter().any(Option::is_some);
    if selects_system && context.input_runs.baseline.groups() != context.input_runs.current.groups()
    {
        // Two systems of one file share its id and its digest.
        return GateOutcome::default();
    }
    let is_same_run = is_same_run(runs);
    // Passing one value as both arguments is the equivalent of giving one path twice.
    let is_one_value = std::ptr::eq(context.input_runs.baseline, context.input_runs.current);
    let mut outcome = GateOutcome::default();
    if is_same_run && !is_one_value && !context.policy.allow_same_run {
        let run_id = runs.current.info().id.clone().unwrap_or_default();
        outcome.failures.push(FailureReason::SameRun { run_id });
    } else if is_same_run || has_same_source(runs) {
        outcome.warnings.push(ComparisonWarning::SameRun);
    }
    outcome
}

/// Fails if the current run records a commit other than the expected one.
pub(super) fn evaluate_commit(context: &GateContext) -> GateOutcome {
    let mut outcome = GateOutcome::default();
    if let Some(expected) = context.policy.expected_commit.clone()
        && let Some(recorded) = context.pairing.runs.current.info().commit.clone()
    {
        match match_commit(&recorded, &expected) {
            Some(true) => {}
            Some(false) => outcome
                .failures
                .push(FailureReason::UnexpectedCommit { recorded, expected }),
            None => outcome
                .warnings
                .push(ComparisonWarning::UnverifiableCommit { recorded }),
        }
    }
    outcome
}

/// Fails once for each run that is unfinished.
pub(super) fn evaluate_completion(context: &GateContext) -> GateOutcome {
    let mut outcome = GateOutcome::default();
    for side in [RunSide::Current, RunSide::Baseline] {
        if let Some(cause) = context.pairing.runs[side].info().unfinished.clone() {
            outcome
                .failures
                .push(FailureReason::UnfinishedRun { side, cause });
        }
    }
    outcome
}

/// Fails if some change has a loss that is not waived.
pub(super) fn evaluate_changes(changes: &[Change]) -> GateOutcome {
    let change_count = changes.iter().filter(|change| change.is_blocking()).count();
    GateOutcome::new(
        (),
        (change_count > 0).then_some(FailureReason::BlockingChanges { change_count }),
    )
}

/// Fails if a result is worse than its accepted level.
pub(super) fn evaluate_accepted_levels(context: &GateContext) -> GateOutcome {
    let breaches = context.level_breaches;
    GateOutcome::new(
        (),
        (!breaches.is_empty()).then(|| FailureReason::BelowAcceptedLevel(breaches.to_vec())),
    )
}

/// Fails if the reruns lack evidence that the first stage asked for.
pub(super) fn evaluate_rerun_completion(context: &GateContext) -> GateOutcome {
    let is_incomplete = context.second_stage.is_some_and(SecondStage::is_incomplete);
    GateOutcome::new((), is_incomplete.then_some(FailureReason::IncompleteRerun))
}
