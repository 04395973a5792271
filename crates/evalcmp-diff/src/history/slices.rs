//! Follows the pass rate and the mean scores of the whole suite and of each slice.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Paired, Tag};

use super::case_history::CaseHistory;
use super::cohort::{CohortMean, Measure, Member};
use super::point::MeanPoint;
use super::report::{HistoryRun, MeanHistory};
use super::score_trends::ScoreRule;
use super::trend::Trend;
use crate::policy::ScoreDrop;
use crate::stats::change_point::SeriesFinding;
use crate::summary::SettingChange;
use crate::tags::{CaseSlice, ResolvedSlices, SliceDimension, SliceId, SliceResolver};

/// The part of the 5% limit on false findings that the suite and its slices get.
const MEAN_ALPHA: f64 = 0.015;
/// A pass rate that decreases by less than one percentage point has no trend.
const PASS_RATE_RULE: ScoreRule = ScoreRule {
    gain_sign: 1.0,
    score_drop: ScoreDrop::Absolute(0.01),
};
/// Fewer runs cannot show whether results are noisy.
const MIN_DETERMINISTIC_RUNS: usize = 3;

/// A mean whose trend is not yet known.
struct PendingMean {
    slice: Option<SliceId>,
    score_name: Option<String>,
    rule: ScoreRule,
    mean: CohortMean,
}

/// Partitions `cases` by group, and by `requested_keys` or else the default keys.
pub(super) fn resolve_slices(
    cases: &[CaseHistory],
    runs: &[HistoryRun],
    requested_keys: &[String],
) -> ResolvedSlices {
    let unstable_keys: BTreeSet<&str> = runs
        .iter()
        .flat_map(|run| &run.summary.info.unstable_tag_keys)
        .map(String::as_str)
        .collect();
    let is_usable = |tag: &&Tag| !requested_keys.is_empty() || !unstable_keys.contains(tag.key());
    let mut resolver = SliceResolver::new(requested_keys, []);
    for (case_index, case) in cases.iter().enumerate() {
        resolver.add_case(
            case_index,
            &case.group_label,
            case.iter_tags().filter(is_usable),
        );
    }
    resolver.finish()
}

/// Returns the means of the suite and of each of `slices`. Those with a trend come first, most severe first.
pub(super) fn build_mean_histories(
    cases: &[CaseHistory],
    slices: &[CaseSlice],
    runs: &[HistoryRun],
    is_deterministic: bool,
) -> Vec<MeanHistory> {
    let mut pending_means = Vec::new();
    add_means(None, cases.iter().enumerate(), &mut pending_means);
    for slice in slices {
        let slice_cases = slice
            .case_indices
            .iter()
            .map(|&index| (index, &cases[index]));
        add_means(Some(&slice.id), slice_cases, &mut pending_means);
    }
    let split_count: usize = pending_means
        .iter()
        .map(|pending| pending.mean.series.count_splits())
        .sum();
    let level = MEAN_ALPHA / split_count.max(1) as f64;
    let mut histories = Vec::new();
    for pending in pending_means {
        histories.push(pending.into_history(runs, level, is_deterministic));
    }
    // Pass rates precede scores, whose units are not comparable.
    let get_rank = |history: &MeanHistory| {
        (
            history.trend.is_none(),
            history.trend.is_some() && history.score_name.is_some(),
        )
    };
    histories.sort_by(|a, b| {
        get_rank(a)
            .cmp(&get_rank(b))
            .then_with(|| compute_severity(b).total_cmp(&compute_severity(a)))
    });
    histories
}

/// With this weight, a slice precedes the suite if it alone explains the decrease, and follows it otherwise.
fn compute_severity(history: &MeanHistory) -> f64 {
    let decrease = history.trend.map_or(0.0, |trend| trend.compute_magnitude());
    decrease * (history.check_count as f64).sqrt()
}

