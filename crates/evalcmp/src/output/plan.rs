//! Checks all destinations against all inputs and each other before anything is written.

use std::fs::OpenOptions;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use evalcmp_load::REPORT_MANIFEST;
use foldhash::HashMap;
use walkdir::WalkDir;

use crate::error::FileError;
use crate::error::OutputError;
use crate::fs::resolve_path;
use crate::{Input, Options, Result};

/// The paths that one command reads and writes.
///
/// ```
/// let mut plan = evalcmp::OutputPlan::default();
/// plan.add_input("results.xml");
/// plan.add_file("./results.xml");
/// assert!(plan.validate().is_err());
/// ```
#[derive(Clone, Debug, Default)]
pub struct OutputPlan {
    inputs: Vec<PlannedInput>,
    files: Vec<PathBuf>,
    #[cfg(feature = "html")]
    report_directory: Option<PathBuf>,
}

#[derive(Clone, Debug)]
struct PlannedInput {
    path: PathBuf,
    /// Whether reports below `path` are read too, as they are in a harness.
    includes_reports: bool,
}

impl OutputPlan {
    /// Adds a run or a configuration file: a file, a directory, `PATH@REF`, or `-` for standard input.
    pub fn add_input(&mut self, input: impl Into<Input>) {
        let input = input.into();
        let path = if input.path() == "-" {
            Path::new("/dev/stdin")
        } else {
            input.path()
        };
        self.inputs.push(PlannedInput {
            path: path.to_owned(),
            includes_reports: false,
        });
    }

    /// Adds the files that `options` names: the pool, the case manifest, the split and the harness.
    pub fn add_option_inputs(&mut self, options: &Options) {
        for path in options
            .pool
            .iter()
            .chain(&options.cases)
            .chain(&options.held_out)
        {
            self.add_input(path);
        }
        for path in &options.harness {
            self.inputs.push(PlannedInput {
                path: path.clone(),
                includes_reports: true,
            });
        }
    }

    /// Adds a file that will be replaced or appended to.
    pub fn add_file(&mut self, path: impl Into<PathBuf>) {
        self.files.push(path.into());
    }

    /// Sets the directory that [`Comparison::write_report`](crate::Comparison::write_report) will write.
    #[cfg(feature = "html")]
    pub fn add_report_directory(&mut self, directory: impl Into<PathBuf>) {
        self.report_directory = Some(directory.into());
    }

    /// Checks that each destination is writable, and is neither an input nor another destination.
    ///
    /// Files are compared by identity, so links and other spellings of a path are recognised.
    pub fn validate(&self) -> Result<()> {
        let mut destinations = DestinationSet::default();
        #[cfg(feature = "html")]
        if let Some(directory) = &self.report_directory {
            for path in crate::report::list_replaced_paths(&locate_destination(directory)?)? {
                destinations.insert(&path)?;
            }
        }
        for path in &self.files {
            let path = &locate_destination(path)?;
            check_writable(path).map_err(FileError::wrap_write(path))?;
            // A device or a pipe, such as `/dev/stdout`, can take several outputs.
            if path.exists() && !path.is_file() {
                continue;
            }
            if let Some(other_destination) = self.find_conflict(path, &destinations)? {
                return Err(OutputError::ConflictingDestinations {
                    destination: path.clone(),
                    other_destination,
                }
                .into());
            }
            destinations.insert(path)?;
        }
        for input in &self.inputs {
            input.check_not_overwritten(&destinations)?;
        }
        Ok(())
    }

    /// Returns the destination that the file `path` cannot be written together with.
    fn find_conflict(&self, path: &Path, destinations: &DestinationSet) -> Result<Option<PathBuf>> {
        let resolved = resolve_destination(path)?;
        #[cfg(feature = "html")]
        if let Some(directory) = &self.report_directory
            && let Ok(relative_path) = resolved.strip_prefix(resolve_destination(directory)?)
            && crate::report::is_reserved_path(relative_path)
        {
            return Ok(Some(directory.clone()));
        }
        let conflict = destinations
            .find_same_file(path)
            .or_else(|| destinations.find_overlapping_path(&resolved));
        Ok(conflict.map(Path::to_owned))
    }
}

