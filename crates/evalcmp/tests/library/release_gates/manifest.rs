//! The gates of the case manifest: fail-to-pass and the regression suite.

use std::assert_matches;

use evalcmp::findings::gates::SuiteKind;
use evalcmp::findings::{ComparisonWarning, FailureReason};
use evalcmp::{CompareError, ManifestEntryError};
use serde_json::json;

use super::setup::{GateSetup, add_fields, build_cases};

fn create_fail_to_pass_setup() -> GateSetup {
    let mut setup = GateSetup::new().with_manifest(&[
        json!({"match": "fix*", "expect_change": "fail_to_pass"}),
        json!({"match": "keep*", "expect_change": "pass_to_pass"}),
    ]);
    setup.options.policy.require_f2p = true;
    setup
}

fn create_regression_suite_setup() -> GateSetup {
    GateSetup::new().with_manifest(&[json!({"match": "r*", "suite": "regression"})])
}

#[test]
fn fail_to_pass_needs_a_baseline_failure_and_pass_to_pass_needs_a_pass() {
    let setup = create_fail_to_pass_setup();
    for (baseline_fix, keep, expected_pass) in
        [("F", "P", true), ("P", "P", false), ("F", "F", false)]
    {
        let diff = setup.compare_runs(
            &[
                build_cases("fix", 1, baseline_fix),
                build_cases("keep", 1, keep),
            ],
            &[build_cases("fix", 1, "P"), build_cases("keep", 1, keep)],
        );
        assert_eq!(diff.passed(), expected_pass, "{baseline_fix} {keep}");
    }
}

#[test]
fn accepted_removal_of_the_failing_check_is_not_a_fix() {
    let mut setup = create_fail_to_pass_setup();
    let current = [build_cases("fix", 1, "P"), build_cases("keep", 1, "P")];
    let removed_check = add_fields(build_cases("fix", 1, "F"), json!({"check": "deleted"}));
    let baseline = [current.concat(), removed_check];
    let diff = setup.compare_runs(&baseline, &current);
    setup.options.policy.accepted = diff.build_acceptances(&["fix0"], &[], "obsolete").unwrap();
    assert_matches!(
        setup.compare_runs(&baseline, &current).reasons[..],
        [FailureReason::FailToPass { .. }]
    );
}

/// Puts a capability entry with `pattern` before a regression entry for the cases `a?`.
fn create_shadowing_setup(pattern: &str) -> GateSetup {
    GateSetup::new().with_manifest(&[
        json!({"match": pattern, "suite": "capability"}),
        json!({"match": "a?", "suite": "regression"}),
    ])
}

#[test]
fn fully_shadowed_entry_is_an_error() {
    let run = [build_cases("a", 2, "F")];
    assert_matches!(
        create_shadowing_setup("*").get_compare_error(&run, &run),
        CompareError::InvalidManifestEntry {
            cause: ManifestEntryError::Unreachable,
            ..
        }
    );
}

#[test]
fn partly_shadowed_regression_entry_is_a_warning() {
    let run = [build_cases("a", 2, "F")];
    let warnings = create_shadowing_setup("a0")
        .compare_runs(&run, &run)
        .warnings;
    let expected = ComparisonWarning::ShadowedRegressionCases(vec!["a0".to_owned()]);
    assert!(warnings.contains(&expected), "{warnings:?}");
}

#[test]
fn regression_suite_must_pass_every_attempt_regardless_of_the_baseline() {
    let mut setup = create_regression_suite_setup();
    setup.options.policy.require_regression_suite = true;
    let run = [build_cases("r", 1, "PPF"), build_cases("other", 1, "P")];
    let diff = setup.compare_runs(&run, &run);
    assert_eq!(
        diff.reasons,
        [FailureReason::RegressionSuite {
            case_ids: vec!["r0".to_owned()]
        }]
    );
    let estimates = &diff.gates.suites.as_ref().unwrap().suites[&SuiteKind::Regression]
        .current
        .by_k;
    let pass_at_k: Vec<f64> = estimates
        .iter()
        .map(|estimate| estimate.pass_at_k)
        .collect();
    assert_eq!(pass_at_k, [0.666667, 1.0, 1.0]);
    let pass_hat_k: Vec<f64> = estimates
        .iter()
        .map(|estimate| estimate.pass_hat_k)
        .collect();
    assert_eq!(pass_hat_k, [0.666667, 0.333333, 0.0]);
}

#[test]
fn excluded_manifest_case_is_a_warning() {
    let mut setup = create_regression_suite_setup();
    setup.options.policy.exclude = vec!["r0".to_owned()];
    let run = [build_cases("r", 2, "P")];
    let warnings = setup.compare_runs(&run, &run).warnings;
    let expected = ComparisonWarning::ExcludedManifestCases(vec!["r0".to_owned()]);
    assert!(warnings.contains(&expected), "{warnings:?}");
}
