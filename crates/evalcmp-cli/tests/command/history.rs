//! `evalcmp history`, and the selection of one run of a history.

use evalcmp::model::CheckSpec;
use evalcmp::{Attempt, Run};
use serde_json::{Value, json};

use crate::support::{OutputExt, TestDirectory, assert_contains};

const TWELVE_RUNS: &str = "protest/twelve-runs";

#[track_caller]
fn find_check<'a>(history: &'a Value, case_id: &str, check: &str) -> &'a Value {
    let checks = history["checks"].as_array().unwrap();
    checks
        .iter()
        .find(|entry| entry["case_id"] == case_id && entry["check"] == check)
        .unwrap()
}

fn list_run_numbers(fixture: &str, flags: &str) -> Vec<u64> {
    let history = TestDirectory::from_fixture(fixture)
        .run_command(&format!("history history.jsonl --json {flags}"))
        .parse_json();
    let runs = history["runs"].as_array().unwrap();
    runs.iter()
        .map(|run| run["number"].as_u64().unwrap())
        .collect()
}

#[test]
fn trends_distinguish_flakiness_drift_and_a_grader_edit() {
    let history = TestDirectory::from_fixture(TWELVE_RUNS)
        .run_command("history history.jsonl --json")
        .parse_json();
    assert_eq!(
        find_check(&history, "rag/flaky", "passed")["trends"],
        json!([{"trend": "flaky", "failed_runs": 3, "runs": 12}])
    );
    assert_eq!(
        find_check(&history, "rag/drifting", "facts.recall")["trends"],
        json!([{"trend": "drifting", "since": 1, "from": 0.95, "to": 0.73}])
    );
    let regraded = find_check(&history, "tone/regraded", "passed");
    assert_eq!(regraded["trends"], json!([]));
    assert_eq!(regraded["new_stretch_at"], json!([7]));
}

#[test]
fn filters_apply_before_tail() {
    assert_eq!(list_run_numbers(TWELVE_RUNS, "--tail 2"), [11, 12]);
    assert_eq!(
        list_run_numbers("protest/last-run-other-suite", "--suite chat --tail 2"),
        [1, 3]
    );
    assert_eq!(
        list_run_numbers("protest/last-run-other-model", "--model large-2"),
        [2]
    );
}

#[test]
fn filter_without_a_match_is_rejected() {
    TestDirectory::from_fixture(TWELVE_RUNS)
        .run_command("history history.jsonl --case nothing")
        .code(2);
}

#[test]
fn runs_without_a_time_are_ordered_by_name() {
    let directory = TestDirectory::new();
    // The newest run is written first, so that ordering by modification time would fail.
    directory.write_file(
        "runs/run11.jsonl",
        r#"{"case": "broken", "passed": false} {"case": "errored", "error": "timeout"}"#,
    );
    directory.write_file(
        "runs/run10.jsonl",
        r#"{"case": "broken", "passed": false} {"case": "errored", "passed": true}"#,
    );
    directory.write_file(
        "runs/run9.jsonl",
        r#"{"case": "broken", "passed": true} {"case": "errored", "passed": true} {"case": "removed", "passed": false}"#,
    );
    let history = directory.run_command("history runs --json").parse_json();
    for (case_id, expected) in [
        ("broken", json!({"trend": "broke", "at": 2})),
        ("errored", json!({"trend": "missing", "since": 3})),
        ("removed", json!({"trend": "missing", "since": 2})),
    ] {
        assert_eq!(
            find_check(&history, case_id, "passed")["trends"][0],
            expected
        );
    }
    directory.run_command("diff runs@~2 runs@~1").code(1);
    directory.run_command("diff runs@~1 runs@~2").success();
}

#[test]
fn recorded_time_takes_precedence_over_file_name() {
    let directory = TestDirectory::from_fixture(TWELVE_RUNS);
    directory
        .run_command("snapshot history.jsonl@~11 -o saved/z.jsonl")
        .success();
    directory
        .run_command("snapshot history.jsonl -o saved/a.jsonl")
        .success();
    let history = directory.run_command("history saved --json").parse_json();
    assert_eq!(history["runs"][0]["source"]["name"], "z.jsonl");
}

