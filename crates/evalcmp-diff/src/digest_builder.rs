//! One digest over several values. Policy files store such digests, so the encoding must not change.

use evalcmp_model::{Attempt, Case, Digest, Group, Outcome, Trial};
use smallvec::SmallVec;

/// Collects values in an unambiguous, platform-independent encoding.
#[derive(Default)]
pub(crate) struct DigestBuilder {
    bytes: SmallVec<u8, 256>,
    digests: SmallVec<Digest, 8>,
}

impl DigestBuilder {
    pub(crate) fn add_flag(&mut self, flag: bool) {
        self.bytes.push(u8::from(flag));
    }

    pub(crate) fn add_count(&mut self, count: usize) {
        self.bytes.extend((count as u64).to_be_bytes());
    }

    pub(crate) fn add_number(&mut self, number: Option<f64>) {
        self.add_flag(number.is_some());
        if let Some(number) = number {
            self.bytes.extend(number.to_be_bytes());
        }
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        self.add_count(text.len());
        self.bytes.extend(text.bytes());
    }

    pub(crate) fn add_digest(&mut self, digest: Option<Digest>) {
        self.add_flag(digest.is_some());
        self.digests.extend(digest);
    }

    /// Adds the task and the axis values, which do not depend on the run's other groups.
    pub(crate) fn add_group(&mut self, group: &Group) {
        self.add_text(&group.task);
        self.add_count(group.axes.len());
        for axis in &group.axes {
            self.add_text(&axis.value);
        }
    }

    /// Adds the outcomes of `attempts` in a fixed order. Every snapshot keeps them.
    pub(crate) fn add_outcomes<'a>(&mut self, attempts: impl IntoIterator<Item = &'a Attempt>) {
        let mut outcomes: SmallVec<Outcome, 8> =
            attempts.into_iter().map(Attempt::outcome).collect();
        outcomes.sort_unstable_by_key(|&outcome| {
            let score_bits = outcome.score().map(f64::to_bits);
            let is_error = outcome == Outcome::Error;
            (outcome.passed(), is_error, score_bits, outcome.label())
        });
        self.add_count(outcomes.len());
        for outcome in outcomes {
            self.add_outcome(outcome);
        }
    }

    /// Adds the outcome and the output digest of each attempt, in order.
    pub(crate) fn add_attempts(&mut self, case: &Case, attempts: &[Attempt]) {
        self.add_count(attempts.len());
        for attempt in attempts {
            self.add_outcome(attempt.outcome());
            let trial = case.find_trial(attempt.index());
            self.add_digest(trial.and_then(Trial::output_digest));
        }
    }

    fn add_outcome(&mut self, outcome: Outcome) {
        self.add_flag(outcome.passed() == Some(true));
        self.add_flag(outcome.passed() == Some(false));
        self.add_flag(outcome == Outcome::Error);
        self.add_number(outcome.score());
        self.add_text(outcome.label().unwrap_or_default());
    }

    pub(crate) fn finish(mut self) -> Digest {
        self.digests.push(Digest::from_content(&self.bytes));
        Digest::from_sequence(self.digests)
    }
}
