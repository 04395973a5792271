//! Detects and reads protest history files.

use evalcmp_model::Run;
use serde::de::IgnoredAny;

use super::convert::convert_line;
use super::schema::{LATEST_SCHEMA_VERSION, Line};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::loader::{DirectoryLayout, FormatLoader, HistoryLoader};
use crate::metadata::RunMetadata;
use crate::syntax::json::JsonReader;

const FORMAT: Format = Format::new("protest");

/// Reads protest history files.
pub(crate) struct ProtestLoader;

impl FormatLoader for ProtestLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        signature.has_key("environment.protest_version")
            || signature.has_key("suites") && signature.has_key("timestamp")
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        input.read_json(|reader| self.load_line(context, reader))
    }

    fn directory_layout(&self) -> DirectoryLayout {
        DirectoryLayout::WholeRuns
    }

    fn as_history_loader(&self) -> Option<&'static dyn HistoryLoader> {
        Some(&Self)
    }
}

impl HistoryLoader for ProtestLoader {
    fn read_line_metadata(&self, reader: &mut JsonReader) -> Result<RunMetadata> {
        let line: Line<IgnoredAny> = reader.read_value()?;
        LoadErrorCause::check_version(FORMAT, line.schema_version, LATEST_SCHEMA_VERSION)
            .map_err(|cause| reader.locate_error(cause))?;
        Ok(line.to_metadata())
    }

    fn load_line(&self, context: &mut LoadContext, reader: &mut JsonReader) -> Result<Run> {
        convert_line(context, &reader.read_value()?)
    }
}
