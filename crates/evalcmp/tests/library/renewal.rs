//! The lines that change when a baseline is saved again from a rerun.

use std::collections::BTreeSet;

use evalcmp::findings::FailureReason;
use evalcmp::model::{CaseKey, CheckSpec, Digest, Fingerprint, Group, Metric};
use evalcmp::{Attempt, Gate, Options, Policy, Run, SnapshotOptions, compare};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{
    TestDirectory, build_policy, build_proptest_config, generate_shuffled_runs, load_fixture,
    load_path, parse_run,
};

fn serialize_snapshot(run: &Run) -> String {
    let mut bytes = Vec::new();
    evalcmp::write_snapshot(run, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn restore_run(run: &Run) -> Run {
    load_path(TestDirectory::new().write_file("baseline.jsonl", serialize_snapshot(run)))
}

/// Returns the name of each case of `baseline` whose line is not in the snapshot of `rerun`.
fn list_changed_cases(baseline: &Run, rerun: &Run) -> Vec<String> {
    let renewed_text = serialize_snapshot(rerun);
    let renewed_lines = BTreeSet::from_iter(renewed_text.lines());
    let mut names = Vec::new();
    for line in serialize_snapshot(baseline).lines() {
        let value: Value = serde_json::from_str(line).unwrap();
        if !renewed_lines.contains(line) {
            names.extend(value["case"].as_str().map(str::to_owned));
        }
    }
    names
}

/// Builds a run of one case with the id `nightly`. Each trial is a verdict, an output, and whether it was cached.
fn build_run_with_outputs(trials: &[(bool, &str, bool)]) -> Run {
    let mut builder = Run::builder();
    builder.info().id = Some("nightly".into());
    let mut case = builder.case("refund");
    for (index, &(passed, output, is_cached)) in (0..).zip(trials) {
        case.record_at(index, &"exact".into(), Attempt::verdict(passed));
        case.trial_mut(index)
            .set_output(Digest::from_content(output), None)
            .set_usage(Metric::Tokens, output.len() as f64)
            .set_cached(is_cached);
    }
    builder.finish()
}

#[test]
fn order_of_cases_and_trials_changes_no_line() {
    let baseline = parse_run("a/x: P F X; a/y: 0.2 0.4; b: P F P; c: 'up 'down; d: P P");
    let rerun = parse_run("d: P F; c: 'down 'up; b: F P P; a/x: F P X; a/y: 0.4 0.2");
    assert_eq!(list_changed_cases(&baseline, &rerun), ["d"]);
}

#[test]
fn outputs_usage_and_cache_hits_change_no_line() {
    let baseline = build_run_with_outputs(&[(true, "yes", false), (false, "no", false)]);
    let rerun = build_run_with_outputs(&[(false, "never", true), (true, "surely", true)]);
    assert_eq!(list_changed_cases(&baseline, &rerun), [""; 0]);
}

#[test]
fn added_group_case_or_grader_edit_changes_no_other_line() {
    let build_run = |cases: &[(&str, &str, &str)]| {
        let mut builder = Run::builder();
        for &(task, name, grader) in cases {
            let group = builder.add_group(Group::from_task(task));
            let part = (Fingerprint::GRADER, Some(Digest::from_content(grader)));
            let spec = CheckSpec::new("judge").with_fingerprint(Fingerprint::from_parts([part]));
            let mut case = builder.case(CaseKey::new(name).in_group(group));
            case.record(&spec, Attempt::verdict(true));
        }
        builder.finish()
    };
    let baseline = build_run(&[("faq", "b", "v1"), ("faq", "d", "v1")]);
    let rerun = build_run(&[
        ("faq", "b", "v1"),
        ("faq", "c", "v2"),
        ("faq", "d", "v3"),
        ("billing", "a", "v1"),
    ]);
    assert_eq!(list_changed_cases(&baseline, &rerun), [""; 0]);
    let diff = compare(&restore_run(&rerun), &rerun, &Policy::default()).unwrap();
    assert_eq!(diff.changes, []);
}

#[test]
fn metadata_that_differs_between_trials_changes_no_line() {
    let build_run = |request_ids: [&str; 2]| {
        let mut builder = Run::builder();
        for request_id in request_ids {
            let digest = Some(Digest::from_content(request_id));
            let fingerprint = Fingerprint::default().with_advisory_part("metadata", digest);
            let mut case = builder.case(CaseKey::new("refund").with_fingerprint(fingerprint));
            case.set_tag("request", request_id)
                .record(&"exact".into(), Attempt::verdict(true));
        }
        builder.finish()
    };
    assert_eq!(
        list_changed_cases(&build_run(["a", "b"]), &build_run(["c", "d"])),
        [""; 0]
    );
}

#[test]
fn same_run_is_told_from_a_rerun_with_equal_id_and_outcomes() {
    let run = build_run_with_outputs(&[(true, "yes", false), (false, "no", false)]);
    let rerun = build_run_with_outputs(&[(true, "yes", false), (false, "na", false)]);
    for baseline in [restore_run(&run), restore_run(&restore_run(&run))] {
        let find_reasons = |current| {
            compare(&baseline, current, &Policy::default())
                .unwrap()
                .reasons
        };
        assert!(matches!(
            find_reasons(&run)[..],
            [FailureReason::SameRun { .. }]
        ));
        assert_eq!(find_reasons(&rerun), []);
    }
}

#[test]
fn cached_repeats_still_count_once() {
    let mut trials = vec![(true, "yes", true); 12];
    trials.push((true, "surely", true));
    let baseline = build_run_with_outputs(&trials);
    let current = parse_run("refund/exact: F F F F");
    let policy = build_policy(|policy| policy.gate = Gate::NoiseAware);
    let compute_statistics = |baseline| compare(baseline, &current, &policy).unwrap().statistics;
    let restored = restore_run(&baseline);
    assert_eq!(compute_statistics(&restored), compute_statistics(&baseline));
    assert_eq!(list_changed_cases(&baseline, &restored), [""; 0]);
}

#[test]
fn deleting_any_line_is_refused() {
    let text = serialize_snapshot(&load_fixture("promptfoo/other-checkout/baseline.json"));
    let directory = TestDirectory::new();
    for line_index in 1..text.lines().count() {
        let mut lines = Vec::from_iter(text.lines());
        lines.remove(line_index);
        let path = directory.write_file("baseline.jsonl", lines.join("\n"));
        let result = evalcmp::load(path, &Policy::default());
        assert!(
            matches!(result, Err(evalcmp::Error::Load(_))),
            "{line_index}"
        );
    }
}

#[test]
fn cost_gate_in_the_policy_keeps_usage() {
    let options = Options::from(build_policy(|policy| {
        policy.max_cost_ratio = Some(1.1);
    }));
    let directory = TestDirectory::new();
    let path = directory.resolve_path("baseline.jsonl");
    let baseline = build_run_with_outputs(&[(true, "yes", false)]);
    evalcmp::save_snapshot_with(&baseline, &path, SnapshotOptions::from(&options)).unwrap();
    let current = build_run_with_outputs(&[(true, "surely", false)]);
    let diff = compare(&load_path(path), &current, &options.policy).unwrap();
    assert!(matches!(
        diff.reasons[..],
        [FailureReason::Cost {
            ratio: Some(2.0),
            ..
        }]
    ));
}

#[test]
fn stored_version_2_snapshots_still_match_their_sources() {
    for (name, source) in [
        ("inspect", "inspect/changed-grader-model/baseline.eval"),
        ("promptfoo", "promptfoo/other-checkout/baseline.json"),
        ("lm-eval", "lm-eval/corpus-metric/baseline"),
    ] {
        let stored = load_fixture(&format!("stored/v2/{name}.jsonl"));
        let fresh = load_fixture(source);
        let diff = compare(&stored, &fresh, &Policy::default()).unwrap();
        assert_eq!(diff.changes, [], "{name}");
        assert_eq!(list_changed_cases(&stored, &fresh), [""; 0], "{name}");
    }
}

proptest! {
    #![proptest_config(build_proptest_config(200))]

    #[test]
    fn sorting_the_trials_changes_no_result(
        (baseline, _) in generate_shuffled_runs(),
        (current, _) in generate_shuffled_runs(),
    ) {
        let baseline = baseline.build_run();
        let current = current.build_run();
        prop_assume!(evalcmp::write_snapshot(&baseline, std::io::sink()).is_ok());
        let restored = restore_run(&baseline);
        for gate in [Gate::Strict, Gate::NoiseAware] {
            let policy = build_policy(|policy| policy.gate = gate);
            let summarize = |baseline| {
                compare(baseline, &current, &policy).ok().map(|diff| (diff.passed(), diff.counts))
            };
            prop_assert_eq!(summarize(&restored), summarize(&baseline));
        }
    }
}
