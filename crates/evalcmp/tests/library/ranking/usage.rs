//! Cost, latency, the cheapest leader and the frontier.

use evalcmp::model::{CheckSpec, Metric};
use evalcmp::{Attempt, Run};

use super::support::*;

/// Builds 41 cases. Case `n` takes `n` seconds, and `get_cost` returns its cost.
fn build_run(pass_count: u32, get_cost: impl Fn(u32) -> Option<f64>) -> Run {
    let mut builder = Run::builder();
    for index in 0..=40 {
        builder
            .case(index.to_string().as_str())
            .record(
                &CheckSpec::new("exact"),
                Attempt::verdict(index < pass_count),
            )
            .trial_mut(0)
            .set_usage(Metric::Cost, get_cost(index))
            .set_usage(Metric::Tokens, f64::from(pass_count))
            .set_usage(Metric::Duration, f64::from(index));
    }
    builder.finish()
}

#[test]
fn cheapest_leader_is_not_the_cheapest_system() {
    let ranking = rank_runs(&[
        build_run(40, |_| Some(9.0)),
        build_run(39, |_| Some(2.0)),
        build_run(12, |_| Some(5.0)),
        build_run(10, |_| Some(1.0)),
    ]);
    assert_eq!(ranking.cheapest_leader_index, Some(1));
    let frontier = Vec::from_iter(ranking.systems.iter().map(|system| system.is_on_frontier));
    assert_eq!(frontier, [true, true, false, true]);
    let latency = ranking.systems[0].latency.unwrap();
    assert_close(latency.median, 20.0);
    assert_close(latency.p95, 38.0);
}

#[test]
fn unknown_cost_is_never_the_cheapest() {
    let ranking = rank_runs(&[
        build_run(40, |_| Some(9.0)),
        build_run(39, |index| (index == 0).then_some(1.0)),
        build_run(38, |_| Some(0.0)),
    ]);
    assert_eq!(ranking.iter_leaders().count(), 3);
    assert_eq!(ranking.cheapest_leader_index, Some(0));
}

#[test]
fn tokens_replace_a_cost_that_nobody_records() {
    let ranking = rank_runs(&[build_run(40, |_| None), build_run(39, |_| None)]);
    assert_eq!(ranking.cost_metric, Some(Metric::Tokens));
    assert_eq!(ranking.cheapest_leader_index, Some(1));
}
