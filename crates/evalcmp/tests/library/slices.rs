//! Tags, slices, and the lines that say which slice fell.

use evalcmp::findings::gates::Manifest;
use evalcmp::findings::summary::Slice;
use evalcmp::findings::{ComparisonWarning, FailureReason, Waiver};
use evalcmp::model::CheckSpec;
use evalcmp::render::{TextStyle, View};
use evalcmp::{
    Comparison, Diff, Extras, Gate, Options, Policy, Run, compare, compare_with, render,
};
use serde_json::{Value, json};

use crate::support::{TestDirectory, assert_contains, build_policy, load_fixture, parse_attempt};

const TOPICS: [&str; 3] = ["billing", "refunds", "warranty"];

/// Builds 30 cases. `describe_case` returns the tags as `key=value`, and the attempts as `check: P F; other: 0.5`.
fn build_run(describe_case: impl Fn(usize) -> [String; 2]) -> Run {
    let mut builder = Run::builder();
    for case_index in 0..30 {
        let [tags, checks] = describe_case(case_index);
        let name = format!("q{case_index}");
        let mut case = builder.case(name.as_str());
        for (key, value) in tags.split(' ').filter_map(|tag| tag.split_once('=')) {
            case.set_tag(key, value);
        }
        for (check, symbols) in checks
            .split("; ")
            .filter_map(|check| check.split_once(": "))
        {
            for symbol in symbols.split(' ') {
                case.record(&CheckSpec::new(check), parse_attempt(symbol));
            }
        }
    }
    builder.finish()
}

/// Builds a run in which the cases of each of [`TOPICS`] have the same attempts.
fn build_topic_run(checks_by_topic: [&str; 3]) -> Run {
    build_run(|index| {
        [
            format!("topic={}", TOPICS[index % 3]),
            checks_by_topic[index % 3].to_owned(),
        ]
    })
}

fn build_tagged_run(get_tags: impl Fn(usize) -> String) -> Run {
    build_run(|index| [get_tags(index), "exact: P".to_owned()])
}

fn build_noise_policy() -> Policy {
    build_policy(|policy| policy.gate = Gate::NoiseAware)
}

fn build_where_policy(conditions: &[&str]) -> Policy {
    build_policy(|policy| {
        policy.tag_conditions = conditions.iter().map(ToString::to_string).collect()
    })
}

fn format_text(diff: &Diff) -> String {
    render::text(&View::from(diff), TextStyle::default())
}

#[track_caller]
fn assert_first_line(diff: &Diff, expected: &str) {
    let text = format_text(diff);
    let first_line = text.lines().next().unwrap();
    assert_eq!(first_line.trim_start_matches(['✓', '✗', ' ']), expected);
}

fn list_slice_ids(diff: &Diff, is_listed: fn(&&Slice) -> bool) -> Vec<String> {
    diff.slices
        .iter()
        .filter(is_listed)
        .map(|slice| slice.id.to_string())
        .collect()
}

fn list_causes(diff: &Diff) -> Vec<String> {
    list_slice_ids(diff, |slice| slice.status.is_cause())
}

#[test]
fn inspect_logs_name_the_fallen_topic() {
    let baseline = load_fixture("inspect/one-topic-fell/baseline.eval");
    let current = load_fixture("inspect/one-topic-fell/current.eval");
    for policy in [Policy::default(), build_noise_policy()] {
        let diff = compare(&baseline, &current, &policy).unwrap();
        assert_eq!(list_causes(&diff), ["topic = warranty"]);
        assert_contains(
            format_text(&diff).lines().next().unwrap(),
            "; the other 5 topics are within noise",
        );
    }
}

