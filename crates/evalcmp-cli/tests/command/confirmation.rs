//! `--confirm` and `--confirm-command`.

use serde_json::{Value, json};

use crate::run_notation::{
    build_records, create_comparison, format_records, format_run, list_reason_codes, repeat_case,
    run_diff,
};
use crate::support::{DIFF_ARGS, OutputExt, TestDirectory, assert_contains};

const CONFIRM_FLAG: &str = "--confirm baseline-rerun.jsonl current-rerun.jsonl";
const STEADY_RERUN: &str = "a:PPPPPP b:PPPPPP";
const BROKEN_RERUN: &str = "a:FFFFFF b:PPFPPP";

/// The first stage passes, and leaves the cases `a` and `b` undecided.
fn create_undecided_comparison(baseline_rerun: &str, current_rerun: &str) -> TestDirectory {
    let steady_cases = repeat_case("steady", 20, "P");
    let directory = create_comparison(
        &format!("a:P b:P c:F {steady_cases}"),
        &format!("a:F b:F c:P {steady_cases}"),
        "gate = 'noise-aware'",
    );
    directory.write_file("baseline-rerun.jsonl", format_run(baseline_rerun));
    directory.write_file("current-rerun.jsonl", format_run(current_rerun));
    directory
}

#[test]
fn rerun_confirms_a_broken_case() {
    let directory = create_undecided_comparison(STEADY_RERUN, BROKEN_RERUN);
    let first_stage = run_diff(&directory, "");
    assert_eq!(first_stage["gate_passed"], true);
    assert_eq!(
        first_stage["statistics"]["confirmation"]["cases"],
        json!(["a", "b"])
    );
    assert_eq!(first_stage["statistics"]["confirmation"]["attempts"], 6);

    let diff = run_diff(&directory, CONFIRM_FLAG);
    assert_eq!(diff["gate_passed"], false);
    assert_eq!(diff["second_stage"]["outcome"], "confirmed");
    assert_eq!(diff["statistics"]["verdict"], "fail");
    assert_eq!(diff["blocking_changes"], 1);
    assert_eq!(diff["changes"][0]["case_id"], "a");
}

#[test]
fn rerun_clears_noise_even_if_both_reruns_are_equal() {
    let directory = create_undecided_comparison(STEADY_RERUN, STEADY_RERUN);
    let output = directory
        .run_command(&format!("{DIFF_ARGS} {CONFIRM_FLAG} --require-power"))
        .success();
    assert_contains(
        output.get_stdout(),
        "A rerun of 2 undecided cases with 6 attempts on each side confirms no decrease",
    );
}

#[test]
fn rerun_ignores_cases_that_were_not_listed() {
    let directory = create_undecided_comparison(
        &format!("{STEADY_RERUN} c:PPPPPP"),
        &format!("{STEADY_RERUN} c:FFFFFF"),
    );
    assert_eq!(
        run_diff(&directory, CONFIRM_FLAG)["second_stage"]["outcome"],
        "cleared"
    );
}

#[test]
fn report_directory_reproduces_both_stages() {
    let directory = create_undecided_comparison(STEADY_RERUN, BROKEN_RERUN);
    directory
        .run_command(&format!(
            "{DIFF_ARGS} {CONFIRM_FLAG} --output report --junit junit.xml"
        ))
        .code(1);
    for name in ["report/summary.md", "report/index.html"] {
        assert_contains(&directory.read_file(name), "confirms a decrease");
    }
    assert_contains(&directory.read_file("junit.xml"), "<failure");
    std::fs::remove_file(directory.resolve_path("current-rerun.jsonl")).unwrap();
    directory
        .run_command("verify report --require-passed")
        .code(1);

    let stored_rerun = directory.read_file("report/baseline-rerun.snapshot.jsonl");
    directory.write_file("report/current-rerun.snapshot.jsonl", stored_rerun);
    directory.run_command("verify report").code(2);
}

#[test]
fn rerun_that_lacks_a_case_or_its_attempts_fails() {
    for rerun in [
        "b:PPPPPP",
        "a:PPPPP b:PPPPPP",
        "a:PPPPPE b:PPPPPP",
        "a:SSSSSS b:PPPPPP",
    ] {
        for directory in [
            create_undecided_comparison(STEADY_RERUN, rerun),
            create_undecided_comparison(rerun, STEADY_RERUN),
        ] {
            let diff = run_diff(
                &directory,
                &format!("{CONFIRM_FLAG} --max-error-share 1 --min-attempts 1"),
            );
            assert_eq!(list_reason_codes(&diff), ["incomplete_rerun"], "{rerun}");
            assert_eq!(diff["second_stage"]["shortfalls"][0]["case_id"], "a");
        }
    }
}

