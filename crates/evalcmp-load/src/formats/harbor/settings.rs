//! The settings of a trial that are under test, and are therefore reported but not fingerprinted.

use std::collections::BTreeMap;

use serde_json::Value;

use super::schema::TrialResult;
use crate::redact::{self, TextSanitizer};
use crate::unknown_fields::is_unset;

/// Fields of a trial's `config`.
pub(super) const TRIAL_SETTINGS: &[&str] = &[
    "agent_setup_timeout_multiplier",
    "agent_timeout_multiplier",
    "environment_build_timeout_multiplier",
    "extra_instruction_paths",
    "extra_instructions",
    "override_error_policy",
    "timeout_multiplier",
    "verifier_timeout_multiplier",
];
const AGENT_SETTINGS: &[&str] = &["max_timeout_sec", "override_timeout_sec", "skills"];
const ENVIRONMENT_SETTINGS: &[&str] = &[
    "override_cpus",
    "override_gpus",
    "override_memory_mb",
    "override_storage_mb",
    "override_tpu",
    "type",
];
const VERIFIER_SETTINGS: &[&str] = &["max_timeout_sec", "override_timeout_sec"];

pub(super) type Settings = BTreeMap<String, String>;

/// Returns the settings of `trial` that are set. Free text is replaced by its digest.
pub(super) fn collect_settings(trial: &TrialResult, sanitizer: &mut TextSanitizer) -> Settings {
    let config = &trial.config;
    let mut settings = Settings::new();
    let mut add_setting = |prefix: &str, name: &str, value: &Value| {
        let is_private =
            redact::is_secret_field(name, value) || name.to_lowercase().contains("header");
        if (*value == false || !is_unset(value)) && !is_private {
            settings.insert([prefix, name].concat(), sanitizer.sanitize_setting(value));
        }
    };
    for (prefix, section, names) in [
        ("", config, TRIAL_SETTINGS),
        ("agent.", &config["agent"], AGENT_SETTINGS),
        ("environment.", &config["environment"], ENVIRONMENT_SETTINGS),
        ("verifier.", &config["verifier"], VERIFIER_SETTINGS),
    ] {
        for name in names {
            add_setting(prefix, name, &section[name]);
        }
    }
    for (name, value) in config["agent"]["kwargs"].as_object().into_iter().flatten() {
        add_setting("agent.kwargs.", name, value);
    }
    add_setting("agent.", "version", &trial.agent_info.version);
    settings
}
