//! Selects the metadata entries that are short enough to be tags.

use evalcmp_model::{Tag, text};
use serde_json::Value;

use crate::redact;

/// The longest key or value of a tag.
const MAX_TAG_CHARS: usize = 64;
/// The most tags that are taken from the metadata of one case.
pub(crate) const MAX_TAG_COUNT: usize = 64;

/// Returns a tag for each top-level entry of `metadata` that is a short string, a number or a boolean.
pub(crate) fn collect_metadata_tags(metadata: &Value) -> Vec<Tag> {
    let entries = metadata.as_object().into_iter().flatten();
    let mut tags: Vec<Tag> = entries
        .filter_map(|(key, value)| convert_entry(key, value))
        .collect();
    // The order of an object's keys depends on the features of serde_json.
    tags.sort_unstable();
    tags.truncate(MAX_TAG_COUNT);
    tags
}

/// Returns the tag `key = value`, unless either is empty, long or multi-line, or it is a credential.
pub(crate) fn create_tag(key: &str, value: &str) -> Option<Tag> {
    let is_tag =
        is_short_text(key) && is_short_text(value) && !redact::is_secret_field(key, &value.into());
    is_tag.then(|| Tag::new(key, value))
}

fn convert_entry(key: &str, value: &Value) -> Option<Tag> {
    match value {
        Value::String(text) => create_tag(key, text),
        Value::Number(_) | Value::Bool(_) => create_tag(key, &value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

fn is_short_text(text: &str) -> bool {
    !text.is_empty()
        && text::take_chars(text, MAX_TAG_CHARS).len() == text.len()
        && !text.contains(char::is_control)
}
