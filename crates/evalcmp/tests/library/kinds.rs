//! The kind of each change, and the settings that waive a loss.

use std::assert_matches;

use evalcmp::Kind::{self, *};
use evalcmp::findings::{ComparisonWarning, FailureReason, Waiver};
use evalcmp::model::{CheckSpec, Digest, Metric, RunSide};
use evalcmp::policy::{CheckRule, EditScope};
use evalcmp::{Attempt, CompareError, Diff, Gate, Options, Policy, Run, compare};
use serde_json::json;

use crate::support::{
    assert_contains, build_policy, compare_cases, compare_records, list_kinds, parse_run,
};

#[derive(Debug, PartialEq)]
enum GateResult {
    /// Holds each loss of the check, or its kind if it has no loss.
    Passed(Vec<Kind>),
    Failed(Vec<Kind>),
}

use GateResult::{Failed, Passed};

/// Compares one check. An empty list of attempts means that the run lacks it.
fn classify_check(baseline: &str, current: &str, policy: &Policy) -> GateResult {
    let diff = compare_cases(
        &format!("case: {baseline}"),
        &format!("case: {current}"),
        policy,
    );
    let kinds = match diff.changes.first() {
        None => vec![Unchanged],
        Some(change) if change.losses.is_empty() => vec![change.kind],
        Some(change) => change.losses.iter().map(|loss| loss.kind).collect(),
    };
    if diff.passed() {
        Passed(kinds)
    } else {
        Failed(kinds)
    }
}

fn build_noise_aware_policy() -> Policy {
    build_policy(|policy| policy.gate = Gate::NoiseAware)
}

#[test]
fn default_policy_classifies_each_transition() {
    let transitions: &[(&str, &str, &[Kind])] = &[
        ("F", "", &[Removed]),
        ("S", "", &[Noted]),
        ("", "F", &[Added]),
        ("", "S", &[Added]),
        ("", "E", &[Unassessed]),
        ("", "X", &[Unassessed]),
        ("S", "E", &[Unassessed]),
        ("P", "X", &[Unassessed]),
        ("P", "S", &[Unassessed]),
        ("0.5", "E", &[Unassessed]),
        ("'a", "E", &[Unassessed]),
        ("P F", "F F", &[Regressed]),
        ("P P", "P F", &[LessReliable]),
        ("P P P", "P F", &[LessReliable, LessCovered]),
        ("F", "E", &[LessCovered]),
        ("P F", "P", &[LessCovered]),
        ("P F", "P X", &[LessCovered]),
        ("P", "P P E", &[LessCovered]),
        ("P0.9", "P", &[LessCovered]),
        ("P0.9", "0.9", &[LessCovered]),
        ("P0.95", "P0.9", &[ScoreRegression]),
        ("P0.95", "P0.91", &[Unchanged]),
        ("P1", "F0", &[Regressed]),
        ("P0.9", "F0.2", &[Regressed, ScoreRegression]),
        ("F0.9", "P0.2", &[ScoreRegression]),
        ("'a", "'b", &[LabelChanged]),
        ("'a 'b", "'b 'a", &[Unchanged]),
        ("'a", "P", &[Noted]),
        ("X", "P", &[NewlyAssessed]),
        ("P F", "P P F", &[Improved]),
        ("0.5", "0.6", &[ScoreImprovement]),
        ("P F", "F P P F", &[Unchanged]),
        ("E", "E", &[Unchanged]),
    ];
    for &(baseline, current, kinds) in transitions {
        let expected = if kinds[0].is_loss() {
            Failed(kinds.to_vec())
        } else {
            Passed(kinds.to_vec())
        };
        assert_eq!(
            classify_check(baseline, current, &Policy::default()),
            expected,
            "{baseline:?} to {current:?}"
        );
    }
}

#[test]
fn check_graded_in_neither_run_is_a_warning() {
    let diff = compare_cases("a: E", "a: E", &Policy::default());
    assert_matches!(diff.warnings[..], [ComparisonWarning::UngradedChecks(_)]);
    assert_contains(
        &evalcmp::summary(&diff),
        "Checks graded in neither run (1): a / check.",
    );
}

#[test]
fn run_without_a_graded_attempt_is_refused() {
    assert_matches!(
        compare(&parse_run("a: P"), &parse_run("a: X"), &Policy::default()),
        Err(CompareError::NothingGraded {
            side: RunSide::Current,
            ..
        })
    );
}

#[test]
fn overlap_below_min_overlap_fails_the_gate() {
    let added_cases = "a: P; b: P";
    let expected = FailureReason::LowOverlap {
        overlap_count: 1,
        case_count: 3,
        min_overlap: 0.5,
    };
    assert_eq!(
        compare_cases("", added_cases, &Policy::default()).reasons,
        [expected]
    );
    let lenient = build_policy(|policy| policy.min_overlap = 0.3);
    assert!(compare_cases("", added_cases, &lenient).passed());
}

