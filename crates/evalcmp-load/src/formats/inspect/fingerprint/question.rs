//! A sample's question and expected answer, without the fields that vary between runs.

use std::borrow::Cow;

use evalcmp_model::Digest;
use serde_json::Value;

use crate::canonical;
use crate::formats::file_path::find_absolute_file_name;
use crate::formats::inspect::schema::Sample;
use crate::syntax::json::{self, Map};
use crate::unknown_fields::UnknownFields;

const ATTACHMENT_PREFIX: &str = "attachment://";
/// Replaces media data when `log_images` is off.
const REMOVED_MEDIA_MARKER: &str = "<base64-data-removed>";

/// Fields of a message or a content part that are hashed as segments.
const SEGMENT_FIELDS: [&str; 4] = ["role", "content", "tool_calls", "type"];
/// Fields of a message or a content part that differ between runs or do not reach the model.
const VOLATILE_FIELDS: [&str; 8] = [
    "cache_breakpoint",
    "execution_id",
    "id",
    "internal",
    "metadata",
    "model",
    "source",
    "tool_call_id",
];

/// The digests that fingerprint version 1 and the current version compute for one part.
#[derive(Clone, Copy)]
pub(super) struct RevisedDigest {
    pub(super) v1: Digest,
    pub(super) current: Digest,
}

/// The input, choices and targets of a sample.
pub(crate) struct Question<'a> {
    input: &'a Value,
    segments: Vec<InputSegment<'a>>,
    choices: &'a [String],
    target: &'a Value,
}

