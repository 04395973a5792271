//! The floor gate and the improvement gate.

use evalcmp_diff::gates;
use serde::Serialize;

use crate::json::v1::convert::convert_interval;
use crate::messages::get_floor_setting;

/// The checks of one name compared with their minimum.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(in crate::json::v1) struct Floor<'a> {
    /// The name of the check, or the pattern of a rule for which the current run has no value.
    check: &'a str,
    /// `min-pass-rate` or `min-score`.
    setting: &'static str,
    minimum: f64,
    /// The mean of the case means in the current run.
    value: Option<f64>,
    case_count: usize,
    /// The number of attempts that have no value, and count as the worst one.
    missing_attempt_count: usize,
    passed: bool,
}

impl<'a> From<&'a gates::Floor> for Floor<'a> {
    fn from(floor: &'a gates::Floor) -> Self {
        Self {
            check: &floor.check,
            setting: get_floor_setting(floor.measure),
            minimum: floor.minimum,
            value: floor.value,
            case_count: floor.case_count,
            missing_attempt_count: floor.missing_attempt_count,
            passed: floor.is_passed(),
        }
    }
}

/// The paired difference in pass rate, with missing evidence counted against the current run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(in crate::json::v1) struct Improvement {
    mean: Option<f64>,
    interval_95: Option<[f64; 2]>,
    /// The number of checks that were edited or lost evidence, and so could not raise the mean.
    altered_check_count: usize,
    passed: bool,
}

impl From<&gates::Improvement> for Improvement {
    fn from(improvement: &gates::Improvement) -> Self {
        Self {
            mean: improvement.estimate.map(|estimate| estimate.mean),
            interval_95: improvement
                .estimate
                .map(|estimate| convert_interval(estimate.interval_95)),
            altered_check_count: improvement.altered_check_count,
            passed: improvement.is_passed(),
        }
    }
}
