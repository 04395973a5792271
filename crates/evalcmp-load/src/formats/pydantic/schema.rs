//! The fields of a pydantic-evals report that are read.

use std::fmt;

use compact_str::CompactString;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use crate::canonical::DigestedValue;
use crate::formats::case_metadata::CaseMetadata;
use crate::syntax::json::Map;
use crate::unknown_fields::UnknownFields;

/// Fields that describe the execution of a case. Any other field that `ReportCase` does not name is
/// taken to define the case.
const VOLATILE_FIELDS: [&str; 6] = [
    "attributes",
    "error_stacktrace",
    "error_type",
    "span_id",
    "total_duration",
    "trace_id",
];

/// An entry of `cases` or of `failures`, which is one attempt of a case.
#[derive(Default)]
pub(super) struct ReportCase {
    pub(super) name: String,
    /// With `repeat`, the name without its `[2/3]` suffix.
    pub(super) source_case_name: Option<String>,
    pub(super) inputs: DigestedValue,
    pub(super) expected_output: DigestedValue,
    pub(super) metadata: CaseMetadata,
    pub(super) unknown_fields: UnknownFields,
    pub(super) output: DigestedValue,
    pub(super) metrics: Map<Value>,
    pub(super) task_duration: Option<f64>,
    pub(super) assertions: Map<EvaluationResult>,
    pub(super) scores: Map<EvaluationResult>,
    pub(super) labels: Map<EvaluationResult>,
    pub(super) evaluator_failures: Vec<EvaluatorFailure>,
    /// Only an entry of `failures` has it.
    pub(super) error_message: Value,
}

impl<'de> Deserialize<'de> for ReportCase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ReportCaseVisitor)
    }
}

struct ReportCaseVisitor;

impl<'de> Visitor<'de> for ReportCaseVisitor {
    type Value = ReportCase;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a case object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<ReportCase, A::Error> {
        let mut case = ReportCase::default();
        while let Some(key) = fields.next_key::<CompactString>()? {
            match key.as_str() {
                "name" => case.name = fields.next_value()?,
                "source_case_name" => case.source_case_name = fields.next_value()?,
                "inputs" => case.inputs = fields.next_value()?,
                "expected_output" => case.expected_output = fields.next_value()?,
                "metadata" => case.metadata = fields.next_value()?,
                "output" => case.output = fields.next_value()?,
                "metrics" => case.metrics = fields.next_value()?,
                "task_duration" => case.task_duration = fields.next_value()?,
                "assertions" => case.assertions = fields.next_value()?,
                "scores" => case.scores = fields.next_value()?,
                "labels" => case.labels = fields.next_value()?,
                "evaluator_failures" => case.evaluator_failures = fields.next_value()?,
                "error_message" => case.error_message = fields.next_value()?,
                name if VOLATILE_FIELDS.contains(&name) => _ = fields.next_value::<IgnoredAny>()?,
                name => case.unknown_fields.add_data(name, &fields.next_value()?),
            }
        }
        Ok(case)
    }
}

/// An assertion, a score or a label.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct EvaluationResult {
    /// The result's key, without the positional suffix of a repeated name.
    pub(super) name: String,
    pub(super) value: Value,
    pub(super) reason: Value,
    pub(super) source: EvaluatorSpec,
    pub(super) evaluator_version: Value,
}

/// An exception raised by an evaluator of a case or of the whole report.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct EvaluatorFailure {
    pub(super) name: String,
    pub(super) error_message: Value,
    pub(super) source: EvaluatorSpec,
}

/// An evaluator's class name and its non-default arguments.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct EvaluatorSpec {
    pub(super) name: String,
    /// Null, a list that holds the first argument, or an object.
    pub(super) arguments: Value,
    #[serde(flatten)]
    pub(super) unknown_fields: Map<Value>,
}
