//! What a comparison could have detected, and how many attempts would detect more.

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::factorial::ln_binomial;

use super::case_test::BonferroniCorrection;
use super::column::{Column, Observation, Slot};
use super::decision::{CASE_LEVEL, CONFIRMATION_LEVEL, DecisionInputs, GateDecision, scale_level};
use super::evidence::{ColumnShape, GateEvidence, SuiteTotals};
use super::null_distribution::IMPROVEMENT_P_VALUE;

/// The probability with which the stated drop is detected.
const TARGET_POWER: f64 = 0.8;
const MAX_SUGGESTED_ATTEMPTS: u32 = 10_000;

/// The sensitivity of a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PowerEstimate {
    /// The decrease of the mean, from 0 to 1, that is detected with probability 0.8.
    pub detectable_drop: Option<f64>,
    /// The number of verdicts that always passed in the baseline and could break without a finding.
    pub underpowered_column_count: usize,
    /// The number of verdicts and scores that decreased, on too few attempts for any decrease to be a finding.
    pub underpowered_decrease_count: usize,
    /// The current attempt count at which one broken verdict is always found, if the baseline's
    /// count grows in proportion.
    pub required_attempts: u32,
}

pub(crate) fn estimate_power(
    evidence: &GateEvidence,
    decision: &GateDecision,
    alpha: f64,
) -> PowerEstimate {
    let correction = evidence.counted_columns.build_correction();
    let count_underpowered = |column_counts: &BTreeMap<ColumnShape, usize>| -> usize {
        if decision.has_finding() {
            return 0;
        }
        let is_underpowered = |shape: ColumnShape| {
            // A break that is present and gave no finding is undetectable, even if a second one would give one.
            evidence.broken_shapes.contains(&shape)
                || !is_break_detectable(evidence, &correction, shape, alpha)
        };
        column_counts
            .iter()
            .filter(|(shape, _)| is_underpowered(**shape))
            .map(|(_, count)| count)
            .sum()
    };
    let attempt_ratio = evidence.baseline_observation_count as f64
        / evidence.current_observation_count.max(1) as f64;
    PowerEstimate {
        detectable_drop: compute_detectable_drop(evidence, decision.broad.level, alpha),
        underpowered_column_count: count_underpowered(&evidence.always_passed_counts),
        underpowered_decrease_count: count_underpowered(&evidence.decreased_counts),
        required_attempts: compute_required_attempts(
            evidence.column_count(),
            attempt_ratio,
            scale_level(CASE_LEVEL, alpha),
        ),
    }
}

/// Returns the attempts on each side with which a rerun of `column_count` columns finds a broken one.
pub(crate) fn compute_confirmation_attempts(column_count: usize, alpha: f64) -> u32 {
    compute_required_attempts(column_count, 1.0, scale_level(CONFIRMATION_LEVEL, alpha))
}

/// Returns the least current attempt count at which the case test at `level` always finds a verdict
/// that falls from all passes to none. `attempt_ratio` is baseline attempts per current attempt.
fn compute_required_attempts(column_count: usize, attempt_ratio: f64, level: f64) -> u32 {
    let min_permutation_count = column_count.max(1) as f64 / ((1.0 - IMPROVEMENT_P_VALUE) * level);
    let is_sufficient = |current_count: &u32| {
        let current_count = u64::from(*current_count);
        let baseline_count = (attempt_ratio * current_count as f64).round().max(1.0) as u64;
        ln_binomial(baseline_count + current_count, current_count)
            >= min_permutation_count.ln() - 1e-9
    };
    (1..MAX_SUGGESTED_ATTEMPTS)
        .find(is_sufficient)
        .unwrap_or(MAX_SUGGESTED_ATTEMPTS)
}

fn compute_detectable_drop(evidence: &GateEvidence, broad_level: f64, alpha: f64) -> Option<f64> {
    let mut attempt_counts = evidence.min_attempt_counts.clone();
    let case_count = attempt_counts.len();
    if case_count == 0 {
        return None;
    }
    let median_attempt_count = *attempt_counts.select_nth_unstable((case_count - 1) / 2).1 as f64;
    let normal = Normal::standard();
    let z_squared =
        (normal.inverse_cdf(1.0 - broad_level) + normal.inverse_cdf(TARGET_POWER)).powi(2);
    let offset = z_squared / (2.0 * median_attempt_count);
    let total_loss = offset + (offset.powi(2) + z_squared * evidence.totals.loss.variance).sqrt();
    let run_level_loss = evidence.drift.estimate_drift().map_or(0.0, |drift| {
        drift.compute_detectable_loss(alpha, TARGET_POWER)
    });
    let drop = total_loss.max(run_level_loss) / case_count as f64;
    (drop <= 1.0).then_some(drop)
}

/// Whether the gate would fail after one more case of `shape`, in which one verdict breaks.
fn is_break_detectable(
    evidence: &GateEvidence,
    correction: &BonferroniCorrection,
    shape: ColumnShape,
    alpha: f64,
) -> bool {
    let mut broken = GateEvidence::new(1);
    broken.add_case(&mut build_broken_case(shape));
    let totals = SuiteTotals {
        loss: evidence.totals.loss + broken.totals.loss,
        harm: evidence.totals.harm + broken.totals.harm,
        sparse: evidence.totals.sparse + broken.totals.sparse,
        has_repeats: evidence.totals.has_repeats || broken.totals.has_repeats,
    };
    let inputs = DecisionInputs {
        totals,
        correction: &correction.merge_up_to(
            &broken.counted_columns.build_correction(),
            scale_level(CASE_LEVEL, alpha),
        ),
        min_weighted_p_value: broken.find_min_weighted_p_value(),
        slice_p_value: 1.0,
        run_p_value: evidence.drift.compute_run_p_value(totals.loss.statistic),
    };
    inputs.apply_levels(alpha).has_finding()
}

/// Returns the columns of a case whose first verdict falls from all passes to none.
fn build_broken_case(shape: ColumnShape) -> Vec<Column> {
    let build_side = |run: u32, count: usize, value: f64| {
        (0..count as u32).map(move |trial| Observation {
            slot: Slot { run, trial },
            value,
        })
    };
    (0..shape.case_column_count)
        .map(|kind| {
            let current_value = if kind == 0 { 0.0 } else { 1.0 };
            let baseline = build_side(0, shape.baseline_count, 1.0);
            let current = build_side(Slot::CURRENT_RUN, shape.current_count, current_value);
            Column {
                kind,
                score_scale: None,
                observations: baseline.chain(current).collect(),
            }
        })
        .collect()
}
