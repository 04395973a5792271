//! Runs that were judged at different thresholds are not comparable.

use std::assert_matches;

use evalcmp::policy::CheckRule;
use evalcmp::{Attempt, CompareError, Diff, Policy, Run, compare};

use crate::support::{assert_contains, build_policy, get_fixture_path};

const NUMERIC_BASELINE: &str = "inspect/score-drop/baseline.eval";
const NUMERIC_CURRENT: &str = "inspect/score-drop/current.eval";

fn load_with_threshold(fixture: &str, threshold: f64) -> Run {
    let policy = build_policy(|policy| policy.threshold = Some(threshold));
    evalcmp::load(get_fixture_path(fixture), &policy).unwrap()
}

/// Compares the numeric fixtures, each loaded with its own threshold.
fn compare_numeric_runs(
    baseline_threshold: f64,
    current_threshold: f64,
) -> Result<Diff, CompareError> {
    let baseline = load_with_threshold(NUMERIC_BASELINE, baseline_threshold);
    let current = load_with_threshold(NUMERIC_CURRENT, current_threshold);
    compare(&baseline, &current, &Policy::default())
}

/// Compares two fixtures, loaded with the thresholds 0.8 and 0.5.
fn compare_across_thresholds(baseline: &str, current: &str) -> Result<Diff, CompareError> {
    compare(
        &load_with_threshold(baseline, 0.8),
        &load_with_threshold(current, 0.5),
        &Policy::default(),
    )
}

fn build_ungraded_run(attempt: Attempt) -> Run {
    Run::builder()
        .pass("steady", "exact")
        .record("a", "f1", attempt)
        .finish()
}

fn build_graded_run(attempt: Attempt, threshold: f64) -> Run {
    let mut run = build_ungraded_run(attempt);
    build_policy(|policy| policy.threshold = Some(threshold)).grade(&mut run);
    run
}

#[test]
fn different_thresholds_are_refused_with_the_documented_message() {
    let error = compare_numeric_runs(0.8, 0.5).unwrap_err();
    assert_matches!(error, CompareError::Thresholds { check: None, .. });
    assert_eq!(
        error.to_string(),
        "inputs are not comparable: numeric pass threshold 0.8 (baseline) != 0.5 (current); \
         numeric Inspect scores were judged against different pass thresholds. \
         Load both runs with the same threshold."
    );
    assert_contains(
        &compare_numeric_runs(1.0, 0.5).unwrap_err().to_string(),
        "threshold 1.0 (baseline)",
    );
}

#[test]
fn equal_thresholds_are_comparable() {
    assert_eq!(compare_numeric_runs(0.5, 0.5).unwrap().threshold, 0.5);
}

#[test]
fn threshold_is_irrelevant_to_recorded_verdicts() {
    for template in [
        "inspect/headline-up-check-down/SIDE.eval",
        "promptfoo/score-drop/SIDE.json",
        "junit/property-score-drop/SIDE.xml",
    ] {
        let baseline = template.replace("SIDE", "baseline");
        let current = template.replace("SIDE", "current");
        assert_matches!(
            compare_across_thresholds(&baseline, &current),
            Ok(_),
            "{template}"
        );
    }
}

#[test]
fn threshold_is_irrelevant_without_a_finite_numeric_score() {
    for attempt in [
        Attempt::by_value(1.0),
        Attempt::by_threshold(f64::NAN),
        Attempt::by_threshold(f64::INFINITY),
        Attempt::error(),
    ] {
        let baseline = build_graded_run(attempt.clone(), 0.8);
        let current = build_graded_run(attempt, 0.5);
        assert_matches!(compare(&baseline, &current, &Policy::default()), Ok(_));
    }
}

#[test]
fn numeric_score_on_either_side_is_refused() {
    let categorical = build_graded_run(Attempt::by_value(1.0), 0.8);
    let numeric = build_graded_run(Attempt::by_threshold(0.6), 0.5);
    for (baseline, current) in [(&categorical, &numeric), (&numeric, &categorical)] {
        assert_matches!(
            compare(baseline, current, &Policy::default()),
            Err(CompareError::Thresholds { .. })
        );
    }
}

#[test]
fn baseline_without_a_threshold_uses_the_current_threshold() {
    let baseline = build_ungraded_run(Attempt::by_threshold(0.6));
    let current = build_graded_run(Attempt::by_threshold(0.6), 0.5);
    let diff = compare(&baseline, &current, &Policy::default()).unwrap();
    assert_eq!(diff.threshold, 0.5);
    assert_eq!(diff.changes, []);
    assert_eq!(diff.baseline.pass_rate.pass_count, 2);
}

#[test]
fn different_threshold_of_one_check_is_refused() {
    let mut rule = CheckRule::new("faithfulness");
    rule.threshold = Some(0.7);
    let baseline = evalcmp::load(
        get_fixture_path(NUMERIC_BASELINE),
        &build_policy(|policy| policy.checks.push(rule)),
    )
    .unwrap();
    let current = load_with_threshold(NUMERIC_CURRENT, 1.0);
    assert_matches!(
        compare(&baseline, &current, &Policy::default()),
        Err(CompareError::Thresholds { check: Some(check), .. }) if check == "faithfulness"
    );
}

#[test]
fn format_mismatch_takes_precedence_over_thresholds() {
    let error = compare_across_thresholds(NUMERIC_BASELINE, "junit/same-rate-swap/current.xml")
        .unwrap_err();
    assert_matches!(error, CompareError::Formats { .. });
    assert_eq!(
        error.to_string(),
        "inputs use different formats: inspect and junit"
    );
}

#[test]
fn task_mismatch_takes_precedence_over_thresholds() {
    let error = compare_across_thresholds(NUMERIC_BASELINE, "inspect/auto-ids-shift/current.eval")
        .unwrap_err();
    assert_matches!(error, CompareError::Tasks { .. });
    assert!(error.to_string().ends_with("' != 'sums'"), "{error}");
}