#[test]
fn rerun_of_an_edited_case_fails() {
    let directory = create_undecided_comparison("", "");
    for (name, attempts, grader) in [
        ("baseline", "P", "strict"),
        ("current", "F", "strict"),
        ("baseline-rerun", "PPPPPP", "lenient"),
        ("current-rerun", "PPPPPP", "lenient"),
    ] {
        let mut records = build_records("a", attempts);
        for record in &mut records {
            record["grader"] = json!(grader);
        }
        directory.write_file(format!("{name}.jsonl"), format_records(records));
    }
    assert_eq!(
        list_reason_codes(&run_diff(&directory, CONFIRM_FLAG)),
        ["incomplete_rerun"]
    );
}

#[test]
fn rerun_that_repeats_an_input_is_refused() {
    let directory = create_comparison(
        "a:PPPPPP b:PFPFPF",
        "a:PPPPPF b:PFPFPF",
        "gate = 'noise-aware'",
    );
    directory.write_file("fresh.jsonl", format_run("a:PPPPPP"));
    directory.write_file("subset.jsonl", format_run("a:PPPPPF"));
    directory.write_file("copy.jsonl", directory.read_file("baseline.jsonl"));
    directory
        .run_command("snapshot current.jsonl -o snapshot.jsonl")
        .success();
    for (reruns, expected) in [
        ("baseline.jsonl current.jsonl", "it repeats"),
        ("fresh.jsonl copy.jsonl", "it repeats"),
        ("fresh.jsonl snapshot.jsonl", "it repeats"),
        ("fresh.jsonl subset.jsonl", "it repeats"),
        ("fresh.jsonl ./fresh.jsonl", "both sides"),
    ] {
        let output = directory
            .run_command(&format!("{DIFF_ARGS} --confirm {reruns}"))
            .code(2);
        assert_contains(output.get_stderr(), expected);
    }
}

/// Writes `cases` to the file `name` after the line `run_start`, and with an end line if `is_finished` is true.
fn write_run_with_start(
    directory: &TestDirectory,
    name: &str,
    run_start: Value,
    cases: &str,
    is_finished: bool,
) {
    let records = format_run(cases);
    let mut text = format_records([json!({"run_start": run_start})]) + &records;
    if is_finished {
        text += &format_records([json!({"run_end": {"record_count": records.lines().count()}})]);
    }
    directory.write_file(format!("{name}.jsonl"), text);
}

#[test]
fn rerun_with_the_wrong_id_model_or_commit_is_refused() {
    let directory = create_undecided_comparison("", "");
    write_run_with_start(
        &directory,
        "baseline",
        json!({"id": "1", "model": "old"}),
        "a:P",
        true,
    );
    write_run_with_start(
        &directory,
        "current",
        json!({"id": "2", "model": "new"}),
        "a:F",
        true,
    );
    write_run_with_start(
        &directory,
        "baseline-rerun",
        json!({"id": "3", "model": "old"}),
        STEADY_RERUN,
        true,
    );
    for (run_start, expected) in [
        (json!({"id": "2", "model": "new"}), "it repeats"),
        (json!({"id": "3", "model": "new"}), "both sides"),
        (json!({"id": "4", "model": "old"}), "its model"),
        (
            json!({"id": "4", "model": "new", "commit": "bbbbbbb"}),
            "at commit",
        ),
    ] {
        write_run_with_start(&directory, "current-rerun", run_start, STEADY_RERUN, true);
        let output = directory
            .run_command(&format!(
                "{DIFF_ARGS} {CONFIRM_FLAG} --expect-commit aaaaaaa"
            ))
            .code(2);
        assert_contains(output.get_stderr(), expected);
    }
}

#[test]
fn unfinished_rerun_fails() {
    let directory = create_undecided_comparison(STEADY_RERUN, "");
    write_run_with_start(&directory, "current-rerun", json!({}), STEADY_RERUN, false);
    let diff = run_diff(&directory, &format!("{CONFIRM_FLAG} --output report"));
    assert_eq!(list_reason_codes(&diff), ["incomplete_rerun"]);
    directory.run_command("verify report").success();
}

