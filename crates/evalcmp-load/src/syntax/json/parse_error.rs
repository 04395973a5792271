//! Converts the errors of serde_json.

use evalcmp_model::text;

use crate::credentials::secret_patterns::redact_credentials;
use crate::error::{Limit, LoadError, LoadErrorCause};

const MAX_MESSAGE_CHARS: usize = 200;

/// Converts the error of parsing a raw value into an error of the deserializer that contains it.
pub(crate) fn convert_nested_error<E: serde::de::Error>(error: serde_json::Error) -> E {
    E::custom(format_without_position(&error))
}

/// Converts `error` without its position, which is relative to one record.
pub(crate) fn convert_parse_error(error: &serde_json::Error) -> LoadError {
    // serde_json exposes neither its error codes nor a custom error, except through the message.
    let message = format_without_position(error);
    if message == "recursion limit exceeded" || message == Limit::Nesting.to_string() {
        return Limit::Nesting.into();
    }
    if message == Limit::RecordValues.to_string() {
        return Limit::RecordValues.into();
    }
    if message == "invalid unicode code point" {
        return LoadErrorCause::InvalidUtf8.into();
    }
    let redacted = redact_credentials(&message);
    let message = text::truncate_text(&redacted, MAX_MESSAGE_CHARS).into_owned();
    LoadErrorCause::InvalidJson { message }.into()
}

fn format_without_position(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    if let Some(index) = message.rfind(" at line ") {
        message.truncate(index);
    }
    message
}
