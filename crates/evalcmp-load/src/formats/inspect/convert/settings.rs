//! The settings and the group of a run.

use evalcmp_model::{Axis, Digest, Group};
use serde_json::Value;

use super::task_arguments;
use crate::canonical;
use crate::context::LoadContext;
use crate::formats::inspect::schema::EvalSpec;
use crate::redact::TextSanitizer;
use crate::syntax::json;

pub(super) const SYSTEM_MESSAGE: &str = "system_message";

/// Records the task, the models, the generation options and the solver.
pub(super) fn record_settings(context: &mut LoadContext, eval: &EvalSpec, plan: &Value) {
    context.record_setting("task", &eval.task.as_str().into());
    context.record_setting("task version", &eval.task_version);
    context.record_setting(
        task_arguments::NAME,
        &task_arguments::format_arguments(eval).into(),
    );
    context.record_setting("model", &eval.model);
    context.record_setting("inspect_ai", &eval.packages["inspect_ai"]);
    context.record_setting("epochs", &eval.get_epoch_count().into());
    context.record_setting("limit", &eval.config["limit"]);
    for (role, models) in eval.model_roles.iter().flatten() {
        let names: Vec<_> = json::as_items(models)
            .iter()
            .map(|model| json::to_plain_text(&model["model"]))
            .collect();
        context.record_setting(&format!("{role} model"), &names.join(", ").into());
    }
    for (name, value) in iter_generation_options(eval, plan) {
        // Nested options, such as extra headers, are provider configuration.
        if !value.is_object() {
            let setting = format_generation_option(name, value, &mut context.sanitizer);
            context.record_setting(name, &setting.into());
            if name == SYSTEM_MESSAGE {
                context
                    .sanitizer
                    .record_setting_text(context.builder.info(), name, value.as_str());
            }
        }
    }
    context.record_setting("solver", &format_solver_steps(plan).into());
    let step_texts = json::as_items(&plan["steps"])
        .iter()
        .map(format_solver_text);
    context
        .sanitizer
        .record_setting_text(context.builder.info(), "solver", step_texts);
}

/// Returns the name of a solver, followed by the text of the arguments that were passed to it.
fn format_solver_text(step: &Value) -> String {
    let mut lines = vec![json::to_plain_text(&step["solver"])];
    lines.extend(json::extract_texts(&step["params_passed"]));
    lines.join("\n")
}

/// Returns the task, with the model and the task arguments as axes.
pub(super) fn build_group(eval: &EvalSpec, sanitizer: &mut TextSanitizer) -> Group {
    let model = sanitizer.sanitize_name(&json::to_plain_text(&eval.model));
    Group::from_task(&eval.task)
        .with_axis(Axis::new("model", model))
        .with_axis(task_arguments::build_axis(eval, sanitizer))
}

/// Returns a short option as it is, and a system message or other free text as a digest.
pub(super) fn format_generation_option(
    name: &str,
    value: &Value,
    sanitizer: &mut TextSanitizer,
) -> String {
    match value.as_str() {
        Some(message) if name == SYSTEM_MESSAGE && !message.is_empty() => {
            digest_system_message(&sanitizer.sanitize_label(message))
        }
        _ => sanitizer.sanitize_setting(value),
    }
}

/// Hashes the truncated message that version 1 stored, so that both versions give one digest.
pub(super) fn digest_system_message(truncated_message: &str) -> String {
    format!(
        "#{}",
        Digest::from_content(truncated_message).to_short_hex()
    )
}

/// Iterates over the model's generation options, and then over the task's, which override them.
pub(super) fn iter_generation_options<'a>(
    eval: &'a EvalSpec,
    plan: &'a Value,
) -> impl Iterator<Item = (&'a String, &'a Value)> {
    [&eval.model_generate_config, &plan["config"]]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten()
}

/// Lists each solver's name, followed by a digest of the arguments that were passed to it.
pub(super) fn format_solver_steps(plan: &Value) -> String {
    let mut steps = Vec::new();
    for step in json::as_items(&plan["steps"]) {
        let name = json::to_plain_text(&step["solver"]);
        let arguments = &step["params_passed"];
        if arguments
            .as_object()
            .is_some_and(|fields| !fields.is_empty())
        {
            steps.push(format!(
                "{name}#{}",
                canonical::digest_config(arguments).to_short_hex()
            ));
        } else {
            steps.push(name.into_owned());
        }
    }
    steps.join(", ")
}
