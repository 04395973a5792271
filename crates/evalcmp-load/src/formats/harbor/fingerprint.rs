//! The fingerprints of a task and of its verifier.

use evalcmp_model::{Digest, Fingerprint};
use serde_json::Value;

use super::schema::TrialResult;
use super::settings::TRIAL_SETTINGS;
use crate::formats::grader_options::OptionNormalizer;
use crate::unknown_fields::{self, digest_fields, is_unset};

/// Fields of a trial's `config` that identify the trial, concern only its logs, or are read elsewhere.
const OTHER_TRIAL_FIELDS: &[&str] = &[
    "agent",
    "artifacts",
    "atif_allow_major_conversion",
    "atif_versions",
    "environment",
    "install_only",
    "job_id",
    "schema_version",
    "source_trial",
    "task",
    "trial_name",
    "trials_dir",
    "user_agent",
    "verifier",
];
/// Fields of `config.task` that say where the task is stored. The checksum covers its content.
const TASK_LOCATION_FIELDS: &[&str] = &[
    "download_dir",
    "git_commit_id",
    "git_url",
    "name",
    "overwrite",
    "path",
    "ref",
    "source",
];
/// Fields of a verifier or a simulated user that do not define it.
const VOLATILE_FIELDS: &[&str] = &[
    "concurrency_group",
    "disable",
    "exclude_logs",
    "extra_allowed_hosts",
    "include_logs",
    "max_timeout_sec",
    "model_api_key_name",
    "n_concurrent",
    "override_setup_timeout_sec",
    "override_timeout_sec",
];

/// `lock_digest` is `task.digest` of the trial's `lock.json`. It is another hash than `task_checksum`.
pub(super) fn fingerprint_task(trial: &TrialResult, lock_digest: Option<&str>) -> Fingerprint {
    let config = &trial.config;
    let trial_fields = iter_fields_except(config, OTHER_TRIAL_FIELDS)
        .filter(|(name, _)| !TRIAL_SETTINGS.contains(name));
    let task_fields = iter_fields_except(&config["task"], TASK_LOCATION_FIELDS);
    let checksum = trial.task_checksum.as_ref();
    let mut normalizer = OptionNormalizer::default();
    let user_digest = digest_component(&config["user_agent"], &mut normalizer);
    let fingerprint = Fingerprint::from_parts([
        ("task checksum", checksum.map(Digest::from_content)),
        ("task digest", lock_digest.map(Digest::from_content)),
    ])
    .with_added_part("simulated user", user_digest)
    .with_added_part(
        unknown_fields::PART_NAME,
        digest_fields(trial_fields.chain(task_fields)),
    );
    normalizer.add_advisory_parts(fingerprint)
}

/// Covers what the job adds to the task's own tests: a verifier class, its arguments and its environment.
pub(super) fn fingerprint_verifier(trial: &TrialResult) -> Fingerprint {
    let mut normalizer = OptionNormalizer::default();
    let digest = digest_component(&trial.config["verifier"], &mut normalizer);
    let fingerprint = Fingerprint::default().with_added_part(Fingerprint::GRADER, digest);
    normalizer.add_advisory_parts(fingerprint)
}

/// Returns the digest of the fields that define a verifier or a simulated user, if any is set.
fn digest_component(config: &Value, normalizer: &mut OptionNormalizer) -> Option<Digest> {
    let mut fields = serde_json::Map::new();
    for (name, value) in iter_fields_except(config, VOLATILE_FIELDS) {
        if is_unset(value) {
            continue;
        }
        if let ("env" | "kwargs", Value::Object(entries)) = (name, value) {
            let entries = entries.iter();
            fields.extend(entries.map(|(key, entry)| (key.clone(), entry.clone())));
        } else {
            fields.insert(format!("config.{name}"), value.clone());
        }
    }
    let normalized = normalizer.normalize_options(&fields.into());
    digest_fields(iter_fields_except(&normalized, &[]))
}

fn iter_fields_except<'a>(
    object: &'a Value,
    excluded_names: &'a [&str],
) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let fields = object.as_object().into_iter().flatten();
    fields
        .map(|(name, value)| (name.as_str(), value))
        .filter(|(name, _)| !excluded_names.contains(name))
}
