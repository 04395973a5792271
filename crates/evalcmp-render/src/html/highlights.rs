//! Renders the first screen of the page of a comparison, as cards.

use evalcmp_model::text::format_count;
use evalcmp_model::{Paired, RunSide};
use maud::{Markup, html};

use super::anchor::{format_finding_anchor, render_filter_link};
use super::text::{SIDE_TITLES, render_text};
use crate::document::Line;
use crate::escape::to_single_line;
use crate::view::{FindingView, Highlights, RunDifference, SliceRow, TextContent};

/// Two values without spaces that are together at most this long are displayed on one line.
const MAX_INLINE_VALUE_BYTES: usize = 60;
const MAX_SETTING_EXCERPT_CHARS: usize = 240;
const MAX_SETTING_CHARS: usize = 16_000;
const MAX_LISTED_SLICES: usize = 5;
const MAX_LISTED_DIFFERENCES: usize = 6;

pub(super) fn render_highlights(highlights: Highlights) -> Markup {
    html! {
        div class="cards" {
            (render_worse_slices(highlights))
            (render_worst_cases(highlights))
            (render_differences(highlights))
        }
    }
}

fn render_worse_slices(highlights: Highlights) -> Markup {
    let rows = highlights.list_worse_slices();
    html! {
        @if !rows.is_empty() {
            div class="card slices" {
                h2 { "Slices that fell" }
                ol { @for row in rows.iter().take(MAX_LISTED_SLICES) { (render_worse_slice(*row)) } }
                p class="metadata" {
                    a href="#slices" {
                        @if rows.len() > MAX_LISTED_SLICES { (rows.len() - MAX_LISTED_SLICES) " more fell; all slices" } @else { "All slices" }
                    }
                }
            }
        }
    }
}

fn render_worse_slice(row: SliceRow) -> Markup {
    html! {
        li {
            (render_filter_link(&row.build_filter(), &row.build_name_cell()))
            span { (row.build_mean_cell(RunSide::Baseline)) " → " (row.build_mean_cell(RunSide::Current)) }
            p { (Line::join(" · ", [row.build_status_cell(), row.build_measure_cell()])) }
            (row.build_interval_graphic())
        }
    }
}

fn render_worst_cases(highlights: Highlights) -> Markup {
    let findings = highlights.list_worst_findings();
    let other_count = highlights.count_losses() - findings.len();
    html! {
        @if !findings.is_empty() {
            div class="card worst" {
                h2 { "Worst cases" }
                ol { @for finding in findings { (render_worst_case(finding)) } }
                @if other_count > 0 {
                    p class="metadata" { a href="#changed-checks" { (format_count(other_count, "more finding")) " with a loss" } }
                }
            }
        }
    }
}

fn render_worst_case(finding: FindingView) -> Markup {
    html! {
        li {
            a href={ "#" (format_finding_anchor(finding)) } { (finding.build_name()) }
            span { (finding.format_results()) }
            p { (Line::join(" · ", [finding.build_kind(), finding.build_failing_attempt()])) }
        }
    }
}

fn render_differences(highlights: Highlights) -> Markup {
    let differences = highlights.list_differences();
    let other_count = differences.len().saturating_sub(MAX_LISTED_DIFFERENCES);
    html! {
        div class="card" {
            h2 { "What changed" }
            dl {
                @if let Some(rates) = highlights.describe_pass_rates() { div { dt { "pass rate" } dd { (rates) } } }
                @for difference in differences.iter().take(MAX_LISTED_DIFFERENCES) { (render_difference(difference)) }
            }
            @if differences.is_empty() {
                p class="metadata" { "No recorded setting differs between the runs." }
            } @else if other_count > 0 {
                p class="metadata" { a href="#runs" { (format_count(other_count, "more difference")) } }
            }
        }
    }
}

fn render_difference(difference: &RunDifference) -> Markup {
    let values = difference.values;
    let iter_values = || values.into_iter().flatten();
    let is_inline = iter_values().map(str::len).sum::<usize>() <= MAX_INLINE_VALUE_BYTES
        && !iter_values().any(|value| value.contains(char::is_whitespace));
    html! {
        div.stacked[!is_inline] {
            dt { (to_single_line(difference.name)) }
            dd {
                @if is_inline {
                    (Line::join(" → ", values.map(Line::from_optional_code)))
                } @else {
                    (render_setting_texts(values, MAX_SETTING_EXCERPT_CHARS))
                }
                @if iter_values().any(|value| value.chars().nth(MAX_SETTING_EXCERPT_CHARS).is_some()) {
                    details { summary { "Full text" } (render_setting_texts(values, MAX_SETTING_CHARS)) }
                }
            }
        }
    }
}

fn render_setting_texts(values: Paired<Option<&str>>, max_chars: usize) -> Markup {
    let content = TextContent::new(values, max_chars);
    html! {
        @for side in RunSide::BOTH {
            @if let Some(segments) = content.as_ref().and_then(|content| content.get_segments(side)) {
                b { (SIDE_TITLES[side]) }
                (render_text(segments, side))
            }
        }
    }
}
