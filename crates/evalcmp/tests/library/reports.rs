//! The content of the reports, and the escaping of input text in them.

use evalcmp::render::{self, AnnotationLevel, View};
use evalcmp::{Attempt, Comparison, Diff, Gate, Options, Policy, Run, compare, compare_files};
use serde_json::{Value, json};

use crate::support::{
    assert_contains, build_policy, compare_cases, compare_records, get_fixture_path, parse_run,
};

const INSPECT_SCENARIO: &str = "inspect/headline-up-check-down";

fn render_markdown(diff: &Diff) -> String {
    render::markdown(&View::from(diff))
}

fn render_html(diff: &Diff) -> String {
    render::html(&View::from(diff))
}

/// Renders the terminal, Markdown and HTML reports.
fn render_reports(diff: &Diff) -> [String; 3] {
    [
        evalcmp::summary(diff),
        render_markdown(diff),
        render_html(diff),
    ]
}

fn render_json(diff: &Diff) -> Value {
    serde_json::from_str(&render::json::diff(diff)).unwrap()
}

fn compare_scenario(scenario: &str, extension: &str, policy: &Policy) -> Diff {
    let directory = get_fixture_path(scenario);
    let baseline_path = directory.join("baseline").with_extension(extension);
    let current_path = directory.join("current").with_extension(extension);
    compare_files(baseline_path, current_path, policy).unwrap()
}

fn compare_protest_history(scenario: &str) -> Diff {
    let path = get_fixture_path(&format!("protest/{scenario}/history.jsonl"));
    Comparison::from_history(path, &Options::default())
        .unwrap()
        .into_diff()
}

#[track_caller]
fn assert_contains_in_order(text: &str, parts: &[&str]) {
    let mut remainder = text;
    for part in parts {
        let Some((_, after)) = remainder.split_once(part) else {
            panic!("{part:?} is missing or out of order in: {text}");
        };
        remainder = after;
    }
}

#[test]
fn markdown_has_the_documented_failure_section() {
    assert_contains_in_order(
        &render_markdown(&compare_scenario(
            INSPECT_SCENARIO,
            "eval",
            &Policy::default(),
        )),
        &[
            "Gate failed: 2 blocking changes",
            "### Why the gate failed\n\nNumeric scores pass at threshold 1; categorical verdicts use the source tool's pass mark.\n",
            "| Finding | Case / check | Baseline | Current | Failing attempt |\n",
            "| regressed | `refund` / `includes` | 2/2 | 0/2 | value `I` · evidence `",
            "| less reliable (within noise) | `hours` / `includes` | 2/2 | 1/2 | value `I` · evidence `",
            "Inputs: baseline `baseline.eval` sha256 `",
        ],
    );
}

#[test]
fn html_has_the_documented_structure() {
    let html = render_html(&compare_scenario(
        INSPECT_SCENARIO,
        "eval",
        &Policy::default(),
    ));
    assert_contains_in_order(
        &html,
        &[
            "<h2>Changed checks</h2>",
            "</table></div><h2>Why the gate failed</h2>",
            r#"<div class="scroll" tabindex="0" role="region" aria-label="Why the gate failed">"#,
            r#"<th scope="col">Finding</th><th scope="col">Case / check</th><th scope="col">Baseline</th><th scope="col">Current</th><th scope="col">Failing attempt</th></tr>"#,
            r#"<span class="tone bad">✗ regressed</span>"#,
            r#"<p class="metadata">Inputs: baseline baseline.eval sha256 "#,
        ],
    );
    let (_, last_section) = html.rsplit_once("<h2>").unwrap();
    assert!(last_section.starts_with("Inputs</h2>"), "{last_section}");
}

#[test]
fn failure_section_needs_a_blocking_change() {
    let finished = parse_run("a: P");
    let mut unfinished = parse_run("a: P");
    unfinished.info_mut().unfinished = Some("it was killed".to_owned());
    for current in [&finished, &unfinished] {
        let diff = compare(&finished, current, &Policy::default()).unwrap();
        for report in render_reports(&diff) {
            assert!(!report.contains("Why the gate failed"), "{report}");
        }
    }
}

