//! Inspect logs, in the layout of a real one.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use evalcmp::model::RunSide;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::files::{
    RECORDS_PLACEHOLDER, create_file, format_indented, read_fixture, write_document,
};
use super::text::sample_text;
use super::workload::{Sample, Workload};

const TOOL_ARGUMENT_BYTES: usize = 60;
const TOOL_RESULT_BYTES: usize = 5700;
const MAX_MESSAGE_BYTES: usize = 2000;
const MESSAGE_BYTES: usize = 400;
/// Indices into the events of the template.
const INIT_EVENT_INDEX: usize = 1;
const MODEL_EVENT_INDEX: usize = 5;

pub struct InspectLog {
    header: Value,
    sample_template: Value,
    /// The number of tool calls in each transcript.
    tool_call_count: usize,
}

impl InspectLog {
    pub fn new(workload: Workload, side: RunSide, tool_call_count: usize) -> Result<Self> {
        let mut header = read_fixture("inspect/eval-vs-json/current.json")?;
        let sample_template = header["samples"][0].take();
        let fields = header
            .as_object_mut()
            .context("the Inspect fixture is not an object")?;
        fields.remove("samples");
        fields.remove("reductions");
        // Logs with one task id are retries, of which a history keeps only the last.
        for key in ["eval_id", "run_id", "task_id"] {
            header["eval"][key] = json!(format!("{side:?}"));
        }
        header["eval"]["config"]["epochs"] = json!(workload.attempt_count);
        header["eval"]["dataset"] = json!({"samples": workload.case_count});
        Ok(Self {
            header,
            sample_template,
            tool_call_count,
        })
    }

    pub fn write_json(mut self, path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
        self.header["samples"] = json!([RECORDS_PLACEHOLDER]);
        let records = samples.map(|sample| format_indented(&self.build_record(&sample)));
        write_document(path, &self.header, records)
    }

    pub fn write_archive(self, path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
        let mut archive = ZipWriter::new(create_file(path)?);
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Zstd);
        for sample in samples {
            let name = format!(
                "samples/{}_epoch_{}.json",
                sample.name,
                sample.attempt_index + 1
            );
            let record = self.build_record(&sample).to_string();
            archive.start_file(name, options)?;
            archive.write_all(record.as_bytes())?;
        }
        archive.start_file("header.json", options)?;
        archive.write_all(self.header.to_string().as_bytes())?;
        Ok(archive.finish()?.flush()?)
    }

    fn build_record(&self, sample: &Sample) -> Value {
        let mut rng = StdRng::seed_from_u64(sample.case_index as u64);
        let mut record = self.sample_template.clone();
        let mut messages =
            vec![json!({"role": "user", "source": "input", "content": sample.question})];
        for call_index in 0..self.tool_call_count {
            let call = json!({
                "id": call_index.to_string(),
                "function": "bash",
                "arguments": {"cmd": sample_text(&mut rng, TOOL_ARGUMENT_BYTES)},
            });
            let result = sample_text(&mut rng, TOOL_RESULT_BYTES);
            messages.push(json!({
                "role": "assistant",
                "source": "generate",
                "content": sample_text(&mut rng, MESSAGE_BYTES),
                "tool_calls": [call],
            }));
            messages.push(json!({"role": "tool", "content": result}));
            if let Some(events) = record["events"].as_array_mut() {
                events.push(json!({"event": "tool", "result": result}));
            }
            record["attachments"][format!("{call_index:032x}")] = json!(result);
        }
        // Only `completion` has the whole output, so that a huge output is written once.
        let answer = &sample.output[..sample.output.floor_char_boundary(MAX_MESSAGE_BYTES)];
        record["events"][MODEL_EVENT_INDEX]["input"] = json!([messages[0]]);
        record["events"][INIT_EVENT_INDEX]["sample"]["input"] = json!(sample.question);
        messages.push(json!({"role": "assistant", "source": "generate", "content": answer}));
        record["messages"] = messages.into();
        record["output"]["choices"][0]["message"]["content"] = json!(answer);
        record["events"][MODEL_EVENT_INDEX]["output"] = record["output"].clone();
        record["output"]["completion"] = json!(sample.output);
        record["id"] = json!(sample.name);
        record["epoch"] = json!(sample.attempt_index + 1);
        record["input"] = json!(sample.question);
        record["target"] = json!(sample.expected);
        let grade = if sample.passed { "C" } else { "I" };
        record["scores"] = json!({
            "includes": {"value": grade, "answer": sample.expected, "explanation": answer},
            "similarity": {"value": sample.score},
        });
        record
    }
}