#[test]
fn fallen_slice_is_one_finding() {
    let baseline = build_topic_run(["exact: P F", "exact: P P", "exact: P P"]);
    let current = build_topic_run(["exact: F P", "exact: P P", "exact: F P"]);
    let diff = compare(&baseline, &current, &build_noise_policy()).unwrap();
    assert_first_line(
        &diff,
        "Gate failed: topic = warranty fell from 100% to 50%; the other 2 topics are within noise",
    );
    assert_eq!(diff.reasons, [FailureReason::BeyondNoise]);
    assert_eq!(diff.changes.len(), 10);
    assert!(
        diff.changes
            .iter()
            .all(|change| change.losses[0].waiver == Some(Waiver::Noise))
    );

    let document: Value = serde_json::from_str(&render::json::diff(&diff)).unwrap();
    let slice = &document["slices"][0];
    assert_eq!(
        [&slice["key"], &slice["value"], &slice["case_count"]],
        [&json!("topic"), &json!("warranty"), &json!(10)]
    );
    assert_eq!(slice["pass_rate"]["delta"], -0.5);
    assert_eq!(slice["significant"], true);
    assert_eq!(document["slices"][1]["significant"], false);
}

#[test]
fn strict_gate_names_the_slice_and_blocks_every_row() {
    let baseline = build_topic_run(["exact: P"; 3]);
    let current = build_topic_run(["exact: P", "exact: P", "exact: F"]);
    let diff = compare(&baseline, &current, &Policy::default()).unwrap();
    assert_first_line(
        &diff,
        "Gate failed: 10 blocking changes; topic = warranty fell from 100% to 0%; the other 2 topics are within noise",
    );
}

#[test]
fn uniform_drop_is_broad_and_names_no_slice() {
    let diff = compare(
        &build_topic_run(["exact: P P"; 3]),
        &build_topic_run(["exact: P F"; 3]),
        &build_noise_policy(),
    );
    let diff = diff.unwrap();
    assert_first_line(
        &diff,
        "Gate failed: the suite as a whole fell from 100% to 50%",
    );
    assert_eq!(list_causes(&diff), [""; 0]);
}

#[test]
fn fallen_check_is_named() {
    let baseline = build_topic_run(["exact: P P; tone: P P"; 3]);
    let current = build_topic_run(["exact: P P; tone: P F"; 3]);
    let diff = compare(&baseline, &current, &build_noise_policy()).unwrap();
    assert_first_line(
        &diff,
        "Gate failed: check = tone fell from 100% to 50%; the other check is within noise",
    );
}

#[test]
fn fallen_score_is_quoted_with_an_interval() {
    let baseline = build_topic_run(["judge: 0.8"; 3]);
    let current = build_run(|index| {
        let score = if index % 3 == 2 {
            [0.2, 0.4][index % 2]
        } else {
            0.8
        };
        [
            format!("topic={}", TOPICS[index % 3]),
            format!("judge: {score}"),
        ]
    });
    let diff = compare(&baseline, &current, &build_noise_policy()).unwrap();
    assert_contains(
        &format_text(&diff),
        "topic = warranty fell from 0.8 to 0.3 in the score judge;",
    );
    // The mean -0.5 has the standard error 1/30, and t(9) is 2.262157.
    let interval = diff.slices[0].figures.scores[0].change.interval_95.unwrap();
    assert!((interval.lower + 0.575405).abs() < 1e-6, "{interval:?}");
}

#[test]
fn only_the_named_row_blocks() {
    let build_side = |first: &str, second: &str| {
        build_run(|index| {
            [
                String::new(),
                format!(
                    "exact: {}",
                    [first, second].get(index).unwrap_or(&"P P P P P P")
                ),
            ]
        })
    };
    let baseline = build_side("P P P P P P", "P P P P P P");
    let current = build_side("F F F F F F", "P P P P P F");
    let diff = compare(&baseline, &current, &build_noise_policy()).unwrap();
    assert_first_line(&diff, "Gate failed: q0/exact fell from 6/6 to 0/6");
    assert_eq!(diff.blockers().len(), 1);
    assert_contains(&format_text(&diff), "consistent with noise");
}

