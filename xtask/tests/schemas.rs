//! Compares the JSON Schemas in `docs/schema` with those derived from the code, and validates real documents.
//!
//! `SNAPSHOTS=overwrite cargo test --workspace golden` updates the files.

use std::fs;
use std::path::{Path, PathBuf};

use evalcmp::render::json;
use serde_json::Value;
use snapbox::{Data, assert_data_eq};

fn resolve_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("..")
        .join(relative_path)
}

fn read_file(relative_path: &str) -> String {
    fs::read_to_string(resolve_path(relative_path)).unwrap()
}

fn derive_diff_schema() -> String {
    serde_json::to_string_pretty(&json::build_diff_schema()).unwrap() + "\n"
}

fn derive_ranking_schema() -> String {
    serde_json::to_string_pretty(&json::build_ranking_schema()).unwrap() + "\n"
}

fn derive_record_schema() -> String {
    serde_json::to_string_pretty(&evalcmp::Record::build_line_schema()).unwrap() + "\n"
}

fn validate_document(schema: &str, document: &str) -> Result<(), String> {
    let schema: Value = serde_json::from_str(schema).unwrap();
    let document: Value = serde_json::from_str(document).unwrap();
    jsonschema::validate(&schema, &document).map_err(|error| error.to_string())
}

#[test]
fn diff_schema_matches_golden() {
    let expected = Data::read_from(&resolve_path("docs/schema/diff.schema.json"), None);
    assert_data_eq!(derive_diff_schema(), expected.raw());
}

#[test]
fn ranking_schema_matches_golden() {
    let expected = Data::read_from(&resolve_path("docs/schema/rank.schema.json"), None);
    assert_data_eq!(derive_ranking_schema(), expected.raw());
}

#[test]
fn ranking_schema_accepts_rank_documents_only() {
    let schema = derive_ranking_schema();
    let document = read_file("fixtures/golden/rank/rank.json");
    assert_eq!(validate_document(&schema, &document), Ok(()));
    validate_document(&schema, r#"{"systems": []}"#).unwrap_err();
}

#[test]
fn record_schema_matches_golden() {
    let expected = Data::read_from(&resolve_path("docs/schema/record.schema.json"), None);
    assert_data_eq!(derive_record_schema(), expected.raw());
}

#[test]
fn diff_schema_accepts_diff_documents_only() {
    let schema = derive_diff_schema();
    for name in ["failing", "modified", "passing", "release-gates"] {
        let document = read_file(&format!("fixtures/golden/{name}/diff.json"));
        assert_eq!(validate_document(&schema, &document), Ok(()), "{name}");
    }
    validate_document(&schema, r#"{"gate_passed": true}"#).unwrap_err();
}

#[test]
fn record_schema_requires_an_outcome() {
    let schema = derive_record_schema();
    for line in read_file("fixtures/evalcmp/support-bot/current.jsonl").lines() {
        assert_eq!(validate_document(&schema, line), Ok(()), "{line}");
    }
    validate_document(&schema, r#"{"case": 1}"#).unwrap_err();
}

#[test]
fn record_schema_accepts_the_first_and_last_line() {
    let schema = derive_record_schema();
    for line in [
        r#"{"run_start": {"id": 7, "settings": {"temperature": 0}}}"#,
        r#"{"run_end": {"record_count": 3}}"#,
    ] {
        assert_eq!(validate_document(&schema, line), Ok(()), "{line}");
    }
    validate_document(&schema, r#"{"run_end": {}}"#).unwrap_err();
}
