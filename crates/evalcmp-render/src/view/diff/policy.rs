//! The policy that a comparison applied, and the changes to it that are not merged yet.

use evalcmp_diff::Diff;
use evalcmp_model::text::format_count;

use crate::document::{Line, TableBuilder, TableLayout};
use crate::json::list_non_default_settings;
use crate::view::section::Section;

pub(super) fn build_pending_policy_section(diff: &Diff) -> Section<'_> {
    let changes = diff
        .base_policy
        .as_ref()
        .map_or_default(|policy| policy.pending_changes.as_slice());
    let table = TableBuilder::from_slice(changes)
        .with_layout(TableLayout::Unabridged)
        .with_column("Setting", |change| Line::from_code(&change.setting))
        .with_column("Applied now", |change| {
            build_value_cell(change.base_value.as_deref())
        })
        .with_column("After the merge", |change| {
            build_value_cell(change.proposed_value.as_deref())
        })
        .build();
    Section::from_table("Policy changes that apply after the merge", table)
}

fn build_value_cell(value: Option<&str>) -> Line<'_> {
    value.map_or_else(|| Line::from_text("not set"), Line::from_code)
}

/// Names the policy file and each setting that is not the default. Returns `None` if there is neither.
pub(super) fn describe_policy(diff: &Diff) -> Option<Line<'_>> {
    let mut parts = Vec::new();
    if let Some(source) = &diff.policy_source {
        parts.push(
            Line::from_code(&source.name)
                .with_text(" sha256 ")
                .with_code(source.sha256.to_short_hex()),
        );
    }
    for (name, value) in list_non_default_settings(&diff.policy) {
        if name == "accept" {
            parts.push(Line::from_text(format_count(
                diff.policy.accepted.len() + diff.policy.accepted_slices.len(),
                "acceptance",
            )));
        } else {
            parts.push(Line::from_code(format!("{name} = {value}")));
        }
    }
    if parts.is_empty() {
        return None;
    }
    Some(Line::from_text("Policy: ").with_line(Line::join(", ", parts)))
}
