//! The trends of checks, of the suite and of slices across runs.

use std::assert_matches;

use evalcmp::history::{History, HistoryBuilder, HistoryFilter, MeanHistory, Trend};
use evalcmp::model::{CheckSpec, Lapse};
use evalcmp::policy::Pattern;
use evalcmp::render::{self, View};
use evalcmp::{Attempt, Policy, Run, RunBuilder};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const TOPICS: [&str; 4] = ["billing", "refunds", "shipping", "warranty"];

/// Builds the runs 1 to `run_count` with `fill_run`, which takes the number of the run.
fn build_filtered_history(
    policy: &Policy,
    filter: HistoryFilter,
    run_count: usize,
    mut fill_run: impl FnMut(usize, &mut RunBuilder),
) -> History {
    let mut history = HistoryBuilder::new(policy, filter).unwrap();
    for run_number in 1..=run_count {
        let mut run = Run::builder();
        fill_run(run_number, &mut run);
        history.add_run(run_number, &run.finish()).unwrap();
    }
    history.finish()
}

fn build_history(run_count: usize, fill_run: impl FnMut(usize, &mut RunBuilder)) -> History {
    build_filtered_history(
        &Policy::default(),
        HistoryFilter::default(),
        run_count,
        fill_run,
    )
}

/// Each of `cases` has one character for each run: `+` passed, `-` failed, `!` errored, `?` skipped, or a space for absent.
fn build_verdict_history(cases: &[&str]) -> History {
    build_history(cases[0].len(), |run_number, run| {
        for (index, marks) in cases.iter().enumerate() {
            let name = index.to_string();
            match marks.as_bytes()[run_number - 1] {
                b'+' => _ = run.pass(&name, "correct"),
                b'-' => _ = run.fail(&name, "correct"),
                b'!' => _ = run.record(&name, "correct", Attempt::error()),
                b'?' => _ = run.case(name.as_str()).lapse(Lapse::skip("not selected")),
                _ => {}
            }
        }
    })
}

fn detect_verdict_trends(marks: &str) -> Vec<Trend> {
    build_verdict_history(&[marks]).checks.remove(0).trends
}

fn detect_score_trends(scores: &[f64], policy: &Policy) -> Vec<Trend> {
    let mut history = build_filtered_history(
        policy,
        HistoryFilter::default(),
        scores.len(),
        |run_number, run| {
            run.record(
                "case",
                "score",
                Attempt::scored(true, scores[run_number - 1]),
            );
        },
    );
    history.checks.remove(0).trends
}

/// Builds 30 runs of 100 cases that pass 88% of the time. From `step_run_number`, `warranty` passes 15% of the time.
fn build_topic_history(policy: &Policy, step_run_number: usize) -> History {
    let mut rng = StdRng::seed_from_u64(1);
    build_filtered_history(policy, HistoryFilter::default(), 30, |run_number, run| {
        let is_after_step = run_number >= step_run_number;
        run.info().commit = Some(format!("abc{run_number}"));
        run.info()
            .set_setting("model", Some(if is_after_step { "small" } else { "large" }));
        for (index, topic) in TOPICS.iter().cycle().take(100).enumerate() {
            let probability = if is_after_step && *topic == "warranty" {
                0.15
            } else {
                0.88
            };
            let attempt = Attempt::verdict(rng.random_bool(probability));
            run.case(index.to_string().as_str())
                .set_tag("topic", topic)
                .record(&CheckSpec::new("correct"), attempt);
        }
    })
}

fn get_suite_pass_rate(history: &History) -> &MeanHistory {
    history
        .means
        .iter()
        .find(|mean| mean.slice.is_none() && mean.score_name.is_none())
        .unwrap()
}

fn list_suite_pass_rates(cases: &[&str]) -> Vec<f64> {
    get_suite_pass_rate(&build_verdict_history(cases))
        .points
        .iter()
        .map(|point| point.value)
        .collect()
}

