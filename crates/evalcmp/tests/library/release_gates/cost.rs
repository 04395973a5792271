//! The cost gate.

use std::assert_matches;

use evalcmp::CompareError;
use evalcmp::findings::FailureReason;
use evalcmp::model::Metric;
use evalcmp::policy::CostMetric;
use evalcmp::render::{self, View};
use serde_json::{Value, json};

use super::setup::{GateSetup, add_fields, build_cases};
use crate::support::assert_contains;

/// Builds one case that passes each of its attempts, with the fields of `usage` on each.
fn build_case(name: &str, attempt_count: usize, usage: Value) -> Vec<Value> {
    add_fields(build_cases(name, 1, &"P".repeat(attempt_count)), usage)
}

#[test]
fn cost_gate_alone_fails_the_verdict() {
    let diff = GateSetup::new().with_max_cost_ratio(1.5).compare_runs(
        &[build_case("a", 1, json!({"tokens": 10}))],
        &[build_case("a", 1, json!({"tokens": 20}))],
    );
    let markdown = render::markdown(&View::from(&diff));
    assert!(
        markdown.starts_with("## ✗ Gate failed: the cost gate does not hold"),
        "{markdown}"
    );
    assert!(!markdown.contains("Why the gate failed"), "{markdown}");
    assert_contains(&render::json::diff(&diff), r#""gate_passed": false"#);
}

#[test]
fn usage_is_averaged_within_each_case_first() {
    let baseline = [
        build_case("cheap", 1, json!({"tokens": 10})),
        build_case("expensive", 1, json!({"tokens": 1000})),
    ];
    let current = [
        build_case("cheap", 20, json!({"tokens": 20})),
        build_case("expensive", 1, json!({"tokens": 2000})),
    ];
    let diff = GateSetup::new()
        .with_max_cost_ratio(1.5)
        .compare_runs(&baseline, &current);
    assert_eq!(
        diff.reasons,
        [FailureReason::Cost {
            metric: Metric::Tokens,
            ratio: Some(2.0),
            max_ratio: 1.5
        }]
    );
}

#[test]
fn missing_or_zero_cost_does_not_fall_back_to_tokens() {
    let build_run = |first_usage: Value, second_usage: Value| {
        [
            build_case("a", 1, first_usage),
            build_case("b", 1, second_usage),
        ]
    };
    let baseline = build_run(
        json!({"cost": 1, "tokens": 10}),
        json!({"cost": 1, "tokens": 10}),
    );
    let missing_cost = build_run(json!({"cost": 9, "tokens": 10}), json!({"tokens": 10}));
    let zero_cost = build_run(
        json!({"cost": 0, "tokens": 90}),
        json!({"cost": 0, "tokens": 90}),
    );
    let mut setup = GateSetup::new().with_max_cost_ratio(1.5);
    for current in [&missing_cost, &zero_cost] {
        assert_matches!(
            setup.get_compare_error(&baseline, current),
            CompareError::IncompleteCostMetric {
                metric: Metric::Cost,
                ..
            }
        );
    }
    setup.options.policy.cost_metric = CostMetric::Tokens;
    assert!(setup.compare_runs(&baseline, &missing_cost).passed());
}
