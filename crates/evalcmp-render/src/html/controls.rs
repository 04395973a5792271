//! Renders the filters of the table of changed checks. The script reads each by its `name`.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_diff::summary::Slice;
use evalcmp_diff::{Kind, SliceDimension};
use maud::{Markup, html};

use crate::escape::to_single_line;
use crate::view::FindingView;

/// The lists also have the slices without a finding, because their links select them.
pub(super) fn render_controls(findings: &[FindingView], slices: &[Slice]) -> Markup {
    let changes = || findings.iter().map(|finding| finding.change);
    let kinds: BTreeSet<Kind> = changes().map(|change| change.kind).collect();
    let mut checks: BTreeSet<&str> = changes().map(|change| change.check.as_str()).collect();
    let mut indices_by_slice = BTreeMap::new();
    for (slice_index, slice) in slices.iter().enumerate() {
        if slice.id.dimension == SliceDimension::Check {
            checks.insert(&slice.id.value);
        } else {
            indices_by_slice.insert(slice.id.to_string(), slice_index);
        }
    }
    let slice_options = html! {
        @for (name, slice_index) in &indices_by_slice {
            @let name = to_single_line(name);
            option value=(name) data-index=(slice_index) { (name) }
        }
    };
    let kind_options =
        html! { @for kind in kinds { option value=(kind.name()) { (kind.as_words()) } } };
    let check_options = html! {
        @for check in checks.into_iter().map(to_single_line) { option value=(check) { (check) } }
    };
    let blocking_options =
        html! { option value="yes" { "blocking" } option value="no" { "not blocking" } };
    let noise_options =
        html! { option value="no" { "not marked as noise" } option value="yes" { "within noise" } };
    html! {
        form id="controls" class="controls" autocomplete="off" {
            label class="search" { span { "Search" } input id="search" name="search" type="search" placeholder="Words in any order"; }
            (render_select("Kind", "kind", kind_options))
            @if !indices_by_slice.is_empty() { (render_select("Slice", "slice", slice_options)) }
            (render_select("Check", "check", check_options))
            (render_select("Blocking", "blocking", blocking_options))
            (render_select("Noise", "noise", noise_options))
            button type="reset" { "Clear" }
        }
        output id="shown" {}
        p id="printed-filters" {}
    }
}

fn render_select(title: &str, name: &str, options: Markup) -> Markup {
    html! { label { span { (title) } select id=(name) name=(name) { option value="" { "all" } (options) } } }
}
