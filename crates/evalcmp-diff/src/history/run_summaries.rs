//! Sums the selected cases of each run.

use std::collections::BTreeMap;

use super::case_history::CaseHistory;
use super::report::HistoryRun;

/// Adds the sizes, the pass rates and the mean scores of `cases` to `runs`.
pub(super) fn summarize_runs(cases: &[CaseHistory], runs: &mut [HistoryRun]) {
    for totals in cases.iter().flat_map(|case| &case.totals) {
        let summary = &mut runs[totals.run_index as usize].summary;
        summary.case_count += 1;
        summary.check_count += totals.check_count as usize;
        summary.pass_rate.pass_count += totals.pass_rate.pass_count;
        summary.pass_rate.verdict_count += totals.pass_rate.verdict_count;
        summary.pass_rate.attempt_count += totals.pass_rate.attempt_count;
    }

    let checks = cases.iter().flat_map(|case| &case.checks);
    let mut sums_by_name: BTreeMap<&str, BTreeMap<usize, ScoreSum>> = BTreeMap::new();
    for check in checks.clone().filter(|check| check.has_own_score) {
        sums_by_name.entry(check.name()).or_default();
    }
    for check in checks {
        let Some(sums) = sums_by_name.get_mut(check.name()) else {
            continue;
        };
        for point in &check.points {
            if let Some(score) = point.score {
                let sum = sums.entry(point.run_number).or_default();
                sum.total += score;
                sum.case_count += 1;
            }
        }
    }
    for (name, sums) in sums_by_name {
        for (run_number, sum) in sums {
            let run_index = runs.partition_point(|run| run.number < run_number);
            runs[run_index]
                .scores
                .insert(name.to_owned(), sum.total / sum.case_count as f64);
        }
    }
}

/// The sum of the mean scores of the checks of one name in one run.
#[derive(Default)]
struct ScoreSum {
    total: f64,
    case_count: usize,
}
