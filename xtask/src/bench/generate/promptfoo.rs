//! promptfoo results, in the layout of a real file.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::files::{RECORDS_PLACEHOLDER, format_indented, read_fixture, write_document};
use super::workload::Sample;

pub fn write_results(path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let mut document = read_fixture("promptfoo/same-rate-swap/baseline.json")?;
    let row_template = document["results"]["results"][0].take();
    document["results"]["results"] = json!([RECORDS_PLACEHOLDER]);
    let rows = samples.map(|sample| format_indented(&build_row(row_template.clone(), &sample)));
    write_document(path, &document, rows)
}

fn build_row(mut row: Value, sample: &Sample) -> Value {
    let answer_assertion = json!({"type": "icontains", "value": sample.expected});
    let tone_assertion = json!({"type": "not-icontains", "value": "sorry"});
    row["gradingResult"]["componentResults"] = json!([
        build_assertion_result(&answer_assertion, sample.passed),
        build_assertion_result(&tone_assertion, true),
    ]);
    row["vars"] = json!({"q": sample.question});
    row["testCase"] = json!({
        "description": sample.name,
        "vars": row["vars"],
        "assert": [answer_assertion, tone_assertion],
        "options": {},
        "metadata": {},
    });
    row["prompt"]["raw"] = json!(sample.question);
    row["response"]["output"] = json!(sample.output);
    row["success"] = json!(sample.passed);
    row["failureReason"] = json!(u8::from(!sample.passed));
    row["testIdx"] = json!(sample.case_index);
    row
}

fn build_assertion_result(assertion: &Value, passed: bool) -> Value {
    let reason = if passed {
        "Assertion passed"
    } else {
        "Expected other output"
    };
    json!({"pass": passed, "score": u8::from(passed), "reason": reason, "assertion": assertion})
}
