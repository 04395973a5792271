//! Finds the result files below a directory, and records every file that is skipped.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evalcmp_model::{Source, text};
use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};

use super::file::DetectedFile;
use super::tree::DetectedTree;
use crate::detect;
use crate::error::{LoadError, LoadErrorCause, Result};
use crate::format::Format;
use crate::io::{format_relative_path, has_extension, has_table_extension};
use crate::loader::AuxiliaryFile;
use crate::options::LoadOptions;
use crate::registry::FormatRegistry;

/// The file that marks a directory as a report, whose copies of old inputs are not part of any run.
pub const REPORT_MANIFEST: &str = "evalcmp-report.json";

const RESULT_EXTENSIONS: &[&str] = &["json", "jsonl", "ndjson", "xml", "eval"];

/// Why an entry of a directory is not loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SkipReason {
    NotResults,
    OtherFormat,
    Covered,
    Index,
    Table,
    Extension,
    Hidden,
    Report,
}

impl SkipReason {
    fn get_description(self) -> &'static str {
        match self {
            Self::NotResults => "Not results",
            Self::OtherFormat => "Not in the chosen format",
            Self::Covered => "Covered by another file",
            Self::Index => "Index files",
            Self::Extension => {
                "Not named .json, .jsonl, .ndjson, .xml, .eval, .csv, .tsv, .parquet or .xlsx"
            }
            Self::Table => "Tables beside results in another format",
            Self::Hidden => "Hidden",
            Self::Report => "Reports of earlier comparisons",
        }
    }
}

/// The skipped entries of a directory, by their paths relative to it.
#[derive(Default)]
pub(super) struct SkippedFiles(BTreeMap<SkipReason, Vec<String>>);

impl SkippedFiles {
    fn add(&mut self, reason: SkipReason, name: String) {
        self.0.entry(reason).or_default().push(name);
    }

    /// Removes the files that were read through another file.
    pub(super) fn remove_loaded_files(&mut self, sources: &[Source]) {
        let source_names: HashSet<_> = sources.iter().map(|source| &source.name).collect();
        for names in self.0.values_mut() {
            names.retain(|name| !source_names.contains(name));
        }
    }

    /// Removes all covered files. A series does not know which of them its runs will read.
    pub(super) fn remove_covered_files(&mut self) {
        self.0.remove(&SkipReason::Covered);
    }

    /// Returns one warning for each reason.
    pub(super) fn format_warnings(&self) -> Vec<String> {
        self.0
            .iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(reason, names)| {
                let description = reason.get_description();
                format!("{description}, so skipped: {}.", text::quote_list(names))
            })
            .collect()
    }
}

/// A file or a directory tree that holds results.
pub(super) enum DetectedRun {
    File(Box<DetectedFile>),
    Tree(DetectedTree),
}

/// Calls `visit` with each result tree and result file below `directory`, and returns the other entries.
pub(super) fn visit_result_files(
    directory: &Path,
    registry: &FormatRegistry,
    options: &LoadOptions,
    mut visit: impl FnMut(DetectedRun) -> Result<()>,
) -> Result<SkippedFiles> {
    let mut skipped = SkippedFiles::default();
    let Listing { entries, mut trees } = list_entries(directory, registry, &mut skipped)?;
    let auxiliary_files = AuxiliaryFiles::new(&entries, registry);
    trees.retain(|tree| {
        !auxiliary_files.is_within_covered_path(&tree.directory, tree.loader.format())
    });
    let mut has_result_file = !trees.is_empty();
    let mut has_other_format = !trees.is_empty();
    for tree in trees {
        visit(DetectedRun::Tree(tree))?;
    }
    // A table beside the results of a tool is a dataset or a second copy of them, so tables come last.
    let mut files = Vec::from_iter(entries.iter().filter(|entry| entry.file_type().is_file()));
    files.sort_by_key(|entry| has_table_extension(entry.path()));
    for entry in files {
        let name = format_relative_path(entry.path(), directory);
        if has_other_format && has_table_extension(entry.path()) {
            skipped.add(SkipReason::Table, name);
            continue;
        }
        match classify_file(entry.path(), &auxiliary_files, registry, options)? {
            Candidate::Results(mut file) => {
                has_result_file = true;
                has_other_format |= !file.loader.reads_tables();
                file.subdirectory = name.rsplit_once('/').map(|(parent, _)| parent.to_owned());
                visit(DetectedRun::File(file))?;
            }
            Candidate::Skipped(reason) => skipped.add(reason, name),
        }
    }
    if !has_result_file {
        let warnings = skipped.format_warnings();
        let error = LoadError::from(LoadErrorCause::EmptyDirectory { warnings });
        return Err(error.with_path(directory));
    }
    Ok(skipped)
}

/// Orders paths with numbers compared by value, so that `run9` precedes `run10`.
pub(super) fn compare_paths(left: &Path, right: &Path) -> Ordering {
    alphanumeric_sort::compare_path(left, right)
}

enum Candidate {
    Results(Box<DetectedFile>),
    Skipped(SkipReason),
}

