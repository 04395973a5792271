//! The overlap gate: enough of the current cases must have a baseline.

use foldhash::HashMap;

use super::context::GateContext;
use super::outcome::GateOutcome;
use crate::diagnostics::FailureReason;
use crate::pairing::CaseIndex;
use crate::stats::FLOAT_TOLERANCE;

pub(super) fn evaluate_overlap(context: &GateContext) -> GateOutcome {
    let has_baseline = list_baseline_flags(context);
    let case_count = has_baseline.len();
    let overlap_count = has_baseline
        .into_iter()
        .filter(|has_baseline| *has_baseline)
        .count();
    let min_overlap = context.policy.min_overlap;
    let is_too_low =
        (overlap_count as f64) < min_overlap * case_count as f64 * (1.0 - FLOAT_TOLERANCE);
    GateOutcome::new(
        (),
        is_too_low.then_some(FailureReason::LowOverlap {
            overlap_count,
            case_count,
            min_overlap,
        }),
    )
}

/// Returns whether each selected current case has a baseline. A case counts once across the axes under test.
fn list_baseline_flags(context: &GateContext) -> Vec<bool> {
    let pairing = context.pairing;
    let current_cases = context
        .selected
        .iter()
        .filter(|case_index| pairing[*case_index].sides.current.is_some());
    if pairing.groups.len() == 1 || pairing.groups.iter().all(|group| group.axes.is_empty()) {
        return current_cases
            .map(|case_index| has_baseline(context, case_index))
            .collect();
    }
    let mut flags_by_case: HashMap<_, bool> = HashMap::default();
    for case_index in current_cases {
        let case = &pairing[case_index];
        let key = (
            &pairing.get_group(case).task,
            case.latest.name(),
            case.latest.fingerprint().identity(),
        );
        *flags_by_case.entry(key).or_default() |= has_baseline(context, case_index);
    }
    flags_by_case.into_values().collect()
}

/// A baseline case with no graded attempt cannot reveal a loss. It counts only if there can be none:
/// the case passes now, or is still ungraded.
fn has_baseline(context: &GateContext, case_index: CaseIndex) -> bool {
    if context.pairing[case_index].sides.baseline.is_none() {
        return false;
    }
    let mut is_graded = false;
    let mut has_pass = false;
    let mut has_failure = false;
    for check in context.results.iter_gating_checks(case_index) {
        if check
            .sides
            .baseline
            .is_some_and(|baseline| baseline.is_graded)
        {
            return true;
        }
        if let Some(current) = check.sides.current {
            is_graded |= current.is_graded;
            has_pass |= current.pass_count > 0;
            has_failure |= current.pass_count < current.verdict_count;
        }
    }
    !is_graded || has_pass && !has_failure
}