/// An element of the flattened input messages.
enum InputSegment<'a> {
    Role(&'a str),
    Text(&'a str),
    Media(&'a str),
    Data(&'a Value),
}

impl<'a> InputSegment<'a> {
    fn from_content_part(part: &'a Value) -> Self {
        let part_type = part["type"].as_str().unwrap_or_default();
        match part.as_str().or(part[part_type].as_str()) {
            Some(source) if matches!(part_type, "image" | "audio" | "video" | "document") => {
                Self::Media(source)
            }
            Some(text) => Self::Text(text),
            None => Self::Data(part),
        }
    }
}

impl<'a> Question<'a> {
    pub(crate) fn from_sample(sample: &'a Sample) -> Self {
        let mut segments = Vec::with_capacity(1);
        for message in json::as_items(&sample.input) {
            if let Some(role) = message["role"].as_str() {
                segments.push(InputSegment::Role(role));
            }
            for part in json::as_items(message.get("content").unwrap_or(message)) {
                segments.push(InputSegment::from_content_part(part));
            }
            for call in json::as_items(&message["tool_calls"]) {
                segments.push(InputSegment::Data(&call["function"]));
                segments.push(InputSegment::Data(&call["arguments"]));
            }
        }
        Self {
            input: &sample.input,
            segments,
            choices: sample.choices.as_deref().unwrap_or_default(),
            target: &sample.target,
        }
    }

    pub(crate) fn has_attachments(&self) -> bool {
        self.segments.iter().any(|segment| match segment {
            InputSegment::Text(text) | InputSegment::Media(text) => {
                text.starts_with(ATTACHMENT_PREFIX)
            }
            InputSegment::Role(_) | InputSegment::Data(_) => false,
        })
    }

    /// Returns the texts of the input, without system messages.
    pub(crate) fn list_input_texts(&self, attachments: &'a Map<String>) -> Vec<Cow<'a, str>> {
        let mut texts = Vec::new();
        let mut is_system_message = false;
        for segment in &self.segments {
            match *segment {
                InputSegment::Role(role) => is_system_message = role == "system",
                InputSegment::Text(text) if !is_system_message => {
                    texts.push(resolve_attachment(text, attachments).into())
                }
                _ => {}
            }
        }
        texts
    }

    /// Returns the targets. Choices may be shuffled, so each label is replaced by the text of its choice.
    pub(crate) fn list_targets(&self) -> Vec<Cow<'a, str>> {
        let mut targets = Vec::new();
        for target in json::as_items(self.target).iter().map(json::to_plain_text) {
            match self.find_choices(&target) {
                Some(choices) => targets.extend(choices.into_iter().map(Cow::Borrowed)),
                None => targets.push(target),
            }
        }
        targets
    }

    pub(super) fn digest_targets(&self) -> RevisedDigest {
        // Version 1 resolves a target only if it is a single label.
        let targets = json::as_items(self.target).iter().map(json::to_plain_text);
        let v1 = Digest::from_unordered(
            targets
                .map(|target| Digest::from_content(self.find_choice(&target).unwrap_or(&target))),
        );
        if self.choices.is_empty() {
            return RevisedDigest { v1, current: v1 };
        }
        let current = Digest::from_unordered(
            self.list_targets()
                .iter()
                .map(|target| Digest::from_content(&**target)),
        );
        RevisedDigest { v1, current }
    }

    /// Returns the choices that `target` names as `B`, `A,C` or `AC`, which is how the `choice` scorer reads it.
    fn find_choices(&self, target: &str) -> Option<Vec<&'a str>> {
        if let Some(choice) = self.find_choice(target) {
            return Some(vec![choice]);
        }
        // Another scorer can take the text of a choice as its target, and `bad` also spells three labels.
        if self.choices.iter().any(|choice| choice == target) {
            return None;
        }
        let mut choices = Vec::new();
        for token in target.split(',').flat_map(str::split_whitespace) {
            if token.bytes().all(|byte| byte.is_ascii_digit()) {
                choices.push(self.find_choice(token)?);
                continue;
            }
            for label in token.split_inclusive(|_| true) {
                choices.push(self.find_choice(label)?);
            }
        }
        (!choices.is_empty()).then_some(choices)
    }

    /// Returns the choice with `label`. Inspect labels choices A to Z, and then 1, 2 and so on.
    fn find_choice(&self, label: &str) -> Option<&'a str> {
        let index = match label.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => {
                usize::from(letter.to_ascii_uppercase() - b'A')
            }
            _ => label
                .parse::<usize>()
                .ok()?
                .checked_sub(1)?
                .checked_add(26)?,
        };
        self.choices.get(index).map(String::as_str)
    }

    pub(super) fn digest_input(&self, attachments: &Map<String>) -> Digest {
        let segment_digests = self.segments.iter().map(|segment| match segment {
            InputSegment::Role(text) | InputSegment::Text(text) => {
                Digest::from_content(resolve_attachment(text, attachments))
            }
            InputSegment::Media(_) => Digest::from_content("(media)"),
            InputSegment::Data(value) => canonical::digest_value(value),
        });
        let has_choices = !self.choices.is_empty();
        let choices_digest = has_choices
            .then(|| Digest::from_unordered(self.choices.iter().map(Digest::from_content)));
        Digest::from_sequence(segment_digests.chain(choices_digest))
    }

    /// Adds the further fields of the messages and their content parts, such as an image's `detail`.
    pub(super) fn add_unknown_fields(&self, fields: &mut UnknownFields) {
        for message in json::as_items(self.input) {
            for item in std::iter::once(message).chain(json::as_items(&message["content"])) {
                for (name, value) in item.as_object().into_iter().flatten() {
                    let is_segment =
                        SEGMENT_FIELDS.contains(&name.as_str()) || item["type"] == *name;
                    let is_default_detail = name == "detail" && value == "auto";
                    if !is_segment
                        && !is_default_detail
                        && !VOLATILE_FIELDS.contains(&name.as_str())
                    {
                        fields.add_config(name, value);
                    }
                }
            }
        }
    }

    /// Returns `None` if the input has no media, or if the log lacks the content of any.
    pub(super) fn digest_media(&self, attachments: &Map<String>) -> Option<RevisedDigest> {
        let mut v1_digests = Vec::new();
        let mut digests = Vec::new();
        for segment in &self.segments {
            let InputSegment::Media(source) = segment else {
                continue;
            };
            let content = resolve_attachment(source, attachments);
            if content.contains(REMOVED_MEDIA_MARKER) || content.starts_with(ATTACHMENT_PREFIX) {
                return None;
            }
            let content_digest = Digest::from_content(content);
            v1_digests.push(content_digest);
            digests.push(
                find_absolute_file_name(content).map_or(content_digest, Digest::from_content),
            );
        }
        (!digests.is_empty()).then(|| RevisedDigest {
            v1: Digest::from_sequence(v1_digests),
            current: Digest::from_sequence(digests),
        })
    }
}

/// Returns the content that `text` refers to, since attachment keys differ between releases of Inspect.
fn resolve_attachment<'t>(text: &'t str, attachments: &'t Map<String>) -> &'t str {
    let content = text
        .strip_prefix(ATTACHMENT_PREFIX)
        .and_then(|key| attachments.get(key));
    content.map_or(text, String::as_str)
}
