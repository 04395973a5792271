//! Decodes the cases of a report and appends them to a run.

use evalcmp_model::{
    Attempt, CaseKey, CaseText, CheckSpec, Fingerprint, GroupId, Lapse, Metric, Role, Tag, Trial,
};
use serde_json::Value;

use super::fingerprint;
use super::schema::{EvaluationResult, ReportCase};
use crate::context::LoadContext;
use crate::error::Result;
use crate::options::LoadOptions;
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, JsonReader};

/// One attempt of a case.
pub(super) struct DecodedCase {
    name: String,
    fingerprint: Fingerprint,
    text: Option<CaseText>,
    hint: Option<String>,
    tags: Vec<Tag>,
    results: Vec<CheckResult>,
    lapses: Vec<Lapse>,
    /// `None` if the task raised an exception.
    trial: Option<Trial>,
}

struct CheckResult {
    check: CheckSpec,
    attempt: Attempt,
}

impl DecodedCase {
    /// Decodes the fields that `cases` and `failures` have in common.
    fn new(case: &ReportCase, sanitizer: &mut TextSanitizer) -> Self {
        sanitizer.secrets.merge_from(&case.metadata.secrets);
        let name = case.source_case_name.as_ref().unwrap_or(&case.name);
        let mut hint = None;
        if is_positional_name(name) {
            hint = sanitizer.sanitize_hint(&json::to_plain_text(case.inputs.preview()));
        }
        Self {
            name: name.clone(),
            fingerprint: fingerprint::fingerprint_case(case),
            text: sanitizer.sanitize_case_text(|| {
                [case.inputs.preview(), case.expected_output.preview()].map(json::extract_texts)
            }),
            hint,
            tags: case.metadata.collect_tags(),
            results: Vec::new(),
            lapses: Vec::new(),
            trial: None,
        }
    }
}

/// Decodes the next entry of `cases`.
pub(super) fn decode_record(
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
    _options: &LoadOptions,
) -> Result<DecodedCase> {
    let case: ReportCase = reader.read_value()?;
    let mut decoded = DecodedCase::new(&case, sanitizer);
    for (key, result) in case
        .assertions
        .iter()
        .chain(&case.scores)
        .chain(&case.labels)
    {
        sanitizer.secrets.search_value(&result.source.arguments);
        decoded.results.push(convert_result(key, result, sanitizer));
    }
    for failure in &case.evaluator_failures {
        let lapse = convert_error(&failure.error_message, sanitizer);
        decoded
            .lapses
            .push(lapse.with_grader(fingerprint::format_evaluator_id(&failure.source)));
    }
    decoded.trial = Some(build_trial(&case, sanitizer));
    Ok(decoded)
}

/// Decodes the next entry of `failures`, which is an attempt on which the task raised an exception.
pub(super) fn decode_failure(
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
    _options: &LoadOptions,
) -> Result<DecodedCase> {
    let case: ReportCase = reader.read_value()?;
    let mut decoded = DecodedCase::new(&case, sanitizer);
    decoded
        .lapses
        .push(convert_error(&case.error_message, sanitizer));
    Ok(decoded)
}

/// Appends `decoded` as the next attempt of its case.
pub(super) fn append_record(context: &mut LoadContext, group_id: GroupId, decoded: DecodedCase) {
    let key = CaseKey::new(&decoded.name)
        .in_group(group_id)
        .with_fingerprint(decoded.fingerprint);
    let mut case = context.builder.case(key);
    if case.is_new() {
        case.set_text(decoded.text).set_hint(decoded.hint);
    }
    for tag in &decoded.tags {
        case.set_tag(tag.key(), tag.value());
    }
    let index = case.get_next_index();
    for result in decoded.results {
        case.record_at(index, &result.check, result.attempt);
    }
    for lapse in decoded.lapses {
        case.record_lapse_at(index, lapse);
    }
    if let Some(trial) = decoded.trial {
        case.set_trial(index, trial);
    }
}

/// Whether `name` has the form `Case 3`, which an unnamed case gets from its position.
fn is_positional_name(name: &str) -> bool {
    name.strip_prefix("Case ")
        .is_some_and(|position| position.parse::<u32>().is_ok())
}

fn convert_result(
    key: &str,
    result: &EvaluationResult,
    sanitizer: &mut TextSanitizer,
) -> CheckResult {
    let role = if result.value.is_string() {
        Role::Advisory
    } else {
        Role::Gating
    };
    let check = CheckSpec::new(key)
        .with_owner(&fingerprint::format_evaluator_id(&result.source))
        .with_role(role)
        .with_fingerprint(fingerprint::fingerprint_check(result));
    let attempt = match &result.value {
        Value::Bool(passed) => Attempt::verdict(*passed),
        Value::String(label) => Attempt::labelled(sanitizer.sanitize_label(label)),
        other => other
            .as_f64()
            .map_or_else(Attempt::error, Attempt::measured),
    };
    let evidence = sanitizer.sanitize_evidence(&json::to_plain_text(&result.reason));
    CheckResult {
        check,
        attempt: attempt.with_evidence(evidence),
    }
}

fn convert_error(message: &Value, sanitizer: &mut TextSanitizer) -> Lapse {
    Lapse::error(sanitizer.sanitize_error(&json::to_plain_text(message)))
}

fn build_trial(case: &ReportCase, sanitizer: &mut TextSanitizer) -> Trial {
    let get_metric = |name: &str| case.metrics.get(name).and_then(Value::as_f64);
    let token_counts = ["input_tokens", "output_tokens"]
        .into_iter()
        .filter_map(get_metric);
    let mut trial = Trial::default();
    trial.set_usage(
        Metric::Tokens,
        token_counts.reduce(|total, count| total + count),
    );
    trial.set_usage(Metric::Cost, get_metric("cost"));
    trial.set_usage(Metric::Duration, case.task_duration);
    sanitizer.record_digested_output(&mut trial, &case.output);
    trial
}
