//! The result of one execution of a test, and how it is recorded in a case.

use std::sync::LazyLock;

use evalcmp_model::{Attempt, CaseBuilder, CheckSpec, Lapse, Metric, RunSize};

use super::status::Status;
use crate::redact::TextSanitizer;
use crate::syntax::number::parse_decimal;

/// The check that holds a test's verdict.
pub(super) static PASSED_CHECK: LazyLock<CheckSpec> = LazyLock::new(|| CheckSpec::new("passed"));

/// Kept small, because the result of each repeated test is buffered until its suite ends.
#[derive(Default)]
pub(super) struct TestResult {
    pub(super) status: Status,
    pub(super) duration_seconds: Option<f64>,
    details: Option<Box<ResultDetails>>,
}

/// What a plain pass does not have.
#[derive(Default)]
struct ResultDetails {
    evidence: String,
    /// Failed tries before the one that `status` describes.
    earlier_tries: Vec<Attempt>,
    /// Further tries after a failure.
    later_tries: Vec<Attempt>,
    scores: Vec<Score>,
    /// The memory that the items of the three lists occupy.
    list_byte_count: usize,
}

/// A property that is named as a score.
pub(super) struct Score {
    check: CheckSpec,
    attempt: Attempt,
}

impl Score {
    /// Properties have no unit or direction, so only these names are read as scores.
    pub(super) fn is_score_name(name: &str) -> bool {
        name == "score" || name.starts_with("score.") || name.ends_with("_score")
    }

    /// Parses `value`, with a decimal point or comma. Any other text is an error attempt.
    pub(super) fn from_property(name: &str, value: &str, sanitizer: &mut TextSanitizer) -> Self {
        let check = CheckSpec::new(name);
        let value = value.trim();
        if let Ok(score) = value.parse() {
            let attempt = Attempt::measured(score);
            return Self { check, attempt };
        }
        let attempt = match parse_decimal(value) {
            Some(score) => Attempt::measured(score),
            None => Attempt::error().with_evidence(sanitizer.sanitize_evidence(&format!(
                "the score is not a number, or its comma is ambiguous: {value}"
            ))),
        };
        Self {
            check: check.added_in_v2(),
            attempt,
        }
    }

    /// Marks a score that version 1 snapshots lack, because it is not in a `value` attribute.
    pub(super) fn added_in_v2(self) -> Self {
        Self {
            check: self.check.added_in_v2(),
            ..self
        }
    }
}

impl TestResult {
    fn details_mut(&mut self) -> &mut ResultDetails {
        self.details.get_or_insert_default()
    }

    /// Applies `status` if it has precedence over the current one, or supplies its first evidence.
    pub(super) fn merge_status(&mut self, status: Status, evidence: String) {
        let has_evidence =
            (self.details.as_ref()).is_some_and(|details| !details.evidence.is_empty());
        if status > self.status || (status == self.status && !has_evidence) {
            self.status = status;
            self.details_mut().evidence = evidence;
        }
    }

    pub(super) fn push_earlier_try(&mut self, attempt: Attempt) {
        let details = self.details_mut();
        details.list_byte_count += estimate_attempt_bytes(&attempt);
        details.earlier_tries.push(attempt);
    }

    pub(super) fn push_later_try(&mut self, attempt: Attempt) {
        let details = self.details_mut();
        details.list_byte_count += estimate_attempt_bytes(&attempt);
        details.later_tries.push(attempt);
    }

    pub(super) fn push_score(&mut self, score: Score) {
        let details = self.details_mut();
        details.list_byte_count += size_of::<CheckSpec>()
            + score.check.name().len()
            + estimate_attempt_bytes(&score.attempt);
        details.scores.push(score);
    }

    /// Returns the number of tries and scores in this result, and the memory that it occupies.
    pub(super) fn estimate_size(&self) -> RunSize {
        let mut size = RunSize {
            check_count: 0,
            attempt_count: 1,
            byte_count: size_of::<Self>(),
        };
        if let Some(details) = &self.details {
            size.attempt_count +=
                details.earlier_tries.len() + details.later_tries.len() + details.scores.len();
            size.byte_count +=
                size_of::<ResultDetails>() + details.evidence.len() + details.list_byte_count;
        }
        size
    }

    /// Records this result as the attempt `index` of `case`.
    pub(super) fn append_to_case(self, case: &mut CaseBuilder, index: u32) {
        let details = self.details.map_or_default(|details| *details);
        let mut other_tries = details.earlier_tries.iter().chain(&details.later_tries);
        let has_graded_try = other_tries.any(|attempt| attempt.outcome().is_graded());
        // A lapse also covers the scores that the test records when it does run.
        if self.status == Status::Skipped {
            case.record_lapse_at(index, Lapse::skip(details.evidence.clone()));
        } else if self.status.is_error() && !has_graded_try {
            case.record_lapse_at(index, Lapse::error(details.evidence.clone()));
        }

        for attempt in details.earlier_tries {
            case.record_at(index, &PASSED_CHECK, attempt);
        }
        case.record_at(
            index,
            &PASSED_CHECK,
            self.status.to_attempt(details.evidence),
        );
        for attempt in details.later_tries {
            case.record_at(index, &PASSED_CHECK, attempt);
        }
        for score in details.scores {
            case.record_at(index, &score.check, score.attempt);
        }
        if let Some(seconds) = self.duration_seconds {
            case.trial_mut(index).set_usage(Metric::Duration, seconds);
        }
    }
}

fn estimate_attempt_bytes(attempt: &Attempt) -> usize {
    size_of::<Attempt>()
        + attempt
            .evidence()
            .map_or(0, |evidence| size_of::<String>() + evidence.len())
}
