//! Temporary copies of the files of a revision, under the names that they have in the repository.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tempfile::TempDir;

use super::repository::Repository;
use super::revision::{GitObject, ObjectKind, Revision, list_tree};
use crate::error::GitError;

/// A revision, and the temporary directory that its files are extracted to. Dropping it removes them.
#[derive(Debug)]
pub(crate) struct RevisionCheckout {
    reference: String,
    repository: Repository,
    revision: Revision,
    directory: TempDir,
}

impl RevisionCheckout {
    /// Resolves `reference` in the repository that contains the working directory.
    pub(crate) fn open(reference: &str) -> Result<Self, GitError> {
        let repository = Repository::discover()?;
        let revision = Revision::resolve(reference)?;
        let directory = TempDir::with_prefix(format!("evalcmp-{}-", revision.abbreviate_commit()))
            .map_err(GitError::wrap_io(std::env::temp_dir()))?;
        Ok(Self {
            reference: reference.to_owned(),
            repository,
            revision,
            directory,
        })
    }

    pub(crate) fn reference(&self) -> &str {
        &self.reference
    }

    pub(crate) fn commit(&self) -> &str {
        &self.revision.commit
    }

    /// Returns `COMMIT:PATH`, which identifies a file of the revision in messages.
    pub(crate) fn format_object_name(&self, repository_path: &str) -> String {
        self.revision.format_object_name(repository_path)
    }

    /// Returns `path` relative to the root of the repository, or `None` if it is outside the repository.
    pub(crate) fn to_repository_path(&self, path: &Path) -> Result<Option<String>, GitError> {
        self.repository.to_repository_path(path)
    }

    /// Returns whether committed content can determine what is read at `path` in the working tree.
    pub(crate) fn is_under_version_control(&self, path: &Path) -> Result<bool, GitError> {
        match self.to_repository_path(path)? {
            Some(repository_path) => self.repository.is_under_version_control(&repository_path),
            None => Ok(false),
        }
    }

    /// Extracts a file with its companion files, or a directory. Returns the copy, or `None` if there is no file.
    pub(crate) fn extract_path(&self, repository_path: &str) -> Result<Option<PathBuf>, GitError> {
        let Some(object) = self.revision.find_object(repository_path)? else {
            return Ok(None);
        };
        if object.kind == ObjectKind::Directory {
            self.extract_directory(repository_path, object)?;
        } else {
            self.extract_file(repository_path, &object)?;
            self.extract_companion_files(repository_path)?;
        }
        let copy_path = self.directory.path().join(repository_path);
        Ok(copy_path.exists().then_some(copy_path))
    }

    /// Extracts a run as [`Self::extract_path`] does. `HISTORY@REF` gives the copy of `HISTORY`, followed by `@REF`.
    pub(crate) fn extract_run(&self, repository_path: &str) -> Result<Option<PathBuf>, GitError> {
        if let Some(copy_path) = self.extract_path(repository_path)? {
            return Ok(Some(copy_path));
        }
        let Some((history_path, run_reference)) = repository_path.rsplit_once('@') else {
            return Ok(None);
        };
        if history_path.is_empty() || run_reference.contains('/') {
            return Ok(None);
        }
        let history_copy = self.extract_path(history_path)?;
        Ok(history_copy.map(|_| self.directory.path().join(repository_path)))
    }

    fn extract_file(&self, path: &str, object: &GitObject) -> Result<(), GitError> {
        let destination = self.directory.path().join(path);
        self.revision.write_file(object, path, &destination)
    }

    /// Extracts the sibling files that a loader may read together with the file at `path`.
    fn extract_companion_files(&self, path: &str) -> Result<(), GitError> {
        let (directory_path, file_name) = path.rsplit_once('/').unwrap_or(("", path));
        let Some(run_suffix) = parse_run_suffix(file_name) else {
            return Ok(());
        };
        let Some(directory) = self.revision.find_object(directory_path)? else {
            return Ok(());
        };
        for entry in list_tree(&directory.id)? {
            if entry.name == file_name || parse_run_suffix(&entry.name) != Some(run_suffix) {
                continue;
            }
            let sibling_path = join_path(directory_path, &entry.name)?;
            let sibling = match entry.object.kind {
                ObjectKind::SymbolicLink => self.revision.find_object(&sibling_path)?,
                _ => Some(entry.object),
            };
            if let Some(sibling) = sibling
                && sibling.kind == ObjectKind::File
            {
                self.extract_file(&sibling_path, &sibling)?;
            }
        }
        Ok(())
    }

    /// Extracts every file below `path` except hidden ones, which the loader skips.
    ///
    /// As in the loader, a file that a symbolic link reaches a second time is not a second file.
    fn extract_directory(&self, path: &str, directory: GitObject) -> Result<(), GitError> {
        let mut extracted_ids = HashSet::default();
        let mut pending_objects = VecDeque::from([PendingObject {
            path: path.to_owned(),
            object: directory,
            is_link_target: false,
        }]);
        while let Some(mut pending) = pending_objects.pop_front() {
            if let ObjectKind::SymbolicLink | ObjectKind::Submodule = pending.object.kind {
                let Some(target) = self.revision.find_object(&pending.path)? else {
                    continue;
                };
                pending.object = target;
                pending.is_link_target = true;
            }
            let is_first_visit = extracted_ids.insert(pending.object.id.clone());
            if pending.is_link_target && !is_first_visit {
                continue;
            }
            if pending.object.kind == ObjectKind::File {
                self.extract_file(&pending.path, &pending.object)?;
                continue;
            }
            for entry in list_tree(&pending.object.id)? {
                if entry.name.starts_with('.') {
                    continue;
                }
                let child = PendingObject {
                    path: join_path(&pending.path, &entry.name)?,
                    object: entry.object,
                    is_link_target: pending.is_link_target,
                };
                // Links come last, so that a file keeps its own name.
                if child.object.kind == ObjectKind::SymbolicLink {
                    pending_objects.push_back(child);
                } else {
                    pending_objects.push_front(child);
                }
            }
        }
        Ok(())
    }
}

struct PendingObject {
    path: String,
    object: GitObject,
    /// Whether the path leads through a symbolic link.
    is_link_target: bool,
}

/// Appends the name of a tree entry, which git does not validate, so that the result cannot leave `directory_path`.
fn join_path(directory_path: &str, name: &str) -> Result<String, GitError> {
    let path = format!("{directory_path}/{name}");
    if Path::new(name).file_name() != Some(name.as_ref()) {
        return Err(GitError::UnsupportedPath { path: path.into() });
    }
    Ok(path.trim_prefix('/').to_owned())
}

/// Returns the timestamp that the files of one run share, as in `results_STAMP.json` and `samples_TASK_STAMP.jsonl`.
fn parse_run_suffix(file_name: &str) -> Option<&str> {
    let (_, suffix) = file_name.rsplit_once('_')?;
    suffix.split('.').next()
}
