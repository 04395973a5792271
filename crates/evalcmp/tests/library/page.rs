//! The evidence that the HTML page displays for a finding, and its first screen.

use evalcmp::policy::CheckRule;
use evalcmp::render::{self, View};
use evalcmp::{Attempt, Comparison, Diff, Options, Run, TextRetention, compare};
use serde_json::{Value, json};

use crate::support::{
    TestDirectory, assert_contains, build_policy, compare_records, get_fixture_path,
};

fn build_options() -> Options {
    let mut options = Options::default();
    options.text_retention = TextRetention::Text;
    options
}

fn render_page(diff: &Diff) -> String {
    render::html(&View::from(diff))
}

fn render_records(baseline: &[Value], current: &[Value]) -> String {
    render_page(&compare_records(baseline, current, &build_options()).unwrap())
}

/// Renders a fixture against a copy of itself that `edit` has changed.
fn render_edited_fixture(path: &str, edit: impl Fn(&mut Value, bool)) -> String {
    let text = std::fs::read_to_string(get_fixture_path(path)).unwrap();
    let directory = TestDirectory::new();
    let [baseline, current] =
        [("baseline.json", false), ("current.json", true)].map(|(name, is_current)| {
            let mut document: Value = serde_json::from_str(&text).unwrap();
            edit(&mut document, is_current);
            directory.write_file(name, document.to_string())
        });
    render_page(
        &Comparison::from_files(baseline, current, &build_options())
            .unwrap()
            .into_diff(),
    )
}

fn render_fixtures(baseline: &str, current: &str) -> String {
    let comparison = Comparison::from_files(
        get_fixture_path(baseline),
        get_fixture_path(current),
        &build_options(),
    );
    render_page(&comparison.unwrap().into_diff())
}

