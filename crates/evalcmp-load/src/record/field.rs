//! One value of a record. Plain text is borrowed from the input, and a large value builds no tree.

use std::borrow::Cow;

use evalcmp_model::Digest;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::canonical::DigestedValue;
use crate::syntax::json::{self, ParsedOrRaw, TextOr};

/// A JSON value of any size. The default is null.
#[derive(Default, Hash)]
pub(crate) enum Field<'a> {
    #[default]
    Null,
    Text(Cow<'a, str>),
    /// Any other value, and text that may be large.
    Other(Box<DigestedValue>),
}

impl Field<'_> {
    pub(super) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The value of `Other` or, if it is large, its start.
    pub(super) fn as_other(&self) -> Option<&Value> {
        match self {
            Self::Other(value) => Some(value.preview()),
            Self::Null | Self::Text(_) => None,
        }
    }

    /// Returns what `digest_value` returns for the value, unless that is null.
    pub(super) fn compute_digest(&self) -> Option<Digest> {
        match self {
            Self::Null => None,
            Self::Text(text) => Some(Digest::from_content(&**text)),
            Self::Other(value) => Some(value.digest()),
        }
    }

    /// See [`json::to_plain_text`].
    pub(super) fn to_plain_text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            _ => self.as_other().map_or_default(json::to_plain_text),
        }
    }

    /// See [`json::extract_texts`].
    pub(super) fn extract_texts(&self) -> Vec<Cow<'_, str>> {
        match self.as_other() {
            Some(value) => json::extract_texts(value),
            None => vec![self.to_plain_text()],
        }
    }
}

impl From<Value> for Field<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::String(text) => Self::Text(text.into()),
            other => Self::Other(Box::new(other.into())),
        }
    }
}

/// A short value, such as a name, is faster to parse without the protection against large ones.
impl<'a> From<TextOr<'a, Value>> for Field<'a> {
    fn from(value: TextOr<'a, Value>) -> Self {
        match value {
            TextOr::Text(text) => Self::Text(text),
            TextOr::Other(other) => other.into(),
        }
    }
}

impl<'de> Deserialize<'de> for Field<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match ParsedOrRaw::<TextOr<Value>>::deserialize(deserializer)? {
            ParsedOrRaw::Parsed(value) => Ok(value.into()),
            ParsedOrRaw::Raw(raw) if raw.get() == "null" => Ok(Self::Null),
            ParsedOrRaw::Raw(raw) => DigestedValue::from_raw(raw)
                .map(|value| Self::Other(Box::new(value)))
                .map_err(json::convert_nested_error),
        }
    }
}
