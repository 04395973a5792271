//! The path that a user gives for one side of a comparison.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use evalcmp_model::RunSize;

use super::directory;
use super::file::DetectedFile;
use super::series::Series;
use crate::error::Result;
use crate::io::InputFile;
use crate::loaded::Loaded;
use crate::options::LoadOptions;
use crate::registry::FormatRegistry;

/// A file, a directory or `-` for standard input, optionally with a reference to one of its runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    path: PathBuf,
    reference: Option<String>,
}

impl<P: AsRef<Path>> From<P> for Input {
    /// Parses `PATH@REF` as one run of a series, unless a file has that exact name.
    fn from(path: P) -> Self {
        let path = path.as_ref();
        if !path.exists()
            && let Some((series_path, reference)) =
                path.to_str().and_then(|text| text.rsplit_once('@'))
            && (series_path == "-" || Path::new(series_path).exists())
        {
            return Self {
                path: series_path.into(),
                reference: Some(reference.to_owned()),
            };
        }
        Self {
            path: path.to_owned(),
            reference: None,
        }
    }
}

impl Input {
    /// The file or directory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The `REF` of `PATH@REF`.
    pub fn reference(&self) -> Option<&str> {
        self.reference.as_deref()
    }
}

/// Loads one run. From a history file, that is the last run unless `input` has a reference.
pub fn load(input: &Input, options: &LoadOptions) -> Result<Loaded> {
    if let Some(reference) = &input.reference {
        return Series::load_reference(&input.path, reference, options);
    }
    let registry = FormatRegistry::new(options);
    if input.path.is_dir() {
        return directory::load_directory(&input.path, &registry, options);
    }
    load_file(
        DetectedFile::open(&input.path, &registry, options)?,
        options,
    )
}

/// Loads the content of a file from memory. Reports call it `name`, and list no source file for it.
pub fn load_bytes(name: &str, bytes: Arc<[u8]>, options: &LoadOptions) -> Result<Loaded> {
    let input = InputFile::from_bytes(name, bytes)?;
    let file = DetectedFile::from_input(input, &FormatRegistry::new(options))?;
    let mut loaded = load_file(file, options)?;
    loaded.originals.clear();
    loaded.run.info_mut().provenance.sources.clear();
    Ok(loaded)
}

fn load_file(mut file: DetectedFile, options: &LoadOptions) -> Result<Loaded> {
    if file.loader.as_history_loader().is_some() {
        return Series::load_last_line(file, options);
    }
    Ok(file.load_shard(options, RunSize::default())?.loaded)
}

/// As [`load`], except that the files of a directory are merged only where they record the same system.
/// An unfinished file then leaves the other systems finished.
pub fn load_by_system(input: &Input, options: &LoadOptions) -> Result<Vec<Loaded>> {
    if input.reference.is_none() && input.path.is_dir() {
        let registry = FormatRegistry::new(options);
        return directory::load_directory_by_system(&input.path, &registry, options);
    }
    Ok(vec![load(input, options)?])
}

/// Lists the other files that loading the file at `path` may read, judging by file names alone.
pub fn list_sibling_files(path: &Path) -> Vec<PathBuf> {
    let registry = FormatRegistry::new(&LoadOptions::default());
    let loaders = registry.loaders().iter();
    loaders
        .flat_map(|loader| loader.list_sibling_files(path))
        .collect()
}
