//! Testcases that repeat an earlier one: retries, repetitions, or different tests with one name.

use std::collections::BTreeSet;

use evalcmp_model::{Attempt, CaseId, Outcome, RunBuilder, RunSize};
use foldhash::HashSet;

use super::status::Status;
use super::suite::{Dialect, Suite};
use super::test_result::{PASSED_CHECK, TestResult};

struct Repeat {
    case_id: CaseId,
    result: TestResult,
}

/// Buffers repeats until their suite ends, because only the whole suite shows whether they are retries.
#[derive(Default)]
pub(super) struct RepeatBuffer {
    repeats: Vec<Repeat>,
    /// For each open suite, the index of its first repeat.
    suite_offsets: Vec<usize>,
    size: RunSize,
    /// The names of repeated tests that no dialect explains.
    duplicate_names: BTreeSet<String>,
}

impl RepeatBuffer {
    /// The size of the buffered results, which counts against the limits of the run.
    pub(super) fn size(&self) -> RunSize {
        self.size
    }

    pub(super) fn duplicate_names(&self) -> &BTreeSet<String> {
        &self.duplicate_names
    }

    pub(super) fn open_suite(&mut self) {
        self.suite_offsets.push(self.repeats.len());
    }

    pub(super) fn push_repeat(&mut self, case_id: CaseId, result: TestResult) {
        self.size = self.size + result.estimate_size();
        self.repeats.push(Repeat { case_id, result });
    }

    /// Records each repeat of `suite` as a retry or as a further attempt.
    pub(super) fn close_suite(&mut self, suite: &Suite, builder: &mut RunBuilder) {
        let offset = self.suite_offsets.pop().unwrap_or(0);
        let has_retries = match suite.dialect {
            // pytest counts a test once however often it was tried.
            Dialect::Pytest => suite.declared_test_count != Some(suite.test_count),
            // Xcode either retries until a test passes, or repeats it a fixed number of times.
            Dialect::Xcode => !has_repeat_after_pass(&self.repeats[offset..], builder),
            Dialect::Go | Dialect::TestNg => true,
            Dialect::Plain | Dialect::Jest | Dialect::Vitest | Dialect::Playwright => false,
        };
        let expects_repeats = has_retries || suite.dialect == Dialect::Xcode;

        let mut repeated_case_ids = HashSet::default();
        for Repeat { case_id, result } in self.repeats.drain(offset..) {
            let size = result.estimate_size();
            self.size.attempt_count -= size.attempt_count;
            self.size.byte_count -= size.byte_count;
            let mut case = builder.resume_case(case_id);
            let is_first_repeat = repeated_case_ids.insert(case_id);
            let has_previous_in_suite = !is_first_repeat || case_id >= suite.first_case_id;
            if is_first_repeat && !(expects_repeats && has_previous_in_suite) {
                self.duplicate_names
                    .insert(case.as_case().name().to_owned());
            }

            let mut index = case.get_next_index();
            if has_retries
                && has_previous_in_suite
                && let Some(previous) = case.find_last_attempt(&PASSED_CHECK)
                && was_retried(previous.outcome(), suite.dialect)
            {
                // An error gets its own attempt, or it would void the tries before it.
                if !result.status.is_error() {
                    index = previous.index();
                }
                if suite.dialect == Dialect::Pytest {
                    case.replace_last_attempt(&PASSED_CHECK, Attempt::verdict(false));
                }
            }
            result.append_to_case(&mut case, index);
        }
    }
}

/// Whether `outcome` is what `dialect` writes for a failed try that it then retries.
fn was_retried(outcome: Outcome, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Pytest => outcome.passed() == Some(true),
        Dialect::Go | Dialect::Xcode => outcome.passed() == Some(false),
        Dialect::TestNg => outcome == Outcome::Skipped,
        Dialect::Plain | Dialect::Jest | Dialect::Vitest | Dialect::Playwright => false,
    }
}

/// Whether any test in `repeats` was executed again after it had passed.
fn has_repeat_after_pass(repeats: &[Repeat], builder: &mut RunBuilder) -> bool {
    let mut passed_case_ids = HashSet::default();
    for repeat in repeats {
        let case = builder.resume_case(repeat.case_id);
        let first_verdict = case
            .find_last_attempt(&PASSED_CHECK)
            .and_then(|attempt| attempt.outcome().passed());
        if first_verdict == Some(true) || passed_case_ids.contains(&repeat.case_id) {
            return true;
        }
        if repeat.result.status == Status::Passed {
            passed_case_ids.insert(repeat.case_id);
        }
    }
    false
}
