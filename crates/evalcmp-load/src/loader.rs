//! The interface that each format implements.

use std::path::{Path, PathBuf};

use evalcmp_model::Run;

use crate::context::{LoadContext, LoadedShard};
use crate::error::{Result, UnknownTable};
use crate::format::Format;
use crate::io::{FileSignature, InputFile};
use crate::metadata::{RunMetadata, RunSummary};
use crate::syntax::json::JsonReader;
use crate::tree::TreeRoot;

/// Reads the files of one format.
pub(crate) trait FormatLoader: Send + Sync {
    /// The format that this loader reads.
    fn format(&self) -> Format;

    /// Returns whether a file with `signature` is in this format.
    ///
    /// It is called again after each key of a JSON file, so it should decide from the first keys.
    fn detect_format(&self, signature: &FileSignature) -> bool;

    /// Reads the run in `input`.
    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run>;

    /// Describes `input`, which is JSON that no loader detects, if it may be a table of results.
    fn describe_unknown_table(&self, _input: &mut InputFile) -> Option<UnknownTable> {
        None
    }

    /// Whether the tables in a directory are further shards of a run in this format.
    fn reads_tables(&self) -> bool {
        false
    }

    /// Reads the summary of the run in `input`, if that is much cheaper than `load_run`.
    ///
    /// A series uses it to order and select runs. With `None`, the series loads the run instead.
    fn read_metadata(&self, _input: &InputFile) -> Result<Option<RunSummary>> {
        Ok(None)
    }

    /// Whether a file with `signature` can record the id, time or commit of its run. If not, a series is ordered without reading it.
    fn records_identity(&self, _signature: &FileSignature) -> bool {
        true
    }

    /// Upgrades `run`, which was read from a snapshot of this format with version 1 fingerprints.
    ///
    /// It must be idempotent, because a migrated run can be saved and read again.
    fn migrate_v1(&self, _run: &mut Run) {}

    /// How several files of this format in one directory relate to each other.
    fn directory_layout(&self) -> DirectoryLayout {
        DirectoryLayout::Shards
    }

    /// Returns those of `entries`, the files and subdirectories of one directory, that the producer
    /// writes beside its results and that are not loaded on their own.
    fn list_auxiliary_files(&self, _entries: &[PathBuf]) -> Vec<AuxiliaryFile> {
        Vec::new()
    }

    /// Returns the files that `load_run` may read together with the file at `path`.
    fn list_sibling_files(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Gives distinct groups to `shards` that are different configurations, before they are merged.
    ///
    /// A case that two shards still share afterwards is handled by `directory_layout`.
    fn separate_shards(&self, _shards: &mut [LoadedShard]) -> Result<()> {
        Ok(())
    }

    /// Whether the run depends on the names of its files, so that a copy must keep them.
    fn depends_on_file_names(&self) -> bool {
        self.as_tree_loader().is_some()
    }

    /// The line reader, if a file of this format holds one run on each line.
    fn as_history_loader(&self) -> Option<&'static dyn HistoryLoader> {
        None
    }

    /// The tree reader, if the producer writes a run as a directory tree.
    fn as_tree_loader(&self) -> Option<&'static dyn TreeLoader> {
        None
    }
}

/// Reads a directory tree that holds one run. No file in it is detected or loaded on its own.
pub(crate) trait TreeLoader: Send + Sync {
    /// Returns whether `directory` is the top of such a tree.
    fn detect_tree(&self, directory: &Path) -> bool;

    /// Reads the run in `directory`, which is `root` or is below it.
    fn load_tree(&self, context: &mut LoadContext, root: TreeRoot, directory: &Path)
    -> Result<Run>;
}

/// Reads the lines of a history file, each of which is one run.
pub(crate) trait HistoryLoader: Send + Sync {
    /// Reads the metadata of the line in `reader`, skipping its cases.
    fn read_line_metadata(&self, reader: &mut JsonReader) -> Result<RunMetadata>;

    /// Reads the run of the line in `reader`.
    fn load_line(&self, context: &mut LoadContext, reader: &mut JsonReader) -> Result<Run>;
}

/// How several files of one format in one directory relate to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DirectoryLayout {
    /// They are shards of one run. A case in two of them shows that the directory holds several runs.
    Shards,
    /// They are shards of one run. A case in two of them was attempted twice.
    ShardsOrRepeats,
    /// Each is a whole run.
    WholeRuns,
}

/// A directory entry that a producer writes beside its results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AuxiliaryFile {
    /// An index or manifest. It is skipped unless it is detected as a result file.
    Index(PathBuf),
    /// A file or directory whose results are loaded through another file. Only files that are
    /// detected as the loader's own format, or as no format, are skipped.
    Covered(PathBuf),
}
