//! Tests for each fixture directory that has an `expect.json`, named `FORMAT/SCENARIO::TEST`.
//!
//! The directories are listed at run time. Run a subset with `cargo test --test scenarios inspect/`.

mod check_count;
mod expectation;
mod round_trip;
mod scenario;
#[allow(dead_code, reason = "the `command` tests use the rest")]
#[path = "../command/support.rs"]
mod support;
mod v1_snapshot;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use crate::scenario::{Scenario, list_scenarios};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for scenario in list_scenarios() {
        let mut add_test = |test_name: &str, test: fn(&Scenario)| {
            let scenario = scenario.clone();
            let name = format!("{}::{test_name}", scenario.name);
            trials.push(Trial::test(name, move || {
                test(&scenario);
                Ok(())
            }));
        };
        add_test("matches_expectation", expectation::assert_expected_result);
        if scenario.is_refused() {
            continue;
        }
        add_test("report_verifies", round_trip::assert_report_verifies);
        add_test(
            "report_edit_is_detected",
            round_trip::assert_report_edit_is_detected,
        );
        if v1_snapshot::has_v1_snapshot(&scenario) {
            add_test(
                "v1_snapshot_matches_its_run",
                v1_snapshot::assert_unchanged_run_shows_no_edit,
            );
            add_test(
                "v1_snapshot_shows_edits",
                v1_snapshot::assert_earlier_edits_are_shown,
            );
        }
        if scenario.has_two_inputs() {
            add_test("check_counts_agree", check_count::assert_show_equals_diff);
            add_test("exports_equal_runs", round_trip::assert_exports_equal_runs);
            add_test(
                "snapshot_equals_baseline",
                round_trip::assert_snapshot_equals_baseline,
            );
        }
    }
    assert!(!trials.is_empty(), "no `expect.json` in the fixtures");
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
