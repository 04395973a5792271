//! Renders the table of changed checks and the table of blocking findings.

use std::collections::BTreeMap;

use evalcmp_diff::Excerpt;
use evalcmp_diff::summary::Slice;
use evalcmp_model::text::format_count;
use maud::{Markup, html};

use super::anchor::{format_finding_anchor, format_section_anchor};
use super::controls::render_controls;
use super::detail::render_detail;
use super::table::{TableContext, render_header, render_omitted_rows, render_scroll_region};
use crate::escape::to_single_line;
use crate::view::{DetailLimits, FindingColumn, FindingScope, FindingTable, FindingView};

/// The row limit of the table of changed checks. The blocking table has none.
const MAX_CHANGE_ROWS: usize = 10_000;
/// Once the table of changed checks is expected to reach this size, the remaining details are clipped to shorter excerpts.
const MAX_FULL_DETAIL_BYTES: usize = 3_000_000;
/// The approximate size of a row without its details.
const ROW_BYTES: usize = 250;
/// Each chunk after the first is a table in a `noscript` element. With scripting, a browser loads it as text, which is
/// several times faster than building its elements, and the script parses it later.
const ROWS_PER_CHUNK: usize = 500;
/// The size of the first chunk if there are several, which is the number of rows that the script displays at first.
const FIRST_CHUNK_ROWS: usize = 100;
/// The blocking table is split into `tbody` elements, which a browser lays out only when they are visible.
const ROWS_PER_BODY: usize = 200;

pub(super) fn render_findings(table: FindingTable, context: TableContext) -> Markup {
    match table.scope {
        FindingScope::Blocking => render_blocking_table(table, context),
        FindingScope::All | FindingScope::NonBlocking => render_change_table(table, context),
    }
}

fn render_blocking_table(table: FindingTable, context: TableContext) -> Markup {
    let columns = table.list_columns();
    let findings: Vec<FindingView> = table.iter().collect();
    // Blocking findings are the most severe, so these are the ones that the table of changed checks lists.
    let mut is_listed = vec![false; findings.len()];
    for finding in table.list_most_severe(MAX_CHANGE_ROWS) {
        is_listed[finding.index] = true;
    }
    let content = html! {
        table.findings.blockers.long[findings.len() > ROWS_PER_BODY] id=(format_section_anchor(context.section_title)) {
            (render_skip_link(context))
            (render_header(columns.iter().map(|column| column.get_title())))
            @for body in findings.chunks(ROWS_PER_BODY) {
                tbody { @for finding in body { (render_blocking_row(*finding, columns, is_listed[finding.index])) } }
            }
        }
    };
    render_scroll_region(context.section_title, content)
}

fn render_blocking_row(finding: FindingView, columns: &[FindingColumn], is_listed: bool) -> Markup {
    html! {
        tr {
            @for column in columns {
                @let cell = finding.build_cell(*column);
                td {
                    @if *column == FindingColumn::Name && is_listed {
                        a href={ "#" (format_finding_anchor(finding)) } { (cell) }
                    } @else {
                        (cell)
                    }
                }
            }
        }
    }
}

/// Renders a link past the links of a table. It is a caption, so that nothing stands between a heading and its table.
fn render_skip_link(context: TableContext) -> Markup {
    html! {
        @if let Some(title) = context.next_section_title {
            caption { a class="skip" href={ "#" (format_section_anchor(title)) } { "Skip to " (title) } }
        }
    }
}

fn render_change_table(table: FindingTable, context: TableContext) -> Markup {
    let columns = table.list_columns();
    let findings = table.list_most_severe(MAX_CHANGE_ROWS);
    let slice_lists = list_slice_indices(&findings, &table.diff.slices);
    let mut rows = Vec::new();
    let mut expected_byte_count = findings.len() * ROW_BYTES;
    let mut full_detail_count = 0;
    for finding in &findings {
        let mut limits = DetailLimits::COMPACT;
        if expected_byte_count < MAX_FULL_DETAIL_BYTES {
            limits = DetailLimits::FULL;
            full_detail_count += 1;
        }
        let slice_list = &slice_lists[&finding.index];
        let row = render_change_row(*finding, columns, limits, slice_list);
        expected_byte_count += row.0.len().saturating_sub(ROW_BYTES);
        rows.push(row);
    }
    let header = render_header(columns.iter().map(|column| column.get_title()));
    let (first_chunk, later_rows) = match rows.len() {
        ..=ROWS_PER_CHUNK => (&rows[..], &[][..]),
        _ => rows.split_at(FIRST_CHUNK_ROWS),
    };
    let content = html! {
        table class="findings changes" id="changes" data-count=(rows.len()) {
            (render_skip_link(context))
            (header)
            tbody { @for row in first_chunk { (row) } }
        }
        @for chunk in later_rows.chunks(ROWS_PER_CHUNK) {
            noscript { table class="findings changes long" { (header) tbody { @for row in chunk { (row) } } } }
        }
    };
    html! {
        p class="metadata" {
            "The most severe findings come first."
            @if findings.len() > Excerpt::MAX_COUNT {
                " The first " (Excerpt::MAX_COUNT) " of them open."
            }
            @if full_detail_count < findings.len().min(Excerpt::MAX_COUNT) {
                " After the first " (format_count(full_detail_count, "finding")) ", texts are clipped to shorter excerpts."
            }
        }
        (render_omitted_rows(table.count_rows(), MAX_CHANGE_ROWS, context))
        (render_controls(&findings, &table.diff.slices))
        (render_scroll_region(context.section_title, content))
    }
}

/// Maps the index of each of `findings` to the indices of its slices, as text.
fn list_slice_indices(findings: &[FindingView], slices: &[Slice]) -> BTreeMap<usize, Vec<String>> {
    let mut lists: BTreeMap<usize, Vec<String>> = findings
        .iter()
        .map(|finding| (finding.index, Vec::new()))
        .collect();
    for (slice_index, slice) in slices.iter().enumerate() {
        for change_index in &slice.change_indices {
            if let Some(list) = lists.get_mut(change_index) {
                list.push(slice_index.to_string());
            }
        }
    }
    lists
}

/// The `data-` attributes hold what the script filters and sorts by.
fn render_change_row(
    finding: FindingView,
    columns: &[FindingColumn],
    limits: DetailLimits,
    slice_list: &[String],
) -> Markup {
    let change = finding.change;
    let anchor = format_finding_anchor(finding);
    let detail = finding.build_detail(limits);
    html! {
        tr id=(anchor)
            data-kind=(change.kind.name())
            data-check=(to_single_line(&change.check))
            data-slices=[(!slice_list.is_empty()).then(|| slice_list.join(" "))]
            data-blocking[change.is_blocking()]
            data-noise[finding.is_within_noise()]
            data-gain=[change.compute_relative_gain().map(|gain| (gain * 1e6).round() / 1e6)]
        {
            @for column in columns {
                @let cell = finding.build_cell(*column);
                td {
                    @match (column, &detail) {
                        (FindingColumn::Kind, _) => a href={ "#" (anchor) } { (cell) },
                        (FindingColumn::Name, Some(detail)) => details { summary { (cell) } (render_detail(detail, &anchor)) },
                        _ => (cell),
                    }
                }
            }
        }
    }
}