#[test]
fn rerun_cannot_overturn_a_first_stage_failure() {
    let directory = create_undecided_comparison(STEADY_RERUN, STEADY_RERUN);
    directory.write_file("baseline.jsonl", format_run(&repeat_case("a", 20, "P")));
    directory.write_file("current.jsonl", format_run(&repeat_case("a", 20, "F")));
    let diff = run_diff(&directory, CONFIRM_FLAG);
    assert_eq!(diff["gate_passed"], false);
    assert_eq!(diff["second_stage"]["outcome"], "not_needed");
}

#[test]
fn confirmation_needs_the_noise_aware_gate() {
    let directory = create_undecided_comparison(STEADY_RERUN, BROKEN_RERUN);
    for flag in [CONFIRM_FLAG, "--confirm-command true"] {
        let output = directory
            .run_command(&format!("{DIFF_ARGS} --gate strict {flag}"))
            .code(2);
        assert_contains(output.get_stderr(), "--gate noise-aware");
    }
}

#[test]
fn policy_file_cannot_name_a_command() {
    let directory = create_comparison(
        "a:P",
        "a:F",
        "gate = 'noise-aware'\nconfirm-command = 'true'",
    );
    let output = directory.run_command(DIFF_ARGS).code(2);
    assert_contains(output.get_stderr(), "confirm-command");
}

#[test]
fn confirmed_case_can_be_accepted_without_its_reruns() {
    let directory = create_undecided_comparison(STEADY_RERUN, BROKEN_RERUN);
    directory
        .run_command("accept baseline.jsonl current.jsonl --case a --reason intended")
        .success();
    directory
        .run_command(&format!("{DIFF_ARGS} {CONFIRM_FLAG}"))
        .success();
}

#[cfg(unix)]
mod command {
    use super::*;

    const RERUN_COMMAND: &str = r#"echo progress; { echo "$EVALCMP_SIDE $EVALCMP_ATTEMPTS"; cat "$EVALCMP_CASES_FILE"; } >> calls.txt
        cp "$EVALCMP_SIDE-rerun.jsonl" "$EVALCMP_OUTPUT"; exit 100"#;

    fn build_diff_command(directory: &TestDirectory, command_line: &str) -> snapbox::cmd::Command {
        directory
            .build_command(&format!(
                "{DIFF_ARGS} --json --output report --confirm-command"
            ))
            .arg(command_line)
    }

    #[test]
    fn command_runs_once_for_each_side() {
        let directory = create_undecided_comparison(STEADY_RERUN, BROKEN_RERUN);
        let output = build_diff_command(&directory, RERUN_COMMAND)
            .assert()
            .code(1);
        assert_eq!(output.parse_json()["second_stage"]["outcome"], "confirmed");
        assert_eq!(
            directory.read_file("calls.txt"),
            "baseline 6\na\nb\ncurrent 6\na\nb\n"
        );
        directory.run_command("verify report").success();
    }

    #[test]
    fn case_id_reaches_the_command_as_text() {
        let directory = create_undecided_comparison("$(id):PPPPP", "$(id):PPPPP");
        directory.write_file("baseline.jsonl", format_run("$(id):P"));
        directory.write_file("current.jsonl", format_run("$(id):F"));
        build_diff_command(&directory, RERUN_COMMAND)
            .assert()
            .success();
        assert_eq!(
            directory.read_file("calls.txt"),
            "baseline 5\n$(id)\ncurrent 5\n$(id)\n"
        );
    }

    #[test]
    fn command_is_not_run_if_it_cannot_change_the_verdict() {
        for (current, exit_code) in [("a:P b:P", 0), ("a:F", 1)] {
            let directory = create_comparison("a:P b:P", current, "gate = 'noise-aware'");
            build_diff_command(&directory, RERUN_COMMAND)
                .assert()
                .code(exit_code);
            assert!(!directory.has_file("calls.txt"));
        }
    }

    #[test]
    fn command_without_a_result_is_an_error() {
        let directory = create_undecided_comparison("", "");
        let output = build_diff_command(&directory, "exit 3").assert().code(2);
        assert_contains(
            output.get_stderr(),
            "wrote nothing to EVALCMP_OUTPUT for the baseline side (exit status: 3)",
        );
        assert!(!directory.has_file("report"));
    }
}
