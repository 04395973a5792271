//! The records of a test run, as DeepEval writes them.

use evalcmp_model::{Attempt, Direction};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::formats::case_metadata::CaseMetadata;
use crate::redact::TextSanitizer;
use crate::syntax::json;

/// A single-turn or conversational test case.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TestCase {
    pub(super) name: String,
    pub(super) input: Value,
    pub(super) context: Value,
    pub(super) scenario: Value,
    pub(super) user_description: Value,
    pub(super) turns: Option<Vec<Turn>>,
    pub(super) expected_output: Value,
    pub(super) expected_tools: Value,
    pub(super) expected_outcome: Value,
    pub(super) images_mapping: Option<json::Map<Image>>,
    pub(super) actual_output: Value,
    pub(super) success: Option<bool>,
    pub(super) flaky: Option<bool>,
    #[serde(alias = "additionalMetadata")]
    pub(super) metadata: CaseMetadata,
    pub(super) tags: Option<Vec<String>>,
    pub(super) metrics_data: Option<Vec<MetricData>>,
    pub(super) expectations_data: Option<MetricData>,
    pub(super) classifications: Option<Vec<Classification>>,
    pub(super) trace: Option<Span>,
    pub(super) token_cost: Option<f64>,
    pub(super) input_token_count: Option<f64>,
    pub(super) output_token_count: Option<f64>,
    pub(super) completion_time: Option<f64>,
    pub(super) tools_called: Value,
    // This output of the system can be large. Naming it keeps it out of `other_fields`.
    #[serde(rename = "retrievalContext")]
    _retrieval_context: IgnoredAny,
    #[serde(flatten)]
    pub(super) other_fields: Map<String, Value>,
}

impl TestCase {
    /// Returns the content of each turn that has `role`.
    pub(super) fn filter_turns_by_role(&self, role: &'static str) -> impl Iterator<Item = &Value> {
        let turns = self.turns.iter().flatten();
        turns
            .filter(move |turn| turn.role == role)
            .map(|turn| &turn.content)
    }
}

#[derive(Deserialize)]
pub(super) struct Turn {
    role: String,
    #[serde(default)]
    pub(super) content: Value,
}

/// An image or a PDF document. A remote one has a URL only.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Image {
    pub(super) data_base64: Option<String>,
    pub(super) url: Option<String>,
}

/// A trace, or one of its spans.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Span {
    pub(super) name: Option<String>,
    pub(super) metrics_data: Option<Vec<MetricData>>,
    base_spans: Option<Vec<Span>>,
    agent_spans: Option<Vec<Span>>,
    llm_spans: Option<Vec<Span>>,
    retriever_spans: Option<Vec<Span>>,
    tool_spans: Option<Vec<Span>>,
}

impl Span {
    pub(super) fn iter_spans(&self) -> impl Iterator<Item = &Self> {
        let lists = [
            &self.base_spans,
            &self.agent_spans,
            &self.llm_spans,
            &self.retriever_spans,
            &self.tool_spans,
        ];
        lists.into_iter().flatten().flatten()
    }
}

/// The result of a metric, or of a case's expectations.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MetricData {
    pub(super) name: String,
    success: Option<bool>,
    /// `Some(None)` is a score that is null or not finite.
    #[serde(deserialize_with = "json::deserialize_present")]
    score: Option<Option<f64>>,
    pub(super) threshold: Option<f64>,
    pub(super) strict_mode: Option<bool>,
    pub(super) evaluation_model: Option<String>,
    pub(super) flaky: Option<bool>,
    reason: Value,
    error: Value,
    pub(super) verbose_logs: Option<String>,
    /// One for each condition of the expectations.
    pub(super) verdicts: Option<Vec<ExpectationVerdict>>,
    #[serde(flatten)]
    pub(super) other_fields: Map<String, Value>,
}

impl MetricData {
    pub(super) fn to_attempt(&self, sanitizer: &mut TextSanitizer) -> Attempt {
        if !self.error.is_null() {
            return build_error_attempt(&self.error, sanitizer);
        }
        let attempt = match (self.success, self.score) {
            (Some(passed), Some(Some(score))) => Attempt::scored(passed, score),
            (Some(passed), None) => Attempt::verdict(passed),
            (None, Some(Some(score))) => Attempt::measured(score),
            (_, Some(None)) | (None, None) => Attempt::error(),
        };
        attempt.with_evidence(sanitizer.sanitize_evidence(&json::to_plain_text(&self.reason)))
    }

    /// A success below the threshold, or a failure above it, shows that lower is better.
    pub(super) fn infer_direction(&self) -> Option<Direction> {
        let passed = self.success?;
        let score = self.score??;
        let threshold = self.threshold?;
        if !self.error.is_null() || score == threshold {
            None
        } else if passed == (score > threshold) {
            Some(Direction::Higher)
        } else {
            Some(Direction::Lower)
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ExpectationVerdict {
    /// `MUST` or `MUST_NOT`.
    pub(super) kind: Value,
    pub(super) condition: Value,
}

/// One label that a classifier assigned. Only the first of a classifier has its model and error.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Classification {
    pub(super) name: String,
    label: Option<String>,
    pub(super) expected_label: Value,
    success: Option<bool>,
    pub(super) evaluation_model: Option<String>,
    reason: Value,
    error: Value,
}

impl Classification {
    pub(super) fn to_attempt(&self, sanitizer: &mut TextSanitizer) -> Attempt {
        if !self.error.is_null() {
            return build_error_attempt(&self.error, sanitizer);
        }
        let attempt = match (self.success, &self.label) {
            (Some(passed), Some(label)) => {
                sanitizer.attach_raw_value(Attempt::verdict(passed), label)
            }
            (Some(passed), None) => Attempt::verdict(passed),
            (None, Some(label)) => Attempt::labelled(sanitizer.sanitize_label(label)),
            (None, None) => Attempt::skipped(),
        };
        attempt.with_evidence(sanitizer.sanitize_evidence(&json::to_plain_text(&self.reason)))
    }
}

fn build_error_attempt(error: &Value, sanitizer: &mut TextSanitizer) -> Attempt {
    Attempt::error().with_evidence(sanitizer.sanitize_error(&json::to_plain_text(error)))
}
