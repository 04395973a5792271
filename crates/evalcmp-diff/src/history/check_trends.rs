//! Detects the trends of all checks together, so that false findings are controlled across them.

use super::case_history::{CaseHistory, CheckAccumulator};
use super::point::{MeanPoint, Point};
use super::verdict_trends::list_verdict_trends;
use crate::stats::change_point::{PassCount, Series, detect_shifts};

/// The part of the 5% limit on false findings that the checks get.
const CHECK_ALPHA: f64 = 0.03;

/// Sets the trends of each check. Returns whether the results are free of noise.
pub(super) fn detect_check_trends(cases: &mut [CaseHistory]) -> bool {
    let mut series_by_case = Vec::new();
    for case in &*cases {
        series_by_case.push(case.checks.iter().flat_map(build_series).collect());
    }
    let detection = detect_shifts(&series_by_case, CHECK_ALPHA);
    let checks = cases.iter_mut().flat_map(|case| &mut case.checks);
    for (check, &[verdict_finding, score_finding]) in checks.zip(detection.findings.as_chunks().0) {
        let mut trends = list_verdict_trends(&list_verdict_points(check), verdict_finding);
        trends.extend(
            check
                .get_score_rule()
                .find_trend(&list_score_points(check), score_finding),
        );
        check.trends = trends;
    }
    detection.is_deterministic
}

/// Returns the verdicts and the scores since the latest edit. Either series can be empty.
fn build_series(check: &CheckAccumulator) -> [Series; 2] {
    let mut counts = Vec::new();
    for point in list_verdict_points(check) {
        counts.push(PassCount {
            passed: point.pass_count as usize,
            judged: point.verdict_count as usize,
        });
    }
    let rule = check.get_score_rule();
    let score_points = list_score_points(check);
    let scores = Series::Scores {
        values: score_points
            .iter()
            .map(|point| rule.gain_sign * point.value)
            .collect(),
        score_drop: rule.compute_min_decrease(&score_points),
    };
    [Series::Verdicts(counts), scores]
}

fn list_verdict_points(check: &CheckAccumulator) -> Vec<&Point> {
    check
        .get_recent_points()
        .iter()
        .filter(|point| point.verdict_count > 0)
        .collect()
}

fn list_score_points(check: &CheckAccumulator) -> Vec<MeanPoint> {
    let mut score_points = Vec::new();
    if check.has_own_score {
        for point in check.get_recent_points() {
            score_points.extend(point.score.map(|value| MeanPoint {
                run_number: point.run_number,
                value,
            }));
        }
    }
    score_points
}
