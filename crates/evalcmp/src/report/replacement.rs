//! Replaces the report in a directory, so that a kill at any point leaves a state that the next run repairs.
//!
//! 1. The new files are written to a staging directory and synced.
//! 2. The manifest is replaced by an incomplete one that lists the previous and the new files.
//! 3. The previous files are moved out, and then the new files are moved in.
//! 4. The manifest is replaced by the new one.
//!
//! Between steps 2 and 4, `verify` fails and the next writer knows which files it may replace.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use evalcmp_load::REPORT_MANIFEST;

use super::layout::{REQUIRED_FILES, resolve_listed_path};
use super::manifest::{ManifestFile, serialize_incomplete};
use super::staging::StagingDirectory;
use crate::Result;
use crate::error::FileError;
use crate::error::ReportError;
use crate::fs::{LockFile, TEMPORARY_PREFIX, get_parent_directory, write_atomically};

struct FileMove {
    source: PathBuf,
    target: PathBuf,
}

/// Lists the paths that any new report in `directory` writes or removes. Fails if `directory` cannot take one.
pub(crate) fn list_replaced_paths(directory: &Path) -> Result<Vec<PathBuf>> {
    let previous_manifest = read_previous_manifest(directory)?;
    let previous_names = previous_manifest
        .iter()
        .flat_map(ManifestFile::list_file_names);
    let mut paths = Vec::new();
    for name in previous_names.chain(REQUIRED_FILES) {
        paths.push(resolve_listed_path(directory, name)?);
    }
    Ok(paths)
}

/// Replaces the report in `directory`. `stage_files` writes the new files and returns the manifest's text.
pub(super) fn replace_report(
    directory: &Path,
    stage_files: impl FnOnce(&StagingDirectory) -> Result<String>,
) -> Result<()> {
    let created_directories: Vec<&Path> = directory
        .ancestors()
        .take_while(|path| !path.is_empty() && !path.exists())
        .collect();
    fs::create_dir_all(directory).map_err(FileError::wrap_write(directory))?;
    let result = replace_under_lock(directory, stage_files);
    if result.is_err() {
        _ = created_directories.into_iter().try_for_each(fs::remove_dir);
    }
    result
}

fn replace_under_lock(
    directory: &Path,
    stage_files: impl FnOnce(&StagingDirectory) -> Result<String>,
) -> Result<()> {
    let to_write_error = FileError::wrap_write(directory);
    let lock_path = directory.join(format!("{TEMPORARY_PREFIX}lock"));
    let _lock = LockFile::acquire(lock_path).map_err(&to_write_error)?;
    StagingDirectory::remove_stale(directory).map_err(&to_write_error)?;
    let previous_manifest = read_previous_manifest(directory)?;
    let previous_names: BTreeSet<&str> = previous_manifest
        .iter()
        .flat_map(ManifestFile::list_file_names)
        .filter(|name| *name != REPORT_MANIFEST)
        .collect();

    let staging = StagingDirectory::create(directory).map_err(&to_write_error)?;
    let manifest_text = stage_files(&staging)?;
    let new_files = staging.list_file_digests();
    let new_names: BTreeSet<&str> = new_files.keys().map(String::as_str).collect();
    let moves = plan_moves(directory, &staging, &previous_names, &new_names)?;

    let all_names = previous_names.union(&new_names).copied();
    write_manifest(directory, &serialize_incomplete(all_names))?;
    let mut completed_count = 0;
    let mut commit = || {
        for file_move in &moves {
            move_file_and_prune_parents(directory, &file_move.source, &file_move.target)?;
            completed_count += 1;
        }
        write_manifest(directory, &manifest_text)
    };
    let result = commit();
    if result.is_err() {
        // If this fails too, the incomplete manifest stays and the next run repairs the directory.
        _ = roll_back(directory, &moves[..completed_count], &previous_manifest);
    }
    result
}

/// Returns `None` if `directory` is missing or has only temporary files.
fn read_previous_manifest(directory: &Path) -> Result<Option<ManifestFile>> {
    let mut entries = match fs::read_dir(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        entries => entries.map_err(FileError::wrap_write(directory))?.flatten(),
    };
    let is_temporary = |entry: fs::DirEntry| {
        let name = entry.file_name();
        name.to_string_lossy().starts_with(TEMPORARY_PREFIX)
    };
    if entries.all(is_temporary) {
        return Ok(None);
    }
    let manifest = ManifestFile::read(directory).map_err(|_| ReportError::DirectoryNotEmpty {
        directory: directory.to_owned(),
    })?;
    Ok(Some(manifest))
}

fn plan_moves(
    directory: &Path,
    staging: &StagingDirectory,
    previous_names: &BTreeSet<&str>,
    new_names: &BTreeSet<&str>,
) -> Result<Vec<FileMove>, ReportError> {
    let mut moves = Vec::new();
    for (file_index, name) in previous_names.iter().enumerate() {
        let source = resolve_listed_path(directory, name)?;
        if source.is_file() {
            let target = staging.get_backup_path(file_index);
            moves.push(FileMove { source, target });
        }
    }
    for name in new_names {
        let target = resolve_listed_path(directory, name)?;
        if target.is_file() && !previous_names.contains(name) {
            return Err(ReportError::PathOccupied { path: target });
        }
        let source = staging.get_staged_path(name);
        moves.push(FileMove { source, target });
    }
    Ok(moves)
}

/// Renames `source` to `target`, and removes the subdirectories of `directory` that this leaves empty.
fn move_file_and_prune_parents(directory: &Path, source: &Path, target: &Path) -> Result<()> {
    fs::create_dir_all(get_parent_directory(target))
        .and_then(|()| fs::rename(source, target))
        .map_err(FileError::wrap_write(target))?;
    for parent in source.ancestors().skip(1) {
        if parent == directory || fs::remove_dir(parent).is_err() {
            break;
        }
    }
    Ok(())
}

fn roll_back(
    directory: &Path,
    completed_moves: &[FileMove],
    previous_manifest: &Option<ManifestFile>,
) -> Result<()> {
    for file_move in completed_moves.iter().rev() {
        move_file_and_prune_parents(directory, &file_move.target, &file_move.source)?;
    }
    if let Some(manifest) = previous_manifest {
        return write_manifest(directory, &manifest.text);
    }
    let manifest_path = directory.join(REPORT_MANIFEST);
    Ok(fs::remove_file(&manifest_path).map_err(FileError::wrap_write(&manifest_path))?)
}

fn write_manifest(directory: &Path, text: &str) -> Result<()> {
    write_atomically(&directory.join(REPORT_MANIFEST), |file| {
        file.write_all(text.as_bytes())
    })
}
