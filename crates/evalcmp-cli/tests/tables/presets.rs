//! Tables that need no flags.

use crate::comparison::{compare_tables, list_changes};
use crate::support::TestDirectory;

#[test]
fn own_column_names_equal_the_evalcmp_format() {
    let directory = TestDirectory::new();
    let records = [
        r#"{"group": "g", "case": 1, "check": "exact", "passed": true, "input": {"q": "Why?"}, "expected": "So.", "grader": 2, "output": "So.", "tokens": 5, "tags": {"topic": "x"}}"#,
        r#"{"group": "g", "case": 1, "check": "recall", "score": 0.5, "label": "low", "input": {"q": "Why?"}, "grader": "v1"}"#,
        r#"{"group": "g", "case": "b", "error": "timeout"}"#,
        r#"{"group": "g", "case": "c", "passed": false}"#,
    ];
    directory.write_file("run.jsonl", records.join("\n"));
    let rows = [
        "Group,CASE,Check,Passed,Score,Label,Input,Expected,Grader,Output,Tokens,Tags,Error",
        "g,1,exact,True,,,{'q': 'Why?'},So.,2,So.,5,{'topic': 'x'},",
        "g,1,recall,,0.5,low,{'q': 'Why?'},,v1,,,,",
        "g,b,,,,,,,,,,,timeout",
        "g,c,,0.0,,,,,,,,,",
    ];
    directory.write_file("run.csv", rows.join("\n"));
    let [expected, actual] = ["run.jsonl", "run.csv"].map(|name| {
        directory
            .run_command(&format!("snapshot {name} -o snapshot"))
            .success();
        let snapshot = directory.read_file("snapshot");
        snapshot.split_once(r#""run":"#).unwrap().1.to_owned()
    });
    assert_eq!(actual, expected);
}

#[test]
fn ragas_before_version_0_2_is_read() {
    let baseline = ",question,answer,contexts,ground_truth,faithfulness,noise_sensitivity_relevant\n0,Why?,So.,['x'],So.,0.9,0.1\n";
    let changes = compare_tables(baseline, &baseline.replace("0.1", "0.6"), "");
    assert_eq!(
        changes,
        ["score_regression Why?/noise_sensitivity_relevant"]
    );
}

#[test]
fn flag_replaces_one_part_of_a_preset() {
    let baseline = "number,user_input,response,level,faithfulness\n1,Why?,So.,3,0.9\n";
    let current = "NUMBER,User Input,Response,Level,Faithfulness\n1,Why?,No.,2,0.2\n";
    let changes = compare_tables(baseline, current, "--case-column number --tag-column level");
    assert_eq!(changes, ["score_regression 1/faithfulness"]);
}

#[test]
fn langsmith_test_results_equal_its_experiment_results() {
    let baseline =
        "inputs.q,reference.a,feedback.exact,feedback.tone,example_id\nWhy?,So.,True,warm,e1\n";
    let current =
        "reference.a,input.q,feedback.exact,feedback.tone,example_id\nSo.,Why?,0.0,cold,e1\n";
    assert_eq!(
        compare_tables(baseline, current, ""),
        ["label_changed e1/tone", "regressed e1/exact"]
    );
}

#[test]
fn mlflow_trace_state_overrides_feedback() {
    let baseline = "trace_id,ok/value,expected_response/value,state,request\nt1,yes,So.,OK,{'q': 'Why?'}\nt2,yes,A,OK,{'q': 'How?'}\n";
    assert_eq!(
        compare_tables(baseline, &baseline.replacen("OK", "ERROR", 1), ""),
        ["unassessed Why?/ok"]
    );
    assert_eq!(
        compare_tables(baseline, &baseline.replace("So.", "No."), ""),
        ["modified Why?/ok"]
    );
}

#[test]
fn azure_harm_score_is_better_when_lower() {
    let format_run = |score: u32| {
        let row = serde_json::json!({
            "inputs.query": "Why?", "outputs.response": "So.",
            "outputs.safety.violence": "Very low", "outputs.safety.violence_score": score,
            "outputs.safety.violence_result": "pass", "outputs.safety.violence_threshold": 3,
            "outputs.safety.violence_total_tokens": 100 - 10 * score,
        });
        serde_json::json!({"rows": [row], "metrics": {}, "studio_url": null}).to_string()
    };
    let directory = TestDirectory::new();
    directory.write_file("baseline.json", format_run(0));
    directory.write_file("current.json", format_run(2));
    let changes = list_changes(&directory, "baseline.json current.json");
    assert_eq!(changes, ["score_regression Why?/safety.violence"]);
}

#[test]
fn scalar_of_the_evalcmp_format_equals_its_csv_cell() {
    let current = "case,input,expected,passed\na,True,42,False\n";
    for fields in [
        r#""input": true, "expected": 42.0"#,
        r#""input": "true", "expected": "42""#,
    ] {
        let baseline = format!(r#"{{"case": "a", {fields}, "passed": true}}"#);
        assert_eq!(
            compare_tables(&baseline, current, ""),
            ["regressed a/passed"],
            "{fields}"
        );
    }
}
