use evalcmp::model::Metric;
use evalcmp::{Kind, Policy, Run};
use serde_json::{Value, json};

use super::support::{list_change_kinds, list_tags, load_files, write_files};

fn build_result(scores: &[f64]) -> Value {
    let scores = Vec::from_iter(
        scores
            .iter()
            .map(|score| json!({"name": "exact", "score": score})),
    );
    json!({"input": "refund?", "expected": "yes", "output": "yes", "status": "success", "scores": scores})
}

fn load_evals(evals: &Value) -> Run {
    let export = json!({"run": {"id": 1, "runType": "full"}, "evals": evals});
    load_files(&[("results.json", export.to_string())])
}

fn load_results(results: &[Value]) -> Run {
    load_evals(&json!([{"name": "support", "filepath": "/ci/support.eval.ts", "results": results}]))
}

fn list_result_changes(baseline: Value, current: Value) -> Vec<Kind> {
    list_change_kinds(&load_results(&[baseline]), &load_results(&[current]))
}

#[test]
fn scorers_with_one_name_do_not_offset_each_other() {
    let kinds = list_result_changes(build_result(&[1.0, 0.0]), build_result(&[0.0, 1.0]));
    assert_eq!(kinds, [Kind::ScoreRegression, Kind::ScoreImprovement]);
}

#[test]
fn variants_do_not_offset_each_other() {
    let load_scores = |small_score, large_score| {
        load_evals(&json!(
            [("small", small_score), ("large", large_score)].map(|(name, score)| json!({
                "name": format!("support [{name}]"),
                "variantGroup": "support",
                "variantName": name,
                "results": [build_result(&[score])],
            }))
        ))
    };
    let kinds = list_change_kinds(&load_scores(1.0, 0.0), &load_scores(0.0, 1.0));
    assert_eq!(kinds, [Kind::ScoreRegression, Kind::ScoreImprovement]);
}

#[test]
fn file_input_is_the_same_in_another_checkout() {
    for (file_name, expected) in [
        ("ab".repeat(32) + ".png", Kind::ScoreImprovement),
        ("receipt.png".to_owned(), Kind::Noted),
    ] {
        let [baseline, current] = [("/ci/1", 0.0), ("/ci/2", 1.0)].map(|(directory, score)| {
            let mut result = build_result(&[score]);
            result["input"] =
                json!({"__EvaliteFile": true, "path": format!("{directory}/{file_name}")});
            result
        });
        assert_eq!(
            list_result_changes(baseline, current),
            [expected],
            "{file_name}"
        );
    }
}

#[test]
fn unknown_fields_are_edits() {
    for pointer in ["", "/scores/0"] {
        let mut current = build_result(&[1.0]);
        current.pointer_mut(pointer).unwrap()["tolerance"] = json!(5);
        assert_eq!(
            list_result_changes(build_result(&[0.0]), current),
            [Kind::Modified]
        );
    }
}

#[test]
fn timeout_of_one_trial_is_lost_coverage() {
    let timeout =
        json!({"input": "", "expected": "", "output": null, "status": "fail", "scores": []});
    let baseline = load_results(&[build_result(&[1.0]), build_result(&[1.0])]);
    let current = load_results(&[build_result(&[1.0]), timeout]);
    assert_eq!(
        list_change_kinds(&baseline, &current),
        [Kind::Unassessed, Kind::LessCovered]
    );
}

#[test]
fn result_gives_usage_evidence_and_tags() {
    let mut result = build_result(&[0.5]);
    result["duration"] = json!(1500);
    result["traces"] = json!([{"inputTokens": 10, "outputTokens": 5}, {"totalTokens": 7}]);
    result["scores"][0]["metadata"] = json!({"choice": "B", "rationale": "It omits the fee."});
    let run = load_results(&[result]);
    let case = &run.cases()[0];
    let usage = [Metric::Tokens, Metric::Duration].map(|metric| case.trials()[0].get_usage(metric));
    assert_eq!(usage, [Some(22.0), Some(1.5)]);
    assert_eq!(
        case.checks()[0].attempts()[0].evidence(),
        Some("It omits the fee.")
    );
    assert_eq!(list_tags(&run), ["eval=support", "file=support.eval.ts"]);
}

#[test]
fn test_runner_json_is_refused_with_advice_to_use_junit() {
    let report = json!({"numTotalTests": 1, "success": true, "testResults": [{"name": "a.test.ts", "status": "passed", "assertionResults": []}]});
    let directory = write_files(&[("vitest.json", report.to_string())]);
    let error =
        evalcmp::load(directory.path().join("vitest.json"), &Policy::default()).unwrap_err();
    assert!(error.to_string().contains("JUnit reporter"), "{error}");
}

#[test]
fn score_of_another_type_is_parsed_or_an_error() {
    for (score, expected) in [
        (json!("0,5"), Some(0.5)),
        (json!(true), Some(1.0)),
        (json!("good"), None),
    ] {
        let mut result = build_result(&[0.0]);
        result["scores"][0]["score"] = score;
        let run = load_results(&[result]);
        let outcome = run.cases()[0].checks()[0].attempts()[0].outcome();
        assert_eq!(outcome.score(), expected);
        assert_eq!(outcome.is_graded(), expected.is_some());
    }
}