#[test]
fn pass_states_what_it_could_detect() {
    let run = build_topic_run(["exact: P P"; 3]);
    let diff = compare(&run, &run, &build_noise_policy()).unwrap();
    assert_first_line(&diff, "Gate passed: no blocking change in 30 checks");
    assert_contains(
        &format_text(&diff),
        "a drop of 10.8 points or more; 8 attempts would find one broken case.",
    );

    let policy = build_policy(|policy| {
        policy.gate = Gate::NoiseAware;
        policy.require_power = true;
    });
    assert_eq!(
        compare(&run, &run, &policy).unwrap().reasons,
        [FailureReason::ThinEvidence]
    );
}

#[test]
fn default_keys_are_stable_and_repeat_values() {
    let build_side = |seed: usize| {
        build_tagged_run(|index| {
            let flag = if index < 5 { "slow=true" } else { "" };
            format!(
                "parity={} id={index} suite=all seed={} {flag}",
                index % 2,
                (index + seed) % 2
            )
        })
    };
    let diff = compare(&build_side(0), &build_side(1), &Policy::default()).unwrap();
    assert_eq!(
        list_slice_ids(&diff, |_| true),
        ["parity = 0", "parity = 1", "slow = true"]
    );
}

#[test]
fn by_chooses_the_keys_and_warns_of_an_unknown_one() {
    let run = build_tagged_run(|index| format!("parity={} id={index}", index % 2));
    let policy = build_policy(|policy| policy.slice_keys = vec!["id".into(), "topc".into()]);
    let diff = compare(&run, &run, &policy).unwrap();
    assert_eq!(diff.slices.len(), 30);
    assert!(
        diff.warnings
            .contains(&ComparisonWarning::UnmatchedSliceKeys(vec!["topc".into()]))
    );
}

#[test]
fn tags_of_one_run_apply_to_both() {
    let tagged = build_topic_run(["exact: P"; 3]);
    let untagged = build_tagged_run(|_| String::new());
    for (baseline, current) in [(&tagged, &untagged), (&untagged, &tagged)] {
        let diff = compare(baseline, current, &build_where_policy(&["topic!=billing"])).unwrap();
        assert_eq!(diff.excluded_case_count, 10);
        assert_eq!(
            list_slice_ids(&diff, |_| true),
            ["topic = refunds", "topic = warranty"]
        );
    }
}

#[test]
fn where_keeps_and_excludes_tag_values() {
    let run = build_tagged_run(|index| format!("topic={} parity={}", TOPICS[index % 3], index % 2));
    let count_excluded = |conditions: &[&str]| {
        compare(&run, &run, &build_where_policy(conditions))
            .unwrap()
            .excluded_case_count
    };
    assert_eq!(count_excluded(&["topic=billing"]), 20);
    assert_eq!(count_excluded(&["topic=billing", "topic = refunds"]), 10);
    assert_eq!(count_excluded(&["topic!=billing", "parity=0"]), 20);
    assert_eq!(count_excluded(&["topic!=unknown"]), 0);
    for conditions in [["topic"], ["=billing"], ["topic=unknown"]] {
        assert!(
            compare(&run, &run, &build_where_policy(&conditions)).is_err(),
            "{conditions:?}"
        );
    }
}

#[test]
fn retagging_a_case_does_not_hide_its_regression() {
    let baseline = build_topic_run(["exact: P"; 3]);
    let current = build_run(|index| match index {
        1 => ["topic=billing".into(), "exact: F".into()],
        _ => [format!("topic={}", TOPICS[index % 3]), "exact: P".into()],
    });
    let diff = compare(
        &baseline,
        &current,
        &build_where_policy(&["topic!=billing"]),
    )
    .unwrap();
    assert_eq!(diff.blockers().len(), 1);
}

