//! Detects promptfoo files and reads their outer structure.

use evalcmp_model::{Direction, Run};
use serde_json::Value;

use super::config::EvalConfig;
use super::convert::{EvalSettings, RowCollector};
use super::decode::{DecodedRow, decode_record, decode_table_row};
use super::schema::ColumnPrompt;
use super::shards::{DESCRIPTION_KEY, separate_shared_tests};
use super::table::Table;
use crate::context::{LoadContext, LoadedShard};
use crate::error::{LoadErrorCause, Result};
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::FormatLoader;
use crate::pipeline;
use crate::syntax::json::JsonReader;

const FORMAT: Format = Format::new("promptfoo");

/// Keys of which a JSON result file has at least one.
const DOCUMENT_KEYS: [&str; 4] = [
    "results.results",
    "results.table",
    "results.promptIdx",
    "table.head",
];

/// Reads promptfoo results.
pub(crate) struct PromptfooLoader;

impl FormatLoader for PromptfooLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        DOCUMENT_KEYS.iter().any(|key| signature.has_key(key)) || is_json_lines(signature)
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        let mut file = ResultFile::default();
        if is_json_lines(&input.signature) {
            input.read_json(|reader| file.read_lines(context, reader))?;
        } else {
            input.read_json(|reader| file.read_document(context, reader))?;
        }
        file.build_run(context)
    }

    /// Version 1 stored negated scripts as higher-is-better, and a check that is named by its
    /// `metric` does not show whether it is one. The other run therefore decides each direction.
    fn migrate_v1(&self, run: &mut Run) {
        run.update_checks(|spec| {
            if spec.direction == Direction::Higher {
                spec.direction = Direction::Unknown;
            }
        });
    }

    fn separate_shards(&self, shards: &mut [LoadedShard]) -> Result<()> {
        separate_shared_tests(shards);
        Ok(())
    }
}

fn is_json_lines(signature: &FileSignature) -> bool {
    signature.has_key("promptIdx") && signature.has_key("testCase")
}

/// What has been read of a result file.
#[derive(Default)]
struct ResultFile {
    settings: EvalSettings,
    rows: RowCollector,
    /// Results version 2 has rows too, but only its table identifies the tests.
    has_unidentified_row: bool,
}

impl ResultFile {
    fn read_lines(&mut self, context: &mut LoadContext, reader: &mut JsonReader) -> Result<()> {
        pipeline::decode_lines(
            context,
            reader,
            |reader, sanitizer, _| decode_record(reader, sanitizer, &[]),
            |context, row| self.append_record(context, row),
        )?;
        if self.rows.has_streamed_row {
            context.add_warning(
                "Some rows have no `id`, as when promptfoo is stopped before its last test."
                    .to_owned(),
            );
        }
        Ok(())
    }

    /// Reads the top-level object. Older files have the fields of `results` directly in it.
    fn read_document(&mut self, context: &mut LoadContext, reader: &mut JsonReader) -> Result<()> {
        reader.read_object(|reader, key| {
            if key == "results" && reader.peek_byte()? == Some(b'{') {
                return reader.read_object(|reader, key| self.read_field(context, reader, key));
            }
            self.read_field(context, reader, key)
        })
    }

    fn read_field(
        &mut self,
        context: &mut LoadContext,
        reader: &mut JsonReader,
        key: &str,
    ) -> Result<()> {
        match key {
            "results" => self.read_rows(context, reader)?,
            // If a file has rows of version 3, its table only repeats them.
            "table" if self.rows.is_empty() => reader.read_value::<Table>()?.visit_rows(|row| {
                let row = decode_table_row(row, &mut context.sanitizer)?;
                self.rows.append_record(context, row)
            })?,
            "prompts" if reader.peek_byte()? == Some(b'[') => reader.read_array(|reader| {
                let prompt: ColumnPrompt = reader.read_value()?;
                self.settings
                    .templates
                    .push(prompt.raw.as_str().map(str::to_owned));
                Ok(())
            })?,
            "config" => self.settings.config = EvalConfig::read(reader, context)?,
            "runtimeOptions" => {
                self.settings.repeat_count = reader.read_value::<Value>()?["repeat"].as_u64();
            }
            "evalId" => context.builder.info().id = reader.read_value()?,
            "timestamp" => context.builder.info().time = reader.read_value()?,
            "metadata" => {
                let metadata: Value = reader.read_value()?;
                context.record_setting("promptfoo", &metadata["promptfooVersion"]);
            }
            _ => reader.skip_value()?,
        }
        Ok(())
    }

    fn read_rows(&mut self, context: &mut LoadContext, reader: &mut JsonReader) -> Result<()> {
        let templates = self.settings.templates.clone();
        pipeline::decode_array(
            context,
            reader,
            |reader, sanitizer, _| decode_record(reader, sanitizer, &templates),
            |context, row| self.append_record(context, row),
        )
    }

    fn append_record(&mut self, context: &mut LoadContext, row: Option<DecodedRow>) -> Result<()> {
        let Some(row) = row else {
            self.has_unidentified_row = true;
            return Ok(());
        };
        self.rows.append_record(context, row)
    }

    fn build_run(self, context: &mut LoadContext) -> Result<Run> {
        if self.has_unidentified_row && self.rows.is_empty() {
            return Err(LoadErrorCause::UnidentifiedRows.into());
        }
        if let Some(description) = &self.settings.config.description {
            let description = context.sanitizer.sanitize_name(description);
            context
                .shard_config
                .insert(DESCRIPTION_KEY.to_owned(), description);
        }
        self.rows.build_run(context, self.settings)
    }
}
