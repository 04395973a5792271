//! Properties that hold for any pair of runs.

use std::collections::BTreeMap;

use evalcmp::findings::ChangeSide;
use evalcmp::findings::KindCounts;
use evalcmp::render::{self, View};
use evalcmp::{Attempt, Change, CompareError, Diff, Gate, Kind, Policy, Run, compare};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::{
    RunSpec, TestDirectory, build_policy, build_proptest_config, generate_run,
    generate_shuffled_runs, load_path, parse_attempt,
};

const GATES: &[Gate] = &[Gate::Strict, Gate::NoiseAware];

/// The parts of a `Diff` that do not depend on how the runs were stored.
#[derive(Debug, PartialEq)]
struct Findings {
    passed: bool,
    counts: KindCounts,
    changes: Vec<(String, String, Kind)>,
}

impl From<Diff> for Findings {
    fn from(diff: Diff) -> Self {
        Self {
            passed: diff.passed(),
            counts: diff.counts,
            changes: diff
                .changes
                .into_iter()
                .map(|change| (change.case_id, change.check, change.kind))
                .collect(),
        }
    }
}

fn compare_specs(baseline: &RunSpec, current: &RunSpec, gate: Gate) -> Result<Diff, CompareError> {
    compare(
        &baseline.build_run(),
        &current.build_run(),
        &build_policy(|policy| policy.gate = gate),
    )
}

fn is_graded(symbols: &[&str]) -> bool {
    symbols
        .iter()
        .any(|symbol| parse_attempt(symbol).outcome().is_graded())
}

/// Whether `backward` is the same check as `forward`, with the two runs swapped.
fn is_reverse_of(backward: &Change, forward: &Change) -> bool {
    let has_same_attempts = |left: &Option<ChangeSide>, right: &Option<ChangeSide>| {
        left.as_ref().map(|side| &side.attempts) == right.as_ref().map(|side| &side.attempts)
    };
    backward.check == forward.check
        && has_same_attempts(&backward.baseline, &forward.current)
        && has_same_attempts(&backward.current, &forward.baseline)
}

fn build_scored_run(scores: &[f64]) -> Run {
    let mut builder = Run::builder();
    for score in scores {
        builder.record("case", "check", Attempt::measured(*score));
    }
    builder.finish()
}

proptest! {
    #![proptest_config(build_proptest_config(1000))]

    #[test]
    fn run_compared_with_itself_has_no_changes(run in generate_run(), gate in select(GATES)) {
        prop_assume!(run.attempts.iter().any(|attempt| is_graded(&attempt.symbols)));
        let diff = compare_specs(&run, &run, gate)?;
        prop_assert!(diff.passed());
        prop_assert_eq!(diff.changes, []);
    }

    #[test]
    fn record_order_does_not_affect_findings(
        other in generate_run(),
        (run, shuffled) in generate_shuffled_runs(),
        gate in select(GATES),
    ) {
        let compare_findings = |baseline, current| compare_specs(baseline, current, gate).map(Findings::from).ok();
        prop_assert_eq!(compare_findings(&other, &run), compare_findings(&other, &shuffled));
        prop_assert_eq!(compare_findings(&run, &other), compare_findings(&shuffled, &other));
    }

    #[test]
    fn gain_keeps_coverage_and_blocks_when_reversed(baseline in generate_run(), current in generate_run()) {
        let Ok(forward) = compare_specs(&baseline, &current, Gate::Strict) else {
            return Err(TestCaseError::reject("the runs are not comparable"));
        };
        let backward = compare_specs(&current, &baseline, Gate::Strict)?;
        for gain in forward.changes.iter().filter(|change| change.kind.is_gain()) {
            let baseline_count = gain.baseline.as_ref().unwrap().counts.graded_count();
            let current_count = gain.current.as_ref().unwrap().counts.graded_count();
            prop_assert!(current_count >= baseline_count);
            prop_assert!(backward.blockers().iter().any(|blocker| is_reverse_of(blocker, gain)), "{gain:?}");
        }
    }

    #[test]
    fn losing_a_graded_attempt_blocks_and_is_never_a_gain(
        baseline in generate_run(),
        attempt: Index,
        replacement in select(&[None, Some("E"), Some("S"), Some("X")][..]),
        gate in select(GATES),
    ) {
        let attempt_index = attempt.index(baseline.attempts.len());
        prop_assume!(is_graded(&baseline.attempts[attempt_index].symbols));
        let mut current = baseline.clone();
        if let Some(symbol) = replacement {
            current.attempts[attempt_index].symbols = vec![symbol];
        } else {
            current.attempts.remove(attempt_index);
        }
        match compare_specs(&baseline, &current, gate) {
            Ok(diff) => {
                prop_assert!(!diff.blockers().is_empty());
                prop_assert!(diff.changes.iter().all(|change| !change.kind.is_gain()));
            }
            Err(error) => prop_assert!(matches!(error, CompareError::NothingGraded { .. }), "{error}"),
        }
    }

    #[test]
    fn finite_scores_give_finite_summaries(
        scores in prop::array::uniform4(prop_oneof![any::<f64>(), select(&[f64::MAX, f64::MIN, 0.0][..])]),
    ) {
        let noise_aware = build_policy(|policy| policy.gate = Gate::NoiseAware);
        let diff = compare(&build_scored_run(&scores[..2]), &build_scored_run(&scores[2..]), &noise_aware)?;
        prop_assert!(diff.scores[0].delta.is_finite());
        prop_assert!(!render::html(&View::from(&diff)).contains("NaN"));
    }
}

proptest! {
    #![proptest_config(build_proptest_config(60))]

    #[test]
    fn sharding_does_not_affect_findings(
        cases in prop::collection::vec((any::<bool>(), any::<bool>(), 0u8..4), 1..12),
    ) {
        let mut baseline_records = Vec::new();
        let mut current_records = Vec::new();
        let mut shards: BTreeMap<u8, Vec<Value>> = BTreeMap::new();
        for (case_index, (baseline_passed, current_passed, shard_index)) in cases.into_iter().enumerate() {
            baseline_records.push(json!({"case": case_index, "passed": baseline_passed}));
            let record = json!({"case": case_index, "passed": current_passed});
            current_records.push(record.clone());
            shards.entry(shard_index).or_default().push(record);
        }
        let directory = TestDirectory::new();
        for (shard_index, records) in &shards {
            directory.write_records(&format!("shards/{shard_index}/part.jsonl"), records);
        }
        let baseline = load_path(directory.write_records("baseline.jsonl", &baseline_records));
        let unsharded = load_path(directory.write_records("current.jsonl", &current_records));
        let sharded = load_path(directory.resolve_path("shards"));
        let expected = Findings::from(compare(&baseline, &unsharded, &Policy::default())?);
        let actual = Findings::from(compare(&baseline, &sharded, &Policy::default())?);
        prop_assert_eq!(actual, expected);
    }
}
