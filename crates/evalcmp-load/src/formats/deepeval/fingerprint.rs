//! The fingerprints of test cases, metrics and classifiers.

use evalcmp_model::{Digest, Fingerprint};
use serde_json::{Map, Value};

use super::schema::{Classification, MetricData, TestCase};
use crate::syntax::json;
use crate::{canonical, unknown_fields};

/// Fields of a case that annotate it, describe the run or hold output of the system.
const VOLATILE_CASE_FIELDS: [&str; 8] = [
    "order",
    "runDuration",
    "evaluationCost",
    "comments",
    "mcpToolsCalled",
    "mcpResourcesCalled",
    "mcpPromptsCalled",
    "multimodalActualOutput",
];

/// Fields of a metric that hold the judge's usage.
const VOLATILE_METRIC_FIELDS: [&str; 3] = ["evaluationCost", "inputTokenCount", "outputTokenCount"];

/// The text between two sections of `verboseLogs`.
const SECTION_SEPARATOR: &str = " \n \n";

/// A built-in metric whose `verboseLogs` start with its configuration.
struct ConfigurationLog {
    heading: &'static str,
    /// The heading of the first section that varies between runs.
    end_marker: &'static str,
}

const CONFIGURATION_LOGS: [ConfigurationLog; 8] = [
    ConfigurationLog {
        heading: "Pattern: ",
        end_marker: "\nActual: ",
    },
    ConfigurationLog {
        heading: "Prompt Instructions:\n",
        end_marker: "\nVerdicts:\n",
    },
    ConfigurationLog {
        heading: "Prompt:\n",
        end_marker: "\nJudging: ",
    },
    ConfigurationLog {
        heading: "Role: ",
        end_marker: "\nRole Violations:\n",
    },
    ConfigurationLog {
        heading: "Chatbot Role:\n",
        end_marker: "\nOut-of-Character Turn",
    },
    ConfigurationLog {
        heading: "Allowed tools: ",
        end_marker: "\nTools called: ",
    },
    ConfigurationLog {
        heading: "Truths (limit=",
        end_marker: "):\n",
    },
    ConfigurationLog {
        heading: "Turns Sliding Windows (size=",
        end_marker: "):\n",
    },
];

/// Digests of what a case asks and expects. What the system produced is left out.
#[derive(Clone, Copy)]
pub(super) struct ContentDigests {
    input: Digest,
    expected: Digest,
}

impl ContentDigests {
    pub(super) fn from_test_case(test: &TestCase) -> Self {
        let mut inputs = vec![
            &test.input,
            &test.context,
            &test.scenario,
            &test.user_description,
        ];
        // With a scenario, the user's turns are simulated and vary between runs.
        if test.scenario.is_null() {
            inputs.extend(test.filter_turns_by_role("user"));
        }
        let expected = [
            &test.expected_output,
            &test.expected_tools,
            &test.expected_outcome,
        ];
        Self {
            input: Digest::from_sequence(inputs.into_iter().map(canonical::digest_value)),
            expected: Digest::from_sequence(expected.map(canonical::digest_value)),
        }
    }
}

/// `v1_digests` were taken before the ids of images were replaced, and `digests` afterwards.
pub(super) fn build_case_fingerprint(
    test: &TestCase,
    v1_digests: ContentDigests,
    digests: ContentDigests,
) -> Fingerprint {
    // A judge can read the metadata, but the system under test can also write it.
    let metadata = test.metadata.compute_digest();
    Fingerprint::default()
        .with_revised_part(
            Fingerprint::INPUT,
            Some(v1_digests.input),
            Some(digests.input),
        )
        .with_revised_part(
            Fingerprint::EXPECTED,
            Some(v1_digests.expected),
            Some(digests.expected),
        )
        .with_added_part(
            unknown_fields::PART_NAME,
            digest_other_fields(&test.other_fields, &VOLATILE_CASE_FIELDS),
        )
        .with_advisory_part("metadata", metadata)
}

