//! How the groups and cases of two runs are paired.

use evalcmp::model::{Axis, CaseKey, CheckSpec, Digest, Fingerprint, Group};
use evalcmp::{Attempt, Diff, Kind, Policy, Run, compare};

use crate::support::list_kinds;

/// The model, the name, the question and the verdict of a case.
type CaseRow<'a> = (&'a str, &'a str, &'a str, bool);

fn build_run(cases: &[CaseRow]) -> Run {
    let check = CheckSpec::new("check");
    let mut builder = Run::builder();
    for &(model, name, question, passed) in cases {
        let group =
            builder.add_group(Group::from_task("desk").with_axis(Axis::new("model", model)));
        let fingerprint =
            Fingerprint::from_parts([(Fingerprint::INPUT, Some(Digest::from_content(question)))]);
        let key = CaseKey::new(name)
            .in_group(group)
            .with_fingerprint(fingerprint);
        builder.case(key).record(&check, Attempt::verdict(passed));
    }
    builder.finish()
}

fn compare_rows(baseline: &[CaseRow], current: &[CaseRow]) -> Diff {
    compare(
        &build_run(baseline),
        &build_run(current),
        &Policy::default(),
    )
    .unwrap()
}

#[track_caller]
fn assert_single_change(diff: &Diff, expected_case_id: &str, expected_kind: Kind) {
    assert_eq!(list_kinds(diff), [expected_kind]);
    assert_eq!(diff.changes[0].case_id, expected_case_id);
}

#[test]
fn renumbered_cases_pair_by_question() {
    let diff = compare_rows(
        &[("m", "1", "a", true), ("m", "2", "b", false)],
        &[("m", "1", "b", false), ("m", "2", "a", false)],
    );
    assert_single_change(&diff, "2", Kind::Regressed);
}

#[test]
fn rename_with_a_shared_fingerprint_is_not_a_gain() {
    let diff = compare_rows(
        &[("m", "keep", "q", true), ("m", "old", "q", false)],
        &[("m", "keep", "q", true), ("m", "new", "q", true)],
    );
    assert_single_change(&diff, "new", Kind::Noted);
}

#[test]
fn one_replaced_model_is_paired() {
    let diff = compare_rows(
        &[("a", "x", "q", true), ("b", "x", "q", true)],
        &[("c", "x", "q", false), ("a", "x", "q", true)],
    );
    assert_single_change(&diff, "c/x", Kind::Regressed);
}

#[test]
fn two_replaced_models_are_not_paired() {
    let diff = compare_rows(
        &[("a", "x", "q", true), ("b", "x", "q", true)],
        &[("c", "x", "q", true), ("d", "x", "q", true)],
    );
    assert_eq!(
        list_kinds(&diff),
        [Kind::Removed, Kind::Removed, Kind::Added, Kind::Added]
    );
}
