//! Conversions of parsed values, and serde helpers for optional fields.

use std::borrow::Cow;

use compact_str::CompactString;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::credentials::v1_rules;

/// A JSON object whose keys are data.
pub(crate) type Map<T> = std::collections::BTreeMap<CompactString, T>;

/// Returns a string as it is, null as empty text, and any other value as JSON.
pub(crate) fn to_plain_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => Cow::Borrowed(text),
        Value::Null => Cow::Borrowed(""),
        other => Cow::Owned(other.to_string()),
    }
}

/// Returns the items of an array, no item for null, and any other value as the only item.
pub(crate) fn as_items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

/// Returns the texts in an input of any structure, such as chat messages or named variables.
pub(crate) fn extract_texts(value: &Value) -> Vec<Cow<'_, str>> {
    match value {
        Value::Array(items) => items.iter().flat_map(extract_texts).collect(),
        Value::Object(fields) if fields.get("role").is_some_and(|role| role == "system") => {
            Vec::new()
        }
        Value::Object(fields) => {
            let mut texts = Vec::new();
            for (key, value) in fields {
                if key != "role" && key != "type" && !v1_rules::is_secret_field(key, value) {
                    texts.extend(extract_texts(value));
                }
            }
            texts
        }
        scalar => vec![to_plain_text(scalar)],
    }
}

/// Deserializes an informational number. A value of another type is `None`, not an error.
pub(crate) fn deserialize_lenient_number<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<f64>, D::Error> {
    Value::deserialize(deserializer).map(|value| value.as_f64())
}

/// With `#[serde(default)]`, distinguishes a null field, which may have been NaN, from an absent one.
pub(crate) fn deserialize_present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
