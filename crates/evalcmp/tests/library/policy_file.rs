//! The keys and values of `evalcmp.toml`, and how settings are merged.

use std::assert_matches;
use std::path::PathBuf;

use evalcmp::model::Direction;
use evalcmp::policy::{AcceptanceSet, CheckRule, CostMetric, EditScope};
use evalcmp::{Error, Gate, InputStorage, Kind, Options, PartialOptions, Policy, TextRetention};
use serde_json::json;
use tempfile::TempDir;

/// A policy file that sets every key to a value other than its default.
const COMPLETE_POLICY: &str = r#"
format = "junit"
threshold = 0.8
lower-is-better = ["latency*"]
transcript-metrics = true
score-drop = 0.1
min-overlap = 0.9
only = ["refund-*"]
exclude = ["slow-*"]
min-attempts = 3
max-error-share = 0.02
ignore-edits = ["case", "grader"]
allow-same-run = true
expect-commit = "0123abc"
gate = "noise-aware"
alpha = 0.01
pool = ["nightly.jsonl"]
require-power = true
max-cost-ratio = 1.5
cost-metric = "tool_calls"
cases = "cases.json"
require-regression-suite = true
require-f2p = true
held-out = "split.json"
harness = ["prompts"]
leak-min-chars = 20
require-generalization = true
inputs = "snapshot"
no-text = true
require-improvement = true
block-new-failures = true
errors-as-failures = true
by = ["topic"]
baseline-system = "small"
current-system = "large"
where = ["flaky!=true"]
table = { case-column = "id" }

[[check]]
match = "latency"
direction = "lower"
score-drop = 25
threshold = 0.7
advisory = true

[[check]]
match = "recall"
relative-score-drop = 0.2
min-pass-rate = 0.9
min-score = 0.6

[[rename]]
regex = "@[0-9a-f]+"
replace = ""
scope = ["case", "check", "group"]

[[accept]]
where = ["topic=warranty"]
reason = "Legal answers these"
fingerprint = "48bd789bb656c61c"
baseline = "5fc2c5a105030a3a"
levels = [{ check = "correct", passed = 40, assessed = 99, score = 0.4, scored = 98 }]

[[accept]]
case = "refund-window"
check = "correct"
kind = "less_reliable"
reason = "Follows the new policy"
fingerprint = "32c92b8ef55bc3a5"
baseline = "9da1a876a327f123"
passed = 1
assessed = 2
graded = 3
attempts = 4
score = 0.62
labels = "f69a0660ca2d37de"
"#;

fn write_policy_file(text: &str) -> (TempDir, PathBuf) {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("evalcmp.toml");
    std::fs::write(&path, text).unwrap();
    (directory, path)
}

fn read_policy_text(text: &str) -> Result<Options, Error> {
    let (_directory, path) = write_policy_file(text);
    Options::from_policy_file(path)
}

/// Returns the keys that the parser accepts in the table that `table_header` opens.
fn list_known_keys(table_header: &str) -> Vec<&'static str> {
    match read_policy_text(&format!("{table_header}\nundefined-key = 1")) {
        Err(Error::UnknownPolicyKey { known_keys, .. }) => known_keys.to_vec(),
        other => panic!("expected an unknown key, got {other:?}"),
    }
}

#[test]
fn complete_policy_covers_every_key() {
    let mut known_keys = ["", "[[check]]", "[[rename]]", "[[accept]]"]
        .map(list_known_keys)
        .concat();
    known_keys.sort_unstable();
    known_keys.dedup();
    let mut covered_keys: Vec<&str> = COMPLETE_POLICY
        .lines()
        .filter_map(|line| line.trim_matches(['[', ']']).split_whitespace().next())
        .collect();
    covered_keys.sort_unstable();
    covered_keys.dedup();
    assert_eq!(known_keys, covered_keys);
}

#[test]
fn every_top_level_key_sets_its_option() {
    let (directory, path) = write_policy_file(COMPLETE_POLICY);
    let mut options = Options::from_policy_file(path).unwrap();
    options.policy.checks.clear();
    options.policy.accepted.clear();
    options.policy.accepted_slices.clear();
    assert_eq!(
        options.policy.systems.baseline.take().as_deref(),
        Some("small")
    );
    assert_eq!(
        options.policy.systems.current.take().as_deref(),
        Some("large")
    );

    let mut expected = Policy::default();
    expected.threshold = Some(0.8);
    expected.lower_is_better = vec!["latency*".into()];
    expected.score_drop = 0.1;
    expected.min_overlap = 0.9;
    expected.only = vec!["refund-*".into()];
    expected.exclude = vec!["slow-*".into()];
    expected.min_attempts = Some(3);
    expected.max_error_share = 0.02;
    expected.ignore_edits = vec![EditScope::Case, EditScope::Grader];
    expected.allow_same_run = true;
    expected.expected_commit = Some("0123abc".into());
    expected.gate = Gate::NoiseAware;
    expected.alpha = 0.01;
    expected.require_power = true;
    expected.max_cost_ratio = Some(1.5);
    expected.cost_metric = CostMetric::ToolCalls;
    expected.require_regression_suite = true;
    expected.require_f2p = true;
    expected.require_generalization = true;
    expected.require_improvement = true;
    expected.block_new_failures = true;
    expected.errors_as_failures = true;
    expected.slice_keys = vec!["topic".into()];
    expected.renames = vec![evalcmp::policy::RenameRule::new("@[0-9a-f]+", "")];
    expected.tag_conditions = vec!["flaky!=true".into()];
    assert_eq!(options.policy, expected);

    assert_eq!(options.format.unwrap().name(), "junit");
    assert!(options.transcript_metrics);
    assert_eq!(options.pool, [directory.path().join("nightly.jsonl")]);
    assert_eq!(options.cases, Some(directory.path().join("cases.json")));
    assert_eq!(options.held_out, Some(directory.path().join("split.json")));
    assert_eq!(options.harness, [directory.path().join("prompts")]);
    assert_eq!(options.leak_min_chars, 20);
    assert_eq!(options.input_storage, InputStorage::Snapshot);
    assert_eq!(options.text_retention, TextRetention::Nothing);
}

