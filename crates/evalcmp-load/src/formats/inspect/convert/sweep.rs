//! Separates the logs of an eval set that runs one task, model and arguments under several settings.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Axis, Group};
use foldhash::HashSet;
use serde_json::Value;

use super::settings;
use crate::canonical;
use crate::context::LoadedShard;
use crate::formats::grader_options::{OptionNormalizer, is_connection_setting};
use crate::formats::inspect::schema::EvalSpec;
use crate::redact::{self, TextSanitizer};

/// The entry of a shard's configuration that identifies its eval set.
const EVAL_SET_KEY: &str = "eval set";
const LIMIT_SETTINGS: [&str; 7] = [
    "cost_limit",
    "message_limit",
    "time_limit",
    "token_limit",
    "token_limit_type",
    "turn_limit",
    "working_limit",
];

/// Returns the settings by which Inspect itself distinguishes the tasks of an eval set.
pub(super) fn build_shard_config(
    eval: &EvalSpec,
    plan: &Value,
    sanitizer: &mut TextSanitizer,
) -> BTreeMap<String, String> {
    let mut values: Vec<(&str, &Value)> = vec![
        ("task_file", &eval.task_file),
        ("task_version", &eval.task_version),
    ];
    values.extend(LIMIT_SETTINGS.map(|name| (name, &eval.config[name])));
    values.extend(
        eval.model_args
            .iter()
            .flatten()
            .map(|(name, value)| (name.as_str(), value)),
    );
    values.extend(
        settings::iter_generation_options(eval, plan).map(|(name, value)| (name.as_str(), value)),
    );

    let mut config = BTreeMap::new();
    for (name, value) in values {
        if value.is_null() || is_connection_setting(name) || redact::is_secret_field(name, value) {
            continue;
        }
        let setting = if value.is_object() {
            format_digest(value)
        } else {
            settings::format_generation_option(name, value, sanitizer)
        };
        config.insert(sanitizer.sanitize_name(name), setting);
    }
    for (role, models) in eval.model_roles.iter().flatten() {
        let normalized = OptionNormalizer::default().normalize_value(models);
        let setting = if normalized.is_string() {
            sanitizer.sanitize_setting(&normalized)
        } else {
            format_digest(&normalized)
        };
        config.insert(sanitizer.sanitize_name(role), setting);
    }
    config.insert(
        "solver".to_owned(),
        sanitizer.sanitize_label(&settings::format_solver_steps(plan)),
    );
    if let Some(id) = eval.eval_set_id.as_ref().or(eval.run_id.as_ref()) {
        config.insert(EVAL_SET_KEY.to_owned(), id.clone());
    }
    config
}

fn format_digest(value: &Value) -> String {
    format!("#{}", canonical::digest_config(value).to_short_hex())
}

/// Adds a `settings` axis to the logs of one eval set that have the same group and share a sample.
///
/// Logs of different eval sets are successive runs, and logs with disjoint samples are shards.
pub(crate) fn add_sweep_axes(shards: &mut [LoadedShard]) {
    let mut shards_by_group: BTreeMap<Vec<Group>, Vec<&mut LoadedShard>> = BTreeMap::new();
    for shard in shards {
        shards_by_group
            .entry(shard.loaded.run.groups().to_vec())
            .or_default()
            .push(shard);
    }
    for members in shards_by_group.into_values() {
        let swept_names = find_differing_settings(&members);
        let is_one_eval_set =
            members[0].config.contains_key(EVAL_SET_KEY) && !swept_names.contains(EVAL_SET_KEY);
        if !is_one_eval_set || swept_names.is_empty() || !has_shared_case(&members) {
            continue;
        }
        for shard in members {
            let axis = Axis::new("settings", format_settings(&shard.config, &swept_names));
            shard
                .loaded
                .run
                .update_groups(|group| group.axes.push(axis.clone()));
        }
    }
}

fn find_differing_settings(shards: &[&mut LoadedShard]) -> BTreeSet<String> {
    let first_config = &shards[0].config;
    let mut names = BTreeSet::new();
    for shard in shards {
        for name in shard.config.keys().chain(first_config.keys()) {
            if shard.config.get(name) != first_config.get(name) {
                names.insert(name.clone());
            }
        }
    }
    names
}

fn has_shared_case(shards: &[&mut LoadedShard]) -> bool {
    let mut names = HashSet::default();
    shards
        .iter()
        .flat_map(|shard| shard.loaded.run.cases())
        .any(|case| !names.insert(case.name()))
}

/// Formats `name=value, …` for those of `names` that `config` sets.
fn format_settings(config: &BTreeMap<String, String>, names: &BTreeSet<String>) -> String {
    let swept = config.iter().filter(|(name, _)| names.contains(*name));
    swept
        .map(|(name, value)| format!("{name}={value}"))
        .collect::<Vec<_>>()
        .join(", ")
}
