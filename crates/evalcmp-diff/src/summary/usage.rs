//! Tokens, cost and time per trial, averaged within each case first.

use evalcmp_model::{Case, Metric, Paired, RunSide, Trial};

use crate::case_results::{CaseResultTable, CheckResult};
use crate::pairing::Pairing;
use crate::selection::CaseSelection;

const METRIC_COUNT: usize = Metric::ALL.len();

/// The resources that the trials used, over the cases that can be compared.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// The number of cases that were compared.
    pub case_count: usize,
    /// The number of cases that could not be compared.
    pub omitted_case_count: usize,
    /// Each metric that either run records.
    pub metrics: Vec<MetricUsage>,
}

/// One metric in both runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MetricUsage {
    /// The metric.
    pub metric: Metric,
    /// The usage in the baseline.
    pub baseline: SideUsage,
    /// The usage in the current run.
    pub current: SideUsage,
    /// The current mean divided by the baseline's, over the cases for which both runs record the metric.
    pub ratio: Option<f64>,
    /// Whether every trial of both runs records the metric.
    pub is_complete: bool,
}

/// One metric in one run. Trials that errored or were skipped are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SideUsage {
    /// The number of trials.
    pub trial_count: usize,
    /// The number of trials that record the metric.
    pub reported_count: usize,
    /// The sum over those trials.
    pub total: Option<f64>,
    /// The mean of the case means.
    pub mean: Option<f64>,
}

pub(crate) fn summarize_usage(
    pairing: &Pairing,
    results: &CaseResultTable,
    selection: &CaseSelection,
) -> Usage {
    let mut usage = Usage::default();
    let mut trial_counts = Paired::new(0, 0);
    let mut accumulators: [MetricAccumulator; METRIC_COUNT] = Default::default();
    for case_index in selection.iter() {
        let cases = match pairing[case_index].sides.transpose() {
            Some(cases) if is_comparable_case(results.get_checks(case_index)) => cases,
            _ => {
                usage.omitted_case_count += 1;
                continue;
            }
        };
        usage.case_count += 1;
        let mut case_sums = [Paired::<Sum>::default(); METRIC_COUNT];
        for side in RunSide::BOTH {
            let case = cases[side];
            let trial_indices = case.collect_attempt_indices();
            trial_counts[side] += trial_indices
                .iter()
                .filter(|index| is_completed_trial(case, **index))
                .count();
            for trial in case
                .trials()
                .iter()
                .filter(|trial| is_completed_trial(case, trial.index()))
            {
                for (metric, sums) in Metric::ALL.into_iter().zip(&mut case_sums) {
                    if let Some(amount) = get_known_amount(trial, metric) {
                        sums[side].add_value(amount);
                    }
                }
            }
        }
        for (accumulator, sums) in accumulators.iter_mut().zip(case_sums) {
            accumulator.add_case(sums);
        }
    }
    for (metric, accumulator) in Metric::ALL.into_iter().zip(accumulators) {
        usage
            .metrics
            .extend(accumulator.into_metric_usage(metric, trial_counts));
    }
    usage
}

/// Whether some check is comparable, and no gating check that both runs have prevents a comparison.
fn is_comparable_case(checks: &[CheckResult]) -> bool {
    let prevents_comparison = |check: &CheckResult| {
        let is_graded = check
            .sides
            .transpose()
            .is_some_and(|sides| sides.iter().any(|totals| totals.is_graded));
        is_graded && !check.is_advisory && !check.is_comparable
    };
    checks.iter().any(|check| check.is_comparable) && !checks.iter().any(prevents_comparison)
}

/// Whether the system under test ran, even if a grader then failed.
pub(crate) fn is_completed_trial(case: &Case, trial_index: u32) -> bool {
    case.find_lapses(trial_index)
        .all(|lapse| lapse.grader().is_some())
}

pub(crate) fn get_known_amount(trial: &Trial, metric: Metric) -> Option<f64> {
    let amount = trial.get_usage(metric)?;
    // Tools write a cost of 0 for a model whose price they do not know.
    let is_unpriced = metric == Metric::Cost
        && amount == 0.0
        && trial
            .get_usage(Metric::Tokens)
            .is_some_and(|tokens| tokens > 0.0);
    (!is_unpriced).then_some(amount)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sum {
    count: usize,
    pub(crate) total: f64,
}

impl Sum {
    pub(crate) fn add_value(&mut self, value: f64) {
        self.count += 1;
        self.total += value;
    }

    pub(crate) fn compute_mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.total / self.count as f64)
    }
}

#[derive(Default)]
struct MetricAccumulator {
    trials: Paired<Sum>,
    /// The means of the cases for which that run records the metric.
    case_means: Paired<Sum>,
    /// The means of the cases for which both runs record the metric.
    paired_case_means: Paired<Sum>,
}

impl MetricAccumulator {
    fn add_case(&mut self, sums: Paired<Sum>) {
        let is_paired = sums.iter().all(|sum| sum.count > 0);
        for side in RunSide::BOTH {
            let Some(mean) = sums[side].compute_mean() else {
                continue;
            };
            self.trials[side].count += sums[side].count;
            self.trials[side].total += sums[side].total;
            self.case_means[side].add_value(mean);
            if is_paired {
                self.paired_case_means[side].add_value(mean);
            }
        }
    }

    /// Returns `None` if neither run records the metric.
    fn into_metric_usage(self, metric: Metric, trial_counts: Paired<usize>) -> Option<MetricUsage> {
        let reported_counts = self.trials.map(|sum| sum.count);
        if reported_counts == Paired::new(0, 0) {
            return None;
        }
        let Paired { baseline, current } = Paired::from_fn(|side| SideUsage {
            trial_count: trial_counts[side],
            reported_count: reported_counts[side],
            total: (reported_counts[side] > 0).then_some(self.trials[side].total),
            mean: self.paired_case_means[side]
                .compute_mean()
                .or(self.case_means[side].compute_mean()),
        });
        let ratio = self.paired_case_means.current.total / self.paired_case_means.baseline.total;
        Some(MetricUsage {
            metric,
            baseline,
            current,
            ratio: ratio.is_finite().then_some(ratio),
            is_complete: reported_counts == trial_counts,
        })
    }
}
