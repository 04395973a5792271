//! Converts the fields of one record into model values, without touching the builder.

use std::borrow::Cow;
use std::hash::BuildHasher;

use compact_str::CompactString;
use evalcmp_model::{Attempt, CaseText, Fingerprint, Metric, Tag, Trial, text};
use foldhash::quality::RandomState;
use serde_json::Value;

use super::expected_answers::ContentDigest;
use super::field::Field;
use super::fields::RecordFields;
use crate::canonical;
use crate::error::LoadErrorCause;
use crate::redact::TextSanitizer;
use crate::syntax::json;
use crate::syntax::number::parse_decimal;
use crate::tags;

pub(crate) const DEFAULT_CHECK_NAME: &str = "passed";

/// The case of a record.
pub(super) struct DecodedCase {
    pub(super) group_name: CompactString,
    pub(super) name: CompactString,
    pub(super) fingerprint: Fingerprint,
    pub(super) text: Option<CaseText>,
    pub(super) expected_digest: Option<ContentDigest>,
    pub(super) tags: Vec<Tag>,
}

/// The parts of a `CheckSpec` that a record states. A record is moved several times, so it is kept small.
pub(super) struct DecodedCheck {
    pub(super) name: CompactString,
    pub(super) fingerprint: Fingerprint,
}

/// One record, fingerprinted and truncated.
pub(crate) struct DecodedRecord {
    /// `None` if it is the case of the previous record.
    pub(super) case: Option<Box<DecodedCase>>,
    /// `None` for an error that covers every check of the trial.
    pub(super) check: Option<DecodedCheck>,
    pub(super) attempt: Attempt,
    pub(super) trial_index: Option<u32>,
    pub(super) trial: Option<Trial>,
    pub(super) has_unparsable_score: bool,
    pub(super) unknown_keys: Box<[CompactString]>,
}

/// The `score` field of a record.
#[derive(Clone, Copy, PartialEq)]
enum Score {
    Absent,
    /// Null, NaN or empty text.
    Null,
    Number(f64),
    Unparsable,
}

/// Decodes consecutive records. Those of one case usually follow each other, and the case is decoded once.
#[derive(Clone, Default)]
pub(crate) struct RecordDecoder {
    hasher: RandomState,
    /// The hash of the fields that describe the case of the previous record.
    case_hash: Option<u64>,
    expected_digest: Option<ContentDigest>,
}

impl RecordDecoder {
    /// Decodes `fields`. A `MissingOutcome` error has no keys, because only the caller knows them all.
    pub(crate) fn decode_record(
        &mut self,
        fields: &mut RecordFields,
        sanitizer: &mut TextSanitizer,
    ) -> Result<DecodedRecord, LoadErrorCause> {
        let score = parse_score(fields.score.as_ref());
        let error_message = fields.error.to_plain_text();
        let is_error =
            !error_message.is_empty() && fields.error.as_other() != Some(&Value::Bool(false));
        let attempt = if is_error {
            Attempt::error().with_evidence(sanitizer.sanitize_error(&error_message))
        } else {
            build_attempt(fields, score, sanitizer)
                .ok_or(LoadErrorCause::MissingOutcome { keys: Vec::new() })?
        };

        let case_hash = self.hasher.hash_one((
            [&fields.group, &fields.case, &fields.input, &fields.expected],
            &fields.tags,
        ));
        let mut case = None;
        if self.case_hash != Some(case_hash) {
            let decoded_case = case.insert(Box::new(decode_case(fields, sanitizer)?));
            self.case_hash = Some(case_hash);
            self.expected_digest = decoded_case.expected_digest;
        }

        let mut fingerprint = Fingerprint::default();
        if !fields.grader.is_null() {
            sanitizer.secrets.search_value(&fields.grader);
            let digest = canonical::digest_config(&fields.grader);
            fingerprint = Fingerprint::from_parts([(Fingerprint::GRADER, Some(digest))]);
        }
        fingerprint =
            ContentDigest::add_part(fingerprint, Fingerprint::EXPECTED, self.expected_digest);
        let check_name = format_optional_name(&fields.check)
            .or((!is_error).then_some(DEFAULT_CHECK_NAME.into()));

        Ok(DecodedRecord {
            case,
            check: check_name.map(|name| DecodedCheck {
                name: name.into(),
                fingerprint,
            }),
            attempt,
            trial_index: fields.attempt.0,
            trial: build_trial(fields, sanitizer),
            has_unparsable_score: score == Score::Unparsable && !is_error,
            unknown_keys: std::mem::take(&mut fields.unknown_keys).into(),
        })
    }
}

