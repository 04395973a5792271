//! One sentence for each cause of failure.

use evalcmp_diff::{Change, Diff, FailureReason, Kind};
use evalcmp_model::RunSide;
use evalcmp_model::text::{format_count, format_decimal};

use super::accepted_levels::describe_level_breaches;
use super::release_gates::{
    describe_cost_failure, describe_expected_change_failure, describe_generalization_failure,
};
use super::requirements::{describe_floor_failures, describe_improvement};
use super::second_stage::describe_incomplete_rerun;
use super::statistics::{describe_significant_decrease, describe_thin_evidence};
use crate::document::Line;

/// Describes `reason`, which is one of `diff.reasons`.
pub(crate) fn describe_failure_reason(reason: &FailureReason, diff: &Diff) -> Line<'static> {
    match reason {
        FailureReason::SameRun { run_id } => Line::from_text("Both sides are the run ")
            .with_quote(run_id)
            .with_text(" with the same results, so there is no new evidence."),
        FailureReason::UnexpectedCommit { recorded, expected } => {
            Line::from_text("The current run was made at commit ")
                .with_quote(recorded)
                .with_text(", but ")
                .with_quote(expected)
                .with_text(" was expected.")
        }
        FailureReason::UnfinishedRun { side, cause } => {
            Line::from_text(format!("The {} is unfinished: ", get_side_name(*side)))
                .with_line(Line::from_loader_message(cause))
                .with_text(".")
        }
        FailureReason::BlockingChanges { .. } => describe_blockers(diff.blockers()),
        FailureReason::LowOverlap {
            overlap_count,
            case_count,
            min_overlap,
        } => Line::from_text(format!(
            "Only {overlap_count} of {case_count} current cases have a baseline, and at least {}% must.",
            format_decimal(100.0 * min_overlap)
        )),
        FailureReason::BeyondNoise => diff
            .statistics
            .as_ref()
            .map_or_default(|statistics| describe_significant_decrease(diff, statistics)),
        FailureReason::ThinEvidence => {
            let detail = diff
                .statistics
                .as_ref()
                .and_then(describe_thin_evidence)
                .unwrap_or_default();
            Line::from_text(format!("The evidence is thin: {detail}."))
        }
        FailureReason::Generalization(failure) => Line::from_text("Generalization gate: ")
            .with_line(describe_generalization_failure(failure)),
        FailureReason::Cost {
            metric,
            ratio,
            max_ratio,
        } => describe_cost_failure(*metric, *ratio, *max_ratio),
        FailureReason::BelowFloor { floor_count } => {
            describe_floor_failures(&diff.gates.floors[..*floor_count])
        }
        FailureReason::NoImprovement => diff
            .gates
            .improvement
            .as_ref()
            .map_or_default(describe_improvement),
        FailureReason::IncompleteRerun => describe_incomplete_rerun(diff).unwrap_or_default(),
        FailureReason::BelowAcceptedLevel(breaches) => describe_level_breaches(breaches),
        FailureReason::RegressionSuite { case_ids } => {
            Line::from_text("Regression suite: not every attempt passed in ")
                .with_quote_list(case_ids)
                .with_text(".")
        }
        FailureReason::FailToPass {
            unresolved_case_ids,
            failing_case_ids,
        } => describe_expected_change_failure(unresolved_case_ids, failing_case_ids),
    }
}

pub(super) fn get_side_name(side: RunSide) -> &'static str {
    match side {
        RunSide::Baseline => "baseline",
        RunSide::Current => "current run",
    }
}

fn describe_blockers(blockers: &[Change]) -> Line<'static> {
    let mut kind_counts = Vec::new();
    for changes in blockers.chunk_by(|left, right| left.kind == right.kind) {
        kind_counts.push(match changes[0].kind {
            Kind::ScoreRegression => format_count(changes.len(), "score regression"),
            kind => format!("{} {kind}", changes.len()),
        });
    }
    Line::from_text(format!(
        "{}: {}.",
        format_count(blockers.len(), "blocking change"),
        kind_counts.join(", ")
    ))
}
