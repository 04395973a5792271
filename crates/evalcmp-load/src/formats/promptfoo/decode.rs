//! Decodes one row, independently of all other rows.

use evalcmp_model::{CaseText, Digest, Metric, RunSize, Tag, Trial};
use serde_json::Value;

use super::assertion::Assertion;
use super::checks::{DecodedChecks, decode_checks};
use super::columns::ColumnKey;

use super::metadata::TestMetadata;
use super::question::{RenderedQuestion, needs_row_details};
use super::schema::{Row, RowDetails, TestCase};
use super::scoring_functions::TestFeatures;
use super::settings::digest_test_settings;
use super::template::split_file_label;
use super::variables::{
    CaseIdentity, TestInput, VariableContext, collect_question_texts, list_displayed_variables,
};
use crate::error::Result;
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, JsonReader};
use crate::unknown_fields::digest_fields;

/// The HTTP statuses of a target at which promptfoo abandons the remaining tests.
const ABORTING_HTTP_STATUSES: [u64; 4] = [401, 403, 404, 501];

/// The beginning of the error of each test that the time limit of the evaluation prevented.
const TIME_LIMIT_ERROR: &str = "Evaluation exceeded max duration";

/// One attempt of a case, with what its row shows about the whole evaluation.
pub(super) struct DecodedRow {
    pub(super) column: ColumnKey,
    pub(super) test: Box<DecodedTest>,
    pub(super) is_success: bool,
    /// Whether it was written before the evaluation ended.
    pub(super) is_streamed: bool,
    pub(super) exceeded_time_limit: bool,
    pub(super) aborting_http_status: Option<u64>,
}

/// One attempt of a case.
pub(super) struct DecodedTest {
    /// Provisional if `deferred_input` is set.
    pub(super) identity: CaseIdentity,
    pub(super) deferred_input: Option<Box<DeferredInput>>,
    pub(super) question: RenderedQuestion,
    /// The digest of the test's own provider, its options and its unknown fields.
    pub(super) settings: Option<Digest>,
    /// The digest of what can differ between two tests without being in their fingerprints.
    pub(super) context: Option<Digest>,
    /// Whether the prompt or the answer can depend on earlier tests.
    pub(super) is_stateful: bool,
    pub(super) position: TestPosition,
    pub(super) features: TestFeatures,
    pub(super) checks: DecodedChecks,
    pub(super) trial: Trial,
    pub(super) tags: Box<[Tag]>,
    pub(super) text: Option<Box<CaseText>>,
}

impl DecodedTest {
    /// Estimates the size of this test while it waits for the configuration at the end of the file.
    pub(super) fn estimate_size(&self) -> RunSize {
        const BYTES_PER_TEST: usize = 800;
        const BYTES_PER_CHECK: usize = 350;

        let mut byte_count = BYTES_PER_TEST + self.trial.output().map_or(0, str::len);
        for call in self.trial.tool_calls() {
            byte_count += call.len();
        }
        for check in &self.checks.assertions {
            byte_count += BYTES_PER_CHECK + check.attempt.evidence().map_or(0, str::len);
        }
        if let Some(text) = &self.text {
            byte_count += text
                .input
                .iter()
                .chain(&text.expected)
                .chain(text.fields.iter().map(|field| &field.text))
                .map(String::len)
                .sum::<usize>();
        }
        if let Some(input) = &self.deferred_input {
            byte_count += input.json.len();
        }
        RunSize {
            attempt_count: self.checks.assertions.len() + 1,
            byte_count,
            ..RunSize::default()
        }
    }
}

/// The input of a test whose identity depends on the configuration or on other rows.
pub(super) struct DeferredInput {
    /// The [`TestInput`] as JSON, which takes far less memory than a tree of values.
    json: String,
    pub(super) file_paths: Vec<String>,
}

impl DeferredInput {
    fn new(input: &TestInput) -> Result<Self> {
        let json =
            serde_json::to_string(input).map_err(|error| json::convert_parse_error(&error))?;
        Ok(Self {
            json,
            file_paths: input.list_file_paths().map(str::to_owned).collect(),
        })
    }

    pub(super) fn parse_input(&self) -> Result<TestInput> {
        serde_json::from_str(&self.json).map_err(|error| json::convert_parse_error(&error))
    }
}

/// What tells the repeats of one test from other tests that look the same.
pub(super) struct TestPosition {
    pub(super) test_index: Option<u64>,
    pub(super) repeat_group: Option<Digest>,
    /// The test's own `repeat` option.
    pub(super) repeat_count: Option<u64>,
}

/// Decodes the next row of `reader`. `templates` holds the prompt of each column, if it is known.
///
/// Returns `None` for a row of results version 2, which does not identify its test.
pub(super) fn decode_record(
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
    templates: &[Option<String>],
) -> Result<Option<DecodedRow>> {
    let mut row: Row = reader.read_value()?;
    if row.test_case.is_none() {
        return Ok(None);
    }
    if row.vars.is_null() {
        row.vars = reader.reparse_value::<RowDetails>()?.test_case.vars;
    }
    let details = if needs_row_details(&row) {
        Some(reader.reparse_value()?)
    } else {
        None
    };
    decode_row(row, details, sanitizer, templates).map(Some)
}

