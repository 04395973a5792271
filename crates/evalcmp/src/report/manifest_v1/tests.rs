//! Pins every key of the manifest, with every optional value present.

use evalcmp_diff::gates::LeakScan;
use evalcmp_model::Provenance;
use serde_json::{Value, json};

use super::leak_scan::StoredLeakScan;
use super::policy::StoredPolicy;
use super::provenance::StoredProvenance;
use super::root::ReportManifest;
use crate::Policy;

fn create_full_policy() -> Value {
    json!({
        "threshold": 0.5, "score-drop": 0.1, "lower-is-better": ["latency"], "min-overlap": 0.25,
        "gate": "noise-aware", "alpha": 0.01, "require-power": true, "only": ["a*"],
        "exclude": ["b*"], "min-attempts": 3, "max-error-share": 0.2,
        "ignore-edits": ["case", "grader"], "max-cost-ratio": 1.5, "cost-metric": "tool_calls",
        "require-regression-suite": true, "require-f2p": true, "require-generalization": true,
        "check": [{
            "match": "f1", "direction": "lower", "score-drop": 0.3, "relative-score-drop": 0.4,
            "threshold": 0.6, "advisory": true,
        }],
        "rename": [{"regex": "@.+", "replace": "", "scope": ["case", "check", "group"]}],
        "accept": [{
            "case": "refund", "check": "f1", "kind": "less_reliable", "reason": "intended",
            "fingerprint": "0123456789abcdef", "passed": 1, "assessed": 2, "graded": 3,
            "attempts": 4, "score": 0.7, "labels": "fedcba9876543210",
        }],
    })
}

fn create_full_manifest() -> Value {
    let digest = "ab".repeat(32);
    let source = json!({"name": "input.json", "sha256": digest});
    json!({
        "schema_version": "evalcmp.report.v1", "evalcmp_version": "0.1.0", "seal": digest,
        "files": {"diff.json": digest}, "policy": create_full_policy(), "policy_source": source,
        "command": {"runs": ["baseline.jsonl", "current.jsonl"], "flags": ["--threshold", "0.5"]},
        "base_policy": {
            "commit": "0123456",
            "pending_changes": [{"setting": "alpha", "base_value": "0.1", "proposed_value": "0.2"}],
        },
        "table": {
            "case": ["id"], "check": ["correct"], "metric": "m", "value": "v", "input": ["q"], "expected": ["e"],
            "output": "o", "group": "g", "tag": ["t"], "attempt": "a", "error": "x", "encoding": "latin1",
        },
        "format": "evalcmp", "keep": "evidence", "transcript_metrics": true, "list_unchanged": true,
        "runs": [{
            "path": "baseline.json",
            "provenance": {"name": "runs", "sources": [source], "origin": digest, "warnings": ["w"]},
        }],
        "split": source, "cases": source,
        "leaks": {
            "min_chars": 12, "cases_without_text": 5,
            "scanned": [{"path": "prompt.txt", "sha256": digest, "bytes": 9}],
            "unscanned": [{"path": "socket", "cause": "not a regular file"}],
            "sightings": [
                {"file": 0, "line": 7, "case": [1, 2], "role": "expected", "text": "answer"},
                {"file": 0, "line": 8, "case": [0, 3], "role": "input", "text": "question"},
            ],
        },
    })
}

#[test]
fn every_key_survives_conversion_to_domain_types_and_back() {
    let expected = create_full_manifest();
    let manifest: ReportManifest = serde_json::from_value(expected.clone()).unwrap();
    assert_eq!(json!(manifest), expected);

    let policy = StoredPolicy::from(&manifest.to_options().policy);
    assert_eq!(json!(policy), expected["policy"]);
    let provenance = StoredProvenance::from(&Provenance::from(&manifest.runs[0].provenance));
    assert_eq!(json!(provenance), expected["runs"][0]["provenance"]);
    let leak_scan = StoredLeakScan::from(&LeakScan::from(&manifest.leaks.unwrap()));
    assert_eq!(json!(leak_scan), expected["leaks"]);
}

#[test]
fn every_stored_enum_value_keeps_its_spelling() {
    let values_by_pointer = [
        ("/gate", "strict noise-aware"),
        ("/cost-metric", "auto cost tokens duration turns tool_calls"),
        ("/check/0/direction", "higher lower"),
        (
            "/accept/0/kind",
            "regressed less_reliable score_regression label_changed unassessed less_covered modified removed",
        ),
    ];
    for (pointer, values) in values_by_pointer {
        for value in values.split(' ') {
            let mut expected = create_full_policy();
            *expected.pointer_mut(pointer).unwrap() = value.into();
            let stored: StoredPolicy = serde_json::from_value(expected.clone()).unwrap();
            assert_eq!(json!(StoredPolicy::from(&Policy::from(&stored))), expected);
        }
    }
}

#[test]
fn unknown_policy_key_is_rejected() {
    let mut policy = create_full_policy();
    policy["later-setting"] = true.into();
    assert!(serde_json::from_value::<StoredPolicy>(policy).is_err());
}
