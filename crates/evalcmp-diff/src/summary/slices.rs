//! The pass rate and the mean scores of each group, tag value and check name.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use evalcmp_model::{Paired, RunSide};
use foldhash::HashMap;

use super::scores::ScoreSummary;
use crate::case_results::{CaseResultTable, CheckResult};
use crate::change::Change;
use crate::pairing::CaseIndex;
use crate::selection::CaseSelection;
use crate::stats::{Interval, Moments};
use crate::tags::{CaseSlice, SliceDimension, SliceId};

/// Some tools name a check after its expected value, which gives as many names as there are cases.
const MAX_LISTED_CHECKS: usize = 50;

/// One group, tag value or check name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// The key and the value.
    pub id: SliceId,
    /// The pass rate and the scores.
    pub figures: SliceFigures,
    /// Whether it explains a failure.
    pub status: SliceStatus,
    /// The indices in [`Diff::changes`](crate::Diff::changes) of the changes to its cases. It is empty for a check name.
    pub change_indices: Vec<usize>,
}

/// The relation of a slice to the finding of the statistical tests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SliceStatus {
    /// It decreased beyond noise, and by more than the rest of the suite.
    Cause {
        /// The p-value, multiplied by the number of slices.
        adjusted_p_value: f64,
    },
    /// It decreased beyond noise, but another slice, one check or a broad drop explains that.
    Decreased,
    /// It has no significant decrease, or the tests have no finding.
    #[default]
    WithinNoise,
}

/// The paired figures of the gating checks of some cases.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceFigures {
    /// The number of cases, comparable or not.
    pub case_count: usize,
    /// The pass rate, averaged within each case first. It is `None` if no verdict is comparable.
    pub pass_rate: Option<MeanChange>,
    /// Each numeric score, in the order of [`Diff::scores`](crate::Diff::scores).
    pub scores: Vec<SliceScore>,
}

/// One numeric score within a slice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceScore {
    /// The name of the check.
    pub check: String,
    /// Whether a decrease in the score is a gain.
    pub lower_is_better: bool,
    /// The mean score.
    pub change: MeanChange,
}

/// A mean over paired cases in both runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeanChange {
    /// The mean in each run.
    pub means: Paired<f64>,
    /// The current mean minus the baseline's.
    pub difference: f64,
    /// The 95% confidence interval of `difference`. The score of a single case has none.
    pub interval_95: Option<Interval>,
    /// The number of cases in each mean.
    pub case_count: usize,
}

impl SliceStatus {
    /// Whether the slice is named as a cause of the failure.
    pub fn is_cause(self) -> bool {
        matches!(self, Self::Cause { .. })
    }
}

impl SliceScore {
    /// Returns the difference divided by the larger of 1 and both means, negated if lower is better.
    pub fn compute_relative_gain(&self) -> f64 {
        let MeanChange {
            means, difference, ..
        } = self.change;
        let gain = if self.lower_is_better {
            -difference
        } else {
            difference
        };
        gain / means.baseline.abs().max(means.current.abs()).max(1.0)
    }
}

impl SliceFigures {
    /// Returns the score with the lowest relative gain.
    pub fn find_worst_score(&self) -> Option<&SliceScore> {
        self.scores.iter().min_by(|a, b| {
            a.compute_relative_gain()
                .total_cmp(&b.compute_relative_gain())
        })
    }

    /// Returns the lowest gain of the pass rate and the scores, or infinity if there are none.
    fn compute_worst_gain(&self) -> f64 {
        let rate_gain = self.pass_rate.map(|change| change.difference);
        let score_gain = self
            .find_worst_score()
            .map(SliceScore::compute_relative_gain);
        rate_gain
            .into_iter()
            .chain(score_gain)
            .fold(f64::INFINITY, f64::min)
    }
}

/// Computes the figures of any subset of the cases or checks of a comparison.
pub(crate) struct SliceSummarizer<'s> {
    results: &'s CaseResultTable<'s>,
    scores: &'s [ScoreSummary],
    /// The index in `scores` of each listed score.
    score_indices: HashMap<&'s str, usize>,
}

#[derive(Default)]
struct SliceAccumulator {
    case_count: usize,
    pass_rate: MeanAccumulator,
    /// By the index of the score's summary.
    scores: BTreeMap<usize, MeanAccumulator>,
}

#[derive(Default)]
struct MeanAccumulator {
    means: Paired<f64>,
    differences: Moments,
}

impl<'s> SliceSummarizer<'s> {
    pub(crate) fn new(results: &'s CaseResultTable<'s>, scores: &'s [ScoreSummary]) -> Self {
        let score_indices = scores
            .iter()
            .map(|score| score.check.as_str())
            .zip(0..MAX_LISTED_CHECKS)
            .collect();
        Self {
            results,
            scores,
            score_indices,
        }
    }

