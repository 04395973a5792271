//! Converts the values of scorers into attempts.

use evalcmp_model::{Attempt, CheckSpec, Lapse};
use serde_json::Value;

use super::score_text::parse_score_text;
use crate::formats::inspect::schema::{Sample, Score};
use crate::redact::TextSanitizer;
use crate::syntax::json;

/// The scores of one sample.
#[derive(Default)]
pub(super) struct DecodedScores {
    pub(super) results: Vec<CheckResult>,
    /// One for each scorer that produced no value.
    pub(super) scorer_lapses: Vec<Lapse>,
}

/// One attempt of one check. The check gets its fingerprint once the header has been read.
pub(super) struct CheckResult {
    pub(super) check: CheckSpec,
    pub(super) attempt: Attempt,
}

impl DecodedScores {
    pub(super) fn from_sample(sample: &Sample, sanitizer: &mut TextSanitizer) -> Self {
        let mut scores = Self::default();
        for (score_key, score) in sample.iter_scores() {
            scores.add_score(score_key, score, sanitizer);
        }
        scores
    }

    /// Whether every result is a failing letter or boolean. The verdict of a number is not known yet.
    pub(super) fn has_only_failures(&self) -> bool {
        self.results
            .iter()
            .all(|result| result.attempt.outcome().passed() == Some(false))
    }

    fn add_score(&mut self, score_key: &str, score: &Score, sanitizer: &mut TextSanitizer) {
        let mut texts = [&score.explanation, &score.answer, &score.reason]
            .into_iter()
            .map(json::to_plain_text);
        let evidence =
            sanitizer.sanitize_evidence(&texts.find(|text| !text.is_empty()).unwrap_or_default());
        let value = if is_grader_failure(score) {
            &Value::Null
        } else {
            &score.value
        };
        // NaN can replace a whole dictionary, so it covers every check of the scorer.
        if value.is_null() && !score_key.is_empty() {
            self.scorer_lapses
                .push(Lapse::error(evidence).with_grader(score_key));
            return;
        }
        visit_leaves(value, score_key, &mut |check_name, value| {
            self.results.push(CheckResult {
                check: CheckSpec::new(check_name).with_owner(score_key),
                attempt: convert_value(value, sanitizer).with_evidence(evidence.clone()),
            });
        });
    }
}

/// Whether the value of `score` is a placeholder for a grade that the scorer could not produce.
fn is_grader_failure(score: &Score) -> bool {
    // Older releases record `I` when a model's reply holds no grade.
    let lacks_grade = score
        .explanation
        .as_str()
        .is_some_and(|text| text.starts_with("Grade not found in model output"));
    let has_failure_reason = matches!(
        score.reason.as_str(),
        Some("grader_failed" | "scoring_failed")
    );
    // An edit can supply the missing grade and leave the explanation and the reason unchanged.
    (lacks_grade || has_failure_reason) && score.history.as_ref().is_none_or(Vec::is_empty)
}

/// Calls `visit` with each scalar in `value` and its check name: `name/key` or `name[index]`.
fn visit_leaves(value: &Value, name: &str, visit: &mut dyn FnMut(&str, &Value)) {
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                visit_leaves(field, &format!("{name}/{key}"), visit);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                visit_leaves(item, &format!("{name}[{index}]"), visit);
            }
        }
        scalar => visit(name, scalar),
    }
}

fn convert_value(value: &Value, sanitizer: &mut TextSanitizer) -> Attempt {
    match value {
        Value::Bool(true) => sanitizer.attach_raw_value(Attempt::by_value(1.0), "true"),
        Value::Bool(false) => sanitizer.attach_raw_value(Attempt::by_value(0.0), "false"),
        Value::String(text) => match parse_score_text(text) {
            Some(attempt) => sanitizer.attach_raw_value(attempt, text),
            // Inspect reads any other text as 0, which would hide a change of label.
            None => Attempt::labelled(sanitizer.sanitize_label(text)),
        },
        other => other
            .as_f64()
            .map_or_else(Attempt::error, Attempt::by_threshold),
    }
}
