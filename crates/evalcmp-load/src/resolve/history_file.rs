//! A file that holds one whole run on each line. Lines are indexed first, and loaded on demand.

use std::io::{BufRead, BufReader, Read};

use evalcmp_model::{Sha256, Source};

use super::file::DetectedFile;
use crate::context::LoadContext;
use crate::error::{Limit, LoadError, LoadErrorCause, Result};
use crate::format::Format;
use crate::io::{Original, SourceFile};
use crate::limits::MAX_RECORD_BYTES;
use crate::loaded::Loaded;
use crate::loader::HistoryLoader;
use crate::metadata::RunMetadata;
use crate::options::LoadOptions;
use crate::syntax::json::JsonReader;

const BUFFER_BYTES: usize = 128 << 10;

/// An open history file.
pub(super) struct HistoryFile {
    file: DetectedFile,
    loader: &'static dyn HistoryLoader,
    /// The text may be compressed, so it is read forwards only, and reopened for an earlier line.
    text: BufReader<Box<dyn Read + Send>>,
    read_line_count: usize,
    has_one_run: bool,
}

/// A line that is not blank.
pub(super) struct IndexedLine {
    pub(super) line_number: usize,
    pub(super) metadata: Result<RunMetadata>,
}

/// The text of one line, which any thread can load.
pub(super) struct HistoryLine {
    pub(super) text: Vec<u8>,
    line_number: usize,
    source_name: String,
    display_path: String,
    format: Format,
    loader: &'static dyn HistoryLoader,
}

impl HistoryFile {
    pub(super) fn open(file: DetectedFile, loader: &'static dyn HistoryLoader) -> Result<Self> {
        Ok(Self {
            text: open_text(&file)?,
            file,
            loader,
            read_line_count: 0,
            has_one_run: false,
        })
    }

    /// Reads the metadata of every line. Fails if the last line is unreadable.
    pub(super) fn index_lines(&mut self, options: &LoadOptions) -> Result<Vec<IndexedLine>> {
        let mut lines = Vec::new();
        let mut text = Vec::new();
        while self.read_next_line(&mut text)? {
            options.count_bytes(text.len() as u64);
            if text.trim_ascii().is_empty() {
                continue;
            }
            let line_number = self.read_line_count;
            let metadata = JsonReader::from_text(&mut text, line_number)
                .read_to_end(|reader| self.loader.read_line_metadata(reader))
                .map_err(|error| error.with_path(&self.file.input.display_path));
            lines.push(IndexedLine {
                line_number,
                metadata,
            });
        }
        if lines.is_empty() {
            let cause = LoadErrorCause::NoCases(self.file.loader.format());
            return Err(self.file.explain_failure(cause.into()));
        }
        // Without this check, the two runs before a lost run would be compared in its place.
        if let Some(last_line) = lines.last()
            && let Err(error) = &last_line.metadata
        {
            let help = if lines.iter().any(|line| line.metadata.is_ok()) {
                "The last run is lost: delete this line and run again."
            } else {
                "A history needs one whole run on each line. Use the file as the tool wrote it."
            };
            return Err(self.file.explain_failure(error.clone().with_help(help)));
        }
        self.has_one_run = lines.len() == 1;
        Ok(lines)
    }

    pub(super) fn read_line(&mut self, line_number: usize) -> Result<HistoryLine> {
        if line_number <= self.read_line_count {
            self.text = open_text(&self.file)?;
            self.read_line_count = 0;
        }
        while self.read_line_count + 1 < line_number {
            self.text.skip_until(b'\n')?;
            self.read_line_count += 1;
        }
        let mut text = Vec::new();
        self.read_next_line(&mut text)?;
        let mut source_name = self.file.qualify_name(&self.file.input.name);
        if !self.has_one_run {
            source_name = format!("{source_name}:{line_number}");
        }
        Ok(HistoryLine {
            text,
            line_number,
            source_name,
            display_path: self.file.input.display_path.clone(),
            format: self.file.loader.format(),
            loader: self.loader,
        })
    }

    /// Replaces `text` with the next line. Returns false at the end of the file.
    fn read_next_line(&mut self, text: &mut Vec<u8>) -> Result<bool> {
        text.clear();
        self.read_line_count += 1;
        let mut limited_text = (&mut self.text).take(MAX_RECORD_BYTES as u64 + 1);
        let error = match limited_text.read_until(b'\n', text) {
            Ok(byte_count) if byte_count <= MAX_RECORD_BYTES => return Ok(byte_count > 0),
            Ok(_) => LoadError::from(Limit::Record),
            Err(error) => LoadError::from(error),
        };
        Err(error
            .with_position(self.read_line_count, None)
            .with_path(&self.file.input.display_path))
    }
}

impl HistoryLine {
    pub(super) fn load_run(self, options: &LoadOptions) -> Result<Loaded> {
        let mut context = LoadContext::new(self.format, options);
        // A repair modifies the reader's text, and the original must stay as it was written.
        let run = JsonReader::from_text(&mut self.text.clone(), self.line_number)
            .read_to_end(|reader| self.loader.load_line(&mut context, reader))
            .map_err(|error| error.with_path(&self.display_path))?;
        let source_file = SourceFile {
            // The digest of the line identifies the run however the file grows.
            source: Source {
                name: self.source_name,
                sha256: Sha256::from_content(&self.text),
            },
            original: Original::Line(self.text),
        };
        Ok(context.finish(run, source_file).loaded)
    }
}

fn open_text(file: &DetectedFile) -> Result<BufReader<Box<dyn Read + Send>>> {
    let text = file.input.open_text(None)?;
    Ok(BufReader::with_capacity(BUFFER_BYTES, text))
}