fn classify_file(
    path: &Path,
    auxiliary_files: &AuxiliaryFiles,
    registry: &FormatRegistry,
    options: &LoadOptions,
) -> Result<Candidate> {
    let is_index = auxiliary_files.indexes.contains(path);
    let mut file = match DetectedFile::open(path, registry, options) {
        Ok(file) => file,
        // An HTML page or plain text under a result's name may be a failed download, so it is an error.
        Err(error) if !detect::is_other_data(&error) => return Err(error),
        Err(_) if is_index => return Ok(Candidate::Skipped(SkipReason::Index)),
        Err(_) if auxiliary_files.is_covered_in_any_format(path, registry) => {
            return Ok(Candidate::Skipped(SkipReason::Covered));
        }
        Err(_) => return Ok(Candidate::Skipped(SkipReason::NotResults)),
    };
    if !file.has_expected_signature() {
        if detect::is_detectable(&mut file.input, registry) {
            return Ok(Candidate::Skipped(SkipReason::OtherFormat));
        }
        if is_index {
            return Ok(Candidate::Skipped(SkipReason::Index));
        }
    }
    if auxiliary_files.is_within_covered_path(path, file.loader.format()) {
        return Ok(Candidate::Skipped(SkipReason::Covered));
    }
    Ok(Candidate::Results(Box::new(file)))
}

/// The entries that the loaders list as auxiliary.
#[derive(Default)]
struct AuxiliaryFiles {
    indexes: HashSet<PathBuf>,
    covered: HashSet<(Format, PathBuf)>,
}

impl AuxiliaryFiles {
    fn new(entries: &[DirEntry], registry: &FormatRegistry) -> Self {
        let mut paths_by_directory = BTreeMap::<_, Vec<PathBuf>>::new();
        for entry in entries {
            let paths = paths_by_directory.entry(entry.path().parent()).or_default();
            paths.push(entry.path().to_owned());
        }
        let mut files = Self::default();
        for paths in paths_by_directory.values() {
            for loader in registry.loaders() {
                for file in loader.list_auxiliary_files(paths) {
                    match file {
                        AuxiliaryFile::Index(path) => files.indexes.insert(path),
                        AuxiliaryFile::Covered(path) => {
                            files.covered.insert((loader.format(), path))
                        }
                    };
                }
            }
        }
        files
    }

    /// Whether any loader lists `path` itself as covered.
    fn is_covered_in_any_format(&self, path: &Path, registry: &FormatRegistry) -> bool {
        let mut loaders = registry.loaders().iter();
        loaders.any(|loader| self.covered.contains(&(loader.format(), path.to_owned())))
    }

    fn is_within_covered_path(&self, path: &Path, format: Format) -> bool {
        path.ancestors()
            .any(|ancestor| self.covered.contains(&(format, ancestor.to_owned())))
    }
}

/// The content of a directory, in name order.
#[derive(Default)]
struct Listing {
    /// The subdirectories and candidate files that are not inside one of `trees`.
    entries: Vec<DirEntry>,
    trees: Vec<DetectedTree>,
}

fn list_entries(
    directory: &Path,
    registry: &FormatRegistry,
    skipped: &mut SkippedFiles,
) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut canonical_paths = HashSet::default();
    let mut walker = WalkDir::new(directory)
        .follow_links(true)
        .sort_by(|left, right| compare_paths(left.path(), right.path()))
        .into_iter();
    while let Some(entry) = walker.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => {
                let path = error.path().unwrap_or(directory).to_owned();
                return Err(LoadError::from(std::io::Error::from(error)).with_path(path));
            }
        };
        if let Some(reason) = find_skip_reason(&entry) {
            skipped.add(reason, format_relative_path(entry.path(), directory));
        } else {
            // Two links to one file or directory must not double its attempts.
            let canonical_path = entry
                .path()
                .canonicalize()
                .map_err(|error| LoadError::from(error).with_path(entry.path()))?;
            if canonical_paths.insert(canonical_path) {
                if entry.file_type().is_dir()
                    && let Some(tree) = DetectedTree::detect(entry.path(), directory, registry)
                {
                    listing.trees.push(tree);
                    walker.skip_current_dir();
                } else if entry.depth() > 0 {
                    listing.entries.push(entry);
                }
                continue;
            }
        }
        if entry.file_type().is_dir() {
            walker.skip_current_dir();
        }
    }
    Ok(listing)
}

/// Returns the reason to skip `entry` that follows from its path alone.
fn find_skip_reason(entry: &DirEntry) -> Option<SkipReason> {
    if entry.depth() == 0 {
        return None;
    }
    if entry.file_name().as_encoded_bytes().starts_with(b".") {
        return Some(SkipReason::Hidden);
    }
    if entry.file_type().is_dir() {
        let is_report = entry.path().join(REPORT_MANIFEST).exists();
        return is_report.then_some(SkipReason::Report);
    }
    if !has_extension(entry.path(), RESULT_EXTENSIONS) && !has_table_extension(entry.path()) {
        return Some(SkipReason::Extension);
    }
    // Reading a named pipe or a device could block forever.
    (!entry.file_type().is_file()).then_some(SkipReason::NotResults)
}
