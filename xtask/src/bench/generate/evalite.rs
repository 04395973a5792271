//! Evalite exports.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::files::{RECORDS_PLACEHOLDER, format_indented, write_document};
use super::workload::Sample;

pub fn write_export(path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let document = json!({
        "run": {"id": 1, "runType": "full"},
        "evals": [{"name": "bench", "filepath": "/project/bench.eval.ts", "results": [RECORDS_PLACEHOLDER]}],
    });
    let records = samples.map(|sample| format_indented(&build_result(&sample)));
    write_document(path, &document, records)
}

fn build_result(sample: &Sample) -> Value {
    json!({
        "id": sample.case_index,
        "duration": 500,
        "input": format!("{}: {}", sample.name, sample.question),
        "output": sample.output,
        "expected": sample.expected,
        "status": "success",
        "colOrder": sample.case_index,
        "scores": [
            {"id": 1, "name": "exact", "score": f64::from(sample.passed), "metadata": null},
            {"id": 2, "name": "recall", "score": sample.score, "metadata": null},
        ],
        "traces": [{"inputTokens": 150, "outputTokens": 100}],
    })
}
