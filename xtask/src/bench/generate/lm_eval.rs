//! lm-eval output directories.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::files::write_json_lines;
use super::workload::Sample;

const TIMESTAMP: &str = "2026-01-01T00-00-00.000000";

pub fn write_directory(directory: &Path, samples: &[Sample]) -> Result<()> {
    let results = json!({
        "results": {"sums": {}},
        "configs": {"sums": {"metric_list": [{"metric": "exact_match"}]}},
        "n-shot": {"sums": 1},
        "higher_is_better": {"sums": {"exact_match": true}},
        "n-samples": {"sums": {"effective": samples.len()}},
        "model_name": "small",
    });
    write_json_lines(
        &directory.join(format!("model/results_{TIMESTAMP}.json")),
        [results],
    )?;
    write_json_lines(
        &directory.join(format!("model/samples_sums_{TIMESTAMP}.jsonl")),
        samples.iter().map(build_row),
    )
}

fn build_row(sample: &Sample) -> Value {
    let hash = format!("{:064x}", sample.case_index);
    json!({
        "doc_id": sample.case_index,
        "doc": {"q": sample.question, "a": sample.expected},
        "target": sample.expected,
        "arguments": {
            "gen_args_0": {"arg_0": sample.question.repeat(2), "arg_1": {"until": ["\n"]}},
        },
        "resps": [[sample.output]],
        "filtered_resps": [sample.output],
        "filter": "none",
        "metrics": ["exact_match"],
        "doc_hash": hash,
        "prompt_hash": hash,
        "target_hash": hash,
        "exact_match": f64::from(sample.passed),
    })
}
