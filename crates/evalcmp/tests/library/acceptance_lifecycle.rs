//! Building acceptances, recording them in a policy file, and their expiry.

use std::path::Path;
use std::{assert_matches, fs};

use evalcmp::policy::Acceptance;
use evalcmp::{CompareError, Diff, Kind, Options, Policy};
use serde_json::json;

use crate::support::{
    TestDirectory, assert_contains, build_policy, compare_cases, compare_records, list_kinds,
};

fn accept_all(diff: &Diff, reason: &str) -> Vec<Acceptance> {
    diff.build_acceptances(&["*"], &[], reason).unwrap()
}

#[test]
fn acceptance_holds_until_the_result_gets_worse() {
    for (baseline, accepted, not_worse, worse) in [
        ("a: P P P", "a: P P F", "a: F P P", "a: P F F"),
        ("a: 0.9", "a: 0.6", "a: 0.7", "a: 0.59"),
        ("a: P P P", "a: P P", "a: P P", "a: P"),
        ("a: 'a", "a: 'b", "a: 'b", "a: 'c"),
        ("a: P P P", "a: P P F", "a: P P F", "a: P P F E"),
    ] {
        let acceptances = accept_all(
            &compare_cases(baseline, accepted, &Policy::default()),
            "intended",
        );
        let policy = build_policy(|policy| policy.accepted = acceptances);

        let waived = compare_cases(baseline, not_worse, &policy);
        assert!(waived.passed(), "{not_worse}");
        assert!(waived.changes[0].kind.is_loss(), "{not_worse}");
        assert_contains(&evalcmp::summary(&waived), "accepted: intended");

        let expired = compare_cases(baseline, worse, &policy);
        assert!(!expired.passed(), "{worse}");
        assert_eq!(expired.stale_acceptances.len(), 1, "{worse}");
    }
}

#[test]
fn accepted_edit_expires_on_another_edit_or_a_failure() {
    let compare_edit = |expected: &str, passed: bool, options: &Options| {
        let baseline = json!({"case": "a", "passed": false, "expected": "4"});
        let current = json!({"case": "a", "passed": passed, "expected": expected});
        compare_records(&[baseline], &[current], options).unwrap()
    };
    let mut options = Options::default();
    options.policy.accepted = accept_all(&compare_edit("four", true, &options), "spelled out");

    let waived = compare_edit("four", true, &options);
    assert!(waived.passed());
    assert_eq!(list_kinds(&waived), [Kind::Modified]);
    assert!(!compare_edit("any", true, &options).passed());
    assert!(!compare_edit("four", false, &options).passed());
}

#[test]
fn acceptance_needs_a_blocking_match_and_a_reason() {
    let diff = compare_cases("a: P", "a: F", &Policy::default());
    assert_matches!(
        diff.build_acceptances(&["b"], &[], "intended"),
        Err(CompareError::NoBlockingMatch { .. })
    );
    assert_matches!(
        diff.build_acceptances(&["a"], &[], " "),
        Err(CompareError::BlankAcceptanceReason)
    );
}

/// Accepts the change from `a: P P P` to `current`, and returns the new text of the policy file.
fn record_acceptance(path: &Path, current: &str, reason: &str) -> String {
    let diff = compare_cases("a: P P P", current, &Policy::default());
    evalcmp::record_acceptances(path, accept_all(&diff, reason)).unwrap();
    fs::read_to_string(path).unwrap()
}

#[test]
fn recording_keeps_comments_and_replaces_an_existing_entry() {
    let original = "# Team policy\r\nscore-drop = 0.1 # graders are coarse\r\n\r\n[[check]]\r\nmatch = 'tone'\r\n\r\n# the end\r\n";
    let directory = TestDirectory::new();
    let path = directory.write_file("evalcmp.toml", original);
    let with_entry = record_acceptance(&path, "a: P P F", "first");
    assert!(with_entry.starts_with(original), "{with_entry}");

    fs::write(
        &path,
        with_entry.replace("[[accept]]", "# ask billing\r\n[[accept]]"),
    )
    .unwrap();
    let updated = record_acceptance(&path, "a: P F F", "a \"quoted\"\nreason");
    assert!(updated.starts_with(original), "{updated}");
    assert_contains(&updated, "# ask billing");
    assert_eq!(updated.matches("[[accept]]").count(), 1, "{updated}");

    let policy = Options::from_policy_file(&path).unwrap().policy;
    assert!(compare_cases("a: P P P", "a: P F F", &policy).passed());
}
