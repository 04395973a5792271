//! A field of any size that is needed only for its digest and the start of its text.

use std::fmt;

use evalcmp_model::{Digest, text};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::large_string::digest_large_string;
use super::raw::digest_raw;
use super::value::digest_value;
use crate::syntax::json::{self, MAX_PARSED_BYTES, ParsedOrRaw};

/// The number of values that the preview keeps of a value above `MAX_PARSED_BYTES`.
const MAX_PREVIEW_VALUES: usize = 20_000;
/// The length to which that preview truncates each string.
const MAX_PREVIEW_CHARS: usize = 64 << 10;

/// A JSON value of any size, reduced to its digest and a preview. The default is null.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct DigestedValue {
    preview: Value,
    /// The digest of a large value. A small one is hashed on demand.
    digest: Option<Digest>,
}

impl DigestedValue {
    /// Returns what `digest_value` returns for the whole value.
    pub(crate) fn digest(&self) -> Digest {
        self.digest.unwrap_or_else(|| digest_value(&self.preview))
    }

    /// The whole value or, if it is large, its first elements and fields.
    pub(crate) fn preview(&self) -> &Value {
        &self.preview
    }

    pub(crate) fn is_null(&self) -> bool {
        self.preview.is_null()
    }

    pub(crate) fn from_raw(raw: &RawValue) -> serde_json::Result<Self> {
        if raw.get().len() <= MAX_PARSED_BYTES {
            return serde_json::from_str::<Value>(raw.get()).map(Self::from);
        }
        if let Some(escaped) = raw.get().strip_circumfix('"', '"') {
            let (digest, start) = digest_large_string(escaped, MAX_PARSED_BYTES)?;
            return Ok(Self {
                digest: Some(digest),
                preview: text::take_chars(&start, MAX_PREVIEW_CHARS).into(),
            });
        }
        let mut builder = PreviewBuilder {
            remaining_count: MAX_PREVIEW_VALUES,
        };
        Ok(Self {
            digest: Some(digest_raw(raw)?),
            preview: raw.deserialize_any(&mut builder)?,
        })
    }
}

impl From<Value> for DigestedValue {
    fn from(preview: Value) -> Self {
        Self {
            preview,
            digest: None,
        }
    }
}

/// It has the restrictions of [`ParsedOrRaw`].
impl<'de> Deserialize<'de> for DigestedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match ParsedOrRaw::<Value>::deserialize(deserializer)? {
            ParsedOrRaw::Parsed(value) => Ok(value.into()),
            ParsedOrRaw::Raw(raw) => Self::from_raw(raw).map_err(json::convert_nested_error),
        }
    }
}

/// Builds a `Value` from the first `remaining_count` values in file order, and skips the rest.
struct PreviewBuilder {
    remaining_count: usize,
}

impl<'de> DeserializeSeed<'de> for &mut PreviewBuilder {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.remaining_count -= 1;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut PreviewBuilder {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(text::take_chars(value, MAX_PREVIEW_CHARS).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut kept_items = Vec::new();
        while self.remaining_count > 0 {
            match items.next_element_seed(&mut *self)? {
                Some(item) => kept_items.push(item),
                None => return Ok(kept_items.into()),
            }
        }
        IgnoredAny.visit_seq(items)?;
        Ok(kept_items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut kept_fields = serde_json::Map::new();
        while self.remaining_count > 0 {
            let Some(key) = entries.next_key()? else {
                return Ok(kept_fields.into());
            };
            kept_fields.insert(key, entries.next_value_seed(&mut *self)?);
        }
        IgnoredAny.visit_map(entries)?;
        Ok(kept_fields.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::syntax::json::JsonReader;
    use crate::syntax::json::test_support::{build_config, generate_document};

    proptest::proptest! {
        #![proptest_config(build_config())]

        #[test]
        fn value_does_not_depend_on_the_length_of_the_text(document in generate_document()) {
            for padding in [0, MAX_PARSED_BYTES] {
                let mut text = document.to_string().into_bytes();
                text.resize(text.len() + padding, b' ');
                let digested: DigestedValue = JsonReader::from_text(&mut text, 1).read_value().unwrap();
                assert_eq!(digested.preview(), &document);
                assert_eq!(digested.digest(), digest_value(&document));
            }
        }
    }

    #[test]
    fn large_value_has_the_whole_digest_and_a_bounded_preview() {
        let value = json!({"rows": vec![json!({"a": 0}); 100_000], "tail": "end"});
        let digested: DigestedValue = serde_json::from_str(&value.to_string()).unwrap();
        assert_eq!(digested.digest(), digest_value(&value));
        let rows = digested.preview()["rows"].as_array().unwrap();
        assert_eq!(rows.len(), MAX_PREVIEW_VALUES / 2);
    }
}
