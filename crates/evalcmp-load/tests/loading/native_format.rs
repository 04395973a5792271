//! The evalcmp format.

use std::assert_matches;

use evalcmp_load::{LoadError, LoadErrorCause, Record};
use evalcmp_model::{Attempt, Outcome, Run, Tag};
use serde_json::{Value, json};

use crate::support::TestDirectory;

fn load_text(text: impl AsRef<[u8]>) -> Result<Run, LoadError> {
    TestDirectory::new()
        .write_file("run.jsonl", text)
        .load_run("run.jsonl")
}

fn load_attempt(line: Value) -> Attempt {
    load_text(line.to_string()).unwrap().cases()[0].checks()[0].attempts()[0].clone()
}

#[test]
fn score_written_as_text_is_parsed() {
    for score in ["0.75", "0,75", " 0,750 "] {
        let attempt = load_attempt(json!({"case": "a", "score": score}));
        assert_eq!(attempt.outcome().score(), Some(0.75), "{score}");
    }
}

#[test]
fn unparsable_score_is_an_error_even_beside_a_pass() {
    for score in [json!("n/a"), json!("1,000"), json!(true), json!([0.5])] {
        let attempt = load_attempt(json!({"case": "a", "passed": true, "score": score}));
        assert_eq!(attempt.outcome(), Outcome::Error, "{score}");
    }
}

#[test]
fn label_beside_a_verdict_or_a_score_is_kept() {
    for line in [
        json!({"case": "a", "passed": true, "label": "safe"}),
        json!({"case": "a", "score": 0.9, "label": "safe"}),
    ] {
        let attempt = load_attempt(line);
        assert_eq!(attempt.label(), Some("safe"));
        assert_eq!(attempt.outcome().label(), None);
    }
}

#[test]
fn numbers_are_read_as_names_and_labels() {
    let run = load_text(r#"{"case": 1.0, "check": 2, "group": 3.0, "label": 4.0}"#).unwrap();
    let case = &run.cases()[0];
    let check = &case.checks()[0];
    assert_eq!(
        [case.name(), check.spec().name(), &run.groups()[0].task],
        ["1", "2", "3"]
    );
    assert_eq!(check.attempts()[0].outcome().label(), Some("4"));
}

#[test]
fn tags_are_read_from_an_object_or_a_list_and_are_not_fingerprinted() {
    let mut text = Vec::new();
    for (case_name, tags) in [
        ("a", json!({"topic": "refunds", "level": 2})),
        ("b", json!(["smoke"])),
    ] {
        let mut record = Record::new(case_name, "exact").with_verdict(true);
        record.tags = tags;
        record.write_to(&mut text).unwrap();
    }
    let run = load_text(text).unwrap();
    let list_tags = |index: usize| Vec::from_iter(run.cases()[index].tags().cloned());
    assert_eq!(
        list_tags(0),
        [Tag::new("level", "2"), Tag::new("topic", "refunds")]
    );
    assert_eq!(list_tags(1), [Tag::new("smoke", Tag::FLAG_VALUE)]);
    assert!(run.cases()[0].fingerprint().is_empty());
    assert_eq!(run.info().provenance.warnings, [""; 0]);
}

#[test]
fn duplicate_key_is_refused() {
    let error = load_text(r#"{"case": "a", "passed": false, "passed": true}"#).unwrap_err();
    assert_matches!(
        error.cause(),
        LoadErrorCause::InvalidJson { message } if message == "duplicate field `passed`"
    );
}

#[test]
fn nan_and_unpaired_surrogates_inside_an_input_are_repaired() {
    let load_input = |input: &str| {
        let run = load_text(format!(
            r#"{{"case": "a", "passed": true, "input": {input}}}"#
        ));
        run.unwrap().cases()[0].fingerprint().clone()
    };
    assert_eq!(load_input(r#"[NaN]"#), load_input("[null]"));
    assert_eq!(load_input(r#""\ud83d""#), load_input(r#""\ufffd""#));
}