#[test]
fn every_check_key_sets_its_field() {
    let mut latency_rule = CheckRule::new("latency");
    latency_rule.direction = Some(Direction::Lower);
    latency_rule.score_drop = Some(25.0);
    latency_rule.threshold = Some(0.7);
    latency_rule.advisory = Some(true);
    let mut recall_rule = CheckRule::new("recall");
    recall_rule.relative_score_drop = Some(0.2);
    recall_rule.min_pass_rate = Some(0.9);
    recall_rule.min_score = Some(0.6);
    let policy = read_policy_text(COMPLETE_POLICY).unwrap().policy;
    assert_eq!(policy.checks, [latency_rule, recall_rule]);
}

#[test]
fn every_accept_key_is_written_back_unchanged() {
    let policy = read_policy_text(COMPLETE_POLICY).unwrap().policy;
    let acceptances = AcceptanceSet {
        changes: policy.accepted,
        slices: policy.accepted_slices,
    };
    assert_eq!(acceptances.changes[0].kind, Kind::LessReliable);
    let (_directory, path) = write_policy_file("");
    evalcmp::record_acceptances(&path, acceptances).unwrap();
    let entry_offset = COMPLETE_POLICY.find("[[accept]]").unwrap();
    let written_text = std::fs::read_to_string(path).unwrap();
    assert_eq!(written_text, COMPLETE_POLICY[entry_offset..]);
}

#[test]
fn every_stored_keyword_parses() {
    for kind in [
        "regressed",
        "less_reliable",
        "score_regression",
        "label_changed",
        "unassessed",
        "less_covered",
        "modified",
        "removed",
    ] {
        let options = read_policy_text(&COMPLETE_POLICY.replace("less_reliable", kind)).unwrap();
        assert_eq!(options.policy.accepted[0].kind.name(), kind);
    }
    for (word, expected) in [
        ("auto", CostMetric::Auto),
        ("cost", CostMetric::Cost),
        ("tokens", CostMetric::Tokens),
        ("duration", CostMetric::Duration),
        ("turns", CostMetric::Turns),
    ] {
        let options = read_policy_text(&format!("cost-metric = '{word}'")).unwrap();
        assert_eq!(options.policy.cost_metric, expected);
    }
    let text = "gate = 'strict'\ninputs = 'copy'\n[[check]]\nmatch = 'a'\ndirection = 'higher'";
    let options = read_policy_text(text).unwrap();
    assert_eq!(options.policy.gate, Gate::Strict);
    assert_eq!(options.input_storage, InputStorage::Copy);
    assert_eq!(options.policy.checks[0].direction, Some(Direction::Higher));
}

#[test]
fn empty_policy_file_resolves_to_defaults() {
    assert_eq!(read_policy_text("").unwrap().policy, Policy::default());
}

#[test]
fn errors_have_variant_and_line() {
    assert_matches!(
        read_policy_text("alpha = 0.1\n[[check]]\nmatch = 'a'\nadvisry = true"),
        Err(Error::UnknownPolicyKey { line: 4, key, .. }) if key == "advisry"
    );
    assert_matches!(
        read_policy_text("\nthreshold = 'high'"),
        Err(Error::ParsePolicyFile { line: 2, .. })
    );
    assert_matches!(
        read_policy_text("\n\ngate = 'noisy'"),
        Err(Error::ParsePolicyFile { line: 3, .. })
    );
    assert_matches!(
        read_policy_text("score-drop = 0"),
        Err(Error::InvalidPolicySetting { .. })
    );
}

fn merge_settings(inherited: serde_json::Value, overrides: serde_json::Value) -> Options {
    let inherited: PartialOptions = serde_json::from_value(inherited).unwrap();
    let overrides = serde_json::from_value(overrides).unwrap();
    inherited.with_overrides(overrides).resolve()
}

#[test]
fn override_replaces_list_and_can_disable_boolean() {
    let options = merge_settings(
        json!({"exclude": ["a", "b"], "only": ["c"], "require-f2p": true, "alpha": 0.1}),
        json!({"exclude": ["d"], "require-f2p": false, "alpha": null}),
    );
    assert_eq!(options.policy.exclude, ["d"]);
    assert_eq!(options.policy.only, ["c"]);
    assert!(!options.policy.require_f2p);
    assert_eq!(options.policy.alpha, 0.1);
}

#[test]
fn strict_gate_override_discards_noise_settings() {
    let options = merge_settings(
        json!({"gate": "noise-aware", "require-power": true, "pool": ["nightly.jsonl"]}),
        json!({"gate": "strict"}),
    );
    assert!(!options.policy.require_power);
    assert!(options.pool.is_empty());
}
