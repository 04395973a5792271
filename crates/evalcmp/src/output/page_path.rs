//! Choosing the path of a single HTML page.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Returns the path to which the HTML page of a history is written.
///
/// If `output` ends in `.html`, that file is replaced. Otherwise `output` is a directory, whose `index.html` is
/// replaced only if it is a history page.
pub fn resolve_history_page_path(output: &Path) -> Result<PathBuf> {
    resolve_page_path(output, "<h2>Checks by run</h2>")
        .map_err(|path| Error::HistoryPageConflict { path })
}

/// Returns the path to which the HTML page of a ranking is written.
///
/// If `output` ends in `.html`, that file is replaced. Otherwise `output` is a directory, whose `index.html` is
/// replaced only if it is a ranking page.
pub fn resolve_ranking_page_path(output: &Path) -> Result<PathBuf> {
    resolve_page_path(output, "<h2>Pairwise comparison</h2>")
        .map_err(|path| Error::RankingPageConflict { path })
}

/// Returns `output` or its `index.html`. The error is the path of an `index.html` that does not contain `marker`.
fn resolve_page_path(output: &Path, marker: &str) -> Result<PathBuf, PathBuf> {
    let extension = output.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("html") {
        return Ok(output.to_owned());
    }
    let path = output.join("index.html");
    match std::fs::read(&path) {
        Ok(bytes) if !String::from_utf8_lossy(&bytes).contains(marker) => Err(path),
        _ => Ok(path),
    }
}
