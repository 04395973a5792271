//! A current run that is not a new result, and a run that cannot be a baseline.

use crate::repository::{CommandOutput, Repository, format_history_line};

#[track_caller]
fn assert_failure_reason(output: CommandOutput, expected_code: &str) {
    let diff = output.assert_exit_code(1).parse_json();
    assert_eq!(diff["reasons"][0]["code"], expected_code);
}

#[test]
fn same_run_fails_unless_allowed_or_one_path() {
    let run = format_history_line(1, "1111111", "rag", true);
    let repository =
        Repository::with_base_files(&[("baseline.jsonl", &run), ("current.jsonl", &run)]);
    repository.create_symlink("latest.jsonl", "baseline.jsonl");
    for args in [
        "baseline.jsonl current.jsonl",
        "baseline.jsonl latest.jsonl",
        "baseline.jsonl@run-1 baseline.jsonl",
        "baseline.jsonl baseline.jsonl --base-ref main",
    ] {
        assert_failure_reason(
            repository.run_evalcmp(&format!("diff {args} --json")),
            "same_run",
        );
    }
    for args in [
        "baseline.jsonl current.jsonl --allow-same-run",
        "baseline.jsonl ./baseline.jsonl",
    ] {
        repository
            .run_evalcmp(&format!("diff {args} --output report"))
            .assert_exit_code(0);
        repository
            .run_evalcmp("verify report --require-passed")
            .assert_exit_code(0);
    }

    let path = repository.get_path("baseline.jsonl");
    let diff = evalcmp::compare_files(&path, &path, &evalcmp::Policy::default()).unwrap();
    assert!(diff.passed());
}

#[test]
fn history_without_expected_commit_fails() {
    let history = format_history_line(1, "1111111", "rag", true)
        + &format_history_line(2, "2222222", "rag", true);
    let repository = Repository::with_base_files(&[("history.jsonl", &history)]);
    let run_diff = |commit: &str| {
        repository.run_evalcmp(&format!(
            "diff history.jsonl --json --expect-commit={commit}"
        ))
    };
    run_diff(&"2".repeat(40)).assert_exit_code(0);
    assert_failure_reason(run_diff("3333333"), "unexpected_commit");
    run_diff("").assert_error("expect-commit");
    run_diff("main").assert_error("expect-commit");
}

#[test]
fn snapshot_refuses_run_with_mostly_errors() {
    let repository = Repository::with_base_files(&[("baseline.jsonl", "previous")]);
    let half_errors = r#"{"case": "a", "passed": true}
{"case": "b", "error": "timeout"}
"#;
    repository.write_file(
        "run.jsonl",
        format!(r#"{half_errors}{{"case": "c", "error": "timeout"}}"#),
    );
    repository
        .run_evalcmp("snapshot run.jsonl")
        .assert_error("2 of 3 cases");
    repository
        .run_evalcmp("snapshot run.jsonl -o baseline.jsonl")
        .assert_error("2 of 3 cases");
    assert_eq!(repository.read_file("baseline.jsonl"), "previous");

    repository.write_file("run.jsonl", half_errors);
    repository
        .run_evalcmp("snapshot run.jsonl -o baseline.jsonl")
        .assert_exit_code(0);
}
