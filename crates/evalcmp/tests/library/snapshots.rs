//! Snapshots, and the other files that users store.

use std::assert_matches;
use std::collections::BTreeSet;

use evalcmp::model::{Case, Digest, Metric};
use evalcmp::{Comparison, Error, Options, Policy, Run, SnapshotOptions, TextRetention, compare};
use proptest::prelude::*;

use crate::support::{
    TestDirectory, build_proptest_config, generate_shuffled_runs, get_fixture_path, load_fixture,
    load_path,
};

/// The name of each snapshot in `stored/v1`, and the fixture that it was made from.
const STORED_SNAPSHOTS: [(&str, &str); 10] = [
    ("inspect", "inspect/changed-grader-model/baseline.eval"),
    ("inspect-media", "inspect/old-deflate-vs-new/current.eval"),
    ("inspect-choices", "inspect/shuffled-choices/baseline.eval"),
    ("promptfoo", "promptfoo/other-checkout/baseline.json"),
    ("junit", "junit/nextest-retries/current.xml"),
    ("protest", "protest/judge-swapped/history.jsonl"),
    ("lm-eval", "lm-eval/corpus-metric/baseline"),
    ("deepeval", "deepeval/metric-error-and-skip/baseline.json"),
    (
        "pydantic-evals",
        "pydantic-evals/evaluator-failure/current.json",
    ),
    ("evalcmp", "evalcmp/support-bot/current.jsonl"),
];

fn serialize_snapshot(run: &Run) -> String {
    let mut bytes = Vec::new();
    evalcmp::write_snapshot(run, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Saves `run` with its usage and the order of its trials, and loads it again.
fn restore_from_snapshot(run: &Run) -> Run {
    let directory = TestDirectory::new();
    let path = directory.resolve_path("snapshot.jsonl");
    let mut options = SnapshotOptions::default();
    options.with_usage = true;
    evalcmp::save_snapshot_with(run, &path, options).unwrap();
    load_path(path)
}

#[test]
fn large_snapshot_lists_every_case_in_order() {
    let names = Vec::from_iter((0..10_000).map(|index| format!("case-{index:05}")));
    let mut builder = Run::builder();
    for name in names.iter().rev() {
        builder.pass(name, "exact");
    }
    let restored = restore_from_snapshot(&builder.finish());
    assert_eq!(
        Vec::from_iter(restored.cases().iter().map(Case::name)),
        names
    );
}

proptest! {
    #![proptest_config(build_proptest_config(200))]

    #[test]
    fn snapshot_round_trips_and_ignores_record_order((run, shuffled) in generate_shuffled_runs()) {
        let run = run.build_run();
        let mut snapshot = Vec::new();
        let result = evalcmp::write_snapshot(&run, &mut snapshot);
        prop_assume!(!matches!(result, Err(Error::BaselineMostlyErrors { .. })));
        let shuffled = shuffled.build_run();
        prop_assert_eq!(serialize_snapshot(&shuffled), serialize_snapshot(&run));

        let restored = restore_from_snapshot(&shuffled);
        prop_assert_eq!(restored.cases().len(), run.cases().len());
        for case in run.cases() {
            let restored_case = find_case(&restored, &run, case);
            prop_assert_eq!(restored_case.checks(), case.checks());
        }
    }
}

/// Finds the case of `run` with the same group, name and fingerprint as `case`, which belongs to `original`.
#[track_caller]
fn find_case<'a>(run: &'a Run, original: &Run, case: &Case) -> &'a Case {
    let group = &original.groups()[case.group().index()];
    run.cases()
        .iter()
        .filter(|candidate| &run.groups()[candidate.group().index()] == group)
        .find(|candidate| {
            candidate.name() == case.name() && candidate.fingerprint() == case.fingerprint()
        })
        .unwrap()
}

fn load_with_retention(fixture: &str, retention: TextRetention) -> Run {
    let mut options = Options::default();
    options.text_retention = retention;
    options.load_run(get_fixture_path(fixture)).unwrap()
}

