use evalcmp::model::Outcome;
use evalcmp::{Kind, Run};

use super::support::{list_change_kinds, list_tags, load_files};

const PASS: &str = "";
const FAIL: &str = "<failure/>";

fn load_report(report: &str) -> Run {
    load_files(&[("junit.xml", report)])
}

fn format_suite(attributes: &str, result: &str) -> String {
    format!(
        r#"<testsuite {attributes}><testcase classname="bot" name="greets">{result}</testcase></testsuite>"#
    )
}

fn load_suites(root_attributes: &str, suites: &[(&str, &str)]) -> Run {
    let suites: String = suites
        .iter()
        .map(|(attributes, result)| format_suite(attributes, result))
        .collect();
    load_report(&format!(
        "<testsuites {root_attributes}>{suites}</testsuites>"
    ))
}

fn get_outcome<'a>(run: &'a Run, check_name: &str) -> Outcome<'a> {
    let mut checks = run.cases()[0].checks().iter();
    let check = checks
        .find(|check| check.spec().name() == check_name)
        .unwrap();
    check.attempts()[0].outcome()
}

#[test]
fn swap_between_suites_or_files_is_seen_in_any_order() {
    for [first, second] in [
        [r#"name="unit""#, r#"name="integration""#],
        [r#"name="/ci/a/bot.js""#, r#"name="/ci/b/bot.js""#],
        [r#"file="a/bot.js""#, r#"file="b/bot.js""#],
        [r#"file="/ci/a/bot.js""#, r#"file="/ci/b/bot.js""#],
    ] {
        let baseline = load_suites("", &[(first, PASS), (second, FAIL)]);
        let current = load_suites("", &[(second, PASS), (first, FAIL)]);
        assert_eq!(
            list_change_kinds(&baseline, &current),
            [Kind::Regressed, Kind::Improved],
            "{first}"
        );
    }
}

#[test]
fn swap_between_shards_is_seen() {
    let load_shards = |first_result, second_result| {
        load_files(&[
            ("1.xml", &format_suite(r#"name="unit""#, first_result)),
            (
                "2.xml",
                &format_suite(r#"name="integration""#, second_result),
            ),
        ])
    };
    let kinds = list_change_kinds(&load_shards(PASS, FAIL), &load_shards(FAIL, PASS));
    assert_eq!(kinds, [Kind::Regressed, Kind::Improved]);
}

#[test]
fn second_playwright_project_only_adds_cases() {
    let small = (r#"name="chat.spec.ts" hostname="small""#, PASS);
    let large = (r#"name="chat.spec.ts" hostname="large""#, FAIL);
    let baseline = load_suites(r#"id="""#, &[small]);
    let current = load_suites(r#"id="""#, &[large, small]);
    assert_eq!(list_change_kinds(&baseline, &current), [Kind::Added]);
}

#[test]
fn test_that_moves_to_another_file_is_compared() {
    let baseline = load_suites("", &[(r#"name="shard 1" file="a.js""#, FAIL)]);
    let current = load_suites("", &[(r#"name="shard 2" file="b.js""#, PASS)]);
    assert_eq!(list_change_kinds(&baseline, &current), [Kind::Improved]);
}

#[test]
fn host_name_and_timestamp_do_not_separate_repeats() {
    for suites in [
        [
            r#"name="bot.test.ts" hostname="runner-1""#,
            r#"name="bot.test.ts" hostname="runner-2""#,
        ],
        [
            r#"name="Bot-20270101080000""#,
            r#"name="Bot-20270101090000""#,
        ],
    ] {
        let run = load_suites("", &suites.map(|attributes| (attributes, PASS)));
        assert_eq!(run.cases().len(), 1, "{suites:?}");
    }
}

#[test]
fn failure_outside_any_test_makes_the_run_unfinished() {
    let passing = r#"<testcase classname="bot" name="greets"/>"#;
    for (attributes, content) in [
        ("", "<error/>"),
        ("", "<failure>no class</failure>"),
        (r#"failures="1""#, ""),
        (
            r#"failures="1" errors="1""#,
            r#"<testcase name="a"><failure/></testcase>"#,
        ),
        ("", r#"<testsuite name="empty" errors="1"/>"#),
        (
            "",
            r#"<testcase classname="Bot" name=""><failure/></testcase>"#,
        ),
        (
            "",
            r#"<testcase name="executionError"><failure/></testcase>"#,
        ),
        (
            "",
            r#"<testcase name="bot &quot;after each&quot; hook"><failure/></testcase>"#,
        ),
        (
            "",
            r#"<testcase name="a.test.mjs" file="/ci/a.test.mjs"><failure/></testcase>"#,
        ),
        (
            "",
            "<!-- fail 0 --><!-- cancelled 1 --><!-- duration_ms 3 -->",
        ),
    ] {
        let run = load_report(&format!(
            "<testsuite {attributes}>{passing}{content}</testsuite>"
        ));
        assert!(run.info().unfinished.is_some(), "{attributes} {content}");
    }
}

#[test]
fn failures_that_testcases_explain_leave_the_run_finished() {
    for report in [
        r#"<testsuite failures="2"><testcase name="a"><failure/><failure/></testcase></testsuite>"#,
        r#"<testsuite failures="1"><testcase name="a"><flakyFailure/></testcase></testsuite>"#,
        r#"<testsuite errors="1"><testcase name="a" status="timeout"/></testsuite>"#,
        r#"<testsuite><testcase classname="replies" name=""/></testsuite>"#,
        r#"<testsuites name="jest tests"><testsuite><testcase name=""><failure/></testcase></testsuite></testsuites>"#,
        r#"<testsuites><testsuite name="parent" failures="1"><testcase name="a"><failure/></testcase></testsuite>
           <!-- fail 2 --><!-- duration_ms 3 --></testsuites>"#,
    ] {
        assert_eq!(load_report(report).info().unfinished, None, "{report}");
    }
}

#[test]
fn unknown_status_is_an_error_unless_a_child_explains_it() {
    for (status, child, expected) in [
        ("timeout", "", Outcome::Error),
        ("undefined", "<skipped/>", Outcome::Skipped),
        (
            "SUCCESS",
            "",
            Outcome::Judged {
                passed: true,
                score: None,
            },
        ),
        (
            "failure",
            "",
            Outcome::Judged {
                passed: false,
                score: None,
            },
        ),
    ] {
        let run = load_report(&format!(
            r#"<testsuite><testcase name="a" status="{status}">{child}</testcase></testsuite>"#
        ));
        assert_eq!(get_outcome(&run, "passed"), expected, "{status}");
    }
}

#[test]
fn score_is_a_number_or_an_error() {
    for (property, expected) in [
        (r#"<property name="score" value=" 0,25 "/>"#, Some(0.25)),
        (r#"<property name="score">0.5</property>"#, Some(0.5)),
        (r#"<property name="score" value="None"/>"#, None),
        (r#"<property name="score" value="1,000.5"/>"#, None),
    ] {
        let run = load_report(&format_suite("", property));
        let outcome = get_outcome(&run, "score");
        assert_eq!(outcome.score(), expected, "{property}");
        assert_eq!(outcome == Outcome::Error, expected.is_none(), "{property}");
    }
}

#[test]
fn xcode_repetitions_are_retries_only_if_they_stop_at_a_pass() {
    for (results, expected_indices) in [
        ([FAIL, FAIL, PASS], [0, 0, 0]),
        ([FAIL, PASS, PASS], [0, 1, 2]),
    ] {
        let testcases = results.map(|result| {
            format!(r#"<testcase name="a">{result}<properties><property name="repetition" value="1"/></properties></testcase>"#)
        });
        let run = load_report(&format!("<testsuite>{}</testsuite>", testcases.concat()));
        let attempts = run.cases()[0].checks()[0].attempts();
        let indices: Vec<u32> = attempts.iter().map(|attempt| attempt.index()).collect();
        assert_eq!(indices, expected_indices);
    }
}

#[test]
fn class_project_and_short_properties_are_tags() {
    let properties = r#"<properties>
        <property name="topic" value="refunds"/><property name="slow" value=""/>
        <property name="score" value="1"/><property name="api_key" value="made-up-1234567"/>
    </properties>"#;
    let run = load_suites(
        r#"id="""#,
        &[(r#"name="chat.spec.ts" hostname="small""#, properties)],
    );
    assert_eq!(
        list_tags(&run),
        ["class=bot", "project=small", "slow=true", "topic=refunds"]
    );
}