fn decode_case(
    fields: &RecordFields,
    sanitizer: &mut TextSanitizer,
) -> Result<DecodedCase, LoadErrorCause> {
    let name = format_optional_name(&fields.case)
        .filter(|_| fields.case.as_other().is_none_or(Value::is_number))
        .ok_or(LoadErrorCause::InvalidCaseName)?;
    let texts = [&fields.input, &fields.expected];
    let mut text = None;
    if !texts.into_iter().all(Field::is_null) {
        text = sanitizer.sanitize_case_text(|| texts.map(Field::extract_texts));
    }
    let input_digest = ContentDigest::from_field(&fields.input);
    Ok(DecodedCase {
        group_name: format_optional_name(&fields.group).map_or_default(Into::into),
        name: name.into(),
        fingerprint: ContentDigest::add_part(
            Fingerprint::default(),
            Fingerprint::INPUT,
            input_digest,
        ),
        text,
        expected_digest: ContentDigest::from_field(&fields.expected),
        tags: decode_tags(&fields.tags),
    })
}

/// Formats a name or a label. `2.0` is `2`, because a data frame converts integers to floats.
fn format_name(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Number(number) => number.to_string().trim_suffix(".0").to_owned().into(),
        other => json::to_plain_text(other),
    }
}

fn format_optional_name<'a>(field: &'a Field) -> Option<Cow<'a, str>> {
    match field {
        Field::Text(text) => Some(Cow::Borrowed(text)),
        _ => field.as_other().map(format_name),
    }
}

fn parse_score(field: Option<&Value>) -> Score {
    let number = match field {
        None => return Score::Absent,
        Some(Value::Null) => return Score::Null,
        Some(Value::String(text)) if text.trim().is_empty() => return Score::Null,
        Some(Value::String(text)) => parse_decimal(text),
        Some(other) => other.as_f64(),
    };
    match number {
        Some(number) if number.is_finite() => Score::Number(number),
        Some(_) => Score::Null,
        None => Score::Unparsable,
    }
}

/// Builds the attempt of a record with no `error`. Returns `None` if it has no outcome.
fn build_attempt(
    fields: &RecordFields,
    score: Score,
    sanitizer: &mut TextSanitizer,
) -> Option<Attempt> {
    let label = format_optional_name(&fields.label);
    let mut attempt = match (fields.passed.flatten(), score) {
        (_, Score::Unparsable) => {
            let score_text = text::quote_text(&json::to_plain_text(fields.score.as_ref()?));
            let message = format!("the score {score_text} is not a number");
            return Some(Attempt::error().with_evidence(sanitizer.sanitize_error(&message)));
        }
        (Some(passed), Score::Number(score)) => Attempt::scored(passed, score),
        (Some(passed), _) => Attempt::verdict(passed),
        (None, Score::Number(score)) => Attempt::measured(score),
        (None, _) if let Some(label) = &label => Attempt::labelled(sanitizer.sanitize_label(label)),
        (None, _) if fields.passed.is_some() => Attempt::skipped(),
        (None, Score::Null) => Attempt::error(),
        (None, Score::Absent) => return None,
    };
    if let Some(label) = &label
        && attempt.outcome().label().is_none()
    {
        attempt = attempt.with_label(&sanitizer.sanitize_label(label));
        attempt = sanitizer.attach_raw_value(attempt, label);
    }
    if !fields.evidence.is_null() {
        let evidence = fields.evidence.to_plain_text();
        attempt = attempt.with_evidence(sanitizer.sanitize_evidence(&evidence));
    }
    Some(attempt)
}

fn build_trial(fields: &RecordFields, sanitizer: &mut TextSanitizer) -> Option<Trial> {
    let usage = [
        (Metric::Tokens, fields.tokens),
        (Metric::Cost, fields.cost),
        (Metric::Duration, fields.seconds),
    ];
    if fields.output.is_null() && usage.iter().all(|(_, amount)| amount.is_none()) {
        return None;
    }
    let mut trial = Trial::default();
    for (metric, amount) in usage {
        trial.set_usage(metric, amount);
    }
    if let Some(digest) = fields.output.compute_digest() {
        sanitizer.record_output_text(&mut trial, digest, || fields.output.to_plain_text());
    }
    Some(trial)
}

/// Decodes an object of tags, or one or more bare names.
pub(crate) fn decode_tags(field: &Value) -> Vec<Tag> {
    if field.is_object() {
        return tags::collect_metadata_tags(field);
    }
    json::as_items(field)
        .iter()
        .filter_map(|name| tags::create_tag(&format_name(name), Tag::FLAG_VALUE))
        .take(tags::MAX_TAG_COUNT)
        .collect()
}
