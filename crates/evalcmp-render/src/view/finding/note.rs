//! The "Note" column: what the kind and the results of a change do not say.

use evalcmp_diff::{Change, ChangeNote, Kind, Loss, Waiver};
use evalcmp_model::text::{MAX_EXCERPT_CHARS, truncate_text};

use super::sides::{format_score_change, get_attempts, is_retry};
use crate::document::Line;
use crate::messages::{describe_change_note, describe_edit};
use crate::number_format::{format_points, format_signed};

const MAX_REASON_CHARS: usize = 2 * MAX_EXCERPT_CHARS;

pub(super) fn build_note(change: &Change) -> Line<'_> {
    let score_change = describe_score_change(change).map_or_default(Line::from_text);
    Line::join("; ", [score_change, list_remarks(change)])
}

/// The note beside a "Change" column. It also marks cached attempts.
pub(super) fn build_note_without_size(change: &Change) -> Line<'_> {
    let has_verdicts = change
        .current
        .as_ref()
        .is_some_and(|side| side.counts.verdict_count > 0);
    let note = if has_verdicts || change.compute_relative_gain().is_none() {
        build_note(change)
    } else {
        list_remarks(change)
    };
    let is_cached = change
        .current
        .as_ref()
        .is_some_and(|side| side.has_cached_attempt);
    Line::join(
        "; ",
        [
            note,
            is_cached
                .then_some("cached")
                .map_or_default(Line::from_text),
        ],
    )
}

/// The "Change" column. It is empty unless the kind is a loss or a gain in pass rate or score.
pub(super) fn build_size(change: &Change) -> Line<'static> {
    if let Some(rate_delta) = change.compute_rate_delta() {
        return Line::from_text(format!("{} pts", format_points(rate_delta)));
    }
    let score_delta = change.compute_relative_gain().and(change.score_delta);
    score_delta.map_or_default(|delta| Line::from_text(format_signed(delta)))
}

fn list_remarks(change: &Change) -> Line<'_> {
    let mut parts = Vec::new();
    if has_pass_on_retry(change) {
        parts.push(Line::from_text("passed on retry"));
    }
    if let Some(edit) = &change.edit {
        parts.push(Line::from_text(describe_edit(edit)));
    }
    if let Some(note) = &change.note {
        parts.push(describe_change_note(note));
    }
    if change.same_output_different_verdict {
        parts.push(Line::from_text("same output, new verdict"));
    }
    for loss in &change.losses {
        parts.push(describe_loss(loss, change.kind));
    }
    let has_noise_waiver = change
        .losses
        .iter()
        .any(|loss| loss.waiver == Some(Waiver::Noise));
    if has_noise_waiver && !matches!(change.note, Some(ChangeNote::InNamedSlice(_))) {
        parts.push(Line::from_text("consistent with noise"));
    }
    for baseline_name in [&change.baseline_case, &change.baseline_check]
        .into_iter()
        .flatten()
    {
        parts.push(Line::from_text("was ").with_code(&**baseline_name));
    }
    Line::join("; ", parts)
}

fn has_pass_on_retry(change: &Change) -> bool {
    let attempts = get_attempts(change).current;
    (0..attempts.len()).any(|position| {
        attempts[position].outcome().passed() == Some(true) && is_retry(attempts, position)
    })
}

fn describe_score_change(change: &Change) -> Option<String> {
    let results = change.sides();
    let has_own_score = results
        .into_iter()
        .flatten()
        .any(|result| result.counts.has_own_score());
    let score_delta = change.score_delta?;
    if !has_own_score || score_delta == 0.0 {
        return None;
    }
    // Without verdicts, the result columns already show both means.
    if results.current?.counts.verdict_count == 0 {
        return Some(format_signed(score_delta));
    }
    format_score_change(change)
}

/// Names the kind of `loss` unless it is `displayed_kind`, and its waiver if it has one.
fn describe_loss(loss: &Loss, displayed_kind: Kind) -> Line<'_> {
    let kind = if loss.kind == displayed_kind {
        Line::default()
    } else {
        Line::from_text(format!("also {}", loss.kind))
    };
    let waiver = match &loss.waiver {
        Some(Waiver::Accepted(reason)) => {
            Line::from_text("accepted: ").with_code(truncate_text(reason, MAX_REASON_CHARS))
        }
        Some(Waiver::ErrorShare) => Line::from_text("within the tolerated share of errors"),
        // The noise-aware gate waives all decreases of a check together, so the note says that once.
        Some(Waiver::Noise) | None => Line::default(),
    };
    Line::join(", ", [kind, waiver])
}
