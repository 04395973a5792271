//! Counts the attempts of one check in one run.

use std::cmp::Ordering;

use evalcmp_model::{Attempt, Case, Outcome};
use foldhash::HashSet;

use crate::stats::{Interval, compute_wilson_interval};

/// The counts and the mean score of the attempts of one check in one run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AttemptCounts {
    /// The number of attempts that passed.
    pub pass_count: u32,
    /// The number of attempts that passed or failed.
    pub verdict_count: u32,
    /// The number of attempts, graded or not, including retries.
    pub attempt_count: u32,
    /// The mean score, if any attempt has a score.
    pub mean_score: Option<f64>,
    pub(crate) coverage: Coverage,
    pub(crate) has_own_score: bool,
}

/// Counts of trials. A trial with retries is represented by its first graded attempt.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Coverage {
    pub(crate) trial_count: u32,
    pub(crate) graded_count: u32,
    pub(crate) judged_count: u32,
    pub(crate) scored_count: u32,
    pub(crate) labelled_count: u32,
    pub(crate) error_count: u32,
}

impl Coverage {
    pub(crate) fn has_only_skips(self) -> bool {
        self.graded_count == 0 && self.error_count == 0
    }

    /// Whether a smaller fraction of the trials is graded than `graded_count` out of `trial_count`.
    pub(crate) fn has_lower_graded_fraction(self, graded_count: u32, trial_count: u32) -> bool {
        u64::from(self.graded_count) * u64::from(trial_count)
            < u64::from(graded_count) * u64::from(self.trial_count)
    }
}

impl AttemptCounts {
    pub(crate) fn from_attempts(attempts: &[Attempt]) -> Self {
        let mut counts = Self {
            attempt_count: attempts.len() as u32,
            ..Self::default()
        };
        let mut score_count = 0.0;
        for outcome in attempts.iter().map(Attempt::outcome) {
            counts.pass_count += u32::from(outcome.passed() == Some(true));
            counts.verdict_count += u32::from(outcome.passed().is_some());
            if let Some(score) = outcome.score() {
                // A running mean, because the sum of finite scores can overflow.
                score_count += 1.0;
                let mean = counts.mean_score.get_or_insert(0.0);
                *mean += score / score_count - *mean / score_count;
                counts.has_own_score |= outcome.passed().map(f64::from) != Some(score);
            }
        }
        let coverage = &mut counts.coverage;
        for outcome in iter_trial_attempts(attempts).map(Attempt::outcome) {
            coverage.trial_count += 1;
            coverage.graded_count += u32::from(outcome.is_graded());
            coverage.judged_count += u32::from(outcome.passed().is_some());
            coverage.scored_count += u32::from(outcome.score().is_some());
            coverage.labelled_count += u32::from(outcome.label().is_some());
            coverage.error_count += u32::from(outcome == Outcome::Error);
        }
        counts
    }

    /// The number of trials that were judged, measured or labelled.
    pub fn graded_count(&self) -> u32 {
        self.coverage.graded_count
    }

    /// The number of trials that have a verdict.
    pub fn judged_count(&self) -> u32 {
        self.coverage.judged_count
    }

    /// The number of trials that have a score.
    pub fn scored_count(&self) -> u32 {
        self.coverage.scored_count
    }

    /// The number of trials that ended in an error.
    pub fn error_count(&self) -> u32 {
        self.coverage.error_count
    }

    /// Whether some score is anything other than 1 for a pass and 0 for a failure.
    pub fn has_own_score(&self) -> bool {
        self.has_own_score
    }

    /// Returns the 95% Wilson interval of the pass rate, if any attempt has a verdict.
    pub fn compute_interval(&self) -> Option<Interval> {
        compute_wilson_interval(self.pass_count.into(), self.verdict_count.into())
    }

    /// Compares the pass rate exactly with `pass_count / verdict_count`, if both rates exist.
    pub(crate) fn compare_pass_rate(
        &self,
        pass_count: u32,
        verdict_count: u32,
    ) -> Option<Ordering> {
        if self.verdict_count == 0 || verdict_count == 0 {
            return None;
        }
        let own_numerator = u64::from(self.pass_count) * u64::from(verdict_count);
        let other_numerator = u64::from(pass_count) * u64::from(self.verdict_count);
        Some(own_numerator.cmp(&other_numerator))
    }
}

/// Returns the outcomes of one trial, of which there are several if it was retried.
pub(crate) fn find_trial_outcomes(
    attempts: &[Attempt],
    trial_index: u32,
) -> impl Iterator<Item = Outcome<'_>> {
    let start = attempts.partition_point(|attempt| attempt.index() < trial_index);
    attempts[start..]
        .iter()
        .take_while(move |attempt| attempt.index() == trial_index)
        .map(Attempt::outcome)
}

/// Yields one attempt for each trial: its first graded attempt, or else an error, or else a skip.
pub(crate) fn iter_trial_attempts(attempts: &[Attempt]) -> impl Iterator<Item = &Attempt> {
    let trials = attempts.chunk_by(|first, second| first.index() == second.index());
    trials.filter_map(|retries| {
        retries
            .iter()
            .min_by_key(|attempt| match attempt.outcome() {
                Outcome::Skipped => 2,
                Outcome::Error => 1,
                _ => 0,
            })
    })
}

/// Yields the attempts that count in statistics: one for each trial, except repeats served from a cache.
pub(crate) fn iter_independent_attempts<'a>(
    case: &'a Case,
    attempts: &'a [Attempt],
) -> impl Iterator<Item = &'a Attempt> {
    let has_cached_trial = case.trials().iter().any(|trial| trial.is_cached());
    let mut seen_outputs = HashSet::default();
    iter_trial_attempts(attempts).filter(move |attempt| {
        if has_cached_trial && let Some(trial) = case.find_trial(attempt.index()) {
            let is_new_output = seen_outputs.insert(trial.output_digest());
            return is_new_output || !trial.is_cached();
        }
        true
    })
}
