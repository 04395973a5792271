//! Builds the runs of a ranking.

use evalcmp::ranking::{RankError, RankOptions, RankedSystem, Ranking, rank};
use evalcmp::{Policy, Run};

use crate::support::parse_run;

/// Builds a run with one case for each character of `symbols`, in the notation of `parse_run`.
pub fn parse_cases(symbols: &str) -> Run {
    let cases: Vec<String> = symbols
        .chars()
        .enumerate()
        .map(|(index, symbol)| format!("case-{index}: {symbol}"))
        .collect();
    parse_run(&cases.join(";"))
}

/// Builds a run of 40 cases, of which the first `pass_count` pass.
pub fn build_forty_cases(pass_count: usize) -> Run {
    parse_cases(&("P".repeat(pass_count) + &"F".repeat(40 - pass_count)))
}

pub fn try_rank_runs(runs: &[Run], policy: &Policy, checks: &[&str]) -> Result<Ranking, RankError> {
    let mut options = RankOptions::default();
    options.checks = checks.iter().map(ToString::to_string).collect();
    rank(&Vec::from_iter(runs), policy, &options)
}

#[track_caller]
pub fn rank_runs(runs: &[Run]) -> Ranking {
    try_rank_runs(runs, &Policy::default(), &[]).unwrap()
}

/// Returns the system of the run at `run_index`.
#[track_caller]
pub fn get_system(ranking: &Ranking, run_index: usize) -> &RankedSystem {
    let mut systems = ranking.systems.iter();
    systems
        .find(|system| system.run_indices == [run_index])
        .unwrap()
}

pub fn list_names(ranking: &Ranking) -> Vec<&str> {
    ranking
        .systems
        .iter()
        .map(|system| system.name.as_str())
        .collect()
}

pub fn list_rank_intervals(ranking: &Ranking) -> Vec<[usize; 2]> {
    let standings = ranking.systems.iter().map(|system| system.standing);
    standings
        .map(|standing| [standing.best_rank, standing.worst_rank])
        .collect()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!(
        (actual - expected).abs() < 1e-8,
        "expected {expected}, got {actual}"
    );
}
