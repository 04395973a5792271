//! Inspect and pydantic-evals behaviour that a scenario's `expect.json` cannot express.

use std::fs;
use std::path::Path;

use evalcmp::{Diff, Kind, Policy, Run, compare};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{get_fixture_path, load_fixture};

/// Two samples, of which `refund` (index 1) fails a model-graded scorer.
const GRADED_LOG: &str = "inspect/rescored-by-other-grader/baseline.json";
const CUSTOM_SCORER_LOG: &str = "inspect/grader-in-own-scorer/baseline.json";
const PYDANTIC_REPORT: &str = "pydantic-evals/metadata-key-edited/baseline.json";

fn read_edited(original: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut document =
        serde_json::from_slice(&fs::read(get_fixture_path(original)).unwrap()).unwrap();
    edit(&mut document);
    document.to_string()
}

fn load_path(path: &Path) -> Run {
    evalcmp::load(path, &Policy::default()).unwrap()
}

fn load_edited(original: &str, edit: impl FnOnce(&mut Value)) -> Run {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("edited.json");
    fs::write(&path, read_edited(original, edit)).unwrap();
    load_path(&path)
}

fn compare_runs(baseline: &Run, current: &Run) -> Diff {
    compare(baseline, current, &Policy::default()).unwrap()
}

fn list_kinds(baseline: &Run, current: &Run) -> Vec<Kind> {
    let diff = compare_runs(baseline, current);
    diff.changes.iter().map(|change| change.kind).collect()
}

/// Compares two edits of `GRADED_LOG`. In the current one, `refund` also passes.
fn list_kinds_with_gain(
    edit: impl Fn(&mut Value, Value),
    baseline: Value,
    current: Value,
) -> Vec<Kind> {
    let baseline = load_edited(GRADED_LOG, |log| edit(log, baseline));
    let current = load_edited(GRADED_LOG, |log| {
        log["samples"][1]["scores"]["model_graded_qa"]["value"] = json!("C");
        edit(log, current);
    });
    list_kinds(&baseline, &current)
}

fn list_kinds_for_sample_field(name: &str, baseline: Value, current: Value) -> Vec<Kind> {
    list_kinds_with_gain(
        |log, value| log["samples"][1][name] = value,
        baseline,
        current,
    )
}

fn list_kinds_for_option(name: &str, baseline: Value, current: Value) -> Vec<Kind> {
    list_kinds_with_gain(
        |log, value| log["eval"]["scorers"][0]["options"][name] = value,
        baseline,
        current,
    )
}

#[test]
fn unknown_sample_field_is_part_of_the_case() {
    assert_eq!(
        list_kinds_for_sample_field("rubric", Value::Null, json!("any")),
        [Kind::Modified]
    );
}

#[test]
fn empty_or_volatile_sample_field_is_not_an_edit() {
    assert_eq!(
        list_kinds_for_sample_field("rubric", Value::Null, json!([])),
        [Kind::Improved]
    );
    assert_eq!(
        list_kinds_for_sample_field("turn_count", json!(1), json!(4)),
        [Kind::Improved]
    );
}

#[test]
fn image_detail_is_part_of_the_case() {
    let build_input = |detail| json!([{"role": "user", "content": [{"type": "image", "image": "data:,a", "detail": detail}]}]);
    assert_eq!(
        list_kinds_for_sample_field("input", build_input("low"), build_input("high")),
        [Kind::Modified]
    );
}

#[test]
fn setup_script_is_identified_by_its_file_name() {
    let baseline = json!("/ci/1/setup.sh");
    assert_eq!(
        list_kinds_for_sample_field("setup", baseline.clone(), json!("/ci/2/setup.sh")),
        [Kind::Noted]
    );
    assert_eq!(
        list_kinds_for_sample_field("setup", baseline, json!("/ci/1/other.sh")),
        [Kind::Modified]
    );
}

#[test]
fn edit_at_the_end_of_large_metadata_is_seen() {
    let build_metadata = |key| json!({"rows": vec![0; 200_000], "solution": key});
    assert_eq!(
        list_kinds_for_sample_field("metadata", build_metadata("a"), build_metadata("a")),
        [Kind::Improved]
    );
    assert_eq!(
        list_kinds_for_sample_field("metadata", build_metadata("a"), build_metadata("b")),
        [Kind::Noted]
    );
}

