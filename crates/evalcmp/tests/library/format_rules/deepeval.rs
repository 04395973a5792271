use evalcmp::{Kind, Run};
use serde_json::{Value, json};

use super::support::{list_change_kinds, list_tags, load_files};

fn load_case(case: &Value) -> Run {
    load_files(&[("run.json", &json!({"testCases": [case]}).to_string())])
}

fn list_case_changes(baseline: &Value, current: &Value) -> Vec<Kind> {
    list_change_kinds(&load_case(baseline), &load_case(current))
}

fn build_case(passed: bool) -> Value {
    json!({"name": "refund", "input": "Can I return it?", "metricsData": [{"name": "Helpful", "success": passed}]})
}

fn build_geval_case(criteria: &str, step: &str, rubric: &str) -> Value {
    let mut case = build_case(true);
    case["metricsData"][0]["verboseLogs"] = json!(format!(
        "Criteria:\n{criteria} \n \nEvaluation Steps:\n[\n    \"{step}\"\n] \n \nRubric:\n{rubric} \n \nScore: 1"
    ));
    case
}

#[test]
fn geval_steps_count_only_without_criteria() {
    for (criteria, expected) in [("Be kind.", &[][..]), ("None", &[Kind::Modified])] {
        let [baseline, current] = ["Check the tone.", "Check the words."]
            .map(|step| build_geval_case(criteria, step, "None"));
        assert_eq!(
            list_case_changes(&baseline, &current),
            expected,
            "{criteria}"
        );
    }
}

#[test]
fn geval_rubric_is_fingerprinted() {
    let [baseline, current] =
        ["0-5: rude", "0-2: rude"].map(|rubric| build_geval_case("Be kind.", "Check.", rubric));
    assert_eq!(list_case_changes(&baseline, &current), [Kind::Modified]);
}

#[test]
fn logged_instructions_are_fingerprinted_without_the_verdicts() {
    let build_logged_case = |instruction: &str, verdict: &str| {
        let mut case = build_case(true);
        case["metricsData"][0]["verboseLogs"] = json!(format!(
            "Prompt Instructions:\n[{instruction}] \n \nVerdicts:\n[{verdict}]"
        ));
        case
    };
    let baseline = build_logged_case("Be brief.", "yes");
    assert_eq!(
        list_case_changes(&baseline, &build_logged_case("Be brief.", "no")),
        []
    );
    assert_eq!(
        list_case_changes(&baseline, &build_logged_case("Reply.", "yes")),
        [Kind::Modified]
    );
}

#[test]
fn image_is_identified_by_its_content() {
    let build_image_case = |id: &str, content: &str| {
        let mut case = build_case(true);
        case["input"] = json!(format!("What is in [DEEPEVAL:IMAGE:{id}]?"));
        case["imagesMapping"] =
            json!({id: {"url": format!("/{id}/cat.png"), "dataBase64": content}});
        case
    };
    let baseline = build_image_case("a1", "Y2F0");
    assert_eq!(
        list_case_changes(&baseline, &build_image_case("b2", "Y2F0")),
        []
    );
    assert_eq!(
        list_case_changes(&baseline, &build_image_case("b2", "ZG9n")),
        [Kind::Modified]
    );
}

#[test]
fn kind_of_a_gain_depends_on_the_field_that_changed() {
    for (field, expected) in [
        ("expectedFormat", Kind::Modified),
        ("metadata", Kind::Noted),
        ("comments", Kind::Improved),
        ("retrievalContext", Kind::Improved),
    ] {
        let mut current = build_case(true);
        current[field] = json!({"text": "new"});
        assert_eq!(
            list_case_changes(&build_case(false), &current),
            [expected],
            "{field}"
        );
    }
}

#[test]
fn free_text_hyperparameter_is_stored_as_a_digest() {
    let hyperparameters = json!({"temperature": "0.7", "prompt": "You are a private assistant."});
    let content = json!({"testCases": [build_case(true)], "hyperparameters": hyperparameters});
    let run = load_files(&[("run.json", &content.to_string())]);
    assert_eq!(run.info().settings["temperature"], "0.7");
    assert!(run.info().settings["prompt"].starts_with('#'));
}

#[test]
fn tags_and_short_metadata_are_tags() {
    let mut case = build_case(true);
    case["tags"] = json!(["smoke"]);
    case["metadata"] = json!({"topic": "refunds", "sources": ["policy"]});
    assert_eq!(
        list_tags(&load_case(&case)),
        ["smoke=true", "topic=refunds"]
    );
}