/// Returns the digest of the threshold and the strict mode, which turn a score into a verdict.
pub(super) fn digest_threshold(metric: &MetricData) -> Digest {
    canonical::digest_value(&Value::from_iter([
        Value::from(metric.threshold),
        Value::from(metric.strict_mode.unwrap_or(false)),
    ]))
}

pub(super) fn build_metric_fingerprint(
    metric: &MetricData,
    check_name: &str,
    threshold_digest: Digest,
) -> Fingerprint {
    let mut fingerprint = Fingerprint::from_parts([
        (Fingerprint::MEASURE, Some(Digest::from_content(check_name))),
        ("threshold", Some(threshold_digest)),
        (
            "judge",
            metric.evaluation_model.as_ref().map(Digest::from_content),
        ),
    ])
    .with_added_part(
        unknown_fields::PART_NAME,
        digest_other_fields(&metric.other_fields, &VOLATILE_METRIC_FIELDS),
    );
    // A metric that raised has no logs and no verdicts, so its criteria are unknown, not unset.
    let criteria = digest_conditions(metric)
        .or_else(|| digest_logged_criteria(metric.verbose_logs.as_deref()?));
    if criteria.is_some() {
        fingerprint = fingerprint.with_added_part("criteria", criteria);
    }
    fingerprint
}

pub(super) fn build_classifier_fingerprint(
    classification: &Classification,
    check_name: &str,
) -> Fingerprint {
    let expected_labels = json::as_items(&classification.expected_label);
    let expected = Digest::from_unordered(expected_labels.iter().map(canonical::digest_value));
    Fingerprint::from_parts([
        (Fingerprint::MEASURE, Some(Digest::from_content(check_name))),
        (Fingerprint::EXPECTED, Some(expected)),
        (
            "judge",
            classification
                .evaluation_model
                .as_ref()
                .map(Digest::from_content),
        ),
    ])
}

fn digest_other_fields(fields: &Map<String, Value>, volatile_fields: &[&str]) -> Option<Digest> {
    let fields = fields.iter().map(|(name, value)| (name.as_str(), value));
    unknown_fields::digest_fields(fields.filter(|(name, _)| !volatile_fields.contains(name)))
}

/// Returns the digest of the conditions of a case's expectations, in any order.
fn digest_conditions(metric: &MetricData) -> Option<Digest> {
    let verdicts = metric
        .verdicts
        .as_ref()
        .filter(|verdicts| !verdicts.is_empty())?;
    Some(Digest::from_unordered(verdicts.iter().map(|verdict| {
        Digest::from_sequence([&verdict.kind, &verdict.condition].map(canonical::digest_value))
    })))
}

/// Returns the digest of the configuration at the start of a metric's `verboseLogs`.
fn digest_logged_criteria(logs: &str) -> Option<Digest> {
    if let Some(sections) = logs.strip_prefix("Criteria:\n") {
        return digest_geval_criteria(sections);
    }
    let log = CONFIGURATION_LOGS
        .iter()
        .find(|log| logs.starts_with(log.heading))?;
    let (configuration, _) = logs.split_once(log.end_marker)?;
    Some(Digest::from_content(configuration.trim()))
}

/// Covers the rubric and the criteria. The steps count only where there are no criteria, because
/// the judge otherwise generates them in each run.
fn digest_geval_criteria(sections: &str) -> Option<Digest> {
    let (criteria, steps) = split_at_section(sections, "Evaluation Steps:\n")?;
    let steps = split_at_section(steps, "Score: ").map_or(steps, |(before, _)| before);
    let (steps, rubric) = split_at_section(steps, "Rubric:\n").unwrap_or((steps, "None"));
    let definition = if criteria == "None" { steps } else { criteria };
    Some(Digest::from_sequence(
        [definition.trim(), rubric.trim()].map(Digest::from_content),
    ))
}

/// Returns the text before the section that starts with `heading`, and the text after the heading.
fn split_at_section<'a>(logs: &'a str, heading: &str) -> Option<(&'a str, &'a str)> {
    logs.match_indices(SECTION_SEPARATOR)
        .find_map(|(offset, separator)| {
            let rest = logs[offset + separator.len()..].strip_prefix(heading)?;
            Some((&logs[..offset], rest))
        })
}
