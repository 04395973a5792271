//! Behaviour of the producers that no scenario covers.

use std::{assert_matches, fs};

use evalcmp::model::{Case, Metric};
use evalcmp::{Error, Kind, LoadErrorCause, Options, Policy, Run, UnrecognisedContent, compare};
use serde_json::{Value, json};

use crate::support::{
    TestDirectory, assert_contains, get_fixture_path, list_kinds, load_fixture, load_path,
};

const INSPECT_LOG: &str = "inspect/eval-vs-json/current.json";

fn load_text(name: &str, content: &str) -> Run {
    load_path(TestDirectory::new().write_file(name, content))
}

/// Loads a JSON fixture after applying `edit` to it.
fn load_edited(fixture: &str, edit: impl FnOnce(&mut Value)) -> Run {
    let mut document =
        serde_json::from_slice(&fs::read(get_fixture_path(fixture)).unwrap()).unwrap();
    edit(&mut document);
    load_text("results.json", &document.to_string())
}

fn get_promptfoo_rows(results: &mut Value) -> &mut Vec<Value> {
    results["results"]["results"].as_array_mut().unwrap()
}

fn list_change_kinds(baseline: &Run, current: &Run) -> Vec<Kind> {
    list_kinds(&compare(baseline, current, &Policy::default()).unwrap())
}

/// Formats the verdicts of the first check as `P`, `F` or `-` (no verdict), with `|` between attempts.
/// Retries of one attempt have no separator.
fn format_verdicts(case: &Case) -> String {
    let mut text = String::new();
    for retries in case.checks()[0]
        .attempts()
        .chunk_by(|left, right| left.index() == right.index())
    {
        if !text.is_empty() {
            text.push('|');
        }
        text.extend(
            retries
                .iter()
                .map(|attempt| match attempt.outcome().passed() {
                    Some(true) => 'P',
                    Some(false) => 'F',
                    None => '-',
                }),
        );
    }
    text
}

