//! The state that a format's loader updates while it reads one run.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use evalcmp_model::{Attempt, Run, RunBuilder, RunSize};
use serde_json::Value;

use crate::error::Result;
use crate::format::Format;
use crate::io::{InputFile, SourceFile};
use crate::limits;
use crate::loaded::Loaded;
use crate::metadata::{RunMetadata, RunSummary};
use crate::options::LoadOptions;
use crate::redact::{self, TextSanitizer};

/// The state that a format's loader updates while it reads one run.
pub(crate) struct LoadContext<'a> {
    pub(crate) options: &'a LoadOptions,
    pub(crate) builder: RunBuilder,
    pub(crate) sanitizer: TextSanitizer,
    /// Files of a directory with the same `job_id` are retries of one job. Only the newest is used.
    pub(crate) job_id: Option<String>,
    /// The settings by which `FormatLoader::separate_shards` distinguishes the files of a directory.
    pub(crate) shard_config: BTreeMap<String, String>,
    format: Format,
    /// Further files that the run was read from.
    siblings: Vec<SourceFile>,
    /// The size of the earlier shards of the same run.
    preceding_size: RunSize,
    /// The size at the last check of the limits. It outlives `RunBuilder::finish`.
    checked_size: Cell<RunSize>,
}

/// The run in one file, which may be a shard of the run in its directory.
pub(crate) struct LoadedShard {
    pub(crate) loaded: Loaded,
    pub(crate) format: Format,
    pub(crate) size: RunSize,
    /// See `LoadContext::job_id`.
    pub(crate) job_id: Option<String>,
    /// See `LoadContext::shard_config`.
    pub(crate) config: BTreeMap<String, String>,
}

impl<'a> LoadContext<'a> {
    pub(crate) fn new(format: Format, options: &'a LoadOptions) -> Self {
        let mut builder = Run::builder();
        builder.info().format = format.name().to_owned();
        Self {
            options,
            builder,
            sanitizer: TextSanitizer::new(options.retention),
            job_id: None,
            shard_config: BTreeMap::new(),
            format,
            siblings: Vec::new(),
            preceding_size: RunSize::default(),
            checked_size: Cell::default(),
        }
    }

    /// Counts `preceding_size`, the size of the earlier shards of the run, against the limits.
    pub(crate) fn with_preceding_size(self, preceding_size: RunSize) -> Self {
        Self {
            preceding_size,
            ..self
        }
    }

    /// Adds `warning` unless the run already has it.
    pub(crate) fn add_warning(&mut self, warning: String) {
        let warnings = &mut self.builder.info().provenance.warnings;
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Records the setting `name`, unless it is empty or may hold a credential.
    pub(crate) fn record_setting(&mut self, name: &str, value: &Value) {
        self.sanitizer.secrets.search_value(value);
        let is_empty = value.as_object().is_some_and(|fields| fields.is_empty());
        if is_empty
            || redact::is_secret_field(name, value)
            || name.to_lowercase().contains("header")
        {
            return;
        }
        if !redact::is_sensitive_field_name(name) {
            let free_text = value
                .as_str()
                .filter(|text| text.contains(char::is_whitespace));
            self.sanitizer
                .record_setting_text(self.builder.info(), name, free_text);
        }
        let text = self.sanitizer.format_setting(value);
        self.builder.info().set_setting(name, Some(text));
    }

    /// Fails if the run in the builder exceeds a limit. Call it after each record.
    pub(crate) fn check_limits(&self) -> Result<()> {
        self.check_pending_size(RunSize::default())
    }

    /// As `check_limits`, also counting `attempt_count` attempts that are not in the builder yet.
    pub(crate) fn check_pending_attempts(&self, attempt_count: usize) -> Result<()> {
        self.check_pending_size(RunSize {
            attempt_count,
            byte_count: attempt_count.saturating_mul(size_of::<Attempt>()),
            ..RunSize::default()
        })
    }

    /// As `check_limits`, also counting records of `pending_size` that are not in the builder yet.
    pub(crate) fn check_pending_size(&self, pending_size: RunSize) -> Result<()> {
        let size = self.builder.get_size() + pending_size;
        self.checked_size.set(size);
        limits::check_run_size(self.preceding_size + size)
    }

    /// Calls `RunBuilder::skip_absent_attempts`, unless the attempts that it adds would exceed a limit.
    pub(crate) fn skip_absent_attempts(&mut self) -> Result<()> {
        let recorded_count = self.builder.get_size().attempt_count;
        let absent_count = self
            .builder
            .count_dense_attempts()
            .saturating_sub(recorded_count);
        self.check_pending_attempts(absent_count)?;
        self.builder.skip_absent_attempts();
        Ok(())
    }

    /// Calls `read` on the file at `path`, which is another file of the same run.
    pub(crate) fn read_sibling<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&mut Self, &mut InputFile) -> Result<T>,
    ) -> Result<T> {
        let mut input = InputFile::open(path, self.options)?;
        let result = read(self, &mut input).map_err(|error| error.with_path(path))?;
        self.siblings.push(input.describe_source()?);
        Ok(result)
    }

    /// Records a source of the run that `read_sibling` does not read.
    pub(crate) fn add_source(&mut self, source_file: SourceFile) {
        self.siblings.push(source_file);
    }

    /// Redacts `run`, which the loader built with this context, and records its sources.
    pub(crate) fn finish(mut self, run: Run, source_file: SourceFile) -> LoadedShard {
        let name = source_file.source.name.clone();
        self.siblings.insert(0, source_file);
        self.finish_named(run, name)
    }

    /// As `finish`, for a run called `name` that needs no file of its own.
    pub(crate) fn finish_named(mut self, mut run: Run, name: String) -> LoadedShard {
        let is_snapshot = self.format == Format::SNAPSHOT;
        let redaction = redact::redact_run(&mut run, &mut self.sanitizer, is_snapshot);

        let provenance = &mut run.info_mut().provenance;
        provenance.name = name;
        let mut originals = Vec::new();
        for file in self.siblings {
            provenance.sources.push(file.source);
            originals.push(file.original);
        }
        let loaded = Loaded {
            run,
            originals,
            is_directory: false,
            depends_on_file_names: false,
            holds_credential: !self.sanitizer.secrets.is_empty(),
            redaction,
        };
        LoadedShard {
            size: self.checked_size.get(),
            job_id: self.job_id,
            config: self.shard_config,
            ..LoadedShard::new(loaded, self.format)
        }
    }
}

impl LoadedShard {
    pub(crate) fn new(loaded: Loaded, format: Format) -> Self {
        Self {
            loaded,
            format,
            size: RunSize::default(),
            job_id: None,
            config: BTreeMap::new(),
        }
    }

    pub(crate) fn to_summary(&self) -> RunSummary {
        RunSummary {
            metadata: RunMetadata::from_run(&self.loaded.run),
            job_id: self.job_id.clone(),
            is_unfinished: self.loaded.run.info().unfinished.is_some(),
        }
    }
}
