//! The improvement gate: the interval of the paired difference in pass rate must be above zero.

use super::context::GateContext;
use super::outcome::GateOutcome;
use crate::case_results::CheckResult;
use crate::diagnostics::FailureReason;
use crate::stats::{Estimate, Moments};

/// The paired difference in pass rate, with missing evidence counted against the current run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Improvement {
    /// The difference, or `None` if no gating check has a verdict in the baseline.
    pub estimate: Option<Estimate>,
    /// The number of checks that were edited or lost evidence, and so could lower the difference but not raise it.
    pub altered_check_count: usize,
}

impl Improvement {
    /// Whether the whole 95% interval is above zero.
    pub fn is_passed(&self) -> bool {
        self.estimate
            .is_some_and(|estimate| estimate.interval_95.lower > 0.0)
    }
}

pub(super) fn evaluate_improvement(context: &GateContext) -> GateOutcome<Improvement> {
    let mut moments = Moments::default();
    let mut altered_check_count = 0;
    for case_index in context.selected.iter() {
        let mut difference_sum = 0.0;
        let mut check_count = 0.0;
        for check in context.results.iter_gating_checks(case_index) {
            if let Some(difference) = compute_conservative_difference(check) {
                difference_sum += difference;
                check_count += 1.0;
                altered_check_count += usize::from(check.is_altered);
            }
        }
        if check_count > 0.0 {
            moments.add_difference(difference_sum / check_count);
        }
    }
    let improvement = Improvement {
        estimate: moments.estimate_mean(),
        altered_check_count,
    };
    let failure = (!improvement.is_passed()).then_some(FailureReason::NoImprovement);
    GateOutcome::new(improvement, failure)
}

/// For an altered check, an attempt without a verdict counts as a failure and a gain counts as zero.
fn compute_conservative_difference(check: &CheckResult) -> Option<f64> {
    if !check.is_altered {
        return check.compute_rate_difference();
    }
    let baseline_rate = check.sides.baseline?.compute_pass_rate()?;
    let current_rate = check.sides.current.map_or(0.0, |current| {
        f64::from(current.pass_count) / f64::from(current.attempt_count.max(1))
    });
    Some((current_rate - baseline_rate).min(0.0))
}
