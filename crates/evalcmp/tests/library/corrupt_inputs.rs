//! Truncated and mutated files give a typed error or a comparison. They never panic, and a truncation never passes.

use std::path::Path;
use std::{assert_matches, fs};

use evalcmp::{
    Diff, Error, Limit, LoadError, LoadErrorCause, Policy, UnrecognisedContent, compare_files,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{
    TestDirectory, assert_contains, build_proptest_config, get_fixture_path, load_path,
};

const DEFLATE_ARCHIVE: &str = "inspect/old-deflate-vs-new/baseline.eval";
/// Files in which any truncation is detectable.
const DOCUMENT_FIXTURES: &[&str] = &[
    "inspect/headline-up-check-down/baseline.eval",
    DEFLATE_ARCHIVE,
    "inspect/nan-score-json/current.json",
    "promptfoo/assert-set/baseline.json",
    "promptfoo/version-2/baseline.json",
    "junit/nextest-retries/current.xml",
    "deepeval/conversational/baseline.json",
    "pydantic-evals/repeat/current.json",
    "stored/v1/inspect.jsonl",
];
/// Files that are still valid when they are truncated at the end of a line.
const JSON_LINES_FIXTURES: &[&str] = &[
    "promptfoo/jsonl-output/baseline.jsonl",
    "evalcmp/support-bot/baseline.jsonl",
    "protest/twelve-runs-first-to-last/baseline.jsonl",
    "lm-eval/multi-filter/baseline/demo__v1/samples_sums_2027-01-04T18-14-37.988838.jsonl",
];
const REPLACEMENTS: &[&str] = &[
    "",
    "0",
    "-1",
    "null",
    "NaN",
    "1e999",
    "4294967295",
    "[]",
    "{}",
    "\"",
    "<",
    "&",
    "\\ud800",
    "é",
];

fn read_fixture(relative_path: &str) -> Vec<u8> {
    fs::read(get_fixture_path(relative_path)).unwrap()
}

/// Compares a fixture with a file that has the same name and `content`.
fn compare_with_fixture(fixture: &str, content: &[u8]) -> Result<Diff, Error> {
    let file_name = Path::new(fixture).file_name().unwrap().to_str().unwrap();
    let directory = TestDirectory::new();
    compare_files(
        get_fixture_path(fixture),
        directory.write_file(file_name, content),
        &Policy::default(),
    )
}

/// Asserts that `error` refuses the comparison, or names a file and ends with a remedy.
#[track_caller]
fn assert_actionable(error: &Error) {
    if let Error::Load(error) = error {
        assert!(error.path().is_some(), "{error}");
        assert!(error.to_string().ends_with('.'), "{error}");
    } else {
        assert_matches!(error, Error::Compare(_));
    }
}

proptest! {
    #![proptest_config(build_proptest_config(600))]

    #[test]
    fn truncated_document_is_refused(fixture in select(DOCUMENT_FIXTURES), length: Index) {
        let content = read_fixture(fixture);
        let is_archive = fixture.ends_with(".eval");
        let significant = if is_archive { &content } else { content.trim_ascii_end() };
        let truncated = &content[..length.index(significant.len())];
        assert_actionable(&compare_with_fixture(fixture, truncated).unwrap_err());
    }

    #[test]
    fn truncated_json_lines_never_pass(fixture in select(JSON_LINES_FIXTURES), length: Index, at_line_end: bool) {
        let content = read_fixture(fixture);
        let mut length = length.index(content.trim_ascii_end().len());
        if at_line_end {
            length = content[..length].iter().rposition(|byte| *byte == b'\n').unwrap_or(0);
        }
        match compare_with_fixture(fixture, &content[..length]) {
            Ok(diff) => {
                prop_assert!(content[length - 1..=length].contains(&b'\n'), "a partial record was accepted");
                prop_assert!(!diff.passed());
            }
            Err(error) => assert_actionable(&error),
        }
    }

    #[test]
    fn mutated_file_gives_an_error_or_a_report(
        fixture in select([DOCUMENT_FIXTURES, JSON_LINES_FIXTURES].concat()),
        edits in prop::collection::vec((any::<Index>(), 0usize..12, select(REPLACEMENTS)), 1..4),
    ) {
        let mut content = read_fixture(fixture);
        for (offset, length, replacement) in edits {
            let start = offset.index(content.len());
            let end = content.len().min(start + length);
            content.splice(start..end, replacement.bytes());
        }
        match compare_with_fixture(fixture, &content) {
            Ok(diff) => assert_contains(&evalcmp::summary(&diff), "Gate "),
            Err(error) => assert_actionable(&error),
        }
    }
}

/// Loads a file that must be refused, and asserts that the error names it.
#[track_caller]
fn get_load_error(name: &str, content: impl AsRef<[u8]>) -> LoadError {
    let directory = TestDirectory::new();
    match evalcmp::load(directory.write_file(name, content), &Policy::default()) {
        Err(Error::Load(error)) => {
            assert_contains(&error.to_string(), name);
            error
        }
        result => panic!("expected a load error for {name}, got {result:?}"),
    }
}

#[track_caller]
fn classify_content(content: &str) -> UnrecognisedContent {
    match get_load_error("results.json", content).cause() {
        LoadErrorCause::Unrecognised { content, .. } => content.clone(),
        cause => panic!("expected unrecognised content, got {cause:?}"),
    }
}

#[test]
fn csv_without_known_columns_is_an_unknown_table() {
    let content = "Description,q,[echo] Answer\ncapital,france,[PASS] Paris\n";
    assert_matches!(
        get_load_error("results.json", content).cause(),
        LoadErrorCause::Table(evalcmp::TableError::UnknownColumns(_))
    );
}

#[test]
fn file_without_results_is_classified() {
    use UnrecognisedContent::{Dataset, Empty, Html, LfsPointer, TextBeforeJson, Xml, Yaml};

    for (content, expected) in [
        ("", Empty),
        (
            "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
            LfsPointer,
        ),
        ("<!DOCTYPE html><html><body>502 Bad Gateway", Html),
        ("evalId: eval-1\nresults:\n", Yaml),
        (
            "Running, please wait\n{\"case\": 1, \"passed\": true}\n",
            TextBeforeJson { line: 2 },
        ),
        (
            "INFO: done\n```json\n[\n  {\n    \"case\": 1,\n",
            TextBeforeJson { line: 3 },
        ),
        ("<coverage/>", Xml("coverage".to_owned())),
    ] {
        assert_eq!(classify_content(content), expected);
    }
    for content in [
        r#"{"name": "support", "cases": [{"name": "a", "inputs": "b"}]}"#,
        "{\"input\": \"2 + 2\", \"target\": \"4\"}\n",
    ] {
        assert_matches!(classify_content(content), Dataset(_));
    }
}

#[test]
fn link_to_an_uploaded_run_is_refused() {
    let error = get_load_error("results.json", r#"{"testRunLink": "elsewhere"}"#);
    assert_matches!(error.cause(), LoadErrorCause::UploadedRunLink);
}

#[test]
fn newer_snapshot_version_is_refused() {
    let error = get_load_error("results.json", r#"{"evalcmp_snapshot": 99}"#);
    assert_matches!(
        error.cause(),
        LoadErrorCause::UnsupportedVersion { version: 99, .. }
    );
}

#[test]
fn record_without_an_outcome_is_reported_with_its_line_and_keys() {
    let error = get_load_error(
        "results.json",
        "{\"case\": 1, \"passed\": true}\n{\"case\": 2, \"pass\": true}\n",
    );
    assert_matches!(error.cause(), LoadErrorCause::MissingOutcome { keys } if keys == &["case", "pass"]);
    assert_eq!(error.location().unwrap().line, Some(2));
}

#[test]
fn wrong_json_type_is_reported_with_its_line_and_column() {
    let error = get_load_error(
        "results.json",
        "{\"case\": 1, \"passed\": true}\n{\"case\": 2, \"passed\": \"yes\"}\n",
    );
    assert_matches!(error.cause(), LoadErrorCause::InvalidJson { .. });
    assert_contains(&error.to_string(), "line 2, column 27: invalid type");
}

#[test]
fn malformed_xml_is_reported_with_its_line() {
    let error = get_load_error(
        "results.json",
        "<testsuite>\n<testcase name='a'>\n</testsuite>",
    );
    assert_matches!(error.cause(), LoadErrorCause::InvalidXml(_));
    assert_eq!(error.location().unwrap().line, Some(3));
}

#[test]
fn deep_nesting_exceeds_the_limit() {
    let json = format!(
        r#"{{"case": "a", "passed": true, "input": {}{}}}"#,
        "[".repeat(200),
        "]".repeat(200)
    );
    let xml = "<testsuite>".repeat(200);
    for content in [json, xml] {
        assert_matches!(
            get_load_error("nested", content).cause(),
            LoadErrorCause::Limit(Limit::Nesting)
        );
    }
}

#[test]
fn archive_member_that_declares_2_gib_exceeds_the_limit() {
    const CENTRAL_HEADER_SIGNATURE: &[u8] = b"PK\x01\x02";
    const UNCOMPRESSED_SIZE_OFFSET: usize = 24;
    let mut archive = read_fixture(DEFLATE_ARCHIVE);
    for offset in 0..archive.len() {
        if archive[offset..].starts_with(CENTRAL_HEADER_SIGNATURE) {
            archive[offset + UNCOMPRESSED_SIZE_OFFSET..][..4]
                .copy_from_slice(&(2u32 << 30).to_le_bytes());
        }
    }
    assert_matches!(
        get_load_error("huge.eval", archive).cause(),
        LoadErrorCause::Limit(Limit::Record)
    );
}

#[test]
fn dtd_entities_are_not_expanded() {
    let xml = r#"<!DOCTYPE testsuite [<!ENTITY big "expanded">]><testsuite><testcase name="&big;"/></testsuite>"#;
    let run = load_path(TestDirectory::new().write_file("dtd.xml", xml));
    assert_eq!(run.cases()[0].name(), "&big;");
}

#[cfg(unix)]
#[test]
fn symlinks_in_a_directory_cause_no_loop_or_duplicate_attempts() {
    use std::os::unix::fs::symlink;

    let directory = TestDirectory::new();
    let shard_path = directory.write_file(
        "run/a/junit.xml",
        read_fixture("junit/same-rate-swap/baseline.xml"),
    );
    symlink(
        directory.resolve_path("run"),
        directory.resolve_path("run/a/loop"),
    )
    .unwrap();
    symlink(&shard_path, directory.resolve_path("run/link.xml")).unwrap();
    assert_eq!(
        load_path(directory.resolve_path("run")).cases(),
        load_path(shard_path).cases()
    );
}
