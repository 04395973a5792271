//! The result of the cost gate.

use evalcmp_diff::gates;
use evalcmp_diff::summary::get_metric_name;
use serde::Serialize;

/// Usage per attempt against its limit.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct CostGate {
    /// What was measured.
    metric: &'static str,
    /// The limit.
    max_ratio: f64,
    /// The baseline's mean per attempt. Null when no case can be compared.
    baseline_mean: Option<f64>,
    /// The current run's.
    current_mean: Option<f64>,
    /// `current_mean` divided by `baseline_mean`.
    ratio: Option<f64>,
    /// Whether the ratio is known and within the limit.
    passed: bool,
}

impl From<&gates::CostGate> for CostGate {
    fn from(gate: &gates::CostGate) -> Self {
        Self {
            metric: get_metric_name(gate.metric),
            max_ratio: gate.max_ratio,
            baseline_mean: gate.baseline_mean,
            current_mean: gate.current_mean,
            ratio: gate.ratio,
            passed: gate.passed,
        }
    }
}
