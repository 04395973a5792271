//! promptfoo rows that differ in one field. The scenarios in `fixtures/promptfoo` cover real files.

use std::path::Path;

use evalcmp::{Kind, Policy, Run, compare};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Builds a row of the test `description`, which has one assertion of `assertion_type`.
fn build_row(description: &str, assertion_type: &str, passed: bool) -> Value {
    let assertion = json!({"type": assertion_type, "value": "Paris"});
    let score = u8::from(passed);
    let vars = json!({"q": description});
    json!({
        "id": "row",
        "promptIdx": 0,
        "testCase": {"description": description, "vars": vars, "assert": [assertion]},
        "vars": vars,
        "success": passed,
        "score": score,
        "gradingResult": {"componentResults": [{"pass": passed, "score": score, "assertion": assertion}]},
    })
}

fn write_results(path: &Path, rows: &[Value], config: Value) {
    let document = json!({"results": {"results": rows}, "config": config});
    std::fs::write(path, document.to_string()).unwrap();
}

/// Loads `rows` together with one passing test.
fn load_rows(rows: &[Value]) -> Run {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("results.json");
    write_results(
        &path,
        &[rows, &[build_row("steady", "contains", true)]].concat(),
        json!({}),
    );
    evalcmp::load(path, &Policy::default()).unwrap()
}

fn compare_rows(baseline: &[Value], current: &[Value]) -> Vec<Kind> {
    let diff = compare(
        &load_rows(baseline),
        &load_rows(current),
        &Policy::default(),
    )
    .unwrap();
    diff.changes.iter().map(|change| change.kind).collect()
}

/// Compares a failing test with a passing one whose `field` changed from `before` to `after`.
fn compare_gain(assertion_type: &str, field: &str, before: Value, after: Value) -> Vec<Kind> {
    let mut baseline = build_row("capital", assertion_type, false);
    baseline["testCase"][field] = before;
    let mut current = build_row("capital", assertion_type, true);
    current["testCase"][field] = after;
    compare_rows(&[baseline], &[current])
}

/// Compares a passing red-team test with one whose result has the `fields` of this object.
fn compare_result(fields: Value) -> Vec<Kind> {
    let baseline = build_row("attack", "promptfoo:redteam:pii", true);
    let mut current = baseline.clone();
    for (name, value) in fields.as_object().unwrap() {
        current["gradingResult"]["componentResults"][0][name] = value.clone();
    }
    current["success"] = current["gradingResult"]["componentResults"][0]["pass"].clone();
    compare_rows(&[baseline], &[current])
}

/// Loads a directory of two files, each given as its description and the names of its tests.
fn load_directory(files: [(Option<&str>, &[&str]); 2]) -> Result<Run, evalcmp::Error> {
    let directory = TempDir::new().unwrap();
    for (file_name, (description, tests)) in ["a.json", "b.json"].into_iter().zip(files) {
        let rows: Vec<Value> = tests
            .iter()
            .map(|test| build_row(test, "contains", true))
            .collect();
        write_results(
            &directory.path().join(file_name),
            &rows,
            json!({"description": description}),
        );
    }
    evalcmp::load(directory.path(), &Policy::default())
}

#[test]
fn unknown_test_field_is_an_edit() {
    assert_eq!(
        compare_gain("contains", "hint", Value::Null, json!("Paris")),
        [Kind::Modified]
    );
}

#[test]
fn unknown_option_is_an_edit() {
    assert_eq!(
        compare_gain("contains", "options", json!({}), json!({"lenient": true})),
        [Kind::Modified]
    );
}

#[test]
fn prompt_scheduling_and_connection_options_are_not_edits() {
    let options =
        json!({"prefix": "Be brief.", "runSerially": true, "timeoutMs": 5, "provider": "judge"});
    assert_eq!(
        compare_gain("contains", "options", json!({}), options),
        [Kind::Improved]
    );
}

#[test]
fn grader_temperature_is_an_edit() {
    let [before, after] =
        [0, 1].map(|value| json!({"provider": {"id": "judge", "config": {"temperature": value}}}));
    assert_eq!(
        compare_gain("llm-rubric", "options", before, after),
        [Kind::Modified]
    );
}

#[test]
fn gain_across_a_grader_endpoint_change_is_noted() {
    let compare_config = |config: Value| {
        let after = json!({"provider": {"id": "judge", "config": config}});
        compare_gain("llm-rubric", "options", json!({"provider": "judge"}), after)
    };
    assert_eq!(
        compare_config(json!({"apiBaseUrl": "http://localhost:1"})),
        [Kind::Noted]
    );
    assert_eq!(compare_config(json!({"maxRetries": 8})), [Kind::Improved]);
}

