//! What `diff` writes to disk, and what it refuses to write.

use std::fs;

use evalcmp::model::Sha256;
use serde_json::Value;

use crate::support::{DIFF_ARGS, OutputExt, TestDirectory, assert_contains};

/// Runs `evalcmp diff` on the support bot's runs, and asserts its exit code.
#[track_caller]
fn run_diff(directory: &TestDirectory, flags: &str, expected_exit_code: i32) {
    directory
        .run_command(&format!("{DIFF_ARGS} {flags}"))
        .code(expected_exit_code);
}

#[track_caller]
fn assert_no_file_contains(directory: &TestDirectory, name: &str, text: &str) {
    let files = directory.read_files(name);
    assert!(!files.is_empty(), "{name} has no files");
    for (path, content) in files {
        assert!(
            !String::from_utf8_lossy(&content).contains(text),
            "{} contains {text:?}",
            path.display()
        );
    }
}

#[test]
fn report_does_not_depend_on_input_paths() {
    let relative = TestDirectory::from_support_bot();
    run_diff(&relative, "--output report", 1);
    let absolute = TestDirectory::from_support_bot();
    absolute
        .build_command("diff --output report")
        .arg(absolute.resolve_path("baseline.jsonl"))
        .arg(absolute.resolve_path("current.jsonl"))
        .assert()
        .code(1);
    assert_eq!(relative.read_files("report").len(), 6);
    assert_eq!(relative.read_files("report"), absolute.read_files("report"));
}

#[test]
fn report_holds_the_json_output_and_a_copy_of_the_input() {
    let directory = TestDirectory::from_support_bot();
    let output = directory.run_command(&format!("{DIFF_ARGS} --output report --json"));
    assert_eq!(directory.read_file("report/diff.json"), output.get_stdout());
    assert_eq!(
        directory.read_file("report/baseline.jsonl"),
        directory.read_file("baseline.jsonl")
    );
}

#[test]
fn replacing_a_report_keeps_unlisted_files() {
    let directory = TestDirectory::from_support_bot();
    run_diff(&directory, "--output report --cases cases.json", 1);
    directory.write_file("report/notes.txt", "unrelated");
    run_diff(&directory, "--output report --inputs snapshot", 1);
    assert!(!directory.has_file("report/cases.json"));
    assert!(!directory.has_file("report/baseline.jsonl"));
    assert_eq!(directory.read_file("report/notes.txt"), "unrelated");
    directory.run_command("verify report").success();
}

#[test]
fn unlisted_file_is_not_overwritten() {
    let directory = TestDirectory::from_support_bot();
    run_diff(&directory, "--output report", 1);
    directory.write_file("report/split.json", "unrelated");
    let expected = directory.read_files("report");
    run_diff(&directory, "--output report --held-out split.json", 2);
    assert_eq!(directory.read_files("report"), expected);
}

#[test]
fn exit_code_2_changes_no_file() {
    let directory = TestDirectory::from_support_bot();
    directory.write_file(
        "truncated.jsonl",
        &directory.read_file("current.jsonl")[..500],
    );
    directory.write_file("occupied/notes.txt", "unrelated");
    let expected_files = directory.read_files("");
    let output_flags = "--markdown summary.md --junit new/junit.xml";
    for args in [
        format!("diff baseline.jsonl truncated.jsonl --output report {output_flags} --report-only"),
        format!("{DIFF_ARGS} --output occupied {output_flags}"),
        format!("{DIFF_ARGS} --output report --markdown occupied"),
        format!("{DIFF_ARGS} --output report --markdown report/summary.md"),
        format!("{DIFF_ARGS} --junit current.jsonl"),
        format!("{DIFF_ARGS} --score-drop 0 {output_flags}"),
        format!("{DIFF_ARGS} --threshold nan"),
        format!("{DIFF_ARGS} --format junit"),
        format!("{DIFF_ARGS} --config missing.toml"),
        format!("{DIFF_ARGS} --require-f2p"),
        "diff baseline.jsonl".to_owned(),
        "snapshot current.jsonl -o current.jsonl".to_owned(),
        "accept baseline.jsonl current.jsonl --case typo --reason intended".to_owned(),
    ] {
        let output = directory.run_command(&args).code(2);
        assert_eq!(output.get_stdout(), "", "{args}");
        assert!(output.get_stderr().starts_with("error: "), "{args}");
        assert_eq!(directory.read_files(""), expected_files, "{args}");
        assert!(!directory.has_file("report"), "{args}");
    }
}

