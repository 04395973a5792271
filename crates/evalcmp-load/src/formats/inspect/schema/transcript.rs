//! A sample's messages, which are parsed only for transcript metrics and for the HTML page.

use compact_str::CompactString;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

/// The fields of a sample from which messages, turns, tool calls and retries are counted.
#[derive(Deserialize)]
pub(crate) struct Transcript<Call = IgnoredAny> {
    pub(crate) messages: Option<Vec<Message<Call>>>,
    pub(crate) error_retries: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
pub(crate) struct Message<Call> {
    role: CompactString,
    source: Option<CompactString>,
    tool_calls: Option<Vec<Call>>,
}

/// A tool call. Its arguments may be large, so the metrics parse a call as `IgnoredAny` instead.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ToolCall {
    pub(crate) function: Value,
    pub(crate) arguments: Value,
}

impl<Call> Message<Call> {
    /// Whether the model generated it. An assistant message in the input is an example.
    pub(crate) fn is_generated_turn(&self) -> bool {
        self.role == "assistant" && self.source.as_deref() != Some("input")
    }

    pub(crate) fn tool_calls(&self) -> &[Call] {
        self.tool_calls.as_deref().unwrap_or_default()
    }
}
