//! How a task builds its requests from a document, as far as decoding a row depends on it.

use evalcmp_model::Tag;
use foldhash::HashSet;
use serde_json::Value;

use crate::tags;

/// Usual names of the question and the answer, for a task whose templates are unknown.
const CONTENT_FIELD_NAMES: [&str; 9] = [
    "question", "prompt", "input", "query", "text", "answer", "target", "label", "gold",
];

pub(super) struct TaskLayout<'a> {
    /// The text that precedes each choice.
    pub(super) target_delimiter: &'a str,
    /// The names of the fields that may hold the question or the answer.
    content_fields: HashSet<&'a str>,
}

impl<'a> TaskLayout<'a> {
    pub(super) fn from_config(config: &'a Value) -> Self {
        let mut content_fields = HashSet::from_iter(CONTENT_FIELD_NAMES);
        // Each is the name of a field, a Jinja template or the source of a function.
        for template in ["doc_to_text", "doc_to_target", "doc_to_choice"] {
            let source = config[template].as_str().unwrap_or_default();
            content_fields.extend(source.split(|c: char| !c.is_alphanumeric() && c != '_'));
        }
        Self {
            target_delimiter: config["target_delimiter"].as_str().unwrap_or_default(),
            content_fields,
        }
    }

    /// Returns the short scalar fields of `document`. Its question and answer are left out, since a
    /// snapshot stores tags and must hold neither.
    pub(super) fn collect_tags(&self, document: &Value) -> Vec<Tag> {
        let mut tags = tags::collect_metadata_tags(document);
        tags.retain(|tag| !self.content_fields.contains(tag.key()));
        tags
    }
}
