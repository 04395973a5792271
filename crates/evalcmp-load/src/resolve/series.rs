//! Successive runs: a history file, a directory of runs, or several snapshots.

use std::fmt;
use std::path::Path;

use evalcmp_model::{Paired, RunSize};

use super::file::DetectedFile;
use super::history_file::HistoryLine;
use super::listing;
use super::series_builder::{MetadataScope, SeriesBuilder, SeriesIndex};
use super::series_entry::{LoadBatch, RunLocation};
use super::tree::DetectedTree;
use crate::error::{LoadError, LoadErrorCause, Result};
use crate::loaded::Loaded;
use crate::metadata::RunMetadata;
use crate::options::LoadOptions;
use crate::registry::FormatRegistry;

/// Runs from oldest to newest: by their recorded time if all have one, and otherwise by name.
///
/// A series holds the metadata of its runs, and loads a run when it is requested.
pub struct Series {
    display_path: String,
    options: LoadOptions,
    registry: FormatRegistry,
    index: SeriesIndex,
}

/// A run that any thread can finish loading.
enum PendingRun {
    Loaded(Box<Loaded>),
    File(Box<DetectedFile>),
    Line(HistoryLine),
    Tree(DetectedTree),
}

impl fmt::Debug for Series {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_list()
            .entries(self.iter_metadata())
            .finish()
    }
}

impl Series {
    /// Finds the runs in `paths`. Each file is one run, and each line of a history file is one run.
    pub fn open(paths: &[impl AsRef<Path>], options: &LoadOptions) -> Result<Self> {
        let paths = paths.iter().map(AsRef::as_ref).collect();
        Self::open_with_scope(paths, MetadataScope::Suites, options)
    }

    /// As [`open`](Self::open), but does not read a file only to list its suites, so
    /// [`RunMetadata::suites`] can be empty.
    pub fn open_without_suites(paths: &[impl AsRef<Path>], options: &LoadOptions) -> Result<Self> {
        let paths = paths.iter().map(AsRef::as_ref).collect();
        Self::open_with_scope(paths, MetadataScope::Identity, options)
    }

    /// Returns the metadata of each run, oldest first.
    pub fn iter_metadata(&self) -> impl ExactSizeIterator<Item = &RunMetadata> {
        self.index
            .entries
            .iter()
            .map(|entry| &entry.summary.metadata)
    }

    /// Returns warnings about skipped files, unreadable lines and the order of the runs.
    pub fn collect_warnings(&self) -> Vec<String> {
        let mut warnings = self.index.warnings.clone();
        for line in &self.index.unreadable_lines {
            let location = line.error.location().map_or_default(ToString::to_string);
            warnings.push(format!(
                "An older run cannot be read and is left out ({location})."
            ));
        }
        warnings
    }

    /// Loads the runs at `indices` in parallel batches, and calls `visit` with each index and run in order.
    pub fn visit_runs<E: From<LoadError>>(
        &mut self,
        indices: &[usize],
        mut visit: impl FnMut(usize, Loaded) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut batch = LoadBatch::new();
        let mut indices = indices.iter().copied().peekable();
        while let Some(index) = indices.next() {
            let pending = self.prepare_run(index)?;
            let byte_count = pending.count_input_bytes();
            batch.add_task((index, pending), byte_count);
            if batch.is_full() || indices.peek().is_none() {
                let options = &self.options;
                let results =
                    batch.run_tasks(|(index, pending)| (index, pending.load_run(options)));
                for (index, loaded) in results {
                    visit(index, loaded?)?;
                }
            }
        }
        Ok(())
    }

