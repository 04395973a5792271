use evalcmp::{Options, Policy, Record, RunStart};
use serde_json::json;

use super::support::{load_files, write_files};

const START: &str = r#"{"run_start": {"id": 7}}"#;
const RECORD: &str = r#"{"case": "refund", "passed": true}"#;
const END: &str = r#"{"run_end": {"record_count": 1}}"#;

fn build_start() -> RunStart {
    let mut start = RunStart::default();
    start.id = Some("ci-7".to_owned());
    start.time = Some("2027-01-08T09:00:00Z".to_owned());
    start.commit = Some("3f9c2d1".to_owned());
    start.model = Some("small".to_owned());
    start.settings.insert("temperature".to_owned(), json!(0));
    start
}

#[test]
fn boundaries_decide_whether_a_run_is_finished() {
    let no_end = Some("it has a `run_start` with no `run_end`");
    for (lines, expected) in [
        (&[RECORD][..], None),
        (&[START, RECORD, END], None),
        (&[RECORD, END], None),
        (&[START, RECORD, END, START, RECORD, END], None),
        (&[START, RECORD], no_end),
        (&[START, RECORD, START, RECORD, END], no_end),
        (
            &[START, RECORD, END, RECORD],
            Some("it has records after its `run_end`"),
        ),
        (
            &[START, RECORD, RECORD, END],
            Some("it has 2 records, but its `run_end` counts 1"),
        ),
    ] {
        let run = load_files(&[("run.jsonl", lines.join("\n"))]);
        assert_eq!(run.info().unfinished.as_deref(), expected, "{lines:?}");
    }
}

#[test]
fn invalid_first_line_is_refused() {
    for (line, expected) in [
        (r#"{"run_start": {"time": "yesterday"}}"#, "RFC 3339"),
        (r#"{"run_start": {"comit": "3f9c2d1"}}"#, "comit"),
        (r#"{"run_start": {"id": 8}}"#, "several runs"),
    ] {
        let directory = write_files(&[("run.jsonl", [START, RECORD, END, line].join("\n"))]);
        let error = evalcmp::load(directory.path(), &Policy::default()).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn records_in_memory_equal_their_file() {
    let records: Vec<Record> = serde_json::from_value(json!([
        {"case": "refund", "check": "exact", "passed": true, "input": "Can I?", "expected": "yes", "output": "yes", "tokens": 9},
        {"case": "refund", "check": "tone", "score": 0.5, "label": "curt", "grader": "v2", "evidence": "short", "tags": ["billing"]},
        {"case": 2, "group": "faq", "error": "timeout", "attempt": 1, "cost": 0.5, "seconds": 2},
        {"case": "hours", "passed": null},
    ]))
    .unwrap();
    let records = [
        records,
        vec![Record::new("hours", "recall").with_score(f64::NAN)],
    ]
    .concat();
    let mut content = Vec::new();
    Record::write_start(&build_start(), &mut content).unwrap();
    for record in &records {
        record.write_to(&mut content).unwrap();
    }
    Record::write_end(records.len(), &mut content).unwrap();
    let mut expected = load_files(&[("run.jsonl", content)]);
    expected.info_mut().provenance = Default::default();

    let actual = Options::default()
        .build_run(&build_start(), records)
        .unwrap();
    assert_eq!(actual, expected);
    assert_eq!(actual.info().id.as_deref(), Some("ci-7"));
    assert_eq!(actual.info().commit.as_deref(), Some("3f9c2d1"));
    assert_eq!(actual.info().model(), Some("small"));
    assert_eq!(actual.info().settings["temperature"], "0");
}

#[test]
fn record_in_memory_needs_an_outcome() {
    let records = [
        Record::new("a", "exact").with_verdict(true),
        Record::new("b", "exact"),
    ];
    let error = evalcmp::build_run(records, &Policy::default()).unwrap_err();
    assert!(error.to_string().contains("line 2"), "{error}");
}

#[test]
fn recorded_time_orders_a_directory() {
    let files = [("a.jsonl", 7), ("b.jsonl", 6)].map(|(name, day)| {
        let start = json!({"run_start": {"id": name, "time": format!("2027-01-0{day}T09:00:00Z")}});
        (
            format!("runs/{name}"),
            format!("{start}\n{RECORD}\n{END}\n"),
        )
    });
    let directory = write_files(&files);
    let newest = evalcmp::load(directory.path().join("runs@~0"), &Policy::default()).unwrap();
    assert_eq!(newest.info().id.as_deref(), Some("a.jsonl"));
}
