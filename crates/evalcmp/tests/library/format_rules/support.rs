use std::fs;
use std::path::Path;

use evalcmp::{Kind, Policy, Run, compare};
use tempfile::TempDir;

/// Writes each `(relative path, content)` of `files` to a new directory.
pub fn write_files(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    directory
}

/// Writes `files` to a new directory, and loads the directory.
pub fn load_files(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Run {
    evalcmp::load(write_files(files).path(), &Policy::default()).unwrap()
}

/// Returns the kind of each changed check, in the order of the report.
pub fn list_change_kinds(baseline: &Run, current: &Run) -> Vec<Kind> {
    let diff = compare(baseline, current, &Policy::default()).unwrap();
    diff.changes.iter().map(|change| change.kind).collect()
}

/// Returns the tags of the first case as `key=value`, sorted by key.
pub fn list_tags(run: &Run) -> Vec<String> {
    let tags = run.cases()[0].tags();
    tags.map(|tag| format!("{}={}", tag.key(), tag.value()))
        .collect()
}
