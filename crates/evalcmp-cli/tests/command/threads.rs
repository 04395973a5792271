//! A comparison that is large enough to use the thread pool gives the result that one thread gives.

use std::fmt::Write;

use serde_json::Value;

use crate::support::{OutputExt, TestDirectory};

const CASE_COUNT: usize = 4000;

/// Returns about 3 MB of records in interleaved groups. Every `failure_interval`th case fails one check.
fn generate_records(failure_interval: usize) -> String {
    let mut records = String::new();
    for index in 0..CASE_COUNT {
        for check in ["exact", "tone", "exact", "tone"] {
            let record = serde_json::json!({
                "group": format!("topic-{}", index % 7),
                "case": format!("case-{}", index / 7),
                "check": check,
                "passed": check == "tone" || index % failure_interval != 0,
                "input": format!("question {index} ").repeat(8),
            });
            writeln!(records, "{record}").unwrap();
        }
    }
    records
}

#[test]
fn large_comparison_is_the_same_for_one_thread_and_many() {
    let directory = TestDirectory::new();
    directory.write_file("baseline.jsonl", generate_records(100));
    directory.write_file("current.jsonl", generate_records(50));
    let [expected, actual] = ["1", "8"].map(|thread_count| {
        directory
            .build_command("diff baseline.jsonl current.jsonl --json")
            .env("RAYON_NUM_THREADS", thread_count)
            .assert()
            .code(1)
    });
    assert!(actual.get_stdout() == expected.get_stdout());
    let diff: Value = serde_json::from_str(actual.get_stdout()).unwrap();
    assert_eq!(diff["counts"]["regressed"], CASE_COUNT / 100);
    assert_eq!(
        diff["counts"]["unchanged"],
        2 * CASE_COUNT - CASE_COUNT / 100
    );
}
