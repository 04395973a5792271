//! Reads the files of a harness.

use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

const MAX_FILE_BYTES: u64 = 256 << 20;
const SKIPPED_DIRECTORIES: [&str; 2] = [".git", "__pycache__"];

pub(super) struct HarnessFile {
    pub(super) display_path: String,
    /// The bytes, or the reason that they cannot be read.
    pub(super) content: Result<Vec<u8>, String>,
}

/// Reads each file below `root`, including hidden ones, one at a time.
pub(super) fn read_harness_files(root: &Path) -> impl Iterator<Item = HarnessFile> {
    let entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_skipped(entry));
    entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(HarnessFile {
            display_path: format_path(entry.path(), root),
            content: read_file(entry.path()),
        }),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => Some(HarnessFile {
            display_path: format_path(error.path().unwrap_or(root), root),
            content: Err(io::Error::from(error).kind().to_string()),
        }),
    })
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    entry.depth() > 0 && SKIPPED_DIRECTORIES.iter().any(|skipped| name == *skipped)
}

/// Omits the parents of an absolute `root`, so that a report holds no path of the machine.
fn format_path(path: &Path, root: &Path) -> String {
    let mut display_path = path;
    if root.is_absolute() {
        let parent = root.parent().unwrap_or(root);
        display_path = path.strip_prefix(parent).unwrap_or(path);
    }
    display_path.to_string_lossy().replace('\\', "/")
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Err("not a regular file".to_owned()),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES => {
            Err(format!("over {} MiB", MAX_FILE_BYTES >> 20))
        }
        _ => std::fs::read(path).map_err(|error| error.kind().to_string()),
    }
}
