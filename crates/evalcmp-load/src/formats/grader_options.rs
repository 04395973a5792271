//! Separates the options that define a grader from those that vary between runs of one evaluation.

use evalcmp_model::{Digest, Fingerprint};
use serde_json::{Map, Value};

use super::file_path;
use crate::canonical;
use crate::unknown_fields::digest_field;

/// Settings of a model client that do not affect its replies.
const CONNECTION_SETTINGS: [&str; 13] = [
    "adaptive_connections",
    "attempt_timeout",
    "batch",
    "cache",
    "cache_prompt",
    "first_event_timeout",
    "max_connections",
    "max_retries",
    "max_transient_retries",
    "request_timeout",
    "service_tier",
    "stream_idle_timeout",
    "timeout",
];
/// Settings that usually depend on the environment, but can select another model.
const ENDPOINT_SETTINGS: [&str; 3] = ["base_url", "default_headers", "extra_headers"];
/// Options whose value holds the settings of a model client.
const MODEL_SETTINGS_OPTIONS: [&str; 4] = ["args", "config", "model_args", "model_settings"];

pub(crate) fn is_connection_setting(name: &str) -> bool {
    CONNECTION_SETTINGS.contains(&name)
}

/// Normalizes the options of one grader, and remembers what it removed that could affect a verdict.
#[derive(Default)]
pub(crate) struct OptionNormalizer {
    advisory_digests: Vec<Digest>,
    refers_to_file: bool,
}

impl OptionNormalizer {
    /// Returns `options` without connection settings, endpoints and the directories of file paths.
    pub(crate) fn normalize_options(&mut self, options: &Value) -> Value {
        let Value::Object(fields) = options else {
            return self.normalize_value(options);
        };
        let mut normalized = Map::new();
        for (name, value) in fields {
            if is_connection_setting(name) || ENDPOINT_SETTINGS.contains(&name.as_str()) {
                // A grader's own `timeout` may limit the program under test and not a model call.
                self.add_advisory_setting(name, value);
            } else if MODEL_SETTINGS_OPTIONS.contains(&name.as_str()) && value.is_object() {
                let settings = self.normalize_model_settings(value);
                if !settings.is_empty() {
                    normalized.insert(name.clone(), settings.into());
                }
            } else if name.ends_with("pattern") {
                normalized.insert(name.clone(), value.clone());
            } else {
                self.refers_to_file |=
                    name == "template" && value.as_str().is_some_and(is_template_path);
                normalized.insert(name.clone(), self.normalize_value(value));
            }
        }
        normalized.into()
    }

    /// Normalizes a value that may be a path, a model, a nested grader or a collection of these.
    pub(crate) fn normalize_value(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text)
                if let Some(file_name) = file_path::find_absolute_file_name(text) =>
            {
                self.refers_to_file = true;
                file_name.into()
            }
            Value::Array(items) => items
                .iter()
                .map(|item| self.normalize_value(item))
                .collect(),
            Value::Object(_) if value["model"].is_string() => {
                let model = self.normalize_options(value);
                let has_only_name = model.as_object().is_some_and(|fields| fields.len() == 1);
                if has_only_name {
                    model["model"].clone()
                } else {
                    model
                }
            }
            Value::Object(fields) => {
                let mut normalized = Map::new();
                for (name, field) in fields {
                    // Inspect records a nested scorer as `{type, name, params}`.
                    let field = if name == "params" {
                        self.normalize_options(field)
                    } else {
                        self.normalize_value(field)
                    };
                    normalized.insert(name.clone(), field);
                }
                normalized.into()
            }
            scalar => scalar.clone(),
        }
    }

    /// Adds content whose change is not an edit, but makes a gain unconfirmed.
    pub(crate) fn add_advisory_digest(&mut self, digest: Digest) {
        self.advisory_digests.push(digest);
    }

    /// Adds what was removed to `fingerprint`. The content of a file is never recorded, so it is withheld.
    pub(crate) fn add_advisory_parts(self, mut fingerprint: Fingerprint) -> Fingerprint {
        if !self.advisory_digests.is_empty() {
            let digest = Digest::from_unordered(self.advisory_digests);
            fingerprint = fingerprint.with_advisory_part("grader settings", Some(digest));
        }
        if self.refers_to_file {
            fingerprint.with_withheld_content()
        } else {
            fingerprint
        }
    }

    fn normalize_model_settings(&mut self, settings: &Value) -> Map<String, Value> {
        let mut normalized = Map::new();
        for (name, value) in settings.as_object().into_iter().flatten() {
            if ENDPOINT_SETTINGS.contains(&name.as_str()) {
                self.add_advisory_setting(name, value);
            } else if !value.is_null() && !is_connection_setting(name) {
                normalized.insert(name.clone(), self.normalize_value(value));
            }
        }
        normalized
    }

    fn add_advisory_setting(&mut self, name: &str, value: &Value) {
        if !value.is_null() {
            self.add_advisory_digest(digest_field(name, canonical::digest_config(value)));
        }
    }
}

/// Whether `template` is the path or the URL of a file, and not the template's text.
fn is_template_path(template: &str) -> bool {
    !template.contains(['{', ' ', '\n']) && file_path::has_extension(template)
}
