//! Digests of the options and providers of a test. Every field counts unless it is listed here.

use evalcmp_model::Digest;
use serde_json::{Map, Value};

use super::file_paths::remove_directories;

use super::schema::TestCase;
use crate::redact;
use crate::unknown_fields::digest_fields;

/// Fields of a test that only select the columns in which it runs.
const COLUMN_FILTER_FIELDS: [&str; 2] = ["prompts", "providers"];

/// Options that change the prompt, which is under test, or the scheduling of the test.
const UNFINGERPRINTED_OPTIONS: [&str; 6] = [
    "prefix",
    "suffix",
    "repeat",
    "runSerially",
    "bustCache",
    "disableDefaultAsserts",
];

/// Options that are in the fingerprints of checks, and therefore not in that of the case.
const GRADER_OPTIONS: [&str; 6] = [
    "provider",
    "rubricPrompt",
    "factuality",
    "redteamGraderExamples",
    "transform",
    "postprocess",
];

/// Endings of the names of connection, retry and timeout settings.
const CONNECTION_SETTING_SUFFIXES: [&str; 15] = [
    "apikeyenvar",
    "apikeyrequired",
    "backoff",
    "backoffms",
    "basepath",
    "delay",
    "delayms",
    "maxconcurrency",
    "organization",
    "proxy",
    "pythonexecutable",
    "retries",
    "retry",
    "timeout",
    "timeoutms",
];

/// The same for settings that usually depend on the environment, but can select another model.
const ENDPOINT_SETTING_SUFFIXES: [&str; 3] = ["apihost", "baseurl", "headers"];

/// Keys under which a grader lists one provider for each capability.
const PROVIDER_CAPABILITIES: [&str; 4] = ["text", "embedding", "classification", "moderation"];

/// Hashes what affects the answer to `test` apart from its variables: its own provider, its
/// `providerOutput`, its options and its unknown fields. Returns `None` if none of them is set.
pub(super) fn digest_test_settings(test: &TestCase) -> Option<Digest> {
    let mut provider = normalize_provider(&test.provider);
    // promptfoo makes the path of a test's provider absolute.
    remove_directories(&mut provider);
    let mut fields = vec![("provider", &provider)];
    for (name, value) in &test.other_fields {
        if !COLUMN_FILTER_FIELDS.contains(&name.as_str()) {
            fields.push((name, value));
        }
    }
    for (name, value) in test.options.as_object().into_iter().flatten() {
        let is_listed = UNFINGERPRINTED_OPTIONS.contains(&name.as_str())
            || GRADER_OPTIONS.contains(&name.as_str());
        if !is_listed && !is_connection_setting(name, value) {
            fields.push((name, value));
        }
    }
    digest_fields(fields.into_iter())
}

/// Returns `provider` without its label and its connection, retry and timeout settings.
///
/// An object of which only the id remains becomes that id, which is the short form of a provider.
pub(super) fn normalize_provider(provider: &Value) -> Value {
    let Value::Object(fields) = provider else {
        return provider.clone();
    };
    let mut normalized = Map::new();
    for (name, value) in fields {
        let value = match value {
            _ if name == "label" || is_connection_setting(name, value) => continue,
            _ if PROVIDER_CAPABILITIES.contains(&name.as_str()) => normalize_provider(value),
            Value::Object(settings) if name == "config" || name == "env" => {
                let mut settings = settings.clone();
                settings.retain(|name, value| !is_connection_setting(name, value));
                if settings.is_empty() {
                    continue;
                }
                Value::Object(settings)
            }
            _ => value.clone(),
        };
        normalized.insert(name.clone(), value);
    }
    if normalized.len() == 1
        && let Some(id) = normalized.remove("id")
    {
        return id;
    }
    Value::Object(normalized)
}

/// Adds to `digests` the endpoint settings that [`normalize_provider`] removes from `provider`.
pub(super) fn collect_endpoint_digests(provider: &Value, digests: &mut Vec<Digest>) {
    let Value::Object(fields) = provider else {
        return;
    };
    let named_fields = fields.iter().map(|(name, value)| (name.as_str(), value));
    digests.extend(digest_fields(
        named_fields.filter(|(name, _)| has_suffix(name, &ENDPOINT_SETTING_SUFFIXES)),
    ));
    for nested in fields.values() {
        collect_endpoint_digests(nested, digests);
    }
}

fn is_connection_setting(name: &str, value: &Value) -> bool {
    redact::only_grants_access(name, value)
        || has_suffix(name, &CONNECTION_SETTING_SUFFIXES)
        || has_suffix(name, &ENDPOINT_SETTING_SUFFIXES)
}

/// Whether `name` ends with one of `suffixes`, ignoring case, `_` and `-`.
fn has_suffix(name: &str, suffixes: &[&str]) -> bool {
    let normalized_name = name.replace(['_', '-'], "").to_ascii_lowercase();
    suffixes
        .iter()
        .any(|suffix| normalized_name.ends_with(suffix))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn connection_settings_are_removed_from_each_provider() {
        let config = json!({"maxRetries": 8, "apiBaseUrl": "http://localhost:1", "apiKey": "key"});
        let provider = json!({"text": {"id": "judge", "label": "", "delay": 5, "config": config}});
        assert_eq!(normalize_provider(&provider), json!({"text": "judge"}));
    }

    #[test]
    fn other_settings_are_kept_at_any_depth() {
        let config = json!({"temperature": 0, "schema": {"timeout": "integer"}});
        let provider = json!({"id": "judge", "config": config});
        assert_eq!(normalize_provider(&provider), provider);
    }
}
