//! `[[rename]]` rules.

use std::assert_matches;

use evalcmp::findings::PairingNote;
use evalcmp::history::HistoryFilter;
use evalcmp::model::{Axis, CaseKey, CheckSpec, Group, Lapse};
use evalcmp::policy::{NameScope, RenameRule};
use evalcmp::ranking::{RankOptions, rank};
use evalcmp::{Attempt, CompareError, Comparison, Diff, Kind, Options, Policy, Run, compare};
use serde_json::json;

use crate::support::{TestDirectory, build_policy, compare_cases, load_fixture, parse_run};

fn build_rename_policy(regex: &str, replacement: &str) -> Policy {
    build_policy(|policy| policy.renames.push(RenameRule::new(regex, replacement)))
}

fn build_hash_policy() -> Policy {
    build_rename_policy(r"@[0-9a-f]+\b", "")
}

fn list_blockers(diff: &Diff) -> Vec<String> {
    let blockers = diff.blockers().iter();
    blockers
        .map(|change| format!("{} {} / {}", change.kind, change.case_id, change.check))
        .collect()
}

#[test]
fn volatile_case_and_check_names_pair() {
    let diff = compare_cases(
        "Foo@1a/Judge@2b: P; Bar@3c/Judge@4d: P",
        "Foo@5e/Judge@6f: P; Bar@7a/Judge@8b: F",
        &build_hash_policy(),
    );
    assert_eq!(list_blockers(&diff), ["regressed Bar / Judge"]);
    assert_eq!(diff.changes.len(), 1);
}

#[test]
fn volatile_group_and_grader_names_pair() {
    let build_run = |hash: &str, has_error: bool| {
        let mut builder = Run::builder();
        let axis = Axis::new("model", format!("Bot@{hash}"));
        let group = builder.add_group(Group::from_task(format!("Suite@{hash}")).with_axis(axis));
        let grader = format!("Judge@{hash}");
        let mut case = builder.case(CaseKey::new("refund").in_group(group));
        case.record_at(0, &"exact".into(), Attempt::verdict(true));
        if has_error {
            case.record_lapse_at(0, Lapse::error("timeout").with_grader(grader));
        } else {
            let spec = CheckSpec::new("tone").with_owner(&grader);
            case.record_at(0, &spec, Attempt::verdict(true));
        }
        builder.finish()
    };
    let baseline = build_run("1a", false);
    let diff = compare(&baseline, &build_run("2b", true), &build_hash_policy()).unwrap();
    assert_eq!(list_blockers(&diff), ["unassessed refund / tone"]);
    assert_eq!(diff.notes, [PairingNote::NoFingerprints]);
}

#[test]
fn rule_applies_only_to_its_scopes() {
    let mut policy = build_hash_policy();
    policy.renames[0].scopes = vec![NameScope::Case];
    let diff = compare_cases("Foo@1a/Judge@2b: P", "Foo@3c/Judge@4d: P", &policy);
    assert_eq!(list_blockers(&diff), ["removed Foo / Judge@2b"]);
}

#[test]
fn colliding_names_cannot_offset_a_regression() {
    let policy = build_rename_policy(r"-\d", "");
    let scenarios = [
        ("a-1: P; a-2: F", "a-2: P; a-1: F", "regressed a-1 / check"),
        ("a: F; a-1: P", "a: P; a-1: F", "regressed a-1 / check"),
        ("a-1: P; a-2: F", "a-1: P", "removed a-2 / check"),
        ("a-1: P", "a-2: P; a-1: F", "removed a / check"),
        (
            "a/x-1: P; a/x-2: F",
            "a/x-1: F; a/x-2: P",
            "regressed a / x-1",
        ),
    ];
    for (baseline, current, expected) in scenarios {
        let diff = compare_cases(baseline, current, &policy);
        assert!(
            list_blockers(&diff).contains(&expected.into()),
            "{expected}"
        );
        let summary = evalcmp::summary(&diff);
        assert!(summary.contains("[[rename]]"), "{summary}");
    }
}

