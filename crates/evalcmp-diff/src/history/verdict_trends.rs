//! Turns the finding about the verdicts of a check into trends.

use super::point::Point;
use super::trend::Trend;
use crate::stats::change_point::{SeriesFinding, Shift};

/// A flaky check is reported as failing now after at least this many runs without a pass.
const MIN_FAILING_STREAK: usize = 3;

/// `points` are the points with a verdict that `finding` is about.
pub(super) fn list_verdict_trends(points: &[&Point], finding: SeriesFinding) -> Vec<Trend> {
    let create_broke = |index: usize| Trend::Broke {
        run_number: points[index].run_number,
    };
    let create_fixed = |index: usize| Trend::Fixed {
        run_number: points[index].run_number,
    };
    let failing_start = points
        .iter()
        .rposition(|point| point.pass_count > 0)
        .map_or(0, |index| index + 1);
    let create_unconfirmed = || Trend::Unconfirmed {
        run_number: points[failing_start].run_number,
        from: None,
        to: None,
    };
    let mut trends = match finding {
        SeriesFinding::Deterministic => return list_verdict_changes(points),
        SeriesFinding::Unconfirmed if list_verdict_changes(points).is_empty() => return Vec::new(),
        SeriesFinding::Unconfirmed if failing_start < points.len() => {
            return vec![create_unconfirmed()];
        }
        SeriesFinding::Shifted(Shift::Decrease { index }) => vec![create_broke(index)],
        SeriesFinding::Shifted(Shift::Increase { index }) => vec![create_fixed(index)],
        SeriesFinding::Shifted(Shift::TemporaryDecrease { start, end }) => {
            vec![create_broke(start), create_fixed(end)]
        }
        SeriesFinding::Shifted(Shift::TemporaryIncrease { start, end }) => {
            vec![create_fixed(start), create_broke(end)]
        }
        SeriesFinding::Unconfirmed
        | SeriesFinding::Steady
        | SeriesFinding::Shifted(Shift::Step { .. } | Shift::Drift { .. }) => Vec::new(),
    };
    if !matches!(trends.last(), Some(Trend::Broke { .. }))
        && is_unusual_streak(points, failing_start)
    {
        trends.push(create_unconfirmed());
    }
    trends.push(Trend::Flaky {
        failed_run_count: points
            .iter()
            .filter(|point| point.pass_count < point.verdict_count)
            .count(),
        run_count: points.len(),
    });
    trends
}

/// Returns a trend for each change of a verdict that is the same for all attempts of a run.
fn list_verdict_changes(points: &[&Point]) -> Vec<Trend> {
    let mut trends = Vec::new();
    for [previous, point] in points.array_windows() {
        let run_number = point.run_number;
        match (previous.pass_count > 0, point.pass_count > 0) {
            (true, false) => trends.push(Trend::Broke { run_number }),
            (false, true) => trends.push(Trend::Fixed { run_number }),
            (true, true) | (false, false) => {}
        }
    }
    trends
}

/// Whether the failures from `start` on last more than twice as long as any earlier ones.
fn is_unusual_streak(points: &[&Point], start: usize) -> bool {
    let length = points.len() - start;
    let mut earlier_streaks = points[..start].split(|point| point.pass_count > 0);
    length >= MIN_FAILING_STREAK && earlier_streaks.all(|streak| length > 2 * streak.len())
}
