//! Runs of the SWE-bench harness: a run report, and a log directory for each instance.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::files::format_indented;
use super::workload::Sample;

const PASS_TO_PASS_TEST_COUNT: usize = 100;
const INSTANCE_LOG: &str = "2026-01-01 00:00:00,000 - INFO - Test runtime: 1.50 seconds\n";

pub fn write_run(path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let mut resolved_ids = Vec::new();
    let mut unresolved_ids = Vec::new();
    for sample in samples {
        let id = format!("acme__{}", sample.name);
        let directory = path.join("logs/run_evaluation/bench/agent").join(&id);
        let report = json!({&id: build_instance_report(&sample)});
        fs::create_dir_all(&directory)?;
        fs::write(directory.join("report.json"), format_indented(&report))?;
        fs::write(directory.join("run_instance.log"), INSTANCE_LOG)?;
        fs::write(directory.join("patch.diff"), sample.output)?;
        if sample.passed {
            resolved_ids.push(id);
        } else {
            unresolved_ids.push(id);
        }
    }
    let report = json!({
        "resolved_ids": resolved_ids,
        "unresolved_ids": unresolved_ids,
        "schema_version": 2,
    });
    Ok(fs::write(
        path.join("agent.bench.json"),
        format_indented(&report),
    )?)
}

fn build_instance_report(sample: &Sample) -> Value {
    let existing_tests: Value = (0..PASS_TO_PASS_TEST_COUNT)
        .map(|index| format!("tests/test_{}.py::test_{index}", sample.case_index))
        .collect();
    let mut new_tests = json!({"success": [], "failure": []});
    new_tests[if sample.passed { "success" } else { "failure" }] = json!(["test_fix"]);
    json!({
        "patch_exists": true,
        "resolved": sample.passed,
        "tests_status": {
            "FAIL_TO_PASS": new_tests,
            "PASS_TO_PASS": {"success": existing_tests, "failure": []},
        },
    })
}
