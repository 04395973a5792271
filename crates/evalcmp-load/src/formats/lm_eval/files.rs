//! The file names of one run: `results_{timestamp}.json` and `samples_{task}_{timestamp}.jsonl`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct FileName<'a> {
    /// The task of a samples file. Its rows do not name it.
    pub(super) task: Option<&'a str>,
    timestamp: Option<&'a str>,
    is_json: bool,
}

impl<'a> FileName<'a> {
    pub(super) fn parse(name: &'a str) -> Self {
        let name = strip_extension(name, "gz").unwrap_or(name);
        let json_stem = strip_extension(name, "json");
        if let Some(stem) = json_stem.or(strip_extension(name, "jsonl"))
            && let Some((prefix, timestamp)) = stem.rsplit_once('_')
            && timestamp.starts_with(|character: char| character.is_ascii_digit())
        {
            return Self {
                task: prefix.strip_prefix("samples_"),
                timestamp: Some(timestamp),
                is_json: json_stem.is_some(),
            };
        }
        Self::default()
    }

    fn from_path(path: &'a Path) -> Self {
        let name = path.file_name().and_then(|name| name.to_str());
        name.map_or_default(Self::parse)
    }

    fn is_results_file(&self) -> bool {
        self.is_json && self.task.is_none()
    }
}

fn strip_extension<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let (stem, actual) = name.rsplit_once('.')?;
    actual.eq_ignore_ascii_case(extension).then_some(stem)
}

/// The files of one run.
#[derive(Default)]
struct RunFiles {
    results_path: Option<PathBuf>,
    /// By task.
    samples_paths: BTreeMap<String, PathBuf>,
}

/// Finds the other files of a run. It lists each directory once, however many files are loaded from it.
#[derive(Default)]
pub(super) struct RunFileIndex {
    /// By directory, then by timestamp.
    runs: Mutex<HashMap<PathBuf, HashMap<String, RunFiles>>>,
}

impl RunFileIndex {
    pub(super) fn find_results_file(&self, samples_path: &Path) -> Option<PathBuf> {
        self.query_run(samples_path, |run| run.results_path.clone())?
    }

    /// Returns the path of each task's samples file, by task.
    pub(super) fn find_samples_files(&self, results_path: &Path) -> BTreeMap<String, PathBuf> {
        let paths = self.query_run(results_path, |run| run.samples_paths.clone());
        paths.unwrap_or_default()
    }

    /// Calls `query` with the files that have the directory and the timestamp of `path`.
    fn query_run<T>(&self, path: &Path, query: impl FnOnce(&RunFiles) -> T) -> Option<T> {
        let timestamp = FileName::from_path(path).timestamp?;
        let mut directories = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let runs = directories
            .entry(path.parent()?.to_owned())
            .or_insert_with_key(|directory| list_runs(directory));
        runs.get(timestamp).map(query)
    }
}

/// Groups the files of `directory` by timestamp. An empty path is the working directory.
fn list_runs(directory: &Path) -> HashMap<String, RunFiles> {
    let entries = directory
        .join(".")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| directory.join(entry.file_name()))
        .collect();
    paths.sort_unstable();

    let mut runs: HashMap<String, RunFiles> = HashMap::default();
    for path in &paths {
        let name = FileName::from_path(path);
        let Some(timestamp) = name.timestamp else {
            continue;
        };
        let run = runs.entry(timestamp.to_owned()).or_default();
        if let Some(task) = name.task {
            run.samples_paths.insert(task.to_owned(), path.clone());
        } else if name.is_results_file() {
            run.results_path.get_or_insert_with(|| path.clone());
        }
    }
    runs
}

/// Returns the samples files among `entries` that are loaded together with a results file.
pub(super) fn filter_covered_samples(entries: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    let results_timestamps: HashSet<_> = entries
        .iter()
        .map(|path| FileName::from_path(path))
        .filter(FileName::is_results_file)
        .map(|name| name.timestamp)
        .collect();
    entries.iter().filter(move |path| {
        let name = FileName::from_path(path);
        name.task.is_some() && results_timestamps.contains(&name.timestamp)
    })
}