#[test]
fn rule_that_matches_everything_hides_nothing() {
    for replacement in ["", "name"] {
        let policy = build_rename_policy(".+", replacement);
        let diff = compare_cases("a: P; b: F", "a: F; b: P", &policy);
        assert_eq!(diff.blockers()[0].kind, Kind::Regressed);
        assert_eq!(diff.blockers()[0].case_id, "a");
    }
}

#[test]
fn rule_is_applied_once_to_raw_and_renamed_snapshots() {
    // A second application would turn `faq-1` into `faq`.
    let policy = build_rename_policy(r"-\d+$", "");
    let directory = TestDirectory::new();
    let path = directory.resolve_path("baseline.jsonl");
    for snapshot_policy in [&Policy::default(), &policy] {
        let mut baseline = parse_run("faq-1-8412: P; hours-1-77: P");
        snapshot_policy.grade(&mut baseline);
        evalcmp::save_snapshot(&baseline, &path).unwrap();
        let baseline = evalcmp::load(&path, &policy).unwrap();
        let current = parse_run("faq-1-1093: F; hours-1-5: P");
        let diff = compare(&baseline, &current, &policy).unwrap();
        assert_eq!(list_blockers(&diff), ["regressed faq-1 / check"]);
    }
}

#[test]
fn version_1_snapshot_pairs_under_a_rule() {
    let policy = build_rename_policy("^(.)", "x${1}");
    for (name, source) in [
        ("junit", "junit/nextest-retries/current.xml"),
        ("promptfoo", "promptfoo/other-checkout/baseline.json"),
        ("lm-eval", "lm-eval/corpus-metric/baseline"),
    ] {
        let stored = load_fixture(&format!("stored/v1/{name}.jsonl"));
        let diff = compare(&stored, &load_fixture(source), &policy).unwrap();
        assert_eq!(diff.changes, [], "{name}");
    }
}

#[test]
fn history_ranking_and_verification_apply_the_rules() {
    let directory = TestDirectory::new();
    let paths = [("1a", true), ("2b", false)].map(|(hash, passed)| {
        let records = [json!({"case": format!("Foo@{hash}"), "passed": passed})];
        directory.write_records(&format!("{hash}.jsonl"), &records)
    });
    let mut options = Options::from(build_hash_policy());

    let history = options.load_history(&paths, &HistoryFilter::default(), 10);
    let mut history_json = Vec::new();
    evalcmp::render::json::write_history(&history.unwrap(), &mut history_json).unwrap();
    let history_json = String::from_utf8(history_json).unwrap();
    assert!(history_json.contains(r#""Foo""#) && !history_json.contains("Foo@"));

    let runs = [parse_run("Foo@1a: P"), parse_run("Foo@2b: F")];
    let ranking = rank(&runs.each_ref(), &options.policy, &RankOptions::default());
    assert_eq!(ranking.unwrap().case_count, 1);

    for storage in [evalcmp::InputStorage::Copy, evalcmp::InputStorage::Snapshot] {
        options.input_storage = storage;
        let report_path = directory.resolve_path("report");
        let comparison = Comparison::from_files(&paths[0], &paths[1], &options).unwrap();
        comparison.write_report(&report_path).unwrap();
        let diff = evalcmp::verify(&report_path).unwrap().diff.unwrap();
        assert_eq!(diff.blockers()[0].kind, Kind::Regressed);
    }
}

#[test]
fn one_run_given_twice_is_not_stale() {
    let mut run = parse_run("Foo@1a: P");
    run.info_mut().id = Some("run-1".into());
    assert!(compare(&run, &run, &build_hash_policy()).unwrap().passed());
}

#[test]
fn invalid_rule_is_refused() {
    for (regex, replacement) in [("(a", ""), ("(a)", "$2"), ("(a)", "$1_b"), ("a", "${b}")] {
        assert_matches!(
            build_rename_policy(regex, replacement).validate(),
            Err(CompareError::InvalidRenameRule { .. })
        );
    }
    let policy = build_rename_policy(r"(?i)(?<word>\w+)\p{L}", "${1}_$word $$5");
    assert_eq!(policy.validate(), Ok(()));
}
