//! Access to the baseline and current results of a change.

use evalcmp_diff::Change;
use evalcmp_model::text::format_decimal;
use evalcmp_model::{Attempt, Paired};

use crate::number_format::format_signed;

/// Returns no attempts for a run that lacks the check.
pub(super) fn get_attempts(change: &Change) -> Paired<&[Attempt]> {
    change
        .sides()
        .map(|result| result.map_or_default(|result| &result.attempts[..]))
}

/// Whether the attempt at `position` repeats a trial whose previous attempt did not pass.
pub(super) fn is_retry(attempts: &[Attempt], position: usize) -> bool {
    attempts[..position].last().is_some_and(|previous| {
        previous.index() == attempts[position].index() && previous.outcome().passed() != Some(true)
    })
}

/// Formats both mean scores and their difference, as in `0.95 → 0.62 (-0.33)`.
pub(super) fn format_score_change(change: &Change) -> Option<String> {
    let means = change
        .sides()
        .map(|result| result?.counts.mean_score)
        .transpose()?;
    Some(format!(
        "{} → {} ({})",
        format_decimal(means.baseline),
        format_decimal(means.current),
        format_signed(change.score_delta?)
    ))
}
