//! Decodes one test case, independently of the others.

use std::borrow::Cow;

use evalcmp_model::{CaseText, Fingerprint, Metric, Tag, Trial};
use serde_json::Value;

use super::checks::{self, DecodedCheck};
use super::fingerprint::{self, ContentDigests};
use super::images;
use super::schema::TestCase;
use crate::error::Result;
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, JsonReader};
use crate::tags;

pub(super) struct DecodedCase {
    pub(super) name: String,
    pub(super) fingerprint: Fingerprint,
    pub(super) text: Option<CaseText>,
    pub(super) hint: Option<String>,
    pub(super) tags: Vec<Tag>,
    pub(super) checks: Vec<DecodedCheck>,
    pub(super) trial: Trial,
    /// DeepEval's verdict on the whole case, which is used for the headline only.
    pub(super) passed: Option<bool>,
}

pub(super) fn decode_record(
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
) -> Result<DecodedCase> {
    let mut test: TestCase = reader.read_value()?;
    sanitizer.secrets.merge_from(&test.metadata.secrets);
    let v1_digests = ContentDigests::from_test_case(&test);
    let digests = match images::replace_image_ids(&mut test) {
        true => ContentDigests::from_test_case(&test),
        false => v1_digests,
    };
    let text = sanitizer.sanitize_case_text(|| {
        let expected = [&test.expected_output, &test.expected_outcome];
        [
            iter_input_texts(&test).collect(),
            expected.map(json::to_plain_text).into(),
        ]
    });
    Ok(DecodedCase {
        fingerprint: fingerprint::build_case_fingerprint(&test, v1_digests, digests),
        text,
        hint: build_hint(&test, sanitizer),
        tags: collect_tags(&test),
        checks: checks::decode_checks(&test, sanitizer),
        trial: build_trial(&test, sanitizer),
        passed: test.success,
        name: test.name,
    })
}

fn iter_input_texts(test: &TestCase) -> impl Iterator<Item = Cow<'_, str>> {
    [&test.input, &test.scenario]
        .into_iter()
        .chain(test.filter_turns_by_role("user"))
        .map(json::to_plain_text)
        .filter(|text| !text.is_empty())
}

/// Returns the start of the input if the case is named after its position or its test function.
fn build_hint(test: &TestCase, sanitizer: &mut TextSanitizer) -> Option<String> {
    if test.name.starts_with("test_") || test.name.starts_with("conversational_test_case_") {
        sanitizer.sanitize_hint(&iter_input_texts(test).next()?)
    } else {
        None
    }
}

/// Returns the short entries of the metadata, and a flag for each other name in `tags`.
fn collect_tags(test: &TestCase) -> Vec<Tag> {
    let mut case_tags = test.metadata.collect_tags();
    for name in test.tags.iter().flatten().take(tags::MAX_TAG_COUNT) {
        if case_tags.iter().all(|tag| tag.key() != name) {
            case_tags.extend(tags::create_tag(name, Tag::FLAG_VALUE));
        }
    }
    case_tags
}

fn build_trial(test: &TestCase, sanitizer: &mut TextSanitizer) -> Trial {
    let mut trial = Trial::default();
    trial.set_usage(Metric::Cost, test.token_cost);
    trial.set_usage(Metric::Duration, test.completion_time);
    if let Some(input_count) = test.input_token_count
        && let Some(output_count) = test.output_token_count
    {
        trial.set_usage(Metric::Tokens, input_count + output_count);
    }
    let calls = json::as_items(&test.tools_called)
        .iter()
        .filter(|call| call.is_object());
    sanitizer.record_tool_calls(
        &mut trial,
        calls.map(|call| (&call["name"], &call["inputParameters"])),
    );
    if test.turns.is_some() {
        let replies: Vec<_> = test
            .filter_turns_by_role("assistant")
            .map(json::to_plain_text)
            .collect();
        sanitizer.record_output(&mut trial, &Value::from(replies.join("\n")));
    } else {
        sanitizer.record_output(&mut trial, &test.actual_output);
    }
    trial
}
