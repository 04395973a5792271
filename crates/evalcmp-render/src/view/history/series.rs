//! Helpers for values that vary by run.

use std::collections::BTreeSet;

use evalcmp_diff::history::{CheckHistory, History, HistoryRun, MeanPoint, Point, Trend};

use crate::document::{Line, PlotData, Status, TimeSeries};
use crate::messages::history::get_trend_status;

/// Each section plots at most this many series.
pub(super) const MAX_PLOTS: usize = 24;
/// A timeline in text is at most this many characters wide.
pub(super) const MAX_TIMELINE_WIDTH: usize = 50;
const SPARKLINE_BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// Values whose range is at most this are constant.
const MIN_VALUE_RANGE: f64 = 1e-12;

/// Lists the score names: first those whose mean got worse, then those of checks with a trend, and then the rest.
pub(super) fn list_score_names(history: &History) -> Vec<&str> {
    let all_names = history.runs.iter().flat_map(|run| run.scores.keys());
    let mut remaining_names: BTreeSet<&str> = all_names.map(String::as_str).collect();
    let decreased_means = history.means.iter().filter(|mean| mean.trend.is_some());
    let checks_with_trends = history
        .checks
        .iter()
        .take_while(|check| !check.trends.is_empty());
    let mut names: Vec<&str> = decreased_means
        .filter_map(|mean| mean.score_name.as_deref())
        .chain(checks_with_trends.map(|check| check.check.as_str()))
        .filter(|name| remaining_names.remove(name))
        .collect();
    names.extend(remaining_names);
    names
}

/// States that only `limit` of `count` items are shown. The line is empty if all are.
pub(super) fn describe_omission(count: usize, limit: usize, plural_noun: &str) -> Line<'static> {
    if count <= limit {
        return Line::default();
    }
    Line::from_text(format!(
        "{limit} of {count} {plural_noun} are shown, most severe first; "
    ))
    .with_code("--json")
    .with_text(" has all.")
}

/// States that only the newest `limit` runs are drawn. The line is empty if all are.
pub(super) fn describe_omitted_runs(history: &History, limit: usize) -> Line<'static> {
    let run_count = history.runs.len();
    if run_count <= limit {
        return Line::default();
    }
    Line::from_text(format!(
        "The newest {limit} of {run_count} runs are drawn; "
    ))
    .with_code("--json")
    .with_text(" has all.")
}

pub(super) fn get_newest_runs(history: &History, limit: usize) -> &[HistoryRun] {
    &history.runs[history.runs.len().saturating_sub(limit)..]
}

/// Returns the score of `point`, unless the check's scores only restate its verdicts.
pub(super) fn get_own_score(check: &CheckHistory, point: &Point) -> Option<f64> {
    point.score.filter(|_| check.has_own_score)
}

/// Builds a plot of `points` that is interrupted at `segment_starts`, and shaded if `trend` is a decrease.
pub(super) fn build_time_series<'a>(
    history: &History,
    points: Vec<MeanPoint>,
    segment_starts: &'a [usize],
    trend: Option<&Trend>,
) -> PlotData<'a> {
    let decrease = trend.filter(|trend| get_trend_status(trend) == Status::Failure);
    PlotData::TimeSeries(TimeSeries {
        points,
        segment_starts,
        decrease_start: decrease.and_then(Trend::get_run_number),
        first_run_number: history.runs.first().map_or(0, |run| run.number),
        last_run_number: history.runs.last().map_or(0, |run| run.number),
    })
}

/// The extent of some values.
#[derive(Clone, Copy)]
pub(super) struct ValueRange {
    minimum: f64,
    maximum: f64,
}

impl ValueRange {
    pub(super) fn from_values(values: impl Iterator<Item = f64> + Clone) -> Self {
        Self {
            minimum: values.clone().fold(f64::INFINITY, f64::min),
            maximum: values.fold(f64::NEG_INFINITY, f64::max),
        }
    }

    pub(super) fn from_scores(check: &CheckHistory) -> Self {
        Self::from_values(check.points.iter().filter_map(|point| point.score))
    }

    /// Returns the width of the range, or `None` if the values are constant.
    pub(super) fn compute_width(self) -> Option<f64> {
        Some(self.maximum - self.minimum).filter(|width| *width > MIN_VALUE_RANGE)
    }

    /// Returns the bar whose height is the position of `value` in the range.
    pub(super) fn get_bar(self, value: f64) -> char {
        let top_level = SPARKLINE_BARS.len() - 1;
        let level = match self.compute_width() {
            Some(width) => ((value - self.minimum) / width * top_level as f64).round() as usize,
            None => top_level / 2,
        };
        SPARKLINE_BARS[level.min(top_level)]
    }
}

/// Draws one bar for each of the newest runs, and a dot for a run that has no point.
pub(super) fn draw_sparkline(history: &History, points: &[MeanPoint]) -> Line<'static> {
    let range = ValueRange::from_values(points.iter().map(|point| point.value));
    let mut sparkline = String::new();
    for run in get_newest_runs(history, MAX_TIMELINE_WIDTH) {
        let index = points.binary_search_by_key(&run.number, |point| point.run_number);
        sparkline.push(index.map_or('·', |index| range.get_bar(points[index].value)));
    }
    Line::from_text(sparkline)
}
