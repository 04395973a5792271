//! Finds the runs in files and directories, and reads their metadata.

use std::collections::BTreeMap;
use std::path::Path;

use evalcmp_model::{RunSize, text};
use jiff::Timestamp;

use super::file::DetectedFile;
use super::history_file::HistoryFile;
use super::listing::DetectedRun;
use super::series_entry::{LoadBatch, RunLocation, SeriesEntry};
use super::tree::DetectedTree;
use super::{listing, retries};
use crate::context::LoadedShard;
use crate::error::{LoadError, Result};
use crate::loader::HistoryLoader;
use crate::metadata::RunSummary;
use crate::options::LoadOptions;
use crate::registry::FormatRegistry;

/// Of the runs that are loaded for their metadata, the newest are kept: at least a pair to compare,
/// and further runs up to this size.
const MAX_CACHED_BYTES: usize = 8 << 20;
const MIN_CACHED_RUNS: usize = 2;

/// The metadata that the caller needs for each run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MetadataScope {
    /// The id, time and commit, which order and identify runs.
    Identity,
    /// Also the suites.
    Suites,
}

/// The runs of a series, oldest first.
#[derive(Default)]
pub(super) struct SeriesIndex {
    pub(super) entries: Vec<SeriesEntry>,
    pub(super) history_files: Vec<HistoryFile>,
    pub(super) unreadable_lines: Vec<UnreadableLine>,
    pub(super) warnings: Vec<String>,
}

pub(super) struct UnreadableLine {
    /// The `listing_index` of the run that follows it.
    pub(super) next_listing_index: usize,
    pub(super) error: LoadError,
}

pub(super) struct SeriesBuilder<'a> {
    options: &'a LoadOptions,
    scope: MetadataScope,
    index: SeriesIndex,
    pending_files: LoadBatch<DetectedFile>,
    /// The size of each cached run, by its time and `listing_index`.
    cached_sizes: BTreeMap<(Option<Timestamp>, usize), usize>,
    cached_byte_count: usize,
}

/// A file whose metadata has been read.
struct ScannedFile {
    file: DetectedFile,
    summary: RunSummary,
    /// The run, if the format has no cheaper way to read its metadata.
    shard: Option<LoadedShard>,
}

impl<'a> SeriesBuilder<'a> {
    pub(super) fn new(options: &'a LoadOptions, scope: MetadataScope) -> Self {
        Self {
            options,
            scope,
            index: SeriesIndex::default(),
            pending_files: LoadBatch::new(),
            cached_sizes: BTreeMap::new(),
            cached_byte_count: 0,
        }
    }

    /// Adds the file at `path`, or each result file below it.
    pub(super) fn add_path(&mut self, path: &Path, registry: &FormatRegistry) -> Result<()> {
        let options = self.options;
        if !path.is_dir() {
            return self.add_file(DetectedFile::open(path, registry, options)?);
        }
        let mut skipped = listing::visit_result_files(path, registry, options, |run| match run {
            DetectedRun::File(file) => self.add_file(*file),
            DetectedRun::Tree(tree) => self.add_tree(tree),
        })?;
        skipped.remove_covered_files();
        self.index.warnings.extend(skipped.format_warnings());
        Ok(())
    }

    pub(super) fn add_file(&mut self, file: DetectedFile) -> Result<()> {
        if let Some(loader) = file.loader.as_history_loader() {
            self.scan_pending_files()?;
            return self.add_history_file(file, loader);
        }
        let byte_count = file.input.byte_count;
        self.pending_files.add_task(file, byte_count);
        if self.pending_files.is_full() {
            self.scan_pending_files()?;
        }
        Ok(())
    }

    /// Returns the runs in the order of file names and lines.
    pub(super) fn finish(mut self) -> Result<SeriesIndex> {
        self.scan_pending_files()?;
        let retry_warning = retries::remove_replaced_files(&mut self.index.entries, |entry| {
            (entry.summary.clone(), entry.file_name.clone())
        });
        self.index.warnings.extend(retry_warning);
        Ok(self.index)
    }

    fn add_tree(&mut self, tree: DetectedTree) -> Result<()> {
        self.scan_pending_files()?;
        let shard = tree.load_shard(self.options, RunSize::default())?;
        let name = shard.loaded.run.info().provenance.name.clone();
        self.add_entry(
            shard.to_summary(),
            name,
            RunLocation::Tree(tree),
            Some(shard),
        );
        Ok(())
    }

