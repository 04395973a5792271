//! The held-out split.

use std::assert_matches;

use evalcmp::CompareError;
use evalcmp::findings::gates::GeneralizationState::{self, *};
use evalcmp::policy::EditScope;
use serde_json::{Value, json};

use super::setup::{GateSetup, add_fields, build_cases};

/// Returns the state for two lists of held-out records, beside one unchanged tuning case.
fn compute_state(
    setup: &GateSetup,
    baseline: Vec<Value>,
    current: Vec<Value>,
) -> GeneralizationState {
    let tuning = build_cases("t", 1, "P");
    let diff = setup.compare_runs(&[tuning.clone(), baseline], &[tuning, current]);
    diff.gates.generalization.unwrap().state
}

#[test]
fn state_depends_on_both_partitions() {
    let setup = GateSetup::new().with_generalization_gate();
    let baseline = [build_cases("t", 10, "FP"), build_cases("h", 10, "FP")];
    for (tuning, held_out, expected) in [
        ("PP", "FF", HeldOutRegressions),
        ("FP", "PP", Generalizes),
        ("PP", "FP", OverfittingSignal),
        ("FP", "FP", NoMeasurableGain),
    ] {
        let diff = setup.compare_runs(
            &baseline,
            &[build_cases("t", 10, tuning), build_cases("h", 10, held_out)],
        );
        assert_eq!(diff.gates.generalization.unwrap().state, expected);
    }
}

#[test]
fn significant_held_out_gain_passes() {
    assert!(
        GateSetup::new()
            .with_generalization_gate()
            .compare_significant_gain()
            .passed()
    );
}

#[test]
fn added_passing_cases_are_not_a_gain() {
    let setup = GateSetup::new().with_generalization_gate();
    let baseline = build_cases("h", 10, "F");
    let current = [baseline.clone(), build_cases("h-new", 40, "P")].concat();
    assert_eq!(compute_state(&setup, baseline, current), NoMeasurableGain);
}

#[test]
fn many_attempts_of_one_case_are_one_observation() {
    let setup = GateSetup::new().with_generalization_gate();
    let baseline = build_cases("h", 1, &"F".repeat(20));
    let current = build_cases("h", 1, &"P".repeat(20));
    assert_eq!(
        compute_state(&setup, baseline, current),
        HeldOutGainWithinNoise
    );
}

#[test]
fn increase_across_an_ignored_edit_is_not_a_gain() {
    let mut setup = GateSetup::new().with_generalization_gate();
    setup.options.policy.ignore_edits = vec![EditScope::Grader];
    let baseline = add_fields(build_cases("h", 12, "F"), json!({"grader": "strict"}));
    let current = add_fields(build_cases("h", 12, "P"), json!({"grader": "lenient"}));
    assert_eq!(compute_state(&setup, baseline, current), NoMeasurableGain);
}

#[test]
fn failures_that_became_waived_errors_are_not_a_gain() {
    let mut setup = GateSetup::new().with_generalization_gate();
    setup.options.policy.max_error_share = 0.5;
    let errors = add_fields(build_cases("h", 12, "F"), json!({"error": "timeout"}));
    let current = [build_cases("h", 12, "P"), errors].concat();
    assert_eq!(
        compute_state(&setup, build_cases("h", 12, "PF"), current),
        NoMeasurableGain
    );
}

#[test]
fn split_prefers_an_exact_name_to_a_glob() {
    let run = [build_cases("test[a]", 1, "P"), build_cases("testa", 1, "P")];
    let diff = GateSetup::new()
        .with_split(&["test[a]0"])
        .compare_runs(&run, &run);
    assert_eq!(
        diff.gates.generalization.unwrap().split.held_out_cases,
        ["test[a]0"]
    );
}

#[test]
fn split_must_leave_cases_in_both_partitions() {
    let run = [build_cases("a", 2, "P")];
    let get_error = |patterns| {
        GateSetup::new()
            .with_split(patterns)
            .get_compare_error(&run, &run)
    };
    assert_matches!(
        get_error(&["typo*"]),
        CompareError::UnmatchedPatterns { .. }
    );
    assert_matches!(get_error(&["*"]), CompareError::NoTuningCase { .. });
    assert_matches!(get_error(&[]), CompareError::NoHeldOutCase { .. });
}
