//! Tests that `show` and `diff` count checks in the same way.

use serde_json::Value;

use crate::round_trip::select_load_flags;
use crate::scenario::Scenario;
use crate::support::OutputExt;

/// Each run is compared with itself, because another run can name the checks that one of its errors covers.
pub fn assert_show_equals_diff(scenario: &Scenario) {
    let (runs, flags) = scenario.expected.args.split_at(2);
    let load_flags = select_load_flags(flags);
    for run in runs {
        let overview = scenario
            .build_command("show")
            .args([run, "--json"])
            .args(&load_flags)
            .assert()
            .parse_json();
        let diff = scenario
            .build_command("diff")
            .args([run, run, "--json"])
            .args(&load_flags)
            .assert()
            .parse_json();
        let counts_by_kind = diff["counts"].as_object().unwrap();
        let total_count: u64 = counts_by_kind.values().filter_map(Value::as_u64).sum();
        assert_eq!(overview["checks"], total_count, "{run}");
        for side in ["baseline", "current"] {
            assert_eq!(overview["checks"], diff[side]["checks"], "{run}: {side}");
            assert_eq!(overview["cases"], diff[side]["cases"], "{run}: {side}");
        }
    }
}
