//! The lines below the verdict, which say what the verdict does not cover.

use evalcmp::render::{self, AnnotationLevel, View};
use evalcmp::{Diff, Gate, Policy, compare};

use crate::support::{assert_contains, build_policy, compare_cases, parse_run};

/// Asserts that `expected` is the line after the verdict in each report.
#[track_caller]
fn assert_second_line(diff: &Diff, expected: &str) {
    let view = View::from(diff);
    let terminal = evalcmp::summary(diff);
    assert_eq!(terminal.lines().nth(1).unwrap().trim(), expected);
    let markdown = render::markdown(&view);
    assert_eq!(markdown.lines().nth(2).unwrap(), format!("- {expected}"));
    let html = render::html(&view);
    assert!(
        html.contains(&format!("</h1><ul><li>{expected}</li>")),
        "{html}"
    );
    let junit = render::junit(diff);
    assert_contains(&junit, expected);
}

#[test]
fn excluded_cases_are_counted_on_a_pass() {
    let excluding = build_policy(|policy| policy.exclude = vec!["b".to_owned(), "c".to_owned()]);
    let diff = compare_cases("a: P; b: P; c: P", "a: P; b: F; c: F", &excluding);
    assert!(diff.passed());
    assert_second_line(&diff, "0 losses waived; 2 cases excluded.");
}

#[test]
fn waived_losses_are_counted_on_a_failure() {
    let baseline = "a: P; b: P; c: P";
    let current = "a: F; b: F; c: F";
    let acceptances = compare_cases(baseline, current, &Policy::default())
        .build_acceptances(&["a", "b"], &["*"], "reviewed")
        .unwrap();
    let diff = compare_cases(
        baseline,
        current,
        &build_policy(|policy| policy.accepted = acceptances),
    );
    assert!(!diff.passed());
    assert_second_line(&diff, "2 losses waived (2 accepted); 0 cases excluded.");
}

#[test]
fn waived_losses_are_counted_on_a_pass_with_low_power() {
    let diff = compare_cases(
        "a: P P",
        "a: P F",
        &build_policy(|policy| policy.gate = Gate::NoiseAware),
    );
    assert!(diff.passed());
    assert_second_line(
        &diff,
        "1 loss waived (1 consistent with noise); 0 cases excluded.",
    );
}

#[test]
fn comparison_without_exceptions_has_no_such_line() {
    assert_eq!(
        evalcmp::summary(&compare_cases("a: P", "a: P", &Policy::default()))
            .lines()
            .nth(1),
        Some("")
    );
}

#[test]
fn current_run_older_than_baseline_is_a_warning() {
    let mut baseline = parse_run("a: P");
    baseline.info_mut().time = Some("2026-03-03T12:00:00Z".to_owned());
    let mut current = parse_run("a: P");
    current.info_mut().time = Some("2026-03-01T11:00:00Z".to_owned());
    let diff = compare(&baseline, &current, &Policy::default()).unwrap();
    assert!(diff.passed());
    assert_second_line(
        &diff,
        "The current run is 2 days older than the baseline. Check for a stale file or swapped arguments.",
    );
    let annotations = render::format_annotations(&View::from(&diff), AnnotationLevel::Error);
    assert!(annotations.starts_with("::warning "), "{annotations}");
}
