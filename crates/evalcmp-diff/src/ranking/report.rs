//! The result of a ranking.

use evalcmp_model::{CaseText, Metric, RunInfo};

use super::options::{OmissionCause, RankMetric};
use crate::diagnostics::Examples;
use crate::stats::{Distribution, Interval};
use crate::tags::SliceId;

/// Several systems, compared on the cases that all of them share. Each system index refers to `systems`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The systems, best first. Unfinished ones are last.
    pub systems: Vec<RankedSystem>,
    /// The figure by which they are ranked.
    pub metric: RankMetric,
    /// Whether a lower value of that figure is better.
    pub lower_is_better: bool,
    /// The names of the checks that are ranked.
    pub checks: Vec<String>,
    /// The number of cases that are ranked.
    pub case_count: usize,
    /// The number of cases that some system has, but that are not ranked.
    pub omitted_case_count: usize,
    /// The cases and checks that are not ranked, grouped by cause.
    pub omissions: Vec<Omission>,
    /// The limit on the probability that any pair of equal systems is called different.
    pub alpha: f64,
    /// Every pair of systems, sorted by index.
    pub pairs: Vec<PairComparison>,
    /// Cost, or tokens if no system records the cost of every trial. `None` if neither is complete anywhere.
    pub cost_metric: Option<Metric>,
    /// The index of the leader that uses the least of `cost_metric`, among those that record all of it.
    pub cheapest_leader_index: Option<usize>,
    /// A ranking within each value of the policy's `slice_keys`.
    pub slices: Vec<SliceRanking>,
    /// The number of cases on which the systems' values differ.
    pub disagreement_count: usize,
    /// At most 100 of those cases, starting with those whose values vary most.
    pub disagreements: Vec<Disagreement>,
    /// The metadata of each run, in the order of the input.
    pub runs: Vec<RunInfo>,
    /// What limits the conclusions.
    pub warnings: Vec<RankWarning>,
}

impl Ranking {
    /// Iterates over the finished systems that no finished system is significantly better than.
    pub fn iter_leaders(&self) -> impl Iterator<Item = &RankedSystem> {
        self.systems
            .iter()
            .filter(|system| system.standing.is_leader())
    }

    /// Returns the comparison of two different systems, whose indices may be in either order.
    pub fn find_pair(&self, first_index: usize, second_index: usize) -> Option<&PairComparison> {
        let key = (first_index.min(second_index), first_index.max(second_index));
        let position = self
            .pairs
            .binary_search_by_key(&key, |pair| (pair.first_index, pair.second_index))
            .ok()?;
        Some(&self.pairs[position])
    }
}

/// One system of a [`Ranking`]. Its usage covers the ranked cases, without errored and cached trials.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedSystem {
    /// The values of the axes, the settings or the file name that distinguish it.
    pub name: String,
    /// Indices into [`Ranking::runs`].
    pub run_indices: Vec<usize>,
    /// Why one of its runs is unfinished, if one is.
    pub unfinished: Option<String>,
    /// Its result over all ranked cases.
    pub standing: Standing,
    /// The number of cases that another system has and that are omitted because this one lacks them.
    pub lacking_case_count: usize,
    /// The cost of a trial.
    pub cost: Option<UsageMean>,
    /// The tokens of a trial.
    pub tokens: Option<UsageMean>,
    /// The duration of a trial, in seconds.
    pub latency: Option<Distribution>,
    /// Whether no other system is at least as good and as cheap, and better in one of the two.
    pub is_on_frontier: bool,
}

impl RankedSystem {
    /// Returns the mean cost or token count of a trial, if every trial records it.
    pub fn get_complete_usage(&self, metric: Metric) -> Option<f64> {
        let usage = match metric {
            Metric::Cost => self.cost?,
            Metric::Tokens => self.tokens?,
            _ => return None,
        };
        usage.is_complete.then_some(usage.mean)
    }
}

/// The result of one system on a set of cases.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The pass rate or the mean score.
    pub value: f64,
    /// The 95% interval of `value`, with the case as the sampling unit.
    pub interval_95: Interval,
    /// 1 plus the number of systems that are significantly better. It is at least 2 for an unfinished system.
    pub best_rank: usize,
    /// The number of systems minus the number that are significantly worse.
    pub worst_rank: usize,
    /// The number of attempts in `value`, including the errored and the absent ones.
    pub attempt_count: u64,
    /// The number of attempts that count as a failure or as the worst score because of an error.
    pub error_count: u64,
    /// The number of attempts that count so because they were skipped or not recorded.
    pub absent_count: u64,
}

impl Standing {
    /// Whether the system may be the best.
    pub fn is_leader(&self) -> bool {
        self.best_rank == 1
    }
}

/// The usage of one resource.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UsageMean {
    /// The amount for one trial, averaged within each case first.
    pub mean: f64,
    /// The sum over the trials that record it.
    pub total: f64,
    /// Whether every trial records it.
    pub is_complete: bool,
}

/// The paired test of two systems.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PairComparison {
    /// The lower system index.
    pub first_index: usize,
    /// The higher system index.
    pub second_index: usize,
    /// The first system's value minus the second's.
    pub difference: f64,
    /// The 95% interval of `difference`, not adjusted for the number of pairs.
    pub interval_95: Interval,
    /// The two-sided p-value.
    pub p_value: f64,
    /// The p-value after Holm's adjustment over all pairs.
    pub adjusted_p_value: f64,
    /// The index of the better system, if `adjusted_p_value` is at most [`Ranking::alpha`].
    pub winner_index: Option<usize>,
}

/// A ranking on the cases of one slice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceRanking {
    /// The key and the value.
    pub id: SliceId,
    /// The number of ranked cases in the slice.
    pub case_count: usize,
    /// One entry for each system.
    pub standings: Vec<Standing>,
}

/// Cases, or one check of them, that are not ranked for one cause.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Omission {
    /// The cause.
    pub cause: OmissionCause,
    /// The name of the check, or `None` for whole cases.
    pub check: Option<String>,
    /// The systems that lack them or that differ from the majority. It is empty for other causes.
    pub system_names: Vec<String>,
    /// The number of cases, and the first few ids.
    pub cases: Examples<String>,
}

/// A case on which the systems' values differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Disagreement {
    /// The name of the case, after its task if there are several.
    pub case_id: String,
    /// The question and the expected answer, if text was retained.
    pub text: Option<CaseText>,
    /// One entry for each system.
    pub answers: Vec<CaseAnswer>,
}

/// The result of one system on one case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CaseAnswer {
    /// The pass rate or the mean score of the case.
    pub value: f64,
    /// Whether no system has a better value.
    pub is_best: bool,
    /// The number of errored or absent attempts in `value`.
    pub missing_count: u64,
    /// The output of a passing trial if `is_best`, and else of a failing one, if text was retained.
    pub output: Option<String>,
    /// The message of the first error, if text was retained.
    pub error: Option<String>,
}

/// A limit on the conclusions of a ranking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RankWarning {
    /// A part of a fingerprint is missing or withheld in this many ranked cases, so an edit could be hidden.
    UnconfirmedCases(usize),
    /// This many ranked cases have an edit that the policy's `ignore_edits` allows.
    IgnoredEdits(usize),
    /// The run with this name has the content of an earlier input.
    DuplicateRun(String),
    /// This entry of the policy's `only`, `exclude` or `where` matches no case.
    UnmatchedPattern(String),
    /// This entry of the policy's `slice_keys` does not divide the ranked cases.
    UnusedSliceKey(String),
}
