//! Tests that a scenario gives the same result from a snapshot, from an export and from a report directory.

use std::fs;

use serde_json::Value;

use crate::scenario::Scenario;
use crate::support::{OutputExt, TestDirectory, assert_contains};

const LOAD_FLAGS: [&str; 5] = [
    "--config",
    "--encoding",
    "--format",
    "--lower-is-better",
    "--threshold",
];

/// Returns the paths of the two runs of `scenario`, and its flags.
fn split_args(scenario: &Scenario) -> (&[String; 2], &[String]) {
    let args = &scenario.expected.args;
    args.split_first_chunk().expect("the scenario has two runs")
}

fn compare_directly(scenario: &Scenario) -> Value {
    let output = scenario.build_diff_command().arg("--json").assert();
    output.parse_json()
}

pub fn assert_snapshot_equals_baseline(scenario: &Scenario) {
    let ([baseline, current], flags) = split_args(scenario);
    let expected = compare_directly(scenario);
    let directory = TestDirectory::new();
    let snapshot_path = directory.resolve_path("baseline.jsonl");
    let snapshot_output = scenario
        .build_command("snapshot")
        .args([baseline, "-o"])
        .arg(&snapshot_path)
        .args(select_load_flags(flags))
        .assert();
    if expected["baseline_incomplete"] == true || is_mostly_errors(scenario, baseline, flags) {
        snapshot_output.code(2);
        return;
    }
    snapshot_output.success();

    // One path given twice is exempt from `same_run`, but a snapshot of it has another path.
    let same_run_flag = (baseline == current).then_some("--allow-same-run");
    let actual = scenario
        .build_command("diff")
        .arg(&snapshot_path)
        .args([current, "--json"])
        .args(flags)
        .args(same_run_flag)
        .assert()
        .code(scenario.expected.exit)
        .parse_json();
    assert_eq!(actual["counts"], expected["counts"]);
}

/// The exports of both runs, in any containers, compare as the runs do.
pub fn assert_exports_equal_runs(scenario: &Scenario) {
    let ([baseline, current], flags) = split_args(scenario);
    let expected = compare_directly(scenario);
    let directory = TestDirectory::new();
    let export_run = |run: &str, name: &str| {
        let path = directory.resolve_path(name);
        let command = scenario
            .build_command("export")
            .args([run, "-o"])
            .arg(&path);
        command.args(select_load_flags(flags)).assert().success();
        path
    };
    let current_path = export_run(current, "current.csv");
    for name in ["baseline.jsonl", "baseline.parquet"] {
        let actual = scenario
            .build_command("diff")
            .args([&export_run(baseline, name), &current_path])
            .args(flags)
            .arg("--json")
            .assert()
            .parse_json();
        for key in ["counts", "baseline_incomplete", "current_incomplete"] {
            assert_eq!(actual[key], expected[key], "{name}: {key}");
        }
    }
}

/// Returns the flags that `snapshot` also takes, each with its value.
pub fn select_load_flags(flags: &[String]) -> Vec<&String> {
    flags
        .array_windows()
        .filter(|[flag, _]| LOAD_FLAGS.contains(&flag.as_str()) || flag.ends_with("-column"))
        .flatten()
        .collect()
}

/// Whether more checks of the run at `path` have only errors than were graded.
fn is_mostly_errors(scenario: &Scenario, path: &str, flags: &[String]) -> bool {
    let overview = scenario
        .build_command("show")
        .args([path, "--json"])
        .args(select_load_flags(flags))
        .assert()
        .parse_json();
    let ungraded_count = overview["never_graded"].as_array().unwrap().len() as u64;
    let errored_count = ungraded_count.min(overview["errors"].as_u64().unwrap());
    errored_count > overview["checks"].as_u64().unwrap() - ungraded_count
}

/// A report verifies after it is moved, however it stores its inputs.
pub fn assert_report_verifies(scenario: &Scenario) {
    for storage_flag in ["--inputs=copy", "--inputs=snapshot", "--no-text"] {
        let directory = write_report(scenario, storage_flag);
        fs::rename(
            directory.resolve_path("report"),
            directory.resolve_path("moved"),
        )
        .unwrap();
        directory.run_command("verify moved").success();
    }
}

/// Appending one byte to any file of a report fails verification, and the error names that file.
pub fn assert_report_edit_is_detected(scenario: &Scenario) {
    let directory = write_report(scenario, "--inputs=copy");
    for (path, content) in directory.read_files("report") {
        directory.write_file(&path, [content.as_slice(), b" "].concat());
        let output = directory.run_command("verify report").code(2);
        assert_contains(
            output.get_stderr(),
            path.file_name().unwrap().to_str().unwrap(),
        );
        directory.write_file(&path, content);
    }
}

/// Returns a temporary directory that holds the scenario's report in `report/`.
fn write_report(scenario: &Scenario, storage_flag: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    scenario
        .build_diff_command()
        .args([storage_flag, "--output"])
        .arg(directory.resolve_path("report"))
        .assert()
        .code(scenario.expected.exit);
    directory
}
