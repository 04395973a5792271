//! One sample in one epoch.

use std::fmt;

use compact_str::CompactString;
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use super::events::ScorerEvents;
use crate::canonical::DigestedValue;
use crate::formats::case_metadata::CaseMetadata;
use crate::syntax::json::{self, Map};
use crate::unknown_fields::UnknownFields;

/// Fields that describe the execution of a sample, or only label it. Any other field that `Sample`
/// does not name is taken to define the case.
const VOLATILE_FIELDS: [&str; 22] = [
    "attachments",
    "call_pool",
    "completed_at",
    "description",
    "error_retries",
    "events_data",
    "message_limit",
    "message_pool",
    "messages",
    "model_fallbacks",
    "role_usage",
    "sentinel_stats",
    "started_at",
    "store",
    "time_limit",
    "timelines",
    "token_limit",
    "token_limit_type",
    "token_limit_usage",
    "transcript",
    "turn_count",
    "uuid",
];

/// Inspect's `EvalSample`, which is one attempt of a case.
#[derive(Default)]
pub(crate) struct Sample {
    pub(crate) id: Value,
    /// Counts from 1.
    pub(crate) epoch: Option<u32>,
    /// Text, or a list of chat messages.
    pub(crate) input: Value,
    pub(crate) choices: Option<Vec<String>>,
    /// Text, or a list of texts.
    pub(crate) target: Value,
    pub(crate) sandbox: Value,
    /// The names of the files that are copied into the sandbox. Their content is not recorded.
    pub(crate) files: Value,
    /// A script, or the path of one.
    pub(crate) setup: Value,
    /// As it was after the solver ran.
    pub(crate) metadata: CaseMetadata,
    pub(crate) unknown_fields: UnknownFields,
    pub(crate) scores: Option<Map<Score>>,
    /// The oldest logs have one unnamed `score` in place of `scores`.
    pub(crate) score: Option<Score>,
    pub(crate) output: Option<Output>,
    pub(crate) events: Option<ScorerEvents>,
    pub(crate) model_usage: Option<Map<ModelUsage>>,
    pub(crate) total_time: Option<f64>,
    pub(crate) working_time: Option<f64>,
    pub(crate) error: Option<SampleError>,
    pub(crate) invalidation: Option<IgnoredAny>,
    pub(crate) limit: Option<SampleLimit>,
}

impl Sample {
    /// Iterates over the scores, each with its key. The key of an unnamed score is empty.
    pub(crate) fn iter_scores(&self) -> impl Iterator<Item = (&str, &Score)> {
        let named = self
            .scores
            .iter()
            .flatten()
            .map(|(key, score)| (key.as_str(), score));
        let unnamed = if self.scores.is_none() {
            self.score.as_ref()
        } else {
            None
        };
        named.chain(unnamed.map(|score| ("", score)))
    }
}

impl<'de> Deserialize<'de> for Sample {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(SampleVisitor)
    }
}

struct SampleVisitor;

impl<'de> Visitor<'de> for SampleVisitor {
    type Value = Sample;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a sample object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Sample, A::Error> {
        let mut sample = Sample::default();
        let mut id = None;
        let mut input = None;
        while let Some(key) = fields.next_key::<CompactString>()? {
            match key.as_str() {
                "id" => id = Some(fields.next_value()?),
                "epoch" => sample.epoch = fields.next_value()?,
                "input" => input = Some(fields.next_value()?),
                "choices" => sample.choices = fields.next_value()?,
                "target" => sample.target = fields.next_value()?,
                "sandbox" => sample.sandbox = fields.next_value()?,
                "files" => sample.files = fields.next_value()?,
                "setup" => sample.setup = fields.next_value()?,
                "metadata" => sample.metadata = fields.next_value()?,
                "scores" => sample.scores = fields.next_value()?,
                "score" => sample.score = fields.next_value()?,
                "output" => sample.output = fields.next_value()?,
                "events" => sample.events = fields.next_value()?,
                "model_usage" => sample.model_usage = fields.next_value()?,
                "total_time" => sample.total_time = fields.next_value::<Value>()?.as_f64(),
                "working_time" => sample.working_time = fields.next_value::<Value>()?.as_f64(),
                "error" => sample.error = fields.next_value()?,
                "invalidation" => sample.invalidation = fields.next_value()?,
                "limit" => sample.limit = fields.next_value()?,
                name if VOLATILE_FIELDS.contains(&name) => _ = fields.next_value::<IgnoredAny>()?,
                name => sample.unknown_fields.add_data(name, &fields.next_value()?),
            }
        }
        sample.id = id.ok_or_else(|| de::Error::missing_field("id"))?;
        sample.input = input.ok_or_else(|| de::Error::missing_field("input"))?;
        Ok(sample)
    }
}

/// The result of one scorer.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Score {
    /// A scalar, a list or a dictionary. NaN is read as null.
    pub(crate) value: Value,
    pub(crate) explanation: Value,
    pub(crate) answer: Value,
    pub(crate) reason: Value,
    /// Empty unless the score was edited.
    pub(crate) history: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
pub(crate) struct Output {
    #[serde(default)]
    pub(crate) completion: DigestedValue,
}

#[derive(Deserialize)]
pub(crate) struct ModelUsage {
    pub(crate) total_tokens: Option<f64>,
    pub(crate) total_cost: Option<f64>,
}

#[derive(Deserialize)]
pub(crate) struct SampleError {
    #[serde(default)]
    pub(crate) message: Value,
}

/// What stopped a sample before its solver finished. Inspect scores such a sample as usual.
#[derive(Deserialize)]
pub(crate) struct SampleLimit {
    #[serde(default, rename = "type")]
    limit_type: Value,
}

impl SampleLimit {
    /// Whether a person or a tool-call approver stopped it, and not a token, time or message limit.
    pub(crate) fn is_operator_stop(&self) -> bool {
        self.limit_type == "operator"
    }
}

/// A sample's `attachments`, which are parsed only if its input refers to one.
#[derive(Deserialize)]
pub(crate) struct AttachmentsField {
    pub(crate) attachments: Option<Map<String>>,
}

/// A sample's whole `output`, which is parsed only in logs that lack `output.completion`.
#[derive(Deserialize)]
pub(crate) struct LegacyOutputField {
    output: Value,
}

impl LegacyOutputField {
    /// Joins the text parts of the first choice.
    pub(crate) fn extract_completion(&self) -> String {
        let parts = json::as_items(&self.output["choices"][0]["message"]["content"]);
        let texts: Vec<&str> = parts
            .iter()
            .filter_map(|part| part.as_str().or(part["text"].as_str()))
            .collect();
        texts.join("\n")
    }
}
