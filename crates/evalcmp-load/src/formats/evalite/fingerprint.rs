//! The fingerprints of a row of data and of a scorer.

use std::collections::BTreeMap;

use evalcmp_model::{Digest, Fingerprint};
use serde_json::Value;

use super::schema::{EvalResult, Score};
use crate::canonical;
use crate::unknown_fields;

/// The length of the SHA-256 digest in hexadecimal, after which Evalite names the file of a buffer.
const CONTENT_HASH_CHARS: usize = 64;

/// Removes the directory of each file reference in `result`, and returns the fingerprint of its row.
pub(super) fn normalize_and_fingerprint_row(result: &mut EvalResult) -> Fingerprint {
    let mut file_names = Vec::new();
    remove_file_directories(&mut result.input, &mut file_names);
    remove_file_directories(&mut result.expected, &mut file_names);
    let fingerprint = Fingerprint::from_parts([
        (
            Fingerprint::INPUT,
            Some(canonical::digest_value(&result.input)),
        ),
        (
            Fingerprint::EXPECTED,
            Some(canonical::digest_value(&result.expected)),
        ),
    ])
    .with_added_part(
        unknown_fields::PART_NAME,
        digest_other_fields(&result.other_fields),
    );
    if file_names.iter().all(|name| is_content_hash(name)) {
        fingerprint
    } else {
        fingerprint.with_withheld_content()
    }
}

/// The description is prose, so a change to it is not an edit. It is the only hint of one, though.
pub(super) fn fingerprint_scorer(score: &Score) -> Fingerprint {
    let description_digest = score.description.as_ref().map(Digest::from_content);
    Fingerprint::default()
        .with_added_part(
            unknown_fields::PART_NAME,
            digest_other_fields(&score.other_fields),
        )
        .with_advisory_part("description", description_digest)
}

fn digest_other_fields(fields: &BTreeMap<String, Value>) -> Option<Digest> {
    unknown_fields::digest_fields(fields.iter().map(|(name, value)| (name.as_str(), value)))
}

/// Replaces the absolute path of each `EvaliteFile` in `value` with its file name, and collects those names.
fn remove_file_directories(value: &mut Value, file_names: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for item in items {
                remove_file_directories(item, file_names);
            }
        }
        Value::Object(fields) if fields.contains_key("__EvaliteFile") => {
            let Some(Value::String(path)) = fields.get_mut("path") else {
                return;
            };
            let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
            if is_absolute && let Some(offset) = path.rfind(['/', '\\']) {
                path.drain(..=offset);
            }
            file_names.push(path.clone());
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                remove_file_directories(field, file_names);
            }
        }
        _ => {}
    }
}

fn is_content_hash(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default();
    stem.len() == CONTENT_HASH_CHARS && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
}
