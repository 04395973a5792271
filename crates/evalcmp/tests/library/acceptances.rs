//! What an acceptance is bound to, and what it survives.

use evalcmp::model::{Axis, CaseKey, CheckSpec, Digest, Fingerprint, Group};
use evalcmp::{Attempt, Diff, Kind, Options, Policy, Run, compare};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Loads records in the evalcmp format.
fn load_records(records: &[Value]) -> Run {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("run.jsonl");
    let text: String = records.iter().map(|record| format!("{record}\n")).collect();
    std::fs::write(&path, text).unwrap();
    evalcmp::load(path, &Policy::default()).unwrap()
}

/// Returns a policy that accepts every blocking change between the runs.
fn accept_all(baseline: &Run, current: &Run) -> Policy {
    let mut policy = Policy::default();
    let diff = compare(baseline, current, &policy).unwrap();
    policy.accepted = diff.build_acceptances(&["*"], &[], "intended").unwrap();
    policy
}

fn list_blockers(diff: &Diff) -> Vec<&str> {
    let blockers = diff.blockers().iter();
    blockers.map(|change| change.case_id.as_str()).collect()
}

fn load_refund(passed: bool, output: &str) -> Run {
    load_records(&[json!({"case": "refund", "passed": passed, "input": "q", "output": output})])
}

#[test]
fn entry_does_not_waive_a_break_against_a_later_baseline() {
    let policy = accept_all(&load_refund(true, "one"), &load_refund(false, "two"));
    let current = load_refund(false, "four");

    let rerun = compare(&load_refund(true, "one"), &current, &policy).unwrap();
    assert!(rerun.passed());
    assert_eq!(rerun.count_waived_losses(), 1);

    let later = compare(&load_refund(true, "three"), &current, &policy).unwrap();
    assert_eq!(list_blockers(&later), ["refund"]);
    assert_eq!(later.stale_acceptances.len(), 1);
}

#[test]
fn entry_does_not_apply_to_a_later_baseline_with_equal_results() {
    let build_baseline = |time: &str| {
        let mut run = Run::builder().pass("refund", "exact").finish();
        run.info_mut().time = Some(time.to_owned());
        run
    };
    let current = Run::builder().fail("refund", "exact").finish();
    let policy = accept_all(&build_baseline("2026-01-05T10:00:00"), &current);
    let later = compare(&build_baseline("2026-02-05T10:00:00"), &current, &policy).unwrap();
    assert_eq!(list_blockers(&later), ["refund"]);
}

#[test]
fn entry_applies_to_a_snapshot_of_its_baseline() {
    let baseline = load_refund(true, "one");
    let current = load_refund(false, "two");
    let policy = accept_all(&baseline, &current);
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("baseline.jsonl");
    evalcmp::save_snapshot(&baseline, &path).unwrap();
    let snapshot = evalcmp::load(&path, &policy).unwrap();
    assert!(compare(&snapshot, &current, &policy).unwrap().passed());
}

/// One attempt for each score. It passes at 0.5, and a negative score is an error.
fn load_judged(input: &str, scores: &[f64]) -> Run {
    let mut records = vec![json!({"case": "steady", "passed": true})];
    for &score in scores {
        records.push(if score < 0.0 {
            json!({"case": "a", "check": "judge", "input": input, "error": "timeout"})
        } else {
            json!({"case": "a", "check": "judge", "input": input, "passed": score >= 0.5, "score": score})
        });
    }
    load_records(&records)
}

#[test]
fn accepted_edit_survives_reruns_of_both_sides() {
    let baseline = load_judged("Refund?", &[0.85, 0.86, 0.84]);
    let policy = accept_all(&baseline, &load_judged("Hi! Refund?", &[0.88, 0.87, 0.89]));
    let new_baseline = load_judged("Refund?", &[0.8, 0.9, 0.8]);
    for scores in [[0.87, 0.87, 0.88], [0.9, 0.4, 0.9]] {
        let diff = compare(&new_baseline, &load_judged("Hi! Refund?", &scores), &policy).unwrap();
        assert!(diff.passed(), "{scores:?}");
        assert_eq!(diff.changes[0].kind, Kind::Modified);
    }
}

#[test]
fn accepted_edit_does_not_waive_errors_or_a_total_failure() {
    let baseline = load_judged("Refund?", &[0.85, 0.86]);
    let policy = accept_all(&baseline, &load_judged("Hi! Refund?", &[0.88, 0.87]));
    for scores in [[0.1, 0.2], [0.9, -1.0], [-1.0, -1.0]] {
        let diff = compare(&baseline, &load_judged("Hi! Refund?", &scores), &policy).unwrap();
        assert_eq!(list_blockers(&diff), ["a"], "{scores:?}");
    }
}