#[test]
fn failing_attempt_text_depends_on_the_kind() {
    let diff = compare_cases(
        "gone: P0.5; bare: P; fewer: P P P; blank: F",
        "bare: F; fewer: P P",
        &Policy::default(),
    );
    let markdown_text = render_markdown(&diff).replace('`', "");
    let html_text = render_html(&diff)
        .replace("<code>", "")
        .replace("</code>", "");
    for text in [markdown_text, html_text] {
        assert_contains_in_order(
            &text,
            &[
                "Why the gate failed",
                "no attempt detail recorded",
                "assessed 2 of 3 baseline attempts",
                "not recorded in the current run; baseline: no attempt detail recorded",
                "not recorded in the current run; baseline: value 0.5",
            ],
        );
    }
}

#[test]
fn score_regression_with_an_unchanged_verdict_is_reported_for_each_format() {
    let low_threshold = build_policy(|policy| policy.threshold = Some(0.5));
    let default = Policy::default();
    for (diff, expected) in [
        (
            compare_scenario("inspect/score-drop", "eval", &low_threshold),
            "faithfulness 0.95 → 0.62 (-0.33)",
        ),
        (
            compare_scenario("promptfoo/score-drop", "json", &default),
            "quality 0.9 → 0.6 (-0.3)",
        ),
        (
            compare_scenario("junit/property-score-drop", "xml", &default),
            "score 0.9 → 0.6 (-0.3)",
        ),
        (
            compare_protest_history("score-drop-still-passing"),
            "recall 0.95 → 0.62 (-0.33)",
        ),
        (
            compare_scenario("deepeval/score-drop-success-kept", "json", &default),
            "Recall 0.95 → 0.62 (-0.33)",
        ),
        (
            compare_scenario("pydantic-evals/assertions-scores-labels", "json", &default),
            "Coverage 0.75 → 0.5 (-0.25)",
        ),
        (
            compare_scenario("evalcmp/support-bot", "jsonl", &default),
            "recall 0.95 → 0.62 (-0.33)",
        ),
    ] {
        assert!(!diff.passed(), "{expected}");
        for report in render_reports(&diff) {
            assert_contains(&report, expected);
        }
    }
}

#[test]
fn modified_row_names_the_edit_scope_and_has_no_score_delta() {
    for (scenario, expected) in [
        ("case-hash-changed", "| case modified |"),
        ("eval-hash-changed", "| scoring modified |"),
    ] {
        let diff = compare_protest_history(scenario);
        assert_contains(&render_markdown(&diff), expected);
        assert!(
            diff.changes
                .iter()
                .all(|change| change.score_delta.is_none())
        );
    }
}

const SPECIAL_CASE_NAME: &str = "a|b`c\n::error::x ##[group]\u{1b}[2J";
const SPECIAL_CHECK_NAME: &str = "<script>x</script>";

/// Builds a regression whose names and evidence are special in Markdown, HTML, XML, terminals and CI logs.
fn compare_special_characters() -> Diff {
    let build_run = |attempt| {
        Run::builder()
            .record(SPECIAL_CASE_NAME, SPECIAL_CHECK_NAME, attempt)
            .finish()
    };
    let failure = Attempt::verdict(false)
        .with_value(&"v".repeat(200))
        .with_evidence("salt & ]]> pepper\u{0}");
    compare(
        &build_run(Attempt::verdict(true)),
        &build_run(failure),
        &Policy::default(),
    )
    .unwrap()
}

#[test]
fn markdown_keeps_input_text_in_code_spans() {
    let expected_row = format!(
        "| `` a\\|b`c ::error::x ## [group]\u{fffd}[2J `` / `<script>x</script>` | 1/1 | 0/1 | value `{}…` · evidence",
        "v".repeat(120)
    );
    assert_contains(
        &render_markdown(&compare_special_characters()),
        &expected_row,
    );
}

