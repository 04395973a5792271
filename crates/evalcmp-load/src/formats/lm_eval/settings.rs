//! Records the settings and the provenance that a results file holds.

use std::collections::BTreeSet;

use evalcmp_model::{Digest, RunInfo};
use jiff::Timestamp;
use serde_json::Value;

use crate::context::LoadContext;
use crate::{canonical, redact};

const GENERATION_OPTIONS: &str = "generation options";
const MODEL_ARGUMENT_PREFIX: &str = "model_args.";

/// The fields of a task's configuration that shape its prompts.
const TEMPLATE_FIELDS: [&str; 6] = [
    "description",
    "doc_to_text",
    "use_prompt",
    "gen_prefix",
    "target_delimiter",
    "fewshot_delimiter",
];

pub(super) fn record_run_info(context: &mut LoadContext, results: &Value) {
    let config = &results["config"];
    context.record_setting(
        "model",
        results.get("model_name").unwrap_or(&config["model"]),
    );
    context.record_setting("lm_eval", &results["lm_eval_version"]);
    context.record_setting("limit", &config["limit"]);
    context.record_setting("batch size", &config["batch_size"]);
    context.record_setting(GENERATION_OPTIONS, &config["gen_kwargs"]);
    for name in ["n-shot", "chat_template_sha", "system_instruction_sha"] {
        context.record_setting(name, &results[name]);
    }
    record_model_arguments(context, &config["model_args"]);
    record_task_digest(
        context,
        "prompt template",
        &results["configs"],
        &TEMPLATE_FIELDS,
    );
    record_task_digest(
        context,
        "task generation options",
        &results["configs"],
        &["generation_kwargs"],
    );

    let info = context.builder.info();
    context.sanitizer.record_setting_text(
        info,
        "system_instruction",
        results["system_instruction"].as_str(),
    );
    digest_free_text_settings(info);
    info.commit = results["git_hash"].as_str().map(str::to_owned);
    if let Some(seconds) = results["date"].as_f64()
        && let Ok(time) = Timestamp::from_millisecond((seconds * 1000.0) as i64)
    {
        info.time = Some(time.to_string());
    }
}

/// Replaces generation options and model arguments that hold free text with a digest.
pub(super) fn digest_free_text_settings(info: &mut RunInfo) {
    for (name, value) in &mut info.settings {
        if name == GENERATION_OPTIONS || name.starts_with(MODEL_ARGUMENT_PREFIX) {
            *value = redact::digest_free_text(value).into_owned();
        }
    }
}

/// `arguments` is an object, or the text `name=value,name=value` of the command line.
fn record_model_arguments(context: &mut LoadContext, arguments: &Value) {
    match arguments {
        Value::Object(arguments) => {
            for (name, value) in arguments {
                record_model_argument(context, name, value);
            }
        }
        Value::String(arguments) => {
            for (name, value) in arguments.split(',').filter_map(|pair| pair.split_once('=')) {
                record_model_argument(context, name.trim(), &value.into());
            }
        }
        _ => {}
    }
}

/// Leaves out credentials, and stores an address, a path or a nested value as a digest.
fn record_model_argument(context: &mut LoadContext, name: &str, value: &Value) {
    context
        .sanitizer
        .secrets
        .search_field(name, value.as_str().unwrap_or_default());
    if redact::is_secret_field(name, value) {
        return;
    }
    let is_readable = match value {
        Value::String(text) => !text.starts_with(['/', '~', '.']) && !text.contains([':', '\\']),
        Value::Array(_) | Value::Object(_) => false,
        Value::Null | Value::Bool(_) | Value::Number(_) => true,
    };
    let name = format!("{MODEL_ARGUMENT_PREFIX}{name}");
    if is_readable {
        context.record_setting(&name, value);
    } else {
        context.record_setting(&name, &format_digest(canonical::digest_config(value)));
    }
}

/// Records one digest of `fields` over the configurations of all tasks, unless none has them.
fn record_task_digest(context: &mut LoadContext, name: &str, configs: &Value, fields: &[&str]) {
    let mut digests = Vec::new();
    let mut texts = BTreeSet::new();
    for (_, config) in configs.as_object().into_iter().flatten() {
        if fields.iter().any(|field| !config[field].is_null()) {
            let values = fields
                .iter()
                .map(|field| canonical::digest_config(&config[field]));
            digests.push(Digest::from_sequence(values));
            let set_fields = fields.iter().filter(|field| !config[field].is_null());
            let lines = set_fields.map(|field| format!("{field}: {}", config[field]));
            texts.insert(Vec::from_iter(lines).join("\n"));
        }
    }
    context
        .sanitizer
        .record_setting_text(context.builder.info(), name, texts);
    if !digests.is_empty() {
        context.record_setting(name, &format_digest(Digest::from_unordered(digests)));
    }
}

fn format_digest(digest: Digest) -> Value {
    format!("#{}", digest.to_short_hex()).into()
}
