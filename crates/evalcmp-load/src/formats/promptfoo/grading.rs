//! Interprets the grading results of a row.

use std::collections::VecDeque;

use evalcmp_model::{Attempt, Direction};
use foldhash::HashMap;
use serde_json::Value;

use super::assertion::Assertion;
use super::schema::GradingResult;

/// Beginnings of the reasons that promptfoo gives when user code threw or could not be run.
const SCRIPT_ERROR_PREFIXES: [&str; 9] = [
    "Assertion aggregation error:",
    "Custom function threw error:",
    "Error running Python script:",
    "Error running Ruby script:",
    "Inline JavaScript execution is disabled in safe mode",
    "Python code execution failed:",
    "Ruby code execution failed:",
    "Scoring function error:",
    "Webhook error:",
];

/// The reason of a test or an assert-set that passes because a red-team guardrail blocked the attack.
const GUARDRAIL_BLOCKED_REASON: &str = "Content failed guardrail safety checks";

impl GradingResult {
    /// The results of its members.
    pub(super) fn components(&self) -> &[Self] {
        self.component_results.as_deref().unwrap_or_default()
    }

    /// The type of its assertion. The result of an assert-set has none.
    pub(super) fn type_name(&self) -> Option<&str> {
        self.assertion.r#type.as_str()
    }

    /// Whether the grader failed, so that `pass` and `score` are placeholders.
    ///
    /// An assert-set that passes despite a failed member has a real result.
    pub(super) fn is_grader_error(&self) -> bool {
        if self.metadata.grader_error == true || self.is_script_error() {
            return true;
        }
        if self.pass == true {
            return self.is_incomplete_pass();
        }
        self.components().iter().any(Self::is_grader_error)
    }

    pub(super) fn is_script_error(&self) -> bool {
        let reason = self.reason.as_str().unwrap_or_default();
        self.get_score() == Some(0.0)
            && SCRIPT_ERROR_PREFIXES
                .iter()
                .any(|prefix| reason.starts_with(prefix))
    }

    /// Whether it passes although turns of an attack were not graded. A failure stands regardless.
    fn is_incomplete_pass(&self) -> bool {
        let is_incomplete = self.metadata.grading_incomplete == true
            || self.components().iter().any(Self::is_incomplete_pass);
        self.pass == true && is_incomplete
    }

    /// Whether a red-team guardrail blocked the attack.
    pub(super) fn is_blocked_attack(&self) -> bool {
        self.pass == true && self.reason == GUARDRAIL_BLOCKED_REASON
    }

    fn get_score(&self) -> Option<f64> {
        self.score.as_ref()?.as_f64()
    }
}

/// Converts a verdict and its score. A `score` that is present but not a number is an error,
/// since JavaScript writes NaN as null.
pub(super) fn build_attempt(passed: Option<bool>, score: Option<&Value>) -> Attempt {
    match (passed, score.map(Value::as_f64)) {
        (Some(passed), Some(Some(score))) => Attempt::scored(passed, score),
        (Some(passed), None) => Attempt::verdict(passed),
        _ => Attempt::error(),
    }
}

/// Returns the result of each of `assertions` among the components of `parent`.
///
/// Results are not always in the declared order, so each assertion takes the next result of its
/// own type. A result without a declared type, such as that of an assert-set, goes by position.
pub(super) fn match_results<'a>(
    assertions: &[Assertion],
    parent: Option<&'a GradingResult>,
) -> Vec<Option<&'a GradingResult>> {
    let components = parent.map_or_default(GradingResult::components);
    let mut indices_by_type: HashMap<&str, VecDeque<usize>> = assertions
        .iter()
        .map(|assertion| (assertion.type_name, VecDeque::new()))
        .collect();
    let mut untyped_indices = VecDeque::new();
    let mut index = 0;
    while let Some(result) = components.get(index) {
        let typed_indices = result
            .type_name()
            .and_then(|name| indices_by_type.get_mut(name));
        typed_indices
            .unwrap_or(&mut untyped_indices)
            .push_back(index);
        // A result that has components is followed by copies of them.
        index += 1 + result.components().len();
    }

    let mut results = Vec::with_capacity(assertions.len());
    for assertion in assertions {
        let typed_indices = indices_by_type.entry(assertion.type_name).or_default();
        let is_untyped_next = untyped_indices.front().is_some_and(|untyped_index| {
            typed_indices
                .front()
                .is_none_or(|typed_index| untyped_index < typed_index)
        });
        let index = if is_untyped_next && !assertion.is_comparison() {
            untyped_indices.pop_front()
        } else {
            typed_indices.pop_front()
        };
        results.push(index.map(|index| &components[index]));
    }
    results
}

/// Returns the result of each member of `assertion`, together with that member.
pub(super) fn match_member_results<'a, 'r>(
    assertion: Assertion<'a>,
    result: Option<&'r GradingResult>,
) -> Vec<(Assertion<'a>, Option<&'r GradingResult>)> {
    let members: Vec<Assertion> = assertion.list_members().collect();
    if members.is_empty() {
        return Vec::new();
    }
    let results = match_results(&members, result);
    members.into_iter().zip(results).collect()
}

/// Returns which way the score of `assertion` is better, as far as `result` shows it.
///
/// A negated script that returns a number keeps that number as its score, so lower is better. One
/// that returns a boolean scores 1 for a pass and 0 for a failure.
pub(super) fn infer_direction(assertion: Assertion, result: Option<&GradingResult>) -> Direction {
    if !assertion.matches_any(Assertion::is_negated_script) {
        return Direction::Higher;
    }
    let Some(result) = result.filter(|result| !result.is_grader_error()) else {
        return Direction::Unknown;
    };
    let is_lower = if assertion.is_set() {
        let members = match_member_results(assertion, Some(result));
        members
            .iter()
            .all(|(member, result)| infer_direction(*member, *result) == Direction::Lower)
    } else {
        let boolean_score = if result.pass == true { 1.0 } else { 0.0 };
        // With a weight of 0 the verdict is always a pass, so a score of 0 may be a boolean's too.
        let may_be_boolean = result.get_score() == Some(boolean_score)
            || (assertion.has_zero_weight() && result.get_score() == Some(0.0));
        !may_be_boolean
            || assertion
                .threshold()
                .is_some_and(|threshold| threshold > 1.0)
    };
    if is_lower {
        Direction::Lower
    } else {
        Direction::Unknown
    }
}
