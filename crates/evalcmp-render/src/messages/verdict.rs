//! The first line of a report.

use evalcmp_diff::{Change, Diff, FailureReason};
use evalcmp_model::text::format_count;

use super::failure_reasons::get_side_name;
use super::slices::describe_slice_causes;
use super::statistics::summarize_finding;
use crate::document::{Line, Status};

pub(crate) fn get_verdict_status(diff: &Diff) -> Status {
    if !diff.passed() {
        Status::Failure
    } else if diff.current_older_by.is_some() {
        Status::Warning
    } else {
        Status::Success
    }
}

pub(crate) fn describe_verdict(diff: &Diff) -> Line<'static> {
    if diff.passed() {
        let check_count = format_count(diff.counts.count_checks(), "check");
        return Line::from_text(format!("Gate passed: no blocking change in {check_count}"));
    }
    let mut clauses = Vec::new();
    for reason in &diff.reasons {
        match (reason, &diff.statistics) {
            (FailureReason::BeyondNoise, Some(statistics)) => {
                clauses.push(summarize_finding(diff, statistics))
            }
            // The statistical finding accounts for the checks that it names.
            (FailureReason::BlockingChanges { .. }, Some(_))
                if diff
                    .blockers()
                    .iter()
                    .all(has_only_decreases_or_waived_losses) => {}
            _ => clauses.push(Line::from_text(summarize_reason(reason))),
        }
    }
    if diff.statistics.is_none() {
        clauses.extend(describe_slice_causes(diff));
    }
    Line::from_text("Gate failed: ").with_line(Line::join("; ", clauses))
}

fn has_only_decreases_or_waived_losses(change: &Change) -> bool {
    change
        .losses
        .iter()
        .all(|loss| loss.kind.is_decrease() || loss.waiver.is_some())
}

fn summarize_reason(reason: &FailureReason) -> String {
    let clause = match reason {
        FailureReason::BlockingChanges { change_count } => {
            return format_count(*change_count, "blocking change");
        }
        FailureReason::UnfinishedRun { side, .. } => {
            return format!("the {} is unfinished", get_side_name(*side));
        }
        FailureReason::ThinEvidence => "the evidence is thin",
        FailureReason::LowOverlap { .. } => "too few cases have a baseline",
        FailureReason::BeyondNoise => "a fall beyond noise",
        FailureReason::Generalization(_) => "generalization is not shown",
        FailureReason::Cost { .. } => "the cost gate does not hold",
        FailureReason::BelowFloor { .. } => "a check is below its floor",
        FailureReason::NoImprovement => "no improvement is shown",
        FailureReason::IncompleteRerun => "the rerun is incomplete",
        FailureReason::BelowAcceptedLevel(_) => "a result is worse than was accepted",
        FailureReason::RegressionSuite { .. } => "the regression suite does not pass",
        FailureReason::FailToPass { .. } => "fail-to-pass does not hold",
        FailureReason::SameRun { .. } => "both sides are the same run",
        FailureReason::UnexpectedCommit { .. } => "the current run is of another commit",
    };
    clause.to_owned()
}