/// One case, `refund`, for each provider.
fn build_provider_run(verdicts: &[(&str, bool)]) -> Run {
    let mut builder = Run::builder();
    for &(provider, passed) in verdicts {
        let group = builder.add_group(Group::default().with_axis(Axis::new("provider", provider)));
        let mut case = builder.case(CaseKey::new("refund").in_group(group));
        case.record(&CheckSpec::new("exact"), Attempt::verdict(passed));
    }
    builder.finish()
}

#[test]
fn entry_survives_an_added_group() {
    let baseline = build_provider_run(&[("small", true)]);
    let policy = accept_all(&baseline, &build_provider_run(&[("small", false)]));
    let current = build_provider_run(&[("small", false), ("large", true)]);
    let diff = compare(&baseline, &current, &policy).unwrap();
    assert_eq!(diff.changes[0].case_id, "small/refund");
    assert!(diff.passed());
}

#[test]
fn entry_does_not_apply_to_the_same_case_of_another_group() {
    let baseline = build_provider_run(&[("small", true), ("large", true)]);
    let policy = accept_all(
        &baseline,
        &build_provider_run(&[("small", false), ("large", true)]),
    );
    let current = build_provider_run(&[("small", false), ("large", false)]);
    let diff = compare(&baseline, &current, &policy).unwrap();
    assert_eq!(list_blockers(&diff), ["large/refund"]);
}

#[test]
fn cases_with_one_name_are_accepted_one_after_the_other() {
    let load_faq = |first: bool, second: bool| {
        load_records(&[
            json!({"case": "faq", "input": "hours?", "passed": first}),
            json!({"case": "faq", "input": "price?", "passed": second}),
        ])
    };
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("evalcmp.toml");
    let baseline = load_faq(true, true);
    let mut policy = Policy::default();
    for current in [load_faq(false, true), load_faq(false, false)] {
        let diff = compare(&baseline, &current, &policy).unwrap();
        assert_eq!(list_blockers(&diff), ["faq"]);
        let entries = diff.build_acceptances(&["faq"], &[], "intended").unwrap();
        evalcmp::record_acceptances(&path, entries.to_vec()).unwrap();
        policy = Options::from_policy_file(&path).unwrap().policy;
        assert!(compare(&baseline, &current, &policy).unwrap().passed());
    }
}

#[test]
fn several_patterns_select_their_union_and_each_must_match() {
    let build_run = |passed: bool| {
        let mut builder = Run::builder();
        for case in ["a", "b", "c"] {
            for check in ["x", "y", "z"] {
                builder.record(case, check, Attempt::verdict(passed));
            }
        }
        builder.finish()
    };
    let diff = compare(&build_run(true), &build_run(false), &Policy::default()).unwrap();
    let entries = diff
        .build_acceptances(&["a", "c"], &["x", "y"], "intended")
        .unwrap();
    let names: Vec<_> = entries
        .iter()
        .map(|entry| format!("{}/{}", entry.case, entry.check))
        .collect();
    assert_eq!(names, ["a/x", "a/y", "c/x", "c/y"]);
    assert!(
        diff.build_acceptances(&["a", "typo"], &[], "intended")
            .is_err()
    );
}

#[test]
fn entry_from_version_0_1_applies_after_new_fingerprint_parts_and_names() {
    let build_run = |passed: bool| {
        let fingerprint = Fingerprint::from_parts([("input", Some(Digest::from_content("q")))])
            .with_added_part("setup", Some(Digest::from_content("make")));
        let mut builder = Run::builder();
        let mut case = builder.case(CaseKey::new("refund (turn 1)").with_fingerprint(fingerprint));
        case.set_v1_name("refund");
        case.record(&CheckSpec::new("correct"), Attempt::verdict(passed));
        builder.finish()
    };
    // Version 0.1 wrote this entry for `{"case": "refund", "check": "correct", "input": "q"}`.
    let entry = r#"
        [[accept]]
        case = "refund"
        check = "correct"
        kind = "regressed"
        reason = "intended"
        fingerprint = "72637d7911c09ae2"
        passed = 0
        assessed = 1
        graded = 1
        attempts = 1
    "#;
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("evalcmp.toml");
    std::fs::write(&path, entry).unwrap();
    let policy = Options::from_policy_file(&path).unwrap().policy;
    assert!(
        compare(&build_run(true), &build_run(false), &policy)
            .unwrap()
            .passed()
    );
}