#[test]
fn min_attempts_allows_fewer_attempts_than_the_baseline() {
    let policy = build_policy(|policy| policy.min_attempts = Some(3));
    for (baseline, current, expected) in [
        ("P P P P P", "P P P", Passed(vec![Unchanged])),
        ("P P P P P", "P P", Failed(vec![LessCovered])),
        ("P P", "P P", Passed(vec![Unchanged])),
        ("P P P P P", "P P P E", Failed(vec![LessCovered])),
    ] {
        assert_eq!(
            classify_check(baseline, current, &policy),
            expected,
            "{current}"
        );
    }
}

#[test]
fn max_error_share_waives_only_losses_caused_by_errors() {
    let policy = build_policy(|policy| policy.max_error_share = 0.34);
    for (baseline, current, expected) in [
        ("P F", "P X", Passed(vec![LessCovered])),
        ("P P", "X X", Failed(vec![Unassessed])),
        ("P P", "P S", Failed(vec![LessCovered])),
        ("P P P", "P E", Failed(vec![LessCovered])),
    ] {
        assert_eq!(
            classify_check(baseline, current, &policy),
            expected,
            "{current}"
        );
    }
    let regressed_with_error = compare_cases("a: P P", "a: F E", &policy);
    assert_eq!(list_kinds(&regressed_with_error), [Regressed]);
    assert_eq!(
        regressed_with_error.changes[0].losses[1].waiver,
        Some(Waiver::ErrorShare)
    );
}

#[test]
fn failure_that_became_a_waived_error_does_not_raise_the_pass_rate() {
    let policy = build_policy(|policy| policy.max_error_share = 0.34);
    let difference = compare_cases("a: P F", "a: P X", &policy)
        .difference
        .unwrap();
    assert_eq!(difference.overall.mean, 0.0);
}

#[test]
fn noise_aware_gate_waives_a_small_decrease_but_not_missing_evidence() {
    let policy = build_noise_aware_policy();
    assert_eq!(
        classify_check("P P P", "P P F", &policy),
        Passed(vec![LessReliable])
    );
    assert_eq!(
        list_kinds(&compare_cases("a: P P P", "a: P F E", &policy)),
        [LessCovered]
    );
    assert_eq!(
        classify_check("P P P P P", "F F F F F", &policy),
        Failed(vec![Regressed])
    );
}

#[test]
fn require_power_fails_on_too_few_attempts() {
    let mut policy = build_noise_aware_policy();
    policy.require_power = true;
    let is_underpowered = |baseline, current| {
        let diff = compare(&parse_run(baseline), &parse_run(current), &policy).unwrap();
        diff.reasons.contains(&FailureReason::ThinEvidence)
    };
    assert!(is_underpowered("a: P P P", "a: P P P"));
    assert!(is_underpowered("a: 0.95", "a: 0"));
    assert!(!is_underpowered("a: P P P P", "a: P P P P"));
}

#[derive(Clone, Copy, PartialEq)]
enum Repetition {
    Independent,
    Retry,
    Cached,
}

/// Builds a run in which one check has the same verdict six times.
fn build_repeated_run(passed: bool, repetition: Repetition) -> Run {
    let mut builder = Run::builder();
    for repeat_index in 0..6 {
        let attempt_index = if repetition == Repetition::Retry {
            0
        } else {
            repeat_index
        };
        let mut case = builder.case("a");
        case.record_at(
            attempt_index,
            &CheckSpec::new("check"),
            Attempt::verdict(passed),
        );
        case.trial_mut(attempt_index)
            .set_cached(repetition == Repetition::Cached)
            .set_output(Digest::from_content("same"), None)
            .set_usage(Metric::Tokens, 1.0);
    }
    builder.finish()
}

#[test]
fn retries_and_cached_repeats_count_as_one_observation() {
    let is_significant = |repetition| {
        let baseline = build_repeated_run(true, repetition);
        let current = build_repeated_run(false, repetition);
        !compare(&baseline, &current, &build_noise_aware_policy())
            .unwrap()
            .passed()
    };
    assert!(is_significant(Repetition::Independent));
    assert!(!is_significant(Repetition::Retry));
    assert!(!is_significant(Repetition::Cached));
}

fn build_rule_policy(pattern: &str, edit: fn(&mut CheckRule)) -> Policy {
    let mut rule = CheckRule::new(pattern);
    edit(&mut rule);
    build_policy(|policy| policy.checks.push(rule))
}

