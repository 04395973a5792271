//! Detects tables, and loads them from files and from memory.

use std::sync::Arc;

use evalcmp_model::{Run, TableMapping};

use super::cells::TableRows;
use super::containers::{
    JsonTableReader, MemoryReader, RECORD_ARRAY_KEYS, TableReader, open_reader,
};
use super::convert::read_run;
use super::layout::{Header, SOURCE_FORMAT_COLUMN, describe_unknown_table, rate_header};
use crate::context::LoadContext;
use crate::error::{LoadError, Result, UnknownTable};
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loaded::Loaded;
use crate::loader::{DirectoryLayout, FormatLoader};
use crate::options::LoadOptions;

const FORMAT: Format = Format::new("table");

/// Reads tables in every container.
pub(crate) struct TableLoader {
    pub(crate) mapping: TableMapping,
}

impl FormatLoader for TableLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        if signature.is_parquet || signature.is_workbook || signature.is_delimited {
            return true;
        }
        // The loader of the evalcmp format would ignore the mapping, and the further keys of an export.
        if signature.has_key("case") {
            return signature.has_key(SOURCE_FORMAT_COLUMN) || self.has_mapped_columns();
        }
        // Any JSON can be a table, so every other format has precedence.
        if !signature.is_json || !signature.is_complete {
            return false;
        }
        let has_record_array = RECORD_ARRAY_KEYS.iter().any(|key| signature.has_key(key));
        let mut case_columns = self.mapping.case_columns.iter();
        if has_record_array
            && (signature.has_key("studio_url")
                || case_columns.any(|name| {
                    RECORD_ARRAY_KEYS
                        .iter()
                        .any(|key| signature.has_key(&format!("{key}.{name}")))
                }))
        {
            return true;
        }
        rate_header(&signature.top_level_keys, &self.mapping) > 0
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        read_run(context, &mut *open_reader(input, &self.mapping)?)
    }

    fn describe_unknown_table(&self, input: &mut InputFile) -> Option<UnknownTable> {
        let mut reader = JsonTableReader::open(input, None).ok()?;
        if reader.is_single_object() {
            return None;
        }
        let sample = reader.read_sample().ok()?;
        let header = Header::new(reader.column_names());
        let table = describe_unknown_table(&header, sample.as_ref(), &self.mapping);
        table.suggested_mapping.is_some().then_some(table)
    }

    fn reads_tables(&self) -> bool {
        true
    }

    fn records_identity(&self, _signature: &FileSignature) -> bool {
        false
    }

    fn directory_layout(&self) -> DirectoryLayout {
        DirectoryLayout::ShardsOrRepeats
    }
}

impl TableLoader {
    fn has_mapped_columns(&self) -> bool {
        !self.mapping.list_columns().is_empty()
    }
}

/// Loads the run in a table that is in memory, with the mapping in `options`. Reports call it `name`.
pub fn load_table(
    name: &str,
    column_names: &[String],
    rows: Arc<dyn TableRows>,
    options: &LoadOptions,
) -> Result<Loaded, LoadError> {
    let mut context = LoadContext::new(FORMAT, options);
    let mut reader = MemoryReader { column_names, rows };
    let run = read_run(&mut context, &mut reader).map_err(|error| error.with_path(name))?;
    Ok(context.finish_named(run, name.to_owned()).loaded)
}
