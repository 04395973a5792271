//! Assertions, and projections of a `Diff` to assert on.

use evalcmp::{Diff, Kind, render};
use serde_json::Value;

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(
        text.contains(expected),
        "{expected:?} is missing from: {text}"
    );
}

pub fn list_kinds(diff: &Diff) -> Vec<Kind> {
    diff.changes.iter().map(|change| change.kind).collect()
}

/// Returns the `code` of each failure reason, as `diff.json` spells it.
pub fn list_reason_codes(diff: &Diff) -> Vec<String> {
    let document: Value = serde_json::from_str(&render::json::diff(diff)).unwrap();
    let reasons = document["reasons"].as_array().unwrap();
    reasons
        .iter()
        .map(|reason| reason["code"].as_str().unwrap().to_owned())
        .collect()
}