fn render_lines(history: &History) -> Vec<String> {
    render::text(&View::from(history), Default::default())
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn lasting_verdict_change_is_not_flaky() {
    assert_eq!(detect_verdict_trends("++!++"), []);
    assert_eq!(
        detect_verdict_trends("++!--"),
        [Trend::Broke { run_number: 4 }]
    );
    assert_eq!(
        detect_verdict_trends("+--++"),
        [
            Trend::Broke { run_number: 2 },
            Trend::Fixed { run_number: 4 }
        ]
    );
    assert_eq!(
        detect_verdict_trends("++-++"),
        [Trend::Flaky {
            failed_run_count: 1,
            run_count: 5
        }]
    );
}

#[test]
fn flaky_check_is_broken_only_if_its_failures_exceed_its_noise() {
    assert_matches!(
        detect_verdict_trends("+-+---")[..],
        [
            Trend::Unconfirmed { run_number: 4, .. },
            Trend::Flaky { .. }
        ]
    );
    assert_matches!(
        detect_verdict_trends("++-+++++++--------")[..],
        [Trend::Broke { run_number: 11 }, Trend::Flaky { .. }]
    );
}

#[test]
fn first_failure_among_flaky_checks_is_shown_as_possible_noise() {
    let history = build_verdict_history(&["+++++++-", "++-+++++", "++++-+++"]);
    assert_matches!(
        history.checks[0].trends[..],
        [Trend::Unconfirmed { run_number: 8, .. }]
    );
    assert_eq!(
        render_lines(&history)[0],
        "! 8 runs of 3 checks: 1 unconfirmed, 2 flaky"
    );
}

#[test]
fn fixed_check_is_not_counted_as_broken() {
    assert_eq!(
        render_lines(&build_verdict_history(&["+--++"]))[0],
        "✓ 5 runs of 1 check: 1 fixed"
    );
}

#[test]
fn deterministic_score_drops_or_drifts() {
    let policy = Policy::default();
    assert_eq!(
        detect_score_trends(&[0.9, 0.87, 0.84], &policy),
        [Trend::Drifting {
            run_number: 1,
            from: 0.9,
            to: 0.84
        }]
    );
    assert_eq!(
        detect_score_trends(&[0.9, 0.9, 0.7, 0.7], &policy),
        [Trend::Dropped {
            run_number: 3,
            from: 0.9,
            to: 0.7
        }]
    );
    assert_eq!(detect_score_trends(&[0.9, 0.7, 0.9], &policy), []);
}

#[test]
fn noisy_score_is_dated_in_its_own_direction() {
    let scores = [0.9, 0.9, 0.3, 0.36, 0.3, 0.36];
    let mut policy = Policy::default();
    assert_matches!(
        detect_score_trends(&scores, &policy)[..],
        [Trend::Dropped {
            run_number: 3,
            from: 0.9,
            ..
        }]
    );
    policy.lower_is_better = vec!["score".to_owned()];
    assert_eq!(detect_score_trends(&scores, &policy), []);
    assert_matches!(
        detect_score_trends(&[0.5, 0.5, 0.9, 0.96, 0.9, 0.96], &policy)[..],
        [Trend::Dropped {
            run_number: 3,
            from: 0.5,
            ..
        }]
    );
}

#[test]
fn report_leads_with_the_slice_its_commit_and_its_settings() {
    let lines = render_lines(&build_topic_history(&Policy::default(), 19));
    assert!(
        lines[0].starts_with("! topic = warranty fell from 8"),
        "{}",
        lines[0]
    );
    assert!(
        lines[0].ends_with("% at run 19 (commit abc19)"),
        "{}",
        lines[0]
    );
    assert_eq!(
        lines[1].trim(),
        "Settings that changed at run 19: model large → small."
    );
}

#[test]
fn only_the_slice_that_fell_in_the_newest_run_has_a_trend() {
    let history = build_topic_history(&Policy::default(), 30);
    let mut slices = history.means.iter().filter(|mean| mean.slice.is_some());
    assert_matches!(
        slices.next().unwrap().trend,
        Some(Trend::Dropped { run_number: 30, .. })
    );
    assert_eq!(slices.map(|mean| mean.trend).collect::<Vec<_>>(), [None; 3]);
}

#[test]
fn tag_conditions_select_cases() {
    let mut policy = Policy::default();
    policy.tag_conditions = vec!["topic!=warranty".to_owned()];
    policy.slice_keys = vec!["language".to_owned()];
    let history = build_topic_history(&policy, 19);
    assert_eq!(history.runs[0].summary.case_count, 75);
    assert_eq!(get_suite_pass_rate(&history).trend, None);
    assert_eq!(history.unmatched_slice_keys, ["language"]);
}

#[test]
fn tag_condition_includes_the_runs_before_the_tag_was_added() {
    let mut policy = Policy::default();
    policy.tag_conditions = vec!["topic=refunds".to_owned()];
    let history =
        build_filtered_history(&policy, HistoryFilter::default(), 2, |run_number, run| {
            run.pass("tagged", "correct").pass("other", "correct");
            if run_number == 2 {
                run.case("tagged").set_tag("topic", "refunds");
            }
        });
    assert_eq!(history.checks.len(), 1);
    assert_eq!(history.checks[0].points.len(), 2);
}

#[test]
fn adding_or_removing_cases_does_not_change_the_suite() {
    assert_eq!(
        list_suite_pass_rates(&["++++", "++++", "  --", "  --", "--  "]),
        [1.0; 4]
    );
}

#[test]
fn missing_evidence_does_not_improve_the_suite() {
    assert_eq!(list_suite_pass_rates(&["+++++", "-!? -"]), [0.5; 5]);
}

#[test]
fn errors_count_as_failures_of_the_suite() {
    let history = build_verdict_history(&["++++", "++!!"]);
    let suite = get_suite_pass_rate(&history);
    assert_eq!(
        suite.trend,
        Some(Trend::Dropped {
            run_number: 3,
            from: 1.0,
            to: 0.5
        })
    );
    assert_eq!(suite.error_count, 2);
}

#[test]
fn literal_case_name_is_not_a_glob_in_runs_that_lack_it() {
    let mut filter = HistoryFilter::default();
    filter.case = Some(Pattern::new("test[a]"));
    let history = build_filtered_history(&Policy::default(), filter, 2, |run_number, run| {
        run.pass("testa", "correct");
        if run_number == 2 {
            run.pass("test[a]", "correct");
        }
    });
    let case_ids: Vec<&str> = history
        .checks
        .iter()
        .map(|check| check.case_id.as_str())
        .collect();
    assert_eq!(case_ids, ["test[a]"]);
    assert_eq!(history.runs[0].summary.case_count, 0);
}

#[test]
fn timelines_line_up_by_run() {
    let lines = render_lines(&build_verdict_history(&["++++--", "  ++!-"]));
    assert!(
        lines
            .iter()
            .any(|line| line.ends_with("0 / correct   ✓✓✓✓✗✗")),
        "{lines:#?}"
    );
    assert!(
        lines
            .iter()
            .any(|line| line.ends_with("1 / correct   ··✓✓?✗")),
        "{lines:#?}"
    );
}

#[test]
fn page_keeps_the_score_that_fell_and_states_each_cut() {
    let history = build_history(101, |run_number, run| {
        for name in ["a", "b", "c", "d"] {
            run.record("case", name, Attempt::scored(true, 0.0012));
        }
        run.record(
            "case",
            "z",
            Attempt::scored(true, if run_number < 50 { 0.9 } else { 0.5 }),
        );
    });
    let page = render::html(&View::from(&history));
    for expected in [
        "<code>z</code> 0.5,",
        "4 of 5 scores are shown",
        "The newest 100 of 101 runs",
        "</span>0.0012<",
    ] {
        assert!(page.contains(expected), "{expected}");
    }
}
