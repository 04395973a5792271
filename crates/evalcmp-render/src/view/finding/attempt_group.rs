//! The attempts of one run, grouped so that identical attempts are displayed once.

use evalcmp_diff::{ChangeSide, Excerpt};
use evalcmp_model::text::{format_decimal, truncate_text};
use evalcmp_model::{Attempt, Outcome, Trial};

use super::sides::is_retry;
use crate::document::{Line, Status};

/// Attempts of one run that have the same result, evidence and output.
pub(crate) struct AttemptGroup<'a> {
    /// The positions of the attempts in their run, from 1.
    numbers: Vec<usize>,
    total_count: usize,
    attempt: &'a Attempt,
    pub(super) trial: Option<&'a Trial>,
    is_retry: bool,
}

/// Groups the attempts that an excerpt covers. The group of the representative attempt is first.
pub(super) fn group_attempts<'a>(
    side: &'a ChangeSide,
    trials: &'a [Trial],
) -> Vec<AttemptGroup<'a>> {
    let representative_position = side.representative_position;
    let other_positions =
        (0..Excerpt::MAX_ATTEMPTS).filter(|position| *position != representative_position);
    let mut groups: Vec<AttemptGroup> = Vec::new();
    for position in std::iter::once(representative_position).chain(other_positions) {
        let Some(attempt) = side.attempts.get(position) else {
            break;
        };
        let new_group = AttemptGroup {
            numbers: vec![position + 1],
            total_count: side.attempts.len(),
            attempt,
            trial: trials.iter().find(|trial| trial.index() == attempt.index()),
            is_retry: is_retry(&side.attempts, position),
        };
        match groups
            .iter_mut()
            .find(|group| group.is_identical_to(&new_group))
        {
            Some(group) => group.numbers.push(position + 1),
            None => groups.push(new_group),
        }
    }
    for group in &mut groups {
        group.numbers.sort_unstable();
    }
    groups
}

impl<'a> AttemptGroup<'a> {
    fn is_identical_to(&self, other: &Self) -> bool {
        self.attempt.outcome() == other.attempt.outcome()
            && self.attempt.value() == other.attempt.value()
            && self.attempt.label() == other.attempt.label()
            && self.attempt.evidence() == other.attempt.evidence()
            && self.is_retry == other.is_retry
            && self.trial.map(Trial::tool_calls) == other.trial.map(Trial::tool_calls)
            && self.is_cached() == other.is_cached()
            && self.trial.and_then(Trial::output_digest)
                == other.trial.and_then(Trial::output_digest)
    }

    fn is_cached(&self) -> bool {
        self.trial.is_some_and(Trial::is_cached)
    }

    pub(super) fn count_attempts(&self) -> usize {
        self.numbers.len()
    }

    /// Formats which attempts these are, as in `attempts 1, 3 of 5`. It is empty for a run's only attempt.
    pub(crate) fn format_numbers(&self) -> String {
        match self.numbers[..] {
            _ if self.total_count == 1 => String::new(),
            [number] => format!("attempt {number} of {}", self.total_count),
            _ if self.numbers.len() == self.total_count => {
                format!("all {} attempts", self.total_count)
            }
            _ => {
                let numbers: Vec<String> = self.numbers.iter().map(usize::to_string).collect();
                format!("attempts {} of {}", numbers.join(", "), self.total_count)
            }
        }
    }

    /// Returns the number of the first attempt, with the status of its result.
    pub(crate) fn build_short_label(&self) -> Line<'a> {
        Line::from_status(self.get_status(), format!("#{}", self.numbers[0]))
    }

    fn get_status(&self) -> Status {
        match self.attempt.outcome() {
            Outcome::Judged { passed: true, .. } => Status::Success,
            Outcome::Judged { passed: false, .. } => Status::Failure,
            Outcome::Measured(_) | Outcome::Labelled(_) => Status::Neutral,
            Outcome::Skipped | Outcome::Error => Status::Warning,
        }
    }

    /// Describes the verdict, the value, and whether the attempt was a retry or was cached.
    pub(crate) fn describe_result(&self) -> Line<'a> {
        let outcome = self.attempt.outcome();
        let verdict = match outcome {
            Outcome::Judged { passed: true, .. } if self.is_retry => "passed on retry",
            Outcome::Judged { passed: false, .. } if self.is_retry => "failed on retry",
            Outcome::Judged { passed: true, .. } => "pass",
            Outcome::Judged { passed: false, .. } => "fail",
            Outcome::Measured(_) => "score",
            Outcome::Labelled(_) => "label",
            Outcome::Skipped => "skipped",
            Outcome::Error => "error",
        };
        let mut parts = vec![Line::from_status(self.get_status(), verdict)];
        if let Some(value) = self.attempt.value().or(outcome.label()) {
            parts.push(Line::from_code(value));
        } else if let Some(score) = outcome.score() {
            parts.push(Line::from_text(format_decimal(score)));
        }
        parts.extend(self.attempt.label().map(Line::from_code));
        if self.is_cached() {
            parts.push(Line::from_status(Status::Neutral, "cached"));
        }
        Line::join(" · ", parts)
    }

    pub(crate) fn clip_evidence(&self, max_chars: usize) -> Option<std::borrow::Cow<'a, str>> {
        Some(truncate_text(self.attempt.evidence()?, max_chars))
    }
}
