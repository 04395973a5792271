//! The cases on which systems disagree, with their outputs side by side.

use evalcmp_diff::ranking::{CaseAnswer, Disagreement, Ranking};
use evalcmp_model::text::{format_count, truncate_text};
use maud::{Markup, html};

use crate::document::{Line, Status};
use crate::messages::ranking::format_rank_value;

/// The number of cases that are expanded when the page opens.
const OPEN_CASE_COUNT: usize = 3;
const MAX_PREVIEW_CHARS: usize = 100;

pub(in crate::html) fn render_disagreements(ranking: &Ranking) -> Markup {
    html! {
        @for (index, case) in ranking.disagreements.iter().enumerate() {
            details class="disagreement" open[index < OPEN_CASE_COUNT] {
                summary { (build_summary(case)) }
                @if let Some(text) = &case.text {
                    dl class="answers" {
                        @if text.fields.is_empty() { (render_texts("Question", &text.input)) }
                        @for field in &text.fields {
                            (render_texts(&field.name, std::slice::from_ref(&field.text)))
                        }
                        (render_texts("Expected", &text.expected))
                    }
                }
                dl class="answers" {
                    @for (system, answer) in ranking.systems.iter().zip(&case.answers) {
                        (render_answer(ranking, &system.name, answer))
                    }
                }
            }
        }
    }
}

fn build_summary(case: &Disagreement) -> Line<'_> {
    let best_count = case.answers.iter().filter(|answer| answer.is_best).count();
    let line = Line::from_code(&case.case_id).with_text(format!(
        ": {} of {} systems behind",
        case.answers.len() - best_count,
        case.answers.len()
    ));
    let inputs = case.text.iter().flat_map(|text| &text.input);
    match inputs.max_by_key(|input| input.len()) {
        Some(question) => line
            .with_text(" · ")
            .with_code(truncate_text(question, MAX_PREVIEW_CHARS)),
        None => line,
    }
}

fn render_texts(title: &str, texts: &[String]) -> Markup {
    html! {
        @if !texts.is_empty() {
            div {
                dt { (title) }
                @for text in texts { dd class="text" { (text) } }
            }
        }
    }
}

fn render_answer(ranking: &Ranking, system_name: &str, answer: &CaseAnswer) -> Markup {
    let status = if answer.is_best {
        Status::Success
    } else {
        Status::Failure
    };
    html! {
        div {
            dt {
                (Line::from_status(status, format_rank_value(ranking.metric, answer.value)))
                " " (Line::from_code(system_name))
            }
            @if answer.missing_count > 0 {
                dd class="metadata" {
                    (format_count(answer.missing_count as usize, "errored or absent attempt"))
                    @if let Some(error) = &answer.error { ": " (Line::default().with_quote(error)) }
                }
            }
            @if let Some(output) = &answer.output { dd class="text" { (output) } }
        }
    }
}
