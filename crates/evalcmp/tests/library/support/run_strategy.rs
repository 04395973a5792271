//! Generates runs for property tests, with groups, fingerprints, duplicate names and retries.

use evalcmp::Run;
use evalcmp::model::{CaseKey, CheckSpec, Digest, Fingerprint, Group, Lapse};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::notation::parse_attempt;

const SYMBOLS: &[&str] = &[
    "P", "P", "F", "F", "E", "S", "0.2", "0.9", "P0.9", "P0.6", "F0.3", "'a", "'b",
];
/// The results after which a test runner retries.
const RETRIED_SYMBOLS: &[&str] = &["F", "E"];

#[derive(Clone, Debug)]
pub struct RunSpec {
    pub attempts: Vec<AttemptSpec>,
    has_fingerprints: bool,
    grader_version: u8,
}

#[derive(Clone, Debug)]
pub struct AttemptSpec {
    key: AttemptKey,
    /// The first result and then each retry, in the notation of `parse_run`.
    pub symbols: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct AttemptKey {
    group: u8,
    name: u8,
    /// Cases of one name with different questions are duplicates. Cases with one question may be renames.
    question: u8,
    check: u8,
    attempt_index: u32,
}

/// Makes a property test deterministic.
pub fn build_proptest_config(case_count: u32) -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(case_count)
    }
}

/// Generates 0 most of the time and 1 otherwise, so that two generated runs usually overlap.
fn generate_rare_bit() -> impl Strategy<Value = u8> {
    prop::bool::weighted(0.2).prop_map(u8::from)
}

prop_compose! {
    fn generate_key(has_fingerprints: bool)(
        group in generate_rare_bit(),
        name in 0u8..3,
        question_offset in generate_rare_bit(),
        check in 0u8..2,
        attempt_index in 0u32..3,
    ) -> AttemptKey {
        let question = if has_fingerprints { name + question_offset } else { 0 };
        AttemptKey { group, name, question, check, attempt_index }
    }
}

fn generate_symbols() -> impl Strategy<Value = Vec<&'static str>> {
    let retried_symbols =
        prop_oneof![4 => Just(Vec::new()), 1 => vec(select(RETRIED_SYMBOLS), 1..3)];
    (retried_symbols, select(SYMBOLS)).prop_map(|(mut symbols, last_symbol)| {
        symbols.push(last_symbol);
        symbols
    })
}

prop_compose! {
    pub fn generate_run()(has_fingerprints in prop::bool::weighted(0.7))(
        attempts in btree_map(generate_key(has_fingerprints), generate_symbols(), 1..14),
        has_fingerprints in Just(has_fingerprints),
        grader_version in generate_rare_bit(),
    ) -> RunSpec {
        let attempts = attempts.into_iter().map(|(key, symbols)| AttemptSpec { key, symbols }).collect();
        RunSpec { attempts, has_fingerprints, grader_version }
    }
}

prop_compose! {
    /// Generates a run, and the same run with its attempts recorded in another order.
    pub fn generate_shuffled_runs()(run in generate_run())(
        attempts in Just(run.attempts.clone()).prop_shuffle(),
        run in Just(run),
    ) -> (RunSpec, RunSpec) {
        (run.clone(), RunSpec { attempts, ..run })
    }
}

impl RunSpec {
    pub fn build_run(&self) -> Run {
        let mut builder = Run::builder();
        for AttemptSpec { key, symbols } in &self.attempts {
            let group = builder.add_group(Group::from_task(format!("task-{}", key.group)));
            let name = key.name.to_string();
            let question = self.build_fingerprint(Fingerprint::INPUT, key.question);
            let mut case = builder.case(
                CaseKey::new(&name)
                    .in_group(group)
                    .with_fingerprint(question),
            );
            let mut check = CheckSpec::new(&key.check.to_string());
            // Only one of the two checks has a grader that can be edited.
            check.fingerprint =
                self.build_fingerprint(Fingerprint::GRADER, key.check * self.grader_version);
            for symbol in symbols {
                if *symbol == "X" {
                    case.record_lapse_at(key.attempt_index, Lapse::error(""));
                } else {
                    case.record_at(key.attempt_index, &check, parse_attempt(symbol));
                }
            }
        }
        builder.finish()
    }

    fn build_fingerprint(&self, part: &'static str, content: u8) -> Fingerprint {
        let digest = self
            .has_fingerprints
            .then(|| Digest::from_content([content]));
        Fingerprint::from_parts([(part, digest)])
    }
}
