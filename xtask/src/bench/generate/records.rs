//! The formats that are a plain list of records: DeepEval and pydantic-evals.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::files::{RECORDS_PLACEHOLDER, format_indented, write_document};
use super::workload::Sample;

pub fn write_deepeval_run(path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let records = samples.map(|sample| format_indented(&build_deepeval_case(&sample)));
    write_document(path, &json!({"testCases": [RECORDS_PLACEHOLDER]}), records)
}

fn build_deepeval_case(sample: &Sample) -> Value {
    let build_metric = |name: &str, success: bool, score: f64| {
        json!({
            "name": name,
            "threshold": 0.5,
            "success": success,
            "score": score,
            "reason": sample.output,
            "strictMode": false,
            "evaluationModel": "judge",
        })
    };
    json!({
        "name": sample.name,
        "input": sample.question,
        "actualOutput": sample.output,
        "expectedOutput": sample.expected,
        "success": sample.passed,
        "metricsData": [
            build_metric("Exact Match", sample.passed, f64::from(sample.passed)),
            build_metric("Recall", true, sample.score),
        ],
        "order": sample.case_index,
    })
}

pub fn write_pydantic_report(path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let records = samples.map(|sample| format_indented(&build_pydantic_case(&sample)));
    write_document(
        path,
        &json!({"name": "bench", "cases": [RECORDS_PLACEHOLDER]}),
        records,
    )
}

fn build_pydantic_case(sample: &Sample) -> Value {
    let build_results = |name: &str, value: Value| {
        json!({name: {
            "name": name,
            "value": value,
            "reason": null,
            "source": {"name": name, "arguments": null},
            "evaluator_version": null,
        }})
    };
    json!({
        "name": sample.name,
        "inputs": sample.question,
        "expected_output": sample.expected,
        "output": sample.output,
        "metadata": null,
        "metrics": {"output_tokens": 100},
        "attributes": {},
        "labels": {},
        "task_duration": 0.5,
        "total_duration": 0.6,
        "evaluator_failures": [],
        "scores": build_results("Coverage", json!(sample.score)),
        "assertions": build_results("EqualsExpected", json!(sample.passed)),
    })
}
