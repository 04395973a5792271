//! The fingerprints of cases and checks.

use std::borrow::Cow;

use evalcmp_model::{Digest, Fingerprint};
use serde_json::Value;

use super::schema::{EvaluationResult, EvaluatorSpec, ReportCase};
use super::set_order::sort_possible_sets;
use crate::canonical::{self, DigestedValue};
use crate::formats::grader_options::OptionNormalizer;
use crate::unknown_fields::UnknownFields;

/// Built-in evaluators whose arguments are expected data, in which a path or a `timeout` is content.
const LITERAL_EVALUATORS: [&str; 4] = [
    "ArgumentCorrectness",
    "Contains",
    "Equals",
    "HasMatchingSpan",
];
/// Built-in evaluators whose list arguments are sequences and never sets.
const ORDERED_EVALUATORS: [&str; 3] = ["ArgumentCorrectness", "GEval", "TrajectoryMatch"];
/// The first arguments of the built-in judges.
const FIRST_ARGUMENT_NAMES: [&str; 2] = ["questions", "rubric"];

pub(super) fn fingerprint_case(case: &ReportCase) -> Fingerprint {
    let v1_input = case.inputs.digest();
    let v1_expected = case.expected_output.digest();
    let unordered_input = digest_without_set_order(&case.inputs, v1_input);
    let unordered_expected = digest_without_set_order(&case.expected_output, v1_expected);
    let input = case
        .unknown_fields
        .extend_digest(unordered_input.unwrap_or(v1_input));
    let expected = unordered_expected.unwrap_or(v1_expected);
    let has_possible_set = unordered_input.is_some() || unordered_expected.is_some();
    let order_digest = has_possible_set.then(|| Digest::from_sequence([v1_input, v1_expected]));
    Fingerprint::default()
        .with_revised_part(Fingerprint::INPUT, Some(v1_input), Some(input))
        .with_revised_part(Fingerprint::EXPECTED, Some(v1_expected), Some(expected))
        .with_advisory_part("list order", order_digest)
        .with_advisory_part("metadata", case.metadata.compute_digest())
}

/// Returns `None` if `value` has no list that may have been a set, or is too large to be sorted.
fn digest_without_set_order(value: &DigestedValue, ordered_digest: Digest) -> Option<Digest> {
    let Cow::Owned(sorted) = sort_possible_sets(value.preview()) else {
        return None;
    };
    let is_whole_preview = canonical::digest_value(value.preview()) == ordered_digest;
    is_whole_preview.then(|| canonical::digest_value(&sorted))
}

pub(super) fn fingerprint_check(result: &EvaluationResult) -> Fingerprint {
    let evaluator = &result.source;
    let name_digest = Digest::from_content(&evaluator.name);
    let version_digest = canonical::digest_value(&result.evaluator_version);
    let digest_grader = |arguments| {
        Digest::from_sequence([
            name_digest,
            canonical::digest_config(arguments),
            version_digest,
        ])
    };

    let mut normalizer = OptionNormalizer::default();
    let arguments = normalize_arguments(evaluator, &mut normalizer);
    let v1_grader = digest_grader(&evaluator.arguments);
    let grader = if *arguments == evaluator.arguments {
        v1_grader
    } else {
        digest_grader(&arguments)
    };
    let mut unknown_fields = UnknownFields::default();
    for (name, value) in &evaluator.unknown_fields {
        unknown_fields.add_config(name, value);
    }
    let fingerprint = Fingerprint::from_parts([(
        Fingerprint::MEASURE,
        Some(Digest::from_content(&result.name)),
    )])
    .with_revised_part(
        Fingerprint::GRADER,
        Some(v1_grader),
        Some(unknown_fields.extend_digest(grader)),
    );
    normalizer.add_advisory_parts(fingerprint)
}

/// Returns the arguments of `evaluator` without what varies between runs of one evaluation.
fn normalize_arguments<'a>(
    evaluator: &'a EvaluatorSpec,
    normalizer: &mut OptionNormalizer,
) -> Cow<'a, Value> {
    let mut arguments = Cow::Borrowed(&evaluator.arguments);
    if !LITERAL_EVALUATORS.contains(&evaluator.name.as_str()) {
        arguments = Cow::Owned(shorten_arguments(normalizer.normalize_options(&arguments)));
    }
    if !ORDERED_EVALUATORS.contains(&evaluator.name.as_str())
        && let Cow::Owned(sorted) = sort_possible_sets(&arguments)
    {
        normalizer.add_advisory_digest(canonical::digest_config(&arguments));
        return Cow::Owned(sorted);
    }
    arguments
}

/// Writes `arguments` as the library does when they are the only ones: none as null, the first as a list.
fn shorten_arguments(arguments: Value) -> Value {
    let Some(fields) = arguments.as_object() else {
        return arguments;
    };
    match fields.iter().next() {
        None => Value::Null,
        Some((name, value))
            if fields.len() == 1
                && FIRST_ARGUMENT_NAMES.contains(&name.as_str())
                && !value.is_object() =>
        {
            Value::Array(vec![value.clone()])
        }
        Some(_) => arguments,
    }
}

/// Returns the id that links a failure of `evaluator` to its results, which may have other names.
pub(super) fn format_evaluator_id(evaluator: &EvaluatorSpec) -> String {
    if evaluator.arguments.is_null() {
        return evaluator.name.clone();
    }
    format!(
        "{}#{}",
        evaluator.name,
        canonical::digest_config(&evaluator.arguments).to_short_hex()
    )
}
