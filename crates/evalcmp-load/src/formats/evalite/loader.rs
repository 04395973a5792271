//! Reads the evals of an Evalite export, and appends their results to a run.

use evalcmp_model::{Axis, CaseKey, Group, Run, Tag, text};

use super::decode::{self, DecodedResult};
use super::schema::RunHeader;
use crate::context::LoadContext;
use crate::error::Result;
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::FormatLoader;
use crate::syntax::json::JsonReader;
use crate::{pipeline, tags};

const FORMAT: Format = Format::new("evalite");

/// Reads Evalite exports.
pub(crate) struct EvaliteLoader;

impl FormatLoader for EvaliteLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        signature.has_key("run.runType") && signature.has_key("evals")
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        input.read_json(|reader| {
            reader.read_object(|reader, key| match key {
                "run" => {
                    // `run.id` is a storage key, which is 1 for every run with in-memory storage.
                    let header: RunHeader = reader.read_value()?;
                    let info = context.builder.info();
                    info.id.clone_from(&header.created_at);
                    info.time = header.created_at;
                    Ok(())
                }
                "evals" => reader.read_array(|reader| {
                    let eval = read_eval(context, reader)?;
                    append_eval(context, eval)
                }),
                _ => reader.skip_value(),
            })
        })?;
        context.builder.info().omits_crashes = true;
        context.skip_absent_attempts()?;
        Ok(context.builder.finish())
    }
}

/// One entry of `evals`. Its results are held until its name is known, since keys can be in any order.
#[derive(Default)]
struct Eval {
    name: Option<String>,
    file_path: Option<String>,
    variant_group: Option<String>,
    variant_name: Option<String>,
    results: Vec<DecodedResult>,
}

fn read_eval(context: &mut LoadContext, reader: &mut JsonReader) -> Result<Eval> {
    let mut eval = Eval::default();
    let mut attempt_count = 0;
    reader.read_object(|reader, key| {
        match key {
            "name" => eval.name = reader.read_value()?,
            "filepath" => eval.file_path = reader.read_value()?,
            "variantGroup" => eval.variant_group = reader.read_value()?,
            "variantName" => eval.variant_name = reader.read_value()?,
            "results" => {
                pipeline::decode_array(
                    context,
                    reader,
                    decode::decode_record,
                    |context, result| {
                        attempt_count += result.checks.len().max(1);
                        eval.results.push(result);
                        context.check_pending_attempts(attempt_count)
                    },
                )?;
            }
            _ => reader.skip_value()?,
        }
        Ok(())
    })?;
    Ok(eval)
}

fn append_eval(context: &mut LoadContext, mut eval: Eval) -> Result<()> {
    let name = eval.variant_group.or(eval.name).unwrap_or_default();
    if eval.results.iter().any(|result| result.is_running) {
        let reason = format!("a result of {} is still running", text::quote_text(&name));
        context.builder.info().unfinished = Some(reason);
    }
    let file_path = eval.file_path.unwrap_or_default();
    let file_name = file_path.rsplit(['/', '\\']).next().unwrap_or_default();
    let tags: Vec<Tag> = [("eval", name.as_str()), ("file", file_name)]
        .into_iter()
        .filter_map(|(key, value)| tags::create_tag(key, value))
        .collect();
    let mut group = Group::from_task(name);
    if let Some(variant_name) = eval.variant_name {
        group = group.with_axis(Axis::new("variant", variant_name));
    }
    let group_id = context.builder.add_group(group);

    // Trials run concurrently, so the order of the file can differ from that of the data.
    eval.results.sort_by_key(|result| result.position);
    for result in eval.results {
        let key = CaseKey::new(&result.case_name)
            .in_group(group_id)
            .with_fingerprint(result.fingerprint);
        let mut case = context.builder.case(key);
        if case.is_new() {
            case.set_text(result.text);
            for tag in &tags {
                case.set_tag(tag.key(), tag.value());
            }
        }
        let index = case.get_next_index();
        for check in result.checks {
            case.record_at(index, &check.spec, check.attempt);
        }
        if let Some(lapse) = result.lapse {
            case.record_lapse_at(index, lapse);
        }
        case.set_trial(index, result.trial);
        context.check_limits()?;
    }
    Ok(())
}