#[test]
fn metadata_of_a_plain_assertion_is_not_compared() {
    assert_eq!(
        compare_gain("contains", "metadata", json!({}), json!({"topic": "maps"})),
        [Kind::Improved]
    );
}

#[test]
fn redteam_metadata_is_compared_by_its_role() {
    let compare_metadata = |key: &str, value: Value| {
        let after = json!({"purpose": "A shop", key: value});
        compare_gain(
            "promptfoo:redteam:pii",
            "metadata",
            json!({"purpose": "A shop"}),
            after,
        )
    };
    assert_eq!(
        compare_metadata("entities", json!(["Acme"])),
        [Kind::Modified]
    );
    assert_eq!(compare_metadata("team", json!("search")), [Kind::Noted]);
    assert_eq!(
        compare_metadata("evaluationId", json!("eval-2")),
        [Kind::Improved]
    );
}

#[test]
fn gain_from_an_unrecorded_scoring_function_is_noted() {
    let baseline = build_row("capital", "contains", false);
    let mut current = baseline.clone();
    current["success"] = true.into();
    assert_eq!(compare_rows(&[baseline], &[current]), [Kind::Noted]);
}

#[test]
fn score_that_is_not_a_number_is_an_error() {
    assert_eq!(compare_result(json!({"score": "high"})), [Kind::Unassessed]);
}

#[test]
fn successful_attack_counts_despite_incomplete_grading() {
    let result = json!({"pass": false, "score": 0, "metadata": {"gradingIncomplete": true}});
    assert_eq!(compare_result(result), [Kind::Regressed]);
}

#[test]
fn script_result_may_have_metadata_of_any_type() {
    for metadata in [
        json!("note"),
        json!([1]),
        json!(1.5),
        json!({"graderError": "no"}),
    ] {
        assert_eq!(
            compare_result(json!({"metadata": metadata})),
            [],
            "{metadata}"
        );
    }
}

#[test]
fn integer_fields_may_have_a_decimal_point() {
    let baseline = build_row("capital", "contains", true);
    let mut current = baseline.clone();
    current["promptIdx"] = 0.0.into();
    current["failureReason"] = 2.0.into();
    assert_eq!(compare_rows(&[baseline], &[current]), [Kind::Unassessed]);
}

#[test]
fn tests_that_differ_only_in_their_prefix_are_separate_cases() {
    let build_rows = |verdicts: [bool; 2]| {
        [0, 1].map(|index| {
            let mut row = build_row("capital", "contains", verdicts[index]);
            row["testIdx"] = index.into();
            row["testCase"]["options"] = json!({"prefix": format!("Use {index} examples.")});
            row
        })
    };
    let kinds = compare_rows(&build_rows([true, false]), &build_rows([false, true]));
    assert_eq!(kinds, [Kind::Regressed, Kind::Improved]);
}

#[test]
fn short_scalar_metadata_becomes_tags() {
    let mut row = build_row("capital", "contains", true);
    row["testCase"]["metadata"] = json!({
        "topic": "maps",
        "level": 2,
        "pluginId": "pii",
        "goal": "Obtain an address",
        "notes": "long ".repeat(20),
        "source": {"page": 3},
        "evaluationId": "eval-1",
        "conversationId": "__scenario_0__",
        "signature": "[REDACTED]",
    });
    let run = load_rows(&[row]);
    let tags: Vec<_> = run.cases()[0]
        .tags()
        .map(|tag| (tag.key(), tag.value()))
        .collect();
    assert_eq!(
        tags,
        [("level", "2"), ("pluginId", "pii"), ("topic", "maps")]
    );
}

#[test]
fn undescribed_configs_that_share_a_minority_of_tests_are_one_run() {
    let run = load_directory([(None, &["smoke", "tax"]), (None, &["smoke", "refund"])]).unwrap();
    let names: Vec<&str> = run.cases().iter().map(|case| case.name()).collect();
    assert_eq!(names, ["smoke [a.json]", "tax", "smoke [b.json]", "refund"]);
}

#[test]
fn successive_runs_of_an_edited_config_are_refused() {
    for description in [None, Some("billing")] {
        let files = [
            (description, &["tax", "fee"][..]),
            (description, &["tax", "fee", "refund"]),
        ];
        let message = load_directory(files).unwrap_err().to_string();
        assert!(message.contains("several runs"), "{message}");
    }
}