impl PlannedInput {
    fn check_not_overwritten(&self, destinations: &DestinationSet) -> Result<(), OutputError> {
        let create_error = |destination: &Path, input: &Path| OutputError::OverwritesInput {
            destination: destination.to_owned(),
            input: input.to_owned(),
        };
        // An optional input that is missing, such as the policy file, must not be created either.
        if !self.path.exists()
            && let Ok(resolved) = resolve_path(&self.path)
            && let Some(destination) = destinations.by_resolved_path.get(&resolved)
        {
            return Err(create_error(destination, &self.path));
        }
        if destinations.by_metadata.is_empty() {
            return Ok(());
        }
        for path in self.list_files() {
            if let Some(destination) = destinations.find_same_file(&path)
                && (self.includes_reports || path == self.path || !is_rendered_report(&path))
            {
                return Err(create_error(destination, &path));
            }
        }
        Ok(())
    }

    /// Lists the input's files, and those that are read with them. Entries that cannot be read are left for the loader to report.
    fn list_files(&self) -> impl Iterator<Item = PathBuf> {
        WalkDir::new(&self.path)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| {
                self.includes_reports
                    || entry.depth() == 0
                    || !entry.path().join(REPORT_MANIFEST).exists()
            })
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .chain(evalcmp_load::list_sibling_files(&self.path))
    }
}

/// Whether `path` is an output that is never read as results, so that a rerun may write it again.
fn is_rendered_report(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension == "md" || extension == "html" || evalcmp_load::is_own_junit_report(path)
}

/// The files that will be written, each under the path by which it was given.
#[derive(Default)]
struct DestinationSet {
    by_resolved_path: HashMap<PathBuf, PathBuf>,
    /// The destinations that exist. The key avoids opening files that cannot be the same.
    by_metadata: HashMap<MetadataKey, Vec<PathBuf>>,
}

impl DestinationSet {
    fn insert(&mut self, path: &Path) -> Result<()> {
        self.by_resolved_path
            .insert(resolve_destination(path)?, path.to_owned());
        if let Some(key) = MetadataKey::read(path) {
            let paths = self.by_metadata.entry(key).or_default();
            paths.push(path.to_owned());
        }
        Ok(())
    }

    fn find_same_file(&self, path: &Path) -> Option<&Path> {
        let candidates = self.by_metadata.get(&MetadataKey::read(path)?)?;
        candidates
            .iter()
            .map(PathBuf::as_path)
            .find(|candidate| same_file::is_same_file(candidate, path).unwrap_or(true))
    }

    /// Finds a destination that equals `resolved`, is below it, or is one of its parents.
    fn find_overlapping_path(&self, resolved: &Path) -> Option<&Path> {
        self.by_resolved_path
            .iter()
            .filter(|(other, _)| other.starts_with(resolved) || resolved.starts_with(other))
            .map(|(_, path)| path.as_path())
            .min()
    }
}

/// Metadata that all paths of one regular file share.
#[derive(PartialEq, Eq, Hash)]
struct MetadataKey {
    byte_count: u64,
    modified: Option<SystemTime>,
}

impl MetadataKey {
    fn read(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        metadata.is_file().then(|| Self {
            byte_count: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }
}

/// Returns a path by which the destination can be opened, also if it is given as `missing/../file`.
fn locate_destination(path: &Path) -> Result<PathBuf> {
    let resolved = resolve_destination(path)?;
    if !path.exists() && resolved.exists() {
        return Ok(resolved);
    }
    Ok(path.to_owned())
}

fn resolve_destination(path: &Path) -> Result<PathBuf> {
    Ok(resolve_path(path).map_err(FileError::wrap_write(path))?)
}

/// Checks that the file `path` could be written, without changing it.
fn check_writable(path: &Path) -> io::Result<()> {
    match path.metadata() {
        // Opening and closing a pipe would signal end of file to its reader.
        Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => Ok(()),
        Ok(_) => OpenOptions::new().append(true).open(path).map(drop),
        Err(_) => {
            let resolved = resolve_path(path)?;
            let existing_parent = resolved.ancestors().find(|parent| parent.exists());
            tempfile::tempfile_in(existing_parent.unwrap_or(&resolved)).map(drop)
        }
    }
}
