//! Reads the top-level object of a pydantic-evals report.

use evalcmp_model::{Group, Run, text};
use serde_json::Value;

use super::convert;
use super::schema::EvaluatorFailure;
use crate::context::LoadContext;
use crate::error::Result;
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::FormatLoader;
use crate::pipeline;
use crate::syntax::json::JsonReader;

const FORMAT: Format = Format::new("pydantic-evals");

/// Reads pydantic-evals reports.
pub(crate) struct PydanticLoader;

impl FormatLoader for PydanticLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        let has_results =
            signature.has_key("cases.assertions") && signature.has_key("cases.scores");
        let has_failures =
            signature.has_key("cases") && signature.has_key("failures.error_message");
        has_results || has_failures
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        let group_id = context.builder.add_group(Group::default());
        // The dataset is the task. The report's `name` is a label that users change between runs.
        let mut dataset_name: Option<String> = None;
        // Failures are appended last, so that attempt indices do not depend on the order of keys.
        let mut failures = Vec::new();
        input.read_json(|reader| {
            reader.read_object(|reader, key| match key {
                "cases" => pipeline::decode_array(
                    context,
                    reader,
                    convert::decode_record,
                    |context, case| {
                        convert::append_record(context, group_id, case);
                        Ok(())
                    },
                ),
                "failures" => pipeline::decode_array(
                    context,
                    reader,
                    convert::decode_failure,
                    |context, failure| {
                        failures.push(failure);
                        context.check_pending_attempts(failures.len())
                    },
                ),
                "dataset_name" => {
                    dataset_name = reader.read_value()?;
                    Ok(())
                }
                _ => read_report_field(context, reader, key),
            })
        })?;
        for failure in failures {
            convert::append_record(context, group_id, failure);
        }
        context
            .builder
            .info()
            .set_setting("dataset", dataset_name.clone());
        context.skip_absent_attempts()?;
        let mut run = context.builder.finish();
        let task = dataset_name.unwrap_or_default();
        run.update_groups(|group| group.task.clone_from(&task));
        Ok(run)
    }
}

/// Reads the value of `key`, a field that describes the whole report.
fn read_report_field(context: &mut LoadContext, reader: &mut JsonReader, key: &str) -> Result<()> {
    match key {
        "name" => context.record_setting("experiment", &reader.read_value()?),
        "experiment_metadata" => {
            let metadata: Value = reader.read_value()?;
            context.sanitizer.secrets.search_value(&metadata);
            context.record_setting("model", &metadata["model"].as_str().into());
        }
        "report_evaluator_failures" => {
            let failures = reader
                .read_value::<Option<Vec<EvaluatorFailure>>>()?
                .unwrap_or_default();
            if !failures.is_empty() {
                let names = text::quote_list(failures.iter().map(|failure| &failure.name));
                context.add_warning(format!("Evaluators of the whole report failed: {names}."));
            }
        }
        _ => reader.skip_value()?,
    }
    Ok(())
}