    /// Summarizes `case_slices` and the check names of `selection`: causes first, and then worst first.
    pub(crate) fn summarize_slices(
        &self,
        selection: &CaseSelection,
        case_slices: &[CaseSlice<CaseIndex>],
        statuses: &HashMap<SliceId, SliceStatus>,
        changes: &[Change],
    ) -> Vec<Slice> {
        let mut slices = self.summarize_check_names(selection, statuses);
        let mut changes_by_case: HashMap<CaseIndex, Vec<usize>> = HashMap::default();
        if !case_slices.is_empty() {
            for (change_index, change) in changes.iter().enumerate() {
                changes_by_case
                    .entry(change.case_index)
                    .or_default()
                    .push(change_index);
            }
        }
        for slice in case_slices {
            let changed_cases = slice
                .case_indices
                .iter()
                .filter_map(|case_index| changes_by_case.get(case_index));
            slices.push(Slice {
                id: slice.id.clone(),
                figures: self.summarize_cases(slice.case_indices.iter().copied()),
                status: statuses.get(&slice.id).copied().unwrap_or_default(),
                change_indices: changed_cases.flatten().copied().collect(),
            });
        }
        slices.sort_by(|a, b| {
            let cause_order = b.status.is_cause().cmp(&a.status.is_cause());
            let gain_order = a
                .figures
                .compute_worst_gain()
                .total_cmp(&b.figures.compute_worst_gain());
            cause_order.then(gain_order).then_with(|| a.id.cmp(&b.id))
        });
        slices
    }

    pub(crate) fn summarize_cases(
        &self,
        case_indices: impl Iterator<Item = CaseIndex>,
    ) -> SliceFigures {
        let mut accumulator = SliceAccumulator::default();
        for case_index in case_indices {
            self.add_case(
                &mut accumulator,
                self.results.iter_gating_checks(case_index),
            );
        }
        self.build_figures(&accumulator)
    }

    /// Lists each name that is a cause, and the most common names that several cases share.
    fn summarize_check_names(
        &self,
        selection: &CaseSelection,
        statuses: &HashMap<SliceId, SliceStatus>,
    ) -> Vec<Slice> {
        let mut accumulators: HashMap<&str, SliceAccumulator> = HashMap::default();
        for check in selection
            .iter()
            .flat_map(|case_index| self.results.iter_gating_checks(case_index))
        {
            if let Some(spec) = check.spec {
                self.add_case(accumulators.entry(spec.name()).or_default(), [check]);
            }
        }
        if accumulators.len() < 2 {
            return Vec::new();
        }
        let mut shared_names =
            Vec::from_iter(accumulators.iter().filter(|(_, sums)| sums.case_count > 1));
        shared_names.sort_unstable_by_key(|(name, sums)| (Reverse(sums.case_count), **name));
        let mut slices = Vec::new();
        for (rank, (name, accumulator)) in shared_names.into_iter().enumerate() {
            let id = SliceId {
                dimension: SliceDimension::Check,
                value: (*name).to_owned(),
            };
            let status = statuses.get(&id).copied().unwrap_or_default();
            if rank < MAX_LISTED_CHECKS || status.is_cause() {
                slices.push(Slice {
                    id,
                    figures: self.build_figures(accumulator),
                    status,
                    change_indices: Vec::new(),
                });
            }
        }
        slices
    }

    fn add_case<'c>(
        &self,
        accumulator: &mut SliceAccumulator,
        checks: impl IntoIterator<Item = &'c CheckResult<'c>>,
    ) {
        accumulator.case_count += 1;
        let mut case_rates = Paired::<f64>::default();
        let mut rate_count = 0;
        for check in checks {
            if let Some(rates) = check.compute_pass_rates() {
                rate_count += 1;
                update_means(&mut case_rates, rates, rate_count);
            }
            if !self.scores.is_empty()
                && check.is_comparable
                && let Some(means) = check
                    .sides
                    .map(|totals| Some(totals?.mean_score?.get()))
                    .transpose()
                && let Some(&score_index) = check
                    .spec
                    .and_then(|spec| self.score_indices.get(spec.name()))
            {
                accumulator
                    .scores
                    .entry(score_index)
                    .or_default()
                    .add_values(means);
            }
        }
        if rate_count > 0 {
            accumulator.pass_rate.add_values(case_rates);
        }
    }

    fn build_figures(&self, accumulator: &SliceAccumulator) -> SliceFigures {
        let rates = &accumulator.pass_rate;
        let scores = accumulator
            .scores
            .iter()
            .map(|(&score_index, sums)| SliceScore {
                check: self.scores[score_index].check.clone(),
                lower_is_better: self.scores[score_index].lower_is_better,
                change: sums.build_change(sums.differences.compute_t_interval()),
            });
        SliceFigures {
            case_count: accumulator.case_count,
            pass_rate: rates
                .differences
                .estimate_mean()
                .map(|estimate| rates.build_change(Some(estimate.interval_95))),
            scores: scores.collect(),
        }
    }
}

impl MeanAccumulator {
    fn add_values(&mut self, values: Paired<f64>) {
        self.differences
            .add_difference(values.current - values.baseline);
        update_means(&mut self.means, values, self.differences.count);
    }

    fn build_change(&self, interval_95: Option<Interval>) -> MeanChange {
        MeanChange {
            means: self.means,
            difference: (self.means.current - self.means.baseline).clamp(f64::MIN, f64::MAX),
            interval_95,
            case_count: self.differences.count,
        }
    }
}

/// Updates running means, which cannot overflow, with the last of `count` values.
fn update_means(means: &mut Paired<f64>, values: Paired<f64>, count: usize) {
    for side in RunSide::BOTH {
        means[side] += values[side] / count as f64 - means[side] / count as f64;
    }
}