#[track_caller]
fn assert_equal_without_text_and_timing(actual: &Case, expected: &Case) {
    assert_eq!(actual.checks(), expected.checks());
    assert_eq!(actual.lapses(), expected.lapses());
    assert_eq!(actual.check_set(), expected.check_set());
    assert_eq!(actual.text(), None);
    for (actual, expected) in actual.trials().iter().zip(expected.trials()) {
        assert_eq!(actual.index(), expected.index());
        assert_eq!(actual.output_digest(), expected.output_digest());
        assert_eq!(
            actual.get_usage(Metric::Tokens),
            expected.get_usage(Metric::Tokens)
        );
        assert_eq!(
            actual.get_usage(Metric::Cost),
            expected.get_usage(Metric::Cost)
        );
        assert_eq!(actual.output(), None);
        assert_eq!(actual.get_usage(Metric::Duration), None);
    }
}

#[test]
fn snapshot_with_usage_omits_only_text_and_timing() {
    for (_, source) in STORED_SNAPSHOTS {
        let expected = load_with_retention(source, TextRetention::Nothing);
        let restored = restore_from_snapshot(&load_with_retention(source, TextRetention::Text));
        assert_eq!(restored.cases().len(), expected.cases().len(), "{source}");
        assert_eq!(
            restored.info().settings,
            expected.info().settings,
            "{source}"
        );
        for case in expected.cases() {
            assert_equal_without_text_and_timing(find_case(&restored, &expected, case), case);
        }
    }
}

#[test]
fn unfinished_run_is_not_saved() {
    let directory = TestDirectory::new();
    let path = directory.resolve_path("baseline.jsonl");
    let run = load_fixture("inspect/killed-no-header/current.eval");
    assert_matches!(
        evalcmp::save_snapshot(&run, &path),
        Err(Error::UnfinishedBaseline { .. })
    );
    assert!(!path.exists());
}

/// Collects the digests of the case, the check set and the grader of each check.
fn collect_fingerprints(run: &Run) -> BTreeSet<(Digest, Option<Digest>, Digest)> {
    let mut fingerprints = BTreeSet::new();
    for case in run.cases() {
        for check in case.checks() {
            fingerprints.insert((
                case.fingerprint().to_digest(),
                case.check_set(),
                check.spec().fingerprint.to_digest(),
            ));
        }
    }
    fingerprints
}

/// If this fails, a version 1 fingerprint changed, and every committed baseline would compare as `modified`.
#[test]
fn stored_snapshots_still_match_their_sources() {
    for (name, source) in STORED_SNAPSHOTS {
        let stored = load_fixture(&format!("stored/v1/{name}.jsonl"));
        let fresh = load_fixture(source);
        assert_eq!(
            collect_fingerprints(&stored),
            collect_fingerprints(&fresh.to_v1_view()),
            "{name}"
        );
        let diff = compare(&stored, &fresh, &Policy::default()).unwrap();
        assert_eq!(diff.changes, [], "{name}");
    }
}

#[test]
fn stored_policy_file_still_applies() {
    let options = Options::from_policy_file(get_fixture_path("stored/v1/evalcmp.toml")).unwrap();
    let baseline_path = get_fixture_path("evalcmp/support-bot/baseline.jsonl");
    let current_path = get_fixture_path("evalcmp/support-bot/current.jsonl");
    let diff = Comparison::from_files(baseline_path, current_path, &options)
        .unwrap()
        .into_diff();
    assert!(diff.passed());
    assert_eq!(diff.policy.accepted.len(), 3);
    assert_eq!(diff.stale_acceptances, []);
}

#[test]
fn stored_report_of_another_version_still_verifies() {
    let verified = evalcmp::verify(get_fixture_path("stored/v1/report")).unwrap();
    assert_eq!(verified.other_version.as_deref(), Some("0.0.0"));
    assert_eq!(verified.diff.unwrap().blockers().len(), 2);
}
