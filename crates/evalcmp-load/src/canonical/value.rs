//! Digests of parsed values.

use std::sync::LazyLock;

use evalcmp_model::Digest;
use serde_json::Value;

use super::encoding::Encoder;
use crate::credentials::secret_patterns::MASK;
use crate::credentials::v1_rules;

/// Cached, because most optional fields are absent in every record.
static NULL_DIGEST: LazyLock<Digest> = LazyLock::new(|| digest_as(&Value::Null, Content::Data));

/// Returns the digest of an input, an expected answer or an output.
pub(crate) fn digest_value(value: &Value) -> Digest {
    match value {
        Value::String(text) => Digest::from_content(text),
        Value::Null => *NULL_DIGEST,
        _ => digest_as(value, Content::Data),
    }
}

/// Returns the digest of configuration. API keys are excluded, so that rotating one is not an edit.
pub(crate) fn digest_config(value: &Value) -> Digest {
    digest_config_without(value, &[])
}

/// As `digest_config`, also without the top-level fields in `excluded_keys`.
pub(crate) fn digest_config_without(value: &Value, excluded_keys: &[&str]) -> Digest {
    digest_as(value, Content::Config { excluded_keys })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content<'a> {
    Data,
    Config { excluded_keys: &'a [&'a str] },
}

impl Content<'_> {
    fn includes_field(self, key: &str, value: &Value) -> bool {
        match self {
            Self::Data => true,
            Self::Config { excluded_keys } => {
                !excluded_keys.contains(&key) && !v1_rules::only_grants_access(key, value)
            }
        }
    }

    fn to_nested(self) -> Self {
        match self {
            Self::Data => Self::Data,
            Self::Config { .. } => Self::Config { excluded_keys: &[] },
        }
    }
}

fn digest_as(value: &Value, content: Content) -> Digest {
    let mut encoder = Encoder::default();
    encode_value(value, content, &mut encoder);
    encoder.finish()
}

fn encode_value(value: &Value, content: Content, encoder: &mut Encoder) {
    match value {
        Value::Null => encoder.write_null(),
        Value::Bool(flag) => encoder.write_bool(*flag),
        Value::Number(number) => encoder.write_number(number),
        Value::String(text) if content != Content::Data && v1_rules::is_api_key(text) => {
            encoder.write_string(MASK);
        }
        Value::String(text) => encoder.write_string(text),
        Value::Array(items) => {
            encoder.start_array();
            for item in items {
                encode_value(item, content.to_nested(), encoder);
            }
            encoder.end_container();
        }
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields
                .iter()
                .filter(|(key, value)| content.includes_field(key, value))
                .collect();
            // Another crate in the user's build can enable serde_json's `preserve_order`.
            fields.sort_unstable_by_key(|(key, _)| *key);
            encoder.start_object();
            for (key, value) in fields {
                encoder.write_key(key);
                encode_value(value, content.to_nested(), encoder);
            }
            encoder.end_container();
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn digest_ignores_key_order_and_number_spelling() {
        assert_eq!(
            digest_value(&json!({"a": 1, "b": [2.0]})),
            digest_value(&json!({"b": [2], "a": 1.0}))
        );
        assert_ne!(
            digest_value(&json!(["ab", "c"])),
            digest_value(&json!(["a", "bc"]))
        );
        assert_ne!(digest_value(&json!(1)), digest_value(&json!("1")));
        assert_ne!(
            digest_value(&json!(9007199254740993u64)),
            digest_value(&json!(9007199254740992u64))
        );
    }

    #[test]
    fn config_digest_ignores_api_keys() {
        let digest_with_key =
            |key: &str| digest_config(&json!({"model": "judge", "config": {"apiKey": key}}));
        assert_eq!(digest_with_key("first-key"), digest_with_key("[REDACTED]"));
        assert_eq!(
            digest_config(&json!(["sk-0123456789abcdefghij"])),
            digest_config(&json!(["sk-abcdefghij0123456789"]))
        );
        assert_ne!(
            digest_config(&json!({"key": "Strict_2024"})),
            digest_config(&json!({"key": "Lenient_2024"}))
        );
        assert_ne!(
            digest_with_key("first-key"),
            digest_config(&json!({"model": "other", "config": {}}))
        );
    }
}