#[test]
fn run_is_selected_by_offset_or_id_prefix() {
    let directory = TestDirectory::from_fixture(TWELVE_RUNS);
    let history_text = directory.read_file("history.jsonl");
    let first_run: Value = serde_json::from_str(history_text.lines().next().unwrap()).unwrap();
    let run_id = first_run["run_id"].as_str().unwrap();
    for reference in ["~11", &run_id[..8]] {
        let overview = directory
            .run_command(&format!("show history.jsonl@{reference} --json"))
            .parse_json();
        assert_eq!(overview["identity"]["id"], run_id, "@{reference}");
    }
}

#[test]
fn unknown_run_reference_is_rejected() {
    let directory = TestDirectory::from_fixture(TWELVE_RUNS);
    for reference in ["~12", "zzz", ""] {
        directory
            .run_command(&format!("show history.jsonl@{reference}"))
            .code(2);
    }
}

#[test]
fn truncated_second_to_last_run_is_not_skipped() {
    let directory = TestDirectory::from_fixture(TWELVE_RUNS);
    let history_text = directory.read_file("history.jsonl");
    let mut lines: Vec<&str> = history_text.lines().collect();
    lines[10] = &lines[10][..400];
    directory.write_file("history.jsonl", lines.join("\n"));
    let output = directory.run_command("diff history.jsonl").code(2);
    assert_contains(output.get_stderr(), "line 11");
}

#[test]
fn output_replaces_only_an_earlier_history_page() {
    let directory = TestDirectory::from_fixture(TWELVE_RUNS);
    for output_path in ["page", "page", "trend.html"] {
        directory
            .run_command(&format!("history history.jsonl --output {output_path}"))
            .success();
    }
    assert_eq!(
        directory.read_file("page/index.html"),
        directory.read_file("trend.html")
    );

    directory.write_file("site/index.html", "unrelated");
    directory
        .run_command("history history.jsonl --output site")
        .code(2);
    assert_eq!(directory.read_file("site/index.html"), "unrelated");
}

/// Writes four runs. In run 3 the model changes, and the cases of `warranty` start to fail.
pub fn create_topic_runs() -> TestDirectory {
    let directory = TestDirectory::new();
    for run_number in 1..=4 {
        let model = if run_number < 3 { "large" } else { "small" };
        let mut run = Run::builder();
        run.info().format = "evalcmp".to_owned();
        run.info().set_setting("model", Some(model));
        for (index, topic) in ["refunds", "warranty"].repeat(2).iter().enumerate() {
            let attempt = Attempt::verdict(*topic == "refunds" || run_number < 3);
            run.case(index.to_string().as_str())
                .set_tag("topic", topic)
                .record(&CheckSpec::new("correct"), attempt);
        }
        let path = directory.resolve_path(format!("runs/{run_number}.jsonl"));
        evalcmp::save_snapshot(&run.finish(), path).unwrap();
    }
    directory
}

#[test]
fn json_has_the_trends_of_each_slice() {
    let history = create_topic_runs()
        .run_command("history runs --json --by topic")
        .parse_json();
    let slice = &history["slices"][0];
    assert_eq!([&slice["key"], &slice["value"]], ["topic", "warranty"]);
    let settings = json!([{"name": "model", "baseline": "large", "current": "small"}]);
    assert_eq!(
        slice["trends"],
        json!([{"trend": "dropped", "at": 3, "from": 1.0, "to": 0.0, "score": null, "settings_changed": settings}])
    );
    assert_eq!(history["slices"][1]["trends"], json!([]));
    assert_eq!(history["suite"]["trends"][0]["to"], 0.5);
}

#[test]
fn where_flag_selects_cases() {
    let directory = create_topic_runs();
    let history = directory
        .run_command("history runs --json --where topic=refunds")
        .parse_json();
    assert_eq!(history["checks"].as_array().unwrap().len(), 2);
    assert_eq!(history["suite"]["trends"], json!([]));
    directory
        .run_command("history runs --where topic=absent")
        .code(2);
}

#[test]
fn run_before_the_tail_is_not_loaded() {
    let directory = TestDirectory::new();
    let record = r#"{"case": "a", "passed": true}"#;
    directory.write_file(
        "runs/1.jsonl",
        format!("{record}\n{record}\n{{\"case\": ]\n{record}\n"),
    );
    directory.write_file("runs/2.jsonl", record);
    directory.run_command("history runs --tail 1").success();
    directory.run_command("history runs --tail 2").code(2);
}
