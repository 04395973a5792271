//! The five tests of the gate, and their levels.

use super::case_test::BonferroniCorrection;
use super::evidence::{GateEvidence, SparseLoss, SuiteTotals};
use super::slice_test::LossSum;
use super::tail::compute_normal_tail;
use crate::stats::tolerance::is_at_most;

/// The false-alarm rate that the levels below were calibrated for. They scale with `alpha`.
pub(super) const CALIBRATED_ALPHA: f64 = 0.05;
const BASE_LEVEL: f64 = 0.032;
const SINGLE_ATTEMPT_BROAD_LEVEL: f64 = 0.045;
const HARM_LEVEL_FACTOR: f64 = 0.65;
pub(super) const CASE_LEVEL: f64 = 0.01;
const SLICE_LEVEL: f64 = 0.003;
pub(super) const CONFIRMATION_LEVEL: f64 = 0.005;

/// Returns the level for `alpha` that corresponds to `level` at [`CALIBRATED_ALPHA`].
pub(super) fn scale_level(level: f64, alpha: f64) -> f64 {
    level * alpha / CALIBRATED_ALPHA
}

/// The p-value of one test, and the level at or below which it fails the gate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestResult {
    /// The p-value, adjusted for the number of columns or slices where the test has several.
    pub p_value: f64,
    /// The largest p-value that is significant.
    pub level: f64,
}

impl TestResult {
    /// Whether the p-value is at most the level.
    pub fn is_significant(&self) -> bool {
        is_at_most(self.p_value, self.level)
    }
}

/// The results of all tests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GateDecision {
    /// Did the mean fall?
    pub broad: TestResult,
    /// Did many cases lose passes?
    pub harm: TestResult,
    /// Did a few checks break?
    pub sparse: TestResult,
    /// Did one check break?
    pub case: TestResult,
    /// Did one slice fall?
    pub slice: TestResult,
    /// With drift between the baseline runs, a broad or harm finding also needs this test.
    pub run_level: Option<TestResult>,
    /// The part of the case test's level that it can attain. The other tests receive the rest.
    pub spent: f64,
}

impl GateDecision {
    /// Whether the broad or the harm test fails the gate.
    pub fn is_suite_worse(&self) -> bool {
        (self.broad.is_significant() || self.harm.is_significant())
            && self.run_level.is_none_or(|test| test.is_significant())
    }

    /// Whether any test fails the gate.
    pub fn has_finding(&self) -> bool {
        self.is_suite_worse()
            || [self.sparse, self.case, self.slice]
                .iter()
                .any(TestResult::is_significant)
    }
}

/// The inputs of a decision, from which a hypothetical one can be derived cheaply.
pub(super) struct DecisionInputs<'a> {
    pub(super) totals: SuiteTotals,
    pub(super) correction: &'a BonferroniCorrection,
    pub(super) min_weighted_p_value: Option<f64>,
    pub(super) slice_p_value: f64,
    pub(super) run_p_value: Option<f64>,
}

impl DecisionInputs<'_> {
    pub(super) fn apply_levels(&self, alpha: f64) -> GateDecision {
        let case_level = scale_level(CASE_LEVEL, alpha);
        let spent = self.correction.find_spent_level(case_level);
        let base_level = scale_level(BASE_LEVEL, alpha) - spent;
        let broad_p_value = self.totals.loss.compute_p_value();
        let broad_level = if self.totals.has_repeats {
            base_level
        } else {
            scale_level(SINGLE_ATTEMPT_BROAD_LEVEL, alpha)
        };
        // A rising mean leaves the broad test's level unused, so the sparse test receives more.
        let sparse_level_factor = (0.4 + 2.0 * (broad_p_value - 0.5)).clamp(0.4, 1.2);
        GateDecision {
            broad: TestResult {
                p_value: broad_p_value,
                level: broad_level,
            },
            harm: TestResult {
                p_value: self.totals.harm.compute_p_value(),
                level: HARM_LEVEL_FACTOR * base_level,
            },
            sparse: TestResult {
                p_value: self.totals.sparse.compute_p_value(),
                level: sparse_level_factor * base_level,
            },
            case: TestResult {
                p_value: compute_case_p_value(self.correction, self.min_weighted_p_value),
                level: case_level,
            },
            slice: TestResult {
                p_value: self.slice_p_value,
                level: scale_level(SLICE_LEVEL, alpha),
            },
            run_level: self.run_p_value.map(|p_value| TestResult {
                p_value,
                level: alpha,
            }),
            spent,
        }
    }
}

/// Runs every test. Each of `case_slices` lists the case indices of one group or tag value.
pub(crate) fn decide_gate(
    evidence: &GateEvidence,
    case_slices: &[Vec<usize>],
    alpha: f64,
) -> GateDecision {
    let run_p_value = evidence
        .drift
        .compute_run_p_value(evidence.totals.loss.statistic);
    let inputs = DecisionInputs {
        totals: evidence.totals,
        correction: &evidence.counted_columns.build_correction(),
        min_weighted_p_value: evidence.find_min_weighted_p_value(),
        slice_p_value: compute_slice_p_value(evidence, case_slices, run_p_value.is_some()),
        run_p_value,
    };
    inputs.apply_levels(alpha)
}

/// Runs the case test alone, on fresh attempts of the cases that a first comparison left undecided.
pub(crate) fn decide_confirmation(evidence: &GateEvidence, alpha: f64) -> TestResult {
    let correction = evidence.counted_columns.build_correction();
    TestResult {
        p_value: compute_case_p_value(&correction, evidence.find_min_weighted_p_value()),
        level: scale_level(CONFIRMATION_LEVEL, alpha),
    }
}

fn compute_case_p_value(
    correction: &BonferroniCorrection,
    min_weighted_p_value: Option<f64>,
) -> f64 {
    min_weighted_p_value.map_or(1.0, |p_value| {
        correction.get_expected_count(p_value).min(1.0)
    })
}

/// Returns the smallest p-value of any slice, multiplied by the number of slices.
fn compute_slice_p_value(
    evidence: &GateEvidence,
    case_slices: &[Vec<usize>],
    has_drift: bool,
) -> f64 {
    let mut p_values = Vec::new();
    let all_cases: LossSum = evidence.case_losses.iter().map(SparseLoss::get_terms).sum();
    for case_indices in case_slices {
        let slice: LossSum = case_indices
            .iter()
            .map(|&index| evidence.case_losses[index].get_terms())
            .sum();
        if slice.is_testable_within(&all_cases) {
            let excess_p_value = if has_drift {
                compute_normal_tail(slice.compute_excess_z(&all_cases))
            } else {
                0.0
            };
            p_values.push(slice.terms.compute_p_value().max(excess_p_value));
        }
    }
    let all_columns: LossSum = evidence
        .columns
        .iter()
        .map(|column| column.loss.get_terms())
        .sum();
    for column_indices in evidence.group_columns_by_kind() {
        let slice: LossSum = column_indices
            .iter()
            .map(|&index| evidence.columns[index].loss.get_terms())
            .sum();
        if slice.is_testable_within(&all_columns) {
            p_values.push(if has_drift {
                1.0
            } else {
                slice.terms.compute_p_value()
            });
        }
    }
    let slice_count = p_values.len() as f64;
    p_values
        .into_iter()
        .map(|p_value| p_value * slice_count)
        .fold(1.0, f64::min)
}