    /// Loads the last run as the current one. The baseline is the latest earlier run that shares a
    /// suite and its model with it, or else a suite.
    pub fn load_last_pair(mut self) -> Result<Paired<Loaded>> {
        let mut candidates = self.list_in_written_order();
        let current_index = candidates
            .pop()
            .ok_or_else(|| self.build_too_few_runs_error())?;
        let current_metadata = &self.index.entries[current_index].summary.metadata;
        let Some(baseline_index) = self.find_baseline(&candidates, current_metadata) else {
            self.check_unreadable_lines(0)?;
            if candidates.is_empty() {
                return Err(self.build_too_few_runs_error());
            }
            return Err(self.build_error(LoadErrorCause::NoBaselineRun));
        };
        self.check_unreadable_lines(self.index.entries[baseline_index].listing_index + 1)?;

        let mut runs = Vec::new();
        self.visit_runs(&[baseline_index, current_index], |_, loaded| {
            runs.push(loaded);
            Ok::<_, LoadError>(())
        })?;
        let current = runs.remove(1);
        Ok(Paired::new(self.attach_warnings(runs.remove(0)), current))
    }

    /// As [`load_last_pair`](Self::load_last_pair), but takes the baseline from `baseline_series`.
    pub fn load_last_pair_with(mut self, mut baseline_series: Self) -> Result<Paired<Loaded>> {
        let current_index = self.list_in_written_order().pop();
        let current_index = current_index.ok_or_else(|| self.build_too_few_runs_error())?;
        let current_metadata = &self.index.entries[current_index].summary.metadata;
        let candidates = baseline_series.list_in_written_order();
        let baseline_index = baseline_series
            .find_baseline(&candidates, current_metadata)
            .ok_or_else(|| baseline_series.build_error(LoadErrorCause::NoBaselineRun))?;
        Ok(Paired::new(
            baseline_series.load_by_position(baseline_index)?,
            self.load_run(current_index)?,
        ))
    }

    /// Loads the run on the last line of the history file `file`.
    pub(super) fn load_last_line(file: DetectedFile, options: &LoadOptions) -> Result<Loaded> {
        let display_path = file.input.display_path.clone();
        let mut builder = SeriesBuilder::new(options, MetadataScope::Identity);
        builder.add_file(file)?;
        let mut series = Self {
            display_path,
            options: options.clone(),
            registry: FormatRegistry::new(options),
            index: builder.finish()?,
        };
        series.load_by_position(series.index.entries.len().saturating_sub(1))
    }

    /// Loads the run of `path` that `reference` selects: `~N`, or the start of an id or a commit.
    pub(super) fn load_reference(
        path: &Path,
        reference: &str,
        options: &LoadOptions,
    ) -> Result<Loaded> {
        let mut series = Self::open_with_scope(vec![path], MetadataScope::Identity, options)?;
        let run_count = series.index.entries.len();
        if let Some(Ok(offset)) = reference.strip_prefix('~').map(str::parse::<usize>) {
            let index = (0..run_count).nth_back(offset);
            return series
                .load_by_position(index.ok_or_else(|| series.build_too_few_runs_error())?);
        }

        let mut matching_indices = Vec::new();
        for (index, metadata) in series.iter_metadata().enumerate() {
            let mut names = metadata.id.iter().chain(&metadata.commit);
            if names.any(|name| name.starts_with(reference)) {
                matching_indices.push(index);
            }
        }
        let reference = reference.to_owned();
        let cause = match matching_indices[..] {
            [index] => return series.load_run(index),
            [] => LoadErrorCause::UnknownReference { reference },
            _ => {
                let offsets = matching_indices
                    .iter()
                    .rev()
                    .map(|index| run_count - 1 - index);
                let matches = offsets.map(|offset| format!("~{offset}")).collect();
                LoadErrorCause::AmbiguousReference { reference, matches }
            }
        };
        Err(series.build_error(cause))
    }

    fn open_with_scope(
        mut paths: Vec<&Path>,
        scope: MetadataScope,
        options: &LoadOptions,
    ) -> Result<Self> {
        paths.sort_by(|left, right| listing::compare_paths(left, right));
        let registry = FormatRegistry::new(options);
        let mut builder = SeriesBuilder::new(options, scope);
        for path in &paths {
            builder.add_path(path, &registry)?;
        }
        let mut index = builder.finish()?;
        index.sort_by_time();
        let display_paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        Ok(Self {
            display_path: display_paths.join(", "),
            options: options.clone(),
            registry,
            index,
        })
    }

