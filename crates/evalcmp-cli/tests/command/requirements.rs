//! Floors, `--require-improvement`, `--block-new-failures`, `--errors-as-failures` and `snapshot --with-timing`.

use serde_json::{Value, json};

use crate::run_notation::{
    create_comparison, format_records, format_run, list_reason_codes, repeat_case, run_diff,
};
use crate::support::{DIFF_ARGS, OutputExt, TestDirectory, assert_contains};

const PASS_RATE_FLOOR: &str = "[[check]]\nmatch = 'exact'\nmin-pass-rate = 0.75\n";

#[track_caller]
fn compute_floor(baseline: &str, current: &str) -> Value {
    run_diff(&create_comparison(baseline, current, PASS_RATE_FLOOR), "")["floors"][0].clone()
}

#[test]
fn pass_rate_floor_fails_a_run_that_equals_its_baseline() {
    let directory = create_comparison("a:P b:F", "a:P b:F", PASS_RATE_FLOOR);
    assert_eq!(
        list_reason_codes(&run_diff(&directory, "")),
        ["below_floor"]
    );
    let output = directory
        .run_command(&format!("{DIFF_ARGS} --output report"))
        .code(1);
    assert_contains(output.get_stdout(), "is 0.5, below");
    directory.run_command("verify report").success();
}

#[test]
fn pass_rate_at_the_floor_passes() {
    assert_eq!(compute_floor("a:PP b:PF", "a:PP b:PF")["passed"], true);
}

#[test]
fn missing_attempts_count_as_failures_for_a_floor() {
    for current in ["a:P b:E", "a:P b:S", "a:P"] {
        assert_eq!(compute_floor("a:P b:F", current)["value"], 0.5, "{current}");
    }
}

#[test]
fn floor_ignores_a_removed_pass_and_a_check_that_is_always_skipped() {
    assert_eq!(compute_floor("a:P b:P c:S", "a:P c:S")["value"], 1.0);
}

#[test]
fn crashed_case_without_checks_counts_against_a_floor() {
    let directory = create_comparison("a:P", "", PASS_RATE_FLOOR);
    let crash = format_records([json!({"case": "b", "error": "timeout"})]);
    directory.write_file("current.jsonl", format_run("a:P") + &crash);
    assert_eq!(run_diff(&directory, "")["floors"][0]["value"], 0.5);
}

#[test]
fn floor_that_matches_no_value_fails() {
    for rule in [
        "match = 'typo'\nmin-pass-rate = 0.1",
        "match = 'exact'\nmin-score = 0.1",
    ] {
        let diff = run_diff(
            &create_comparison("a:P", "a:P", &format!("[[check]]\n{rule}")),
            "",
        );
        assert_eq!(list_reason_codes(&diff), ["below_floor"], "{rule}");
    }
}

#[test]
fn score_floor_counts_an_error_as_the_worst_score() {
    let directory = create_comparison(
        "",
        "",
        "max-error-share = 1\n[[check]]\nmatch = '*'\nmin-score = 0.5",
    );
    let build_score = |case, score| json!({"case": case, "check": "recall", "score": score});
    let error = json!({"case": "b", "check": "recall", "error": "timeout"});
    directory.write_file(
        "baseline.jsonl",
        format_records([build_score("a", 0.75), build_score("b", 0.5)]),
    );
    directory.write_file(
        "current.jsonl",
        format_records([build_score("a", 0.75), error]),
    );
    let diff = run_diff(&directory, "");
    assert_eq!(list_reason_codes(&diff), ["below_floor"]);
    assert_eq!(diff["floors"][0]["value"], 0.375);

    let output = directory
        .run_command(&format!("{DIFF_ARGS} --lower-is-better recall"))
        .code(2);
    assert_contains(output.get_stderr(), "a lower score is better");
}

#[test]
fn pass_rate_floor_above_one_is_refused() {
    let directory = create_comparison("a:P", "a:P", "[[check]]\nmatch = '*'\nmin-pass-rate = 90");
    let output = directory.run_command(DIFF_ARGS).code(2);
    assert_contains(
        output.get_stderr(),
        "`min-pass-rate` must be a fraction from 0 to 1, not 90",
    );
}

#[test]
fn invalid_setting_help_names_its_flag() {
    let directory = create_comparison("a:P", "a:P", "");
    let output = directory
        .run_command(&format!("{DIFF_ARGS} --score-drop 0"))
        .code(2);
    assert_contains(output.get_stderr(), "help: Set it with `--score-drop`");
}