#[test]
fn junit_retries_are_read_in_each_dialect() {
    let pass = r#"<testcase name="a"/>"#;
    let fail = r#"<testcase name="a"><failure/></testcase>"#;
    let skip = r#"<testcase name="a"><skipped/></testcase>"#;
    let go_properties = r#"<properties><property name="go.version" value="1"/></properties>"#;
    let flaky = r#"<testcase name="a"><flakyError/><flakyFailure/></testcase>"#;
    let several_outcomes = r#"<testcase name="a"><skipped/><failure/><error/></testcase>"#;
    let disabled = r#"<testcase name="a" status="disabled"/>"#;
    for (xml, expected) in [
        (
            format!(r#"<testsuite name="pytest" tests="1">{pass}{pass}</testsuite>"#),
            "FP",
        ),
        (
            format!(r#"<testsuite name="pytest" tests="2">{pass}{pass}</testsuite>"#),
            "P|P",
        ),
        (
            format!("<testsuite>{go_properties}{fail}{pass}{pass}</testsuite>"),
            "FP|P",
        ),
        (
            format!("<!-- org.testng.reporters --><testsuite>{skip}{fail}</testsuite>"),
            "-F",
        ),
        (format!("<testsuite>{fail}{pass}</testsuite>"), "F|P"),
        (format!("<testsuite>{flaky}</testsuite>"), "-FP"),
        (format!("<testsuite>{several_outcomes}</testsuite>"), "F"),
        (format!("<testsuite>{disabled}</testsuite>"), "-"),
    ] {
        let run = load_text("junit.xml", &xml);
        let actual: Vec<String> = run.cases().iter().map(format_verdicts).collect();
        assert_eq!(actual, [expected], "{xml}");
    }
}

#[test]
fn junit_suite_name_is_the_default_class_and_a_crash_is_unfinished() {
    let run = load_text(
        "junit.xml",
        r#"<testsuite name="outer">
            <testsuite name="inner"><testcase name="a"/></testsuite>
            <testcase name="Failure"><error/></testcase>
        </testsuite>"#,
    );
    let names: Vec<&str> = run.cases().iter().map(Case::name).collect();
    assert_eq!(names, ["inner::a", "outer::Failure"]);
    assert!(run.info().unfinished.is_some());
}

#[test]
fn junit_credentials_in_a_name_and_a_message_are_redacted() {
    let run = load_text(
        "junit.xml",
        r#"<testsuite><testcase name="db[postgres://ci:made-up@db]">
            <failure message="{'api_key': 'made-up-too'}"/>
        </testcase></testsuite>"#,
    );
    let case = &run.cases()[0];
    // The digest keeps two names distinct if they differ only in the password.
    assert_eq!(case.name(), "db[postgres://ci:***@db] #9eb51d1e6308");
    assert_eq!(
        case.checks()[0].attempts()[0].evidence(),
        Some("failure: {'api_key': '***'}")
    );
}

#[test]
fn inspect_sample_with_an_error_has_no_verdict_even_if_scored() {
    let run = load_edited(INSPECT_LOG, |log| {
        for sample in log["samples"].as_array_mut().unwrap() {
            sample["error"] = json!({"message": "timeout"});
        }
    });
    let verdicts: Vec<String> = run.cases().iter().map(format_verdicts).collect();
    assert_eq!(verdicts, ["-|-"; 5]);
}

#[test]
fn inspect_run_that_stopped_early_is_unfinished() {
    let run = load_edited(INSPECT_LOG, |log| {
        log["samples"].as_array_mut().unwrap().pop();
        log["results"]["early_stopping"] = json!({"manager": "budget"});
    });
    assert_eq!(
        run.info().unfinished.as_deref(),
        Some("it holds 9 of 10 planned attempts")
    );
}

#[test]
fn inspect_task_version_is_part_of_the_grader() {
    let current = load_edited(INSPECT_LOG, |log| log["eval"]["task_version"] = json!(1));
    assert_eq!(
        list_change_kinds(&load_fixture(INSPECT_LOG), &current),
        [Kind::Modified; 5]
    );
}

#[test]
fn inspect_turns_are_counted_only_with_transcript_metrics() {
    for (transcript_metrics, expected) in [(false, None), (true, Some(1.0))] {
        let mut options = Options::default();
        options.transcript_metrics = transcript_metrics;
        let run = options.load_run(get_fixture_path(INSPECT_LOG)).unwrap();
        assert_eq!(
            run.cases()[0].trials()[0].get_usage(Metric::Turns),
            expected
        );
    }
}

#[test]
fn directory_of_several_runs_is_not_merged() {
    for fixture in [
        "promptfoo/same-rate-swap",
        "deepeval/conversational",
        "inspect/chat-message-ids",
    ] {
        let Err(Error::Load(error)) = evalcmp::load(get_fixture_path(fixture), &Policy::default())
        else {
            panic!("expected a load error for {fixture}");
        };
        assert_matches!(
            error.cause(),
            LoadErrorCause::SeveralWholeRuns { .. } | LoadErrorCause::RepeatedCases { .. }
        );
        assert_contains(&error.to_string(), "@~0");
    }
}

#[test]
fn directory_skips_other_data_but_refuses_an_html_error_page() {
    let directory = TestDirectory::new();
    directory.write_file(
        "run/junit.xml",
        r#"<testsuite><testcase name="a"/></testsuite>"#,
    );
    directory.write_file("run/coverage.xml", "<coverage/>");
    let run = load_path(directory.resolve_path("run"));
    assert_eq!(
        run.info().provenance.warnings,
        ["Not results, so skipped: `coverage.xml`."]
    );

    directory.write_file("run/shard.xml", "<html>404</html>");
    let Err(Error::Load(error)) = evalcmp::load(directory.resolve_path("run"), &Policy::default())
    else {
        panic!("expected a load error");
    };
    assert_matches!(
        error.cause(),
        LoadErrorCause::Unrecognised {
            content: UnrecognisedContent::Html,
            ..
        }
    );
    assert!(error.path().unwrap().ends_with("shard.xml"), "{error}");
}

/// Loads a run in which each of the three tests reads `doc.txt` from its own subdirectory of `checkout`.
fn load_promptfoo_checkout(checkout: &str, subdirectories: [&str; 3]) -> Run {
    load_edited("promptfoo/same-rate-swap/baseline.json", |results| {
        results["config"]["basePath"] = json!(checkout);
        for (row, subdirectory) in get_promptfoo_rows(results).iter_mut().zip(subdirectories) {
            row["vars"] = json!({"doc": format!("file://{checkout}/{subdirectory}/doc.txt")});
        }
    })
}

#[test]
fn promptfoo_file_variable_is_identified_by_its_relative_path() {
    let baseline = load_promptfoo_checkout("/ci/1", ["a", "b", "c"]);
    let moved = load_promptfoo_checkout("/ci/2", ["a", "b", "c"]);
    assert_eq!(list_change_kinds(&baseline, &moved), []);
    let edited = load_promptfoo_checkout("/ci/2", ["a", "b", "easy"]);
    assert_eq!(list_change_kinds(&baseline, &edited), [Kind::Modified]);
}

#[test]
fn promptfoo_grader_fingerprint_covers_values_and_options() {
    let load_with_field = |pointer: &str, value: &Value| {
        load_edited("promptfoo/assertion-weakened/baseline.json", |results| {
            for row in get_promptfoo_rows(results) {
                *row["testCase"].pointer_mut(pointer).unwrap() = value.clone();
            }
        })
    };
    for (pointer, original, edited) in [
        (
            "/assert/0/value",
            json!({"metric": "lb"}),
            json!({"metric": "kg"}),
        ),
        (
            "/assert/0/value",
            json!({"key": "Strict_2024"}),
            json!({"key": "Lenient_2024"}),
        ),
        (
            "/options",
            json!({}),
            json!({"transform": "output + ' Jupiter'"}),
        ),
    ] {
        let baseline = load_with_field(pointer, &original);
        let current = load_with_field(pointer, &edited);
        let diff = compare(&baseline, &current, &Policy::default()).unwrap();
        assert!(!diff.passed(), "{edited}");
        assert_eq!(diff.counts[Kind::Unchanged], 0, "{edited}");
    }
}

#[test]
fn promptfoo_gain_with_a_redacted_variable_is_noted() {
    let redact_variable = |results: &mut Value| {
        for row in get_promptfoo_rows(results) {
            row["vars"]["blob"] = json!("[REDACTED]");
        }
    };
    let baseline = load_edited("promptfoo/same-rate-swap/baseline.json", redact_variable);
    let current = load_edited("promptfoo/same-rate-swap/current.json", redact_variable);
    assert_eq!(
        list_change_kinds(&baseline, &current),
        [Kind::Regressed, Kind::Noted]
    );
}

#[test]
fn deepeval_span_metrics_are_checks() {
    let metrics = json!([{"name": "Recall", "threshold": 0.5, "score": 0.9, "success": true}]);
    let trace = json!({"retrieverSpans": [{"name": "search", "metricsData": metrics}]});
    let document = json!({"testCases": [{"name": "a", "input": "q", "trace": trace}]});
    let run = load_text("run.json", &document.to_string());
    assert_eq!(run.cases()[0].checks()[0].spec().name(), "search/Recall");
}

#[test]
fn deepeval_metrics_of_one_name_are_separate_checks() {
    let load_verdicts = |verdicts: [bool; 2]| {
        let metrics = verdicts.map(|success| json!({"name": "Judge", "success": success}));
        let document = json!({"testCases": [{"name": "a", "metricsData": metrics}]});
        load_text("run.json", &document.to_string())
    };
    assert_eq!(
        list_change_kinds(&load_verdicts([true, false]), &load_verdicts([false, true])),
        [Kind::Regressed, Kind::Improved]
    );
}

#[test]
fn native_records_are_consecutive_attempts_including_errors() {
    let records = [
        json!({"case": 7, "passed": true}),
        json!({"case": "7", "error": "timeout"}),
        json!({"case": 7.0, "attempt": 2.0, "passed": false, "eror": 1}),
    ];
    let run = load_path(TestDirectory::new().write_records("run.jsonl", &records));
    let case = &run.cases()[0];
    let check = &case.checks()[0];
    let attempts = case.collect_attempts(check.spec(), Some(check));
    let verdicts: Vec<Option<bool>> = attempts
        .iter()
        .map(|attempt| attempt.outcome().passed())
        .collect();
    assert_eq!(check.spec().name(), "passed");
    assert_eq!(verdicts, [Some(true), None, Some(false)]);
    assert_contains(&run.info().provenance.warnings[0], "`eror`");
}
