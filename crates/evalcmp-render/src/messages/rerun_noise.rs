//! The hint that a failure of the strict gate looks like the noise of a rerun.

use evalcmp_diff::{Diff, Gate};
use evalcmp_model::text::format_count;

use crate::document::Line;

/// With fewer gains than this, gains are no evidence that results vary in both directions.
const MIN_GAIN_COUNT: usize = 5;
/// Losses and gains are balanced if their counts differ by at most this many standard deviations.
const MAX_IMBALANCE: f64 = 2.5;

/// Returns the hint if only decreases block, no figure fell significantly, and either each decrease
/// is within noise or about as many checks rose as fell. It never changes the verdict.
pub(crate) fn describe_rerun_noise(diff: &Diff) -> Option<Line<'static>> {
    let blockers = diff.blockers();
    let has_only_decreases = blockers
        .iter()
        .flat_map(|change| &change.losses)
        .all(|loss| loss.kind.is_decrease());
    let has_significant_decrease = diff.slices.iter().any(|slice| slice.status.is_cause())
        || diff
            .difference
            .as_ref()
            .is_some_and(|difference| difference.overall.interval_95.upper < 0.0);
    if diff.policy.gate != Gate::Strict
        || blockers.is_empty()
        || diff.reasons.len() > 1
        || !has_only_decreases
        || has_significant_decrease
    {
        return None;
    }

    let gain_count = diff
        .changes
        .iter()
        .filter(|change| change.kind.is_gain())
        .count();
    let evidence = if blockers.iter().all(|change| change.within_sampling_noise) {
        "every blocking change is within noise".to_owned()
    } else if is_balanced(blockers.len(), gain_count) {
        format!(
            "{} fell and {gain_count} rose",
            format_count(blockers.len(), "check")
        )
    } else {
        return None;
    };
    let text = format!(
        "This looks like the noise of a rerun: {evidence}. If the system is stochastic, use "
    );
    Some(
        Line::from_text(text)
            .with_code("--gate noise-aware")
            .with_text("."),
    )
}

fn is_balanced(loss_count: usize, gain_count: usize) -> bool {
    let deviation = ((loss_count + gain_count) as f64).sqrt();
    gain_count >= MIN_GAIN_COUNT
        && loss_count.abs_diff(gain_count) as f64 <= MAX_IMBALANCE * deviation
}
