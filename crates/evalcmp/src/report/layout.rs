//! The names of the files in a report directory.

use std::path::{Component, Path, PathBuf};

use evalcmp_load::REPORT_MANIFEST;

use crate::error::ReportError;

pub(super) const DIFF_JSON: &str = "diff.json";
pub(super) const SUMMARY_MARKDOWN: &str = "summary.md";
pub(super) const INDEX_HTML: &str = "index.html";
pub(super) const SPLIT_JSON: &str = "split.json";
pub(super) const CASES_JSON: &str = "cases.json";
pub(super) const SNAPSHOT_EXTENSION: &str = ".snapshot.jsonl";

pub(super) const RERUN_STEMS: [&str; 2] = ["baseline-rerun", "current-rerun"];

/// The files that every report has.
pub(super) const REQUIRED_FILES: [&str; 4] =
    [REPORT_MANIFEST, DIFF_JSON, SUMMARY_MARKDOWN, INDEX_HTML];

const MAX_EXTENSION_BYTES: usize = 12;

/// Returns the name, without an extension, of the run at `run_index`: baseline, current, then the pool.
pub(super) fn get_run_stem(run_index: usize) -> String {
    match run_index {
        0 => "baseline".to_owned(),
        1 => "current".to_owned(),
        _ => format!("pool-{}", run_index - 1),
    }
}

/// Whether a report may write `relative_path`, or a directory that contains it.
pub(crate) fn is_reserved_path(relative_path: &Path) -> bool {
    let first_component = relative_path.iter().next().unwrap_or_default();
    let name = first_component.to_string_lossy().to_ascii_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    let is_pooled_run = stem
        .strip_prefix("pool-")
        .is_some_and(|number| number.parse::<usize>().is_ok());
    REQUIRED_FILES.contains(&name.as_str())
        || [SPLIT_JSON, CASES_JSON].contains(&name.as_str())
        || ["baseline", "current"].contains(&stem)
        || RERUN_STEMS.contains(&stem)
        || is_pooled_run
}

/// Returns an extension such as `.json` or `.json.gz`, or nothing if `file_name` has no plain one.
pub(super) fn get_extension(file_name: &str) -> &str {
    let uncompressed_name = file_name.strip_suffix(".gz").unwrap_or(file_name);
    let start = uncompressed_name
        .rfind('.')
        .unwrap_or(uncompressed_name.len());
    let extension = &file_name[start..];
    let is_plain = extension.len() <= MAX_EXTENSION_BYTES
        && extension
            .bytes()
            .all(|byte| byte == b'.' || byte.is_ascii_alphanumeric());
    if is_plain { extension } else { "" }
}

/// Returns the path of the listed file `name`. A manifest is untrusted, so no name or link may leave `directory`.
pub(super) fn resolve_listed_path(directory: &Path, name: &str) -> Result<PathBuf, ReportError> {
    let create_error = || ReportError::UnsafePath {
        path: directory.join(name),
    };
    if name.is_empty() {
        return Err(create_error());
    }
    let mut path = directory.to_owned();
    for component in Path::new(name).components() {
        path.push(component);
        let is_special_file = path
            .symlink_metadata()
            .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
        if is_special_file || !matches!(component, Component::Normal(_)) {
            return Err(create_error());
        }
    }
    Ok(path)
}