#[test]
fn gain_behind_a_template_file_is_noted() {
    assert_eq!(
        list_kinds_for_option("template", json!("grader.txt"), json!("grader.txt")),
        [Kind::Noted]
    );
}

#[test]
fn another_template_file_is_an_edit() {
    assert_eq!(
        list_kinds_for_option(
            "template",
            json!("/ci/strict.txt"),
            json!("/ci/lenient.txt")
        ),
        [Kind::Modified; 2]
    );
}

#[test]
fn gain_across_a_scorer_timeout_is_noted() {
    assert_eq!(
        list_kinds_for_option("timeout", json!(5), json!(60)),
        [Kind::Noted]
    );
}

#[test]
fn scorer_metadata_is_part_of_the_grader() {
    let edit = |log: &mut Value, value| log["eval"]["scorers"][0]["metadata"] = value;
    assert_eq!(
        list_kinds_with_gain(edit, json!({}), json!({"revision": 2})),
        [Kind::Modified; 2]
    );
}

#[test]
fn custom_scorer_uses_every_role_in_a_log_without_events() {
    let load_with_grader = |model: &str| {
        load_edited(CUSTOM_SCORER_LOG, |log| {
            log["eval"]["model_roles"]["grader"]["model"] = json!(model);
            for sample in log["samples"].as_array_mut().unwrap() {
                sample["events"] = json!([]);
            }
        })
    };
    assert_eq!(
        list_kinds(&load_with_grader("strict"), &load_with_grader("lenient")),
        [Kind::Modified; 2]
    );
}

#[test]
fn step_events_attribute_a_model_call_to_its_scorer() {
    let load_with_judge = |model: &str| {
        load_edited(CUSTOM_SCORER_LOG, |log| {
            log["samples"][0]["events"] = json!([
                {"event": "step", "action": "begin", "type": "scorer", "name": "helpful"},
                {"event": "model", "model": model},
                {"event": "step", "action": "end", "type": "scorer", "name": "helpful"},
                {"event": "future", "id": 7, "model": {}},
            ]);
        })
    };
    assert_eq!(
        list_kinds(&load_with_judge("strict"), &load_with_judge("lenient")),
        [Kind::Modified; 2]
    );
}

#[test]
fn placeholder_for_a_missing_grade_is_an_error() {
    let current = load_edited(GRADED_LOG, |log| {
        log["samples"][0]["scores"]["model_graded_qa"] =
            json!({"value": "I", "explanation": "Grade not found in model output: ?"});
    });
    assert_eq!(
        list_kinds(&load_fixture(GRADED_LOG), &current),
        [Kind::Unassessed]
    );
}

#[test]
fn logs_of_different_eval_sets_are_not_a_sweep() {
    let directory = TempDir::new().unwrap();
    for temperature in [0, 1] {
        let log = read_edited(GRADED_LOG, |log| {
            log["eval"]["model_generate_config"]["temperature"] = json!(temperature);
            log["eval"]["run_id"] = json!(format!("run-{temperature}"));
            log["eval"]["task_id"] = json!(format!("task-{temperature}"));
        });
        fs::write(directory.path().join(format!("{temperature}.json")), log).unwrap();
    }
    let error = evalcmp::load(directory.path(), &Policy::default()).unwrap_err();
    assert!(error.to_string().contains("several runs"), "{error}");
}

#[test]
fn settings_and_groups_hold_no_free_text() {
    for path in [
        "inspect/eval-set-free-text/baseline",
        "inspect/eval-set-free-text/baseline.v1.jsonl",
    ] {
        let run = load_fixture(path);
        let stored = format!("{:?} {:?}", run.info().settings, run.groups());
        for text in ["Answer as", "Example Shop"] {
            assert!(!stored.contains(text), "{path}: {stored}");
        }
        assert!(stored.contains("language=en"), "{path}: {stored}");
        assert_eq!(run.info().settings["temperature"], "0.5");
    }
}

#[test]
fn v1_snapshot_pairs_groups_with_free_text_arguments() {
    let baseline = load_fixture("inspect/eval-set-free-text/baseline.v1.jsonl");
    let current = load_fixture("inspect/eval-set-free-text/current");
    assert_eq!(list_kinds(&baseline, &current), [Kind::Regressed; 2]);
    assert_eq!(
        baseline.info().settings["system_message"],
        current.info().settings["system_message"]
    );
}

