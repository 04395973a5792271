//! Prepares the text that only the HTML page displays. None of it is stored below `TextRetention::Text`.

use std::borrow::Cow;

use evalcmp_model::text::format_count;
use evalcmp_model::{NamedText, RunInfo, Trial};
use serde_json::Value;

use super::is_sensitive_field_name;
use super::text_sanitizer::{MAX_TEXT_CHARS, TextSanitizer};
use crate::options::TextRetention;
use crate::syntax::json;

const MAX_TOOL_CALLS: usize = 200;
const MAX_TOOL_CALL_CHARS: usize = 400;

impl TextSanitizer {
    /// Returns the named parts of a question, without those that are empty or named like a credential.
    pub(crate) fn sanitize_fields<'t>(
        &mut self,
        fields: impl IntoIterator<Item = (&'t str, Cow<'t, str>)>,
    ) -> Vec<NamedText> {
        let mut named_texts = Vec::new();
        for (name, text) in fields {
            if !text.is_empty() && !is_sensitive_field_name(name) {
                named_texts.push(NamedText {
                    name: self.create_excerpt(name, MAX_TOOL_CALL_CHARS),
                    text: self.create_excerpt(&text, MAX_TEXT_CHARS),
                });
            }
        }
        named_texts
    }

    /// Replaces the displayed text of the output of `trial`, and keeps its digest.
    pub(crate) fn replace_output_text(&mut self, trial: &mut Trial, text: &str) {
        if let Some(digest) = trial.output_digest() {
            trial.set_output(digest, Some(self.create_excerpt(text, MAX_TEXT_CHARS)));
        }
    }

    /// Records each of `calls`, a name with its arguments, as `name({"key":"value"})`.
    pub(crate) fn record_tool_calls<'t>(
        &mut self,
        trial: &mut Trial,
        calls: impl IntoIterator<Item = (&'t Value, &'t Value)>,
    ) {
        if !self.retains(TextRetention::Text) {
            return;
        }
        let mut calls = calls.into_iter();
        let mut texts = Vec::new();
        for (name, arguments) in calls.by_ref().take(MAX_TOOL_CALLS) {
            self.secrets.search_value(arguments);
            let call = format!(
                "{}({})",
                json::to_plain_text(name),
                json::to_plain_text(arguments)
            );
            texts.push(self.create_excerpt(&call, MAX_TOOL_CALL_CHARS));
        }
        let omitted_count = calls.count();
        if omitted_count > 0 {
            texts.push(format!("… {}", format_count(omitted_count, "more call")));
        }
        trial.set_tool_calls(texts);
    }

    /// Records `parts` as the full text of the setting `name`, such as a prompt.
    pub(crate) fn record_setting_text(
        &mut self,
        info: &mut RunInfo,
        name: &str,
        parts: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        if !self.retains(TextRetention::Text) {
            return;
        }
        let mut excerpts = Vec::from_iter(
            parts
                .into_iter()
                .map(|part| self.create_excerpt(part.as_ref(), MAX_TEXT_CHARS)),
        );
        excerpts.retain(|excerpt| !excerpt.is_empty());
        if !excerpts.is_empty() {
            info.setting_texts
                .insert(name.to_owned(), excerpts.join("\n\n"));
        }
    }
}
