//! An input is copied into a report only if none of its bytes holds a credential.

use std::fs;

use evalcmp::{Comparison, Error, Options, ReportError, TextRetention};
use serde_json::Value;

use crate::support::{SECRET, Workspace, create_report_options, get_fixture_path};

fn format_junit(output: &str) -> String {
    format!(
        r#"<testsuite><testcase name="login"><system-out>{output}</system-out></testcase></testsuite>"#
    )
}

#[test]
fn input_with_a_credential_in_captured_output_is_stored_as_a_snapshot() {
    for options in [create_report_options(), Options::default()] {
        let workspace = Workspace::new();
        let baseline = workspace.write_file("a.xml", format_junit("signed in"));
        let output = format!("{{&quot;api_key&quot;: &quot;{SECRET}&quot;}}");
        let current = workspace.write_file("b.xml", format_junit(&output));
        let comparison = Comparison::from_files(baseline, current, &options).unwrap();

        assert!(!workspace.write_report(&comparison).contains(SECRET));
        assert!(workspace.get_path("report/baseline.xml").exists());
        assert!(workspace.get_path("report/current.snapshot.jsonl").exists());
        let summary = fs::read_to_string(workspace.get_path("report/summary.md")).unwrap();
        assert!(summary.contains("holds a credential"), "{summary}");
    }
}

#[test]
fn input_that_changes_after_loading_is_not_copied() {
    let workspace = Workspace::new();
    let path = workspace.write_file("a.xml", format_junit("signed in"));
    let comparison = Comparison::from_files(&path, &path, &create_report_options()).unwrap();
    workspace.write_file("a.xml", format_junit(&format!("sk-{SECRET}")));

    let result = comparison.write_report(workspace.get_path("report"));
    std::assert_matches!(result, Err(Error::Report(ReportError::InputChanged { .. })));
    assert!(!workspace.get_path("report").exists());
}

#[test]
fn every_file_of_a_large_directory_is_copied_and_verified() {
    const FILE_COUNT: usize = 150;
    let workspace = Workspace::new();
    let directory = workspace.get_path("shards");
    fs::create_dir(&directory).unwrap();
    let write_shard = |index: usize, test_name: &str| {
        let xml = format!(r#"<testsuite><testcase name="{test_name}{index}"/></testsuite>"#);
        workspace.write_file(format!("shards/{index}.xml"), xml);
    };
    for index in 0..FILE_COUNT {
        write_shard(index, "login");
    }
    let comparison = Comparison::from_files(&directory, &directory, &Options::default()).unwrap();
    let report = workspace.get_path("report");
    comparison.write_report(&report).unwrap();
    assert_eq!(
        fs::read_dir(report.join("current")).unwrap().count(),
        FILE_COUNT
    );

    write_shard(FILE_COUNT - 1, "logout");
    let result = comparison.write_report(&report);
    std::assert_matches!(result, Err(Error::Report(ReportError::InputChanged { .. })));
    assert!(evalcmp::verify(&report).unwrap().is_passed());
}

#[test]
fn split_with_a_credential_is_not_copied() {
    let workspace = Workspace::new();
    let run = r#"{"case": "a", "passed": true}
        {"case": "b", "passed": true}"#;
    let path = workspace.write_file("a.jsonl", run);
    let split = format!(
        r#"{{"schema_version": "evalarc.case-split.v1", "held_out": ["a"], "description": "sk-{SECRET}"}}"#
    );
    let mut options = create_report_options();
    options.held_out = Some(workspace.write_file("split.json", split));
    let comparison = Comparison::from_files(&path, &path, &options).unwrap();

    std::assert_matches!(
        comparison.write_report(workspace.get_path("report")),
        Err(Error::Report(ReportError::CredentialInGateFile { .. }))
    );
}

#[test]
fn harness_scan_does_not_add_error_text_to_a_report_without_text() {
    const ERROR_TEXT: &str = "confidential tenant name";
    let workspace = Workspace::new();
    let baseline = get_fixture_path("inspect/eval-vs-json/current.json");
    let mut log: Value = serde_json::from_slice(&fs::read(&baseline).unwrap()).unwrap();
    log["status"] = "error".into();
    log["error"] = serde_json::json!({"message": ERROR_TEXT});
    let current = workspace.write_file("current.json", log.to_string());
    let mut options = create_report_options();
    options.harness = vec![workspace.write_file("prompt.txt", "Be brief.")];

    for (retention, is_shown) in [
        (TextRetention::Evidence, true),
        (TextRetention::Nothing, false),
    ] {
        options.text_retention = retention;
        let comparison = Comparison::from_files(&baseline, &current, &options).unwrap();
        assert!(!comparison.diff().passed());
        assert_eq!(
            workspace.write_report(&comparison).contains(ERROR_TEXT),
            is_shown
        );
    }
}