#[test]
fn manifest_path_outside_the_report_is_rejected() {
    let directory = TestDirectory::from_support_bot();
    run_diff(&directory, "--output report", 1);
    let manifest = directory.read_file("report/evalcmp-report.json");
    directory.write_file(
        "report/evalcmp-report.json",
        manifest.replace("\"summary.md\"", "\"../prompt.txt\""),
    );
    run_diff(&directory, "--output report", 2);
    directory.run_command("verify report").code(2);
    assert!(directory.has_file("prompt.txt"));
}

#[test]
fn verify_does_not_need_the_harness() {
    let directory = TestDirectory::from_support_bot();
    run_diff(
        &directory,
        "--output report --held-out split.json --harness prompt.txt --cases cases.json --all",
        1,
    );
    fs::remove_file(directory.resolve_path("prompt.txt")).unwrap();
    directory.run_command("verify report").success();
    directory
        .run_command("verify report --require-accepted")
        .code(1);
}

#[test]
fn verify_detects_an_edit_whose_digests_were_updated() {
    let directory = TestDirectory::from_support_bot();
    run_diff(&directory, "--output report", 1);
    let original_summary = directory.read_file("report/summary.md");
    let edited_summary = original_summary.replace("failed", "passed");
    directory.write_file("report/summary.md", &edited_summary);

    // The checksum in `seal` is the digest of the manifest with an empty `seal`.
    let compute_digest = |text: &str| Sha256::from_content(text).to_string();
    let manifest = directory.read_file("report/evalcmp-report.json");
    let document: Value = serde_json::from_str(&manifest).unwrap();
    let without_checksum = manifest
        .replace(
            &compute_digest(&original_summary),
            &compute_digest(&edited_summary),
        )
        .replace(document["seal"].as_str().unwrap(), "");
    let checksum_entry = format!(r#""seal": "{}""#, compute_digest(&without_checksum));
    directory.write_file(
        "report/evalcmp-report.json",
        without_checksum.replace(r#""seal": """#, &checksum_entry),
    );

    let result = directory
        .run_command("verify report --json")
        .code(2)
        .parse_json();
    assert_contains(result["error"].as_str().unwrap(), "summary.md has SHA-256");
}

#[test]
fn no_output_contains_a_credential() {
    let directory = TestDirectory::from_fixture("promptfoo/secrets");
    // Make the system under test repeat one of its keys.
    let results = directory.read_file("current.json");
    directory.write_file(
        "current.json",
        results.replace("Reply france", "Reply CANARY-key-current"),
    );
    for args in [
        "diff baseline.json current.json --all --output out/report --markdown out/summary.md --junit out/junit.xml",
        "snapshot current.json",
        "show current.json --json",
    ] {
        let output = directory.run_command(args);
        assert_ne!(output.get_stdout(), "", "{args}");
        assert!(!output.get_stdout().contains("CANARY"), "{args}");
    }
    assert_no_file_contains(&directory, "out", "CANARY");
    assert_contains(
        &directory.read_file("out/report/summary.md"),
        "holds a credential",
    );
    directory.run_command("verify out/report").success();
}

#[test]
fn no_text_omits_questions_outputs_and_evidence() {
    let directory = TestDirectory::from_support_bot();
    let gate_flags = "--held-out split.json --harness prompt.txt";
    run_diff(&directory, &format!("{gate_flags} --output full"), 1);
    run_diff(
        &directory,
        &format!("{gate_flags} --no-text --output no-text/report --markdown no-text/summary.md"),
        1,
    );
    let full_page = directory.read_file("full/index.html");
    for text in [
        "unopened item",
        "store credit",
        "the answer lacks",
        "TimeoutError",
        "warranty on headphones",
    ] {
        assert_contains(&full_page, text);
        assert_no_file_contains(&directory, "no-text", text);
    }
    directory.run_command("verify no-text/report").success();
}

#[test]
fn markdown_is_appended() {
    let directory = TestDirectory::from_support_bot();
    directory.write_file("summary.md", "Earlier step");
    run_diff(&directory, "--markdown summary.md --report-only", 0);
    let summary = directory.read_file("summary.md");
    assert!(
        summary.starts_with("Earlier step\n## ✗ Gate failed"),
        "{summary}"
    );
}

#[test]
fn junit_output_fails_the_gate_case_and_each_blocker() {
    let directory = TestDirectory::from_support_bot();
    run_diff(&directory, "--junit findings.xml", 1);
    assert_eq!(
        directory
            .read_file("findings.xml")
            .matches("<failure ")
            .count(),
        1 + 5
    );
}
