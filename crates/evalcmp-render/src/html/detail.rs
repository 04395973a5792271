//! Renders an expanded finding: its question, and the attempts of both runs side by side.

use evalcmp_model::RunSide;
use evalcmp_model::text::format_count;
use maud::{Markup, html};

use super::text::{SIDE_TITLES, render_text};
use crate::escape::{to_multiple_lines, to_single_line};
use crate::view::{AttemptGroup, AttemptPair, ComparedText, FindingDetail, TextContent};

/// `anchor` is the id of the finding's row.
pub(super) fn render_detail(detail: &FindingDetail, anchor: &str) -> Markup {
    let pairs = detail.list_pairs();
    let omitted_count = detail.count_omitted_attempts();
    html! {
        div class="detail" {
            @for text in detail.list_texts() { (render_compared_text(&text)) }
            @if detail.has_hidden_edit() {
                p class="metadata" { "The edit is in a part of the case that is not displayed." }
            }
            @if let [pair] = &pairs[..] {
                (render_pair(pair))
            } @else {
                (render_pair_tabs(&pairs, anchor))
            }
            @if omitted_count > 0 {
                p class="metadata" { (format_count(omitted_count, "more attempt")) " not displayed." }
            }
        }
    }
}

fn render_compared_text(text: &ComparedText) -> Markup {
    let title = to_single_line(text.title);
    html! {
        @if let TextContent::Shared(segments) = &text.content {
            div class="field" { b { (title) } (render_text(segments, RunSide::Current)) }
        } @else {
            div class="field" {
                b { (title) }
                div class="sides" {
                    @for side in RunSide::BOTH {
                        @if let Some(segments) = text.content.get_segments(side) {
                            div { p { b { (SIDE_TITLES[side]) } } (render_text(segments, side)) }
                        }
                    }
                }
            }
        }
    }
}

/// Renders `details` elements that share a name, so that one is open at a time without a script.
fn render_pair_tabs(pairs: &[AttemptPair], anchor: &str) -> Markup {
    html! {
        div class="tabs" {
            b { "Attempts" }
            @for (pair_index, pair) in pairs.iter().enumerate() {
                @let labels = pair.groups.map(|group| group.map(AttemptGroup::build_short_label));
                details name=(anchor) open[pair_index == 0] {
                    summary {
                        @if let Some(label) = &labels.baseline { (label) }
                        @if labels.iter().all(Option::is_some) { " → " }
                        @if let Some(label) = &labels.current { (label) }
                    }
                    (render_pair(pair))
                }
            }
        }
    }
}

fn render_pair(pair: &AttemptPair) -> Markup {
    html! {
        div class="pair" {
            div class="sides" { @for side in RunSide::BOTH { div { (render_attempt(pair, side)) } } }
            @if let Some(note) = pair.output_note { p class="metadata" { (note) } }
            @if !pair.tool_calls.is_empty() { (render_tool_calls(pair)) }
        }
    }
}

fn render_tool_calls(pair: &AttemptPair) -> Markup {
    html! {
        div class="calls" {
            @for side in RunSide::BOTH { b { (SIDE_TITLES[side]) " tool calls" } }
            @for row in &pair.tool_calls {
                @for side in RunSide::BOTH { (render_text(&row[side], side)) }
            }
        }
        @if pair.omitted_call_count > 0 {
            p class="metadata" { (format_count(pair.omitted_call_count, "more row")) " of tool calls not displayed." }
        }
    }
}

fn render_attempt(pair: &AttemptPair, side: RunSide) -> Markup {
    let Some(group) = pair.groups[side] else {
        return html! { p { b { (SIDE_TITLES[side]) } " not recorded" } };
    };
    let output = pair
        .outputs
        .as_ref()
        .and_then(|outputs| outputs.get_segments(side));
    html! {
        p { b { (SIDE_TITLES[side]) " " (group.format_numbers()) } " " (group.describe_result()) }
        @if let Some(segments) = output { (render_text(segments, side)) }
        @if let Some(evidence) = group.clip_evidence(pair.max_evidence_chars) {
            p class="evidence" { (to_multiple_lines(&evidence)) }
        }
    }
}