#[test]
fn improvement_needs_an_interval_above_zero() {
    let baseline = repeat_case("a", 20, "F");
    let clear_gain = create_comparison(&baseline, &repeat_case("a", 20, "P"), "");
    assert_eq!(
        run_diff(&clear_gain, "--require-improvement")["gate_passed"],
        true
    );
    let small_gain = create_comparison("a:F b:F", "a:P b:F", "");
    assert_eq!(
        list_reason_codes(&run_diff(&small_gain, "--require-improvement")),
        ["no_improvement"]
    );
}

#[test]
fn tolerated_errors_cannot_make_an_improvement() {
    let baseline = repeat_case("a", 20, "F") + &repeat_case("b", 20, "P");
    let current = repeat_case("a", 20, "P") + &repeat_case("b", 20, "E");
    let directory = create_comparison(&baseline, &current, "max-error-share = 0.5");
    assert_eq!(
        list_reason_codes(&run_diff(&directory, "--require-improvement")),
        ["no_improvement"]
    );
}

#[test]
fn added_check_blocks_unless_every_attempt_passes() {
    for (attempts, is_passed) in [
        ("PP", true),
        ("PF", false),
        ("PE", false),
        ("S", false),
        ("E", false),
    ] {
        let directory =
            create_comparison("a:P", &format!("a:P b:{attempts}"), "max-error-share = 1");
        assert_eq!(run_diff(&directory, "")["gate_passed"], true, "{attempts}");
        assert_eq!(
            run_diff(&directory, "--block-new-failures")["gate_passed"],
            is_passed,
            "{attempts}"
        );
    }
}

#[test]
fn new_failure_can_be_accepted() {
    let directory = create_comparison("a:P", "a:P b:F", "block-new-failures = true");
    directory
        .run_command("accept baseline.jsonl current.jsonl --case b --reason known")
        .success();
    directory.run_command(DIFF_ARGS).success();
}

#[track_caller]
fn classify_with_errors_as_failures(baseline: &str, current: &str) -> Value {
    let directory = create_comparison(
        &format!("a:{baseline} z:P"),
        &format!("a:{current} z:P"),
        "",
    );
    let diff = run_diff(&directory, "--errors-as-failures --all");
    let changes = diff["changes"].as_array().unwrap();
    changes
        .iter()
        .find(|change| change["case_id"] == "a")
        .unwrap()["kind"]
        .clone()
}

#[test]
fn error_counts_as_a_failure() {
    assert_eq!(classify_with_errors_as_failures("P", "E"), "regressed");
    assert_eq!(
        classify_with_errors_as_failures("PP", "PE"),
        "less_reliable"
    );
    assert_eq!(classify_with_errors_as_failures("PF", "PE"), "unchanged");
    assert_eq!(classify_with_errors_as_failures("PE", "EP"), "unchanged");
}

#[test]
fn baseline_errors_neither_hide_a_decrease_nor_make_a_gain() {
    assert_eq!(
        classify_with_errors_as_failures("PE", "PF"),
        "less_reliable"
    );
    assert_eq!(classify_with_errors_as_failures("E", "P"), "newly_assessed");
    assert_eq!(
        classify_with_errors_as_failures("EEE", "PPE"),
        "newly_assessed"
    );
}

#[test]
fn added_check_with_only_errors_still_blocks_with_errors_as_failures() {
    let diff = run_diff(
        &create_comparison("a:P", "a:P b:E", ""),
        "--errors-as-failures",
    );
    assert_eq!(diff["changes"][0]["kind"], "unassessed");
}

#[test]
fn latency_is_gated_against_a_snapshot_with_timing() {
    let directory = TestDirectory::new();
    for (name, seconds) in [("fast.jsonl", 1.0), ("slow.jsonl", 2.0)] {
        directory.write_file(
            name,
            format_records([json!({"case": "a", "passed": true, "seconds": seconds})]),
        );
    }
    let diff_args = "diff baseline.jsonl slow.jsonl --cost-metric duration --max-cost-ratio";
    directory
        .run_command("snapshot fast.jsonl -o baseline.jsonl")
        .success();
    let output = directory.run_command(&format!("{diff_args} 1.5")).code(2);
    assert_contains(output.get_stderr(), "--with-timing");

    directory
        .run_command("snapshot fast.jsonl --with-timing -o baseline.jsonl")
        .success();
    directory.run_command(&format!("{diff_args} 1.5")).code(1);
    directory.run_command(&format!("{diff_args} 2")).success();
}

#[test]
fn snapshot_with_timing_needs_durations() {
    let directory = create_comparison("a:P", "", "");
    let output = directory
        .run_command("snapshot baseline.jsonl --with-timing -o out.jsonl")
        .code(2);
    assert_contains(output.get_stderr(), "records no duration");
    assert!(!directory.has_file("out.jsonl"));
}
