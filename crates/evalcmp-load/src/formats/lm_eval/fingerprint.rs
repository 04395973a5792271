//! The fingerprints of documents and metrics.

use std::sync::LazyLock;

use evalcmp_model::{Digest, Fingerprint};
use regex::Regex;
use serde_json::Value;

use super::results::TaskResults;
use super::schema::{Request, Row};
use crate::syntax::json;
use crate::{canonical, unknown_fields};

/// Python prints a nested function or an object with its address, which changes in every run.
static CONFIG_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(" at 0x[0-9a-fA-F]+").expect("the pattern is constant"));

/// The same in a document, where only the whole of a value such as `<PIL.Image ... at 0x7F00>` counts.
static OBJECT_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^(<.*) at 0x[0-9a-fA-F]+>$").expect("the pattern is constant"));

/// Fields of a task's configuration that name it, select its data, shape its prompts or are covered
/// by other parts of a fingerprint. So are those that start with `dataset_`, `fewshot_` or `doc_to_`,
/// or end with `_split`.
const KNOWN_TASK_FIELDS: [&str; 21] = [
    "task",
    "task_alias",
    "tag",
    "group",
    "group_alias",
    "metadata",
    "unsafe_code",
    "custom_dataset",
    "process_docs",
    "should_decontaminate",
    "description",
    "use_prompt",
    "gen_prefix",
    "target_delimiter",
    "num_fewshot",
    "generation_kwargs",
    "output_type",
    "repeats",
    "metric_list",
    "filter_list",
    "process_results",
];

pub(super) fn strip_config_addresses(configs: &mut Value) {
    json::visit_strings_mut(configs, &mut |text| {
        if text.contains(" at 0x") {
            *text = CONFIG_ADDRESS.replace_all(text, "").into_owned();
        }
    });
}

pub(super) struct DocumentFingerprint {
    pub(super) fingerprint: Fingerprint,
    /// The digest of `doc` as it is written, for the version 1 fingerprint of the aggregates.
    pub(super) v1_input_digest: Digest,
}

/// Also removes memory addresses from `row.doc`.
pub(super) fn build_document_fingerprint(
    row: &mut Row,
    target_delimiter: &str,
) -> DocumentFingerprint {
    let v1_input_digest = canonical::digest_value(&row.doc);
    let mut has_address = false;
    json::visit_strings_mut(&mut row.doc, &mut |text| {
        if text.starts_with('<') && OBJECT_ADDRESS.is_match(text) {
            *text = OBJECT_ADDRESS.replace(text, "$1>").into_owned();
            has_address = true;
        }
    });
    let input_digest = if has_address {
        canonical::digest_value(&row.doc)
    } else {
        v1_input_digest
    };

    let expected_digest = Digest::from_content(&*json::to_plain_text(&row.target));
    let other_fields = row
        .other_fields
        .iter()
        .map(|(name, value)| (name.as_str(), value));
    let mut fingerprint = Fingerprint::from_parts([(Fingerprint::EXPECTED, Some(expected_digest))])
        .with_revised_part(
            Fingerprint::INPUT,
            Some(v1_input_digest),
            Some(input_digest),
        )
        .with_added_part(
            unknown_fields::PART_NAME,
            unknown_fields::digest_fields(other_fields),
        );
    if let Some(requests) = &row.requests {
        // This metric scores each choice a second time, without the prompt.
        let is_doubled = row
            .metrics
            .iter()
            .any(|(name, _)| name == "acc_mutual_info");
        let choice_count = requests.0.len() / if is_doubled { 2 } else { 1 };
        let choices = digest_choices(&requests.0[..choice_count], target_delimiter);
        fingerprint = fingerprint.with_added_part("choices", choices);
    }
    DocumentFingerprint {
        fingerprint,
        v1_input_digest,
    }
}

/// Returns `None` for a generation task, whose requests have no continuation.
fn digest_choices(requests: &[Request], target_delimiter: &str) -> Option<Digest> {
    let mut digests = Vec::new();
    for request in requests {
        // The delimiter belongs to the prompt, and a chat template drops it.
        let choice = request.continuation.as_str()?.trim_prefix(target_delimiter);
        digests.push(Digest::from_content(choice.trim()));
    }
    (!digests.is_empty()).then(|| Digest::from_sequence(digests))
}

pub(super) fn build_metric_fingerprint(
    task: &TaskResults,
    metric: &str,
    filter: &str,
) -> Fingerprint {
    let measure = (Fingerprint::MEASURE, Some(Digest::from_content(metric)));
    let version = ("version", task.version.map(canonical::digest_value));
    let config = task.config;
    if config.is_null() {
        return Fingerprint::from_parts([measure, version]);
    }
    let metric_entry = find_entry(&config["metric_list"], "metric", metric);
    let filter_entry = find_entry(&config["filter_list"], "name", filter);
    let metric_function = match metric_entry {
        Value::Null => digest_unnamed_metrics(task, metric, filter),
        _ => None,
    };
    Fingerprint::from_parts([
        measure,
        version,
        ("options", Some(canonical::digest_config(metric_entry))),
        ("filter", Some(canonical::digest_config(filter_entry))),
        (
            Fingerprint::GRADER,
            Some(canonical::digest_value(&config["process_results"])),
        ),
    ])
    .with_added_part("metric function", metric_function)
    .with_added_part("task options", digest_task_options(config))
}

/// Returns the entry of `list` whose `key` is `name`, or null.
fn find_entry<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    let mut entries = json::as_items(list).iter();
    entries
        .find(|entry| entry[key] == name)
        .unwrap_or(&Value::Null)
}

/// Returns the digest of the entries of `metric_list` that may have produced `metric`.
///
/// A function is saved as its source text, and any metric may return values under other names.
fn digest_unnamed_metrics(task: &TaskResults, metric: &str, filter: &str) -> Option<Digest> {
    let mut digests = Vec::new();
    for entry in json::as_items(&task.config["metric_list"]) {
        let name = parse_metric_name(entry["metric"].as_str().unwrap_or_default());
        if name == metric {
            return Some(canonical::digest_config(entry));
        }
        if task.get_aggregate(&format!("{name},{filter}")).is_none() {
            digests.push(canonical::digest_config(entry));
        }
    }
    (!digests.is_empty()).then(|| Digest::from_unordered(digests))
}

/// Returns the name of the function that `source` defines, or `source` itself if it is a name.
fn parse_metric_name(source: &str) -> &str {
    let definition = source
        .lines()
        .find_map(|line| line.trim_start().strip_prefix("def "));
    let name = definition.and_then(|definition| definition.split_once('('));
    name.map_or(source, |(name, _)| name.trim())
}

/// Returns the digest of the task's options that affect grading but no row records.
fn digest_task_options(config: &Value) -> Option<Digest> {
    let is_generation = config["output_type"] == "generate_until";
    let affects_grading = |name: &str, value: &Value| match name {
        "repeats" => *value != 1,
        // In a generation task, the target is an index into these choices.
        "doc_to_choice" => is_generation,
        _ => !is_known_task_field(name),
    };
    let fields = config
        .as_object()?
        .iter()
        .map(|(name, value)| (name.as_str(), value));
    unknown_fields::digest_fields(fields.filter(|(name, value)| affects_grading(name, value)))
}

fn is_known_task_field(name: &str) -> bool {
    KNOWN_TASK_FIELDS.contains(&name)
        || name.ends_with("_split")
        || ["dataset_", "fewshot_", "doc_to_"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
}
