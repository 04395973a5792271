//! Summary figures: pass rate differences, scores, usage and settings.

use evalcmp_diff::summary;
use serde::Serialize;

use super::convert::{convert_all, convert_interval};

/// The mean change in pass rate over the comparable cases.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct PairedDifference<'a> {
    /// Over all gating checks, averaged within each case first.
    #[serde(flatten)]
    overall: Estimate,
    /// How many checks with a verdict could not be compared.
    left_out: usize,
    /// The same for each check name, up to the 50 with the most cases.
    by_check: Vec<CheckDifference<'a>>,
}

impl<'a> From<&'a summary::PairedDifference> for PairedDifference<'a> {
    fn from(difference: &'a summary::PairedDifference) -> Self {
        Self {
            overall: Estimate::from(&difference.overall),
            left_out: difference.omitted_check_count,
            by_check: convert_all(&difference.by_check),
        }
    }
}

/// The mean change in pass rate of the checks of one name.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct CheckDifference<'a> {
    /// The name.
    check: &'a str,
    /// The change.
    #[serde(flatten)]
    estimate: Estimate,
}

impl<'a> From<&'a summary::CheckDifference> for CheckDifference<'a> {
    fn from(difference: &'a summary::CheckDifference) -> Self {
        Self {
            check: &difference.check,
            estimate: Estimate::from(&difference.estimate),
        }
    }
}

/// A mean difference in pass rate, with the case as the unit.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Estimate {
    /// Current minus baseline, from -1 to 1.
    mean: f64,
    /// Its 95% interval.
    interval_95: [f64; 2],
    /// Its standard error.
    standard_error: f64,
    /// The number of cases that it covers.
    cases: usize,
}

impl From<&summary::Estimate> for Estimate {
    fn from(estimate: &summary::Estimate) -> Self {
        Self {
            mean: estimate.mean,
            interval_95: convert_interval(estimate.interval_95),
            standard_error: estimate.standard_error,
            cases: estimate.case_count,
        }
    }
}

/// One numeric score over the cases on which it can be compared.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct ScoreSummary<'a> {
    /// The check.
    check: &'a str,
    /// Whether a decrease in the score is a gain.
    lower_is_better: bool,
    /// The number of cases that it covers.
    cases: usize,
    /// How many cases with this score could not be compared.
    left_out: usize,
    /// The baseline's case means.
    baseline: Distribution,
    /// The current run's.
    current: Distribution,
    /// The current mean minus the baseline's.
    delta: f64,
    /// The 95% interval of `delta`. Null for a single case.
    interval_95: Option<[f64; 2]>,
    /// The score drop, at the baseline's mean if it is relative.
    score_drop: f64,
}

impl<'a> From<&'a summary::ScoreSummary> for ScoreSummary<'a> {
    fn from(summary: &'a summary::ScoreSummary) -> Self {
        Self {
            check: &summary.check,
            lower_is_better: summary.lower_is_better,
            cases: summary.case_count,
            left_out: summary.omitted_case_count,
            baseline: Distribution::from(&summary.baseline),
            current: Distribution::from(&summary.current),
            delta: summary.delta,
            interval_95: summary.interval_95.map(convert_interval),
            score_drop: summary.score_drop,
        }
    }
}

/// Summary statistics of a set of scores. Percentiles are interpolated linearly.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Distribution {
    /// The mean.
    mean: f64,
    /// The median.
    median: f64,
    /// The 5th percentile.
    p5: f64,
    /// The 95th percentile.
    p95: f64,
}

impl From<&summary::Distribution> for Distribution {
    fn from(distribution: &summary::Distribution) -> Self {
        Self {
            mean: distribution.mean,
            median: distribution.median,
            p5: distribution.p5,
            p95: distribution.p95,
        }
    }
}

/// One metric in both runs.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct MetricUsage {
    /// The usage of the baseline.
    baseline: SideUsage,
    /// The current run's.
    current: SideUsage,
    /// The current mean over the baseline's, on the cases where both runs record it.
    ratio: Option<f64>,
    /// Whether every attempt on both sides records it.
    complete: bool,
}

impl From<&summary::MetricUsage> for MetricUsage {
    fn from(usage: &summary::MetricUsage) -> Self {
        Self {
            baseline: SideUsage::from(&usage.baseline),
            current: SideUsage::from(&usage.current),
            ratio: usage.ratio,
            complete: usage.is_complete,
        }
    }
}

/// One metric in one run. Attempts that errored or were skipped are not counted.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct SideUsage {
    /// How many attempts there are.
    attempts: usize,
    /// How many of them record the metric.
    reported: usize,
    /// The sum over the attempts that record it.
    total: Option<f64>,
    /// The mean of the case means.
    mean: Option<f64>,
}

impl From<&summary::SideUsage> for SideUsage {
    fn from(usage: &summary::SideUsage) -> Self {
        Self {
            attempts: usage.trial_count,
            reported: usage.reported_count,
            total: usage.total,
            mean: usage.mean,
        }
    }
}

/// A recorded setting that differs between the runs.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct SettingChange<'a> {
    /// The setting.
    name: &'a str,
    /// Its value in the baseline, if recorded.
    baseline: Option<&'a str>,
    /// Its value in the current run, if recorded.
    current: Option<&'a str>,
}

impl<'a> From<&'a summary::SettingChange> for SettingChange<'a> {
    fn from(change: &'a summary::SettingChange) -> Self {
        Self {
            name: &change.name,
            baseline: change.baseline.as_deref(),
            current: change.current.as_deref(),
        }
    }
}