    fn add_history_file(
        &mut self,
        file: DetectedFile,
        loader: &'static dyn HistoryLoader,
    ) -> Result<()> {
        let file_name = file.qualify_name(&file.input.name);
        let mut history_file = HistoryFile::open(file, loader)?;
        for line in history_file.index_lines(self.options)? {
            let listing_index = self.index.entries.len();
            match line.metadata {
                Ok(metadata) => self.index.entries.push(SeriesEntry {
                    summary: RunSummary {
                        metadata,
                        ..RunSummary::default()
                    },
                    file_name: file_name.clone(),
                    listing_index,
                    location: RunLocation::Line {
                        history_index: self.index.history_files.len(),
                        line_number: line.line_number,
                    },
                    cached_run: None,
                }),
                Err(error) => self.index.unreadable_lines.push(UnreadableLine {
                    next_listing_index: listing_index,
                    error,
                }),
            }
        }
        self.index.history_files.push(history_file);
        Ok(())
    }

    fn scan_pending_files(&mut self) -> Result<()> {
        let results = self
            .pending_files
            .run_tasks(|file| scan_file(file, self.scope, self.options));
        for scanned in results {
            self.add_scanned_file(scanned?);
        }
        Ok(())
    }

    fn add_scanned_file(&mut self, scanned: ScannedFile) {
        let ScannedFile {
            file,
            summary,
            shard,
        } = scanned;
        let file_name = file.qualify_name(&file.input.name);
        match shard {
            Some(shard) if file.input.path.is_none() => {
                let location = RunLocation::Pipe(Box::new(shard.loaded));
                self.add_entry(summary, file_name, location, None);
            }
            _ => {
                let location = RunLocation::File {
                    path: file.input.path.unwrap_or_default(),
                    subdirectory: file.subdirectory,
                };
                self.add_entry(summary, file_name, location, shard);
            }
        }
    }

    /// Adds a run. `shard` is cached, if the run was loaded to obtain `summary`.
    fn add_entry(
        &mut self,
        summary: RunSummary,
        file_name: String,
        location: RunLocation,
        shard: Option<LoadedShard>,
    ) {
        let listing_index = self.index.entries.len();
        let mut cached_run = None;
        if let Some(shard) = shard {
            let key = (summary.metadata.parse_time(), listing_index);
            self.cached_sizes.insert(key, shard.size.byte_count);
            self.cached_byte_count += shard.size.byte_count;
            cached_run = Some(Box::new(shard.loaded));
        }
        self.index.entries.push(SeriesEntry {
            summary,
            file_name,
            listing_index,
            location,
            cached_run,
        });
        self.evict_oldest_runs();
    }

    fn evict_oldest_runs(&mut self) {
        while self.cached_byte_count > MAX_CACHED_BYTES
            && self.cached_sizes.len() > MIN_CACHED_RUNS
            && let Some(((_, listing_index), byte_count)) = self.cached_sizes.pop_first()
        {
            self.index.entries[listing_index].cached_run = None;
            self.cached_byte_count -= byte_count;
        }
    }
}

impl SeriesIndex {
    /// Sorts the entries by time if each has one. Warns where file names decide the order instead.
    pub(super) fn sort_by_time(&mut self) {
        let get_time = |entry: &SeriesEntry| entry.summary.metadata.parse_time();
        let has_all_times = self.entries.iter().all(|entry| get_time(entry).is_some());
        if has_all_times {
            self.entries.sort_by_cached_key(get_time);
        }
        let [.., previous, newest] = &self.entries[..] else {
            return;
        };
        let is_one_history_file = self.history_files.len() == 1
            && self
                .entries
                .iter()
                .all(|entry| entry.file_name == newest.file_name);
        if is_one_history_file || has_all_times && get_time(previous) != get_time(newest) {
            return;
        }
        let reason = if has_all_times {
            "The two newest runs record the same time"
        } else {
            "Not every run records a time"
        };
        self.warnings.push(format!(
            "{reason}, so the runs are ordered by name and {} is taken as the newest.",
            text::quote_text(&newest.file_name)
        ));
    }
}

fn scan_file(
    mut file: DetectedFile,
    scope: MetadataScope,
    options: &LoadOptions,
) -> Result<ScannedFile> {
    let summary = if file.input.path.is_none() || !file.has_expected_signature() {
        None
    } else if scope == MetadataScope::Identity
        && !file.loader.records_identity(&file.input.signature)
    {
        Some(RunSummary::default())
    } else {
        let summary = file.loader.read_metadata(&file.input);
        summary.map_err(|error| file.explain_failure(error))?
    };
    if let Some(summary) = summary {
        return Ok(ScannedFile {
            file,
            summary,
            shard: None,
        });
    }
    let shard = file.load_shard(options, RunSize::default())?;
    Ok(ScannedFile {
        file,
        summary: shard.to_summary(),
        shard: Some(shard),
    })
}
