//! Fixtures and temporary files.

use std::fs;
use std::path::{Path, PathBuf};

use evalcmp::{Comparison, Diff, Error, Options, Policy, Run};
use serde_json::Value;
use tempfile::TempDir;

pub fn get_fixture_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../fixtures")
        .join(relative_path)
}

/// Loads a run under the default policy.
#[track_caller]
pub fn load_path(path: impl AsRef<Path>) -> Run {
    evalcmp::load(path.as_ref(), &Policy::default()).unwrap()
}

#[track_caller]
pub fn load_fixture(relative_path: &str) -> Run {
    load_path(get_fixture_path(relative_path))
}

/// Compares two lists of records in the evalcmp format.
pub fn compare_records(
    baseline: &[Value],
    current: &[Value],
    options: &Options,
) -> Result<Diff, Error> {
    let directory = TestDirectory::new();
    let baseline_path = directory.write_records("baseline.jsonl", baseline);
    let current_path = directory.write_records("current.jsonl", current);
    Comparison::from_files(baseline_path, current_path, options).map(Comparison::into_diff)
}

/// A temporary directory. Each `write_*` method returns the path of the file.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Also creates the parent directories.
    pub fn write_file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.resolve_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes one JSON line for each record.
    pub fn write_records(&self, name: &str, records: &[Value]) -> PathBuf {
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        self.write_file(name, lines)
    }
}
