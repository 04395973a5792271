//! The metadata of a test, which graders and scripts can read.

use evalcmp_model::{Digest, Tag};
use serde_json::Value;

use super::variables::REDACTED_VALUE;
use crate::tags::collect_metadata_tags;
use crate::unknown_fields::digest_fields;

/// Keys that promptfoo sets anew in each evaluation, or according to how it is run.
const VOLATILE_KEYS: [&str; 9] = [
    "configHash",
    "evaluationId",
    "generationAccounting",
    "sessionId",
    "sessionIds",
    "testCaseId",
    "tracingEnabled",
    "webPageUrl",
    "webPageUuid",
];

/// Keys that red-team graders insert into their rubric, even where the value is short.
const RUBRIC_KEYS: [&str; 8] = [
    "category",
    "goal",
    "harmCategory",
    "intent",
    "pluginId",
    "policy",
    "purpose",
    "subcategory",
];

/// Keys under which a red-team test holds the text of its attack or its rubric.
const REDTEAM_TEXT_KEYS: [&str; 5] = ["goal", "intent", "originalText", "policy", "purpose"];

const CONVERSATION_ID_KEY: &str = "conversationId";

/// The length up to which a string is a label and not content.
const MAX_LABEL_CHARS: usize = 60;

/// The `metadata` object of a test.
#[derive(Clone, Copy)]
pub(super) struct TestMetadata<'a>(pub(super) &'a Value);

impl<'a> TestMetadata<'a> {
    /// Returns the id of the conversation that the test is a turn of.
    pub(super) fn get_conversation_id(self) -> Option<&'a Value> {
        self.0.get(CONVERSATION_ID_KEY).filter(|id| !id.is_null())
    }

    /// Returns the conversation id, unless it is the position of a scenario or holds a random UUID.
    pub(super) fn get_stable_conversation_id(self) -> Option<&'a Value> {
        let is_generated = |id: &str| id.starts_with("__scenario_") || contains_uuid(id);
        self.get_conversation_id()
            .filter(|id| !id.as_str().is_some_and(is_generated))
    }

    /// Collects the short scalar fields that categorize the test.
    pub(super) fn collect_tags(self) -> Vec<Tag> {
        let is_redteam = self.0.get("pluginId").is_some();
        let mut tags = collect_metadata_tags(self.0);
        tags.retain(|tag| {
            if tag.key() == CONVERSATION_ID_KEY {
                return self.get_stable_conversation_id().is_some();
            }
            let is_text = is_redteam && REDTEAM_TEXT_KEYS.contains(&tag.key());
            !is_volatile_key(tag.key()) && !is_text && tag.value() != REDACTED_VALUE
        });
        tags
    }

    /// Hashes every field that is not volatile. Returns `None` if there is none.
    pub(super) fn digest_stable_fields(self) -> Option<Digest> {
        digest_fields(self.list_stable_fields())
    }

    /// Hashes the fields that a red-team grader builds its rubric from, which are all but the labels.
    pub(super) fn digest_rubric_fields(self) -> Option<Digest> {
        let rubric_fields = self
            .list_stable_fields()
            .filter(|(key, value)| RUBRIC_KEYS.contains(key) || !is_label(value));
        digest_fields(rubric_fields)
    }

    /// Iterates over the fields that the user wrote, except the conversation id.
    pub(super) fn list_stable_fields(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let fields = self.0.as_object().into_iter().flatten();
        fields
            .map(|(key, value)| (key.as_str(), value))
            .filter(|(key, _)| *key != CONVERSATION_ID_KEY && !is_volatile_key(key))
    }
}

fn is_volatile_key(key: &str) -> bool {
    key.starts_with("__promptfoo") || key.starts_with("_promptfoo") || VOLATILE_KEYS.contains(&key)
}

/// Returns whether `value` is a number, a boolean or a short string on one line.
fn is_label(value: &Value) -> bool {
    match value {
        Value::String(text) => text.chars().nth(MAX_LABEL_CHARS).is_none() && !text.contains('\n'),
        _ => value.is_number() || value.is_boolean(),
    }
}

fn contains_uuid(text: &str) -> bool {
    const UUID_LENGTH: usize = 36;
    text.as_bytes().windows(UUID_LENGTH).any(|window| {
        window.iter().enumerate().all(|(index, byte)| match index {
            8 | 13 | 18 | 23 => *byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
    })
}
