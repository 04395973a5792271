//! Path resolution for files that may not exist yet.

use std::io;
use std::path::{Component, Path, PathBuf};

/// The start of the name of every temporary file and directory. Directory inputs skip hidden names.
pub(crate) const TEMPORARY_PREFIX: &str = ".evalcmp-";

/// The limit that Linux sets on a chain of symbolic links.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Returns the directory that contains `path`, which is `.` for a bare file name.
pub(crate) fn get_parent_directory(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Like [`Path::canonicalize`], but `path`, its parents and the target of a link may be missing.
pub(crate) fn resolve_path(path: &Path) -> io::Result<PathBuf> {
    // One call resolves an existing path. The fallback makes one for each component.
    path.canonicalize()
        .or_else(|_| resolve_with_depth_limit(path, MAX_SYMLINK_DEPTH))
}

fn resolve_with_depth_limit(path: &Path, remaining_depth: usize) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(component);
        match resolved.canonicalize() {
            Ok(canonical) => resolved = canonical,
            Err(error) if remaining_depth == 0 => return Err(error),
            Err(_) if let Ok(link_target) = resolved.read_link() => {
                let target = get_parent_directory(&resolved).join(link_target);
                resolved = resolve_with_depth_limit(&target, remaining_depth - 1)?;
            }
            Err(_) => {}
        }
    }
    Ok(resolved)
}
