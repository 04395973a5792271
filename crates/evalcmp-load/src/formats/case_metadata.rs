//! The free-form `metadata` of a case.

use evalcmp_model::{Digest, Tag};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::canonical::DigestedValue;
use crate::redact::SecretSet;
use crate::syntax::json;
use crate::tags;
use crate::unknown_fields::is_unset;

/// Metadata of any size, and the credentials anywhere in it.
#[derive(Default)]
pub(crate) struct CaseMetadata {
    value: DigestedValue,
    pub(crate) secrets: SecretSet,
}

impl CaseMetadata {
    pub(crate) fn collect_tags(&self) -> Vec<Tag> {
        tags::collect_metadata_tags(self.value.preview())
    }

    /// Returns `None` if the metadata is empty.
    pub(crate) fn compute_digest(&self) -> Option<Digest> {
        (!is_unset(self.value.preview())).then(|| self.value.digest())
    }
}

impl<'de> Deserialize<'de> for CaseMetadata {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The raw text is searched, because a parsed value keeps only the last of two equal keys.
        let raw = <&RawValue>::deserialize(deserializer)?;
        Ok(Self {
            value: DigestedValue::from_raw(raw).map_err(json::convert_nested_error)?,
            secrets: SecretSet::deserialize(raw).map_err(json::convert_nested_error)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::json::JsonReader;

    #[test]
    fn credential_under_a_repeated_key_is_found() {
        let mut text = br#"{"api_key": "Zx81Qw77Lm20Pa55", "api_key": "[REDACTED]"}"#.to_vec();
        let metadata: CaseMetadata = JsonReader::from_text(&mut text, 1).read_value().unwrap();
        assert!(!metadata.secrets.is_empty());
    }
}
