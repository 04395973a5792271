//! The mark of one check in one run, and the table columns that hold the marks.

use evalcmp_diff::history::{CheckHistory, History, Point, Trend};

use super::series::{ValueRange, get_newest_runs};
use crate::document::{Line, Status, TableBuilder, Visibility};

/// A grid has a column for at most this many of the newest runs.
pub(super) const MAX_GRID_RUNS: usize = 100;
pub(super) const EDIT_MARK: &str = "│";
const ABSENT_MARK: char = '·';

/// The result of one check in one run.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Absent,
    Ungraded,
    Passed,
    Failed,
    Mixed,
    /// A score without a verdict, or a label.
    Measured,
}

impl Mark {
    pub(super) fn from_point(point: Option<&Point>) -> Self {
        match point {
            None => Self::Absent,
            Some(point) if point.graded_count == 0 => Self::Ungraded,
            Some(point) if point.verdict_count == 0 => Self::Measured,
            Some(point) if point.pass_count == 0 => Self::Failed,
            Some(point) if point.pass_count == point.verdict_count => Self::Passed,
            Some(_) => Self::Mixed,
        }
    }

    pub(super) fn get_symbol(self) -> char {
        match self {
            Self::Absent => ABSENT_MARK,
            Self::Ungraded => '?',
            Self::Passed => '✓',
            Self::Failed => '✗',
            Self::Mixed => '~',
            Self::Measured => '○',
        }
    }

    /// Returns the symbol, in the color of its status if it has one.
    pub(super) fn to_line(self) -> Line<'static> {
        match self {
            Self::Passed => Line::from_status(Status::Success, ""),
            Self::Failed => Line::from_status(Status::Failure, ""),
            Self::Absent | Self::Ungraded | Self::Mixed | Self::Measured => {
                Line::from_text(self.get_symbol().to_string())
            }
        }
    }
}

/// Explains the marks. `score_legend` explains how the table shows a score.
pub(super) fn build_legend(score_legend: &'static str) -> Line<'static> {
    let entries = [
        (Mark::Passed, " passed"),
        (Mark::Failed, " failed"),
        (Mark::Mixed, " both"),
        (Mark::Measured, " no verdict"),
        (Mark::Ungraded, " error or skip"),
        (Mark::Absent, " absent"),
    ];
    let mut parts = Vec::from(
        entries.map(|(mark, meaning)| Line::from_text(format!("{}{meaning}", mark.get_symbol()))),
    );
    parts.push(Line::from_text(EDIT_MARK).with_text(" edited"));
    parts.push(Line::from_text(score_legend));
    Line::join(", ", parts)
}

pub(super) fn find_point(check: &CheckHistory, run_number: usize) -> Option<&Point> {
    let index = check
        .points
        .binary_search_by_key(&run_number, |point| point.run_number);
    Some(&check.points[index.ok()?])
}

/// Whether the scores of `check` say more about its trend than its verdicts do.
pub(super) fn prefers_scores(check: &CheckHistory) -> bool {
    let has_verdicts = check.points.iter().any(|point| point.verdict_count > 0);
    let is_score_trend = matches!(
        check.find_worst_trend(),
        None | Some(
            Trend::Dropped { .. }
                | Trend::Drifting { .. }
                | Trend::Unconfirmed { from: Some(_), .. }
        )
    );
    check.has_own_score && (is_score_trend || !has_verdicts)
}

/// Returns the bar of the score in `run_number`, if `check` is drawn by its scores.
pub(super) fn find_score_bar(check: &CheckHistory, run_number: usize) -> Option<char> {
    let score = find_point(check, run_number)?.score?;
    prefers_scores(check).then(|| ValueRange::from_scores(check).get_bar(score))
}

/// Adds an HTML column for each of the newest runs. `build_cell` takes a check and a run number.
pub(super) fn add_run_columns<'a>(
    mut table: TableBuilder<'a, &'a CheckHistory>,
    history: &'a History,
    build_cell: fn(&CheckHistory, usize) -> Line<'static>,
) -> TableBuilder<'a, &'a CheckHistory> {
    for run in get_newest_runs(history, MAX_GRID_RUNS) {
        table = table.with_column_in(Visibility::HtmlOnly, run.number.to_string(), move |check| {
            let mut cell = Line::default();
            if check.edited_at.contains(&run.number) {
                cell = Line::from_code(EDIT_MARK);
            }
            cell.with_line(build_cell(check, run.number))
        });
    }
    table
}
