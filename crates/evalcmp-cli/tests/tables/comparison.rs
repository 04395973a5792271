//! Compares two tables that a test writes.

use crate::support::{OutputExt, TestDirectory};

pub const WIDE_FLAGS: &str =
    "--case-column id --check-column correct --check-column recall --input-column question";
pub const BASELINE: &str = "id,question,correct,recall\na,Why?,True,0.9\nb,How?,True,0.5\n";

/// Returns each change of `diff --json ARGS` as `KIND CASE/CHECK`, sorted.
#[track_caller]
pub fn list_changes(directory: &TestDirectory, args: &str) -> Vec<String> {
    let diff = directory
        .run_command(&format!("diff --json {args}"))
        .parse_json();
    let changes = diff["changes"].as_array().unwrap().iter();
    let mut lines = Vec::from_iter(changes.map(|change| {
        let [kind, case_id, check] =
            ["kind", "case_id", "check"].map(|key| change[key].as_str().unwrap());
        format!("{kind} {case_id}/{check}")
    }));
    lines.sort();
    lines
}

pub fn write_tables(baseline: &str, current: impl AsRef<[u8]>) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("baseline.csv", baseline);
    directory.write_file("current.csv", current);
    directory
}

#[track_caller]
pub fn compare_tables(baseline: &str, current: &str, flags: &str) -> Vec<String> {
    list_changes(
        &write_tables(baseline, current),
        &format!("baseline.csv current.csv {flags}"),
    )
}

/// Returns the message with which the comparison of `BASELINE` and `current` is refused.
#[track_caller]
pub fn get_refusal(current: impl AsRef<[u8]>, flags: &str) -> String {
    let args = format!("diff baseline.csv current.csv {flags}");
    let output = write_tables(BASELINE, current).run_command(&args).code(2);
    output.get_stderr().to_owned()
}