/// Adds the pass rate and the mean scores of `cases`. For the suite, it also adds the pass rate of each check name.
fn add_means<'a>(
    slice: Option<&SliceId>,
    cases: impl Iterator<Item = (usize, &'a CaseHistory)>,
    means: &mut Vec<PendingMean>,
) {
    let mut verdict_members = Vec::new();
    let mut score_members: BTreeMap<_, Vec<Member>> = BTreeMap::new();
    for (case_index, case) in cases {
        for check in &case.checks {
            if !check.is_advisory() {
                verdict_members.extend(Member::new(case_index, check, Measure::PassRate));
            }
            if check.has_own_score
                && let Some(member) = Member::new(case_index, check, Measure::Score)
            {
                let lower_is_better = check.get_score_rule().gain_sign < 0.0;
                score_members
                    .entry((check.name(), lower_is_better))
                    .or_default()
                    .push(member);
            }
        }
    }
    if let Some(mean) = CohortMean::from_members(&verdict_members, Measure::PassRate) {
        means.push(PendingMean {
            slice: slice.cloned(),
            score_name: None,
            rule: PASS_RATE_RULE,
            mean,
        });
    }
    for ((name, _), members) in score_members {
        // The mean of one case would repeat the trend of its check.
        if let Some(mean) = CohortMean::from_members(&members, Measure::Score)
            && mean.case_count > 1
        {
            let rule = members[0].check.get_score_rule();
            means.push(PendingMean {
                slice: slice.cloned(),
                score_name: Some(name.to_owned()),
                rule,
                mean,
            });
        }
    }
    if slice.is_none() {
        add_check_name_means(verdict_members, means);
    }
}

fn add_check_name_means(mut members: Vec<Member>, means: &mut Vec<PendingMean>) {
    members.sort_by_key(|member| member.check.name());
    for named_members in members.chunk_by(|a, b| a.check.name() == b.check.name()) {
        if named_members.len() < members.len()
            && let Some(mean) = CohortMean::from_members(named_members, Measure::PassRate)
            && mean.case_count > 1
        {
            let id = SliceId {
                dimension: SliceDimension::Check,
                value: named_members[0].check.name().to_owned(),
            };
            means.push(PendingMean {
                slice: Some(id),
                score_name: None,
                rule: PASS_RATE_RULE,
                mean,
            });
        }
    }
}

impl PendingMean {
    /// `level` is the largest significant p-value. `is_deterministic` is whether the checks are free of noise.
    fn into_history(self, runs: &[HistoryRun], level: f64, is_deterministic: bool) -> MeanHistory {
        let Self {
            slice,
            score_name,
            rule,
            mean,
        } = self;
        let mut points = Vec::new();
        for (&run_number, value) in mean.run_numbers.iter().zip(mean.series.means()) {
            points.push(MeanPoint {
                run_number,
                value: rule.gain_sign * value,
            });
        }
        let is_exact =
            is_deterministic && points.len() >= MIN_DETERMINISTIC_RUNS && !mean.series.has_noise();
        let find_fitted_trend = |level: f64| {
            let shift = mean
                .series
                .find_decrease(rule.compute_min_decrease(&points), level)?;
            rule.find_trend(&points, SeriesFinding::Shifted(shift))
        };
        let mut trend = find_fitted_trend(level);
        if is_exact {
            // Any lasting decrease is real. The exact rule dates the last step, so the fit is preferred.
            let exact_trend = rule.find_trend(&points, SeriesFinding::Deterministic);
            trend = exact_trend.map(|exact_trend| trend.unwrap_or(exact_trend));
        }

        let start_run_number = trend.and_then(|trend| trend.get_run_number()).unwrap_or(0);
        let start = points.partition_point(|point| point.run_number < start_run_number);
        let mut setting_changes = Vec::new();
        if let Some(Trend::Dropped { .. }) = trend {
            let infos = Paired::new(start - 1, start).map(|index| {
                let run_index = runs.partition_point(|run| run.number < points[index].run_number);
                &runs[run_index].summary.info
            });
            setting_changes = SettingChange::list_between(infos);
        }
        MeanHistory {
            slice,
            score_name,
            trend,
            setting_changes,
            case_count: mean.case_count,
            check_count: mean.check_count,
            omitted_case_count: mean.omitted_case_count,
            error_count: mean.error_counts[start..].iter().sum(),
            points,
        }
    }
}
