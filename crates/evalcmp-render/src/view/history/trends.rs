//! The "Trends" section: the checks that broke, drifted, flaked, were fixed or were edited.

use std::collections::BTreeSet;

use evalcmp_diff::history::{CheckHistory, History, MeanPoint};

use super::marks::{
    EDIT_MARK, MAX_GRID_RUNS, Mark, add_run_columns, build_legend, find_point, find_score_bar,
    prefers_scores,
};
use super::series::{
    MAX_PLOTS, MAX_TIMELINE_WIDTH, build_time_series, describe_omission, describe_omitted_runs,
};
use crate::document::{Line, Plot, Table, TableBuilder, TableLayout, Visibility};
use crate::messages::history::describe_check_trends;
use crate::view::cells::build_case_and_check_cell;
use crate::view::section::{Block, Section};

/// One character of every timeline.
#[derive(Clone, Copy)]
enum TimelineColumn {
    Result {
        run_number: usize,
    },
    /// Precedes a run in which some check was edited.
    Edit {
        run_number: usize,
    },
}

pub(super) fn build_trends_section(history: &History) -> Section<'_> {
    // `History` sorts these checks before the others.
    let check_count = history
        .checks
        .partition_point(|check| !check.trends.is_empty() || !check.edited_at.is_empty());
    let checks = &history.checks[..check_count];
    let mut section = Section::new("Trends");
    if checks.is_empty() {
        return section;
    }
    let columns = list_timeline_columns(history, checks);
    let drawn_run_count = columns
        .iter()
        .filter(|column| matches!(column, TimelineColumn::Result { .. }))
        .count();
    section.add_table(Visibility::ExceptHtml, build_text_table(checks, columns));
    section.add_block(
        Visibility::All,
        Block::Footnote(build_legend("▁ to █ lowest to highest score")),
    );
    section.add_paragraph(
        Visibility::ExceptHtml,
        describe_omitted_runs(history, drawn_run_count),
    );
    section.add_paragraph(
        Visibility::HtmlOnly,
        describe_omitted_runs(history, MAX_GRID_RUNS),
    );
    section.add_table(Visibility::HtmlOnly, build_grid_table(history, checks));
    section.add_paragraph(
        Visibility::HtmlOnly,
        describe_omission(check_count, MAX_PLOTS, "plots"),
    );
    section.add_plots(
        checks
            .iter()
            .take(MAX_PLOTS)
            .map(|check| build_check_plot(history, check))
            .collect(),
    );
    section
}

fn build_text_table(checks: &[CheckHistory], columns: Vec<TimelineColumn>) -> Table<'_> {
    TableBuilder::from_slice(checks)
        .with_column("Trend", describe_check_trends)
        .with_column("Case / check", |check| {
            build_case_and_check_cell(&check.case_id, &check.check)
        })
        .with_column("Oldest to newest", move |check| {
            Line::from_text(draw_timeline(check, &columns))
        })
        .build()
}

fn build_grid_table<'a>(history: &'a History, checks: &'a [CheckHistory]) -> Table<'a> {
    let table = TableBuilder::from_slice(checks)
        .with_layout(TableLayout::Grid)
        .with_column("Case / check, and trend", |check| {
            build_case_and_check_cell(&check.case_id, &check.check)
                .with_text(" ")
                .with_line(describe_check_trends(check))
        });
    add_run_columns(table, history, |check, run_number| {
        match find_score_bar(check, run_number) {
            Some(bar) => Line::from_text(bar.to_string()),
            None => Mark::from_point(find_point(check, run_number)).to_line(),
        }
    })
    .build()
}

/// Plots the check's score or its pass rate, whichever its trend is about.
fn build_check_plot<'a>(history: &History, check: &'a CheckHistory) -> Plot<'a> {
    let plots_scores = prefers_scores(check);
    let mut points = Vec::new();
    for point in &check.points {
        let value = if plots_scores {
            point.score
        } else {
            point.compute_pass_rate()
        };
        points.extend(value.map(|value| MeanPoint {
            run_number: point.run_number,
            value,
        }));
    }
    Plot {
        title: build_case_and_check_cell(&check.case_id, &check.check),
        caption: describe_check_trends(check).to_plain_text(),
        data: build_time_series(history, points, &check.edited_at, check.find_worst_trend()),
    }
}

/// Lists the columns of the newest runs. All of `checks` share them, so that their marks line up by run.
fn list_timeline_columns(history: &History, checks: &[CheckHistory]) -> Vec<TimelineColumn> {
    let edited_runs: BTreeSet<&usize> = checks.iter().flat_map(|check| &check.edited_at).collect();
    let mut columns = Vec::new();
    for run_number in history.runs.iter().map(|run| run.number) {
        if edited_runs.contains(&run_number) {
            columns.push(TimelineColumn::Edit { run_number });
        }
        columns.push(TimelineColumn::Result { run_number });
    }
    columns.split_off(columns.len().saturating_sub(MAX_TIMELINE_WIDTH))
}

fn draw_timeline(check: &CheckHistory, columns: &[TimelineColumn]) -> String {
    let mut timeline = String::new();
    for &column in columns {
        match column {
            TimelineColumn::Edit { run_number } if check.edited_at.contains(&run_number) => {
                timeline.push_str(EDIT_MARK)
            }
            TimelineColumn::Edit { .. } => timeline.push(' '),
            TimelineColumn::Result { run_number } => {
                let symbol = Mark::from_point(find_point(check, run_number)).get_symbol();
                timeline.push(find_score_bar(check, run_number).unwrap_or(symbol));
            }
        }
    }
    timeline
}
