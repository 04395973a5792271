//! The cost gate: usage per trial may not exceed a multiple of the baseline's.

use evalcmp_model::{Metric, Paired};

use super::outcome::GateOutcome;
use crate::diagnostics::FailureReason;
use crate::error::CompareError;
use crate::policy::CostMetric;
use crate::stats::FLOAT_TOLERANCE;
use crate::summary::{MetricUsage, Usage};

/// The usage per trial compared with its limit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CostGate {
    /// The metric.
    pub metric: Metric,
    /// The limit on `ratio`.
    pub max_ratio: f64,
    /// The mean per trial in the baseline, or `None` if no case is comparable.
    pub baseline_mean: Option<f64>,
    /// The mean per trial in the current run, or `None` if no case is comparable.
    pub current_mean: Option<f64>,
    /// `current_mean` divided by `baseline_mean`.
    pub ratio: Option<f64>,
    /// Whether the ratio is known and within the limit.
    pub passed: bool,
}

pub(super) fn evaluate_cost(
    usage: &Usage,
    cost_metric: CostMetric,
    max_ratio: f64,
) -> Result<GateOutcome<CostGate>, CompareError> {
    let metric = resolve_metric(cost_metric, usage);
    let mut gate = CostGate {
        metric,
        max_ratio,
        baseline_mean: None,
        current_mean: None,
        ratio: None,
        passed: false,
    };
    if usage.case_count > 0 {
        let metric_usage =
            find_metric_usage(usage, metric).ok_or(CompareError::MissingCostMetric { metric })?;
        let sides = Paired::new(metric_usage.baseline, metric_usage.current);
        if !metric_usage.is_complete {
            return Err(CompareError::IncompleteCostMetric {
                metric,
                reported_counts: sides.map(|side| side.reported_count),
                trial_counts: sides.map(|side| side.trial_count),
            });
        }
        let ratio = metric_usage
            .ratio
            .ok_or(CompareError::ZeroBaselineCost { metric })?;
        gate.baseline_mean = sides.baseline.mean;
        gate.current_mean = sides.current.mean;
        gate.ratio = Some(ratio);
        gate.passed = ratio <= max_ratio * (1.0 + FLOAT_TOLERANCE);
    }
    let failure = (!gate.passed).then_some(FailureReason::Cost {
        metric,
        ratio: gate.ratio,
        max_ratio,
    });
    Ok(GateOutcome::new(gate, failure))
}

fn resolve_metric(cost_metric: CostMetric, usage: &Usage) -> Metric {
    match cost_metric {
        CostMetric::Auto if find_metric_usage(usage, Metric::Cost).is_some() => Metric::Cost,
        CostMetric::Auto | CostMetric::Tokens => Metric::Tokens,
        CostMetric::Cost => Metric::Cost,
        CostMetric::Duration => Metric::Duration,
        CostMetric::Turns => Metric::Turns,
        CostMetric::ToolCalls => Metric::ToolCalls,
    }
}

fn find_metric_usage(usage: &Usage, metric: Metric) -> Option<&MetricUsage> {
    usage.metrics.iter().find(|usage| usage.metric == metric)
}
