//! protest histories, which have one line for each run.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::files::write_json_lines;
use super::workload::Sample;

pub fn write_run(
    path: &Path,
    samples: impl Iterator<Item = Sample>,
    run_index: usize,
) -> Result<()> {
    write_json_lines(path, [build_run(samples, run_index)])
}

fn build_run(samples: impl Iterator<Item = Sample>, run_index: usize) -> Value {
    let cases: Value = samples
        .map(|sample| (sample.name.clone(), build_case(&sample)))
        .collect();
    json!({
        "schema_version": 1,
        "run_id": format!("run-{run_index}"),
        "timestamp": format!("2026-01-01T{:02}:{:02}:00+00:00", run_index / 60, run_index % 60),
        "environment": {"protest_version": "0.2.0"},
        "suites": {"rag": {"kind": "eval", "model": "small", "cases": cases}},
    })
}

fn build_case(sample: &Sample) -> Value {
    json!({
        "passed": sample.passed,
        "is_error": false,
        "duration": 0.012,
        "scores": {"facts.recall": sample.score},
        "case_hash": format!("{:012x}", sample.case_index),
        "eval_hash": "73cea21a3c62",
        "labels": {"facts.note": "most of the facts found"},
        "assertions": {"answered": true, "facts.enough": sample.passed},
    })
}
