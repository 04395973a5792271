//! Links within the page, and the ids that they refer to.

use maud::{Markup, html};

use crate::document::{FindingFilter, Line};
use crate::escape::to_single_line;
use crate::view::FindingView;

pub(super) fn format_finding_anchor(finding: FindingView) -> String {
    format!("f{}", finding.index + 1)
}

/// Formats `Changed checks` as `changed-checks`.
pub(super) fn format_section_anchor(title: &str) -> String {
    title.to_lowercase().replace(' ', "-")
}

/// Renders a link to the table of changed checks, to which the script applies `filter`.
pub(super) fn render_filter_link(filter: &FindingFilter, label: &Line) -> Markup {
    html! {
        a href="#changed-checks" data-filter=(filter.name) data-value=(to_single_line(&filter.value)) { (label) }
    }
}
