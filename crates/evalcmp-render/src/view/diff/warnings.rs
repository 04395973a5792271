//! The "Warnings" section.

use evalcmp_diff::Diff;

use crate::document::{Line, Visibility};
use crate::messages::{describe_warning, format_slice_name};
use crate::view::section::Section;

pub(super) fn build_warnings_section(diff: &Diff) -> Section<'_> {
    let mut warnings: Vec<Line> = diff.warnings.iter().map(describe_warning).collect();
    let mut names = Vec::new();
    for entry in &diff.stale_acceptances {
        names.push(format!("{} / {} ({})", entry.case, entry.check, entry.kind));
    }
    for entry in &diff.stale_slice_acceptances {
        names.push(format_slice_name(&entry.tag_conditions));
    }
    if !names.is_empty() {
        warnings.push(Line::from_list_sentence(
            "Stale acceptances, which no longer apply and can be deleted: ",
            names,
        ));
    }
    let mut section = Section::new("Warnings");
    section.add_list(Visibility::All, warnings);
    section
}