    /// In a single history file the order of the lines counts, whatever times their writers recorded.
    fn list_in_written_order(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.index.entries.len()).collect();
        if self.index.history_files.len() == 1 {
            indices.sort_by_key(|&index| self.index.entries[index].listing_index);
        }
        indices
    }

    /// Returns the last of `candidates` that shares a suite and its model with `current`, or else a suite.
    fn find_baseline(&self, candidates: &[usize], current: &RunMetadata) -> Option<usize> {
        let get_suites = |index: usize| &self.index.entries[index].summary.metadata.suites;
        let shares_suite_and_model = |index: &usize| {
            get_suites(*index)
                .iter()
                .any(|suite| current.suites.contains(suite))
        };
        let shares_suite = |index: &usize| {
            let mut suites = get_suites(*index).iter();
            suites.any(|(name, _)| current.suites.iter().any(|(other, _)| other == name))
        };
        let mut candidates = candidates.iter().copied();
        let best_index = candidates.clone().rfind(shares_suite_and_model);
        best_index.or_else(|| candidates.rfind(shares_suite))
    }

    fn prepare_run(&mut self, index: usize) -> Result<PendingRun> {
        let Some(entry) = self.index.entries.get_mut(index) else {
            return Err(self.build_too_few_runs_error());
        };
        if let Some(loaded) = entry.cached_run.take() {
            return Ok(PendingRun::Loaded(loaded));
        }
        match &entry.location {
            RunLocation::Pipe(loaded) => Ok(PendingRun::Loaded(loaded.clone())),
            RunLocation::Tree(tree) => Ok(PendingRun::Tree(tree.clone())),
            RunLocation::File { path, subdirectory } => {
                let mut file = DetectedFile::open(path, &self.registry, &self.options)?;
                file.subdirectory.clone_from(subdirectory);
                Ok(PendingRun::File(Box::new(file)))
            }
            RunLocation::Line {
                history_index,
                line_number,
            } => {
                let history_file = &mut self.index.history_files[*history_index];
                history_file.read_line(*line_number).map(PendingRun::Line)
            }
        }
    }

    fn load_run(&mut self, index: usize) -> Result<Loaded> {
        self.prepare_run(index)?.load_run(&self.options)
    }

    /// Loads a run that was selected by counting back, which an unreadable later line makes unreliable.
    fn load_by_position(&mut self, index: usize) -> Result<Loaded> {
        let loaded = self.load_run(index)?;
        self.check_unreadable_lines(self.index.entries[index].listing_index + 1)?;
        Ok(self.attach_warnings(loaded))
    }

    fn attach_warnings(&self, mut loaded: Loaded) -> Loaded {
        let provenance = &mut loaded.run.info_mut().provenance;
        provenance.warnings.extend(self.collect_warnings());
        loaded
    }

    /// Fails if an unreadable line precedes the run at `listing_index` or a later run.
    fn check_unreadable_lines(&self, listing_index: usize) -> Result<()> {
        let mut lines = self.index.unreadable_lines.iter();
        match lines.find(|line| line.next_listing_index >= listing_index) {
            Some(line) => Err(line.error.clone().with_help(
                "This may be the run to compare with: delete the line, or name the runs by id as `PATH@ID`.",
            )),
            None => Ok(()),
        }
    }

    fn build_too_few_runs_error(&self) -> LoadError {
        let run_count = self.index.entries.len();
        self.build_error(LoadErrorCause::TooFewRuns { run_count })
    }

    fn build_error(&self, cause: LoadErrorCause) -> LoadError {
        LoadError::from(cause).with_path(&self.display_path)
    }
}

impl PendingRun {
    fn count_input_bytes(&self) -> u64 {
        match self {
            Self::Loaded(_) | Self::Tree(_) => 0,
            Self::File(file) => file.input.byte_count,
            Self::Line(line) => line.text.len() as u64,
        }
    }

    fn load_run(self, options: &LoadOptions) -> Result<Loaded> {
        match self {
            Self::Loaded(loaded) => Ok(*loaded),
            Self::File(mut file) => Ok(file.load_shard(options, RunSize::default())?.loaded),
            Self::Line(line) => line.load_run(options),
            Self::Tree(tree) => Ok(tree.load_shard(options, RunSize::default())?.loaded),
        }
    }
}
