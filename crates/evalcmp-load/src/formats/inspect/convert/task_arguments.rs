//! Task arguments as a setting and as a group axis, with a digest in place of free text.

use std::borrow::Cow;

use evalcmp_model::{Axis, Digest};

use crate::canonical;
use crate::formats::inspect::schema::EvalSpec;
use crate::redact::{self, TextSanitizer};
use crate::syntax::json;

/// The name of the setting and of the axis.
pub(super) const NAME: &str = "task arguments";

/// Formats `name=value, …`, with a digest for each value that is not a short setting.
pub(super) fn format_arguments(eval: &EvalSpec) -> String {
    format_entries(eval, redact::digest_free_text)
}

pub(super) fn build_axis(eval: &EvalSpec, sanitizer: &mut TextSanitizer) -> Axis {
    let v1_value = sanitizer.sanitize_name(&format_entries(eval, |text| text.into()));
    let mut axis = Axis::new(NAME, sanitizer.sanitize_name(&format_arguments(eval)));
    axis.alias = compute_alias(&v1_value);
    axis
}

/// Removes the free text from an axis of a version 1 snapshot, and gives it the alias to pair by.
pub(super) fn migrate_axis(axis: &mut Axis) {
    if axis.alias.is_none() {
        axis.alias = compute_alias(&axis.value);
        axis.value = migrate_arguments(&axis.value);
    }
}

/// Converts what version 1 stored into the result of `format_arguments`, unless a value was truncated.
pub(super) fn migrate_arguments(v1_value: &str) -> String {
    let mut entries: Vec<String> = Vec::new();
    for segment in v1_value.split(", ") {
        match entries.last_mut() {
            Some(entry) if !starts_entry(segment) => entry.extend([", ", segment]),
            _ => entries.push(segment.to_owned()),
        }
    }
    for entry in &mut entries {
        let value_start = entry.find('=').map_or(0, |index| index + 1);
        let value = &entry[value_start..];
        // Truncation appends `…#` and a digest, which does not make a short setting free text.
        let visible = value.split_once("…#").map_or(value, |(visible, _)| visible);
        if redact::digest_free_text(visible) != visible {
            let digest = redact::digest_free_text(value).into_owned();
            entry.replace_range(value_start.., &digest);
        }
    }
    entries.join(", ")
}

/// Version 1 truncated the axis value, so the current value cannot always be derived from it. Both
/// sides can compute this digest of it.
fn compute_alias(v1_value: &str) -> Option<String> {
    (!v1_value.is_empty()).then(|| Digest::from_content(v1_value).to_string())
}

fn starts_entry(segment: &str) -> bool {
    segment.split_once('=').is_some_and(|(name, _)| {
        name.chars()
            .all(|character| character.is_alphanumeric() || character == '_')
    })
}

/// An object, or a value that may be a password, is always a digest. `format_text` formats the others.
fn format_entries(eval: &EvalSpec, format_text: fn(&str) -> Cow<'_, str>) -> String {
    let mut entries = Vec::new();
    for (name, value) in eval.task_args.iter().flatten() {
        if redact::only_grants_access(name, value) {
            continue;
        }
        if value.is_object() || redact::is_secret_field(name, value) {
            entries.push(format!(
                "{name}=#{}",
                canonical::digest_config(value).to_short_hex()
            ));
        } else {
            entries.push(format!(
                "{name}={}",
                format_text(&json::to_plain_text(value))
            ));
        }
    }
    entries.join(", ")
}
