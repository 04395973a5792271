//! The "Runs" section: one row for each run, newest first.

use evalcmp_diff::history::{History, HistoryRun};
use evalcmp_model::text::format_decimal;

use super::series::{describe_omission, list_score_names};
use crate::document::{Line, TableBuilder, TableLayout, Visibility};
use crate::view::cells::{
    build_commit_cell, build_file_name_cell, build_pass_rate_cell, build_time_cell,
};
use crate::view::section::Section;

const MAX_LISTED_SCORES: usize = 4;

pub(super) fn build_runs_section(history: &History) -> Section<'_> {
    let mut score_names = list_score_names(history);
    let omission = describe_omission(score_names.len(), MAX_LISTED_SCORES, "scores");
    score_names.truncate(MAX_LISTED_SCORES);
    // Without times, the file names decide the order, so every format must show them.
    let file_visibility = if history
        .runs
        .iter()
        .all(|run| run.summary.info.time.is_some())
    {
        Visibility::HtmlOnly
    } else {
        Visibility::All
    };
    let table = TableBuilder::from_vec(history.runs.iter().rev().collect())
        .with_layout(TableLayout::Unabridged)
        .with_column("Run", |run| Line::from_number(run.number))
        .with_column("Time", |run| build_time_cell(&run.summary.info))
        .with_column("Commit", |run| build_commit_cell(&run.summary.info))
        .with_column("Model", |run| {
            Line::from_optional_code(run.summary.info.model())
        })
        .with_column("Pass rate", |run| {
            build_pass_rate_cell(&run.summary.pass_rate)
                .with_text_if(run.summary.info.unfinished.is_some(), ", unfinished")
        })
        .with_column_in(file_visibility, "File", |run| {
            build_file_name_cell(&run.summary.info)
        })
        .with_column("Score means", move |run| {
            build_scores_cell(run, &score_names)
        })
        .build();
    let mut section = Section::from_table("Runs", table);
    section.add_paragraph(Visibility::All, omission);
    section
}

fn build_scores_cell<'a>(run: &HistoryRun, score_names: &[&'a str]) -> Line<'a> {
    let mut parts = Vec::new();
    for name in score_names {
        if let Some(mean) = run.scores.get(*name) {
            parts.push(Line::from_code(*name).with_text(format!(" {}", format_decimal(*mean))));
        }
    }
    Line::join(", ", parts)
}
