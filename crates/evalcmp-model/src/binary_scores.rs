//! Reading the scores 0 and 1 of a table as verdicts.
//!
//! A data frame converts a boolean column with a gap to floats, so one table can hold `1.0` where
//! another holds `true`.

use foldhash::HashSet;

use crate::attempt::{Attempt, VerdictSource};
use crate::case::Case;
use crate::check::{CheckSpec, Direction};
use crate::outcome::Outcome;
use crate::run::Run;

/// The names of the checks that have a verdict in any of a set of tables.
#[derive(Clone, Debug, Default)]
pub struct VerdictChecks(HashSet<Box<str>>);

impl VerdictChecks {
    /// Adds the checks of `run` that have a verdict, if it was read from a table.
    pub fn add_run(&mut self, run: &Run) {
        if run.info.table_mapping.is_none() {
            return;
        }
        for check in run.cases.iter().flat_map(Case::checks) {
            let mut outcomes = check.attempts.iter().map(Attempt::outcome);
            if outcomes.any(|outcome| outcome.passed().is_some())
                && !self.0.contains(check.spec.name())
            {
                self.0.insert(check.spec.name().into());
            }
        }
    }

    /// Whether [`convert_scores`](Self::convert_scores) would change `run`.
    pub fn has_convertible_scores(&self, run: &Run) -> bool {
        if self.0.is_empty() || run.info.table_mapping.is_none() {
            return false;
        }
        run.cases.iter().flat_map(Case::checks).any(|check| {
            let mut attempts = check.attempts.iter();
            attempts.any(|attempt| self.find_binary_score(&check.spec, attempt).is_some())
        })
    }

    /// Converts each score of 0 or 1 of these checks to a verdict, if `run` was read from a table.
    pub fn convert_scores(&self, run: &mut Run) {
        if self.0.is_empty() || run.info.table_mapping.is_none() {
            return;
        }
        run.update_attempts(|spec, attempt| {
            if let Some(score) = self.find_binary_score(spec, attempt) {
                attempt.set_outcome(Attempt::by_value(score).outcome());
                *attempt = attempt.clone().with_verdict_source(VerdictSource::Value);
            }
        });
    }

    fn find_binary_score(&self, spec: &CheckSpec, attempt: &Attempt) -> Option<f64> {
        let Outcome::Measured(score) = attempt.outcome() else {
            return None;
        };
        let is_verdict = matches!(score.get(), 0.0 | 1.0)
            && spec.direction != Direction::Lower
            && self.0.contains(spec.name());
        is_verdict.then_some(score.get())
    }
}
