//! A recorded field that a loader does not know may affect a result, so it is part of a fingerprint.

use evalcmp_model::Digest;
use serde_json::Value;

use crate::canonical::{self, DigestedValue};
use crate::redact;

/// The name of the fingerprint part for such fields.
pub(crate) const PART_NAME: &str = "other fields";

/// The digests of those unknown fields of a record that are set.
#[derive(Clone, Default)]
pub(crate) struct UnknownFields(Vec<Digest>);

impl UnknownFields {
    /// Adds a configuration field. Credentials in it are left out.
    pub(crate) fn add_config(&mut self, name: &str, value: &Value) {
        if !is_unset(value) && !redact::only_grants_access(name, value) {
            self.0
                .push(digest_field(name, canonical::digest_config(value)));
        }
    }

    /// Adds a data field of any size.
    pub(crate) fn add_data(&mut self, name: &str, value: &DigestedValue) {
        if !is_unset(value.preview()) {
            self.0.push(digest_field(name, value.digest()));
        }
    }

    /// Combines `digest` with the fields. With no field it is unchanged, as in fingerprint version 1.
    pub(crate) fn extend_digest(&self, digest: Digest) -> Digest {
        if self.0.is_empty() {
            return digest;
        }
        Digest::from_sequence([digest, Digest::from_unordered(self.0.iter().copied())])
    }
}

pub(crate) fn digest_field(name: &str, value_digest: Digest) -> Digest {
    Digest::from_sequence([Digest::from_content(name), value_digest])
}

/// Returns the digest of `fields` in any order, or `None` if all of them are unset.
pub(crate) fn digest_fields<'a>(
    fields: impl Iterator<Item = (&'a str, &'a Value)>,
) -> Option<Digest> {
    let mut unknown_fields = UnknownFields::default();
    for (name, value) in fields {
        unknown_fields.add_config(name, value);
    }
    (!unknown_fields.0.is_empty()).then(|| Digest::from_unordered(unknown_fields.0))
}

/// Whether `value` is null, false or empty. A producer's release that starts to record a new option
/// with such a default then edits nothing.
pub(crate) fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(_) => false,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}
