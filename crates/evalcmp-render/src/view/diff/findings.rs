//! The "Changed checks" and "Why the gate failed" sections.

use std::collections::BTreeMap;

use evalcmp_diff::Diff;
use evalcmp_model::text::format_count;

use super::inputs::describe_input_digests;
use crate::document::{Line, Visibility};
use crate::view::finding::{FindingScope, FindingTable};
use crate::view::section::{Block, Section};

/// HTML lists every change here. The text formats list the blocking changes only in the failure section.
pub(super) fn build_changes_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Changed checks");
    if diff.changes.is_empty() {
        section.add_paragraph(Visibility::HtmlOnly, Line::from_text("No check changed."));
    }
    let all_findings = FindingTable::new(diff, FindingScope::All);
    section.add_block(Visibility::HtmlOnly, Block::Findings(all_findings));

    let non_blocking = FindingTable::new(diff, FindingScope::NonBlocking);
    if !diff.blockers().is_empty() && non_blocking.count_rows() > 0 {
        section.add_paragraph(
            Visibility::ExceptHtml,
            Line::from_text("These do not block."),
        );
    }
    section.add_block(Visibility::ExceptHtml, Block::Findings(non_blocking));
    section
}

pub(super) fn build_failure_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Why the gate failed");
    section.is_first_in_text = true;
    if diff.blockers().is_empty() {
        return section;
    }
    section.add_paragraph(Visibility::ExceptTerminal, describe_thresholds(diff));
    let blockers = FindingTable::new(diff, FindingScope::Blocking);
    section.add_block(Visibility::All, Block::Findings(blockers));
    section.add_block(
        Visibility::ExceptTerminal,
        Block::Footnote(describe_input_digests(diff)),
    );
    section
}

/// States the pass threshold, and those of the listed checks that have their own.
fn describe_thresholds(diff: &Diff) -> Line<'_> {
    const MAX_LISTED_THRESHOLDS: usize = 5;

    let mut own_thresholds = BTreeMap::new();
    for change in &diff.changes {
        if let Some(threshold) = change
            .threshold
            .filter(|threshold| *threshold != diff.threshold)
        {
            own_thresholds.insert(change.check.as_str(), threshold);
        }
    }
    let mut line = Line::from_text("Numeric scores pass at threshold ");
    for (check, threshold) in own_thresholds.iter().take(MAX_LISTED_THRESHOLDS) {
        line = line
            .with_text(format!("{threshold} for "))
            .with_code(*check)
            .with_text(", ");
    }
    if own_thresholds.len() > MAX_LISTED_THRESHOLDS {
        let other_count = format_count(own_thresholds.len() - MAX_LISTED_THRESHOLDS, "more check");
        line = line.with_text(format!("at the policy's threshold for {other_count}, "));
    }
    line.with_text_if(!own_thresholds.is_empty(), "and otherwise at ")
        .with_text(format!(
            "{}; categorical verdicts use the source tool's pass mark.",
            diff.threshold
        ))
}
