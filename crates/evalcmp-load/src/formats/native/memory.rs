//! Builds a run from records in memory.

use serde_json::Value;

use super::boundaries::record_start;
use super::loader::FORMAT;
use crate::context::LoadContext;
use crate::error::{LoadError, Result};
use crate::loaded::Loaded;
use crate::options::LoadOptions;
use crate::record::{AttemptIndex, Record, RecordAppender, RecordDecoder, RecordFields, RunStart};

/// Returns the run that a finished file with `start` and `records` would hold.
///
/// The line of an error is the number of its record, from 1.
pub fn load_records(
    start: &RunStart,
    records: impl IntoIterator<Item = Record>,
    options: &LoadOptions,
) -> Result<Loaded> {
    let mut context = LoadContext::new(FORMAT, options);
    record_start(&mut context, start)?;
    let mut appender = RecordAppender::default();
    let mut decoder = RecordDecoder::default();
    for (index, record) in records.into_iter().enumerate() {
        let decoded = decoder
            .decode_record(&mut convert_record(record), &mut context.sanitizer)
            .map_err(|cause| LoadError::from(cause).with_position(index + 1, None))?;
        appender.append_record(&mut context.builder, decoded);
        context.check_limits()?;
    }
    let run = appender.finish(&mut context);
    Ok(context.finish_named(run, String::new()).loaded)
}

fn convert_record(record: Record) -> RecordFields<'static> {
    RecordFields {
        case: record.case.into(),
        check: Value::from(record.check).into(),
        passed: record.passed,
        // A score that is not finite converts to null, as it does in a file.
        score: record.score.map(Into::into),
        label: Value::from(record.label).into(),
        error: record.error.into(),
        evidence: record.evidence.into(),
        attempt: AttemptIndex(record.attempt),
        group: Value::from(record.group).into(),
        input: record.input.into(),
        expected: record.expected.into(),
        output: record.output.into(),
        grader: record.grader,
        tokens: record.tokens,
        cost: record.cost,
        seconds: record.seconds,
        tags: record.tags,
        unknown_keys: Vec::new(),
    }
}
