//! The "Checks by run" section: one row for each check and one column for each run.

use evalcmp_diff::history::{CheckHistory, History};

use super::marks::{MAX_GRID_RUNS, Mark, add_run_columns, build_legend, find_point};
use super::series::{ValueRange, describe_omitted_runs, get_own_score};
use crate::document::{Line, TableBuilder, TableLayout, Visibility};
use crate::messages::history::format_score;
use crate::view::cells::build_case_and_check_cell;
use crate::view::section::{Block, Section};

pub(super) fn build_grid_section(history: &History) -> Section<'_> {
    let table = TableBuilder::from_slice(&history.checks)
        .with_layout(TableLayout::Grid)
        .with_column("Case / check", |check| {
            build_case_and_check_cell(&check.case_id, &check.check)
        });
    let legend =
        build_legend("a number is the mean score, and a fraction the attempts that passed");
    let mut section = Section::new("Checks by run");
    section.add_block(Visibility::HtmlOnly, Block::Footnote(legend));
    section.add_paragraph(
        Visibility::HtmlOnly,
        describe_omitted_runs(history, MAX_GRID_RUNS),
    );
    section.add_table(
        Visibility::HtmlOnly,
        add_run_columns(table, history, build_grid_cell).build(),
    );
    section
}

fn build_grid_cell(check: &CheckHistory, run_number: usize) -> Line<'static> {
    let point = find_point(check, run_number);
    let mark = Mark::from_point(point);
    let score = point
        .and_then(|point| get_own_score(check, point))
        .map(|score| {
            let range_width = ValueRange::from_scores(check).compute_width();
            format_score(score, range_width.unwrap_or(score))
        });
    match (mark, point, score) {
        (Mark::Mixed, Some(point), _) => mark
            .to_line()
            .with_text(format!(" {}/{}", point.pass_count, point.verdict_count)),
        (Mark::Measured, _, Some(score)) => Line::from_text(score),
        (_, _, score) => mark.to_line().with_text(score.unwrap_or_default()),
    }
}