#[test]
fn v1_snapshot_gets_the_direction_of_perplexity() {
    let baseline = load_fixture("inspect/perplexity-worse/baseline.v1.jsonl");
    let current = load_fixture("inspect/perplexity-worse/current.json");
    assert_eq!(list_kinds(&baseline, &current), [Kind::ScoreRegression; 2]);
}

#[test]
fn v1_snapshot_labels_with_a_decimal_comma_become_scores() {
    let mut policy = Policy::default();
    policy.threshold = Some(0.5);
    let [baseline, current] = ["baseline.v1.jsonl", "current.eval"].map(|name| {
        evalcmp::load(
            get_fixture_path("inspect/score-as-text").join(name),
            &policy,
        )
        .unwrap()
    });
    assert_eq!(
        list_kinds(&baseline, &current),
        [Kind::Regressed, Kind::Unassessed]
    );
}

#[test]
fn unknown_pydantic_case_field_is_part_of_the_case() {
    let current = load_edited(PYDANTIC_REPORT, |report| {
        report["cases"][0]["rubric"] = json!("any")
    });
    assert_eq!(
        list_kinds(&load_fixture(PYDANTIC_REPORT), &current),
        [Kind::Modified]
    );
}

#[test]
fn gain_across_a_reordered_pydantic_list_is_noted() {
    let baseline = load_edited(PYDANTIC_REPORT, |report| {
        report["cases"][0]["expected_output"] = json!(["a", "b"])
    });
    let current = load_edited(PYDANTIC_REPORT, |report| {
        report["cases"][0]["expected_output"] = json!(["b", "a"]);
        report["cases"][0]["assertions"]["Mentions"]["value"] = json!(true);
    });
    assert_eq!(list_kinds(&baseline, &current), [Kind::Noted]);
}

#[test]
fn edit_at_the_end_of_a_large_pydantic_input_is_seen() {
    let load_with_tail = |tail: &str| {
        load_edited(PYDANTIC_REPORT, |report| {
            report["cases"][0]["inputs"] = json!([["a", "b"], vec![0; 200_000], tail]);
        })
    };
    assert_eq!(
        list_kinds(&load_with_tail("x"), &load_with_tail("y")),
        [Kind::Modified]
    );
}

fn list_tags(run: &Run) -> Vec<String> {
    let tags = run.cases().iter().flat_map(|case| case.tags());
    tags.map(|tag| format!("{}={}", tag.key(), tag.value()))
        .collect()
}

#[test]
fn short_scalar_metadata_becomes_tags() {
    let metadata = json!({
        "topic": "refunds", "level": 2, "is_public": true, "context": "x".repeat(65), "lines": "a\nb",
        "list": ["a"], "password": "correct-horse", "empty": null,
    });
    let log = load_edited(GRADED_LOG, |log| {
        log["samples"][0]["metadata"] = metadata.clone()
    });
    let report = load_edited(PYDANTIC_REPORT, |report| {
        report["cases"][0]["metadata"] = metadata
    });
    let expected = ["is_public=true", "level=2", "topic=refunds"];
    assert_eq!(list_tags(&log), expected);
    assert_eq!(list_tags(&report), expected);
}

#[test]
fn metadata_that_differs_between_epochs_is_not_a_tag() {
    let run = load_edited(GRADED_LOG, |log| {
        log["samples"][1] = log["samples"][0].clone();
        for epoch in [1, 2] {
            log["samples"][epoch - 1]["epoch"] = json!(epoch);
            log["samples"][epoch - 1]["metadata"] = json!({"topic": "hours", "retry": epoch});
        }
    });
    assert_eq!(list_tags(&run), ["topic=hours"]);
}

#[test]
fn implied_attempts_count_against_the_limit() {
    // Each of the 10,000 checks is absent from 9,999 epochs.
    let log = read_edited(GRADED_LOG, |log| {
        let build_sample = |epoch| json!({"id": 1, "epoch": epoch, "input": "q", "scores": {format!("s{epoch}"): {"value": 1}}});
        log["samples"] = (1..=10_000).map(build_sample).collect();
    });
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("log.json");
    fs::write(&path, log).unwrap();
    let error = evalcmp::load(path, &Policy::default()).unwrap_err();
    assert!(error.to_string().contains("million attempts"), "{error}");
}
