//! The metric, the tests and the rank intervals. Expected p-values and intervals come from SciPy.

use std::assert_matches;

use evalcmp::ranking::{RankError, RankMetric, RankWarning};
use evalcmp::{Attempt, Policy, Run};

use super::support::*;
use crate::support::{build_policy, parse_run};

#[test]
fn pair_test_is_a_padded_t_test() {
    let first = parse_cases(&["P".repeat(12), "F".repeat(2), "P".repeat(26)].concat());
    let second = parse_cases(&["F".repeat(12), "P".repeat(2), "P".repeat(26)].concat());
    let pair = rank_runs(&[first, second]).pairs[0];
    assert_close(pair.difference, 0.25);
    assert_close(pair.p_value, 0.010625428823979476);
    assert_eq!(pair.winner_index, Some(0));
}

#[test]
fn p_values_are_adjusted_by_holm() {
    let ranking = rank_runs(&[20, 40, 32].map(build_forty_cases));
    assert_eq!(list_names(&ranking), ["run 2", "run 3", "run 1"]);
    assert_close(ranking.pairs[0].adjusted_p_value, 0.009656068664835454);
    assert_close(
        ranking.pairs[1].adjusted_p_value,
        3.0 * 1.630555174455943e-6,
    );
    assert_close(
        ranking.pairs[2].adjusted_p_value,
        2.0 * 0.0007421127756841175,
    );
    assert_eq!(list_rank_intervals(&ranking), [[1, 1], [2, 2], [3, 3]]);
}

#[test]
fn difference_that_is_significant_only_before_adjustment_is_a_tie() {
    let ranking = rank_runs(&[40, 33, 36].map(build_forty_cases));
    assert_close(
        ranking.find_pair(2, 0).unwrap().p_value,
        0.017715088791364565,
    );
    assert_eq!(list_rank_intervals(&ranking), [[1, 3]; 3]);
}

#[test]
fn tied_systems_share_a_rank_interval() {
    let ranking = rank_runs(&[38, 37, 10].map(build_forty_cases));
    assert_eq!(list_rank_intervals(&ranking), [[1, 2], [1, 2], [3, 3]]);
    assert_eq!(ranking.iter_leaders().count(), 2);
}

#[test]
fn interval_uses_the_case_as_its_unit() {
    let run = parse_run("a: P F; b: P P; c: P P; d: F P; e: F F; f: P P; g: P P; h: P F");
    let interval = rank_runs(&[run.clone(), run]).systems[0]
        .standing
        .interval_95;
    assert_close(interval.lower, 0.3555331292067567);
    assert_close(interval.upper, 0.9444668707932433);
}

#[test]
fn cases_have_equal_weight() {
    let run = parse_run("a/x: P; a/y: P; a/z: F; b/x: F");
    assert_close(
        rank_runs(&[run.clone(), run]).systems[0].standing.value,
        1.0 / 3.0,
    );
}

#[test]
fn scores_are_ranked_unless_a_threshold_is_chosen() {
    let runs = [0.9, 0.4].map(|score| {
        Run::builder()
            .record("memo", "f1", Attempt::by_threshold(score))
            .finish()
    });
    let by_score = rank_runs(&runs);
    assert_eq!(by_score.metric, RankMetric::MeanScore);
    assert_close(by_score.systems[0].standing.value, 0.9);

    let policy = build_policy(|policy| policy.threshold = Some(0.5));
    let by_verdict = try_rank_runs(&runs, &policy, &[]).unwrap();
    assert_eq!(by_verdict.metric, RankMetric::PassRate);
    assert_close(by_verdict.systems[0].standing.value, 1.0);
}

#[test]
fn lower_score_wins_where_lower_is_better() {
    let runs = [900.0, 100.0].map(|base| {
        let mut builder = Run::builder();
        for index in 0..20 {
            let attempt = Attempt::measured(base + f64::from(index));
            builder.record(&index.to_string(), "latency", attempt);
        }
        builder.finish()
    });
    let policy = build_policy(|policy| policy.lower_is_better = vec!["latency".into()]);
    let ranking = try_rank_runs(&runs, &policy, &[]).unwrap();
    assert_eq!(list_names(&ranking), ["run 2", "run 1"]);
    assert_eq!(list_rank_intervals(&ranking), [[1, 1], [2, 2]]);
    assert_close(ranking.systems[0].standing.value, 109.5);
    assert_close(ranking.pairs[0].difference, -800.0);
}

#[test]
fn scores_of_opposite_directions_are_not_averaged() {
    let runs = ["a/recall: 0.5; a/latency: 3"; 2].map(parse_run);
    let policy = build_policy(|policy| policy.lower_is_better = vec!["latency".into()]);
    assert_matches!(
        try_rank_runs(&runs, &policy, &[]),
        Err(RankError::MixedDirections { .. })
    );
    assert_eq!(
        try_rank_runs(&runs, &policy, &["rec*"]).unwrap().checks,
        ["recall"]
    );
}

#[test]
fn unknown_check_is_refused() {
    let result = try_rank_runs(&["a: P"; 2].map(parse_run), &Policy::default(), &["recall"]);
    assert_matches!(result, Err(RankError::UnknownCheck { .. }));
}

#[test]
fn extreme_scores_stay_finite() {
    let ranking = rank_runs(&["a: 1.7e308; b: 1.7e308", "a: -1.7e308; b: E"].map(parse_run));
    assert_eq!(list_names(&ranking), ["run 1", "run 2"]);
    assert!(ranking.systems[0].standing.value.is_finite());
    assert!(ranking.pairs[0].difference.is_finite());
}

#[test]
fn each_slice_has_its_own_leader() {
    let runs = ["billing", "refunds"].map(|strong_topic| {
        let mut builder = Run::builder();
        for index in 0..40 {
            let topic = if index < 20 { "billing" } else { "refunds" };
            let name = index.to_string();
            builder.record(&name, "exact", Attempt::verdict(topic == strong_topic));
            builder.case(name.as_str()).set_tag("topic", topic);
        }
        builder.finish()
    });
    let policy = build_policy(|policy| policy.slice_keys = vec!["topic".into(), "tpoic".into()]);
    let ranking = try_rank_runs(&runs, &policy, &[]).unwrap();
    assert_eq!(list_rank_intervals(&ranking), [[1, 2]; 2]);
    let best_ranks = |index: usize| -> Vec<usize> {
        let standings = ranking.slices[index].standings.iter();
        standings.map(|standing| standing.best_rank).collect()
    };
    assert_eq!(best_ranks(0), [1, 2]);
    assert_eq!(best_ranks(1), [2, 1]);
    assert_eq!(
        ranking.warnings,
        [RankWarning::UnusedSliceKey("tpoic".into())]
    );
}

#[test]
fn widest_disagreement_comes_first() {
    let ranking = rank_runs(&["a: P P; b: P P; c: P P", "a: P F; b: P P; c: F F"].map(parse_run));
    let case_ids = Vec::from_iter(ranking.disagreements.iter().map(|case| &case.case_id));
    assert_eq!(case_ids, ["c", "a"]);
}