#[test]
fn lower_is_better_reverses_the_direction() {
    let policy = build_policy(|policy| policy.lower_is_better.push("check".into()));
    assert_eq!(
        classify_check("100", "120", &policy),
        Failed(vec![ScoreRegression])
    );
}

#[test]
fn check_rule_sets_an_absolute_or_relative_score_drop() {
    let absolute = build_rule_policy("ch*", |rule| rule.score_drop = Some(0.2));
    assert_eq!(
        classify_check("0.9", "0.8", &absolute),
        Passed(vec![Unchanged])
    );
    let relative = build_rule_policy("ch*", |rule| rule.relative_score_drop = Some(0.1));
    assert_eq!(
        classify_check("100", "95", &relative),
        Passed(vec![Unchanged])
    );
    assert_eq!(
        classify_check("100", "90", &relative),
        Failed(vec![ScoreRegression])
    );
}

#[test]
fn advisory_rule_prefers_an_exact_name_to_a_glob() {
    let policy = build_rule_policy("m[a]", |rule| rule.advisory = Some(true));
    let diff = compare_cases("x/m[a]: P; x/ma: P", "x/m[a]: F; x/ma: F", &policy);
    assert_eq!(list_kinds(&diff), [Regressed, Noted]);
    assert_eq!(diff.changes[1].check, "m[a]");
}

#[test]
fn excluded_cases_are_counted_and_an_unmatched_pattern_is_a_warning() {
    let policy = build_policy(|policy| policy.exclude = vec!["slow-*".into(), "typo*".into()]);
    let diff = compare_cases("slow-1: P; slow-2: P", "", &policy);
    assert!(diff.passed());
    assert_eq!(diff.excluded_case_count, 2);
    assert_eq!(
        diff.warnings,
        [ComparisonWarning::UnmatchedCasePatterns(vec![
            "typo*".to_owned()
        ])]
    );
}

/// Compares a baseline score of 0.5 with `current_score`, across an edit to the record's `field`.
fn compare_across_edit(field: &str, current_score: f64, ignored_scope: EditScope) -> Diff {
    let baseline = json!({"case": "a", "score": 0.5, field: "original"});
    let current = json!({"case": "a", "score": current_score, field: "edited"});
    let options = Options::from(build_policy(|policy| {
        policy.ignore_edits = vec![ignored_scope]
    }));
    compare_records(&[baseline], &[current], &options).unwrap()
}

#[test]
fn edit_blocks_without_a_score_delta() {
    for (field, other_scope) in [
        ("input", EditScope::Grader),
        ("expected", EditScope::Grader),
        ("grader", EditScope::Case),
    ] {
        let diff = compare_across_edit(field, 0.9, other_scope);
        assert_eq!(list_kinds(&diff), [Modified], "{field}");
        assert_eq!(diff.changes[0].score_delta, None, "{field}");
        assert_eq!(diff.scores, [], "{field}");
    }
}

#[test]
fn ignored_edit_can_be_a_loss_but_not_a_gain() {
    for (field, scope) in [
        ("input", EditScope::Case),
        ("expected", EditScope::Case),
        ("grader", EditScope::Grader),
    ] {
        assert_eq!(
            list_kinds(&compare_across_edit(field, 0.9, scope)),
            [Noted],
            "{field}"
        );
        assert_eq!(
            list_kinds(&compare_across_edit(field, 0.1, scope)),
            [ScoreRegression],
            "{field}"
        );
    }
}

#[test]
fn gain_with_a_fingerprint_on_one_side_is_noted() {
    let baseline = json!({"case": "a", "passed": false, "expected": "hard"});
    let current = json!({"case": "a", "passed": true});
    let diff = compare_records(&[baseline], &[current], &Options::default()).unwrap();
    assert_eq!(list_kinds(&diff), [Noted]);
}

#[test]
fn within_sampling_noise_needs_mixed_verdicts_and_overlapping_intervals() {
    let is_within_noise = |baseline: &str, current: &str| {
        let diff = compare_cases(
            &format!("a: {baseline}"),
            &format!("a: {current}"),
            &Policy::default(),
        );
        diff.changes[0].within_sampling_noise
    };
    assert!(is_within_noise("P P", "P F"));
    assert!(!is_within_noise("P P", "F F"));
    assert!(!is_within_noise(&"P ".repeat(20), &"P F F F ".repeat(5)));
}

#[test]
fn same_output_with_a_different_verdict_is_flagged() {
    let baseline = json!({"case": "a", "passed": true, "output": "42"});
    let current = json!({"case": "a", "passed": false, "output": "42"});
    let diff = compare_records(&[baseline], &[current], &Options::default()).unwrap();
    assert!(diff.changes[0].same_output_different_verdict);
}
