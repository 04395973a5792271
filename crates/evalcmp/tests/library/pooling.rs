//! Earlier runs that are pooled with the baseline.

use std::assert_matches;

use evalcmp::findings::noise::Verdict;
use evalcmp::{
    CompareError, Diff, Extras, Gate, Kind, PoolError, Run, SettingRequirement, compare_with,
};
use serde_json::json;

use crate::support::{TestDirectory, build_policy, list_kinds, load_fixture, load_path, parse_run};

const INSPECT_BASELINE: &str = "inspect/headline-up-check-down/baseline.eval";

fn compare_with_pool(
    baseline: &Run,
    current: &Run,
    pooled: &Run,
    gate: Gate,
) -> Result<Diff, CompareError> {
    let pool = [pooled];
    let mut extras = Extras::default();
    extras.pool = &pool;
    compare_with(
        baseline,
        current,
        &build_policy(|policy| policy.gate = gate),
        extras,
    )
}

#[test]
fn pooled_run_affects_the_statistics_but_not_the_kind() {
    let baseline = parse_run("a: P P");
    let current = parse_run("a: F F");
    for (pooled, expected_verdict) in [
        ("a: P P P P P P P P", Verdict::Fail),
        ("a: P F P F P F P F", Verdict::Pass),
    ] {
        let diff =
            compare_with_pool(&baseline, &current, &parse_run(pooled), Gate::NoiseAware).unwrap();
        assert_eq!(list_kinds(&diff), [Kind::Regressed]);
        assert_eq!(
            diff.changes[0]
                .baseline
                .as_ref()
                .unwrap()
                .counts
                .verdict_count,
            2
        );
        assert_eq!(diff.statistics.unwrap().verdict, expected_verdict);
    }
}

fn load_repeated_record(grader: &str, passed: bool, attempt_count: usize) -> Run {
    let records = vec![json!({"case": "a", "passed": passed, "grader": grader}); attempt_count];
    load_path(TestDirectory::new().write_records("run.jsonl", &records))
}

#[test]
fn attempts_of_another_grader_are_not_pooled() {
    let baseline = load_repeated_record("v2", true, 2);
    let current = load_repeated_record("v2", false, 2);
    for (pooled_grader, expected_pass) in [("v2", false), ("v1", true)] {
        let pooled = load_repeated_record(pooled_grader, true, 9);
        let diff = compare_with_pool(&baseline, &current, &pooled, Gate::NoiseAware).unwrap();
        assert_eq!(diff.passed(), expected_pass, "{pooled_grader}");
    }
}

#[track_caller]
fn get_pool_error(pooled: &Run, gate: Gate) -> CompareError {
    let baseline = load_fixture(INSPECT_BASELINE);
    let current = load_fixture("inspect/prompt-only/current.eval");
    compare_with_pool(&baseline, &current, pooled, gate).unwrap_err()
}

#[test]
fn snapshot_of_the_baseline_cannot_be_pooled() {
    let directory = TestDirectory::new();
    let snapshot_path = directory.resolve_path("copy.jsonl");
    evalcmp::save_snapshot(&load_fixture(INSPECT_BASELINE), &snapshot_path).unwrap();
    assert_matches!(
        get_pool_error(&load_path(snapshot_path), Gate::NoiseAware),
        CompareError::Pool {
            cause: PoolError::Repeat { .. },
            ..
        }
    );
}

#[test]
fn run_of_another_model_cannot_be_pooled() {
    let pooled = load_fixture("inspect/headline-up-check-down/current.eval");
    assert_matches!(
        get_pool_error(&pooled, Gate::NoiseAware),
        CompareError::Pool {
            cause: PoolError::DifferentModel { .. },
            ..
        }
    );
}

#[test]
fn pooling_requires_the_noise_aware_gate() {
    let pooled = load_fixture("inspect/retry-on-error/current.eval");
    let expected = CompareError::UnmetRequirement {
        setting: "pool",
        requirement: SettingRequirement::NoiseAwareGate,
    };
    assert_eq!(get_pool_error(&pooled, Gate::Strict), expected);
}
