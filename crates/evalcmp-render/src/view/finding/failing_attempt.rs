//! The "Failing attempt" column: the evidence for a blocking change.

use evalcmp_diff::{Change, ChangeNote, ChangeSide, EditScope, Kind};
use evalcmp_model::Attempt;
use evalcmp_model::text::{MAX_EXCERPT_CHARS, format_decimal, truncate_text};

use super::sides::{format_score_change, get_attempts};
use crate::document::Line;
use crate::messages::describe_change_note;

pub(super) fn describe_failing_attempt(change: &Change) -> Line<'_> {
    match change.kind {
        // Both runs have the same labels, so no single attempt shows the change.
        Kind::LabelChanged if let Some(note @ ChangeNote::LabelShift(_)) = &change.note => {
            describe_change_note(note)
        }
        Kind::Regressed | Kind::LessReliable | Kind::LabelChanged | Kind::Unassessed => {
            describe_attempt(find_failing_attempt(change), change.current.as_ref())
        }
        // An added check blocks only with `block-new-failures`.
        Kind::Added => describe_attempt(find_failing_attempt(change), change.current.as_ref()),
        Kind::ScoreRegression => {
            let score_change = format_score_change(change).unwrap_or_default();
            Line::from_code(format!("{} {score_change}", change.check))
        }
        Kind::LessCovered => Line::from_text(describe_coverage(change)),
        Kind::Modified => {
            let scope = change.edit.as_ref().and_then(|edit| edit.scope());
            Line::from_text(match scope {
                Some(EditScope::Case) => "case modified",
                Some(EditScope::Grader) | None => "scoring modified",
            })
        }
        Kind::Removed => Line::from_text("not recorded in the current run; baseline: ").with_line(
            describe_attempt(
                get_attempts(change).baseline.first(),
                change.baseline.as_ref(),
            ),
        ),
        // These kinds never block.
        Kind::Noted
        | Kind::NewlyAssessed
        | Kind::Improved
        | Kind::ScoreImprovement
        | Kind::Unchanged => Line::default(),
    }
}

/// Finds the first current attempt that did not pass and has a value or evidence.
fn find_failing_attempt(change: &Change) -> Option<&Attempt> {
    get_attempts(change).current.iter().find(|attempt| {
        attempt.outcome().passed() != Some(true) && !build_value_and_evidence(attempt).is_empty()
    })
}

/// Describes `attempt`, or else the output of the representative attempt of `side`.
fn describe_attempt<'a>(attempt: Option<&'a Attempt>, side: Option<&'a ChangeSide>) -> Line<'a> {
    let description = attempt.map_or_default(build_value_and_evidence);
    if !description.is_empty() {
        return description;
    }
    match side {
        Some(side) if let Some(output) = side.output_start.as_deref() => {
            Line::from_text("output ").with_code(output)
        }
        Some(side) if side.has_output => Line::from_text("output recorded, text not retained"),
        _ => Line::from_text("no attempt detail recorded"),
    }
}

fn build_value_and_evidence(attempt: &Attempt) -> Line<'_> {
    let outcome = attempt.outcome();
    let mut parts = Vec::new();
    if let Some(value) = attempt.value().or(outcome.label()) {
        parts.push(Line::from_text("value ").with_code(truncate_text(value, MAX_EXCERPT_CHARS)));
    } else if let Some(score) = outcome.score() {
        parts.push(Line::from_text("value ").with_code(format_decimal(score)));
    }
    if let Some(evidence) = attempt.evidence() {
        parts.push(
            Line::from_text("evidence ").with_code(truncate_text(evidence, MAX_EXCERPT_CHARS)),
        );
    }
    Line::join(" · ", parts)
}

fn describe_coverage(change: &Change) -> String {
    let counts = change
        .sides()
        .map(|result| result.map_or_default(|result| result.counts));
    let graded_counts = counts.map(|counts| counts.graded_count());
    let judged_counts = counts.map(|counts| counts.judged_count());
    let scored_counts = counts.map(|counts| counts.scored_count());
    for count in [graded_counts, judged_counts, scored_counts] {
        if count.current < count.baseline {
            return format!(
                "assessed {} of {} baseline attempts",
                count.current, count.baseline
            );
        }
    }
    format!(
        "assessed {} of {} baseline attempts, and a larger share is ungraded",
        graded_counts.current, graded_counts.baseline
    )
}