#[test]
fn manifest_tags_replace_recorded_tags() {
    let run = build_topic_run(["exact: P"; 3]);
    let manifest: Manifest = serde_json::from_value(json!({"cases": [
        {"match": "q?", "source": "manual", "tags": {"topic": "legal"}},
        {"match": "q1?", "source": "manual", "tags": ["slow"]},
    ]}))
    .unwrap();
    let mut extras = Extras::default();
    extras.manifest = Some(&manifest);
    let diff = compare_with(&run, &run, &build_where_policy(&["slow!=true"]), extras).unwrap();
    assert_eq!(diff.excluded_case_count, 10);
    let legal = diff
        .slices
        .iter()
        .find(|slice| slice.id.value == "legal")
        .unwrap();
    assert_eq!(legal.figures.case_count, 10);
}

#[test]
fn manifest_tags_are_redacted() {
    let token = format!("sk-proj-{}", "a1B2c3D4".repeat(5));
    let directory = TestDirectory::new();
    let manifest = json!({
        "schema_version": "evalarc.case-manifest.v1",
        "cases": [{"match": "a*", "source": "manual", "tags": {"account": token}}],
    });
    let mut options = Options::default();
    options.cases = Some(directory.write_file("cases.json", manifest.to_string()));
    let records = ["a1", "a2", "b"].map(|case| json!({"case": case, "passed": true}));
    let path = directory.write_records("run.jsonl", &records);
    let comparison = Comparison::from_files(path.as_path(), path.as_path(), &options).unwrap();
    assert_eq!(
        list_slice_ids(comparison.diff(), |_| true),
        ["account = ***"]
    );
}

#[test]
fn broken_cases_are_named_beside_a_judge() {
    let build_side = |broken_count: usize| {
        build_run(|index| {
            let checks = if index < broken_count {
                "rule: F F F F F F; judge: F0.3 F0.2 F0.4 F0.3 F0.2 F0.3"
            } else {
                "rule: P P P P P P; judge: P0.9 P0.8 P0.7 P0.9 P0.8 P0.9"
            };
            [String::new(), checks.to_owned()]
        })
    };
    let diff = compare(&build_side(0), &build_side(3), &build_noise_policy()).unwrap();
    assert_first_line(&diff, "Gate failed: 3 cases fell beyond noise: q0, q1, q2");
    assert_eq!(diff.blockers().len(), 6);
}

#[test]
fn strict_gate_suggests_accepting_the_slice_that_fell() {
    let baseline = build_topic_run(["exact: P P P P"; 3]);
    let current = build_topic_run(["exact: P P P P", "exact: P P P P", "exact: F F F F"]);
    let summary = evalcmp::summary(&compare(&baseline, &current, &Policy::default()).unwrap());
    assert_contains(&summary, "--where 'topic=warranty' --reason TEXT");
}

#[test]
fn next_step_names_the_worst_case() {
    let build_checks = |checks: &str| [String::new(), checks.to_owned()];
    let baseline = build_run(|_| build_checks("exact: P P P P"));
    let current = build_run(|case_index| match case_index {
        1 => build_checks("exact: P P P F"),
        2 => build_checks("exact: P F F F"),
        _ => build_checks("exact: P P P P"),
    });
    let summary = evalcmp::summary(&compare(&baseline, &current, &Policy::default()).unwrap());
    assert_contains(&summary, "--case q2 --reason TEXT");
}

#[test]
fn only_check_with_a_verdict_or_a_score_is_not_named_as_a_cause() {
    let [baseline, current] = [0, 1].map(|parity| {
        build_run(|case_index| {
            let checks = ["exact: P; recall: 0.9", "exact: F; recall: 0.5"];
            [String::new(), checks[(case_index + parity) % 2].to_owned()]
        })
    });
    let summary = evalcmp::summary(&compare(&baseline, &current, &Policy::default()).unwrap());
    assert_contains(&summary, "15 regressed, 15 score regressions");
    assert!(!summary.contains("rows are of the check"), "{summary}");
}