/// Decodes a row of a table, which has no rendered prompt.
pub(super) fn decode_table_row(row: Row, sanitizer: &mut TextSanitizer) -> Result<DecodedRow> {
    decode_row(row, Some(RowDetails::default()), sanitizer, &[])
}

fn decode_row(
    mut row: Row,
    details: Option<RowDetails>,
    sanitizer: &mut TextSanitizer,
    templates: &[Option<String>],
) -> Result<DecodedRow> {
    let column = ColumnKey::take_from_row(&mut row);
    let template = get_template(&column, templates);
    let mut question =
        details.map_or_default(|details| RenderedQuestion::new(&row, &details, template));

    let test = row.test_case.take().unwrap_or_default();
    search_credentials(&row, &test, sanitizer);
    let metadata = TestMetadata(&test.metadata);
    let assertions: Vec<Assertion> = Assertion::list_from(&test.assert).collect();
    let checks = decode_checks(&row, &test, &assertions, sanitizer);
    let trial = decode_trial(&row, sanitizer);
    let features = TestFeatures::new(&test.description, &row.vars, &test.assert);
    let mut text = sanitizer.sanitize_case_text(|| {
        let expected = assertions
            .iter()
            .flat_map(|assertion| assertion.collect_expected_texts());
        [collect_question_texts(&row.vars), expected.collect()]
    });
    if let Some(text) = &mut text {
        text.fields = sanitizer.sanitize_fields(list_displayed_variables(&row.vars));
    }

    let input = TestInput {
        description: json::to_plain_text(&test.description).into_owned(),
        saved_vars: row.vars,
        restored_vars: question.restored_vars.take(),
        transform: test.options["transformVars"].as_str().map(str::to_owned),
        conversation_id: metadata.get_stable_conversation_id().cloned(),
    };
    let mut deferred_input = None;
    if input.depends_on_context() {
        deferred_input = Some(Box::new(DeferredInput::new(&input)?));
    }
    let is_stateful = metadata.get_conversation_id().is_some()
        || template.contains("_conversation")
        || !test.options["storeOutputAs"].is_null();
    let position = TestPosition {
        test_index: row.test_idx,
        repeat_group: row.repeat_group_id.map(Digest::from_content),
        repeat_count: test.options["repeat"].as_u64(),
    };
    let decoded_test = DecodedTest {
        identity: input.build_identity(&VariableContext::default(), sanitizer),
        deferred_input,
        question,
        settings: digest_test_settings(&test),
        context: digest_test_context(&test),
        is_stateful,
        position,
        features,
        checks,
        trial,
        tags: metadata.collect_tags().into(),
        text: text.map(Box::new),
    };
    let http_status = row.metadata.http.status.as_u64();
    Ok(DecodedRow {
        column,
        test: Box::new(decoded_test),
        is_success: row.success == Some(true),
        is_streamed: row.id.is_none(),
        exceeded_time_limit: row
            .error
            .as_str()
            .is_some_and(|error| error.starts_with(TIME_LIMIT_ERROR)),
        aborting_http_status: http_status.filter(|status| ABORTING_HTTP_STATUSES.contains(status)),
    })
}

/// Returns the template of `column`. Where it is not recorded, the default label is the template.
fn get_template<'a>(column: &'a ColumnKey, templates: &'a [Option<String>]) -> &'a str {
    if let Some(Some(template)) = templates.get(column.index as usize) {
        return template;
    }
    let label = &column.prompt_label;
    split_file_label(label).map_or(label, |(_, template)| template)
}

fn search_credentials(row: &Row, test: &TestCase, sanitizer: &mut TextSanitizer) {
    let secrets = &mut sanitizer.secrets;
    for value in [&row.vars, &test.assert, &test.options, &test.provider] {
        secrets.search_value(value);
    }
    secrets.merge_from(&row.provider.config);
    secrets.merge_from(&row.prompt.config);
    if let Some(response) = &row.response {
        secrets.merge_from(&response.metadata);
    }
}

fn digest_test_context(test: &TestCase) -> Option<Digest> {
    let prompt_options = ["prefix", "suffix"].map(|name| (name, &test.options[name]));
    let metadata_fields = TestMetadata(&test.metadata).list_stable_fields();
    digest_fields(prompt_options.into_iter().chain(metadata_fields))
}

fn decode_trial(row: &Row, sanitizer: &mut TextSanitizer) -> Trial {
    // promptfoo writes 0 for a cost or a token count that it does not know.
    let is_known = |amount: &f64| *amount > 0.0;
    let mut trial = Trial::default();
    trial.set_usage(Metric::Cost, row.cost.filter(is_known));
    trial.set_usage(
        Metric::Duration,
        row.latency_ms.map(|milliseconds| milliseconds / 1000.0),
    );
    if let Some(response) = &row.response {
        trial.set_cached(response.cached == Value::Bool(true));
        trial.set_usage(Metric::Tokens, response.token_usage.total.filter(is_known));
        sanitizer.record_digested_output(&mut trial, &response.output);
    }
    let calls = json::as_items(&row.metadata.tool_calls)
        .iter()
        .filter(|call| call["name"].is_string());
    sanitizer.record_tool_calls(
        &mut trial,
        calls.map(|call| (&call["name"], &call["input"])),
    );
    trial
}
