//! File name extensions.

use std::path::Path;

/// Returns whether the name of `path` ends in one of `extensions`, before any `.gz`.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.');
    extension.is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// Returns whether the name of `path` is that of a container which holds only tables.
pub(crate) fn has_table_extension(path: &Path) -> bool {
    has_extension(path, &["csv", "tsv", "parquet", "xlsx"])
}
