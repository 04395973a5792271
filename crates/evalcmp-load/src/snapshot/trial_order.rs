//! An order of the trials of a case that depends only on their outcomes.

use evalcmp_model::{Attempt, Case, Outcome};
use foldhash::HashSet;

/// The trials of one case, numbered so that a rerun with the same outcomes in another order gives the same line.
///
/// A trial moves as a whole, since the statistics use the correlation between its checks.
pub(super) struct TrialOrder {
    /// Sorted by recorded index.
    trials: Vec<OrderedTrial>,
}

pub(super) struct OrderedTrial {
    recorded_index: u32,
    pub(super) stored_index: u32,
    /// Whether a cache served the output of an earlier trial again.
    pub(super) is_cached_repeat: bool,
    pub(super) has_outcome: bool,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct TrialKey<'a> {
    is_cached_repeat: bool,
    outcomes: Vec<OutcomeKey<'a>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct OutcomeKey<'a> {
    /// The index of the check, or the number of checks for a lapse.
    check_index: usize,
    grader: Option<&'a str>,
    is_error: bool,
    passed: Option<bool>,
    score_bits: Option<u64>,
    label: Option<&'a str>,
    verdict_source: u8,
}

impl<'a> OutcomeKey<'a> {
    fn new(check_index: usize, grader: Option<&'a str>, attempt: &'a Attempt) -> Self {
        let outcome = attempt.outcome();
        Self {
            check_index,
            grader,
            is_error: outcome == Outcome::Error,
            passed: outcome.passed(),
            score_bits: outcome.score().map(f64::to_bits),
            label: outcome.label().or(attempt.label()),
            verdict_source: attempt.verdict_source() as u8,
        }
    }
}

impl TrialOrder {
    pub(super) fn new(case: &Case) -> Self {
        let recorded_indices = case.collect_attempt_indices();
        let keys = build_trial_keys(case, &recorded_indices);
        let mut trials = Vec::with_capacity(keys.len());
        for (key, &recorded_index) in keys.iter().zip(&*recorded_indices) {
            trials.push(OrderedTrial {
                recorded_index,
                stored_index: 0,
                is_cached_repeat: key.is_cached_repeat,
                has_outcome: !key.outcomes.is_empty(),
            });
        }
        let mut positions = Vec::from_iter(0..keys.len());
        positions.sort_by_key(|&position| &keys[position]);
        for (stored_index, position) in (0..).zip(positions) {
            trials[position].stored_index = stored_index;
        }
        Self { trials }
    }

    pub(super) fn trials(&self) -> &[OrderedTrial] {
        &self.trials
    }

    pub(super) fn get_stored_index(&self, recorded_index: u32) -> u32 {
        let position = self
            .trials
            .partition_point(|trial| trial.recorded_index < recorded_index);
        self.trials[position].stored_index
    }
}

/// Returns one key for each of `trial_indices`, which are sorted.
fn build_trial_keys<'a>(case: &'a Case, trial_indices: &[u32]) -> Vec<TrialKey<'a>> {
    let find_position = |index| trial_indices.partition_point(|other| *other < index);
    let mut keys = vec![TrialKey::default(); trial_indices.len()];
    for (check_index, check) in case.checks().iter().enumerate() {
        for attempt in check.attempts() {
            let key = OutcomeKey::new(check_index, None, attempt);
            keys[find_position(attempt.index())].outcomes.push(key);
        }
    }
    for lapse in case.lapses() {
        let attempt = lapse.attempt();
        let key = OutcomeKey::new(case.checks().len(), lapse.grader(), attempt);
        keys[find_position(attempt.index())].outcomes.push(key);
    }
    if case.trials().iter().any(|trial| trial.is_cached()) {
        let mut seen_outputs = HashSet::default();
        for trial in case.trials() {
            let is_repeat = !seen_outputs.insert(trial.output_digest());
            keys[find_position(trial.index())].is_cached_repeat = is_repeat && trial.is_cached();
        }
    }
    keys
}
