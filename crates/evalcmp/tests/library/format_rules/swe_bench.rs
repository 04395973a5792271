use evalcmp::model::Metric;
use evalcmp::{Kind, Policy, Run};
use serde_json::{Value, json};

use super::support::{list_change_kinds, list_tags, load_files, write_files};

const INSTANCE_ID: &str = "acme__ledger-101";
const REPORT_NAME: &str = "acme__model-4.1.ci.7.json";
const INSTANCE_DIRECTORY: &str = "logs/run_evaluation/ci.7/acme__model-4.1/acme__ledger-101";

fn build_instance_report(failing_tests: &[&str], passing_tests: &[&str]) -> Value {
    json!({INSTANCE_ID: {
        "patch_exists": true,
        "resolved": failing_tests.is_empty(),
        "tests_status": {
            "FAIL_TO_PASS": {"success": passing_tests, "failure": failing_tests},
            "PASS_TO_PASS": {"success": ["test_old"], "failure": []},
        },
    }})
}

/// Lists a run report that has the instance in `list_name`, and the instance's logs.
fn list_run_files(list_name: &str, instance_report: &str) -> Vec<(String, String)> {
    let mut report = json!({"resolved_ids": [], "unresolved_ids": []});
    report[list_name] = json!([INSTANCE_ID]);
    let log = "06:12:29,123 - INFO - Test runtime: 1_200.50 seconds\n";
    vec![
        (REPORT_NAME.to_owned(), report.to_string()),
        (
            format!("{INSTANCE_DIRECTORY}/report.json"),
            instance_report.to_owned(),
        ),
        (
            format!("{INSTANCE_DIRECTORY}/run_instance.log"),
            log.to_owned(),
        ),
    ]
}

fn load_run(list_name: &str, instance_report: &Value) -> Run {
    load_files(&list_run_files(list_name, &instance_report.to_string()))
}

fn load_resolved_run() -> Run {
    load_run("resolved_ids", &build_instance_report(&[], &["test_fix"]))
}

#[test]
fn report_file_is_read_with_the_logs_beside_it() {
    let report = build_instance_report(&["test_edge"], &[]);
    let directory = write_files(&list_run_files("unresolved_ids", &report.to_string()));
    let run = evalcmp::load(directory.path().join(REPORT_NAME), &Policy::default()).unwrap();
    let case = &run.cases()[0];
    assert_eq!(run.info().model(), Some("acme/model-4.1"));
    assert_eq!(list_tags(&run), ["repository=acme/ledger"]);
    assert_eq!(case.trials()[0].get_usage(Metric::Duration), Some(1200.5));
    assert_eq!(
        case.checks()[0].attempts()[0].evidence(),
        Some("1 failed: test_edge")
    );
}

#[test]
fn deleted_test_is_an_edit() {
    let report = build_instance_report(&["test_edge"], &["test_fix"]);
    let kinds = list_change_kinds(&load_run("unresolved_ids", &report), &load_resolved_run());
    assert_eq!(kinds, [Kind::Modified; 2]);
}

#[test]
fn logs_that_contradict_the_run_report_are_an_error() {
    let current = load_run("resolved_ids", &build_instance_report(&["test_fix"], &[]));
    assert!(current.cases()[0].checks().is_empty());
    let evidence = current.cases()[0].lapses()[0].attempt().evidence();
    assert!(evidence.unwrap().contains("stale"), "{evidence:?}");
}

#[test]
fn empty_patch_ignores_stale_logs_and_passes_nothing() {
    let report = build_instance_report(&[], &["test_fix"]).to_string();
    let mut files = list_run_files("empty_patch_ids", &report);
    let other_id = "acme__ledger-102";
    files[0].1 = files[0].1.replace(
        r#""unresolved_ids":[]"#,
        &format!(r#""unresolved_ids":["{other_id}"]"#),
    );
    let other_log = format!("{INSTANCE_DIRECTORY}/run_instance.log").replace(INSTANCE_ID, other_id);
    files.push((other_log, String::new()));
    let mut kinds = list_change_kinds(&load_resolved_run(), &load_files(&files));
    kinds.truncate(3);
    assert_eq!(kinds, [Kind::Regressed, Kind::Regressed, Kind::Unassessed]);
}

#[test]
fn torn_report_and_infrastructure_failure_are_errors_without_a_run_report() {
    let failure =
        json!({INSTANCE_ID: {"patch_exists": true, "resolved": false, "infra_failure": true}});
    for content in ["", r#"{"acme__ledger-101": {"#, &failure.to_string()] {
        let run = load_files(&list_run_files("error_ids", content)[1..]);
        let outcome = run.cases()[0].lapses()[0].attempt().outcome();
        assert_eq!(outcome, evalcmp::model::Outcome::Error, "{content}");
    }
}

#[test]
fn unlisted_instances_make_the_run_unfinished() {
    let report = json!({"total_instances": 2, "resolved_ids": ["a-1"], "unresolved_ids": [], "pending_ids": ["a-2"]});
    let run = load_files(&[("report.json", report.to_string())]);
    let reason = run.info().unfinished.as_deref();
    assert_eq!(reason, Some("the report lists 1 of its 2 instances"));
}
