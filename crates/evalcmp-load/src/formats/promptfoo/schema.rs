//! The fields of a result row that are read. A field that a user's script can write accepts any type.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::lenient::{deserialize_integer, deserialize_object_or_default};
use crate::canonical::DigestedValue;
use crate::redact::SecretSet;
use crate::syntax::json::{self, Map, deserialize_lenient_number};

/// One test in one column, which is one attempt of a case.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Row {
    /// Absent from the rows that promptfoo streams before the evaluation ends.
    pub(super) id: Option<IgnoredAny>,
    pub(super) test_case: Option<TestCase>,
    pub(super) vars: Value,
    pub(super) provider: Provider,
    pub(super) prompt: Prompt,
    /// The index of the column.
    #[serde(deserialize_with = "deserialize_integer")]
    pub(super) prompt_idx: Option<u64>,
    /// The position of the test in the evaluation. Each repeat has its own.
    #[serde(deserialize_with = "deserialize_integer")]
    pub(super) test_idx: Option<u64>,
    /// Shared by the repeats of one test.
    pub(super) repeat_group_id: Option<String>,
    pub(super) success: Option<bool>,
    #[serde(deserialize_with = "json::deserialize_present")]
    pub(super) score: Option<Value>,
    #[serde(deserialize_with = "deserialize_integer")]
    pub(super) failure_reason: Option<u64>,
    pub(super) error: Value,
    pub(super) grading_result: Option<GradingResult>,
    pub(super) response: Option<Response>,
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) metadata: RowMetadata,
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) cost: Option<f64>,
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) latency_ms: Option<f64>,
}

/// A test, with `defaultTest` merged into it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TestCase {
    pub(super) description: Value,
    /// Absent if `PROMPTFOO_STRIP_TEST_VARS` was set. [`Row::vars`] repeats the content.
    pub(super) vars: Option<IgnoredAny>,
    pub(super) assert: Value,
    pub(super) threshold: Value,
    pub(super) assert_scoring_function: Value,
    pub(super) options: Value,
    pub(super) provider: Value,
    pub(super) metadata: Value,
    /// `providerOutput`, and any field that a later promptfoo adds.
    #[serde(flatten)]
    pub(super) other_fields: Map<Value>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Provider {
    pub(super) id: Option<String>,
    pub(super) label: Option<String>,
    pub(super) config: SecretSet,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Prompt {
    pub(super) label: Option<String>,
    /// The name of `label` in results version 2.
    pub(super) display: Option<String>,
    pub(super) config: SecretSet,
}

/// An element of `results.prompts`, which describes one column.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ColumnPrompt {
    /// The template.
    pub(super) raw: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Response {
    pub(super) output: DigestedValue,
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) token_usage: TokenUsage,
    pub(super) cached: Value,
    /// Present if the provider reports the prompt that it sent.
    pub(super) prompt: Option<IgnoredAny>,
    /// The HTTP provider saves its request headers here.
    pub(super) metadata: SecretSet,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TokenUsage {
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) total: Option<f64>,
}

/// The metadata of the test, merged with that of the response.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RowMetadata {
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) http: HttpMetadata,
    pub(super) redteam_final_prompt: Option<IgnoredAny>,
    pub(super) transform_display_vars: Option<IgnoredAny>,
    /// From the Claude Agent SDK provider, and from chat providers that call MCP tools.
    pub(super) tool_calls: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct HttpMetadata {
    pub(super) status: Value,
}

/// The result of a whole test, or of one assertion in it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GradingResult {
    pub(super) pass: Value,
    #[serde(deserialize_with = "json::deserialize_present")]
    pub(super) score: Option<Value>,
    pub(super) reason: Value,
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) named_scores: Map<Value>,
    pub(super) component_results: Option<Vec<GradingResult>>,
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) assertion: GradedAssertion,
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) metadata: GradingMetadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct GradedAssertion {
    pub(super) r#type: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GradingMetadata {
    pub(super) grader_error: Value,
    pub(super) grading_incomplete: Value,
    /// The assertion's value after templates, files and scripts were resolved, if it is a string.
    pub(super) rendered_assertion_value: Option<Value>,
}

/// The large fields of a row that few rows need. They are read in a second pass over the row.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RowDetails {
    /// Here `raw` is the rendered prompt.
    pub(super) prompt: ColumnPrompt,
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) response: ResponseDetails,
    #[serde(deserialize_with = "deserialize_object_or_default")]
    pub(super) metadata: MetadataDetails,
    pub(super) test_case: TestCaseDetails,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ResponseDetails {
    pub(super) prompt: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MetadataDetails {
    pub(super) redteam_final_prompt: Value,
    pub(super) transform_display_vars: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TestCaseDetails {
    pub(super) vars: Value,
}