#[test]
fn html_and_junit_escape_input_text() {
    let diff = compare_special_characters();
    for markup in [render_html(&diff), render::junit(&diff)] {
        assert!(!markup.contains(SPECIAL_CHECK_NAME));
        assert!(!markup.contains(['\u{0}', '\u{1b}']));
        assert_contains(&markup, "&lt;script&gt;x&lt;/script&gt;");
        assert_contains(&markup, "salt &amp; ]]&gt;");
        assert_contains(&markup, &format!("{}…", "v".repeat(120)));
    }
}

#[test]
fn terminal_and_json_output_contain_no_ci_command() {
    let diff = compare_special_characters();
    for log in [evalcmp::summary(&diff), render::json::diff(&diff)] {
        assert!(!log.contains("##["), "{log}");
        assert!(!log.contains('\u{1b}'), "{log}");
        assert!(
            log.lines().all(|line| !line.trim_start().starts_with("::")),
            "{log}"
        );
    }
    assert_eq!(
        render_json(&diff)["changes"][0]["case_id"],
        SPECIAL_CASE_NAME
    );
}

#[test]
fn input_text_cannot_start_another_annotation() {
    let diff = compare_special_characters();
    let annotations = render::format_annotations(&View::from(&diff), AnnotationLevel::Error);
    assert_eq!(annotations.lines().count(), 2, "{annotations}");
    assert!(
        annotations
            .lines()
            .all(|line| line.starts_with("::error title=evalcmp::")),
        "{annotations}"
    );
}

#[test]
fn thousands_of_blockers_are_summarized_within_each_size_limit() {
    let build_records = |grader: &str| -> Vec<Value> {
        let suffix = "é|".repeat(200);
        (0..3000).map(|index| json!({"case": format!("{index}{suffix}"), "passed": true, "grader": grader})).collect()
    };
    let diff = compare_records(
        &build_records("strict"),
        &build_records("lenient"),
        &Options::default(),
    )
    .unwrap();
    let reports = render_reports(&diff);
    for report in &reports {
        assert_contains(
            report,
            "3000 checks cannot be compared because the grader changed",
        );
    }
    let [terminal, markdown, html] = reports;
    assert!(terminal.lines().count() < 40, "{terminal}");
    assert!(
        terminal.lines().last().unwrap().starts_with("Next: "),
        "{terminal}"
    );
    assert!(markdown.len() < 60_000, "{} bytes", markdown.len());
    assert_contains(&markdown, " more rows in `diff.json`.");
    assert_eq!(html.matches("<td>scoring modified</td>").count(), 3000);
}

#[test]
fn low_power_is_reported_below_the_verdict_line() {
    let diff = compare_cases(
        "a: P P",
        "a: P F",
        &build_policy(|policy| policy.gate = Gate::NoiseAware),
    );
    for report in [render_markdown(&diff), evalcmp::summary(&diff)] {
        let (first_line, other_lines) = report.split_once('\n').unwrap();
        assert_contains(first_line, "Gate passed: no blocking change in 2 checks");
        assert_contains(other_lines, "5 attempts would find one broken case.");
    }
}

#[test]
fn strict_failure_within_noise_suggests_the_noise_aware_gate() {
    let diff = compare_cases("a: P P", "a: P F", &Policy::default());
    assert_contains(
        &evalcmp::summary(&diff),
        "within noise. If the system is stochastic, use --gate noise-aware",
    );
}

#[test]
fn rerun_selection_uses_the_flag_of_the_producer() {
    let policy = build_policy(|policy| policy.gate = Gate::NoiseAware);
    for (scenario, extension, expected) in [
        (INSPECT_SCENARIO, "eval", ["--sample-id", "hours,refund"]),
        (
            "promptfoo/same-rate-swap",
            "json",
            ["--filter-pattern", "^(capital)$"],
        ),
        ("junit/same-rate-swap", "xml", ["-k", "test_capital"]),
        (
            "lm-eval/multi-filter",
            "",
            ["--samples", r#"{"sums": [1]}"#],
        ),
    ] {
        let document = render_json(&compare_scenario(scenario, extension, &policy));
        assert_eq!(
            document["statistics"]["rerun"]["selection"],
            json!(expected)
        );
    }
}