/// Returns the markup of the pair of attempts that the first finding opens on.
fn find_first_pair(page: &str) -> &str {
    let (_, rest) = page.split_once(r#"<div class="pair">"#).unwrap();
    rest.split("</details>").next().unwrap()
}

#[test]
fn finding_opens_on_the_attempt_that_differs() {
    let build_record =
        |passed: bool, output: &str| json!({"case": "a", "passed": passed, "output": output});
    let page = render_records(
        &[build_record(true, "Paris"), build_record(true, "Paris")],
        &[build_record(true, "Paris"), build_record(false, "Lyon")],
    );
    let pair = find_first_pair(&page);
    assert_contains(pair, "Baseline all 2 attempts");
    assert_contains(pair, "Current attempt 2 of 2");
    assert_contains(pair, "<ins>Lyon</ins>");
    assert!(!pair.contains("same output"), "{pair}");
    assert_contains(&page, "<td>output <code>Lyon</code></td>");
}

#[test]
fn score_regression_opens_on_the_best_and_the_worst_attempt() {
    let build_record =
        |score: f64, output: &str| json!({"case": "a", "score": score, "output": output});
    let page = render_records(
        &[
            build_record(0.4, "bad"),
            build_record(0.9, "good"),
            build_record(0.9, "good"),
        ],
        &[
            build_record(0.9, "good"),
            build_record(0.1, "bad"),
            build_record(0.1, "bad"),
        ],
    );
    assert_contains(find_first_pair(&page), "<del>good</del>");
    assert_contains(find_first_pair(&page), "<ins>bad</ins>");
}

/// Renders a case whose `field` ends differently after `word_count` equal words.
fn render_late_difference(field: &str, word_count: usize) -> String {
    let filler = "word ".repeat(word_count);
    render_records(
        &[json!({"case": "a", "passed": true, field: format!("{filler}yes")})],
        &[json!({"case": "a", "passed": false, field: format!("{filler}no")})],
    )
}

#[test]
fn late_difference_in_an_output_or_a_question_is_displayed() {
    for field in ["output", "input"] {
        let page = render_late_difference(field, 2000);
        assert_contains(&page, "<small>9900 characters omitted</small>");
        assert_contains(&page, "word <ins>no</ins>");
    }
}

#[test]
fn difference_past_the_retained_text_is_stated() {
    assert_contains(
        &render_late_difference("output", 4000),
        "The outputs differ, but only in a part that was not retained.",
    );
    assert_contains(
        &render_late_difference("input", 4000),
        "The edit is in a part of the case that is not displayed.",
    );
}

#[test]
fn failing_attempt_skips_retries_without_detail() {
    let build_run = |attempts: &[Attempt]| {
        let mut builder = Run::builder();
        for attempt in attempts {
            builder.record("a", "exact", attempt.clone());
        }
        builder.finish()
    };
    let baseline = build_run(&[Attempt::verdict(true), Attempt::verdict(true)]);
    let current = build_run(&[
        Attempt::verdict(false),
        Attempt::verdict(false).with_evidence("got Lyon"),
    ]);
    let diff = compare(&baseline, &current, &build_policy(|_| {})).unwrap();
    assert_contains(
        &render_page(&diff),
        "<td>evidence <code>got Lyon</code></td>",
    );
}

#[test]
fn threshold_sentence_names_the_threshold_of_a_rule() {
    let build_run = |score| {
        Run::builder()
            .record("a", "recall", Attempt::by_threshold(score))
            .finish()
    };
    let mut rule = CheckRule::new("recall");
    rule.threshold = Some(0.6);
    let policy = build_policy(|policy| policy.checks.push(rule));
    let diff = compare(&build_run(0.7), &build_run(0.5), &policy).unwrap();
    assert_contains(
        &render_page(&diff),
        "pass at threshold 0.6 for <code>recall</code>, and otherwise at 1;",
    );
}

#[test]
fn summary_starts_with_the_check_that_fell_and_states_its_cut() {
    let build_records = |is_current: bool| {
        let mut records = Vec::new();
        for check_index in 10..70 {
            for case in ["a", "b"] {
                let passed = !(is_current && check_index == 69);
                records.push(json!({"case": case, "check": format!("check-{check_index}"), "passed": passed}));
            }
        }
        records
    };
    let page = render_records(&build_records(false), &build_records(true));
    let (_, summary) = page.split_once("All checks").unwrap();
    assert!(
        summary
            .split_once("<code>")
            .unwrap()
            .1
            .starts_with("check-69"),
        "{summary}"
    );
    assert_contains(summary, "The table omits 10 check names");
}

#[test]
fn largest_drop_is_the_worst_case_and_opens_past_the_excerpt_limit() {
    let build_records = |is_current: bool| {
        let build_record = |case_index: usize| {
            let current_score = if case_index == 2099 { 0.1 } else { 0.6 };
            json!({"case": format!("case-{case_index:04}"), "score": if is_current { current_score } else { 0.9 }})
        };
        Vec::from_iter((0..2100).map(build_record))
    };
    let page = render_records(&build_records(false), &build_records(true));
    assert_contains(&page, r##"<h2>Worst cases</h2><ol><li><a href="#f2100">"##);
    assert_contains(&page, "<summary><code>case-2099</code>");
    assert_eq!(page.matches("<details><summary>").count(), 2000);
}

#[test]
fn lm_eval_displays_the_choices_and_the_chosen_one() {
    let page = render_fixtures(
        "lm-eval/distractor-dropped/baseline",
        "lm-eval/distractor-dropped/current",
    );
    assert_contains(&page, "<b>choices</b>");
    assert_contains(&page, "0. Paris\n1. Rome");
    assert_contains(&page.replace("<del>", ""), "Chose 2. Lyon");
}

#[test]
fn promptfoo_displays_variable_names_cache_marks_and_the_prompt_diff() {
    let page = render_edited_fixture(
        "promptfoo/same-rate-swap/current.json",
        |document, is_current| {
            let results = &mut document["results"];
            results["prompts"][0]["raw"] =
                if is_current { "Be brief." } else { "Be exact." }.into();
            for row in results["results"].as_array_mut().unwrap() {
                row["vars"]["tone"] = if is_current { "curt" } else { "polite" }.into();
                row["response"]["cached"] = is_current.into();
            }
        },
    );
    assert_contains(&page, "Be <ins>brief</ins>.");
    assert_contains(&page, "<b>tone</b>");
    assert_contains(&page, "cached</td>");
}

#[test]
fn inspect_tool_calls_are_aligned() {
    let page = render_edited_fixture(
        "inspect/eval-vs-json/current.json",
        |document, is_current| {
            let search = json!({"function": "search", "arguments": {"query": "policy"}});
            let refund = json!({"function": "refund", "arguments": {"days": if is_current { 14 } else { 30 }}});
            let calls = if is_current {
                json!([search, refund])
            } else {
                json!([{"function": "log_in", "arguments": {}}, search, refund])
            };
            let sample = &mut document["samples"][0];
            sample["messages"] = json!([{"role": "assistant", "tool_calls": calls}]);
            for score in sample["scores"].as_object_mut().unwrap().values_mut() {
                score["value"] = if is_current { "I" } else { "C" }.into();
            }
        },
    );
    assert_contains(
        &page,
        r#"<div class="text"><del>log_in({})</del></div><div class="text"></div>"#,
    );
    assert_contains(&page, "refund({&quot;days&quot;:<ins>14</ins>})");
}

#[test]
fn promptfoo_tool_calls_are_aligned() {
    let page = render_edited_fixture(
        "promptfoo/same-rate-swap/current.json",
        |document, is_current| {
            let input = json!({"days": if is_current { 14 } else { 30 }});
            for row in document["results"]["results"].as_array_mut().unwrap() {
                row["vars"]["tone"] = if is_current { "curt" } else { "polite" }.into();
                row["metadata"]["toolCalls"] = json!([{"name": "refund", "input": input}, 7]);
            }
        },
    );
    assert_contains(&page, "refund({&quot;days&quot;:<ins>14</ins>})");
}

#[test]
fn pass_on_retry_is_marked() {
    let directory = TestDirectory::new();
    let write_suite = |name: &str, content: &str| {
        directory.write_file(
            name,
            format!(r#"<testsuite tests="1"><testcase name="a">{content}</testcase></testsuite>"#),
        )
    };
    let baseline = write_suite("baseline.xml", r#"<failure message="timeout"/>"#);
    let current = write_suite("current.xml", r#"<flakyFailure message="timeout"/>"#);
    let diff = Comparison::from_files(baseline, current, &build_options())
        .unwrap()
        .into_diff();
    assert_contains(&render_page(&diff), "passed on retry</td>");
    assert_contains(&render_page(&diff), "✓ passed on retry");
}

#[test]
fn late_edit_to_a_setting_is_displayed() {
    let build_records = |ending: &str| {
        let prompt = format!("{}{ending}", "Be polite. ".repeat(50));
        [
            json!({"run_start": {"settings": {"prompt": prompt}}}),
            json!({"case": "a", "passed": true}),
            json!({"run_end": {"record_count": 1}}),
        ]
    };
    let page = render_records(&build_records("Be exact."), &build_records("Be brief."));
    assert_contains(&page, "Be <ins>brief</ins>.");
    assert_contains(&page, "<summary>Full text</summary>");
}
