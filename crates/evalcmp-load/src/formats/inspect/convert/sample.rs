//! Decodes one sample, without access to the run builder.

use evalcmp_model::{CaseText, Fingerprint, Lapse, Metric, Tag, Trial};
use serde_json::Value;

use super::score::DecodedScores;
use crate::error::Result;
use crate::formats::inspect::fingerprint::{JudgeCalls, Question, fingerprint_case};
use crate::formats::inspect::schema::{
    AttachmentsField, LegacyOutputField, ModelUsage, Sample, SampleLimit, ToolCall, Transcript,
};
use crate::options::{LoadOptions, TextRetention};
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, JsonReader, Map};

/// One attempt of a case.
pub(crate) struct DecodedSample {
    pub(super) name: String,
    pub(super) epoch_index: u32,
    pub(super) fingerprint: Fingerprint,
    pub(super) text: Option<CaseText>,
    pub(super) tags: Vec<Tag>,
    pub(super) scores: DecodedScores,
    pub(super) judge_calls: JudgeCalls,
    /// Why the whole attempt is ungraded, if it is.
    pub(super) lapse: Option<Lapse>,
    pub(super) trial: Trial,
}

/// Parses and fingerprints the next sample of `reader`.
pub(crate) fn decode_record(
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
    options: &LoadOptions,
) -> Result<DecodedSample> {
    let sample: Sample = reader.read_value()?;
    sanitizer.secrets.merge_from(&sample.metadata.secrets);

    let question = Question::from_sample(&sample);
    let mut attachments = Map::new();
    if question.has_attachments() {
        attachments = reader
            .reparse_value::<AttachmentsField>()?
            .attachments
            .unwrap_or_default();
    }
    let scores = DecodedScores::from_sample(&sample, sanitizer);
    let mut fingerprint = fingerprint_case(&sample, &question, &attachments);
    // An empty or partial answer can pass a check for forbidden content, so such a gain is unconfirmed.
    if sample.limit.is_some() && !scores.has_only_failures() {
        fingerprint = fingerprint.with_withheld_content();
    }
    let text = sanitizer.sanitize_case_text(|| {
        [
            question.list_input_texts(&attachments),
            question.list_targets(),
        ]
    });

    let mut trial = Trial::default();
    record_usage(&mut trial, &sample);
    record_completion(&mut trial, &sample, reader, sanitizer)?;
    if sanitizer.retains(TextRetention::Text) && reader.value_contains("\"function\"") {
        record_tool_calls(&mut trial, reader, sanitizer);
    }
    if options.transcript_metrics {
        record_transcript_metrics(&mut trial, &reader.reparse_value()?);
    }

    Ok(DecodedSample {
        name: json::to_plain_text(&sample.id).into_owned(),
        epoch_index: sample.epoch.unwrap_or(1).saturating_sub(1),
        fingerprint,
        text,
        tags: sample.metadata.collect_tags(),
        scores,
        judge_calls: sample
            .events
            .as_ref()
            .map_or_default(JudgeCalls::from_events),
        lapse: find_lapse(&sample, sanitizer),
        trial,
    })
}

/// Returns the error of a sample whose scores, if it has any, are not evidence.
fn find_lapse(sample: &Sample, sanitizer: &mut TextSanitizer) -> Option<Lapse> {
    let message = if let Some(error) = &sample.error {
        json::to_plain_text(&error.message)
    } else if sample.invalidation.is_some() {
        "the sample was invalidated".into()
    } else if sample
        .limit
        .as_ref()
        .is_some_and(SampleLimit::is_operator_stop)
    {
        "the sample was stopped by an operator".into()
    } else {
        return None;
    };
    Some(Lapse::error(sanitizer.sanitize_error(&message)))
}

fn record_usage(trial: &mut Trial, sample: &Sample) {
    trial.set_usage(Metric::Duration, sample.working_time.or(sample.total_time));
    if let Some(models) = &sample.model_usage
        && !models.is_empty()
    {
        let sum_amounts = |get_amount: fn(&ModelUsage) -> Option<f64>| {
            models.values().map(get_amount).sum::<Option<f64>>()
        };
        trial.set_usage(Metric::Tokens, sum_amounts(|usage| usage.total_tokens));
        trial.set_usage(Metric::Cost, sum_amounts(|usage| usage.total_cost));
    }
}

/// Records the model's final output, unless it is empty. `reader` must have just read `sample`.
fn record_completion(
    trial: &mut Trial,
    sample: &Sample,
    reader: &JsonReader,
    sanitizer: &mut TextSanitizer,
) -> Result<()> {
    let Some(output) = &sample.output else {
        return Ok(());
    };
    let mut completion = &output.completion;
    let legacy_completion;
    if completion.is_null() {
        let text = reader
            .reparse_value::<LegacyOutputField>()?
            .extract_completion();
        legacy_completion = Value::from(text).into();
        completion = &legacy_completion;
    }
    if completion.preview() != "" {
        sanitizer.record_digested_output(trial, completion);
    }
    Ok(())
}

/// `reader` must have just read the sample. The calls are only displayed, so unreadable messages are no error.
fn record_tool_calls(trial: &mut Trial, reader: &JsonReader, sanitizer: &mut TextSanitizer) {
    let Ok(transcript) = reader.reparse_value::<Transcript<ToolCall>>() else {
        return;
    };
    let turns = transcript
        .messages
        .iter()
        .flatten()
        .filter(|message| message.is_generated_turn());
    let calls = turns.flat_map(|turn| turn.tool_calls());
    sanitizer.record_tool_calls(trial, calls.map(|call| (&call.function, &call.arguments)));
}

fn record_transcript_metrics(trial: &mut Trial, transcript: &Transcript) {
    if let Some(retries) = &transcript.error_retries {
        trial.set_usage(Metric::ErrorRetries, retries.len() as f64);
    }
    let Some(messages) = &transcript.messages else {
        return;
    };
    let mut turn_count = 0_usize;
    let mut tool_call_count = 0;
    for message in messages {
        if message.is_generated_turn() {
            turn_count += 1;
            tool_call_count += message.tool_calls().len();
        }
    }
    trial.set_usage(Metric::Messages, messages.len() as f64);
    trial.set_usage(Metric::Turns, turn_count as f64);
    trial.set_usage(Metric::ToolCalls, tool_call_count as f64);
}
