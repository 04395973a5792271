//! Tests against the snapshot that evalcmp 0.1.0 wrote for a scenario's baseline.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

use crate::scenario::Scenario;

const DIRECTORY: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../fixtures/stored/v1/baselines"
);

/// For each scenario that has a snapshot, the number of `modified` rows that 0.1.0 reported.
static MODIFIED_COUNTS: LazyLock<BTreeMap<String, u64>> = LazyLock::new(|| {
    let content = fs::read(format!("{DIRECTORY}/modified-counts.json")).unwrap();
    serde_json::from_slice(&content).unwrap()
});

pub fn has_v1_snapshot(scenario: &Scenario) -> bool {
    MODIFIED_COUNTS.contains_key(&scenario.name)
}

pub fn assert_unchanged_run_shows_no_edit(scenario: &Scenario) {
    let counts = count_kinds(scenario, &scenario.expected.args[0]);
    for kind in ["modified", "removed", "added", "label_changed"] {
        assert_eq!(counts[kind], 0, "count of {kind}");
    }
}

pub fn assert_earlier_edits_are_shown(scenario: &Scenario) {
    let counts = count_kinds(scenario, &scenario.expected.args[1]);
    assert_eq!(counts["modified"], MODIFIED_COUNTS[&scenario.name]);
}

/// Compares the scenario's snapshot with `current_path`, and returns the count of each kind.
fn count_kinds(scenario: &Scenario, current_path: &str) -> Value {
    let snapshot_path = format!("{DIRECTORY}/{}.jsonl", scenario.name);
    let output = scenario
        .build_command("diff")
        .args([&snapshot_path, current_path, "--json"])
        .output()
        .unwrap();
    assert_ne!(
        output.status.code(),
        Some(2),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["counts"].take()
}
