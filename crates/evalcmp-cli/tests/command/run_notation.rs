//! Writes runs in the evalcmp format from a compact notation.

use serde_json::{Value, json};
use snapbox::cmd::OutputAssert;

use crate::support::{OutputExt, TestDirectory};

/// Builds the lines of one case. `attempts` has `P` for a pass, `F` for a failure, `E` for an error and `S` for a skip.
pub fn build_records(case: &str, attempts: &str) -> Vec<Value> {
    let build_record = |mark| match mark {
        'P' => json!({"case": case, "check": "exact", "passed": true}),
        'F' => json!({"case": case, "check": "exact", "passed": false}),
        'S' => json!({"case": case, "check": "exact", "passed": null}),
        'E' => json!({"case": case, "check": "exact", "error": "timeout"}),
        _ => panic!("unknown attempt mark {mark:?}"),
    };
    attempts.chars().map(build_record).collect()
}

/// Formats a run such as `a:PPF b:E`.
pub fn format_run(cases: &str) -> String {
    format_records(cases.split_whitespace().flat_map(|case| {
        let (name, attempts) = case.split_once(':').unwrap();
        build_records(name, attempts)
    }))
}

pub fn format_records(records: impl IntoIterator<Item = Value>) -> String {
    records
        .into_iter()
        .map(|record| record.to_string() + "\n")
        .collect()
}

/// Returns the notation of `case_count` cases, named `prefix` and a number, that all have `attempts`.
pub fn repeat_case(prefix: &str, case_count: usize, attempts: &str) -> String {
    (0..case_count)
        .map(|index| format!("{prefix}{index}:{attempts} "))
        .collect()
}

/// Creates a directory with `baseline.jsonl`, `current.jsonl` and `evalcmp.toml`.
pub fn create_comparison(baseline: &str, current: &str, policy: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("baseline.jsonl", format_run(baseline));
    directory.write_file("current.jsonl", format_run(current));
    directory.write_file("evalcmp.toml", policy);
    directory
}

/// Returns the `diff.json` of `baseline.jsonl` and `current.jsonl`.
#[track_caller]
pub fn run_diff(directory: &TestDirectory, flags: &str) -> Value {
    directory
        .run_command(&format!("diff baseline.jsonl current.jsonl --json {flags}"))
        .parse_json()
}

pub fn list_reason_codes(diff: &Value) -> Vec<&str> {
    let reasons = diff["reasons"].as_array().unwrap();
    reasons
        .iter()
        .map(|reason| reason["code"].as_str().unwrap())
        .collect()
}

/// Runs `evalcmp accept` on `baseline.jsonl` and `current.jsonl`, with `flags` and a reason.
#[track_caller]
pub fn run_accept(directory: &TestDirectory, flags: &str) -> OutputAssert {
    directory.run_command(&format!(
        "accept baseline.jsonl current.jsonl --reason intended {flags}"
    ))
}

pub fn count_acceptances(directory: &TestDirectory) -> usize {
    let policy = directory.read_file("evalcmp.toml");
    policy.matches("[[accept]]").count()
}
