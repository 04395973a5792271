//! A summary of each numeric score.

use std::cmp::Ordering;

use evalcmp_model::{Direction, FiniteF64, Paired};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::check_order::build_check_sort_key;
use crate::case_results::CaseResultTable;
use crate::policy::{CheckRules, ScoreDrop};
use crate::selection::CaseSelection;
use crate::stats::{Distribution, Interval, Moments};

/// One numeric score, over the cases in which it can be compared.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoreSummary {
    /// The name of the check.
    pub check: String,
    /// Whether a decrease in the score is a gain.
    pub lower_is_better: bool,
    /// The number of cases that were compared.
    pub case_count: usize,
    /// The number of cases that have this score but could not be compared.
    pub omitted_case_count: usize,
    /// The distribution of the case means in the baseline.
    pub baseline: Distribution,
    /// The distribution of the case means in the current run.
    pub current: Distribution,
    /// The current mean minus the baseline's.
    pub delta: f64,
    /// The 95% confidence interval of `delta`. A single case has none.
    pub interval_95: Option<Interval>,
    /// The score drop. A relative one is evaluated at the baseline's mean.
    pub score_drop: f64,
    /// The mean score of each case.
    pub points: Vec<Paired<f64>>,
}

impl ScoreSummary {
    /// Returns `Less` if `point` is worse by the score drop or more, and `Greater` if it is better by that much.
    pub fn classify_point(&self, Paired { baseline, current }: Paired<f64>) -> Ordering {
        let gain = if self.lower_is_better {
            baseline - current
        } else {
            current - baseline
        };
        ScoreDrop::Absolute(self.score_drop).classify_gain(baseline, gain)
    }
}

/// The scores of the checks of one name.
struct ScoreAccumulator {
    points: SmallVec<Paired<f64>, 1>,
    omitted_case_count: usize,
    has_own_score: bool,
    direction: Direction,
}

/// Summarizes each score that is more than a restated verdict. Those with the most cases come first.
pub(crate) fn summarize_scores(
    results: &CaseResultTable,
    selection: &CaseSelection,
    rules: &CheckRules,
) -> Vec<ScoreSummary> {
    let mut accumulators: HashMap<&str, ScoreAccumulator> = HashMap::default();
    for check in selection
        .iter()
        .flat_map(|case_index| results.get_checks(case_index))
    {
        let Some(spec) = check.spec else {
            continue;
        };
        let scores = check
            .sides
            .map(|totals| totals?.mean_score.map(FiniteF64::get));
        if scores.iter().all(Option::is_none) {
            continue;
        }
        let accumulator = accumulators
            .entry(spec.name())
            .or_insert_with(|| ScoreAccumulator {
                points: SmallVec::new(),
                omitted_case_count: 0,
                has_own_score: false,
                direction: check.direction,
            });
        accumulator.has_own_score |= check
            .sides
            .iter()
            .flatten()
            .any(|totals| totals.has_own_score);
        match scores.transpose() {
            Some(point) if check.is_comparable => accumulator.points.push(point),
            _ => accumulator.omitted_case_count += 1,
        }
    }

    let mut summaries: Vec<_> = accumulators
        .into_iter()
        .filter_map(|(name, accumulator)| accumulator.into_summary(name, rules))
        .collect();
    summaries
        .sort_by_cached_key(|summary| build_check_sort_key(summary.case_count, &summary.check));
    summaries
}

impl ScoreAccumulator {
    fn into_summary(self, check_name: &str, rules: &CheckRules) -> Option<ScoreSummary> {
        if !self.has_own_score {
            return None;
        }
        let distributions = Paired::from_fn(|side| {
            Distribution::from_values(self.points.iter().map(|point| point[side]).collect())
        });
        let Paired { baseline, current } = distributions.transpose()?;
        let mut differences = Moments::default();
        for point in &self.points {
            differences.add_difference(point.current - point.baseline);
        }
        Some(ScoreSummary {
            check: check_name.to_owned(),
            lower_is_better: self.direction == Direction::Lower,
            case_count: self.points.len(),
            omitted_case_count: self.omitted_case_count,
            baseline,
            current,
            delta: (current.mean - baseline.mean).clamp(f64::MIN, f64::MAX),
            interval_95: differences.compute_t_interval(),
            score_drop: rules
                .resolve_settings(check_name)
                .score_drop
                .to_absolute(baseline.mean),
            points: self.points.into_vec(),
        })
    }
}
