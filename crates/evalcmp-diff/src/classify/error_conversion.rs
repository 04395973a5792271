//! Implements `errors-as-failures`: replaces the errors of a paired check with failed attempts.

use evalcmp_model::{Attempt, Outcome, Paired};

use crate::attempt_counts::AttemptCounts;
use crate::pairing::{CheckEvidence, CheckPair};

/// Converts the errors of the current run, and at most as large a fraction of the baseline's attempts, so that
/// errors in the baseline cannot hide a decrease. Returns the number of converted errors in the current run.
///
/// A check that has no verdict or nothing to compare with keeps its errors, and so does one that would gain.
pub(super) fn convert_errors_to_failures(pair: &mut CheckPair) -> usize {
    let Paired {
        baseline: Some(baseline),
        current: Some(current),
    } = &mut pair.sides
    else {
        return 0;
    };
    let error_count = count_errors(current);
    let has_verdict = baseline.counts.verdict_count > 0 || current.counts.verdict_count > 0;
    if error_count == 0 || !has_verdict || baseline.counts.coverage.has_only_skips() {
        return 0;
    }
    let matching_count = (error_count * baseline.attempts.len()).div_ceil(current.attempts.len());
    let baseline_error_count = count_errors(baseline).min(matching_count);
    let baseline_total = u64::from(baseline.counts.verdict_count) + baseline_error_count as u64;
    let current_total = u64::from(current.counts.verdict_count) + error_count as u64;
    let is_gain = u64::from(current.counts.pass_count) * baseline_total
        > u64::from(baseline.counts.pass_count) * current_total;
    if is_gain && baseline_error_count > 0 {
        return 0;
    }

    // A score that only restates the verdict is 0 for a failure. Any other score is unknown.
    let counts = [baseline.counts, current.counts];
    let is_score_restated = counts.iter().any(|counts| counts.mean_score.is_some())
        && !counts.iter().any(AttemptCounts::has_own_score);
    let failure = if is_score_restated {
        Attempt::scored(false, 0.0)
    } else {
        Attempt::verdict(false)
    };
    replace_errors(baseline, baseline_error_count, &failure);
    replace_errors(current, error_count, &failure);
    error_count
}

fn is_error(attempt: &Attempt) -> bool {
    attempt.outcome() == Outcome::Error
}

fn count_errors(evidence: &CheckEvidence) -> usize {
    evidence
        .attempts
        .iter()
        .filter(|attempt| is_error(attempt))
        .count()
}

/// Replaces the first `error_count` errors with `failure`, and keeps their messages as evidence.
fn replace_errors(evidence: &mut CheckEvidence, error_count: usize, failure: &Attempt) {
    let attempts = evidence.attempts.to_mut();
    for attempt in attempts
        .iter_mut()
        .filter(|attempt| is_error(attempt))
        .take(error_count)
    {
        let mut replacement = failure
            .clone()
            .with_index(attempt.index())
            .with_value("error");
        if let Some(message) = attempt.evidence() {
            replacement = replacement.with_evidence(message);
        }
        *attempt = replacement;
    }
    evidence.counts = AttemptCounts::from_attempts(attempts);
}
