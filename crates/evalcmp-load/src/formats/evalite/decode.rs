//! Converts one result into model values, without touching the builder.

use evalcmp_model::{Attempt, CaseText, CheckSpec, Fingerprint, Lapse, Metric, Trial, text};
use foldhash::HashMap;
use serde_json::Value;

use super::fingerprint;
use super::schema::{EvalResult, Score, Trace};
use crate::error::Result;
use crate::options::LoadOptions;
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, JsonReader};
use crate::syntax::number::parse_decimal;

/// Evalite does not record the input of a trial that timed out, or whose `data` function threw.
const UNKNOWN_INPUT_NAME: &str = "(no input)";
const DEFAULT_CHECK_NAME: &str = "score";

pub(super) struct DecodedResult {
    pub(super) position: u64,
    pub(super) case_name: String,
    pub(super) fingerprint: Fingerprint,
    pub(super) text: Option<CaseText>,
    pub(super) checks: Vec<CheckResult>,
    pub(super) lapse: Option<Lapse>,
    pub(super) trial: Trial,
    pub(super) is_running: bool,
}

pub(super) struct CheckResult {
    pub(super) spec: CheckSpec,
    pub(super) attempt: Attempt,
}

pub(super) fn decode_record(
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
    _options: &LoadOptions,
) -> Result<DecodedResult> {
    let mut result: EvalResult = reader.read_value()?;
    sanitizer.secrets.search_value(&result.input);
    let fingerprint = fingerprint::normalize_and_fingerprint_row(&mut result);
    let mut trial = Trial::default();
    trial.set_usage(
        Metric::Duration,
        result.duration.map(|duration| duration / 1000.0),
    );
    trial.set_usage(Metric::Tokens, sum_tokens(&result.traces));
    let mut checks = Vec::new();
    let mut lapse = None;
    if result.status == "success" {
        sanitizer.record_digested_output(&mut trial, &result.output);
        checks = decode_scores(&result.scores, sanitizer);
        if checks.is_empty() {
            lapse = Some(Lapse::skip(
                sanitizer.sanitize_error("the eval has no scorer"),
            ));
        }
    } else {
        lapse = Some(Lapse::error(
            sanitizer.sanitize_error(&format_error(&result)),
        ));
    }
    Ok(DecodedResult {
        position: result.col_order.unwrap_or_default() as u64,
        case_name: format_case_name(&result.input, sanitizer),
        fingerprint,
        text: sanitizer
            .sanitize_case_text(|| [&result.input, &result.expected].map(json::extract_texts)),
        checks,
        lapse,
        trial,
        is_running: result.status == "running",
    })
}

fn format_case_name(input: &Value, sanitizer: &mut TextSanitizer) -> String {
    let mut sorted_input = input.clone();
    sorted_input.sort_all_objects();
    let name = json::to_plain_text(&sorted_input);
    if name.is_empty() {
        return UNKNOWN_INPUT_NAME.to_owned();
    }
    sanitizer.sanitize_name(&name)
}

fn decode_scores(scores: &[Score], sanitizer: &mut TextSanitizer) -> Vec<CheckResult> {
    let mut counts_by_name = HashMap::<&str, usize>::default();
    let mut checks = Vec::with_capacity(scores.len());
    for score in scores {
        // Two scorers can have one name. Under one check, a loss of one would cancel a gain of the other.
        let name = score.name.as_deref().unwrap_or(DEFAULT_CHECK_NAME);
        let count = counts_by_name.entry(name).or_default();
        *count += 1;
        let spec = match count {
            1 => CheckSpec::new(name),
            _ => CheckSpec::new(&format!("{name} #{count}")),
        };
        // A scorer function that bypasses `createScorer` can return a value of any type.
        let number = match &score.score {
            Value::Bool(passed) => Some(f64::from(*passed)),
            Value::String(text) => parse_decimal(text),
            other => other.as_f64(),
        };
        let attempt = number.map_or_else(Attempt::error, Attempt::measured);
        let evidence = json::to_plain_text(select_evidence(score.metadata.preview()));
        checks.push(CheckResult {
            spec: spec.with_fingerprint(fingerprint::fingerprint_scorer(score)),
            attempt: attempt.with_evidence(sanitizer.sanitize_evidence(&evidence)),
        });
    }
    checks
}

/// Returns the judge's explanation in `metadata`, or else all of it.
fn select_evidence(metadata: &Value) -> &Value {
    ["rationale", "reason"]
        .into_iter()
        .find_map(|key| metadata.get(key).filter(|value| value.is_string()))
        .unwrap_or(metadata)
}

fn format_error(result: &EvalResult) -> String {
    let error = result.output.preview();
    if result.status != "fail" {
        return format!(
            "the result has the status {}",
            text::quote_text(&result.status)
        );
    }
    match (error["name"].as_str(), error["message"].as_str()) {
        (Some(name), Some(message)) => format!("{name}: {message}"),
        _ if error.is_null() => "the trial ended without a result, as after a timeout".to_owned(),
        _ => json::to_plain_text(error).into_owned(),
    }
}

fn sum_tokens(traces: &[Trace]) -> Option<f64> {
    let counts =
        traces
            .iter()
            .filter_map(|trace| match (trace.input_tokens, trace.output_tokens) {
                (Some(input_count), Some(output_count)) => Some(input_count + output_count),
                (input_count, output_count) => trace.total_tokens.or(input_count).or(output_count),
            });
    counts.reduce(|total, count| total + count)
}
