//! The fingerprint of a case.

use evalcmp_model::{Digest, Fingerprint};
use serde_json::Value;

use super::question::Question;
use crate::canonical;
use crate::formats::file_path::find_absolute_file_name;
use crate::formats::inspect::schema::Sample;
use crate::syntax::json::{self, Map};
use crate::unknown_fields::is_unset;

/// Returns the fingerprint of `sample`, whose question is `question`.
pub(crate) fn fingerprint_case(
    sample: &Sample,
    question: &Question,
    attachments: &Map<String>,
) -> Fingerprint {
    let v1_input = question.digest_input(attachments);
    let mut unknown_fields = sample.unknown_fields.clone();
    question.add_unknown_fields(&mut unknown_fields);
    let input = unknown_fields.extend_digest(v1_input);
    let expected = question.digest_targets();
    let media = question.digest_media(attachments);

    let fingerprint = Fingerprint::default()
        .with_revised_part(Fingerprint::INPUT, Some(v1_input), Some(input))
        .with_revised_part(
            Fingerprint::EXPECTED,
            Some(expected.v1),
            Some(expected.current),
        )
        .with_revised_part(
            "media",
            media.map(|media| media.v1),
            media.map(|media| media.current),
        )
        .with_added_part("environment", digest_environment(sample))
        .with_advisory_part("metadata", sample.metadata.compute_digest());
    let has_setup_file = sample
        .setup
        .as_str()
        .and_then(find_absolute_file_name)
        .is_some();
    if has_setup_file {
        fingerprint.with_withheld_content()
    } else {
        fingerprint
    }
}

/// Hashes the sandbox, the names of its files and the setup script. Returns `None` if there are none.
fn digest_environment(sample: &Sample) -> Option<Digest> {
    if [&sample.sandbox, &sample.files, &sample.setup]
        .into_iter()
        .all(is_unset)
    {
        return None;
    }
    // Older logs write the sandbox as `[type, config]`.
    let sandbox_type = sample.sandbox.get("type").unwrap_or(&sample.sandbox[0]);
    let sandbox_config = sample.sandbox.get("config").unwrap_or(&sample.sandbox[1]);
    Some(Digest::from_sequence([
        canonical::digest_value(sandbox_type),
        digest_without_directory(sandbox_config),
        Digest::from_unordered(
            json::as_items(&sample.files)
                .iter()
                .map(canonical::digest_value),
        ),
        digest_without_directory(&sample.setup),
    ]))
}

/// Inspect makes a dataset's relative paths absolute, so only the file name of a path is hashed.
fn digest_without_directory(value: &Value) -> Digest {
    match value.as_str().and_then(find_absolute_file_name) {
        Some(file_name) => Digest::from_content(file_name),
        None => canonical::digest_config(value),
    }
}
